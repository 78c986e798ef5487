//! The ops that only move lanes about.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::vector::{self, POISON_POSITION, Vector, VectorBuild};
use mlirc_ir::{Attr, Builder, Mixed, Op, Value};
use mlirc_transform::conversion::{Failure, Outcome, Rewriter};

use super::grid::{Grid, element, flat_index, poison, row_count};
use crate::lower::parts::{lanes_and_outer, positions, row_type};

pub(super) fn lower(b: &mut Rewriter<'_>, op: Op, kind: Vector) -> Outcome<Vec<Grid>> {
    let shape = b.results(op).first().map_or(&[][..], |&result| b.ty(result).shape());
    if kind == Vector::FromElements {
        let elements = b.operands(op).to_vec();
        let rows = elements.chunks(lanes_and_outer(shape).0 as usize).map(|row| b.vector_from_elements(row));
        return Ok(vec![Grid::new(shape, rows.collect())]);
    }
    let list = |name| b.attr(op, name).and_then(Attr::to_ints).unwrap_or_default();
    let offsets = list("offsets");
    let mask = list("mask");
    let permutation = list("permutation");
    let source = Grid::operand(b, op, 0);
    let grid = match kind {
        Vector::Broadcast => {
            source.spread(b, shape, &(shape.len() - source.shape.len()..shape.len()).collect::<Vec<_>>())
        }
        Vector::ShapeCast => source.reshaped(b, shape),
        Vector::Transpose => source.transposed(b, &permutation.iter().map(|&dim| dim as usize).collect::<Vec<_>>()),
        Vector::Extract => extract(b, vector::Extract(op), &source),
        Vector::Insert => insert(b, vector::Insert(op), &source),
        Vector::ExtractStridedSlice => Grid::picked(b, shape, |position| {
            source.at(&position
                .iter()
                .enumerate()
                .map(|(dim, at)| at + offsets.get(dim).unwrap_or(&0))
                .collect::<Vec<_>>())
        }),
        Vector::InsertStridedSlice => {
            let dest = Grid::operand(b, op, 1);
            let leading = shape.len() - source.shape.len();
            Grid::picked(b, shape, |position| {
                let relative: Vec<i64> = position.iter().zip(&offsets).map(|(at, offset)| at - offset).collect();
                let (outer, inner) = relative.split_at(leading);
                let inside = outer.iter().all(|&at| at == 0)
                    && inner.iter().zip(&source.shape).all(|(at, &size)| (0..size).contains(at));
                if inside { source.at(inner) } else { dest.at(position) }
            })
        }
        Vector::Shuffle => {
            let second = Grid::operand(b, op, 1);
            let length = *source.shape.first().unwrap_or(&1);
            Grid::picked(b, shape, |position| {
                let picked = mask[position[0] as usize].max(0);
                let (grid, first) = if picked < length { (&source, picked) } else { (&second, picked - length) };
                grid.at(&[&[first], &position[1..]].concat())
            })
        }
        Vector::Interleave => {
            let pair = [source, Grid::operand(b, op, 1)];
            Grid::picked(b, shape, |position| {
                let index = flat_index(shape, position);
                pair[index as usize % 2].nth(index / 2)
            })
        }
        Vector::Deinterleave => {
            let half = |odd| Grid::picked(b, shape, |position| source.nth(2 * flat_index(shape, position) + odd));
            return Ok([0, 1].map(half).into());
        }
        Vector::ToElements => {
            let mut single = |position: Vec<i64>| {
                let scalar = element(b, source.at(&position));
                Grid::filled(b, &[], scalar)
            };
            return Ok(positions(&source.shape).map(&mut single).collect());
        }
        _ => return Err(Failure::GaveUp),
    };
    Ok(vec![grid])
}

/// The runs of rows that a position may mean: the first row of each, and the condition on which it does.
fn candidates(b: &mut Builder<'_>, shape: &[i64], position: &[Mixed]) -> Vec<(usize, Option<Value>)> {
    let mut found = vec![(0, None)];
    for (dim, (&at, &size)) in position.iter().zip(lanes_and_outer(shape).1).enumerate() {
        let stride = row_count(&shape[dim + 1..]);
        let choices: Vec<(i64, Option<Value>)> = match at.known(b) {
            Some(at) => vec![(at.clamp(0, size - 1), None)],
            None => (0..size).map(|choice| (choice, Some(equals(b, at, choice)))).collect(),
        };
        let pairs = found.iter().flat_map(|&outer| choices.iter().map(move |&inner| (outer, inner)));
        found = pairs
            .map(|((first, outer), (choice, inner))| {
                (first + choice as usize * stride, outer.into_iter().chain(inner).reduce(|x, y| b.andi(x, y)))
            })
            .collect();
    }
    found
}

fn equals(b: &mut Builder<'_>, at: Mixed, choice: i64) -> Value {
    let at = b.materialize(at);
    let choice = b.index(choice);
    b.cmpi(IntPredicate::Eq, at, choice)
}

fn poisoned(b: &mut Builder<'_>, op: Op, position: &[Mixed]) -> Option<Grid> {
    let ty = b.ty(b.result(op));
    position
        .contains(&Mixed::Static(POISON_POSITION))
        .then(|| Grid::new(ty.shape(), vec![poison(b, row_type(ty)); row_count(ty.shape())]))
}

fn extract(b: &mut Rewriter<'_>, op: vector::Extract, source: &Grid) -> Grid {
    let position = op.position(b);
    if let Some(poison) = poisoned(b, op.0, &position) {
        return poison;
    }
    let shape = &source.shape[position.len()..];
    let runs = candidates(b, &source.shape, &position);
    let mut rows = source.rows[runs[0].0..][..row_count(shape)].to_vec();
    for &(first, condition) in &runs[1..] {
        for (row, &other) in rows.iter_mut().zip(&source.rows[first..]) {
            *row = condition.map_or(other, |condition| b.select(condition, other, *row));
        }
    }
    match position.last().filter(|_| shape.is_empty()) {
        Some(&lane) => {
            let scalar = b.vector_extract(rows[0], lane);
            Grid::filled(b, &[], scalar)
        }
        None => Grid::new(shape, rows),
    }
}

fn insert(b: &mut Rewriter<'_>, op: vector::Insert, part: &Grid) -> Grid {
    let position = op.position(b);
    let mut dest = Grid::operand(b, op.0, 1);
    if let Some(poison) = poisoned(b, op.0, &position) {
        return poison;
    }
    let lane = position.last().filter(|_| part.shape.is_empty()).map(|&lane| (part.scalar(b), lane));
    for (first, condition) in candidates(b, &dest.shape, &position) {
        for (row, &whole) in dest.rows[first..].iter_mut().zip(&part.rows) {
            let new = lane.map_or(whole, |(scalar, lane)| b.vector_insert(scalar, *row, lane));
            *row = condition.map_or(new, |condition| b.select(condition, new, *row));
        }
    }
    dest
}
