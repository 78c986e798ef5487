//! Reading and writing several iterations of one loop at once.

use mlirc_dialects::Build;
use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Builder, Type, Value};

use super::body::spread;
use super::{Access, Input, Source};

/// Up to this stride, loading the whole run and dropping elements beats a gather.
pub(super) const SHUFFLED_STRIDE: i64 = 8;

#[derive(Clone, Copy)]
pub(crate) struct Lanes {
    pub count: i64,
    /// The loop along the lanes; unused if there is one lane.
    pub dim: usize,
    /// How many leading lanes are in use, if not all.
    pub active: Option<Value>,
}

/// The lanes that a load may touch: those from `first` to before `end`, if `condition` holds.
#[derive(Clone, Copy)]
struct LaneRange {
    first: Option<Value>,
    end: Option<Value>,
    condition: Option<Value>,
}

fn all_lanes(builder: &mut Builder<'_>, count: i64) -> Value {
    builder.int(1, Type::vector(&[count], Type::i1()))
}

impl LaneRange {
    /// `None` if it is all of them.
    fn mask(self, builder: &mut Builder<'_>, count: i64) -> Option<Value> {
        let from_first = self.first.map(|first| {
            let before = builder.create_mask(first, count);
            let all = all_lanes(builder, count);
            builder.xori(before, all)
        });
        let before_end = self.end.map(|end| builder.create_mask(end, count));
        let masks = [from_first, before_end, self.condition.map(|condition| spread(builder, condition, count))];
        masks.into_iter().flatten().reduce(|all, mask| builder.andi(all, mask))
    }

    /// In the run that holds lanes `stride` apart. It ends at the last element wanted, which may end the buffer.
    fn spaced(self, builder: &mut Builder<'_>, count: i64, stride: i64) -> LaneRange {
        let [count, gap, stride] = [count, stride - 1, stride].map(|value| builder.index(value));
        let first = self.first.map(|first| builder.muli(first, stride));
        let reach = builder.muli(self.end.unwrap_or(count), stride);
        LaneRange { first, end: Some(builder.subi(reach, gap)), ..self }
    }
}

impl Lanes {
    pub const SCALAR: Lanes = Lanes { count: 1, dim: 0, active: None };

    pub fn mask(self, builder: &mut Builder<'_>) -> Option<Value> {
        self.active.map(|active| builder.create_mask(active, self.count))
    }

    /// A scalar if all lanes would be equal.
    pub fn read(self, builder: &mut Builder<'_>, access: &Access, element: Type) -> Value {
        let is_uniform = self.count == 1 || !access.varies(builder, self.dim);
        match access.source {
            Source::Scalar(value) => value,
            Source::Loaded(run) => {
                let known = builder.constant_int(access.offset).zip(access.stride(builder, self.dim));
                let (first, stride) = known.expect("its loop is unrolled");
                self.spaced_out(builder, run, first, stride)
            }
            Source::Position if is_uniform => access.offset,
            Source::Position => {
                let first = spread(builder, access.offset, self.count);
                let steps = self.steps(builder, access);
                builder.addi(first, steps)
            }
            Source::Memory(memory) if is_uniform => {
                let load = |builder: &mut Builder<'_>| vec![builder.load(memory, &[access.offset])];
                match Lanes::SCALAR.lane_range(builder, access).condition.zip(access.border.as_ref()) {
                    Some((is_inside, border)) => builder.if_else(is_inside, load, |_| vec![border.padding])[0],
                    None => load(builder)[0],
                }
            }
            Source::Memory(_) => self.read_vector(builder, access, element),
            Source::Gathered(_) => unreachable!("the body reads it, once it has the offset"),
            Source::Undefined | Source::Temporary(_) => builder.zero(element),
        }
    }

    fn read_vector(self, builder: &mut Builder<'_>, access: &Access, element: Type) -> Value {
        let memory = access.memory();
        let wanted = self.lane_range(builder, access);
        // A load from a page that is not mapped is slow, even if all its lanes are off.
        let at = [wanted.condition.map_or(access.offset, |is_inside| {
            let start = builder.index(0);
            builder.select(is_inside, access.offset, start)
        })];
        let others = |builder: &mut Builder<'_>, count| match &access.border {
            Some(border) => spread(builder, border.padding, count),
            None => builder.zero(Type::vector(&[count], element)),
        };
        let load = |builder: &mut Builder<'_>, wanted: LaneRange, count| match wanted.mask(builder, count) {
            Some(mask) => {
                let others = others(builder, count);
                builder.masked_load(memory, &at, mask, others)
            }
            None => builder.vector_load(memory, &at, Type::vector(&[count], element)),
        };
        match access.stride(builder, self.dim) {
            Some(1) => load(builder, wanted, self.count),
            Some(stride @ 2..=SHUFFLED_STRIDE) => {
                let run = wanted.spaced(builder, self.count, stride);
                let all = load(builder, run, self.count * stride);
                self.spaced_out(builder, all, 0, stride)
            }
            _ => {
                let mask = wanted.mask(builder, self.count).unwrap_or_else(|| all_lanes(builder, self.count));
                let steps = self.steps(builder, access);
                let others = others(builder, self.count);
                builder.gather(memory, &at, steps, mask, others)
            }
        }
    }

    fn spaced_out(self, builder: &mut Builder<'_>, run: Value, first: i64, stride: i64) -> Value {
        builder.shuffle(run, run, &(0..self.count).map(|lane| first + lane * stride).collect::<Vec<_>>())
    }

    /// Loads an input once for all `count` steps of the unrolled loop `dim`, if those fill the gaps between its lanes.
    pub fn load_fields(self, builder: &mut Builder<'_>, input: &mut Input, dim: usize, count: i64) {
        let access = &input.access;
        let fills_gaps = (2..=SHUFFLED_STRIDE).contains(&count)
            && access.stride(builder, self.dim) == Some(count)
            && access.stride(builder, dim) == Some(1);
        if self.count > 1 && fills_gaps && matches!(access.source, Source::Memory(_)) && access.border.is_none() {
            let mut dense = access.clone();
            dense.strides[self.dim] = access.strides[dim];
            let run = self.times(builder, count).read(builder, &dense, builder.ty(input.value));
            input.access = Access { source: Source::Loaded(run), offset: builder.index(0), ..access.clone() };
        }
    }

    fn lane_range(self, builder: &mut Builder<'_>, access: &Access) -> LaneRange {
        let mut first = None;
        let mut end = self.active;
        let mut condition = None;
        for bound in access.bounds() {
            if self.count > 1 && bound.index.varies(builder, self.dim) {
                let (enters, leaves) = bound.steps_inside(builder, self.dim);
                first = Some(first.map_or(enters, |first| builder.maxsi(first, enters)));
                let most = end.unwrap_or_else(|| builder.index(self.count));
                end = Some(builder.minsi(most, leaves));
            } else if let Some(holds) = bound.holds(builder) {
                condition = Some(condition.map_or(holds, |all| builder.andi(all, holds)));
            }
        }
        LaneRange { first, end, condition }
    }

    pub(super) fn steps(self, builder: &mut Builder<'_>, access: &Access) -> Value {
        let numbers = builder.step(self.count);
        let stride = spread(builder, access.strides[self.dim], self.count);
        builder.muli(numbers, stride)
    }

    /// The lanes of a vector that holds `fields` elements for each of these.
    pub fn times(self, builder: &mut Builder<'_>, fields: i64) -> Lanes {
        let factor = builder.index(fields);
        Lanes { count: self.count * fields, active: self.active.map(|active| builder.muli(active, factor)), ..self }
    }

    /// The first lane of each of `fields`, then the second of each, and so on.
    pub fn interleave(self, builder: &mut Builder<'_>, fields: &[Value]) -> Value {
        let mut joined = fields[0];
        for (number, &field) in (2..).zip(&fields[1..]) {
            joined = builder.shuffle(joined, field, &(0..number * self.count).collect::<Vec<_>>());
        }
        let count = fields.len() as i64;
        let picks: Vec<i64> = (0..count * self.count).map(|at| at % count * self.count + at / count).collect();
        builder.shuffle(joined, joined, &picks)
    }

    /// The access has stride 1 along the lanes.
    pub fn write(self, builder: &mut Builder<'_>, access: &Access, value: Value) {
        let memory = access.memory();
        let value = spread(builder, value, self.count);
        let at = [access.offset];
        match self.mask(builder) {
            _ if self.count == 1 => builder.store(value, memory, &at),
            Some(mask) => builder.masked_store(value, memory, &at, mask),
            None => builder.vector_store(value, memory, &at),
        }
    }
}
