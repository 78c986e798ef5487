//! Recognises a 3x3 convolution of stride 1 in any layout, and puts its loops in one order.

use mlirc_dialects::Build;
use mlirc_dialects::linalg::Structured;
use mlirc_ir::{AffineMap, Builder, Type, Value};

use crate::Tuning;
use crate::emit::buffer::Buffer;
use crate::emit::nest::{Access, Input, Lanes, Nest, Source};
use crate::emit::stages::Stages;
use crate::emit::sums::ending_of;
use crate::structure::Contraction;

// The loops. The first three run over pixels.
pub(super) const BATCH: usize = 0;
pub(super) const Y: usize = 1;
pub(super) const X: usize = 2;
pub(super) const FILTER: usize = 3;
pub(super) const CHANNEL: usize = 4;
pub(super) const TAP_Y: usize = 5;
pub(super) const TAP_X: usize = 6;
pub(super) const LOOPS: usize = 7;

pub(super) struct Convolution {
    /// The extents of the first three loops.
    pub pixels: [Value; 3],
    pub channels: i64,
    pub filters: i64,
    pub image: Access,
    weights: Access,
    /// The width of the weights' panels and the distance between them, if they are packed.
    panels: Option<(i64, Value)>,
    /// Adds its one input, the sum of the products, to the sum's start, and applies the epilogue.
    pub ending: Nest,
}

impl Convolution {
    pub fn of(builder: &mut Builder<'_>, stages: &Stages, tuning: Tuning<'_>) -> Option<Convolution> {
        let op = stages.ops.first()?;
        let nest = &stages.nests[0];
        let (contraction, windows) = Contraction::orientations(builder, op)?.into_iter().find_map(|each| {
            let windows = sliding_loops(op, &op.maps[each.rows.input])?;
            Some((each, windows))
        })?;
        let [image, weights] = [&contraction.rows, &contraction.panel].map(|factor| &nest.inputs[factor.input]);
        let is_plain = |input: &Input, factor: Value| {
            input.value == factor && matches!(input.access.source, Source::Memory(_)) && input.access.border.is_none()
        };
        if builder.ty(image.value) != Type::f32()
            || contraction.element != Type::f32()
            || !is_plain(image, contraction.rows.value)
            || !is_plain(weights, contraction.panel.value)
        {
            return None;
        }

        let mut sources = [None; LOOPS];
        [[sources[Y], sources[TAP_Y]], [sources[X], sources[TAP_X]]] = windows.map(|pair| pair.map(Some));
        for dim in (0..op.loops()).filter(|dim| !windows.as_flattened().contains(dim)) {
            let role = match [image, weights].map(|input| input.access.varies(builder, dim)) {
                _ if nest.extent(builder, dim) == Some(1) => continue,
                _ if op.reductions[dim] => CHANNEL,
                [true, false] => BATCH,
                [false, true] => FILTER,
                _ => return None,
            };
            if sources[role].replace(dim).is_some() {
                return None;
            }
        }
        let slides =
            |&[pixel, tap]: &[usize; 2]| nest.extent(builder, tap) == Some(3) && !weights.access.varies(builder, pixel);
        if !windows.iter().all(slides) {
            return None;
        }
        let channels = nest.extent(builder, sources[CHANNEL]?)?;
        let filters = nest.extent(builder, sources[FILTER]?)?;
        let mut panels = None;
        if let Some(packed) = &stages.packed {
            let column = packed.packing.column;
            if sources[FILTER] != Some(column)
                || packed.packing.width % tuning.lanes(32) != 0
                || weights.access.stride(builder, column) != Some(1)
            {
                return None;
            }
            panels = Some((packed.packing.width, packed.panel_strides.iter().find_map(|&stride| stride)?));
        }

        let [zero, one] = [0, 1].map(|value| builder.index(value));
        let mut ending = ending_of(builder, stages)?;
        ending.extents = sources.iter().map(|source| source.map_or(one, |dim| ending.extents[dim])).collect();
        ending.reductions = vec![false; LOOPS];
        let [mut image, mut weights] = [image, weights].map(|input| input.access.clone());
        for access in ending.accesses_mut().chain([&mut image, &mut weights]) {
            access.renumber(&sources, zero);
        }
        let pixels = [BATCH, Y, X].map(|dim| ending.extents[dim]);
        Some(Convolution { pixels, channels, filters, image, weights, panels, ending })
    }

    /// Copies the weights, unless neighbouring filters are neighbours in memory.
    pub fn make_filters_contiguous(&mut self, builder: &mut Builder<'_>, tuning: Tuning<'_>) {
        if self.weights.stride(builder, FILTER) == Some(1) {
            return;
        }
        let elements = builder.index(9 * self.channels * self.filters);
        let memory = Buffer::temporary(builder, elements, Type::f32());
        let strides = [(FILTER, 1), (TAP_X, self.filters), (TAP_Y, 3 * self.filters), (CHANNEL, 9 * self.filters)];
        let copy = dense_access(builder, memory, &strides);
        let extents = [1, 1, 1, self.filters, self.channels, 3, 3].map(|extent| builder.index(extent));
        Nest::copy(builder, extents.to_vec(), self.weights.clone(), copy.clone(), Type::f32()).emit(builder, tuning);
        self.weights = copy;
    }

    /// The weights from `filter` on, which is a multiple of the lanes. They are contiguous for one vector.
    pub fn weights_at(&self, builder: &mut Builder<'_>, filter: Value) -> Access {
        let mut access = self.weights.clone();
        let mut within_panel = filter;
        if let Some((width, stride)) = self.panels {
            let width = builder.index(width);
            let panel = builder.divsi(filter, width);
            let distance = builder.muli(panel, stride);
            access.offset = builder.addi(access.offset, distance);
            within_panel = builder.remsi(filter, width);
        }
        access.advance(builder, FILTER, within_panel);
        access
    }
}

/// A vector from step `first` of the loop `dim`, which has `extent` steps.
pub(super) fn lanes_from(builder: &mut Builder<'_>, dim: usize, first: Value, extent: i64, count: i64) -> Lanes {
    let end = builder.index(extent);
    let active = if extent % count == 0 { None } else { Some(builder.subi(end, first)) };
    Lanes { count, dim, active }
}

/// From the start of `memory`, with a stride for each of some loops.
pub(super) fn dense_access(builder: &mut Builder<'_>, memory: Value, strides: &[(usize, i64)]) -> Access {
    let mut access = Access::fixed(builder, Source::Memory(memory), LOOPS);
    for &(dim, stride) in strides {
        access.strides[dim] = builder.index(stride);
    }
    access
}

/// The loops `[pixel, tap]` of the two indices `pixel + tap`, if `map` has two and uses those loops nowhere else.
fn sliding_loops(op: &Structured, map: &AffineMap) -> Option<[[usize; 2]; 2]> {
    let is_used_once = |dim: usize| map.results.iter().filter(|index| index.uses_dim(dim)).count() == 1;
    let windows = map.results.iter().filter_map(|index| {
        let coefficients = index.linear(map.dims, 0)?.coefficients;
        let mut dims: Vec<usize> = (0..map.dims).filter(|&dim| coefficients[dim] != 0).collect();
        dims.sort_by_key(|&dim| op.reductions[dim]);
        let [pixel, tap] = dims[..] else { return None };
        let has_unit_steps = dims.iter().all(|&dim| coefficients[dim] == 1 && is_used_once(dim));
        (has_unit_steps && !op.reductions[pixel] && op.reductions[tap]).then_some([pixel, tap])
    });
    windows.collect::<Vec<_>>().try_into().ok()
}
