//! A memref as a flat run of elements with strides, which is how kernels address it.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::memref::{Alloca, ExtractAlignedPointer, ExtractStridedMetadata, MemRefBuild};
use mlirc_ir::{AffineMap, Attr, Builder, DYNAMIC, InsertPoint, Mixed, Type, Value, traits};

use super::nest::{Access, Source};

/// The scratch space that one task keeps on the stack. Kernels call nothing that recurses, and threads may have 128 KiB.
const FRAME_BYTES: i64 = 16 << 10;

#[derive(Clone)]
pub(crate) struct Buffer {
    /// One-dimensional, with stride 1, from the first element to the last.
    pub flat: Value,
    pub sizes: Vec<Value>,
    pub strides: Vec<Value>,
    /// Where `flat` starts after the aligned pointer, and its length, in elements.
    span: (Value, Value),
}

impl Buffer {
    pub fn of(builder: &mut Builder<'_>, memref: Value) -> Option<Buffer> {
        let ty = builder.ty(memref);
        let (strides, offset) = ty.strides_and_offset()?;
        let indices = vec![Type::index(); ty.rank()];
        let base = Type::memref_with(&[], ty.element(), None, ty.memory_space());
        let metadata = ExtractStridedMetadata::build(builder, memref, base, Type::index(), &indices, &indices);
        let (found_offset, found_sizes, found_strides) =
            (metadata.offset(builder), metadata.sizes(builder), metadata.strides(builder));
        let mut values = |known: &[i64], found: &[Value]| -> Vec<Value> {
            known
                .iter()
                .zip(found)
                .map(|(&known, &found)| if known == DYNAMIC { found } else { builder.index(known) })
                .collect()
        };
        let (start, sizes, strides) =
            (values(&[offset], &[found_offset])[0], values(ty.shape(), &found_sizes), values(&strides, &found_strides));
        let (zero, one) = (builder.index(0), builder.index(1));
        let mut length = one;
        for (&size, &stride) in sizes.iter().zip(&strides) {
            let last = builder.subi(size, one);
            let reach = builder.muli(last, stride);
            length = builder.addi(length, reach);
        }
        let length = builder.maxsi(length, zero);
        let mixed = |value| builder.constant_int(value).map_or(Mixed::Dynamic(value), Mixed::Static);
        let (offset, size) = (mixed(start), mixed(length));
        Some(Buffer {
            flat: builder.reinterpret_cast(memref, offset, &[size], &[1.into()]),
            sizes,
            strides,
            span: (start, length),
        })
    }

    /// Space that belongs to the current task: on the stack while its frame stays small.
    pub fn scratch(builder: &mut Builder<'_>, elements: i64, element: Type) -> Value {
        let owner = builder.owner(builder.point.block(builder)).expect("a kernel is in a function");
        let task = std::iter::once(owner)
            .chain(builder.ancestors(owner))
            .find(|&op| builder.has_trait(op, traits::PARALLEL | traits::FUNCTION));
        let body = builder.body(task.expect("a kernel is in a function"));
        let taken = builder.ops(body).filter_map(|op| Alloca::of(builder, op));
        let types = taken.map(|alloca| builder.ty(alloca.result(builder))).chain([Type::memref(&[elements], element)]);
        let fits = types.map(most_bytes).fold(0, i64::saturating_add) <= FRAME_BYTES;
        let scratch = builder.at(InsertPoint::start(builder, body), |builder| {
            let size = [elements.into()];
            if fits { builder.alloca(&size, element) } else { builder.owned_alloc(&size, element) }
        });
        align_to_cache_line(builder, scratch)
    }

    /// Heap space that lives until its last use.
    pub fn temporary(builder: &mut Builder<'_>, elements: Value, element: Type) -> Value {
        let size = builder.constant_int(elements).map_or(Mixed::Dynamic(elements), Mixed::Static);
        let temporary = builder.owned_alloc(&[size], element);
        align_to_cache_line(builder, temporary)
    }

    /// `None` if the map is not linear.
    pub fn access(builder: &mut Builder<'_>, source: Source, strides: &[Value], map: &AffineMap) -> Option<Access> {
        let mut access = Access::fixed(builder, source, map.dims);
        for (index, &stride) in map.results.iter().zip(strides) {
            let linear = index.linear(map.dims, 0)?;
            let terms =
                access.strides.iter_mut().zip(linear.coefficients).chain([(&mut access.offset, linear.constant)]);
            for (sum, factor) in terms.filter(|term| term.1 != 0) {
                let factor = builder.index(factor);
                let term = builder.muli(stride, factor);
                *sum = builder.addi(*sum, term);
            }
        }
        Some(access)
    }

    /// Conditions under which no stride runs backwards and, if `written`, no two indices share an element.
    pub fn regularity(&self, builder: &mut Builder<'_>, written: bool) -> Vec<Value> {
        let (mut least, mut conditions) = (builder.index(i64::from(written)), Vec::new());
        for (&size, &stride) in self.sizes.iter().zip(&self.strides).rev() {
            if builder.constant_int(size) != Some(1) {
                conditions.push(builder.cmpi(IntPredicate::Sge, stride, least));
                if written {
                    least = builder.muli(stride, size);
                }
            }
        }
        conditions
    }

    pub fn is_apart_from(&self, builder: &mut Builder<'_>, other: &Buffer) -> Option<Value> {
        let (own, other) = (self.byte_range(builder)?, other.byte_range(builder)?);
        let (below, above) =
            (builder.cmpi(IntPredicate::Ule, own.1, other.0), builder.cmpi(IntPredicate::Ule, other.1, own.0));
        // With a narrow `index`, addresses are cut short and a range may wrap round.
        let [own_is_whole, other_is_whole] =
            [own, other].map(|(start, end)| builder.cmpi(IntPredicate::Ule, start, end));
        let (apart, whole) = (builder.ori(below, above), builder.andi(own_is_whole, other_is_whole));
        Some(builder.andi(apart, whole))
    }

    fn byte_range(&self, builder: &mut Builder<'_>) -> Option<(Value, Value)> {
        let element = builder.ty(self.flat).element();
        let bytes =
            builder.index(element.bits().filter(|bits| bits.is_power_of_two()).map(|bits| bits.div_ceil(8))?.into());
        let pointer = ExtractAlignedPointer::build(builder, self.flat, Type::index()).0;
        let (skipped, length, pointer) =
            (builder.muli(self.span.0, bytes), builder.muli(self.span.1, bytes), builder.result(pointer));
        let start = builder.addi(pointer, skipped);
        Some((start, builder.addi(start, length)))
    }
}

fn most_bytes(scratch: Type) -> i64 {
    let each = scratch.element().bits().unwrap_or(64).div_ceil(8).next_power_of_two();
    scratch.element_count().unwrap_or(i64::MAX).saturating_mul(each.into())
}

fn align_to_cache_line(builder: &mut Builder<'_>, memory: Value) -> Value {
    let allocation = builder.defining_op(memory).expect("it was just allocated");
    builder.set_attr(allocation, "alignment", Attr::i64(64));
    memory
}
