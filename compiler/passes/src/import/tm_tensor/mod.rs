//! The ops of torch-mlir's `tm_tensor` dialect, but for the scans that keep their order, which `indexed.rs` has.

mod attention;

use mlirc_dialects::Build;
use mlirc_dialects::arith::{AddF, IntPredicate};
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::tensor::{Concat, ExtractSlice, TensorBuild};
use mlirc_dialects::tm_tensor::{Attention, Scan, Scatter, Sort, TmTensor, TopK};
use mlirc_dialects::views::{Slice, plus};
use mlirc_ir::{Attr, Block, Builder, InsertPoint, Ir, Mapping, Mixed, Op, Result, Type, Value};
use mlirc_transform::Context;

use super::build::{carry_through_nest, tabulate};
use super::routines::sort::{Comparator, sort};
use super::routines::{require_equal, require_sizes};
use super::scans::{Sweep, is_summed_in_f32, may_reorder_sums};

pub fn lower_tm_tensor(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    // An op in a body goes first, since bodies are copied.
    for op in ir.walk(root).into_iter().rev() {
        let Some(kind) = TmTensor::of(ir, op) else { continue };
        let builder = &mut Builder::before(ir, op);
        let mut types = builder.result_types(op);
        let values = match kind {
            TmTensor::Scatter => vec![scatter(builder, Scatter(op))],
            TmTensor::Sort => sorted(builder, Sort(op), &mut types),
            TmTensor::TopK => top_k(builder, TopK(op)),
            TmTensor::Attention => vec![attention::attention(builder, Attention(op))],
            TmTensor::Scan if may_reorder_sums(context) && is_running_sum(builder, Scan(op)) => {
                running_sum(builder, Scan(op))
            }
            TmTensor::Scan | TmTensor::Yield => continue,
        };
        let values: Vec<Value> = values.into_iter().zip(types).map(|(new, ty)| builder.tensor_cast(new, ty)).collect();
        ir.replace_op(op, &values);
    }
    Ok(())
}

fn dimension(attr: Attr) -> usize {
    attr.as_i64().expect("a verified dimension") as usize
}

/// Whether it is what `torch.cumsum` makes of floats of at most 32 bits.
fn is_running_sum(ir: &Ir, scan: Scan) -> bool {
    let body = ir.body(scan.0);
    let Some(sum) = AddF::defining(ir, ir.operand(ir.terminator(body), 0)) else { return false };
    let (a, b, terms) = (ir.args(body)[0], ir.args(body)[1], ir.operands(sum.0));
    scan.inclusive(ir).as_bool() == Some(true)
        && is_summed_in_f32(ir.ty(a))
        && !ir.ty(ir.operand(scan.0, 0)).shape().contains(&0)
        && ir.ops(body).count() == 2
        && ir.attr(sum.0, "roundingmode").is_none()
        && (terms == [a, b] || terms == [b, a])
}

fn running_sum(builder: &mut Builder<'_>, scan: Scan) -> Vec<Value> {
    let [terms, output, start] = [0, 1, 2].map(|number| builder.operand(scan.0, number));
    let (dim, sizes) = (dimension(scan.dimension(builder)), builder.tensor_sizes(terms));
    let mut rows = sizes.clone();
    let length = builder.materialize(rows.remove(dim));
    require_sizes(builder, Scan::def().name, output, &sizes);
    require_sizes(builder, Scan::def().name, start, &rows);
    let ty = builder.ty(start);
    let nothing = builder.float(-0.0, ty.element());
    let sums = Sweep { sizes, dim, is_backwards: false }.sum(builder, terms, nothing);

    let (zero, one) = (builder.index(0), builder.index(1));
    let (last, has_terms) = (builder.subi(length, one), builder.cmpi(IntPredicate::Sgt, length, zero));
    let totals = builder.if_else(
        has_terms,
        |builder| {
            vec![tabulate(builder, &rows, ty, |builder, row| {
                builder.tensor_extract(sums, &[&row[..dim], &[last], &row[dim..]].concat())
            })]
        },
        |_| vec![start],
    );
    vec![sums, totals[0]]
}

fn scatter(builder: &mut Builder<'_>, scatter: Scatter) -> Value {
    let [updates, indices, original] = [0, 1, 2].map(|number| builder.operand(scatter.0, number));
    let body = builder.body(scatter.0);
    let dims = scatter.dimension_map(builder).ints();
    let rank = builder.ty(original).rank();
    let mut sizes = builder.tensor_sizes(updates);
    let count = sizes.remove(0);
    let rows = builder.tensor_dim(indices, 0);
    require_equal(builder, count, rows, "'tm_tensor.scatter' has {} updates, but {} rows of indices");
    let [zero, count, one] = [0.into(), count, 1.into()].map(|bound| builder.materialize(bound));
    builder.for_loop(zero, count, one, &[original], |builder, number, updated| {
        let mut corner = vec![zero; rank];
        for (column, &dim) in (0..).zip(dims) {
            let column = builder.index(column);
            let index = builder.tensor_extract(indices, &[number, column]);
            corner[dim as usize] = builder.convert(index, Type::index(), true);
        }
        carry_through_nest(builder, &sizes, &[], updated, &mut |builder, within, updated| {
            let mut place = corner.clone();
            for (index, &offset) in place.iter_mut().rev().zip(within.iter().rev()) {
                *index = builder.addi(*index, offset);
            }
            let update = builder.tensor_extract(updates, &[&[number], within].concat());
            let old = builder.tensor_extract(updated[0], &place);
            let new = builder.clone_body(body, &mut Mapping::of(builder.args(body), &[update, old]))[0];
            vec![builder.tensor_insert(new, updated[0], &place)]
        })
    })[0]
}

/// `torch.topk` is a sort and a slice. Only what is sliced is then sorted, and `types` become that short.
fn sorted(builder: &mut Builder<'_>, op: Sort, types: &mut [Type]) -> Vec<Value> {
    let dim = dimension(op.dimension(builder));
    let keep = used_length(builder, op.0, dim).filter(|&used| types.iter().all(|ty| used < ty.shape()[dim]));
    if let Some(keep) = keep {
        for ty in types {
            let mut shape = ty.shape().to_vec();
            shape[dim] = keep;
            *ty = ty.with_shape(&shape);
        }
    }
    let comparator = Comparator { block: builder.body(op.0), is_strict: false };
    let operands = op.outputs(builder);
    sort(builder, Sort::def().name, &operands, dim, keep.map(Mixed::Static), comparator)
}

/// How far along `dim` the results of `op` are read, if only slices read them.
fn used_length(ir: &Ir, op: Op, dim: usize) -> Option<i64> {
    let mut length = 0;
    for user in ir.results(op).iter().flat_map(|&result| ir.uses(result)) {
        let slice = Slice::of(ir, ExtractSlice::of(ir, user.op)?.0);
        let end = slice.offsets[dim].known(ir)?.checked_add(slice.sizes[dim].known(ir)?)?;
        length = length.max(Some(end).filter(|_| slice.strides[dim].known(ir) == Some(1))?);
    }
    Some(length)
}

/// The starting values join the candidates, last, so that they lose ties.
fn top_k(builder: &mut Builder<'_>, op: TopK) -> Vec<Value> {
    let name = TopK::def().name;
    let dim = dimension(op.dimension(builder));
    let (inputs, outputs) = (op.inputs(builder), op.outputs(builder));
    let sizes = builder.tensor_sizes(inputs[0]);
    let kept_sizes = builder.tensor_sizes(outputs[0]);
    require_sizes(builder, name, outputs[1], &kept_sizes);
    let position_type = builder.ty(outputs[1]).element();
    let positions = inputs.get(1).copied().unwrap_or_else(|| {
        let ty = builder.ty(inputs[0]).with_element(position_type);
        tabulate(builder, &sizes, ty, |builder, at| builder.convert(at[dim], position_type, true))
    });
    let candidates = [(inputs[0], outputs[0]), (positions, outputs[1])].map(|(new, start)| {
        let mut shape = builder.ty(new).shape().to_vec();
        shape[dim] = plus(shape[dim], builder.ty(start).shape()[dim]);
        let ty = builder.ty(new).with_shape(&shape);
        Concat::build(builder, &[new, start], ty, Attr::i64(dim as i64)).result(builder)
    });
    let block = top_k_comparator(builder, builder.body(op.0), position_type, inputs.len() == 2);
    let results = sort(builder, name, &candidates, dim, Some(kept_sizes[dim]), Comparator { block, is_strict: false });
    builder.erase_block(block);
    results
}

/// Positions that are given may be in any order, so a stable sort does not settle their ties.
fn top_k_comparator(builder: &mut Builder<'_>, body: Block, position: Type, compares_positions: bool) -> Block {
    let element = builder.ty(builder.args(body)[0]);
    let block = builder.new_block(&[element, element, position, position]);
    let [a, b, a_position, b_position] = [0, 1, 2, 3].map(|number| builder.args(block)[number]);
    builder.at(InsertPoint::End(block), |builder| {
        let mut goes_first = builder.clone_body(body, &mut Mapping::of(builder.args(body), &[a, b]))[0];
        if compares_positions {
            let goes_last = builder.clone_body(body, &mut Mapping::of(builder.args(body), &[b, a]))[0];
            let is_tie = builder.cmpi(IntPredicate::Eq, goes_first, goes_last);
            let is_lower = builder.cmpi(IntPredicate::Slt, a_position, b_position);
            goes_first = builder.select(is_tie, is_lower, goes_first);
        }
        builder.yield_values(&[goes_first]);
    });
    block
}
