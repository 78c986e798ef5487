//! Discrete Fourier transforms of any length, in `n log n` steps.
//!
//! A length with only small prime factors takes Stockham's passes. Any other takes Bluestein's method, which makes it a
//! convolution with the *chirp* `exp(iπk²/n)`, and that two transforms of a convenient length.
//!
//! Several lines are transformed side by side, one in each lane of the vectors.

mod roots;
mod stockham;

use mlirc_dialects::tensor::TensorBuild;
use mlirc_ir::{Builder, Type, Value};
use roots::{Exponents, roots_of_unity};
use stockham::Signals;

use super::buffer::{Buffer, Line, Lines};
use super::call_routine;
use super::program::{Num, Program};
use super::scalar::Scalar;

/// The lines that are transformed side by side take at most this much, so that they stay in the second-level cache.
const MOST_BLOCK_BYTES: i64 = 512 << 10;
/// Lines are interleaved in pieces of this many elements, which stay in the first-level cache.
const PIECE: i64 = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transform {
    /// Of real input, it gives only the first `length / 2 + 1` elements.
    Forward,
    /// Divides by the length.
    Inverse,
    /// The same, from the first `length / 2 + 1` elements to real numbers.
    InverseToReal,
}

/// Transforms along `dim`, where `input` must have the size that goes with `length`. Its parts are `f32` or `f64`.
pub fn fft(builder: &mut Builder<'_>, input: Value, dim: usize, length: i64, transform: Transform) -> Value {
    let element = builder.ty(input).element();
    let part = element.complex_part().unwrap_or(element);
    let mut sizes = builder.tensor_sizes(input);
    sizes[dim] = if element.is_complex() || length == 0 { length } else { length / 2 + 1 }.into();
    let output =
        builder.tensor_empty(&sizes, if transform == Transform::InverseToReal { part } else { Type::complex(part) });
    if builder.ty(output).shape().contains(&0) {
        return output;
    }

    let passes_length = stockham::convenient_length(length);
    let mut inputs = vec![input, roots_of_unity(builder, part, passes_length, passes_length, Exponents::Plain)];
    if passes_length != length {
        let chirp = roots_of_unity(builder, part, passes_length, 2 * length, Exponents::SquaredDistance);
        inputs.extend([chirp, fft(builder, chirp, 0, passes_length, Transform::Forward)]);
    }
    call_routine(builder, "fft", &inputs, &[output], |p, inputs, outputs| {
        let (from, to) = (Lines::of(inputs[0], dim), Lines::of(outputs[0], dim));
        let lanes = lanes(p.known(from.count), passes_length, part);
        p.in_parallel((from.count + (lanes - 1)) / lanes, |number| {
            let block = Block { p, first: number * lanes, lanes, length, transform };
            let signals = Signals::new(p, passes_length, lanes, part);
            match *inputs {
                [_, roots, chirp, spectrum] => block.convolve(from, to, signals, [roots, chirp, spectrum]),
                _ => {
                    block.read(from, &signals, |_, element| element);
                    block.write(to, &signals.transform(inputs[1]), |_, element| element);
                }
            }
        });
    })[0]
}

fn lanes(lines: Option<i64>, length: i64, part: Type) -> i64 {
    let bytes = i64::from(part.bits().expect("a float") / 8);
    // Each element has two parts, in each of two buffers.
    let fitting = MOST_BLOCK_BYTES / (4 * bytes * length);
    let wanted = lines.map_or(4, |lines| lines + lines / 2);
    1 << wanted.min(fitting).clamp(1, stockham::VECTOR_BYTES / bytes).ilog2()
}

/// The lines from number `first` on that are transformed together. An inverse is the conjugate of the conjugate's transform.
struct Block<'p> {
    p: &'p Program<'p>,
    first: Num<'p>,
    lanes: i64,
    length: i64,
    transform: Transform,
}

impl<'p> Block<'p> {
    /// `chirp` is the conjugate of Bluestein's, and `spectrum` its transform. The chirp is even, so conjugates commute
    /// with that.
    fn convolve(
        &self,
        from: Lines<'p>,
        to: Lines<'p>,
        signals: Signals<'p>,
        [roots, chirp, spectrum]: [Buffer<'p>; 3],
    ) {
        let chirped = |at: Num<'p>, element: Scalar<'p>| element * Scalar::from(chirp.get([at]));
        self.read(from, &signals, chirped);
        signals.clear_from(self.length);
        let signals = signals.transform(roots);
        let scale = 1.0 / signals.length as f64;
        signals.conjugate_and_multiply(|at| Scalar::from(spectrum.get([at])).map(|part| part * scale));
        self.write(to, &signals.transform(roots), |at, element| chirped(at, element.conj()));
    }

    fn read(&self, from: Lines<'p>, signals: &Signals<'p>, change: impl Fn(Num<'p>, Scalar<'p>) -> Scalar<'p>) {
        let is_inverse = self.transform != Transform::Forward;
        // Spare lanes repeat the last line.
        self.each_element(from, self.p.index(self.lanes), from.length, |line, lane, at| {
            let element = Scalar::from(line.get(at)).conj_if(is_inverse);
            signals.set(at, lane, change(at, element));
        });
        if self.transform == Transform::InverseToReal {
            let length = self.p.index(self.length);
            self.each_element(from, self.p.index(self.lanes), length - from.length, |line, lane, before| {
                let at = length - before - 1;
                signals.set(at, lane, change(at, Scalar::from(line.get(before + 1))));
            });
        }
    }

    fn write(&self, to: Lines<'p>, signals: &Signals<'p>, change: impl Fn(Num<'p>, Scalar<'p>) -> Scalar<'p>) {
        self.each_element(to, (to.count - self.first).min(self.lanes), to.length, |line, lane, at| {
            let mut element = change(at, signals.get(at, lane));
            if self.transform != Transform::Forward {
                element = element.conj().map(|part| part * (1.0 / self.length as f64));
            }
            line.set(at, element.element_for(to.buffer));
        });
    }

    fn each_element(
        &self,
        lines: Lines<'p>,
        lanes: Num<'p>,
        count: Num<'p>,
        body: impl FnOnce(Line<'p>, Num<'p>, Num<'p>),
    ) {
        let p = self.p;
        let line = |lane: Num<'p>| lines.line((self.first + lane).min(lines.count - 1));
        if self.lanes == 1 {
            let lane = p.index(0);
            let line = line(lane);
            return p.each(0, count, |at| body(line, lane, at));
        }
        p.each_step(0, count, PIECE, |start| {
            p.each(0, lanes, |lane| {
                let line = line(lane);
                p.each(start, (start + PIECE).min(count), |at| body(line, lane, at));
            });
        });
    }
}
