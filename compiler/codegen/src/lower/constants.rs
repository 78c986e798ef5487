//! LLVM constants from attributes. Large data goes to LLVM as bytes, never element by element.

use std::sync::Arc;

use llvm_sys::LLVMOpcode::LLVMBitCast;
use mlirc_ir::{Attr, AttrKind, BigInt, Bytes, Dense, Type, TypeKind};

use super::{Lowering, Refusable};
use crate::llvm::Val;

/// From this size, LLVM is told only the bytes of an array and not its element type.
const RAW_BYTES: u64 = 4 << 10;
/// Parts of a constant that has to be spelled out one at a time.
const MAX_SPELLED_BYTES: u64 = 64 << 20;

/// Reads a dense constant as a stream of scalars; a splat repeats for ever, and other data ends in zeros.
struct Scalars<'d> {
    bytes: &'d [u8],
    scalar: Type,
    size: usize,
    repeats: bool,
    position: usize,
}

impl<'d> Scalars<'d> {
    fn new(dense: &Dense, bytes: &'d [u8]) -> Self {
        let scalar = dense.ty().element().complex_part().unwrap_or(dense.ty().element());
        Scalars {
            bytes,
            scalar,
            size: Dense::element_bytes(scalar).unwrap_or(1),
            repeats: dense.is_splat(),
            position: 0,
        }
    }

    fn next(&mut self) -> &'d [u8] {
        let start = if self.repeats { self.position % self.bytes.len() } else { self.position };
        self.position += self.size;
        self.bytes.get(start..start + self.size).unwrap_or_default()
    }
}

impl Lowering<'_> {
    pub(super) fn constant(&self, value: Attr, ty: Type) -> Refusable<Val> {
        let (code, converted) = (self.code, self.ty(ty)?);
        Ok(match (value.kind(), ty.kind()) {
            // In a wider type, `true` is 1.
            (AttrKind::Int(number, own), _) if own.bits() == Some(1) => {
                code.repeated(self.integer(&BigInt::from(u8::from(*number != BigInt::ZERO)), ty.element())?, converted)
            }
            (AttrKind::Int(number, _), _) => code.repeated(self.integer(number, ty.element())?, converted),
            (AttrKind::Float(bits, _), _) => {
                code.repeated(self.scalar_from_bytes(&bits.to_le_bytes(), 0, ty.element())?, converted)
            }
            (AttrKind::Str(bytes), _) => code.const_data(code.int(8), bytes),
            (AttrKind::Array(items), TypeKind::Array(_, element)) => {
                let items = items.iter().map(|&item| self.constant(item, *element)).collect::<Refusable<Vec<_>>>()?;
                code.const_array(self.ty(*element)?, &items)
            }
            (AttrKind::Array(items), TypeKind::Struct { fields: Some(fields), packed, .. }) => {
                let fields = items.iter().zip(fields).map(|(&item, &field)| self.constant(item, field));
                code.const_struct(&fields.collect::<Refusable<Vec<_>>>()?, *packed)
            }
            (AttrKind::Dense(dense), _) => {
                let bytes = dense_bytes(dense)?;
                if bytes.iter().all(|&byte| byte == 0) {
                    return Ok(code.zero(converted));
                }
                if self.job.machine.target.layout.size_of(ty).is_none_or(|size| size > MAX_SPELLED_BYTES) {
                    return Err(format!(
                        "has a constant of type {ty}, whose padded elements are limited to {MAX_SPELLED_BYTES} bytes"
                    ));
                }
                self.spell_out(&mut Scalars::new(dense, &bytes), ty)?
            }
            (AttrKind::Dialect { name: "llvm.zero", .. }, _) => code.zero(converted),
            (AttrKind::Dialect { name: "llvm.undef" | "llvm.poison" | "ub.poison", .. }, _) => code.undef(converted),
            _ => return Err(format!("has a value that is no constant of type {ty}")),
        })
    }

    /// The bytes that a global of type `ty` starts with, if they are many and need not be spelled out.
    pub(super) fn raw_contents(&self, value: Attr, ty: Type) -> Option<Arc<Bytes>> {
        let (layout, dense) = (&self.job.machine.target.layout, value.as_dense()?);
        let (bytes, size) = (dense_bytes(dense).ok()?, layout.size_of(ty)?);
        let scalar = Scalars::new(dense, &bytes).size;
        if size < RAW_BYTES || !self.is_unpadded(ty, scalar as u64) || bytes.iter().all(|&byte| byte == 0) {
            return None;
        }
        if !layout.big_endian && bytes.len() as u64 == size {
            return Some(bytes);
        }
        let mut data = if dense.is_splat() { bytes.repeat(size as usize / bytes.len()) } else { bytes.to_vec() };
        data.resize(size as usize, 0);
        if layout.big_endian {
            data.chunks_mut(scalar).for_each(<[u8]>::reverse);
        }
        Some(Arc::new(data.into()))
    }

    /// Whether `ty` lies in memory as scalars of `size` bytes with nothing between them.
    fn is_unpadded(&self, ty: Type, size: u64) -> bool {
        let size_of = |ty| self.job.machine.target.layout.size_of(ty);
        match ty.kind() {
            TypeKind::Array(_, element) | TypeKind::Complex(element) => self.is_unpadded(*element, size),
            TypeKind::Struct { fields: Some(fields), .. } => fields.iter().all(|&field| self.is_unpadded(field, size)),
            TypeKind::Vector { element, .. } => {
                element.bits().map(u64::from) == Some(8 * size)
                    && size_of(ty) == ty.element_count().map(|count| count as u64 * size)
            }
            _ => size_of(ty) == Some(size),
        }
    }

    fn spell_out(&self, scalars: &mut Scalars<'_>, ty: Type) -> Refusable<Val> {
        let code = self.code;
        let mut parts = |types: &mut dyn Iterator<Item = Type>| {
            types.map(|part| self.spell_out(scalars, part)).collect::<Refusable<Vec<_>>>()
        };
        Ok(match ty.kind() {
            TypeKind::Array(length, element) => {
                code.const_array(self.ty(*element)?, &parts(&mut (0..*length).map(|_| *element))?)
            }
            TypeKind::Struct { fields: Some(fields), packed, .. } => {
                code.const_struct(&parts(&mut fields.iter().copied())?, *packed)
            }
            TypeKind::Complex(part) => code.const_struct(&parts(&mut [*part; 2].into_iter())?, false),
            TypeKind::Vector { shape, element, .. } if shape.len() > 1 => {
                self.spell_out(scalars, Type::array(shape[0] as u64, Type::vector(&shape[1..], *element)))?
            }
            TypeKind::Vector { shape, element, .. } => {
                code.const_vector(&parts(&mut (0..*shape.first().unwrap_or(&1)).map(|_| *element))?)
            }
            _ => {
                let bytes = scalars.next();
                let negative = scalars.scalar.is_index() && bytes.last().is_some_and(|&top| top >= 0x80);
                self.scalar_from_bytes(bytes, if negative { 0xFF } else { 0 }, ty)?
            }
        })
    }

    fn integer(&self, number: &BigInt, ty: Type) -> Refusable<Val> {
        match i64::try_from(number) {
            Ok(small) => Ok(self.code.const_int(self.ty(ty)?, small)),
            Err(_) => {
                self.scalar_from_bytes(&number.to_signed_bytes_le(), if *number < BigInt::ZERO { 0xFF } else { 0 }, ty)
            }
        }
    }

    /// From little-endian `bytes`, cut or extended with `fill` to the width of `ty`.
    fn scalar_from_bytes(&self, bytes: &[u8], fill: u8, ty: Type) -> Refusable<Val> {
        let converted = self.ty(ty)?;
        let bits = self
            .job
            .machine
            .target
            .layout
            .bits_of(ty)
            .filter(|_| !ty.is_ptr())
            .ok_or_else(|| format!("has no number of type {ty}"))?;
        let word = |at: usize| {
            u64::from_le_bytes(std::array::from_fn(|byte| bytes.get(8 * at + byte).copied().unwrap_or(fill)))
        };
        let words: Vec<u64> = (0..bits.div_ceil(64) as usize).map(word).collect();
        Ok(self.code.cast(LLVMBitCast, self.code.const_words(self.code.int(bits), &words), converted))
    }
}

fn dense_bytes(dense: &Dense) -> Refusable<Arc<Bytes>> {
    let missing =
        || format!("uses the resource '{}', whose data is not in the file", dense.resource().unwrap_or_default());
    dense.has_data().then(|| dense.bytes()).ok_or_else(missing)
}
