//! Lowers the ops that make, free and copy whole buffers.

use mlirc_dialects::Build;
use mlirc_dialects::affine::AffineBuild;
use mlirc_dialects::arith::{self, IntPredicate};
use mlirc_dialects::internal::{KEPT, ON_DEMAND};
use mlirc_dialects::llvm::{Linkage, LlvmBuild};
use mlirc_dialects::memref::{self, MemRef, layouts};
use mlirc_ir::{AffineExpr, AffineKind, AffineOp, Attr, AttrKind, Builder, DYNAMIC, Mixed, Op, Type, Value};
use mlirc_transform::buffers::align_up;
use mlirc_transform::conversion::{Failure, Outcome, Rewriter};

use super::Lowering;
use super::descriptor::{Descriptor, is_fully_static};
use super::runtime::spill;

/// Globals this large start on a cache line.
const LARGE_GLOBAL: i64 = 64;

impl Lowering<'_> {
    pub(super) fn lower_buffer(&self, rewriter: &mut Rewriter<'_>, op: Op, kind: MemRef) -> Outcome {
        let operands = rewriter.operands(op).to_vec();
        match kind {
            MemRef::Alloc | MemRef::Alloca => return self.allocate(rewriter, op, kind == MemRef::Alloc),
            MemRef::GetGlobal => {
                let name = memref::GetGlobal(op).name(rewriter).as_symbol().unwrap_or_default();
                let address = rewriter.address_of(name);
                let ty = rewriter.ty(rewriter.result(op));
                return self.replace_by_address(rewriter, op, address, ty);
            }
            MemRef::Global => self.global(rewriter, memref::Global(op))?,
            MemRef::Dealloc => {
                let allocated = self.descriptor(rewriter, operands[0])?.allocated;
                self.runtime.call(rewriter, "free", &[allocated], None);
            }
            _ => self.copy(rewriter, operands[0], operands[1])?,
        }
        rewriter.erase_op(op);
        Ok(())
    }

    pub(super) fn replace_by_address(&self, rewriter: &mut Rewriter<'_>, op: Op, address: Value, ty: Type) -> Outcome {
        if !is_fully_static(ty) {
            return Err(Failure::GaveUp);
        }
        rewriter.replace_each(op, [[address, address]]);
        Ok(())
    }

    fn malloc_alignment(&self) -> u64 {
        u64::from(self.types.layout.pointer_bits / 4)
    }

    /// `memref.view` can put any type into a row of bytes, so that is aligned as a block from `malloc` is.
    fn natural_alignment(&self, buffer: Type, element: Type) -> u64 {
        let is_bytes = buffer.rank() == 1 && element == Type::i8();
        if is_bytes { self.malloc_alignment() } else { self.types.layout.align_of(element).unwrap_or(1) }
    }

    fn allocate(&self, rewriter: &mut Rewriter<'_>, op: Op, on_heap: bool) -> Outcome {
        let ty = rewriter.ty(rewriter.result(op));
        let sizes = Mixed::merge(ty.shape(), rewriter.operand_group(op, 0));
        let (offset, strides, factors) = self.lay_out(rewriter, op, ty, &sizes)?;
        let element = self.stored(rewriter, ty.element())?;
        let asked = rewriter.attr(op, "alignment").and_then(Attr::as_i64).map_or(1, |bytes| bytes as u64);
        let alignment = self.natural_alignment(ty, element).max(asked);
        let known: Vec<i64> = Mixed::statics(&factors);
        let bytes = known.iter().try_fold(self.size_of(rewriter, element)?, |bytes, &factor| bytes.checked_mul(factor));
        if !known.contains(&DYNAMIC)
            && !known.contains(&0)
            && bytes.is_none_or(|bytes| bytes >> (self.types.layout.pointer_bits - 1) != 0)
        {
            return Err(rewriter
                .error(op, format!("cannot allocate {ty}: it has more bytes than the target can address"))
                .into());
        }
        let from_malloc = alignment <= self.malloc_alignment();
        let allocated = if on_heap {
            let element_size = Mixed::Static(self.size_of(rewriter, element)?);
            let bytes = checked_product(rewriter, &[factors, vec![element_size]].concat());
            self.heap(rewriter, bytes, if from_malloc { 0 } else { alignment as i64 })
        } else {
            let count = factors.into_iter().fold(Mixed::Static(1), |count, factor| self.mul(rewriter, count, factor));
            let count = self.value(rewriter, count);
            take_stack(rewriter, op, element, count, Some(alignment))
        };
        let starts_later = on_heap && !from_malloc && !self.frees_aligned_blocks;
        let aligned = if starts_later { align_up(rewriter, allocated, alignment) } else { allocated };
        let descriptor = Descriptor { allocated, aligned, offset, sizes, strides };
        let fields = self.fields_of(rewriter, &descriptor, ty)?;
        rewriter.replace_each(op, [fields]);
        Ok(())
    }

    pub(super) fn heap(&self, builder: &mut Builder<'_>, bytes: Value, alignment: i64) -> Value {
        let alignment = builder.int(alignment, Type::i64());
        self.runtime.call_for(builder, "__mlirc_alloc", &[bytes, alignment], Type::ptr())
    }

    /// The offset and strides of a new buffer, and the factors of the number of elements that it spans.
    fn lay_out(
        &self,
        rewriter: &mut Rewriter<'_>,
        op: Op,
        ty: Type,
        sizes: &[Mixed],
    ) -> Outcome<(Mixed, Vec<Mixed>, Vec<Mixed>)> {
        let zero = Mixed::Static(0);
        let symbols = rewriter.operand_group(op, 1).to_vec();
        let (offset, strides) = match (ty.layout().map(Attr::kind), ty.strides_and_offset()) {
            (None, _) => return Ok((zero, self.dense_strides(rewriter, sizes, 1.into()), sizes.to_vec())),
            (Some(AttrKind::Map(map)), Some(_)) => {
                let mut at = |unit: Option<usize>| {
                    let dims: Vec<Value> = (0..map.dims)
                        .map(|dim| self.value(rewriter, Mixed::Static((Some(dim) == unit).into())))
                        .collect();
                    self.evaluate_with(rewriter, map.results[0], &dims, &symbols)
                };
                let offset = at(None);
                let steps = (0..map.dims).map(|dim| at(Some(dim))).collect::<Vec<_>>();
                (offset.into(), steps.into_iter().map(|step| rewriter.subi(step, offset).into()).collect())
            }
            (_, Some((strides, offset))) => {
                let entries = Mixed::merge(&[vec![offset], strides].concat(), &symbols);
                (entries[0], entries[1..].to_vec())
            }
            _ if let Some(order) = ty
                .layout()
                .and_then(Attr::as_map)
                .filter(|map| map.is_permutation())
                .and_then(|map| map.as_projection()) =>
            {
                let dense =
                    self.dense_strides(rewriter, &order.iter().map(|&dim| sizes[dim]).collect::<Vec<_>>(), 1.into());
                let mut strides = dense.clone();
                order.into_iter().zip(dense).for_each(|(dim, stride)| strides[dim] = stride);
                return Ok((zero, strides, sizes.to_vec()));
            }
            _ if let Some((_, count)) = tiled_position(ty) => {
                return Ok((zero, vec![zero; ty.rank()], vec![count.into()]));
            }
            _ => {
                return Err(rewriter
                    .error(
                        op,
                        format!("cannot lay out {ty}: a layout without strides needs a static shape and no symbols"),
                    )
                    .into());
            }
        };
        let last: Vec<Mixed> = sizes.iter().map(|&size| self.add(rewriter, size, Mixed::Static(-1))).collect();
        let end = self.add(rewriter, offset, 1.into());
        // A negative stride leads back from the offset.
        let none = self.value(rewriter, zero);
        let forwards = |&stride: &Mixed| match stride {
            Mixed::Static(stride) => stride.max(0).into(),
            stride => {
                let stride = self.value(rewriter, stride);
                rewriter.maxsi(stride, none).into()
            }
        };
        let forwards: Vec<Mixed> = strides.iter().map(forwards).collect();
        let span = self.linearize(rewriter, end, &last, &forwards);
        let span = self.value(rewriter, span);
        Ok((offset, strides, vec![rewriter.maxsi(span, none).into()]))
    }

    pub(super) fn evaluate(&self, builder: &mut Builder<'_>, expr: AffineExpr, dims: &[Mixed]) -> Mixed {
        let dims: Vec<Value> = dims.iter().map(|&dim| self.value(builder, dim)).collect();
        self.evaluate_with(builder, expr, &dims, &[]).into()
    }

    fn evaluate_with(&self, builder: &mut Builder<'_>, expr: AffineExpr, dims: &[Value], symbols: &[Value]) -> Value {
        match *expr.kind() {
            AffineKind::Dim(at) => dims[at],
            AffineKind::Symbol(at) => symbols[at],
            AffineKind::Const(number) => builder.int(number, self.types.index),
            AffineKind::Binary(op, left, right) => {
                let [a, b] = [left, right].map(|side| self.evaluate_with(builder, side, dims, symbols));
                match op {
                    AffineOp::Add => builder.addi(a, b),
                    AffineOp::Mul => builder.muli(a, b),
                    AffineOp::FloorDiv => builder.binary(arith::FloorDivSI::def(), a, b),
                    AffineOp::CeilDiv => builder.binary(arith::CeilDivSI::def(), a, b),
                    AffineOp::Mod => builder.floor_mod(a, b),
                }
            }
        }
    }

    fn global(&self, rewriter: &mut Rewriter<'_>, global: memref::Global) -> Outcome {
        let ty = global.memref_type(rewriter);
        let initial = global.initial_value(rewriter);
        let is_dense = layouts::is_contiguous(ty) && layouts::strided(ty).1 == 0;
        let count = if is_dense { ty.element_count() } else { None };
        let count = count
            .ok_or_else(|| rewriter.error(global.0, format!("cannot be compiled with the layout or size of {ty}")))?;
        let value = match initial.filter(|&value| value != Attr::unit()).map(Attr::as_dense) {
            Some(Some(dense)) if dense.has_data() => Some(self.without_index(dense)),
            Some(_) => {
                return Err(rewriter
                    .error(global.0, "has initial elements that this file does not give as numbers")
                    .into());
            }
            None => None,
        };
        let linkage = match (initial, value) {
            (None, _) => Linkage::External,
            _ if !rewriter.is_public(global.0) => Linkage::Private,
            (_, None) => Linkage::Weak,
            _ => Linkage::External,
        };
        let element = self.stored(rewriter, ty.element())?;
        let is_large = initial.is_some() && count.saturating_mul(self.size_of(rewriter, element)?) >= LARGE_GLOBAL;
        let asked =
            global.alignment(rewriter).and_then(Attr::as_i64).unwrap_or(1).max(if is_large { LARGE_GLOBAL } else { 1 });
        let least = if initial.is_some() { self.natural_alignment(ty, element) } else { 1 };
        let alignment = self.types.layout.align_of(element).unwrap_or(1).max(least).max(asked as u64);
        let name = rewriter.symbol_name(global.0).expect("a symbol has a name");
        let constant = global.constant(rewriter).is_some();
        rewriter.llvm_global(name, Type::array(count as u64, element), value, linkage, constant, Some(alignment));
        Ok(())
    }

    /// Either both are contiguous or both are unranked: any other copy has become a loop.
    fn copy(&self, rewriter: &mut Rewriter<'_>, source: Value, target: Value) -> Outcome {
        let ty = rewriter.ty(source);
        let element_size = self.size_of(rewriter, ty.element())?;
        if ty.is_unranked() {
            if self.types.layout.index_bits != self.types.layout.pointer_bits {
                return Err(Failure::GaveUp);
            }
            let [from, to] =
                [self.packed(rewriter, source)?, self.packed(rewriter, target)?].map(|packed| spill(rewriter, packed));
            let element_size = rewriter.int(element_size, Type::i64());
            self.runtime.call(rewriter, "memrefCopy", &[element_size, from, to], None);
            return Ok(());
        }
        let sizes = self.descriptor(rewriter, source)?.sizes;
        let count = sizes.into_iter().fold(Mixed::Static(1), |count, size| self.mul(rewriter, count, size));
        let count = self.value(rewriter, count);
        let address_type = Type::int(self.types.layout.pointer_bits);
        let count = rewriter.convert(count, address_type, false);
        let each = rewriter.int(element_size, address_type);
        let bytes = rewriter.muli(count, each);
        let from = self.address(rewriter, source, &[], false)?;
        let to = self.address(rewriter, target, &[], false)?;
        rewriter.memmove(to, from, bytes);
        Ok(())
    }
}

/// An `llvm.alloca` on behalf of `op`.
pub(super) fn take_stack(
    builder: &mut Builder<'_>,
    op: Op,
    element: Type,
    mut count: Value,
    alignment: Option<u64>,
) -> Value {
    if ON_DEMAND.is_on(builder, op) {
        // LLVM gives a buffer of known size a place in the frame as soon as it has joined the blocks before it.
        let slot = super::runtime::spill(builder, count);
        count = builder.llvm_load(slot, builder.ty(count), None);
        let load = builder.defining_op(count).expect("a load");
        builder.set_attr(load, "volatile_", Attr::unit());
    }
    let address = builder.llvm_alloca(element, count, alignment);
    let alloca = builder.defining_op(address).expect("an alloca");
    KEPT.copy(builder, op, alloca);
    address
}

/// The product as an `i64`, or all ones if it overflows, which no allocation can give.
fn checked_product(builder: &mut Builder<'_>, factors: &[Mixed]) -> Value {
    let known: Vec<i64> = Mixed::statics(factors).into_iter().filter(|&factor| factor != DYNAMIC).collect();
    let product = if known.contains(&0) { Some(0) } else { known.into_iter().try_fold(1, i64::checked_mul) };
    let start = builder.int(product.unwrap_or(-1), Type::i64());
    Mixed::split(factors).0.into_iter().fold(start, |product, factor| {
        let ty = Type::i64();
        let factor = builder.convert(factor, Type::i64(), true);
        let full = arith::MulUIExtended::build(builder, product, factor, ty, ty);
        let zero = builder.zero(ty);
        let too_much = builder.int(-1, ty);
        let fits = builder.cmpi(IntPredicate::Eq, full.high(builder), zero);
        builder.select(fits, full.result(builder), too_much)
    })
}

/// For a layout that strides cannot say, such as tiles: the position of an element, and how many there are.
pub(super) fn tiled_position(ty: Type) -> Option<(AffineExpr, i64)> {
    let map = ty
        .layout()?
        .as_map()
        .filter(|map| !map.is_permutation() && ty.has_static_shape() && ty.strides_and_offset().is_none())?;
    map.results.iter().try_fold((AffineExpr::constant(0), 1i64), |(position, count), &result| {
        let (low, high) = range(result, ty.shape())?;
        let extent = high.checked_sub(low)?.checked_add(1)?;
        Some((position * extent + result + low.checked_neg()?, count.checked_mul(extent)?))
    })
}

/// Bounds on `expr`, with each dimension below its size.
fn range(expr: AffineExpr, shape: &[i64]) -> Option<(i64, i64)> {
    match *expr.kind() {
        AffineKind::Dim(dim) => Some((0, (shape.get(dim)? - 1).max(0))),
        AffineKind::Symbol(_) => None,
        AffineKind::Const(number) => Some((number, number)),
        AffineKind::Binary(AffineOp::Mod, _, divisor) => {
            Some((0, divisor.as_const().filter(|&divisor| divisor > 0)? - 1))
        }
        AffineKind::Binary(op, left, right) => {
            let (a, b) = (range(left, shape)?, range(right, shape)?);
            let corners = [op.apply(a.0, b.0)?, op.apply(a.0, b.1)?, op.apply(a.1, b.0)?, op.apply(a.1, b.1)?];
            corners.into_iter().min().zip(corners.into_iter().max())
        }
    }
}
