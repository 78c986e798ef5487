//! Slices, gathers and scatters at positions that come from data. Reads clamp their starts, and a scatter skips what is
//! out of bounds, so none of them can fail.

use mlirc_dialects::arith::{self, IntPredicate};
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::stablehlo::attributes::{IndexDims, other_dims};
use mlirc_dialects::stablehlo::{DynamicSlice, Gather, TorchIndexSelect};
use mlirc_dialects::tensor::TensorBuild;
use mlirc_dialects::views::Slice;
use mlirc_dialects::{Build, linalg};
use mlirc_ir::{AffineMap, Block, Builder, Ir, Mixed, Op, Type, Value};

use super::Source;
use super::build::{
    apply, as_size, carry_through_nest, compute, filled, is_signed, is_single, listed_sizes, read, scalar,
    shared_sizes, static_sizes, tabulate,
};
use super::layout::take_slice;
use super::reductions::promoted;

/// An integer of the source, brought into `0..=last`, as an `index`.
fn clamp(builder: &mut Builder<'_>, start: Value, signed: bool, last: Mixed) -> Value {
    let known = builder.constant_int(start).filter(|&known| signed || known >= 0);
    match (known, last) {
        (_, Mixed::Static(0)) | (Some(..=0), _) => return builder.index(0),
        (Some(known), Mixed::Static(last)) => return builder.index(known.min(last)),
        _ => {}
    }
    // Vectors hold twice as many indices of 32 bits.
    let is_narrow =
        builder.ty(start).bits().is_some_and(|bits| bits <= 32) && matches!(last, Mixed::Static(..0x7FFF_FFFF));
    let ty = if is_narrow { Type::i32() } else { Type::i64() };
    let start = builder.convert(start, ty, signed);
    let last = match last {
        Mixed::Static(last) => builder.int(last, ty),
        Mixed::Dynamic(last) => builder.convert(last, ty, true),
    };
    let zero = builder.zero(ty);
    let raised = if signed { builder.maxsi(start, zero) } else { start };
    let clamped = builder.binary(if signed { arith::MinSI::def() } else { arith::MinUI::def() }, raised, last);
    builder.convert(clamped, Type::index(), true)
}

/// `dynamic_slice` and `dynamic_update_slice`.
pub(super) fn clamped_slice(builder: &mut Builder<'_>, source: &Source) -> Value {
    let whole = source.operands[0];
    let room = builder.tensor_sizes(whole);
    let (sizes, update) = match DynamicSlice::of(builder, source.op) {
        Some(op) => (static_sizes(op.slice_sizes(builder).ints()), None),
        None => (builder.tensor_sizes(source.operands[1]), Some(source.operands[1])),
    };
    let first = source.operands.len() - room.len();
    let start = |dim: usize| {
        let start = scalar(builder, source.operands[first + dim]);
        let last = compute(builder, room[dim], Build::subi, sizes[dim]);
        clamp(builder, start, is_signed(source.operand_elements[first + dim]), last)
    };
    let starts: Vec<Value> = (0..room.len()).map(start).collect();
    let slice = Slice::dense(&starts.iter().map(|&start| as_size(builder, start)).collect::<Vec<_>>(), &sizes);
    match update {
        None if slice.shape().iter().all(|&size| size == 1) => {
            let value = read(builder, whole, &starts);
            filled(builder, value, &sizes)
        }
        None => take_slice(builder, whole, slice),
        Some(_) if slice.shape().contains(&0) => whole,
        Some(update) if sizes == room => update,
        Some(update) if is_single(builder.ty(update)) => {
            let value = scalar(builder, update);
            builder.tensor_insert(value, whole, &starts)
        }
        Some(update) => builder.insert_slice(update, whole, &slice),
    }
}

/// The start indices of a gather or a scatter.
struct Indices {
    tensor: Value,
    signed: bool,
    dims: IndexDims,
}

impl Indices {
    fn of(builder: &Builder<'_>, source: &Source, at: usize) -> Indices {
        Indices {
            tensor: source.operands[at],
            signed: is_signed(source.operand_elements[at]),
            dims: IndexDims::of(builder, source.op),
        }
    }

    /// The sizes of the dimensions that list the vectors.
    fn batch_sizes(&self, builder: &mut Builder<'_>) -> Vec<Mixed> {
        let listing = other_dims(builder.ty(self.tensor).rank(), &[&[self.dims.vector]]);
        listing.into_iter().map(|dim| builder.tensor_dim(self.tensor, dim)).collect()
    }

    /// The entries of the vector at `batch`, as the source's integers.
    fn vector(&self, builder: &mut Builder<'_>, batch: &[Value]) -> Vec<Value> {
        let entry = |number: usize| {
            let mut at = batch.to_vec();
            if self.dims.vector < builder.ty(self.tensor).rank() {
                at.insert(self.dims.vector, builder.index(number as i64));
            }
            read(builder, self.tensor, &at)
        };
        (0..self.dims.indexed.len()).map(entry).collect()
    }

    /// Where in an operand of `rank` the window at `batch` starts, given `starts` for its indexed dimensions.
    fn corner(&self, builder: &mut Builder<'_>, rank: usize, batch: &[Value], starts: &[Value]) -> Vec<Value> {
        let mut corner = vec![builder.index(0); rank];
        self.dims.indexed.iter().zip(starts).for_each(|(&dim, &start)| corner[dim] = start);
        for (&dim, &own) in self.dims.operand_batch.iter().zip(&self.dims.indices_batch) {
            corner[dim] = batch[own - usize::from(own > self.dims.vector)];
        }
        corner
    }

    /// A list for the dimensions of the slices, from one for the vectors and one for the window.
    fn interleave<T: Copy>(&self, batch: &[T], window: &[T]) -> Vec<T> {
        let mut all = batch.to_vec();
        self.dims.window.iter().zip(window).for_each(|(&at, &entry)| all.insert(at, entry));
        all
    }
}

fn pick<T: Copy>(list: &[T], positions: &[usize]) -> Vec<T> {
    positions.iter().map(|&at| list[at]).collect()
}

pub(super) fn gather(builder: &mut Builder<'_>, source: &Source) -> Value {
    let (operand, indices, ty) = (source.operands[0], Indices::of(builder, source, 1), source.ty(builder));
    let (room, dims) = (builder.tensor_sizes(operand), &indices.dims);
    let spanned = dims.spanned(room.len());
    let mut window = match Gather::of(builder, source.op) {
        Some(op) => static_sizes(op.slice_sizes(builder).ints()),
        None => listed_sizes(builder, source.operands[2], source.operand_elements[2]),
    };
    dims.collapsed.iter().for_each(|&dim| window[dim] = 1.into());
    let lasts: Vec<Mixed> =
        dims.indexed.iter().map(|&dim| compute(builder, room[dim], Build::subi, window[dim])).collect();
    let sizes = indices.interleave(&indices.batch_sizes(builder), &pick(&window, &spanned));
    tabulate(builder, &sizes, ty, |builder, at| {
        let batch = pick(at, &other_dims(at.len(), &[&dims.window]));
        let vector = indices.vector(builder, &batch);
        let starts: Vec<Value> =
            vector.into_iter().zip(&lasts).map(|(start, &last)| clamp(builder, start, indices.signed, last)).collect();
        let mut position = indices.corner(builder, room.len(), &batch, &starts);
        for (&dim, &own) in spanned.iter().zip(&dims.window) {
            position[dim] = builder.addi(position[dim], at[own]);
        }
        builder.tensor_extract(operand, &position)
    })
}

pub(super) fn index_select(builder: &mut Builder<'_>, source: &Source) -> Value {
    let (operand, index, ty) = (source.operands[0], source.operands[1], source.ty(builder));
    let (along, batch) = TorchIndexSelect(source.op).dims(builder);
    let (room, listed) = (builder.tensor_sizes(operand), builder.tensor_sizes(index));
    let sizes = [&room[..along], &listed[batch..], &room[along + 1..]].concat();
    let (last, end) = (compute(builder, room[along], Build::subi, 1), along + listed.len() - batch);
    tabulate(builder, &sizes, ty, |builder, at| {
        let chosen = builder.tensor_extract(index, &[&at[..batch], &at[along..end]].concat());
        let chosen = clamp(builder, chosen, is_signed(source.operand_elements[1]), last);
        builder.tensor_extract(operand, &[&at[..along], &[chosen], &at[end..]].concat())
    })
}

struct Scatter {
    indices: Indices,
    updates: Vec<Value>,
    body: Block,
    /// The sizes of the inputs, and of a window in them.
    room: Vec<Mixed>,
    window: Vec<Mixed>,
    spanned: Vec<usize>,
    /// Whether a window that is partly out of bounds is skipped whole.
    drops_windows: bool,
}

/// JAX and XLA's other front ends say so on the module. They count on XLA's scatter, which departs from the specification.
fn is_written_for_xla(ir: &Ir, op: Op) -> bool {
    ir.ancestors(op).any(|outer| ir.attr(outer, "mhlo.num_replicas").is_some())
}

/// Takes the windows in order, each as one update of a slice in place.
pub(super) fn scatter(builder: &mut Builder<'_>, source: &Source) -> Vec<Value> {
    let count = source.result_elements.len();
    let inputs: Vec<Value> = (0..count).map(|at| promoted(builder, source, at, at)).collect();
    let updates: Vec<Value> = (0..count).map(|at| promoted(builder, source, count + 1 + at, at)).collect();
    let (room, update_sizes) = (shared_sizes(builder, &inputs), shared_sizes(builder, &updates));
    if room.iter().chain(&update_sizes).any(|&size| size == Mixed::Static(0)) {
        return inputs;
    }
    let indices = Indices::of(builder, source, count);
    let spanned = indices.dims.spanned(room.len());
    let mut window = vec![Mixed::Static(1); room.len()];
    spanned.iter().zip(&indices.dims.window).for_each(|(&dim, &own)| window[dim] = update_sizes[own]);
    let batch_sizes = pick(&update_sizes, &other_dims(update_sizes.len(), &[&indices.dims.window]));
    let drops_windows = is_written_for_xla(builder, source.op);
    let scatter = Scatter { indices, updates, body: builder.body(source.op), room, window, spanned, drops_windows };
    let update = |builder: &mut Builder<'_>| {
        for_each_index(builder, &batch_sizes, &inputs, &mut |builder, batch, arrays| {
            scatter.update(builder, batch, arrays)
        })
    };
    match scatter.has_first_elements(builder) {
        Some(has_them) => builder.if_else(has_them, update, |_| inputs.clone()),
        None => update(builder),
    }
}

/// Nested loops, but for those that would run once.
fn for_each_index(
    builder: &mut Builder<'_>,
    sizes: &[Mixed],
    carried: &[Value],
    body: super::super::build::Body<'_>,
) -> Vec<Value> {
    let looped: Vec<usize> = (0..sizes.len()).filter(|&dim| sizes[dim] != Mixed::Static(1)).collect();
    let mut indices = vec![builder.index(0); sizes.len()];
    carry_through_nest(builder, &pick(sizes, &looped), &[], carried, &mut |builder, counters, carried| {
        looped.iter().zip(counters).for_each(|(&dim, &counter)| indices[dim] = counter);
        body(builder, &indices, carried)
    })
}

impl Scatter {
    /// Whether no dimension is empty of those in which every update goes to 0. `None` if that is certain.
    fn has_first_elements(&self, builder: &mut Builder<'_>) -> Option<Value> {
        let dims = &self.indices.dims;
        let fixed = other_dims(self.room.len(), &[&self.spanned, &dims.indexed, &dims.operand_batch]);
        let tests = fixed.into_iter().filter_map(|dim| {
            let Mixed::Dynamic(size) = self.room[dim] else { return None };
            let zero = builder.index(0);
            Some(builder.cmpi(IntPredicate::Sgt, size, zero))
        });
        tests.collect::<Vec<_>>().into_iter().reduce(|a, b| builder.andi(a, b))
    }

    fn update(&self, builder: &mut Builder<'_>, batch: &[Value], arrays: &[Value]) -> Vec<Value> {
        let (indices, indexed) = (&self.indices, &self.indices.dims.indexed);
        let vector = indices.vector(builder, batch);
        let (mut starts, mut tests) = (Vec::new(), Vec::new());
        for (&start, &dim) in vector.iter().zip(indexed) {
            let last = compute(builder, self.room[dim], Build::subi, self.window[dim]);
            // Though the test makes it needless, the clamp shows that the window is in bounds.
            let clamped = clamp(builder, start, indices.signed, last);
            starts.push(clamped);
            if !matches!((builder.constant_int(start), last), (Some(start), Mixed::Static(last)) if (0..=last).contains(&start))
            {
                let last = builder.materialize(last);
                let [start, last, zero] = [(start, indices.signed), (last, true), (builder.index(0), true)]
                    .map(|(value, signed)| builder.convert(value, Type::i64(), signed));
                tests.push(builder.cmpi(IntPredicate::Ule, start, last));
                if self.room[dim].known(builder).is_none() || self.window[dim].known(builder).is_none() {
                    tests.push(builder.cmpi(IntPredicate::Sge, last, zero));
                }
            }
        }
        let corner = indices.corner(builder, self.room.len(), batch, &starts);
        let Some(is_inside) = tests.into_iter().reduce(|a, b| builder.andi(a, b)) else {
            return self.update_window(builder, batch, &corner, arrays);
        };
        let writes_at_edge = !self.drops_windows && indexed.iter().any(|&dim| self.window[dim] != Mixed::Static(1));
        builder.if_else(
            is_inside,
            |builder| self.update_window(builder, batch, &corner, arrays),
            |builder| {
                if writes_at_edge { self.update_at_edge(builder, batch, &vector, arrays) } else { arrays.to_vec() }
            },
        )
    }

    fn update_element(&self, builder: &mut Builder<'_>, from: &[Value], to: &[Value], arrays: &[Value]) -> Vec<Value> {
        let old: Vec<Value> = arrays.iter().map(|&array| builder.tensor_extract(array, to)).collect();
        let new: Vec<Value> = self.updates.iter().map(|&update| read(builder, update, from)).collect();
        let values = apply(builder, self.body, &[old, new].concat());
        values.into_iter().zip(arrays).map(|(value, &array)| builder.tensor_insert(value, array, to)).collect()
    }

    fn update_window(
        &self,
        builder: &mut Builder<'_>,
        batch: &[Value],
        corner: &[Value],
        arrays: &[Value],
    ) -> Vec<Value> {
        let sizes = pick(&self.window, &self.spanned);
        let origin = self.indices.interleave(batch, &vec![builder.index(0); sizes.len()]);
        let shape: Vec<i64> = Mixed::statics(&sizes).into_iter().filter(|&size| size != 1).collect();
        if shape.is_empty() {
            return self.update_element(builder, &origin, corner, arrays);
        }
        let [origin, corner] =
            [&origin[..], corner].map(|at| at.iter().map(|&index| as_size(builder, index)).collect::<Vec<_>>());
        let from = Slice::dense(&origin, &self.indices.interleave(&vec![1.into(); batch.len()], &sizes));
        let to = Slice::dense(&corner, &self.window);
        let mut windows = |tensors: &[Value], slice: &Slice| -> Vec<Value> {
            tensors
                .iter()
                .map(|&tensor| builder.extract_slice_as(tensor, slice, builder.ty(tensor).with_shape(&shape)))
                .collect()
        };
        let (mut values, old) = (windows(&self.updates, &from), windows(arrays, &to));
        let count = arrays.len();
        if builder.operands(builder.terminator(self.body)) != &builder.args(self.body)[count..] {
            let maps = vec![AffineMap::identity(shape.len()); 2 * count];
            let generic =
                linalg::build_generic(builder, &values, &old, maps, &vec![false; shape.len()], |builder, x| {
                    apply(builder, self.body, &[&x[count..], &x[..count]].concat())
                });
            values = builder.results(generic).to_vec();
        }
        values.into_iter().zip(arrays).map(|(value, &array)| builder.insert_slice(value, array, &to)).collect()
    }

    /// Tests each element of a window that is partly outside.
    fn update_at_edge(
        &self,
        builder: &mut Builder<'_>,
        batch: &[Value],
        vector: &[Value],
        arrays: &[Value],
    ) -> Vec<Value> {
        let indices = &self.indices;
        for_each_index(builder, &self.window, arrays, &mut |builder, within, arrays| {
            let mut is_inside = builder.bool(true);
            let mut position = indices.corner(builder, self.room.len(), batch, &[]);
            self.spanned.iter().for_each(|&dim| position[dim] = within[dim]);
            for (&start, &dim) in vector.iter().zip(&indices.dims.indexed) {
                let (start, size) =
                    (builder.convert(start, Type::i64(), indices.signed), builder.materialize(self.room[dim]));
                let [offset, size] = [within[dim], size].map(|value| builder.convert(value, Type::i64(), true));
                let start = if indices.signed { start } else { builder.binary(arith::MinUI::def(), start, size) };
                let index = builder.addi(start, offset);
                let fits = builder.cmpi(IntPredicate::Ult, index, size);
                is_inside = builder.andi(is_inside, fits);
                let last = compute(builder, self.room[dim], Build::subi, 1);
                position[dim] = clamp(builder, index, true, last);
            }
            let from = indices.interleave(batch, &pick(within, &self.spanned));
            builder.if_else(
                is_inside,
                |builder| self.update_element(builder, &from, &position, arrays),
                |_| arrays.to_vec(),
            )
        })
    }
}
