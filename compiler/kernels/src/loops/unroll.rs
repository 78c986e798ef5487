//! Full unrolling of short innermost reductions, such as the window of a convolution.
//!
//! ```text
//! for k in 0..3 { y[i] += x[i+k] }   =>   y[i] = ((y[i] + x[i]) + x[i+1]) + x[i+2]
//! ```
//!
//! The loops around them can then be reordered like those of any statement with one reduction or none.

use mlirc_analysis::dependence::{Access, AffineNest, Expr, LinearExpr, Node, Statement};

const MOST_STEPS: i64 = 7;
const MOST_NODES: usize = 160;

pub(super) fn unroll_short_sums(nest: &mut AffineNest) {
    for at in 0..nest.statements.len() {
        let is_alone = |nest: &AffineNest| {
            nest.statements[at]
                .loops
                .last()
                .is_some_and(|var| nest.statements.iter().filter(|other| other.loops.contains(var)).count() == 1)
        };
        while is_alone(nest)
            && let Some(unrolled) = unrolled(&nest.statements[at])
        {
            nest.statements[at] = unrolled;
        }
    }
}

fn unrolled(statement: &Statement) -> Option<Statement> {
    let (&var, outer) = statement.loops.split_last()?;
    if outer.is_empty() {
        return None;
    }
    let bounds: Vec<&LinearExpr> = statement.domain.inequalities().iter().filter(|expr| expr.uses(var)).collect();
    let bound = |sign| bounds.iter().find(|expr| expr.terms() == [(var, sign)]).map(|expr| -sign * expr.constant);
    let first = bound(1)?;
    let last = bound(-1)?;
    let reads_only_itself = statement.loads().filter(|load| load.array == statement.store.array).eq([&statement.store]);
    let is_short =
        (0..MOST_STEPS).contains(&(last - first)) && (last - first + 1) as usize * statement.nodes.len() <= MOST_NODES;
    if bounds.len() != 2 || !is_short || !reads_only_itself || statement.store.uses(var) {
        return None;
    }
    let varies = statement.varies_with();
    let mut nodes = Vec::new();
    let mut copies = vec![0; statement.nodes.len()];
    for step in first..=last {
        let so_far = copies[copies.len() - 1];
        let at_step = |expr: &LinearExpr| expr.substitute(var, &step.into());
        for (number, node) in
            statement.nodes.iter().enumerate().filter(|&(number, _)| step == first || varies[number].contains(&var))
        {
            let expr = match &node.expr {
                Expr::Load(_) if step > first && statement.is_accumulator(number) => {
                    copies[number] = so_far;
                    continue;
                }
                Expr::Load(access) => Expr::Load(Access {
                    array: access.array,
                    subscripts: access.subscripts.iter().map(at_step).collect(),
                }),
                Expr::Index(expr) => Expr::Index(at_step(expr)),
                Expr::Apply(op, operands) => {
                    Expr::Apply(*op, operands.iter().map(|&operand| copies[operand]).collect())
                }
                Expr::Outer(value) => Expr::Outer(*value),
            };
            copies[number] = nodes.len();
            nodes.push(Node { expr, ty: node.ty });
        }
    }
    Some(Statement { loops: outer.to_vec(), domain: statement.domain.project_out(&[var]), nodes, ..statement.clone() })
}
