//! Buffers, views of them, and buffers of buffers.

use super::helpers::most_general;
use super::writer::{Kind, Var, Writer, list};
use super::{Node, Statements};

pub const ALL: Statements = &[
    (2, allocate),
    (4, load),
    (5, store),
    (4, subview),
    (1, transpose),
    (1, flatten),
    (1, copy),
    (2, table),
    (1, choose),
];

/// A box inside an array, as the text of its offsets, sizes and strides.
pub struct Slice {
    pub text: String,
    /// The type of the box, before any dimension is dropped.
    pub part: Var,
    offsets: Vec<Option<i64>>,
    steps: Vec<Option<i64>>,
}

impl Writer<'_> {
    /// The sizes of the dynamic dimensions, as operands.
    pub fn dynamic_sizes(&mut self, like: &Var) -> String {
        list(
            (0..like.rank())
                .filter(|&dim| like.dynamic[dim])
                .map(|dim| self.hidden(like.shape[dim]))
                .collect::<Vec<_>>(),
        )
    }

    /// Hides some of the sizes, or none.
    pub fn blur(&mut self, mut like: Var) -> Var {
        let any = self.one_in(3);
        like.dynamic = like.shape.iter().map(|_| any && !self.one_in(3)).collect();
        like
    }

    /// A buffer that lasts until the end of the block. An error would leak one on the heap.
    pub fn allocate(&mut self, like: &Var) -> Var {
        let (sizes, on_stack) =
            (self.dynamic_sizes(like), self.family.raises || (like.count() < 999 && self.one_in(4)));
        let buffer =
            self.define(like, format!("memref.{}({sizes}) : {}", if on_stack { "alloca" } else { "alloc" }, like.ty()));
        self.cleanup.extend((!on_stack).then(|| format!("memref.dealloc {}", buffer.typed())));
        buffer
    }

    pub fn new_buffer(&mut self, shape: &[i64], element: &'static str) -> Var {
        let like = self.blur(Var::shaped(Kind::MemRef, shape, element));
        let buffer = self.allocate(&like);
        self.scatter_numbers(&buffer);
        self.offer(buffer)
    }

    fn any_new_buffer(&mut self) -> Var {
        let shape: Vec<i64> = (0..self.choose(&[0, 1, 1, 2, 2, 2, 3])).map(|_| self.between(1, 5)).collect();
        let element = self.choose(&["i32", "i32", "i8", "i64", "f64"]);
        self.new_buffer(&shape, element)
    }

    fn buffer(&mut self) -> Var {
        self.pick(|var| var.kind == Kind::MemRef && var.element != "f32").unwrap_or_else(|| self.any_new_buffer())
    }

    pub fn position_in(&mut self, array: &Var) -> String {
        list(array.shape.iter().map(|&size| self.index_below(size)).collect::<Vec<_>>())
    }

    /// With `like`, the box has that shape and type.
    pub fn slice_of(&mut self, whole: &Var, like: Option<&Var>) -> Slice {
        let mut slice = Slice { text: String::new(), part: whole.clone(), offsets: Vec::new(), steps: Vec::new() };
        let mut lists = [Vec::new(), Vec::new(), Vec::new()];
        for (dim, &extent) in whole.shape.iter().enumerate() {
            let any = self.between(1, extent);
            let size = like.map_or(self.choose(&[any, any, extent]), |like| like.shape[dim]);
            let step = if 2 * size - 1 <= extent && self.one_in(3) { 2 } else { 1 };
            let room = extent - (size - 1) * step;
            let offset = (!self.one_in(3)).then(|| self.between(0, room - 1));
            let (hides_size, hides_step) = (like.map_or(self.one_in(5), |like| like.dynamic[dim]), self.one_in(8));
            lists[0].push(offset.map_or_else(|| self.index_below(room), |offset| offset.to_string()));
            lists[1].push(if hides_size { self.hidden(size) } else { size.to_string() });
            lists[2].push(if hides_step { self.hidden(step) } else { step.to_string() });
            (slice.part.shape[dim], slice.part.dynamic[dim]) = (size, hides_size);
            slice.offsets.push(offset);
            slice.steps.push((!hides_step).then_some(step));
        }
        slice.text = lists.map(|entries| format!("[{}]", list(entries))).join(" ");
        slice
    }
}

/// The strides, then the offset.
fn layout_of(buffer: &Var) -> Vec<Option<i64>> {
    let stride = |dim: usize| buffer.static_shape()[dim + 1..].iter().copied().product();
    buffer.layout.clone().unwrap_or_else(|| (0..buffer.rank()).map(stride).chain([Some(0)]).collect())
}

fn allocate(w: &mut Writer<'_>, _: &[Node]) {
    w.any_new_buffer();
}

fn load(w: &mut Writer<'_>, _: &[Node]) {
    let buffer = w.buffer();
    let at = w.position_in(&buffer);
    w.offer_op(&Var::scalar(buffer.element), format!("memref.load {buffer}[{at}] : {}", buffer.ty()));
}

fn store(w: &mut Writer<'_>, _: &[Node]) {
    let buffer = w.buffer();
    let (at, value) = (w.position_in(&buffer), w.scalar(buffer.element));
    if !w.quiet {
        w.line(format!("memref.store {value}, {buffer}[{at}] : {}", buffer.ty()));
    }
}

fn subview(w: &mut Writer<'_>, _: &[Node]) {
    let whole = w.buffer();
    let (slice, mut layout) = (w.slice_of(&whole, None), layout_of(&whole));
    let times = |a: Option<i64>, b: Option<i64>| if a == Some(0) { a } else { Some(a? * b?) };
    for dim in 0..whole.rank() {
        layout[whole.rank()] = [layout[whole.rank()], times(slice.offsets[dim], layout[dim])].into_iter().sum();
        layout[dim] = times(slice.steps[dim], layout[dim]);
    }
    let mut part = slice.part;
    if part.rank() > 1 && part.static_shape()[0] == Some(1) && part.static_shape()[1] != Some(1) {
        part = part.with_dims(&(1..part.rank()).collect::<Vec<_>>());
        layout.remove(0);
    }
    part.layout = Some(layout);
    w.offer_op(&part, format!("memref.subview {whole}{} : {} to {}", slice.text, whole.ty(), part.ty()));
}

fn transpose(w: &mut Writer<'_>, _: &[Node]) {
    let Some(source) = w.pick(|var| var.kind == Kind::MemRef && var.rank() > 1) else { return };
    let (order, layout) = (w.permutation(source.rank()), layout_of(&source));
    let result = Var {
        layout: Some(order.iter().chain([&source.rank()]).map(|&dim| layout[dim]).collect()),
        ..source.with_dims(&order)
    };
    let (from, to) =
        (list((0..order.len()).map(|dim| format!("d{dim}"))), list(order.iter().map(|dim| format!("d{dim}"))));
    w.offer_op(&result, format!("memref.transpose {source} ({from}) -> ({to}) : {} to {}", source.ty(), result.ty()));
}

fn flatten(w: &mut Writer<'_>, _: &[Node]) {
    let Some(source) = w.pick(|var| var.kind == Kind::MemRef && var.rank() > 1 && var.layout.is_none()) else { return };
    let flat = Var { shape: vec![source.count()], dynamic: vec![source.dynamic.contains(&true)], ..source.clone() };
    w.offer_op(
        &flat,
        format!("memref.collapse_shape {source} [[{}]] : {} into {}", list(0..source.rank()), source.ty(), flat.ty()),
    );
}

/// To or from a new buffer, so that the two cannot overlap.
fn copy(w: &mut Writer<'_>, _: &[Node]) {
    let old = w.buffer();
    let new = w.new_buffer(&old.shape, old.element);
    let (from, to) = if w.quiet || w.one_in(2) { (old, new) } else { (new, old) };
    w.line(format!("memref.copy {from}, {to} : {} to {}", from.ty(), to.ty()));
}

/// Two buffers of one shape, under one type.
fn pair(w: &mut Writer<'_>) -> [Var; 2] {
    let first = w.buffer();
    let other = w.pick(|var| {
        var.kind == Kind::MemRef && (&var.shape, var.element) == (&first.shape, first.element) && var.name != first.name
    });
    let second = other.unwrap_or_else(|| w.new_buffer(&first.shape, first.element));
    [first, second].map(|buffer| w.cast(&buffer, &most_general(&buffer)))
}

/// Passes buffers through a memref of memrefs, ranked or not.
fn table(w: &mut Writer<'_>, _: &[Node]) {
    let (buffers, unranked) = (pair(w), w.one_in(3));
    let entry = if unranked { format!("memref<*x{}>", buffers[0].element) } else { buffers[0].ty() };
    let table = w.emit(format!("memref.alloc() : memref<2x{entry}>"));
    for (slot, buffer) in (0..).zip(&buffers) {
        let (slot, value) = (w.index(slot), w.emit(format!("memref.cast {} to {entry}", buffer.typed())));
        w.line(format!("memref.store {value}, {table}[{slot}] : memref<2x{entry}>"));
    }
    let slot = w.index_below(2);
    let loaded = w.emit(format!("memref.load {table}[{slot}] : memref<2x{entry}>"));
    w.offer_op(&buffers[0], format!("memref.cast {loaded} : {entry} to {}", buffers[0].ty()));
    w.line(format!("memref.dealloc {table} : memref<2x{entry}>"));
}

fn choose(w: &mut Writer<'_>, _: &[Node]) {
    let ([a, b], condition) = (pair(w), w.condition());
    let op = if w.one_in(2) {
        format!("arith.select {condition}, {a}, {}", b.typed())
    } else {
        format!("scf.if {condition} -> {} {{ scf.yield {} }} else {{ scf.yield {} }}", a.ty(), a.typed(), b.typed())
    };
    w.offer_op(&a, op);
}
