//! Reads a structured op, or the ops of a kernel, as loop nests over flat buffers.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::linalg::{Index, Kernel, Structured};
use mlirc_dialects::memref::Load;
use mlirc_dialects::tensor::{Empty, Extract, Pad};
use mlirc_ir::{AffineMap, Builder, FxHashMap, Mixed, Op, Type, Value, traits};

use super::buffer::Buffer;
use super::nest::{Access, Input, Nest, Output, Source, flatten_gather};
use super::place::Place;
use crate::structure::{Packing, fill_value, is_always_inside, is_broadcast, is_regular_with_gathers};

pub(crate) struct Stages {
    pub nests: Vec<Nest>,
    /// The op that each nest came from.
    pub ops: Vec<Structured>,
    /// The first nest's operand that was packed at compile time.
    pub packed: Option<PackedOperand>,
    /// Values between two stages, whose accesses have a `Source::Temporary` that counts into this.
    pub temporaries: Vec<Temporary>,
    /// How many leading loops all nests share.
    pub rows: usize,
    buffers: FxHashMap<Value, Buffer>,
}

pub(crate) struct PackedOperand {
    pub packing: Packing,
    /// For each input that is in panels, how many elements apart they are.
    pub panel_strides: Vec<Option<Value>>,
}

pub(crate) struct Temporary {
    pub element: Type,
    pub row_elements: Value,
}

impl Stages {
    pub fn of(builder: &mut Builder<'_>, op: Op) -> Option<Stages> {
        let rows = Kernel::of(builder, op).map_or(0, |kernel| kernel.row_loops(builder));
        let mut stages = Stages {
            nests: Vec::new(),
            ops: Vec::new(),
            packed: None,
            temporaries: Vec::new(),
            rows,
            buffers: FxHashMap::default(),
        };
        let mut places: FxHashMap<Value, Place> = FxHashMap::default();
        for operand in builder.operands(op).to_vec() {
            if builder.ty(operand).is_memref() && !places.contains_key(&operand) {
                let buffer = Buffer::of(builder, operand)?;
                places.insert(
                    operand,
                    Place::new(Source::Memory(buffer.flat), buffer.sizes.clone(), buffer.strides.clone()),
                );
                stages.buffers.insert(operand, buffer);
            }
        }
        if let Some(single) = Structured::of(builder, op) {
            let runs_backwards = |stride: &Value| builder.constant_int(*stride).is_some_and(|stride| stride < 0);
            if stages.buffers.values().any(|buffer| buffer.strides.iter().any(runs_backwards)) {
                return None;
            }
            stages.add(builder, &single, &places, &single.outputs)?;
            return Some(stages);
        }
        let body = builder.body(op);
        let outputs = builder.operands(builder.terminator(body)).iter().zip(builder.operand_group(op, 1));
        for (&inner, outer) in builder.args(body).iter().zip(builder.operands(op)).chain(outputs) {
            places.insert(inner, places.get(outer)?.clone());
        }
        for inner in builder.ops(body).collect::<Vec<_>>() {
            if let Some(empty) = Empty::of(builder, inner) {
                let result = builder.result(inner);
                let sizes = empty.sizes(builder);
                let sizes = Mixed::merge(builder.ty(result).shape(), &sizes)
                    .into_iter()
                    .map(|size| builder.materialize(size))
                    .collect();
                places.insert(result, Place::new(Source::Undefined, sizes, Vec::new()));
            } else if let Some(pad) = Pad::of(builder, inner) {
                let padded = places.get(&pad.source(builder))?.padded(builder, pad)?;
                places.insert(pad.result(builder), padded);
            } else if let Some(stage) = Structured::of(builder, inner) {
                stages.add_inner(builder, &stage, &mut places)?;
            } else if builder.results(inner).iter().any(|&result| builder.is_used(result)) {
                // Folding can leave a width or a size here, which must outlive the kernel.
                let is_movable = builder.has_trait(inner, traits::PURE)
                    && builder.regions(inner).is_empty()
                    && builder.results(inner).iter().all(|&result| !builder.ty(result).is_tensor())
                    && builder.operands(inner).iter().all(|&operand| builder.defining_block(operand) != Some(body));
                if !is_movable {
                    return None;
                }
                builder.ir.move_op(inner, builder.point);
            }
        }
        Some(stages)
    }

    fn add_inner(
        &mut self,
        builder: &mut Builder<'_>,
        stage: &Structured,
        places: &mut FxHashMap<Value, Place>,
    ) -> Option<()> {
        let results = builder.results(stage.op).to_vec();
        let fill = fill_value(builder, stage);
        for (&result, output) in results.iter().zip(&stage.outputs) {
            if places.contains_key(&result) {
                continue;
            }
            let sizes = places.get(output)?.sizes.clone();
            let ty = builder.ty(result);
            if let Some(value) = fill {
                places.insert(result, Place::new(Source::Scalar(value), sizes, Vec::new()));
                return Some(());
            }
            if is_broadcast(builder, stage) {
                let repeated =
                    places.get(&stage.inputs[0])?.broadcast(builder, &stage.maps[0], &stage.maps[1], sizes)?;
                places.insert(result, repeated);
                return Some(());
            }
            // A contraction keeps its product in tiles of its own, and never looks at these strides.
            let mut strides = vec![builder.index(0); sizes.len()];
            let mut row_elements = builder.index(1);
            for dim in (self.rows..sizes.len()).rev() {
                strides[dim] = row_elements;
                row_elements = builder.muli(row_elements, sizes[dim]);
            }
            places.insert(result, Place::new(Source::Temporary(self.temporaries.len()), sizes, strides));
            self.temporaries.push(Temporary { element: ty.element(), row_elements });
        }
        self.add(builder, stage, places, &results)
    }

    fn add(
        &mut self,
        builder: &mut Builder<'_>,
        stage: &Structured,
        places: &FxHashMap<Value, Place>,
        destinations: &[Value],
    ) -> Option<()> {
        if !is_regular_with_gathers(builder, stage) {
            return None;
        }
        let extent = |dim| {
            let (operand, at) = stage.extent_source(builder, dim);
            Some(places.get(&operand)?.sizes[at])
        };
        let extents = (0..stage.loops()).map(extent).collect::<Option<_>>()?;
        let access = |builder: &mut Builder<'_>, value: Value, map: &AffineMap| match places.get(&value) {
            Some(place) => place.access(builder, map),
            None => Some(Access::fixed(builder, Source::Scalar(value), map.dims)),
        };
        let arguments = builder.args(stage.body).to_vec();
        let yielded = stage.yielded(builder).to_vec();
        let mut nest = Nest {
            extents,
            reductions: stage.reductions.clone(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            ops: Vec::new(),
            finish: None,
            ahead: Vec::new(),
            streaming: None,
        };
        for (at, (&input, map)) in stage.inputs.iter().zip(&stage.maps).enumerate() {
            let packing = if self.nests.is_empty() { Packing::of(builder, stage, at) } else { None };
            let access = access(builder, input, packing.as_ref().map_or(map, |packing| &packing.within_panel))?;
            if let Some(packing) = packing {
                let panel_stride = places.get(&input)?.strides[packing.panel_dim];
                let panel_strides = vec![None; stage.inputs.len()];
                self.packed.get_or_insert(PackedOperand { packing, panel_strides }).panel_strides[at] =
                    Some(panel_stride);
            }
            nest.inputs.push(Input { value: arguments[at], access });
        }
        for (at, map) in stage.output_maps().iter().enumerate() {
            let start =
                Input { value: arguments[stage.inputs.len() + at], access: access(builder, stage.outputs[at], map)? };
            nest.outputs.push(Output { start, yielded: yielded[at], access: access(builder, destinations[at], map)? });
        }
        for load in builder.ops(stage.body).filter(|&inner| Load::of(builder, inner).is_some()).collect::<Vec<_>>() {
            nest.inputs.push(flatten_gather(builder, stage, load)?);
        }
        if builder.ops(stage.body).any(|inner| Extract::of(builder, inner).is_some()) {
            return None;
        }
        for inner in builder.ops(stage.body).filter(|&inner| builder.next(inner).is_some()).collect::<Vec<_>>() {
            let Some(index) = Index::of(builder, inner) else {
                nest.ops.push(inner);
                continue;
            };
            let mut access = Access::fixed(builder, Source::Position, stage.loops());
            access.strides[index.position(builder)] = builder.index(1);
            nest.inputs.push(Input { value: index.result(builder), access });
        }
        self.nests.push(nest);
        self.ops.push(stage.clone());
        Some(())
    }

    /// The second stage in the loops of the first; without one, a copy to the output. It reads the
    /// first's result as a `Source::Temporary`.
    pub fn epilogue(&self, builder: &mut Builder<'_>) -> Option<Nest> {
        let nest = &self.nests[0];
        let one = builder.index(1);
        let extents = nest
            .extents
            .iter()
            .zip(&nest.reductions)
            .map(|(&extent, &summed)| if summed { one } else { extent })
            .collect();
        let Some(second) = self.nests.get(1) else {
            let sum = Access::fixed(builder, Source::Temporary(0), nest.extents.len());
            let element = builder.ty(nest.outputs[0].yielded);
            return Some(Nest::copy(builder, extents, sum, nest.outputs[0].access.clone(), element));
        };
        let mut epilogue = Nest { extents, reductions: vec![false; nest.extents.len()], ..second.clone() };
        let zero = builder.index(0);
        let order = &self.ops[0].output_maps()[0].results;
        let sources: Vec<Option<usize>> =
            (0..nest.extents.len()).map(|dim| order.iter().position(|index| index.as_dim() == Some(dim))).collect();
        for access in epilogue.accesses_mut() {
            if matches!(access.source, Source::Temporary(_)) {
                access.strides.fill(zero);
            }
            access.renumber(&sources, zero);
        }
        (self.nests.len() == 2).then_some(epilogue)
    }

    /// Conditions under which the emitters read only what the ops do. They may pack or load an input ahead of a loop
    /// that then makes no trip, and the indices of such an op have not been tested.
    pub fn none_strays(&self, builder: &mut Builder<'_>) -> Vec<Value> {
        let mut conditions = Vec::new();
        for (nest, op) in self.nests.iter().zip(&self.ops) {
            if !is_always_inside(builder, op) {
                let zero = builder.index(0);
                for &extent in &nest.extents {
                    if builder.constant_int(extent).is_none() {
                        conditions.push(builder.cmpi(IntPredicate::Sgt, extent, zero));
                    }
                }
            }
        }
        conditions
    }

    /// An `i1` that says whether no output of `op` overlaps itself or another operand. `None` if one surely does.
    pub fn are_apart(&self, builder: &mut Builder<'_>, op: &Structured) -> Option<Value> {
        let operands: Vec<Value> = op.operands().collect();
        let mut conditions = Vec::new();
        for (at, operand) in operands.iter().enumerate() {
            let Some(buffer) = self.buffers.get(operand) else { continue };
            let written = at >= op.inputs.len();
            conditions.extend(buffer.regularity(builder, written));
            if !written {
                continue;
            }
            for (earlier, other) in
                operands[..at].iter().enumerate().filter(|(_, other)| self.buffers.contains_key(other))
            {
                let in_place =
                    earlier < op.inputs.len() && op.maps[earlier] == op.maps[at] && op.maps[at].is_permutation();
                if other != operand {
                    conditions.push(buffer.is_apart_from(builder, &self.buffers[other])?);
                } else if !in_place {
                    return None;
                }
            }
        }
        let always = builder.bool(true);
        Some(conditions.into_iter().fold(always, |all, condition| builder.andi(all, condition)))
    }
}
