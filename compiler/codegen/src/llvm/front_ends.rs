//! The parts of LLVM that only the `llvm` dialect reaches.

use llvm_sys::core::*;

use super::{Code, Label, Ty, UNNAMED, Val, list};

impl Code<'_> {
    pub fn token(&self) -> Ty {
        unsafe { LLVMTokenTypeInContext(self.context) }
    }

    /// The declaration of the intrinsic `name`, whose suffix is for `types`.
    pub fn overloaded_intrinsic(&self, name: &str, types: &[Ty]) -> Val {
        unsafe {
            let id = LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len());
            LLVMGetIntrinsicDeclaration(self.module, id, list(types), types.len())
        }
    }

    /// A call, or an invoke if there are two `edges`.
    pub fn call_with_bundles(
        &self,
        (signature, callee): (Ty, Val),
        arguments: &[Val],
        edges: &[Label],
        bundles: &[(&str, Vec<Val>)],
    ) -> Val {
        unsafe {
            let create = |(tag, values): &(&str, Vec<Val>)| {
                LLVMCreateOperandBundle(tag.as_ptr().cast(), tag.len(), list(values), values.len() as u32)
            };
            let bundles: Vec<_> = bundles.iter().map(create).collect();
            let (builder, passed, count) = (self.builder, list(arguments), arguments.len() as u32);
            let (extra, extras) = (list(&bundles), bundles.len() as u32);
            let call = match *edges {
                [normal, unwind] => LLVMBuildInvokeWithOperandBundles(
                    builder, signature, callee, passed, count, normal, unwind, extra, extras, UNNAMED,
                ),
                _ => LLVMBuildCallWithOperandBundles(builder, signature, callee, passed, count, extra, extras, UNNAMED),
            };
            bundles.into_iter().for_each(|bundle| LLVMDisposeOperandBundle(bundle));
            call
        }
    }

    pub fn add_linker_options(&self, options: &[&str]) {
        unsafe {
            let texts: Vec<_> = options.iter().map(|option| LLVMValueAsMetadata(self.metadata_text(option))).collect();
            let node = LLVMMetadataAsValue(self.context, LLVMMDNodeInContext2(self.context, list(&texts), texts.len()));
            LLVMAddNamedMetadataOperand(self.module, c"llvm.linker.options".as_ptr(), node);
        }
    }
}
