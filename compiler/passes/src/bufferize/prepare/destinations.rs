//! Chooses where results are computed, among the places that mean the same for a tensor without contents.

use mlirc_analysis::buffers::viewed_root;
use mlirc_analysis::effects::{Effects, is_effect_free};
use mlirc_dialects::bufferizable::{self, Access};
use mlirc_dialects::bufferization::{Materialize, ToTensor};
use mlirc_dialects::linalg::{Destination, Kernel, Structured};
use mlirc_dialects::tensor::{self, Empty, InsertSlice, ParallelInsertSlice, Tensor, TensorBuild};
use mlirc_dialects::views::{self, Slice};
use mlirc_ir::{Attr, Builder, FxHashSet, InsertPoint, Ir, Mapping, Mixed, Op, Use, Value, traits};

use crate::bufferize::order::{repeats, tensor_operands, tensors};

/// The most ops that are searched back from an inserted tensor, so that the pass stays linear.
const LONGEST_CHAIN: usize = 32;
/// The most ops that are searched for a check, for the same reason.
const LONGEST_SEARCH: usize = 256;

fn access(ir: &Ir, slot: Use) -> Option<Access> {
    bufferizable::of(ir, slot.op).map(|interface| (interface.accesses)(ir, slot.op)[slot.index as usize])
}

/// Gives each use of an empty tensor, and each update of a shared fill, one of its own just before it.
pub(super) fn separate(ir: &mut Ir, ops: &[Op]) {
    let first_new = ir.op_count();
    for &op in ops {
        fold_view_of_empty(ir, op);
    }
    let fills: Vec<Op> = ops.iter().copied().filter(|&op| !ir.is_erased(op) && is_fill(ir, op)).collect();
    for fill in fills {
        let is_update = |&slot: &Use| access(ir, slot) == Some(Access::Write { reads: true });
        let uses = ir.uses(ir.result(fill));
        let updates = uses
            .iter()
            .copied()
            .filter(|slot| is_update(slot) && (uses.len() > 1 || ir.block_of(slot.op) != ir.block_of(fill)));
        repeat_before(ir, fill, updates.collect());
    }
    for empty in ops
        .iter()
        .copied()
        .chain(ir.ops_since(first_new))
        .filter(|&op| !ir.is_erased(op) && Empty::of(ir, op).is_some())
        .collect::<Vec<_>>()
    {
        let uses = ir.uses(ir.result(empty)).iter().copied().filter(|&slot| access(ir, slot) != Some(Access::Shape));
        repeat_before(ir, empty, uses.collect());
    }
}

fn is_fill(ir: &Ir, op: Op) -> bool {
    let only_yields =
        |fill: Structured| fill.outputs.len() == 1 && ir.ops(fill.body).all(|op| ir.has_trait(op, traits::PURE));
    let mut operands = tensor_operands(ir, op);
    operands.next().is_some_and(|(_, dest)| Empty::defining(ir, dest).is_some())
        && operands.next().is_none()
        && Structured::of(ir, op).is_some_and(only_yields)
}

fn repeat_before(ir: &mut Ir, op: Op, mut uses: Vec<Use>) {
    uses.sort();
    for slot in uses
        .into_iter()
        .filter(|slot| !ir.ancestors(slot.op).any(|outer| Kernel::of(ir, outer).is_some()))
        .collect::<Vec<_>>()
    {
        let copy = ir.clone_detached(op, &mut Mapping::default());
        let place = runs_as(ir, slot.op);
        ir.move_op(copy, InsertPoint::Before(place));
        ir.set_operand(slot.op, slot.index as usize, ir.result(copy));
    }
    if !ir.is_used(ir.result(op)) {
        ir.erase(op);
    }
}

/// `op`, or the terminator that lists it.
fn runs_as(ir: &Ir, op: Op) -> Op {
    ParallelInsertSlice::of(ir, op).and_then(|_| ir.parent_op(op)).unwrap_or(op)
}

fn fold_view_of_empty(ir: &mut Ir, op: Op) {
    let is_view = matches!(
        Tensor::of(ir, op),
        Some(Tensor::Cast | Tensor::ExtractSlice | Tensor::ExpandShape | Tensor::CollapseShape)
    );
    if !is_view || Empty::defining(ir, ir.operand(op, 0)).is_none() {
        return;
    }
    let view = ir.result(op);
    let ty = ir.ty(ir.result(op));
    let sizes: Option<Vec<Mixed>> = (0..ty.rank()).map(|dim| tensor::known_size(ir, view, dim)).collect();
    if !ty.is_unranked()
        && let Some(sizes) = sizes
    {
        let empty = Builder::before(ir, op).tensor_empty_as(&sizes, ty);
        ir.replace_op(op, &[empty]);
    }
}

/// Where a tensor is computed in an empty one only to be inserted, computes it in the slice itself.
pub(super) fn compute_in_slices(ir: &mut Ir, ops: &[Op]) {
    for &insertion in ops {
        if InsertSlice::of(ir, insertion).is_none() && ParallelInsertSlice::of(ir, insertion).is_none() {
            continue;
        }
        skip_unit_dims(ir, insertion);
        let source = ir.operand(insertion, 0);
        let block = ir.block_of(runs_as(ir, insertion));
        let Some(start) = first_destination(ir, source).filter(|&empty| ir.block_of(empty) == block) else { continue };
        // A new whole can be made as early as its sizes are known.
        let whole = Empty::defining(ir, ir.operand(insertion, 1))
            .filter(|whole| ir.block_of(whole.0) == block)
            .map(|whole| whole.0);
        let needs = whole
            .map_or(&ir.operands(insertion)[1..2], |whole| ir.operands(whole))
            .iter()
            .chain(&ir.operands(insertion)[2..]);
        let is_ready =
            |&value: &Value| ir.defining_op(value).is_none_or(|op| ir.block_of(op) != block || ir.is_before(op, start));
        if !needs.into_iter().all(is_ready) || ir.ty(ir.result(start)) != ir.ty(source) {
            continue;
        }
        if may_be_guarded(ir, insertion, start) {
            continue;
        }
        if let Some(whole) = whole.filter(|&whole| ir.is_before(start, whole)) {
            ir.move_op(whole, InsertPoint::Before(start));
        }
        let dest = ir.operand(insertion, 1);
        let slice = Slice::of(ir, insertion);
        let ty = ir.ty(source);
        let part = Builder::before(ir, start).extract_slice_as(dest, &slice, ty);
        ir.replace_op(start, &[part]);
        // The whole is then ready for the next part to be computed in it.
        let is_sole_use = ir.uses(dest).len() == 2 && InsertSlice::of(ir, insertion).is_some();
        if is_sole_use && let Some(producer) = ir.defining_op(source) {
            ir.move_op(insertion, InsertPoint::after(ir, producer));
        }
    }
}

/// Whether a check after `start` may be all that keeps the slice of `insertion` within bounds.
fn may_be_guarded(ir: &Ir, insertion: Op, start: Op) -> bool {
    let is_static = ir.operands(insertion).len() == 2 && ir.ty(ir.operand(insertion, 1)).has_static_shape();
    let end = runs_as(ir, insertion);
    let mut following = std::iter::successors(Some(start), |&op| ir.next(op)).take(LONGEST_SEARCH);
    !is_static && following.find(|&op| op == end || Effects::of(ir, op).unknown) != Some(end)
}

/// Where a tensor is computed in an empty one only to be stored into a `restrict` memref, computes it
/// there, unless something else could see the memref change early.
pub(super) fn compute_in_memrefs(ir: &mut Ir, ops: &[Op]) {
    let converted: FxHashSet<Value> =
        ops.iter().filter_map(|&op| Some(viewed_root(ir, ToTensor::of(ir, op)?.buffer(ir)))).collect();
    let all_restricted =
        ops.iter().all(|&op| ToTensor::of(ir, op).is_none_or(|conversion| conversion.restrict(ir).is_some()));
    let candidates = if all_restricted { ops } else { &[] };
    for &op in candidates {
        let Some(store) = Materialize::of(ir, op).filter(|store| store.restrict(ir).is_some()) else { continue };
        let buffer = store.dest(ir);
        let ty = ir.ty(store.source(ir));
        let block = ir.block_of(op);
        let Some(start) = first_destination(ir, store.source(ir)).filter(|&empty| ir.block_of(empty) == block) else {
            continue;
        };
        let between = std::iter::successors(Some(start), |&op| ir.next(op))
            .take(LONGEST_CHAIN)
            .find(|&other| other == op || !is_effect_free(ir, other));
        let is_ready =
            ir.defining_op(buffer).is_none_or(|source| ir.block_of(source) != block || ir.is_before(source, start));
        if between == Some(op)
            && is_ready
            && ir.ty(buffer).shape() == ty.shape()
            && !converted.contains(&viewed_root(ir, buffer))
        {
            let dest =
                ToTensor::build(&mut Builder::before(ir, start), buffer, ty, Some(Attr::unit()), Some(Attr::unit()));
            ir.replace_op(start, &[dest.result(ir)]);
        }
    }
}

/// The empty tensor from which a chain of writes leads to `tensor`, if nothing else uses a link of it.
fn first_destination(ir: &Ir, mut tensor: Value) -> Option<Op> {
    for length in 0..LONGEST_CHAIN {
        if ir.uses(tensor).len() != 1 {
            return None;
        }
        let op = ir.defining_op(tensor)?;
        if Empty::of(ir, op).is_some() {
            return (length > 0).then_some(op);
        }
        let accesses = (bufferizable::of(ir, op)?.accesses)(ir, op);
        let mut written = tensor_operands(ir, op).filter(|entry| matches!(accesses[entry.0], Access::Write { .. }));
        tensor = written.nth(tensors(ir, ir.results(op)).position(|result| result == tensor)?)?.1;
    }
    None
}

/// An insertion can add dimensions of size 1 itself.
fn skip_unit_dims(ir: &mut Ir, insertion: Op) {
    let Some(expansion) = tensor::ExpandShape::defining(ir, ir.operand(insertion, 0)) else { return };
    let source = expansion.source(ir);
    let shape = ir.ty(expansion.result(ir)).shape();
    let adds_only_units = views::dropped_dims(shape, ir.ty(source).shape()).is_some();
    if adds_only_units && views::dropped_dims(&Slice::of(ir, insertion).shape(), ir.ty(source).shape()).is_some() {
        ir.set_operand(insertion, 0, source);
        if !ir.is_used(expansion.result(ir)) {
            ir.erase(expansion.0);
        }
    }
}

/// Where a loop computes the next value of a tensor element by element from the last, and is then done
/// with that, offers its buffer as the destination. The analysis still takes a new one if it must.
pub(super) fn reuse_carried(ir: &mut Ir, ops: &[Op]) {
    let mut carried = FxHashSet::default();
    for &op in ops {
        let repeated =
            ir.regions(op).iter().filter(|&&region| ir.def(op).region_branch.is_some() && repeats(ir, op, region));
        carried.extend(repeated.filter_map(|&region| ir.entry(region)).flat_map(|block| tensors(ir, ir.args(block))));
        if ir.results(op).len() != 1 {
            continue;
        }
        let Some(destination) = Destination::of(ir, op) else { continue };
        let dest = destination.outputs[0];
        let block = ir.block_of(op);
        let is_earlier = |slot: &Use| slot.op == op || (ir.block_of(slot.op) == block && ir.is_before(slot.op, op));
        let is_spare = |&(number, input): &(usize, &Value)| {
            carried.contains(input)
                && ir.ty(*input) == ir.ty(dest)
                && ir.defining_block(*input) == block
                && destination.may_share(ir, number, 0)
                && ir.uses(*input).iter().all(is_earlier)
        };
        let empty = if destination.reads_output(ir, 0) { None } else { Empty::defining(ir, dest) };
        if let Some((empty, (_, &input))) = empty.zip(destination.inputs.iter().enumerate().find(is_spare)) {
            ir.set_operand(op, destination.inputs.len(), input);
            if !ir.is_used(dest) {
                ir.erase(empty.0);
            }
        }
        if carried.contains(&ir.operand(op, destination.inputs.len())) {
            carried.insert(ir.result(op));
        }
    }
}
