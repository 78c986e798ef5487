//! Reductions along one axis.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{Arith, FloatPredicate, IntPredicate};
use mlirc_dialects::linalg::build_generic;
use mlirc_dialects::tosa::{self, Tosa};
use mlirc_dialects::vector::CombiningKind;
use mlirc_ir::{AffineMap, Mixed, Type, Value};

use super::Import;
use super::elementwise::at_least_f32;
use super::tensors::{compute, position};

impl Import<'_> {
    /// What `combiner` leaves its other operand alone with.
    pub(super) fn identity(&mut self, combiner: Arith, ty: Type) -> Value {
        let float = match combiner {
            Arith::AddF => 0.0,
            Arith::MulF => 1.0,
            Arith::MaximumF => CombiningKind::MaximumF.neutral_extreme(ty),
            Arith::MinimumF => CombiningKind::MinimumF.neutral_extreme(ty),
            Arith::MaxNumF | Arith::MinNumF => f64::NAN,
            Arith::MaxSI | Arith::MinSI if ty.bits() > Some(64) => {
                let (ones, flip) = (self.builder.int(-1, ty), -i64::from(combiner == Arith::MaxSI));
                return compute(&mut self.builder, &[ones], &|x| (x[0] >> 1) ^ flip);
            }
            _ => {
                let spare = 64 - ty.bits().expect("an integer").min(64);
                let number = match combiner {
                    Arith::MulI => 1,
                    Arith::AndI | Arith::MinUI => -1,
                    Arith::MaxSI => i64::MIN >> spare,
                    Arith::MinSI => i64::MAX >> spare,
                    _ => 0,
                };
                return self.builder.int(number, ty);
            }
        };
        self.builder.float(float, ty)
    }

    /// The sizes of the result without the axis, and the maps of the input and of that result.
    fn along_axis(&mut self) -> (Vec<Mixed>, [AffineMap; 2]) {
        let (mut sizes, axis) = (self.sizes(self.inputs[0]), tosa::axis(&self.builder, self.op));
        let rank = sizes.len();
        sizes.remove(axis);
        (sizes, [AffineMap::identity(rank), AffineMap::projection(rank, (0..rank).filter(|&dim| dim != axis))])
    }

    pub(super) fn reduce(&mut self, kind: Tosa) -> Value {
        let element = self.element(0);
        let combiner = match kind {
            Tosa::ReduceAll => Arith::AndI,
            Tosa::ReduceAny => Arith::OrI,
            Tosa::ReduceSum if element.is_float() => Arith::AddF,
            Tosa::ReduceSum => Arith::AddI,
            Tosa::ReduceProduct if element.is_float() => Arith::MulF,
            Tosa::ReduceProduct => Arith::MulI,
            _ => self.extreme(kind == Tosa::ReduceMax),
        };
        let total = at_least_f32(element);
        let ((mut sizes, maps), identity) = (self.along_axis(), self.identity(combiner, total));
        let start = self.filled(&sizes, identity);
        let totals = self.reduction(&[self.inputs[0]], start, maps.into(), |builder, x| {
            let term = builder.convert(x[0], total, true);
            builder.binary(combiner.def(), x[1], term)
        });
        let totals = self.converted(totals, element);
        sizes.insert(tosa::axis(&self.builder, self.op), 1.into());
        self.reshaped(totals, &sizes)
    }

    /// The first of equal maxima wins, and so does the first NaN unless NaNs are ignored.
    pub(super) fn argmax(&mut self) -> Value {
        let (element, to, axis) =
            (at_least_f32(self.element(0)), self.result_element(), tosa::axis(&self.builder, self.op));
        let maximum = self.extreme(true);
        let (sizes, [read, written]) = self.along_axis();
        let starts = [self.identity(maximum, element), self.builder.zero(to)].map(|start| self.filled(&sizes, start));
        let reductions: Vec<bool> = (0..=sizes.len()).map(|dim| dim == axis).collect();
        let maps = vec![read, written.clone(), written];
        let op = build_generic(&mut self.builder, &self.inputs, &starts, maps, &reductions, |builder, x| {
            let (value, most, found) = (builder.convert(x[0], element, true), x[1], x[2]);
            let wins = match maximum {
                Arith::MaxSI => builder.cmpi(IntPredicate::Sgt, value, most),
                Arith::MaxUI => builder.cmpi(IntPredicate::Ugt, value, most),
                _ => compute(builder, &[value, most], &|x| {
                    let ordered = if maximum == Arith::MaxNumF { x[0] } else { x[1] };
                    x[0].compare(FloatPredicate::Ugt, x[1]) & ordered.equals(ordered)
                }),
            };
            let here = position(builder, axis);
            let here = builder.convert(here, to, true);
            vec![builder.select(wins, value, most), builder.select(wins, here, found)]
        });
        self.builder.results(op)[1]
    }
}
