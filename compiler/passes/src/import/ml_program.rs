//! Lowers `ml_program` to `func` and `memref` globals.

use mlirc_dialects::bufferization::{Materialize, ToBuffer, ToTensor};
use mlirc_dialects::memref::{self, MemRefBuild};
use mlirc_dialects::ml_program::{self, Global, MlProgram, token_type};
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::tensor::TensorBuild;
use mlirc_dialects::{Build, cf};
use mlirc_ir::{Attr, Builder, Dense, FxHashMap, FxHashSet, InsertPoint, Ir, Op, Result, Symbols, Type, Value, traits};
use mlirc_transform::Context;

use super::{become_func_op, retype};

/// Where the value of a global is kept.
#[derive(Clone, Copy)]
struct Storage {
    value: memref::Global,
    /// If the shape is dynamic, `value` holds a buffer on the heap, once this flag is set.
    is_set: Option<memref::Global>,
}

pub fn lower_ml_program(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    let ops = ir.walk(root);
    if !ops.iter().any(|&op| MlProgram::of(ir, op).is_some()) {
        return Ok(());
    }
    let mut symbols = Symbols::new(ir, root);
    let mut stored = FxHashMap::<Op, Storage>::default();
    for &op in &ops {
        if ml_program::Subgraph::of(ir, op).is_some() {
            order_graph(ir, op)?;
        }
        retype(ir, op, without_tokens);
    }
    for &op in &ops {
        use MlProgram::*;
        let mut values = match MlProgram::of(ir, op) {
            None | Some(Global) => continue,
            Some(Func | Subgraph | Return | Output) => {
                become_func_op(ir, op);
                continue;
            }
            Some(Token) => Vec::new(),
            Some(kind) => {
                let global = ml_program::accessed_global(ir, op, &symbols).expect("a verified access");
                access(ir, op, matches!(kind, GlobalStore | GlobalStoreGraph), global, &mut stored, &mut symbols)?
            }
        };
        // The ops run in order, so a token has nothing left to say.
        values.resize_with(ir.results(op).len(), || Builder::before(ir, op).bool(true));
        ir.replace_op(op, &values);
    }
    for global in ops.into_iter().filter(|&op| Global::of(ir, op).is_some()).collect::<Vec<_>>() {
        ir.erase(global);
    }
    Ok(())
}

fn without_tokens(ty: Type) -> Type {
    if ty == token_type() { Type::i1() } else { ty }
}

/// Puts each op of a subgraph after those whose values it uses.
fn order_graph(ir: &mut Ir, graph: Op) -> Result {
    let Some(body) = ir.entry(ir.region(graph, 0)) else { return Ok(()) };
    let mut ops: Vec<Op> = ir.ops(body).collect();
    ops.sort_by_key(|&op| ir.has_trait(op, traits::TERMINATOR));
    let mut stack: Vec<(Op, bool)> = ops.into_iter().rev().map(|op| (op, false)).collect();
    let mut entered = FxHashSet::default();
    let mut placed = FxHashSet::default();
    while let Some((op, is_ready)) = stack.pop() {
        if is_ready {
            placed.insert(op);
            ir.move_op(op, InsertPoint::End(body));
        } else if entered.insert(op) {
            stack.push((op, true));
            let used = [ir.operands(op), &ir.captures(op)].concat();
            stack.extend(used.iter().rev().filter_map(|&value| ir.defining_op(value)).map(|source| (source, false)));
        } else if !placed.contains(&op) {
            return Err(ir.error(op, "depends on its own result, so the graph cannot be run"));
        }
    }
    Ok(())
}

/// The value that a load gives.
fn access(
    ir: &mut Ir,
    op: Op,
    stores: bool,
    global: Global,
    stored: &mut FxHashMap<Op, Storage>,
    symbols: &mut Symbols,
) -> Result<Vec<Value>> {
    let ty = global.value_type(ir);
    let initial = global.value(ir).filter(|value| value.dialect_body("ml_program.extern").is_none());
    let fits = |own: Type| {
        own == ty || (own.is_tensor() && ty.is_tensor() && own.element() == ty.element() && own.shape_is_compatible(ty))
    };
    if initial.is_some_and(|value| !value.ty().is_some_and(fits)) {
        return Err(ir.error(global.0, format!("has a value that is not a constant of type {ty}")));
    }
    if global.is_mutable(ir).is_none()
        && let Some(value) = initial
    {
        return Ok(vec![literal(&mut Builder::before(ir, op), value, ty)]);
    }
    if ty.is_unranked()
        || (ty.is_shaped() && !ty.is_tensor())
        || ir.enclosing(op, traits::SYMBOL_TABLE) != ir.parent_op(global.0)
    {
        return Err(ir.error(op, "is supported only for numbers and ranked tensors that are globals of its own module"));
    }
    let storage = *stored.entry(global.0).or_insert_with(|| declare(ir, global, initial, symbols));
    let builder = &mut Builder::before(ir, op);
    let cell = address(builder, storage.value);
    let given = stores.then(|| builder.operand(op, 0));
    Ok(Vec::from_iter(match (storage.is_set, given) {
        (Some(flag), _) => access_dynamic(builder, cell, flag, given, initial, ty),
        (_, None) if ty.is_tensor() => Some(builder.simple(ToTensor::def(), &[cell], ty)),
        (_, None) => Some(builder.load(cell, &[])),
        (_, Some(value)) => {
            if ty.is_tensor() {
                Materialize::build(builder, value, cell, None, None, Some(Attr::unit()));
            } else {
                builder.store(value, cell, &[]);
            }
            None
        }
    }))
}

fn literal(builder: &mut Builder<'_>, value: Attr, ty: Type) -> Value {
    let constant = builder.literal(value);
    builder.tensor_cast(constant, ty)
}

fn address(builder: &mut Builder<'_>, global: memref::Global) -> Value {
    let ty = global.memref_type(builder);
    let name = Attr::symbol(builder.symbol_name(global.0).expect("a symbol has a name"));
    memref::GetGlobal::build(builder, ty, name).result(builder)
}

fn declare(ir: &mut Ir, global: Global, initial: Option<Attr>, symbols: &mut Symbols) -> Storage {
    let ty = global.value_type(ir);
    let name = ir.symbol_name(global.0).expect("a symbol has a name");
    let module = ir.parent_op(global.0).expect("a module");
    let is_extern = initial.is_none() && global.value(ir).is_some();
    let visibility = global.sym_visibility(ir);
    let flag_name = symbols.unique_name(module, &format!("{name}_is_set"));
    let buffer = Type::memref(ty.shape(), ty.element());
    let mut builder = Builder::before(ir, global.0);
    let mut define = |name: &str, visibility, ty: Type, value: Option<Attr>| {
        let global =
            memref::Global::build(&mut builder, Attr::string(name), visibility, Attr::of_type(ty), value, None, None);
        symbols.add(&builder, global.0);
        global
    };
    let boxed = |value: Attr| match value.ty().filter(|ty| !ty.is_tensor()) {
        Some(number) => Attr::dense(Dense::from_elements(Type::tensor(&[], number), &[value])),
        None => value,
    };
    if ty.has_static_shape() {
        let value = initial.map(boxed).or((!is_extern).then(Attr::unit));
        return Storage { value: define(name, visibility, buffer, value), is_set: None };
    }
    let private = Some(Attr::string("private"));
    let value = define(name, private, Type::memref(&[], buffer), Some(Attr::unit()));
    Storage {
        value,
        is_set: Some(define(flag_name, private, Type::memref(&[], Type::i1()), Some(boxed(Attr::bool(false))))),
    }
}

fn access_dynamic(
    builder: &mut Builder<'_>,
    cell: Value,
    flag: memref::Global,
    given: Option<Value>,
    initial: Option<Attr>,
    ty: Type,
) -> Option<Value> {
    let flag = address(builder, flag);
    let is_set = builder.load(flag, &[]);
    let Some(tensor) = given else {
        let read = |builder: &mut Builder<'_>| {
            let buffer = builder.load(cell, &[]);
            vec![builder.simple(ToTensor::def(), &[buffer], ty)]
        };
        let Some(initial) = initial else {
            cf::Assert::build(builder, is_set, Attr::string("a global is read before anything is stored in it"));
            return read(builder).pop();
        };
        return builder.if_else(is_set, read, |builder| vec![literal(builder, initial, ty)]).pop();
    };
    let buffer = builder.simple(ToBuffer::def(), &[tensor], builder.ty(cell).element());
    builder.if_then(is_set, |builder| {
        let old = builder.load(cell, &[]);
        memref::Dealloc::build(builder, old);
    });
    let set = builder.bool(true);
    builder.store(buffer, cell, &[]);
    builder.store(set, flag, &[]);
    None
}
