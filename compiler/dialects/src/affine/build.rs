//! Affine expressions as plain arithmetic.

use mlirc_ir::{AffineExpr, AffineKind, AffineOp, Value};

use super::Applied;
use crate::arith::{self, IntPredicate};
use crate::{Build, builder_methods};

builder_methods! {
    /// Computes affine expressions with `arith` ops on `index`.
    AffineBuild;
    fn affine_expr(&mut self, expr: AffineExpr, dims: &[Value], symbols: &[Value]) -> Value {
        let (op, left, right) = match *expr.kind() {
            AffineKind::Dim(position) => return dims[position],
            AffineKind::Symbol(position) => return symbols[position],
            AffineKind::Const(value) => return self.index(value),
            AffineKind::Binary(op, left, right) => (op, left, right),
        };
        let (a, b) = (self.affine_expr(left, dims, symbols), self.affine_expr(right, dims, symbols));
        match op {
            AffineOp::Add => self.addi(a, b),
            AffineOp::Mul => self.muli(a, b),
            AffineOp::Mod => self.floor_mod(a, b),
            AffineOp::FloorDiv => self.floor_div(a, b),
            AffineOp::CeilDiv => self.binary(arith::CeilDivSI::def(), a, b),
        }
    }
    /// Each result of the map.
    fn affine_results(&mut self, applied: &Applied) -> Vec<Value> {
        applied.map.results.iter().map(|&expr| self.affine_expr(expr, applied.dims(), applied.symbols())).collect()
    }
    fn affine_min(&mut self, applied: &Applied) -> Value {
        self.affine_results(applied).into_iter().reduce(|a, b| self.minsi(a, b)).expect("the map has a result")
    }
    fn affine_max(&mut self, applied: &Applied) -> Value {
        self.affine_results(applied).into_iter().reduce(|a, b| self.maxsi(a, b)).expect("the map has a result")
    }
    /// The quotient, rounded down.
    fn floor_div(&mut self, a: Value, b: Value) -> Value {
        match self.constant_int(b).filter(|&divisor| divisor > 0 && divisor.count_ones() == 1) {
            Some(power) => {
                let shift = self.int(power.ilog2().into(), self.ty(a));
                self.binary(arith::ShrSI::def(), a, shift)
            }
            None => self.binary(arith::FloorDivSI::def(), a, b),
        }
    }
    /// The remainder that is not negative, for a positive `b`.
    fn floor_mod(&mut self, a: Value, b: Value) -> Value {
        if let Some(power) = self.constant_int(b).filter(|&divisor| divisor > 0 && divisor.count_ones() == 1) {
            let low_bits = self.int(power - 1, self.ty(a));
            return self.andi(a, low_bits);
        }
        let (remainder, zero) = (self.remsi(a, b), self.zero(self.ty(a)));
        let (is_negative, wrapped) = (self.cmpi(IntPredicate::Slt, remainder, zero), self.addi(remainder, b));
        self.select(is_negative, wrapped, remainder)
    }
}
