//! LLVM's arithmetic, comparisons and casts.

use mlirc_ir::constraint::*;
use mlirc_ir::traits::{NO_EFFECT, PURE};
use mlirc_ir::{Attr, Ir, Op, Parsed, Parser, Printer, Result, Type, check, ops};

use super::{PTR_LIKE, VALUE};
use crate::arith::{BINARY, FloatPredicate, IntPredicate};

const RESULT: TypeRule = same("result");
const INTS: TypeRule =
    TypeRule::Is(|ty| super::is_value_type(ty) && ty.element().is_int(), "a signless integer or a vector of them");
const FLOATS: TypeRule =
    TypeRule::Is(|ty| super::is_value_type(ty) && ty.element().is_float(), "a float or a vector of floats");
const COMPARABLE: TypeRule = TypeRule::Is(
    |ty| super::is_value_type(ty) && (ty.element().is_int() || ty.element().is_ptr()),
    "an integer, a pointer or a vector of them",
);
const CAST: &str = "$input attr-dict : type($input) to type($result)";
/// Bit 0 of `overflowFlags` is `nsw`, and bit 1 is `nuw`.
const OVERFLOW_FLAGS: [&str; 3] = ["none", "nsw", "nuw"];

ops! {
    Instruction;
    Add = "llvm.add", Sub = "llvm.sub", Mul = "llvm.mul", Shl = "llvm.shl"
        => (lhs: RESULT, rhs: RESULT) -> (result: INTS) [overflowFlags? ATTR] { parse: parse_wrapping, print: print_wrapping, traits: PURE }
    UDiv = "llvm.udiv", SDiv = "llvm.sdiv", LShr = "llvm.lshr", AShr = "llvm.ashr"
        => (lhs: RESULT, rhs: RESULT) -> (result: INTS) [isExact? UNIT]
        { syntax: "(? exact $isExact )? $lhs , $rhs attr-dict : type($result)", traits: NO_EFFECT }
    URem = "llvm.urem", SRem = "llvm.srem" => (lhs: RESULT, rhs: RESULT) -> (result: INTS) [] { syntax: BINARY, traits: NO_EFFECT }
    And = "llvm.and", Xor = "llvm.xor" => (lhs: RESULT, rhs: RESULT) -> (result: INTS) [] { syntax: BINARY, traits: PURE }
    Or = "llvm.or" => (lhs: RESULT, rhs: RESULT) -> (result: INTS) [isDisjoint? UNIT]
        { syntax: "(? disjoint $isDisjoint )? $lhs , $rhs attr-dict : type($result)", traits: PURE }
    FAdd = "llvm.fadd", FSub = "llvm.fsub", FMul = "llvm.fmul", FDiv = "llvm.fdiv", FRem = "llvm.frem"
        => (lhs: RESULT, rhs: RESULT) -> (result: FLOATS) [] { syntax: BINARY, traits: PURE }
    FNeg = "llvm.fneg" => (operand: RESULT) -> (result: FLOATS) [] { syntax: "$operand attr-dict : type($result)", traits: PURE }
    ICmp = "llvm.icmp" => (lhs: COMPARABLE, rhs: same("lhs")) -> (result: bool_like("lhs"))
        [predicate: AttrRule::Keyword(IntPredicate::KEYWORDS)] { parse: parse_compare, print: print_compare, traits: PURE }
    FCmp = "llvm.fcmp" => (lhs: FLOATS, rhs: same("lhs")) -> (result: bool_like("lhs"))
        [predicate: AttrRule::Keyword(FloatPredicate::KEYWORDS)] { parse: parse_compare, print: print_compare, traits: PURE }
    Select = "llvm.select" => (condition: INTS, if_true: RESULT, if_false: RESULT) -> (result: VALUE) [] {
        syntax: "$condition , $if_true , $if_false attr-dict : type($condition) , type($result)", verify: verify_select, traits: PURE,
    }
    Trunc = "llvm.trunc" => (input: INTS) -> (result: INTS) [overflowFlags? ATTR]
        { parse: parse_wrapping, print: print_wrapping, verify: verify_cast, traits: PURE }
    SExt = "llvm.sext" => (input: INTS) -> (result: INTS) [] { syntax: CAST, verify: verify_cast, traits: PURE }
    ZExt = "llvm.zext" => (input: INTS) -> (result: INTS) [nonNeg? UNIT]
        { syntax: "(? nneg $nonNeg )? $input attr-dict : type($input) to type($result)", verify: verify_cast, traits: PURE }
    UIToFP = "llvm.uitofp" => (input: INTS) -> (result: FLOATS) [nonNeg? UNIT]
        { syntax: "(? nneg $nonNeg )? $input attr-dict : type($input) to type($result)", verify: verify_cast, traits: PURE }
    SIToFP = "llvm.sitofp" => (input: INTS) -> (result: FLOATS) [] { syntax: CAST, verify: verify_cast, traits: PURE }
    FPToSI = "llvm.fptosi", FPToUI = "llvm.fptoui" => (input: FLOATS) -> (result: INTS) [] { syntax: CAST, verify: verify_cast, traits: PURE }
    FPExt = "llvm.fpext", FPTrunc = "llvm.fptrunc" => (input: FLOATS) -> (result: FLOATS) [] { syntax: CAST, verify: verify_cast, traits: PURE }
    PtrToInt = "llvm.ptrtoint" => (input: PTR_LIKE) -> (result: INTS) [] { syntax: CAST, verify: verify_cast, traits: PURE }
    IntToPtr = "llvm.inttoptr" => (input: INTS) -> (result: PTR_LIKE) [] { syntax: CAST, verify: verify_cast, traits: PURE }
    AddrSpaceCast = "llvm.addrspacecast" => (input: PTR_LIKE) -> (result: PTR_LIKE) [] { syntax: CAST, verify: verify_cast, traits: PURE }
    Bitcast = "llvm.bitcast" => (input: VALUE) -> (result: VALUE) [] { syntax: CAST, verify: verify_bitcast, traits: PURE }
}

/// The custom form before and after `overflow<...>`.
fn wrapping_syntax(operands: usize) -> (&'static str, &'static str) {
    if operands == 1 {
        ("$input", "attr-dict : type($input) to type($result)")
    } else {
        ("$lhs , $rhs", "attr-dict : type($result)")
    }
}

fn parse_wrapping(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let (head, tail) = wrapping_syntax(parsed.def.operands.len());
    parser.syntax(parsed, head)?;
    if parser.eat("overflow") {
        let flags = parser.list("<", ">", |parser| parser.one_of(&OVERFLOW_FLAGS))?;
        parsed.set_attr("overflowFlags", Attr::i32(flags.iter().fold(0, |all, &flag| all | flag as i32)));
    }
    parser.syntax(parsed, tail)
}

fn print_wrapping(printer: &mut Printer<'_>, op: Op) {
    let (head, tail) = wrapping_syntax(printer.ir.operands(op).len());
    printer.syntax(op, head);
    if let Some(flags) = printer.ir.attr(op, "overflowFlags").and_then(Attr::as_i64) {
        printer.word(["", "overflow<nsw>", "overflow<nuw>", "overflow<nsw, nuw>"][flags as usize & 3]);
        printer.elide(&["overflowFlags"]);
    }
    printer.syntax(op, tail);
}

const COMPARE: &str = "$lhs , $rhs attr-dict : type($lhs)";

fn parse_compare(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let (loc, name) = (parser.loc(), parser.string()?);
    let name = String::from_utf8_lossy(&name);
    let predicate = if parsed.def == ICmp::def() {
        IntPredicate::named(&name).map(IntPredicate::attr)
    } else {
        FloatPredicate::named(name.trim_start_matches('_')).map(FloatPredicate::attr)
    };
    let Some(predicate) = predicate else {
        mlirc_ir::bail!(loc, "'{name}' is not a predicate of '{}'", parsed.def.name)
    };
    parsed.set_attr("predicate", predicate);
    parser.syntax(parsed, COMPARE)
}

fn print_compare(printer: &mut Printer<'_>, op: Op) {
    let ir = printer.ir;
    let keyword = match ICmp::of(ir, op) {
        Some(compare) => IntPredicate::from_attr(compare.predicate(ir)).keyword(),
        None => FloatPredicate::from_attr(FCmp(op).predicate(ir)).keyword(),
    };
    printer.word(format!("\"{}{keyword}\"", if matches!(keyword, "true" | "false") { "_" } else { "" }));
    printer.elide(&["predicate"]);
    printer.syntax(op, COMPARE);
}

fn verify_select(ir: &Ir, op: Op) -> Result {
    let (condition, result) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.result(op)));
    let fits = condition == Type::i1() || condition == result.with_element(Type::i1());
    check!(ir, op, fits, "condition must be i1 or a mask shaped like {result}, but is {condition}");
    Ok(())
}

fn verify_cast(ir: &Ir, op: Op) -> Result {
    let (from, to) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.result(op)));
    check!(ir, op, from.with_element(to.element()) == to, "cannot change the shape of {from} to that of {to}");
    let (before, after) = (from.element().bits(), to.element().bits());
    match Instruction::of(ir, op) {
        Some(Instruction::SExt | Instruction::ZExt | Instruction::FPExt) => {
            check!(ir, op, before < after, "cannot cast {from} to {to}: the result must be wider")
        }
        Some(Instruction::Trunc | Instruction::FPTrunc) => {
            check!(ir, op, before > after, "cannot cast {from} to {to}: the result must be narrower")
        }
        _ => {}
    }
    Ok(())
}

fn verify_bitcast(ir: &Ir, op: Op) -> Result {
    let (from, to) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.result(op)));
    let bits = |ty: Type| i64::from(ty.element().bits()?).checked_mul(ty.element_count()?);
    let fits = (from == to && from.element().is_ptr()) || (bits(from).is_some() && bits(from) == bits(to));
    check!(ir, op, fits, "cannot cast {from} to {to}: both must be numbers or vectors of one width");
    Ok(())
}
