//! The `memref` dialect.

use std::rc::Rc;

use mlirc_analysis::layout;
use mlirc_dialects::arith::Arith;
use mlirc_dialects::memref::{self, AtomicKind, MemRef};
use mlirc_dialects::views::{self, Slice};
use mlirc_ir::{Mixed, Op, Type};

use crate::machine::{Machine, Step};
use crate::memory::{Cells, Storage, View};
use crate::value::{Val, sum_of};

pub fn run(m: &mut Machine<'_>, op: Op) -> Step {
    let (ir, operands) = (m.ir, m.ir.operands(op));
    let kind = MemRef::of(ir, op).expect("a memref op");
    let value = match kind {
        MemRef::Load => m.read(op, m.get(operands[0]), &m.ints(op, &operands[1..])?)?,
        MemRef::Store => return m.write(op, &mut m.operand(op, 1), &m.ints(op, &operands[2..])?, m.operand(op, 0)),
        MemRef::Alloc | MemRef::Alloca => {
            let ty = m.result_type(op);
            let sizes = m.mixed(op, &Mixed::merge(ty.shape(), ir.operand_group(op, 0)))?;
            let storage = if kind == MemRef::Alloc { Storage::Heap } else { Storage::Stack };
            Val::MemRef(Rc::new(m.allocate(op, ty, &sizes, storage)?))
        }
        MemRef::Realloc => realloc(m, op)?,
        MemRef::Dealloc => return m.free(op, &*m.view(op, operands[0])?),
        MemRef::AllocaScope => {
            let results = m.in_stack_scope(|m| m.run_region(ir.region(op, 0), Vec::new()))?;
            return m.give_all(op, results);
        }
        MemRef::CopyOp => return m.copy(op, &m.operand(op, 0), &mut m.operand(op, 1)),
        MemRef::AtomicRmw | MemRef::GenericAtomicRmw => atomic(m, op, kind)?,
        MemRef::Prefetch => return Ok(()),
        MemRef::GetGlobal => global(m, op)?,
        MemRef::Dim => m.dim(op)?,
        MemRef::Rank => Val::index(m.view(op, operands[0])?.sizes.len() as i64),
        MemRef::ExtractAlignedPointer => {
            let view = m.view(op, operands[0])?;
            let start = if let Cells::Bytes { start, .. } = view.cells { start } else { 0 };
            Val::index(((view.buffer.number as i64 + 1) << (m.index_bits / 2)) + start)
        }
        MemRef::ExtractStridedMetadata => {
            let view = m.view(op, operands[0])?;
            let base = View { offset: 0, sizes: Vec::new(), strides: Vec::new(), ..(*view).clone() };
            let numbers = [&[view.offset][..], &view.sizes, &view.strides].concat().into_iter().map(Val::index);
            return m.give_all(op, std::iter::once(Val::MemRef(Rc::new(base))).chain(numbers).collect());
        }
        MemRef::DistinctObjects => return m.give_all(op, m.get_all(operands)),
        MemRef::AssumeAlignment => return m.give_all(op, vec![m.operand(op, 0)]),
        MemRef::Cast | MemRef::MemorySpaceCast => return m.give_shaped(op, m.operand(op, 0)),
        MemRef::SubView
        | MemRef::ReinterpretCast
        | MemRef::ExpandShape
        | MemRef::CollapseShape
        | MemRef::Reshape
        | MemRef::Transpose
        | MemRef::View => {
            let view = derive_view(m, op, kind, (*m.view(op, operands[0])?).clone())?;
            return m.give_shaped(op, Val::MemRef(Rc::new(view)));
        }
        _ => return Err(m.not_covered(op, "")),
    };
    m.give(op, value)
}

fn derive_view(m: &Machine<'_>, op: Op, kind: MemRef, source: View) -> Step<View> {
    let ir = m.ir;
    let groups = || ir.attr(op, "reassociation").map(views::reassociation).unwrap_or_default();
    let dense = |sizes: Vec<i64>, view: View| View { strides: Type::row_major_strides(&sizes), sizes, ..view };
    Ok(match kind {
        MemRef::SubView => {
            let ([offsets, sizes, steps], dropped) =
                (m.slice(op)?, memref::SubView(op).dropped_dims(ir).unwrap_or_default());
            let strides: Vec<i64> =
                steps.iter().zip(&source.strides).map(|(step, stride)| step.wrapping_mul(*stride)).collect();
            let (sizes, strides) =
                (views::without_dropped(&sizes, &dropped), views::without_dropped(&strides, &dropped));
            View { offset: source.position(&offsets), sizes, strides, ..source }
        }
        MemRef::ReinterpretCast => {
            let [offsets, sizes, strides] = m.slice(op)?;
            View { offset: offsets[0], sizes, strides, ..source }
        }
        MemRef::ExpandShape => {
            let sizes = m.expanded_shape(op, &source.sizes)?;
            let mut strides = vec![1; sizes.len()];
            for (group, &innermost) in groups().iter().zip(&source.strides) {
                group.iter().rev().fold(innermost, |stride, &dim| {
                    strides[dim] = stride;
                    stride.wrapping_mul(sizes[dim])
                });
            }
            View { sizes, strides, ..source }
        }
        MemRef::CollapseShape => {
            let mut strides = Vec::new();
            for group in groups() {
                let long: Vec<usize> = group.iter().copied().filter(|&dim| source.sizes[dim] != 1).collect();
                let adjoins =
                    |pair: &[usize]| source.strides[pair[0]] == source.strides[pair[1]] * source.sizes[pair[1]];
                if !source.sizes.contains(&0) && !long.windows(2).all(adjoins) {
                    return Err(m.undefined(op, "joins dimensions that are not contiguous"));
                }
                strides.push(long.last().or(group.last()).map_or(1, |&dim| source.strides[dim]));
            }
            View { sizes: views::collapsed_shape(&source.sizes, &groups()), strides, ..source }
        }
        MemRef::Reshape => dense(m.listed_shape(op, &m.operand(op, 1))?, source),
        MemRef::Transpose => {
            let order =
                memref::Transpose(op).permutation(ir).as_map().and_then(|map| map.as_projection()).unwrap_or_default();
            let permuted = |list: &[i64]| order.iter().map(|&dim| list[dim]).collect();
            View { sizes: permuted(&source.sizes), strides: permuted(&source.strides), ..source }
        }
        _ => {
            let (ty, shift) = (m.result_type(op), m.int(op, ir.operand(op, 1))?);
            let size = layout::at_or_above(ir, op, m.target)
                .size_of(ty.element())
                .ok_or_else(|| m.not_covered(op, " of such elements"))?;
            let start = shift.saturating_add(if let Cells::Bytes { start, .. } = source.cells { start } else { 0 });
            let cells = Cells::Bytes { start, element: ty.element(), size: size as i64 };
            dense(m.mixed(op, &Mixed::merge(ty.shape(), &ir.operands(op)[2..]))?, View { cells, offset: 0, ..source })
        }
    })
}

fn realloc(m: &mut Machine<'_>, op: Op) -> Step<Val> {
    let (ty, old) = (m.result_type(op), m.view(op, m.ir.operand(op, 0))?);
    let sizes = m.mixed(op, &Mixed::merge(ty.shape(), &m.ir.operands(op)[1..]))?;
    let new = m.allocate(op, ty, &sizes, Storage::Heap)?;
    for at in 0..sizes[0].min(old.sizes[0]) {
        m.store(op, &new, at, m.load(op, &old, old.position(&[at]))?)?;
    }
    m.free(op, &old).map(|()| Val::MemRef(Rc::new(new)))
}

fn atomic(m: &mut Machine<'_>, op: Op, kind: MemRef) -> Step<Val> {
    let (ir, place) = (m.ir, usize::from(kind == MemRef::AtomicRmw));
    let (mut buffer, at) = (m.operand(op, place), m.ints(op, &ir.operands(op)[place + 1..])?);
    let old = m.read(op, &buffer, &at)?;
    let new = if kind == MemRef::GenericAtomicRmw {
        m.run_region(ir.region(op, 0), vec![old.clone()])?.remove(0)
    } else if let Some(combiner) = combiner(AtomicKind::from_attr(memref::AtomicRmw(op).kind(ir))) {
        m.combine(op, combiner, m.result_type(op), &old, &m.operand(op, 0))?
    } else {
        m.operand(op, 0)
    };
    m.write(op, &mut buffer, &at, new).map(|()| old)
}

/// `None` for an assignment.
pub fn combiner(kind: AtomicKind) -> Option<Arith> {
    use AtomicKind::*;
    Some(match kind {
        Assign => return None,
        AddF => Arith::AddF,
        AddI => Arith::AddI,
        MulF => Arith::MulF,
        MulI => Arith::MulI,
        AndI => Arith::AndI,
        OrI => Arith::OrI,
        XorI => Arith::XorI,
        MaximumF => Arith::MaximumF,
        MaxNumF => Arith::MaxNumF,
        MaxS => Arith::MaxSI,
        MaxU => Arith::MaxUI,
        MinimumF => Arith::MinimumF,
        MinNumF => Arith::MinNumF,
        MinS => Arith::MinSI,
        MinU => Arith::MinUI,
    })
}

fn global(m: &mut Machine<'_>, op: Op) -> Step<Val> {
    let global = memref::Global(m.resolve(op, memref::GetGlobal(op).name(m.ir)));
    if let Some(known) = m.globals.get(&global.0) {
        return Ok(known.clone());
    }
    let shape = m.result_type(op).shape();
    let contents = match global.initial_value(m.ir) {
        None => return Err(m.not_covered(op, " of a global that is defined elsewhere")),
        Some(initial) if initial.as_dense().is_some() => m.constant(op, initial)?,
        Some(_) => m.filled(op, shape, Val::Unwritten)?,
    };
    let storage = if global.constant(m.ir).is_some() { Storage::Constant } else { Storage::Global };
    let buffer = m.allocate_copy(op, &contents, storage)?;
    m.globals.insert(global.0, buffer.clone());
    Ok(buffer)
}

/// What the ops on memrefs share with those on tensors.
impl Machine<'_> {
    pub fn dim(&self, op: Op) -> Step<Val> {
        let (source, dim) = (self.operand(op, 0), self.int(op, self.ir.operand(op, 1))?);
        let size = source.shape().get(dim as usize);
        size.map(|&size| Val::index(size))
            .ok_or_else(|| self.undefined(op, format_args!("asks for dimension {dim} of {:?}", source.shape())))
    }

    /// The offsets, sizes and strides.
    pub fn slice(&self, op: Op) -> Step<[Vec<i64>; 3]> {
        let slice = Slice::of(self.ir, op);
        Ok([self.mixed(op, &slice.offsets)?, self.mixed(op, &slice.sizes)?, self.mixed(op, &slice.strides)?])
    }

    pub fn expanded_shape(&self, op: Op, source: &[i64]) -> Step<Vec<i64>> {
        let sizes = self.mixed(op, &views::mixed_list(self.ir, op, "output_shape", "static_output_shape"))?;
        let groups = self.ir.attr(op, "reassociation").map(views::reassociation).unwrap_or_default();
        if views::collapsed_shape(&sizes, &groups) != source {
            return Err(self.undefined(op, format_args!("cannot split {source:?} into {sizes:?}")));
        }
        Ok(sizes)
    }

    pub fn listed_shape(&self, op: Op, list: &Val) -> Step<Vec<i64>> {
        self.snapshot(op, list)?.items().iter().map(|size| self.int_of(op, size)).collect()
    }
}

/// Where element `at` of a slice lies in the whole.
pub fn slice_position([offsets, _, strides]: &[Vec<i64>; 3], at: &[i64]) -> Vec<i64> {
    sum_of(offsets, &at.iter().zip(strides).map(|(at, stride)| at.wrapping_mul(*stride)).collect::<Vec<_>>())
}
