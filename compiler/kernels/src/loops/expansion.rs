//! Array expansion (privatisation): gives each iteration of a loop its own copy of a scratch array, which frees their order.
//!
//! ```text
//! for i { t[:] = ...; use t }   =>   for i { copies[i, :] = ...; use copies[i]; if i is last { t[:] = copies[i, :] } }
//! ```
//!
//! An array is scratch if every iteration overwrites all that it then uses of it. The last copy goes back to the array,
//! since the caller may look at it.

use mlirc_analysis::dependence::{
    Access, AffineNest, Array, Dependence, Expr, LinearExpr, Node, Statement, Var, dependences, position_in_box,
};

/// `None` if the nest has no scratch array.
pub(super) fn with_private_copies(nest: &AffineNest) -> Option<AffineNest> {
    let mut memrefs = (0..nest.arrays.len()).filter(|&array| matches!(nest.arrays[array], Array::Memref(_)));
    let scratch = memrefs.find_map(|array| Scratch::find(nest, array))?;
    Some(scratch.expand(nest.clone()))
}

/// An array that can be expanded.
struct Scratch<'a> {
    array: usize,
    /// The statement that overwrites it at the start of each iteration.
    fill: &'a Statement,
    /// The loops around the fill. Each iteration of the last gets a copy.
    outer: &'a [Var],
    /// The fill's own loops, one for each dimension of the array.
    own: &'a [Var],
    /// How many iterations of the last outer loop are still to come.
    remaining: &'a LinearExpr,
    /// Of the array of copies, and the position in it of the element that the fill stores.
    sizes: Vec<LinearExpr>,
    positions: Vec<LinearExpr>,
}

impl<'a> Scratch<'a> {
    fn find(nest: &'a AffineNest, array: usize) -> Option<Scratch<'a>> {
        let users: Vec<usize> = (0..nest.statements.len())
            .filter(|&at| nest.statements[at].accesses().any(|access| access.array == array))
            .collect();
        if users.len() < 2 {
            return None;
        }
        let fill = &nest.statements[users[0]];
        let (outer, own) = fill.loops.split_at(fill.loops.len().checked_sub(fill.store.subscripts.len())?);
        let counter = *outer.last()?;
        let bounds = fill.domain.inequalities();

        let fills_box = fill.store.array == array
            && fill.loads().all(|load| load.array != array)
            && fill.store.subscripts.iter().cloned().eq(own.iter().map(|&var| LinearExpr::from(var)));
        let is_same_each_time = !own.iter().any(|&var| fill.domain.couples(var, counter));
        // The copies are no larger than some array that the loop goes through anyway.
        let mut accesses = nest.statements.iter().flat_map(Statement::accesses);
        let is_affordable = accesses.any(|access| access.uses(counter) && access.subscripts.len() > own.len());
        let is_covered = |&user: &usize| {
            let statement = &nest.statements[user];
            // The whole domain, since a condition around the fill may skip it.
            let inside = |access: &Access| {
                bounds.iter().all(|expr| statement.domain.implies(&at_subscripts(expr, own, &access.subscripts)))
            };
            statement.loops.starts_with(outer)
                && statement.accesses().filter(|access| access.array == array).all(inside)
        };
        if !fills_box || !is_same_each_time || !is_affordable || !users.iter().all(is_covered) {
            return None;
        }
        if is_used_before_fill(nest, &users, outer) {
            return None;
        }

        let ends: Vec<&LinearExpr> = bounds.iter().filter(|expr| expr.coefficient(counter) < 0).collect();
        let &[remaining] = &ends[..] else { return None };
        // With a longer step, the last iteration may fall short of the bound.
        if remaining.coefficient(counter) != -1 {
            return None;
        }
        let (sizes, positions) = fill.loops[outer.len() - 1..]
            .iter()
            .map(|&var| position_in_box(&fill.domain, var, &fill.loops))
            .collect::<Option<_>>()?;
        Some(Scratch { array, fill, outer, own, remaining, sizes, positions })
    }

    /// Redirects every access to the copies, and adds a statement that writes the last copy back.
    fn expand(self, mut nest: AffineNest) -> AffineNest {
        let Scratch { array, fill, outer, own, remaining, sizes, positions } = self;
        let element = fill.nodes.last().expect("a statement stores a value").ty;
        let copies = nest.arrays.len();
        nest.arrays.push(Array::Temporary { element, sizes });
        let private = |access: &Access| Access {
            array: copies,
            subscripts: positions.iter().map(|position| at_subscripts(position, own, &access.subscripts)).collect(),
        };
        for access in nest.statements.iter_mut().flat_map(Statement::accesses_mut) {
            if access.array == array {
                *access = private(access);
            }
        }

        let fresh: Vec<Var> = own.iter().map(|_| nest.new_var()).collect();
        let store = Access { array, subscripts: fresh.iter().map(|&var| var.into()).collect() };
        let write_back = Statement {
            origin: fill.origin,
            loops: [outer, &fresh].concat(),
            domain: fill.domain.map(|expr| at_subscripts(expr, own, &store.subscripts)).with(remaining.clone() * -1),
            nodes: vec![Node { expr: Expr::Load(private(&store)), ty: element }],
            store,
        };
        let last = nest.statements.iter().rposition(|statement| statement.loops.starts_with(outer));
        nest.statements.insert(last.expect("the fill is in these loops") + 1, write_back);
        nest
    }
}

/// Whether, in one iteration of the `outer` loops, the fill depends on one of the `users`. The fill is the first of them.
fn is_used_before_fill(nest: &AffineNest, users: &[usize], outer: &[Var]) -> bool {
    let is_in_one_iteration = |dependence: Dependence| {
        let narrow = |rest: Dependence, &var: &Var| rest.where_zero(rest.distance(&var.into(), &var.into()));
        outer.iter().try_fold(dependence, narrow).is_some()
    };
    dependences(nest)
        .into_iter()
        .filter(|dependence| dependence.sink == users[0] && users.contains(&dependence.source))
        .any(is_in_one_iteration)
}

/// `expr` with each of `vars` replaced by its subscript, all at once.
fn at_subscripts(expr: &LinearExpr, vars: &[Var], subscripts: &[LinearExpr]) -> LinearExpr {
    vars.iter()
        .zip(subscripts)
        .fold(expr.clone(), |total, (&var, subscript)| total + (subscript.clone() - var) * expr.coefficient(var))
}
