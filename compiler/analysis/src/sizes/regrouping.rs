//! A reshape as merges and splits of neighbouring dimensions.

use super::polynomial::Polynomial;

/// The old dimensions are merged in groups, and each of those is split into a group of new ones.
pub struct Regrouping {
    pub merged: Vec<Vec<usize>>,
    pub split: Vec<Vec<usize>>,
}

impl Regrouping {
    /// Cuts both shapes into the shortest runs of dimensions that have the same products.
    pub fn of(old: &[Polynomial], new: &[Polynomial]) -> Option<Regrouping> {
        let is_unit = |size: &Polynomial| size.as_constant() == Some(1);
        let mut groups = Regrouping { merged: Vec::new(), split: Vec::new() };
        let (mut old_start, mut new_start) = (0, 0);
        while old_start < old.len() || new_start < new.len() {
            let mut ends = (old_start + 1..=old.len()).flat_map(|a| (new_start + 1..=new.len()).map(move |b| (a, b)));
            let (old_end, new_end) = ends.find(|&(a, b)| {
                // Units at the end need a group to belong to.
                let are_both_done = a == old.len() && b == new.len();
                let leaves_units = old[a..].iter().all(is_unit) || new[b..].iter().all(is_unit);
                let product = Polynomial::product(&old[old_start..a]);
                (are_both_done || !leaves_units)
                    && product.is_some()
                    && product == Polynomial::product(&new[new_start..b])
            })?;
            groups.merged.push((old_start..old_end).collect());
            groups.split.push((new_start..new_end).collect());
            (old_start, new_start) = (old_end, new_end);
        }
        Some(groups)
    }
}
