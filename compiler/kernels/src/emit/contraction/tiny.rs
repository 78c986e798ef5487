//! Emits a batch of tiny products with its vectors across the batch.
//!
//! ```text
//! for each group of products, and each vector of its results:
//!   for k: sums += shuffle(a[group]) * shuffle(b[group])
//! ```
//!
//! A row of one product would not fill a vector. So the lanes run through the results as they lie in memory, from one
//! product into the next, and constant shuffles bring each lane its factors.

use mlirc_dialects::Build;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Builder, Ir, Type, Value};
use mlirc_transform::index::product;

use super::coalesce_together;
use crate::emit::buffer::Buffer;
use crate::emit::nest::{Access, Nest, Source, in_chunks, in_pieces};
use crate::emit::stages::Stages;
use crate::emit::sums::{ending_of, multiply_add};
use crate::structure::{Contraction, MOST_TINY_WORK, static_product};
use crate::{Tuning, ceil_div};

/// A task starts at a multiple of so many products, which is a multiple of any group.
const TASK_GRANULE: i64 = 64;

struct Batch<'a> {
    /// Its inputs are the two factors.
    sum: Nest,
    ending: Nest,
    /// The loop over the products.
    dim: usize,
    /// A product's own parallel loops, in the order of its results.
    own: Vec<usize>,
    layouts: [Layout; 2],
    lanes: i64,
    tuning: Tuning<'a>,
}

/// Where a factor's elements are within one product, which takes up `size` of them.
struct Layout {
    size: i64,
    /// A result's and a term's offset add up to an element's.
    results: Vec<i64>,
    terms: Vec<i64>,
}

impl Layout {
    /// `None` if there are gaps, which a vector might not be allowed to read.
    fn of(ir: &Ir, sum: &Nest, access: &Access, dim: usize, own: &[usize]) -> Option<Layout> {
        let offsets = |dims: &[usize]| {
            dims.iter().try_fold(vec![0], |outer, &dim| {
                let (extent, stride) = (sum.extent(ir, dim)?, access.stride(ir, dim).filter(|&stride| stride >= 0)?);
                Some(outer.iter().flat_map(|first| (0..extent).map(move |step| first + step * stride)).collect())
            })
        };
        let (results, terms): (Vec<i64>, Vec<i64>) = (offsets(own)?, offsets(&sum.dims(ir, true))?);
        let size = results.last()? + terms.last()? + 1;
        let is_dense = matches!(access.source, Source::Memory(_)) && access.stride(ir, dim) == Some(size);
        is_dense.then_some(Layout { size, results, terms })
    }

    /// For each term, the factors of the results `wanted` of a group of `products`.
    fn read(
        &self,
        builder: &mut Builder<'_>,
        access: &Access,
        products: i64,
        wanted: &[i64],
        vector: Type,
    ) -> Vec<Value> {
        let each = self.results.len() as i64;
        let starts: Vec<i64> =
            wanted.iter().map(|at| at / each * self.size + self.results[(at % each) as usize]).collect();
        let least = *starts.iter().min().expect("a vector has lanes");
        let most = starts.iter().max().expect("a vector has lanes") + self.terms[self.terms.len() - 1];
        let lanes = vector.shape()[0];
        let length = (ceil_div(most + 1 - least, lanes) * lanes).min(products * self.size);
        let first = least.min(products * self.size - length);
        let skipped = builder.index(first);
        let at = builder.addi(access.offset, skipped);
        let run = builder.vector_load(access.memory(), &[at], Type::vector(&[length], vector.element()));
        let pick = |term: &i64| {
            let picks: Vec<i64> = starts.iter().map(|start| start + term - first).collect();
            builder.shuffle(run, run, &picks)
        };
        self.terms.iter().map(pick).collect()
    }
}

/// Returns what was done, in words. With `None`, nothing that has an effect was emitted.
pub(in crate::emit) fn emit(builder: &mut Builder<'_>, stages: &Stages, tuning: Tuning<'_>) -> Option<String> {
    let batch = Batch::of(builder, stages, tuning)?;
    let group = (1..=batch.lanes).find(|products| products * batch.results() % batch.lanes == 0)?;
    let cost = product(builder, &batch.sum.extents);
    let products = batch.sum.extents[batch.dim];
    let threaded = in_chunks(builder, tuning, products, TASK_GRANULE, cost, &mut |builder, first, count| {
        let step = builder.index(group);
        let groups = builder.divsi(count, step);
        let grouped = builder.muli(groups, step);
        let rest = builder.subi(count, grouped);
        let after = builder.addi(first, grouped);
        let parts = [(first, grouped, group), (after, rest, 1)];
        for &(first, length, products) in &parts[..if group == 1 { 1 } else { 2 }] {
            in_pieces(builder, length, products, &mut |builder, skipped, _| {
                let first = builder.addi(first, skipped);
                batch.emit_group(builder, first, products);
            });
        }
    });
    let threads = if threaded { "threaded" } else { "too small for threads" };
    Some(format!("vectorised by {} across the batch; {threads}", batch.lanes))
}

impl<'a> Batch<'a> {
    fn of(builder: &mut Builder<'_>, stages: &Stages, tuning: Tuning<'a>) -> Option<Batch<'a>> {
        let op = stages.ops.first()?;
        let contraction = Contraction::across_batch(builder, op, tuning)?;
        let nest = &stages.nests[0];
        if stages.rows > 0 || nest.has_border() {
            return None;
        }
        let inputs = [&contraction.rows, &contraction.panel].map(|factor| nest.inputs[factor.input].clone());
        let mut sum = Nest { inputs: inputs.to_vec(), outputs: Vec::new(), ..nest.clone() };
        let mut ending = ending_of(builder, stages)?;
        coalesce_together(builder, &mut sum, &mut ending);
        let moving = sum.dims(builder, false);
        let mut order = op.output_maps()[0].as_projection()?;
        order.retain(|dim| moving.contains(dim));
        let (&dim, own) = order.split_first()?;
        // Loops of the batch that could not be merged make each product larger.
        let work =
            own.iter().chain(&sum.dims(builder, true)).map(|&dim| sum.extent(builder, dim)).collect::<Option<Vec<_>>>();
        static_product(work?).filter(|&work| work <= MOST_TINY_WORK)?;
        let [left, right] = [0, 1].map(|at| Layout::of(builder, &sum, &sum.inputs[at].access, dim, own));
        let layouts = [left?, right?];
        Some(Batch { sum, ending, dim, own: own.to_vec(), layouts, lanes: contraction.lanes(tuning), tuning })
    }

    /// Of one product.
    fn results(&self) -> i64 {
        self.layouts[0].results.len() as i64
    }

    fn emit_group(&self, builder: &mut Builder<'_>, first: Value, products: i64) {
        let count = builder.index(products);
        let [sum, mut ending] = [&self.sum, &self.ending].map(|nest| nest.window(builder, self.dim, first, count));
        let element = builder.ty(sum.inputs[0].value);
        let vector = Type::vector(&[self.lanes], element);
        let results = products * self.results();
        let vectors = ceil_div(results, self.lanes);
        let scratch = Buffer::scratch(builder, vectors * self.lanes, element);
        for start in (0..vectors).map(|number| number * self.lanes) {
            let wanted: Vec<i64> = (start..start + self.lanes).map(|at| at.min(results - 1)).collect();
            let [left, right] =
                [0, 1].map(|at| self.layouts[at].read(builder, &sum.inputs[at].access, products, &wanted, vector));
            let mut sums = builder.mulf(left[0], right[0]);
            for (&a, &b) in left.iter().zip(&right).skip(1) {
                sums = multiply_add(builder, a, b, sums, self.tuning);
            }
            let at = builder.index(start);
            builder.vector_store(sums, scratch, &[at]);
        }

        let mut sums = Access::fixed(builder, Source::Memory(scratch), ending.extents.len());
        let mut stride = builder.index(1);
        for &dim in self.own.iter().rev().chain([&self.dim]) {
            sums.strides[dim] = stride;
            stride = builder.muli(stride, ending.extents[dim]);
        }
        ending.inputs[0].access = sums;
        ending.emit_serial(builder, self.tuning);
    }
}
