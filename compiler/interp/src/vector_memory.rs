//! The ops of the `vector` dialect that read and write memrefs and tensors.

use mlirc_dialects::vector::{Transfer, TransferRead, Vector};
use mlirc_ir::{Op, Type};

use crate::machine::{Machine, Step};
use crate::memory::View;
use crate::value::{Val, for_each_position, tabulate};

pub fn run(m: &Machine<'_>, op: Op, kind: Vector, mask: Option<&Val>) -> Step<Vec<Val>> {
    let (ir, operands) = (m.ir, m.ir.operands(op));
    match kind {
        Vector::TransferRead | Vector::TransferWrite => transfer(m, op, mask),
        Vector::Load => {
            Ok(vec![m.load_vector(op, &*m.view(op, operands[0])?, &m.ints(op, &operands[1..])?, ir.ty(operands[0]))?])
        }
        Vector::Store => m
            .store_vector(op, &*m.view(op, operands[1])?, &m.ints(op, &operands[2..])?, m.get(operands[0]))
            .map(|()| Vec::new()),
        Vector::MaskedLoad
        | Vector::MaskedStore
        | Vector::ExpandLoad
        | Vector::CompressStore
        | Vector::Gather
        | Vector::Scatter
            if mask.is_none() && ir.ty(operands[0]).is_memref() =>
        {
            masked(m, op, kind)
        }
        _ => Err(m.not_covered(op, "")),
    }
}

impl Machine<'_> {
    pub fn is_enabled(&self, op: Op, mask: Option<&Val>, at: &[i64]) -> Step<bool> {
        mask.map_or(Ok(true), |mask| Ok(self.int_of(op, &self.read(op, mask, at)?)? != 0))
    }

    pub fn load_vector(&self, op: Op, view: &View, start: &[i64], memref: Type) -> Step<Val> {
        if memref.element().is_vector() {
            return self.load(op, view, view.position(start));
        }
        tabulate(self.result_type(op).shape(), |at| self.load(op, view, lane_position(view, start, at)))
    }

    /// The vector is the op's first operand, and the memref its second.
    pub fn store_vector(&self, op: Op, view: &View, start: &[i64], vector: &Val) -> Step {
        if self.ir.ty(self.ir.operand(op, 1)).element().is_vector() {
            return self.store(op, view, view.position(start), vector.clone());
        }
        for_each_position(vector.shape(), |at| {
            self.store(op, view, lane_position(view, start, at), self.read(op, vector, at)?)
        })
    }
}

/// A row of lanes is adjacent in memory, even where it runs past the end of a dimension.
fn lane_position(view: &View, start: &[i64], at: &[i64]) -> i64 {
    let strides = std::iter::once(&1).chain(view.strides.iter().rev().skip(1));
    at.iter().rev().zip(strides).fold(view.position(start), |position, (at, stride)| position.wrapping_add(at * stride))
}

/// These ops end in a mask and a vector, which is stored or stands in for the lanes that are not loaded.
fn masked(m: &Machine<'_>, op: Op, kind: Vector) -> Step<Vec<Val>> {
    let (ir, count) = (m.ir, m.ir.operands(op).len());
    let (view, start) = (m.view(op, ir.operand(op, 0))?, m.ints(op, ir.operand_group(op, 1))?);
    let (mask, mut vector, mut taken) = (m.operand(op, count - 2), m.operand(op, count - 1), 0);
    for_each_position(mask.shape(), |at| {
        if !m.is_enabled(op, Some(&mask), at)? {
            return Ok(());
        }
        let position = match kind {
            Vector::Gather | Vector::Scatter => {
                let offset = m.int_of(op, &m.read(op, &m.operand(op, count - 3), at)?)?;
                view.position(&start).wrapping_add(offset.wrapping_mul(view.strides.last().copied().unwrap_or(1)))
            }
            Vector::ExpandLoad | Vector::CompressStore => view.position(&start).wrapping_add(taken),
            _ => lane_position(&view, &start, at),
        };
        taken += 1;
        if ir.results(op).is_empty() {
            m.store(op, &view, position, m.read(op, &vector, at)?)
        } else {
            m.write(op, &mut vector, at, m.load(op, &view, position)?)
        }
    })?;
    Ok(vec![vector])
}

fn transfer(m: &Machine<'_>, op: Op, outer_mask: Option<&Val>) -> Step<Vec<Val>> {
    let (ir, transfer) = (m.ir, Transfer::of(m.ir, op).expect("a transfer"));
    if ir.ty(transfer.base).element().is_vector() {
        return Err(m.not_covered(op, " on elements that are vectors"));
    }
    let (mut base, start) = (m.get(transfer.base).clone(), m.ints(op, &transfer.indices)?);
    let (sizes, mask_dims) = (base.shape().to_vec(), transfer.mask_dims());
    let mask = transfer.mask.map(|mask| m.get(mask)).or(outer_mask);
    let place = |at: &[i64]| -> Step<Option<Vec<i64>>> {
        let (mut place, mut inside) = (start.clone(), true);
        for (lane_dim, dim) in
            transfer.map.results.iter().enumerate().filter_map(|(lane_dim, expr)| Some((lane_dim, expr.as_dim()?)))
        {
            place[dim] = place[dim].wrapping_add(at[lane_dim]);
            inside &= transfer.in_bounds[lane_dim] || place[dim] < sizes[dim];
        }
        let in_mask: Vec<i64> =
            if mask_dims.is_empty() { vec![0] } else { mask_dims.iter().map(|&dim| at[dim]).collect() };
        Ok((inside && m.is_enabled(op, mask, &in_mask)?).then_some(place))
    };
    let shape = ir.ty(transfer.vector).shape();
    if let Some(read) = TransferRead::of(ir, op) {
        let padding = m.get(read.padding(ir));
        return Ok(vec![tabulate(shape, |at| {
            place(at)?.map_or(Ok(padding.clone()), |from| m.read(op, &base, &from))
        })?]);
    }
    for_each_position(shape, |at| {
        place(at)?.map_or(Ok(()), |to| m.write(op, &mut base, &to, m.read(op, m.get(transfer.vector), at)?))
    })?;
    Ok(vec![base])
}
