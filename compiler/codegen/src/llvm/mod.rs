//! LLVM's C API as safe methods on untyped values.
//!
//! inkwell gives scalars and vectors different Rust types, while an op here means the same on both.
//! Every handle that a [`Code`] returns lives as long as its module, and is only ever handed back to
//! the same `Code`; that, and operands that the verifier has checked, make the calls sound.
#![allow(unsafe_code)]

mod debug;
mod front_ends;
pub mod subtarget;

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_void};
use std::iter::successors;
use std::marker::PhantomData;
use std::path::Path;
use std::ptr::null_mut;
use std::sync::OnceLock;

pub use debug::{DebugInfo, Encoding};
use inkwell::module::Module;
use inkwell::targets::{FileType, TargetMachine};
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::target_machine::{LLVMCodeGenFileType, LLVMTargetMachineEmitToFile};
use llvm_sys::transforms::pass_builder::{
    LLVMCreatePassBuilderOptions, LLVMDisposePassBuilderOptions, LLVMRunPassesOnFunction,
};
use llvm_sys::*;
use mlirc_ir::FxHashMap;

pub type Val = LLVMValueRef;
pub type Ty = LLVMTypeRef;
pub type Label = LLVMBasicBlockRef;

const UNNAMED: *const c_char = c"".as_ptr();

/// Where an attribute goes on a function or a call.
pub const ON_FUNCTION: u32 = LLVMAttributeFunctionIndex;
pub const ON_RESULT: u32 = LLVMAttributeReturnIndex;
pub const fn on_argument(number: usize) -> u32 {
    number as u32 + 1
}

pub fn llvm_version() -> String {
    let (major, minor, patch) = inkwell::support::get_llvm_version();
    format!("{major}.{minor}.{patch}")
}

fn present<T>(pointer: *mut T) -> Option<*mut T> {
    (!pointer.is_null()).then_some(pointer)
}

/// These settings are the process's.
pub fn set_options() {
    let words = [
        c"mlirc",
        // The register coalescer revisits a value with over a hundred definitions up to 256 times, which makes it the
        // slowest pass on a very long function.
        c"-large-interval-freq-threshold=32",
        // On 32-bit Arm, LLVM 22 can merge loads of three lanes with a step of four, and then steps by three.
        c"-arm-load-store-opt=false",
    ]
    .map(CStr::as_ptr);
    unsafe { llvm_sys::support::LLVMParseCommandLineOptions(words.len() as i32, words.as_ptr(), c"".as_ptr()) }
}

/// LLVM cannot recover from some errors; `report` is then called with its message and must not return.
pub fn on_fatal_error(report: fn(&str) -> !) {
    static REPORT: OnceLock<fn(&str) -> !> = OnceLock::new();
    extern "C" fn handle(message: *const c_char) {
        if let Some(report) = REPORT.get() {
            report(&unsafe { CStr::from_ptr(message) }.to_string_lossy());
        }
    }
    if REPORT.set(report).is_ok() {
        unsafe { error_handling::LLVMInstallFatalErrorHandler(Some(handle)) }
    }
}

fn take_message(message: *mut c_char) -> String {
    if message.is_null() {
        return String::new();
    }
    let text = unsafe { CStr::from_ptr(message) }.to_string_lossy().into_owned();
    unsafe { LLVMDisposeMessage(message) };
    text
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "")).expect("no zero is left")
}

/// A module being built, and a place in it.
pub struct Code<'m> {
    context: LLVMContextRef,
    module: LLVMModuleRef,
    builder: LLVMBuilderRef,
    intrinsics: RefCell<FxHashMap<(String, Ty), Val>>,
    /// Boxed, because LLVM holds its address.
    errors: Box<RefCell<String>>,
    owner: PhantomData<&'m ()>,
}

impl Drop for Code<'_> {
    fn drop(&mut self) {
        unsafe {
            LLVMContextSetDiagnosticHandler(self.context, None, null_mut());
            LLVMDisposeBuilder(self.builder);
        }
    }
}

extern "C" fn collect_error(diagnostic: LLVMDiagnosticInfoRef, errors: *mut c_void) {
    unsafe {
        if LLVMGetDiagInfoSeverity(diagnostic) == LLVMDiagnosticSeverity::LLVMDSError {
            *(*errors.cast::<RefCell<String>>()).borrow_mut() += &take_message(LLVMGetDiagInfoDescription(diagnostic));
        }
    }
}

/// Declares methods that make one call each. In a body, `$this` is `self`.
macro_rules! calls {
    ($this:ident; $(fn $name:ident($($argument:ident: $ty:ty),*) $(-> $result:ty)? = $body:expr;)*) => {
        impl Code<'_> {
            $(pub fn $name(&$this, $($argument: $ty),*) $(-> $result)? { unsafe { $body } })*
        }
    };
}

fn list<T>(items: &[T]) -> *mut T {
    items.as_ptr().cast_mut()
}

calls! { self;
    fn void() -> Ty = LLVMVoidTypeInContext(self.context);
    fn int(bits: u32) -> Ty = LLVMIntTypeInContext(self.context, bits);
    fn half() -> Ty = LLVMHalfTypeInContext(self.context);
    fn float() -> Ty = LLVMFloatTypeInContext(self.context);
    fn double() -> Ty = LLVMDoubleTypeInContext(self.context);
    fn x87() -> Ty = LLVMX86FP80TypeInContext(self.context);
    fn quad() -> Ty = LLVMFP128TypeInContext(self.context);
    fn pointer(space: u32) -> Ty = LLVMPointerTypeInContext(self.context, space);
    fn vector(element: Ty, lanes: u32) -> Ty = LLVMVectorType(element, lanes);
    fn scalable_vector(element: Ty, lanes: u32) -> Ty = LLVMScalableVectorType(element, lanes);
    fn array(element: Ty, length: u64) -> Ty = LLVMArrayType2(element, length);
    fn structure(fields: &[Ty], packed: bool) -> Ty = LLVMStructTypeInContext(self.context, list(fields), fields.len() as u32, packed.into());
    fn signature(inputs: &[Ty], result: Ty, variadic: bool) -> Ty = LLVMFunctionType(result, list(inputs), inputs.len() as u32, variadic.into());
    fn type_of(value: Val) -> Ty = LLVMTypeOf(value);
    fn signature_of(function: Val) -> Ty = LLVMGlobalGetValueType(function);
    fn lanes(ty: Ty) -> Option<u32> = (LLVMGetTypeKind(ty) == LLVMTypeKind::LLVMVectorTypeKind).then(|| LLVMGetVectorSize(ty));
    fn is_scalable(ty: Ty) -> bool = LLVMGetTypeKind(ty) == LLVMTypeKind::LLVMScalableVectorTypeKind;
    fn scalar_of(ty: Ty) -> Ty = if self.lanes(ty).is_some() || self.is_scalable(ty) { LLVMGetElementType(ty) } else { ty };
    fn width_of(integer: Val) -> u32 = LLVMGetIntTypeWidth(self.scalar_of(self.type_of(integer)));
    fn size_in_bits(ty: Ty) -> u64 = llvm_sys::target::LLVMSizeOfTypeInBits(llvm_sys::target::LLVMGetModuleDataLayout(self.module), ty);
    fn spell(ty: Ty) -> String = take_message(LLVMPrintTypeToString(ty));

    fn zero(ty: Ty) -> Val = LLVMConstNull(ty);
    fn undef(ty: Ty) -> Val = LLVMGetUndef(ty);
    fn poison(ty: Ty) -> Val = LLVMGetPoison(ty);
    fn const_words(ty: Ty, words: &[u64]) -> Val = LLVMConstIntOfArbitraryPrecision(ty, words.len() as u32, words.as_ptr());
    fn const_real(ty: Ty, value: f64) -> Val = self.repeated(LLVMConstReal(self.scalar_of(ty), value), ty);
    fn const_vector(lanes: &[Val]) -> Val = LLVMConstVector(list(lanes), lanes.len() as u32);
    fn const_array(element: Ty, items: &[Val]) -> Val = LLVMConstArray2(element, list(items), items.len() as u64);
    fn const_struct(fields: &[Val], packed: bool) -> Val = LLVMConstStructInContext(self.context, list(fields), fields.len() as u32, packed.into());
    fn const_data(element: Ty, bytes: &[u8]) -> Val = LLVMConstDataArray(element, bytes.as_ptr().cast(), bytes.len());
    fn is_constant(value: Val) -> bool = LLVMIsConstant(value) != 0;
    fn is_number(value: Val) -> bool = !LLVMIsAConstantInt(value).is_null();
    fn is_undefined(value: Val) -> bool = LLVMIsUndef(value) != 0;
    fn replace_uses(old: Val, new: Val) = LLVMReplaceAllUsesWith(old, new);
    fn is_instruction(value: Val) -> bool = !LLVMIsAInstruction(value).is_null();

    fn operand(instruction: Val, at: u32) -> Val = LLVMGetOperand(instruction, at);
    fn set_operand(instruction: Val, at: u32, value: Val) = LLVMSetOperand(instruction, at, value);
    fn calls_of(intrinsic: &str) -> Vec<Val> = {
        let functions = successors(present(LLVMGetFirstFunction(self.module)), |&last| present(LLVMGetNextFunction(last)));
        let uses = |function| successors(present(LLVMGetFirstUse(function)), |&last| present(LLVMGetNextUse(last)));
        functions.filter(|&function| self.name_of(function).starts_with(intrinsic)).flat_map(uses).map(|slot| LLVMGetUser(slot)).collect()
    };

    fn add_function(name: &str, signature: Ty) -> Val = LLVMAddFunction(self.module, c_string(name).as_ptr(), signature);
    fn find_function(name: &str) -> Option<Val> = present(LLVMGetNamedFunction(self.module, c_string(name).as_ptr()));
    fn add_global(name: &str, ty: Ty, space: u32) -> Val = LLVMAddGlobalInAddressSpace(self.module, ty, c_string(name).as_ptr(), space);
    fn add_alias(name: &str, ty: Ty, space: u32) -> Val =
        LLVMAddAlias2(self.module, ty, space, self.zero(self.pointer(space)), c_string(name).as_ptr());
    fn set_aliasee(alias: Val, address: Val) = LLVMAliasSetAliasee(alias, address);
    fn add_ifunc(name: &str, ty: Ty, space: u32, resolver: Val) -> Val =
        LLVMAddGlobalIFunc(self.module, name.as_ptr().cast(), name.len(), ty, space, resolver);
    fn add_module_asm(line: &[u8]) = LLVMAppendModuleInlineAsm(self.module, line.as_ptr().cast(), line.len());
    fn set_convention(holder: Val, number: u32) =
        if LLVMIsAFunction(holder).is_null() { LLVMSetInstructionCallConv(holder, number) } else { LLVMSetFunctionCallConv(holder, number) };
    fn set_initializer(global: Val, value: Val) = LLVMSetInitializer(global, value);
    fn set_constant(global: Val, constant: bool) = LLVMSetGlobalConstant(global, constant.into());
    fn set_initialized_from_outside(global: Val, outside: bool) = LLVMSetExternallyInitialized(global, outside.into());
    fn set_thread_local(global: Val, local: bool) = LLVMSetThreadLocal(global, local.into());
    fn set_section(global: Val, name: &str) = LLVMSetSection(global, c_string(name).as_ptr());
    fn set_linkage(global: Val, linkage: LLVMLinkage) = LLVMSetLinkage(global, linkage);
    fn set_visibility(global: Val, visibility: LLVMVisibility) = LLVMSetVisibility(global, visibility);
    fn set_alignment(value: Val, bytes: u64) = LLVMSetAlignment(value, bytes as u32);
    fn set_personality(function: Val, personality: Val) = LLVMSetPersonalityFn(function, personality);
    fn parameter(function: Val, number: usize) -> Val = LLVMGetParam(function, number as u32);
    fn delete_function(function: Val) = LLVMDeleteFunction(function);
    fn name_of(value: Val) -> String = CStr::from_ptr(LLVMGetValueName2(value, &mut 0)).to_string_lossy().into_owned();
    fn attribute_kind(name: &str) -> u32 = LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len());
    fn attach(holder: Val, place: u32, attribute: LLVMAttributeRef) = if LLVMIsAFunction(holder).is_null() {
        LLVMAddCallSiteAttribute(holder, place, attribute)
    } else {
        LLVMAddAttributeAtIndex(holder, place, attribute)
    };
    fn add_attribute(holder: Val, place: u32, name: &str, value: u64) =
        self.attach(holder, place, LLVMCreateEnumAttribute(self.context, self.attribute_kind(name), value));
    fn add_type_attribute(holder: Val, place: u32, name: &str, ty: Ty) =
        self.attach(holder, place, LLVMCreateTypeAttribute(self.context, self.attribute_kind(name), ty));
    fn add_text_attribute(holder: Val, name: &str, value: &str) = self.attach(
        holder,
        ON_FUNCTION,
        LLVMCreateStringAttribute(self.context, name.as_ptr().cast(), name.len() as u32, value.as_ptr().cast(), value.len() as u32),
    );
    fn text_attribute(function: Val, name: &str) -> Option<String> = {
        let attribute = LLVMGetStringAttributeAtIndex(function, ON_FUNCTION, name.as_ptr().cast(), name.len() as u32);
        (!attribute.is_null()).then(|| CStr::from_ptr(LLVMGetStringAttributeValue(attribute, &mut 0)).to_string_lossy().into_owned())
    };
    fn keeps_names() -> bool = LLVMContextShouldDiscardValueNames(self.context) == 0;
    fn keep_names(keeps: bool) = LLVMContextSetDiscardValueNames(self.context, (!keeps).into());
    fn function_of(instruction: Val) -> Val = LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
    fn remove_attribute(function: Val, name: &str) = LLVMRemoveEnumAttributeAtIndex(function, ON_FUNCTION, self.attribute_kind(name));
    fn add_module_flag(name: &str, value: i64) = LLVMAddModuleFlag(
        self.module,
        LLVMModuleFlagBehavior::LLVMModuleFlagBehaviorWarning,
        name.as_ptr().cast(),
        name.len(),
        LLVMValueAsMetadata(self.i32(value)),
    );

    fn add_block(function: Val) -> Label = LLVMAppendBasicBlockInContext(self.context, function, UNNAMED);
    fn add_block_after_current() -> Label = {
        let block = self.add_block(self.current_function());
        LLVMMoveBasicBlockAfter(block, self.current_block());
        block
    };
    fn go_to(block: Label) = LLVMPositionBuilderAtEnd(self.builder, block);
    fn go_before(instruction: Val) = LLVMPositionBuilderBefore(self.builder, instruction);
    fn go_after(instruction: Val) = self.go_before(LLVMGetNextInstruction(instruction));
    fn current_block() -> Label = LLVMGetInsertBlock(self.builder);
    fn current_function() -> Val = LLVMGetBasicBlockParent(self.current_block());
    fn phi(ty: Ty) -> Val = LLVMBuildPhi(self.builder, ty, UNNAMED);
    fn add_incoming(phi: Val, value: Val, from: Label) = LLVMAddIncoming(phi, list(&[value]), list(&[from]), 1);
    fn ret(value: Option<Val>) -> Val = value.map_or_else(|| LLVMBuildRetVoid(self.builder), |value| LLVMBuildRet(self.builder, value));
    fn br(target: Label) -> Val = LLVMBuildBr(self.builder, target);
    fn cond_br(condition: Val, then: Label, otherwise: Label) -> Val = LLVMBuildCondBr(self.builder, condition, then, otherwise);
    fn switch(flag: Val, default: Label) -> Val = LLVMBuildSwitch(self.builder, flag, default, 4);
    fn add_case(switch: Val, value: Val, target: Label) = LLVMAddCase(switch, value, target);
    fn block_address(function: Val, block: Label) -> Val = LLVMBlockAddress(function, block);
    fn indirect_br(address: Val, targets: &[Label]) -> Val = {
        let branch = LLVMBuildIndirectBr(self.builder, address, targets.len() as u32);
        targets.iter().for_each(|&target| LLVMAddDestination(branch, target));
        branch
    };
    fn unreachable() -> Val = LLVMBuildUnreachable(self.builder);
    fn call(signature: Ty, callee: Val, arguments: &[Val]) -> Val =
        LLVMBuildCall2(self.builder, signature, callee, list(arguments), arguments.len() as u32, UNNAMED);
    fn set_tail_call(call: Val, kind: LLVMTailCallKind) = LLVMSetTailCallKind(call, kind);
    fn landing_pad(ty: Ty) -> Val = LLVMBuildLandingPad(self.builder, ty, null_mut(), 0, UNNAMED);
    fn add_clause(pad: Val, clause: Val) = LLVMAddClause(pad, clause);
    fn set_cleanup(pad: Val, cleanup: bool) = LLVMSetCleanup(pad, cleanup.into());
    fn resume(exception: Val) -> Val = LLVMBuildResume(self.builder, exception);
    fn inline_asm(signature: Ty, text: &[u8], constraints: &[u8], effects: bool, aligns: bool, dialect: LLVMInlineAsmDialect) -> Val =
        LLVMGetInlineAsm(signature, text.as_ptr().cast(), text.len(), constraints.as_ptr().cast(), constraints.len(), effects.into(), aligns.into(), dialect, 0);

    fn binary(opcode: LLVMOpcode, a: Val, b: Val) -> Val = LLVMBuildBinOp(self.builder, opcode, a, b, UNNAMED);
    fn cast(opcode: LLVMOpcode, value: Val, ty: Ty) -> Val = LLVMBuildCast(self.builder, opcode, value, ty, UNNAMED);
    fn resize(value: Val, ty: Ty, signed: bool) -> Val = LLVMBuildIntCast2(self.builder, value, ty, signed.into(), UNNAMED);
    fn float_cast(value: Val, ty: Ty) -> Val = LLVMBuildFPCast(self.builder, value, ty, UNNAMED);
    fn fneg(value: Val) -> Val = LLVMBuildFNeg(self.builder, value, UNNAMED);
    fn icmp(predicate: LLVMIntPredicate, a: Val, b: Val) -> Val = LLVMBuildICmp(self.builder, predicate, a, b, UNNAMED);
    fn fcmp(predicate: LLVMRealPredicate, a: Val, b: Val) -> Val = LLVMBuildFCmp(self.builder, predicate, a, b, UNNAMED);
    fn select(condition: Val, a: Val, b: Val) -> Val = LLVMBuildSelect(self.builder, condition, a, b, UNNAMED);
    fn freeze(value: Val) -> Val = LLVMBuildFreeze(self.builder, value, UNNAMED);
    fn extract_lane(vector: Val, lane: Val) -> Val = LLVMBuildExtractElement(self.builder, vector, lane, UNNAMED);
    fn insert_lane(vector: Val, value: Val, lane: Val) -> Val = LLVMBuildInsertElement(self.builder, vector, value, lane, UNNAMED);
    fn shuffle_by(a: Val, b: Val, mask: Val) -> Val = LLVMBuildShuffleVector(self.builder, a, b, mask, UNNAMED);
    fn extract_member(whole: Val, at: i64) -> Val = LLVMBuildExtractValue(self.builder, whole, at as u32, UNNAMED);
    fn insert_member(whole: Val, value: Val, at: i64) -> Val = LLVMBuildInsertValue(self.builder, whole, value, at as u32, UNNAMED);
    fn set_no_signed_wrap(instruction: Val) = LLVMSetNSW(instruction, 1);
    fn set_no_unsigned_wrap(instruction: Val) = LLVMSetNUW(instruction, 1);
    fn set_exact(instruction: Val) = LLVMSetExact(instruction, 1);
    fn set_disjoint(instruction: Val) = LLVMSetIsDisjoint(instruction, 1);
    fn set_non_negative(instruction: Val) = LLVMSetNNeg(instruction, 1);
    fn set_fast_math(value: Val, flags: LLVMFastMathFlags) =
        if flags != 0 && self.is_instruction(value) && LLVMCanValueUseFastMathFlags(value) != 0 { LLVMSetFastMathFlags(value, flags) };

    fn alloca(ty: Ty, count: Val) -> Val = LLVMBuildArrayAlloca(self.builder, ty, count, UNNAMED);
    fn frame_slot(ty: Ty) -> Val = {
        let (builder, entry) = (LLVMCreateBuilderInContext(self.context), LLVMGetEntryBasicBlock(self.current_function()));
        LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
        let slot = LLVMBuildAlloca(builder, ty, c"".as_ptr());
        LLVMDisposeBuilder(builder);
        slot
    };
    fn load(ty: Ty, address: Val) -> Val = LLVMBuildLoad2(self.builder, ty, address, UNNAMED);
    fn store(value: Val, address: Val) -> Val = LLVMBuildStore(self.builder, value, address);
    fn gep(element: Ty, base: Val, indices: &[Val], flags: LLVMGEPNoWrapFlags) -> Val =
        LLVMBuildGEPWithNoWrapFlags(self.builder, element, base, list(indices), indices.len() as u32, UNNAMED, flags);
    fn va_arg(arguments: Val, ty: Ty) -> Val = LLVMBuildVAArg(self.builder, arguments, ty, UNNAMED);
    fn atomic_rmw(kind: LLVMAtomicRMWBinOp, address: Val, value: Val, ordering: LLVMAtomicOrdering) -> Val =
        LLVMBuildAtomicRMW(self.builder, kind, address, value, ordering, 0);
    fn cmpxchg(address: Val, expected: Val, value: Val, success: LLVMAtomicOrdering, failure: LLVMAtomicOrdering) -> Val =
        LLVMBuildAtomicCmpXchg(self.builder, address, expected, value, success, failure, 0);
    fn fence(ordering: LLVMAtomicOrdering) -> Val = LLVMBuildFence(self.builder, ordering, 0, UNNAMED);
    fn set_ordering(access: Val, ordering: LLVMAtomicOrdering) = LLVMSetOrdering(access, ordering);
    fn set_volatile(access: Val) = LLVMSetVolatile(access, 1);
    fn metadata_text(text: &str) -> Val = LLVMMetadataAsValue(self.context, LLVMMDStringInContext2(self.context, text.as_ptr().cast(), text.len()));
    fn set_node(instruction: Val, kind: &str, node: Val) =
        LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(self.context, kind.as_ptr().cast(), kind.len() as u32), node);
    fn set_metadata(instruction: Val, kind: &str, operands: &[Val]) = LLVMSetMetadata(
        instruction,
        LLVMGetMDKindIDInContext(self.context, kind.as_ptr().cast(), kind.len() as u32),
        LLVMMetadataAsValue(self.context, {
            let operands: Vec<_> = operands.iter().map(|&operand| LLVMValueAsMetadata(operand)).collect();
            LLVMMDNodeInContext2(self.context, list(&operands), operands.len())
        }),
    );
}

impl<'m> Code<'m> {
    pub fn new(module: &'m Module<'_>, keep_names: bool) -> Code<'m> {
        let (module, errors) = (module.as_mut_ptr(), Box::<RefCell<String>>::default());
        unsafe {
            let context = LLVMGetModuleContext(module);
            LLVMContextSetDiscardValueNames(context, (!keep_names).into());
            LLVMContextSetDiagnosticHandler(context, Some(collect_error), (&raw const *errors).cast_mut().cast());
            let builder = LLVMCreateBuilderInContext(context);
            Code { context, module, builder, intrinsics: RefCell::default(), errors, owner: PhantomData }
        }
    }

    /// Builds in another function, then comes back to the same place and source position.
    pub fn elsewhere(&self, build: impl FnOnce()) {
        let (block, position) = (self.current_block(), unsafe { LLVMGetCurrentDebugLocation2(self.builder) });
        unsafe { LLVMSetCurrentDebugLocation2(self.builder, null_mut()) };
        build();
        self.go_to(block);
        unsafe { LLVMSetCurrentDebugLocation2(self.builder, position) };
    }

    /// `element`, or a vector of it with as many lanes as `like` has.
    pub fn shaped_like(&self, element: Ty, like: Val) -> Ty {
        self.lanes(self.type_of(like)).map_or(element, |lanes| self.vector(element, lanes))
    }

    /// The constant in every lane of `ty`, if that is a vector.
    pub fn repeated(&self, constant: Val, ty: Ty) -> Val {
        self.lanes(ty).map_or(constant, |lanes| self.const_vector(&vec![constant; lanes as usize]))
    }

    /// Of an integer type or a vector of them; `value` is sign-extended or truncated.
    pub fn const_int(&self, ty: Ty, value: i64) -> Val {
        let wide = self.const_words(self.int(64), &[value as u64]);
        self.repeated(self.resize(wide, self.scalar_of(ty), true), ty)
    }

    pub fn i32(&self, value: i64) -> Val {
        self.const_words(self.int(32), &[value as u32 as u64])
    }

    /// A negative entry of `mask` makes its lane poison.
    pub fn shuffle(&self, a: Val, b: Val, mask: &[i64]) -> Val {
        let lane = |&lane: &i64| if lane < 0 { self.poison(self.int(32)) } else { self.i32(lane) };
        self.shuffle_by(a, b, self.const_vector(&mask.iter().map(lane).collect::<Vec<_>>()))
    }

    pub fn signature_for(&self, arguments: &[Val], result: Ty) -> Ty {
        self.signature(&arguments.iter().map(|&argument| self.type_of(argument)).collect::<Vec<_>>(), result, false)
    }

    /// Calls the intrinsic `name`, which needs no suffix for its types.
    pub fn intrinsic(&self, name: &str, arguments: &[Val], result: Ty) -> Result<Val, String> {
        let key = (name.to_owned(), self.signature_for(arguments, result));
        let known = self.intrinsics.borrow().get(&key).copied();
        let function = match known {
            Some(function) => function,
            None => {
                let full_name = self.mangle(name, arguments, result)?;
                self.find_function(&full_name).unwrap_or_else(|| self.add_function(&full_name, key.1))
            }
        };
        let call = self.call(key.1, function, arguments);
        self.intrinsics.borrow_mut().insert(key, function);
        Ok(call)
    }

    /// Only LLVM's own parser works out an intrinsic's suffix from its signature, and checks the two.
    fn mangle(&self, name: &str, arguments: &[Val], result: Ty) -> Result<String, String> {
        let refusal = || {
            let types: Vec<String> = arguments.iter().map(|&argument| self.spell(self.type_of(argument))).collect();
            format!("LLVM has no intrinsic {name}({}) -> {}", types.join(", "), self.spell(result))
        };
        if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(&byte)) {
            return Err(refusal());
        }
        // The parser writes out a retired intrinsic, perhaps around a call of another that does something else.
        let only_callee = |function: Val| unsafe {
            let block = LLVMGetEntryBasicBlock(function);
            let call = present(LLVMIsACallInst(LLVMGetFirstInstruction(block)))?;
            let (callee, count) = (LLVMGetCalledValue(call), arguments.len() as u32);
            let is_unchanged = LLVMGetNextInstruction(call) == LLVMGetBasicBlockTerminator(block)
                && LLVMGetNumArgOperands(call) == count
                && (0..count).all(|at| LLVMGetOperand(call, at) == LLVMGetParam(function, at));
            (is_unchanged && LLVMGetIntrinsicID(callee) != 0).then(|| self.name_of(callee))
        };
        self.parse_call(&format!("@{name}"), arguments, result, only_callee).ok().flatten().ok_or_else(refusal)
    }

    /// Only LLVM's parser checks the constraints of inline assembly. Its code generator ignores all if one is malformed.
    pub fn check_constraints(&self, constraints: &[u8], arguments: &[Val], result: Ty) -> Result<(), String> {
        let escaped: Vec<String> = constraints.iter().map(|byte| format!("\\{byte:02X}")).collect();
        let callee = format!(r#"asm "", "{}""#, escaped.concat());
        self.parse_call(&callee, arguments, result, |_| ()).map_err(|message| {
            let first_line = message.lines().next().unwrap_or_default();
            first_line.rsplit("error: ").next().unwrap_or_default().to_owned()
        })
    }

    /// Has LLVM's parser read a function that only passes its parameters to `callee`, and shows it to `inspect`.
    fn parse_call<T>(
        &self,
        callee: &str,
        arguments: &[Val],
        result: Ty,
        inspect: impl FnOnce(Val) -> T,
    ) -> Result<T, String> {
        let parameter = |(at, &argument): (usize, &Val)| format!("{} %a{at}", self.spell(self.type_of(argument)));
        let parameters = arguments.iter().enumerate().map(parameter).collect::<Vec<_>>().join(", ");
        let text =
            format!("define void @f({parameters}) {{ call {} {callee}({parameters}) ret void }}", self.spell(result));
        unsafe {
            let (context, mut module, mut message) = (LLVMContextCreate(), null_mut(), null_mut());
            let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(text.as_ptr().cast(), text.len(), UNNAMED);
            let parsed = ir_reader::LLVMParseIRInContext2(context, buffer, &mut module, &mut message) == 0;
            let found = parsed.then(|| inspect(LLVMGetNamedFunction(module, c"f".as_ptr())));
            let message = take_message(message);
            LLVMDisposeMemoryBuffer(buffer);
            LLVMContextDispose(context);
            found.ok_or(message)
        }
    }

    /// `value`, through empty assembly that LLVM cannot see past. `constraints` name the kind of register.
    pub fn opaque(&self, value: Val, constraints: &[u8]) -> Val {
        let signature = self.signature_for(&[value], self.type_of(value));
        let dialect = LLVMInlineAsmDialect::LLVMInlineAsmDialectATT;
        self.call(signature, self.inline_asm(signature, b"", constraints, false, false, dialect), &[value])
    }

    /// The nodes that `text`, in LLVM's own syntax, lists as `!all`. The C API can make neither cycles nor most kinds
    /// of debug info. Metadata belongs to the context, so it outlives the module that it is read into.
    pub fn parse_metadata(&self, text: &str) -> Result<Vec<Val>, String> {
        let kept_names = self.keeps_names();
        // LLVM reads no text while it drops names.
        self.keep_names(true);
        unsafe {
            let (mut module, mut message) = (null_mut(), null_mut());
            let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(text.as_ptr().cast(), text.len(), UNNAMED);
            let failed = ir_reader::LLVMParseIRInContext2(self.context, buffer, &mut module, &mut message) != 0;
            LLVMDisposeMemoryBuffer(buffer);
            self.keep_names(kept_names);
            if failed {
                return Err(take_message(message));
            }
            let mut nodes = vec![null_mut(); LLVMGetNamedMetadataNumOperands(module, c"all".as_ptr()) as usize];
            LLVMGetNamedMetadataOperands(module, c"all".as_ptr(), nodes.as_mut_ptr());
            LLVMDisposeModule(module);
            Ok(nodes)
        }
    }

    pub fn verify(&self) -> Result<(), String> {
        let (action, mut message) = (analysis::LLVMVerifierFailureAction::LLVMReturnStatusAction, null_mut());
        let broken = unsafe { analysis::LLVMVerifyModule(self.module, action, &mut message) } != 0;
        let message = take_message(message);
        if broken { Err(message) } else { Ok(()) }
    }

    pub fn optimize_function(&self, function: Val, passes: &str, machine: &TargetMachine) {
        unsafe {
            let options = LLVMCreatePassBuilderOptions();
            let error = LLVMRunPassesOnFunction(function, c_string(passes).as_ptr(), machine.as_mut_ptr(), options);
            LLVMDisposePassBuilderOptions(options);
            assert!(error.is_null(), "LLVM does not know the passes {passes}");
        }
    }

    pub fn emit(&self, machine: &TargetMachine, kind: FileType, path: &Path) -> Result<(), String> {
        let path = CString::new(path.as_os_str().as_encoded_bytes()).map_err(|error| error.to_string())?;
        let kind = if kind == FileType::Object {
            LLVMCodeGenFileType::LLVMObjectFile
        } else {
            LLVMCodeGenFileType::LLVMAssemblyFile
        };
        let mut message = null_mut();
        let failed = unsafe {
            LLVMTargetMachineEmitToFile(machine.as_mut_ptr(), self.module, path.as_ptr().cast_mut(), kind, &mut message)
        };
        let errors = take_message(message) + &self.errors.take();
        if failed != 0 || !errors.is_empty() { Err(errors) } else { Ok(()) }
    }
}
