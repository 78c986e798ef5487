//! Branches, loops and composites. `scalarize` and `count-loops` tidy the loops later, once their calls are inlined.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::scf;
use mlirc_dialects::stablehlo::{Composite, If};
use mlirc_ir::{Attr, Builder, Op, Result, Type, Value};

use super::super::build::take_block;
use super::Source;
use super::build::{cast_to, scalar};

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
    let returned = take_block(builder, block, &arguments);
    cast_to(builder, &returned, types, op)
}

pub(super) fn branch(builder: &mut Builder<'_>, source: &Source) -> Result<Vec<Value>> {
    let (op, selector) = (source.op, scalar(builder, source.operands[0]));
    let (types, count) = (builder.result_types(op), builder.regions(op).len());
    if count == 1 {
        return take_region(builder, op, 0, &[], &types);
    }
    // The last branch of a case is its default, which `scf` puts first.
    let (new, order): (Op, Vec<usize>) = if If::of(builder, op).is_some() {
        (scf::If::build(builder, selector, &types).0, vec![0, 1])
    } else if count == 2 {
        let zero = builder.zero(Type::i32());
        let is_last = builder.cmpi(IntPredicate::Ne, selector, zero);
        (scf::If::build(builder, is_last, &types).0, vec![1, 0])
    } else {
        let flag = builder.convert(selector, Type::index(), true);
        let mut parts = scf::IndexSwitch::parts(flag, &types, Attr::i64s(&(0..count as i64 - 1).collect::<Vec<_>>()));
        parts.regions = (0..count).map(|_| builder.new_region()).collect();
        (builder.insert(scf::IndexSwitch::def(), parts), [count - 1].into_iter().chain(0..count - 1).collect())
    };
    for (at, region) in order.into_iter().enumerate() {
        builder.fill_region(new, at, &[], |builder, _| {
            take_region(builder, op, region, &[], &types).map(|values| scf::Yield::build(builder, &values))
        })?;
    }
    Ok(builder.results(new).to_vec())
}

pub(super) fn while_loop(builder: &mut Builder<'_>, source: &Source) -> Result<Vec<Value>> {
    let body = builder.entry(builder.region(source.op, 1)).expect("the region is verified");
    let types = builder.types(builder.args(body));
    let inits = cast_to(builder, &source.operands, &types, source.op)?;
    let new = scf::While::build(builder, &inits, &types);
    builder.fill_region(new.0, 0, &types, |builder, carried| -> Result {
        let goes_on = take_region(builder, source.op, 0, carried, &[Type::tensor(&[], Type::i1())])?[0];
        let goes_on = scalar(builder, goes_on);
        scf::Condition::build(builder, goes_on, carried);
        Ok(())
    })?;
    builder.fill_region(new.0, 1, &types, |builder, carried| {
        take_region(builder, source.op, 1, carried, &types).map(|next| scf::Yield::build(builder, &next))
    })?;
    Ok(new.results(builder))
}

pub(super) fn composite(builder: &mut Builder<'_>, source: &Source) -> Vec<Value> {
    let callee = Composite(source.op).decomposition(builder).as_symbol().expect("the attribute is verified");
    builder.call(callee, &source.operands, &builder.result_types(source.op))
}
