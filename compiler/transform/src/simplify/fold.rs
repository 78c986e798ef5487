//! Replaces ops by the values they are known to have, and takes the branches that constants decide.

use mlirc_analysis::layout;
use mlirc_dialects::{Build, cf, fold::fold};
use mlirc_ir::{Attr, Builder, Folded, InsertPoint, Ir, Op, Point, Selector, Target, traits};

/// Works on the ops inside `root`, once each and in order. The constants that it leaves unused stay.
pub fn fold_ops(ir: &mut Ir, root: Op, target: &Target) {
    fold_inside(ir, root, layout::index_bits(ir, root, target), target);
}

fn fold_inside(ir: &mut Ir, parent: Op, index_bits: u32, target: &Target) {
    for index in 0..ir.regions(parent).len() {
        let region = ir.region(parent, index);
        let mut lost_an_edge = false;
        let mut block = ir.entry(region);
        while let Some(current) = block {
            let mut next = ir.first_op(current);
            while let Some(op) = next {
                next = ir.next(op);
                if ir.has_trait(op, traits::ISOLATED) {
                    fold_ops(ir, op, target);
                } else if !ir.regions(op).is_empty() {
                    let before = ir.prev(op);
                    if enter_known_region(ir, op, index_bits).is_some() {
                        next = before.map_or(ir.first_op(current), |before| ir.next(before));
                    } else {
                        fold_inside(ir, op, index_bits, target);
                    }
                } else if ir.successors(op).is_empty() {
                    fold_op(ir, op, index_bits);
                } else {
                    lost_an_edge |= take_known_edge(ir, op).is_some();
                }
            }
            block = ir.next_block(current);
        }
        if lost_an_edge {
            super::unreachable::erase_unreachable_in(ir, region);
        }
    }
}

fn fold_op(ir: &mut Ir, op: Op, index_bits: u32) {
    let value = match fold(ir, op, index_bits) {
        Some(Folded::Value(value)) if value != ir.result(op) => value,
        Some(Folded::Constant(constant)) if is_literal_for(ir, op, constant) => {
            Builder::before(ir, op).literal(constant)
        }
        _ => return,
    };
    ir.replace_op(op, &[value]);
}

fn is_literal_for(ir: &Ir, op: Op, constant: Attr) -> bool {
    let ty = ir.ty(ir.result(op));
    !ir.has_trait(op, traits::CONSTANT) && constant.ty() == Some(ty) && (!ty.is_int() || ty.is_signless_int())
}

fn take_known_edge(ir: &mut Ir, op: Op) -> Option<()> {
    let flag = ir.constant(*ir.operands(op).first()?)?;
    let edge = match cf::Cf::of(ir, op)? {
        cf::Cf::CondBr => usize::from(!flag.as_bool()?),
        cf::Cf::Switch => cf::Switch(op).cases(ir).iter().position(|&case| case == flag).map_or(0, |case| case + 1),
        _ => return None,
    };
    let target = ir.successors(op)[edge];
    let values = ir.successor_operands(op, edge)?.forwarded(ir).to_vec();
    Builder::before(ir, op).br(target, &values);
    ir.erase(op);
    Some(())
}

/// Replaces a region-branch op whose choice is constant by the one region that runs, or by nothing.
fn enter_known_region(ir: &mut Ir, op: Op, index_bits: u32) -> Option<()> {
    ir.constant(*ir.operands(op).first()?)?;
    let interface = ir.def(op).region_branch?;
    let runs_one_region =
        |region| (interface.successors)(ir, op, Point::Region(region)).iter().all(|&to| to == Point::Parent);
    if ir.has_trait(op, traits::PARALLEL) || !(0..ir.regions(op).len()).all(runs_one_region) {
        return None;
    }
    let to = (interface.successors)(ir, op, Point::Parent)[known_choice(ir, op, index_bits)?];
    let mut values = ir.operands(op)[(interface.entry_operands)(ir, op, to)].to_vec();
    if ir.types(&values) != ir.types(ir.point_values(op, to)) {
        return None;
    }
    if let Point::Region(region) = to {
        let block = ir.entry(ir.region(op, region)).filter(|&block| ir.next_block(block).is_none())?;
        let terminator = ir.terminator(block);
        let passed = ir.passed_operands(terminator, Point::Parent)?;
        if ir.types(&ir.operands(terminator)[passed.clone()]) != ir.result_types(op) {
            return None;
        }
        ir.inline_block(block, &values, InsertPoint::Before(op));
        values = ir.operands(terminator)[passed].to_vec();
        ir.erase(terminator);
    }
    ir.replace_op(op, &values);
    Some(())
}

/// The op answers by building its selector, which is read and then taken back.
fn known_choice(ir: &mut Ir, op: Op, index_bits: u32) -> Option<usize> {
    let choose = ir.def(op).region_branch?.choose?;
    let checkpoint = ir.checkpoint();
    let choice = match choose(&mut Builder::before(ir, op), op, Point::Parent, op).selector {
        Selector::Always => None,
        Selector::Condition(condition) => ir.constant_int(condition).map(|holds| usize::from(holds == 0)),
        Selector::Switch(flag, cases) => ir.constant_int(flag).map(|value| {
            let spare = 64u32.saturating_sub(ir.ty(flag).bits().unwrap_or(index_bits)).min(63);
            cases.iter().position(|&case| case << spare == value << spare).map_or(0, |case| case + 1)
        }),
    };
    ir.rollback(checkpoint);
    choice
}
