//! Each `math` function in a `linalg` op is near the C library's in a wider type, and the same in vectors and scalars.

use std::fmt::Write;

use super::NATIVE;
use crate::number_in;
use crate::properties::Subject;

const QUICK_SAMPLES: u64 = 8000;
const UNARY: &str =
    "exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc cbrt";
const BINARY: &str = "atan2 powf";
/// C's `long double`.
const WIDEST: &str = if cfg!(target_arch = "x86_64") { "f80" } else { "f128" };

/// The bound on the error, in ulp.
fn bound(function: &str) -> f64 {
    if ["tanh", "erf"].contains(&function) { 2.75 } else { 2.0 }
}

#[test]
fn math_functions() {
    let samples = number_in("MLIRC_SOAK").map_or(QUICK_SAMPLES, |total| 20 * total);
    let cases: Vec<(&str, &str)> =
        UNARY.split(' ').chain(BINARY.split(' ')).flat_map(|function| [(function, "f32"), (function, "f64")]).collect();
    let mut text = include_str!("samples.mlir").to_owned();
    let mut calls = String::new();
    for &(function, ty) in &cases {
        let (wide, int, exponent, epsilon, smallest) = match ty {
            "f32" => ("f64", "i32", "0x7F800000", "0x34000000", "0x00000001"),
            _ => (WIDEST, "i64", "0x7FF0000000000000", "0x3CB0000000000000", "0x0000000000000001"),
        };
        let is_binary = BINARY.split(' ').any(|binary| binary == function);
        let words = [
            ("$FUNCTION", function),
            ("$OPERANDS", if is_binary { "%x, %y" } else { "%x" }),
            ("$WIDE_OPERANDS", if is_binary { "%wide_x, %wide_y" } else { "%wide_x" }),
            ("$WIDE", wide),
            ("$FLOAT", ty),
            ("$INT", int),
            ("$EXPONENT", exponent),
            ("$EPSILON", epsilon),
            ("$SMALLEST", smallest),
        ];
        text += &words
            .iter()
            .fold(include_str!("function.mlir.in").to_owned(), |text, (word, with)| text.replace(word, with));
        _ = writeln!(calls, "  call @{function}_{ty}(%count) : (index) -> ()");
    }
    _ = writeln!(text, "func.func @main() {{\n  %count = arith.constant {samples} : index\n{calls}  return\n}}");
    let subject = Subject::new(text);
    let baseline: &[&str] = if cfg!(target_arch = "x86_64") { &["--cpu", "x86-64"] } else { &[] };
    for flags in [NATIVE.0, baseline] {
        let output = subject.built_output(flags, &[], 1).expect("the program runs");
        let numbers: Vec<f64> = output.lines().map(|line| line.parse().expect("it prints numbers")).collect();
        assert_eq!(numbers.len(), 3 * cases.len());
        for (&(function, ty), worst) in cases.iter().zip(numbers.chunks(3)) {
            assert!(worst[0] <= bound(function), "{function} on {ty} with {flags:?}: ulp, x and y are {worst:?}");
        }
    }
}
