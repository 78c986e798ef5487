//! Makes an `scf.parallel` with unsigned bounds count its iterations from zero, so that later passes see only signed ones.

use mlirc_dialects::arith::{CeilDivUI, IntPredicate};
use mlirc_dialects::{Build, scf};
use mlirc_ir::{Attr, Builder, InsertPoint, Ir, Op, Result};
use mlirc_transform::Context;

pub fn count_unsigned_loops(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    for op in ir.walk(root) {
        if let Some(parallel) = scf::Parallel::of(ir, op).filter(|parallel| parallel.unsignedCmp(ir).is_some()) {
            count_from_zero(&mut Builder::before(ir, op), parallel.0);
        }
    }
    Ok(())
}

fn count_from_zero(builder: &mut Builder<'_>, op: Op) {
    let body = builder.body(op);
    let zero = builder.index(0);
    let one = builder.index(1);
    let counters = builder.args(body).to_vec();
    let mut operands = builder.operands(op).to_vec();
    for (dim, &number) in counters.iter().enumerate() {
        let places = [0, 1, 2].map(|group| group * counters.len() + dim);
        let [lower, upper, step] = places.map(|at| operands[at]);
        let span = builder.subi(upper, lower);
        let count = builder.binary(CeilDivUI::def(), span, step);
        let runs = builder.cmpi(IntPredicate::Ult, lower, upper);
        let trips = builder.select(runs, count, zero);
        places.into_iter().zip([zero, trips, one]).for_each(|(at, bound)| operands[at] = bound);
        let users = builder.uses(number).to_vec();
        let counter = builder.at(InsertPoint::start(builder, body), |builder| {
            let distance = builder.muli(number, step);
            builder.addi(lower, distance)
        });
        users.into_iter().for_each(|user| builder.set_operand(user.op, user.index as usize, counter));
    }
    builder.set_operands(op, &operands);
    builder.set_attr(op, "unsignedCmp", None::<Attr>);
}
