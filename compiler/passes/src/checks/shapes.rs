//! Tests that the sizes of operands agree, and that casts tell the truth.

use mlirc_analysis::sizes::listed_size;
use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::bufferization::{AllocTensor, Materialize};
use mlirc_dialects::linalg::Structured;
use mlirc_dialects::linalg::relayout::{Pack, Relayout, Softmax, Tiling};
use mlirc_dialects::memref::{self, MemRef, MemRefBuild};
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::tensor::{self, Tensor, TensorBuild};
use mlirc_dialects::tm_tensor::Scan;
use mlirc_dialects::views::{self, Slice};
use mlirc_ir::{Builder, DYNAMIC, Ir, Mixed, Op, Type, Value, traits};
use mlirc_transform::index::saturating_product;
use mlirc_transform::sizes::measure_at;

use super::guard::fail_if;
use super::{Guard, structured};

pub(super) fn check(guard: &mut Guard<'_>) {
    let (ir, op) = (&*guard.builder, guard.op);
    let operands = ir.operands(op).to_vec();
    match (MemRef::of(ir, op), Tensor::of(ir, op)) {
        (Some(MemRef::Cast), _) | (_, Some(Tensor::Cast | Tensor::Bitcast)) => {
            cast(guard, operands[0], ir.ty(ir.result(op)))
        }
        (Some(MemRef::Alloc | MemRef::Alloca), _) | (_, Some(Tensor::Empty | Tensor::Generate)) => new_sizes(guard, 0),
        (_, Some(Tensor::Splat)) => new_sizes(guard, 1),
        (Some(MemRef::CopyOp), _) => same_sizes(guard, &operands, None),
        (Some(MemRef::ExpandShape), _) | (_, Some(Tensor::ExpandShape)) => expansion(guard, operands[0]),
        (Some(MemRef::Reshape), _) | (_, Some(Tensor::Reshape)) => reshape(guard, operands[0], operands[1]),
        (_, Some(Tensor::Concat)) => concatenation(guard, &operands),
        (_, Some(Tensor::Pad)) => padding(guard, operands[0]),
        (_, Some(Tensor::InsertSlice | Tensor::ParallelInsertSlice)) => inserted_part(guard, operands[0]),
        (_, Some(Tensor::Scatter)) => scattered_part(guard, tensor::Scatter(op)),
        _ if AllocTensor::of(ir, op).is_some() => new_sizes(guard, 0),
        _ if let Some(nest) = Structured::of(ir, op) => structured::check(guard, &nest),
        _ if let Some(scan) = Scan::of(ir, op) => scanned(guard, scan),
        _ if Relayout::of(ir, op) == Some(Relayout::Pack) => tiles(guard, operands[0], operands[1]),
        _ if Relayout::of(ir, op) == Some(Relayout::Unpack) => tiles(guard, operands[1], operands[0]),
        _ if needs_one_shape(ir, op) => {
            let results = ir.result_types(op);
            same_sizes(guard, &operands, None);
            results.into_iter().filter(|ty| ty.is_tensor()).for_each(|ty| cast(guard, operands[0], ty));
        }
        _ => {}
    }
}

fn new_sizes(guard: &mut Guard<'_>, group: usize) {
    for size in guard.builder.operand_group(guard.op, group).to_vec() {
        guard.require_not_negative(size.into(), "is given the negative size {}");
    }
}

/// A choice between two whole tensors, by one `i1`, takes any sizes.
fn needs_one_shape(ir: &Ir, op: Op) -> bool {
    let is_array = |&value: &Value| ir.ty(value).is_tensor() || ir.ty(value).is_memref();
    (ir.has_trait(op, traits::ELEMENTWISE) || Materialize::of(ir, op).is_some() || Softmax::of(ir, op).is_some())
        && ir.operands(op).first().is_some_and(is_array)
}

fn same_sizes(guard: &mut Guard<'_>, arrays: &[Value], except: Option<i64>) {
    let Some(&first) = arrays.iter().find(|&&array| !guard.builder.ty(array).is_unranked()) else {
        return arrays.windows(2).for_each(|pair| same_unranked_sizes(guard, [pair[0], pair[1]]));
    };
    for &other in arrays {
        if other == first || !guard.builder.ty(other).is_shaped() {
            continue;
        }
        let (rank, other_rank) = (guard.rank(first), guard.rank(other));
        guard.require_equal(rank, other_rank, "has operands of the ranks {} and {}");
        for dim in (0..guard.builder.ty(first).rank()).filter(|&dim| except != Some(dim as i64)) {
            let (size, other_size) = (guard.size(first, dim), guard.size(other, dim));
            guard.require_equal(
                size,
                other_size,
                &format!("has operands of the sizes {{}} and {{}} in dimension {dim}"),
            );
        }
    }
}

fn same_unranked_sizes(guard: &mut Guard<'_>, arrays: [Value; 2]) {
    let [rank, other_rank] = arrays.map(|array| guard.rank(array));
    guard.require_equal(rank, other_rank, "has operands of the ranks {} and {}");
    let message = guard.message("has operands of the sizes {} and {}");
    let builder = &mut guard.builder;
    let (zero, rank, one) = (builder.index(0), builder.materialize(rank), builder.index(1));
    builder.for_range(zero, rank, one, |builder, dim| {
        let sizes = arrays.map(|array| measure_at(builder, array, dim));
        let differ = builder.cmpi(IntPredicate::Ne, sizes[0], sizes[1]);
        fail_if(builder, differ, message, &sizes);
    });
}

fn cast(guard: &mut Guard<'_>, source: Value, to: Type) {
    if to.is_unranked() || to == guard.builder.ty(source) {
        return;
    }
    let rank = guard.rank(source);
    guard.require_equal(rank, Mixed::Static(to.rank() as i64), "is given something of rank {}, but its type says {}");
    let sizes: Vec<Mixed> = (0..to.rank()).map(|dim| guard.size(source, dim)).collect();
    for (dim, &promised) in to.shape().iter().enumerate().filter(|entry| *entry.1 != DYNAMIC) {
        guard.require_equal(
            sizes[dim],
            promised.into(),
            &format!("is given the size {{}} in dimension {dim}, but its type says {{}}"),
        );
    }
    let from = guard.builder.ty(source);
    let keeps_layout = !from.is_unranked() && from.layout() == to.layout();
    if let Some((strides, offset)) =
        to.strides_and_offset().filter(|_| !keeps_layout && (from.is_unranked() || from.strides_and_offset().is_some()))
    {
        layout(guard, source, to, &sizes, &strides, offset);
    }
}

fn layout(guard: &mut Guard<'_>, source: Value, to: Type, sizes: &[Mixed], strides: &[i64], offset: i64) {
    let (rank, unknown) = (to.rank(), vec![DYNAMIC; to.rank()]);
    let general = guard.builder.memref_cast(source, to.with_shape(&unknown).with_strides(&unknown, DYNAMIC));
    let indices = vec![Type::index(); rank];
    let metadata = memref::ExtractStridedMetadata::build(
        &mut guard.builder,
        general,
        to.with_shape(&[]),
        Type::index(),
        &indices,
        &indices,
    );
    let (found, has_elements) = (guard.builder.results(metadata.0).to_vec(), guard.none_is_zero(sizes));
    if offset != DYNAMIC {
        guard.forbid(
            found[1].into(),
            IntPredicate::Ne,
            offset.into(),
            has_elements,
            "is given the offset {}, but its type says {}",
        );
    }
    for dim in (0..rank).filter(|&dim| strides[dim] != DYNAMIC || to.layout().is_none()) {
        let promised =
            if to.layout().is_none() { guard.product(sizes[dim + 1..].iter().copied()) } else { strides[dim].into() };
        // The stride of a dimension with one element is never used.
        let gaps = guard.last_of(0.into(), sizes[dim], 1.into());
        let matters = guard.none_is_zero(&[sizes, &[gaps.into()]].concat());
        let message = format!("is given the stride {{}} in dimension {dim}, but its type says {{}}");
        guard.forbid(found[2 + rank + dim].into(), IntPredicate::Ne, promised, matters, &message);
    }
}

/// The sum of `parts` is the size of the result in `dim`, which its type may state.
fn result_size(guard: &mut Guard<'_>, dim: usize, parts: &[Mixed]) {
    let stated = guard.builder.ty(guard.builder.result(guard.op)).shape()[dim];
    if stated == DYNAMIC {
        return;
    }
    let (size, message) =
        (sum(guard, parts), format!("makes the size {{}} in dimension {dim}, but its type says {{}}"));
    guard.require_equal(size, stated.into(), &message);
}

fn sum(guard: &mut Guard<'_>, parts: &[Mixed]) -> Mixed {
    let mut sum = guard.builder.index(0);
    for &part in parts {
        let part = guard.builder.materialize(part);
        sum = guard.builder.addi(sum, part);
    }
    sum.into()
}

fn concatenation(guard: &mut Guard<'_>, inputs: &[Value]) {
    let joined = tensor::Concat(guard.op).dim(&guard.builder).as_i64();
    same_sizes(guard, inputs, joined);
    for dim in 0..guard.builder.ty(inputs[0]).rank() {
        let counted = if joined == Some(dim as i64) { inputs } else { &inputs[..1] };
        let parts: Vec<Mixed> = counted.iter().map(|&input| guard.size(input, dim)).collect();
        result_size(guard, dim, &parts);
    }
}

fn padding(guard: &mut Guard<'_>, source: Value) {
    let pad = tensor::Pad(guard.op);
    let (low, high) = (pad.low_padding(&guard.builder), pad.high_padding(&guard.builder));
    for dim in 0..low.len() {
        let inner = guard.size(source, dim);
        let mut may_crop = false;
        for width in [low[dim], high[dim]] {
            let traced = guard.traced(width);
            let interval = guard.prover().interval(traced);
            may_crop |= interval.low < 0;
            // Within this, the sum cannot wrap around.
            let widest = 1i64 << (guard.facts.index_bits.min(64) - 3);
            if interval.low < -i128::from(widest) || interval.high >= widest.into() {
                let [width, widest, range] =
                    [width, widest.into(), (2 * widest).into()].map(|number| guard.builder.materialize(number));
                let shifted = guard.builder.addi(width, widest);
                let is_huge = guard.builder.cmpi(IntPredicate::Uge, shifted, range);
                guard.fail_if(is_huge, &format!("has the impossible width {{}} in dimension {dim}"), &[width]);
            }
        }
        result_size(guard, dim, &[low[dim], inner, high[dim]]);
        if may_crop {
            let total = sum(guard, &[low[dim], inner, high[dim]]);
            guard.require_not_negative(total, &format!("makes the negative size {{}} in dimension {dim}"));
        }
    }
}

fn expansion(guard: &mut Guard<'_>, source: Value) {
    let sizes = views::mixed_list(&guard.builder, guard.op, "output_shape", "static_output_shape");
    sizes.iter().for_each(|&size| guard.require_not_negative(size, "is given the negative size {}"));
    for (dim, group) in
        guard.builder.attr(guard.op, "reassociation").map(views::reassociation).unwrap_or_default().iter().enumerate()
    {
        let size = guard.size(source, dim);
        let parts: Vec<Mixed> = group.iter().map(|&part| sizes[part]).collect();
        if guard.have_equal_products(&[size], &parts) {
            continue;
        }
        let product = guard.product(parts);
        guard.require_equal(size, product, &format!("splits dimension {dim}, of size {{}}, into {{}} elements"));
    }
}

fn reshape(guard: &mut Guard<'_>, source: Value, list: Value) {
    let to = guard.builder.ty(guard.builder.result(guard.op));
    let listed = move |builder: &mut Builder<'_>, at: Value| {
        let size = if to.is_memref() { builder.load(list, &[at]) } else { builder.tensor_extract(list, &[at]) };
        builder.convert(size, Type::index(), true)
    };
    let new = if to.is_unranked() {
        let rank = guard.size(list, 0);
        unranked_count(guard, rank, listed)
    } else {
        let mut sizes = Vec::new();
        for dim in 0..to.rank() {
            let at = guard.builder.index(dim as i64);
            sizes.push(match listed_size(&guard.builder, list, dim) {
                Some(size) => guard.value_of(size).into(),
                None => Mixed::from(listed(&mut guard.builder, at)),
            });
            guard.require_not_negative(sizes[dim], "is given the negative size {}");
            result_size(guard, dim, &sizes[dim..]);
        }
        guard.product(sizes)
    };
    let old = if guard.builder.ty(source).is_unranked() {
        let rank = guard.rank(source);
        unranked_count(guard, rank, |builder, dim| measure_at(builder, source, dim))
    } else {
        let sizes = guard.sizes(source);
        guard.product(sizes)
    };
    guard.require_equal(old, new, "reshapes {} elements into {}");
}

/// The product of `rank` sizes.
fn unranked_count(guard: &mut Guard<'_>, rank: Mixed, size_at: impl FnOnce(&mut Builder<'_>, Value) -> Value) -> Mixed {
    let (message, index_bits) = (guard.message("is given the negative size {}"), guard.facts.index_bits);
    let builder = &mut guard.builder;
    let (zero, rank, one) = (builder.index(0), builder.materialize(rank), builder.index(1));
    let count = builder.for_loop(zero, rank, one, &[one], |builder, dim, count| {
        let size = size_at(builder, dim);
        let is_negative = builder.cmpi(IntPredicate::Slt, size, zero);
        fail_if(builder, is_negative, message, &[size]);
        vec![saturating_product(builder, count[0], size, index_bits)]
    });
    count[0].into()
}

fn inserted_part(guard: &mut Guard<'_>, part: Value) {
    let slice = Slice::of(&guard.builder, guard.op);
    let Some(dropped) = views::dropped_dims(&slice.shape(), guard.builder.ty(part).shape()) else { return };
    for (dim, room) in views::without_dropped(&slice.sizes, &dropped).into_iter().enumerate() {
        let size = guard.size(part, dim);
        guard.require_equal(size, room, &format!("puts {{}} elements of dimension {dim} into a slice of {{}}"));
    }
}

/// The source has a slice of the destination for each list of coordinates.
fn scattered_part(guard: &mut Guard<'_>, scatter: tensor::Scatter) {
    let ir = &guard.builder;
    let (source, dest, coordinates, dims) =
        (scatter.source(ir), scatter.dest(ir), scatter.indices(ir), scatter.scatter_dims(ir).ints());
    let (given, whole, mut wanted) = (guard.sizes(source), guard.sizes(dest), guard.sizes(coordinates));
    wanted.pop();
    let kept = (wanted.len() + whole.len() == given.len()).then_some(Mixed::Static(1));
    wanted.extend((0..).zip(&whole).filter_map(|(dim, &size)| if dims.contains(&dim) { kept } else { Some(size) }));
    for (dim, (size, room)) in given.into_iter().zip(wanted).enumerate() {
        guard.require_equal(
            size,
            room,
            &format!("has {{}} elements in dimension {dim} of its source, for {{}} places"),
        );
    }
}

fn scanned(guard: &mut Guard<'_>, scan: Scan) {
    let (input, outputs) = (scan.inputs(&guard.builder)[0], scan.outputs(&guard.builder));
    same_sizes(guard, &[input, outputs[0]], None);
    let mut rows = guard.sizes(input);
    rows.remove(scan.dimension(&guard.builder).as_i64().expect("a verified dimension") as usize);
    for (dim, (count, room)) in rows.into_iter().zip(guard.sizes(outputs[1])).enumerate() {
        guard.require_equal(count, room, &format!("has {{}} rows, but {{}} in dimension {dim} of its accumulator"));
    }
}

/// The tiles of a pack or an unpack cover the plain operand: exactly, if there is nothing to pad them with.
fn tiles(guard: &mut Guard<'_>, plain: Value, tiled: Value) {
    let (tiling, sizes, tiled) = (Tiling::of(&guard.builder, guard.op), guard.sizes(plain), guard.sizes(tiled));
    let is_exact = Pack::of(&guard.builder, guard.op).is_some_and(|pack| pack.padding_value(&guard.builder).is_none());
    for (&dim, &count) in tiling.outer.iter().zip(&tiled) {
        let message = format!("has tiles for {{}} elements in dimension {dim}, whose size is {{}}");
        let Some((number, tile)) = tiling.tile_of(dim) else {
            guard.require_equal(count, sizes[dim], &message);
            continue;
        };
        guard.require_equal(tile, tiled[sizes.len() + number], "has tiles of {} elements, but room for {}");
        let covered = guard.product([count, tile]);
        guard.forbid(covered, if is_exact { IntPredicate::Ne } else { IntPredicate::Slt }, sizes[dim], None, &message);
    }
}
