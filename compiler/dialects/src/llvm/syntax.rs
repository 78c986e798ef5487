//! The custom forms of the irregular `llvm` ops.

use mlirc_ir::{Attr, DYNAMIC, Op, Parsed, Parser, Printer, Registry, Result, Type, TypeKind, bail, ensure};

use super::*;
use crate::func;

fn table_syntax(parsed: &Parsed) -> &'static str {
    parsed.def.syntax.expect("the op's entry has a syntax")
}

const GLOBAL_HEAD: &str = "(? $linkage )? (? $visibility_ )? (? thread_local $thread_local_ )? (? $unnamed_addr )? \
    (? thread_local $thread_local_ )? (? constant $constant )? $sym_name";

pub fn parse_global(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parsed.set_attr("linkage", Linkage::External.dialect_attr());
    parser.syntax(parsed, GLOBAL_HEAD)?;
    let value = parser.list("(", ")", Parser::attr)?.pop();
    parsed.attrs.extend(value.map(|value| ("value", value)));
    parse_comdat(parser, parsed)?;
    parser.syntax(parsed, "attr-dict")?;
    let ty = match value.and_then(Attr::as_bytes) {
        Some(text) if !parser.at(":") => Type::array(text.len() as u64, Type::i8()),
        _ => parser.colon_type()?,
    };
    parsed.set_attr("global_type", Attr::of_type(ty));
    if parser.at("{") && !parser.at("{-#") {
        parser.region(parsed, &[])?;
    }
    Ok(())
}

fn parse_comdat(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    if parser.eat("comdat") {
        parsed.set_attr("comdat", parser.between("(", ")", Parser::attr)?);
    }
    Ok(())
}

const ALIAS_HEAD: &str = "(? $linkage )? (? $visibility_ )? (? thread_local $thread_local_ )? (? $unnamed_addr )? \
    (? thread_local $thread_local_ )?";
const ALIAS_TAIL: &str = "$sym_name attr-dict : $alias_type $initializer";

pub fn parse_alias(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parsed.set_attr("linkage", Linkage::External.dialect_attr());
    parser.syntax(parsed, ALIAS_HEAD)?;
    parser.syntax(parsed, ALIAS_TAIL)
}

pub fn print_alias(printer: &mut Printer<'_>, op: Op) {
    printer.syntax(op, "$linkage");
    print_unless_default(printer, op, "$visibility_");
    print_unless_default(printer, op, "$unnamed_addr");
    printer.syntax(op, "(? thread_local $thread_local_ )?");
    printer.syntax(op, ALIAS_TAIL);
}

const IFUNC_TAIL: &str = "$sym_name : $i_func_type , $resolver_type $resolver attr-dict";

pub fn parse_ifunc(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parsed.set_attr("linkage", Linkage::External.dialect_attr());
    parser.syntax(parsed, "(? $linkage )? (? $visibility_ )? (? $unnamed_addr )?")?;
    parser.syntax(parsed, IFUNC_TAIL)
}

pub fn print_ifunc(printer: &mut Printer<'_>, op: Op) {
    printer.syntax(op, "$linkage");
    print_unless_default(printer, op, "$visibility_");
    print_unless_default(printer, op, "$unnamed_addr");
    printer.syntax(op, IFUNC_TAIL);
}

/// For an op whose form starts with a node, which may be written without its name.
pub fn parse_node_first(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let key = parsed.def.attrs[0].name;
    let kind = match key {
        "scope" => "llvm.alias_scope",
        "label" => "llvm.di_label",
        "varInfo" => "llvm.di_local_variable",
        _ => parsed.def.name,
    };
    parsed.set_attr(key, metadata::parse_implied(parser, kind)?);
    parser.syntax(parsed, table_syntax(parsed).split_once(' ').expect("more follows the node").1)
}

pub fn parse_indirect_branch(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "$address : type($address) ,")?;
    let mut sizes = Vec::new();
    for (block, operands, types) in parser.list("[", "]", Parser::edge)? {
        parsed.successors.push(block);
        sizes.push(operands.len() as i64);
        parsed.types("forwarded").extend(types);
        parsed.operands("forwarded").extend(operands);
    }
    parsed.set_attr("indbr_operand_segments", Attr::i32s(&sizes));
    parser.syntax(parsed, "attr-dict")
}

pub fn print_indirect_branch(printer: &mut Printer<'_>, op: Op) {
    let ir = printer.ir;
    printer.syntax(op, "$address : type($address) , [");
    for (edge, &target) in ir.successors(op).iter().enumerate() {
        printer.text(if edge > 0 { "," } else { "" });
        printer.edge(target, indirect_edge(ir, op, edge).forwarded(ir));
    }
    printer.elide(&["indbr_operand_segments"]);
    printer.syntax(op, "] attr-dict");
}

const ASM_HEAD: &str = "(? has_side_effects $has_side_effects )? (? is_align_stack $is_align_stack )? \
    (? tail_call_kind = $tail_call_kind )? (? asm_dialect = $asm_dialect )? (? operand_attrs = $operand_attrs )? \
    attr-dict $asm_string ,";
const ASM_TAIL: &str = "$arguments : signature($arguments,$result)";

pub fn parse_inline_asm(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, ASM_HEAD)?;
    // Read as an attribute, the string would take the op's type for its own.
    parsed.set_attr("constraints", Attr::string(parser.string()?));
    parser.syntax(parsed, ASM_TAIL)
}

pub fn print_inline_asm(printer: &mut Printer<'_>, op: Op) {
    printer.elide(&["constraints"]);
    printer.syntax(op, ASM_HEAD);
    printer.syntax(op, "$constraints");
    printer.syntax(op, ASM_TAIL);
}

pub fn parse_expect(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "$value , $expected ,")?;
    parsed.set_attr("prob", parser.number_of(Type::f64())?);
    parser.syntax(parsed, "attr-dict : type($value)")
}

/// Prints `syntax`, which spells one enum attribute, unless that has its default, the first value.
fn print_unless_default(printer: &mut Printer<'_>, op: Op, syntax: &'static str) {
    let name = &syntax[1..];
    if printer.ir.attr(op, name).is_some_and(|attr| attr.as_i64() != Some(0)) {
        printer.syntax(op, syntax);
    }
    printer.elide(&[name]);
}

pub fn print_global(printer: &mut Printer<'_>, op: Op) {
    printer.syntax(op, "$linkage");
    print_unless_default(printer, op, "$visibility_");
    print_unless_default(printer, op, "$unnamed_addr");
    printer.syntax(op, "(? thread_local $thread_local_ )? (? constant $constant )? $sym_name ( $value )");
    printer.elide(&["global_type"]);
    printer.syntax(op, "attr-dict : $global_type (? $initializer )?");
}

pub fn parse_function(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "(? $linkage )? (? $visibility_ )? (? $unnamed_addr )? (? $CConv )?")?;
    let signature = func::parse_signature(parser, parsed)?;
    ensure!(signature.results.len() <= 1, parsed.loc, "an llvm.func has at most one result");
    let ty = c_function(&signature.inputs, signature.results.first().copied(), signature.variadic);
    parsed.set_attr("function_type", Attr::of_type(ty));
    if parser.eat("vscale_range") {
        // A hint, and `vscale` is always 1.
        parser.list("(", ")", Parser::integer)?;
    }
    parse_comdat(parser, parsed)?;
    parser.syntax(parsed, "attr-dict-with-keyword")?;
    // With an empty body it is a declaration.
    if parser.at("{") && !parser.at("{-#") {
        parser.region(parsed, &signature.named)?;
    }
    Ok(())
}

pub fn print_function(printer: &mut Printer<'_>, op: Op) {
    let signature = Func(op).signature(printer.ir);
    printer.syntax(op, "$linkage");
    print_unless_default(printer, op, "$visibility_");
    print_unless_default(printer, op, "$unnamed_addr");
    printer.syntax(op, "$CConv");
    func::print_signature(printer, op, signature.inputs, signature.result.as_slice(), signature.variadic);
    func::print_body(printer, op);
}

const INVOKE_EDGES: &str = "to edge($normal,$on_return) unwind edge($unwind,$on_unwind)";

pub fn parse_call(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "(? $CConv )?")?;
    if let Some(kind) = ["none", "tail", "musttail", "notail"].into_iter().find(|kind| parser.eat(kind)) {
        parsed.set_attr("TailCallKind", Attr::dialect("llvm.tailcallkind", kind));
    }
    let pointer =
        if parser.at("%") { Some(parser.operand()?) } else { parser.syntax(parsed, "$callee").map(|()| None)? };
    let arguments = parser.between("(", ")", Parser::operands)?;
    parsed.operands("arguments").extend(pointer.into_iter().chain(arguments));
    if parsed.def == Invoke::def() {
        parser.syntax(parsed, INVOKE_EDGES)?;
    }
    if parser.eat("vararg") {
        parsed.set_attr("var_callee_type", Attr::of_type(parser.between("(", ")", Parser::ty)?));
    }
    parse_bundles(parser, parsed)?;
    parser.syntax(parsed, "attr-dict :")?;
    if pointer.is_some() {
        let ty =
            if parser.at("(") { Type::ptr() } else { parser.ty().and_then(|ty| parser.expect(",").map(|()| ty))? };
        parsed.types("arguments").push(ty);
    }
    parse_call_types(parser, parsed)
}

/// `["tag"(%a, %b : i32, i32), ...]`, or nothing.
fn parse_bundles(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let (mut tags, mut sizes) = (Vec::new(), Vec::new());
    if parser.at("[") {
        parser.list("[", "]", |parser| {
            tags.push(Attr::string(parser.string()?));
            parser.expect("(")?;
            let operands = parser.operands()?;
            sizes.push(operands.len() as i64);
            parsed.operands("bundles").extend(operands);
            if parser.eat(":") {
                parsed.types("bundles").extend(parser.separated(Parser::ty)?);
            }
            parser.expect(")")
        })?;
    }
    parsed.set_attr("op_bundle_sizes", Attr::i32s(&sizes));
    parsed.attrs.extend((!tags.is_empty()).then(|| ("op_bundle_tags", Attr::array(tags))));
    Ok(())
}

fn print_bundles(printer: &mut Printer<'_>, op: Op) {
    let spell = |(tag, values): (&str, &[Value])| match values {
        [] => format!("{}()", Attr::string(tag)),
        _ => format!("{}({} : {})", Attr::string(tag), printer.names(values), printer.types_of(values)),
    };
    let all: Vec<String> = bundles(printer.ir, op).into_iter().map(spell).collect();
    if !all.is_empty() {
        printer.word(format!("[{}]", all.join(", ")));
    }
    printer.elide(&["op_bundle_sizes", "op_bundle_tags"]);
}

/// `(i8 {llvm.signext}) -> i32`
fn parse_call_types(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let inputs = parser.list("(", ")", func::type_with_attrs)?;
    parser.expect("->")?;
    let results = func::parse_results(parser)?;
    let inputs = func::take_attrs(parsed, "arg_attrs", inputs);
    let results = func::take_attrs(parsed, "res_attrs", results);
    parsed.types("arguments").extend(inputs);
    parsed.types("result").extend(results);
    Ok(())
}

pub fn print_call(printer: &mut Printer<'_>, op: Op) {
    let ir = printer.ir;
    let (pointer, arguments) = callee_and_arguments(ir, op);
    printer.syntax(op, "$CConv");
    printer.word(tail_call_kind(ir, op).unwrap_or_default());
    printer.syntax(op, "$callee");
    printer.word(printer.names(pointer.as_slice()));
    printer.text(format!("({})", printer.names(arguments)));
    if Invoke::of(ir, op).is_some() {
        printer.syntax(op, INVOKE_EDGES);
    }
    printer.elide(&["TailCallKind", "arg_attrs", "res_attrs"]);
    printer.syntax(op, "(? vararg ( $var_callee_type ) )?");
    print_bundles(printer, op);
    printer.syntax(op, "attr-dict :");
    printer.word(pointer.map(|pointer| format!("{},", ir.ty(pointer))).unwrap_or_default());
    print_call_types(printer, op, arguments);
}

const CALL_INTRINSIC_HEAD: &str = "$intrin ( $arguments )";

pub fn parse_call_intrinsic(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, CALL_INTRINSIC_HEAD)?;
    parse_bundles(parser, parsed)?;
    parser.syntax(parsed, "attr-dict :")?;
    parse_call_types(parser, parsed)
}

pub fn print_call_intrinsic(printer: &mut Printer<'_>, op: Op) {
    let ir = printer.ir;
    printer.elide(&["arg_attrs", "res_attrs"]);
    printer.syntax(op, CALL_INTRINSIC_HEAD);
    print_bundles(printer, op);
    printer.syntax(op, "attr-dict :");
    print_call_types(printer, op, ir.operand_group(op, 0));
}

fn print_call_types(printer: &mut Printer<'_>, op: Op, arguments: &[Value]) {
    let ir = printer.ir;
    printer.word(format!("({}) ->", func::types_with_attrs(ir, op, "arg_attrs", &ir.types(arguments)).join(", ")));
    let result = func::types_with_attrs(ir, op, "res_attrs", &ir.result_types(op)).concat();
    printer.word(if result.is_empty() || ir.attr(op, "res_attrs").is_some() { format!("({result})") } else { result });
}

/// The bundles only allow optimisations, so they are dropped.
pub fn parse_assume_with_bundles(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "$condition")?;
    parser.list("[", "]", |parser| {
        parser.string()?;
        parser.between("(", ")", |parser| {
            parser.operands()?;
            if parser.eat(":") { parser.separated(Parser::ty).map(drop) } else { Ok(()) }
        })
    })?;
    parser.syntax(parsed, ": type($condition) attr-dict")
}

pub fn parse_landing_pad(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "(? cleanup $cleanup )?")?;
    while parser.eat("(") {
        parser.one_of(&["catch", "filter"])?;
        parsed.operands("clauses").push(parser.operand()?);
        parsed.types("clauses").push(parser.colon_type()?);
        parser.expect(")")?;
    }
    parser.syntax(parsed, "attr-dict : type($result)")
}

pub fn print_landing_pad(printer: &mut Printer<'_>, op: Op) {
    let ir = printer.ir;
    printer.syntax(op, "(? cleanup $cleanup )?");
    for &clause in ir.operands(op) {
        let kind = if matches!(ir.ty(clause).kind(), TypeKind::Array(..)) { "filter" } else { "catch" };
        printer.word(format!("({kind} {} : {})", printer.name(clause), ir.ty(clause)));
    }
    printer.syntax(op, "attr-dict : type($result)");
}

const SWITCH_HEAD: &str = "$flag : type($flag) , edge($default,$default_operands) [";

pub fn parse_switch(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, SWITCH_HEAD)?;
    let (flag, mut cases, mut sizes) = (parsed.types("flag")[0], Vec::new(), Vec::new());
    ensure!(flag.is_int(), parsed.loc, "a switch needs an integer, not {flag}");
    while !parser.at("]") && (cases.is_empty() || parser.eat(",")) {
        let start = parser.loc();
        cases.push(parser.integer().map(|case| Attr::int(case, flag)).or_else(|_| {
            parser.rewind(start);
            parser.number_of(flag)
        })?);
        let (block, operands, types) = parser.expect(":").and_then(|()| parser.edge())?;
        parsed.successors.push(block);
        sizes.push(operands.len() as i64);
        parsed.types("case_operands").extend(types);
        parsed.operands("case_operands").extend(operands);
    }
    parsed.set_attr("case_operand_segments", Attr::i32s(&sizes));
    parsed.attrs.extend(cf::Switch::case_attr(flag, &cases).map(|values| ("case_values", values)));
    parser.syntax(parsed, "] attr-dict")
}

pub fn print_switch(printer: &mut Printer<'_>, op: Op) {
    let ir = printer.ir;
    printer.syntax(op, SWITCH_HEAD);
    for (case, edge) in cf::Switch(op).cases(ir).iter().filter_map(|case| case.as_int()).zip(1..) {
        printer.text(format!("{}{case}:", if edge > 1 { ", " } else { "" }));
        printer.edge(ir.successors(op)[edge], cf::switch_edge(ir, op, edge).forwarded(ir));
    }
    printer.elide(&["case_values", "case_operand_segments"]);
    printer.syntax(op, "] attr-dict");
}

/// The pointee of a `!llvm.ptr<T>`, as releases before 18 write it, at the cursor; the cursor stays.
fn peek_pointee(parser: &mut Parser<'_>) -> Result<Type> {
    let start = parser.loc();
    if !(parser.eat("!llvm.ptr") && parser.eat("<")) || parser.at_number() {
        bail!(start, "the element type is missing: the pointer's type does not give it");
    }
    let pointee = parser.llvm_inner_type();
    parser.rewind(start);
    pointee
}

/// The ops that took their element type from their pointer's.
pub fn add_typed_pointer_spellings(registry: &mut Registry) {
    registry.add_spelling(Load::def(), |parser, parsed| {
        parser.syntax(parsed, "(? volatile $volatile_ )? $address attr-dict :")?;
        parsed.types("result").push(peek_pointee(parser)?);
        parser.syntax(parsed, "type($address)")
    });
    registry.add_spelling(Store::def(), |parser, parsed| {
        parser.syntax(parsed, "(? volatile $volatile_ )? $value , $address attr-dict :")?;
        parsed.types("value").push(peek_pointee(parser)?);
        parser.syntax(parsed, "type($address)")
    });
}

pub fn parse_gep(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let mut flags = 0;
    while let Some((_, bits)) =
        [("inbounds", 3), ("nusw", 2), ("nuw", 4), ("none", 0), ("|", 0)].into_iter().find(|flag| parser.eat(flag.0))
    {
        flags |= bits;
    }
    parsed.attrs.extend((flags != 0).then(|| ("noWrapFlags", Attr::i32(flags))));
    parser.syntax(parsed, "$base")?;
    let mut raw = parser.between("[", "]", |parser| parser.mixed(parsed.operands("dynamic_indices")))?;
    for index in &mut raw {
        ensure!(
            *index == DYNAMIC || index.unsigned_abs() <= i32::MAX as u64,
            parsed.loc,
            "a constant index must fit in 32 bits"
        );
        *index = (*index).max(DYNAMIC_INDEX);
    }
    parsed.set_attr("rawConstantIndices", Attr::i32s(&raw));
    parser.syntax(parsed, "attr-dict :")?;
    let signature = parser.loc();
    let pointee = parser.expect("(").and_then(|()| peek_pointee(parser));
    parser.rewind(signature);
    parser.syntax(parsed, "signature($operands,$results)")?;
    let element = if parser.eat(",") { parser.llvm_inner_type()? } else { pointee? };
    parsed.set_attr("elem_type", Attr::of_type(element));
    Ok(())
}

pub fn print_gep(printer: &mut Printer<'_>, op: Op) {
    let flags = Gep(op).noWrapFlags(printer.ir).and_then(Attr::as_i64).unwrap_or(0);
    printer.word(["", "", "nusw", "inbounds", "nuw", "nuw", "nusw|nuw", "inbounds|nuw"][flags as usize & 7]);
    printer.syntax(op, "$base");
    printer.text(format!("[{}]", printer.mixed(&Gep(op).indices(printer.ir))));
    printer.elide(&["noWrapFlags", "rawConstantIndices"]);
    printer.syntax(op, "attr-dict : signature($operands,$results) , $elem_type");
}

const LOAD_TAIL: &str = "attr-dict : type($address) -> type($result)";
const STORE_TAIL: &str = "attr-dict : type($value) , type($address)";

pub fn parse_access(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let is_load = parsed.def == Load::def();
    parser.syntax(parsed, "(? volatile $volatile_ )?")?;
    parser.syntax(parsed, if is_load { "$address" } else { "$value , $address" })?;
    parser.syntax(parsed, "(? atomic (? syncscope ( $syncscope ) )? $ordering )?")?;
    if is_load {
        parser.syntax(parsed, "(? invariant $invariant )?")?;
    }
    if parser.eat("invariant_group") {
        parsed.set_attr("invariantGroup", Attr::unit());
    }
    if is_load && parser.eat("dereferenceable") {
        parsed.set_attr("dereferenceable", parser.opaque_attr("llvm.dereferenceable")?);
    }
    parser.syntax(parsed, if is_load { LOAD_TAIL } else { STORE_TAIL })
}

/// Prints a load or a store; the ordering `not_atomic` has no spelling.
pub fn print_access(printer: &mut Printer<'_>, op: Op) {
    let is_load = Load::of(printer.ir, op).is_some();
    printer.syntax(op, "(? volatile $volatile_ )?");
    printer.word(printer.names(printer.ir.operands(op)));
    if Ordering::of(printer.ir, op) != Ordering::NotAtomic {
        printer.syntax(op, "atomic (? syncscope ( $syncscope ) )? $ordering");
    }
    printer.elide(&["ordering"]);
    if is_load {
        printer.syntax(op, "(? invariant $invariant )?");
    }
    printer.syntax(op, if is_load { LOAD_TAIL } else { STORE_TAIL });
}

pub fn parse_member(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, table_syntax(parsed))?;
    let (container, position) = (parsed.types("container")[0], parsed.attr("position").map_or(&[][..], Attr::ints));
    let Some(member) = member_type(container, position) else {
        bail!(parsed.loc, "{container} has no member at {position:?}")
    };
    parsed.types(if parsed.def == InsertValue::def() { "value" } else { "result" }).push(member);
    Ok(())
}

pub fn parse_shuffle(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, table_syntax(parsed))?;
    let (element, lanes) =
        (parsed.types("first")[0].element(), parsed.attr("mask").map_or(0, |mask| mask.ints().len()));
    ensure!(lanes > 0, parsed.loc, "the mask cannot be empty");
    parsed.types("result").push(Type::vector(&[lanes as i64], element));
    Ok(())
}
