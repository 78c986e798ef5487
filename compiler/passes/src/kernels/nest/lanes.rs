//! Reading and writing several iterations of one loop at once.

use mlirc_dialects::Build;
use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Builder, Type, Value};

use super::body::spread;
use super::{Access, Source};

/// Up to this stride, loading the whole run and dropping elements beats a gather.
pub(super) const SHUFFLED_STRIDE: i64 = 8;

#[derive(Clone, Copy)]
pub(super) struct Lanes {
    pub count: i64,
    /// The loop along the lanes; unused if there is one lane.
    pub dim: usize,
    /// How many leading lanes are in use, if not all.
    pub active: Option<Value>,
}

impl Lanes {
    pub const SCALAR: Lanes = Lanes { count: 1, dim: 0, active: None };

    pub fn mask(self, builder: &mut Builder<'_>) -> Option<Value> {
        self.active.map(|active| builder.create_mask(active, self.count))
    }

    /// A scalar if all lanes would be equal.
    pub fn read(self, builder: &mut Builder<'_>, access: &Access, element: Type) -> Value {
        let stride = if self.count == 1 { Some(0) } else { access.stride(builder, self.dim) };
        let (vector, at) = (Type::vector(&[self.count], element), [access.offset]);
        match (access.source, stride) {
            (Source::Scalar(value), _) => value,
            (Source::Position, Some(0)) => access.offset,
            (Source::Position, _) => {
                let (first, steps) = (spread(builder, access.offset, self.count), self.steps(builder, access));
                builder.addi(first, steps)
            }
            (Source::Memory(memory), Some(0)) => builder.load(memory, &at),
            (Source::Memory(memory), Some(1)) => match self.mask(builder) {
                Some(mask) => {
                    let zeros = builder.zero(vector);
                    builder.masked_load(memory, &at, mask, zeros)
                }
                None => builder.vector_load(memory, &at, vector),
            },
            (Source::Memory(_), Some(stride @ 2..=SHUFFLED_STRIDE)) => {
                self.read_spaced(builder, access, element, stride)
            }
            (Source::Memory(memory), _) => {
                let mask = self.mask(builder).unwrap_or_else(|| builder.int(1, vector.with_element(Type::i1())));
                let (steps, zeros) = (self.steps(builder, access), builder.zero(vector));
                builder.gather(memory, &at, steps, mask, zeros)
            }
            (Source::Undefined | Source::Temporary(_), _) => builder.zero(element),
        }
    }

    fn steps(self, builder: &mut Builder<'_>, access: &Access) -> Value {
        let (numbers, stride) = (builder.step(self.count), spread(builder, access.strides[self.dim], self.count));
        builder.muli(numbers, stride)
    }

    /// The run ends at the last element wanted, which may be the last of the buffer.
    fn read_spaced(self, builder: &mut Builder<'_>, access: &Access, element: Type, stride: i64) -> Value {
        let (active, gap) = (self.active.unwrap_or_else(|| builder.index(self.count)), builder.index(stride - 1));
        let reach = builder.muli(active, access.strides[self.dim]);
        let run = Lanes { count: self.count * stride, dim: 0, active: Some(builder.subi(reach, gap)) };
        let dense = Access { strides: vec![builder.index(1)], ..access.clone() };
        let all = run.read(builder, &dense, element);
        builder.shuffle(all, all, &(0..self.count).map(|lane| lane * stride).collect::<Vec<_>>())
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
        let (value, at) = (spread(builder, value, self.count), [access.offset]);
        match self.mask(builder) {
            _ if self.count == 1 => builder.store(value, memory, &at),
            Some(mask) => builder.masked_store(value, memory, &at, mask),
            None => builder.vector_store(value, memory, &at),
        }
    }
}
