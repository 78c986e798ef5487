//! Which values may be the dimensions and symbols of a map.
//!
//! Only source files are held to these rules. No pass relies on them, and inlining breaks them.

use mlirc_ir::{FxHashSet, Ir, Op, Result, Value, check, traits, verify_entry};

use super::*;
use crate::{memref, tensor};

#[derive(Default)]
struct Roles {
    /// Values of inner regions that do not change while their function runs.
    symbols: FxHashSet<Value>,
    dims: FxHashSet<Value>,
}

impl Roles {
    fn is_symbol(&self, ir: &Ir, value: Value) -> bool {
        let owner = ir.defining_block(value).and_then(|block| ir.owner(block));
        self.symbols.contains(&value)
            || owner.is_none_or(|owner| ir.has_trait(owner, traits::ISOLATED | traits::UNREGISTERED))
    }

    fn is_dim(&self, ir: &Ir, value: Value) -> bool {
        self.dims.contains(&value) || self.is_symbol(ir, value)
    }

    fn note(&mut self, ir: &Ir, op: Op) {
        let (operands, kind) = (ir.operands(op), Affine::of(ir, op));
        let measures = memref::Dim::of(ir, op).is_some() || tensor::Dim::of(ir, op).is_some();
        if measures
            || (ir.has_trait(op, traits::PURE | traits::NO_EFFECT)
                && operands.iter().all(|&value| self.is_symbol(ir, value)))
        {
            self.symbols.extend(ir.results(op));
        }
        match kind {
            Some(Affine::For | Affine::Parallel) => self
                .dims
                .extend(ir.regions(op).iter().filter_map(|&region| ir.entry(region)).flat_map(|body| ir.args(body))),
            Some(Affine::Apply | Affine::DelinearizeIndex | Affine::LinearizeIndex)
                if operands.iter().all(|&value| self.is_dim(ir, value)) =>
            {
                self.dims.extend(ir.results(op))
            }
            _ => {}
        }
    }
}

/// The maps of an op whose operands have roles.
fn maps(ir: &Ir, op: Op) -> Vec<Applied> {
    match Affine::of(ir, op) {
        Some(Affine::For) => vec![For(op).lower(ir), For(op).upper(ir)],
        Some(Affine::If) => If(op)
            .condition(ir)
            .as_set()
            .map(|set| Applied { map: set.constraints.clone(), operands: ir.operands(op).to_vec() })
            .into_iter()
            .collect(),
        Some(Affine::Parallel) => <[_; 2]>::from(Parallel(op).bounds(ir)).concat(),
        _ => Access::of(ir, op).map(|access| access.indices).into_iter().collect(),
    }
}

/// Passes over ops that are malformed in other ways, which the verifier reports.
pub(crate) fn check_source(ir: &Ir, root: Op) -> Result {
    let (ops, mut roles) = (ir.walk(root), Roles::default());
    let is_sound = |op| verify_entry(ir, op).is_ok() && ir.def(op).verify.is_none_or(|verify| verify(ir, op).is_ok());
    let users: Vec<Op> = ops.iter().copied().filter(|&op| Affine::of(ir, op).is_some()).collect();
    if !users.is_empty() {
        ops.iter().for_each(|&op| roles.note(ir, op));
    }
    for op in users.into_iter().filter(|&op| is_sound(op)) {
        for applied in maps(ir, op) {
            check!(
                ir,
                op,
                applied.dims().iter().all(|&value| roles.is_dim(ir, value)),
                "has a dimension operand that is neither the counter of an affine loop, affine in those, nor fixed for the whole function"
            );
            check!(
                ir,
                op,
                applied.symbols().iter().all(|&value| roles.is_symbol(ir, value)),
                "has a symbol operand that is not fixed for the whole function"
            );
        }
    }
    Ok(())
}
