//! Lowers the ops that read and write elements, one at a time or as vectors.

use mlirc_dialects::llvm::{self, AtomicOp, LlvmBuild, Ordering};
use mlirc_dialects::memref::{self, AtomicKind, MemRef};
use mlirc_dialects::vector::Vector;
use mlirc_dialects::{Build, arith};
use mlirc_ir::{Attr, Builder, Ir, Mixed, Op, Type, Value};
use mlirc_transform::conversion::{Failure, Outcome, Rewriter};

use super::Lowering;

fn is_nontemporal(ir: &Ir, op: Op) -> Option<Attr> {
    ir.attr(op, "nontemporal").filter(|flag| flag.as_bool() == Some(true)).map(|_| Attr::unit())
}

impl Lowering<'_> {
    /// The address of an element. An access is `inbounds` unless a mask may keep it from happening.
    pub(super) fn address(
        &self,
        rewriter: &mut Rewriter<'_>,
        memref: Value,
        indices: &[Value],
        inbounds: bool,
    ) -> Outcome<Value> {
        let ty = rewriter.ty(memref);
        let descriptor = self.descriptor(rewriter, memref)?;
        let indices: Vec<Mixed> = indices.iter().map(|&index| index.into()).collect();
        let position = match super::buffers::tiled_position(ty) {
            Some((position, _)) => self.evaluate(rewriter, position, &indices),
            None => self.linearize(rewriter, descriptor.offset, &indices, &descriptor.strides),
        };
        let element = self.stored(rewriter, ty.element())?;
        Ok(if position == Mixed::Static(0) {
            descriptor.aligned
        } else {
            rewriter.gep(descriptor.aligned, element, &[position], inbounds)
        })
    }

    /// The address that operand groups `group` and the next give, and its alignment.
    fn place(&self, rewriter: &mut Rewriter<'_>, op: Op, group: usize, inbounds: bool) -> Outcome<(Value, u64)> {
        let memref = rewriter.operand_group(op, group)[0];
        let indices = rewriter.operand_group(op, group + 1).to_vec();
        let promised = rewriter.attr(op, "alignment").and_then(Attr::as_i64).map(|bytes| bytes as u64);
        let natural = self.types.access_alignment(self.stored(rewriter, rewriter.ty(memref).element())?);
        Ok((self.address(rewriter, memref, &indices, inbounds)?, promised.unwrap_or(natural)))
    }

    pub(super) fn lower_access(&self, rewriter: &mut Rewriter<'_>, op: Op, kind: MemRef) -> Outcome {
        let operands = rewriter.operands(op).to_vec();
        let group = match kind {
            MemRef::Load | MemRef::Prefetch => 0,
            MemRef::CompareExchange => 2,
            _ => 1,
        };
        let (address, alignment) = self.place(rewriter, op, group, kind != MemRef::Prefetch)?;
        let results = match kind {
            MemRef::Load
                if let ty = rewriter.ty(rewriter.result(op))
                    && ty.is_memref() =>
            {
                vec![self.load_fields(rewriter, address, ty, None)?]
            }
            MemRef::Load => {
                let ty = rewriter.ty(rewriter.result(op));
                vec![vec![load(rewriter, op, address, ty, alignment)]]
            }
            MemRef::Store => {
                let value = self.packed(rewriter, operands[0])?;
                store(rewriter, op, value, address, alignment);
                Vec::new()
            }
            MemRef::Prefetch => {
                let hint = memref::Prefetch(op);
                let is_set = |flag: Attr| flag.as_bool() == Some(true);
                let write = is_set(hint.isWrite(rewriter));
                let data = is_set(hint.isDataCache(rewriter));
                let locality = hint.localityHint(rewriter).as_i64().unwrap_or(0) as i32;
                rewriter.llvm_prefetch(address, write, locality, data);
                Vec::new()
            }
            _ if !matches!(rewriter.ty(operands[0]).bits(), Some(8 | 16 | 32 | 64)) => return Err(Failure::GaveUp),
            MemRef::AtomicRmw => {
                let kind =
                    atomic_op(AtomicKind::from_attr(memref::AtomicRmw(op).kind(rewriter))).ok_or(Failure::GaveUp)?;
                vec![vec![rewriter.llvm_atomic_rmw(kind, address, operands[0], Ordering::AcqRel)]]
            }
            _ => {
                let ty = rewriter.ty(operands[0]);
                let [expected, value] =
                    [0, 1].map(|at| bitcast(rewriter, operands[at], Type::int(ty.bits().unwrap_or(0))));
                let (old, stored) = rewriter.cmpxchg(address, expected, value, Ordering::AcqRel, Ordering::Monotonic);
                vec![vec![bitcast(rewriter, old, ty)], vec![stored]]
            }
        };
        rewriter.replace_each(op, results);
        Ok(())
    }

    pub(super) fn lower_vector_access(&self, rewriter: &mut Rewriter<'_>, op: Op, kind: Vector) -> Outcome {
        use Vector::*;
        let operands = rewriter.operands(op).to_vec();
        if kind == TypeCast {
            return self.type_cast(rewriter, op);
        }
        let is_store = matches!(kind, Store | MaskedStore | CompressStore | Scatter);
        if !is_store && !matches!(kind, Load | MaskedLoad | ExpandLoad | Gather) {
            return Err(Failure::GaveUp);
        }
        // What is stored, or else what the lanes that are masked off get.
        let group = usize::from(kind == Store);
        let from_end = |count: usize| operands[operands.len() - count];
        let given = match kind {
            Load => None,
            Store => Some(operands[0]),
            _ => Some(from_end(1)),
        };
        let ty = rewriter.ty(given.unwrap_or_else(|| rewriter.result(op)));
        let (mut address, alignment) = self.place(rewriter, op, group, matches!(kind, Load | Store))?;
        // LLVM packs the lanes of a vector to the bit, but each element of a memref takes whole bytes.
        let element = rewriter.ty(operands[group]).element();
        let lane = if element.is_int() && element.bits() < Some(8) { Type::i8() } else { ty.element() };
        let given = given.map(|value| rewriter.convert(value, lane, false));
        if matches!(kind, Gather | Scatter) {
            let mut offsets = from_end(3);
            if let Some(&stride) =
                self.descriptor(rewriter, operands[0])?.strides.last().filter(|&&stride| stride != Mixed::Static(1))
            {
                let stride = self.value(rewriter, stride);
                let wide = rewriter.convert(offsets, self.types.index, true);
                let ty = rewriter.ty(wide);
                let strides = rewriter.simple(Broadcast.def(), &[stride], ty);
                offsets = rewriter.muli(wide, strides);
            }
            address = rewriter.gep(address, lane, &[offsets.into()], false);
        }
        let mut loaded = None;
        match (kind, given) {
            (_, None) => loaded = Some(load(rewriter, op, address, ty.with_element(lane), alignment)),
            (Store, Some(value)) => store(rewriter, op, value, address, alignment),
            (MaskedStore, Some(value)) => rewriter.llvm_masked_store(value, address, from_end(2), alignment),
            (CompressStore, Some(value)) => rewriter.llvm_compress_store(value, address, from_end(2)),
            (Scatter, Some(value)) => rewriter.llvm_scatter(value, address, from_end(2), alignment),
            (MaskedLoad, Some(other)) => {
                loaded = Some(rewriter.llvm_masked_load(address, from_end(2), other, alignment))
            }
            (ExpandLoad, Some(other)) => loaded = Some(rewriter.llvm_expand_load(address, from_end(2), other)),
            (_, Some(other)) => loaded = Some(rewriter.llvm_gather(address, from_end(2), other, alignment)),
        }
        let loaded = loaded.map(|value| rewriter.convert(value, ty.element(), false));
        rewriter.replace(op, loaded.as_slice());
        Ok(())
    }
}

fn load(builder: &mut Builder<'_>, op: Op, address: Value, ty: Type, alignment: u64) -> Value {
    let alignment = Some(Attr::i64(alignment as i64));
    let nontemporal = is_nontemporal(builder, op);
    llvm::Load::build(builder, address, ty, alignment, None, nontemporal, None, None, None).result(builder)
}

fn store(builder: &mut Builder<'_>, op: Op, value: Value, address: Value, alignment: u64) {
    let alignment = Some(Attr::i64(alignment as i64));
    let nontemporal = is_nontemporal(builder, op);
    llvm::Store::build(builder, value, address, alignment, None, nontemporal, None, None);
}

fn bitcast(builder: &mut Builder<'_>, value: Value, ty: Type) -> Value {
    if builder.ty(value) == ty { value } else { builder.simple(arith::Bitcast::def(), &[value], ty) }
}

fn atomic_op(kind: AtomicKind) -> Option<AtomicOp> {
    use AtomicKind::*;
    Some(match kind {
        AddF => AtomicOp::FAdd,
        AddI => AtomicOp::Add,
        AndI => AtomicOp::And,
        Assign => AtomicOp::Xchg,
        MaximumF => AtomicOp::FMaximum,
        MaxNumF => AtomicOp::FMax,
        MaxS => AtomicOp::Max,
        MaxU => AtomicOp::UMax,
        MinimumF => AtomicOp::FMinimum,
        MinNumF => AtomicOp::FMin,
        MinS => AtomicOp::Min,
        MinU => AtomicOp::UMin,
        OrI => AtomicOp::Or,
        XorI => AtomicOp::Xor,
        MulF | MulI => return None,
    })
}
