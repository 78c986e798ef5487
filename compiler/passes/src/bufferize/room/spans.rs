//! Tests at run time which of a call's arrays overlap, in code that grows only with their number.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::func::{self, Func};
use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::scf::ScfBuild;
use mlirc_ir::{Attr, Builder, InsertPoint, Mixed, Symbols, Type, Value, traits};
use mlirc_transform::outline::inherit_attrs;

/// Addresses, as `i64` values, from the first byte to past the last.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub start: Value,
    pub end: Value,
}

#[derive(Clone, Copy)]
pub(super) struct SpanTable {
    /// A buffer with a row for each span.
    rows: Value,
    /// The function that searches it.
    counter: &'static str,
}

impl SpanTable {
    pub fn new(builder: &mut Builder<'_>, symbols: &mut Symbols, spans: Vec<Span>) -> SpanTable {
        let rows = builder.owned_alloc(&[Mixed::Static(spans.len() as i64), Mixed::Static(2)], Type::i64());
        for (row, span) in (0..).zip(spans) {
            for (column, address) in (0..).zip([span.start, span.end]) {
                let at = [builder.index(row), builder.index(column)];
                builder.store(address, rows, &at);
            }
        }
        let alloc = builder.defining_op(rows).expect("an allocation");
        let host = builder.enclosing(alloc, traits::FUNCTION).expect("it is in a function");
        let module = builder.parent_op(host).expect("a function is in a module");
        let name = format!("{}.overlaps", builder.symbol_name(host).expect("a function has a name"));
        let counter = symbols.unique_name(module, &name);
        let inputs = [builder.ty(rows), Type::i64(), Type::i64()];
        let function = builder
            .at(InsertPoint::Before(host), |builder| Func::declare(builder, counter, &inputs, &[Type::index()]).0);
        builder.fill_region(function, 0, &inputs, |builder, arguments| {
            let count = count_overlaps(builder, arguments[0], Span { start: arguments[1], end: arguments[2] });
            func::Return::build(builder, &[count]);
        });
        builder.set_attr(function, "no_inline", Attr::unit());
        inherit_attrs(builder, function, host);
        symbols.add(builder, function);
        SpanTable { rows, counter }
    }

    /// How many spans of the table overlap `span`, itself included.
    pub fn count_overlaps(self, builder: &mut Builder<'_>, span: Span) -> Value {
        builder.call(self.counter, &[self.rows, span.start, span.end], &[Type::index()])[0]
    }
}

fn count_overlaps(builder: &mut Builder<'_>, table: Value, span: Span) -> Value {
    let [zero, one, rows] = [0, 1, builder.ty(table).shape()[0]].map(|number| builder.index(number));
    builder.for_loop(zero, rows, one, &[zero], |builder, row, count| {
        let [start, end] = [zero, one].map(|column| builder.load(table, &[row, column]));
        let starts_before = builder.cmpi(IntPredicate::Ult, start, span.end);
        let ends_after = builder.cmpi(IntPredicate::Ugt, end, span.start);
        let overlaps = builder.andi(starts_before, ends_after);
        let more = builder.addi(count[0], one);
        vec![builder.select(overlaps, more, count[0])]
    })[0]
}
