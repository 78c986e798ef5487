//! The `cf` dialect: branches between blocks.

use mlirc_ir::constraint::*;
use mlirc_ir::traits::{PURE, TERMINATOR};
use mlirc_ir::{Attr, Dense, Ir, Op, Parsed, Parser, Printer, Result, SuccessorOperands, Type, check, ensure, ops};

const CASE_SIZES: &str = "case_operand_segments";

ops! {
    Cf;
    /// Raises an error with code -1 unless the condition holds.
    Assert = "cf.assert" => (condition: BOOL) -> () [msg: STRING] { syntax: "$condition , $msg attr-dict" }
    Br = "cf.br" => (forwarded* ANY) -> () [] {
        successors: &["target"], syntax: "edge($target,$forwarded) attr-dict", traits: PURE | TERMINATOR,
        branch: |_, op, _| SuccessorOperands::forwarding(op, 0),
    }
    CondBr = "cf.cond_br" => (condition: BOOL, if_true* ANY, if_false* ANY) -> () [branch_weights? I32S] {
        successors: &["then", "else"], traits: PURE | TERMINATOR,
        syntax: "$condition (? weights ( $branch_weights ) )? , edge($then,$if_true) , edge($else,$if_false) attr-dict",
        branch: |_, op, edge| SuccessorOperands::forwarding(op, 1 + edge),
    }
    /// Successor 0 is the default, and successor `i + 1` is taken for case value `i`.
    Switch = "cf.switch" => (flag: INT, default_operands* ANY, case_operands* ANY) -> () [case_values? TYPED, case_operand_segments: I32S] {
        successors: &["default", "cases"], variadic_successors: true, traits: PURE | TERMINATOR,
        parse: parse_switch, print: print_switch, verify: verify_switch, branch: switch_edge,
    }
}

impl Switch {
    pub fn cases(self, ir: &Ir) -> Vec<Attr> {
        self.case_values(ir)
            .and_then(Attr::as_dense)
            .map(|values| (0..values.len()).map(|case| values.get(case)).collect())
            .unwrap_or_default()
    }

    /// The attribute that holds these case values.
    pub fn case_attr(flag: Type, cases: &[Attr]) -> Option<Attr> {
        (!cases.is_empty()).then(|| Attr::dense(Dense::from_elements(Type::vector(&[cases.len() as i64], flag), cases)))
    }
}

pub(crate) fn switch_edge(_: &Ir, op: Op, edge: usize) -> SuccessorOperands {
    if edge == 0 {
        SuccessorOperands::forwarding(op, 1)
    } else {
        SuccessorOperands::forwarding_part(op, 2, CASE_SIZES, edge - 1)
    }
}

fn parse_switch(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "$flag : type($flag) , [ default : edge($default,$default_operands)")?;
    let (flag, mut cases, mut sizes) = (parsed.types("flag")[0], Vec::new(), Vec::new());
    ensure!(flag.is_int(), parsed.loc, "a switch needs an integer, not {flag}");
    while parser.eat(",") {
        cases.push(Attr::int(parser.integer()?, flag));
        parser.expect(":")?;
        let (block, operands, types) = parser.edge()?;
        sizes.push(operands.len() as i64);
        parsed.successors.push(block);
        parsed.operands("case_operands").extend(operands);
        parsed.types("case_operands").extend(types);
    }
    parsed.attrs.extend(Switch::case_attr(flag, &cases).map(|values| ("case_values", values)));
    parsed.set_attr(CASE_SIZES, Attr::i32s(&sizes));
    parser.syntax(parsed, "] attr-dict")
}

fn print_switch(printer: &mut Printer<'_>, op: Op) {
    let ir = printer.ir;
    printer.syntax(op, "$flag : type($flag) , [ default : edge($default,$default_operands)");
    for (case, edge) in Switch(op).cases(ir).iter().filter_map(|case| case.as_int()).zip(1..) {
        printer.text(format!(", {case}:"));
        printer.edge(ir.successors(op)[edge], switch_edge(ir, op, edge).forwarded(ir));
    }
    printer.elide(&["case_values", CASE_SIZES]);
    printer.syntax(op, "] attr-dict");
}

pub(crate) fn verify_switch(ir: &Ir, op: Op) -> Result {
    let (switch, count) = (Switch(op), ir.successors(op).len() - 1);
    let fits =
        |values: &Dense| values.has_data() && values.len() == count && values.ty().element() == ir.ty(switch.flag(ir));
    check!(
        ir,
        op,
        switch.case_values(ir).map_or(count == 0, |values| values.as_dense().is_some_and(fits)),
        "needs {count} case values of the flag's type"
    );
    let sizes = switch.case_operand_segments(ir).ints();
    let divides = sizes.len() == count
        && sizes.iter().all(|&size| size >= 0)
        && sizes.iter().sum::<i64>() == switch.case_operands(ir).len() as i64;
    check!(ir, op, divides, "needs '{CASE_SIZES}' to divide the case operands among {count} cases");
    Ok(())
}
