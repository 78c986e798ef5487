//! Functions and globals: their names, linkage and attributes. Each is declared at its first use.

use llvm_sys::LLVMLinkage::{self, *};
use llvm_sys::LLVMVisibility::{LLVMHiddenVisibility, LLVMProtectedVisibility};
use mlirc_analysis::linkage::{is_definition, is_local, symbol_type};
use mlirc_dialects::func;
use mlirc_dialects::internal::CPU_VARIANT;
use mlirc_dialects::llvm::{self, Global, Linkage, function_attr};
use mlirc_ir::{Attr, Op, Result, Type, TypeKind, traits};

use super::math::is_library_name;
use super::{Lowering, Refusable};
use crate::Format;
use crate::llvm::{ON_FUNCTION, ON_RESULT, Val};
use crate::partition::SHARED_PREFIX;
use crate::weights::LARGE_BYTES;

/// The contents of a global are held in memory, and some object formats reach no further.
const MAX_GLOBAL_BYTES: u64 = (1 << 31) - (1 << 26);
/// In LLVM's encoding of `memory(...)`: reads and writes only memory that the module cannot reach.
const INACCESSIBLE_MEMORY: u64 = 0b1100;
/// In LLVM's encoding of `allockind(...)`. Without `uninitialized`, a branch on unwritten memory takes some path.
const ALLOCATES_ALIGNED: u64 = 0b10_0001;

impl Lowering<'_> {
    pub(super) fn named_symbol(&mut self, name: Attr) -> Refusable<Val> {
        let symbol = name.as_symbol().and_then(|name| self.partition.symbols.get(name));
        self.symbol(*symbol.ok_or_else(|| format!("names {name}, which is not defined"))?)
    }

    pub(super) fn symbol(&mut self, op: Op) -> Refusable<Val> {
        if let Some(&known) = self.symbols.get(&op) {
            return Ok(known);
        }
        let name = self.object_name(op);
        let symbol = match Global::of(self.ir, op) {
            Some(global) => self.declare_global(global, &name)?,
            None if self.ir.has_trait(op, traits::FUNCTION) => self.declare_function(op, &name)?,
            None => self.declare_indirect(op, &name)?,
        };
        self.set_linkage(op, symbol);
        self.symbols.insert(op, symbol);
        Ok(symbol)
    }

    fn is_defined_here(&self, op: Op) -> bool {
        is_definition(self.ir, op) && self.partition.homes[&op] == self.unit
    }

    pub(super) fn is_local(&self, op: Op) -> bool {
        is_local(self.ir, op) || self.libm_namesakes.contains(&op)
    }

    fn object_name(&self, op: Op) -> String {
        let name = self.ir.symbol_name(op).unwrap_or_default();
        if !self.is_local(op) {
            let takes_arguments = || !self.signature(op).0.is_empty();
            let is_wasi_main = name == "main"
                && self.ir.has_trait(op, traits::FUNCTION)
                && self.job.machine.is_wasm()
                && takes_arguments();
            return if is_wasi_main { "__main_argc_argv" } else { name }.to_owned();
        }
        if self.partition.in_assembly.contains(&op) {
            return name.to_owned();
        }
        // A private name can be any text, and must not capture a call that LLVM makes to the C library or to
        // the compiler's own.
        let is_reserved = name.starts_with("_Unwind_") || (name.starts_with("__") && !name.starts_with("__mlirc"));
        let plain: String = name
            .chars()
            .map(|letter| if letter.is_ascii_alphanumeric() || letter == '.' { letter } else { '_' })
            .collect();
        if self.partition.shared.contains(&op) {
            format!("{SHARED_PREFIX}{:08x}_{}.{plain}", self.partition.fingerprint, op.index())
        } else if is_library_name(&plain)
            || is_reserved
            || plain != name
            || plain.starts_with("llvm.")
            || !plain.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        {
            format!("local.{plain}")
        } else {
            plain
        }
    }

    fn set_linkage(&self, op: Op, symbol: Val) {
        let (ir, code) = (self.ir, self.code);
        if self.is_local(op) {
            return if self.partition.shared.contains(&op) {
                code.set_visibility(symbol, LLVMHiddenVisibility)
            } else {
                code.set_linkage(symbol, LLVMInternalLinkage)
            };
        }
        let linkage: LLVMLinkage = match (Linkage::of(ir, op), self.is_defined_here(op)) {
            (Linkage::ExternWeak, false) => LLVMExternalWeakLinkage,
            // Of common symbols the linker keeps the largest, which Fortran's blank common block relies on.
            (Linkage::Common, true) if self.can_be_common(op) => LLVMCommonLinkage,
            (Linkage::Weak | Linkage::Common | Linkage::LinkOnce, true) => LLVMWeakAnyLinkage,
            (Linkage::WeakOdr | Linkage::LinkOnceOdr, true) => LLVMWeakODRLinkage,
            (Linkage::AvailableExternally, true) => LLVMAvailableExternallyLinkage,
            (Linkage::Appending, true) => LLVMAppendingLinkage,
            _ => LLVMExternalLinkage,
        };
        code.set_linkage(symbol, linkage);
        match function_attr(ir, op, "visibility_").and_then(Attr::as_i64) {
            Some(1) => code.set_visibility(symbol, LLVMHiddenVisibility),
            Some(2) => code.set_visibility(symbol, LLVMProtectedVisibility),
            _ => {}
        }
    }

    fn can_be_common(&self, op: Op) -> bool {
        let is_plain = ["constant", "section", "thread_local_"].iter().all(|name| self.ir.attr(op, name).is_none());
        is_plain && !self.job.machine.is_wasm() && Global::of(self.ir, op).is_some_and(|own| own.is_all_zeros(self.ir))
    }

    pub(super) fn signature(&self, op: Op) -> (&'static [Type], Vec<Type>, bool) {
        match llvm::Func::of(self.ir, op).map(|function| function.signature(self.ir)) {
            Some(signature) => (signature.inputs, Vec::from_iter(signature.result), signature.variadic),
            None => (func::signature(self.ir, op).0, func::signature(self.ir, op).1.to_vec(), false),
        }
    }

    /// An alias or an ifunc. To another unit it is a function or a global like any other.
    fn declare_indirect(&mut self, op: Op, name: &str) -> Refusable<Val> {
        let (ir, code) = (self.ir, self.code);
        let is_function = symbol_type(ir, op).and_then(llvm::c_signature).is_some();
        let ty = match symbol_type(ir, op).and_then(llvm::c_signature) {
            Some(own) => {
                code.signature(&self.type_list(own.inputs)?, self.returned_type(own.result.as_slice())?, own.variadic)
            }
            None => self.ty(symbol_type(ir, op).expect("an alias has a type"))?,
        };
        if let Some(ifunc) = llvm::IFunc::of(ir, op).filter(|_| self.is_defined_here(op)) {
            let space = ifunc.address_space(ir).and_then(Attr::as_i64).unwrap_or(0) as u32;
            return Ok(code.add_ifunc(name, ty, space, self.named_symbol(ifunc.resolver(ir))?));
        }
        let returned = ir.regions(op).first().map(|_| ir.ty(ir.operand(ir.terminator(ir.body(op)), 0)));
        let space = if let Some(TypeKind::Ptr(space)) = returned.map(Type::kind) { *space } else { 0 };
        let symbol = match self.is_defined_here(op) {
            true => code.add_alias(name, ty, space),
            false if is_function => return Ok(code.add_function(name, ty)),
            false => code.add_global(name, ty, space),
        };
        code.set_thread_local(symbol, ir.attr(op, "thread_local_").is_some() && self.job.machine.system_has_threads());
        Ok(symbol)
    }

    fn declare_function(&self, op: Op, name: &str) -> Refusable<Val> {
        let (ir, code) = (self.ir, self.code);
        if name.starts_with("llvm.") {
            return Err(format!(
                "uses the name @{name}, which is LLVM's own; call an intrinsic with llvm.call_intrinsic"
            ));
        }
        let convention = self.convention_of_callee(op)?;
        let (inputs, results, variadic) = self.signature(op);
        let passing = self.c_signature(op, (inputs, &results))?;
        let signature = self.function_type(&passing, variadic.then_some(inputs.len()));
        let function = match code.find_function(name) {
            // The maths library's function of this name was declared for a `math` op.
            Some(known)
                if !self.is_local(op) && (!self.is_defined_here(op) || code.signature_of(known) == signature) =>
            {
                known
            }
            _ => code.add_function(name, signature),
        };
        if code.signature_of(function) != signature {
            return Ok(function);
        }
        code.set_convention(function, convention);
        self.describe_memory(function, &passing);
        self.describe_parameters(op, function, (inputs, &results), passing.hidden_parameters(), |list, at, ty| {
            self.extension(op, list, at, ty).filter(|_| list == "res_attrs" && is_definition(ir, op))
        })?;
        let add = |name, value| code.add_attribute(function, ON_FUNCTION, name, value);
        if is_definition(ir, op) {
            // Or LLVM would take a function named like one of the C library's for that one, and fold its calls.
            add("nobuiltin", 0);
        }
        if self.is_defined_here(op) {
            self.describe_definition(op, function);
        } else {
            self.describe_runtime_function(function, name, inputs);
        }
        self.add_stated_attributes(op, function)?;
        Ok(function)
    }

    fn describe_definition(&self, op: Op, function: Val) {
        let (code, machine) = (self.code, self.job.machine);
        if !machine.is_bare_metal() && !machine.is_wasm() {
            // A C++ exception may pass through. LLVM works out where none can.
            code.add_attribute(function, ON_FUNCTION, "uwtable", 2);
        } else if !self.catches_exceptions {
            // There is no unwinder, and tables would refer to one.
            code.add_attribute(function, ON_FUNCTION, "nounwind", 0);
        }
        let level = CPU_VARIANT.get(self.ir, op).unwrap_or(0);
        let target = machine.target.at_level(level);
        if level > 0 {
            code.add_text_attribute(function, "target-cpu", &target.cpu);
            code.add_text_attribute(function, "target-features", &target.features);
        }
        if target.has_feature("sve") && target.vector_bits > 128 {
            // LLVM keeps vectors of a fixed length in SVE's registers once it knows their width.
            let vscale = u64::from(target.vector_bits / 128);
            code.add_attribute(function, ON_FUNCTION, "vscale_range", vscale << 32 | vscale);
        } else if target.vector_bits == 512 {
            code.add_text_attribute(function, "prefer-vector-width", "512");
        }
        if target.cpu == "x86-64" {
            // Otherwise LLVM would schedule for the first processors of that kind.
            code.add_text_attribute(function, "tune-cpu", "generic");
        }
        if self.job.debug_info {
            code.add_text_attribute(function, "frame-pointer", "all");
        }
    }

    fn describe_runtime_function(&self, function: Val, name: &str, inputs: &[Type]) {
        let add = |name, value| self.code.add_attribute(function, ON_FUNCTION, name, value);
        if name == "__mlirc_alloc" && inputs == [Type::i64(); 2] {
            // As an allocator of malloc's family, a call whose memory is never read can be removed.
            self.code.add_attribute(function, ON_RESULT, "noalias", 0);
            self.code.add_attribute(function, ON_RESULT, "nonnull", 0);
            self.code.add_text_attribute(function, "alloc-family", "malloc");
            add("allockind", ALLOCATES_ALIGNED);
            add("memory", INACCESSIBLE_MEMORY);
            add("nounwind", 0);
        } else if name == "__mlirc_workspace_acquire" && inputs == [Type::i64()] {
            self.code.add_attribute(function, ON_RESULT, "noalias", 0);
        } else if name == "__mlirc_fatal" {
            add("noreturn", 0);
            add("cold", 0);
        }
    }

    fn declare_global(&mut self, global: Global, name: &str) -> Refusable<Val> {
        let (ir, code, layout) = (self.ir, self.code, &self.job.machine.target.layout);
        let ty = global.global_type(ir).as_type().unwrap_or(Type::void());
        let is_here = self.is_defined_here(global.0);
        // A declaration may be of an incomplete type.
        let is_opaque = !is_here && matches!(ty.kind(), TypeKind::Struct { fields: None, .. });
        let converted = if is_opaque { code.array(code.int(8), 0) } else { self.ty(ty)? };
        if is_here && layout.size_of(ty).is_none_or(|size| size > MAX_GLOBAL_BYTES) {
            return Err(format!(
                "@{name} is larger than the limit of {MAX_GLOBAL_BYTES} bytes for a global or a constant"
            ));
        }
        let value = global.value(ir).filter(|_| is_here);
        let raw = value.and_then(|value| self.raw_contents(value, ty));
        let bypasses =
            self.job.format == Format::Object && raw.as_ref().is_some_and(|bytes| bytes.len() >= LARGE_BYTES);
        let contents = match raw {
            Some(bytes) if bypasses => Some(self.weights.placeholder(code, bytes)),
            Some(bytes) => Some(code.const_data(code.int(8), &bytes)),
            None => value.map(|value| self.constant(value, ty)).transpose()?,
        };
        let space = global.addr_space(ir).and_then(Attr::as_i64).unwrap_or(0) as u32;
        let symbol = code.add_global(name, contents.map_or(converted, |contents| code.type_of(contents)), space);
        if is_here {
            code.set_initializer(symbol, contents.unwrap_or_else(|| code.zero(converted)));
        }
        code.set_initialized_from_outside(symbol, bypasses || ir.attr(global.0, "externally_initialized").is_some());
        code.set_alignment(symbol, self.global_alignment(global, ty));
        code.set_constant(symbol, global.constant(ir).is_some());
        code.set_thread_local(symbol, global.thread_local_(ir).is_some() && self.job.machine.system_has_threads());
        if let Some(section) = global.section(ir).and_then(Attr::as_str) {
            code.set_section(symbol, section);
        }
        Ok(symbol)
    }

    fn global_alignment(&self, global: Global, ty: Type) -> u64 {
        let (ir, layout) = (self.ir, &self.job.machine.target.layout);
        let stated = global.alignment(ir).and_then(Attr::as_i64).filter(|&bytes| bytes > 0);
        let natural = layout.align_of(ty).unwrap_or(1);
        let promised = stated.map_or(natural, |bytes| bytes as u64);
        // Code may walk a section as an array, and another object's definition keeps only the promise.
        let is_final = self.is_local(global.0) || Linkage::of(ir, global.0) == Linkage::External;
        if !self.is_defined_here(global.0) || !is_final || global.section(ir).is_some() {
            return promised;
        }
        let for_vectors = if layout.size_of(ty) >= Some(64) { 64 } else { 1 };
        promised.max(natural).max(for_vectors)
    }

    pub(super) fn define_global(&mut self, op: Op) -> Result {
        let (ir, code) = (self.ir, self.code);
        let symbol = self
            .symbol(op)
            .map_err(|refusal| mlirc_ir::Diagnostic::error(ir.loc(op), format!("the global {refusal}")))?;
        self.describe_global(op, symbol);
        let Some(block) = ir.regions(op).first().and_then(|&region| ir.entry(region)) else { return Ok(()) };
        // LLVM's builder folds instructions on constants, so the region leaves this function empty.
        let scratch = code.add_function("", code.signature(&[], code.void(), false));
        code.go_to(code.add_block(scratch));
        let terminator = ir.terminator(block);
        ir.ops(block).take_while(|&inner| inner != terminator).try_for_each(|inner| self.lower_located(inner))?;
        let contents = self.operand(terminator, 0);
        if !code.is_constant(contents) {
            return Err(ir.error(op, "has a region whose result is not known before the program runs"));
        }
        if Global::of(ir, op).is_some() {
            code.set_initializer(symbol, contents);
        } else {
            code.set_aliasee(symbol, contents);
        }
        code.delete_function(scratch);
        Ok(())
    }

    /// Keeps the symbols that the lists `llvm.used` and `llvm.compiler.used` of any file name. Other notes are dropped.
    pub(super) fn define_used(&mut self, notes: &[Op]) -> Result {
        let (ir, code) = (self.ir, self.code);
        for list in ["llvm.used", "llvm.compiler.used"] {
            let own = notes.iter().filter(|&&note| ir.symbol_name(note).is_some_and(|name| name.contains(list)));
            let mut members = Vec::new();
            for address in own.flat_map(|&note| ir.walk(note)).filter_map(|op| llvm::AddressOf::of(ir, op)) {
                let symbol =
                    self.named_symbol(address.global_name(ir)).map_err(|refusal| ir.error(address.0, refusal))?;
                members.push(code.cast(llvm_sys::LLVMOpcode::LLVMAddrSpaceCast, symbol, code.pointer(0)));
            }
            if !members.is_empty() {
                let table = code.const_array(code.pointer(0), &members);
                let global = code.add_global(list, code.type_of(table), 0);
                code.set_initializer(global, table);
                code.set_linkage(global, LLVMAppendingLinkage);
                code.set_section(global, "llvm.metadata");
            }
        }
        Ok(())
    }

    pub(super) fn add_linker_options(&self, op: Op) {
        let triple = &self.job.machine.target.triple;
        if triple.contains("windows") || triple.contains("apple") {
            let options = llvm::LinkerOptions(op).options(self.ir).as_array().unwrap_or_default();
            self.code.add_linker_options(&options.iter().filter_map(|option| option.as_str()).collect::<Vec<_>>());
        }
    }

    pub(super) fn define_structors(&mut self, ops: &[Op]) -> Result {
        let (ir, code) = (self.ir, self.code);
        for list in ["ctors", "dtors"] {
            let mut entries = Vec::new();
            for &op in ops {
                let items = |name| ir.attr(op, name).and_then(Attr::as_array).unwrap_or_default();
                for (&name, priority) in items(list).iter().zip(items("priorities")) {
                    let function = self.named_symbol(name).map_err(|refusal| ir.error(op, refusal))?;
                    let priority = code.i32(priority.as_i64().unwrap_or(0));
                    entries.push(code.const_struct(&[priority, function, code.zero(code.pointer(0))], false));
                }
            }
            if let Some(&first) = entries.first() {
                let table = code.const_array(code.type_of(first), &entries);
                let global = code.add_global(&format!("llvm.global_{list}"), code.type_of(table), 0);
                code.set_initializer(global, table);
                code.set_linkage(global, LLVMAppendingLinkage);
            }
        }
        Ok(())
    }
}
