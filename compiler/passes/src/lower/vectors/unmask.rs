//! Removes `vector.mask`, before any pass can take the op in its region for an unmasked one.
//!
//! An access takes the mask as its own operand. A contraction or reduction is unrolled into rows.

use mlirc_dialects::Build;
use mlirc_dialects::vector::{self, Transfer, VectorBuild};
use mlirc_ir::builtin::Cast;
use mlirc_ir::{Attr, Builder, InsertPoint, Ir, Op, Result, Target, Type, Value, traits};
use mlirc_transform::conversion::{Conversion, Outcome, Rewriter};
use mlirc_transform::{Context, FloatMode};

use super::grid::{Grid, poison};
use super::{check_size, combine};
use crate::lower::parts::{lanes_and_outer, positions};

pub fn unmask(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let first_new = ir.op_count();
    let has_fma = context.target.has_fma && context.options.float_mode != FloatMode::Strict;
    let target = &Target { has_fma, ..context.target.clone() };
    Conversion::new(&|ir, op| vector::Mask::of(ir, op).is_none(), &[&|b, op| lower(b, vector::Mask(op), target)])
        .run(ir, root)?;
    for op in ir.ops_since(first_new) {
        if let Some(cast) = Cast::of(ir, op).filter(|_| !ir.is_erased(op)) {
            spell_out(&mut Builder::before(ir, op), cast);
        }
    }
    Ok(())
}

fn lower(b: &mut Rewriter<'_>, masked: vector::Mask, target: &Target) -> Outcome {
    let op = masked.0;
    let mut mask = masked.mask(b);
    let pass_thru = masked.pass_thru(b);
    let mut results = b.operands(b.terminator(b.body(op))).to_vec();
    match masked.masked_op(b) {
        Some(inner) if b.has_trait(inner, traits::PURE) => {
            check_size(b, op)?;
            let mask = Grid::of(b, mask);
            let result = combine::lower(b, inner, Some(&mask), target)?;
            let values = if result.shape.is_empty() { vec![result.scalar(b)] } else { result.rows };
            b.replace_each(op, [values]);
            return Ok(());
        }
        Some(inner) => {
            let group = b.def(inner).operands.iter().position(|group| group.name == "mask").expect("a maskable access");
            let both = b.operand_group(inner, group).first().copied().map_or(mask, |own| b.andi(own, mask));
            b.set_operand_group(inner, group, &[both]);
            b.move_op(inner, InsertPoint::Before(op));
            if pass_thru.is_some()
                && let Some(transfer) = Transfer::of(b, inner)
            {
                mask = shaped_like_the_vector(b, &transfer, mask);
            }
        }
        None => {}
    }
    if let Some(pass_thru) = pass_thru {
        results[0] = b.select(mask, results[0], pass_thru);
    }
    b.replace(op, &results);
    Ok(())
}

/// Replaces a cast between a vector and its rows by ops that the passes to come understand.
fn spell_out(b: &mut Builder<'_>, cast: Cast) {
    let inputs = cast.inputs(b);
    let types = b.result_types(cast.0);
    let rows_of = |whole: Type| positions(lanes_and_outer(whole.shape()).1).map(|position| Attr::i64s(&position));
    let values = if types[0].rank() > 1 {
        let empty = poison(b, types[0]);
        vec![
            rows_of(types[0])
                .zip(inputs)
                .fold(empty, |whole, (at, row)| vector::Insert::build(b, row, whole, &[], types[0], at).result(b)),
        ]
    } else {
        rows_of(b.ty(inputs[0])).map(|at| vector::Extract::build(b, inputs[0], &[], types[0], at).result(b)).collect()
    };
    b.replace_op(cast.0, &values);
}

fn shaped_like_the_vector(b: &mut Builder<'_>, transfer: &Transfer, mask: Value) -> Value {
    let ty = b.ty(transfer.vector).with_element(Type::i1());
    let dims = transfer.mask_dims();
    let order: Vec<usize> = (0..ty.rank()).filter(|dim| !dims.contains(dim)).chain(dims.iter().copied()).collect();
    let source = if dims.is_empty() { b.vector_extract(mask, 0) } else { mask };
    let repeated = b.broadcast(source, ty.with_shape(&order.iter().map(|&dim| ty.shape()[dim]).collect::<Vec<_>>()));
    let back: Vec<i64> =
        (0..ty.rank()).filter_map(|dim| order.iter().position(|&own| own == dim)).map(|at| at as i64).collect();
    vector::Transpose::build(b, repeated, ty, Attr::i64s(&back)).result(b)
}
