//! The run-time test of whether two memrefs share memory.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{DivUI, IntPredicate};
use mlirc_dialects::memref::{ExtractAlignedPointer, ExtractStridedMetadata};
use mlirc_ir::{Builder, DYNAMIC, Type, Value};

use crate::index::offset;

/// The offset, sizes and strides of a memref, in elements. Those that its type gives are constants.
pub struct StridedLayout {
    pub offset: Value,
    pub sizes: Vec<Value>,
    pub strides: Vec<Value>,
}

impl StridedLayout {
    /// `None` if the layout is not strided.
    pub fn of(builder: &mut Builder<'_>, memref: Value) -> Option<StridedLayout> {
        let ty = builder.ty(memref);
        let (strides, offset) = ty.strides_and_offset()?;
        let indices = vec![Type::index(); ty.rank()];
        let base = Type::memref_with(&[], ty.element(), None, ty.memory_space());
        let metadata = ExtractStridedMetadata::build(builder, memref, base, Type::index(), &indices, &indices);
        let found_offset = metadata.offset(builder);
        let found_sizes = metadata.sizes(builder);
        let found_strides = metadata.strides(builder);
        let mut value = |(&known, found): (&i64, Value)| if known == DYNAMIC { found } else { builder.index(known) };
        Some(StridedLayout {
            offset: value((&offset, found_offset)),
            sizes: ty.shape().iter().zip(found_sizes).map(&mut value).collect(),
            strides: strides.iter().zip(found_strides).map(&mut value).collect(),
        })
    }

    /// How many elements lie from the first to the last, gaps included. No stride may be negative.
    pub fn length(&self, builder: &mut Builder<'_>) -> Value {
        let zero = builder.index(0);
        let mut length = builder.index(1);
        for (&size, &stride) in self.sizes.iter().zip(&self.strides) {
            let last = offset(builder, size, -1);
            let reach = builder.muli(last, stride);
            length = builder.addi(length, reach);
        }
        // With gaps, the other dimensions of an empty view may reach further than the empty one takes back.
        for &size in &self.sizes {
            if builder.constant_int(size).is_none_or(|size| size == 0) {
                let is_empty = builder.cmpi(IntPredicate::Eq, size, zero);
                length = builder.select(is_empty, zero, length);
            }
        }
        builder.maxsi(length, zero)
    }
}

/// The memory from the first element of a memref to its last.
#[derive(Clone, Copy)]
pub struct Footprint {
    /// Of the first element. If `index` is narrower than a pointer, these are its low bits.
    address: Value,
    elements: Value,
    element_bytes: Value,
}

impl Footprint {
    /// `None` if the layout is not strided, or the size of an element depends on the target. No stride may be negative.
    pub fn of(builder: &mut Builder<'_>, memref: Value) -> Option<Footprint> {
        let bits = builder.ty(memref).element().bits().filter(|bits| bits.is_power_of_two())?;
        let layout = StridedLayout::of(builder, memref)?;
        let element_bytes = builder.index(bits.div_ceil(8).into());
        let pointer = builder.simple(ExtractAlignedPointer::def(), &[memref], Type::index());
        let skipped = builder.muli(layout.offset, element_bytes);
        let address = builder.addi(pointer, skipped);
        Some(Footprint { address, elements: layout.length(builder), element_bytes })
    }

    /// An `i1` that is true only if the two share no byte: neither starts inside the other.
    ///
    /// The test holds for any width of `index`. A distance that has lost its high bits is too short, never too long, and
    /// no length is turned into bytes, where it could wrap.
    pub fn is_disjoint_from(self, builder: &mut Builder<'_>, other: Footprint) -> Value {
        let misses_other = self.excludes(builder, other.address);
        let is_missed = other.excludes(builder, self.address);
        builder.andi(misses_other, is_missed)
    }

    fn excludes(self, builder: &mut Builder<'_>, address: Value) -> Value {
        let bytes = builder.subi(address, self.address);
        let elements = builder.binary(DivUI::def(), bytes, self.element_bytes);
        builder.cmpi(IntPredicate::Uge, elements, self.elements)
    }
}
