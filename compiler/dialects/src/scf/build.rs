//! Short ways to make loops and conditions.

use mlirc_ir::{Builder, Op, Type, Value};

use super::{Condition, For, If, Parallel, Reduce, While, Yield};
use crate::internal::THREADED;
use crate::{Build, builder_methods};

builder_methods! {
    /// Loops and conditions. A closure fills a region; the terminator is added for it.
    ScfBuild;
    fn yield_values(&mut self, values: &[Value]) { Yield::build(self, values); }
    /// `body` takes the counter and the carried values, and returns the next ones.
    fn for_loop(&mut self, lower: Value, upper: Value, step: Value, inits: &[Value], body: impl FnOnce(&mut Self, Value, &[Value]) -> Vec<Value>) -> Vec<Value> {
        let types = self.types(inits);
        let op = For::build(self, lower, upper, step, inits, &types, None);
        self.fill_region(op.0, 0, &[&[self.ty(lower)], &types[..]].concat(), |builder, arguments| {
            let next = body(builder, arguments[0], &arguments[1..]);
            builder.yield_values(&next);
        });
        op.results(self)
    }
    /// A loop that carries nothing.
    fn for_range(&mut self, lower: Value, upper: Value, step: Value, body: impl FnOnce(&mut Self, Value)) {
        self.for_loop(lower, upper, step, &[], |builder, counter, _| { body(builder, counter); Vec::new() });
    }
    /// Nested loops from 0 to each of `sizes`, the first outermost.
    fn for_nest(&mut self, sizes: &[Value], body: impl FnOnce(&mut Self, &[Value])) {
        let (zero, one, outside) = (self.index(0), self.index(1), self.point);
        let mut counters = Vec::new();
        for &size in sizes {
            let op = For::build(self, zero, size, one, &[], &[], None);
            let end = self.fill_region(op.0, 0, &[Type::index()], |builder, _| Yield::build(builder, &[]));
            counters.push(op.counter(self));
            self.point = mlirc_ir::InsertPoint::Before(end.0);
        }
        body(self, &counters);
        self.point = outside;
    }
    /// The results have the types of what `then` returns.
    fn if_else(&mut self, condition: Value, then: impl FnOnce(&mut Self) -> Vec<Value>, otherwise: impl FnOnce(&mut Self) -> Vec<Value>) -> Vec<Value> {
        let op = If::build(self, condition, &[]).0;
        let values = fill(self, op, 0, then);
        fill(self, op, 1, otherwise);
        self.types(&values).into_iter().map(|ty| self.add_result(op, ty)).collect()
    }
    fn if_then(&mut self, condition: Value, then: impl FnOnce(&mut Self)) {
        let op = If::build(self, condition, &[]).0;
        fill(self, op, 0, |builder| { then(builder); Vec::new() });
    }
    /// Runs `body` on the carried values for as long as `condition` holds for them.
    fn while_loop(&mut self, inits: &[Value], condition: impl FnOnce(&mut Self, &[Value]) -> Value, body: impl FnOnce(&mut Self, &[Value]) -> Vec<Value>) -> Vec<Value> {
        let types = self.types(inits);
        let op = While::build(self, inits, &types);
        self.fill_region(op.0, 0, &types, |builder, carried| {
            let goes_on = condition(builder, carried);
            Condition::build(builder, goes_on, carried);
        });
        self.fill_region(op.0, 1, &types, |builder, carried| {
            let next = body(builder, carried);
            builder.yield_values(&next);
        });
        op.results(self)
    }
    /// An `scf.parallel` without reductions.
    fn parallel(&mut self, lowers: &[Value], uppers: &[Value], steps: &[Value], body: impl FnOnce(&mut Self, &[Value])) -> Parallel {
        let op = Parallel::build(self, lowers, uppers, steps, &[], &[], None);
        self.fill_region(op.0, 0, &vec![Type::index(); lowers.len()], |builder, counters| {
            body(builder, counters);
            Reduce::build(builder, &[]);
        });
        op
    }
    /// Runs `body` as one task of the thread pool for each value of the counter.
    fn threaded(&mut self, lower: Value, upper: Value, step: Value, body: impl FnOnce(&mut Self, Value)) -> Parallel {
        let op = self.parallel(&[lower], &[upper], &[step], |builder, counters| body(builder, counters[0]));
        THREADED.mark(self, op.0);
        op
    }
}

fn fill<'ir>(
    builder: &mut Builder<'ir>,
    op: Op,
    region: usize,
    body: impl FnOnce(&mut Builder<'ir>) -> Vec<Value>,
) -> Vec<Value> {
    builder.fill_region(op, region, &[], |builder, _| {
        let values = body(builder);
        builder.yield_values(&values);
        values
    })
}
