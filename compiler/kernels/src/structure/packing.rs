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
    pub groups: Option<TermGroups>,
}

/// Each column has so many `terms` of the loop `dim` side by side, as a dot-product instruction takes them. The map has
/// `k floordiv terms`, and ends in `k mod terms`. Groups follow one another along `k`. `within_panel` holds only where
/// a group starts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct TermGroups {
    pub dim: usize,
    pub terms: i64,
}

impl Packing {
    /// The op names its packed weights. Their scales may be in panels too.
    pub fn of(ir: &Ir, op: &Structured, input: usize) -> Option<Packing> {
        PACKED.get(ir, op.op)?;
        let map = &op.maps[input];
        // For `loop mod length` at a place in the map: both, and the place of the quotient.
        let split = |at: usize| {
            let AffineKind::Binary(AffineOp::Mod, whole, length) = *map.results[at].kind() else { return None };
            let length = length.as_const()?;
            Some((whole.as_dim()?, length, map.results.iter().position(|&index| index == whole.floor_div(length))?))
        };
        let last = map.results.len().checked_sub(1)?;
        let term_split = split(last).filter(|&(dim, ..)| op.reductions[dim]);
        let lane_dim = last.checked_sub(usize::from(term_split.is_some()))?;
        let (column, width, panel_dim) = split(lane_dim)?;
        let mut within_panel = map.clone();
        within_panel.results[panel_dim] = AffineExpr::constant(0);
        within_panel.results[lane_dim] = AffineExpr::dim(column);
        if let Some((dim, _, group_dim)) = term_split {
            within_panel.results[group_dim] = AffineExpr::constant(0);
            within_panel.results[last] = AffineExpr::dim(dim) * width;
        }
        let groups = term_split.map(|(dim, terms, _)| TermGroups { dim, terms });
        Some(Packing { column, width, within_panel, panel_dim, groups })
    }
}
