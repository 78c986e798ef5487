//! Makes ops write, and read, the tensors whose channels go last.
//!
//! Each such tensor is followed by a transposition back. Users that can read the new order skip it, and it is
//! removed unless another remains.

use mlirc_dialects::Build;
use mlirc_dialects::internal::DISJOINT;
use mlirc_dialects::linalg::{Structured, build_generic};
use mlirc_dialects::tensor::{Concat, ExpandShape, Pad, Tensor, TensorBuild};
use mlirc_dialects::views::{self, Slice};
use mlirc_ir::{AffineMap, Attr, Builder, FxHashMap, FxHashSet, Ir, Op, Type, Value};
use mlirc_transform::Context;

use super::Channels;
use crate::Tuning;
use crate::graph::edit::{Operand, empty_origin, operands_of, renumber_loops, set_operands_of};
use crate::graph::elementwise::absorb_producers;
use crate::graph::{as_structured, constants, is_tensor_generic};
use crate::structure::{Contraction, innermost_loop, is_regular};

/// For each dimension as it is stored, which of the source's it is.
#[derive(Clone, PartialEq)]
struct Permutation(Vec<usize>);

impl Permutation {
    fn with_last(channels: &Channels, rank: usize) -> Permutation {
        Permutation((0..channels.start).chain(channels.end..rank).chain(channels.clone()).collect())
    }

    fn arrange<T: Clone>(&self, items: &[T]) -> Vec<T> {
        self.0.iter().map(|&dim| items[dim].clone()).collect()
    }

    fn place_of(&self, dim: usize) -> usize {
        self.0.iter().position(|&own| own == dim).expect("an order has every dimension")
    }

    fn inverse(&self) -> Permutation {
        Permutation((0..self.0.len()).map(|dim| self.place_of(dim)).collect())
    }

    fn of_type(&self, ty: Type) -> Type {
        ty.with_shape(&self.arrange(ty.shape()))
    }

    fn store(&self, operand: &mut Operand, value: Value) {
        operand.value = value;
        operand.map.results = self.arrange(&operand.map.results);
    }
}

struct LayoutRewriter<'a, 'c> {
    /// For the result of each transposition back, what it reads.
    stored: FxHashMap<Value, (Value, Permutation)>,
    /// The transpositions into the new order.
    copies: Vec<Op>,
    sole_constants: &'a FxHashSet<Op>,
    context: &'a mut Context<'c>,
}

pub(super) fn apply(
    ir: &mut Ir,
    ops: &[Op],
    mut chosen: FxHashMap<Value, Channels>,
    sole_constants: &FxHashSet<Op>,
    context: &mut Context<'_>,
) {
    let mut rewrite = LayoutRewriter { stored: FxHashMap::default(), copies: Vec::new(), sole_constants, context };
    for &op in ops {
        if ir.is_erased(op) {
            continue;
        }
        let order = ir
            .results(op)
            .first()
            .and_then(|result| Some(Permutation::with_last(&chosen.remove(result)?, ir.ty(*result).rank())));
        match order {
            _ if is_tensor_generic(ir, op) => rewrite.generic(ir, op, order),
            Some(order) => rewrite.rearrangement(ir, op, order),
            None => rewrite.query(ir, op),
        }
    }
    // A fill, a broadcast or an elementwise result is then made in the new order.
    for copy in rewrite.copies {
        if !ir.is_erased(copy) {
            absorb_producers(ir, copy, rewrite.context);
        }
    }
}

impl LayoutRewriter<'_, '_> {
    fn generic(&mut self, ir: &mut Ir, op: Op, order: Option<Permutation>) {
        let generic = as_structured(ir, op);
        let (mut inputs, mut outputs) = operands_of(ir, &generic);
        let mut along = None;
        for input in &mut inputs {
            if let Some((value, order)) = self.stored.get(&input.value) {
                order.store(input, *value);
                along = along.or(innermost_loop(&input.map));
            }
        }
        if let Some(order) = &order {
            let start = self.in_order(ir, op, outputs[0].value, order);
            order.store(&mut outputs[0], start);
        } else if along.is_none() {
            return;
        }
        let tuning = Tuning::of(self.context);
        if let Some(dim) = along
            && !has_own_panels(ir, &generic)
        {
            inputs.iter_mut().for_each(|input| self.transpose_weights(ir, op, input, dim, &generic));
        }
        set_operands_of(ir, op, &inputs, &outputs);
        order_loops(ir, op, tuning);
        if let Some(order) = order {
            let result = ir.result(op);
            let uses = ir.uses(ir.result(op)).to_vec();
            ir.set_type(result, ir.ty(outputs[0].value));
            let restored = self.restore(&mut Builder::after(ir, op), result, order);
            uses.into_iter().for_each(|slot| ir.set_operand(slot.op, slot.index as usize, restored));
            self.context.remark(ir.loc(op), || "its result is stored with the channels last".into());
        }
    }

    /// Has a small operand, such as the filters of a depthwise convolution, run along the loop `dim` too.
    fn transpose_weights(&mut self, ir: &mut Ir, op: Op, input: &mut Operand, dim: usize, generic: &Structured) {
        let Some(loops) = input.map.as_projection() else { return };
        let is_reused = (0..generic.loops()).any(|other| !loops.contains(&other));
        if is_reused
            && let Some(at) = loops.iter().position(|&own| own == dim)
            && at + 1 < loops.len()
        {
            let order = Permutation::with_last(&(at..at + 1), loops.len());
            let value = self.in_order(ir, op, input.value, &order);
            order.store(input, value);
        }
    }

    /// A pad, a concatenation, a slice or a reshape.
    fn rearrangement(&mut self, ir: &mut Ir, op: Op, order: Permutation) {
        let ty = order.of_type(ir.ty(ir.result(op)));
        let kind = Tensor::of(ir, op);
        let groups = ir.attr(op, "reassociation").map(views::reassociation).unwrap_or_default();
        let source_order = match kind {
            Some(Tensor::CollapseShape) => Permutation(order.arrange(&groups).concat()),
            Some(Tensor::ExpandShape) => {
                let mut dims: Vec<usize> = (0..groups.len()).collect();
                dims.sort_by_key(|&dim| order.place_of(groups[dim][0]));
                Permutation(dims)
            }
            _ => order.clone(),
        };
        let count = if kind == Some(Tensor::Concat) { ir.operands(op).len() } else { 1 };
        let sources: Vec<Value> =
            (0..count).map(|at| self.in_order(ir, op, ir.operand(op, at), &source_order)).collect();
        let builder = &mut Builder::before(ir, op);
        let value = match kind {
            Some(Tensor::Pad) => {
                let [low, high] =
                    [Pad(op).low_padding(builder), Pad(op).high_padding(builder)].map(|widths| order.arrange(&widths));
                let padding = Pad(op).uniform_value_here(builder).expect("only such a pad is chosen");
                builder.tensor_pad(sources[0], &low, &high, padding)
            }
            Some(Tensor::Concat) => {
                let dim = order.place_of(Concat(op).dim(builder).as_i64().expect("the verifier checked it") as usize);
                Concat::build(builder, &sources, ty, Attr::i64(dim as i64)).result(builder)
            }
            Some(Tensor::ExtractSlice) => {
                let Slice { offsets, sizes, strides } = Slice::of(builder, op);
                let [offsets, sizes, strides] = [offsets, sizes, strides].map(|list| order.arrange(&list));
                builder.extract_slice_as(sources[0], &Slice { offsets, sizes, strides }, ty)
            }
            Some(Tensor::ExpandShape) => {
                let sizes = order.arrange(&ExpandShape(op).result_sizes(builder));
                builder.tensor_expand(sources[0], &renumbered(source_order.arrange(&groups)), &sizes)
            }
            _ => builder.tensor_collapse(sources[0], &renumbered(order.arrange(&groups))),
        };
        builder.set_type(value, ty);
        let restored = self.restore(builder, value, order);
        ir.replace_op(op, &[restored]);
    }

    /// An op that asks for one element or one size.
    fn query(&self, ir: &mut Ir, op: Op) {
        let Some((value, order)) = ir.operands(op).first().and_then(|source| self.stored.get(source)) else { return };
        match Tensor::of(ir, op) {
            Some(Tensor::Extract) => {
                ir.set_operands(op, &[&[*value], &order.arrange(&ir.operands(op)[1..])[..]].concat())
            }
            Some(Tensor::Dim)
                if let Some(dim) = ir.constant_int(ir.operand(op, 1))
                    && (0..order.0.len() as i64).contains(&dim) =>
            {
                let place = Builder::before(ir, op).index(order.place_of(dim as usize) as i64);
                ir.set_operands(op, &[*value, place]);
            }
            _ => {}
        }
    }

    /// `value` in this order, for use by `user`.
    fn in_order(&mut self, ir: &mut Ir, user: Op, value: Value, order: &Permutation) -> Value {
        if let Some(&(stored, _)) = self.stored.get(&value).filter(|stored| stored.1 == *order) {
            return stored;
        }
        let builder = &mut Builder::before(ir, user);
        let is_sole = builder.uses(value).len() == 1
            && builder.defining_op(value).is_some_and(|op| self.sole_constants.contains(&op));
        if let Some(dense) = builder.constant(value).and_then(Attr::as_dense)
            && (is_sole || dense.is_splat())
        {
            return builder.literal(Attr::dense(constants::transpose(dense, &order.0)));
        }
        let empty = empty_like(builder, value, order);
        if empty_origin(builder, value) == Some(value) {
            return empty;
        }
        let copy = transpose(builder, value, empty, order);
        self.copies.push(copy);
        builder.result(copy)
    }

    fn restore(&mut self, builder: &mut Builder<'_>, value: Value, order: Permutation) -> Value {
        let back = order.inverse();
        let empty = empty_like(builder, value, &back);
        let copy = transpose(builder, value, empty, &back);
        self.stored.insert(builder.result(copy), (value, order));
        builder.result(copy)
    }
}

/// Whether `op` is a product in which one operand has loops to itself that the other lacks, and so is laid out anew.
fn has_own_panels(ir: &Ir, op: &Structured) -> bool {
    Contraction::orientations(ir, op)
        .is_some_and(|orientations| orientations.iter().all(|contraction| !contraction.panel_loops(op).is_empty()))
}

/// Groups of these sizes, one after another.
fn renumbered(groups: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    let mut next = 0..;
    groups.iter().map(|group| next.by_ref().take(group.len()).collect()).collect()
}

fn empty_like(builder: &mut Builder<'_>, value: Value, order: &Permutation) -> Value {
    let sizes = builder.tensor_sizes(empty_origin(builder, value).unwrap_or(value));
    builder.tensor_empty_as(&order.arrange(&sizes), order.of_type(builder.ty(value)))
}

fn transpose(builder: &mut Builder<'_>, value: Value, empty: Value, order: &Permutation) -> Op {
    let rank = order.0.len();
    let maps = vec![AffineMap::projection(rank, order.inverse().0), AffineMap::identity(rank)];
    let copy = build_generic(builder, &[value], &[empty], maps, &vec![false; rank], |_, elements| vec![elements[0]]);
    DISJOINT.mark(builder, copy);
    copy
}

/// Puts the parallel loops in the order of the output. A product that may be summed in any order follows its image.
fn order_loops(ir: &mut Ir, op: Op, tuning: Tuning<'_>) {
    let generic = as_structured(ir, op);
    if !is_regular(ir, &generic) {
        return;
    }
    let parallel = generic.output_maps()[0].results.iter().filter_map(|index| index.as_dim());
    let mut summed: Vec<usize> = (0..generic.loops()).filter(|&dim| generic.reductions[dim]).collect();
    if tuning.relaxed
        && let Some(orientations) = Contraction::orientations(ir, &generic)
        && let Some(image) =
            orientations.iter().map(|each| &generic.maps[each.rows.input]).find(|map| map.as_projection().is_none())
    {
        summed.sort_by_key(|&dim| image.results.iter().position(|index| index.uses_dim(dim)));
    }
    renumber_loops(ir, op, &parallel.chain(summed).collect::<Vec<_>>());
}
