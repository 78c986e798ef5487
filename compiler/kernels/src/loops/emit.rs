//! Writes a schedule as `scf` loops.

use mlirc_analysis::dependence::{AffineNest, Array, Var};
use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::internal::ITERATION_WORK;
use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Builder, Mixed, Value};
use mlirc_transform::index::{end_of_whole_steps, offset};

use super::schedule::{self, Form, Loop, Part, Schedule};
use super::tile;
use super::values::{Evaluator, Vars};
use crate::cost::OPERATIONS_PER_CYCLE;

struct Emitter<'a> {
    nest: &'a AffineNest,
    arrays: Vec<Value>,
    has_masks: bool,
}

pub(super) fn emit(builder: &mut Builder<'_>, nest: &AffineNest, schedules: &[Schedule], has_masks: bool) {
    let vars = Vars::new(&nest.parameters);
    let array = |array: &Array| match array {
        Array::Memref(memref) => *memref,
        Array::Temporary { element, sizes } => {
            let size = |size| {
                let size = vars.evaluate(builder, size);
                let zero = builder.index(0);
                let size = builder.maxsi(size, zero);
                builder.constant_int(size).map_or(Mixed::Dynamic(size), Mixed::Static)
            };
            let sizes: Vec<Mixed> = sizes.iter().map(size).collect();
            builder.owned_alloc(&sizes, *element)
        }
    };
    Emitter { nest, arrays: nest.arrays.iter().map(array).collect(), has_masks }.schedules(builder, schedules, &vars);
}

impl Emitter<'_> {
    fn schedules(&self, builder: &mut Builder<'_>, schedules: &[Schedule], vars: &Vars) {
        for schedule in schedules {
            match schedule {
                Schedule::Loop(inner) => self.emit_loop(builder, inner, vars),
                Schedule::Leaf { part, form, guard, .. } => match vars.holds(builder, guard) {
                    Some(holds) => builder.if_then(holds, |builder| self.leaf(builder, part, form, vars)),
                    None => self.leaf(builder, part, form, vars),
                },
            }
        }
    }

    fn emit_loop(&self, builder: &mut Builder<'_>, inner: &Loop, vars: &Vars) {
        let ranges: Vec<_> = inner.ranges.iter().map(|range| vars.range(builder, range, inner.var)).collect();
        let (start, end) = ranges[1..]
            .iter()
            .fold(ranges[0], |hull, own| (builder.minsi(hull.0, own.0), builder.maxsi(hull.1, own.1)));
        let step = builder.index(inner.step);
        let body =
            |builder: &mut Builder<'_>, counter| self.schedules(builder, &inner.body, &vars.with(inner.var, counter));
        if inner.is_parallel {
            let op = builder.parallel(&[start], &[end], &[step], |builder, counters| body(builder, counters[0]));
            ITERATION_WORK.set(builder, op.0, (schedule::cycles(&inner.body) * OPERATIONS_PER_CYCLE) as i64);
        } else {
            builder.for_range(start, end, step, body);
        }
    }

    fn leaf(&self, builder: &mut Builder<'_>, part: &Part, form: &Form, vars: &Vars) {
        let statement = &self.nest.statements[part.statement];
        let mut vars = vars.clone();
        builder.loc = builder.ir.loc(statement.origin);
        for (dim, value) in part.fixed.iter().rev() {
            let value = vars.evaluate(builder, value);
            vars.set(*dim, value);
        }
        let varies = statement.varies_with();
        let mut at = Evaluator::new(statement, &varies, &self.arrays, vars);
        match *form {
            Form::Point => {
                let value = at.result(builder, None);
                at.store(builder, value);
            }
            Form::Vector { dim, lanes, jam: None } => self.row(builder, &at, part, dim, lanes, None),
            Form::Vector { dim, lanes, jam: Some((sum, count)) } => {
                let (start, end) = at.vars.range(builder, &part.domain, sum);
                let [one, step] = [1, count].map(|step| builder.index(step));
                let whole_end = end_of_whole_steps(builder, start, end, count);
                builder.for_range(start, whole_end, step, |builder, first| {
                    let steps: Vec<Value> = (0..count).map(|step| offset(builder, first, step)).collect();
                    self.row(builder, &at, part, dim, lanes, Some((sum, &steps)));
                });
                builder.for_range(whole_end, end, one, |builder, step| {
                    self.row(builder, &at.at(sum, step), part, dim, lanes, None)
                });
            }
            Form::Tile(ref kind) => tile::emit(builder, &at, part, kind),
        }
    }

    /// The loop over vectors, each of which goes through all the `steps` of a sum.
    fn row(
        &self,
        builder: &mut Builder<'_>,
        at: &Evaluator<'_>,
        part: &Part,
        dim: Var,
        lanes: i64,
        steps: Option<(Var, &[Value])>,
    ) {
        let mut at = at.clone();
        match steps {
            Some((sum, steps)) => steps.iter().for_each(|&step| {
                at.vars.set(sum, step);
                at.hoist(builder, &[dim])
            }),
            None => at.hoist(builder, &[dim]),
        }
        let update = |builder: &mut Builder<'_>, column, lanes: Option<i64>, mask| {
            let mut at = at.at(dim, column);
            (at.lanes, at.mask) = (lanes.map(|lanes| (dim, lanes)), mask);
            let value = match steps {
                Some((sum, steps)) => steps.iter().fold(at.load_result(builder), |so_far, &step| {
                    at.vars.set(sum, step);
                    at.result(builder, Some(so_far))
                }),
                None => at.result(builder, None),
            };
            at.store(builder, value);
        };
        let (start, end) = at.vars.range(builder, &part.domain, dim);
        let [one, step] = [1, lanes].map(|step| builder.index(step));
        let whole_end = end_of_whole_steps(builder, start, end, lanes);
        builder.for_range(start, whole_end, step, |builder, column| update(builder, column, Some(lanes), None));
        if !self.has_masks {
            return builder.for_range(whole_end, end, one, |builder, column| update(builder, column, None, None));
        }
        let has_rest = builder.cmpi(IntPredicate::Slt, whole_end, end);
        let rest = builder.subi(end, whole_end);
        builder.if_then(has_rest, |builder| {
            let mask = builder.create_mask(rest, lanes);
            update(builder, whole_end, Some(lanes), Some(mask));
        });
    }
}
