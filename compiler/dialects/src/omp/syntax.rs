//! The custom forms of the `omp` ops. Most are a list of clauses, and a clause is spelled alike on every op.

use mlirc_ir::{Argument, Attr, AttrKind, Op, OpDef, Parsed, Parser, Printer, Result, Type, bail, ensure};

use super::clauses::{BINDING_CLAUSES, BindingClause, items};
use super::{LoopNest, Private, bindings, choice, group};

enum Form {
    /// The keyword alone.
    Flag,
    /// `(4)`
    Number,
    /// `(%condition)`
    Condition,
    /// `(%a, %b : i32, i32)`
    Typed,
    /// `(strict, %a : i32)`, with the attribute for the modifier and its enum.
    Strict(&'static str, &'static str),
    /// `(case)` of this enum.
    Choice(&'static str),
    /// `(reproducible:concurrent)`
    Order,
    /// `(dynamic = %chunk : i32, monotonic, simd)`
    Schedule,
    /// `(contended, speculative)`
    Hint,
    /// `(%a : !llvm.ptr -> 32 : i64, ...)`
    Aligned,
    /// `(%a = %step : !llvm.ptr, ...)`
    Linear,
    /// `(%a -> @copy : !llvm.ptr, ...)`
    Copyprivate,
    /// `(taskdependin -> %a : !llvm.ptr, ...)`
    Depend,
    Unsupported,
}

/// The keyword, the operand or attribute that an op has if it takes the clause, and the form.
const CLAUSES: &[(&str, &str, Form)] = &[
    ("aligned", "aligned_vars", Form::Aligned),
    ("allocate", "allocate_vars", Form::Unsupported),
    ("cancellation_construct_type", "cancel_directive", Form::Choice("cancellationconstructtype")),
    ("copyprivate", "copyprivate_vars", Form::Copyprivate),
    ("depend", "depend_vars", Form::Depend),
    ("detach", "event_handle", Form::Unsupported),
    ("filter", "filtered_thread_id", Form::Typed),
    ("final", "final_expr", Form::Condition),
    ("grainsize", "grainsize", Form::Strict("grainsize_mod", "grainsizetype")),
    ("hint", "hint", Form::Hint),
    ("if", "if_expr", Form::Condition),
    ("linear", "linear_vars", Form::Linear),
    ("memory_order", "memory_order", Form::Choice("memoryorderkind")),
    ("mergeable", "mergeable", Form::Flag),
    ("nogroup", "nogroup", Form::Flag),
    ("nontemporal", "nontemporal_vars", Form::Typed),
    ("nowait", "nowait", Form::Flag),
    ("num_tasks", "num_tasks", Form::Strict("num_tasks_mod", "numtaskstype")),
    ("num_threads", "num_threads", Form::Typed),
    ("order", "order", Form::Order),
    ("ordered", "ordered", Form::Number),
    ("par_level_simd", "par_level_simd", Form::Flag),
    ("priority", "priority", Form::Typed),
    ("proc_bind", "proc_bind_kind", Form::Choice("procbindkind")),
    ("safelen", "safelen", Form::Number),
    ("schedule", "schedule_kind", Form::Schedule),
    ("simdlen", "simdlen", Form::Number),
    ("untied", "untied", Form::Flag),
];
/// By bit, from the lowest.
const HINTS: [&str; 4] = ["uncontended", "contended", "nonspeculative", "speculative"];

fn has(def: &OpDef, name: &str) -> bool {
    def.attr_def(name).is_some() || def.operands.iter().any(|group| group.name == name)
}

/// What comes before the clauses, and what between them and the region.
fn frame(def: &OpDef) -> [&'static str; 2] {
    match def.name {
        "omp.critical.declare" => ["$sym_name", ""],
        "omp.atomic.read" => ["$v = $x", ": type($v) , type($x) , $element_type"],
        "omp.atomic.write" => ["$x = $expr", ": type($x) , type($expr)"],
        "omp.atomic.update" => ["", "$x : type($x)"],
        _ => ["", ""],
    }
}

fn case(name: &str, word: &str) -> Attr {
    Attr::dialect("omp", &format!("{name} {word}"))
}

fn case_in_parentheses(name: &str, word: &str) -> Attr {
    Attr::dialect("omp", &format!("{name}({word})"))
}

pub fn parse(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let def = parsed.def;
    let [head, tail] = frame(def);
    parser.syntax(parsed, head)?;
    let mut seen = Vec::new();
    while let Some(word) = parser.peek_keyword()
        && let Some((keyword, name, form)) = CLAUSES.iter().find(|clause| clause.0 == word && has(def, clause.1))
    {
        ensure!(!seen.contains(keyword), parser.loc(), "the clause '{keyword}' is given twice");
        ensure!(!matches!(form, Form::Unsupported), parser.loc(), "mlirc does not support the clause '{keyword}'");
        seen.push(*keyword);
        parser.keyword()?;
        match form {
            Form::Flag => parsed.set_attr(name, Attr::unit()),
            _ => parser.between("(", ")", |parser| parse_clause(parser, parsed, name, form))?,
        }
    }
    let mut arguments = Vec::new();
    for clause in BINDING_CLAUSES.iter().filter(|clause| has(def, clause.variables)) {
        if parser.eat(clause.keyword) {
            arguments.extend(parser.between("(", ")", |parser| parse_bindings(parser, parsed, clause))?);
            if clause.keyword == super::PRIVATE && parser.eat("private_barrier") {
                parsed.set_attr("private_needs_barrier", Attr::unit());
            }
        }
    }
    parser.syntax(parsed, tail)?;
    if !def.regions.is_empty() {
        parser.region(parsed, &arguments)?;
    }
    parser.syntax(parsed, "attr-dict")
}

fn operand(parser: &mut Parser<'_>, parsed: &mut Parsed, name: &str) -> Result {
    parsed.operands(name).push(parser.operand()?);
    Ok(())
}

fn colon_type(parser: &mut Parser<'_>, parsed: &mut Parsed, name: &str) -> Result {
    parsed.types(name).push(parser.colon_type()?);
    Ok(())
}

fn typed_operand(parser: &mut Parser<'_>, parsed: &mut Parsed, name: &str) -> Result {
    operand(parser, parsed, name)?;
    colon_type(parser, parsed, name)
}

fn parse_clause(parser: &mut Parser<'_>, parsed: &mut Parsed, name: &'static str, form: &Form) -> Result {
    match *form {
        Form::Flag | Form::Unsupported => {}
        Form::Number => parsed.set_attr(name, Attr::i64(parser.integer()?)),
        Form::Condition => operand(parser, parsed, name)?,
        Form::Typed => {
            *parsed.operands(name) = parser.operands()?;
            parser.expect(":")?;
            *parsed.types(name) = parser.separated(Parser::ty)?;
        }
        Form::Strict(modifier, kind) => {
            if parser.eat("strict") {
                parsed.set_attr(modifier, case(kind, "strict"));
                parser.expect(",")?;
            }
            typed_operand(parser, parsed, name)?;
        }
        Form::Choice(kind) => parsed.set_attr(name, case(kind, parser.keyword()?)),
        Form::Order => {
            let mut word = parser.keyword()?;
            if parser.eat(":") {
                parsed.set_attr("order_mod", case("order_mod", word));
                word = parser.keyword()?;
            }
            parsed.set_attr(name, case("orderkind", word));
        }
        Form::Schedule => {
            parsed.set_attr(name, case("schedulekind", parser.keyword()?));
            if parser.eat("=") {
                typed_operand(parser, parsed, "schedule_chunk")?;
            }
            while parser.eat(",") {
                match parser.keyword()? {
                    "simd" => parsed.set_attr("schedule_simd", Attr::unit()),
                    word => parsed.set_attr("schedule_mod", case("sched_mod", word)),
                }
            }
        }
        Form::Hint => {
            let bits =
                if parser.eat("none") { Vec::new() } else { parser.separated(|parser| parser.one_of(&HINTS))? };
            parsed.set_attr(name, Attr::i64(bits.iter().fold(0, |all, bit| all | 1 << bit)));
        }
        Form::Aligned => {
            let alignments = parser.separated(|parser| {
                typed_operand(parser, parsed, name)?;
                parser.expect("->")?;
                parser.attr()
            })?;
            parsed.set_attr("alignments", Attr::array(alignments));
        }
        Form::Linear => {
            parser.separated(|parser| {
                operand(parser, parsed, name)?;
                parser.expect("=")?;
                operand(parser, parsed, "linear_step_vars")?;
                colon_type(parser, parsed, name)
            })?;
        }
        Form::Copyprivate => {
            let functions = parser.separated(|parser| {
                operand(parser, parsed, name)?;
                parser.expect("->")?;
                let function = Attr::symbol(parser.symbol_name()?);
                colon_type(parser, parsed, name).map(|()| function)
            })?;
            parsed.set_attr("copyprivate_syms", Attr::array(functions));
        }
        Form::Depend => {
            let kinds = parser.separated(|parser| {
                let kind = case_in_parentheses("clause_task_depend", parser.keyword()?);
                parser.expect("->")?;
                typed_operand(parser, parsed, name).map(|()| kind)
            })?;
            parsed.set_attr("depend_kinds", Attr::array(kinds));
        }
    }
    Ok(())
}

/// `mod: task, byref @recipe %a -> %b, ... : types`
fn parse_bindings(parser: &mut Parser<'_>, parsed: &mut Parsed, clause: &BindingClause) -> Result<Vec<Argument>> {
    if clause.keyword == super::REDUCTION && parser.eat("mod") {
        parser.expect(":")?;
        parsed.set_attr("reduction_mod", case_in_parentheses("reduction_modifier", parser.keyword()?));
        parser.expect(",")?;
    }
    let takes_references = has(parsed.def, clause.by_reference);
    let (mut flags, mut recipes) = (Vec::new(), Vec::new());
    let names = parser.separated(|parser| {
        flags.push(i64::from(takes_references && parser.eat("byref")));
        recipes.push(Attr::symbol(parser.symbol_name()?));
        operand(parser, parsed, clause.variables)?;
        parser.expect("->")?;
        parser.operand()
    })?;
    parser.expect(":")?;
    let (loc, types) = (parser.loc(), parser.separated(Parser::ty)?);
    ensure!(types.len() == names.len(), loc, "expected {} types, found {}", names.len(), types.len());
    parsed.types(clause.variables).extend(&types);
    parsed.set_attr(clause.recipes, Attr::array(recipes));
    if takes_references {
        parsed.set_attr(clause.by_reference, Attr::new(AttrKind::DenseArray(Type::i1(), flags)));
    }
    Ok(names.into_iter().zip(types).collect())
}

pub fn print(printer: &mut Printer<'_>, op: Op) {
    let ir = printer.ir;
    let def = ir.def(op);
    let [head, tail] = frame(def);
    printer.syntax(op, head);
    for (keyword, name, form) in CLAUSES.iter().filter(|clause| has(def, clause.1)) {
        if ir.attr(op, name).is_some() || !group(ir, op, name).is_empty() {
            let body = clause_text(printer, op, name, form);
            printer.word(if matches!(form, Form::Flag) { keyword.to_string() } else { format!("{keyword}({body})") });
        }
    }
    let all = bindings(ir, op);
    for clause in BINDING_CLAUSES.iter().filter(|clause| !group(ir, op, clause.variables).is_empty()) {
        let modifier = ir.attr(op, "reduction_mod").filter(|_| clause.keyword == super::REDUCTION);
        let mut entries = Vec::from_iter(modifier.map(|modifier| format!("mod: {}", choice(modifier))));
        for binding in all.iter().filter(|binding| binding.clause == clause.keyword) {
            let prefix = if binding.by_reference { "byref " } else { "" };
            let [original, argument] = [binding.original, binding.argument].map(|value| printer.name(value));
            entries.push(format!("{prefix}{} {original} -> {argument}", binding.recipe));
        }
        let types = printer.types_of(&group(ir, op, clause.variables));
        printer.word(format!("{}({} : {types})", clause.keyword, entries.join(", ")));
        if clause.keyword == super::PRIVATE && ir.attr(op, "private_needs_barrier").is_some() {
            printer.word("private_barrier");
        }
    }
    printer.syntax(op, tail);
    if !def.regions.is_empty() {
        printer.region(ir.region(op, 0), all.is_empty());
    }
    let spelled = def.attrs.iter().map(|attr| attr.name);
    printer.elide(&Vec::from_iter(spelled.filter(|name| !["linear_var_types", "atomic_control"].contains(name))));
    printer.syntax(op, "attr-dict");
}

fn clause_text(printer: &Printer<'_>, op: Op, name: &str, form: &Form) -> String {
    let ir = printer.ir;
    let values = group(ir, op, name);
    let typed = |values: &[_]| format!("{} : {}", printer.names(values), printer.types_of(values));
    let word = |name, before: &str, after: &str| {
        ir.attr(op, name).map_or(String::new(), |attr| format!("{before}{}{after}", choice(attr)))
    };
    let number = ir.attr(op, name).and_then(Attr::as_i64).unwrap_or(0);
    let each = |list: &str, spell: &dyn Fn(&str, Type, Attr) -> String| {
        let entries = values.iter().zip(items(ir, op, list));
        Vec::from_iter(entries.map(|(&value, &item)| spell(printer.name(value), ir.ty(value), item))).join(", ")
    };
    match *form {
        Form::Flag | Form::Unsupported => String::new(),
        Form::Number => number.to_string(),
        Form::Condition => printer.names(&values),
        Form::Typed => typed(&values),
        Form::Strict(modifier, _) => word(modifier, "", ", ") + &typed(&values),
        Form::Choice(_) => word(name, "", ""),
        Form::Order => word("order_mod", "", ":") + &word(name, "", ""),
        Form::Schedule => {
            let chunk = group(ir, op, "schedule_chunk");
            let chunk = if chunk.is_empty() { String::new() } else { format!(" = {}", typed(&chunk)) };
            let simd = if ir.attr(op, "schedule_simd").is_some() { ", simd" } else { "" };
            word(name, "", "") + &chunk + &word("schedule_mod", ", ", "") + simd
        }
        Form::Hint if number == 0 => "none".into(),
        Form::Hint => Vec::from_iter((0..4).filter(|bit| number >> bit & 1 == 1).map(|bit| HINTS[bit])).join(", "),
        Form::Aligned => each("alignments", &|value, ty, bytes| format!("{value} : {ty} -> {bytes}")),
        Form::Copyprivate => each("copyprivate_syms", &|value, ty, copy| format!("{value} -> {copy} : {ty}")),
        Form::Depend => each("depend_kinds", &|value, ty, kind| format!("{} -> {value} : {ty}", choice(kind))),
        Form::Linear => {
            let entry = |(&value, step)| format!("{} = {} : {}", printer.name(value), printer.name(step), ir.ty(value));
            Vec::from_iter(values.iter().zip(group(ir, op, "linear_step_vars")).map(entry)).join(", ")
        }
    }
}

const BOUNDS: &str = "= ( $lowers ) to ( $uppers ) (? inclusive $loop_inclusive )? step ( $steps ) \
    (? collapse ( $collapse_num_loops ) )?";

pub fn parse_loop_nest(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let counters = parser.list("(", ")", Parser::operand)?;
    let ty = parser.colon_type()?;
    parser.syntax(parsed, BOUNDS)?;
    if parser.at("tiles") {
        bail!(parser.loc(), "mlirc does not support the clause 'tiles'");
    }
    *parsed.types("lowers") = vec![ty; counters.len()];
    parser.region(parsed, &Vec::from_iter(counters.into_iter().map(|counter| (counter, ty))))?;
    parser.syntax(parsed, "attr-dict")
}

pub fn print_loop_nest(printer: &mut Printer<'_>, op: Op) {
    let ir = printer.ir;
    printer.text(format!(" ({}) : {}", printer.names(ir.args(ir.body(op))), ir.ty(LoopNest(op).lowers(ir)[0])));
    printer.syntax(op, BOUNDS);
    printer.region(ir.region(op, 0), false);
    printer.syntax(op, "attr-dict");
}

/// Each region that is not empty follows its name.
fn parse_named_regions(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    for name in parsed.def.regions {
        if parser.eat(name) {
            parser.region(parsed, &[])?;
        } else {
            parsed.regions.push(parser.ir.new_region());
        }
    }
    Ok(())
}

fn print_named_regions(printer: &mut Printer<'_>, op: Op) {
    let ir = printer.ir;
    for (name, &region) in ir.def(op).regions.iter().zip(ir.regions(op)) {
        if ir.entry(region).is_some() {
            printer.word(name);
            printer.region(region, true);
        }
    }
}

pub fn parse_private(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "{ type =")?;
    let sharing = format!("data_sharing_type{{type = {}}}", parser.keyword()?);
    parsed.set_attr("data_sharing_type", Attr::dialect("omp", &sharing));
    parser.syntax(parsed, "} $sym_name : $type")?;
    parse_named_regions(parser, parsed)?;
    parser.syntax(parsed, "attr-dict")
}

pub fn print_private(printer: &mut Printer<'_>, op: Op) {
    printer.word(format!("{{type = {}}}", choice(Private(op).data_sharing_type(printer.ir))));
    printer.syntax(op, "$sym_name : $type");
    print_named_regions(printer, op);
    printer.elide(&["sym_name", "type", "data_sharing_type"]);
    printer.syntax(op, "attr-dict");
}

const REDUCTION_HEAD: &str = "$sym_name : $type attr-dict-with-keyword";

pub fn parse_reduction(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, REDUCTION_HEAD)?;
    parse_named_regions(parser, parsed)
}

pub fn print_reduction(printer: &mut Printer<'_>, op: Op) {
    printer.syntax(op, REDUCTION_HEAD);
    print_named_regions(printer, op);
}
