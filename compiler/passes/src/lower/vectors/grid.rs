//! A vector of any rank as its rows, and the shuffles that rearrange their lanes.

use mlirc_dialects::ub;
use mlirc_dialects::vector::{self, VectorBuild};
use mlirc_ir::{Builder, FxHashMap, Op, Type, Value};
use mlirc_transform::conversion::Rewriter;

use crate::lower::parts::{lanes_and_outer, positions, row_type};

/// A row, and a lane of it.
pub(super) type Lane = (Value, i64);

#[derive(Clone)]
pub(super) struct Grid {
    pub shape: Vec<i64>,
    pub rows: Vec<Value>,
}

pub(super) fn row_count(shape: &[i64]) -> usize {
    lanes_and_outer(shape).1.iter().product::<i64>() as usize
}

pub(super) fn poison(b: &mut Builder<'_>, ty: Type) -> Value {
    b.simple(ub::Poison::def(), &[], ty)
}

/// The number of a position in row-major order.
pub(super) fn flat_index(shape: &[i64], position: &[i64]) -> i64 {
    shape.iter().zip(position).fold(0, |before, (size, at)| before * size + at)
}

/// The position of the first lane of each row.
pub(super) fn row_starts(shape: &[i64]) -> impl Iterator<Item = Vec<i64>> + use<> {
    let rank = shape.len();
    positions(lanes_and_outer(shape).1).map(move |mut start| {
        start.resize(rank, 0);
        start
    })
}

impl Grid {
    pub fn new(shape: &[i64], rows: Vec<Value>) -> Grid {
        Grid { shape: shape.to_vec(), rows }
    }

    /// A scalar counts as a vector of rank 0.
    pub fn of(b: &mut Rewriter<'_>, value: Value) -> Grid {
        let ty = b.ty(value);
        if !ty.is_vector() {
            return Grid::filled(b, &[], value);
        }
        Grid::new(ty.shape(), b.as_types(value, &vec![row_type(ty); row_count(ty.shape())]))
    }

    pub fn operand(b: &mut Rewriter<'_>, op: Op, index: usize) -> Grid {
        let value = b.operand(op, index);
        Grid::of(b, value)
    }

    pub fn filled(b: &mut Builder<'_>, shape: &[i64], scalar: Value) -> Grid {
        let row = b.broadcast(scalar, Type::vector(&[lanes_and_outer(shape).0], b.ty(scalar)));
        Grid::new(shape, vec![row; row_count(shape)])
    }

    /// Each element is the lane that `pick` names for its position.
    pub fn picked(b: &mut Builder<'_>, shape: &[i64], pick: impl Fn(&[i64]) -> Lane) -> Grid {
        let lanes: Vec<Lane> = positions(shape).map(|position| pick(&position)).collect();
        let mut made: FxHashMap<&[Lane], Value> = FxHashMap::default();
        let rows = lanes
            .chunks(lanes_and_outer(shape).0 as usize)
            .map(|row| *made.entry(row).or_insert_with(|| row_of(b, row)));
        Grid::new(shape, rows.collect())
    }

    pub fn lanes(&self) -> i64 {
        lanes_and_outer(&self.shape).0
    }

    pub fn at(&self, position: &[i64]) -> Lane {
        self.nth(flat_index(&self.shape, position))
    }

    pub fn nth(&self, index: i64) -> Lane {
        (self.rows[(index / self.lanes()) as usize], index % self.lanes())
    }

    /// The first element.
    pub fn scalar(&self, b: &mut Builder<'_>) -> Value {
        element(b, self.nth(0))
    }

    pub fn reshaped(&self, b: &mut Builder<'_>, shape: &[i64]) -> Grid {
        Grid::picked(b, shape, |position| self.nth(flat_index(shape, position)))
    }

    /// Dimension `i` of this grid becomes dimension `dims[i]` of `shape`; the others are repeats.
    pub fn spread(&self, b: &mut Builder<'_>, shape: &[i64], dims: &[usize]) -> Grid {
        Grid::picked(b, shape, |position| {
            self.at(&dims.iter().zip(&self.shape).map(|(&dim, size)| position[dim] % size).collect::<Vec<_>>())
        })
    }

    /// Dimension `i` of the result is dimension `order[i]` of this grid.
    pub fn transposed(&self, b: &mut Builder<'_>, order: &[usize]) -> Grid {
        let shape: Vec<i64> = order.iter().map(|&dim| self.shape[dim]).collect();
        let dims: Vec<usize> = (0..order.len()).filter_map(|dim| order.iter().position(|&own| own == dim)).collect();
        self.spread(b, &shape, &dims)
    }

    pub fn zip(&self, other: &Grid, mut combine: impl FnMut(Value, Value) -> Value) -> Grid {
        Grid::new(&self.shape, self.rows.iter().zip(&other.rows).map(|(&a, &b)| combine(a, b)).collect())
    }
}

pub(super) fn element(b: &mut Builder<'_>, (row, lane): Lane) -> Value {
    let repeated =
        vector::Broadcast::defining(b, row).map(|made| made.source(b)).filter(|&source| !b.ty(source).is_vector());
    repeated.unwrap_or_else(|| b.vector_extract(row, lane))
}

/// The row that holds these lanes.
pub(super) fn row_of(b: &mut Builder<'_>, lanes: &[Lane]) -> Value {
    let first = lanes[0].0;
    let ty = b.ty(first).with_shape(&[lanes.len() as i64]);
    if b.ty(first) == ty && (0..).zip(lanes).all(|(at, &lane)| lane == (first, at)) {
        return first;
    }
    if lanes.iter().all(|&lane| lane == lanes[0]) {
        let scalar = element(b, lanes[0]);
        return b.broadcast(scalar, ty);
    }
    let second = lanes.iter().map(|lane| lane.0).find(|&row| row != first).unwrap_or(first);
    if b.ty(first) == b.ty(second) && lanes.iter().all(|lane| lane.0 == first || lane.0 == second) {
        let width = b.ty(first).shape()[0];
        return b.shuffle(
            first,
            second,
            &lanes.iter().map(|&(row, at)| if row == first { at } else { width + at }).collect::<Vec<_>>(),
        );
    }
    // A source with several lanes is shuffled into place and blended in; single lanes are inserted.
    let mut places: Vec<(Value, Vec<usize>)> = Vec::new();
    let mut numbers: FxHashMap<Value, usize> = FxHashMap::default();
    for (place, &(row, _)) in lanes.iter().enumerate() {
        let number = *numbers.entry(row).or_insert(places.len());
        places.extend((number == places.len()).then(|| (row, Vec::new())));
        places[number].1.push(place);
    }
    let empty = poison(b, ty);
    places.into_iter().fold(empty, |so_far, (source, places)| {
        if let [place] = places[..] {
            let scalar = element(b, lanes[place]);
            return b.vector_insert(scalar, so_far, place as i64);
        }
        let placed = b.shuffle(
            source,
            source,
            &lanes.iter().map(|&(row, at)| if row == source { at } else { 0 }).collect::<Vec<_>>(),
        );
        let blend: Vec<i64> =
            (0..).zip(lanes).map(|(at, lane)| if lane.0 == source { lanes.len() as i64 + at } else { at }).collect();
        if so_far == empty { placed } else { b.shuffle(so_far, placed, &blend) }
    })
}
