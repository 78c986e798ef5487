//! An operand that was laid out in panels at compile time.

use mlirc_dialects::internal::PACKED;
use mlirc_dialects::linalg::Structured;
use mlirc_ir::{AffineExpr, AffineKind, AffineMap, AffineOp, Ir};

/// An operand that is in panels already, which its map says with `n floordiv width` and a last `n mod width`.
pub(crate) struct Packing {
    /// The loop `n`, which runs along the lanes of the panels.
    pub column: usize,
    pub width: i64,
    /// The map into the first panel.
    pub within_panel: AffineMap,
    /// The dimension of the operand that counts panels.
    pub panel_dim: usize,
}

impl Packing {
    /// The op names its packed weights. Their scales may be in panels too.
    pub fn of(ir: &Ir, op: &Structured, input: usize) -> Option<Packing> {
        PACKED.get(ir, op.op)?;
        let map = &op.maps[input];
        let AffineKind::Binary(AffineOp::Mod, column, width) = *map.results.last()?.kind() else { return None };
        let width = width.as_const()?;
        let panel_dim = map.results.iter().position(|&index| index == column.floor_div(width))?;
        let mut within_panel = map.clone();
        within_panel.results[panel_dim] = AffineExpr::constant(0);
        within_panel.results[map.results.len() - 1] = column;
        Some(Packing { column: column.as_dim()?, width, within_panel, panel_dim })
    }
}
