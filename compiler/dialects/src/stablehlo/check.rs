//! The `check` dialect of StableHLO's own tests. A check that fails stops the program as `cf.assert` does.

use mlirc_ir::constraint::*;
use mlirc_ir::{Attr, Ir, Op, Parsed, Parser, Result, Type, check, ops};

use super::{ELEMENTS, INEXACT, NUMBERS};

const TOLERANCE: AttrRule = AttrRule::Is(|attr| attr.as_f64().is_some(), "a float");
const ULPS: AttrRule = AttrRule::Is(|attr| attr.as_int().is_some(), "an integer");

ops! {
    Check;
    ExpectEq = "check.expect_eq" => (lhs: NUMBERS, rhs: same("lhs")) -> () [] { syntax: "$lhs , $rhs attr-dict : type($lhs)" }
    ExpectEqConst = "check.expect_eq_const" => (lhs: NUMBERS) -> () [value: ELEMENTS] { parse: parse_constant, verify: verify_constant }
    /// The tolerance is absolute, and 1e-4 by default.
    ExpectAlmostEq = "check.expect_almost_eq" => (lhs: NUMBERS, rhs: same("lhs")) -> () [tolerance? TOLERANCE] { parse: parse_almost_eq }
    ExpectAlmostEqConst = "check.expect_almost_eq_const" => (lhs: NUMBERS) -> () [value: ELEMENTS, tolerance? TOLERANCE]
        { parse: parse_constant, verify: verify_constant }
    /// The distance is in units of the last place, and at most 1 by default.
    ExpectClose = "check.expect_close" => (actual: INEXACT, expected: same("actual")) -> () [max_ulp_difference? ULPS, min_ulp_difference? ULPS]
        { parse: parse_close }
}

fn parse_tolerance(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    if parser.eat(",") {
        parser.syntax(parsed, "tolerance =")?;
        parsed.set_attr("tolerance", parser.number_of(Type::f64())?);
    }
    parser.syntax(parsed, "attr-dict")
}

fn parse_constant(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "$lhs , $value")?;
    parse_tolerance(parser, parsed)
}

fn parse_almost_eq(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "$lhs , $rhs")?;
    parse_tolerance(parser, parsed)?;
    parser.syntax(parsed, ": type($lhs)")
}

fn parse_close(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    const BOUNDS: &[&str] = &["max_ulp_difference", "min_ulp_difference"];
    parser.syntax(parsed, "$actual , $expected")?;
    while parser.eat(",") {
        let name = BOUNDS[parser.one_of(BOUNDS)?];
        parser.expect("=")?;
        parsed.set_attr(name, parser.number_of(Type::i64())?);
    }
    parser.syntax(parsed, "attr-dict : type($actual) , type($expected)")
}

fn verify_constant(ir: &Ir, op: Op) -> Result {
    let (found, wanted) = (ir.ty(ir.operand(op, 0)), ir.attr(op, "value").and_then(Attr::ty).expect("it has elements"));
    let fits = wanted.is_tensor() && found.element() == wanted.element() && found.shape_is_compatible(wanted);
    check!(ir, op, fits, "compares {found} with {wanted}");
    Ok(())
}
