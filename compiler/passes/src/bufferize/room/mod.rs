//! Has a `NAME_try` function's results computed in the room that its caller gives: buffer results become parameters.
//!
//! ```text
//! func @body() -> memref {            func @body(%out: memref) -> memref {
//!   %r = memref.alloc()          =>     ...fills %out...
//!   ...fills %r...                      return %out
//!   return hand_over %r               }
//! }
//! ```
//!
//! Room that overlaps an argument cannot be written while that is still read, so such a result is computed in a new
//! buffer and copied. A result that updates an argument needs no copy if its room is that argument. If an argument that
//! is written or returned overlaps anything else, the call gets a copy of it.
//!
//! In an arena, each such spare buffer would take room throughout the call. So there every result is computed in the
//! arena and copied out, and a written argument that overlaps something is an error.

mod parameters;
mod spans;

use mlirc_analysis::calls::Call;
use mlirc_analysis::layout;
use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::eh;
use mlirc_dialects::func::Func;
use mlirc_dialects::internal::{Borrow, BufferAt, POINTERS, WRITTEN};
use mlirc_dialects::llvm::LlvmBuild;
use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::scf::ScfBuild;
use mlirc_ir::builtin::Cast;
use mlirc_ir::{Attr, Builder, DataLayout, FxHashMap, InsertPoint, Ir, Op, Result, Symbols, Type, Value};
use mlirc_transform::Context;
use mlirc_transform::buffers::{Owner, duplicate};
use parameters::{Lifetime, lend, lender, make_parameter, marker};
use spans::{Span, SpanTable};

pub fn compute_in_room(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let entries: Vec<Op> = ir.functions(root).into_iter().filter(|&function| POINTERS.is_on(ir, function)).collect();
    if entries.is_empty() {
        return Ok(());
    }
    let mut symbols = Symbols::new(ir, root);
    let mut calls: FxHashMap<Op, Vec<Op>> = FxHashMap::default();
    for op in ir.walk(root) {
        if let Some(callee) = Call::of(ir, op, &symbols).and_then(|call| call.callee) {
            calls.entry(callee).or_default().push(op);
        }
    }
    for entry in entries {
        let invoke = ir.terminator(ir.body(entry));
        let callee = Call::of(ir, invoke, &symbols).and_then(|call| call.callee).expect("it invokes a function");
        let parameter = |position: i64| usize::try_from(position).ok().map(|at| ir.args(ir.body(entry))[at]);
        let mut pointers: Vec<_> = POINTERS.get(ir, entry).expect("it has them").into_iter().map(parameter).collect();
        let rooms = pointers.split_off(Func(callee).inputs(ir).len());
        let layout = layout::at_or_above(ir, entry, context.target);
        let written = WRITTEN.get(ir, entry).expect("they are set together");
        POINTERS.remove(ir, entry);
        WRITTEN.remove(ir, entry);
        let has_heap = context.target.has_heap;
        Delivery { invoke, callee: Func(callee), pointers, rooms, written, layout, has_heap }.emit(
            ir,
            &calls[&callee],
            &mut symbols,
        );
    }
    Ok(())
}

struct Delivery {
    invoke: Op,
    callee: Func,
    /// For each argument that is an array, the caller's pointer to it.
    pointers: Vec<Option<Value>>,
    /// For each result of a static size, the caller's pointer to room for it.
    rooms: Vec<Option<Value>>,
    written: Vec<i64>,
    layout: DataLayout,
    has_heap: bool,
}

impl Delivery {
    fn emit(&self, ir: &mut Ir, calls: &[Op], symbols: &mut Symbols) {
        let arguments = ir.operands(self.invoke).to_vec();
        let results = Call::of(ir, self.invoke, symbols).expect("it is a call").results;
        // What a pointer argument reaches is not known.
        let has_pointer = arguments.iter().any(|&argument| ir.ty(argument).is_ptr());
        let parameter = |(number, room): (usize, &Option<Value>)| {
            if room.is_none() || has_pointer || !self.has_heap {
                None
            } else {
                make_parameter(ir, self.callee, number, calls, symbols)
            }
        };
        let outs: Vec<Option<Value>> = self.rooms.iter().enumerate().map(parameter).collect();
        let updates = self.updates(ir, &arguments, &results, &outs);

        let builder = &mut Builder::before(ir, self.invoke);
        let argument_spans = self.spans(builder, &self.pointers, &arguments);
        let room_spans = self.spans(builder, &self.rooms, &results);
        let table =
            SpanTable::new(builder, symbols, argument_spans.iter().chain(&room_spans).flatten().copied().collect());
        let only_arguments = (!self.has_heap && !self.written.is_empty())
            .then(|| SpanTable::new(builder, symbols, argument_spans.iter().flatten().copied().collect()));
        let mut conditions = Vec::new();
        // Whether each result is in its room when the call returns.
        let mut is_delivered = vec![builder.bool(false); results.len()];
        let lenders: Vec<Value> = results.iter().filter_map(|&result| lender(builder, result)).collect();
        let counterparts = self.counterparts(builder, &arguments, &results);
        for (number, (&argument, span)) in arguments.iter().zip(argument_spans).enumerate() {
            let (is_lender, is_written) = (lenders.contains(&argument), self.written.contains(&(number as i64)));
            let Some(span) = span.filter(|_| (is_lender || is_written) && Cast::defining(builder, argument).is_some())
            else {
                continue;
            };
            let room = updates[number].and_then(|result| room_spans[result]);
            let (is_safe, is_room) =
                is_alone(builder, only_arguments.filter(|_| !is_lender).unwrap_or(table), span, room);
            // The caller may well give its memory to one result, though another lies there.
            let is_contested = is_lender && counterparts[number].is_some_and(|result| updates[number] != Some(result));
            if self.has_heap || !is_written || is_contested {
                self.pass_copy_unless(builder, argument, is_safe);
            } else {
                conditions.push((number, is_safe));
            }
            let is_in_place = builder.andi(is_safe, is_room);
            if let Some(result) = updates[number] {
                is_delivered[result] = is_in_place;
            }
        }
        for (number, out) in outs.into_iter().enumerate() {
            let Some(((out, room), span)) = out.zip(self.rooms[number]).zip(room_spans[number]) else { continue };
            let (found, alone, ty) = (table.count_overlaps(builder, span), builder.index(1), builder.ty(out));
            let is_apart = builder.cmpi(IntPredicate::Sle, found, alone);
            is_delivered[number] = builder.ori(is_delivered[number], is_apart);
            let chosen = builder.if_else(
                is_delivered[number],
                |builder| vec![BufferAt::build(builder, room, ty).result(builder)],
                |builder| vec![builder.owned_alloc_of(ty, &[])],
            )[0];
            for &call in calls {
                let out =
                    if call == self.invoke { chosen } else { Builder::before(builder, call).owned_alloc_of(ty, &[]) };
                lend(builder, call, number, out, symbols);
            }
        }
        self.copy_the_rest(builder, &results, &is_delivered);
        // Each branch goes straight after the tests, and so before the branches that were made earlier.
        let last_test = ir.prev(self.invoke).expect("the tests come first");
        conditions.into_iter().rev().for_each(|(number, is_safe)| self.fail_unless(ir, last_test, is_safe, number));
    }

    fn fail_unless(&self, ir: &mut Ir, test: Op, is_safe: Value, number: usize) {
        let handler = ir.successors(self.invoke)[1];
        let (block, loc) = (ir.block_of(test).expect("it is in a block"), ir.loc(self.invoke));
        let rest = ir.split_block_after(test);
        let builder = &mut Builder::new(ir, InsertPoint::End(block), loc);
        let message =
            format!("argument {number} is overwritten, so it may overlap nothing but the result that updates it");
        let code = builder.int(-1, Type::i32());
        let error = eh::Make::build(builder, code, &[], eh::error_type(), Attr::string(&message)).error(builder);
        builder.cond_br(is_safe, (rest, &[]), (handler, &[error]));
    }

    /// For each written argument, the result that a caller takes for its update: they pair off in order, by type.
    fn counterparts(&self, ir: &Ir, arguments: &[Value], results: &[Value]) -> Vec<Option<usize>> {
        let mut unpaired: Vec<usize> = (0..results.len()).collect();
        let pair = |(number, &argument): (i64, &Value)| {
            let at = unpaired.iter().position(|&result| ir.ty(results[result]) == ir.ty(argument));
            at.filter(|_| self.written.contains(&number)).map(|at| unpaired.remove(at))
        };
        (0..).zip(arguments).map(pair).collect()
    }

    /// For each argument, the result that may have its memory: one that lies in it, or, if it is writable, one that is
    /// not written until the argument is dead.
    fn updates(&self, ir: &Ir, arguments: &[Value], results: &[Value], outs: &[Option<Value>]) -> Vec<Option<usize>> {
        let borrower = |&argument: &Value| {
            (0..results.len()).find(|&at| self.rooms[at].is_some() && lender(ir, results[at]) == Some(argument))
        };
        let mut updates: Vec<Option<usize>> = arguments.iter().map(borrower).collect();
        let lifetime = |number: usize| Lifetime::of(ir, self.callee, ir.args(ir.body(self.callee.0))[number], false);
        let mut spare: Vec<(usize, Lifetime)> =
            self.written.iter().filter_map(|&number| Some((number as usize, lifetime(number as usize)?))).collect();
        for (result, out) in outs.iter().enumerate() {
            let Some(output) = out.and_then(|out| Lifetime::of(ir, self.callee, out, true)) else { continue };
            let fits = |number: usize| ir.ty(arguments[number]) == ir.ty(results[result]);
            let direct = spare.iter().position(|(number, input)| fits(*number) && input.is_updated_into(ir, &output));
            let dead = || spare.iter().position(|(number, input)| fits(*number) && input.ends_before(ir, &output));
            if let Some(at) = direct.or_else(dead) {
                updates[spare.remove(at).0] = Some(result);
            }
        }
        updates
    }

    fn pass_copy_unless(&self, builder: &mut Builder<'_>, argument: Value, is_safe: Value) {
        let copy = |builder: &mut Builder<'_>| vec![duplicate(builder, argument, None, Owner::Compiler)];
        let passed = builder.if_else(is_safe, |_| vec![argument], copy)[0];
        builder
            .replace_uses_if(argument, passed, |ir, slot| slot.op == self.invoke || Borrow::of(ir, slot.op).is_some());
    }

    fn copy_the_rest(&self, builder: &mut Builder<'_>, results: &[Value], is_delivered: &[Value]) {
        builder.point = InsertPoint::Before(builder.terminator(builder.successors(self.invoke)[0]));
        for ((&result, &room), &is_delivered) in results.iter().zip(&self.rooms).zip(is_delivered) {
            let ty = builder.ty(result);
            let Some(room) = room.filter(|_| ty.is_memref()) else { continue };
            let source = marker(builder, result).map_or(result, |marker| builder.result(marker));
            let always = builder.bool(true);
            let is_elsewhere = builder.xori(is_delivered, always);
            builder.if_then(is_elsewhere, |builder| {
                let room = BufferAt::build(builder, room, ty.dense_memref(None)).result(builder);
                builder.copy(source, room);
            });
        }
    }

    /// `values` are what the `pointers` point at.
    fn spans(&self, builder: &mut Builder<'_>, pointers: &[Option<Value>], values: &[Value]) -> Vec<Option<Span>> {
        let span = |(pointer, &value): (&Option<Value>, &Value)| {
            let (start, ty) = (builder.ptr_to_int((*pointer)?, Type::i64()), builder.ty(value));
            let element_bytes = self.layout.size_of(ty.element()).expect("the elements are numbers");
            let mut bytes = builder.int(element_bytes as i64, Type::i64());
            for dim in 0..ty.rank() {
                let size = builder.memref_dim(value, dim);
                let size = builder.materialize(size);
                let size = builder.convert(size, Type::i64(), true);
                bytes = builder.muli(bytes, size);
            }
            Some(Span { start, end: builder.addi(start, bytes) })
        };
        pointers.iter().zip(values).map(span).collect()
    }
}

/// Whether an argument overlaps nothing in `table` but exactly `room`, and whether it is that room.
fn is_alone(builder: &mut Builder<'_>, table: SpanTable, span: Span, room: Option<Span>) -> (Value, Value) {
    let is_room = match room {
        Some(room) => builder.cmpi(IntPredicate::Eq, room.start, span.start),
        None => builder.bool(false),
    };
    let [alone, with_room] = [1, 2].map(|count| builder.index(count));
    let expected = builder.select(is_room, with_room, alone);
    let found = table.count_overlaps(builder, span);
    (builder.cmpi(IntPredicate::Sle, found, expected), is_room)
}
