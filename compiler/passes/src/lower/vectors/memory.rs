//! Transfers, loads and stores of any rank, as accesses of one row each.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::{self, Transfer, Vector, VectorBuild};
use mlirc_ir::{Builder, Ir, Mixed, NewOp, Op, Target, Type, Value};
use mlirc_transform::conversion::{Failure, Outcome, Rewriter};

use super::grid::{Grid, poison, row_count, row_starts};
use super::masks::box_mask;
use super::wide_rows;
use crate::lower::parts::{lanes_and_outer, positions, row_type};

/// Whether adjacent elements in memory lie as the lanes of a vector do. Those of `i1` and `i24` do not.
pub(super) fn packs_like_a_row(element: Type, target: &Target) -> bool {
    target
        .layout
        .bits_of(element)
        .is_some_and(|bits| target.layout.size_of(element).map(|bytes| 8 * bytes) == Some(bits.into()))
}

/// Whether the elements along the last dimension of a memref are known to be neighbours.
pub(super) fn has_unit_stride(memref: Type) -> bool {
    memref.strides_and_offset().is_some_and(|(strides, _)| strides.last().is_none_or(|&stride| stride == 1))
}

/// Whether LLVM's own gather, scatter, expanding load or compressing store can reach the elements of `op`'s memref.
pub(super) fn picks_lanes_at_once(ir: &Ir, op: Op, target: &Target) -> bool {
    let ty = ir.ty(ir.operand(op, 0));
    let is_indexed = matches!(Vector::of(ir, op), Some(Vector::Gather | Vector::Scatter));
    let is_byte = ty.element().is_int() && ty.element().bits() <= Some(8);
    let is_regular = if is_indexed { ty.strides_and_offset().is_some() } else { has_unit_stride(ty) };
    ty.is_memref() && is_regular && (is_byte || packs_like_a_row(ty.element(), target))
}

/// A box of a memref.
struct Window<'a> {
    base: Value,
    origin: Vec<Value>,
    shape: Vec<i64>,
    /// The dimension of the memref along which each of the box runs, in rising order.
    dims: Vec<usize>,
    target: &'a Target,
}

pub(super) fn lower(b: &mut Rewriter<'_>, op: Op, target: &Target) -> Outcome<Option<Grid>> {
    let kind = Vector::of(b, op);
    let base_at = usize::from(b.ty(b.operand(op, 0)).is_vector());
    let base = b.operand(op, base_at);
    let origin = b.operand_group(op, base_at + 1).to_vec();
    if !b.ty(base).is_memref() {
        return Err(Failure::GaveUp);
    }
    let holds_vectors = b.ty(base).element().is_vector();
    let last = b.operands(op).len() - 1;
    let vector = *b.results(op).first().unwrap_or(&b.operand(op, if base_at == 1 { 0 } else { last }));
    let ty = b.ty(vector);
    let rank = origin.len();
    match kind {
        _ if let Some(transfer) = Transfer::of(b, op) => return lower_transfer(b, op, &transfer, target),
        Some(Vector::Load) if holds_vectors => {
            let loaded = b.load(base, &origin);
            return Ok(Some(Grid::of(b, loaded)));
        }
        Some(Vector::Store) if holds_vectors => {
            b.store(vector, base, &origin);
            return Ok(None);
        }
        Some(Vector::Gather | Vector::Scatter) if ty.rank() == 1 => return Ok(indexed_by_lanes(b, op, base, &origin)),
        Some(Vector::Gather | Vector::Scatter) => return Ok(repeat_for_rows(b, op, ty.shape())),
        Some(Vector::ExpandLoad | Vector::CompressStore) => {
            let shape = [ty.shape().iter().product()];
            let row = if picks_lanes_at_once(b, op, target) {
                repeat_for_rows(b, op, &shape)
            } else {
                compressed_by_lanes(b, op, base, &origin, &shape)
            };
            return Ok(row.map(|row| row.reshaped(b, ty.shape())));
        }
        _ => {}
    }
    let dims = (rank.checked_sub(ty.rank()).ok_or(Failure::GaveUp)?..rank).collect();
    let window = Window { base, origin, shape: ty.shape().to_vec(), dims, target };
    let mask = matches!(kind, Some(Vector::MaskedLoad | Vector::MaskedStore)).then(|| Grid::operand(b, op, last - 1));
    if b.results(op).is_empty() {
        let value = Grid::of(b, vector);
        window.write(b, &value, mask.as_ref());
        return Ok(None);
    }
    let masked = mask.map(|mask| (mask, Grid::operand(b, op, last)));
    Ok(Some(window.read(b, masked.as_ref())))
}

/// A `gather` or a `scatter` on one row, an element at a time.
fn indexed_by_lanes(b: &mut Rewriter<'_>, op: Op, base: Value, origin: &[Value]) -> Option<Grid> {
    let last = b.operands(op).len() - 1;
    let loads = !b.results(op).is_empty();
    let [offsets, mask, row] = [last - 2, last - 1, last].map(|at| Grid::operand(b, op, at).rows[0]);
    let shape = b.ty(row).shape();
    let [zero, lanes, one] = [0, shape[0], 1].map(|number| b.index(number));
    let results = b.for_loop(zero, lanes, one, &[row], |b, lane, carried| {
        let allowed = b.vector_extract(mask, lane);
        let access = |b: &mut Builder<'_>| {
            let mut indices = origin.to_vec();
            if let Some(index) = indices.last_mut() {
                let offset = b.vector_extract(offsets, lane);
                let offset = b.convert(offset, Type::index(), true);
                *index = b.addi(*index, offset);
            }
            if loads {
                let loaded = b.load(base, &indices);
                return vec![b.vector_insert(loaded, carried[0], lane)];
            }
            let stored = b.vector_extract(row, lane);
            b.store(stored, base, &indices);
            vec![row]
        };
        b.if_else(allowed, access, |_| carried.to_vec())
    });
    loads.then(|| Grid::new(shape, results))
}

/// An `expandload` or a `compressstore` on one row of `shape`, an element at a time.
fn compressed_by_lanes(b: &mut Rewriter<'_>, op: Op, base: Value, origin: &[Value], shape: &[i64]) -> Option<Grid> {
    let last = b.operands(op).len() - 1;
    let loads = !b.results(op).is_empty();
    let [mask, row] = [last - 1, last].map(|at| Grid::operand(b, op, at).reshaped(b, shape).rows[0]);
    let (&first, outer) = origin.split_last().expect("a stride belongs to a dimension");
    let [zero, lanes, one] = [0, shape[0], 1].map(|number| b.index(number));
    let results = b.for_loop(zero, lanes, one, &[first, row], |b, lane, carried| {
        let indices = [outer, &carried[..1]].concat();
        let allowed = b.vector_extract(mask, lane);
        let access = |b: &mut Builder<'_>| {
            let next = b.addi(carried[0], one);
            if loads {
                let loaded = b.load(base, &indices);
                return vec![next, b.vector_insert(loaded, carried[1], lane)];
            }
            let stored = b.vector_extract(row, lane);
            b.store(stored, base, &indices);
            vec![next, row]
        };
        b.if_else(allowed, access, |_| carried.to_vec())
    });
    loads.then(|| Grid::new(shape, vec![results[1]]))
}

/// Gives every vector operand this shape, and repeats the op for each row.
fn repeat_for_rows(b: &mut Rewriter<'_>, op: Op, shape: &[i64]) -> Option<Grid> {
    let values = b.operands(op).to_vec();
    let mut rows =
        |value| if b.ty(value).is_vector() { Grid::of(b, value).reshaped(b, shape).rows } else { vec![value] };
    let operands: Vec<Vec<Value>> = values.into_iter().map(&mut rows).collect();
    let types: Vec<Type> = b.result_types(op).into_iter().map(|ty| row_type(ty.with_shape(shape))).collect();
    let mut results = Vec::new();
    for row in 0..row_count(shape) {
        let def = b.def(op);
        let operands = operands.iter().map(|rows| rows[row % rows.len()]).collect::<Vec<_>>();
        let copy = b.insert(def, NewOp::new(&operands, &types));
        results.extend(b.results(copy));
    }
    (!results.is_empty()).then(|| Grid::new(shape, results))
}

fn lower_transfer(b: &mut Rewriter<'_>, op: Op, transfer: &Transfer, target: &Target) -> Outcome<Option<Grid>> {
    let ty = b.ty(transfer.vector);
    let element = b.ty(transfer.base).element();
    let order = transfer.mask_dims();
    if element.element() != ty.element() || !ty.shape().ends_with(element.shape()) {
        return Err(Failure::GaveUp);
    }
    let window = Window {
        base: transfer.base,
        origin: transfer.indices.clone(),
        shape: order.iter().map(|&dim| ty.shape()[dim]).collect(),
        dims: order.iter().filter_map(|&dim| transfer.map.results[dim].as_dim()).collect(),
        target,
    };
    let room: Vec<Option<Mixed>> =
        (0..order.len()).map(|dim| if transfer.in_bounds[order[dim]] { None } else { window.room(b, dim) }).collect();
    // The dimensions of an element that is a vector come last, as they are.
    let order = [order, (transfer.map.results.len()..ty.rank()).collect()].concat();
    let padding = vector::TransferRead::of(b, op).map(|read| read.padding(b));
    let value = padding.is_none().then(|| Grid::of(b, transfer.vector).transposed(b, &order));
    let given = transfer.mask.map(|mask| Grid::of(b, mask));
    let access = |b: &mut Builder<'_>, room: &[Option<Mixed>]| {
        let bounded = room.iter().any(Option::is_some).then(|| box_mask(b, &window.shape, room));
        let mask = bounded.into_iter().chain(given.clone()).reduce(|one, other| one.zip(&other, |x, y| b.andi(x, y)));
        if let Some(value) = &value {
            window.write(b, value, mask.as_ref());
            return Vec::new();
        }
        let masked = mask.zip(padding).map(|(mask, padding)| (mask, Grid::filled(b, &window.shape, padding)));
        window.read(b, masked.as_ref()).rows
    };
    let rows = if element.is_vector() {
        window.move_vectors(b, &room, padding, value.as_ref())
    } else if (!target.has_masked_memory || window.is_wide(b))
        && given.is_none()
        && let Some(fits) = window.fits(b, &room)
    {
        // Masked accesses are slow here, so the common case avoids them.
        b.if_else(fits, |b| access(b, &[]), |b| access(b, &room))
    } else {
        access(b, &room)
    };
    let shape: Vec<i64> = order.iter().map(|&dim| ty.shape()[dim]).collect();
    Ok(padding.map(|_| Grid::new(&shape, rows).spread(b, ty.shape(), &order)))
}

impl Window<'_> {
    /// How many elements the memref has from the origin along `dim`, unless that is known to be enough.
    fn room(&self, b: &mut Builder<'_>, dim: usize) -> Option<Mixed> {
        let size = b.memref_dim(self.base, self.dims[dim]);
        let size = b.materialize(size);
        let room = b.subi(size, self.origin[self.dims[dim]]);
        b.constant_int(room).is_none_or(|room| room < self.shape[dim]).then_some(room.into())
    }

    /// Whether there is room for a box of these sizes; `None` if no dimension is in doubt.
    fn has_room(b: &mut Builder<'_>, room: &[Option<Mixed>], sizes: &[i64]) -> Option<Value> {
        room.iter().zip(sizes).filter_map(|(room, &size)| Some(((*room)?, size))).fold(None, |so_far, (room, size)| {
            let room = b.materialize(room);
            let size = b.index(size);
            let enough = b.cmpi(IntPredicate::Sge, room, size);
            Some(so_far.map_or(enough, |so_far| b.andi(so_far, enough)))
        })
    }

    fn fits(&self, b: &mut Builder<'_>, room: &[Option<Mixed>]) -> Option<Value> {
        Self::has_room(b, room, &self.shape)
    }

    fn indices(&self, b: &mut Builder<'_>, position: &[i64]) -> Vec<Value> {
        let mut indices = self.origin.clone();
        for (&dim, &at) in self.dims.iter().zip(position).filter(|pair| *pair.1 != 0) {
            let at = b.index(at);
            indices[dim] = b.addi(indices[dim], at);
        }
        indices
    }

    fn is_wide(&self, ir: &Ir) -> bool {
        wide_rows::is_wide(lanes_and_outer(&self.shape).0, ir.ty(self.base).element(), self.target)
    }

    fn rows_are_adjacent(&self, ir: &Ir) -> bool {
        let ty = ir.ty(self.base);
        self.dims.last().is_some_and(|&dim| dim + 1 == ty.rank())
            && has_unit_stride(ty)
            && packs_like_a_row(ty.element(), self.target)
    }

    /// Runs `body` on the indices of each lane of a row that the mask allows, carrying values along.
    fn each_lane(
        &self,
        b: &mut Builder<'_>,
        start: &[Value],
        mask: Option<Value>,
        carried: &[Value],
        body: impl Fn(&mut Builder<'_>, &[Value], Value, &[Value]) -> Vec<Value>,
    ) -> Vec<Value> {
        let zero = b.index(0);
        let lanes = b.index(lanes_and_outer(&self.shape).0);
        let one = b.index(1);
        b.for_loop(zero, lanes, one, carried, |b, lane, carried| {
            let mut indices = start.to_vec();
            if let Some(&dim) = self.dims.last() {
                indices[dim] = b.addi(indices[dim], lane);
            }
            let Some(mask) = mask else { return body(b, &indices, lane, carried) };
            let allowed = b.vector_extract(mask, lane);
            b.if_else(allowed, |b| body(b, &indices, lane, carried), |_| carried.to_vec())
        })
    }

    /// `masked` holds a mask, and what stands where it is false.
    fn read(&self, b: &mut Builder<'_>, masked: Option<&(Grid, Grid)>) -> Grid {
        let ty = Type::vector(&[lanes_and_outer(&self.shape).0], b.ty(self.base).element());
        let adjacent = self.rows_are_adjacent(b);
        let mut read_row = |(row, start): (usize, Vec<i64>)| {
            let start = self.indices(b, &start);
            let masked = masked.map(|(mask, otherwise)| (mask.rows[row], otherwise.rows[row]));
            match masked {
                None if adjacent => b.vector_load(self.base, &start, ty),
                Some((mask, otherwise)) if adjacent && self.is_wide(b) => {
                    wide_rows::masked_load(b, self.base, &start, mask, otherwise)
                }
                Some((mask, otherwise)) if adjacent => b.masked_load(self.base, &start, mask, otherwise),
                _ => {
                    let initial = masked.map_or_else(|| poison(b, ty), |masked| masked.1);
                    self.each_lane(b, &start, masked.map(|masked| masked.0), &[initial], |b, indices, lane, so_far| {
                        let loaded = b.load(self.base, indices);
                        vec![b.vector_insert(loaded, so_far[0], lane)]
                    })[0]
                }
            }
        };
        Grid::new(&self.shape, row_starts(&self.shape).enumerate().map(&mut read_row).collect())
    }

    fn write(&self, b: &mut Builder<'_>, value: &Grid, mask: Option<&Grid>) {
        let adjacent = self.rows_are_adjacent(b);
        for (row, start) in row_starts(&self.shape).enumerate() {
            let start = self.indices(b, &start);
            let mask = mask.map(|mask| mask.rows[row]);
            let row = value.rows[row];
            match mask {
                None if adjacent => b.vector_store(row, self.base, &start),
                Some(mask) if adjacent && self.is_wide(b) => wide_rows::masked_store(b, row, self.base, &start, mask),
                Some(mask) if adjacent => b.masked_store(row, self.base, &start, mask),
                _ => {
                    self.each_lane(b, &start, mask, &[], |b, indices, lane, _| {
                        let stored = b.vector_extract(row, lane);
                        b.store(stored, self.base, indices);
                        Vec::new()
                    });
                }
            }
        }
    }

    /// For a memref whose elements are vectors: writes `value` if there is one, and else returns the rows read.
    fn move_vectors(
        &self,
        b: &mut Rewriter<'_>,
        room: &[Option<Mixed>],
        padding: Option<Value>,
        value: Option<&Grid>,
    ) -> Vec<Value> {
        let element = b.ty(self.base).element();
        let mut rows = Vec::new();
        let each = row_count(element.shape());
        for (number, position) in positions(&self.shape).enumerate() {
            let indices = self.indices(b, &position);
            let inside = Self::has_room(b, room, &position.iter().map(|at| at + 1).collect::<Vec<_>>());
            let stored = value.map(|value| b.bridge(&value.rows[number * each..][..each], element));
            let access = |b: &mut Builder<'_>| match stored {
                Some(stored) => {
                    b.store(stored, self.base, &indices);
                    Vec::new()
                }
                None => vec![b.load(self.base, &indices)],
            };
            let loaded = match inside {
                Some(inside) => b.if_else(inside, access, |_| padding.into_iter().collect()),
                None => access(b),
            };
            rows.extend(loaded.into_iter().flat_map(|loaded| Grid::of(b, loaded).rows));
        }
        rows
    }
}
