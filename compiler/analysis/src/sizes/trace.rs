//! Traces the size of a tensor back to where it was first stated, so that equal sizes are seen to be equal.

use mlirc_dialects::arith::IndexCast;
use mlirc_dialects::linalg::Destination;
use mlirc_dialects::linalg::relayout::Relayout;
use mlirc_dialects::tensor::{self, Tensor, known_size};
use mlirc_dialects::vector::TransferWrite;
use mlirc_dialects::{affine, memref, scf, views};
use mlirc_ir::{DYNAMIC, FxHashMap, Ir, Mixed, Op, Type, Value, ValueDef, traits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Size {
    Static(i64),
    Value(Value),
    /// A dimension of a tensor or memref that takes its size from nothing else.
    Dim(Value, usize),
}

#[derive(Default)]
pub struct Sizes {
    shape_sources: FxHashMap<Value, Option<Value>>,
    traced: FxHashMap<Size, Size>,
}

impl Sizes {
    pub fn of_dim(&mut self, ir: &Ir, array: Value, dim: usize) -> Size {
        self.trace(ir, Size::Dim(array, dim))
    }

    pub fn of(&mut self, ir: &Ir, size: Mixed) -> Size {
        self.trace(ir, untraced(size))
    }

    pub fn trace(&mut self, ir: &Ir, mut size: Size) -> Size {
        let mut path = Vec::new();
        while let Some(earlier) = self.traced.get(&size).copied().or_else(|| self.step_back(ir, size)) {
            path.push(std::mem::replace(&mut size, earlier));
        }
        self.traced.extend(path.into_iter().map(|step| (step, size)));
        size
    }

    fn step_back(&mut self, ir: &Ir, size: Size) -> Option<Size> {
        match size {
            Size::Static(_) => None,
            Size::Value(value) => value_source(ir, value),
            Size::Dim(array, dim) if ir.ty(array).is_unranked() || dim >= ir.ty(array).rank() => None,
            Size::Dim(array, dim) if ir.ty(array).shape()[dim] != DYNAMIC => {
                Some(Size::Static(ir.ty(array).shape()[dim]))
            }
            Size::Dim(array, _) if ir.ty(array).is_memref() => None,
            Size::Dim(array, dim) => known_size(ir, array, dim)
                .map(untraced)
                .or_else(|| self.shape_source(ir, array).map(|source| Size::Dim(source, dim)))
                .or_else(|| dim_source(ir, array, dim)),
        }
    }

    /// An earlier tensor that has the shape of `tensor`.
    fn shape_source(&mut self, ir: &Ir, tensor: Value) -> Option<Value> {
        if let Some(&known) = self.shape_sources.get(&tensor) {
            return known;
        }
        let source = match ir.value_def(tensor) {
            ValueDef::Result(op, number) if scf::If::of(ir, op).is_some() => {
                let [then, otherwise] = [0, 1].map(|region| self.yielded_source(ir, op, region, number));
                (then == otherwise).then_some(then)
            }
            ValueDef::Result(op, number) => destination(ir, op, number).or_else(|| self.carried_source(ir, op, number)),
            ValueDef::Argument(block, number) => ir.owner(block).and_then(|owner| {
                let counters = ir.args(block).len().checked_sub(ir.results(owner).len())?;
                self.carried_source(ir, owner, number.checked_sub(counters)?)
            }),
            ValueDef::Detached => None,
        };
        let source = source.filter(|&source| !ir.ty(source).is_unranked());
        self.shape_sources.insert(tensor, source);
        source
    }

    /// The tensor that a loop starts from, if each trip keeps its shape.
    fn carried_source(&mut self, ir: &Ir, op: Op, number: usize) -> Option<Value> {
        if let Some(forall) = scf::Forall::of(ir, op) {
            return Some(forall.outputs(ir)[number]);
        }
        let inits =
            scf::For::of(ir, op).map(|own| own.inits(ir)).or_else(|| Some(affine::For::of(ir, op)?.inits(ir)))?;
        (self.yielded_source(ir, op, 0, number) == ir.args(ir.body(op))[1 + number]).then(|| inits[number])
    }

    /// Follows what a region yields back to an argument of the region, or out of it.
    fn yielded_source(&mut self, ir: &Ir, op: Op, region: usize, number: usize) -> Value {
        let block = ir.entry(ir.region(op, region)).expect("an op with results has all its regions");
        let mut tensor = ir.operand(ir.terminator(block), number);
        while ir.defining_op(tensor).is_some_and(|inner| ir.block_of(inner) == Some(block))
            && let Some(source) = self.shape_source(ir, tensor)
        {
            tensor = source;
        }
        tensor
    }
}

/// The parts of a dimension that is put together from several, and whether they are multiplied rather than added.
pub fn assembled_size(ir: &Ir, array: Value, dim: usize) -> Option<(Vec<Size>, bool)> {
    let op = ir.defining_op(array)?;
    let operands = ir.operands(op);
    Some(match Tensor::of(ir, op)? {
        Tensor::Concat if tensor::Concat(op).dim(ir).as_i64() == Some(dim as i64) => {
            (operands.iter().map(|&input| Size::Dim(input, dim)).collect(), false)
        }
        Tensor::CollapseShape => (collapsed_group(ir, op, dim).map(|own| Size::Dim(operands[0], own)).collect(), true),
        Tensor::Pad => {
            let (low, high) = (tensor::Pad(op).low_padding(ir), tensor::Pad(op).high_padding(ir));
            (vec![untraced(low[dim]), Size::Dim(operands[0], dim), untraced(high[dim])], false)
        }
        _ => return None,
    })
}

fn untraced(size: Mixed) -> Size {
    match size {
        Mixed::Static(size) => Size::Static(size),
        Mixed::Dynamic(value) => Size::Value(value),
    }
}

fn value_source(ir: &Ir, value: Value) -> Option<Size> {
    if let Some(number) = ir.constant_int(value) {
        // A larger one depends on the width of `index`.
        return i32::try_from(number).is_ok().then_some(Size::Static(number));
    }
    let op = ir.defining_op(value)?;
    if tensor::Dim::of(ir, op).is_some() || memref::Dim::of(ir, op).is_some() {
        let (array, dim) = (ir.operand(op, 0), usize::try_from(ir.constant_int(ir.operand(op, 1))?).ok()?);
        return (dim < ir.ty(array).rank()).then_some(Size::Dim(array, dim));
    }
    // Exporters keep sizes as `i64`.
    let wide = IndexCast::of(ir, op).map(|_| ir.operand(op, 0)).filter(|&wide| ir.ty(wide) == Type::i64())?;
    IndexCast::defining(ir, wide).map(|inner| Size::Value(ir.operand(inner.0, 0)))
}

/// The operand whose shape a result of `op` has.
fn destination(ir: &Ir, op: Op, number: usize) -> Option<Value> {
    match Tensor::of(ir, op) {
        Some(Tensor::Cast | Tensor::Bitcast) => Some(ir.operand(op, 0)),
        Some(Tensor::Insert | Tensor::InsertSlice | Tensor::Scatter) => Some(ir.operand(op, 1)),
        _ if Relayout::of(ir, op).is_some() || TransferWrite::of(ir, op).is_some() => Some(ir.operand(op, 1)),
        _ if ir.has_trait(op, traits::ELEMENTWISE) => Some(ir.operand(op, 0)).filter(|&first| ir.ty(first).is_tensor()),
        _ => Destination::of(ir, op).map(|destination| destination.outputs[number]),
    }
}

fn collapsed_group(ir: &Ir, op: Op, dim: usize) -> impl Iterator<Item = usize> + use<> {
    views::reassociation(tensor::CollapseShape(op).reassociation(ir)).swap_remove(dim).into_iter()
}

/// A size in a list that is spelled out, as an `index`.
pub fn listed_size(ir: &Ir, list: Value, position: usize) -> Option<Size> {
    let size = *ir.operands(tensor::FromElements::defining(ir, list)?.0).get(position)?;
    match ir.ty(size) {
        ty if ty.is_index() => Some(Size::Value(size)),
        ty if ty != Type::i64() => None,
        _ if ir.constant_int(size).is_some() => value_source(ir, size),
        _ => IndexCast::defining(ir, size).map(|cast| Size::Value(ir.operand(cast.0, 0))),
    }
}

/// The size in an operand that a dimension of a result has.
fn dim_source(ir: &Ir, array: Value, dim: usize) -> Option<Size> {
    let op = ir.defining_op(array)?;
    let source = *ir.operands(op).first()?;
    if tensor::Reshape::of(ir, op).is_some() {
        return listed_size(ir, ir.operand(op, 1), dim);
    }
    let own = match Tensor::of(ir, op)? {
        Tensor::Concat if tensor::Concat(op).dim(ir).as_i64() != Some(dim as i64) => dim,
        Tensor::Pad => {
            let widths = [tensor::Pad(op).low_padding(ir)[dim], tensor::Pad(op).high_padding(ir)[dim]];
            widths.iter().all(|width| width.known(ir) == Some(0)).then_some(dim)?
        }
        Tensor::CollapseShape => {
            let mut long = collapsed_group(ir, op, dim).filter(|&own| ir.ty(source).shape()[own] != 1);
            long.next().filter(|_| long.next().is_none())?
        }
        _ => return None,
    };
    Some(Size::Dim(source, own))
}
