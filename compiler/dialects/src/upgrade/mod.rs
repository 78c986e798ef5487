//! The spellings of MLIR 17 to 24 that differ from those of 22, which is what every pass sees.
//!
//! While parsing, an op may go by another name or have another custom form. Straight after, ops that
//! no longer exist are rewritten, and attributes and terminators are brought into today's form. That is
//! before the verifier has run, so nothing here may rely on it.

mod advice;
mod attributes;
mod forms;
mod platforms;
mod retired;
mod structure;

use mlirc_ir::{Ir, Op, Registry, Result, Symbols};

use crate::linalg::relayout;
use crate::{affine, arith, bufferization};

pub(crate) use platforms::CPU_INDEX;

pub(crate) fn register(registry: &mut Registry) {
    for (name, def) in [
        ("arith.maxf", arith::MaximumF::def()),
        ("arith.minf", arith::MinimumF::def()),
        ("bufferization.to_memref", bufferization::ToBuffer::def()),
        ("tensor.pack", relayout::Pack::def()),
        ("tensor.unpack", relayout::Unpack::def()),
    ] {
        registry.add_alias(name, def);
    }
    retired::Retired::defs().into_iter().for_each(|def| registry.add_alias(def.name, def));
    forms::register(registry);
    registry.keyword_aliases = &[("maxf", "maximumf"), ("minf", "minimumf")];
    registry.advice = advice::advice;
    registry.skipped_dialects = &["transform"];
}

pub(crate) fn upgrade(ir: &mut Ir, root: Op) -> Result {
    crate::tosa::upgrade(ir, root)?;
    let symbols = Symbols::new(ir, root);
    for op in ir.walk(root) {
        if !ir.is_erased(op) {
            attributes::upgrade(ir, op);
        }
        if !ir.is_erased(op) {
            attributes::name_variadic_type(ir, op, &symbols);
            crate::stablehlo::upgrade(ir, op);
            structure::upgrade(ir, op)?;
            retired::rewrite(ir, op)?;
        }
    }
    platforms::keep_cpu(ir, root)?;
    affine::check_source(ir, root)
}
