//! The `tensor` and `bufferization` dialects. A tensor is a value: no op changes one.

use mlirc_dialects::bufferization::{self, Bufferization};
use mlirc_dialects::tensor::{self, Tensor};
use mlirc_dialects::views;
use mlirc_ir::{Mixed, Op, Value};

use crate::machine::{Machine, Step};
use crate::memory::Storage;
use crate::memref::slice_position;
use crate::value::{Val, for_each_position, tabulate};

pub fn run(m: &mut Machine<'_>, op: Op) -> Step {
    let (ir, operands) = (m.ir, m.ir.operands(op));
    let Some(&result) = ir.results(op).first() else { return Err(m.not_covered(op, " here")) };
    let ty = ir.ty(result);
    let value = match Tensor::of(ir, op).expect("a tensor op") {
        Tensor::Dim => return m.give(op, m.dim(op)?),
        Tensor::Rank => return m.give(op, Val::index(m.get(operands[0]).shape().len() as i64)),
        Tensor::Extract => return m.give(op, m.read(op, m.get(operands[0]), &m.ints(op, &operands[1..])?)?),
        Tensor::Cast => m.operand(op, 0),
        Tensor::Empty => m.filled(op, &result_shape(m, op, operands)?, Val::Unwritten)?,
        Tensor::Splat => m.filled(op, &result_shape(m, op, &operands[1..])?, m.operand(op, 0))?,
        Tensor::FromElements => Val::array(ty.shape(), m.get_all(operands)),
        Tensor::Generate => tabulate(&result_shape(m, op, operands)?, |at| generated(m, op, at))?,
        Tensor::Bitcast => {
            let (source, from) = (m.operand(op, 0), ir.ty(operands[0]).element());
            tabulate(source.shape(), |at| {
                m.value_of_bits(op, m.bits_of_value(op, &m.read(op, &source, at)?, from)?, ty.element())
            })?
        }
        Tensor::Insert => {
            let mut dest = m.operand(op, 1);
            m.write(op, &mut dest, &m.ints(op, &operands[2..])?, m.operand(op, 0)).map(|()| dest)?
        }
        Tensor::ExtractSlice => {
            let slice = m.slice(op)?;
            m.element_count(op, &slice[1])?;
            let part = tabulate(&slice[1], |at| m.read(op, m.get(operands[0]), &slice_position(&slice, at)))?;
            let dropped = views::dropped_dims(&views::Slice::of(ir, op).shape(), ty.shape()).unwrap_or_default();
            reshaped(m, op, &part, &views::without_dropped(&slice[1], &dropped))?
        }
        Tensor::InsertSlice => {
            let mut dest = m.operand(op, 1);
            m.insert_slice(op, &mut dest).map(|()| dest)?
        }
        Tensor::Reshape => reshaped(m, op, m.get(operands[0]), &m.listed_shape(op, m.get(operands[1]))?)?,
        Tensor::ExpandShape => reshaped(m, op, m.get(operands[0]), &m.expanded_shape(op, m.get(operands[0]).shape())?)?,
        Tensor::CollapseShape => {
            let groups = views::reassociation(tensor::CollapseShape(op).reassociation(ir));
            reshaped(m, op, m.get(operands[0]), &views::collapsed_shape(m.get(operands[0]).shape(), &groups))?
        }
        Tensor::Pad => pad(m, tensor::Pad(op))?,
        Tensor::Concat => concat(m, op)?,
        _ => return Err(m.not_covered(op, "")),
    };
    m.give_shaped(op, value)
}

fn result_shape(m: &Machine<'_>, op: Op, sizes: &[Value]) -> Step<Vec<i64>> {
    let shape = m.mixed(op, &Mixed::merge(m.result_type(op).shape(), sizes))?;
    m.element_count(op, &shape).map(|_| shape)
}

fn generated(m: &mut Machine<'_>, op: Op, at: &[i64]) -> Step<Val> {
    Ok(m.run_region(m.ir.region(op, 0), at.iter().copied().map(Val::index).collect())?.remove(0))
}

fn reshaped(m: &Machine<'_>, op: Op, source: &Val, shape: &[i64]) -> Step<Val> {
    if m.element_count(op, shape)? != source.items().len() {
        return Err(m.undefined(op, format_args!("cannot make the shape {shape:?} of {:?}", source.shape())));
    }
    Ok(Val::array(shape, source.items().to_vec()))
}

fn pad(m: &mut Machine<'_>, pad: tensor::Pad) -> Step<Val> {
    let (op, source) = (pad.0, m.operand(pad.0, 0));
    let (low, high, inner) =
        (m.mixed(op, &pad.low_padding(m.ir))?, m.mixed(op, &pad.high_padding(m.ir))?, source.shape());
    let shape: Vec<i64> =
        (0..inner.len()).map(|dim| low[dim].saturating_add(inner[dim]).saturating_add(high[dim])).collect();
    m.element_count(op, &shape)?;
    tabulate(&shape, |at| {
        let within: Vec<i64> = at.iter().zip(&low).map(|(at, low)| at - low).collect();
        let is_inside = within.iter().zip(inner).all(|(at, &size)| (0..size).contains(at));
        if is_inside { m.read(op, &source, &within) } else { generated(m, op, at) }
    })
}

fn concat(m: &Machine<'_>, op: Op) -> Step<Val> {
    let (parts, dim) = (m.get_all(m.ir.operands(op)), tensor::Concat(op).dim(m.ir).as_i64().unwrap_or(0) as usize);
    let mut shape = parts[0].shape().to_vec();
    shape[dim] = parts.iter().map(|part| part.shape()[dim]).sum();
    let (mut whole, mut start) = (m.filled(op, &shape, Val::Unwritten)?, 0);
    for part in &parts {
        for_each_position(part.shape(), |at| {
            let mut moved = at.to_vec();
            moved[dim] += start;
            m.write(op, &mut whole, &moved, m.read(op, part, at)?)
        })?;
        start += part.shape()[dim];
    }
    Ok(whole)
}

impl Machine<'_> {
    /// Writes the first operand of an op that inserts a slice into `dest`.
    pub fn insert_slice(&self, op: Op, dest: &mut Val) -> Step {
        let slice = self.slice(op)?;
        let source = reshaped(self, op, &self.operand(op, 0), &slice[1])?;
        for_each_position(&slice[1], |at| {
            self.write(op, dest, &slice_position(&slice, at), self.read(op, &source, at)?)
        })
    }
}

pub fn run_bufferization(m: &mut Machine<'_>, op: Op) -> Step {
    let ir = m.ir;
    let value = match Bufferization::of(ir, op).expect("a bufferization op") {
        Bufferization::AllocTensor => match bufferization::AllocTensor(op).copy(ir) {
            Some(source) => m.get(source).clone(),
            None => m.filled(op, &result_shape(m, op, ir.operand_group(op, 0))?, Val::Unwritten)?,
        },
        Bufferization::CloneBuffer => m.allocate_copy(op, &m.operand(op, 0), Storage::Heap)?,
        Bufferization::ToBuffer => m.allocate_copy(op, &m.operand(op, 0), Storage::OfTensor)?,
        Bufferization::ToTensor => m.snapshot(op, &m.operand(op, 0))?,
        Bufferization::Materialize => {
            let whole = |&part: &Value| {
                let maker = ir.defining_op(part)?;
                let is_view = matches!(Tensor::of(ir, maker), Some(Tensor::ExtractSlice | Tensor::Cast));
                if is_view {
                    Some(ir.operand(maker, 0))
                } else {
                    Some(bufferization::Materialize::of(ir, maker)?.dest(ir))
                }
            };
            let root = std::iter::successors(Some(ir.operand(op, 1)), whole).last();
            let conversion = root.and_then(|root| bufferization::ToTensor::defining(ir, root));
            if let Some(conversion) = conversion.filter(|from| from.writable(ir).and(from.restrict(ir)).is_some()) {
                if root != Some(ir.operand(op, 1)) {
                    return Err(m.not_covered(op, " into a view of a memref's tensor"));
                }
                m.copy(op, &m.operand(op, 0), &mut m.operand(conversion.0, 0))?;
            }
            let mut dest = m.operand(op, 1);
            m.copy(op, &m.operand(op, 0), &mut dest).map(|()| dest)?
        }
        Bufferization::DeallocTensor => return Ok(()),
        Bufferization::Dealloc => return dealloc(m, bufferization::Dealloc(op)),
    };
    m.give_all(op, vec![value])
}

fn dealloc(m: &mut Machine<'_>, dealloc: bufferization::Dealloc) -> Step {
    let (ir, op, mut owned) = (m.ir, dealloc.0, std::collections::BTreeMap::new());
    for (buffer, condition) in dealloc.buffers(ir).into_iter().zip(dealloc.conditions(ir)) {
        if m.int(op, condition)? != 0 {
            let view = m.view(op, buffer)?;
            owned.insert(view.buffer.number, view);
        }
    }
    let retained: Vec<usize> =
        dealloc.retained(ir).into_iter().map(|buffer| Ok(m.view(op, buffer)?.buffer.number)).collect::<Step<_>>()?;
    for (_, view) in owned.iter().filter(|entry| !retained.contains(entry.0)) {
        m.free(op, view)?;
    }
    m.give_all(op, retained.iter().map(|number| Val::wrapped(owned.contains_key(number).into(), 1)).collect())
}
