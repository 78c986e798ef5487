//! The custom forms that the table's notation cannot say.

use mlirc_ir::{
    Argument, Arity, Attr, AttrKind, Builder, Dense, InsertPoint, NewOp, Operand, Parsed, Parser, Result, Type,
    TypeKind, bail, ensure,
};

use super::attributes::{
    self, COMPARISON_TYPES, DIRECTIONS, DISTRIBUTIONS, DOT, FFT_TYPES, PRECISION_LEVELS, RNG_ALGORITHMS,
};
use super::{Complex, DotGeneral, Return, Rng, Select, Stablehlo};

const SIGNATURE: &str = "attr-dict : signature($operands,$results)";

/// Deals the operands that come next out to the groups. Only the last group may vary.
fn operands(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    for (at, group) in parsed.def.operands.iter().enumerate() {
        if group.arity == Arity::One {
            if at > 0 {
                parser.expect(",")?;
            }
            parsed.operands(group.name).push(parser.operand()?);
            continue;
        }
        let comma = parser.loc();
        if (at == 0 || parser.eat(",")) && parser.at("%") {
            *parsed.operands(group.name) = parser.operands()?;
        } else {
            parser.rewind(comma);
        }
    }
    Ok(())
}

/// A function type, or the one type that the operands and the result share.
fn types(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "attr-dict :")?;
    if parser.at("(") {
        return parser.syntax(parsed, "signature($operands,$results)");
    }
    let first = parser.ty()?;
    let result = if parsed.def == Select::def() { parser.expect(",").and_then(|()| parser.ty())? } else { first };
    let operand = match result.element().complex_part() {
        Some(part) if parsed.def == Complex::def() => result.with_element(part),
        _ => result,
    };
    for group in parsed.def.operands {
        let count = parsed.operands(group.name).len();
        *parsed.types(group.name) = vec![if group.name == "pred" { first } else { operand }; count];
    }
    parsed.types("results").push(result);
    Ok(())
}

/// Also serves any other op that is only operands and types.
pub(super) fn elementwise(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    operands(parser, parsed)?;
    types(parser, parsed)
}

pub(super) fn constant(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    if parser.eat("(") {
        parser.expect(")")?;
        return parser.syntax(parsed, SIGNATURE);
    }
    parser.syntax(parsed, "attr-dict $value")?;
    let ty = parsed.attr("value").and_then(Attr::ty);
    parsed.types("results").extend(ty);
    Ok(())
}

pub(super) fn compare(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parsed.set_attr("comparison_direction", DIRECTIONS.parse(parser)?);
    parser.syntax(parsed, ", $lhs , $rhs")?;
    if parser.eat(",") {
        parsed.set_attr("compare_type", COMPARISON_TYPES.parse(parser)?);
    }
    parser.syntax(parsed, SIGNATURE)
}

pub(super) fn reduce_precision(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "$operand , format =")?;
    let (loc, format) = (parser.loc(), parser.keyword()?);
    let widths = format.strip_prefix('e').and_then(|rest| rest.split_once('m'));
    let Some((Ok(exponent), Ok(mantissa))) = widths.map(|(e, m)| (e.parse(), m.parse())) else {
        bail!(loc, "expected a format such as e5m10, found '{format}'")
    };
    parsed.set_attr("exponent_bits", Attr::i32(exponent));
    parsed.set_attr("mantissa_bits", Attr::i32(mantissa));
    types(parser, parsed)
}

pub(super) fn reverse(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "$operand , dims = $dimensions")?;
    types(parser, parsed)
}

pub(super) fn cholesky(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "$a (? , lower = $lower )?")?;
    types(parser, parsed)
}

/// `%a [0:4:2, 1:3]`
pub(super) fn slice(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "$operand")?;
    let ranges = parser.list("[", "]", |parser| {
        let start = parser.integer()?;
        parser.expect(":")?;
        Ok([start, parser.integer()?, if parser.eat(":") { parser.integer()? } else { 1 }])
    })?;
    for (at, name) in ["start_indices", "limit_indices", "strides"].into_iter().enumerate() {
        parsed.set_attr(name, Attr::i64s(&ranges.iter().map(|range| range[at]).collect::<Vec<_>>()));
    }
    parser.syntax(parsed, SIGNATURE)
}

pub(super) fn dynamic_slice(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    operands(parser, parsed)?;
    parser.syntax(parsed, ", sizes = $slice_sizes")?;
    parser.syntax(parsed, SIGNATURE)
}

pub(super) fn dot(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let is_general = parsed.def == DotGeneral::def();
    let clauses: &[&str] =
        if is_general { &["precision", "algorithm", "batching_dims", "contracting_dims"] } else { &["precision"] };
    let mut dims = vec![None; 4];
    operands(parser, parsed)?;
    while parser.eat(",") {
        let clause = parser.one_of(clauses)?;
        parser.expect("=")?;
        match clauses[clause] {
            "precision" => {
                let levels = parser.list("[", "]", |parser| PRECISION_LEVELS.parse(parser))?;
                parsed.set_attr("precision_config", Attr::array(levels));
            }
            "algorithm" => parsed.set_attr("algorithm", attributes::ALGORITHM.parse_attr(parser)?),
            _ => {
                for side in 0..2 {
                    if side == 1 {
                        parser.expect("x")?;
                    }
                    let list = parser.list("[", "]", |parser| parser.integer().map(Attr::i64))?;
                    dims[2 * (clause - 2) + side] = (!list.is_empty()).then(|| Attr::array(list));
                }
            }
        }
    }
    if is_general {
        parsed.set_attr("dot_dimension_numbers", DOT.attr(dims));
    }
    parser.syntax(parsed, SIGNATURE)
}

pub(super) fn einsum(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    operands(parser, parsed)?;
    parser.syntax(parsed, ", config =")?;
    parsed.set_attr("einsum_config", Attr::string(parser.string()?));
    parser.syntax(parsed, SIGNATURE)
}

pub(super) fn convolution(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "( $lhs , $rhs ) dim_numbers =")?;
    parsed.set_attr("dimension_numbers", attributes::parse_conv_dims(parser)?);
    parser.syntax(parsed, ", window =")?;
    parser.list("{", "}", |parser| window_clause(parser, parsed))?;
    parser.syntax(parsed, SIGNATURE)
}

fn window_clause(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    const CLAUSES: &[&str] = &["stride", "lhs_dilate", "rhs_dilate", "pad", "reverse"];
    let clause = CLAUSES[parser.one_of(CLAUSES)?];
    parser.expect("=")?;
    match clause {
        "stride" => parser.syntax(parsed, "$window_strides")?,
        "lhs_dilate" => parser.syntax(parsed, "$lhs_dilation")?,
        "rhs_dilate" => parser.syntax(parsed, "$rhs_dilation")?,
        "pad" => {
            let (loc, pairs) = (parser.loc(), parser.list("[", "]", |parser| parser.list("[", "]", Parser::integer))?);
            ensure!(pairs.iter().all(|pair| pair.len() == 2), loc, "each padding needs a low and a high width");
            let ty = Type::tensor(&[pairs.len() as i64, 2], Type::i64());
            parsed.set_attr("padding", Attr::dense(Dense::from_ints(ty, &pairs.concat())));
        }
        _ => {
            let flags =
                parser.list("[", "]", |parser| Ok(i64::from(parser.number_of(Type::i1())? == Attr::bool(true))))?;
            parsed.set_attr("window_reversal", Attr::new(AttrKind::DenseArray(Type::i1(), flags)));
        }
    }
    Ok(())
}

pub(super) fn fft(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "$operand , type =")?;
    parsed.set_attr("fft_type", FFT_TYPES.parse(parser)?);
    parser.syntax(parsed, ", length = $fft_length")?;
    parser.syntax(parsed, SIGNATURE)
}

pub(super) fn rng(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    operands(parser, parsed)?;
    let (clause, keywords) =
        if parsed.def == Rng::def() { (", distribution =", DISTRIBUTIONS) } else { (", algorithm =", RNG_ALGORITHMS) };
    parser.syntax(parsed, clause)?;
    parsed.set_attr(keywords.kind, keywords.parse(parser)?);
    parser.syntax(parsed, SIGNATURE)
}

pub(super) fn tuple(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "$values attr-dict :")?;
    let (loc, ty) = (parser.loc(), parser.ty()?);
    let TypeKind::Tuple(items) = ty.kind() else { bail!(loc, "expected a tuple type, found {ty}") };
    parsed.types("values").extend(items);
    parsed.types("result").push(ty);
    Ok(())
}

pub(super) fn composite(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parsed.set_attr("name", Attr::string(parser.string()?));
    operands(parser, parsed)?;
    parser.syntax(parsed, SIGNATURE)
}

/// `(%name = %init, ...) : types cond { ... } do { ... }`
pub(super) fn while_loop(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let names: Vec<Operand> = parser.list("(", ")", |parser| {
        let name = parser.operand()?;
        parser.expect("=")?;
        parsed.operands("inits").push(parser.operand()?);
        Ok(name)
    })?;
    let types = if parser.eat(":") { parser.separated(Parser::ty)? } else { Vec::new() };
    ensure!(
        names.len() == types.len(),
        parsed.loc,
        "the loop carries {} values, but has {} types for them",
        names.len(),
        types.len()
    );
    parsed.types("inits").extend(&types);
    parsed.types("results").extend(&types);
    let arguments: Vec<Argument> = names.into_iter().zip(types).collect();
    parser.syntax(parsed, "attr-dict-with-keyword cond")?;
    parser.region(parsed, &arguments)?;
    parser.expect("do")?;
    parser.region(parsed, &arguments).map(drop)
}

/// `(%a init: %b), ... [applies OP] across dimensions = [...] : type [reducer(%x, %y) ... { ... }]`
pub(super) fn reduce(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    while parser.eat("(") {
        parsed.operands("inputs").push(parser.operand()?);
        parser.syntax(parsed, "init :")?;
        parsed.operands("init_values").push(parser.operand()?);
        parser.syntax(parsed, ") (? , )?")?;
    }
    let applied = if parser.eat("applies") { Some((parser.loc(), parser.keyword()?)) } else { None };
    parser.syntax(parsed, "across dimensions = $dimensions")?;
    parser.syntax(parsed, SIGNATURE)?;
    let Some((loc, name)) = applied else {
        parser.expect("reducer")?;
        let (mut left, mut right) = (Vec::new(), Vec::new());
        while parser.eat("(") {
            left.push(parser.argument()?);
            parser.expect(",")?;
            right.push(parser.argument()?);
            parser.expect(")")?;
        }
        return parser.region(parsed, &[left, right].concat()).map(drop);
    };
    let Some(def) = Stablehlo::defs().into_iter().find(|def| def.name == name) else {
        bail!(loc, "unknown op '{name}'")
    };
    let &[_, ty] = parsed.types("operands").as_slice() else {
        bail!(loc, "only a reduction of one input can apply an op")
    };
    let region = parser.ir.new_region();
    let block = parser.ir.add_block(region, &[ty, ty]);
    let arguments = parser.ir.args(block).to_vec();
    let mut builder = Builder::new(parser.ir, InsertPoint::End(block), parsed.loc);
    let combined = builder.simple(def, &arguments, ty);
    builder.insert(Return::def(), NewOp::new(&[combined], &[]));
    parsed.regions.push(region);
    Ok(())
}
