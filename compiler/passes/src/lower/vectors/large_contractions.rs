//! Turns a `vector.contract` that is too large to unroll into loops over copies of its operands in memory. Each step
//! updates one row, and each sum takes its terms in source order.

use mlirc_dialects::Build;
use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::{CombiningKind, Contract, Transfer, VectorBuild};
use mlirc_dialects::views::Slice;
use mlirc_ir::{AffineMap, Builder, Ir, Mixed, Op, Result, Target, Type, Value};

use super::check_size;
use super::combine::accumulate;
use super::memory::packs_like_a_row;
use crate::lower::parts::row_type;

/// A register tile has fewer products than these.
const MOST_UNROLLED: i64 = 1 << 13;

pub(super) fn make_loops(ir: &mut Ir, root: Op, target: &Target) -> Result {
    for op in ir.walk(root) {
        let Some(contract) = Contract::of(ir, op).filter(|_| !ir.is_erased(op)) else { continue };
        check_size(ir, op)?;
        let sizes: Vec<i64> = contract.loops(ir).into_iter().map(|dim| dim.0).collect();
        let maps: Vec<Vec<usize>> = contract.maps(ir).into_iter().filter_map(|map| map.as_projection()).collect();
        let can_stage = |ty: Type| ty.is_vector() && ty.rank() > 0 && packs_like_a_row(ty.element(), target);
        if sizes.iter().product::<i64>() > MOST_UNROLLED && ir.types(ir.operands(op)).into_iter().all(can_stage) {
            emit(&mut Builder::before(ir, op), op, &sizes, &maps, target);
        }
    }
    Ok(())
}

fn emit(b: &mut Builder<'_>, op: Op, sizes: &[i64], maps: &[Vec<usize>], target: &Target) {
    let (operands, result, kept) = (b.operands(op).to_vec(), b.result(op), &maps[2]);
    let (across, ty, kind) = (kept[kept.len() - 1], b.ty(result), CombiningKind::or_add(b.attr(op, "kind")));
    let [lhs, rhs, sums] = [0, 1, 2].map(|at| Staged::new(b, op, operands[at], &maps[at], across));
    let mut order: Vec<usize> = (0..sizes.len()).filter(|&dim| dim != across).collect();
    order.sort_by_key(|dim| !kept.contains(dim));
    let bounds: Vec<Value> = order.iter().map(|&dim| b.index(sizes[dim])).collect();
    let mut point = vec![b.index(0); sizes.len()];
    let origin = sums.indices(&point);
    b.for_nest(&bounds, |b, counters| {
        order.iter().zip(counters).for_each(|(&dim, &counter)| point[dim] = counter);
        let [lhs, rhs, old] = [&lhs, &rhs, &sums].map(|staged| staged.line(b, &point, across, row_type(ty)));
        let new = accumulate(b, kind, Some(old), &[lhs, rhs], target);
        b.vector_store(new, sums.buffer, &sums.indices(&point));
    });
    if let [only] = *b.uses(result)
        && let Some(write) = plain_transfer(b, only.op, op)
    {
        let b = &mut Builder::before(b, only.op);
        let window = window(b, &write);
        b.copy(sums.buffer, window);
        b.erase(only.op);
    } else {
        let loaded = b.vector_load(sums.buffer, &origin, ty);
        b.replace_uses(result, loaded);
    }
    b.erase(op);
    for operand in operands {
        let read = b.defining_op(operand).filter(|&read| !b.is_erased(read) && Transfer::of(b, read).is_some());
        if let Some(read) = read.filter(|_| !b.is_used(operand)) {
            b.erase(read);
        }
    }
}

/// `op`, if it is in the block of `neighbour` and moves all of a box of a memref as it lies.
fn plain_transfer(ir: &Ir, op: Op, neighbour: Op) -> Option<Transfer> {
    let transfer = Transfer::of(ir, op).filter(|_| ir.block_of(op) == ir.block_of(neighbour))?;
    let (base, ty) = (ir.ty(transfer.base), ir.ty(transfer.vector));
    let first = base.rank().checked_sub(ty.rank())?;
    let fits = |dim: usize| {
        let end = ir.constant_int(transfer.indices[first + dim]).and_then(|start| start.checked_add(ty.shape()[dim]));
        transfer.in_bounds[dim] || end.is_some_and(|end| (ty.shape()[dim]..=base.shape()[first + dim]).contains(&end))
    };
    let is_plain = base.is_memref()
        && base.strides_and_offset().is_some()
        && base.element() == ty.element()
        && transfer.mask.is_none()
        && transfer.map.results == AffineMap::projection(base.rank(), first..base.rank()).results
        && (0..ty.rank()).all(fits);
    is_plain.then_some(transfer)
}

/// The box that a plain transfer moves.
fn window(b: &mut Builder<'_>, transfer: &Transfer) -> Value {
    let shape = b.ty(transfer.vector).shape();
    let outer = transfer.indices.len() - shape.len();
    let offsets: Vec<Mixed> = transfer.indices.iter().map(|&index| index.into()).collect();
    let sizes = Mixed::merge(&[&vec![1; outer], shape].concat(), &[]);
    let dropped: Vec<bool> = (0..offsets.len()).map(|dim| dim < outer).collect();
    b.reduced_subview(transfer.base, &Slice::dense(&offsets, &sizes), &dropped)
}

/// A vector in a buffer, and the loop that runs along each of its dimensions.
struct Staged {
    buffer: Value,
    loops: Vec<usize>,
}

impl Staged {
    /// If the loop `across` runs along a dimension, that one comes last.
    fn new(b: &mut Builder<'_>, user: Op, vector: Value, loops: &[usize], across: usize) -> Staged {
        let ty = b.ty(vector);
        let shape = Mixed::merge(ty.shape(), &[]);
        let read = b.defining_op(vector).and_then(|read| Some((read, plain_transfer(b, read, user)?)));
        let buffer = if let Some((read, transfer)) = read {
            let b = &mut Builder::before(b, read);
            let (buffer, window) = (b.owned_alloc(&shape, ty.element()), window(b, &transfer));
            b.copy(window, buffer);
            buffer
        } else {
            let (buffer, zero) = (b.owned_alloc(&shape, ty.element()), b.index(0));
            b.vector_store(vector, buffer, &vec![zero; ty.rank()]);
            buffer
        };
        let mut order: Vec<usize> = (0..loops.len()).collect();
        order.sort_by_key(|&dim| loops[dim] == across);
        if order.is_sorted() {
            return Staged { buffer, loops: loops.to_vec() };
        }
        let transposed = b.owned_alloc(&order.iter().map(|&dim| shape[dim]).collect::<Vec<_>>(), ty.element());
        let sizes: Vec<Value> = ty.shape().iter().map(|&size| b.index(size)).collect();
        b.for_nest(&sizes, |b, at| {
            let value = b.load(buffer, at);
            b.store(value, transposed, &order.iter().map(|&dim| at[dim]).collect::<Vec<_>>());
        });
        Staged { buffer: transposed, loops: order.iter().map(|&dim| loops[dim]).collect() }
    }

    fn indices(&self, point: &[Value]) -> Vec<Value> {
        self.loops.iter().map(|&dim| point[dim]).collect()
    }

    /// The row that starts at `point` and runs along the loop `across`, widened to `ty`.
    fn line(&self, b: &mut Builder<'_>, point: &[Value], across: usize, ty: Type) -> Value {
        let own = ty.with_element(b.ty(self.buffer).element());
        let row = if self.loops.contains(&across) {
            b.vector_load(self.buffer, &self.indices(point), own)
        } else {
            let element = b.load(self.buffer, &self.indices(point));
            b.broadcast(element, own)
        };
        b.convert(row, ty.element(), true)
    }
}
