//! Recognises the pads and concatenations that bufferization has turned into writes of slices.

use mlirc_dialects::linalg::Structured;
use mlirc_dialects::tensor::{Concat, InsertSlice, TensorBuild};
use mlirc_dialects::views::Slice;
use mlirc_ir::{Attr, Builder, Ir, Mixed, Type, Value};

/// The most parts that are searched for, so that the pass stays linear.
const MOST_PARTS: usize = 64;

/// `whole` with `part` in its `slice`.
pub(super) fn insert(builder: &mut Builder<'_>, part: Value, whole: Value, slice: &Slice) -> Value {
    let ty = builder.ty(whole);
    if let Some(margins) = margins(builder.ty(part), ty, slice) {
        if margins.iter().all(|&margin| margin == (0, 0)) {
            return part;
        }
        if let Some(value) = filling(builder, whole) {
            let (low, high): (Vec<Mixed>, Vec<Mixed>) =
                margins.iter().map(|&(low, high)| (Mixed::Static(low), Mixed::Static(high))).unzip();
            return builder.tensor_pad(part, &low, &high, value);
        }
        if let Some((dim, parts)) = parts_ending_in(builder, part, whole, &margins) {
            return Concat::build(builder, &parts, ty, Attr::i64(dim as i64)).result(builder);
        }
    }
    builder.insert_slice(part, whole, slice)
}

/// How many elements lie before and after a static, dense slice in each dimension.
fn margins(part: Type, whole: Type, slice: &Slice) -> Option<Vec<(i64, i64)>> {
    let offsets = Mixed::statics(&slice.offsets);
    let is_plain = part.has_static_shape()
        && whole.has_static_shape()
        && part.rank() == whole.rank()
        && offsets.iter().all(|&offset| offset >= 0)
        && slice.strides.iter().all(|&stride| stride == Mixed::Static(1));
    let margin = |dim: usize| (offsets[dim], whole.shape()[dim] - part.shape()[dim] - offsets[dim]);
    is_plain.then(|| (0..whole.rank()).map(margin).collect())
}

/// The one value that all of `tensor` was filled with.
fn filling(ir: &Ir, tensor: Value) -> Option<Value> {
    let fill = Structured::of(ir, ir.defining_op(tensor)?)?;
    let &[value] = fill.yielded(ir) else { return None };
    if fill.reads_output(ir, 0) {
        return None;
    }
    match ir.args(fill.body).iter().position(|&argument| argument == value) {
        Some(at) => fill.inputs.get(at).copied().filter(|&input| !ir.ty(input).is_shaped()),
        None => (!ir.is_defined_inside(value, fill.op)).then_some(value),
    }
}

/// The dimension along which `last` and the insertions just before it cover all of `whole`, and those parts in order.
fn parts_ending_in(ir: &Ir, last: Value, mut whole: Value, around: &[(i64, i64)]) -> Option<(usize, Vec<Value>)> {
    let dim = around.iter().position(|margin| margin.0 > 0)?;
    let start_if = |margins: &[(i64, i64)], after: i64| {
        let fits = |(at, &margin): (usize, &(i64, i64))| if at == dim { margin.1 == after } else { margin == (0, 0) };
        margins.iter().enumerate().all(fits).then_some(margins[dim].0)
    };
    let ty = ir.ty(whole);
    let mut start = start_if(around, 0)?;
    let mut parts = vec![last];
    while start > 0 {
        let insertion = InsertSlice::defining(ir, whole).filter(|_| parts.len() < MOST_PARTS)?;
        let part = insertion.source(ir);
        start = start_if(&margins(ir.ty(part), ty, &Slice::of(ir, insertion.0))?, ty.shape()[dim] - start)?;
        parts.push(part);
        whole = insertion.dest(ir);
    }
    parts.reverse();
    Some((dim, parts))
}
