//! Loop nests as statements: each store with the expression that it stores and the iterations that run it.

use mlirc_ir::{Op, Type, Value};

use super::{LinearExpr, System, Var};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Array {
    Memref(Value),
    /// Holds what a loop carries, with an element for each iteration of the loops around it.
    Temporary {
        element: Type,
        sizes: Vec<LinearExpr>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Access {
    /// A position in [`AffineNest::arrays`].
    pub array: usize,
    pub subscripts: Vec<LinearExpr>,
}

impl Access {
    pub fn uses(&self, var: Var) -> bool {
        self.subscripts.iter().any(|subscript| subscript.uses(var))
    }

    /// Whether successive values of `var` reach adjacent elements.
    pub fn is_contiguous_in(&self, var: Var) -> bool {
        self.subscripts
            .split_last()
            .is_some_and(|(last, others)| last.coefficient(var) == 1 && !others.iter().any(|other| other.uses(var)))
    }
}

#[derive(Clone, Debug)]
pub enum Expr {
    /// A value from outside the nest.
    Outer(Value),
    Index(LinearExpr),
    Load(Access),
    /// An op without effects, on earlier nodes.
    Apply(Op, Vec<usize>),
}

#[derive(Clone, Debug)]
pub struct Node {
    pub expr: Expr,
    pub ty: Type,
}

#[derive(Clone, Debug)]
pub struct Statement {
    /// The store, or the op that carries the value, for its location.
    pub origin: Op,
    /// The counters of the loops around it, outermost first.
    pub loops: Vec<Var>,
    pub domain: System,
    pub store: Access,
    /// The last is what is stored.
    pub nodes: Vec<Node>,
}

impl Statement {
    pub fn loads(&self) -> impl Iterator<Item = &Access> {
        self.nodes.iter().filter_map(|node| if let Expr::Load(access) = &node.expr { Some(access) } else { None })
    }

    pub fn accesses(&self) -> impl Iterator<Item = &Access> {
        self.loads().chain([&self.store])
    }

    pub fn accesses_mut(&mut self) -> impl Iterator<Item = &mut Access> {
        let loads = self.nodes.iter_mut().filter_map(|node| match &mut node.expr {
            Expr::Load(access) => Some(access),
            _ => None,
        });
        loads.chain([&mut self.store])
    }

    /// Whether the node reads the element that the statement then writes.
    pub fn is_accumulator(&self, node: usize) -> bool {
        matches!(&self.nodes[node].expr, Expr::Load(access) if *access == self.store)
    }

    /// For each node, the counters that its value may change with.
    pub fn varies_with(&self) -> Vec<Vec<Var>> {
        let mut all: Vec<Vec<Var>> = Vec::new();
        for (number, node) in self.nodes.iter().enumerate() {
            let changes = |var: &Var| match &node.expr {
                Expr::Outer(_) => false,
                Expr::Index(expr) => expr.uses(*var),
                Expr::Load(access) => access.uses(*var) || self.is_accumulator(number),
                Expr::Apply(_, operands) => operands.iter().any(|&operand| all[operand].contains(var)),
            };
            all.push(self.loops.iter().copied().filter(changes).collect());
        }
        all
    }
}

/// Loops that follow one another in a block. Different arrays are taken not to overlap.
#[derive(Clone, Debug, Default)]
pub struct AffineNest {
    /// In source order.
    pub statements: Vec<Statement>,
    pub arrays: Vec<Array>,
    /// The `index` values from outside that bounds and subscripts use.
    pub parameters: Vec<(Var, Value)>,
    /// Every variable is below this one.
    pub next_var: u32,
}

impl AffineNest {
    pub fn new_var(&mut self) -> Var {
        self.next_var += 1;
        Var(self.next_var - 1)
    }
}
