//! The custom forms that bind the arguments of regions.

use mlirc_ir::{Argument, Attr, Ir, Mixed, Op, Operand, Parsed, Parser, Printer, Result, Type, Value, ensure};

use super::{For, Forall, IndexSwitch, Parallel};

const PARALLEL_BOUNDS: &str = "= ( $lowers ) to ( $uppers ) step ( $steps ) (? init ( $inits ) )? arrow($results)";
const FORALL_BOUNDS: &str = "= ( mixed($dynamic_lowers,$staticLowerBound) ) to ( mixed($dynamic_uppers,$staticUpperBound) ) step ( mixed($dynamic_steps,$staticStep) )";
const FORALL_COUNTS: &str = "in ( mixed($dynamic_uppers,$staticUpperBound) )";
const SWITCH_HEAD: &str = "$flag attr-dict (? -> type($results) )?";

/// `(%name = %value, ...)`: adds the values to `group` and returns the names.
fn parse_bindings(parser: &mut Parser<'_>, parsed: &mut Parsed, group: &str) -> Result<Vec<Operand>> {
    parser.list("(", ")", |parser| {
        let name = parser.operand()?;
        parser.expect("=")?;
        parsed.operands(group).push(parser.operand()?);
        Ok(name)
    })
}

fn with_types(parsed: &Parsed, names: Vec<Operand>, types: &[Type]) -> Result<Vec<Argument>> {
    let (name, values) = (parsed.def.name, names.len());
    ensure!(
        values == types.len(),
        parsed.loc,
        "'{name}' carries {values} values, but has {} types for them",
        types.len()
    );
    Ok(names.into_iter().zip(types.iter().copied()).collect())
}

/// `keyword(%name = %value, ...) -> (types)`, if it is there.
fn parse_carried(parser: &mut Parser<'_>, parsed: &mut Parsed, keyword: &str, group: &str) -> Result<Vec<Argument>> {
    if !parser.eat(keyword) {
        return Ok(Vec::new());
    }
    let (names, types) = (parse_bindings(parser, parsed, group)?, parser.arrow_types()?);
    parsed.types(group).extend(&types);
    parsed.types("results").extend(&types);
    with_types(parsed, names, &types)
}

fn bindings(printer: &Printer<'_>, names: &[Value], values: &[Value]) -> String {
    let pairs =
        names.iter().zip(values).map(|(&name, &value)| format!("{} = {}", printer.name(name), printer.name(value)));
    pairs.collect::<Vec<_>>().join(", ")
}

fn print_carried(printer: &mut Printer<'_>, keyword: &str, names: &[Value], values: &[Value]) {
    if !values.is_empty() {
        printer.word(format!("{keyword}({}) -> ({})", bindings(printer, names, values), printer.types_of(values)));
    }
}

fn parse_counters(parser: &mut Parser<'_>) -> Result<Vec<Argument>> {
    parser.list("(", ")", |parser| Ok((parser.operand()?, Type::index())))
}

fn parse_body(parser: &mut Parser<'_>, parsed: &mut Parsed, arguments: &[Argument]) -> Result {
    parser.region(parsed, arguments)?;
    parser.syntax(parsed, "attr-dict")
}

fn print_body(printer: &mut Printer<'_>, op: Op) {
    printer.region(printer.ir.region(op, 0), false);
    printer.syntax(op, "attr-dict");
}

pub(super) fn parse_for(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    if parser.eat("unsigned") {
        parsed.set_attr("unsignedCmp", Attr::unit());
    }
    let counter = parser.operand()?;
    parser.syntax(parsed, "= $lower to $upper step $step")?;
    let carried = parse_carried(parser, parsed, "iter_args", "inits")?;
    let ty = if parser.eat(":") { parser.ty()? } else { Type::index() };
    parsed.types("lower").push(ty);
    parse_body(parser, parsed, &[vec![(counter, ty)], carried].concat())
}

pub(super) fn print_for(printer: &mut Printer<'_>, op: Op) {
    let (ir, counter) = (printer.ir, For(op).counter(printer.ir));
    printer.syntax(op, "(? unsigned $unsignedCmp )?");
    printer.word(printer.names(&[counter]));
    printer.syntax(op, "= $lower to $upper step $step");
    print_carried(printer, "iter_args", For(op).carried(ir), &For(op).inits(ir));
    if !ir.ty(counter).is_index() {
        printer.syntax(op, ": type($lower)");
    }
    print_body(printer, op);
}

pub(super) fn parse_while(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let names = if parser.at("(") { parse_bindings(parser, parsed, "inits")? } else { Vec::new() };
    parser.syntax(parsed, ": signature($inits,$results)")?;
    let types = parsed.types("inits").clone();
    let arguments = with_types(parsed, names, &types)?;
    parser.region(parsed, &arguments)?;
    parser.syntax(parsed, "do $after attr-dict-with-keyword")
}

pub(super) fn print_while(printer: &mut Printer<'_>, op: Op) {
    let ir = printer.ir;
    if !ir.operands(op).is_empty() {
        printer.text(format!(" ({})", bindings(printer, ir.args(ir.body(op)), ir.operands(op))));
    }
    printer.syntax(op, ": signature($inits,$results)");
    printer.region(ir.region(op, 0), false);
    printer.syntax(op, "do $after attr-dict-with-keyword");
}

pub(super) fn parse_switch(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, SWITCH_HEAD)?;
    let mut cases = Vec::new();
    while parser.eat("case") {
        cases.push(parser.integer()?);
        parser.region(parsed, &[])?;
    }
    parser.syntax(parsed, "default $default")?;
    parsed.regions.rotate_right(1);
    parsed.set_attr("cases", Attr::i64s(&cases));
    Ok(())
}

pub(super) fn print_switch(printer: &mut Printer<'_>, op: Op) {
    let ir = printer.ir;
    printer.elide(&["cases"]);
    printer.syntax(op, SWITCH_HEAD);
    for (case, &region) in IndexSwitch(op).cases(ir).ints().iter().zip(&ir.regions(op)[1..]) {
        printer.newline();
        printer.word(format!("case {case}"));
        printer.region(region, false);
    }
    printer.newline();
    printer.syntax(op, "default $default");
}

pub(super) fn parse_parallel(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    if parser.eat("unsigned") {
        parsed.set_attr("unsignedCmp", Attr::unit());
    }
    let counters = parse_counters(parser)?;
    parser.syntax(parsed, PARALLEL_BOUNDS)?;
    *parsed.types("inits") = parsed.types("results").clone();
    parse_body(parser, parsed, &counters)
}

pub(super) fn print_parallel(printer: &mut Printer<'_>, op: Op) {
    let ir = printer.ir;
    printer.syntax(op, "(? unsigned $unsignedCmp )?");
    printer.text(format!(" ({})", printer.names(&ir.args(ir.body(op))[..Parallel(op).steps(ir).len()])));
    printer.syntax(op, PARALLEL_BOUNDS);
    print_body(printer, op);
}

pub(super) fn parse_forall(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let counters = parse_counters(parser)?;
    parsed.set_attr("staticLowerBound", Attr::i64s(&vec![0; counters.len()]));
    parsed.set_attr("staticStep", Attr::i64s(&vec![1; counters.len()]));
    parser.syntax(parsed, if parser.at("in") { FORALL_COUNTS } else { FORALL_BOUNDS })?;
    let shared = parse_carried(parser, parsed, "shared_outs", "outputs")?;
    parse_body(parser, parsed, &[counters, shared].concat())?;
    let terminator = parser.ir.entry(parsed.regions[0]).and_then(|block| parser.ir.last_op(block));
    if let Some(&region) = terminator.and_then(|op| parser.ir.regions(op).first()) {
        ensure_block(parser.ir, region);
    }
    Ok(())
}

pub(super) fn print_forall(printer: &mut Printer<'_>, op: Op) {
    let (ir, forall) = (printer.ir, Forall(op));
    let all = |list: Vec<Mixed>, value| list.iter().all(|&entry| entry == Mixed::Static(value));
    printer.text(format!(" ({})", printer.names(forall.counters(ir))));
    printer.elide(&["staticLowerBound", "staticStep"]);
    printer
        .syntax(op, if all(forall.lowers(ir), 0) && all(forall.steps(ir), 1) { FORALL_COUNTS } else { FORALL_BOUNDS });
    print_carried(printer, "shared_outs", forall.shared(ir), &forall.outputs(ir));
    print_body(printer, op);
}

pub(super) fn parse_in_parallel(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parse_body(parser, parsed, &[])?;
    ensure_block(parser.ir, parsed.regions[0]);
    Ok(())
}

fn ensure_block(ir: &mut Ir, region: mlirc_ir::Region) {
    if ir.entry(region).is_none() {
        ir.add_block(region, &[]);
    }
}
