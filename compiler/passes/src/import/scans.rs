//! Running results along one dimension, in linear time.
//!
//! A long running sum of floats is taken in *runs*, each from zero, and then each run gets the sum of those before it.
//! Taken in order, ten million times 0.1 would be 9% off in `f32`.

use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::tensor::TensorBuild;
use mlirc_dialects::views::Slice;
use mlirc_dialects::{Build, linalg};
use mlirc_ir::{AffineMap, Attr, Builder, Mixed, Type, Value};
use mlirc_transform::index::ceil_div_value;
use mlirc_transform::tensors::fill;
use mlirc_transform::{Context, FloatMode};

use super::build::{carry_through_nest, tabulate};

/// The terms in a run.
const RUN: i64 = 1024;

/// Takes the values so far, then the next elements.
pub(super) type Reducer<'a> = &'a dyn Fn(&mut Builder<'_>, &[Value]) -> Vec<Value>;

/// Whether a sum may be reassociated, and kept in `f32` if its type is narrower.
pub(super) fn may_reorder_sums(context: &Context<'_>) -> bool {
    context.options.opt_level >= 2 && context.options.float_mode != FloatMode::Strict
}

/// Whether [`Sweep::sum`] takes this type. A wider one is accurate enough in order.
pub(super) fn is_summed_in_f32(element: Type) -> bool {
    element.is_float() && element.bits() <= Some(32)
}

/// A way through tensors of these `sizes`.
pub(super) struct Sweep {
    pub sizes: Vec<Mixed>,
    pub dim: usize,
    pub is_backwards: bool,
}

impl Sweep {
    pub fn scan(
        &self,
        builder: &mut Builder<'_>,
        inputs: &[Value],
        inits: &[Value],
        reducer: Reducer<'_>,
    ) -> Vec<Value> {
        self.scan_runs(builder, inputs, inits, reducer, None)
    }

    /// Sums in `f32`. In `bf16`, a running sum of ones would stop at 256.
    pub fn sum(&self, builder: &mut Builder<'_>, terms: Value, init: Value) -> Value {
        let own = builder.ty(init);
        let (terms, init) = (converted(builder, terms, Type::f32()), builder.convert(init, Type::f32(), true));
        let sums = self.sum_by_runs(builder, terms, init);
        converted(builder, sums, own)
    }

    fn sum_by_runs(&self, builder: &mut Builder<'_>, terms: Value, init: Value) -> Value {
        let (dim, rank) = (self.dim, self.sizes.len());
        let add: Reducer<'_> = &|builder, x| vec![builder.addf(x[0], x[1])];
        if matches!(self.sizes[dim], Mixed::Static(..=RUN)) {
            return self.scan(builder, &[terms], &[init], add)[0];
        }
        let (nothing, run) = (builder.float(-0.0, Type::f32()), builder.index(RUN));
        let within = self.scan_runs(builder, &[terms], &[nothing], add, Some(run))[0];

        let mut runs = Sweep { sizes: self.sizes.clone(), dim, is_backwards: false };
        runs.sizes[dim] = match self.sizes[dim] {
            Mixed::Static(length) => Mixed::Static((length - 1) / RUN + 1),
            Mixed::Dynamic(length) => Mixed::Dynamic(ceil_div_value(builder, length, run)),
        };
        let (zero, one) = (builder.index(0), builder.index(1));
        let ty = Type::tensor(&Mixed::statics(&runs.sizes), Type::f32());
        // For each run, the total of the one before it.
        let totals = tabulate(builder, &runs.sizes, ty, |builder, at| {
            let first = builder.muli(at[dim], run);
            let before = builder.subi(first, one);
            let before = builder.maxsi(before, zero);
            let mut position = at.to_vec();
            position[dim] = self.mirror(builder, before);
            let total = builder.tensor_extract(within, &position);
            let is_first = builder.cmpi(IntPredicate::Eq, at[dim], zero);
            builder.select(is_first, nothing, total)
        });
        let offsets = match runs.sizes[dim] {
            Mixed::Static(_) => runs.sum_by_runs(builder, totals, init),
            Mixed::Dynamic(_) => runs.scan(builder, &[totals], &[init], add)[0],
        };

        let maps = vec![AffineMap::identity(rank)];
        let sums = linalg::build_generic(builder, &[], &[within], maps, &vec![false; rank], |builder, x| {
            let index = |own| linalg::Index::build(builder, Type::index(), Attr::i64(own as i64)).result(builder);
            let mut at: Vec<Value> = (0..rank).map(index).collect();
            let step = self.mirror(builder, at[dim]);
            at[dim] = builder.divsi(step, run);
            let offset = builder.tensor_extract(offsets, &at);
            vec![builder.addf(offset, x[0])]
        });
        builder.result(sums)
    }

    /// From the number of a step to its index, and back.
    fn mirror(&self, builder: &mut Builder<'_>, number: Value) -> Value {
        if !self.is_backwards {
            return number;
        }
        let (length, one) = (builder.materialize(self.sizes[self.dim]), builder.index(1));
        let last = builder.subi(length, one);
        builder.subi(last, number)
    }

    /// With `run`, starts again from `inits` after so many steps.
    fn scan_runs(
        &self,
        builder: &mut Builder<'_>,
        inputs: &[Value],
        inits: &[Value],
        reducer: Reducer<'_>,
        run: Option<Value>,
    ) -> Vec<Value> {
        let (sizes, count) = (&self.sizes[..], inputs.len());
        let (shape, inner) = (Mixed::statics(sizes), &sizes[self.dim + 1..]);
        let inputs: Vec<Value> =
            inputs.iter().map(|&input| builder.tensor_cast(input, builder.ty(input).with_shape(&shape))).collect();
        let outputs: Vec<Value> = inits.iter().map(|&init| builder.tensor_empty(sizes, builder.ty(init))).collect();
        let (zero, one, length) = (builder.index(0), builder.index(1), builder.materialize(sizes[self.dim]));
        let steps = |builder: &mut Builder<'_>, row: &[Value], first: Value, end: Value, outputs: &[Value]| {
            let mut carried = outputs.to_vec();
            for &init in inits {
                carried.push(if inner.is_empty() {
                    init
                } else {
                    let empty = builder.tensor_empty(inner, builder.ty(init));
                    fill(builder, init, empty)
                });
            }
            let ended = builder.for_loop(first, end, one, &carried, |builder, step, carried| {
                let at = [row, &[self.mirror(builder, step)]].concat();
                self.step(builder, &inputs, &at, carried, reducer)
            });
            ended[..count].to_vec()
        };
        carry_through_nest(builder, &sizes[..self.dim], &[], &outputs, &mut |builder, row, outputs| {
            let Some(run) = run else { return steps(builder, row, zero, length, outputs) };
            builder.for_loop(zero, length, run, outputs, |builder, first, outputs| {
                let end = builder.addi(first, run);
                let end = builder.minsi(end, length);
                steps(builder, row, first, end, outputs)
            })
        })
    }

    /// `carried` holds the outputs, then the values so far. If dimensions follow those of `at`, a value is a slice of them.
    fn step(
        &self,
        builder: &mut Builder<'_>,
        inputs: &[Value],
        at: &[Value],
        carried: &[Value],
        reducer: Reducer<'_>,
    ) -> Vec<Value> {
        let (inner, count) = (&self.sizes[self.dim + 1..], inputs.len());
        let (outputs, so_far) = carried.split_at(count);
        let combine = |builder: &mut Builder<'_>, so_far: &[Value], next: &[Value]| {
            reducer(builder, &if self.is_backwards { [next, so_far] } else { [so_far, next] }.concat())
        };
        if inner.is_empty() {
            let next: Vec<Value> = inputs.iter().map(|&input| builder.tensor_extract(input, at)).collect();
            let values = combine(builder, so_far, &next);
            let stored = values.iter().zip(outputs).map(|(&value, &output)| builder.tensor_insert(value, output, at));
            return [stored.collect(), values].concat();
        }
        let offsets: Vec<Mixed> = at.iter().map(|&index| index.into()).chain(inner.iter().map(|_| 0.into())).collect();
        let mut sizes = self.sizes.clone();
        sizes[..=self.dim].fill(Mixed::Static(1));
        let slice = Slice::dense(&offsets, &sizes);
        let next: Vec<Value> = inputs
            .iter()
            .zip(so_far)
            .map(|(&input, &like)| builder.extract_slice_as(input, &slice, builder.ty(like)))
            .collect();
        let maps = vec![AffineMap::identity(inner.len()); 2 * count];
        let generic = linalg::build_generic(builder, &next, so_far, maps, &vec![false; inner.len()], |builder, x| {
            combine(builder, &x[count..], &x[..count])
        });
        let values = builder.results(generic).to_vec();
        let stored = values.iter().zip(outputs).map(|(&value, &output)| builder.insert_slice(value, output, &slice));
        [stored.collect(), values].concat()
    }
}

fn converted(builder: &mut Builder<'_>, tensor: Value, to: Type) -> Value {
    if builder.ty(tensor).element() == to {
        return tensor;
    }
    let sizes = builder.tensor_sizes(tensor);
    let (empty, maps) = (builder.tensor_empty(&sizes, to), vec![AffineMap::identity(sizes.len()); 2]);
    let generic = linalg::build_generic(builder, &[tensor], &[empty], maps, &vec![false; sizes.len()], |builder, x| {
        vec![builder.convert(x[0], to, true)]
    });
    builder.result(generic)
}
