//! Line tables and variables, which take a debugger or a profiler back to the source.

use std::ptr::{null, null_mut};

use llvm_sys::core::*;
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

/// A place in the front end's source: a local scope, a line and a column.
pub type Frame = (Val, u32, u32);

/// How a debugger shows a variable of ours.
#[derive(Clone, Copy)]
pub enum Encoding {
    Address = 1,
    Boolean = 2,
    Float = 4,
    Signed = 5,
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

    /// Enters a function that the front end has described.
    pub fn enter_subprogram(&mut self, function: Val, subprogram: Val) {
        unsafe {
            self.function = LLVMValueAsMetadata(subprogram);
            LLVMSetSubprogram(function, self.function);
        }
        self.set_position(None);
    }

    /// Gives the following instructions the first of `frames`, inlined through the others.
    pub fn set_frames(&self, frames: &[Frame]) {
        unsafe {
            let location = frames.iter().rev().fold(null_mut(), |caller, &(scope, line, column)| {
                LLVMDIBuilderCreateDebugLocation(self.code.context, line, column, LLVMValueAsMetadata(scope), caller)
            });
            LLVMSetCurrentDebugLocation2(self.code.builder, location);
        }
    }

    pub fn add_compile_unit(&self, unit: Val) {
        unsafe { LLVMAddNamedMetadataOperand(self.code.module, c"llvm.dbg.cu".as_ptr(), unit) }
    }

    pub fn describe_global(&self, global: Val, expression: Val) {
        unsafe { LLVMGlobalAddDebugInfo(global, LLVMValueAsMetadata(expression)) }
    }

    /// A variable of the current function. Arguments count from 1.
    pub fn add_variable(&self, name: &str, argument: Option<u32>, (ty, bits, encoding): (&str, u64, Encoding)) -> Val {
        unsafe {
            let (builder, scope, file) = (self.builder, self.function, LLVMDIScopeGetFile(self.function));
            let ty = LLVMDIBuilderCreateBasicType(builder, ty.as_ptr().cast(), ty.len(), bits, encoding as u32, 0);
            let (text, length, line) = (name.as_ptr().cast(), name.len(), LLVMDISubprogramGetLine(scope));
            let variable = match argument {
                Some(at) => {
                    LLVMDIBuilderCreateParameterVariable(builder, scope, text, length, at, file, line, ty, 0, 0)
                }
                None => LLVMDIBuilderCreateAutoVariable(builder, scope, text, length, file, line, ty, 0, 0, 0),
            };
            LLVMMetadataAsValue(self.code.context, variable)
        }
    }

    /// Says that from here `variable` has this value, or always has this address.
    pub fn record(&self, variable: Val, expression: Option<Val>, value: Val, is_address: bool) {
        unsafe {
            let expression = match expression {
                Some(expression) => LLVMValueAsMetadata(expression),
                None => LLVMDIBuilderCreateExpression(self.builder, null_mut(), 0),
            };
            let insert =
                if is_address { LLVMDIBuilderInsertDeclareRecordAtEnd } else { LLVMDIBuilderInsertDbgValueRecordAtEnd };
            let (location, block) = (LLVMGetCurrentDebugLocation2(self.code.builder), self.code.current_block());
            insert(self.builder, value, LLVMValueAsMetadata(variable), expression, location, block);
        }
    }

    pub fn record_label(&self, label: Val) {
        unsafe {
            let (location, block) = (LLVMGetCurrentDebugLocation2(self.code.builder), self.code.current_block());
            LLVMDIBuilderInsertLabelAtEnd(self.builder, LLVMValueAsMetadata(label), location, block);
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
