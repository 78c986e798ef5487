//! What each type becomes in core IR.

use mlirc_dialects::{asynchronous, eh, llvm, vector};
use mlirc_ir::{DYNAMIC, DataLayout, Type, TypeKind};

use super::descriptor::static_entries;

/// An `!eh.error`, as `struct mlirc_error` of the runtime: the site (null for no error), the code, the details.
pub fn error_struct() -> Type {
    Type::structure(&[Type::ptr(), Type::i32(), Type::array(eh::MAX_DETAILS as u64, Type::i64())])
}

pub struct Types {
    pub layout: DataLayout,
    pub index: Type,
}

impl Types {
    pub fn new(layout: DataLayout) -> Types {
        Types { index: layout.index_type(), layout }
    }

    /// The type of a value in memory or as a result. That of a memref is its descriptor.
    pub fn stored(&self, ty: Type) -> Result<Type, String> {
        Ok(match ty.kind() {
            TypeKind::Index => self.index,
            TypeKind::Int(bits, _) if !ty.is_signless_int() => Type::int(*bits),
            TypeKind::Int(..)
            | TypeKind::Float(_)
            | TypeKind::Ptr(_)
            | TypeKind::Struct { .. }
            | TypeKind::Array(..) => ty,
            TypeKind::Complex(part) => Type::structure(&[self.stored(*part)?; 2]),
            TypeKind::Vector { .. } if vector::is_scalable(ty) => {
                return Err(format!("{ty} is scalable, and mlirc compiles only vectors of fixed length"));
            }
            TypeKind::Vector { shape, element, .. } => {
                let (lanes, outer) = shape.split_last().unwrap_or((&1, &[]));
                outer
                    .iter()
                    .rev()
                    .fold(Type::vector(&[*lanes], self.stored(*element)?), |row, &count| Type::array(count as u64, row))
            }
            TypeKind::MemRef { shape, .. } => {
                let per_dim = Type::array(shape.len() as u64, self.index);
                Type::structure(
                    &[Type::ptr(), Type::ptr(), self.index, per_dim, per_dim][..if shape.is_empty() { 3 } else { 5 }],
                )
            }
            TypeKind::UnrankedMemRef { .. } => Type::structure(&[self.index, Type::ptr()]),
            TypeKind::Function { .. } => Type::ptr(),
            // No op looks inside a tuple, so only C sees this.
            TypeKind::Tuple(parts) => {
                let buffer = |part: Type| match part.kind() {
                    TypeKind::Tensor { .. } => Type::memref(part.shape(), part.element()),
                    _ => part,
                };
                Type::structure(&parts.iter().map(|&part| self.stored(buffer(part))).collect::<Result<Vec<_>, _>>()?)
            }
            TypeKind::None => Type::structure(&[]),
            _ if ty == llvm::token_type() => ty,
            _ if asynchronous::is_handle(ty) => Type::ptr(),
            _ if ty == eh::error_type() => error_struct(),
            _ => return Err(format!("a value of type {ty} cannot be compiled")),
        })
    }

    /// The values that stand for one inside a function. A memref has only those that its type leaves open.
    pub(super) fn fields(&self, ty: Type) -> Result<Vec<Type>, String> {
        self.spread(ty, |entry| entry == DYNAMIC)
    }

    /// The arguments that stand for one in upstream's calling convention.
    pub(super) fn arguments(&self, ty: Type) -> Result<Vec<Type>, String> {
        self.spread(ty, |_| true)
    }

    fn spread(&self, ty: Type, is_passed: fn(i64) -> bool) -> Result<Vec<Type>, String> {
        Ok(match ty.kind() {
            TypeKind::MemRef { .. } => {
                let entries = static_entries(ty).into_iter().filter(|&entry| is_passed(entry));
                [Type::ptr(); 2].into_iter().chain(entries.map(|_| self.index)).collect()
            }
            TypeKind::UnrankedMemRef { .. } => vec![self.index, Type::ptr()],
            _ => vec![self.stored(ty)?],
        })
    }

    /// What an access to a value of core type `ty` counts on: a view may put a vector at any element.
    pub(super) fn access_alignment(&self, ty: Type) -> u64 {
        match ty.kind() {
            TypeKind::Array(_, element) | TypeKind::Vector { element, .. } => self.access_alignment(*element),
            _ => self.layout.align_of(ty).unwrap_or(1),
        }
    }
}
