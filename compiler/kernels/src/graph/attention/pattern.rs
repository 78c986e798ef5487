//! Looks for a softmax between two products in a traced expression.

use mlirc_dialects::arith::{Arith, CmpF, FloatPredicate, MulF};
use mlirc_dialects::linalg::Structured;
use mlirc_dialects::math::Math;
use mlirc_dialects::vector::CombiningKind;
use mlirc_ir::{AffineExpr, DYNAMIC, Ir, Op, Type, Value};

use super::trace::{Node, NodeId, OuterLoop, Role, Stop, Tracer, loop_position};
use crate::graph::as_structured;
use crate::is_exact;
use crate::structure::Combiner;

const MOST_OUTER_LOOPS: usize = 8;

/// The parts of an attention, as expressions in the loops that `structure/attention.rs` describes.
pub(super) struct Attention {
    pub nodes: Vec<Node>,
    pub outer: Vec<OuterLoop>,
    pub element: Type,
    pub query: NodeId,
    pub key: NodeId,
    pub value: NodeId,
    /// In terms of a `Node::Score`.
    pub logit: NodeId,
    pub is_safe: bool,
    /// A tensor, and the dimension of it, that counts the keys.
    pub key_count: (Value, usize),
}

impl Attention {
    /// `between` are the first product and the ops from there to `second`.
    pub fn of(ir: &Ir, second: &Structured, between: &[Op]) -> Option<Attention> {
        let is_weights = |at: &usize| ir.defining_op(second.inputs[*at]).is_some_and(|op| between.contains(&op));
        let weights: Vec<usize> = (0..second.inputs.len()).filter(is_weights).collect();
        let extents = second.static_extents(ir);
        let is_outer =
            |&dim: &usize| !second.reductions[dim] && weights.iter().any(|&at| second.maps[at].uses_dim(dim));
        let mut outer: Vec<OuterLoop> = (0..second.loops())
            .filter(is_outer)
            .map(|origin| OuterLoop { origin, extent: extents[origin], stride: 1 })
            .collect();
        let has_one_sum = second.reductions.iter().filter(|&&summed| summed).count() == 1;
        let has_plain_output = second.output_maps()[0].as_projection().is_some();
        if !has_one_sum || !has_plain_output || second.loops() != outer.len() + 2 || extents.contains(&0) {
            return None;
        }
        while outer.len() <= MOST_OUTER_LOOPS {
            match Tracer::new(ir, between, &outer).attention(second) {
                Ok(attention) => return Some(attention),
                Err(Stop::Refused) => return None,
                Err(Stop::Split(dim, inner)) => {
                    let whole = outer[dim];
                    let extent = if whole.extent == DYNAMIC { DYNAMIC } else { whole.extent / inner };
                    let outside = OuterLoop { extent, stride: whole.stride * inner, ..whole };
                    outer.splice(dim..=dim, [outside, OuterLoop { extent: inner, ..whole }]);
                }
            }
        }
        None
    }
}

/// The nodes that `roots` are computed from, operands first.
pub(super) fn reachable(nodes: &[Node], roots: &[NodeId]) -> Vec<NodeId> {
    let mut is_needed = vec![false; nodes.len()];
    roots.iter().for_each(|&root| is_needed[root] = true);
    for id in (0..nodes.len()).rev() {
        if is_needed[id]
            && let Node::Apply(_, operands) = &nodes[id]
        {
            operands.iter().for_each(|&operand| is_needed[operand] = true);
        }
    }
    (0..nodes.len()).filter(|&id| is_needed[id]).collect()
}

impl Tracer<'_> {
    fn attention(mut self, second: &Structured) -> Result<Attention, Stop> {
        let ir = self.ir;
        let key_loop = self.key_loop();
        let inner_loop = key_loop + 1;
        let position: Vec<AffineExpr> = (0..second.loops()).map(|dim| self.position_of(second, dim)).collect();
        let [left, right] = factors(ir, second).ok_or(Stop::Refused)?;
        let mut sides = (left, right);
        let mut weight = self.scalar(second, &position, left, Role::Logits)?;
        if self.softmax(weight).is_none() {
            sides = (right, left);
            weight = self.scalar(second, &position, right, Role::Logits)?;
        }
        let (logit, is_safe) = self.softmax(weight).ok_or(Stop::Refused)?;
        let value = self.scalar(second, &position, sides.1, Role::Factor)?;
        self.starts_from_zero(second, &position)?;

        let first = as_structured(ir, self.between[0]);
        let indices = self.sole_score(logit).ok_or(Stop::Refused)?;
        let position = loop_position(ir, &first, &indices, inner_loop)?;
        let [left, right] = factors(ir, &first).ok_or(Stop::Refused)?;
        let mut query = self.scalar(&first, &position, left, Role::Factor)?;
        let mut key = self.scalar(&first, &position, right, Role::Factor)?;
        self.starts_from_zero(&first, &position)?;
        if self.dimension_along(query, key_loop).is_some() {
            std::mem::swap(&mut query, &mut key);
        }

        let element = ir.ty(sides.0);
        let is_plain =
            |&id: &NodeId| !matches!(self.nodes[id], Node::Score(_) | Node::Reduce { .. } | Node::Position(_));
        let suits = [Type::f32(), Type::f64()].contains(&element)
            && ir.ty(left) == element
            && reachable(&self.nodes, &[query, key, value]).iter().all(is_plain)
            && self.dimension_along(query, key_loop).is_none()
            && self.dimension_along(key, inner_loop).is_some()
            && self.dimension_along(value, key_loop).is_some();
        let key_count = self.dimension_along(key, key_loop).filter(|_| suits).ok_or(Stop::Refused)?;
        Ok(Attention {
            outer: self.outer.to_vec(),
            nodes: self.nodes,
            element,
            query,
            key,
            value,
            logit,
            is_safe,
            key_count,
        })
    }

    /// A loop of the second product in the loops of the attention.
    fn position_of(&self, second: &Structured, dim: usize) -> AffineExpr {
        let parts = self.outer.iter().enumerate().filter(|(_, part)| part.origin == dim);
        let sum = parts.map(|(at, part)| AffineExpr::dim(at) * part.stride).reduce(|sum, term| sum + term);
        sum.unwrap_or_else(|| AffineExpr::dim(self.key_loop() + usize::from(!second.reductions[dim])))
    }

    fn starts_from_zero(&mut self, product: &Structured, position: &[AffineExpr]) -> Result<(), Stop> {
        let previous = self.ir.args(product.body)[product.inputs.len()];
        let start = self.scalar(product, position, previous, Role::Factor)?;
        if self.is_positive_zero(start) { Ok(()) } else { Err(Stop::Refused) }
    }

    /// A tensor that `root` reads, and its dimension, whose index is the loop `dim`.
    fn dimension_along(&self, root: NodeId, dim: usize) -> Option<(Value, usize)> {
        reachable(&self.nodes, &[root]).into_iter().find_map(|id| match &self.nodes[id] {
            Node::Load(tensor, indices) => {
                Some((*tensor, indices.iter().position(|index| index.as_dim() == Some(dim))?))
            }
            _ => None,
        })
    }

    /// The indices of the one score that `logit` is an elementwise function of.
    fn sole_score(&self, logit: NodeId) -> Option<Vec<AffineExpr>> {
        let mut found = None;
        for id in reachable(&self.nodes, &[logit]) {
            match &self.nodes[id] {
                Node::Score(indices) if found.is_none() => found = Some(indices.clone()),
                Node::Score(_) | Node::Reduce { .. } => return None,
                _ => {}
            }
        }
        found
    }

    fn number(&self, id: NodeId) -> Option<f64> {
        let Node::Constant(number) = self.nodes[id] else { return None };
        number.as_f64()
    }

    fn is_positive_zero(&self, id: NodeId) -> bool {
        self.number(id).map(f64::to_bits) == Some(0)
    }

    fn truth(&self, id: NodeId) -> Option<bool> {
        let Node::Constant(number) = self.nodes[id] else { return None };
        number.as_bool()
    }

    /// The operands of the node, if it is an `arith` op of this kind.
    fn operands<const N: usize>(&self, id: NodeId, kind: Arith) -> Option<[NodeId; N]> {
        let Node::Apply(op, operands) = &self.nodes[id] else { return None };
        let is_plain = Arith::of(self.ir, *op) == Some(kind) && self.ir.attr(*op, "roundingmode").is_none();
        operands[..].try_into().ok().filter(|_| is_plain)
    }

    /// The argument of the softmax that `weight` is, and whether that is safe.
    fn softmax(&self, weight: NodeId) -> Option<(NodeId, bool)> {
        let Some([condition, chosen, otherwise]) = self.operands(weight, Arith::Select) else {
            return Some((self.plain_softmax(weight)?, false));
        };
        let is_zero_if_true = self.number(chosen) == Some(0.0);
        let (zero, quotient) = if is_zero_if_true { (chosen, otherwise) } else { (otherwise, chosen) };
        let logit = self.plain_softmax(quotient)?;
        (self.is_positive_zero(zero) && self.tests_all_masked(condition, logit)? == is_zero_if_true)
            .then_some((logit, true))
    }

    fn plain_softmax(&self, weight: NodeId) -> Option<NodeId> {
        let [power, total] = self.operands(weight, Arith::DivF).or_else(|| self.times_reciprocal(weight))?;
        let Node::Reduce { kind: CombiningKind::Add, start, term } = self.nodes[total] else { return None };
        let Node::Apply(exp, operands) = &self.nodes[power] else { return None };
        if term != power
            || self.number(start) != Some(0.0)
            || Math::of(self.ir, *exp) != Some(Math::Exp)
            || is_exact(self.ir, *exp)
        {
            return None;
        }
        let [logit, maximum] = self.operands(operands[0], Arith::SubF)?;
        self.is_maximum_of(maximum, logit).then_some(logit)
    }

    /// `a` and `b` of `a * (1 / b)`.
    fn times_reciprocal(&self, id: NodeId) -> Option<[NodeId; 2]> {
        let [left, right] = self.operands(id, Arith::MulF)?;
        [[left, right], [right, left]].into_iter().find_map(|[a, reciprocal]| {
            let [one, b] = self.operands(reciprocal, Arith::DivF)?;
            (self.number(one) == Some(1.0)).then_some([a, b])
        })
    }

    fn is_maximum_of(&self, maximum: NodeId, logit: NodeId) -> bool {
        // JAX takes the maximum with -inf once more.
        if let Some([a, b]) = self.operands(maximum, Arith::MaximumF) {
            let is_neutral = |id| self.number(id) == Some(f64::NEG_INFINITY);
            return is_neutral(a) && self.is_maximum_of(b, logit) || is_neutral(b) && self.is_maximum_of(a, logit);
        }
        let Node::Reduce { kind, start, term } = self.nodes[maximum] else { return false };
        let Node::Constant(start) = self.nodes[start] else { return false };
        let lowest = if start.ty() == Some(Type::f32()) { f64::from(f32::MIN) } else { f64::MIN };
        let is_neutral = start.as_f64().is_some_and(|start| match kind {
            CombiningKind::MaximumF => start <= lowest,
            CombiningKind::MaxNumF => start <= lowest || start.is_nan(),
            _ => false,
        });
        is_neutral && term == logit
    }

    /// `a` of `not a`.
    fn negated(&self, id: NodeId) -> Option<NodeId> {
        let [a, b] = self.operands(id, Arith::XorI)?;
        [[a, b], [b, a]].into_iter().find(|pair| self.truth(pair[1]) == Some(true)).map(|pair| pair[0])
    }

    /// True if `condition` says that all of a row's logits are -inf, and false if it says the opposite.
    fn tests_all_masked(&self, condition: NodeId, logit: NodeId) -> Option<bool> {
        if let Some(opposite) = self.negated(condition) {
            return Some(!self.tests_all_masked(opposite, logit)?);
        }
        let Node::Reduce { kind, start, term } = self.nodes[condition] else { return None };
        let is_all = match kind {
            CombiningKind::And => true,
            CombiningKind::Or => false,
            _ => return None,
        };
        (self.truth(start)? == is_all && self.tests_masked(term, logit)? == is_all).then_some(is_all)
    }

    /// The same for one logit.
    fn tests_masked(&self, condition: NodeId, logit: NodeId) -> Option<bool> {
        if let Some(opposite) = self.negated(condition) {
            return Some(!self.tests_masked(opposite, logit)?);
        }
        let Node::Apply(op, operands) = &self.nodes[condition] else { return None };
        let predicate = FloatPredicate::from_attr(CmpF::of(self.ir, *op)?.predicate(self.ir));
        let is_logit = operands[0] == logit || self.operands(operands[0], Arith::ExtF) == Some([logit]);
        match predicate {
            _ if !is_logit || self.number(operands[1]) != Some(f64::NEG_INFINITY) => None,
            FloatPredicate::Oeq => Some(true),
            FloatPredicate::Une => Some(false),
            _ => None,
        }
    }
}

/// The two sides of the product in the body of a contraction on floats.
fn factors(ir: &Ir, product: &Structured) -> Option<[Value; 2]> {
    let &[yielded] = product.yielded(ir) else { return None };
    let term = Combiner::of(ir, ir.args(product.body)[product.inputs.len()], yielded)?.term;
    ir.operands(MulF::defining(ir, term)?.0).try_into().ok()
}
