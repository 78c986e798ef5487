//! The op tables: one module a dialect, with each op's syntax, checks, folds and interface answers.
//!
//! Internal to mlirc: this API may change in any release.

pub mod affine;
pub mod arith;
pub mod asynchronous;
pub mod attributes;
pub mod bufferizable;
pub mod bufferization;
mod build;
pub mod bytecode;
pub mod cf;
pub mod chlo;
pub mod complex;
pub mod dlti;
pub mod eh;
pub mod fold;
pub mod func;
pub mod index;
pub mod internal;
pub mod linalg;
pub mod llvm;
pub mod math;
pub mod memref;
pub mod ml_program;
pub mod omp;
pub mod scf;
pub mod shape;
pub mod stablehlo;
pub mod tensor;
pub mod tm_tensor;
pub mod tosa;
pub mod ub;
pub mod upgrade;
pub mod vector;
pub mod views;
pub mod winograd;

use std::sync::LazyLock;

pub use build::Build;
use mlirc_ir::{Data, Dialect, Ir, Op, Registry, Result};

/// Every dialect that mlirc reads. A test can add its own to the result.
pub fn registry() -> Registry {
    let mut registry = Registry::default();
    registry.add(Dialect::new("arith", arith::Arith::defs()));
    registry.add(Dialect::new("cf", cf::Cf::defs()));
    registry.add(Dialect::new("func", func::FuncOp::defs()));
    registry.add(Dialect::new("math", math::Math::defs()));
    registry.add(Dialect::new("linalg", winograd::Winograd::defs()));
    affine::register(&mut registry);
    asynchronous::register(&mut registry);
    bufferization::register(&mut registry);
    chlo::register(&mut registry);
    complex::register(&mut registry);
    dlti::register(&mut registry);
    eh::register(&mut registry);
    index::register(&mut registry);
    internal::register(&mut registry);
    linalg::register(&mut registry);
    llvm::register(&mut registry);
    memref::register(&mut registry);
    ml_program::register(&mut registry);
    omp::register(&mut registry);
    scf::register(&mut registry);
    shape::register(&mut registry);
    stablehlo::register(&mut registry);
    tensor::register(&mut registry);
    tm_tensor::register(&mut registry);
    tosa::register(&mut registry);
    ub::register(&mut registry);
    vector::register(&mut registry);
    upgrade::register(&mut registry);
    registry.is_property = |def, name| attributes::treatment(def, name).is_some();
    registry
}

pub(crate) fn standard_registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(registry);
    &REGISTRY
}

/// Parses file number `file` into a module that is in no block. The result is not verified.
pub fn parse(ir: &mut Ir, file: usize, text: &[u8], allow_unregistered: bool) -> Result<Op> {
    parse_with_data(ir, file, text, None, allow_unregistered)
}

/// As [`parse`], for the text that [`bytecode::to_text`] made of `data`.
pub fn parse_with_data(
    ir: &mut Ir,
    file: usize,
    text: &[u8],
    data: Option<Data<'_>>,
    allow_unregistered: bool,
) -> Result<Op> {
    let root = mlirc_ir::parse_with_data(ir, standard_registry(), file, text, data, allow_unregistered)?;
    upgrade::upgrade(ir, root).map(|()| root)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_syntax_names_only_what_its_op_has() {
        super::registry()
            .dialects()
            .iter()
            .flat_map(|dialect| &dialect.ops)
            .for_each(|def| def.assert_syntax_compiles());
    }
}
