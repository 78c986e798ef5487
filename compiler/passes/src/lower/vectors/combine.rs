//! Contractions, outer products, reductions and scans.
//!
//! All but scans are a nest of loops, which is unrolled with one loop spread over the lanes. If that
//! loop is the last of the result, each step is an FMA of two rows; if it is a reduction, a dot product.

use mlirc_dialects::Build;
use mlirc_dialects::vector::{self, CombiningKind, Vector, VectorBuild};
use mlirc_ir::{Builder, FxHashMap, Op, Target, Type, Value};
use mlirc_transform::conversion::{Failure, Outcome, Rewriter};

use super::grid::{Grid, Lane, element, row_of};
use crate::lower::parts::{lanes_and_outer, positions};

/// A grid, and the loop that runs along each of its dimensions.
type Indexed = (Grid, Vec<usize>);

struct Contraction<'a> {
    sizes: Vec<i64>,
    /// One, or two to multiply.
    inputs: Vec<Indexed>,
    mask: Option<Indexed>,
    /// The loop that runs along each dimension of the result.
    kept: Vec<usize>,
    kind: CombiningKind,
    target: &'a Target,
    lines: FxHashMap<Vec<Lane>, Value>,
}

pub(super) fn lower(b: &mut Rewriter<'_>, op: Op, mask: Option<&Grid>, target: &Target) -> Outcome<Grid> {
    let result = b.ty(b.result(op));
    let first = b.ty(b.operand(op, 0));
    let all = |ty: Type| (0..ty.rank()).collect::<Vec<_>>();
    let (sizes, mut maps): (Vec<i64>, Vec<Vec<usize>>) = match Vector::of(b, op) {
        Some(Vector::Contract) => {
            let maps = vector::Contract(op).maps(b).into_iter().filter_map(|map| map.as_projection());
            (vector::Contract(op).loops(b).into_iter().map(|dim| dim.0).collect(), maps.collect())
        }
        Some(Vector::OuterProduct) => {
            (result.shape().to_vec(), vec![vec![0], (1..result.rank()).collect(), all(result)])
        }
        Some(Vector::MultiReduction) => {
            let reduced = vector::MultiReduction(op).reduction_dims(b).ints();
            (
                first.shape().to_vec(),
                vec![all(first), (0..first.rank()).filter(|&dim| !reduced.contains(&(dim as i64))).collect()],
            )
        }
        Some(Vector::Reduction) => (vec![lanes_and_outer(first.shape()).0], vec![all(first), Vec::new()]),
        _ => return Err(Failure::GaveUp),
    };
    let kept = maps.pop().expect("the last map is the result's");
    let kind = CombiningKind::or_add(b.attr(op, "kind"));
    let acc = (b.operands(op).len() > maps.len()).then(|| Grid::operand(b, op, maps.len()));
    let mut widened = |(index, loops)| {
        let mut grid = Grid::operand(b, op, index);
        grid.rows.iter_mut().for_each(|row| *row = b.convert(*row, result.element(), true));
        (grid, loops)
    };
    let inputs = maps.into_iter().enumerate().map(&mut widened).collect();
    let mask = mask.map(|mask| (mask.clone(), (0..sizes.len()).collect()));
    Ok(Contraction { sizes, inputs, mask, kept, kind, target, lines: FxHashMap::default() }.unroll(b, acc))
}

impl Contraction<'_> {
    fn unroll(mut self, b: &mut Builder<'_>, acc: Option<Grid>) -> Grid {
        let shape: Vec<i64> = self.kept.iter().map(|&dim| self.sizes[dim]).collect();
        let along_rows = self.inputs[0].1.last().copied().filter(|dim| !self.kept.contains(dim));
        let rows_agree = self.inputs.iter().all(|input| input.1.last().copied() == along_rows);
        let reuses_rows = self.inputs.len() == 2 && self.kept.len() > 1 && shape.last() != Some(&1);
        match (self.kept.last(), along_rows) {
            (Some(_), Some(across)) if rows_agree && !reuses_rows => self.dot_products(b, &shape, across, acc),
            (Some(&across), _) => self.row_updates(b, &shape, across, acc),
            (None, across) => self.dot_products(b, &shape, across.unwrap_or(0), acc),
        }
    }

    /// Every point of the nest at which the loop `across` is 0.
    fn points(&self, across: usize) -> impl Iterator<Item = Vec<i64>> + use<> {
        let mut sizes = self.sizes.clone();
        sizes[across] = 1;
        positions(&sizes)
    }

    /// The rows of the inputs and of the mask that start at `point` and run along the loop `across`.
    fn lines(&mut self, b: &mut Builder<'_>, point: &[i64], across: usize) -> (Vec<Value>, Option<Value>) {
        let mut line = |(grid, loops): &Indexed| {
            let lane =
                |at| grid.at(&loops.iter().map(|&dim| if dim == across { at } else { point[dim] }).collect::<Vec<_>>());
            *self.lines.entry((0..self.sizes[across]).map(lane).collect()).or_insert_with_key(|lanes| row_of(b, lanes))
        };
        (self.inputs.iter().map(&mut line).collect(), self.mask.as_ref().map(line))
    }

    fn result_index(&self, point: &[i64]) -> i64 {
        self.kept.iter().fold(0, |before, &dim| before * self.sizes[dim] + point[dim])
    }

    fn row_updates(&mut self, b: &mut Builder<'_>, shape: &[i64], across: usize, acc: Option<Grid>) -> Grid {
        let mut rows: Vec<Option<Value>> =
            (0..super::grid::row_count(shape)).map(|row| acc.as_ref().map(|acc| acc.rows[row])).collect();
        for point in self.points(across) {
            let (factors, mask) = self.lines(b, &point, across);
            let row = &mut rows[(self.result_index(&point) / self.sizes[across]) as usize];
            let new = accumulate(b, self.kind, *row, &factors, self.target);
            *row = Some(mask.zip(*row).map_or(new, |(mask, old)| b.select(mask, new, old)));
        }
        Grid::new(shape, rows.into_iter().flatten().collect())
    }

    fn dot_products(&mut self, b: &mut Builder<'_>, shape: &[i64], across: usize, acc: Option<Grid>) -> Grid {
        let mut sums: Vec<Option<Value>> =
            positions(shape).map(|at| acc.as_ref().map(|acc| element(b, acc.at(&at)))).collect();
        for point in self.points(across) {
            let (factors, mask) = self.lines(b, &point, across);
            let mut terms = multiply_rows(b, &factors);
            if let Some(mask) = mask {
                let neutral = b.neutral(self.kind, b.ty(terms));
                terms = b.select(mask, terms, neutral);
            }
            let sum = &mut sums[self.result_index(&point) as usize];
            *sum = Some(b.reduction(self.kind, terms, *sum, false));
        }
        let sums: Vec<Value> = sums.into_iter().flatten().collect();
        if shape.is_empty() {
            return Grid::filled(b, &[], sums[0]);
        }
        Grid::new(
            shape,
            sums.chunks(lanes_and_outer(shape).0 as usize).map(|row| b.vector_from_elements(row)).collect(),
        )
    }
}

/// Combines the product of `factors` into the row `old`, if there is one.
pub(super) fn accumulate(
    b: &mut Builder<'_>,
    kind: CombiningKind,
    old: Option<Value>,
    factors: &[Value],
    target: &Target,
) -> Value {
    let fuses = kind == CombiningKind::Add && target.has_fma && b.ty(factors[0]).element().is_float();
    match (old, factors) {
        (Some(old), &[lhs, rhs]) if fuses => b.fma(lhs, rhs, old),
        _ => {
            let term = multiply_rows(b, factors);
            old.map_or(term, |old| b.combine(kind, old, term))
        }
    }
}

fn multiply_rows(b: &mut Builder<'_>, factors: &[Value]) -> Value {
    factors[1..].iter().fold(factors[0], |lhs, &rhs| b.combine(CombiningKind::Mul, lhs, rhs))
}

pub(super) fn scan(b: &mut Rewriter<'_>, op: vector::Scan) -> Vec<Grid> {
    let source = Grid::operand(b, op.0, 0);
    let initial = Grid::operand(b, op.0, 1);
    let kind = CombiningKind::from_attr(op.kind(b));
    let dim = op.reduction_dim(b).as_i64().expect("a verified dimension") as usize;
    let slice = |b: &mut Builder<'_>, step: i64| {
        Grid::picked(b, &initial.shape, |at| source.at(&[&at[..dim], &[step], &at[dim..]].concat()))
    };
    let inclusive = op.inclusive(b).as_bool() == Some(true);
    let mut running = if inclusive { slice(b, 0) } else { initial.clone() };
    let mut steps = vec![running.clone()];
    for step in 1..source.shape[dim] {
        let next = slice(b, step - i64::from(!inclusive));
        running = running.zip(&next, |so_far, next| b.combine(kind, so_far, next));
        steps.push(running.clone());
    }
    vec![
        Grid::picked(b, &source.shape, |at| steps[at[dim] as usize].at(&[&at[..dim], &at[dim + 1..]].concat())),
        running,
    ]
}
