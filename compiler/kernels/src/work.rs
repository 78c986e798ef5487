//! A rough count of the operations that a loop body runs, to tell whether threads would pay.

use mlirc_dialects::{Build, scf};
use mlirc_ir::{Block, Builder, Ir, Op, Value, traits};
use mlirc_transform::index::trip_count;

use crate::cost::GUESSED_INNER_TRIPS;

/// What a call and a `math` op count as, in operations. Both are guesses.
const CALL: i64 = 50;
const MATH: i64 = 15;
/// Keeps the product of two estimates within a 32-bit `index`.
const MOST: i64 = 1 << 15;

/// The product of two estimates, which stops growing where every decision is the same.
pub fn saturating_product(builder: &mut Builder<'_>, a: Value, b: Value) -> Value {
    let most = builder.index(MOST);
    let a = builder.minsi(a, most);
    let b = builder.minsi(b, most);
    builder.muli(a, b)
}

/// The work of one run of `block`, in values that exist before `outer`.
pub fn estimate(builder: &mut Builder<'_>, block: Block, outer: Op) -> Value {
    let ops: Vec<Op> = builder.ops(block).collect();
    let mut total = builder.index(ops.iter().map(|&op| own_work(builder, op)).sum::<i64>().min(MOST));
    for op in ops {
        let blocks: Vec<Block> = builder.regions(op).iter().flat_map(|&region| builder.blocks(region)).collect();
        for inner in blocks {
            let once = estimate(builder, inner, outer);
            let trips = repeats(builder, op, outer);
            let work = saturating_product(builder, once, trips);
            let sum = builder.addi(total, work);
            let most = builder.index(MOST);
            total = builder.minsi(sum, most);
        }
    }
    total
}

fn own_work(ir: &Ir, op: Op) -> i64 {
    match ir.def(op).dialect() {
        "math" => MATH,
        "func" => CALL,
        _ => i64::from(!ir.has_trait(op, traits::CONSTANT)),
    }
}

fn repeats(builder: &mut Builder<'_>, op: Op, outer: Op) -> Value {
    let bounds: Vec<[Value; 3]> = match scf::Scf::of(builder, op) {
        Some(scf::Scf::For) => vec![[0, 1, 2].map(|at| builder.operand(op, at))],
        Some(scf::Scf::Parallel) => dimensions(builder, scf::Parallel(op)),
        _ => return builder.index(if builder.region_repeats(op, 0) { GUESSED_INNER_TRIPS } else { 1 }),
    };
    let one = builder.index(1);
    bounds.into_iter().fold(one, |product, bounds| {
        let trips = match bounds.map(|bound| known_before(builder, bound, outer)) {
            [Some(lower), Some(upper), Some(step)] if builder.constant_int(step).is_some_and(|step| step > 0) => {
                trip_count(builder, lower, upper, step)
            }
            _ => builder.index(GUESSED_INNER_TRIPS),
        };
        saturating_product(builder, product, trips)
    })
}

fn known_before(builder: &mut Builder<'_>, value: Value, outer: Op) -> Option<Value> {
    let outside = (builder.ty(value).is_index() && !builder.is_defined_inside(value, outer)).then_some(value);
    builder.constant_int(value).map(|constant| builder.index(constant)).or(outside)
}

/// The lower bound, upper bound and step of each dimension.
pub fn dimensions(ir: &Ir, op: scf::Parallel) -> Vec<[Value; 3]> {
    (0..ir.operand_group(op.0, 0).len()).map(|dim| [0, 1, 2].map(|group| ir.operand_group(op.0, group)[dim])).collect()
}
