//! On x86, computes the high halves of 64-bit products of 32-bit lanes, as requantization needs, in place.
//!
//! ```text
//! trunc((ext(x) * ext(m) + r) >> 32)   =>   interleave(high(even(x) * even(m) + r), high(odd(x) * odd(m) + r))
//! ```
//!
//! `pmuldq` reads the even lanes as they lie, so this takes about half the instructions of widening and narrowing.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{self, Arith};
use mlirc_dialects::vector::{self, VectorBuild};
use mlirc_ir::{Attr, Builder, Ir, Op, Target, Type, Value};

use super::instructions::reinterpret;

/// How many ops deep the 64-bit arithmetic is followed.
const DEEPEST: u32 = 5;

pub(super) fn split_high_halves(ir: &mut Ir, function: Op, target: &Target) {
    if !target.triple.starts_with("x86_64") || !target.has_feature("sse4.1") {
        return;
    }
    for op in ir.walk(function) {
        let Some(wide) = whose_high_half(ir, op).filter(|&wide| can_split(ir, wide, DEEPEST)) else { continue };
        let builder = &mut Builder::before(ir, op);
        let lanes = builder.ty(wide).shape()[0];
        let [even, odd] = [false, true].map(|is_odd| {
            let half = alternate_lanes(builder, wide, is_odd);
            reinterpret(builder, half, Type::i32())
        });
        let picks = (0..lanes).map(|lane| (lane | 1) + lane % 2 * lanes);
        let high = builder.shuffle(even, odd, &Vec::from_iter(picks));
        ir.replace_op(op, &[high]);
    }
}

fn whose_high_half(ir: &Ir, op: Op) -> Option<Value> {
    let shift = arith::ShrUI::defining(ir, ir.operand(arith::TruncI::of(ir, op)?.0, 0))?;
    let wide = shift.lhs(ir);
    let suits = matches!(ir.ty(wide).shape(), [lanes] if lanes % 4 == 0)
        && ir.ty(wide).element() == Type::i64()
        && ir.ty(ir.result(op)).element() == Type::i32()
        && ir.constant(shift.rhs(ir))?.splat_value()?.as_i64() == Some(32);
    suits.then_some(wide)
}

fn can_split(ir: &Ir, value: Value, depth: u32) -> bool {
    let Some(op) = ir.defining_op(value).filter(|_| depth > 0) else { return false };
    match Arith::of(ir, op) {
        Some(Arith::Constant) => ir.constant(value).and_then(Attr::splat_value).is_some(),
        Some(Arith::ExtSI) => ir.ty(ir.operand(op, 0)).element().bits() <= Some(32),
        Some(Arith::AddI | Arith::MulI | Arith::AndI | Arith::ShrSI) => {
            ir.operands(op).iter().all(|&operand| can_split(ir, operand, depth - 1))
        }
        _ => vector::Broadcast::of(ir, op).is_some() && !ir.ty(ir.operand(op, 0)).is_vector(),
    }
}

/// Every second lane of a value that can be split.
fn alternate_lanes(builder: &mut Builder<'_>, value: Value, is_odd: bool) -> Value {
    let op = builder.defining_op(value).expect("it can be split");
    let half = Type::vector(&[builder.ty(value).shape()[0] / 2], Type::i64());
    let operands = builder.operands(op).to_vec();
    match Arith::of(builder, op) {
        None => builder.broadcast(operands[0], half),
        Some(Arith::Constant) => {
            let number = builder.constant(value).and_then(Attr::splat_value).expect("it can be split");
            builder.splat_literal(number, half)
        }
        Some(Arith::ExtSI) => {
            let narrow = builder.convert(operands[0], Type::i32(), true);
            let (pairs, places) = (reinterpret(builder, narrow, Type::i64()), builder.int(32, half));
            let raised = if is_odd { pairs } else { builder.binary(arith::ShlI::def(), pairs, places) };
            builder.binary(arith::ShrSI::def(), raised, places)
        }
        Some(kind) => {
            let [a, b] = [0, 1].map(|at| alternate_lanes(builder, operands[at], is_odd));
            builder.binary(kind.def(), a, b)
        }
    }
}
