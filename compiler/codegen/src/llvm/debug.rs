//! Line tables, which take a debugger or a profiler back to the `.mlir` file.

use std::ptr::{null, null_mut};

use llvm_sys::core::LLVMSetCurrentDebugLocation2;
use llvm_sys::debuginfo::*;
use llvm_sys::prelude::*;
use mlirc_ir::Position;

use super::{Code, Val};

pub struct DebugInfo<'c> {
    code: &'c Code<'c>,
    builder: LLVMDIBuilderRef,
    optimized: bool,
    function: LLVMMetadataRef,
}

impl<'c> DebugInfo<'c> {
    pub fn new(code: &'c Code<'c>, main_file: &str, optimized: bool) -> DebugInfo<'c> {
        const PRODUCER: &str = concat!("mlirc ", env!("CARGO_PKG_VERSION"));
        code.add_module_flag("Debug Info Version", 3);
        code.add_module_flag("Dwarf Version", 4);
        unsafe {
            let info = DebugInfo { code, builder: LLVMCreateDIBuilder(code.module), optimized, function: null_mut() };
            let (language, kind) =
                (LLVMDWARFSourceLanguage::LLVMDWARFSourceLanguageC, LLVMDWARFEmissionKind::LLVMDWARFEmissionKindFull);
            let (file, producer) = (info.file(main_file), PRODUCER.as_ptr().cast());
            LLVMDIBuilderCreateCompileUnit(
                info.builder,
                language,
                file,
                producer,
                PRODUCER.len(),
                optimized.into(),
                null(),
                0,
                0,
                null(),
                0,
                kind,
                0,
                0,
                0,
                null(),
                0,
                null(),
                0,
            );
            info
        }
    }

    /// The name stays as it was given, with no folder, so that the output is the same anywhere.
    /// GNU as also refuses a `.file` with a folder before DWARF 5.
    fn file(&self, name: &str) -> LLVMMetadataRef {
        unsafe { LLVMDIBuilderCreateFile(self.builder, name.as_ptr().cast(), name.len(), c"".as_ptr(), 0) }
    }

    pub fn enter_function(&mut self, function: Val, name: &str, at: Position<'_>) {
        let (file, line) = (self.file(at.file), at.line as u32);
        unsafe {
            let ty = LLVMDIBuilderCreateSubroutineType(self.builder, file, null_mut(), 0, LLVMDIFlagZero);
            self.function = LLVMDIBuilderCreateFunction(
                self.builder,
                file,
                name.as_ptr().cast(),
                name.len(),
                null(),
                0,
                file,
                line,
                ty,
                0,
                1,
                line,
                LLVMDIFlagZero,
                self.optimized.into(),
            );
            LLVMSetSubprogram(function, self.function);
        }
        self.set_position(Some(at));
    }

    /// Gives the following instructions this position; `None` is line 0, which debuggers step over.
    pub fn set_position(&self, at: Option<Position<'_>>) {
        unsafe {
            let other_file = at.map(|at| self.file(at.file)).filter(|&file| file != LLVMDIScopeGetFile(self.function));
            let scope = other_file.map_or(self.function, |file| {
                LLVMDIBuilderCreateLexicalBlockFile(self.builder, self.function, file, 0)
            });
            let (line, column) = at.map_or((0, 0), |at| (at.line as u32, at.column as u32));
            let location = LLVMDIBuilderCreateDebugLocation(self.code.context, line, column, scope, null_mut());
            LLVMSetCurrentDebugLocation2(self.code.builder, location);
        }
    }

    pub fn leave_function(&self) {
        unsafe { LLVMSetCurrentDebugLocation2(self.code.builder, null_mut()) }
    }
}

impl Drop for DebugInfo<'_> {
    fn drop(&mut self) {
        unsafe {
            LLVMDIBuilderFinalize(self.builder);
            LLVMDisposeDIBuilder(self.builder);
        }
    }
}
