//! The calling conventions other than C's.

use mlirc_dialects::llvm::function_attr;
use mlirc_ir::{Ir, Op};

use super::{Lowering, Refusable};
use crate::Machine;

/// Each with LLVM's number for it, and how the names of the architectures that have it start.
const CONVENTIONS: &[(&str, u32, &[&str])] = &[
    ("ccc", 0, &[""]),
    ("fastcc", 8, &[""]),
    ("coldcc", 9, &["x86_64", "i686", "aarch64", "arm64", "powerpc64", "wasm"]),
    ("cc_10", 10, &["x86_64", "i686", "aarch64", "arm64"]),
    ("preserve_mostcc", 14, &["x86_64", "aarch64", "arm64"]),
    ("preserve_allcc", 15, &["x86_64", "aarch64", "arm64"]),
    ("swiftcc", 16, &["x86_64", "aarch64", "arm64"]),
    ("cxx_fast_tlscc", 17, &["x86_64", "aarch64", "arm64"]),
    ("tailcc", 18, &["x86_64", "i686", "aarch64", "arm64"]),
    ("swifttailcc", 20, &["x86_64", "aarch64", "arm64"]),
    ("x86_stdcallcc", 64, &["i686"]),
    ("x86_fastcallcc", 65, &["i686"]),
    ("arm_apcscc", 66, &["armv", "thumb"]),
    ("arm_aapcscc", 67, &["armv", "thumb"]),
    ("arm_aapcs_vfpcc", 68, &["armv", "thumb"]),
    ("x86_thiscallcc", 70, &["i686"]),
    ("intel_ocl_bicc", 77, &["x86_64", "i686"]),
    ("x86_64_sysvcc", 78, &["x86_64"]),
    ("win64cc", 79, &["x86_64", "aarch64"]),
    ("x86_vectorcallcc", 80, &["x86_64", "i686"]),
    ("x86_regcallcc", 92, &["x86_64", "i686"]),
    ("aarch64_vectorcallcc", 97, &["aarch64", "arm64"]),
];

/// LLVM's number for the convention of a function or a call.
pub(super) fn convention(ir: &Ir, op: Op, machine: &Machine) -> Refusable<u32> {
    let stated = function_attr(ir, op, "CConv").and_then(|convention| convention.dialect_body("llvm.cconv"));
    let name = stated.unwrap_or("ccc");
    let is_here = |starts: &[&str]| starts.iter().any(|start| machine.architecture().starts_with(start));
    let found = CONVENTIONS.iter().find(|entry| entry.0 == name && is_here(entry.2)).map(|entry| entry.1);
    found.ok_or_else(|| format!("uses the calling convention '{name}', which mlirc lacks on {}", machine.target.triple))
}

/// Whether a call that is marked `tail` must reuse its caller's frame. In other conventions the mark is a hint.
pub(super) fn guarantees_tail_calls(convention: u32) -> bool {
    CONVENTIONS.iter().any(|entry| entry.1 == convention && matches!(entry.0, "tailcc" | "swifttailcc"))
}

impl Lowering<'_> {
    pub(super) fn convention(&self, op: Op) -> Refusable<u32> {
        convention(self.ir, op, self.job.machine)
    }

    /// Like `convention`, for a symbol that is called by name. Any will do if no other code is on one side.
    pub(super) fn convention_of_callee(&self, callee: Op) -> Refusable<u32> {
        self.convention(callee).or_else(|refusal| if self.is_local(callee) { Ok(0) } else { Err(refusal) })
    }

    /// A call through a pointer states its convention, but that of a function value is always C's.
    pub(super) fn require_callable_by_address(&self, symbol: Op) -> Refusable<()> {
        if self.convention(symbol)? != 0 && self.ir.def(symbol).dialect() != "llvm" {
            return Err("takes the address of a func.func whose calling convention is not C's".into());
        }
        Ok(())
    }
}
