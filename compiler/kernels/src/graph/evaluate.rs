//! Evaluates an op on constant tensors, with the bits that the compiled op would give.
//!
//! Only correctly rounded arithmetic is evaluated. An op is refused if it makes a NaN, whose bits depend on the CPU,
//! or poison. The interpreter shares none of this, and stays an independent oracle.

use std::collections::hash_map::Entry;

use mlirc_dialects::arith::Arith;
use mlirc_dialects::linalg::Structured;
use mlirc_dialects::math::Math;
use mlirc_dialects::tensor::{CollapseShape, Concat, Empty, ExpandShape, ExtractSlice};
use mlirc_dialects::views::Slice;
use mlirc_ir::{AffineMap, Attr, Dense, FloatKind, FxHashMap, Ir, Op, Type, Value};

use super::{as_structured, constants, is_tensor_generic, reshapes::producer_of};
use crate::structure::{fill_value, is_lane_type, is_regular, static_product};

/// A generic may take this many iterations beyond one for each element of its operands.
const SPARE_ITERATIONS: i64 = 1 << 12;

/// Gives the value of an operand, if it is known.
pub(super) type Known<'a> = &'a dyn Fn(Value) -> Option<Dense>;

pub(super) fn dense_of(ir: &Ir, value: Value) -> Option<Dense> {
    ir.constant(value)?.as_dense().filter(|dense| dense.has_data()).cloned()
}

/// The one result of `op`, which is a static tensor.
pub(super) fn evaluate(ir: &Ir, op: Op, known: Known<'_>) -> Option<Dense> {
    let &[result] = ir.results(op) else { return None };
    let ty = ir.ty(result);
    if !ty.is_tensor() || ty.element_count()? == 0 || Number::of(ty.element()).is_none() {
        return None;
    }
    if ExpandShape::of(ir, op).is_some() || CollapseShape::of(ir, op).is_some() {
        let source = known(ir.operand(op, 0))?;
        return (source.ty().element_count() == ty.element_count()).then(|| source.reshaped(ty));
    }
    if Concat::of(ir, op).is_some() {
        let parts: Vec<Dense> = ir.operands(op).iter().map(|&part| known(part)).collect::<Option<_>>()?;
        return Some(constants::concat(&parts, ir.attr(op, "dim")?.as_i64()? as usize, ty));
    }
    if ExtractSlice::of(ir, op).is_some() {
        let Slice { offsets, sizes, strides } = Slice::of(ir, op);
        let [offsets, sizes, strides] = [offsets, sizes, strides]
            .map(|list| list.into_iter().map(|each| each.known(ir)).collect::<Option<Vec<_>>>());
        return constants::slice(&known(ir.operand(op, 0))?, &offsets?, &sizes?, &strides?, ty);
    }
    is_tensor_generic(ir, op).then(|| evaluate_generic(ir, &as_structured(ir, op), known))?
}

fn evaluate_generic(ir: &Ir, op: &Structured, known: Known<'_>) -> Option<Dense> {
    if !is_regular(ir, op) || op.output_maps()[0].as_projection().is_none() {
        return None;
    }
    let mut program = Program::of(ir, op)?;
    let ty = ir.ty(op.outputs[0]);
    let inputs: Vec<Dense> = op.inputs.iter().map(|&input| known(input)).collect::<Option<_>>()?;
    let extents = op.static_extents(ir);
    let elements = inputs.iter().map(|input| input.len() as i64).fold(ty.element_count()?, i64::saturating_add);
    let iterations = static_product(extents.iter().copied())?;
    if iterations == 0 || iterations > elements.saturating_add(SPARE_ITERATIONS) {
        return None;
    }
    let size = Dense::element_bytes(ty.element())?;
    if let [input] = &inputs[..]
        && op.maps[0] == op.maps[1]
        && !input.is_splat()
        && !op.reads_output(ir, 0)
        && input.ty().element() == Type::int(8)
        && size == 1
        && let Some(table) = (0..256).map(|byte| Some(program.run(&[byte, 0])? as u8)).collect::<Option<Vec<u8>>>()
    {
        let mut bytes = input.bytes().to_vec();
        bytes.iter_mut().for_each(|byte| *byte = table[*byte as usize]);
        return Some(Dense::new(ty, bytes));
    }
    let mut output = match op.reads_output(ir, 0) {
        true => constants::all_bytes(&start_of(ir, op.outputs[0], known)?),
        false => vec![0; ty.element_count()? as usize * size],
    };
    let types = inputs.iter().map(|input| (input.ty(), input.is_splat())).chain([(ty, false)]);
    let mut cursors: Vec<Cursor> = types
        .zip(&op.maps)
        .map(|((ty, is_splat), map)| Cursor::new(ty, is_splat, map, &extents))
        .collect::<Option<_>>()?;
    let bytes: Vec<_> = inputs.iter().map(Dense::bytes).collect();
    let mut counters = vec![0usize; extents.len()];
    let mut arguments = vec![0; cursors.len()];
    for _ in 0..iterations {
        for (at, cursor) in cursors.iter().enumerate() {
            arguments[at] = cursor.read(bytes.get(at).map_or(&output, |bytes| bytes));
        }
        let at = cursors[inputs.len()].offset as usize;
        output[at..at + size].copy_from_slice(&program.run(&arguments)?.to_le_bytes()[..size]);
        for dim in (0..extents.len()).rev() {
            counters[dim] += 1;
            cursors.iter_mut().for_each(|cursor| cursor.offset += cursor.strides[dim]);
            if counters[dim] < extents[dim] as usize {
                break;
            }
            cursors.iter_mut().for_each(|cursor| cursor.offset -= counters[dim] as i64 * cursor.strides[dim]);
            counters[dim] = 0;
        }
    }
    Some(Dense::new(ty, output))
}

/// What a sum starts from: a constant, or a tensor filled with one.
fn start_of(ir: &Ir, value: Value, known: Known<'_>) -> Option<Dense> {
    let filled = || {
        let fill = producer_of(ir, value).filter(|fill| Empty::defining(ir, fill.outputs[0]).is_some())?;
        let number = ir.constant(fill_value(ir, &fill)?)?;
        fill.output_maps()[0].is_permutation().then(|| Dense::from_elements(ir.ty(value), &[number]))
    };
    filled().or_else(|| known(value))
}

/// A position in the bytes of an operand, and how far each loop moves it.
struct Cursor {
    offset: i64,
    strides: Vec<i64>,
    size: usize,
}

impl Cursor {
    /// `None` unless each index is linear and stays inside the operand, and each that is a bare loop spans it.
    fn new(ty: Type, is_splat: bool, map: &AffineMap, extents: &[i64]) -> Option<Cursor> {
        let size = Dense::element_bytes(ty.element())?;
        if map.results.len() != ty.rank() {
            return None;
        }
        let mut cursor = Cursor { offset: 0, strides: vec![0; extents.len()], size };
        for ((index, &length), stride) in map.results.iter().zip(ty.shape()).zip(Type::row_major_strides(ty.shape())) {
            let linear = index.linear(extents.len(), 0)?;
            let stride = if is_splat { 0 } else { stride * size as i64 };
            let mut lowest = linear.constant;
            let mut highest = linear.constant;
            for dim in (0..extents.len()).filter(|&dim| extents[dim] > 1) {
                let reach = linear.coefficients[dim].checked_mul(extents[dim] - 1)?;
                lowest = lowest.checked_add(reach.min(0))?;
                highest = highest.checked_add(reach.max(0))?;
                cursor.strides[dim] = cursor.strides[dim].checked_add(linear.coefficients[dim].checked_mul(stride)?)?;
            }
            if lowest < 0 || highest >= length || index.as_dim().is_some_and(|dim| extents[dim] != length) {
                return None;
            }
            cursor.offset += linear.constant * stride;
        }
        Some(cursor)
    }

    fn read(&self, bytes: &[u8]) -> u64 {
        bits_of(&bytes[self.offset as usize..][..self.size])
    }
}

fn bits_of(bytes: &[u8]) -> u64 {
    let mut bits = [0; 8];
    bits[..bytes.len()].copy_from_slice(bytes);
    u64::from_le_bytes(bits)
}

#[derive(Clone, Copy)]
enum Number {
    Int(u32),
    Single,
    Double,
    Half(FloatKind),
}

impl Number {
    fn of(ty: Type) -> Option<Number> {
        let bits = ty.bits().filter(|_| is_lane_type(ty))?;
        Some(match (ty.float_kind(), bits) {
            (None, _) => Number::Int(bits),
            (_, 32) => Number::Single,
            (_, 64) => Number::Double,
            (Some(kind), _) => Number::Half(kind),
        })
    }

    /// `None` for an integer that an `f64` would round.
    fn decode(self, bits: u64) -> Option<f64> {
        Some(match self {
            Number::Int(_) => Some(self.signed(bits)).filter(|value| value.unsigned_abs() <= 1 << 53)? as f64,
            Number::Single => f32::from_bits(bits as u32).into(),
            Number::Double => f64::from_bits(bits),
            Number::Half(kind) => kind.decode(bits.into()),
        })
    }

    /// An `f64` has over twice the digits of the narrower floats, so rounding a basic operation twice does no harm.
    fn encode(self, value: f64) -> Option<u64> {
        match self {
            _ if value.is_nan() => None,
            Number::Int(_) => None,
            Number::Single => Some((value as f32).to_bits().into()),
            Number::Double => Some(value.to_bits()),
            Number::Half(kind) => Some(kind.encode(value) as u64),
        }
    }

    fn bits(self) -> u32 {
        match self {
            Number::Int(bits) => bits,
            Number::Single => 32,
            Number::Double => 64,
            Number::Half(_) => 16,
        }
    }

    fn signed(self, bits: u64) -> i64 {
        (bits << (64 - self.bits())) as i64 >> (64 - self.bits())
    }

    fn wrapped(self, bits: u64) -> u64 {
        bits & u64::MAX >> (64 - self.bits())
    }
}

/// Takes the type of the operands, the type of the result, and the bits of the first and last operand.
type Operation = fn(Number, Number, u64, u64) -> Option<u64>;

struct Step {
    operation: Operation,
    from: Number,
    to: Number,
    /// The registers of the first operand, the last one, and the result.
    registers: [usize; 3],
}

/// A scalar body. The first registers are its arguments.
struct Program {
    registers: Vec<u64>,
    steps: Vec<Step>,
    result: usize,
}

impl Program {
    fn of(ir: &Ir, op: &Structured) -> Option<Program> {
        let mut numbers: FxHashMap<Value, usize> = ir.args(op.body).iter().copied().zip(0..).collect();
        ir.args(op.body).iter().try_for_each(|&argument| Number::of(ir.ty(argument)).map(drop))?;
        let mut registers = vec![0; numbers.len()];
        let mut register = |value: Value, is_result: bool| {
            if let Entry::Vacant(entry) = numbers.entry(value) {
                let ty = ir.ty(value);
                let bits = |number: Attr| bits_of(&Dense::from_elements(Type::tensor(&[], ty), &[number]).bytes());
                Number::of(ty)?;
                registers.push(if is_result { 0 } else { bits(ir.constant(value)?) });
                entry.insert(registers.len() - 1);
            }
            Some(numbers[&value])
        };
        let mut steps = Vec::new();
        for inner in
            ir.ops(op.body).filter(|&inner| ir.next(inner).is_some() && Arith::of(ir, inner) != Some(Arith::Constant))
        {
            let operation = operation(ir, inner).filter(|_| ir.attr(inner, "roundingmode").is_none())?;
            let (first, last, result) = (ir.operand(inner, 0), *ir.operands(inner).last()?, ir.result(inner));
            let registers = [register(first, false)?, register(last, false)?, register(result, true)?];
            steps.push(Step { operation, from: Number::of(ir.ty(first))?, to: Number::of(ir.ty(result))?, registers });
        }
        let result = register(op.yielded(ir)[0], false)?;
        Some(Program { registers, steps, result })
    }

    fn run(&mut self, arguments: &[u64]) -> Option<u64> {
        self.registers[..arguments.len()].copy_from_slice(arguments);
        for &Step { operation, from, to, registers: [a, b, result] } in &self.steps {
            self.registers[result] = to.wrapped(operation(from, to, self.registers[a], self.registers[b])?);
        }
        Some(self.registers[self.result])
    }
}

fn operation(ir: &Ir, op: Op) -> Option<Operation> {
    match Math::of(ir, op) {
        Some(Math::Sqrt) => return Some(|ty, _, a, _| ty.encode(ty.decode(a)?.sqrt())),
        Some(Math::AbsF) => return Some(|ty, _, a, _| ty.encode(ty.decode(a)?.abs())),
        Some(Math::RoundEven) => return Some(|ty, _, a, _| ty.encode(ty.decode(a)?.round_ties_even())),
        // Narrower types take both steps in `f32`.
        Some(Math::Rsqrt) if ir.ty(ir.result(op)).bits() >= Some(32) => {
            return Some(|ty, _, a, _| ty.encode(1.0 / ty.decode(ty.encode(ty.decode(a)?.sqrt())?)?));
        }
        _ => {}
    }
    Some(match Arith::of(ir, op)? {
        Arith::AddF => |ty, _, a, b| ty.encode(ty.decode(a)? + ty.decode(b)?),
        Arith::SubF => |ty, _, a, b| ty.encode(ty.decode(a)? - ty.decode(b)?),
        Arith::MulF => |ty, _, a, b| ty.encode(ty.decode(a)? * ty.decode(b)?),
        Arith::DivF => |ty, _, a, b| ty.encode(ty.decode(a)? / ty.decode(b)?),
        Arith::NegF => |ty, _, a, _| ty.encode(-ty.decode(a)?),
        Arith::ExtF | Arith::TruncF | Arith::SIToFP => |from, to, a, _| to.encode(from.decode(a)?),
        Arith::UIToFP => |_, to, a, _| to.encode(Some(a).filter(|&a| a <= 1 << 53)? as f64),
        Arith::AddI => |_, _, a, b| Some(a.wrapping_add(b)),
        Arith::SubI => |_, _, a, b| Some(a.wrapping_sub(b)),
        Arith::MulI => |_, _, a, b| Some(a.wrapping_mul(b)),
        Arith::AndI => |_, _, a, b| Some(a & b),
        Arith::OrI => |_, _, a, b| Some(a | b),
        Arith::XorI => |_, _, a, b| Some(a ^ b),
        Arith::ShlI => |ty, _, a, b| (b < ty.bits().into()).then(|| a << b),
        Arith::ShrUI => |ty, _, a, b| (b < ty.bits().into()).then(|| a >> b),
        Arith::ShrSI => |ty, _, a, b| (b < ty.bits().into()).then(|| (ty.signed(a) >> b) as u64),
        Arith::ExtSI => |from, _, a, _| Some(from.signed(a) as u64),
        Arith::ExtUI | Arith::TruncI | Arith::Bitcast => |_, _, a, _| Some(a),
        _ => return None,
    })
}
