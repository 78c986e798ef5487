//! Discrete Fourier transforms of any length, in `n log n` steps.
//!
//! A length with only small prime factors takes Stockham's passes. Any other takes Bluestein's method, which makes it a
//! convolution with the *chirp* `exp(iπk²/n)`, and that two transforms of a convenient length. An even number of real
//! numbers is transformed as half as many complex ones.
//!
//! Several lines are transformed side by side, one in each lane of the vectors.

mod lines;
mod roots;
mod stockham;

use lines::FloatLines;
use mlirc_dialects::tensor::TensorBuild;
use mlirc_ir::{Builder, Type, Value};
use roots::{Exponents, constant_chirp_spectrum, roots_of_unity};
use stockham::{Signals, over_i};

use super::buffer::Buffer;
use super::call_routine;
use super::program::{Program, VECTOR_BYTES};

/// The lines that are transformed side by side take at most this much, so that they stay in the second-level cache.
const MOST_BLOCK_BYTES: i64 = 512 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transform {
    /// Of real input, it gives only the first `length / 2 + 1` elements.
    Forward,
    /// Divides by the length.
    Inverse,
    /// The same, from the first `length / 2 + 1` elements to real numbers.
    InverseToReal,
}

/// Transforms along `dim`, where `input` must have the size that goes with `length`. Its parts are `f32` or `f64`. Real
/// numbers must lie along the last dimension.
pub fn fft(builder: &mut Builder<'_>, input: Value, dim: usize, length: i64, transform: Transform) -> Value {
    let element = builder.ty(input).element();
    let part = element.complex_part().unwrap_or(element);
    let (is_from_real, is_to_real) = (!element.is_complex(), transform == Transform::InverseToReal);
    let [input_length, output_length] =
        [is_to_real, is_from_real].map(|is_half| if is_half && length > 0 { length / 2 + 1 } else { length });
    let mut sizes = builder.tensor_sizes(input);
    sizes[dim] = output_length.into();
    let output = builder.tensor_empty(&sizes, if is_to_real { part } else { Type::complex(part) });
    if builder.ty(output).shape().contains(&0) {
        return output;
    }

    let is_paired = (is_from_real || is_to_real) && length % 2 == 0;
    let complex_length = if is_paired { length / 2 } else { length };
    let mut inputs = [vec![input], tables(builder, part, complex_length)].concat();
    let tables_end = inputs.len();
    if is_paired {
        inputs.push(roots_of_unity(builder, part, complex_length + 1, length, Exponents::Plain));
    }
    call_routine(builder, "fft", &inputs, &[output], |p, inputs, outputs| {
        let from = FloatLines::of(inputs[0], dim, input_length);
        let to = FloatLines::of(outputs[0], dim, output_length);
        let pair_roots = inputs.get(tables_end).copied();
        let capacity = stockham::convenient_length(complex_length).max(complex_length + i64::from(is_paired));
        let lanes = lanes(p.known(from.count), capacity, part);
        if lanes > 1 {
            p.mark_tuned();
        }
        p.in_parallel((from.count + (lanes - 1)) / lanes, |number| {
            let mut signals = Signals::new(p, capacity, lanes, part);
            from.read(number * lanes, &signals);
            if is_to_real {
                whole_spectrum(p, &mut signals, length, pair_roots);
            }
            // An inverse is the same transform between two swaps of the parts.
            let is_inverse = transform != Transform::Forward;
            signals.swap_parts_if(is_inverse);
            transform_any(&mut signals, complex_length, &inputs[1..tables_end]);
            signals.swap_parts_if(is_inverse);
            if let Some(roots) = pair_roots.filter(|_| is_from_real) {
                spectrum_from_pairs(p, &mut signals, complex_length, roots);
            }
            to.write(number * lanes, &signals, if is_inverse { 1.0 / length as f64 } else { 1.0 });
        });
    })[0]
}

fn lanes(lines: Option<i64>, length: i64, part: Type) -> i64 {
    let bytes = i64::from(part.bits().expect("a float") / 8);
    // Each element has two parts, in each of two buffers.
    let fitting = MOST_BLOCK_BYTES / (4 * bytes * length);
    let wanted = lines.map_or(4, |lines| lines + lines / 2);
    let lanes = 1 << wanted.min(fitting).clamp(1, VECTOR_BYTES / bytes).ilog2();
    // One line at a time is as fast as two, since LLVM then vectorises along it.
    if lanes > 2 { lanes } else { 1 }
}

/// The roots for the passes, and for Bluestein's method the conjugate of its chirp and the transform of that.
fn tables(builder: &mut Builder<'_>, part: Type, length: i64) -> Vec<Value> {
    let longer = stockham::convenient_length(length);
    let roots = roots_of_unity(builder, part, longer, longer, Exponents::Plain);
    if longer == length {
        return vec![roots];
    }
    let chirp = roots_of_unity(builder, part, longer, 2 * length, Exponents::SquaredDistance);
    let spectrum = constant_chirp_spectrum(builder, part, longer, 2 * length);
    vec![roots, chirp, spectrum.unwrap_or_else(|| fft(builder, chirp, 0, longer, Transform::Forward))]
}

fn transform_any<'p>(signals: &mut Signals<'p>, length: i64, tables: &[Buffer<'p>]) {
    let &[roots, chirp, spectrum] = tables else { return signals.transform(length, tables[0]) };
    // The chirp is even, so conjugates commute with its transform.
    let longer = stockham::convenient_length(length);
    signals.replace(length, |old, at| old.get(at) * old.entry(chirp, at));
    signals.clear(length, longer);
    signals.transform(longer, roots);
    let scale = 1.0 / longer as f64;
    signals.replace(longer, |old, at| old.get(at).conj() * old.entry(spectrum, at).map(|part| part * scale));
    signals.transform(longer, roots);
    signals.replace(length, |old, at| old.get(at).conj() * old.entry(chirp, at));
}

/// The transform of `half` pairs holds those of the even and of the odd numbers, as its symmetric and antisymmetric part.
fn spectrum_from_pairs<'p>(p: &'p Program<'p>, signals: &mut Signals<'p>, half: i64, roots: Buffer<'p>) {
    signals.set(p.index(half), signals.get(p.index(0)));
    signals.replace(half + 1, |old, at| {
        let [own, mirrored] = [at, p.index(half) - at].map(|at| old.get(at).map(|part| part * 0.5));
        own + mirrored.conj() + over_i(own - mirrored.conj()) * old.entry(roots, at)
    });
}

/// From the first half of the transform of `length` real numbers to all of it, or with `pair_roots` to twice that of
/// their pairs.
fn whole_spectrum<'p>(p: &'p Program<'p>, signals: &mut Signals<'p>, length: i64, pair_roots: Option<Buffer<'p>>) {
    let half = length / 2;
    let make_real = |at: i64| signals.set(p.index(at), signals.get(p.index(at)).re.into());
    make_real(0);
    let Some(roots) = pair_roots else {
        return p.each(1, half + 1, |at| signals.set(p.index(length) - at, signals.get(at).conj()));
    };
    make_real(half);
    signals.replace(half, |old, at| {
        let (own, mirrored) = (old.get(at), old.get(p.index(half) - at).conj());
        own + mirrored - over_i(own - mirrored) * old.entry(roots, at).conj()
    });
}
