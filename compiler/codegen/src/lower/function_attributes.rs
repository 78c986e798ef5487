//! What the source says of a function or a call as a whole: inlining, returning twice, the CPU, the section.

use inkwell::attributes::Attribute;
use mlirc_dialects::llvm::{self, function_attr};
use mlirc_ir::{Attr, Ir, Op};

use super::{Lowering, Refusable};
use crate::llvm::{ON_FUNCTION, Val};

/// Unit attributes, and LLVM's names for them.
const FLAGS: [(&str, &str); 11] = [
    ("inline_hint", "inlinehint"),
    ("no_inline", "noinline"),
    ("always_inline", "alwaysinline"),
    ("no_unwind", "nounwind"),
    ("convergent", "convergent"),
    ("noreturn", "noreturn"),
    ("returns_twice", "returns_twice"),
    ("noduplicate", "noduplicate"),
    ("nobuiltin", "nobuiltin"),
    ("cold", "cold"),
    ("hot", "hot"),
];
/// Of LLVM's built-in attributes, the others that `passthrough` hands on, and those that are hints. The rest are refused.
const PASSED: &str = "naked nomerge noredzone noimplicitfloat null_pointer_is_valid nocf_check optsize minsize ssp sspreq \
    sspstrong speculative_load_hardening strictfp presplitcoroutine coro_only_destroy_when_complete";
const HINTS: &str = "allockind allocsize builtin coro_elide_safe disable_sanitizer_instrumentation memory mustprogress nocallback \
    nocreateundeforpoison nofree nonlazybind noprofile norecurse nosync optdebug optnone readnone readonly skipprofile \
    speculatable uwtable vscale_range willreturn writeonly";
/// C compilers know these by name, so a hand-written declaration need not say it.
const RETURN_TWICE: [&str; 6] = ["setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "vfork", "getcontext"];

impl Lowering<'_> {
    /// For a function or a call.
    pub(super) fn add_stated_flags(&self, op: Op, holder: Val) {
        let (ir, code) = (self.ir, self.code);
        for (name, flag) in FLAGS {
            let is_overruled = name == "always_inline" && function_attr(ir, op, "no_inline").is_some();
            if function_attr(ir, op, name).is_some() && !is_overruled {
                code.add_attribute(holder, ON_FUNCTION, flag, 0);
            }
        }
        match function_attr(ir, op, "nobuiltins").and_then(Attr::as_array) {
            Some([]) => code.add_text_attribute(holder, "no-builtins", ""),
            names => {
                for name in names.unwrap_or_default().iter().filter_map(|name| name.as_str()) {
                    code.add_text_attribute(holder, &format!("no-builtin-{name}"), "");
                }
            }
        }
    }

    /// What the source states replaces what was set before.
    pub(super) fn add_stated_attributes(&self, op: Op, function: Val) -> Refusable<()> {
        let (ir, code) = (self.ir, self.code);
        self.add_stated_flags(op, function);
        if RETURN_TWICE.contains(&code.name_of(function).as_str()) {
            code.add_attribute(function, ON_FUNCTION, "returns_twice", 0);
        }
        if let Some(section) = function_attr(ir, op, "section").and_then(Attr::as_str) {
            code.set_section(function, section);
        }
        if let Some(bytes) = function_attr(ir, op, "alignment").and_then(Attr::as_i64).filter(|&bytes| bytes > 0) {
            code.set_alignment(function, bytes as u64);
        }
        for (name, value) in function_attr(ir, op, "passthrough").and_then(llvm::passthrough).unwrap_or_default() {
            self.pass_through(function, name, value)?;
        }
        for (name, key) in [("target_cpu", "target-cpu"), ("tune_cpu", "tune-cpu")] {
            if let Some(cpu) = function_attr(ir, op, name).and_then(Attr::as_str) {
                code.add_text_attribute(function, key, cpu);
            }
        }
        if let Some(features) = function_attr(ir, op, "target_features").and_then(llvm::target_features) {
            self.pass_through(function, "target-features", &features)?;
        }
        let frame_pointer =
            function_attr(ir, op, "frame_pointer").and_then(|kind| kind.dialect_body("llvm.framePointerKind"));
        if frame_pointer.is_some_and(|kind| kind != "none") {
            code.add_text_attribute(function, "frame-pointer", "all");
        }
        Ok(())
    }

    fn pass_through(&self, function: Val, name: &str, value: &str) -> Refusable<()> {
        let code = self.code;
        match classify(name, value)? {
            Passed::Text if name == "target-features" => {
                // A function's list replaces the target's, so it must repeat that.
                let all = format!("{},{value}", self.job.machine.target.features);
                code.add_text_attribute(function, name, all.trim_matches(','));
            }
            Passed::Text => code.add_text_attribute(function, name, value),
            Passed::BuiltIn(number) => code.add_attribute(function, ON_FUNCTION, name, number),
            Passed::Hint => {}
        }
        Ok(())
    }
}

/// Whether the function says that it is `strictfp`, or has a constrained intrinsic.
pub(super) fn heeds_float_environment(ir: &Ir, function: Op) -> bool {
    let stated = function_attr(ir, function, "passthrough").and_then(llvm::passthrough).unwrap_or_default();
    let mut ops = ir.blocks(ir.region(function, 0)).flat_map(|block| ir.ops(block));
    stated.iter().any(|entry| entry.0 == "strictfp") || ops.any(|op| ir.attr(op, "fpExceptionBehavior").is_some())
}

/// What an entry of `passthrough` becomes.
pub(super) enum Passed {
    Text,
    BuiltIn(u64),
    Hint,
}

pub(super) fn classify(name: &str, value: &str) -> Refusable<Passed> {
    let is_in = |list: &str| list.split(' ').any(|listed| listed == name);
    if Attribute::get_named_enum_kind_id(name) == 0 {
        Ok(Passed::Text)
    } else if is_in(PASSED) || FLAGS.iter().any(|flag| flag.1 == name) {
        Ok(Passed::BuiltIn(0))
    } else if name == "alignstack"
        && let Ok(bytes @ ..=256) = value.parse::<u64>()
        && bytes.is_power_of_two()
    {
        Ok(Passed::BuiltIn(bytes))
    } else if is_in(HINTS) {
        Ok(Passed::Hint)
    } else {
        Err(format!("uses a function with \"{name}\" in its passthrough, which mlirc does not support"))
    }
}
