//! The custom forms that the table's notation cannot say.

use mlirc_ir::{AffineMap, Attr, Op, Parsed, Parser, Printer, Result, Type, Value, ensure};

use super::{DmaStart, Global, Prefetch, Transpose};

const GLOBAL_HEAD: &str = "(? constant $constant )? $sym_name : $type";
const TRANSPOSE_TAIL: &str = "attr-dict : type($source) to type($result)";
const ELEMENTS: [&str; 3] = ["dense", "dense_resource", "sparse"];
const LOCALITY: &str = ", locality < $localityHint > ,";

pub(super) fn parse_global(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    if parser.at("\"") {
        parser.syntax(parsed, "$sym_visibility")?;
    }
    parser.syntax(parsed, GLOBAL_HEAD)?;
    let ty = parsed.attr("type").and_then(Attr::as_type).filter(|ty| ty.is_memref() && ty.has_static_shape());
    let Some(ty) = ty else { mlirc_ir::bail!(parsed.loc, "a global must be a memref of static shape") };
    if parser.eat("=") {
        let value = if parser.eat("uninitialized") {
            Attr::unit()
        } else {
            let kind = ELEMENTS[parser.one_of(&ELEMENTS)?];
            parser.elements_attr(kind, Some(Type::tensor(ty.shape(), ty.element())))?
        };
        parsed.set_attr("initial_value", value);
    }
    parser.syntax(parsed, "attr-dict")
}

pub(super) fn print_global(printer: &mut Printer<'_>, op: Op) {
    printer.syntax(op, "$sym_visibility");
    printer.syntax(op, GLOBAL_HEAD);
    if let Some(value) = Global(op).initial_value(printer.ir) {
        let text = value.to_string();
        printer.word("=");
        printer.word(value.ty().and_then(|ty| text.strip_suffix(&format!(" : {ty}"))).unwrap_or("uninitialized"));
    }
    printer.elide(&["initial_value"]);
    printer.syntax(op, "attr-dict");
}

pub(super) fn parse_transpose(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "$source")?;
    let dims = parser.list("(", ")", Parser::keyword)?;
    parser.expect("->")?;
    let order = parser.list("(", ")", |parser| parser.one_of(&dims))?;
    parsed.set_attr("permutation", Attr::map(AffineMap::projection(dims.len(), order)));
    parser.syntax(parsed, TRANSPOSE_TAIL)
}

pub(super) fn print_transpose(printer: &mut Printer<'_>, op: Op) {
    let map = Transpose(op).permutation(printer.ir).to_string();
    printer.syntax(op, "$source");
    printer.text(format!(" {}", &map["affine_map<".len()..map.len() - 1]));
    printer.elide(&["permutation"]);
    printer.syntax(op, TRANSPOSE_TAIL);
}

pub(super) fn parse_prefetch(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "$memref [ $indices ] ,")?;
    parsed.set_attr("isWrite", Attr::bool(parser.one_of(&["read", "write"])? == 1));
    parser.syntax(parsed, LOCALITY)?;
    parsed.set_attr("isDataCache", Attr::bool(parser.one_of(&["instr", "data"])? == 1));
    parser.syntax(parsed, "attr-dict : type($memref)")
}

pub(super) fn print_prefetch(printer: &mut Printer<'_>, op: Op) {
    let (ir, pick) =
        (printer.ir, |flag: Attr, words: [&'static str; 2]| words[usize::from(flag.as_bool() == Some(true))]);
    printer.syntax(op, "$memref [ $indices ] ,");
    printer.word(pick(Prefetch(op).isWrite(ir), ["read", "write"]));
    printer.syntax(op, LOCALITY);
    printer.word(pick(Prefetch(op).isDataCache(ir), ["instr", "data"]));
    printer.elide(&["isWrite", "isDataCache"]);
    printer.syntax(op, "attr-dict : type($memref)");
}

pub(super) fn parse_dma_start(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let mut memrefs = Vec::new();
    parser.separated(|parser| {
        let operands = parsed.operands("operands");
        operands.push(parser.operand()?);
        if parser.at("[") {
            memrefs.push(operands.len() - 1);
            operands.extend(parser.list("[", "]", Parser::operand)?);
        }
        Ok(())
    })?;
    parser.syntax(parsed, "attr-dict :")?;
    let (given, mut types) = (parser.separated(Parser::ty)?, vec![Type::index(); parsed.operands("operands").len()]);
    ensure!(given.len() == memrefs.len(), parsed.loc, "expected a type for each of the {} memrefs", memrefs.len());
    memrefs.into_iter().zip(given).for_each(|(at, ty)| types[at] = ty);
    *parsed.types("operands") = types;
    Ok(())
}

pub(super) fn print_dma_start(printer: &mut Printer<'_>, op: Op) {
    let Some(transfer) = DmaStart(op).transfer(printer.ir) else { return };
    let place = |place: &[Value]| format!("{}[{}]", printer.name(place[0]), printer.names(&place[1..]));
    let mut parts =
        vec![place(transfer.source), place(transfer.target), printer.names(&[transfer.count]), place(transfer.tag)];
    parts.extend(transfer.stride.iter().map(|&value| printer.names(&[value])));
    printer.word(parts.join(", "));
    printer.syntax(op, "attr-dict :");
    printer.word(printer.types_of(&[transfer.source[0], transfer.target[0], transfer.tag[0]]));
}
