//! The types of views, from the strided types that they are taken of.

use mlirc_ir::{DYNAMIC, Ir, Mixed, Type};

use super::SubView;
use crate::views::{Slice, collapsed_shape, may_equal, plus, times, without_dropped};

/// The strides and the offset of a memref that is known to be strided.
pub fn strided(ty: Type) -> (Vec<i64>, i64) {
    ty.strides_and_offset().expect("a strided memref")
}

/// The layout of an empty memref addresses nothing, so its views may state any.
pub(super) fn is_empty(ty: Type) -> bool {
    ty.shape().contains(&0)
}

/// The type of a subview that leaves out the `dropped` dimensions; an empty list drops none.
pub fn subview_type(source: Type, slice: &Slice, dropped: &[bool]) -> Type {
    let (strides, start) = strided(source);
    let offset = Mixed::statics(&slice.offsets)
        .into_iter()
        .zip(&strides)
        .map(|(at, &stride)| times(at, stride))
        .fold(start, plus);
    let strides: Vec<i64> =
        Mixed::statics(&slice.strides).into_iter().zip(strides).map(|(step, stride)| times(step, stride)).collect();
    let kept = |entries: &[i64]| if dropped.is_empty() { entries.to_vec() } else { without_dropped(entries, dropped) };
    source.with_shape(&kept(&slice.shape())).with_strides(&kept(&strides), offset)
}

impl SubView {
    /// For each dimension of the source, whether the result leaves it out. The strides tell dimensions
    /// of size 1 apart. `None` if the result's type is wrong.
    pub fn dropped_dims(self, ir: &Ir) -> Option<Vec<bool>> {
        let (full, result) =
            (subview_type(ir.ty(self.source(ir)), &Slice::of(ir, self.0), &[]), ir.ty(self.result(ir)));
        let mut kept = result.shape().iter().zip(strided(result).0).peekable();
        let any_stride = is_empty(ir.ty(self.source(ir)));
        let dropped = full.shape().iter().zip(strided(full).0).map(|dim| {
            if kept.next_if(|own| own.0 == dim.0 && (any_stride || own.1 == dim.1)).is_some() {
                Some(false)
            } else {
                (*dim.0 == 1).then_some(true)
            }
        });
        dropped.collect::<Option<_>>().filter(|_| kept.peek().is_none())
    }
}

pub fn expanded_type(source: Type, shape: &[i64], groups: &[Vec<usize>]) -> Type {
    if source.layout().is_none() {
        return source.with_shape(shape);
    }
    let ((outer, offset), mut strides) = (strided(source), vec![1; shape.len()]);
    for (group, mut stride) in groups.iter().zip(outer) {
        for &dim in group.iter().rev() {
            strides[dim] = stride;
            stride = times(stride, shape[dim]);
        }
    }
    source.with_shape(shape).with_strides(&strides, offset)
}

/// `None` if some group is known not to be contiguous.
pub fn collapsed_type(source: Type, groups: &[Vec<usize>]) -> Option<Type> {
    let (sizes, plain) = (source.shape(), source.with_shape(&collapsed_shape(source.shape(), groups)));
    if source.layout().is_none() {
        return Some(plain);
    }
    let (inner, offset) = strided(source);
    let stride = |group: &Vec<usize>| {
        let last = group.iter().rposition(|&dim| sizes[dim] != 1).unwrap_or(0);
        // A dynamic size may be 1, and then its stride means nothing.
        let own = if last > 0 && sizes[group[last]] == DYNAMIC { DYNAMIC } else { inner[group[last]] };
        let mut expected = own;
        for pair in group.windows(2).rev() {
            expected = times(expected, sizes[pair[1]]);
            if sizes[pair[0]] != 1 && !may_equal(expected, inner[pair[0]]) {
                return None;
            }
        }
        Some(own)
    };
    Some(plain.with_strides(&groups.iter().map(stride).collect::<Option<Vec<_>>>()?, offset))
}

/// Dimension `i` of the result is dimension `order[i]` of the source.
pub fn transposed_type(source: Type, order: &[usize]) -> Type {
    let ((strides, offset), pick) =
        (strided(source), |entries: &[i64]| order.iter().map(|&dim| entries[dim]).collect::<Vec<_>>());
    source.with_shape(&pick(source.shape())).with_strides(&pick(&strides), offset)
}

/// Whether `memref.cast` can turn one type into the other.
pub fn can_cast(from: Type, to: Type) -> bool {
    let layouts_agree = || match (from.strides_and_offset(), to.strides_and_offset()) {
        (Some((a, a_offset)), Some((b, b_offset))) => {
            let is_unit = |dim: usize| from.shape()[dim] == 1 || to.shape()[dim] == 1;
            may_equal(a_offset, b_offset) && (0..a.len()).all(|dim| may_equal(a[dim], b[dim]) || is_unit(dim))
        }
        _ => from.layout() == to.layout(),
    };
    from.element() == to.element()
        && from.memory_space() == to.memory_space()
        && from.shape_is_compatible(to)
        && if from.is_unranked() || to.is_unranked() { from != to } else { layouts_agree() }
}

/// Whether the elements are known to follow one another in row-major order, from any offset.
pub fn is_contiguous(ty: Type) -> bool {
    let Some((strides, _)) = ty.strides_and_offset() else { return false };
    let dense = Type::row_major_strides(ty.shape());
    ty.layout().is_none()
        || (0..ty.rank()).all(|dim| ty.shape()[dim] == 1 || (strides[dim] == dense[dim] && dense[dim] != DYNAMIC))
}
