//! Makes an input of each `tensor.extract` in the body of a generic whose indices are affine, so that fusion sees it.
//!
//! ```text
//! generic (i, j, k) { extract %x[i, 0, k] }   =>   generic ins(%x : (i, j, k) -> (i, 0, k))
//! ```
//!
//! An index with an offset that is known only at run time reads a slice. So does `select(size == 1, 0, i)`, with which
//! exporters broadcast a dynamic size: the slice has a stride of 0 or 1.
//!
//! The indices have been tested before the op, if any iteration runs.

use mlirc_analysis::effects::is_effect_free;
use mlirc_analysis::sizes::{Facts, Polynomial, Size};
use mlirc_dialects::linalg::{Index, Structured};
use mlirc_dialects::tensor::{Extract, ExtractSlice, TensorBuild};
use mlirc_dialects::views::Slice;
use mlirc_dialects::{Build, arith};
use mlirc_ir::{AffineExpr, AffineMap, Builder, DYNAMIC, Ir, Mapping, Mixed, Op, Type, Value};
use mlirc_transform::simplify::dce;
use mlirc_transform::sizes::traced_size;

use super::as_structured;
use super::edit::{Operand, operands_of, set_operands_of};
use super::reshapes::reshape_chain;

/// As many as fusion gives an op.
const MOST_INPUTS: usize = 12;

/// How one dimension of the source is read.
#[derive(Clone, Copy)]
enum Subscript {
    /// At an index that suits an indexing map.
    Mapped(AffineExpr),
    /// At the counter of a loop, or else at 0, plus an offset.
    Shifted { dim: Option<usize>, offset: Mixed },
    /// At the counter of a loop, or at 0 if the condition holds.
    Repeated { dim: usize, condition: Value },
}

pub(super) fn index_affine_gathers(ir: &mut Ir, op: Op, facts: &mut Facts) {
    let extracts: Vec<Extract> = ir.ops(ir.body(op)).filter_map(|inner| Extract::of(ir, inner)).collect();
    if extracts.is_empty() || !is_effect_free(ir, op) {
        return;
    }
    for extract in extracts {
        let generic = as_structured(ir, op);
        let source = extract.source(ir);
        if generic.inputs.len() >= MOST_INPUTS
            || ir.is_defined_inside(source, op)
            || ir.ty(source).element().is_shaped()
        {
            continue;
        }
        let subscripts = (0..ir.ty(source).rank()).map(|at| subscript(ir, &generic, extract, at, facts));
        let Some(subscripts) = subscripts.collect::<Option<Vec<_>>>() else { continue };
        if !is_inside_when_idle(ir, &generic, source, &subscripts) {
            continue;
        }
        let (value, map) = as_input(&mut Builder::before(ir, op), &generic, source, &subscripts);
        let (mut inputs, outputs) = operands_of(ir, &generic);
        let argument = ir.new_value(ir.ty(source).element());
        inputs.push(Operand { value, map, argument });
        set_operands_of(ir, op, &inputs, &outputs);
        ir.replace_op(extract.0, &[argument]);
    }
    dce(ir, op);
}

/// Whether several elements of `value` may be one in memory, so that nothing may be computed in its place.
pub(super) fn may_repeat_elements(ir: &Ir, value: Value) -> bool {
    let slices = reshape_chain(ir, value).filter_map(|origin| ExtractSlice::defining(ir, origin));
    slices.into_iter().any(|slice| !slice.strides(ir).is_empty())
}

fn subscript(ir: &Ir, generic: &Structured, extract: Extract, at: usize, facts: &mut Facts) -> Option<Subscript> {
    let (source, index) = (extract.source(ir), ir.operand(extract.0, 1 + at));
    if let Some(repeated) = repeated(ir, generic, index) {
        return Some(repeated);
    }
    if let Some(flipped) = flipped_constant(ir, generic, source, at, index) {
        return Some(Subscript::Mapped(flipped));
    }
    let mut expr = AffineExpr::constant(0);
    let mut rest = facts.polynomial(ir, generic.body, Size::Value(index));
    for (factors, coefficient) in rest.clone().terms() {
        if let [counter @ Size::Value(value)] = *factors
            && let Some(dim) = loop_of(ir, generic, value).filter(|_| coefficient > 0)
        {
            let term = if coefficient == 1 { AffineExpr::dim(dim) } else { AffineExpr::dim(dim) * coefficient };
            expr = if expr.as_const().is_some() { term } else { expr + term };
            rest = rest.minus(&Polynomial::from(counter).times(&Polynomial::constant(coefficient))?)?;
        }
    }
    let extents = generic.static_extents(ir);
    let size = ir.ty(source).shape()[at];
    match (rest.as_size()?, expr.as_dim()) {
        (Size::Static(0), Some(dim)) => {
            let (operand, own) = generic.extent_source(ir, dim);
            let is_whole = facts.are_equal(ir, generic.body, Size::Dim(operand, own), Size::Dim(source, at));
            let shifted = Subscript::Shifted { dim: Some(dim), offset: 0.into() };
            if is_whole {
                Some(Subscript::Mapped(expr))
            } else {
                (size == DYNAMIC || extents[dim] < size).then_some(shifted)
            }
        }
        (Size::Static(offset @ 0..), _) => {
            // An index that is sure to fail its test would not verify.
            let last: Vec<i64> = extents.iter().map(|&extent| extent.max(1) - 1).collect();
            let expr = if expr.as_const().is_some() { AffineExpr::constant(offset) } else { expr + offset };
            (size == DYNAMIC || expr.evaluate(&last, &[])? < size).then_some(Subscript::Mapped(expr))
        }
        (Size::Value(offset), dim) if !ir.is_defined_inside(offset, generic.op) => {
            let is_simple = dim.is_some() || expr.as_const().is_some();
            let fits = size == DYNAMIC || dim.map_or(1, |dim| extents[dim]) <= size;
            (is_simple && fits).then_some(Subscript::Shifted { dim, offset: offset.into() })
        }
        _ => None,
    }
}

/// `last - counter` over a whole dimension of a constant, which can then be folded. Loops do not vectorise backwards.
fn flipped_constant(ir: &Ir, generic: &Structured, source: Value, at: usize, index: Value) -> Option<AffineExpr> {
    let difference = arith::SubI::defining(ir, index)?;
    let dim = loop_of(ir, generic, difference.rhs(ir))?;
    let last = ir.constant_int(difference.lhs(ir))?;
    let size = ir.ty(source).shape()[at];
    let is_whole = size > 0 && last == size - 1 && generic.static_extents(ir)[dim] == size;
    (is_whole && ir.constant(source).is_some()).then(|| AffineExpr::dim(dim) * -1 + last)
}

fn loop_of(ir: &Ir, generic: &Structured, value: Value) -> Option<usize> {
    Index::defining(ir, value).filter(|index| ir.parent_op(index.0) == Some(generic.op)).map(|index| index.position(ir))
}

/// `select(condition, 0, counter)`, whose condition can be computed before the op.
fn repeated(ir: &Ir, generic: &Structured, index: Value) -> Option<Subscript> {
    let select = arith::Select::defining(ir, index)?;
    let dim = loop_of(ir, generic, select.if_false(ir))?;
    let condition = select.condition(ir);
    let is_ready = |value: &Value| !ir.is_defined_inside(*value, generic.op) || ir.constant(*value).is_some();
    let is_invariant = is_ready(&condition)
        || arith::CmpI::defining(ir, condition).is_some_and(|test| ir.operands(test.0).iter().all(is_ready));
    (is_invariant && ir.constant_int(select.if_true(ir)) == Some(0)).then_some(Subscript::Repeated { dim, condition })
}

/// An input may be read though the op runs no iteration, as when it is packed. No test has then covered its indices.
fn is_inside_when_idle(ir: &Ir, generic: &Structured, source: Value, subscripts: &[Subscript]) -> bool {
    let is_own_loop = |dim| {
        subscripts.iter().any(|subscript| match *subscript {
            Subscript::Mapped(expr) => expr.as_dim() == Some(dim),
            Subscript::Shifted { dim: own, .. } => own == Some(dim),
            Subscript::Repeated { dim: own, .. } => own == dim,
        })
    };
    let is_certain = |(subscript, &size): (&Subscript, &i64)| matches!(subscript, Subscript::Mapped(expr) if expr.as_dim().is_some() || (expr.as_const().is_some() && size != DYNAMIC));
    subscripts.iter().zip(ir.ty(source).shape()).all(is_certain)
        || generic.static_extents(ir).into_iter().enumerate().all(|(dim, extent)| extent > 0 || is_own_loop(dim))
}

fn as_input(
    builder: &mut Builder<'_>,
    generic: &Structured,
    source: Value,
    subscripts: &[Subscript],
) -> (Value, AffineMap) {
    let indices = subscripts.iter().map(|subscript| match *subscript {
        Subscript::Mapped(expr) => expr,
        Subscript::Shifted { dim, .. } => dim.map_or(AffineExpr::constant(0), AffineExpr::dim),
        Subscript::Repeated { dim, .. } => AffineExpr::dim(dim),
    });
    let indices: Vec<AffineExpr> = indices.collect();
    if subscripts.iter().all(|subscript| matches!(subscript, Subscript::Mapped(_))) {
        return (source, AffineMap::new(generic.loops(), 0, indices));
    }
    let extent = |builder: &mut Builder<'_>, dim| {
        let (operand, at) = generic.extent_source(builder, dim);
        traced_size(builder, operand, at)
    };
    let mut slice = Slice { offsets: Vec::new(), sizes: Vec::new(), strides: Vec::new() };
    for (at, &subscript) in subscripts.iter().enumerate() {
        let (offset, size, stride) = match subscript {
            Subscript::Mapped(_) => (0.into(), traced_size(builder, source, at), 1.into()),
            Subscript::Shifted { dim, offset } => {
                let offset = match offset {
                    Mixed::Dynamic(value) => builder.convert(value, Type::index(), true).into(),
                    Mixed::Static(_) => offset,
                };
                (offset, dim.map_or(1.into(), |dim| extent(builder, dim)), 1.into())
            }
            Subscript::Repeated { dim, condition } => {
                let condition = computed_before(builder, condition, generic.op);
                let [zero, one] = [0, 1].map(|number| builder.index(number));
                (0.into(), extent(builder, dim), builder.select(condition, zero, one).into())
            }
        };
        slice.offsets.push(offset);
        slice.sizes.push(size);
        slice.strides.push(stride);
    }
    // The slice drops the unit dimensions itself, since a reshape of it might be a copy.
    let kept = slice.shape().into_iter().zip(indices).filter(|(size, index)| *size != 1 || index.as_const().is_none());
    let (shape, indices): (Vec<i64>, Vec<AffineExpr>) = kept.unzip();
    let ty = builder.ty(source).with_shape(&shape);
    (builder.extract_slice_as(source, &slice, ty), AffineMap::new(generic.loops(), 0, indices))
}

/// A copy of `value` before `op`, if it is computed inside.
fn computed_before(builder: &mut Builder<'_>, value: Value, op: Op) -> Value {
    let Some(inner) = builder.defining_op(value).filter(|_| builder.is_defined_inside(value, op)) else { return value };
    let mut mapping = Mapping::default();
    for operand in builder.operands(inner).to_vec() {
        mapping.set(operand, computed_before(builder, operand, op));
    }
    let copy = builder.clone_op(inner, &mut mapping);
    builder.result(copy)
}
