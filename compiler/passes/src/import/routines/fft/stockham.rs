//! Stockham's self-sorting FFT, with the real and the imaginary parts in arrays of their own.
//!
//! A pass of radix `r` splits each transform of length `r m` into `r` of length `m`. The transforms are interleaved, so
//! the innermost loop runs over `stride` neighbours that share their twiddle factors, as vectors.

use mlirc_dialects::Build;
use mlirc_ir::Type;

use super::roots::root;
use crate::import::routines::buffer::Buffer;
use crate::import::routines::program::{Num, Program, VECTOR_BYTES, spread};
use crate::import::routines::scalar::Scalar;

/// Powers of two come first, since they make the strides of later passes whole vectors.
const RADICES: [i64; 8] = [8, 4, 2, 3, 5, 7, 11, 13];

fn radices(mut length: i64) -> Option<Vec<i64>> {
    let mut found = Vec::new();
    while length > 1 {
        let radix = RADICES.into_iter().find(|radix| length % radix == 0)?;
        found.push(radix);
        length /= radix;
    }
    Some(found)
}

/// `length` if passes can take it, and else such a length that holds a convolution of it.
pub(super) fn convenient_length(length: i64) -> i64 {
    if radices(length).is_some() {
        return length;
    }
    let enough = |odd: u64| odd * (2 * length as u64 - 1).div_ceil(odd).next_power_of_two();
    enough(1).min(enough(3)).min(enough(5)) as i64
}

/// `lanes` signals, interleaved.
pub(super) struct Signals<'p> {
    p: &'p Program<'p>,
    pub lanes: i64,
    part: Type,
    current: [Buffer<'p>; 2],
    spare: [Buffer<'p>; 2],
}

impl<'p> Signals<'p> {
    pub fn new(p: &'p Program<'p>, capacity: i64, lanes: i64, part: Type) -> Self {
        let parts = || [(); 2].map(|()| Buffer::scratch(p, &[p.index(capacity * lanes)], part));
        Signals { p, lanes, part, current: parts(), spare: parts() }
    }

    /// An element of every signal.
    pub fn get(&self, at: Num<'p>) -> Scalar<'p> {
        self.load(at * self.lanes, self.lanes)
    }

    pub fn set(&self, at: Num<'p>, elements: Scalar<'p>) {
        self.store(self.current, at * self.lanes, elements);
    }

    pub fn get_lane(&self, at: Num<'p>, lane: Num<'p>) -> Scalar<'p> {
        self.load(at * self.lanes + lane, 1)
    }

    pub fn set_lane(&self, at: Num<'p>, lane: Num<'p>, element: Scalar<'p>) {
        self.store(self.current, at * self.lanes + lane, element);
    }

    /// An entry of `table`, for every signal.
    pub fn entry(&self, table: Buffer<'p>, at: Num<'p>) -> Scalar<'p> {
        entry(table, at, self.lanes)
    }

    pub fn clear(&self, start: i64, end: i64) {
        let zero = spread(self.p.build(|builder| builder.zero(self.part)), self.lanes);
        self.p.each(start, end, |at| self.set(at, zero.into()));
    }

    /// Makes `length` new elements from the old ones.
    pub fn replace(&mut self, length: i64, element: impl FnOnce(&Self, Num<'p>) -> Scalar<'p>) {
        self.p.each(0, length, |at| self.store(self.spare, at * self.lanes, element(self, at)));
        std::mem::swap(&mut self.current, &mut self.spare);
    }

    pub fn swap_parts_if(&mut self, swaps: bool) {
        if swaps {
            self.current.reverse();
        }
    }

    /// `roots` holds each power of `exp(-2πi / length)`.
    pub fn transform(&mut self, length: i64, roots: Buffer<'p>) {
        let mut done = 1;
        for radix in radices(length).expect("a convenient length") {
            self.pass(radix, done, length / done / radix, roots);
            std::mem::swap(&mut self.current, &mut self.spare);
            done *= radix;
        }
    }

    /// `done` is the product of the radices before, and `rest` of those after.
    fn pass(&self, radix: i64, done: i64, rest: i64, roots: Buffer<'p>) {
        let stride = done * self.lanes;
        let most_lanes = VECTOR_BYTES * 8 / i64::from(self.part.bits().expect("a float"));
        let width = most_lanes.min(1 << stride.trailing_zeros());
        self.p.each(0, rest, |position| {
            let twiddle = |k: i64| entry(roots, position * (k * done), width);
            let twiddles: Vec<Option<Scalar<'p>>> =
                (0..radix).map(|k| (k > 0 && rest > 1).then(|| twiddle(k))).collect();
            self.p.each_step(0, stride, width, |neighbour| {
                let [from, to] = [stride, stride * radix].map(|step| position * step + neighbour);
                let inputs: Vec<Scalar<'p>> = (0..radix).map(|k| self.load(from + k * rest * stride, width)).collect();
                for ((k, output), twiddle) in (0..).zip(butterfly(&inputs)).zip(twiddles) {
                    self.store(self.spare, to + k * stride, twiddle.map_or(output, |twiddle| output * twiddle));
                }
            });
        });
    }

    fn load(&self, at: Num<'p>, width: i64) -> Scalar<'p> {
        let [re, im] =
            self.current.map(|buffer| if width == 1 { buffer.get([at]) } else { buffer.get_vector([at], width) });
        Scalar::new(re, im)
    }

    fn store(&self, [re, im]: [Buffer<'p>; 2], at: Num<'p>, element: Scalar<'p>) {
        re.set([at], element.re);
        im.set([at], element.imaginary());
    }
}

fn entry<'p>(table: Buffer<'p>, at: Num<'p>, lanes: i64) -> Scalar<'p> {
    Scalar::from(table.get([at])).map(|part| spread(part, lanes))
}

/// The transform of a few values, as straight-line code.
fn butterfly<'p>(x: &[Scalar<'p>]) -> Vec<Scalar<'p>> {
    if x.len() % 2 == 1 {
        return odd_butterfly(x);
    }
    let [even, odd] = [0, 1].map(|first| butterfly(&Vec::from_iter(x.iter().copied().skip(first).step_by(2))));
    let turned: Vec<Scalar<'p>> = (0..).zip(odd).map(|(k, value)| times_root(value, k, x.len() as i64)).collect();
    let pairs = || even.iter().zip(&turned);
    pairs().map(|(&a, &b)| a + b).chain(pairs().map(|(&a, &b)| a - b)).collect()
}

/// Inputs `j` and `n - j` meet conjugate roots, so their sum takes the cosine and their difference the sine.
fn odd_butterfly<'p>(x: &[Scalar<'p>]) -> Vec<Scalar<'p>> {
    let n = x.len();
    let pairs: Vec<[Scalar<'p>; 2]> = (1..=n / 2).map(|j| [x[j] + x[n - j], x[j] - x[n - j]]).collect();
    let mut outputs = vec![pairs.iter().fold(x[0], |sum, pair| sum + pair[0]); n];
    for k in 1..=n / 2 {
        let [cosines, sines] = [0, 1].map(|side| {
            let weight = |j: usize| root((j * k % n) as i64, n as i64)[side];
            let terms = (1..).zip(&pairs).map(|(j, pair)| pair[side].map(|part| part * weight(j)));
            terms.reduce(|sum, term| sum + term).expect("there is a pair")
        });
        let (real, turned) = (x[0] + cosines, over_i(sines));
        (outputs[k], outputs[n - k]) = (real - turned, real + turned);
    }
    outputs
}

fn times_root(value: Scalar<'_>, exponent: i64, order: i64) -> Scalar<'_> {
    if exponent == 0 {
        return value;
    }
    if 4 * exponent == order {
        return over_i(value);
    }
    let [re, im] = root(exponent, order).map(|part| value.re.constant(part));
    value * Scalar::new(re, im)
}

pub(super) fn over_i(value: Scalar<'_>) -> Scalar<'_> {
    Scalar::new(value.imaginary(), -value.re)
}
