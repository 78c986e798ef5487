//! The custom forms of the `affine` ops.

use mlirc_ir::{AffineExpr, AffineMap, Attr, Dense, Op, Operand, Parsed, Parser, Printer, Result, Type, bail, ensure};

use super::*;

/// `(%dims)[%symbols]`, which must suit `map`.
fn dims_and_symbols(parser: &mut Parser<'_>, map: &AffineMap) -> Result<Vec<Operand>> {
    let (loc, dims) = (parser.loc(), parser.list("(", ")", Parser::operand)?);
    let symbols = if parser.at("[") { parser.list("[", "]", Parser::operand)? } else { Vec::new() };
    ensure!(
        (dims.len(), symbols.len()) == (map.dims, map.symbols),
        loc,
        "expected {} dimension and {} symbol operands",
        map.dims,
        map.symbols
    );
    Ok([dims, symbols].concat())
}

fn print_applied(printer: &mut Printer<'_>, attr: Attr, dims: usize, operands: &[Value]) {
    let (dims, symbols) = operands.split_at(dims);
    printer.word(format!("{attr}({})", printer.names(dims)));
    if !symbols.is_empty() {
        printer.text(format!("[{}]", printer.names(symbols)));
    }
}

fn applied_map(parser: &mut Parser<'_>) -> Result<(AffineMap, Vec<Operand>)> {
    let loc = parser.loc();
    let Some(map) = parser.attr()?.as_map() else { bail!(loc, "expected an affine map") };
    Ok((map.clone(), dims_and_symbols(parser, map)?))
}

pub(super) fn parse_apply(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let (map, operands) = applied_map(parser)?;
    parsed.set_attr("map", Attr::map(map));
    *parsed.operands("operands") = operands;
    parser.syntax(parsed, "attr-dict")
}

pub(super) fn print_apply(printer: &mut Printer<'_>, op: Op) {
    let (ir, map) = (printer.ir, Apply(op).map(printer.ir));
    print_applied(printer, map, map.as_map().map_or(0, |map| map.dims), ir.operands(op));
    printer.elide(&["map"]);
    printer.syntax(op, "attr-dict");
}

/// A number, a value, or a map with its operands after `prefix`.
fn parse_bound(parser: &mut Parser<'_>, prefix: &str) -> Result<(Attr, Vec<Operand>)> {
    let (loc, has_prefix) = (parser.loc(), parser.eat(prefix));
    let (map, operands) = if parser.at("%") {
        (AffineMap::new(0, 1, vec![AffineExpr::symbol(0)]), vec![parser.operand()?])
    } else if parser.at_number() {
        let Some(value) = parser.attr()?.as_i64() else { bail!(loc, "expected an integer that fits in 64 bits") };
        (AffineMap::new(0, 0, vec![AffineExpr::constant(value)]), Vec::new())
    } else {
        applied_map(parser)?
    };
    ensure!(has_prefix || map.results.len() <= 1, loc, "a bound with several results needs '{prefix}' before it");
    Ok((Attr::map(map), operands))
}

fn print_bound(printer: &mut Printer<'_>, prefix: &str, bound: &Applied) {
    match (&bound.operands[..], bound.as_const()) {
        ([], Some(value)) => printer.word(value),
        (&[only], _) if bound.map.results == [AffineExpr::symbol(0)] => printer.word(printer.names(&[only])),
        _ => {
            printer.word(if bound.map.results.len() > 1 { prefix } else { "" });
            print_applied(printer, Attr::map(bound.map.clone()), bound.map.dims, &bound.operands);
        }
    }
}

pub(super) fn parse_for(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let mut arguments = vec![(parser.operand()?, Type::index())];
    parser.trailing_location()?;
    for (before, prefix, name, group) in
        [("=", "max", "lowerBoundMap", "lower_operands"), ("to", "min", "upperBoundMap", "upper_operands")]
    {
        parser.expect(before)?;
        let (map, operands) = parse_bound(parser, prefix)?;
        parsed.set_attr(name, map);
        *parsed.operands(group) = operands;
    }
    parsed.set_attr("step", Attr::index(if parser.eat("step") { parser.integer()? } else { 1 }));
    if parser.eat("iter_args") {
        let pairs = parser
            .list("(", ")", |parser| Ok((parser.operand()?, parser.expect("=").and_then(|()| parser.operand())?)))?;
        let types = parser.arrow_types()?;
        ensure!(
            pairs.len() == types.len(),
            parsed.loc,
            "'affine.for' carries {} values, but has {} results",
            pairs.len(),
            types.len()
        );
        arguments.extend(pairs.iter().map(|pair| pair.0).zip(types.iter().copied()));
        parsed.operands("inits").extend(pairs.iter().map(|pair| pair.1));
        parsed.types("inits").extend(&types);
        *parsed.types("results") = types;
    }
    parser.region(parsed, &arguments)?;
    parser.syntax(parsed, "attr-dict")
}

pub(super) fn print_for(printer: &mut Printer<'_>, op: Op) {
    let (ir, repeat) = (printer.ir, For(op));
    printer.word(format!("{} =", printer.name(repeat.counter(ir))));
    print_bound(printer, "max", &repeat.lower(ir));
    printer.word("to");
    print_bound(printer, "min", &repeat.upper(ir));
    if repeat.step_size(ir) != 1 {
        printer.syntax(op, "step $step");
    }
    if !ir.results(op).is_empty() {
        let pairs = repeat.carried(ir).iter().zip(repeat.inits(ir));
        let pairs: Vec<_> =
            pairs.map(|(&carried, init)| format!("{} = {}", printer.name(carried), printer.name(init))).collect();
        printer.word(format!("iter_args({}) -> ({})", pairs.join(", "), printer.types_of(ir.results(op))));
    }
    printer.region(ir.region(op, 0), false);
    printer.elide(&["lowerBoundMap", "upperBoundMap", "step"]);
    printer.syntax(op, "attr-dict");
}

const IF_TAIL: &str = "arrow($results) $then (? else $else )? attr-dict";

pub(super) fn parse_if(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let (loc, condition) = (parser.loc(), parser.attr()?);
    let Some(set) = condition.as_set() else { bail!(loc, "expected an integer set") };
    parsed.set_attr("condition", condition);
    *parsed.operands("operands") = dims_and_symbols(parser, &set.constraints)?;
    parser.syntax(parsed, IF_TAIL)
}

pub(super) fn print_if(printer: &mut Printer<'_>, op: Op) {
    let (ir, condition) = (printer.ir, If(op).condition(printer.ir));
    print_applied(printer, condition, condition.as_set().map_or(0, |set| set.constraints.dims), ir.operands(op));
    printer.elide(&["condition"]);
    printer.syntax(op, IF_TAIL);
}

/// `(bound, min(bound, bound), ...)`. Returns the number of dimensions.
fn parse_grouped_bounds(
    parser: &mut Parser<'_>,
    parsed: &mut Parsed,
    prefix: &str,
    [map, groups]: [&'static str; 2],
) -> Result<usize> {
    let (mut dims, mut symbols) = (Vec::new(), Vec::new());
    let mut expr = |parser: &mut Parser<'_>| parser.affine_expr_of_values(&mut dims, &mut symbols);
    let bounds = parser.list("(", ")", |parser| {
        if parser.eat(prefix) { parser.list("(", ")", &mut expr) } else { Ok(vec![expr(parser)?]) }
    })?;
    let lengths: Vec<i64> = bounds.iter().map(|group| group.len() as i64).collect();
    parsed.set_attr(map, Attr::map(AffineMap::new(dims.len(), symbols.len(), bounds.concat())));
    parsed
        .set_attr(groups, Attr::dense(Dense::from_ints(Type::tensor(&[lengths.len() as i64], Type::i32()), &lengths)));
    parsed.operands("operands").extend(dims.into_iter().chain(symbols));
    Ok(lengths.len())
}

const LOWER_BOUNDS: [&str; 2] = ["lowerBoundsMap", "lowerBoundsGroups"];
const UPPER_BOUNDS: [&str; 2] = ["upperBoundsMap", "upperBoundsGroups"];

pub(super) fn parse_parallel(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let counters =
        parser.list("(", ")", |parser| Ok((parser.operand()?, parser.trailing_location().map(|()| Type::index())?)))?;
    parser.expect("=")?;
    let rank = parse_grouped_bounds(parser, parsed, "max", LOWER_BOUNDS)?;
    parser.expect("to")?;
    parse_grouped_bounds(parser, parsed, "min", UPPER_BOUNDS)?;
    let steps = if parser.eat("step") { parser.list("(", ")", Parser::integer)? } else { vec![1; rank] };
    parsed.set_attr("steps", Attr::array(steps.into_iter().map(Attr::i64)));
    let kinds = if parser.eat("reduce") {
        parser.list("(", ")", |parser| parser.one_of(AtomicKind::KEYWORDS))?
    } else {
        Vec::new()
    };
    parsed.set_attr("reductions", Attr::array(kinds.into_iter().map(|kind| Attr::i64(kind as i64))));
    parser.syntax(parsed, "arrow($results)")?;
    parser.region(parsed, &counters)?;
    parser.syntax(parsed, "attr-dict")
}

fn expressions(printer: &Printer<'_>, applied: &Applied) -> String {
    let text = |&expr: &AffineExpr| printer.affine_expr(expr, applied.dims(), applied.symbols());
    applied.map.results.iter().map(text).collect::<Vec<_>>().join(", ")
}

pub(super) fn print_parallel(printer: &mut Printer<'_>, op: Op) {
    let (ir, grid) = (printer.ir, Parallel(op));
    let bounds = |prefix: &str, bounds: Vec<Applied>| {
        let text = |bound: &Applied| match expressions(printer, bound) {
            only if bound.map.results.len() == 1 => only,
            all => format!("{prefix}({all})"),
        };
        bounds.iter().map(text).collect::<Vec<_>>().join(", ")
    };
    let (lowers, uppers) = grid.bounds(ir);
    let mut head = format!(
        " ({}) = ({}) to ({})",
        printer.names(ir.args(ir.body(op))),
        bounds("max", lowers),
        bounds("min", uppers)
    );
    if grid.step_sizes(ir).iter().any(|&step| step != 1) {
        head += &format!(" step ({})", grid.step_sizes(ir).iter().map(i64::to_string).collect::<Vec<_>>().join(", "));
    }
    if !ir.results(op).is_empty() {
        let kinds: Vec<_> = grid.kinds(ir).into_iter().map(|kind| format!("\"{}\"", kind.keyword())).collect();
        head += &format!(" reduce ({}) -> ({})", kinds.join(", "), printer.types_of(ir.results(op)));
    }
    printer.text(head);
    printer.region(ir.region(op, 0), false);
    printer.elide(&[LOWER_BOUNDS, UPPER_BOUNDS, ["steps", "reductions"]].concat());
    printer.syntax(op, "attr-dict");
}

/// What stands before and after the subscripts.
fn access_syntax(def: &mlirc_ir::OpDef) -> [&'static str; 2] {
    match Affine::ALL[def.index] {
        Affine::Store => ["$value , $memref", "attr-dict : type($memref)"],
        Affine::VectorStore => ["$value , $memref", "attr-dict : type($memref) , type($value)"],
        Affine::VectorLoad => ["$memref", "attr-dict : type($memref) , type($result)"],
        _ => ["$memref", "attr-dict : type($memref)"],
    }
}

fn parse_subscripted(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, access_syntax(parsed.def)[0])?;
    let (map, operands) = parser.affine_map_of_values("[", "]")?;
    parsed.set_attr("map", Attr::map(map));
    *parsed.operands("indices") = operands;
    Ok(())
}

fn print_subscripted(printer: &mut Printer<'_>, op: Op) {
    printer.syntax(op, access_syntax(printer.ir.def(op))[0]);
    let subscripts = Access::of(printer.ir, op).map(|access| expressions(printer, &access.indices));
    printer.text(format!("[{}]", subscripts.unwrap_or_default()));
    printer.elide(&["map"]);
}

pub(super) fn parse_access(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parse_subscripted(parser, parsed)?;
    parser.syntax(parsed, access_syntax(parsed.def)[1])
}

pub(super) fn print_access(printer: &mut Printer<'_>, op: Op) {
    print_subscripted(printer, op);
    printer.syntax(op, access_syntax(printer.ir.def(op))[1]);
}

const DIRECTIONS: [&str; 2] = ["read", "write"];
const CACHES: [&str; 2] = ["instr", "data"];
const LOCALITY: &str = ", locality < $localityHint > ,";

pub(super) fn parse_prefetch(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parse_subscripted(parser, parsed)?;
    parser.expect(",")?;
    parsed.set_attr("isWrite", Attr::bool(parser.one_of(&DIRECTIONS)? == 1));
    parser.syntax(parsed, LOCALITY)?;
    parsed.set_attr("isDataCache", Attr::bool(parser.one_of(&CACHES)? == 1));
    parser.syntax(parsed, access_syntax(parsed.def)[1])
}

pub(super) fn print_prefetch(printer: &mut Printer<'_>, op: Op) {
    let (ir, choice) = (printer.ir, |flag: Attr| usize::from(flag.as_bool() == Some(true)));
    print_subscripted(printer, op);
    printer.text(format!(", {}", DIRECTIONS[choice(Prefetch(op).isWrite(ir))]));
    printer.syntax(op, LOCALITY);
    printer.word(CACHES[choice(Prefetch(op).isDataCache(ir))]);
    printer.elide(&["isWrite", "isDataCache"]);
    printer.syntax(op, access_syntax(ir.def(op))[1]);
}

pub(super) fn parse_dma(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let mut memrefs = Vec::new();
    for name in Access::dma_maps(parsed.def == DmaStart::def()) {
        memrefs.push(parsed.operands("operands").len());
        parsed.operands("operands").push(parser.operand()?);
        let (map, indices) = parser.affine_map_of_values("[", "]")?;
        parsed.set_attr(name, Attr::map(map));
        parsed.operands("operands").extend(indices);
        parser.expect(",")?;
    }
    parsed.operands("operands").extend(parser.operands()?);
    let mut types = vec![Type::index(); parsed.operands("operands").len()];
    for at in memrefs {
        parser.expect(if at == 0 { ":" } else { "," })?;
        types[at] = parser.ty()?;
    }
    *parsed.types("operands") = types;
    Ok(())
}

pub(super) fn print_dma(printer: &mut Printer<'_>, op: Op) {
    let (places, rest) = Access::of_dma(printer.ir, op).unwrap_or_default();
    for place in &places {
        printer.word(format!("{}[{}],", printer.name(place.memref), expressions(printer, &place.indices)));
    }
    let memrefs: Vec<Value> = places.iter().map(|place| place.memref).collect();
    printer.word(format!("{} : {}", printer.names(rest), printer.types_of(&memrefs)));
}
