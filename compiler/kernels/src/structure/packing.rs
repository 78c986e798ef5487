//! An operand that was laid out in panels at compile time.

use mlirc_dialects::internal::PACKED;
use mlirc_dialects::linalg::Structured;
use mlirc_ir::{AffineExpr, AffineKind, AffineMap, AffineOp, Ir, Value};

/// An operand that is in panels already, which its map says with `n floordiv width` and a last `n mod width`.
pub(crate) struct Packing {
    pub dim: usize,
    pub width: i64,
    /// The map into the first panel.
    pub within_panel: AffineMap,
    position: usize,
    pub panel_stride: Option<Value>,
}

impl Packing {
    pub fn of(ir: &Ir, op: &Structured, input: usize) -> Option<Packing> {
        let map = PACKED.get(ir, op.op).filter(|&packed| packed == input as i64).map(|_| &op.maps[input])?;
        let AffineKind::Binary(AffineOp::Mod, column, width) = *map.results.last()?.kind() else { return None };
        let (dim, width) = (column.as_dim()?, width.as_const()?);
        let position = map.results.iter().position(|&index| index == column.floor_div(width))?;
        let mut within_panel = map.clone();
        (within_panel.results[position], within_panel.results[map.results.len() - 1]) =
            (AffineExpr::constant(0), column);
        Some(Packing { dim, width, within_panel, position, panel_stride: None })
    }

    pub fn with_strides(self, strides: &[Value]) -> Packing {
        Packing { panel_stride: Some(strides[self.position]), ..self }
    }
}
