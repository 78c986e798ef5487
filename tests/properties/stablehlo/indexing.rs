//! Steps whose indices are data. Some are out of bounds.

use super::array::{Array, indices, merge, others, pick, sum};
use super::writer::{ADD, MAXIMUM, MINIMUM, Value, Writer, list};

fn index_type(w: &mut Writer) -> &'static str {
    w.choose(&["i32", "i32", "i64", "i8", "ui8", "ui32", "ui64"])
}

fn index(w: &mut Writer, size: i64, element: &str) -> i64 {
    let is_signed = element.starts_with('i');
    match (w.below(12), element) {
        (0, "i64") => w.choose(&[1 << 32, -1 << 32, i64::MAX / 2]),
        (0, "ui32") => u32::MAX.into(),
        (0, "ui8") => 200,
        (1, _) if is_signed => w.number(-2..=-1),
        _ => w.number(0..=size.min(100)),
    }
}

/// The sizes of a slice of `x`, its start as operands, and the start once it is clamped.
fn clamped_slice(w: &mut Writer, x: &Value) -> (Vec<i64>, Vec<Value>, Vec<i64>) {
    let element = index_type(w);
    let sizes: Vec<i64> = x.shape.iter().map(|&size| w.number(size.min(1)..=size)).collect();
    let starts: Vec<i64> = x.shape.iter().map(|&size| index(w, size, element)).collect();
    let clamped = (0..x.rank()).map(|dim| starts[dim].clamp(0, x.shape[dim] - sizes[dim])).collect();
    (sizes, starts.iter().map(|&start| w.given(Array::new(&[], |_| start), element)).collect(), clamped)
}

pub fn dynamic_slice(w: &mut Writer, x: &Value) -> Option<Value> {
    let (sizes, operands, start) = clamped_slice(w, x);
    let result = Array::new(&sizes, |at| x.at(&sum(&start, at)));
    let operands: Vec<&Value> = [x].into_iter().chain(&operands).collect();
    Some(w.op("dynamic_slice", &operands, &format!("<{{slice_sizes = {}}}>", list(&sizes)), result))
}

pub fn dynamic_update_slice(w: &mut Writer, x: &Value) -> Option<Value> {
    let (sizes, operands, start) = clamped_slice(w, x);
    let (update, mut result) = (w.input(&sizes), x.array.clone());
    indices(&sizes).for_each(|at| result.update(&sum(&start, &at), |_| update.at(&at)));
    let operands: Vec<&Value> = [x, &update].into_iter().chain(&operands).collect();
    Some(w.op_of_any_size("dynamic_update_slice", &operands, "", result))
}

/// The dimension numbers of a gather, or under other names those of a scatter.
struct Slices {
    sizes: Vec<i64>,
    offset_dims: Vec<usize>,
    collapsed: Vec<usize>,
    batching: Vec<usize>,
    /// Among the dimensions of the indices, not counting that of the index vector.
    batching_in_batch: Vec<usize>,
    index_map: Vec<usize>,
    vector_dim: usize,
    indices: Value,
    /// That of a gather's result, or a scatter's updates.
    shape: Vec<i64>,
}

impl Slices {
    fn new(w: &mut Writer, x: &Value) -> Option<Slices> {
        if x.rank() == 0 || x.elements.is_empty() {
            return None;
        }
        let batching: Vec<usize> = (0..x.rank()).filter(|_| w.one_in(5)).collect();
        let free = others(x.rank(), &batching);
        let collapsed: Vec<usize> = free.iter().copied().filter(|_| w.one_in(2)).collect();
        let kept = others(x.rank(), &[&batching[..], &collapsed].concat());
        let size = |dim: usize| match (kept.contains(&dim), w.one_in(2)) {
            (false, _) => 1,
            (true, true) => x.shape[dim],
            (true, false) => w.number(1..=x.shape[dim]),
        };
        let sizes: Vec<i64> = (0..x.rank()).map(size).collect();
        let count = w.number(free.len().min(1) as i64..=free.len() as i64) as usize;
        let index_map = pick(&free, &w.arrangement(free.len(), count));

        let extra = w.sizes(0..=2);
        let batching_in_batch = w.arrangement(batching.len() + extra.len(), batching.len());
        let batch = merge(&batching_in_batch, &pick(&x.shape, &batching), &extra);
        let is_implicit = count == 1 && w.one_in(2);
        let vector_dim = if is_implicit { batch.len() } else { w.below(batch.len() + 1) };
        let shape = if is_implicit { batch.clone() } else { merge(&[vector_dim], &[count as i64], &batch) };
        let element = index_type(w);
        let starts = Array::new(&shape, |at| {
            let dim = index_map[at.get(vector_dim).map_or(0, |&part| part as usize)];
            index(w, x.shape[dim] - sizes[dim] + 1, element)
        });
        let offset_dims = w.subset(batch.len() + kept.len(), kept.len());
        let shape = merge(&offset_dims, &pick(&sizes, &kept), &batch);
        let indices = w.given(starts, element);
        Some(Slices {
            sizes,
            offset_dims,
            collapsed,
            batching,
            batching_in_batch,
            index_map,
            vector_dim,
            indices,
            shape,
        })
    }

    /// For an index of the result or the updates: where its slice starts, and where in the slice it lies.
    fn place(&self, at: &[i64]) -> (Vec<i64>, Vec<i64>) {
        let batch = pick(at, &others(at.len(), &self.offset_dims));
        let mut start = vec![0; self.sizes.len()];
        for (part, &dim) in self.index_map.iter().enumerate() {
            let is_implicit = self.vector_dim == self.indices.rank();
            start[dim] = self.indices.at(&if is_implicit {
                batch.clone()
            } else {
                merge(&[self.vector_dim], &[part as i64], &batch)
            });
        }
        for (&dim, &in_batch) in self.batching.iter().zip(&self.batching_in_batch) {
            start[dim] = batch[in_batch];
        }
        let dropped = [&self.batching[..], &self.collapsed].concat();
        (start, merge(&dropped, &vec![0; dropped.len()], &pick(at, &self.offset_dims)))
    }

    fn spell(&self, names: [&str; 5]) -> String {
        let in_indices = self.batching_in_batch.iter().map(|&dim| dim + usize::from(dim >= self.vector_dim)).collect();
        let lists = [&self.offset_dims, &self.collapsed, &self.batching, &in_indices, &self.index_map];
        let fields: String = names.iter().zip(lists).map(|(name, dims)| format!("{name} = {dims:?}, ")).collect();
        format!("{fields}index_vector_dim = {}", self.vector_dim)
    }
}

pub fn gather(w: &mut Writer, x: &Value) -> Option<Value> {
    let slices = Slices::new(w, x)?;
    let result = Array::new(&slices.shape, |at| {
        let (start, offset) = slices.place(at);
        let clamped: Vec<i64> =
            (0..x.rank()).map(|dim| start[dim].clamp(0, x.shape[dim] - slices.sizes[dim])).collect();
        x.at(&sum(&clamped, &offset))
    });
    let names = [
        "offset_dims",
        "collapsed_slice_dims",
        "operand_batching_dims",
        "start_indices_batching_dims",
        "start_index_map",
    ];
    let rest = format!(
        "<{{dimension_numbers = #stablehlo.gather<{}>, slice_sizes = {}}}>",
        slices.spell(names),
        list(&slices.sizes)
    );
    Some(w.op_of_any_size("gather", &[x, &slices.indices], &rest, result))
}

pub fn scatter(w: &mut Writer, x: &Value) -> Option<Value> {
    let slices = Slices::new(w, x)?;
    let (updates, operation, mut result) =
        (w.input(&slices.shape), w.choose(&[ADD, ADD, MAXIMUM, MINIMUM]), x.array.clone());
    for at in indices(&slices.shape) {
        let (start, offset) = slices.place(&at);
        result.update(&sum(&start, &offset), |old| operation.1(old, updates.at(&at)));
    }
    let names = [
        "update_window_dims",
        "inserted_window_dims",
        "input_batching_dims",
        "scatter_indices_batching_dims",
        "scatter_dims_to_operand_dims",
    ];
    let rest = format!(
        "<{{scatter_dimension_numbers = #stablehlo.scatter<{}>}}> ({})",
        slices.spell(names),
        w.combiner(operation)
    );
    Some(w.op_of_any_size("scatter", &[x, &slices.indices, &updates], &rest, result))
}
