//! The value ops of the `vector` dialect, on one dimension. A vector of rank 0 has one lane.

use llvm_sys::LLVMOpcode::*;
use mlirc_dialects::vector::{self, CombiningKind, POISON_POSITION, Vector};
use mlirc_ir::{Attr, DYNAMIC, Op};

use super::function::not_core;
use super::{Lowering, Refusable};
use crate::llvm::Val;
use crate::optimize::must_avoid_float_vectors;

impl Lowering<'_> {
    pub(super) fn vector_op(&self, op: Op, kind: Vector) -> Refusable<Val> {
        let (ir, code) = (self.ir, self.code);
        let is_flat = ir.operands(op).iter().chain(ir.results(op)).all(|&value| ir.ty(value).rank() <= 1);
        if !is_flat || ir.results(op).is_empty() {
            return not_core();
        }
        let (operands, result) = (self.operands(op), self.result_type(op)?);
        let lanes_of = |value| i64::from(code.lanes(code.type_of(value)).unwrap_or(1));
        let is_vector = |value| code.lanes(code.type_of(value)).is_some();
        let position = || match ir.attr(op, "static_position").map_or(&[][..], Attr::ints) {
            [DYNAMIC] => operands[operands.len() - 1],
            [POISON_POSITION] => code.poison(code.int(32)),
            list => code.i32(list.first().copied().unwrap_or(0)),
        };
        let lanes = i64::from(code.lanes(result).unwrap_or(1));
        Ok(match kind {
            Vector::Broadcast if code.type_of(operands[0]) == result => operands[0],
            Vector::Broadcast => {
                let scalar =
                    if is_vector(operands[0]) { code.extract_lane(operands[0], code.i32(0)) } else { operands[0] };
                let first = code.insert_lane(code.poison(result), scalar, code.i32(0));
                code.shuffle(first, code.poison(result), &vec![0; lanes as usize])
            }
            Vector::Extract if code.type_of(operands[0]) == result => operands[0],
            Vector::Extract => code.cast(LLVMBitCast, code.extract_lane(operands[0], position()), result),
            Vector::Insert if code.type_of(operands[0]) == result => operands[0],
            Vector::Insert => {
                code.insert_lane(operands[1], code.cast(LLVMBitCast, operands[0], code.scalar_of(result)), position())
            }
            Vector::Shuffle => {
                // LLVM wants both sources equally long.
                let (first, longer) = (lanes_of(operands[0]), lanes_of(operands[0]).max(lanes_of(operands[1])));
                let pad = |source| match lanes_of(source) {
                    own if own == longer => source,
                    own => code.shuffle(
                        source,
                        source,
                        &(0..longer).map(|lane| if lane < own { lane } else { -1 }).collect::<Vec<_>>(),
                    ),
                };
                let mask = vector::Shuffle(op)
                    .mask(ir)
                    .ints()
                    .iter()
                    .map(|&lane| if lane < first { lane } else { lane - first + longer });
                code.shuffle(pad(operands[0]), pad(operands[1]), &mask.collect::<Vec<_>>())
            }
            Vector::Fma if self.job.relaxed_floats => {
                self.float_op(op, |operands| self.like_first("llvm.fmuladd", operands))?
            }
            Vector::Fma => self.fused_multiply_add(op)?,
            Vector::Bitcast => self.reinterpret(operands[0], result),
            Vector::ShapeCast => operands[0],
            Vector::FromElements => operands.iter().zip(0..).fold(code.poison(result), |vector, (&element, lane)| {
                code.insert_lane(vector, element, code.i32(lane))
            }),
            Vector::Step => code
                .const_vector(&(0..lanes).map(|lane| code.const_int(code.scalar_of(result), lane)).collect::<Vec<_>>()),
            Vector::Reduction => self.reduction(op)?,
            _ => return not_core(),
        })
    }

    /// Lane 0 holds the lowest bits on a big-endian target too, where LLVM's own cast would differ.
    fn reinterpret(&self, vector: Val, result: crate::llvm::Ty) -> Val {
        let code = self.code;
        if !self.job.machine.target.layout.big_endian {
            return code.cast(LLVMBitCast, vector, result);
        }
        let reverse = |vector| {
            let lanes = i64::from(code.lanes(code.type_of(vector)).unwrap_or(1));
            code.shuffle(vector, vector, &(0..lanes).rev().collect::<Vec<_>>())
        };
        reverse(code.cast(LLVMBitCast, reverse(vector), result))
    }

    fn reduction(&self, op: Op) -> Refusable<Val> {
        use CombiningKind::*;
        let (ir, code) = (self.ir, self.code);
        let (kind, ty) = (CombiningKind::from_attr(vector::Reduction(op).kind(ir)), ir.ty(ir.result(op)));
        let operands = self.widened_operands(op)?;
        let (source, start, scalar) =
            (operands[0], operands.get(1).copied(), code.scalar_of(code.type_of(operands[0])));
        let elements = || {
            (0..code.lanes(code.type_of(source)).unwrap_or(1))
                .map(|lane| code.extract_lane(source, code.i32(lane.into())))
        };
        if ty.is_float() && matches!(kind, Add | Mul) {
            let (name, opcode, identity) = if kind == Add { ("fadd", LLVMFAdd, -0.0) } else { ("fmul", LLVMFMul, 1.0) };
            let start = start.unwrap_or_else(|| code.const_real(scalar, identity));
            let reorders =
                ir.attr(op, "fastmath").is_some_and(|flags| flags.has_flag("reassoc") || flags.has_flag("fast"));
            if (ty.bits() < Some(32) && !reorders) || must_avoid_float_vectors(self.job) {
                // Each step rounds to the type.
                let step = |total, element| self.narrow(code.binary(opcode, self.widen(total, ty)?, element), ty);
                return elements().try_fold(self.narrow(start, ty)?, step);
            }
            let total = code.intrinsic(&format!("llvm.vector.reduce.{name}"), &[start, source], scalar)?;
            return self.narrow(self.flagged(op, total), ty);
        }
        let (name, combine) = match kind {
            Add => ("add", Ok(LLVMAdd)),
            Mul => ("mul", Ok(LLVMMul)),
            And => ("and", Ok(LLVMAnd)),
            Or => ("or", Ok(LLVMOr)),
            Xor => ("xor", Ok(LLVMXor)),
            MinUI => ("umin", Err("llvm.umin")),
            MinSI => ("smin", Err("llvm.smin")),
            MaxUI => ("umax", Err("llvm.umax")),
            MaxSI => ("smax", Err("llvm.smax")),
            MinNumF => ("fmin", Err("llvm.minnum")),
            MaxNumF => ("fmax", Err("llvm.maxnum")),
            MinimumF => ("fminimum", Err("llvm.minimum")),
            MaximumF => ("fmaximum", Err("llvm.maximum")),
        };
        let reduced = if matches!(kind, MinimumF | MaximumF) && self.lacks_maximum(source) {
            elements()
                .reduce(|best, element| self.extremum(best, element, kind == MaximumF))
                .expect("a vector has lanes")
        } else if matches!(kind, MinNumF | MaxNumF)
            && must_avoid_float_vectors(self.job)
            && let Err(intrinsic) = combine
        {
            let first = elements().next().expect("a vector has lanes");
            elements().skip(1).try_fold(first, |best, element| self.like_first(intrinsic, &[best, element]))?
        } else {
            self.flagged(op, code.intrinsic(&format!("llvm.vector.reduce.{name}"), &[source], scalar)?)
        };
        let total = match (start, combine) {
            (None, _) => reduced,
            (Some(start), Ok(opcode)) => code.binary(opcode, start, reduced),
            (Some(start), Err(intrinsic)) => self.like_first(intrinsic, &[start, reduced])?,
        };
        if ty.is_float() { self.narrow(total, ty) } else { Ok(total) }
    }
}
