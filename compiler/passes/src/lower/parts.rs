//! Values that are held in parts: a vector as its rows, and a complex number as two floats.
//!
//! Where such a value crosses a call, a block or memory, its parts travel as one `llvm` aggregate.

use mlirc_analysis::layout;
use mlirc_dialects::llvm::LlvmBuild;
use mlirc_ir::builtin::Cast;
use mlirc_ir::{Builder, Ir, Op, Target, Type, Value};
use mlirc_transform::conversion::remove_casts;

/// The lanes of a row, and the dimensions before them. A vector of rank 0 is one row of one lane.
pub(super) fn lanes_and_outer(shape: &[i64]) -> (i64, &[i64]) {
    shape.split_last().map_or((1, &[]), |(&lanes, outer)| (lanes, outer))
}

pub(super) fn row_type(ty: Type) -> Type {
    Type::vector(&[lanes_and_outer(ty.shape()).0], ty.element())
}

/// Every position in a box, in row-major order.
pub(super) fn positions(shape: &[i64]) -> impl Iterator<Item = Vec<i64>> + use<> {
    let shape = shape.to_vec();
    (0..shape.iter().product()).map(move |mut rest: i64| {
        let mut position = vec![0; shape.len()];
        for (digit, &size) in position.iter_mut().zip(&shape).rev() {
            (*digit, rest) = (rest % size, rest / size);
        }
        position
    })
}

/// The type of each part, and the dimensions in which they are arranged.
fn arrangement(ty: Type) -> Option<(Type, &'static [i64])> {
    match ty.complex_part() {
        Some(part) => Some((part, &[2])),
        None => (ty.is_vector() && ty.rank() > 1).then(|| (row_type(ty), lanes_and_outer(ty.shape()).1)),
    }
}

fn aggregate_type(ty: Type, (part, outer): (Type, &[i64])) -> Type {
    if ty.is_complex() {
        Type::structure(&[part, part])
    } else {
        outer.iter().rev().fold(part, |inner, &count| Type::array(count as u64, inner))
    }
}

/// Removes the casts between values and their parts, going through an aggregate where a whole is needed.
pub(super) fn join_what_is_left(ir: &mut Ir, root: Op, target: &Target) {
    for cast in remove_casts(ir, root) {
        let inputs = ir.operands(cast).to_vec();
        let outputs = ir.results(cast).to_vec();
        let split = |whole: &[Value], parts: &[Value]| {
            let &[whole] = whole else { return None };
            let (part, outer) = arrangement(ir.ty(whole))?;
            let count = outer.iter().try_fold(1i64, |count, &size| count.checked_mul(size));
            let matches = count == Some(parts.len() as i64) && parts.iter().all(|&value| ir.ty(value) == part);
            let bits = part.element().bits().unwrap_or_else(|| layout::index_bits(ir, cast, target));
            let stored = if part.element().is_int_or_index() { part.with_element(Type::int(bits)) } else { part };
            matches.then(|| (aggregate_type(ir.ty(whole), (stored, outer)), stored, outer))
        };
        let joins = split(&outputs, &inputs);
        let splits = split(&inputs, &outputs);
        let b = &mut Builder::before(ir, cast);
        if let Some((ty, stored, outer)) = joins {
            let empty = b.llvm_poison(ty);
            let whole = positions(outer).zip(inputs).fold(empty, |whole, (at, part)| {
                let part = as_type(b, part, stored);
                b.insert_value(whole, part, &at)
            });
            b.set_operands(cast, &[whole]);
        } else if let Some((ty, _, outer)) = splits {
            let whole = as_type(b, inputs[0], ty);
            for (at, old) in positions(outer).zip(outputs) {
                if b.is_used(old) {
                    let part = b.extract_value(whole, &at);
                    let part = as_type(b, part, b.ty(old));
                    b.replace_uses(old, part);
                }
            }
            b.erase(cast);
        }
    }
}

fn as_type(b: &mut Builder<'_>, value: Value, ty: Type) -> Value {
    if b.ty(value) == ty { value } else { b.simple(Cast::def(), &[value], ty) }
}
