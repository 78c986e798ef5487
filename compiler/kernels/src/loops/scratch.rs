//! Gives each iteration of a loop its own copy of a scratch array, which frees their order.
//!
//! An array is scratch if every iteration overwrites all that it then uses of it. The copy of the last
//! iteration goes back to the array, since the caller may look at it.

use mlirc_analysis::dependence::{
    Access, Array, Expr, Nest, Node, Statement, Sum, System, Var, dependences, position_in_box,
};

/// `None` if the nest has no scratch array.
pub(super) fn with_private_copies(nest: &Nest) -> Option<Nest> {
    (0..nest.arrays.len())
        .filter(|&array| matches!(nest.arrays[array], Array::Memref(_)))
        .find_map(|array| privatise(nest, array))
}

fn privatise(nest: &Nest, array: usize) -> Option<Nest> {
    let users: Vec<usize> = (0..nest.statements.len())
        .filter(|&at| nest.statements[at].accesses().any(|access| access.array == array))
        .collect();
    let fill = &nest.statements[*users.first().filter(|_| users.len() > 1)?];
    let (outer, own) = fill.loops.split_at(fill.loops.len().checked_sub(fill.store.subscripts.len())?);
    let (&counter, rank) = (outer.last()?, own.len());
    let fills_box = fill.store.array == array
        && fill.loads().all(|load| load.array != array)
        && fill.store.subscripts.iter().cloned().eq(own.iter().map(|&var| Sum::from(var)));
    let filled: System =
        fill.domain.inequalities().iter().filter(|sum| own.iter().any(|&var| sum.uses(var))).cloned().collect();
    let is_covered = |statement: &Statement| {
        let inside = |access: &Access| {
            // The whole domain, since a condition around the fill may skip it.
            fill.domain
                .inequalities()
                .iter()
                .all(|sum| statement.domain.implies(&at_subscripts(sum, own, &access.subscripts)))
        };
        statement.loops.starts_with(outer) && statement.accesses().filter(|access| access.array == array).all(inside)
    };
    // The copies are no larger than some array that the loop goes through anyway.
    let is_affordable = nest
        .statements
        .iter()
        .flat_map(Statement::accesses)
        .any(|access| access.uses(counter) && access.subscripts.len() > rank);
    let is_same_each_time = !filled.inequalities().iter().any(|sum| sum.uses(counter));
    if !fills_box
        || !is_affordable
        || !is_same_each_time
        || !users.iter().all(|&user| is_covered(&nest.statements[user]))
    {
        return None;
    }
    let mut before_fill = dependences(nest)
        .into_iter()
        .filter(|dependence| dependence.sink == users[0] && users.contains(&dependence.source));
    if before_fill.any(|dependence| {
        outer
            .iter()
            .try_fold(dependence, |rest, &var| rest.where_zero(rest.distance(&var.into(), &var.into())))
            .is_some()
    }) {
        return None;
    }
    let ends: Vec<&Sum> = fill.domain.inequalities().iter().filter(|sum| sum.coefficient(counter) < 0).collect();
    let &[to_last] = &ends[..] else { return None };
    // With a longer step, the last iteration may fall short of the bound.
    if to_last.coefficient(counter) != -1 {
        return None;
    }

    let (sizes, positions): (Vec<Sum>, Vec<Sum>) = fill.loops[outer.len() - 1..]
        .iter()
        .map(|&var| position_in_box(&fill.domain, var, &fill.loops))
        .collect::<Option<_>>()?;
    let (mut nest, element) = (nest.clone(), fill.nodes.last()?.ty);
    let copies = nest.arrays.len();
    let private = |access: &Access| Access {
        array: copies,
        subscripts: positions.iter().map(|position| at_subscripts(position, own, &access.subscripts)).collect(),
    };
    nest.arrays.push(Array::Temporary { element, sizes });
    for statement in &mut nest.statements {
        let loads = statement
            .nodes
            .iter_mut()
            .filter_map(|node| if let Expr::Load(access) = &mut node.expr { Some(access) } else { None });
        loads
            .chain([&mut statement.store])
            .filter(|access| access.array == array)
            .for_each(|access| *access = private(access));
    }
    let fresh: Vec<Var> = own.iter().map(|_| nest.new_var()).collect();
    let store = Access { array, subscripts: fresh.iter().map(|&var| var.into()).collect() };
    let write_back = Statement {
        origin: fill.origin,
        loops: [outer, &fresh].concat(),
        domain: fill.domain.map(|sum| at_subscripts(sum, own, &store.subscripts)).with(to_last.clone() * -1),
        nodes: vec![Node { expr: Expr::Load(private(&store)), ty: element }],
        store,
    };
    nest.statements
        .insert(nest.statements.iter().rposition(|statement| statement.loops.contains(&counter))? + 1, write_back);
    Some(nest)
}

/// `sum` with each of `vars` replaced by its subscript, all at once.
fn at_subscripts(sum: &Sum, vars: &[Var], subscripts: &[Sum]) -> Sum {
    vars.iter()
        .zip(subscripts)
        .fold(sum.clone(), |total, (&var, subscript)| total + (subscript.clone() - var) * sum.coefficient(var))
}
