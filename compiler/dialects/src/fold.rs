//! What the result of an op is known to be: a constant, or a value that exists already.
//!
//! Folds `arith` ops on scalars and splats, and asks any other op's `fold` hook. Whatever is undefined
//! or poison is left alone, and so are NaNs, whose bits the hardware chooses.

use mlirc_ir::{Attr, Dense, FloatKind, Folded, Ir, Op, Type, Value};

use crate::arith::{self, Arith, FloatPredicate, IntPredicate};

/// `index_bits` is the width of `index` at `op`.
pub fn fold(ir: &Ir, op: Op, index_bits: u32) -> Option<Folded> {
    let &[result] = ir.results(op) else { return None };
    let Some(kind) = Arith::of(ir, op) else { return ir.def(op).fold?(ir, op) };
    let (folder, ty) = (Folder { ir, op, kind, index_bits, element: ir.ty(result).element() }, ir.ty(result));
    let number = folder.of_integers().or_else(|| folder.of_floats());
    match number.filter(|_| ty.has_static_shape() && ty.element_count() != Some(0)) {
        Some(number) if ty.is_shaped() => Some(Folded::Constant(Attr::dense(Dense::from_elements(ty, &[number])))),
        Some(number) => Some(Folded::Constant(number)),
        None => folder.identity().filter(|&value| ir.ty(value) == ty).map(Folded::Value),
    }
}

/// A constant of at most 64 bits, read both ways.
#[derive(Clone, Copy)]
struct Int {
    signed: i128,
    unsigned: i128,
    bits: u32,
}

impl Int {
    fn wrapping(value: i128, bits: u32) -> Int {
        let spare = 128 - bits;
        Int { signed: value << spare >> spare, unsigned: value & ((1 << bits) - 1), bits }
    }
}

struct Folder<'ir> {
    ir: &'ir Ir,
    op: Op,
    kind: Arith,
    index_bits: u32,
    /// Of the result.
    element: Type,
}

impl Folder<'_> {
    fn constant(&self, operand: usize) -> Option<Attr> {
        self.ir.constant(*self.ir.operands(self.op).get(operand)?)?.splat_value()
    }

    fn width(&self, ty: Type) -> Option<u32> {
        if ty.is_index() { Some(self.index_bits) } else { ty.bits().filter(|bits| (1..=64).contains(bits)) }
    }

    fn int(&self, operand: usize) -> Option<Int> {
        let constant = self.constant(operand)?;
        Some(Int::wrapping(constant.as_i64()?.into(), self.width(constant.ty()?)?))
    }

    fn float(&self, operand: usize) -> Option<f64> {
        let constant = self.constant(operand).filter(|constant| constant.ty().is_some_and(is_exact_in_f64))?;
        constant.as_f64().filter(|value| !value.is_nan())
    }

    fn int_result(&self, value: i128) -> Option<Attr> {
        Some(Attr::int(Int::wrapping(value, self.width(self.element)?).signed, self.element))
    }

    fn float_result(&self, value: f64) -> Option<Attr> {
        (is_exact_in_f64(self.element) && !value.is_nan()).then(|| Attr::float(value, self.element))
    }

    fn of_integers(&self) -> Option<Attr> {
        use Arith::*;
        let a = self.int(0)?;
        // A larger integer would be rounded twice on its way through f64.
        let to_float = |value: i128| self.float_result(value as f64).filter(|_| value.abs() < 1 << 53);
        match self.kind {
            ExtSI | TruncI | IndexCast => return self.int_result(a.signed),
            ExtUI | IndexCastUI => return self.int_result(a.unsigned),
            SIToFP => return to_float(a.signed),
            UIToFP => return to_float(a.unsigned),
            _ => {}
        }
        let b = self.int(1)?;
        let shift = || u32::try_from(b.unsigned).ok().filter(|&amount| amount < a.bits);
        let can_divide = b.signed != 0 && (b.signed != -1 || a.signed != -1 << (a.bits - 1));
        let floor = |a: i128, b: i128| if b < 0 { (-a).div_euclid(-b) } else { a.div_euclid(b) };
        self.int_result(match self.kind {
            AddI => a.signed + b.signed,
            SubI => a.signed - b.signed,
            MulI => a.signed * b.signed,
            AndI => a.signed & b.signed,
            OrI => a.signed | b.signed,
            XorI => a.signed ^ b.signed,
            MaxSI => a.signed.max(b.signed),
            MinSI => a.signed.min(b.signed),
            MaxUI => a.unsigned.max(b.unsigned),
            MinUI => a.unsigned.min(b.unsigned),
            ShlI => a.unsigned << shift()?,
            ShrSI => a.signed >> shift()?,
            ShrUI => a.unsigned >> shift()?,
            DivUI => a.unsigned.checked_div(b.unsigned)?,
            RemUI => a.unsigned.checked_rem(b.unsigned)?,
            CeilDivUI => (a.unsigned + b.unsigned - 1).checked_div(b.unsigned)?,
            DivSI if can_divide => a.signed / b.signed,
            RemSI if can_divide => a.signed % b.signed,
            FloorDivSI if can_divide => floor(a.signed, b.signed),
            CeilDivSI if can_divide => -floor(-a.signed, b.signed),
            CmpI => compare(IntPredicate::from_attr(arith::CmpI(self.op).predicate(self.ir)), a, b).into(),
            _ => return None,
        })
    }

    fn of_floats(&self) -> Option<Attr> {
        use Arith::*;
        let a = self.float(0).filter(|_| self.ir.attr(self.op, "roundingmode").is_none())?;
        // f64 has more than twice the digits of the narrower formats, so rounding twice does no harm.
        self.float_result(match self.kind {
            NegF => -a,
            ExtF => a,
            TruncF if self.element == Type::f32() => a,
            AddF => a + self.float(1)?,
            SubF => a - self.float(1)?,
            MulF => a * self.float(1)?,
            DivF => a / self.float(1)?,
            CmpF => {
                let predicate = FloatPredicate::from_attr(arith::CmpF(self.op).predicate(self.ir));
                return Some(Attr::bool(compare_numbers(predicate, a, self.float(1)?)));
            }
            _ => return None,
        })
    }

    fn identity(&self) -> Option<Value> {
        use Arith::*;
        let operands = self.ir.operands(self.op);
        let is = |operand, value| self.int(operand).is_some_and(|int| int.signed == value);
        let is_one = |operand| self.float(operand) == Some(1.0);
        let kept = match self.kind {
            Select if is(0, -1) || operands[1] == operands[2] => 1,
            Select if is(0, 0) => 2,
            AddI | SubI | OrI | XorI | ShlI | ShrSI | ShrUI if is(1, 0) => 0,
            AddI | OrI | XorI if is(0, 0) => 1,
            MulI | DivSI | DivUI | CeilDivSI | CeilDivUI | FloorDivSI if is(1, 1) => 0,
            MulI if is(0, 1) => 1,
            MulI | AndI if is(0, 0) => 0,
            MulI | AndI if is(1, 0) => 1,
            AndI if is(1, -1) => 0,
            AndI if is(0, -1) => 1,
            AndI | OrI | MaxSI | MinSI | MaxUI | MinUI if operands[0] == operands[1] => 0,
            MulF | DivF if is_one(1) => 0,
            MulF if is_one(0) => 1,
            _ => return None,
        };
        Some(operands[kept])
    }
}

fn is_exact_in_f64(ty: Type) -> bool {
    matches!(ty.float_kind(), Some(FloatKind::F16 | FloatKind::BF16 | FloatKind::F32 | FloatKind::F64))
}

fn compare(predicate: IntPredicate, a: Int, b: Int) -> bool {
    use IntPredicate::*;
    let order =
        if matches!(predicate, Slt | Sle | Sgt | Sge) { a.signed.cmp(&b.signed) } else { a.unsigned.cmp(&b.unsigned) };
    match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Slt | Ult => order.is_lt(),
        Sle | Ule => order.is_le(),
        Sgt | Ugt => order.is_gt(),
        Sge | Uge => order.is_ge(),
    }
}

/// Neither operand is NaN.
fn compare_numbers(predicate: FloatPredicate, a: f64, b: f64) -> bool {
    use FloatPredicate::*;
    match predicate {
        False | Uno => false,
        True | Ord => true,
        Oeq | Ueq => a == b,
        One | Une => a != b,
        Ogt | Ugt => a > b,
        Oge | Uge => a >= b,
        Olt | Ult => a < b,
        Ole | Ule => a <= b,
    }
}
