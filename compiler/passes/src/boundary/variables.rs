//! Tells a debugger the names of scalars: those that `loc("name")` gives, or else those in the input.
//!
//! ```text
//! %sum = arith.addi %a, %b : i32   =>   %sum = arith.addi %a, %b : i32
//!                                       llvm.intr.dbg.value <name = "sum"> = %sum : i32
//! ```
//!
//! Passes take the new op for one with effects. So that `-g` does not change what they do, an optimised build names
//! only the arguments of functions that have no tensors or structured ops.

use mlirc_dialects::{affine, arith, llvm, scf};
use mlirc_ir::location::Location;
use mlirc_ir::{Attr, AttrKind, Builder, InsertPoint, Ir, Loc, Node, Op, Sources, Type, Value, traits};

pub fn name_values(ir: &mut Ir, root: Op, sources: &Sources, is_optimized: bool) {
    for function in ir.functions(root) {
        let (Some(entry), Some((file, _))) = (ir.entry(ir.region(function, 0)), ir.loc(function).split()) else {
            continue;
        };
        let is_structured = |op| {
            ir.def(op).dialect() == "linalg"
                || ir.operands(op).iter().chain(ir.results(op)).any(|&value| ir.ty(value).is_tensor())
        };
        let stated = llvm::function_attr(ir, function, "passthrough").and_then(llvm::passthrough).unwrap_or_default();
        let has_no_frame = stated.iter().any(|entry| entry.0 == "naked");
        if has_no_frame || (is_optimized && ir.walk(function).into_iter().any(is_structured)) {
            continue;
        }
        let mut named = Vec::new();
        if !is_optimized {
            ir.visit(function, &mut |op| {
                named.extend(named_value(ir, op, sources));
                op == function || is_sequential(ir, op)
            });
        }
        for (point, op, value, name) in named {
            let builder = &mut Builder::before(ir, op);
            builder.point = point;
            describe(builder, value, name, None);
        }
        let places = sources.locations(file).arguments(ir.loc(function));
        let (arguments, first) = (ir.args(entry).to_vec(), ir.first_op(entry).expect("a block has a terminator"));
        let builder = &mut Builder::before(ir, function);
        builder.point = InsertPoint::Before(first);
        for ((value, &place), number) in arguments.into_iter().zip(places).zip(1..) {
            if let Some(name) = given_name(sources, place).or_else(|| first_name(text_around(sources, place)?.1)) {
                describe(builder, value, name, Some(number));
            }
        }
    }
}

fn is_sequential(ir: &Ir, op: Op) -> bool {
    [scf::For::def(), scf::If::def(), scf::While::def(), affine::For::def(), affine::If::def()].contains(&ir.def(op))
}

/// The one result of `op`, or its induction variable, with its name and where it is first known.
fn named_value(ir: &Ir, op: Op, sources: &Sources) -> Option<(InsertPoint, Op, Value, Attr)> {
    let (before, after) = text_around(sources, ir.loc(op))?;
    if let Some(rest) = after.strip_prefix(b"scf.for ").or(after.strip_prefix(b"affine.for "))
        && is_sequential(ir, op)
    {
        let body = ir.body(op);
        return Some((InsertPoint::Before(ir.first_op(body)?), op, ir.args(body)[0], first_name(rest)?));
    }
    let &[result] = ir.results(op) else { return None };
    if ir.has_trait(op, traits::TERMINATOR) || llvm::tail_call_kind(ir, op).is_some() {
        return None;
    }
    let written = || {
        let names = before.trim_ascii_end().strip_suffix(b"=")?;
        first_name(&names[names.iter().rposition(|&byte| byte == b'%')?..])
    };
    Some((InsertPoint::Before(ir.next(op)?), op, result, given_name(sources, ir.loc(op)).or_else(written)?))
}

fn text_around(sources: &Sources, loc: Loc) -> Option<(&[u8], &[u8])> {
    let (file, offset) = loc.split()?;
    sources.text(file).split_at_checked(offset)
}

/// The `name` of the `%name` that `text` starts with, unless that is a number.
fn first_name(text: &[u8]) -> Option<Attr> {
    let rest = text.strip_prefix(b"%")?;
    let length = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"_$.-".contains(byte)).count();
    (length > 0 && !rest[0].is_ascii_digit()).then(|| Attr::string(&rest[..length]))
}

fn given_name(sources: &Sources, loc: Loc) -> Option<Attr> {
    let table = sources.locations(loc.split()?.0);
    if let Location::Named { name, .. } = table.resolved(table.of_op(loc)?) { Some(*name) } else { None }
}

fn describe(builder: &mut Builder<'_>, mut value: Value, name: Attr, argument: Option<u32>) {
    let ty = builder.ty(value);
    if ty.is_index() {
        value = builder.simple(arith::IndexCast::def(), &[value], Type::i64());
    } else if ![Type::f32(), Type::f64(), Type::ptr()].contains(&ty) && !ty.is_signless_int() {
        return;
    }
    let mut fields = vec![("name", name)];
    fields.extend(argument.map(|number| ("arg", Attr::new(AttrKind::Verbatim(number.to_string(), None)))));
    let template = if argument.is_some() { "<name = %, arg = %>" } else { "<name = %>" };
    let variable = Attr::new(AttrKind::Node(Node { name: "llvm.di_local_variable", template, fields }));
    llvm::DbgValue::build(builder, value, variable, None);
}
