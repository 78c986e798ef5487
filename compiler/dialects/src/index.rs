//! The `index` dialect: arithmetic on `index` alone.

use mlirc_ir::constraint::*;
use mlirc_ir::traits::{COMMUTATIVE, CONSTANT, NO_EFFECT, PURE};
use mlirc_ir::{Attr, Dialect, Ir, Op, Parsed, Parser, Printer, Registry, Result, Type, check, ops};

use crate::arith::{Arith, IntPredicate};

const BINARY: &str = "$lhs , $rhs attr-dict";
const PREDICATE: AttrRule =
    AttrRule::Is(|attr| predicate_in(attr).is_some(), "a predicate such as #index<cmp_predicate slt>");
const COMPARED: &str = "( $lhs , $rhs ) attr-dict";
const INTEGER: TypeRule = TypeRule::Is(Type::is_int_or_index, "an integer or index");

ops! {
    Index;
    Add = "index.add", Mul = "index.mul", And = "index.and", Or = "index.or", Xor = "index.xor",
    MaxS = "index.maxs", MaxU = "index.maxu", MinS = "index.mins", MinU = "index.minu"
        => (lhs: INDEX, rhs: INDEX) -> (result: INDEX) [] { syntax: BINARY, traits: PURE | COMMUTATIVE }
    Sub = "index.sub", Shl = "index.shl", ShrS = "index.shrs", ShrU = "index.shru"
        => (lhs: INDEX, rhs: INDEX) -> (result: INDEX) [] { syntax: BINARY, traits: PURE }
    DivS = "index.divs", DivU = "index.divu", CeilDivS = "index.ceildivs", CeilDivU = "index.ceildivu",
    FloorDivS = "index.floordivs", RemS = "index.rems", RemU = "index.remu"
        => (lhs: INDEX, rhs: INDEX) -> (result: INDEX) [] { syntax: BINARY, traits: NO_EFFECT }
    CastS = "index.casts", CastU = "index.castu" => (input: INTEGER) -> (result: INTEGER) []
        { syntax: "$input attr-dict : type($input) to type($result)", verify: verify_cast, traits: PURE }
    Cmp = "index.cmp" => (lhs: INDEX, rhs: INDEX) -> (result: BOOL) [pred: PREDICATE]
        { parse: parse_cmp, print: print_cmp, traits: PURE }
    /// The width of `index` in bits.
    SizeOf = "index.sizeof" => () -> (result: INDEX) [] { syntax: "attr-dict", traits: PURE }
    Constant = "index.constant" => () -> (result: INDEX) [value: INDEX_ATTR] { syntax: "attr-dict $value", traits: PURE | CONSTANT }
    BoolConstant = "index.bool.constant" => () -> (result: BOOL) [value: BOOL_ATTR] { syntax: "attr-dict $value", traits: PURE | CONSTANT }
}

pub(crate) fn register(registry: &mut Registry) {
    registry.add(Dialect::new("index", Index::defs()));
}

fn verify_cast(ir: &Ir, op: Op) -> Result {
    check!(
        ir,
        op,
        ir.ty(ir.operand(op, 0)).is_index() != ir.ty(ir.result(op)).is_index(),
        "must cast between index and an integer"
    );
    Ok(())
}

fn predicate_in(attr: Attr) -> Option<IntPredicate> {
    IntPredicate::named(attr.dialect_body("index")?.strip_prefix("cmp_predicate")?.trim())
}

fn parse_cmp(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let keyword = IntPredicate::KEYWORDS[parser.one_of(IntPredicate::KEYWORDS)?];
    parsed.set_attr("pred", Attr::dialect("index", &format!("cmp_predicate {keyword}")));
    parser.syntax(parsed, COMPARED)
}

fn print_cmp(printer: &mut Printer<'_>, op: Op) {
    printer.word(Cmp(op).predicate(printer.ir).keyword());
    printer.elide(&["pred"]);
    printer.syntax(op, COMPARED);
}

impl Cmp {
    pub fn predicate(self, ir: &Ir) -> IntPredicate {
        predicate_in(self.pred(ir)).expect("a verified predicate")
    }
}

impl Index {
    /// The `arith` op that means the same, for an op of two operands and an `index` result.
    pub fn arith_twin(self) -> Option<Arith> {
        Some(match self {
            Self::Add => Arith::AddI,
            Self::Sub => Arith::SubI,
            Self::Mul => Arith::MulI,
            Self::And => Arith::AndI,
            Self::Or => Arith::OrI,
            Self::Xor => Arith::XorI,
            Self::MaxS => Arith::MaxSI,
            Self::MaxU => Arith::MaxUI,
            Self::MinS => Arith::MinSI,
            Self::MinU => Arith::MinUI,
            Self::Shl => Arith::ShlI,
            Self::ShrS => Arith::ShrSI,
            Self::ShrU => Arith::ShrUI,
            Self::DivS => Arith::DivSI,
            Self::DivU => Arith::DivUI,
            Self::CeilDivS => Arith::CeilDivSI,
            Self::CeilDivU => Arith::CeilDivUI,
            Self::FloorDivS => Arith::FloorDivSI,
            Self::RemS => Arith::RemSI,
            Self::RemU => Arith::RemUI,
            Self::CastS | Self::CastU | Self::Cmp | Self::SizeOf | Self::Constant | Self::BoolConstant => return None,
        })
    }
}
