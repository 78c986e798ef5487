//! A memref as a flat run of elements with strides, which is how kernels address it.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::memref::{Alloca, MemRefBuild};
use mlirc_ir::{AffineMap, Attr, Builder, InsertPoint, Mixed, Type, Value, traits};
use mlirc_transform::overlap::{Footprint, StridedLayout};

use super::nest::{Access, Source};
use crate::cost::CACHE_LINE_BYTES;

/// The scratch space that one task keeps on the stack. Kernels call nothing that recurses, and threads may have 128 KiB.
const FRAME_BYTES: i64 = 16 << 10;

#[derive(Clone)]
pub(crate) struct Buffer {
    /// One-dimensional, with stride 1, from the first element to the last.
    pub flat: Value,
    pub sizes: Vec<Value>,
    pub strides: Vec<Value>,
}

impl Buffer {
    pub fn of(builder: &mut Builder<'_>, memref: Value) -> Option<Buffer> {
        let layout = StridedLayout::of(builder, memref)?;
        let length = layout.length(builder);
        let mixed = |value| builder.constant_int(value).map_or(Mixed::Dynamic(value), Mixed::Static);
        let offset = mixed(layout.offset);
        let size = mixed(length);
        let flat = builder.reinterpret_cast(memref, offset, &[size], &[1.into()]);
        Some(Buffer { flat, sizes: layout.sizes, strides: layout.strides })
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
        let mut least = builder.index(i64::from(written));
        let mut conditions = Vec::new();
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

    /// An `i1`. `None` if the size of an element is not known.
    pub fn is_apart_from(&self, builder: &mut Builder<'_>, other: &Buffer) -> Option<Value> {
        let own = Footprint::of(builder, self.flat)?;
        let other = Footprint::of(builder, other.flat)?;
        Some(own.is_disjoint_from(builder, other))
    }
}

/// Unbounded if the elements are not scalars, so that such scratch space stays off the stack.
fn most_bytes(scratch: Type) -> i64 {
    let element = scratch.element();
    let bits = if element.is_index() { Some(64) } else { element.bits() };
    match (scratch.element_count(), bits) {
        (Some(count), Some(bits)) => count.saturating_mul(bits.div_ceil(8).next_power_of_two().into()),
        _ => i64::MAX,
    }
}

fn align_to_cache_line(builder: &mut Builder<'_>, memory: Value) -> Value {
    let allocation = builder.defining_op(memory).expect("it was just allocated");
    builder.set_attr(allocation, "alignment", Attr::i64(CACHE_LINE_BYTES));
    memory
}
