//! The tensor that each memref holds, at one point of a walk through a block.

use mlirc_analysis::aliases::Object;
use mlirc_analysis::buffers::viewed_root;
use mlirc_dialects::bufferization::ToTensor;
use mlirc_dialects::memref::{self, MemRef};
use mlirc_dialects::tensor::TensorBuild;
use mlirc_dialects::views::{self, Slice};
use mlirc_ir::{Attr, Builder, FxHashMap, Ir, Mixed, Op, Type, Value};

use super::slices::insert;
use crate::bufferize::layouts::groups;

/// The most views of views that are followed, so that the pass stays linear.
const DEEPEST_VIEW: usize = 16;

pub(super) fn can_be_tensor(ty: Type) -> bool {
    let element = ty.element();
    ty.is_memref()
        && !ty.is_unranked()
        && ty.memory_space().is_none()
        && ty.strides_and_offset().is_some()
        && (element.is_int_or_index() || element.is_float() || element.is_complex())
}

pub(super) fn tensor_type(memref: Type) -> Type {
    Type::tensor(memref.shape(), memref.element())
}

/// Whether `op` is a view that tensors have too, and that shows no element twice.
pub(super) fn is_raisable_view(ir: &Ir, op: Op) -> bool {
    let has_twin = match MemRef::of(ir, op) {
        Some(MemRef::Cast | MemRef::ExpandShape | MemRef::CollapseShape) => true,
        Some(MemRef::SubView) => Mixed::statics(&Slice::of(ir, op).strides).iter().all(|&stride| stride > 0),
        _ => false,
    };
    has_twin && can_be_tensor(ir.ty(ir.operand(op, 0))) && can_be_tensor(ir.ty(ir.result(op)))
}

/// The views that lead to `memref`, the last first.
fn view_chain(ir: &Ir, memref: Value) -> impl Iterator<Item = Op> {
    let view = |value| ir.defining_op(value).filter(|&op| is_raisable_view(ir, op));
    std::iter::successors(view(memref), move |&op| view(ir.operand(op, 0)))
}

#[derive(Default)]
struct Buffer {
    /// In source order.
    views: Vec<Op>,
    is_written: bool,
    /// Of the buffer, and of those views that have been read since the last write.
    tensors: FxHashMap<Value, Value>,
}

#[derive(Default)]
pub(super) struct Contents {
    buffers: FxHashMap<Value, Buffer>,
    /// The allocation behind each view, and behind itself.
    roots: FxHashMap<Value, Value>,
    /// In the order of their first writes. Some may have been removed since.
    written: Vec<Value>,
    /// What has been read of other memory since it was last written.
    outside: FxHashMap<Value, Value>,
}

impl Contents {
    pub fn add_buffer(&mut self, buffer: Value) {
        self.buffers.insert(buffer, Buffer::default());
        self.roots.insert(buffer, buffer);
    }

    /// Notes `op` if it is a view of a raised buffer that can be followed.
    pub fn add_view(&mut self, ir: &Ir, op: Op) -> bool {
        if is_raisable_view(ir, op)
            && let Some(buffer) = self.buffer_of(ir.operand(op, 0))
            && view_chain(ir, ir.result(op)).nth(DEEPEST_VIEW).is_none()
        {
            self.roots.insert(ir.result(op), buffer);
            self.buffers.entry(buffer).or_default().views.push(op);
            return true;
        }
        false
    }

    /// The raised buffer that `memref` is, or is a view of.
    pub fn buffer_of(&self, memref: Value) -> Option<Value> {
        self.roots.get(&memref).copied().filter(|buffer| self.buffers.contains_key(buffer))
    }

    pub fn take_written(&mut self) -> Vec<Value> {
        std::mem::take(&mut self.written)
    }

    /// Stops following `buffer`. Gives its views so far, and its contents if it has any.
    pub fn remove(&mut self, buffer: Value) -> Option<(Vec<Op>, Option<Value>)> {
        let Buffer { views, is_written, tensors } = self.buffers.remove(&buffer)?;
        Some((views, is_written.then(|| tensors[&buffer])))
    }

    pub fn forget_outside(&mut self) {
        self.outside = FxHashMap::default();
    }

    fn tensors(&mut self, memref: Value) -> &mut FxHashMap<Value, Value> {
        match self.buffer_of(memref) {
            Some(buffer) => &mut self.buffers.entry(buffer).or_default().tensors,
            None => &mut self.outside,
        }
    }

    pub fn read(&mut self, builder: &mut Builder<'_>, memref: Value) -> Value {
        if let Some(&known) = self.tensors(memref).get(&memref) {
            return known;
        }
        let ty = tensor_type(builder.ty(memref));
        let buffer = self.buffer_of(memref);
        let tensor = if buffer == Some(memref) {
            self.empty_like(builder, memref)
        } else if buffer.is_some() || is_read_through(builder, memref) {
            let view = builder.defining_op(memref).expect("a view");
            let source = self.read(builder, builder.operand(view, 0));
            let viewed = match MemRef::of(builder, view) {
                Some(MemRef::SubView) => builder.extract_slice_as(source, &Slice::of(builder, view), ty),
                Some(MemRef::CollapseShape) => builder.tensor_collapse(source, &groups(builder, view)),
                Some(MemRef::ExpandShape) => {
                    let sizes = views::mixed_list(builder, view, "output_shape", "static_output_shape");
                    let sizes = builder.sizes_as(&sizes, ty);
                    builder.tensor_expand(source, &groups(builder, view), &sizes)
                }
                _ => source,
            };
            builder.tensor_cast(viewed, ty)
        } else {
            // The alias analysis knows every name of an allocation, but a parameter may overlap anything.
            let is_local = Object::of(builder, viewed_root(builder, memref)) == Object::Allocation;
            ToTensor::build(builder, memref, ty, is_local.then(Attr::unit), None).result(builder)
        };
        self.tensors(memref).insert(memref, tensor);
        tensor
    }

    /// `memref` belongs to a raised buffer.
    pub fn write(&mut self, builder: &mut Builder<'_>, mut memref: Value, mut tensor: Value) {
        let buffer = self.buffer_of(memref).expect("a raised buffer");
        let mut tensors = FxHashMap::from_iter([(memref, tensor)]);
        for view in view_chain(builder, memref).collect::<Vec<_>>() {
            memref = builder.operand(view, 0);
            let whole = match MemRef::of(builder, view) {
                Some(MemRef::SubView) => {
                    let old = self.read(builder, memref);
                    insert(builder, tensor, old, &Slice::of(builder, view))
                }
                Some(MemRef::ExpandShape) => builder.tensor_collapse(tensor, &groups(builder, view)),
                Some(MemRef::CollapseShape) => {
                    let sizes = self.sizes(builder, memref);
                    builder.tensor_expand(tensor, &groups(builder, view), &sizes)
                }
                _ => tensor,
            };
            tensor = builder.tensor_cast(whole, tensor_type(builder.ty(memref)));
            tensors.insert(memref, tensor);
        }
        let state = self.buffers.entry(buffer).or_default();
        state.tensors = tensors;
        if !std::mem::replace(&mut state.is_written, true) {
            self.written.push(buffer);
        }
    }

    pub fn empty_like(&mut self, builder: &mut Builder<'_>, memref: Value) -> Value {
        let sizes = self.sizes(builder, memref);
        builder.tensor_empty(&sizes, builder.ty(memref).element())
    }

    /// Static exactly where the type is.
    fn sizes(&mut self, builder: &mut Builder<'_>, memref: Value) -> Vec<Mixed> {
        let ty = builder.ty(memref);
        let known: Option<Vec<Mixed>> = (0..ty.rank()).map(|dim| memref::known_dim(builder, memref, dim)).collect();
        let sizes = known.unwrap_or_else(|| {
            let tensor = self.read(builder, memref);
            builder.tensor_sizes(tensor)
        });
        builder.sizes_as(&sizes, ty)
    }
}

/// Whether a view of other memory is better taken on tensors: one of a global, which may become a constant, or a
/// reshape, which fusion can move. A slice is not, since a copy of it would then be one of the whole.
fn is_read_through(ir: &Ir, memref: Value) -> bool {
    let chain: Vec<Op> = view_chain(ir, memref).take(DEEPEST_VIEW + 1).collect();
    let Some(&first) = chain.last().filter(|_| chain.len() <= DEEPEST_VIEW) else { return false };
    let is_dense = |value| ir.ty(value).layout().is_none();
    memref::GetGlobal::defining(ir, ir.operand(first, 0)).is_some()
        || (memref::SubView::of(ir, chain[0]).is_none() && is_dense(ir.operand(chain[0], 0)))
}
