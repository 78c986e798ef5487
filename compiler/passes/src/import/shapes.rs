//! Lowers the `shape` dialect. A shape becomes a `tensor<?xindex>`, a size an `index`, and a witness an
//! `i1`; a constraint is checked where it stands.
//!
//! A `shape.assuming` that yields tensors stays a region, with a witness that passes. Bufferization gives its results the
//! types of the buffers that it yields, and [`inline_assuming`] then dissolves it. One that stands between
//! ops that could be fused is dissolved at once.

use mlirc_dialects::arith::{self, IntPredicate};
use mlirc_dialects::linalg::Destination;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::shape::{self, Shape};
use mlirc_dialects::tensor::{self, TensorBuild};
use mlirc_dialects::views::Slice;
use mlirc_dialects::{Build, cf, memref, vector};
use mlirc_ir::{Attr, Builder, DYNAMIC, FxHashMap, Ir, Mixed, Op, Result, Type, TypeKind, Value, traits};
use mlirc_transform::Context;

use super::build::{extents, fold, length, product, take_block, take_body};
use super::{become_func_op, retype};

pub fn lower_shapes(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let ops = ir.walk(root);
    let paired = pairs(ir, &ops)?;
    ops.iter().for_each(|&op| retype(ir, op, lowered));
    for &op in &ops {
        match Shape::of(ir, op) {
            None | Some(Shape::Yield | Shape::AssumingYield | Shape::WithShape) => {}
            Some(Shape::Func | Shape::Return) => become_func_op(ir, op),
            Some(Shape::Assuming) => lower_assuming(&mut Builder::before(ir, op), op, context.options.opt_level),
            Some(Shape::FunctionLibrary) => {
                return Err(ir
                    .error(op, "serves only upstream's shape inference, and cannot be built")
                    .help("remove it from the file"));
            }
            Some(kind) => {
                let mut builder = Builder::before(ir, op);
                let values = lower_op(&mut builder, op, kind, paired.get(&op).copied());
                let values: Vec<Value> = values
                    .into_iter()
                    .zip(builder.result_types(op))
                    .map(|(value, ty)| builder.tensor_cast(value, ty))
                    .collect();
                ir.replace_op(op, &values);
            }
        }
    }
    for pair in ops.into_iter().filter(|&op| shape::WithShape::of(ir, op).is_some()).collect::<Vec<_>>() {
        ir.erase(pair);
    }
    Ok(())
}

fn lower_assuming(builder: &mut Builder<'_>, op: Op, opt_level: u8) {
    let witness = builder.operand(op, 0);
    if builder.constant_int(witness).is_none_or(|passing| passing == 0) {
        require(builder, witness, Attr::string("a constraint that is assumed does not hold"));
    }
    let yields_tensor = builder.result_types(op).iter().any(|ty| ty.is_tensor());
    // The body of a structured op is for scalars, and the kernel compiler takes no regions there.
    let is_in_control_flow = builder
        .ancestors(op)
        .take_while(|&outer| !builder.has_trait(outer, traits::FUNCTION))
        .all(|outer| builder.def(outer).region_branch.is_some());
    let hinders_fusion = opt_level >= 2 && separates_fusible_ops(builder, op);
    if yields_tensor && is_in_control_flow && !hinders_fusion {
        let passing = shape::ConstWitness::build(builder, shape::witness_type(), Attr::bool(true)).result(builder);
        builder.set_operand(op, 0, passing);
    } else {
        inline_region(builder, op);
    }
}

/// Whether a tensor enters the region from an op that fusion takes, or leaves it for one.
fn separates_fusible_ops(ir: &Ir, assuming: Op) -> bool {
    let is_fusible = |op: Op| {
        let is_reshape =
            matches!(tensor::Tensor::of(ir, op), Some(tensor::Tensor::ExpandShape | tensor::Tensor::CollapseShape));
        is_reshape || Destination::of(ir, op).is_some() || ir.has_trait(op, traits::ELEMENTWISE)
    };
    let is_tensor = |value: &Value| ir.ty(*value).is_tensor();
    let mut producers = ir.captures(assuming).into_iter().filter(is_tensor).filter_map(|value| ir.defining_op(value));
    let mut uses = ir.results(assuming).iter().copied().filter(is_tensor).flat_map(|result| ir.uses(result));
    producers.any(is_fusible) || uses.any(|slot| is_fusible(slot.op))
}

/// Removes the `shape.assuming` ops that [`lower_shapes`] left, and their witnesses.
pub fn inline_assuming(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    let ops = ir.walk(root);
    for &op in &ops {
        if shape::Assuming::of(ir, op).is_some() && has_passing_witness(ir, op) {
            inline_region(&mut Builder::before(ir, op), op);
        }
    }
    for op in ops {
        if !ir.is_erased(op) && shape::ConstWitness::of(ir, op).is_some() && !ir.is_used(ir.result(op)) {
            ir.erase(op);
        }
    }
    Ok(())
}

fn has_passing_witness(ir: &Ir, assuming: Op) -> bool {
    let witness = shape::ConstWitness::defining(ir, ir.operand(assuming, 0));
    witness.is_some_and(|witness| witness.passing(ir).as_bool() == Some(true))
}

fn inline_region(builder: &mut Builder<'_>, assuming: Op) {
    let yielded = take_block(builder, builder.body(assuming), &[]);
    let types = builder.result_types(assuming);
    let results: Vec<Value> =
        yielded.into_iter().zip(types).map(|(value, ty)| builder.tensor_cast(value, ty)).collect();
    builder.replace_op(assuming, &results);
}

fn lowered(ty: Type) -> Type {
    match ty.kind() {
        TypeKind::Named("shape.shape", _) => Type::tensor(&[DYNAMIC], Type::index()),
        TypeKind::Named("shape.size", _) => Type::index(),
        TypeKind::Named("shape.witness", _) => Type::i1(),
        _ => ty,
    }
}

/// For each op that takes a `!shape.value_shape`, the op that made it. That type does not say what it
/// holds, so it cannot exist at run time.
fn pairs(ir: &Ir, ops: &[Op]) -> Result<FxHashMap<Op, shape::WithShape>> {
    let mut pairs = FxHashMap::default();
    let pair_type = shape::value_shape_type();
    for &op in ops {
        for &value in ir.operands(op).iter().filter(|&&value| ir.ty(value) == pair_type) {
            let is_reader = matches!(
                Shape::of(ir, op),
                Some(Shape::ShapeOf | Shape::ValueOf | Shape::ValueAsShape | Shape::WithShape)
            );
            let pair = if is_reader { shape::WithShape::defining(ir, value) } else { None };
            let Some(pair) = pair else {
                return Err(ir.error(op, "can take a !shape.value_shape only straight from a 'shape.with_shape'"));
            };
            pairs.insert(op, pair);
        }
    }
    Ok(pairs)
}

fn paired_value(ir: &Ir, pair: shape::WithShape) -> Value {
    let chain = std::iter::successors(Some(pair), |pair| shape::WithShape::defining(ir, pair.value(ir)));
    chain.last().unwrap_or(pair).value(ir)
}

fn lower_op(builder: &mut Builder<'_>, op: Op, kind: Shape, pair: Option<shape::WithShape>) -> Vec<Value> {
    let mut operands = builder.operands(op).to_vec();
    if let Some(pair) = pair {
        operands[0] = if kind == Shape::ShapeOf { pair.shape(builder) } else { paired_value(builder, pair) };
    }
    vec![match kind {
        Shape::Add => builder.addi(operands[0], operands[1]),
        Shape::Mul => builder.muli(operands[0], operands[1]),
        Shape::Div => builder.binary(arith::FloorDivSI::def(), operands[0], operands[1]),
        Shape::Max => pairwise(builder, &operands, |builder, a, b| builder.maxsi(a, b)),
        Shape::Min => pairwise(builder, &operands, |builder, a, b| builder.minsi(a, b)),
        Shape::Meet => {
            let is_equal = all_equal(builder, &operands);
            require(builder, is_equal, builder.attr(op, "error").unwrap_or_else(|| Attr::string("the shapes differ")));
            operands[0]
        }
        Shape::Broadcast => broadcast(builder, &operands),
        Shape::ShapeOf if pair.is_none() => shape_of(builder, operands[0]),
        Shape::AnyOf
        | Shape::FromExtentTensor
        | Shape::ToExtentTensor
        | Shape::IndexToSize
        | Shape::SizeToIndex
        | Shape::ShapeOf
        | Shape::ValueOf => operands[0],
        Shape::ConstShape => builder.literal(shape::ConstShape(op).shape(builder)),
        Shape::ConstSize => builder.literal(shape::ConstSize(op).value(builder)),
        Shape::ConstWitness => builder.literal(shape::ConstWitness(op).passing(builder)),
        Shape::ShapeEq => all_equal(builder, &operands),
        Shape::IsBroadcastable => is_broadcastable(builder, &operands),
        Shape::FromExtents => list(builder, &operands),
        Shape::Rank => length(builder, operands[0]),
        Shape::NumElements => product(builder, operands[0]),
        Shape::Dim => size_of(builder, operands[0], operands[1]),
        Shape::GetExtent => builder.tensor_extract(operands[0], &operands[1..]),
        Shape::ValueAsShape => {
            let count = length(builder, operands[0]);
            extents(builder, count, |builder, at| {
                let extent = builder.tensor_extract(operands[0], &[at]);
                builder.convert(extent, Type::index(), true)
            })
        }
        Shape::DebugPrint => print(builder, operands[0]),
        Shape::SplitAt => return split_at(builder, operands[0], operands[1]),
        Shape::Concat => {
            tensor::Concat::build(builder, &operands, lowered(shape::shape_type()), Attr::i64(0)).result(builder)
        }
        Shape::Reduce => {
            let count = length(builder, operands[0]);
            let zero = builder.index(0);
            let one = builder.index(1);
            return builder.for_loop(zero, count, one, &operands[1..], |builder, at, carried| {
                let extent = builder.tensor_extract(operands[0], &[at]);
                take_body(builder, op, &[&[at, extent], carried].concat())
            });
        }
        Shape::AssumingAll => operands[1..].iter().fold(operands[0], |all, &witness| builder.andi(all, witness)),
        Shape::CstrBroadcastable => {
            let holds = is_broadcastable(builder, &operands);
            require(builder, holds, Attr::string("required broadcastable shapes"))
        }
        Shape::CstrEq => {
            let holds = all_equal(builder, &operands);
            require(builder, holds, Attr::string("required equal shapes"))
        }
        Shape::CstrRequire => require(builder, operands[0], shape::CstrRequire(op).msg(builder)),
        Shape::Yield
        | Shape::Assuming
        | Shape::AssumingYield
        | Shape::WithShape
        | Shape::Func
        | Shape::Return
        | Shape::FunctionLibrary => unreachable!("{kind:?} computes nothing"),
    }]
}

/// A witness that passes.
fn require(builder: &mut Builder<'_>, condition: Value, message: Attr) -> Value {
    cf::Assert::build(builder, condition, message);
    builder.bool(true)
}

fn list(builder: &mut Builder<'_>, extents: &[Value]) -> Value {
    builder.simple(tensor::FromElements::def(), extents, Type::tensor(&[extents.len() as i64], Type::index()))
}

fn size_of(builder: &mut Builder<'_>, shaped: Value, dim: Value) -> Value {
    let ty = builder.ty(shaped);
    if ty.is_vector() {
        let shape = shape_of(builder, shaped);
        return builder.tensor_extract(shape, &[dim]);
    }
    builder.simple(if ty.is_tensor() { tensor::Dim::def() } else { memref::Dim::def() }, &[shaped, dim], Type::index())
}

pub(super) fn shape_of(builder: &mut Builder<'_>, shaped: Value) -> Value {
    let ty = builder.ty(shaped);
    if ty.is_unranked() {
        let rank = builder.simple(
            if ty.is_tensor() { tensor::Rank::def() } else { memref::Rank::def() },
            &[shaped],
            Type::index(),
        );
        return extents(builder, rank, |builder, dim| size_of(builder, shaped, dim));
    }
    let size = |(dim, &size): (i64, &i64)| {
        let known = builder.index(if size == DYNAMIC { dim } else { size });
        if size == DYNAMIC { size_of(builder, shaped, known) } else { known }
    };
    let sizes: Vec<Value> = (0..).zip(ty.shape()).map(size).collect();
    list(builder, &sizes)
}

fn pairwise(
    builder: &mut Builder<'_>,
    operands: &[Value],
    apply: fn(&mut Builder<'_>, Value, Value) -> Value,
) -> Value {
    if builder.ty(operands[0]).is_index() {
        return apply(builder, operands[0], operands[1]);
    }
    let (count, other) = (length(builder, operands[0]), length(builder, operands[1]));
    let same_rank = builder.cmpi(IntPredicate::Eq, count, other);
    require(builder, same_rank, Attr::string("required shapes of one rank"));
    extents(builder, count, |builder, at| {
        let [a, b] = [0, 1].map(|side| builder.tensor_extract(operands[side], &[at]));
        apply(builder, a, b)
    })
}

fn all_equal(builder: &mut Builder<'_>, shapes: &[Value]) -> Value {
    shapes.windows(2).fold(builder.bool(true), |all, pair| {
        let is_equal = equal(builder, pair[0], pair[1]);
        builder.andi(all, is_equal)
    })
}

fn equal(builder: &mut Builder<'_>, a: Value, b: Value) -> Value {
    if builder.ty(a).is_index() {
        return builder.cmpi(IntPredicate::Eq, a, b);
    }
    let (own, other) = (length(builder, a), length(builder, b));
    let same_rank = builder.cmpi(IntPredicate::Eq, own, other);
    let shared = builder.minsi(own, other);
    fold(builder, shared, same_rank, |builder, all, at| {
        let [a, b] = [a, b].map(|shape| builder.tensor_extract(shape, &[at]));
        let is_equal = builder.cmpi(IntPredicate::Eq, a, b);
        builder.andi(all, is_equal)
    })
}

fn broadcast_rank(builder: &mut Builder<'_>, shapes: &[Value]) -> Value {
    shapes.iter().fold(builder.index(0), |rank, &shape| {
        let own = length(builder, shape);
        builder.maxsi(rank, own)
    })
}

/// The extent of each shape at position `at` of `rank`, with the shapes aligned at their ends and
/// filled up with ones; and the extent that they broadcast to.
fn column(builder: &mut Builder<'_>, shapes: &[Value], rank: Value, at: Value) -> (Vec<Value>, Value) {
    let one = builder.index(1);
    let extent = |&shape: &Value| {
        let own = length(builder, shape);
        let missing = builder.subi(rank, own);
        let is_missing = builder.cmpi(IntPredicate::Slt, at, missing);
        let at = builder.subi(at, missing);
        builder.if_else(is_missing, |_| vec![one], |builder| vec![builder.tensor_extract(shape, &[at])])[0]
    };
    let column: Vec<Value> = shapes.iter().map(extent).collect();
    let common = column.iter().fold(one, |common, &extent| {
        let is_one = builder.cmpi(IntPredicate::Eq, extent, one);
        builder.select(is_one, common, extent)
    });
    (column, common)
}

fn broadcast(builder: &mut Builder<'_>, shapes: &[Value]) -> Value {
    let rank = broadcast_rank(builder, shapes);
    extents(builder, rank, |builder, at| column(builder, shapes, rank, at).1)
}

fn is_broadcastable(builder: &mut Builder<'_>, shapes: &[Value]) -> Value {
    let rank = broadcast_rank(builder, shapes);
    let initial = builder.bool(true);
    let one = builder.index(1);
    fold(builder, rank, initial, |builder, all, at| {
        let (column, common) = column(builder, shapes, rank, at);
        column.into_iter().fold(all, |all, extent| {
            let [is_one, is_common] = [one, common].map(|other| builder.cmpi(IntPredicate::Eq, extent, other));
            let fits = builder.ori(is_one, is_common);
            builder.andi(all, fits)
        })
    })
}

fn split_at(builder: &mut Builder<'_>, shape: Value, position: Value) -> Vec<Value> {
    let rank = length(builder, shape);
    let zero = builder.index(0);
    let is_negative = builder.cmpi(IntPredicate::Slt, position, zero);
    let from_end = builder.addi(rank, position);
    let position = builder.select(is_negative, from_end, position);
    let is_inside = builder.cmpi(IntPredicate::Ule, position, rank);
    let rest = builder.subi(rank, position);
    require(builder, is_inside, Attr::string("a shape is split beyond its ends"));
    let part = |(start, count): (Value, Value)| {
        builder.extract_slice(shape, &Slice::dense(&[Mixed::Dynamic(start)], &[count.into()]))
    };
    [(zero, position), (position, rest)].map(part).to_vec()
}

/// A size as a number, and a shape as one extent a line.
fn print(builder: &mut Builder<'_>, value: Value) -> Value {
    let line = |builder: &mut Builder<'_>, size| _ = vector::Print::build(builder, Some(size), None, None);
    if builder.ty(value).is_index() {
        line(builder, value);
    } else {
        let count = length(builder, value);
        let zero = builder.index(0);
        let one = builder.index(1);
        builder.for_range(zero, count, one, |builder, at| {
            let extent = builder.tensor_extract(value, &[at]);
            line(builder, extent);
        });
    }
    value
}
