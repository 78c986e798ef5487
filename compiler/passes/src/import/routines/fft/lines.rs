//! Moves lines between a tensor, where the parts of a number lie together, and the lanes of [`Signals`].

use mlirc_dialects::vector::VectorBuild;
use mlirc_transform::shuffles::transposed;

use super::stockham::Signals;
use crate::import::routines::buffer::{Buffer, Lines};
use crate::import::routines::program::{Num, Program, remainder};
use crate::import::routines::scalar::Scalar;

/// Lines are interleaved in pieces of this many elements, which stay in the first-level cache.
const PIECE: i64 = 32;

/// The lines of a tensor along one dimension.
#[derive(Clone, Copy)]
pub(super) struct FloatLines<'p> {
    p: &'p Program<'p>,
    /// Of the shape `outer x length x (inner * parts)`.
    floats: Buffer<'p>,
    pub count: Num<'p>,
    length: i64,
    inner: Num<'p>,
    /// The floats of an element: 1 or 2.
    parts: i64,
}

impl<'p> FloatLines<'p> {
    /// A real `buffer` of even length, which must be its last dimension, is taken as complex numbers of half that length.
    pub fn of(buffer: Buffer<'p>, dim: usize, length: i64) -> Self {
        let p = buffer.program;
        let Lines { buffer, count, inner, .. } = Lines::of(buffer, dim);
        let (length, parts) = match buffer.ty().element().is_complex() {
            true => (length, 2),
            false if length % 2 == 0 => (length / 2, 2),
            false => (length, 1),
        };
        let floats = buffer.reshape_parts(&[buffer.sizes()[0], p.index(length), inner * parts]);
        FloatLines { p, floats, count, length, inner, parts }
    }

    /// Reads a line into each lane, from number `first` on. Spare lanes repeat the last line.
    pub fn read(self, first: Num<'p>, signals: &Signals<'p>) {
        let lanes = signals.lanes;
        let in_tiles = |rows: Buffer<'p>, lines: &[Num<'p>], start: Num<'p>| {
            let tile = lines.iter().map(|&line| rows.get_vector([line, start * 2], lanes)).collect();
            for (at, parts) in (0..).zip(self.transposed(tile).chunks(2)) {
                signals.set(start + at, Scalar::new(parts[0], parts[1]));
            }
        };
        let side_by_side = |[outer, at, column]: [Num<'p>; 3]| {
            let [low, high] = [0, lanes].map(|skip| self.floats.get_vector([outer, at, column + skip], lanes));
            let [re, im] = [0, 1].map(|part| shuffle(low, high, (0..lanes).map(|lane| 2 * lane + part)));
            signals.set(at, Scalar::new(re, im));
        };
        self.traverse(first, lanes, in_tiles, side_by_side, |[outer, at, column], lane| {
            let part = |part: i64| self.floats.get([outer, at, column + part]);
            signals.set_lane(at, lane, Scalar { re: part(0), im: (self.parts == 2).then(|| part(1)) });
        });
    }

    /// Writes each lane, times `scale`. Spare lanes write the last line again.
    pub fn write(self, first: Num<'p>, signals: &Signals<'p>, scale: f64) {
        let lanes = signals.lanes;
        let scaled = |element: Scalar<'p>| {
            [element.re, element.imaginary()].map(|part| if scale == 1.0 { part } else { part * scale })
        };
        let in_tiles = |rows: Buffer<'p>, lines: &[Num<'p>], start: Num<'p>| {
            let tile = (0..lanes / 2).flat_map(|at| scaled(signals.get(start + at))).collect();
            lines.iter().zip(self.transposed(tile)).for_each(|(&line, floats)| rows.set([line, start * 2], floats));
        };
        let side_by_side = |[outer, at, column]: [Num<'p>; 3]| {
            let [re, im] = scaled(signals.get(at));
            for skip in [0, lanes] {
                let floats = shuffle(re, im, (skip..skip + lanes).map(|float| float / 2 + float % 2 * lanes));
                self.floats.set([outer, at, column + skip], floats);
            }
        };
        self.traverse(first, lanes, in_tiles, side_by_side, |[outer, at, column], lane| {
            for (part, float) in (0..self.parts).zip(scaled(signals.get_lane(at, lane))) {
                self.floats.set([outer, at, column + part], float);
            }
        });
    }

    /// Visits the lines in the fastest way that their layout allows. `in_tiles` takes contiguous lines as rows, their
    /// numbers, and where a square of floats starts. The others take the place of a float: `side_by_side` for lines that
    /// are neighbours in memory, and `singly` with its lane.
    fn traverse(
        self,
        first: Num<'p>,
        lanes: i64,
        in_tiles: impl FnOnce(Buffer<'p>, &[Num<'p>], Num<'p>),
        side_by_side: impl FnOnce([Num<'p>; 3]),
        singly: impl FnOnce([Num<'p>; 3], Num<'p>),
    ) {
        let p = self.p;
        let line = |lane: Num<'p>| (first + lane).min(self.count - 1);
        let corner = |line: Num<'p>| [line / self.inner, remainder(line, self.inner) * self.parts];
        let each_float = || {
            let piece = if lanes == 1 { self.length } else { PIECE };
            p.each_step(0, self.length, piece, |start| {
                p.each(0, lanes, |lane| {
                    let [outer, column] = corner(line(lane));
                    p.each(start, (start + piece).min(self.length), |at| singly([outer, at, column], lane));
                });
            });
        };
        let each_vector = || {
            let [outer, column] = corner(first);
            p.each(0, self.length, |at| side_by_side([outer, at, column]));
        };
        match p.known(self.inner) {
            _ if lanes == 1 || self.parts == 1 => each_float(),
            Some(1) if 2 * self.length >= lanes => {
                let rows = self.floats.reshape(&[self.count, p.index(2 * self.length)]);
                let lines: Vec<Num<'p>> = (0..lanes).map(|lane| line(p.index(lane))).collect();
                // The last tile goes over part of the one before.
                let last = self.length - lanes / 2;
                p.each_step(0, self.length, lanes / 2, |start| in_tiles(rows, &lines, start.min(last)));
            }
            Some(inner) if inner < lanes => each_float(),
            Some(inner) if inner % lanes == 0 => each_vector(),
            _ => p.branch((remainder(first, self.inner) + lanes).greater_than(self.inner), each_float, each_vector),
        }
    }

    fn transposed(self, tile: Vec<Num<'p>>) -> Vec<Num<'p>> {
        let tile = self.p.with(|builder| transposed(builder, tile.iter().map(|row| row.value).collect()));
        tile.into_iter().map(|row| self.p.num(row)).collect()
    }
}

fn shuffle<'p>(a: Num<'p>, b: Num<'p>, picks: impl Iterator<Item = i64>) -> Num<'p> {
    a.build(|builder, _| builder.shuffle(a.value, b.value, &picks.collect::<Vec<_>>()))
}
