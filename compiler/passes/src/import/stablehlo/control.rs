//! Branches, loops and composites.

use mlirc_analysis::effects::is_removable;
use mlirc_dialects::Build;
use mlirc_dialects::arith::{AddI, CmpI, IntPredicate, MaxSI};
use mlirc_dialects::scf::{self, ScfBuild};
use mlirc_dialects::stablehlo::{Composite, If};
use mlirc_dialects::tensor::Extract;
use mlirc_ir::{Attr, Builder, Ir, Op, Result, Type, Value};

use super::super::build::take_block;
use super::Source;
use super::build::{cast_to, from_elements, is_single, scalar, uniform_value};

/// Moves region number `region` of `op` to the builder's place, and returns what it gives, as `types`.
fn take_region(
    builder: &mut Builder<'_>,
    op: Op,
    region: usize,
    arguments: &[Value],
    types: &[Type],
) -> Result<Vec<Value>> {
    let block = builder.entry(builder.region(op, region)).expect("the region is verified");
    let arguments = cast_to(builder, arguments, &builder.types(builder.args(block)), op)?;
    builder.args(block).to_vec().into_iter().zip(&arguments).for_each(|(old, &new)| substitute(builder, old, new));
    let returned = take_block(builder, block, &arguments);
    cast_to(builder, &returned, types, op)
}

/// Replaces a block's argument, and the reads of it if `new` only wraps a scalar.
fn substitute(ir: &mut Ir, old: Value, new: Value) {
    if let Some(value) = uniform_value(ir, new) {
        let reads: Vec<Extract> = ir.uses(old).iter().filter_map(|slot| Extract::of(ir, slot.op)).collect();
        reads.into_iter().for_each(|read| ir.replace_op(read.0, &[value]));
    }
    ir.replace_uses(old, new);
}

/// Each tensor of one element as that element.
fn unbox(builder: &mut Builder<'_>, tensors: &[Value]) -> Vec<Value> {
    tensors.iter().map(|&tensor| if is_single(builder.ty(tensor)) { scalar(builder, tensor) } else { tensor }).collect()
}

fn rebox(builder: &mut Builder<'_>, values: &[Value], types: &[Type]) -> Vec<Value> {
    let tensor = |(&value, &ty): (&Value, &Type)| {
        if is_single(ty) { from_elements(builder, &[value], ty.shape()) } else { value }
    };
    values.iter().zip(types).map(tensor).collect()
}

pub(super) fn branch(builder: &mut Builder<'_>, source: &Source) -> Result<Vec<Value>> {
    let (op, selector) = (source.op, scalar(builder, source.operands[0]));
    let (types, count) = (builder.result_types(op), builder.regions(op).len());
    if count == 1 {
        return take_region(builder, op, 0, &[], &types);
    }
    let passed: Vec<Type> = types.iter().map(|&ty| if is_single(ty) { ty.element() } else { ty }).collect();
    // The last branch of a case is its default, which `scf` puts first.
    let (new, order): (Op, Vec<usize>) = if If::of(builder, op).is_some() {
        (scf::If::build(builder, selector, &passed).0, vec![0, 1])
    } else if count == 2 {
        let zero = builder.zero(Type::i32());
        let is_last = builder.cmpi(IntPredicate::Ne, selector, zero);
        (scf::If::build(builder, is_last, &passed).0, vec![1, 0])
    } else {
        let flag = builder.convert(selector, Type::index(), true);
        let mut parts = scf::IndexSwitch::parts(flag, &passed, Attr::i64s(&(0..count as i64 - 1).collect::<Vec<_>>()));
        parts.regions = (0..count).map(|_| builder.new_region()).collect();
        (builder.insert(scf::IndexSwitch::def(), parts), [count - 1].into_iter().chain(0..count - 1).collect())
    };
    for (at, region) in order.into_iter().enumerate() {
        builder.fill_region(new, at, &[], |builder, _| -> Result {
            let values = take_region(builder, op, region, &[], &types)?;
            let values = unbox(builder, &values);
            builder.yield_values(&values);
            Ok(())
        })?;
    }
    let results = builder.results(new).to_vec();
    Ok(rebox(builder, &results, &types))
}

/// A tensor of one element is carried as a scalar, and a loop that counts up to a fixed bound becomes an `scf.for`.
pub(super) fn while_loop(builder: &mut Builder<'_>, source: &Source) -> Result<Vec<Value>> {
    let op = source.op;
    let body = builder.entry(builder.region(op, 1)).expect("the region is verified");
    let types = builder.types(builder.args(body));
    let inits = cast_to(builder, &source.operands, &types, op)?;
    let inits = unbox(builder, &inits);
    let carried_types = builder.types(&inits);
    let new = scf::While::build(builder, &inits, &carried_types);
    builder.fill_region(new.0, 0, &carried_types, |builder, carried| -> Result {
        let arguments = rebox(builder, carried, &types);
        let goes_on = take_region(builder, op, 0, &arguments, &[Type::tensor(&[], Type::i1())])?[0];
        let goes_on = scalar(builder, goes_on);
        scf::Condition::build(builder, goes_on, carried);
        Ok(())
    })?;
    builder.fill_region(new.0, 1, &carried_types, |builder, carried| -> Result {
        let arguments = rebox(builder, carried, &types);
        let next = take_region(builder, op, 1, &arguments, &types)?;
        let next = unbox(builder, &next);
        builder.yield_values(&next);
        Ok(())
    })?;
    let results = count(builder, new).unwrap_or_else(|| new.results(builder));
    Ok(rebox(builder, &results, &types))
}

/// Replaces `while (i < n) { ...; i += 1 }` by an `scf.for`, and returns what stands for its results.
fn count(builder: &mut Builder<'_>, op: scf::While) -> Option<Vec<Value>> {
    let [test, body] = [0, 1].map(|at| builder.entry(builder.region(op.0, at)).expect("the loop was just built"));
    let comparison = CmpI::defining(builder, builder.operand(builder.terminator(test), 0))?;
    let at = builder.args(test).iter().position(|&argument| argument == comparison.lhs(builder))?;
    let (bound, counter) = (comparison.rhs(builder), builder.args(body)[at]);
    let increment = AddI::defining(builder, builder.operand(builder.terminator(body), at))?;
    let is_counted = IntPredicate::from_attr(comparison.predicate(builder)) == IntPredicate::Slt
        && increment.lhs(builder) == counter
        && builder.constant_int(increment.rhs(builder)) == Some(1)
        && (!builder.is_defined_inside(bound, op.0) || builder.constant(bound).is_some())
        && builder.ops(test).all(|inner| is_removable(builder, inner) || builder.next(inner).is_none());
    if !is_counted {
        return None;
    }
    let bound = builder.constant(bound).map_or(bound, |known| builder.literal(known));
    let mut inits = op.inits(builder);
    let (first, one) = (inits.remove(at), builder.int(1, builder.ty(bound)));
    let mut results = builder.for_loop(first, bound, one, &inits, |builder, counter, carried| {
        let mut next = take_block(builder, body, &[&carried[..at], &[counter], &carried[at..]].concat());
        next.remove(at);
        next
    });
    results.insert(at, builder.binary(MaxSI::def(), first, bound));
    builder.erase(op.0);
    Some(results)
}

pub(super) fn composite(builder: &mut Builder<'_>, source: &Source) -> Vec<Value> {
    let callee = Composite(source.op).decomposition(builder).as_symbol().expect("the attribute is verified");
    builder.call(callee, &source.operands, &builder.result_types(source.op))
}
