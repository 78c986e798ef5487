//! On Windows, `free` takes no aligned block, so such a buffer starts some way into its allocation. With `--bare-ptr`
//! only that start crosses a call, and whoever frees it on the other side would free the wrong address.

use mlirc_analysis::aliases::Aliases;
use mlirc_dialects::internal::OWNED;
use mlirc_dialects::{func, memref};
use mlirc_ir::{Attr, Ir, Op, Result, Target};

/// The compiler's own buffers do without their extra alignment. One that needs it is an error.
pub(super) fn keep_freeable(ir: &mut Ir, root: Op, target: &Target) -> Result {
    let aliases = Aliases::new(ir, root);
    let may_change_hands = |function: func::Func| {
        // A declared function only borrows.
        let Some(arguments) = function.entry(ir).map(|entry| ir.args(entry)) else { return false };
        function.results(ir).iter().any(|ty| ty.is_memref())
            || arguments.iter().any(|&argument| ir.ty(argument).is_memref() && aliases.usage(argument).escapes())
    };
    if !ir.functions(root).into_iter().filter_map(|op| func::Func::of(ir, op)).any(may_change_hands) {
        return Ok(());
    }
    let from_malloc = u64::from(target.layout.pointer_bits / 4);
    for op in ir.walk(root) {
        let Some(alloc) = memref::Alloc::of(ir, op) else { continue };
        if OWNED.is_on(ir, op) {
            ir.set_attr(op, "alignment", None);
        }
        let asked = alloc.alignment(ir).and_then(Attr::as_i64).unwrap_or(1) as u64;
        if asked.max(target.layout.align_of(ir.ty(alloc.result(ir)).element()).unwrap_or(1)) > from_malloc {
            let message =
                format!("is aligned to more than {from_malloc} bytes, so Windows cannot free it by a bare pointer");
            return Err(ir.error(op, message).help("leave out --bare-ptr, or the alignment"));
        }
    }
    Ok(())
}
