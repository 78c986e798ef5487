//! Builds the values of a schedule: linear expressions, the bounds of loops, and the nodes of a statement.

use mlirc_analysis::dependence::{Access, Expr, LinearExpr, Statement, System, Var};
use mlirc_dialects::Build;
use mlirc_dialects::affine::AffineBuild;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::memref::{MemRefBuild, Prefetch};
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Attr, Builder, FxHashMap, NewOp, Type, Value};
use mlirc_transform::index::offset;

/// How far ahead of a sweep its rows are prefetched.
const PREFETCH_BYTES: i64 = 512;

/// The value of each variable that is in scope.
#[derive(Clone, Default)]
pub(super) struct Vars(FxHashMap<Var, Value>);

impl Vars {
    pub fn new(values: &[(Var, Value)]) -> Vars {
        Vars(values.iter().copied().collect())
    }

    pub fn set(&mut self, var: Var, value: Value) {
        self.0.insert(var, value);
    }

    pub fn with(&self, var: Var, value: Value) -> Vars {
        let mut vars = self.clone();
        vars.set(var, value);
        vars
    }

    pub fn get(&self, var: Var) -> Value {
        self.0[&var]
    }

    pub fn evaluate(&self, builder: &mut Builder<'_>, expr: &LinearExpr) -> Value {
        let mut total = None;
        for &(var, factor) in expr.terms() {
            let term = if factor == 1 {
                self.get(var)
            } else {
                let factor = builder.index(factor);
                builder.muli(self.get(var), factor)
            };
            total = Some(total.map_or(term, |total| builder.addi(total, term)));
        }
        match total {
            Some(total) => offset(builder, total, expr.constant),
            None => builder.index(expr.constant),
        }
    }

    /// The first value of `var` that the inequalities on it allow, and the one past the last.
    pub fn range(&self, builder: &mut Builder<'_>, system: &System, var: Var) -> (Value, Value) {
        let mut start = None;
        let mut end = None;
        for expr in system.inequalities().iter().filter(|expr| expr.uses(var)) {
            let factor = expr.coefficient(var);
            let rest = expr.substitute(var, &0.into());
            let mut bound = self.evaluate(builder, &if factor > 0 { rest * -1 + (factor - 1) } else { rest - factor });
            if factor.abs() > 1 {
                let divisor = builder.index(factor.abs());
                bound = builder.floor_div(bound, divisor);
            }
            if factor > 0 {
                start = Some(start.map_or(bound, |other| builder.maxsi(other, bound)));
            } else {
                end = Some(end.map_or(bound, |other| builder.minsi(other, bound)));
            }
        }
        start.zip(end).expect("every loop has both bounds")
    }

    /// `None` if there is nothing to test.
    pub fn holds(&self, builder: &mut Builder<'_>, system: &System) -> Option<Value> {
        system.inequalities().iter().fold(None, |all, expr| {
            let value = self.evaluate(builder, expr);
            let zero = builder.index(0);
            let own = builder.cmpi(IntPredicate::Sge, value, zero);
            Some(all.map_or(own, |all| builder.andi(all, own)))
        })
    }
}

/// Computes a statement at given values of its counters. What does not differ between two such points is
/// computed once, so a copy must be made for each region.
#[derive(Clone)]
pub(super) struct Evaluator<'a> {
    pub statement: &'a Statement,
    pub vars: Vars,
    /// What changes with this counter is a vector of so many lanes.
    pub lanes: Option<(Var, i64)>,
    /// The lanes that may touch memory; without it, all.
    pub mask: Option<Value>,
    arrays: &'a [Value],
    varies: &'a [Vec<Var>],
    computed: FxHashMap<(usize, Vec<Value>), Value>,
    broadcasts: FxHashMap<Value, Value>,
}

impl<'a> Evaluator<'a> {
    pub fn new(statement: &'a Statement, varies: &'a [Vec<Var>], arrays: &'a [Value], vars: Vars) -> Self {
        Evaluator {
            statement,
            vars,
            lanes: None,
            mask: None,
            arrays,
            varies,
            computed: FxHashMap::default(),
            broadcasts: FxHashMap::default(),
        }
    }

    pub fn at(&self, var: Var, value: Value) -> Self {
        Evaluator { vars: self.vars.with(var, value), ..self.clone() }
    }

    fn key(&self, node: usize) -> (usize, Vec<Value>) {
        (node, self.varies[node].iter().map(|&var| self.vars.get(var)).collect())
    }

    pub fn provide(&mut self, node: usize, value: Value) {
        self.computed.insert(self.key(node), value);
    }

    /// Computes what none of `dims` changes, ahead of the loops over them.
    pub fn hoist(&mut self, builder: &mut Builder<'_>, dims: &[Var]) {
        for node in 0..self.varies.len() {
            if !dims.iter().any(|dim| self.varies[node].contains(dim)) {
                self.node(builder, node);
            }
        }
    }

    pub fn node(&mut self, builder: &mut Builder<'_>, node: usize) -> Value {
        if let Some(&value) = self.computed.get(&self.key(node)) {
            return value;
        }
        let lanes = self.lanes.filter(|lanes| self.varies[node].contains(&lanes.0)).map(|lanes| lanes.1);
        let statement = self.statement;
        let ty = self.statement.nodes[node].ty;
        let value = match &statement.nodes[node].expr {
            Expr::Outer(value) => *value,
            Expr::Index(expr) => self.vars.evaluate(builder, expr),
            Expr::Load(access) => self.load(builder, access, lanes),
            Expr::Apply(op, operands) => {
                let operand = |&operand: &usize| {
                    let value = self.node(builder, operand);
                    self.widen(builder, value, lanes)
                };
                let operands: Vec<Value> = operands.iter().map(operand).collect();
                let ty = lanes.map_or(ty, |lanes| Type::vector(&[lanes], ty));
                let parts = NewOp { attrs: builder.attrs(*op).to_vec(), ..NewOp::new(&operands, &[ty]) };
                let def = builder.def(*op);
                let loc = builder.ir.loc(*op);
                let copy = Builder::new(builder.ir, builder.point, loc).insert(def, parts);
                builder.result(copy)
            }
        };
        self.provide(node, value);
        value
    }

    pub fn widen(&mut self, builder: &mut Builder<'_>, value: Value, lanes: Option<i64>) -> Value {
        let Some(lanes) = lanes else { return value };
        if builder.ty(value).is_vector() {
            return value;
        }
        *self
            .broadcasts
            .entry(value)
            .or_insert_with(|| builder.broadcast(value, Type::vector(&[lanes], builder.ty(value))))
    }

    fn place(&self, builder: &mut Builder<'_>, access: &Access) -> (Value, Vec<Value>) {
        (
            self.arrays[access.array],
            access.subscripts.iter().map(|subscript| self.vars.evaluate(builder, subscript)).collect(),
        )
    }

    fn load(&self, builder: &mut Builder<'_>, access: &Access, lanes: Option<i64>) -> Value {
        if let Some((dim, count)) = self.lanes.filter(|&(dim, _)| lanes.is_some() && !access.is_contiguous_in(dim)) {
            let lane = |lane| self.at(dim, offset(builder, self.vars.get(dim), lane)).load(builder, access, None);
            let elements: Vec<Value> = (0..count).map(lane).collect();
            return builder.vector_from_elements(&elements);
        }
        let (array, indices) = self.place(builder, access);
        match (lanes.map(|lanes| Type::vector(&[lanes], builder.ty(array).element())), self.mask) {
            (None, _) => builder.load(array, &indices),
            (Some(ty), None) => builder.vector_load(array, &indices, ty),
            (Some(ty), Some(mask)) => {
                let zeros = builder.zero(ty);
                builder.masked_load(array, &indices, mask, zeros)
            }
        }
    }

    /// Asks for what a sweep of a matrix along `dim` will read a few cache lines from here.
    pub fn prefetch(&self, builder: &mut Builder<'_>, dim: Var, row: Var) {
        for load in self.statement.loads().filter(|load| load.uses(row) && load.is_contiguous_in(dim)) {
            let element_bytes =
                builder.ty(self.arrays[load.array]).element().bits().expect("an array holds numbers") / 8;
            let ahead = offset(builder, self.vars.get(dim), PREFETCH_BYTES / i64::from(element_bytes));
            let (array, indices) = self.at(dim, ahead).place(builder, load);
            Prefetch::build(builder, array, &indices, Attr::bool(false), Attr::i32(3), Attr::bool(true));
        }
    }

    /// What the stored element holds now.
    pub fn load_result(&self, builder: &mut Builder<'_>) -> Value {
        self.load(builder, &self.statement.store, self.lanes.map(|lanes| lanes.1))
    }

    /// What the statement stores, if the element holds `so_far`, or else what memory says.
    pub fn result(&mut self, builder: &mut Builder<'_>, so_far: Option<Value>) -> Value {
        let count = self.statement.nodes.len();
        if let Some((node, value)) = (0..count).find(|&node| self.statement.is_accumulator(node)).zip(so_far) {
            self.provide(node, value);
        }
        let value = self.node(builder, count - 1);
        self.widen(builder, value, self.lanes.map(|lanes| lanes.1))
    }

    pub fn store(&self, builder: &mut Builder<'_>, value: Value) {
        let (array, indices) = self.place(builder, &self.statement.store);
        match (self.lanes, self.mask) {
            (None, _) => builder.store(value, array, &indices),
            (_, None) => builder.vector_store(value, array, &indices),
            (_, Some(mask)) => builder.masked_store(value, array, &indices, mask),
        }
    }
}
