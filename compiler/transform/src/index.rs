//! Builders for arithmetic on `index` values: sizes, positions and the bounds of loops.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{CeilDivUI, DivUI, IntPredicate, MinUI, MulUIExtended, RemUI};
use mlirc_ir::{Builder, Mixed, NewOp, Type, Value};

/// `a + b`, which is static if both are.
pub fn add(builder: &mut Builder<'_>, a: Mixed, b: Mixed) -> Mixed {
    match (a, b) {
        (Mixed::Static(a), Mixed::Static(b)) => Mixed::Static(a.wrapping_add(b)),
        _ => {
            let a = builder.materialize(a);
            let b = builder.materialize(b);
            builder.addi(a, b).into()
        }
    }
}

/// `value + distance`.
pub fn offset(builder: &mut Builder<'_>, value: Value, distance: i64) -> Value {
    if distance == 0 {
        return value;
    }
    let distance = builder.index(distance);
    builder.addi(value, distance)
}

/// Where a loop from `start` stops if it makes only whole steps.
pub fn end_of_whole_steps(builder: &mut Builder<'_>, start: Value, end: Value, step: i64) -> Value {
    let length = builder.subi(end, start);
    let step = builder.index(step);
    let count = builder.divsi(length, step);
    let whole = builder.muli(count, step);
    builder.addi(start, whole)
}

/// A product of constants saturates.
pub fn product(builder: &mut Builder<'_>, factors: &[Value]) -> Value {
    let one = builder.index(1);
    factors.iter().fold(one, |product, &factor| match builder.constant_int(product).zip(builder.constant_int(factor)) {
        Some((a, b)) => builder.index(a.saturating_mul(b)),
        None => builder.muli(product, factor),
    })
}

/// For a `value` that is not negative and a positive `divisor`, whose sum does not overflow.
pub fn ceil_div_value(builder: &mut Builder<'_>, value: Value, divisor: Value) -> Value {
    let one = builder.index(1);
    let spare = builder.subi(divisor, one);
    let raised = builder.addi(value, spare);
    builder.divsi(raised, divisor)
}

/// The row-major index of `position`. The extents are those of all dimensions but the outermost.
pub fn linearize(builder: &mut Builder<'_>, position: &[Value], inner_extents: &[Value]) -> Value {
    inner_extents.iter().zip(&position[1..]).fold(position[0], |index, (&extent, &inner)| {
        let skipped = builder.muli(index, extent);
        builder.addi(skipped, inner)
    })
}

/// The row-major position of `index`, which is below the product of `extents`.
pub fn delinearize(builder: &mut Builder<'_>, mut index: Value, extents: &[Value]) -> Vec<Value> {
    let outermost = extents.iter().position(|&extent| builder.constant_int(extent) != Some(1)).unwrap_or(extents.len());
    let mut position = vec![builder.index(0); extents.len()];
    for (dim, &extent) in extents.iter().enumerate().skip(outermost).rev() {
        if dim == outermost {
            position[dim] = index;
        } else if builder.constant_int(extent) != Some(1) {
            position[dim] = builder.binary(RemUI::def(), index, extent);
            index = builder.binary(DivUI::def(), index, extent);
        }
    }
    position
}

/// How often a loop runs: never negative.
pub fn trip_count(builder: &mut Builder<'_>, lower: Value, upper: Value, step: Value) -> Value {
    let zero = builder.index(0);
    let one = builder.index(1);
    let span = builder.subi(upper, lower);
    // Neither the span nor its rounding may overflow.
    let is_small = |value| builder.constant_int(value).is_some_and(|value| value.unsigned_abs() < 1 << 29);
    let counts_from_zero = builder.constant_int(lower) == Some(0) && builder.constant_int(step) == Some(1);
    if counts_from_zero || [lower, upper, step].into_iter().all(is_small) {
        let span = builder.maxsi(span, zero);
        let slack = builder.subi(step, one);
        let rounded = builder.addi(span, slack);
        return builder.divsi(rounded, step);
    }
    let runs = builder.cmpi(IntPredicate::Slt, lower, upper);
    let count = builder.binary(CeilDivUI::def(), span, step);
    builder.select(runs, count, zero)
}

/// The product of two numbers without sign, or else the largest `index`.
pub fn saturating_product(builder: &mut Builder<'_>, a: Value, b: Value, index_bits: u32) -> Value {
    let largest = i64::MAX >> (64 - index_bits.min(64));
    let known = [a, b].map(|factor| builder.constant_int(factor).filter(|known| (0..=largest).contains(known)));
    if let [Some(a), Some(b)] = known {
        return builder.index(a.saturating_mul(b).min(largest));
    }
    let product = builder.insert(MulUIExtended::def(), NewOp::new(&[a, b], &[Type::index(); 2]));
    let (low, high, zero, largest) =
        (builder.results(product)[0], builder.results(product)[1], builder.index(0), builder.index(largest));
    let (fits, capped) = (builder.cmpi(IntPredicate::Eq, high, zero), builder.binary(MinUI::def(), low, largest));
    builder.select(fits, capped, largest)
}
