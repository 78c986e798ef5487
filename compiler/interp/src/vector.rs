//! The ops of the `vector` dialect that work on values. Those on memory are in `vector_memory`.

use mlirc_dialects::arith::Arith;
use mlirc_dialects::vector::{self, CombiningKind, Vector};
use mlirc_ir::{Attr, Op, Type};

use crate::machine::{Machine, Step};
use crate::scalar::fused_multiply_add;
use crate::value::{Val, for_each_position, sum_of, tabulate};
use crate::vector_memory;

pub fn run(m: &mut Machine<'_>, op: Op) -> Step {
    let ir = m.ir;
    let results = match Vector::of(ir, op).expect("a vector op") {
        Vector::Print => return m.print_op(vector::Print(op)),
        Vector::Mask => {
            let (masking, yielded) = (vector::Mask(op), ir.operands(ir.terminator(ir.body(op))));
            if let Some(inner) = masking.masked_op(ir) {
                let results = compute(m, inner, Some(&m.operand(op, 0)))?;
                m.give_all(inner, results)?;
            }
            if masking.pass_thru(ir).is_some() {
                return Err(m.not_covered(op, " with a value to pass through"));
            }
            m.get_all(yielded)
        }
        _ => compute(m, op, None)?,
    };
    m.give_all(op, results)
}

/// `mask` is that of a `vector.mask` around the op.
fn compute(m: &Machine<'_>, op: Op, mask: Option<&Val>) -> Step<Vec<Val>> {
    use Vector::*;
    let (ir, operands) = (m.ir, m.get_all(m.ir.operands(op)));
    let Some(kind) = Vector::of(ir, op) else { return Err(m.not_covered(op, " under a mask")) };
    let ty = ir.results(op).first().map_or(Type::index(), |&result| ir.ty(result));
    let (shape, list) = (ty.shape(), |name| ir.attr(op, name).and_then(Attr::to_ints).unwrap_or_default());
    let read = |operand: usize, at: &[i64]| m.read(op, &operands[operand], at);
    let with_last = |at: &[i64], last: &dyn Fn(i64) -> i64| match at.split_last() {
        Some((&lane, rest)) => [rest, &[last(lane)]].concat(),
        None => Vec::new(),
    };
    Ok(vec![match kind {
        Broadcast => tabulate(shape, |at| {
            let from = operands[0].shape();
            let at: Vec<i64> = at[at.len() - from.len()..].iter().zip(from).map(|(at, size)| at % size).collect();
            if ir.ty(ir.operand(op, 0)).is_vector() { read(0, &at) } else { Ok(operands[0].clone()) }
        })?,
        Extract => {
            let position = m.mixed(op, &vector::Extract(op).position(ir))?;
            let exists = position.iter().zip(operands[0].shape()).all(|(at, &size)| (0..size).contains(at));
            shaped(ty, |at| {
                if exists {
                    read(0, &[&position, &at[at.len() + position.len() - operands[0].shape().len()..]].concat())
                } else {
                    Ok(Val::Poison(op))
                }
            })?
        }
        Insert => {
            let position = m.mixed(op, &vector::Insert(op).position(ir))?;
            if position.iter().zip(shape).all(|(at, &size)| (0..size).contains(at)) {
                place(m, op, &operands[0], operands[1].clone(), |at| {
                    [&position, &at[at.len() + position.len() - shape.len()..]].concat()
                })?
            } else {
                m.filled(op, shape, Val::Poison(op))?
            }
        }
        Shuffle => tabulate(shape, |at| {
            let (row, first_rows) = (list("mask")[at[0] as usize], operands[0].shape().first().copied().unwrap_or(1));
            let (operand, row) = if row < first_rows { (0, row) } else { (1, row - first_rows) };
            if row < 0 {
                Ok(Val::Poison(op))
            } else {
                read(operand, &[&[row], &at[1..]].concat()[..operands[0].shape().len()])
            }
        })?,
        Interleave => tabulate(shape, |at| {
            read((at[at.len() - 1] % 2) as usize, &with_last(at, &|lane| lane / 2)[..operands[0].shape().len()])
        })?,
        Deinterleave => {
            return (0..2).map(|odd| tabulate(shape, |at| read(0, &with_last(at, &|lane| 2 * lane + odd)))).collect();
        }
        Fma => tabulate(shape, |at| Ok(multiply_add(&read(0, at)?, &read(1, at)?, &read(2, at)?, ty.element())))?,
        ToElements => return Ok(operands[0].items().to_vec()),
        FromElements => Val::array(shape, operands),
        Step => tabulate(shape, |at| Ok(Val::index(at[0])))?,
        ShapeCast => Val::array(shape, operands[0].items().to_vec()),
        ExtractStridedSlice => {
            tabulate(shape, |at| read(0, &sum_of(at, &[list("offsets"), vec![0; at.len()]].concat())))?
        }
        InsertStridedSlice => place(m, op, &operands[0], operands[1].clone(), |at| {
            sum_of(&list("offsets"), &[&vec![0; shape.len() - at.len()], at].concat())
        })?,
        Transpose => tabulate(shape, |at| {
            let mut from = at.to_vec();
            list("permutation").iter().zip(at).for_each(|(&dim, &at)| from[dim as usize] = at);
            read(0, &from)
        })?,
        Bitcast => bitcast(m, op, &operands[0], ty)?,
        CreateMask | ConstantMask => {
            let bounds = if kind == CreateMask { m.ints(op, ir.operands(op))? } else { list("mask_dim_sizes") };
            tabulate(shape, |at| Ok(Val::bool(bounds.iter().zip(at.iter().chain(&[0])).all(|(bound, at)| at < bound))))?
        }
        Reduction | MultiReduction | Contract | OuterProduct => reduce(m, op, kind, &operands, mask)?,
        Scan => return scan(m, vector::Scan(op), &operands),
        _ => return vector_memory::run(m, op, kind, mask),
    }])
}

/// A vector of type `ty`, or for a scalar type the one element.
fn shaped(ty: Type, mut element: impl FnMut(&[i64]) -> Step<Val>) -> Step<Val> {
    if ty.is_vector() { tabulate(ty.shape(), element) } else { element(&[]) }
}

fn place(m: &Machine<'_>, op: Op, part: &Val, mut whole: Val, position: impl Fn(&[i64]) -> Vec<i64>) -> Step<Val> {
    let mut items = part.items().iter().cloned();
    for_each_position(part.shape(), |at| m.write(op, &mut whole, &position(at), items.next().unwrap_or_default()))?;
    Ok(whole)
}

fn multiply_add(a: &Val, b: &Val, c: &Val, ty: Type) -> Val {
    match (a, b, c) {
        (Val::Float(a), Val::Float(b), Val::Float(c)) => fused_multiply_add(*a, *b, *c, ty),
        _ => [a, b].into_iter().find(|value| value.is_undefined()).unwrap_or(c).clone(),
    }
}

fn bitcast(m: &Machine<'_>, op: Op, source: &Val, ty: Type) -> Step<Val> {
    let (from, to) = (m.ir.ty(m.ir.operand(op, 0)).element(), ty.element());
    let order = |width: u32| (0..width).map(move |bit| if m.target.layout.big_endian { width - 1 - bit } else { bit });
    let (from_bits, to_bits, mut stream) = (m.bits(op, from)?, m.bits(op, to)?, Vec::new());
    for item in source.items() {
        let bits = if item.is_undefined() { None } else { Some(m.bits_of_value(op, item, from)?) };
        stream.extend(order(from_bits).map(|bit| bits.map(|bits| bits >> bit & 1)));
    }
    let element = |bits: &[Option<u128>]| {
        let joined: Option<u128> =
            bits.iter().zip(order(to_bits)).map(|(bit, shift)| bit.map(|bit| bit << shift)).sum();
        joined.map_or(Ok(Val::Poison(op)), |bits| m.value_of_bits(op, bits, to))
    };
    Ok(Val::array(ty.shape(), stream.chunks(to_bits as usize).map(element).collect::<Step<_>>()?))
}

fn combiner(m: &Machine<'_>, op: Op, element: Type) -> Step<Arith> {
    let def = CombiningKind::or_add(m.ir.attr(op, "kind")).arith_op(element);
    Arith::ALL.iter().copied().find(|kind| Some(kind.def()) == def).ok_or_else(|| m.not_covered(op, " of this kind"))
}

/// Each of these ops is a loop nest that combines a term into an element of the accumulator.
fn reduce(m: &Machine<'_>, op: Op, kind: Vector, operands: &[Val], mask: Option<&Val>) -> Step<Val> {
    let (ir, ty) = (m.ir, m.result_type(op));
    let (element, factors) =
        (ty.element(), if matches!(kind, Vector::Contract | Vector::OuterProduct) { 2 } else { 1 });
    let (combine, multiply) = (combiner(m, op, element)?, if element.is_float() { Arith::MulF } else { Arith::MulI });
    let loops = match kind {
        Vector::Contract => vector::Contract(op).loops(ir).iter().map(|size| size.0).collect(),
        Vector::OuterProduct => ty.shape().to_vec(),
        _ => operands[0].shape().to_vec(),
    };
    let reduced = ir.attr(op, "reduction_dims").map_or(&[][..], Attr::ints);
    let position = |operand: usize, at: &[i64]| match (kind, operand) {
        (Vector::Contract, _) => m.evaluate(op, vector::Contract(op).maps(ir)[operand], at),
        (Vector::OuterProduct, 0) => Ok(at[..1].to_vec()),
        (Vector::OuterProduct, 1) => Ok(at[1..].to_vec()),
        (Vector::Reduction, 1) => Ok(Vec::new()),
        (Vector::MultiReduction, 1) => {
            Ok((0..).zip(at).filter(|(dim, _)| !reduced.contains(dim)).map(|(_, &at)| at).collect())
        }
        _ => Ok(at.to_vec()),
    };
    let factor = |operand: usize, at: &[i64]| match &operands[operand] {
        array @ Val::Array(_) => m.read(op, array, &position(operand, at)?),
        scalar => Ok(scalar.clone()),
    };
    let accumulator = operands.get(factors);
    let mut totals = accumulator
        .map_or(m.filled(op, ty.shape(), Val::Unwritten), |given| Ok(Val::array(ty.shape(), given.items().to_vec())))?;
    let mut is_first = true;
    for_each_position(&loops, |at| {
        if !m.is_enabled(op, mask, at)? {
            return Ok(());
        }
        let place = position(factors, at)?;
        let (a, total) = (factor(0, at)?, m.read(op, &totals, &place)?);
        let term = if factors == 2 { m.combine(op, multiply, element, &a, &factor(1, at)?)? } else { a.clone() };
        let next = match accumulator {
            None if factors == 2 || std::mem::take(&mut is_first) => term,
            _ if kind == Vector::OuterProduct && combine == Arith::AddF => {
                multiply_add(&a, &factor(1, at)?, &total, element)
            }
            _ => m.combine(op, combine, element, &total, &term)?,
        };
        m.write(op, &mut totals, &place, next)
    })?;
    Ok(if ty.is_vector() { totals } else { totals.items()[0].clone() })
}

fn scan(m: &Machine<'_>, scan: vector::Scan, operands: &[Val]) -> Step<Vec<Val>> {
    let (op, element) = (scan.0, m.result_type(scan.0).element());
    let (dim, inclusive) =
        (scan.reduction_dim(m.ir).as_i64().unwrap_or(0) as usize, scan.inclusive(m.ir).as_bool() == Some(true));
    let (combine, mut last) = (combiner(m, op, element)?, operands[1].clone());
    let running = tabulate(operands[0].shape(), |at| {
        let (row, mut source) = ([&at[..dim], &at[dim + 1..]].concat(), at.to_vec());
        source[dim] -= i64::from(!inclusive);
        let value = match at[dim] {
            0 if inclusive => m.read(op, &operands[0], at)?,
            0 => m.read(op, &last, &row)?,
            _ => m.combine(op, combine, element, &m.read(op, &last, &row)?, &m.read(op, &operands[0], &source)?)?,
        };
        m.write(op, &mut last, &row, value.clone()).map(|()| value)
    })?;
    Ok(vec![running, last])
}
