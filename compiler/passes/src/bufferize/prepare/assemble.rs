//! Pads, concatenations and splat constants, as writes into an empty tensor.

use mlirc_dialects::tensor::{Concat, Pad, TensorBuild};
use mlirc_dialects::views::Slice;
use mlirc_dialects::{Build, linalg, ub};
use mlirc_ir::{AffineMap, Attr, Builder, Dense, Ir, Mixed, Op, Type, Value};
use mlirc_transform::index::add;
use mlirc_transform::tensors::fill;

/// A splat of more elements is filled at run time rather than stored.
const LARGEST_STORED_SPLAT: usize = 16;

pub(super) fn expand(ir: &mut Ir, op: Op) {
    if ir.results(op).len() != 1 || !ir.ty(ir.result(op)).is_tensor() {
        return;
    }
    let builder = &mut Builder::before(ir, op);
    let constant = |ir: &Ir| ir.constant(ir.result(op)).and_then(Attr::as_dense);
    let assembled = if let Some(concat) = Concat::of(builder, op) {
        if is_only_padded(builder, concat) {
            return;
        }
        concatenate(builder, concat)
    } else if let Some((pad, value)) =
        Pad::of(builder, op).and_then(|pad| Some((pad, pad.uniform_value_here(builder)?)))
    {
        surround(builder, pad, value)
    } else if let Some(splat) = constant(builder).filter(|dense| dense.is_splat() && dense.len() > LARGEST_STORED_SPLAT)
    {
        repeat(builder, splat)
    } else if ub::Poison::of(builder, op).is_some() {
        let ty = builder.ty(builder.result(op));
        let sizes: Vec<Mixed> = ty.shape().iter().map(|&size| Mixed::Static(size.max(0))).collect();
        builder.tensor_empty(&sizes, ty.element())
    } else {
        return;
    };
    let result = builder.tensor_cast(assembled, builder.ty(builder.result(op)));
    let joined = Pad::of(ir, op).and_then(|pad| Concat::defining(ir, pad.source(ir)));
    ir.replace_op(op, &[result]);
    if let Some(concat) = joined.filter(|concat| !ir.is_used(concat.result(ir))) {
        ir.erase(concat.0);
    }
}

/// Then its parts go straight into the padded tensor.
fn is_only_padded(ir: &Ir, concat: Concat) -> bool {
    let &[slot] = ir.uses(concat.result(ir)) else { return false };
    Pad::of(ir, slot.op).is_some_and(|pad| {
        let widths = [pad.low_padding(ir), pad.high_padding(ir)].concat();
        pad.uniform_value(ir).is_some()
            && widths.iter().all(|width| width.known(ir) >= Some(0))
            && ir.ty(concat.result(ir)).has_static_shape()
            && concat.inputs(ir).iter().all(|&input| ir.ty(input).has_static_shape())
            && ir.block_of(pad.0) == ir.block_of(concat.0)
    })
}

/// Inserts the parts of `concat` into `whole`, from `corner` on.
fn insert_parts(builder: &mut Builder<'_>, concat: Concat, mut whole: Value, corner: &[Mixed]) -> Value {
    let dim = concat.dim(builder).as_i64().expect("the verifier checked it") as usize;
    let mut offsets = corner.to_vec();
    for input in concat.inputs(builder) {
        let sizes = builder.tensor_sizes(input);
        whole = builder.insert_slice(input, whole, &Slice::dense(&offsets, &sizes));
        offsets[dim] = add(builder, offsets[dim], sizes[dim]);
    }
    whole
}

fn concatenate(builder: &mut Builder<'_>, concat: Concat) -> Value {
    let inputs = concat.inputs(builder);
    let dim = concat.dim(builder).as_i64().unwrap_or(0) as usize;
    let mut sizes = builder.tensor_sizes(inputs[0]);
    let mut offsets = vec![Mixed::Static(0); sizes.len()];
    let mut slices = Vec::new();
    for &input in &inputs {
        let own = builder.tensor_sizes(input);
        slices.push(Slice::dense(&offsets, &own));
        offsets[dim] = add(builder, offsets[dim], own[dim]);
    }
    sizes[dim] = offsets[dim];
    let empty = builder.tensor_empty_as(&sizes, builder.ty(concat.result(builder)));
    inputs.iter().zip(&slices).fold(empty, |whole, (&input, slice)| builder.insert_slice(input, whole, slice))
}

/// A negative width crops. Returns what is left of the source, and widths that are not negative.
fn cropped(builder: &mut Builder<'_>, pad: Pad) -> (Value, Vec<Mixed>, Vec<Mixed>) {
    let source = pad.source(builder);
    let mut low = pad.low_padding(builder);
    let mut high = pad.high_padding(builder);
    let may_crop =
        |dim: &usize| [low[*dim], high[*dim]].iter().any(|width| width.known(builder).is_none_or(|width| width < 0));
    let dims: Vec<usize> = (0..low.len()).filter(may_crop).collect();
    if dims.is_empty() {
        return (source, low, high);
    }
    let mut kept = Slice::dense(&vec![Mixed::Static(0); low.len()], &builder.tensor_sizes(source));
    for dim in dims {
        let [zero, before, size, after] =
            [Mixed::Static(0), low[dim], kept.sizes[dim], high[dim]].map(|number| builder.materialize(number));
        let end = builder.addi(before, size);
        let skipped = builder.subi(zero, before);
        let total = builder.addi(end, after);
        let [start, end, skipped] = [(before, total), (end, total), (skipped, size)].map(|(number, most)| {
            let number = builder.minsi(number, most);
            builder.maxsi(number, zero)
        });
        let parts = [start, builder.subi(total, end), skipped, builder.subi(end, start)];
        [low[dim], high[dim], kept.offsets[dim], kept.sizes[dim]] =
            parts.map(|part| builder.constant_int(part).map_or(part.into(), Mixed::Static));
    }
    (builder.extract_slice(source, &kept), low, high)
}

/// Fills only the border: in each dimension, the two slabs beside what the earlier ones left.
fn surround(builder: &mut Builder<'_>, pad: Pad, value: Value) -> Value {
    let (source, low, high) = cropped(builder, pad);
    let inner = builder.tensor_sizes(source);
    let ends: Vec<Mixed> = low.iter().zip(&inner).map(|(&low, &size)| add(builder, low, size)).collect();
    let sizes: Vec<Mixed> = ends.iter().zip(&high).map(|(&end, &high)| add(builder, end, high)).collect();
    let empty = builder.tensor_empty_as(&sizes, builder.ty(pad.result(builder)));
    let concat = Concat::defining(builder, source).filter(|&concat| is_only_padded(builder, concat));
    let mut whole = match concat {
        Some(concat) => insert_parts(builder, concat, empty, &low),
        None => builder.insert_slice(source, empty, &Slice::dense(&low, &inner)),
    };
    let mut rest = Slice::dense(&vec![Mixed::Static(0); sizes.len()], &sizes);
    for dim in 0..sizes.len() {
        for (start, width) in [(Mixed::Static(0), low[dim]), (ends[dim], high[dim])] {
            if width.known(builder) != Some(0) {
                (rest.offsets[dim], rest.sizes[dim]) = (start, width);
                let slab = builder.extract_slice(whole, &rest);
                let filled = fill(builder, value, slab);
                whole = builder.insert_slice(filled, whole, &rest);
            }
        }
        (rest.offsets[dim], rest.sizes[dim]) = (low[dim], inner[dim]);
    }
    whole
}

fn repeat(builder: &mut Builder<'_>, splat: &Dense) -> Value {
    let ty = splat.ty();
    let element = splat.ty().element();
    let empty = builder.tensor_empty(&Mixed::merge(ty.shape(), &[]), element);
    if element.is_float() || element.is_signless_int() || element.is_index() {
        let value = builder.literal(splat.get(0));
        return fill(builder, value, empty);
    }
    let one = builder.literal(Attr::dense(splat.reshaped(Type::tensor(&[], element))));
    let maps = vec![AffineMap::projection(ty.rank(), []), AffineMap::identity(ty.rank())];
    let generic = linalg::build_generic(builder, &[one], &[empty], maps, &vec![false; ty.rank()], |_, elements| {
        vec![elements[0]]
    });
    builder.result(generic)
}
