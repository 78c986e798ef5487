//! What `llvm` ops must satisfy beyond their table entries.

use mlirc_ir::{Attr, AttrKind, Ir, Op, Result, Symbols, Type, TypeKind, check};

use super::*;
use crate::func;

/// The scalar that nested arrays and vectors hold, and how many of it.
fn flattened(mut ty: Type) -> Option<(Type, u64)> {
    let mut count = 1u64;
    while let TypeKind::Array(length, element) = ty.kind() {
        (count, ty) = (count.checked_mul(*length)?, *element);
    }
    Some((ty.element(), count.checked_mul(ty.element_count()? as u64)?))
}

/// Whether `value` can be the contents of a `ty`.
fn holds(ty: Type, value: Attr) -> bool {
    match (value.kind(), ty.kind()) {
        (AttrKind::Int(..), _) => ty.element().is_int(),
        (AttrKind::Float(_, own), _) => *own == ty.element() || own.bits() == ty.bits(),
        (AttrKind::Str(bytes), _) => ty == Type::array(bytes.len() as u64, Type::i8()),
        (AttrKind::Array(items), TypeKind::Array(length, element)) => {
            items.len() as u64 == *length && items.iter().all(|&item| holds(*element, item))
        }
        (AttrKind::Array(items), TypeKind::Struct { fields: Some(fields), .. }) => {
            items.len() == fields.len() && fields.iter().zip(items).all(|(&field, &item)| holds(field, item))
        }
        (AttrKind::Dense(dense), _) => flattened(ty).is_some_and(|(element, count)| {
            let own = dense.ty().element();
            let agree = element.bits() == own.bits() || (own.is_index() && element.is_int()) || own.is_complex();
            agree && (count >= dense.len() as u64 || dense.is_splat())
        }),
        (AttrKind::Dialect { name, .. }, _) => matches!(*name, "llvm.zero" | "llvm.undef" | "llvm.poison"),
        _ => false,
    }
}

pub fn constant(ir: &Ir, op: Op) -> Result {
    let ty = ir.ty(ir.result(op));
    check!(ir, op, holds(ty, Constant(op).value(ir)), "has a value that is not of type {ty}");
    Ok(())
}

fn alignment(ir: &Ir, op: Op) -> Result {
    let Some(bytes) = ir.attr(op, "alignment").and_then(Attr::as_i64) else { return Ok(()) };
    check!(
        ir,
        op,
        (0..=1 << 30).contains(&bytes) && bytes & (bytes - 1) == 0,
        "needs an alignment that is a power of two"
    );
    Ok(())
}

pub fn global(ir: &Ir, op: Op) -> Result {
    let (ty, value) = (Global(op).global_type(ir).as_type().unwrap_or(Type::void()), Global(op).value(ir));
    check!(ir, op, is_value_type(ty), "cannot hold a {ty}");
    check!(ir, op, value.is_none_or(|value| holds(ty, value)), "has a value that is not of type {ty}");
    if let Some(block) = ir.entry(ir.region(op, 0)) {
        check!(ir, op, value.is_none(), "cannot have both a value and a region");
        let returned = ir.last_op(block).and_then(|last| Return::of(ir, last)?.value(ir));
        let fits = returned.is_some_and(|value| ir.ty(value) == ty) && ir.args(block).is_empty();
        check!(ir, op, fits, "needs a region without arguments that ends in an 'llvm.return' of a {ty}");
        check!(
            ir,
            op,
            ir.ops(block).all(|inner| ir.has_trait(inner, PURE | NO_EFFECT)),
            "cannot have side effects in its region"
        );
    }
    alignment(ir, op)
}

pub fn address_of(ir: &Ir, op: Op, symbols: &Symbols) -> Result {
    let name = ir.attr(op, ir.def(op).attrs[0].name).expect("the op's entry requires it");
    let found = symbols.resolve(ir, op, name).is_some_and(|symbol| {
        matches!(Llvm::of(ir, symbol), Some(Llvm::Global | Llvm::Alias | Llvm::IFunc)) || ir.has_trait(symbol, FUNCTION)
    });
    check!(ir, op, found, "names {name}, but no llvm.mlir.global or function of that name is defined or declared");
    Ok(())
}

pub fn alias(ir: &Ir, op: Op) -> Result {
    let returns_address = |block| {
        let returned = ir.last_op(block).and_then(|last| Return::of(ir, last)?.value(ir));
        returned.is_some_and(|value| ir.ty(value).is_ptr())
            && ir.args(block).is_empty()
            && ir.ops(block).all(|inner| ir.has_trait(inner, PURE | NO_EFFECT))
    };
    let fits = ir.entry(ir.region(op, 0)).is_some_and(returns_address);
    check!(ir, op, fits, "needs a region without arguments or side effects that returns a pointer");
    Ok(())
}

fn names_definition(ir: &Ir, op: Op, name: Attr, symbols: &Symbols) -> Result {
    let function = symbols.resolve(ir, op, name).filter(|&symbol| Func::of(ir, symbol).is_some());
    let is_defined = function.is_some_and(|function| ir.entry(ir.region(function, 0)).is_some());
    check!(ir, op, is_defined, "names {name}, which is no llvm.func with a body");
    Ok(())
}

pub fn ifunc(ir: &Ir, op: Op, symbols: &Symbols) -> Result {
    names_definition(ir, op, IFunc(op).resolver(ir), symbols)
}

pub fn block_address(ir: &Ir, op: Op, symbols: &Symbols) -> Result {
    let (function, _) = tagged_block(BlockAddress(op).block_addr(ir)).expect("the op's entry requires it");
    names_definition(ir, op, function, symbols)
}

pub fn indirect_branch(ir: &Ir, op: Op) -> Result {
    let sizes = IndirectBr(op).indbr_operand_segments(ir).ints();
    let fits = sizes.len() == ir.successors(op).len()
        && sizes.iter().all(|size| (0..1 << 32).contains(size))
        && sizes.iter().sum::<i64>() + 1 == ir.operands(op).len() as i64;
    check!(ir, op, fits, "needs 'indbr_operand_segments' to divide its operands among its successors");
    Ok(())
}

pub fn structors(ir: &Ir, op: Op, symbols: &Symbols) -> Result {
    let list = |name| ir.attr(op, name).and_then(Attr::as_array);
    let functions = list("ctors").or(list("dtors")).unwrap_or_default();
    check!(
        ir,
        op,
        list("priorities").is_some_and(|all| all.len() == functions.len()),
        "needs one priority for each function"
    );
    for &name in functions {
        let found = symbols.resolve(ir, op, name).is_some_and(|symbol| ir.has_trait(symbol, FUNCTION));
        check!(ir, op, found, "names {name}, which is not a function");
    }
    Ok(())
}

pub fn function(ir: &Ir, op: Op) -> Result {
    let signature = Func(op).signature(ir);
    for &ty in signature.inputs.iter().chain(&signature.result) {
        check!(ir, op, is_value_type(ty), "cannot take or return a {ty}");
    }
    let external = matches!(Linkage::of(ir, op), Linkage::External | Linkage::ExternWeak);
    check!(ir, op, external || ir.entry(ir.region(op, 0)).is_some(), "has no body, so its linkage must be external");
    func::verify_signature(ir, op, signature.inputs, signature.result.as_slice())
}

pub fn returned(ir: &Ir, op: Op) -> Result {
    let wanted = match ir.parent_op(op).map(|parent| (parent, Llvm::of(ir, parent))) {
        Some((parent, Some(Llvm::Func))) => Vec::from_iter(Func(parent).signature(ir).result),
        Some((parent, _)) if ir.has_trait(parent, FUNCTION) => func::signature(ir, parent).1.to_vec(),
        _ => return Ok(()),
    };
    let found = ir.types(ir.operands(op));
    check!(ir, op, found == wanted, "returns {found:?}, but must return {wanted:?}");
    Ok(())
}

fn bundle_sizes(ir: &Ir, op: Op) -> Result {
    let tags = ir.attr(op, "op_bundle_tags").and_then(Attr::as_array).unwrap_or_default();
    let sizes = ir.attr(op, "op_bundle_sizes").map_or(&[][..], Attr::ints);
    let operands = ir.operand_group(op, ir.def(op).operands.len() - 1);
    let fits = tags.len() == sizes.len()
        && tags.iter().all(|tag| tag.as_str().is_some())
        && sizes.iter().all(|&size| size >= 0)
        && sizes.iter().sum::<i64>() == operands.len() as i64;
    check!(ir, op, fits, "needs a tag and a size for each operand bundle");
    Ok(())
}

pub fn call(ir: &Ir, op: Op, symbols: &Symbols) -> Result {
    bundle_sizes(ir, op)?;
    let (pointer, arguments) = callee_and_arguments(ir, op);
    let (arguments, result) = (ir.types(arguments), ir.result_types(op).pop());
    let declared = match ir.attr(op, "callee").map(|name| (name, symbols.resolve(ir, op, name))) {
        Some((_, Some(callee))) if Func::of(ir, callee).is_some() => Func(callee).function_type(ir).as_type(),
        Some((_, Some(callee))) if IFunc::of(ir, callee).is_some() => IFunc(callee).i_func_type(ir).as_type(),
        Some((_, Some(callee))) if Alias::of(ir, callee).is_some() => Alias(callee).alias_type(ir).as_type(),
        Some((_, Some(callee))) if func::Func::of(ir, callee).is_some() => {
            let (inputs, results) = func::signature(ir, callee);
            Some(c_function(
                inputs,
                if results.len() > 1 { Some(Type::structure(results)) } else { results.first().copied() },
                false,
            ))
        }
        Some((name, _)) => {
            return Err(ir.error(op, format!("names {name}, but no function of that name is defined or declared")));
        }
        None => {
            check!(
                ir,
                op,
                pointer.is_some_and(|pointer| ir.ty(pointer).is_ptr()),
                "needs a symbol or a pointer to call"
            );
            ir.attr(op, "var_callee_type").and_then(Attr::as_type)
        }
    };
    let Some((declared, callee)) = declared.and_then(|ty| Some((ty, c_signature(ty)?))) else { return Ok(()) };
    let fits = if callee.variadic { arguments.starts_with(callee.inputs) } else { arguments == callee.inputs };
    let own = c_function(&arguments, result, false);
    check!(ir, op, fits && result == callee.result, "has the type {own}, but the function has the type {declared}");
    Ok(())
}

pub fn invoke(ir: &Ir, op: Op) -> Result {
    let lands = ir.first_op(ir.successors(op)[1]).is_some_and(|first| LandingPad::of(ir, first).is_some());
    check!(ir, op, lands, "must unwind to a block that starts with 'llvm.landingpad'");
    Ok(())
}

pub fn landing_pad(ir: &Ir, op: Op) -> Result {
    let has_personality = ir.enclosing(op, FUNCTION).is_some_and(|function| ir.attr(function, "personality").is_some());
    check!(ir, op, has_personality, "must be in a function with a 'personality'");
    check!(ir, op, LandingPad(op).cleanup(ir).is_some() || !ir.operands(op).is_empty(), "needs a clause or 'cleanup'");
    Ok(())
}

pub fn call_intrinsic(ir: &Ir, op: Op) -> Result {
    let named = CallIntrinsic(op).intrin(ir).as_str().is_some_and(|name| name.starts_with("llvm."));
    check!(ir, op, named, "needs a name that starts with 'llvm.'");
    bundle_sizes(ir, op)
}

pub fn alloca(ir: &Ir, op: Op) -> Result {
    check!(
        ir,
        op,
        Alloca(op).elem_type(ir).as_type().is_some_and(is_value_type),
        "needs an element type that LLVM has"
    );
    alignment(ir, op)
}

pub fn gep(ir: &Ir, op: Op) -> Result {
    let dynamic = Gep(op).rawConstantIndices(ir).ints().iter().filter(|&&index| index == DYNAMIC_INDEX).count();
    check!(ir, op, dynamic + 1 == ir.operands(op).len(), "needs {dynamic} index operands");
    let mut ty = Gep(op).elem_type(ir).as_type().unwrap_or(Type::void());
    check!(ir, op, is_value_type(ty), "cannot step over a {ty}");
    for index in Gep(op).indices(ir).into_iter().skip(1) {
        let inner = match ty.kind() {
            TypeKind::Array(_, element) | TypeKind::Vector { element, .. } => Some(*element),
            _ => Gep::field(ir, index).and_then(|field| member_type(ty, &[field])),
        };
        ty = inner.ok_or_else(|| ir.error(op, format!("has an index that selects no part of {ty}")))?;
    }
    Ok(())
}

fn is_atomic_type(ty: Type) -> bool {
    ty.is_ptr() || ty.bits().is_some_and(|bits| bits >= 8 && bits.is_power_of_two())
}

pub fn access(ir: &Ir, op: Op) -> Result {
    let (ordering, is_load) = (Ordering::of(ir, op), Load::of(ir, op).is_some());
    if ordering != Ordering::NotAtomic {
        let ty = ir.ty(if is_load { ir.result(op) } else { ir.operand(op, 0) });
        let excluded =
            [Ordering::Consume, Ordering::AcqRel, if is_load { Ordering::Release } else { Ordering::Acquire }];
        check!(ir, op, is_atomic_type(ty), "cannot access a {ty} atomically");
        check!(ir, op, !excluded.contains(&ordering), "cannot have the ordering '{}'", ordering.keyword());
        check!(ir, op, ir.attr(op, "alignment").is_some(), "needs an alignment to be atomic");
    }
    alignment(ir, op)
}

fn is_synchronizing(ordering: Ordering) -> bool {
    !matches!(ordering, Ordering::NotAtomic | Ordering::Unordered | Ordering::Consume)
}

pub fn atomic_update(ir: &Ir, op: Op) -> Result {
    let (kind, ty) = (AtomicOp::from_attr(AtomicRmw(op).bin_op(ir)), ir.ty(ir.result(op)));
    let fits = kind == AtomicOp::Xchg || if kind.keyword().starts_with('f') { ty.is_float() } else { ty.is_int() };
    check!(ir, op, fits && is_atomic_type(ty), "cannot apply '{}' to a {ty}", kind.keyword());
    check!(ir, op, is_synchronizing(Ordering::of(ir, op)), "needs at least the ordering 'monotonic'");
    alignment(ir, op)
}

pub fn compare_exchange(ir: &Ir, op: Op) -> Result {
    let exchange = CmpXchg(op);
    let ty = ir.ty(exchange.value(ir));
    let [success, failure] = [exchange.success_ordering(ir), exchange.failure_ordering(ir)].map(Ordering::from_attr);
    check!(ir, op, is_atomic_type(ty) && !ty.is_float(), "cannot exchange a {ty}");
    check!(ir, op, is_synchronizing(success) && is_synchronizing(failure), "needs at least the ordering 'monotonic'");
    check!(ir, op, !matches!(failure, Ordering::Release | Ordering::AcqRel), "cannot release when it fails");
    alignment(ir, op)
}

pub fn fence(ir: &Ir, op: Op) -> Result {
    let ordering = Ordering::of(ir, op);
    check!(
        ir,
        op,
        is_synchronizing(ordering) && ordering != Ordering::Monotonic,
        "cannot have the ordering '{}'",
        ordering.keyword()
    );
    Ok(())
}

pub fn member(ir: &Ir, op: Op) -> Result {
    let (container, position) = (ir.ty(ir.operand(op, 0)), ir.attr(op, "position").map_or(&[][..], Attr::ints));
    let member = ir.ty(ir.operands(op).get(1).copied().unwrap_or(ir.result(op)));
    let fits = !position.is_empty() && member_type(container, position) == Some(member);
    check!(ir, op, fits, "finds no {member} at {position:?} of {container}");
    Ok(())
}

pub fn shuffle(ir: &Ir, op: Op) -> Result {
    let (source, mask) = (ir.ty(ir.operand(op, 0)), ShuffleVector(op).mask(ir).ints());
    let lanes = source.element_count().unwrap_or(0);
    check!(ir, op, mask.iter().all(|&lane| lane >= -1 && lane / 2 < lanes), "has a mask that is out of range");
    check!(
        ir,
        op,
        ir.ty(ir.result(op)) == Type::vector(&[mask.len() as i64], source.element()),
        "must have one lane for each in its mask"
    );
    Ok(())
}
