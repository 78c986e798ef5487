//! The `check` ops, and the assertions of `jax.export` on symbolic shapes.

use mlirc_dialects::arith::{self, IntPredicate};
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::stablehlo::check::Check;
use mlirc_dialects::{Build, cf, eh};
use mlirc_ir::{Attr, Builder, FloatKind, Result, Type, Value, check};
use mlirc_transform::formula::{Num, share};

use super::Source;
use super::build::{is_signed, is_single, scalar};
use super::elementwise::parts;
use super::reductions::reduce_along;

#[derive(Clone, Copy)]
enum Test {
    Equal,
    /// An absolute difference.
    Within(f64),
    /// The least and the most units in the last place.
    Ulps(i64, i64),
}

pub(super) fn check_op(builder: &mut Builder<'_>, source: &Source, kind: Check) -> Result<Vec<Value>> {
    let op = source.op;
    let ulps = |name, default| builder.attr(op, name).map_or(default, |ulps| ulps.as_i64().unwrap_or(-1));
    let test = match kind {
        Check::ExpectEq | Check::ExpectEqConst => Test::Equal,
        Check::ExpectClose => Test::Ulps(ulps("min_ulp_difference", 0), ulps("max_ulp_difference", 1)),
        _ => Test::Within(builder.attr(op, "tolerance").and_then(Attr::as_f64).unwrap_or(1e-4)),
    };
    let mut operands = source.operands.clone();
    if let Some(dense) = builder.attr(op, "value").and_then(Attr::as_dense) {
        let ty = Type::tensor(dense.ty().shape(), builder.ty(operands[0]).element());
        operands.push(builder.literal(Attr::dense(dense.reshaped(ty))));
    }
    require(builder, &operands, test, kind.def().name);
    Ok(Vec::new())
}

pub(super) fn check_call(builder: &mut Builder<'_>, source: &Source, target: &str) -> Result<Vec<Value>> {
    let types = builder.types(&source.operands);
    let is_pair = matches!(types[..], [a, b] if a.element() == b.element() && a.shape_is_compatible(b));
    check!(builder, source.op, is_pair, "needs two operands of one type for @{target}");
    let test = match target {
        "check.expect_eq" => Test::Equal,
        "check.expect_close" => Test::Ulps(0, 3),
        _ => Test::Within(1e-3),
    };
    require(builder, &source.operands, test, target);
    Ok(Vec::new())
}

fn require(builder: &mut Builder<'_>, operands: &[Value], test: Test, name: &str) {
    let (zero, dims) = (builder.index(0), Vec::from_iter(0..builder.ty(operands[0]).rank()));
    let failures = reduce_along(builder, operands, &[zero], &dims, |builder, so_far, pair| {
        let mut passes = builder.bool(true);
        for (a, b) in parts(builder, pair[0]).into_iter().zip(parts(builder, pair[1])) {
            let part_passes = passes_test(builder, a, b, test);
            passes = builder.andi(passes, part_passes);
        }
        let one = builder.index(1);
        let step = builder.select(passes, zero, one);
        vec![builder.addi(so_far[0], step)]
    });
    let failures = scalar(builder, failures[0]);
    let fails = builder.cmpi(IntPredicate::Ne, failures, zero);
    let message = Attr::string(format!("{name} fails in {{}} of its elements"));
    builder.if_then(fails, |builder| _ = eh::Fail::build(builder, &[failures], message));
}

fn passes_test(builder: &mut Builder<'_>, a: Value, b: Value, test: Test) -> Value {
    let ty = builder.ty(a);
    let shared = share(builder);
    let [a, b] = [a, b].map(|value| Num::new(&shared, value));
    if !ty.is_float() {
        return a.equals(b).value;
    }
    let [x, y] = [a, b].map(|value| if ty.bits() < Some(64) { value.convert(Type::f64(), true) } else { value });
    let passes = match test {
        Test::Equal => x.equals(y),
        Test::Within(tolerance) => {
            x.equals(y) | (x.is_nan() & y.is_nan()) | (x - y).abs().compare(arith::FloatPredicate::Ole, tolerance)
        }
        Test::Ulps(least, most) => {
            let bits = ty.bits().expect("a float has a width");
            let [a, b] = [a, b].map(|value| {
                if ty.float_kind() == Some(FloatKind::F8E8M0FNU) {
                    // It has no sign.
                    return value.bitcast(Type::i8()).convert(Type::i64(), false);
                }
                let pattern = value.bitcast(Type::int(bits)).convert(Type::int(bits.max(64)), true);
                let magnitude = pattern & (pattern.constant(-1) >> i64::from(bits.max(64) - bits + 1));
                magnitude.replace_if(pattern.less_than(0), pattern.constant(0) - magnitude)
            });
            let apart = (a.max(b) - a.min(b)).replace_if((x.is_finite() & y.is_finite()) ^ -1, -1);
            let distance = apart.replace_if(x.equals(y) | (x.is_nan() & y.is_nan()), 0);
            distance.binary(arith::MaxUI::def(), least).binary(arith::MinUI::def(), most).equals(distance)
        }
    };
    passes.value
}

/// In the message, `{N}` stands for operand `N + 1`.
pub(super) fn shape_assertion(builder: &mut Builder<'_>, source: &Source) -> Result<Vec<Value>> {
    let types = builder.types(&source.operands);
    let are_numbers = types.iter().all(|ty| is_single(*ty) && ty.element().is_int());
    let is_valid = are_numbers && types.first().is_some_and(|ty| ty.element() == Type::i1());
    check!(builder, source.op, is_valid, "needs a condition and integers, all of rank 0, for @shape_assertion");
    let values: Vec<Value> = source.operands.iter().map(|&operand| scalar(builder, operand)).collect();
    let text = builder.attr(source.op, "error_message").and_then(Attr::as_str).unwrap_or("a shape assertion fails");
    let (mut message, mut shown) = (String::new(), Vec::new());
    for (at, piece) in text.replace("{}", "{ }").split('{').enumerate() {
        let placeholder = piece
            .split_once('}')
            .and_then(|(digits, rest)| Some((digits.parse::<usize>().ok()?.checked_add(1)?, rest)));
        match placeholder.filter(|&(number, _)| at > 0 && number < values.len()) {
            Some((number, rest)) if shown.len() < eh::MAX_DETAILS => {
                shown.push(number);
                message += &format!("{{}}{rest}");
            }
            // An error has no room for more numbers.
            Some((_, rest)) => message += &format!("?{rest}"),
            None => message += &format!("{}{piece}", if at > 0 { "{" } else { "" }),
        }
    }
    if shown.is_empty() {
        cf::Assert::build(builder, values[0], Attr::string(message));
        return Ok(Vec::new());
    }
    let always = builder.bool(true);
    let fails = builder.xori(values[0], always);
    builder.if_then(fails, |builder| {
        let detail = |&at: &usize| builder.convert(values[at], Type::i64(), is_signed(source.operand_elements[at]));
        let details: Vec<Value> = shown.iter().map(detail).collect();
        eh::Fail::build(builder, &details, Attr::string(message));
    });
    Ok(Vec::new())
}
