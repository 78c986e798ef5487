//! Reads a graph of generics and reshapes as one expression for a single element, in the loops of an attention.
//!
//! Equal expressions get the same number, so a value that fusion has copied into several ops is one node again.

use mlirc_dialects::arith::Arith;
use mlirc_dialects::linalg::{Index, Structured};
use mlirc_dialects::tensor::{Cast, CollapseShape, ExpandShape};
use mlirc_dialects::vector::CombiningKind;
use mlirc_dialects::views::reassociation;
use mlirc_ir::{AffineExpr, Attr, DYNAMIC, FxHashMap, Ir, Op, Value, traits};

use crate::graph::reshapes::producer_of;
use crate::structure::{Combiner, fill_value, is_broadcast, is_regular, static_product};

const MOST_NODES: usize = 512;
/// A mask is computed again for each head if it takes so few generics in a row, each with so few ops.
const MOST_MASK_DEPTH: usize = 3;
const MOST_MASK_OPS: usize = 12;

pub(super) type NodeId = usize;

#[derive(Clone, PartialEq)]
pub(super) enum Node {
    Constant(Attr),
    /// A scalar from outside the ops.
    Scalar(Value),
    Load(Value, Vec<AffineExpr>),
    Position(AffineExpr),
    /// An element of the first product.
    Score(Vec<AffineExpr>),
    /// An op like this one, on other operands.
    Apply(Op, Vec<NodeId>),
    /// A reduction over the keys.
    Reduce {
        kind: CombiningKind,
        start: NodeId,
        term: NodeId,
    },
}

/// A part of a loop of the second product. A loop has several if an operand has its dimension in several.
#[derive(Clone, Copy)]
pub(super) struct OuterLoop {
    pub origin: usize,
    pub extent: i64,
    /// The iterations of `origin` in one of this.
    pub stride: i64,
}

pub(super) enum Stop {
    Refused,
    /// The trace can go on if this outer loop is split, with so many iterations in its inner part.
    Split(usize, i64),
}

/// Decides which producers are read through, beside the ops between the products.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    /// Masks that are computed from positions.
    Logits,
    /// Transposes, broadcasts, widenings and scales.
    Factor,
}

pub(super) struct Tracer<'a> {
    pub ir: &'a Ir,
    /// The first product, and then the ops that depend on it.
    pub between: &'a [Op],
    pub outer: &'a [OuterLoop],
    pub nodes: Vec<Node>,
    known: FxHashMap<(Value, Vec<AffineExpr>, Role), NodeId>,
}

/// Whether `op` gives the elements of its first operand, in their order.
pub(super) fn is_view(ir: &Ir, op: Op) -> bool {
    ExpandShape::of(ir, op).is_some() || CollapseShape::of(ir, op).is_some() || Cast::of(ir, op).is_some()
}

/// `value` and what it is a view of, nearest first.
fn view_chain(ir: &Ir, value: Value) -> impl Iterator<Item = Value> {
    std::iter::successors(Some(value), |&value| {
        ir.defining_op(value).filter(|&op| is_view(ir, op)).map(|op| ir.operand(op, 0))
    })
}

fn elementwise_producer(ir: &Ir, value: Value) -> Option<Structured> {
    producer_of(ir, view_chain(ir, value).last()?).filter(|producer| !producer.reductions.contains(&true))
}

fn computing_ops(ir: &Ir, op: &Structured) -> Vec<Op> {
    ir.ops(op.body).filter(|&inner| !ir.has_trait(inner, traits::CONSTANT | traits::TERMINATOR)).collect()
}

/// Whether `value` is a little arithmetic on positions and vectors.
fn is_computed_mask(ir: &Ir, value: Value, depth: usize) -> bool {
    let Some(producer) = elementwise_producer(ir, value).filter(|_| depth > 0) else { return false };
    let ops = computing_ops(ir, &producer);
    let is_vector = |input: Value| !ir.ty(input).is_shaped() || long_dimensions(ir, input) <= 1;
    long_dimensions(ir, value) > 1
        && ops.len() <= MOST_MASK_OPS
        && ops.iter().all(|&op| ir.has_trait(op, traits::PURE) && ir.def(op).dialect() != "math")
        && producer.inputs.iter().all(|&input| is_vector(input) || is_computed_mask(ir, input, depth - 1))
}

fn long_dimensions(ir: &Ir, tensor: Value) -> usize {
    ir.ty(tensor).shape().iter().filter(|&&size| size != 1).count()
}

/// Whether `value` is better made from its one source as it is read than stored.
fn is_light_factor(ir: &Ir, value: Value) -> bool {
    let Some(producer) = elementwise_producer(ir, value) else { return false };
    let ops = computing_ops(ir, &producer);
    let is_light = producer.inputs.len() == 1
        && ops.len() <= 2
        && ops.iter().all(|&op| matches!(Arith::of(ir, op), Some(Arith::MulF | Arith::ExtF)));
    is_broadcast(ir, &producer) || (is_light && view_chain(ir, value).all(|value| ir.uses(value).len() == 1))
}

impl<'a> Tracer<'a> {
    pub fn new(ir: &'a Ir, between: &'a [Op], outer: &'a [OuterLoop]) -> Self {
        Tracer { ir, between, outer, nodes: Vec::new(), known: FxHashMap::default() }
    }

    pub fn key_loop(&self) -> usize {
        self.outer.len()
    }

    fn intern(&mut self, node: Node) -> Result<NodeId, Stop> {
        let ir = self.ir;
        let is_same = |other: &Node| match (other, &node) {
            (Node::Apply(a, a_operands), Node::Apply(b, b_operands)) => {
                a_operands == b_operands
                    && ir.def(*a).name == ir.def(*b).name
                    && ir.attrs(*a) == ir.attrs(*b)
                    && ir.result_types(*a) == ir.result_types(*b)
            }
            _ => *other == node,
        };
        if let Some(id) = self.nodes.iter().position(is_same) {
            return Ok(id);
        }
        if self.nodes.len() == MOST_NODES {
            return Err(Stop::Refused);
        }
        self.nodes.push(node);
        Ok(self.nodes.len() - 1)
    }

    /// `value`, of the body of `op`, when the loops of `op` are at `position`.
    pub fn scalar(
        &mut self,
        op: &Structured,
        position: &[AffineExpr],
        value: Value,
        role: Role,
    ) -> Result<NodeId, Stop> {
        let ir = self.ir;
        let key = (value, position.to_vec(), role);
        if let Some(&id) = self.known.get(&key) {
            return Ok(id);
        }
        let id = if let Some(at) = ir.args(op.body).iter().position(|&argument| argument == value) {
            let operand = ir.operand(op.op, at);
            if !ir.ty(operand).is_shaped() {
                return self.scalar(op, position, operand, role);
            }
            // A slice or a window would leave the lengths of the loops untied to the operand's sizes.
            let is_whole = |(index, &size): (&AffineExpr, &i64)| {
                index.as_dim().is_some() || size == 1 && index.as_const() == Some(0)
            };
            if !ir.ty(operand).is_tensor() || !op.maps[at].results.iter().zip(ir.ty(operand).shape()).all(is_whole) {
                return Err(Stop::Refused);
            }
            let indices: Vec<_> = op.maps[at].results.iter().map(|index| index.substitute(position, &[])).collect();
            self.element(operand, &indices, role)?
        } else if let Some(number) = ir.constant(value) {
            self.intern(Node::Constant(number))?
        } else if !ir.is_defined_inside(value, op.op) {
            self.intern(Node::Scalar(value))?
        } else {
            let inner = ir.defining_op(value).filter(|&inner| ir.results(inner).len() == 1).ok_or(Stop::Refused)?;
            let node = if let Some(index) = Index::of(ir, inner) {
                Node::Position(position[index.position(ir)])
            } else {
                let operands = ir.operands(inner).iter().map(|&operand| self.scalar(op, position, operand, role));
                Node::Apply(inner, operands.collect::<Result<_, _>>()?)
            };
            self.intern(node)?
        };
        self.known.insert(key, id);
        Ok(id)
    }

    fn element(&mut self, tensor: Value, indices: &[AffineExpr], role: Role) -> Result<NodeId, Stop> {
        let ir = self.ir;
        match ir.defining_op(tensor) {
            Some(op) if op == self.between[0] => return self.intern(Node::Score(indices.to_vec())),
            Some(op) if self.between.contains(&op) => return self.computed(op, indices, role),
            _ => {}
        }
        if let Some(number) = ir.constant(tensor).and_then(Attr::splat_value) {
            return self.intern(Node::Constant(number));
        }
        let is_fill = elementwise_producer(ir, tensor).is_some_and(|producer| fill_value(ir, &producer).is_some());
        let is_read_through = match role {
            Role::Logits => is_computed_mask(ir, tensor, MOST_MASK_DEPTH),
            Role::Factor => is_light_factor(ir, tensor),
        };
        if let Some(op) = ir.defining_op(tensor).filter(|_| is_fill || is_read_through) {
            match self.computed(op, indices, role) {
                Err(Stop::Refused) => {}
                outcome => return outcome,
            }
        }
        self.intern(Node::Load(tensor, indices.to_vec()))
    }

    /// An element of the result of `op`, a view or a generic.
    fn computed(&mut self, op: Op, indices: &[AffineExpr], role: Role) -> Result<NodeId, Stop> {
        let ir = self.ir;
        if is_view(ir, op) {
            let indices = self.source_indices(op, indices)?;
            return self.element(ir.operand(op, 0), &indices, role);
        }
        let generic = producer_of(ir, ir.results(op)[0]).ok_or(Stop::Refused)?;
        let key = self.key_loop();
        let position = loop_position(ir, &generic, indices, key)?;
        let yielded = generic.yielded(ir)[0];
        if !generic.reductions.contains(&true) {
            return self.scalar(&generic, &position, yielded, role);
        }
        if indices.iter().any(|index| index.uses_dim(key)) {
            return Err(Stop::Refused);
        }
        let previous = ir.args(generic.body)[generic.inputs.len()];
        let combiner = Combiner::of(ir, previous, yielded).ok_or(Stop::Refused)?;
        let start = self.scalar(&generic, &position, previous, role)?;
        let term = self.scalar(&generic, &position, combiner.term, role)?;
        self.intern(Node::Reduce { kind: combiner.kind, start, term })
    }

    /// Where the element at `indices` of a view is in its source. Only outer loops may be merged or split.
    fn source_indices(&self, view: Op, indices: &[AffineExpr]) -> Result<Vec<AffineExpr>, Stop> {
        let ir = self.ir;
        let Some(groups) = ir.attr(view, "reassociation").map(reassociation) else { return Ok(indices.to_vec()) };
        let source = ir.ty(ir.operand(view, 0)).shape();
        let mut result = vec![AffineExpr::constant(0); source.len()];
        let is_expansion = ExpandShape::of(ir, view).is_some();
        let fine = if is_expansion { ir.ty(ir.result(view)).shape() } else { source };
        for (coarse, mut group) in groups.into_iter().enumerate() {
            group.retain(|&dim| fine[dim] != 1);
            match group[..] {
                [] => {}
                [dim] if is_expansion => result[coarse] = indices[dim],
                [dim] => result[dim] = indices[coarse],
                _ => {
                    let stride = |at: usize| {
                        static_product(group[at + 1..].iter().map(|&dim| fine[dim])).filter(|&stride| stride > 0)
                    };
                    let strides: Vec<i64> = (0..group.len()).map(stride).collect::<Option<_>>().ok_or(Stop::Refused)?;
                    if is_expansion {
                        let terms = group.iter().zip(strides).map(|(&dim, stride)| indices[dim] * stride);
                        let sum = terms.fold(AffineExpr::constant(0), |sum, term| sum + term);
                        result[coarse] = self.digits(sum, &[1])?[0];
                    } else {
                        for (&dim, digit) in group.iter().zip(self.digits(indices[coarse], &strides)?) {
                            result[dim] = digit;
                        }
                    }
                }
            }
        }
        Ok(result)
    }

    /// `index`, a sum of outer loops, as digits with these `strides`, which fall to 1. Each loop goes to one digit.
    fn digits(&self, index: AffineExpr, strides: &[i64]) -> Result<Vec<AffineExpr>, Stop> {
        let linear = index.linear(self.outer.len(), 0).filter(|linear| linear.constant == 0).ok_or(Stop::Refused)?;
        let mut digits = vec![AffineExpr::constant(0); strides.len()];
        let mut reach = vec![0i64; strides.len()];
        for (dim, &step) in linear.coefficients.iter().enumerate().filter(|term| *term.1 != 0) {
            let at = strides.iter().position(|&stride| step >= stride).ok_or(Stop::Refused)?;
            if step % strides[at] != 0 {
                return Err(Stop::Refused);
            }
            digits[at] = digits[at] + AffineExpr::dim(dim) * (step / strides[at]);
            let Some(&limit) = strides[..at].last() else { continue };
            let extent = self.outer[dim].extent;
            if extent == DYNAMIC || extent.saturating_mul(step) > limit {
                let is_even = limit % step == 0 && (extent == DYNAMIC || extent % (limit / step) == 0);
                return Err(if is_even { Stop::Split(dim, limit / step) } else { Stop::Refused });
            }
            reach[at] += (extent - 1) * step;
            if reach[at] >= limit {
                return Err(Stop::Refused);
            }
        }
        Ok(digits)
    }
}

/// The loops of `op` as it writes the element at `indices`. Its reduction, if it has one, is the loop `reduction`.
pub(super) fn loop_position(
    ir: &Ir,
    op: &Structured,
    indices: &[AffineExpr],
    reduction: usize,
) -> Result<Vec<AffineExpr>, Stop> {
    let written = op.output_maps()[0].as_projection().ok_or(Stop::Refused)?;
    if !is_regular(ir, op) || op.loops() > written.len() + 1 {
        return Err(Stop::Refused);
    }
    let mut position = vec![AffineExpr::dim(reduction); op.loops()];
    for (dim, &index) in written.into_iter().zip(indices) {
        position[dim] = index;
    }
    Ok(position)
}
