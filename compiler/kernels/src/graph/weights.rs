//! Lays constant operands of contractions out in panels at compile time.
//!
//! No weight is stored twice: a constant is packed only if all its users can read the packed form.
//! They are contractions that want the same layout, and reads of single elements, as of an embedding.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{DivUI, RemUI};
use mlirc_dialects::tensor::{Extract, TensorBuild};
use mlirc_ir::{AffineExpr, Attr, Blob, Builder, Dense, FxHashMap, Ir, Op, Result, Type, Use, Value};
use mlirc_transform::Context;

use super::edit::{set_slots, slots};
use super::{is_on_tensors, view};
use crate::structure::{Contraction, PACKED, Tile};
use crate::{Tuning, ceil_div};

/// After packing a constant this large, the old bytes are freed at once.
const RELEASED_BYTES: usize = 1 << 20;

/// Which dimensions of the constant go where.
#[derive(PartialEq)]
struct Layout {
    batch: Vec<usize>,
    column: usize,
    summed: Vec<usize>,
}

impl Layout {
    fn arrange<T: Copy>(&self, parts: &[T], panel: T, lane: T) -> Vec<T> {
        let pick = |dims: &[usize]| dims.iter().map(|&dim| parts[dim]).collect::<Vec<T>>();
        [pick(&self.batch), vec![panel], pick(&self.summed), vec![lane]].concat()
    }
}

/// The ops that hold each blob.
pub(super) fn holders(ir: &Ir, root: Op) -> Vec<Vec<Op>> {
    // A blob hashes by contents that never change, or not at all.
    #[allow(clippy::mutable_key_type)]
    let (mut numbers, mut sharers): (FxHashMap<&Blob, usize>, Vec<Vec<Op>>) = Default::default();
    for op in ir.walk(root) {
        for dense in ir
            .attrs(op)
            .iter()
            .filter_map(|entry| entry.1.as_dense())
            .filter(|dense| !dense.is_splat() && dense.has_data())
        {
            let number = *numbers.entry(dense.blob()).or_insert_with(|| {
                sharers.push(Vec::new());
                sharers.len() - 1
            });
            sharers[number].push(op);
        }
    }
    sharers
}

pub fn pack_weights(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let tuning = Tuning::of(context);
    for constants in holders(ir, root) {
        if pack(ir, &constants, tuning).is_some_and(|bytes| bytes >= RELEASED_BYTES) {
            ir.release_unused_constants(root);
        }
    }
    Ok(())
}

/// `constants` are the ops that hold one blob. Returns its size if it was packed.
fn pack(ir: &mut Ir, constants: &[Op], tuning: Tuning<'_>) -> Option<usize> {
    let values: Vec<Value> = constants
        .iter()
        .map(|&op| ir.results(op).first().copied().filter(|&value| ir.constant(value).is_some()))
        .collect::<Option<_>>()?;
    let dense =
        ir.constant(values[0])?.as_dense().filter(|dense| values.iter().all(|&value| ir.ty(value) == dense.ty()))?;
    let users = values.iter().flat_map(|&value| ir.uses(value)).filter(|slot| Extract::of(ir, slot.op).is_none());
    let mut wishes: Vec<(Op, Layout, i64)> = users.map(|&slot| wish(ir, slot, tuning)).collect::<Option<_>>()?;
    wishes.sort_by_key(|wish| wish.0);
    let (_, layout, width) = wishes.first().filter(|first| wishes.iter().all(|wish| wish.1 == first.1))?;
    let (bytes, packed) = (dense.bytes().len(), Attr::dense(in_panels(dense, layout, *width)));
    for (&constant, old) in constants.iter().zip(values) {
        let new = Builder::before(ir, constant).literal(packed);
        for slot in ir.uses(old).to_vec() {
            if let Some(extract) = Extract::of(ir, slot.op) {
                redirect_extract(ir, extract, new, layout, *width);
                continue;
            }
            let (mut inputs, outputs) = slots(ir, &view(ir, slot.op));
            let input = &mut inputs[slot.index as usize];
            let column = input.map.results[layout.column];
            (input.value, input.map.results) = (
                new,
                layout.arrange::<AffineExpr>(&input.map.results, column.floor_div(*width), column.modulo(*width)),
            );
            set_slots(ir, slot.op, &inputs, &outputs);
            ir.set_attr(slot.op, PACKED, Attr::i64(slot.index.into()));
        }
        ir.erase(constant);
    }
    Some(bytes)
}

/// The layout and panel width that a user would like, if it is a contraction.
fn wish(ir: &Ir, slot: Use, tuning: Tuning<'_>) -> Option<(Op, Layout, i64)> {
    let op = view(ir, Some(slot.op).filter(|&op| is_on_tensors(ir, op))?);
    let reading =
        Contraction::readings(ir, &op)?.into_iter().find(|reading| reading.panel.input == slot.index as usize)?;
    let (loops, extents) = (op.maps[reading.panel.input].as_projection()?, op.static_extents(ir));
    // Two constant operands would each want the panels.
    let suits = reading.panel.ops.is_empty()
        && reading.fills_vectors(ir, &op, tuning)
        && ir.constant(op.inputs[reading.rows.input]).is_none();
    let column = reading.panel_loops(&op).into_iter().max_by_key(|&dim| extents[dim]).filter(|_| suits)?;
    let places = |wanted: &dyn Fn(usize) -> bool| {
        (0..op.loops())
            .filter(|&dim| wanted(dim))
            .filter_map(|dim| loops.iter().position(|&own| own == dim))
            .collect::<Vec<_>>()
    };
    let layout = Layout {
        batch: places(&|dim| dim != column && !op.reductions[dim]),
        column: places(&|dim| dim == column)[0],
        summed: places(&|dim| op.reductions[dim]),
    };
    Some((
        slot.op,
        layout,
        Tile::choose(reading.row_count(ir, &op), extents[column], reading.lanes(tuning), None, tuning).width(),
    ))
}

fn redirect_extract(ir: &mut Ir, extract: Extract, packed: Value, layout: &Layout, width: i64) {
    let (indices, mut builder) = (extract.indices(ir), Builder::before(ir, extract.0));
    let width = builder.index(width);
    let [panel, lane] = [DivUI::def(), RemUI::def()].map(|def| builder.binary(def, indices[layout.column], width));
    let element = builder.tensor_extract(packed, &layout.arrange(&indices, panel, lane));
    ir.replace_op(extract.0, &[element]);
}

/// Where the elements of a constant are, in bytes, as the indices `dims` count up and the others stay zero.
pub(super) fn element_offsets(ty: Type, dims: &[usize]) -> Vec<usize> {
    let (strides, size) = (Type::row_major_strides(ty.shape()), Dense::element_bytes(ty.element()).expect("a number"));
    dims.iter().fold(vec![0], |offsets, &dim| {
        let stride = strides[dim] as usize * size;
        offsets
            .into_iter()
            .flat_map(|offset| (0..ty.shape()[dim] as usize).map(move |index| offset + index * stride))
            .collect()
    })
}

fn in_panels(dense: &Dense, layout: &Layout, width: i64) -> Dense {
    let (shape, size) = (dense.ty().shape(), Dense::element_bytes(dense.ty().element()).expect("a number"));
    let stride = Type::row_major_strides(shape)[layout.column] as usize * size;
    let offsets = |dims| element_offsets(dense.ty(), dims);
    let (columns, summed) = (shape[layout.column] as usize, offsets(&layout.summed));
    let ty = dense.ty().with_shape(&layout.arrange(shape, ceil_div(columns as i64, width), width));
    let (source, mut bytes) =
        (dense.bytes(), vec![0; ty.element_count().expect("a constant's shape is static") as usize * size]);
    let mut rows = bytes.chunks_exact_mut(width as usize * size);
    for batch in offsets(&layout.batch) {
        for first in (0..columns).step_by(width as usize) {
            let used = (columns - first).min(width as usize) * size;
            for (step, row) in summed.iter().zip(&mut rows) {
                let (from, to) = (&source[batch + first * stride + step..], &mut row[..used]);
                match size {
                    _ if stride == size => to.copy_from_slice(&from[..used]),
                    1 => gather::<1>(to, from, stride),
                    2 => gather::<2>(to, from, stride),
                    4 => gather::<4>(to, from, stride),
                    _ => gather::<8>(to, from, stride),
                }
            }
        }
    }
    Dense::new(ty, bytes)
}

fn gather<const SIZE: usize>(to: &mut [u8], from: &[u8], stride: usize) {
    for (lane, element) in to.as_chunks_mut::<SIZE>().0.iter_mut().enumerate() {
        element.copy_from_slice(&from[lane * stride..][..SIZE]);
    }
}
