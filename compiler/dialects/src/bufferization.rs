//! The `bufferization` dialect: the ops between tensors and buffers.

pub use crate::internal::{Adopt, AllocationOf, Borrow, BufferAt, HandOver, KeepAlive, Ownership, UNTIL_RETURN};
use mlirc_ir::constraint::*;
use mlirc_ir::traits::{ALLOCATES, READS};
use mlirc_ir::{Attr, Dialect, Ir, Op, Parsed, Parser, Registry, Result, Type, check, ops};

/// On a function argument: whether the function may overwrite the caller's tensor.
pub const WRITABLE: &str = "bufferization.writable";
/// On a function argument: what the function does with its buffer.
pub const ACCESS: &str = "bufferization.access";
/// On a function argument: the layout of its buffer.
pub const BUFFER_LAYOUT: &str = "bufferization.buffer_layout";

/// What the attributes of a tensor argument say of whether `function` may overwrite it.
pub fn is_marked_writable(ir: &Ir, function: Op, argument: usize) -> Option<bool> {
    let attr = |name| crate::func::Func(function).argument_attr(ir, argument, name);
    let writes = matches!(attr(ACCESS).and_then(Attr::as_str), Some("write" | "read-write")).then_some(true);
    let is_donated =
        attr("jax.buffer_donor").and_then(Attr::as_bool) == Some(true) || attr("tf.aliasing_output").is_some();
    let writable = attr(WRITABLE).and_then(Attr::as_bool).or(is_donated.then_some(true));
    // A body can be made to write a copy, but a declared function does what it says.
    if ir.entry(ir.region(function, 0)).is_some() { writable.or(writes) } else { writes.or(writable) }
}

/// The positions of the tensor arguments that `function` may overwrite.
pub fn overwritten_tensors(ir: &Ir, function: Op) -> Vec<usize> {
    let inputs = crate::func::signature(ir, function).0;
    let is_overwritten = |&at: &usize| inputs[at].is_tensor() && is_marked_writable(ir, function, at) == Some(true);
    (0..inputs.len()).filter(is_overwritten).collect()
}

pub fn mark_writable(ir: &mut Ir, function: Op, arguments: &[usize]) {
    let count = crate::func::signature(ir, function).0.len();
    let stated = ir.attr(function, "arg_attrs").and_then(Attr::as_array);
    let mut attrs = stated.map_or_else(|| vec![Attr::dict(Vec::new()); count], <[Attr]>::to_vec);
    for &argument in arguments {
        let mut entries = attrs[argument].as_dict().expect("a verified list").to_vec();
        entries.retain(|entry| entry.0 != WRITABLE);
        entries.push((WRITABLE, Attr::bool(true)));
        attrs[argument] = Attr::dict(entries);
    }
    ir.set_attr(function, "arg_attrs", Attr::array(attrs));
}

ops! {
    Bufferization;
    /// A tensor in a buffer of its own: without contents, or a copy.
    AllocTensor = "bufferization.alloc_tensor" => (sizes* INDEX, copy? same("result"), size_hint? INDEX) -> (result: ANY_TENSOR) [memory_space? ATTR]
        { syntax: ALLOC_TENSOR, verify: verify_alloc_tensor, traits: ALLOCATES }
    /// A new buffer with the same contents.
    CloneBuffer = "bufferization.clone" => (input: ANY_MEMREF) -> (result: ANY_MEMREF) []
        { syntax: "$input attr-dict : type($input) to type($result)", verify: verify_conversion, traits: ALLOCATES | READS }
    /// Stores a tensor into a buffer, or into the buffer of another tensor.
    Materialize = "bufferization.materialize_in_destination" => (source: ANY_TENSOR, dest: SHAPED) -> (result? ANY_TENSOR) [restrict? UNIT, writable? UNIT] {
        syntax: "$source in (? restrict $restrict )? (? writable $writable )? $dest attr-dict : signature($operands,$results)",
        verify: verify_materialize,
    }
    /// Says that a tensor is no longer needed. Its buffer is freed after its last use with or without this.
    DeallocTensor = "bufferization.dealloc_tensor" => (tensor: ANY_TENSOR) -> () [] { syntax: "$tensor attr-dict : type($tensor)" }
    /// The contents of a buffer.
    ToTensor = "bufferization.to_tensor" => (buffer: ANY_MEMREF) -> (result: ANY_TENSOR) [restrict? UNIT, writable? UNIT] {
        syntax: "$buffer (? restrict $restrict )? (? writable $writable )? attr-dict : type($buffer) to type($result)",
        verify: verify_conversion, traits: READS,
    }
    /// A buffer that holds the tensor.
    ToBuffer = "bufferization.to_buffer" => (tensor: ANY_TENSOR) -> (result: ANY_MEMREF) [read_only? UNIT] {
        syntax: "$tensor (? read_only $read_only )? attr-dict : type($tensor) to type($result)", verify: verify_conversion, traits: ALLOCATES,
    }
    /// Frees each buffer whose condition holds, once, unless a retained one refers to it.
    Dealloc = "bufferization.dealloc" => (buffers* ANY_MEMREF, conditions* BOOL, retained* ANY_MEMREF) -> (updated* BOOL) []
        { parse: parse_dealloc, syntax: DEALLOC, verify: verify_dealloc }
}

pub(crate) fn register(registry: &mut Registry) {
    registry.add(Dialect::new("bufferization", Bufferization::defs()));
}

const ALLOC_TENSOR: &str = "( $sizes ) (? copy ( $copy ) )? (? size_hint = $size_hint )? attr-dict : type($result)";

const DEALLOC: &str =
    "(? ( $buffers : type($buffers) ) if ( $conditions ) )? (? retain ( $retained : type($retained) ) )? attr-dict";

fn parse_dealloc(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, DEALLOC)?;
    *parsed.types("updated") = vec![Type::i1(); parsed.operands("retained").len()];
    Ok(())
}

fn verify_alloc_tensor(ir: &Ir, op: Op) -> Result {
    let (alloc, ty) = (AllocTensor(op), ir.ty(ir.result(op)));
    let wanted = if alloc.copy(ir).is_some() { 0 } else { ty.dynamic_dims() };
    check!(ir, op, alloc.sizes(ir).len() == wanted, "needs {wanted} dynamic sizes, but has {}", alloc.sizes(ir).len());
    check!(ir, op, alloc.copy(ir).is_some() || !ty.is_unranked(), "needs a tensor to copy if its result is unranked");
    Ok(())
}

fn verify_conversion(ir: &Ir, op: Op) -> Result {
    let (from, to) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.result(op)));
    let same_shape = match Bufferization::of(ir, op) {
        Some(Bufferization::CloneBuffer) => from.shape_is_compatible(to),
        _ => from.shape() == to.shape() && from.is_unranked() == to.is_unranked(),
    };
    check!(
        ir,
        op,
        same_shape && from.element() == to.element(),
        "needs one shape and element type, but has {from} and {to}"
    );
    Ok(())
}

fn verify_materialize(ir: &Ir, op: Op) -> Result {
    let store = Materialize(op);
    let (source, dest) = (ir.ty(store.source(ir)), ir.ty(store.dest(ir)));
    check!(ir, op, !dest.is_vector(), "dest must be a tensor or a memref");
    if dest.is_tensor() {
        check!(ir, op, ir.result_types(op) == [dest], "needs one result of its destination's type, {dest}");
        check!(
            ir,
            op,
            store.restrict(ir).or(store.writable(ir)).is_none(),
            "takes 'restrict' and 'writable' only with a memref"
        );
    } else {
        check!(ir, op, ir.results(op).is_empty(), "has no result if its destination is a memref");
        check!(ir, op, store.writable(ir).is_some(), "needs 'writable' if its destination is a memref");
    }
    let fits = source.shape_is_compatible(dest) && source.is_unranked() == dest.is_unranked();
    check!(ir, op, fits && source.element() == dest.element(), "cannot store {source} into {dest}");
    Ok(())
}

fn verify_dealloc(ir: &Ir, op: Op) -> Result {
    let dealloc = Dealloc(op);
    check!(ir, op, dealloc.buffers(ir).len() == dealloc.conditions(ir).len(), "needs one condition for each buffer");
    check!(ir, op, dealloc.retained(ir).len() == ir.results(op).len(), "needs one result for each retained buffer");
    Ok(())
}
