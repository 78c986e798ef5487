//! Removing the casts that bridged values during a conversion.

use mlirc_ir::builtin::Cast;
use mlirc_ir::{Ir, Op, Value};

/// Cancels casts that undo one another and erases unused ones. Returns those that are left.
pub fn remove_casts(ir: &mut Ir, root: Op) -> Vec<Op> {
    let casts: Vec<Op> = ir.walk(root).into_iter().filter(|&op| Cast::of(ir, op).is_some()).collect();
    for &cast in &casts {
        if let Some(values) = origin(ir, cast) {
            ir.replace_op(cast, &values);
        }
    }
    let mut pending = casts.clone();
    while let Some(cast) = pending.pop() {
        if !ir.is_erased(cast) && !ir.results(cast).iter().any(|&result| ir.is_used(result)) {
            pending.extend(
                ir.operands(cast).iter().filter_map(|&input| Cast::defining(ir, input)).map(|earlier| earlier.0),
            );
            ir.erase(cast);
        }
    }
    casts.into_iter().filter(|&cast| !ir.is_erased(cast)).collect()
}

/// The values up the chain of casts that already have the types that `cast` gives.
fn origin(ir: &Ir, cast: Op) -> Option<Vec<Value>> {
    // Casts in unreachable code can form a cycle.
    const LONGEST_CHAIN: usize = 64;
    let earlier = |&later: &Op| {
        Cast::defining(ir, *ir.operands(later).first()?)
            .map(|cast| cast.0)
            .filter(|&cast| ir.results(cast) == ir.operands(later))
    };
    let wanted = ir.result_types(cast);
    let inputs = std::iter::successors(Some(cast), earlier).take(LONGEST_CHAIN).map(|cast| ir.operands(cast));
    inputs.into_iter().find(|inputs| ir.types(inputs) == wanted && *inputs != ir.results(cast)).map(<[Value]>::to_vec)
}
