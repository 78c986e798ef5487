//! LLVM's type for each type of core IR.

use mlirc_ir::{FloatKind, Op, Type, TypeKind};

use super::{Lowering, Refusable};
use crate::llvm::Ty;

/// LLVM takes time and memory for each word and each lane of a value.
const MAX_INTEGER_BITS: u32 = 1 << 16;
const MAX_LANES: i64 = 1 << 15;

impl Lowering<'_> {
    pub(super) fn ty(&self, ty: Type) -> Refusable<Ty> {
        if let Some(&known) = self.types.borrow().get(&ty) {
            return Ok(known);
        }
        let converted = self.convert_type(ty)?;
        self.types.borrow_mut().insert(ty, converted);
        Ok(converted)
    }

    pub(super) fn type_list(&self, types: &[Type]) -> Refusable<Vec<Ty>> {
        types.iter().map(|&ty| self.ty(ty)).collect()
    }

    /// What a function with these results returns: nothing, the one, or a struct of them.
    pub(super) fn returned_type(&self, results: &[Type]) -> Refusable<Ty> {
        match results {
            [] => Ok(self.code.void()),
            [one] => self.ty(*one),
            several => self.ty(Type::structure(several)),
        }
    }

    pub(super) fn result_type(&self, op: Op) -> Refusable<Ty> {
        self.ty(self.ir.ty(self.ir.result(op)))
    }

    /// Whether values of this float type are held as integers, because LLVM lacks it on some target.
    pub(super) fn is_emulated(&self, kind: FloatKind) -> bool {
        kind.bits() < 32 && !(kind == FloatKind::F16 && self.job.machine.has_half())
    }

    fn convert_type(&self, ty: Type) -> Refusable<Ty> {
        let (code, target) = (self.code, &self.job.machine.target);
        Ok(match ty.kind() {
            TypeKind::Int(bits @ 1..=MAX_INTEGER_BITS, _) => code.int(*bits),
            TypeKind::Int(..) => {
                return Err(format!("uses {ty}, but a compiled integer has 1 to {MAX_INTEGER_BITS} bits"));
            }
            TypeKind::Index => code.int(target.layout.index_bits),
            TypeKind::Float(kind) if self.is_emulated(*kind) => code.int(kind.bits()),
            TypeKind::Float(kind) => match kind.bits() {
                16 => code.half(),
                32 => code.float(),
                64 => code.double(),
                80 if self.job.machine.architecture() == "x86_64" => code.x87(),
                128 if self.job.machine.has_quad() => code.quad(),
                _ => return Err(format!("uses {ty}, which {} does not have", target.triple)),
            },
            TypeKind::Ptr(space) => code.pointer(*space),
            TypeKind::Vector { scalable, .. } if scalable.contains(&true) => {
                return Err(format!("uses {ty}, but scalable vectors cannot be compiled"));
            }
            TypeKind::Vector { shape, element, .. } => {
                let (&lanes, outer) = shape.split_last().unwrap_or((&1, &[]));
                if !(1..=MAX_LANES).contains(&lanes) {
                    return Err(format!("uses {ty}, but a compiled vector has 1 to {MAX_LANES} lanes"));
                }
                outer
                    .iter()
                    .rev()
                    .fold(code.vector(self.ty(*element)?, lanes as u32), |row, &count| code.array(row, count as u64))
            }
            TypeKind::Complex(part) => code.structure(&[self.ty(*part)?; 2], false),
            TypeKind::Struct { fields: Some(fields), packed, .. } => code.structure(&self.type_list(fields)?, *packed),
            TypeKind::Array(length, element) => code.array(self.ty(*element)?, *length),
            _ if ty == mlirc_dialects::llvm::token_type() => code.token(),
            _ => return Err(format!("uses the type {ty}, which has no machine form")),
        })
    }
}
