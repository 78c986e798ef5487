//! Lowers the ops that make one descriptor from another, or read one.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::llvm::LlvmBuild;
use mlirc_dialects::memref::{self, MemRef};
use mlirc_dialects::views::{self, Slice, without_dropped};
use mlirc_ir::{Builder, DYNAMIC, InsertPoint, Mixed, Op, Type, Value};
use mlirc_transform::conversion::{Failure, Outcome, Rewriter};

use super::Lowering;
use super::buffers::take_stack;
use super::descriptor::{Descriptor, is_fully_static};

impl Lowering<'_> {
    pub(super) fn lower_query(&self, rewriter: &mut Rewriter<'_>, op: Op, kind: MemRef) -> Outcome {
        let source = rewriter.operand(op, 0);
        let ty = rewriter.ty(source);
        let answer = match kind {
            MemRef::Rank if ty.is_unranked() => rewriter.converted(source)?[0],
            MemRef::Rank => self.value(rewriter, Mixed::Static(ty.rank() as i64)),
            MemRef::Dim if ty.is_unranked() => {
                let descriptor = rewriter.converted(source)?[1];
                let dim = rewriter.operand(op, 1);
                let entry = self.add(rewriter, dim.into(), 1.into());
                let address = self.entry_address(rewriter, descriptor, entry);
                rewriter.llvm_load(address, self.types.index, None)
            }
            MemRef::Dim => {
                let sizes = self.descriptor(rewriter, source)?.sizes;
                let dim = rewriter.operand(op, 1);
                self.pick(rewriter, &sizes, dim)
            }
            MemRef::ExtractAlignedPointer => {
                let aligned = self.descriptor(rewriter, source)?.aligned;
                rewriter.ptr_to_int(aligned, self.types.index)
            }
            _ => {
                let Descriptor { allocated, aligned, offset, sizes, strides } = self.descriptor(rewriter, source)?;
                let entries: Vec<_> = [vec![offset], sizes, strides]
                    .concat()
                    .into_iter()
                    .map(|entry| vec![self.value(rewriter, entry)])
                    .collect();
                rewriter.replace_each(op, [vec![vec![allocated, aligned]], entries].concat());
                return Ok(());
            }
        };
        rewriter.replace(op, &[answer]);
        Ok(())
    }

    fn pick(&self, builder: &mut Builder<'_>, entries: &[Mixed], position: Value) -> Value {
        if let Some(&entry) = builder.constant_int(position).and_then(|position| entries.get(position as usize)) {
            return self.value(builder, entry);
        }
        let first = self.value(builder, entries[0]);
        entries.iter().zip(0..).skip(1).fold(first, |other, (&entry, at)| {
            let entry = self.value(builder, entry);
            let at = self.value(builder, Mixed::Static(at));
            let is_it = builder.cmpi(IntPredicate::Eq, position, at);
            builder.select(is_it, entry, other)
        })
    }

    pub(super) fn lower_view(&self, rewriter: &mut Rewriter<'_>, op: Op, kind: MemRef) -> Outcome {
        let operands = rewriter.operands(op).to_vec();
        let result = rewriter.results(op).first().copied();
        if matches!(kind, MemRef::AssumeAlignment | MemRef::DistinctObjects | MemRef::MemorySpaceCast) {
            let same = operands.iter().map(|&memref| rewriter.converted(memref)).collect::<Outcome<Vec<_>>>()?;
            rewriter.replace_each(op, same);
            return Ok(());
        }
        let source = operands[0];
        let result = result.ok_or(Failure::GaveUp)?;
        let ty = rewriter.ty(result);
        let view = match kind {
            MemRef::Cast if rewriter.ty(source).is_unranked() && ty.is_unranked() => {
                return self.copy_descriptor(rewriter, op);
            }
            MemRef::Cast if rewriter.ty(source).is_unranked() => {
                let address = rewriter.converted(source)?[1];
                self.load_descriptor(rewriter, address, ty)?
            }
            MemRef::Reshape if ty.is_unranked() => return self.reshape_to_unranked(rewriter, op),
            _ => {
                let from = self.descriptor(rewriter, source)?;
                self.view_of(rewriter, op, kind, from)?
            }
        };
        let fields = self.fields_of(rewriter, &view, ty)?;
        rewriter.replace_each(op, [fields]);
        Ok(())
    }

    /// A poison value has no descriptor, and neither has its copy.
    fn copy_descriptor(&self, rewriter: &mut Rewriter<'_>, op: Op) -> Outcome {
        let source = rewriter.operand(op, 0);
        let fields = rewriter.converted(source)?;
        let null = rewriter.llvm_zero(Type::ptr());
        let bytes = self.descriptor_bytes(rewriter, fields[0]);
        let nothing = rewriter.zero(Type::i64());
        let is_missing = rewriter.llvm_icmp(IntPredicate::Eq, fields[1], null);
        let bytes = rewriter.select(is_missing, nothing, bytes);
        let copy = take_stack(rewriter, op, Type::i8(), bytes, self.types.layout.align_of(Type::i64()));
        rewriter.memmove(copy, fields[1], bytes);
        let copy = rewriter.llvm_select(is_missing, null, copy);
        rewriter.replace_each(op, [[fields[0], copy]]);
        Ok(())
    }

    fn view_of(&self, rewriter: &mut Rewriter<'_>, op: Op, kind: MemRef, from: Descriptor) -> Outcome<Descriptor> {
        let ty = rewriter.ty(rewriter.result(op));
        let operands = rewriter.operands(op).to_vec();
        let groups = rewriter.attr(op, "reassociation").map(views::reassociation).unwrap_or_default();
        Ok(match kind {
            MemRef::Cast => from,
            MemRef::SubView => {
                let slice = Slice::of(rewriter, op);
                let dropped = memref::SubView(op).dropped_dims(rewriter).ok_or(Failure::GaveUp)?;
                let offset = self.linearize(rewriter, from.offset, &slice.offsets, &from.strides);
                let strides: Vec<Mixed> = from
                    .strides
                    .iter()
                    .zip(slice.strides)
                    .map(|(&stride, step)| self.mul(rewriter, stride, step))
                    .collect();
                Descriptor {
                    offset,
                    sizes: without_dropped(&slice.sizes, &dropped),
                    strides: without_dropped(&strides, &dropped),
                    ..from
                }
            }
            MemRef::ReinterpretCast => {
                let Slice { offsets, sizes, strides } = Slice::of(rewriter, op);
                Descriptor { offset: offsets[0], sizes, strides, ..from }
            }
            MemRef::ExpandShape => {
                let sizes = views::mixed_list(rewriter, op, "output_shape", "static_output_shape");
                let mut strides = Vec::new();
                for (group, &unit) in groups.iter().zip(&from.strides) {
                    strides.extend(self.dense_strides(rewriter, &sizes[strides.len()..][..group.len()], unit));
                }
                strides.resize(sizes.len(), 1.into());
                Descriptor { sizes, strides, ..from }
            }
            MemRef::CollapseShape => {
                let (sizes, strides): (Vec<_>, Vec<_>) =
                    groups.iter().map(|group| self.collapse(rewriter, &from, group)).unzip();
                let strides =
                    if ty.layout().is_none() { self.dense_strides(rewriter, &sizes, 1.into()) } else { strides };
                Descriptor { sizes, strides, ..from }
            }
            MemRef::Transpose => {
                let order = memref::Transpose(op)
                    .permutation(rewriter)
                    .as_map()
                    .and_then(|map| map.as_projection())
                    .unwrap_or_default();
                let [sizes, strides] =
                    [&from.sizes, &from.strides].map(|list| order.iter().map(|&dim| list[dim]).collect());
                Descriptor { sizes, strides, ..from }
            }
            MemRef::View => {
                let aligned = rewriter.gep(from.aligned, Type::i8(), &[operands[1].into()], true);
                let sizes = Mixed::merge(ty.shape(), &operands[2..]);
                Descriptor { aligned, strides: self.dense_strides(rewriter, &sizes, 1.into()), sizes, ..from }
            }
            MemRef::Reshape => {
                let size = |(&size, dim)| match size {
                    DYNAMIC => {
                        let dim = self.value(rewriter, Mixed::Static(dim));
                        self.shape_entry(rewriter, operands[1], dim).map(Mixed::Dynamic)
                    }
                    _ => Ok(Mixed::Static(size)),
                };
                let sizes = ty.shape().iter().zip(0..).map(size).collect::<Outcome<Vec<_>>>()?;
                Descriptor { strides: self.dense_strides(rewriter, &sizes, 1.into()), sizes, ..from }
            }
            _ => return Err(Failure::GaveUp),
        })
    }

    /// The size of a group of dimensions, and the stride of the last of them whose size is not 1.
    fn collapse(&self, builder: &mut Builder<'_>, from: &Descriptor, group: &[usize]) -> (Mixed, Mixed) {
        group[1..].iter().fold((from.sizes[group[0]], from.strides[group[0]]), |(size, stride), &dim| {
            let stride = match from.sizes[dim] {
                Mixed::Static(1) => stride,
                Mixed::Static(_) => from.strides[dim],
                Mixed::Dynamic(own) => {
                    let [one, outer, inner] =
                        [1.into(), stride, from.strides[dim]].map(|entry| self.value(builder, entry));
                    let is_unit = builder.cmpi(IntPredicate::Eq, own, one);
                    builder.select(is_unit, outer, inner).into()
                }
            };
            (self.mul(builder, size, from.sizes[dim]), stride)
        })
    }

    fn shape_entry(&self, rewriter: &mut Rewriter<'_>, shape: Value, dim: Value) -> Outcome<Value> {
        let address = self.address(rewriter, shape, &[dim], true)?;
        let ty = self.stored(rewriter, rewriter.ty(shape).element())?;
        let size = rewriter.llvm_load(address, ty, None);
        Ok(rewriter.convert(size, self.types.index, true))
    }

    /// Fills a descriptor of a rank that is known only at run time, from its last dimension.
    fn reshape_to_unranked(&self, rewriter: &mut Rewriter<'_>, op: Op) -> Outcome {
        let source = rewriter.operand(op, 0);
        let shape = rewriter.operand(op, 1);
        let index = self.types.index;
        let from = self.descriptor(rewriter, source)?;
        let rank = self.descriptor(rewriter, shape)?.sizes[0];
        let [rank, zero, one] = [rank, 0.into(), 1.into()].map(|entry| self.value(rewriter, entry));
        let bytes = self.descriptor_bytes(rewriter, rank);
        let head = Type::structure(&[Type::ptr(), Type::ptr(), index]);
        let slot = rewriter.llvm_alloca(Type::i8(), bytes, self.types.layout.align_of(head));
        let head = rewriter.aggregate(head, &[from.allocated, from.aligned, zero]);
        rewriter.llvm_store(head, slot, None);

        let after = rewriter.split_block_after(op);
        let region = rewriter.parent_region(op).ok_or(Failure::GaveUp)?;
        let test = rewriter.add_block(region, &[index, index]);
        let body = rewriter.add_block(region, &[]);
        let (left, stride) = (rewriter.args(test)[0], rewriter.args(test)[1]);
        rewriter.replace_each(op, [[rank, slot]]);
        rewriter.br(test, &[rank, one]);
        rewriter.point = InsertPoint::End(test);
        let is_done = rewriter.cmpi(IntPredicate::Eq, left, zero);
        rewriter.cond_br(is_done, (after, &[]), (body, &[]));
        rewriter.point = InsertPoint::End(body);
        let dim = rewriter.subi(left, one);
        let size = self.shape_entry(rewriter, shape, dim)?;
        let stride_entry = rewriter.addi(left, rank);
        for (entry, value) in [(left, size), (stride_entry, stride)] {
            let address = self.entry_address(rewriter, slot, entry.into());
            rewriter.llvm_store(value, address, None);
        }
        let outer_stride = rewriter.muli(stride, size);
        rewriter.br(test, &[dim, outer_stride]);
        Ok(())
    }

    pub(super) fn type_cast(&self, rewriter: &mut Rewriter<'_>, op: Op) -> Outcome {
        let source = rewriter.operand(op, 0);
        let ty = rewriter.ty(rewriter.result(op));
        let allocated = self.descriptor(rewriter, source)?.allocated;
        let aligned = self.address(rewriter, source, &[], true)?;
        if !is_fully_static(ty) {
            return Err(Failure::GaveUp);
        }
        rewriter.replace_each(op, [[allocated, aligned]]);
        Ok(())
    }

    /// A cast between a memref and its descriptor, or from the address of one whose type says the rest.
    pub(super) fn lower_cast(&self, rewriter: &mut Rewriter<'_>, op: Op) -> Outcome {
        let (&[input], &[output]) = (rewriter.operands(op), rewriter.results(op)) else { return Err(Failure::GaveUp) };
        let (from, to) = (rewriter.ty(input), rewriter.ty(output));
        if from == Type::ptr() {
            return self.replace_by_address(rewriter, op, input, to);
        }
        if !(from.is_memref() || to.is_memref()) || self.stored(rewriter, from)? != self.stored(rewriter, to)? {
            return Err(Failure::GaveUp);
        }
        let packed = self.packed(rewriter, input)?;
        let fields = self.unpack(rewriter, to, packed);
        rewriter.replace_each(op, [fields]);
        Ok(())
    }
}
