//! Index-set splitting at concatenations: an elementwise op that reads one is split where its parts meet, and each piece
//! reads a part directly. A roll then moves no data, and a stack of vectors is never put together.
//!
//! ```text
//! generic ins(concat(%a, %b), %c)   =>   concat(generic ins(%a, %c[..n]), generic ins(%b, %c[n..]))
//! ```
//!
//! A loop that carries a concatenation, and only takes it apart again, carries the parts.

use mlirc_dialects::internal::DISJOINT;
use mlirc_dialects::linalg::{Structured, build_generic};
use mlirc_dialects::scf::{For, While};
use mlirc_dialects::tensor::{Concat, Empty, ExtractSlice, TensorBuild};
use mlirc_dialects::views::Slice;
use mlirc_ir::{AffineMap, Attr, Builder, InsertPoint, Ir, Mapping, Mixed, Op, Result, Value};
use mlirc_transform::Context;
use mlirc_transform::simplify::{cse, dce, remove_dead_arguments};

use super::unit_dims::{groups, squeeze, squeezed};
use super::{as_structured, canonicalize_generics, fuse_elementwise, is_tensor_generic};
use crate::structure::is_regular;

/// Bounds the kernels that one op becomes: enough for rolls both ways along three dimensions.
const MOST_PIECES: usize = 27;
/// A smaller concatenation is copied in less time than more kernels take to call. A guess.
const LEAST_ELEMENTS: i64 = 512;
/// One with more uses is put together once. Each of them looks at all the others, so this also keeps the pass linear.
const MOST_USES: usize = 64;

/// The start and the length in each dimension.
type Area = Vec<(i64, i64)>;

pub fn split_concatenations(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let mut changed = false;
    for function in ir.functions(root) {
        let ops = ir.walk(function);
        if !ops.iter().any(|&op| Concat::of(ir, op).is_some()) {
            continue;
        }
        let mut was_split = false;
        for &op in &ops {
            if let Some(cuts) = plan(ir, op) {
                context.remark(ir.loc(op), || "split where the parts of a concatenation meet".into());
                split(&mut Builder::before(ir, op), op, &cuts);
                was_split = true;
            } else if was_split {
                fold_slice(ir, op);
            }
        }
        if was_split {
            dce(ir, function);
            ops.iter().for_each(|&op| carry_parts(ir, op));
            remove_dead_arguments(ir, function);
            cse(ir, function);
            changed = true;
        }
    }
    if changed {
        canonicalize_generics(ir, root, context)?;
        fuse_elementwise(ir, root, context)?;
    }
    Ok(())
}

/// The dimension of a concatenation of static shapes, and where in it each part starts.
fn seams(ir: &Ir, value: Value) -> Option<(Concat, usize, Vec<i64>)> {
    let concat = Concat::defining(ir, value)?;
    let dim = concat.dim(ir).as_i64()? as usize;
    let parts = ir.types(ir.operands(concat.0));
    let is_static = ir.ty(value).has_static_shape() && parts.iter().all(|ty| ty.element_count() > Some(0));
    let starts = parts.iter().scan(0, |end, ty| Some(std::mem::replace(end, *end + ty.shape()[dim])));
    is_static.then(|| (concat, dim, starts.collect()))
}

/// What a static slice of unit strides, which keeps its dimensions, selects.
fn area_of(ir: &Ir, op: Op) -> Option<Area> {
    let source = ExtractSlice::of(ir, op)?.source(ir);
    let slice = Slice::of(ir, op);
    let is_plain = ir.operands(op).len() == 1
        && ir.ty(source).has_static_shape()
        && slice.strides.iter().all(|&stride| stride == Mixed::Static(1))
        && ir.ty(ir.result(op)).rank() == ir.ty(source).rank();
    is_plain.then(|| Mixed::statics(&slice.offsets).into_iter().zip(slice.shape()).collect())
}

fn as_slice(area: &Area) -> Slice {
    let (offsets, sizes): (Vec<Mixed>, Vec<Mixed>) =
        area.iter().map(|&(start, length)| (Mixed::Static(start), Mixed::Static(length))).unzip();
    Slice::dense(&offsets, &sizes)
}

fn is_splittable(ir: &Ir, op: Op) -> bool {
    is_tensor_generic(ir, op) && ir.results(op).len() == 1 && {
        let generic = as_structured(ir, op);
        generic.output_maps()[0].is_identity()
            && Empty::defining(ir, generic.outputs[0]).is_some()
            && generic.maps.iter().all(|map| map.as_projection().is_some())
            && generic.operands().all(|operand| ir.ty(operand).is_tensor() && ir.ty(operand).element_count() > Some(0))
            && !generic.uses_index(ir)
            && is_regular(ir, &generic)
    }
}

/// Whether the concatenation would vanish, and saves more than its parts cost. Outside a loop, parts that are computed go
/// straight into their places, and other passes know that form.
fn is_worth_removing(ir: &Ir, concat: Concat) -> bool {
    let whole = concat.result(ir);
    let is_in_loop = ir.ancestors(concat.0).any(|outer| For::of(ir, outer).is_some() || While::of(ir, outer).is_some());
    let sources: Option<Vec<Value>> =
        ir.operands(concat.0).iter().map(|&part| Some(ExtractSlice::defining(ir, part)?.source(ir))).collect();
    let is_roll = sources.is_some_and(|sources| sources.iter().all(|&source| source == sources[0]));
    (is_in_loop || is_roll)
        && ir.ty(whole).element_count() >= Some(LEAST_ELEMENTS)
        && ir.uses(whole).len() <= MOST_USES
        && ir.uses(whole).iter().all(|slot| is_splittable(ir, slot.op) || area_of(ir, slot.op).is_some())
}

/// For each loop, where its pieces start, and its end.
fn plan(ir: &Ir, op: Op) -> Option<Vec<Vec<i64>>> {
    if ir.is_erased(op) || !is_splittable(ir, op) {
        return None;
    }
    let generic = as_structured(ir, op);
    let mut cuts: Vec<Vec<i64>> = generic.static_extents(ir).into_iter().map(|extent| vec![0, extent]).collect();
    for (&input, map) in generic.inputs.iter().zip(&generic.maps) {
        if let Some((_, dim, starts)) = seams(ir, input).filter(|found| is_worth_removing(ir, found.0)) {
            cuts[map.results[dim].as_dim()?].extend(starts);
        }
    }
    for points in &mut cuts {
        points.sort_unstable();
        points.dedup();
    }
    let pieces = cuts.iter().try_fold(1usize, |count, points| count.checked_mul(points.len() - 1))?;
    (2..=MOST_PIECES).contains(&pieces).then_some(cuts)
}

fn split(builder: &mut Builder<'_>, op: Op, cuts: &[Vec<i64>]) {
    let generic = as_structured(builder, op);
    let mut areas: Vec<Area> = vec![Vec::new()];
    for points in cuts {
        let extended = |area: &Area| {
            points.windows(2).map(|ends| [&area[..], &[(ends[0], ends[1] - ends[0])]].concat()).collect::<Vec<_>>()
        };
        areas = areas.iter().flat_map(extended).collect();
    }
    let cut: Vec<usize> = (0..cuts.len()).filter(|&dim| cuts[dim].len() > 2).collect();
    let whole = if let [dim] = cut[..] {
        let pieces: Vec<Value> = areas.iter().map(|area| piece(builder, &generic, area)).collect();
        Concat::build(builder, &pieces, builder.ty(generic.outputs[0]), Attr::i64(dim as i64)).result(builder)
    } else {
        areas.iter().fold(generic.outputs[0], |whole, area| {
            let piece = piece(builder, &generic, area);
            builder.insert_slice(piece, whole, &as_slice(area))
        })
    };
    builder.replace_op(op, &[whole]);
}

/// The op on a part of its loops.
fn piece(builder: &mut Builder<'_>, generic: &Structured, area: &Area) -> Value {
    let read = |(&input, map): (&Value, &AffineMap)| {
        let dims = map.as_projection().expect("only projections are split");
        part(builder, input, dims.into_iter().map(|dim| area[dim]).collect())
    };
    let inputs: Vec<Value> = generic.inputs.iter().zip(&generic.maps).map(read).collect();
    let empty = builder.tensor_empty(&as_slice(area).sizes, builder.ty(generic.outputs[0]).element());
    let op =
        build_generic(builder, &inputs, &[empty], generic.maps.clone(), &generic.reductions, |builder, arguments| {
            builder.clone_body(generic.body, &mut Mapping::of(builder.args(generic.body), arguments))
        });
    DISJOINT.copy(builder, generic.op, op);
    builder.result(op)
}

/// The tensor that `area` of `value` first lay in, and where, looking through slices and concatenations.
fn origin(ir: &Ir, mut value: Value, mut area: Area) -> (Value, Area) {
    loop {
        if let Some((op, outer)) = ir.defining_op(value).and_then(|op| Some((op, area_of(ir, op)?))) {
            area.iter_mut().zip(outer).for_each(|(range, (start, _))| range.0 += start);
            value = ir.operand(op, 0);
            continue;
        }
        let Some((concat, dim, starts)) = seams(ir, value) else { return (value, area) };
        let at = starts.partition_point(|&start| start <= area[dim].0) - 1;
        if starts.get(at + 1).is_some_and(|&next| area[dim].0 + area[dim].1 > next) {
            return (value, area);
        }
        area[dim].0 -= starts[at];
        value = ir.operand(concat.0, at);
    }
}

fn part(builder: &mut Builder<'_>, value: Value, area: Area) -> Value {
    let (value, area) = origin(builder, value, area);
    let slice = as_slice(&area);
    if slice.shape() == builder.ty(value).shape() { value } else { builder.extract_slice(value, &slice) }
}

/// A slice that lies within one part of a concatenation is taken from that part.
fn fold_slice(ir: &mut Ir, op: Op) {
    if !ir.is_erased(op)
        && let Some(area) = area_of(ir, op)
        && seams(ir, ir.operand(op, 0)).is_some()
    {
        let source = ir.operand(op, 0);
        let folded = part(&mut Builder::before(ir, op), source, area);
        ir.replace_op(op, &[folded]);
    }
}

/// Adds a carried value for each part, without its unit dimensions. The old one is then dead.
fn carry_parts(ir: &mut Ir, op: Op) {
    let Some(repeat) = For::of(ir, op).filter(|_| !ir.is_erased(op)) else { return };
    let (body, end) = (ir.body(op), ir.terminator(ir.body(op)));
    for (at, init) in repeat.inits(ir).into_iter().enumerate() {
        let (argument, next, result) = (repeat.carried(ir)[at], ir.operand(end, at), ir.results(op)[at]);
        let Some((concat, dim, _)) = seams(ir, next) else { continue };
        let slices: Vec<Op> = ir.uses(argument).iter().map(|slot| slot.op).collect();
        let is_within_a_part = |&slice: &Op| area_of(ir, slice).is_some_and(|area| origin(ir, next, area).0 != next);
        if ir.uses(next).len() > 1 || !slices.iter().all(is_within_a_part) {
            continue;
        }
        let mut area: Area = ir.ty(init).shape().iter().map(|&size| (0, size)).collect();
        area[dim].1 = 0;
        let places = [InsertPoint::start(ir, body), InsertPoint::after(ir, op)];
        let mut joined = [Vec::new(), Vec::new()];
        for next_part in concat.inputs(ir) {
            let ty = ir.ty(next_part);
            let (units, flat) = (groups(ty), ty.with_shape(&squeezed(ty)));
            area[dim] = (area[dim].0 + area[dim].1, ty.shape()[dim]);
            let builder = &mut Builder::before(ir, op);
            let first = builder.extract_slice_as(init, &as_slice(&area), flat);
            // As a view, it would give its strides to the value of every trip.
            let first = dense_copy(builder, first);
            let next_part = squeeze(&mut Builder::before(ir, end), next_part);
            ir.set_operands(op, &[ir.operands(op), &[first]].concat());
            ir.set_operands(end, &[ir.operands(end), &[next_part]].concat());
            let values = [ir.add_arg(body, flat), ir.add_result(op, flat)];
            for ((parts, value), place) in joined.iter_mut().zip(values).zip(places) {
                let loc = ir.loc(op);
                let mut builder = Builder::new(ir, place, loc);
                parts.push(if flat == ty {
                    value
                } else {
                    builder.tensor_expand(value, &units, &as_slice(&area).sizes)
                });
            }
        }
        for ((parts, old), place) in joined.iter().zip([argument, result]).zip(places) {
            let (ty, loc) = (ir.ty(old), ir.loc(op));
            let whole = Concat::build(&mut Builder::new(ir, place, loc), parts, ty, Attr::i64(dim as i64)).result(ir);
            ir.replace_uses(old, whole);
        }
        slices.into_iter().for_each(|slice| fold_slice(ir, slice));
    }
}

fn dense_copy(builder: &mut Builder<'_>, tensor: Value) -> Value {
    let ty = builder.ty(tensor);
    let whole = as_slice(&ty.shape().iter().map(|&size| (0, size)).collect());
    let empty = builder.tensor_empty_as(&whole.sizes, ty);
    builder.insert_slice(tensor, empty, &whole)
}
