//! The `arith` dialect: integer and floating-point arithmetic on scalars, vectors and tensors.

use mlirc_ir::constraint::*;
use mlirc_ir::traits::{COMMUTATIVE, CONSTANT, ELEMENTWISE, NO_EFFECT, PURE};
use mlirc_ir::{Attr, Ir, Op, OpDef, Parsed, Parser, Printer, Result, Type, check, ops};

pub const FASTMATH: AttrRule =
    AttrRule::Flags("arith.fastmath", &["reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "fast"]);
const OVERFLOW: AttrRule = AttrRule::Flags("arith.overflow", &["nsw", "nuw"]);
pub(crate) const ROUNDING: AttrRule = AttrRule::Int(Type::i32);
const RESULT: TypeRule = same("result");
const MAPS_ELEMENTS: u32 = PURE | ELEMENTWISE;

pub(crate) const BINARY: &str = "$lhs , $rhs attr-dict : type($result)";
const BINARY_OVERFLOW: &str = "$lhs , $rhs (? overflow $overflowFlags )? attr-dict : type($result)";
const BINARY_EXACT: &str = "$lhs , $rhs (? exact $isExact )? attr-dict : type($result)";
pub(crate) const BINARY_FLOAT: &str = "$lhs , $rhs (? fastmath $fastmath )? attr-dict : type($result)";
pub(crate) const UNARY_FLOAT: &str = "$operand (? fastmath $fastmath )? attr-dict : type($result)";
const CAST: &str = "$input attr-dict : type($input) to type($result)";

/// Declares an enum of keywords. Its attribute is the variant's number or, after `as "name"`, `#name<keyword>`.
#[macro_export]
macro_rules! keywords {
    ($name:ident { $($variant:ident = $keyword:literal),* $(,)? }) => {
        $crate::keywords!(@enum $name { $($variant = $keyword),* });

        impl $name {
            /// From the number in a verified attribute.
            pub fn from_attr(attr: mlirc_ir::Attr) -> $name { Self::ALL[attr.as_i64().expect("a keyword's number") as usize] }

            pub fn attr(self) -> mlirc_ir::Attr { mlirc_ir::Attr::i64(self as i64) }
        }
    };
    ($name:ident as $attr:literal { $($variant:ident = $keyword:literal),* $(,)? }) => {
        $crate::keywords!(@enum $name { $($variant = $keyword),* });

        impl $name {
            pub const RULE: mlirc_ir::constraint::AttrRule = mlirc_ir::constraint::AttrRule::Enum($attr, Self::KEYWORDS);

            /// From a verified attribute.
            pub fn from_attr(attr: mlirc_ir::Attr) -> $name { attr.dialect_body($attr).and_then(Self::named).expect("a known keyword") }

            pub fn attr(self) -> mlirc_ir::Attr { mlirc_ir::Attr::dialect($attr, self.keyword()) }
        }
    };
    (@enum $name:ident { $($variant:ident = $keyword:literal),* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($variant),* }

        impl $name {
            pub const ALL: &'static [$name] = &[$($name::$variant),*];
            pub const KEYWORDS: &'static [&'static str] = &[$($keyword),*];

            pub fn named(keyword: &str) -> Option<$name> { Self::KEYWORDS.iter().position(|own| *own == keyword).map(|at| Self::ALL[at]) }

            pub fn keyword(self) -> &'static str { Self::KEYWORDS[self as usize] }
        }
    };
}

keywords!(IntPredicate { Eq = "eq", Ne = "ne", Slt = "slt", Sle = "sle", Sgt = "sgt", Sge = "sge", Ult = "ult", Ule = "ule", Ugt = "ugt", Uge = "uge" });
keywords!(FloatPredicate { False = "false", Oeq = "oeq", Ogt = "ogt", Oge = "oge", Olt = "olt", Ole = "ole", One = "one", Ord = "ord", Ueq = "ueq", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule", Une = "une", Uno = "uno", True = "true" });
keywords!(Rounding { NearestEven = "to_nearest_even", Downward = "downward", Upward = "upward", TowardZero = "toward_zero", NearestAway = "to_nearest_away" });

ops! {
    Arith;
    /// A number, or a vector or tensor of numbers.
    Constant = "arith.constant" => () -> (result: same("value")) [value: TYPED]
        { syntax: "attr-dict $value", traits: PURE | CONSTANT, verify: verify_constant }
    AddI = "arith.addi", MulI = "arith.muli" => (lhs: RESULT, rhs: RESULT) -> (result: INT_LIKE) [overflowFlags? OVERFLOW]
        { syntax: BINARY_OVERFLOW, traits: MAPS_ELEMENTS | COMMUTATIVE }
    SubI = "arith.subi", ShlI = "arith.shli" => (lhs: RESULT, rhs: RESULT) -> (result: INT_LIKE) [overflowFlags? OVERFLOW]
        { syntax: BINARY_OVERFLOW, traits: MAPS_ELEMENTS }
    AndI = "arith.andi", OrI = "arith.ori", XorI = "arith.xori",
    MaxSI = "arith.maxsi", MaxUI = "arith.maxui", MinSI = "arith.minsi", MinUI = "arith.minui"
        => (lhs: RESULT, rhs: RESULT) -> (result: INT_LIKE) [] { syntax: BINARY, traits: MAPS_ELEMENTS | COMMUTATIVE }
    ShrSI = "arith.shrsi", ShrUI = "arith.shrui" => (lhs: RESULT, rhs: RESULT) -> (result: INT_LIKE) [isExact? UNIT]
        { syntax: BINARY_EXACT, traits: MAPS_ELEMENTS }
    DivSI = "arith.divsi", DivUI = "arith.divui" => (lhs: RESULT, rhs: RESULT) -> (result: INT_LIKE) [isExact? UNIT]
        { syntax: BINARY_EXACT, traits: NO_EFFECT | ELEMENTWISE }
    RemSI = "arith.remsi", RemUI = "arith.remui",
    CeilDivSI = "arith.ceildivsi", CeilDivUI = "arith.ceildivui", FloorDivSI = "arith.floordivsi"
        => (lhs: RESULT, rhs: RESULT) -> (result: INT_LIKE) [] { syntax: BINARY, traits: NO_EFFECT | ELEMENTWISE }
    /// The sum and its carry.
    AddUIExtended = "arith.addui_extended",
    /// The difference and its borrow.
    SubUIExtended = "arith.subui_extended" => (lhs: RESULT, rhs: RESULT) -> (result: INT_LIKE, overflow: bool_like("result")) []
        { syntax: "$lhs , $rhs attr-dict : type($result) , type($overflow)", traits: MAPS_ELEMENTS }
    /// Both halves of the full product.
    MulSIExtended = "arith.mulsi_extended",
    /// Both halves of the full product.
    MulUIExtended = "arith.mului_extended" => (lhs: RESULT, rhs: RESULT) -> (result: INT_LIKE, high: RESULT) []
        { syntax: BINARY, traits: MAPS_ELEMENTS }
    AddF = "arith.addf", MulF = "arith.mulf"
        => (lhs: RESULT, rhs: RESULT) -> (result: FLOAT_LIKE) [roundingmode? ROUNDING, fastmath? FASTMATH]
        { parse: parse_rounded, print: print_rounded, verify: verify_rounding, traits: MAPS_ELEMENTS | COMMUTATIVE }
    MaximumF = "arith.maximumf", MinimumF = "arith.minimumf", MaxNumF = "arith.maxnumf", MinNumF = "arith.minnumf"
        => (lhs: RESULT, rhs: RESULT) -> (result: FLOAT_LIKE) [fastmath? FASTMATH]
        { syntax: BINARY_FLOAT, traits: MAPS_ELEMENTS | COMMUTATIVE }
    SubF = "arith.subf", DivF = "arith.divf"
        => (lhs: RESULT, rhs: RESULT) -> (result: FLOAT_LIKE) [roundingmode? ROUNDING, fastmath? FASTMATH]
        { parse: parse_rounded, print: print_rounded, verify: verify_rounding, traits: MAPS_ELEMENTS }
    RemF = "arith.remf"
        => (lhs: RESULT, rhs: RESULT) -> (result: FLOAT_LIKE) [fastmath? FASTMATH] { syntax: BINARY_FLOAT, traits: MAPS_ELEMENTS }
    NegF = "arith.negf" => (operand: RESULT) -> (result: FLOAT_LIKE) [fastmath? FASTMATH] { syntax: UNARY_FLOAT, traits: MAPS_ELEMENTS }
    CmpI = "arith.cmpi" => (lhs: INT_LIKE, rhs: same("lhs")) -> (result: bool_like("lhs")) [predicate: AttrRule::Keyword(IntPredicate::KEYWORDS)]
        { syntax: "$predicate , $lhs , $rhs attr-dict : type($lhs)", traits: MAPS_ELEMENTS }
    CmpF = "arith.cmpf" => (lhs: FLOAT_LIKE, rhs: same("lhs")) -> (result: bool_like("lhs"))
        [predicate: AttrRule::Keyword(FloatPredicate::KEYWORDS), fastmath? FASTMATH]
        { syntax: "$predicate , $lhs , $rhs (? fastmath $fastmath )? attr-dict : type($lhs)", traits: MAPS_ELEMENTS }
    /// Picks by an `i1`, or each element by a mask.
    Select = "arith.select" => (condition: ANY, if_true: RESULT, if_false: RESULT) -> (result: ANY) []
        { parse: parse_select, print: print_select, verify: verify_select, traits: MAPS_ELEMENTS }
    ExtSI = "arith.extsi", ExtUI = "arith.extui" => (input: FIXED_INT_LIKE) -> (result: FIXED_INT_LIKE) []
        { syntax: CAST, verify: verify_cast, traits: MAPS_ELEMENTS }
    TruncI = "arith.trunci" => (input: FIXED_INT_LIKE) -> (result: FIXED_INT_LIKE) [overflowFlags? OVERFLOW] {
        syntax: "$input (? overflow $overflowFlags )? attr-dict : type($input) to type($result)", verify: verify_cast, traits: MAPS_ELEMENTS,
    }
    ExtF = "arith.extf" => (input: FLOAT_LIKE) -> (result: FLOAT_LIKE) [fastmath? FASTMATH] {
        syntax: "$input (? fastmath $fastmath )? attr-dict : type($input) to type($result)", verify: verify_cast, traits: MAPS_ELEMENTS,
    }
    TruncF = "arith.truncf" => (input: FLOAT_LIKE) -> (result: FLOAT_LIKE) [roundingmode? ROUNDING, fastmath? FASTMATH]
        { parse: parse_rounded, print: print_rounded, verify: verify_cast, traits: MAPS_ELEMENTS }
    /// Widens, then multiplies by the power of two in `scale`.
    ScalingExtF = "arith.scaling_extf" => (input: FLOAT_LIKE, scale: FLOAT_LIKE) -> (result: FLOAT_LIKE) [fastmath? FASTMATH] {
        syntax: "$input , $scale (? fastmath $fastmath )? attr-dict : type($input) , type($scale) to type($result)",
        verify: verify_cast, traits: MAPS_ELEMENTS,
    }
    /// Divides by the power of two in `scale`, then narrows.
    ScalingTruncF = "arith.scaling_truncf" => (input: FLOAT_LIKE, scale: FLOAT_LIKE) -> (result: FLOAT_LIKE) [roundingmode? ROUNDING, fastmath? FASTMATH]
        { parse: parse_rounded, print: print_rounded, verify: verify_cast, traits: MAPS_ELEMENTS }
    SIToFP = "arith.sitofp", UIToFP = "arith.uitofp" => (input: FIXED_INT_LIKE) -> (result: FLOAT_LIKE) []
        { syntax: CAST, verify: verify_cast, traits: MAPS_ELEMENTS }
    FPToSI = "arith.fptosi", FPToUI = "arith.fptoui" => (input: FLOAT_LIKE) -> (result: FIXED_INT_LIKE) []
        { syntax: CAST, verify: verify_cast, traits: MAPS_ELEMENTS }
    IndexCast = "arith.index_cast", IndexCastUI = "arith.index_castui", Bitcast = "arith.bitcast"
        => (input: ANY) -> (result: ANY) [] { syntax: CAST, verify: verify_cast, traits: MAPS_ELEMENTS }
}

fn verify_constant(ir: &Ir, op: Op) -> Result {
    let ty = ir.ty(ir.result(op));
    check!(ir, op, !ty.is_int() || ty.is_signless_int(), "must make a signless integer, not {ty}");
    let is_splat = Constant(op).value(ir).splat_value().is_some();
    check!(ir, op, is_splat || !ty.scalable_dims().contains(&true), "can fill a scalable vector only with one value");
    check!(
        ir,
        op,
        ty.is_shaped() || Constant(op).value(ir).splat_value().is_some(),
        "value must be a number or elements"
    );
    Ok(())
}

fn verify_cast(ir: &Ir, op: Op) -> Result {
    let (from, to) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.result(op)));
    let (a, b) = (from.element(), to.element());
    check!(
        ir,
        op,
        from.with_element(b) == to || (from.is_tensor() && to.is_tensor() && from.shape_is_compatible(to)),
        "cannot change the shape of {from} to that of {to}"
    );
    let (allowed, rule) = match Arith::of(ir, op) {
        Some(Arith::ExtSI | Arith::ExtUI | Arith::ExtF | Arith::ScalingExtF) => {
            (a.bits() < b.bits(), "the result must be wider")
        }
        Some(Arith::TruncI | Arith::TruncF | Arith::ScalingTruncF) => {
            (a.bits() > b.bits(), "the result must be narrower")
        }
        Some(Arith::Bitcast) => (
            a.bits() == b.bits() && [a, b].iter().all(|ty| ty.is_float() || ty.is_signless_int()),
            "both must be signless integers or floats of one width",
        ),
        Some(Arith::IndexCast | Arith::IndexCastUI) => (
            (a.is_index() && b.is_signless_int()) || (a.is_signless_int() && b.is_index()),
            "one must be index and the other a signless integer",
        ),
        _ => (true, ""),
    };
    check!(ir, op, allowed, "cannot cast {from} to {to}: {rule}");
    let scaled_alike =
        ir.operands(op).get(1).is_none_or(|&scale| !ir.ty(scale).is_shaped() || ir.ty(scale).shape_is_compatible(from));
    check!(ir, op, scaled_alike, "scale must have the shape of {from}");
    verify_rounding(ir, op)
}

pub(crate) fn verify_rounding(ir: &Ir, op: Op) -> Result {
    let mode = ir.attr(op, "roundingmode").and_then(Attr::as_i64);
    check!(ir, op, mode.is_none_or(|mode| (mode as usize) < Rounding::ALL.len()), "has an unknown rounding mode");
    Ok(())
}

/// What stands before and after the rounding mode.
fn rounded_syntax(def: &OpDef) -> [&'static str; 2] {
    const CONVERTS: &str = "(? fastmath $fastmath )? attr-dict : type($input) to type($result)";
    const KEEPS_TYPE: &str = "(? fastmath $fastmath )? attr-dict : type($result)";
    match def {
        _ if def == TruncF::def() => ["$input", CONVERTS],
        _ if def == ScalingTruncF::def() => {
            ["$input , $scale", "(? fastmath $fastmath )? attr-dict : type($input) , type($scale) to type($result)"]
        }
        _ if def == crate::math::Fma::def() => ["$a , $b , $c", KEEPS_TYPE],
        _ => ["$lhs , $rhs", KEEPS_TYPE],
    }
}

pub(crate) fn parse_rounded(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let [head, tail] = rounded_syntax(parsed.def);
    parser.syntax(parsed, head)?;
    if let Some(mode) = Rounding::KEYWORDS.iter().position(|keyword| parser.eat(keyword)) {
        parsed.set_attr("roundingmode", Attr::i32(mode as i32));
    }
    parser.syntax(parsed, tail)
}

pub(crate) fn print_rounded(printer: &mut Printer<'_>, op: Op) {
    let [head, tail] = rounded_syntax(printer.ir.def(op));
    printer.syntax(op, head);
    printer.word(printer.ir.attr(op, "roundingmode").map_or("", |mode| Rounding::from_attr(mode).keyword()));
    printer.elide(&["roundingmode"]);
    printer.syntax(op, tail);
}

const SELECT_HEAD: &str = "$condition , $if_true , $if_false attr-dict :";

fn parse_select(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, SELECT_HEAD)?;
    let first = parser.ty()?;
    let (condition, result) = if parser.eat(",") { (first, parser.ty()?) } else { (Type::i1(), first) };
    parsed.types("condition").push(condition);
    parsed.types("result").push(result);
    Ok(())
}

fn print_select(printer: &mut Printer<'_>, op: Op) {
    printer.syntax(op, SELECT_HEAD);
    let masked = printer.ir.ty(printer.ir.operand(op, 0)).is_shaped();
    printer.syntax(op, if masked { "type($condition) , type($result)" } else { "type($result)" });
}

fn verify_select(ir: &Ir, op: Op) -> Result {
    let (condition, result) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.result(op)));
    let is_mask = !result.is_memref() && condition == result.with_element(Type::i1());
    check!(
        ir,
        op,
        condition == Type::i1() || is_mask,
        "condition must be i1 or a mask shaped like {result}, but is {condition}"
    );
    Ok(())
}
