//! Replaces a block argument or a result by a constant, if every edge into it brings that constant.
//!
//! ```text
//! cf.cond_br %c, ^join(%one), ^join(%one)    =>   ^join(%x): use(%one)
//! ^join(%x): use(%x)
//! ```
//!
//! It is optimistic, so a constant that a loop passes round is found too. The argument is left unused,
//! for `remove_dead_arguments`. Tensors stay: a constant one would have to be copied to be written.

use mlirc_analysis::flows::Flows;
use mlirc_ir::{Builder, FxHashMap, InsertPoint, Ir, Mapping, Op, Value, traits};

/// What is known of a value that some edge has reached.
#[derive(Clone, Copy, PartialEq)]
enum Known {
    /// It equals the result of this constant op.
    Constant(Op),
    Varies,
}

/// Returns whether anything changed.
pub fn sccp(ir: &mut Ir, root: Op) -> bool {
    let flows = Flows::new(ir, &ir.walk(root)[1..]);
    let known = solve(ir, &flows);
    let mut changed = false;
    for &input in &flows.inputs {
        if !ir.is_used(input) {
            continue;
        }
        let Some(&Known::Constant(constant)) = known.get(&input) else { continue };
        let Some(scope) =
            ir.enclosing(constant, traits::ISOLATED).filter(|&scope| ir.has_trait(scope, traits::FUNCTION))
        else {
            continue;
        };
        let start = InsertPoint::start(ir, ir.body(scope));
        let loc = ir.loc(constant);
        let copy = Builder::new(ir, start, loc).clone_op(constant, &mut Mapping::default());
        ir.replace_uses(input, ir.result(copy));
        changed = true;
    }
    changed
}

fn solve(ir: &Ir, flows: &Flows) -> FxHashMap<Value, Known> {
    let mut pending = Vec::new();
    let mut followers: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
    for &input in &flows.inputs {
        if flows.opaque.contains(&input) || ir.ty(input).is_tensor() {
            pending.push((input, Known::Varies));
        }
        for source in flows.sources[&input].iter().map(|slot| ir.operand(slot.op, slot.index as usize)) {
            if flows.sources.contains_key(&source) {
                followers.entry(source).or_default().push(input);
            } else {
                let constant = ir.constant(source).and(ir.defining_op(source));
                pending.push((input, constant.map_or(Known::Varies, Known::Constant)));
            }
        }
    }
    let mut known = FxHashMap::default();
    while let Some((input, arriving)) = pending.pop() {
        let joined = match (known.get(&input), arriving) {
            (None, _) => arriving,
            (Some(Known::Varies), _) => continue,
            (Some(&Known::Constant(a)), Known::Constant(b)) if ir.def(a) == ir.def(b) && ir.attrs(a) == ir.attrs(b) => {
                continue;
            }
            _ => Known::Varies,
        };
        known.insert(input, joined);
        pending.extend(followers.get(&input).into_iter().flatten().map(|&follower| (follower, joined)));
    }
    known
}
