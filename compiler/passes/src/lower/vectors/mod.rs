//! Turns `vector` ops into the few on rows that the core IR has.
//!
//! A vector of any rank is held as its rows, which are vectors of rank 1. Ops that are already core
//! ops stay as they are.

mod combine;
mod grid;
mod large_contractions;
mod masks;
mod memory;
mod moves;
mod print;
mod scalable;
mod type_casts;
mod unmask;
mod wide_rows;

use grid::Grid;
use mlirc_dialects::vector::{self, POISON_POSITION, Vector};
use mlirc_dialects::{Build, arith, ub};
use mlirc_ir::{Attr, Dense, Ir, NewOp, Op, Result, Target, Type, Value, check, limits, traits};
pub use scalable::fix_vscale;
pub use type_casts::remove_type_casts;
pub use unmask::unmask;

use super::parts::{self, row_type};
use mlirc_transform::Context;
use mlirc_transform::conversion::{Conversion, Failure, Outcome, Rewriter};

pub fn lower_vectors(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let target = context.target;
    let made = ir.op_count();
    large_contractions::make_loops(ir, root, target)?;
    Conversion::new(&|ir, op| is_core(ir, op, target), &[&|b, op| lower(b, op, target)]).run(ir, root)?;
    if ir.op_count() > made {
        parts::join_what_is_left(ir, root, target);
    }
    Ok(())
}

fn value_types(ir: &Ir, op: Op) -> impl Iterator<Item = Type> {
    ir.operands(op).iter().chain(ir.results(op)).map(|&value| ir.ty(value))
}

fn is_wide_row(ty: Type, target: &Target) -> bool {
    ty.is_vector() && wide_rows::is_wide(parts::lanes_and_outer(ty.shape()).0, ty.element(), target)
}

fn is_core(ir: &Ir, op: Op, target: &Target) -> bool {
    let on_rows = || value_types(ir, op).all(|ty| !ty.is_vector() || ty.rank() == 1);
    let picks_one_lane =
        || ir.attr(op, "static_position").is_some_and(|at| matches!(at.ints(), &[at] if at != POISON_POSITION));
    match Vector::of(ir, op) {
        None => {
            !(ir.has_trait(op, traits::ELEMENTWISE)
                || arith::Constant::of(ir, op).is_some()
                || ub::Poison::of(ir, op).is_some())
                || on_rows()
        }
        Some(Vector::TypeCast) => true,
        Some(Vector::Broadcast) => on_rows() && !ir.ty(ir.operand(op, 0)).is_vector(),
        Some(Vector::Extract) => on_rows() && picks_one_lane() && !ir.ty(ir.result(op)).is_vector(),
        Some(Vector::Insert) => on_rows() && picks_one_lane(),
        Some(Vector::Shuffle) => on_rows() && ir.ty(ir.operand(op, 0)) == ir.ty(ir.operand(op, 1)),
        Some(Vector::Print) => !value_types(ir, op).any(Type::is_vector),
        Some(Vector::MaskedLoad | Vector::MaskedStore) if value_types(ir, op).any(|ty| is_wide_row(ty, target)) => {
            false
        }
        Some(Vector::Load | Vector::Store | Vector::MaskedLoad | Vector::MaskedStore) => {
            on_rows()
                && value_types(ir, op)
                    .filter(|ty| ty.is_memref())
                    .all(|ty| memory::packs_like_a_row(ty.element(), target) && memory::has_unit_stride(ty))
        }
        Some(Vector::Fma | Vector::Reduction | Vector::Bitcast | Vector::FromElements | Vector::Step) => on_rows(),
        Some(Vector::Gather | Vector::Scatter | Vector::ExpandLoad | Vector::CompressStore) => {
            on_rows() && memory::picks_lanes_at_once(ir, op, target)
        }
        Some(_) => false,
    }
}

fn check_size(ir: &Ir, op: Op) -> Result {
    let limit = limits::VECTOR_ELEMENTS;
    let too_large = |ty: &Type| ty.is_vector() && ty.element_count().is_none_or(|count| count > limit);
    if let Some(ty) = value_types(ir, op).find(too_large) {
        return Err(ir.error(op, format!("has {ty}, which is above the limit of {limit} elements")));
    }
    let steps = vector::Contract::of(ir, op)
        .map_or(0, |contract| contract.loops(ir).iter().fold(1i64, |count, dim| count.saturating_mul(dim.0)));
    check!(
        ir,
        op,
        steps <= limits::CONTRACTION_STEPS,
        "takes {steps} products, above the limit of {}",
        limits::CONTRACTION_STEPS
    );
    Ok(())
}

fn lower(b: &mut Rewriter<'_>, op: Op, target: &Target) -> Outcome {
    check_size(b, op)?;
    let results = match Vector::of(b, op) {
        None | Some(Vector::Fma | Vector::Bitcast) if arith::Constant::of(b, op).is_none() => row_by_row(b, op),
        None => vec![constant(b, op)?],
        Some(Vector::Contract | Vector::OuterProduct | Vector::Reduction | Vector::MultiReduction) => {
            vec![combine::lower(b, op, None, target)?]
        }
        Some(Vector::Scan) => combine::scan(b, vector::Scan(op)),
        Some(Vector::CreateMask | Vector::ConstantMask) => vec![masks::create(b, op)],
        Some(Vector::Print) => print::lower(b, vector::Print(op)),
        _ if b.has_trait(op, traits::READS | traits::WRITES) => memory::lower(b, op, target)?.into_iter().collect(),
        Some(kind) => moves::lower(b, op, kind)?,
    };
    let is_vector: Vec<bool> = b.result_types(op).into_iter().map(Type::is_vector).collect();
    let values: Vec<Vec<Value>> = results
        .into_iter()
        .zip(is_vector)
        .map(|(grid, is_vector)| if is_vector { grid.rows } else { vec![grid.scalar(b)] })
        .collect();
    b.replace_each(op, values);
    Ok(())
}

/// Repeats the op for each row. An operand that is a scalar goes to every copy.
fn row_by_row(b: &mut Rewriter<'_>, op: Op) -> Vec<Grid> {
    let operands: Vec<Vec<Value>> = b
        .operands(op)
        .to_vec()
        .into_iter()
        .map(|value| if b.ty(value).is_vector() { Grid::of(b, value).rows } else { vec![value] })
        .collect();
    let def = b.def(op);
    let types = b.result_types(op);
    let mut results: Vec<Grid> = types.iter().map(|ty| Grid::new(ty.shape(), Vec::new())).collect();
    for row in 0..grid::row_count(types[0].shape()) {
        let operands = operands.iter().map(|rows| rows[row % rows.len()]).collect();
        let parts = NewOp {
            operands,
            results: types.iter().map(|&ty| row_type(ty)).collect(),
            attrs: b.attrs(op).to_vec(),
            ..NewOp::default()
        };
        let copy = b.insert(def, parts);
        results.iter_mut().zip(b.results(copy)).for_each(|(grid, &row)| grid.rows.push(row));
    }
    results
}

fn constant(b: &mut Rewriter<'_>, op: Op) -> Outcome<Grid> {
    let dense = arith::Constant(op).value(b).as_dense().filter(|dense| dense.has_data()).ok_or(Failure::GaveUp)?;
    let row = row_type(dense.ty());
    let count = grid::row_count(dense.ty().shape());
    let bytes = dense.bytes();
    let rows = if dense.is_splat() {
        vec![b.literal(Attr::dense(dense.reshaped(row))); count]
    } else {
        bytes.chunks(bytes.len() / count).map(|bytes| b.literal(Attr::dense(Dense::new(row, bytes.to_vec())))).collect()
    };
    Ok(Grid::new(dense.ty().shape(), rows))
}
