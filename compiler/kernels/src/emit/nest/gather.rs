//! Elements that the body of a nest looks up by indices that it computes.
//!
//! The indices that are loop counters make an ordinary access. The others add an offset to it: if that is the same for
//! all lanes, as for a row of a table, the access is read like any other. Otherwise each lane is gathered.
//! Offsets that come from the counters alone, as in resizing an image, are often close together. A vector whose offsets
//! are is one load and a permutation.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::linalg::{Index, Structured};
use mlirc_dialects::memref::{Load, MemRefBuild};
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::{CombiningKind, VectorBuild};
use mlirc_ir::{Builder, FxHashSet, InsertPoint, Ir, Op, Type, Value};

use super::body::spread;
use super::lanes::Lanes;
use super::{Access, Input, Nest, Source};
use crate::Tuning;
use crate::emit::buffer::Buffer;
use crate::structure::backward_slice;

/// Makes `load` one from flat memory at the computed offset. Returns the input that adds the counters to that.
pub(crate) fn flatten_gather(builder: &mut Builder<'_>, stage: &Structured, load: Op) -> Option<Input> {
    let operands = builder.operands(load).to_vec();
    let buffer = Buffer::of(builder, operands[0])?;
    if stage.outputs.contains(&operands[0])
        || buffer.strides.iter().any(|&stride| builder.constant_int(stride).is_some_and(|stride| stride < 0))
    {
        return None;
    }
    let mut access = Access::fixed(builder, Source::Gathered(buffer.flat), stage.loops());
    let mut offset = builder.index(0);
    for (&index, &stride) in operands[1..].iter().zip(&buffer.strides) {
        match Index::defining(builder, index).filter(|index| builder.block_of(index.0) == Some(stage.body)) {
            Some(counter) => {
                let dim = counter.position(builder);
                access.strides[dim] = builder.addi(access.strides[dim], stride);
            }
            None => builder.at(InsertPoint::Before(load), |builder| {
                let term = builder.muli(index, stride);
                offset = builder.addi(offset, term);
            }),
        }
    }
    builder.set_operands(load, &[buffer.flat, offset]);
    Some(Input { value: builder.result(load), access })
}

impl Input {
    pub(super) fn is_gathered(&self) -> bool {
        matches!(self.access.source, Source::Gathered(_))
    }

    /// What the body adds to the address of a gathered input.
    pub(super) fn computed_offset(&self, ir: &Ir) -> Value {
        ir.operand(Load::defining(ir, self.value).expect("a load gathers it").0, 1)
    }
}

impl Nest {
    /// The values of the body that may differ from one iteration of `dim` to the next.
    pub(super) fn varying_values(&self, ir: &Ir, dim: usize) -> FxHashSet<Value> {
        let inputs = self.inputs.iter().filter(|input| input.access.varies(ir, dim)).map(|input| input.value);
        let mut varying: FxHashSet<Value> =
            inputs.chain(self.outputs.iter().map(|output| output.start.value)).collect();
        for &op in &self.ops {
            if ir.operands(op).iter().any(|operand| varying.contains(operand)) {
                varying.extend(ir.results(op));
            }
        }
        varying
    }

    /// Whether `input` is gathered, at offsets that vary along `dim` only because its counter does.
    pub(super) fn is_resampled(&self, ir: &Ir, input: &Input, dim: usize, tuning: Tuning<'_>) -> bool {
        if !input.is_gathered() || ir.ty(input.value).bits() != Some(32) || !tuning.can_mask(32) {
            return false;
        }
        let offset = input.computed_offset(ir);
        let (slice, varying) = (backward_slice(ir, &self.ops, offset), self.varying_values(ir, dim));
        let mut sources =
            self.reads().filter(|other| slice.values.contains(&other.value) && varying.contains(&other.value));
        varying.contains(&offset) && sources.all(|source| source.access.source == Source::Position)
    }
}

impl Lanes {
    /// `offset` is the [`Input::computed_offset`] for these lanes, which `may_be_close` together.
    pub(super) fn read_gathered(
        self,
        builder: &mut Builder<'_>,
        input: &Input,
        offset: Value,
        may_be_close: bool,
    ) -> Value {
        let Source::Gathered(memory) = input.access.source else { unreachable!("the input is gathered") };
        let element = builder.ty(input.value);
        let mut access = Access { source: Source::Memory(memory), ..input.access.clone() };
        if !builder.ty(offset).is_vector() {
            access.offset = builder.addi(access.offset, offset);
            return self.read(builder, &access, element);
        }
        let mut offsets = offset;
        if access.varies(builder, self.dim) {
            let steps = self.steps(builder, &access);
            offsets = builder.addi(offsets, steps);
        }
        if !may_be_close || self.active.is_some() {
            return self.gather(builder, &access, offsets, element);
        }
        let first = builder.vector_extract(offsets, 0);
        // A permutation takes lanes as narrow as its elements. They are exact if the memory is short enough.
        let [narrow, firsts] = [offsets, first].map(|offsets| builder.convert(offsets, Type::i32(), true));
        let firsts = spread(builder, firsts, self.count);
        let distances = builder.subi(narrow, firsts);
        let counts = builder.int(self.count, builder.ty(distances));
        let are_close = builder.cmpi(IntPredicate::Ult, distances, counts);
        let are_close = builder.reduction(CombiningKind::And, are_close, None, false);
        let start = builder.addi(access.offset, first);
        let [count, longest] = [self.count, i32::MAX.into()].map(|number| builder.index(number));
        let end = builder.addi(start, count);
        let length = builder.memref_dim(memory, 0);
        let length = builder.materialize(length);
        let [is_inside, is_short] =
            [(end, length), (length, longest)].map(|(a, b)| builder.cmpi(IntPredicate::Sle, a, b));
        let may_load = builder.andi(is_inside, is_short);
        let is_one_load = builder.andi(are_close, may_load);
        let permuted = |builder: &mut Builder<'_>| {
            let run = builder.vector_load(memory, &[start], Type::vector(&[self.count], element));
            vec![permute(builder, run, distances)]
        };
        builder.if_else(is_one_load, permuted, |builder| vec![self.gather(builder, &access, offsets, element)])[0]
    }

    fn gather(self, builder: &mut Builder<'_>, access: &Access, offsets: Value, element: Type) -> Value {
        let mask = self.mask(builder).unwrap_or_else(|| {
            let all = builder.bool(true);
            spread(builder, all, self.count)
        });
        let others = builder.zero(Type::vector(&[self.count], element));
        builder.gather(access.memory(), &[access.offset], offsets, mask, others)
    }
}

/// The lanes of `source` at `positions`. LLVM makes one instruction of this.
fn permute(builder: &mut Builder<'_>, source: Value, positions: Value) -> Value {
    let lanes = (0..builder.ty(source).shape()[0]).map(|lane| {
        let position = builder.vector_extract(positions, lane);
        let position = builder.convert(position, Type::index(), false);
        builder.vector_extract(source, position)
    });
    let lanes: Vec<Value> = lanes.collect();
    builder.vector_from_elements(&lanes)
}
