//! Takes in the descriptor that other code gives for a tensor, whose type states a dense buffer that the
//! descriptor need not be. Its offset is honoured; its sizes and strides are tested by `runtime-c/dense.c`.

use mlirc_dialects::Build;
use mlirc_dialects::internal::FOREIGN_TENSORS;
use mlirc_dialects::llvm::LlvmBuild;
use mlirc_ir::{Builder, DYNAMIC, Ir, Op, Type, Value};
use mlirc_transform::conversion::Outcome;

use super::Lowering;

/// One such tensor.
#[derive(Clone, Copy)]
pub(super) struct Foreign {
    function: Op,
    role: &'static str,
    position: usize,
    ty: Type,
}

impl Foreign {
    /// `role` is "argument" or "result". A memref of another layout is what the source asked for.
    pub fn at(ir: &Ir, function: Op, role: &'static str, position: usize, ty: Type) -> Option<Foreign> {
        let is_listed = FOREIGN_TENSORS.get(ir, function).is_some_and(|listed| listed.contains(&(position as i64)));
        (is_listed && ty.layout().is_none()).then_some(Foreign { function, role, position, ty })
    }

    /// The type whose fields are all the entries of the descriptor.
    pub fn general_type(self) -> Type {
        let unknown = vec![DYNAMIC; self.ty.rank()];
        if self.ty.is_unranked() { self.ty } else { self.ty.with_shape(&unknown).with_strides(&unknown, DYNAMIC) }
    }
}

impl Lowering<'_> {
    /// From every entry of the descriptor to the fields of its type.
    pub(super) fn admit(&self, builder: &mut Builder<'_>, tensor: Foreign, entries: &[Value]) -> Outcome<Vec<Value>> {
        let ty = tensor.ty;
        if self.tests_descriptors {
            self.require_dense(builder, tensor, entries);
        }
        if ty.is_unranked() {
            return Ok(entries.to_vec());
        }
        let mut entries = entries.to_vec();
        let element = self.stored(builder, ty.element())?;
        entries[1] = builder.gep(entries[1], element, &[entries[2].into()], false);
        // A stride that does not count may be anything, but kernels step over neighbouring dimensions as one.
        let (sizes, strides) = entries[3..].split_at_mut(ty.rank());
        let dense = self.dense_strides(builder, &sizes.iter().map(|&size| size.into()).collect::<Vec<_>>(), 1.into());
        for (dim, &stride) in Type::row_major_strides(ty.shape()).iter().enumerate() {
            if stride == DYNAMIC {
                strides[dim] = self.value(builder, dense[dim]);
            }
        }
        Ok(self.fields_of_arguments(ty, &entries))
    }

    fn require_dense(&self, builder: &mut Builder<'_>, tensor: Foreign, entries: &[Value]) {
        let Foreign { function, role, position, ty } = tensor;
        if ty.rank() == 0 && !ty.is_unranked() {
            return;
        }
        let name = builder.symbol_name(function).expect("a function has a name").escape_debug();
        let subject = format!("{}: error: {role} #\0 of @{name}", self.location(builder.ir.loc(function)));
        let subject = self.runtime.string(builder, subject.as_bytes());
        let position = builder.int(position as i64, Type::i64());
        if ty.is_unranked() {
            let rank = builder.convert(entries[0], Type::i64(), true);
            let width = self.types.layout.index_bits / 8;
            let arguments = [subject, position, rank, builder.int(width.into(), Type::i64()), entries[1]];
            self.runtime.call(builder, "__mlirc_require_dense_unranked", &arguments, None);
            return;
        }
        let mut arguments = vec![subject, position, builder.int(ty.rank() as i64, Type::i64())];
        for (dim, &stated) in ty.shape().iter().enumerate() {
            arguments.push(builder.int(stated.max(-1), Type::i64()));
            arguments.extend([3 + dim, 3 + ty.rank() + dim].map(|at| builder.convert(entries[at], Type::i64(), true)));
        }
        self.runtime.call_variadic(builder, "__mlirc_require_dense", 3, &arguments);
    }
}
