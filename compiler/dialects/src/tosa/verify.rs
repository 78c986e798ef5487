//! What the table cannot say: which element types go together, and the shapes of results.
//!
//! Element types are checked as far as an op's meaning needs, and not against TOSA's profiles, which exporters exceed.

use mlirc_ir::{Attr, DYNAMIC, Ir, Op, Result, Symbols, Type, Value, check};

use super::shapes::broadcast_operands;
use super::{Tosa, Variable, Yield, axis, constant_elements, flag, has_mode, result_shape, shape_length};
use crate::views::may_equal;

pub(super) fn verify(ir: &Ir, op: Op) -> Result {
    let kind = Tosa::of(ir, op).expect("an op of this dialect");
    check!(ir, op, kind != Tosa::Concat || !ir.operands(op).is_empty(), "needs an operand");
    Elements { ir, op }.check(kind)?;
    if ir.operands(op).iter().any(|&operand| ir.ty(operand).is_unranked()) {
        return Ok(());
    }
    let shape = result_shape(ir, op)?;
    for ty in ir.result_types(op).into_iter().filter(|ty| ty.is_shaped()) {
        let wanted = Type::tensor(&shape, ty.element());
        check!(ir, op, ty.shape_is_compatible(wanted), "has the result {ty}, but its operands give {wanted}");
    }
    Ok(())
}

struct Elements<'a> {
    ir: &'a Ir,
    op: Op,
}

impl Elements<'_> {
    fn check(&self, kind: Tosa) -> Result {
        use Tosa::*;
        let (ir, op) = (self.ir, self.op);
        let result = ir.ty(ir.results(op)[0]).element();
        match kind {
            Cast => {}
            ArgMax => check!(ir, op, result.bits() >= Some(32), "needs a result of i32 or i64"),
            Const => {
                let given = super::Const(op).values(ir).ty().expect("elements have a type").element();
                let fits = given == result || (given.is_int() && result.is_int() && given.bits() == result.bits());
                check!(ir, op, fits, "has elements of {given}, but a result of {result}");
            }
            Conv2d | Conv3d | DepthwiseConv2d | TransposeConv2d => {
                self.zero_point(3, self.of(0))?;
                self.zero_point(4, self.of(1))?;
                self.alike(&[2], result)?;
                self.sums(self.accumulator(), &[self.of(0), self.of(1), result])?;
            }
            MatMul => {
                self.zero_point(2, self.of(0))?;
                self.zero_point(3, self.of(1))?;
                self.sums(result, &[self.of(0), self.of(1)])?;
            }
            AvgPool2d | Negate => {
                self.alike(&[0], result)?;
                self.zero_point(1, result)?;
                self.zero_point(2, result)?;
                let sum = if kind == Negate { result } else { self.accumulator() };
                self.sums(sum, &[result])?;
                check!(ir, op, kind == Negate || sum.is_float() || sum == Type::i32(), "sums integers in i32");
            }
            Mul => {
                self.alike(&[1], self.of(0))?;
                self.sums(result, &[self.of(0)])?;
                let is_shifted = self.scalar(2)?.is_some_and(|shift| shift.as_i64() != Some(0));
                check!(ir, op, !is_shifted || self.of(0) == Type::i32(), "takes a shift only with operands of i32");
            }
            Clamp => self.clamp(result)?,
            Equal | Greater | GreaterEqual => self.alike(&[1], self.of(0))?,
            Select => self.alike(&[1, 2], result)?,
            Table => self.table(result)?,
            Rescale => self.rescale(result)?,
            ApplyScale => {
                let shaped = ir.ty(ir.result(op));
                let are_alike = ir.types(ir.operands(op)).iter().all(|ty| ty.with_element(result) == shaped);
                check!(ir, op, are_alike, "needs operands of its result's shape");
                let are_narrow =
                    self.of(0).bits() <= Some(64) && self.of(1).bits() <= Some(32) && result.bits() <= Some(64);
                check!(
                    ir,
                    op,
                    are_narrow && self.of(2) == Type::i8(),
                    "needs a multiplier of at most 32 bits and a shift of i8"
                );
            }
            Pad => {
                self.alike(&[0, 2], result)?;
                self.scalar(2)?;
            }
            Scatter => self.alike(&[0, 2], result)?,
            Resize if has_mode(ir, op, "mode", "BILINEAR") => self.sums(result, &[self.of(0)])?,
            Reshape | Tile | Slice | Gather | Resize => self.alike(&[0], result)?,
            _ => self.alike(&Vec::from_iter(0..broadcast_operands(ir, op)), result)?,
        }
        let is_signed = !matches!(kind, Abs | ArithmeticRightShift) || !result.is_unsigned();
        check!(ir, op, is_signed, "needs signed integers, not {result}");
        if matches!(kind, Fft2d | Rfft2d) {
            check!(ir, op, ir.ty(ir.results(op)[1]).element() == result, "needs results of one element type");
        }
        Ok(())
    }

    fn of(&self, operand: usize) -> Type {
        self.ir.ty(self.ir.operand(self.op, operand)).element()
    }

    fn alike(&self, operands: &[usize], wanted: Type) -> Result {
        for &operand in operands {
            let found = self.of(operand);
            check!(self.ir, self.op, found == wanted, "operand #{operand} must have elements of {wanted}, not {found}");
        }
        Ok(())
    }

    fn accumulator(&self) -> Type {
        self.ir.attr(self.op, "acc_type").and_then(Attr::as_type).expect("its rule checks this")
    }

    /// `sum` must hold each of `terms`.
    fn sums(&self, sum: Type, terms: &[Type]) -> Result {
        for term in terms {
            let are_floats = sum.is_float() && term.is_float();
            let are_signed = sum.is_signless_int() && term.is_signless_int() && sum.bits() <= Some(64);
            let holds = (are_floats || are_signed) && term.bits() <= sum.bits();
            check!(self.ir, self.op, holds, "cannot compute with {term} in {sum}");
        }
        Ok(())
    }

    /// The one element of an operand, if it is a constant.
    fn scalar(&self, operand: usize) -> Result<Option<Attr>> {
        let value = self.ir.operand(self.op, operand);
        let is_single = self.ir.ty(value).shape().iter().all(|&size| may_equal(size, 1));
        check!(self.ir, self.op, is_single, "operand #{operand} must have one element");
        Ok(constant_elements(self.ir, value)
            .and_then(Attr::as_dense)
            .filter(|dense| !dense.is_empty())
            .map(|dense| dense.get(0)))
    }

    fn zero_point(&self, operand: usize, of: Type) -> Result {
        let found = self.of(operand);
        let fits = found == of || (found.is_int() && of.is_int() && found.bits() == of.bits());
        check!(self.ir, self.op, fits, "operand #{operand} must be a zero point of {of}, not of {found}");
        let is_zero = self.scalar(operand)?.and_then(Attr::as_f64).is_none_or(|float| float == 0.0);
        check!(self.ir, self.op, is_zero, "operand #{operand} is the zero point of floats, so it must be 0");
        Ok(())
    }

    fn clamp(&self, result: Type) -> Result {
        let (ir, op) = (self.ir, self.op);
        self.alike(&[0], result)?;
        let [low, high] = [super::Clamp(op).min_val(ir), super::Clamp(op).max_val(ir)];
        let fits = |bound: Attr| {
            bound.ty().is_some_and(|ty| ty == result || (ty.is_int() && result.is_int() && ty.bits() == result.bits()))
        };
        check!(ir, op, fits(low) && fits(high), "needs bounds of the type {result}");
        let value = |bound: Attr| bound.as_int().and_then(|value| Attr::int(value.clone(), result).as_int());
        let is_ordered = if result.is_float() { low.as_f64() <= high.as_f64() } else { value(low) <= value(high) };
        check!(ir, op, is_ordered, "needs min_val to be at most max_val, but they are {low} and {high}");
        Ok(())
    }

    fn table(&self, result: Type) -> Result {
        let (ir, op, input) = (self.ir, self.op, self.of(0));
        check!(ir, op, [Type::i8(), Type::int(16)].contains(&input), "looks up i8 or i16, not {input}");
        let (entries, wanted) = if input == Type::i8() { (256, Type::i8()) } else { (513, Type::i32()) };
        let table = Type::tensor(&[entries], input);
        check!(ir, op, fits(ir.ty(ir.operand(op, 1)), table), "needs a table of the type {table}");
        check!(ir, op, result == wanted, "of {input} gives {wanted}, not {result}");
        Ok(())
    }

    fn rescale(&self, result: Type) -> Result {
        let (ir, op) = (self.ir, self.op);
        let is_wide = flag(ir, op, "scale32");
        self.alike(&[1], Type::int(if is_wide { 32 } else { 16 }))?;
        self.alike(&[2], Type::i8())?;
        self.zero_point(3, self.of(0))?;
        self.zero_point(4, result)?;
        let most_bits = if is_wide { 32 } else { 48 };
        check!(ir, op, self.of(0).bits() <= Some(most_bits), "takes at most {most_bits} bits with this multiplier");
        check!(ir, op, result.bits() <= Some(32), "gives at most 32 bits");
        check!(ir, op, is_wide || !has_mode(ir, op, "rounding_mode", "DOUBLE_ROUND"), "rounds twice only with scale32");
        let input = ir.ty(ir.operand(op, 0));
        let mut channels = match input.shape().last() {
            _ if !flag(ir, op, "per_channel") => 1,
            Some(&channels) => channels,
            None if input.is_unranked() => DYNAMIC,
            None => return Err(ir.error(op, "has no channels, since its input has rank 0")),
        };
        for (operand, name, range) in [(1, "multiplier", 0..=i64::MAX), (2, "shift", 2..=62)] {
            let value = ir.operand(op, operand);
            let wanted = Type::tensor(&[channels], self.of(operand));
            check!(ir, op, fits(ir.ty(value), wanted), "needs a {name} of the type {wanted}");
            channels = channels.max(ir.ty(value).shape().first().copied().unwrap_or(DYNAMIC));
            let known = constant_elements(ir, value).and_then(Attr::to_ints).unwrap_or_default();
            if let Some(number) = known.into_iter().find(|number| !range.contains(number)) {
                let allowed = if operand == 1 { "may not be negative" } else { "must be from 2 to 62" };
                return Err(ir.error(op, format!("has the {name} {number}, which {allowed}")));
            }
        }
        Ok(())
    }
}

fn fits(found: Type, wanted: Type) -> bool {
    found.is_tensor() && found.element() == wanted.element() && found.shape_is_compatible(wanted)
}

fn all_fit(ir: &Ir, found: &[Value], wanted: &[Value]) -> bool {
    found.len() == wanted.len() && found.iter().zip(wanted).all(|(&a, &b)| fits(ir.ty(a), ir.ty(b)))
}

fn is_condition(ty: Type) -> bool {
    ty.is_tensor()
        && !ty.is_unranked()
        && ty.element() == Type::i1()
        && ty.shape().iter().all(|&size| may_equal(size, 1))
}

/// The arguments of a region, and what it yields.
fn region_ends(ir: &Ir, op: Op, region: usize) -> Result<(&[Value], &[Value])> {
    let block = ir.entry(ir.region(op, region));
    let end = block.and_then(|block| ir.last_op(block)).filter(|&last| Yield::of(ir, last).is_some());
    let Some((block, end)) = block.zip(end) else { return Err(ir.error(op, "needs regions that end in tosa.yield")) };
    Ok((ir.args(block), ir.operands(end)))
}

pub(super) fn cond_if(ir: &Ir, op: Op) -> Result {
    check!(ir, op, is_condition(ir.ty(ir.operand(op, 0))), "needs a condition of one element");
    for region in 0..2 {
        let (arguments, yielded) = region_ends(ir, op, region)?;
        check!(ir, op, all_fit(ir, arguments, &ir.operands(op)[1..]), "needs regions that take its inputs");
        check!(ir, op, all_fit(ir, yielded, ir.results(op)), "needs regions that yield its results");
    }
    Ok(())
}

pub(super) fn while_loop(ir: &Ir, op: Op) -> Result {
    let ((tested, condition), (carried, yielded)) = (region_ends(ir, op, 0)?, region_ends(ir, op, 1)?);
    let lists = [ir.operands(op), tested, carried, yielded, ir.results(op)];
    let agree = lists.iter().all(|a| lists.iter().all(|b| all_fit(ir, a, b)));
    check!(ir, op, agree, "needs the same types for its inputs, its results and what its regions pass");
    check!(ir, op, matches!(condition, &[one] if is_condition(ir.ty(one))), "needs a condition of one i1");
    Ok(())
}

pub(super) fn variable(ir: &Ir, op: Op) -> Result {
    let element = Variable(op).r#type(ir).as_type().expect("its rule checks this");
    check!(ir, op, element.bits() > Some(0), "needs integers or floats, not {element}");
    let (ty, initial) = (Variable(op).value_type(ir), Variable(op).initial_value(ir).and_then(Attr::ty));
    check!(ir, op, initial.is_none_or(|initial| fits(initial, ty)), "needs an initial value of the type {ty}");
    Ok(())
}

pub(super) fn access(ir: &Ir, op: Op, symbols: &Symbols) -> Result {
    let Some(variable) = Variable::accessed_by(ir, op, symbols) else {
        return Err(ir.error(op, "names no tosa.variable"));
    };
    let (found, wanted) = (ir.ty([ir.operands(op), ir.results(op)].concat()[0]), variable.value_type(ir));
    check!(ir, op, fits(found, wanted), "has the type {found}, but the variable has the type {wanted}");
    Ok(())
}

pub(super) fn shape_op(ir: &Ir, op: Op) -> Result {
    let length = |value: &Value| shape_length(ir.ty(*value)).expect("its rule checks this");
    let wanted = match Tosa::of(ir, op) {
        Some(Tosa::ConstShape) => super::ConstShape(op).values(ir).as_dense().expect("its rule checks this").len(),
        Some(Tosa::ConcatShape) => ir.operands(op).iter().map(length).sum(),
        Some(Tosa::Dim) => {
            let input = ir.ty(ir.operand(op, 0));
            check!(
                ir,
                op,
                input.is_unranked() || axis(ir, op) < input.rank(),
                "needs an axis below the rank of {input}"
            );
            1
        }
        _ => {
            let number = |operand| Elements { ir, op }.scalar(operand).map(|known| known.and_then(Attr::as_i64));
            let Some((start, size)) = number(1)?.zip(number(2)?) else {
                return Err(ir.error(op, "needs a start and a size that are constants"));
            };
            let whole = length(&ir.operand(op, 0));
            let is_inside = start >= 0 && size >= 0 && start.saturating_add(size) <= whole as i64;
            check!(ir, op, is_inside, "cannot take {size} sizes from number {start} of {whole}");
            size as usize
        }
    };
    check!(ir, op, length(&ir.result(op)) == wanted, "gives a !tosa.shape<{wanted}>");
    Ok(())
}
