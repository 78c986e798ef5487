//! A memref as two pointers and its offset, sizes and strides, and the forms that this takes.

use mlirc_dialects::llvm::LlvmBuild;
use mlirc_dialects::{Build, arith, views};
use mlirc_ir::{Attr, Builder, DYNAMIC, Diagnostic, Mixed, OpDef, Type, Value};
use mlirc_transform::conversion::{Outcome, Rewriter};

use super::Lowering;
use super::runtime::entry_slot;

#[derive(Clone)]
pub(super) struct Descriptor {
    /// What `free` takes.
    pub allocated: Value,
    /// Where the offset counts from.
    pub aligned: Value,
    pub offset: Mixed,
    pub sizes: Vec<Mixed>,
    pub strides: Vec<Mixed>,
}

/// What a ranked type says of the offset, then the sizes, then the strides.
pub(super) fn static_entries(ty: Type) -> Vec<i64> {
    let (strides, offset) = ty.strides_and_offset().unwrap_or_else(|| (vec![DYNAMIC; ty.rank()], 0));
    [&[offset], ty.shape(), &strides].concat()
}

impl Descriptor {
    /// The pointers, and entries in the order of [`static_entries`].
    fn new(allocated: Value, aligned: Value, entries: &[Mixed]) -> Descriptor {
        let (sizes, strides) = entries[1..].split_at(entries.len() / 2);
        Descriptor { allocated, aligned, offset: entries[0], sizes: sizes.to_vec(), strides: strides.to_vec() }
    }

    /// From the [`super::Types::fields`] of its type.
    pub fn from_fields(ty: Type, fields: &[Value]) -> Descriptor {
        Descriptor::new(fields[0], fields[1], &Mixed::merge(&static_entries(ty), &fields[2..]))
    }

    fn entries(&self) -> Vec<Mixed> {
        [&[self.offset], &self.sizes[..], &self.strides].concat()
    }
}

/// Where each of [`static_entries`] is in the descriptor's struct.
fn positions(rank: usize) -> impl Iterator<Item = Vec<i64>> {
    std::iter::once(vec![2])
        .chain([3, 4].into_iter().flat_map(move |list| (0..rank as i64).map(move |dim| vec![list, dim])))
}

pub(super) fn is_fully_static(ty: Type) -> bool {
    ty.is_memref() && !ty.is_unranked() && !static_entries(ty).contains(&DYNAMIC)
}

impl Lowering<'_> {
    pub(super) fn stored(&self, builder: &Builder<'_>, ty: Type) -> Outcome<Type> {
        Ok(self.types.stored(ty).map_err(|reason| Diagnostic::error(builder.loc, reason))?)
    }

    pub(super) fn size_of(&self, builder: &Builder<'_>, ty: Type) -> Outcome<i64> {
        let size = self.types.layout.size_of(self.stored(builder, ty)?).and_then(|size| i64::try_from(size).ok());
        Ok(size.ok_or_else(|| Diagnostic::error(builder.loc, format!("{ty} has no size in memory")))?)
    }

    pub(super) fn value(&self, builder: &mut Builder<'_>, entry: Mixed) -> Value {
        match entry {
            Mixed::Static(number) => builder.int(number, self.types.index),
            Mixed::Dynamic(value) => value,
        }
    }

    /// Addresses within a buffer do not overflow, and LLVM needs to know that to widen and vectorise.
    fn exact(&self, builder: &mut Builder<'_>, def: &'static OpDef, a: Mixed, b: Mixed) -> Mixed {
        let (a, b) = (self.value(builder, a), self.value(builder, b));
        let op = builder.insert(
            def,
            mlirc_ir::NewOp::new(&[a, b], &[self.types.index])
                .attr("overflowFlags", Attr::dialect("arith.overflow", "nsw")),
        );
        builder.result(op).into()
    }

    pub(super) fn add(&self, builder: &mut Builder<'_>, a: Mixed, b: Mixed) -> Mixed {
        match (a.known(builder), b.known(builder)) {
            (Some(a), Some(b)) if views::plus(a, b) != DYNAMIC => Mixed::Static(a + b),
            (Some(0), _) => b,
            (_, Some(0)) => a,
            _ => self.exact(builder, arith::AddI::def(), a, b),
        }
    }

    pub(super) fn mul(&self, builder: &mut Builder<'_>, a: Mixed, b: Mixed) -> Mixed {
        match (a.known(builder).unwrap_or(DYNAMIC), b.known(builder).unwrap_or(DYNAMIC)) {
            (a, b) if views::times(a, b) != DYNAMIC => Mixed::Static(views::times(a, b)),
            (1, _) => b,
            (_, 1) => a,
            _ => self.exact(builder, arith::MulI::def(), a, b),
        }
    }

    /// The strides of `sizes` in row-major order, when the last is `unit`.
    pub(super) fn dense_strides(&self, builder: &mut Builder<'_>, sizes: &[Mixed], unit: Mixed) -> Vec<Mixed> {
        let mut strides = vec![unit; sizes.len()];
        for dim in (1..sizes.len()).rev() {
            strides[dim - 1] = self.mul(builder, strides[dim], sizes[dim]);
        }
        strides
    }

    /// `start` plus the product of each index with its stride.
    pub(super) fn linearize(
        &self,
        builder: &mut Builder<'_>,
        start: Mixed,
        indices: &[Mixed],
        strides: &[Mixed],
    ) -> Mixed {
        indices.iter().zip(strides).fold(start, |sum, (&index, &stride)| {
            let term = self.mul(builder, index, stride);
            self.add(builder, sum, term)
        })
    }

    /// Of an unranked memref, only the pointers and the offset.
    pub(super) fn descriptor(&self, rewriter: &mut Rewriter<'_>, memref: Value) -> Outcome<Descriptor> {
        let ty = rewriter.ty(memref);
        let fields = rewriter.converted(memref)?;
        if ty.is_unranked() {
            return self.load_descriptor(rewriter, fields[1], ty.with_shape(&[]).with_strides(&[], DYNAMIC));
        }
        Ok(Descriptor::from_fields(ty, &fields))
    }

    pub(super) fn load_descriptor(&self, builder: &mut Builder<'_>, address: Value, ty: Type) -> Outcome<Descriptor> {
        let fields = self.load_fields(builder, address, ty, None)?;
        Ok(Descriptor::from_fields(ty, &fields))
    }

    /// The fields of `descriptor` as a value of type `ty`. For an unranked type it is put in a slot of the frame.
    pub(super) fn fields_of(
        &self,
        builder: &mut Builder<'_>,
        descriptor: &Descriptor,
        ty: Type,
    ) -> Outcome<Vec<Value>> {
        if !ty.is_unranked() {
            let open = descriptor.entries().into_iter().zip(static_entries(ty)).filter(|entry| entry.1 == DYNAMIC);
            return Ok([descriptor.allocated, descriptor.aligned]
                .into_iter()
                .chain(open.map(|entry| self.value(builder, entry.0)))
                .collect());
        }
        let packed = self.pack_descriptor(builder, descriptor)?;
        let rank = self.value(builder, Mixed::Static(descriptor.sizes.len() as i64));
        let slot = entry_slot(builder, builder.ty(packed));
        builder.llvm_store(packed, slot, None);
        Ok(vec![rank, slot])
    }

    /// Every entry, as upstream's calling convention passes them.
    pub(super) fn expand(&self, builder: &mut Builder<'_>, ty: Type, fields: &[Value]) -> Vec<Value> {
        if !ty.is_memref() || ty.is_unranked() {
            return fields.to_vec();
        }
        let entries = Descriptor::from_fields(ty, fields).entries().into_iter().map(|entry| self.value(builder, entry));
        fields[..2].iter().copied().chain(entries).collect()
    }

    fn pack_descriptor(&self, builder: &mut Builder<'_>, descriptor: &Descriptor) -> Outcome<Value> {
        let rank = descriptor.sizes.len();
        let ty = self.stored(builder, Type::memref(&vec![DYNAMIC; rank], Type::i8()))?;
        let pointers = builder.aggregate(ty, &[descriptor.allocated, descriptor.aligned]);
        Ok(descriptor.entries().into_iter().zip(positions(rank)).fold(pointers, |packed, (entry, position)| {
            let entry = self.value(builder, entry);
            builder.insert_value(packed, entry, &position)
        }))
    }

    /// The one value of the [`super::Types::stored`] type.
    pub(super) fn pack(&self, builder: &mut Builder<'_>, ty: Type, fields: &[Value]) -> Outcome<Value> {
        match ty {
            _ if !ty.is_memref() => Ok(fields[0]),
            _ if ty.is_unranked() => Ok(builder.aggregate(self.stored(builder, ty)?, fields)),
            _ => self.pack_descriptor(builder, &Descriptor::from_fields(ty, fields)),
        }
    }

    pub(super) fn packed(&self, rewriter: &mut Rewriter<'_>, value: Value) -> Outcome<Value> {
        let ty = rewriter.ty(value);
        let fields = rewriter.converted(value)?;
        self.pack(rewriter, ty, &fields)
    }

    /// The inverse of [`Self::pack`].
    pub(super) fn unpack(&self, builder: &mut Builder<'_>, ty: Type, packed: Value) -> Vec<Value> {
        if !ty.is_memref() {
            return vec![packed];
        }
        let entries = if ty.is_unranked() { Vec::new() } else { static_entries(ty) };
        let open = positions(ty.rank()).zip(entries).filter(|entry| entry.1 == DYNAMIC).map(|entry| entry.0);
        [vec![0], vec![1]].into_iter().chain(open).map(|position| builder.extract_value(packed, &position)).collect()
    }

    /// The fields of a value of type `ty` that is in memory.
    pub(super) fn load_fields(
        &self,
        builder: &mut Builder<'_>,
        address: Value,
        ty: Type,
        alignment: Option<u64>,
    ) -> Outcome<Vec<Value>> {
        let packed = builder.llvm_load(address, self.stored(builder, ty)?, alignment);
        Ok(self.unpack(builder, ty, packed))
    }

    /// The address of entry number `entry` of [`static_entries`] in a descriptor of any rank.
    pub(super) fn entry_address(&self, builder: &mut Builder<'_>, descriptor: Value, entry: Mixed) -> Value {
        let entries = builder.gep(descriptor, Type::ptr(), &[2.into()], true);
        builder.gep(entries, self.types.index, &[entry], true)
    }

    /// The size of a descriptor in bytes, as an `i64`.
    pub(super) fn descriptor_bytes(&self, builder: &mut Builder<'_>, rank: Value) -> Value {
        let layout = &self.types.layout;
        let rank = builder.convert(rank, Type::i64(), false);
        let (pointer, index) = (i64::from(layout.pointer_bits / 8), i64::from(layout.index_bits / 8));
        // The last pointer's worth holds the offset and any padding.
        let head = builder.int(3 * pointer, Type::i64());
        let each = builder.int(2 * index, Type::i64());
        let lists = builder.muli(rank, each);
        builder.addi(head, lists)
    }
}
