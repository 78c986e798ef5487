//! Prepacks weights: lays the constant operands of contractions out in panels at compile time.
//!
//! ```text
//! tensor<64x100xf32>, read at (k, n)   =>   tensor<7x64x16xf32>, read at (n floordiv 16, k, n mod 16)
//! ```
//!
//! Bytes for a dot-product instruction also have a few terms of each column side by side.
//!
//! No weight is stored twice: a constant is packed only if all its users can read the packed form.
//! They are contractions that prefer the same layout, and reads of single elements, as of an embedding.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{DivUI, RemUI};
use mlirc_dialects::internal::PACKED;
use mlirc_dialects::linalg::Structured;
use mlirc_dialects::tensor::{Extract, TensorBuild};
use mlirc_ir::{AffineMap, Attr, Builder, Dense, Ir, Op, Result, Type, Use, Value};
use mlirc_transform::Context;

use super::constants::{self, PanelLayout, RELEASED_BYTES, ops_by_blob};
use super::edit::{Operand, gives_every_extent, operands_of, set_operands_of};
use super::fold_constants::share_equal_constants;
use super::narrow_weights::fuse_narrow_weights;
use super::{as_structured, is_tensor_generic};
use crate::Tuning;
use crate::structure::{Contraction, Dot, Packing, TermGroups, Tile};

/// How a contraction would like a constant to be packed.
struct Preference {
    layout: PanelLayout,
    width: i64,
    /// Whether no other width will do.
    is_fixed: bool,
}

pub fn pack_weights(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let tuning = Tuning::of(context);
    fuse_narrow_weights(ir, root, tuning);
    share_equal_constants(ir, root);
    pack_each(ir, root, &|ir, slot| weights_preference(ir, slot, tuning));
    pack_each(ir, root, &scales_preference);
    Ok(())
}

type Prefers<'a> = &'a dyn Fn(&Ir, Use) -> Option<Preference>;

fn pack_each(ir: &mut Ir, root: Op, prefers: Prefers<'_>) {
    for ops in ops_by_blob(ir, root) {
        let Some(dense) = shared_constant(ir, &ops) else { continue };
        let Some(preference) = common_preference(ir, &ops, prefers) else { continue };
        let packed = Attr::dense(constants::pack(&dense, &preference.layout, preference.width));
        for constant in ops {
            replace_constant(ir, constant, packed, &preference);
        }
        if dense.bytes().len() >= RELEASED_BYTES {
            ir.release_unused_constants(root);
        }
    }
}

/// The value of `ops`, which hold one blob, if all are constants of one type.
fn shared_constant(ir: &Ir, ops: &[Op]) -> Option<Dense> {
    let value_of = |op: Op| ir.constant(*ir.results(op).first()?)?.as_dense();
    let dense = value_of(ops[0])?;
    let is_alike = |&op: &Op| value_of(op).is_some() && ir.ty(ir.results(op)[0]) == dense.ty();
    ops.iter().all(is_alike).then(|| dense.clone())
}

/// The layout that all contractions which read `constants` prefer, with the width that the oldest prefers.
fn common_preference(ir: &Ir, constants: &[Op], prefers: Prefers<'_>) -> Option<Preference> {
    let mut uses: Vec<Use> = constants.iter().flat_map(|&op| ir.uses(ir.result(op))).copied().collect();
    uses.retain(|slot| Extract::of(ir, slot.op).is_none());
    uses.sort_by_key(|slot| slot.op);
    let (&first, others) = uses.split_first()?;
    let chosen = prefers(ir, first)?;
    let agrees = |&slot: &Use| {
        prefers(ir, slot)
            .is_some_and(|other| other.layout == chosen.layout && (!other.is_fixed || other.width == chosen.width))
    };
    others.iter().all(agrees).then_some(chosen)
}

/// `None` unless the user is a contraction that can take this operand in panels.
fn weights_preference(ir: &Ir, slot: Use, tuning: Tuning<'_>) -> Option<Preference> {
    if !is_tensor_generic(ir, slot.op) {
        return None;
    }
    let op = as_structured(ir, slot.op);
    let input = slot.index as usize;
    let contraction = Contraction::orientations(ir, &op)?.into_iter().find(|each| each.panel.input == input)?;
    // Two constant operands would each want the panels.
    let has_constant_rows = ir.constant(op.inputs[contraction.rows.input]).is_some();
    let has_roles = contraction.rows.scales.is_empty() && contraction.panel.is_lanewise(ir) && !PACKED.is_on(ir, op.op);
    let (extents, rows) = (op.static_extents(ir), contraction.row_count(ir, &op));
    let dot = Dot::for_packing(ir, &op, &contraction, tuning.target);
    let scalar_tile = dot.and_then(|(dot, _)| dot.scalar_tile(rows)).filter(|_| !extents.contains(&0));
    if has_constant_rows || !has_roles || (scalar_tile.is_none() && !contraction.fills_vectors(ir, &op, tuning)) {
        return None;
    }
    let column = contraction.panel_loops(&op).into_iter().max_by_key(|&dim| extents[dim])?;
    let tile = scalar_tile.unwrap_or_else(|| Tile::choose(rows, extents[column], contraction.element, None, tuning));
    let mut layout = layout_along(&op, input, column)?;
    if let Some((dot, summed)) = dot {
        let dim = op.maps[input].results.iter().position(|index| index.as_dim() == Some(summed))?;
        layout.groups = Some(TermGroups { dim, terms: dot.terms });
    }
    Some(Preference { layout, width: tile.width(), is_fixed: false })
}

/// Scales that change along the sum go into panels like those of their weights.
fn scales_preference(ir: &Ir, slot: Use) -> Option<Preference> {
    let weights = PACKED.get(ir, slot.op)? as usize;
    let op = as_structured(ir, slot.op);
    let input = slot.index as usize;
    let contraction = Contraction::orientations(ir, &op)?.into_iter().find(|each| each.panel.input == weights)?;
    let Packing { column, width, .. } = Packing::of(ir, &op, weights)?;
    let layout = layout_along(&op, input, column).filter(|layout| !layout.summed.is_empty())?;
    contraction.panel.scales.contains(&input).then_some(Preference { layout, width, is_fixed: true })
}

fn layout_along(op: &Structured, input: usize, column: usize) -> Option<PanelLayout> {
    let indexing_loops = op.maps[input].as_projection()?;
    let dims_along = |is_wanted: &dyn Fn(usize) -> bool| -> Vec<usize> {
        let wanted = (0..op.loops()).filter(|&dim| is_wanted(dim));
        wanted.filter_map(|dim| indexing_loops.iter().position(|&own| own == dim)).collect()
    };
    Some(PanelLayout {
        batch: dims_along(&|dim| dim != column && !op.reductions[dim]),
        column: dims_along(&|dim| dim == column).pop()?,
        summed: dims_along(&|dim| op.reductions[dim]),
        groups: None,
    })
}

fn replace_constant(ir: &mut Ir, constant: Op, packed: Attr, preference: &Preference) {
    let packed = Builder::before(ir, constant).literal(packed);
    for slot in ir.uses(ir.result(constant)).to_vec() {
        match Extract::of(ir, slot.op) {
            Some(extract) => redirect_extract(ir, extract, packed, preference),
            None => redirect_contraction(ir, slot, packed, preference),
        }
    }
    ir.erase(constant);
}

fn redirect_contraction(ir: &mut Ir, slot: Use, packed: Value, Preference { layout, width, .. }: &Preference) {
    let op = as_structured(ir, slot.op);
    let (mut inputs, outputs) = operands_of(ir, &op);
    let input = &mut inputs[slot.index as usize];
    let grouped = layout.groups.and_then(|groups| input.map.results[groups.dim].as_dim());
    input.value = packed;
    input.map.results =
        layout.arrange(&input.map.results, *width, |index, length| [index.floor_div(length), index.modulo(length)]);
    if let Some(dim) = grouped.filter(|_| !gives_every_extent(op.loops(), inputs.iter().chain(&outputs))) {
        // Only the weights told how wide the window is. An operand that is never read does so now.
        let length = op.static_extents(ir)[dim];
        let value = Builder::before(ir, slot.op).tensor_empty(&[length.into()], Type::i8());
        let (map, argument) = (AffineMap::projection(op.loops(), [dim]), ir.new_value(Type::i8()));
        inputs.push(Operand { value, map, argument });
    }
    set_operands_of(ir, slot.op, &inputs, &outputs);
    if !PACKED.is_on(ir, slot.op) {
        PACKED.set(ir, slot.op, slot.index.into());
    }
}

fn redirect_extract(ir: &mut Ir, extract: Extract, packed: Value, Preference { layout, width, .. }: &Preference) {
    let indices = extract.indices(ir);
    let mut builder = Builder::before(ir, extract.0);
    let indices = layout.arrange(&indices, *width, |index, length| {
        let length = builder.index(length);
        [DivUI::def(), RemUI::def()].map(|def| builder.binary(def, index, length))
    });
    let element = builder.tensor_extract(packed, &indices);
    ir.replace_op(extract.0, &[element]);
}
