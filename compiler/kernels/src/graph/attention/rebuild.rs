//! Builds the kernel of an attention, in the form of `structure/attention.rs`.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{FloatPredicate, IntPredicate, MaximumF};
use mlirc_dialects::internal::DISJOINT;
use mlirc_dialects::linalg::{KernelKind, Structured, build_generic};
use mlirc_dialects::math::Exp;
use mlirc_dialects::tensor::TensorBuild;
use mlirc_ir::{AffineMap, Builder, FxHashMap, Ir, Mapping, Mixed, Op, Type, Value};

use super::pattern::{Attention, reachable};
use super::trace::{Node, NodeId};
use crate::graph::edit::{empty_origin, position_value};
use crate::graph::kernels::wrap_in_kernel;
use crate::graph::{as_structured, is_tensor_generic};

/// A tensor, with the map through which an op reads or writes it.
type Indexed = (Value, AffineMap);

pub(super) fn replace(ir: &mut Ir, second: &Structured, attention: &Attention) {
    let written = second.output_maps()[0].as_projection().expect("the pattern checked it");
    let (last, order) = transposition_of(ir, ir.result(second.op)).unwrap_or((second.op, (0..written.len()).collect()));
    let key_loop = attention.outer.len();
    let mut builder = Builder::before(ir, second.op);

    // The sizes of the outer loops, the keys and the columns, and the loops of each dimension of the result.
    let output = empty_origin(&builder, second.outputs[0]).unwrap_or(second.outputs[0]);
    let mut sizes = vec![builder.tensor_dim(attention.key_count.0, attention.key_count.1); key_loop + 2];
    let mut loops: Vec<Vec<usize>> = Vec::new();
    for &dim in &order {
        let whole = builder.tensor_dim(output, dim);
        let mut parts: Vec<usize> = (0..key_loop).filter(|&at| attention.outer[at].origin == written[dim]).collect();
        for &at in &parts {
            let part = attention.outer[at];
            sizes[at] = if part.extent >= 0 {
                part.extent.into()
            } else {
                let whole = builder.materialize(whole);
                let stride = builder.index(part.stride);
                builder.divsi(whole, stride).into()
            };
        }
        if parts.is_empty() {
            parts.push(key_loop + 1);
            sizes[key_loop + 1] = whole;
        }
        loops.push(parts);
    }

    let mut stages = StageBuilder { attention, sizes, ops: Vec::new() };
    let result = stages.build(&mut builder, &loops.concat());
    let mut dims = 0..;
    let groups: Vec<Vec<usize>> = loops.iter().map(|parts| dims.by_ref().take(parts.len()).collect()).collect();
    let result =
        if groups.iter().any(|group| group.len() > 1) { builder.tensor_collapse(result, &groups) } else { result };
    let ty = builder.ty(builder.result(last));
    let result = builder.tensor_cast(result, ty);
    ir.replace_op(last, &[result]);
    if last != second.op {
        ir.erase(second.op);
    }
    wrap_in_kernel(ir, &stages.ops, KernelKind::Attention, None);
}

/// The only user of `value`, if it is a transpose, and the dimension of `value` that each of its own comes from.
fn transposition_of(ir: &Ir, value: Value) -> Option<(Op, Vec<usize>)> {
    let &[slot] = ir.uses(value) else { return None };
    if !is_tensor_generic(ir, slot.op) {
        return None;
    }
    let user = as_structured(ir, slot.op);
    let [read, written] = &user.maps[..] else { return None };
    let only_moves =
        user.inputs == [value] && ir.ops(user.body).count() == 1 && user.yielded(ir) == &ir.args(user.body)[..1];
    if !only_moves || !read.is_permutation() || !written.is_permutation() {
        return None;
    }
    let order = written.results.iter().map(|index| read.results.iter().position(|own| own == index));
    Some((user.op, order.collect::<Option<_>>()?))
}

struct StageBuilder<'a> {
    attention: &'a Attention,
    /// Of the outer loops, the keys and the columns.
    sizes: Vec<Mixed>,
    ops: Vec<Op>,
}

impl StageBuilder<'_> {
    /// `result_loops` index the result.
    fn build(&mut self, builder: &mut Builder<'_>, result_loops: &[usize]) -> Value {
        let attention = self.attention;
        let element = attention.element;
        let key_loop = attention.outer.len();
        let by_key: Vec<usize> = (0..=key_loop).collect();
        let by_row = &by_key[..key_loop];
        let each_key = |tensor: Value| (tensor, AffineMap::identity(key_loop + 1));
        let each_row = |tensor: Value| (tensor, AffineMap::projection(key_loop + 1, 0..key_loop));
        let multiply_add = |builder: &mut Builder<'_>, a: Value, b: Value, sum: Value| {
            let product = builder.mulf(a, b);
            builder.addf(sum, product)
        };

        let factors = Expression::of(builder, attention, &[attention.query, attention.key], key_loop + 2);
        let scores = self.stage(builder, &factors.inputs, &by_key, Some(0.0), |builder, arguments| {
            let values = factors.evaluate(builder, arguments, None);
            multiply_add(builder, values[&attention.query], values[&attention.key], arguments[arguments.len() - 1])
        });
        let logit = Expression::of(builder, attention, &[attention.logit], key_loop + 1);
        let inputs = [&[each_key(scores)], &logit.inputs[..]].concat();
        let logits = self.stage(builder, &inputs, &by_key, None, |builder, arguments| {
            logit.evaluate(builder, &arguments[1..], Some(arguments[0]))[&attention.logit]
        });
        let maximum =
            self.stage(builder, &[each_key(logits)], by_row, Some(f64::NEG_INFINITY), |builder, arguments| {
                builder.binary(MaximumF::def(), arguments[0], arguments[1])
            });
        let powers =
            self.stage(builder, &[each_key(logits), each_row(maximum)], &by_key, None, |builder, arguments| {
                let difference = builder.subf(arguments[0], arguments[1]);
                builder.unary(Exp::def(), difference)
            });
        let total = self.stage(builder, &[each_key(powers)], by_row, Some(0.0), |builder, arguments| {
            builder.addf(arguments[0], arguments[1])
        });
        let mut inputs = vec![each_key(powers), each_row(total)];
        inputs.extend(attention.is_safe.then(|| each_row(maximum)));
        let weights = self.stage(builder, &inputs, &by_key, None, |builder, arguments| {
            let quotient = builder.divf(arguments[0], arguments[1]);
            if !attention.is_safe {
                return quotient;
            }
            let [masked, zero] = [f64::NEG_INFINITY, 0.0].map(|number| builder.float(number, element));
            let is_all_masked = builder.cmpf(FloatPredicate::Oeq, arguments[2], masked);
            builder.select(is_all_masked, zero, quotient)
        });
        let value = Expression::of(builder, attention, &[attention.value], key_loop + 2);
        let inputs = [&[(weights, AffineMap::projection(key_loop + 2, 0..=key_loop))], &value.inputs[..]].concat();
        self.stage(builder, &inputs, result_loops, Some(0.0), |builder, arguments| {
            let value = value.evaluate(builder, &arguments[1..], None)[&attention.value];
            multiply_add(builder, arguments[0], value, arguments[arguments.len() - 1])
        })
    }

    /// A generic that writes a new tensor along the loops `written`. If there are others, it reduces from `start`.
    fn stage(
        &mut self,
        builder: &mut Builder<'_>,
        inputs: &[Indexed],
        written: &[usize],
        start: Option<f64>,
        body: impl FnOnce(&mut Builder<'_>, &[Value]) -> Value,
    ) -> Value {
        let element = self.attention.element;
        let sizes: Vec<Mixed> = written.iter().map(|&dim| self.sizes[dim]).collect();
        let mut output = builder.tensor_empty(&sizes, element);
        if let Some(start) = start {
            let start = builder.float(start, element);
            let rank = written.len();
            let fill =
                build_generic(builder, &[], &[output], vec![AffineMap::identity(rank)], &vec![false; rank], |_, _| {
                    vec![start]
                });
            output = builder.result(fill);
        }
        let loops = inputs[0].1.dims;
        let (tensors, mut maps): (Vec<Value>, Vec<AffineMap>) = inputs.iter().cloned().unzip();
        maps.push(AffineMap::projection(loops, written.iter().copied()));
        let reductions: Vec<bool> = (0..loops).map(|dim| !written.contains(&dim)).collect();
        let op = build_generic(builder, &tensors, &[output], maps, &reductions, |builder, arguments| {
            vec![body(builder, arguments)]
        });
        self.ops.push(op);
        builder.result(op)
    }
}

/// Traced nodes, as the inputs and the body of a generic.
struct Expression<'a> {
    nodes: &'a [Node],
    needed: Vec<NodeId>,
    inputs: Vec<Indexed>,
    loops: usize,
}

impl<'a> Expression<'a> {
    fn of(builder: &mut Builder<'_>, attention: &'a Attention, roots: &[NodeId], loops: usize) -> Self {
        let needed = reachable(&attention.nodes, roots);
        let mut inputs = Vec::new();
        for &id in &needed {
            if let Node::Load(tensor, indices) = &attention.nodes[id] {
                let is_boolean = builder.ty(*tensor).element() == Type::i1();
                let tensor = if is_boolean { widened(builder, *tensor) } else { *tensor };
                inputs.push((tensor, AffineMap::new(loops, 0, indices.clone())));
            }
        }
        Expression { nodes: &attention.nodes, needed, inputs, loops }
    }

    /// `arguments` start with an element of each input.
    fn evaluate(
        &self,
        builder: &mut Builder<'_>,
        arguments: &[Value],
        score: Option<Value>,
    ) -> FxHashMap<NodeId, Value> {
        let mut arguments = arguments.iter().copied();
        let mut values = FxHashMap::default();
        for &id in &self.needed {
            let value = match &self.nodes[id] {
                Node::Constant(number) => builder.literal(*number),
                Node::Scalar(value) => *value,
                Node::Position(index) => position_value(builder, *index, self.loops),
                Node::Score(_) => score.expect("only the logits read a score"),
                Node::Load(tensor, _) => {
                    let loaded = arguments.next().expect("each load has an input");
                    if builder.ty(*tensor).element() == Type::i1() {
                        let zero = builder.zero(Type::i32());
                        builder.cmpi(IntPredicate::Ne, loaded, zero)
                    } else {
                        loaded
                    }
                }
                Node::Apply(op, operands) => {
                    let operands: Vec<Value> = operands.iter().map(|operand| values[operand]).collect();
                    let copy = builder.clone_op(*op, &mut Mapping::default());
                    builder.set_operands(copy, &operands);
                    builder.result(copy)
                }
                Node::Reduce { .. } => unreachable!("the pattern leaves no reduction in its parts"),
            };
            values.insert(id, value);
        }
        values
    }
}

/// A tensor of `i1` as one of `i32`, which vectors can load and transpose.
fn widened(builder: &mut Builder<'_>, mask: Value) -> Value {
    let sizes = builder.tensor_sizes(mask);
    let empty = builder.tensor_empty(&sizes, Type::i32());
    let maps = vec![AffineMap::identity(sizes.len()); 2];
    let op = build_generic(builder, &[mask], &[empty], maps, &vec![false; sizes.len()], |builder, arguments| {
        vec![builder.convert(arguments[0], Type::i32(), false)]
    });
    DISJOINT.mark(builder, op);
    builder.result(op)
}
