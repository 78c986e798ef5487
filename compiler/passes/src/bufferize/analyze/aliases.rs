//! Alias sets and equivalent buffers: a union-find of the tensors that may share memory, and a name for the place of
//! those that are known to lie in exactly the same one.

use mlirc_dialects::views::Slice;
use mlirc_ir::{FxHashMap, Ir, Op, Value};

use crate::bufferize::order::slot;

/// Tensors that may overlap.
#[derive(Default)]
pub(super) struct Class {
    /// Those defined so far that may still be read.
    pub members: Vec<Value>,
    pub is_read_only: bool,
    /// Whether code outside the function can look at the buffer.
    pub is_visible: bool,
    /// Whether a member was cast to an unranked type, which makes a dense copy of a view.
    pub may_be_copied: bool,
    /// The function's arguments that it holds.
    pub arguments: Vec<usize>,
    /// Where a loop last took the buffer. Tensors from before then may no longer be in it alone.
    pub consumed_at: usize,
    size: usize,
}

#[derive(Default)]
pub(super) struct Aliases {
    parents: FxHashMap<Value, Value>,
    classes: FxHashMap<Value, Class>,
    /// A name for where each tensor lies; a tensor that is not listed names its own place.
    places: FxHashMap<Value, Value>,
    slices: FxHashMap<(Value, Slice), Value>,
    windows: FxHashMap<Value, (Value, Slice)>,
}

impl Aliases {
    pub fn leader(&self, mut value: Value) -> Value {
        while let Some(&parent) = self.parents.get(&value) {
            value = parent;
        }
        value
    }

    pub fn class(&mut self, value: Value) -> &mut Class {
        self.classes.entry(self.leader(value)).or_default()
    }

    pub fn unite(&mut self, a: Value, b: Value) {
        let (a, b) = (self.leader(a), self.leader(b));
        if a == b {
            return;
        }
        let (large, small) = if self.class(a).size >= self.class(b).size { (a, b) } else { (b, a) };
        let absorbed = self.classes.remove(&small).unwrap_or_default();
        self.parents.insert(small, large);
        let class = self.class(large);
        class.members.extend(absorbed.members);
        class.arguments.extend(absorbed.arguments);
        class.is_read_only |= absorbed.is_read_only;
        class.is_visible |= absorbed.is_visible;
        class.may_be_copied |= absorbed.may_be_copied;
        class.consumed_at = class.consumed_at.max(absorbed.consumed_at);
        class.size += absorbed.size + 1;
    }

    pub fn place(&self, value: Value) -> Value {
        self.places.get(&value).copied().unwrap_or(value)
    }

    pub fn put_in_place_of(&mut self, value: Value, other: Value) {
        self.places.insert(value, self.place(other));
    }

    pub fn put_in_slice_of(&mut self, value: Value, whole: Value, slice: Slice) {
        let window = (self.place(whole), slice);
        let place = *self.slices.entry(window.clone()).or_insert(value);
        self.places.insert(value, place);
        self.windows.insert(place, window);
    }

    /// The place that `value` is a slice of, then the one that this is a slice of, and so on.
    pub fn windows(&self, value: Value) -> impl Iterator<Item = &(Value, Slice)> {
        std::iter::successors(self.windows.get(&self.place(value)), |window| self.windows.get(&window.0))
    }

    /// Finds the results of a region op that lie in one place, whichever way control went.
    pub fn trace_results(&mut self, ir: &Ir, op: Op, is_copied: impl Fn(mlirc_ir::Use) -> bool) {
        let passed = ir
            .region_edges(op)
            .into_iter()
            .flat_map(|edge| edge.operands.zip(edge.inputs).map(move |(index, input)| (edge.source, index, input)));
        let flows: Vec<(Option<Value>, Value)> = passed
            .filter(|flow| ir.ty(flow.2).is_tensor())
            .map(|(source, index, input)| {
                ((!is_copied(slot(source, index))).then(|| self.place(ir.operand(source, index))), input)
            })
            .collect();
        // An input has no place until one reaches it, and `Some(None)` once two have.
        let mut found: FxHashMap<Value, Option<Option<Value>>> = flows.iter().map(|flow| (flow.1, None)).collect();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &(source, input) in &flows {
                let Some(place) = source.and_then(|source| found.get(&source).copied()).unwrap_or(Some(source)) else {
                    continue;
                };
                let joined = match found[&input] {
                    Some(known) if known != place => Some(None),
                    _ => Some(place),
                };
                changed |= found.insert(input, joined) != Some(joined);
            }
        }
        for &result in ir.results(op) {
            if let Some(&Some(Some(place))) = found.get(&result) {
                self.places.insert(result, place);
            }
        }
    }
}
