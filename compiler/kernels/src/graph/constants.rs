//! Evaluates rearrangements of constants at compile time: transposing, padding, slicing, joining and packing.
//!
//! Most are strided copies of bytes, so no element is decoded and the element type does not matter. The
//! interpreter shares none of this, and stays an independent oracle.

use mlirc_ir::{Attr, Blob, Dense, FxHashMap, Ir, Op, Type};

use crate::ceil_div;
use crate::structure::TermGroups;

/// After replacing a constant this large, the old bytes are freed at once.
pub(super) const RELEASED_BYTES: usize = 1 << 20;
/// How many numbers of four bits fill an `i32`.
pub(super) const NIBBLES: i64 = 8;

/// The ops of `root` that hold each blob of elements. Splats, which take no room, are left out.
pub(super) fn ops_by_blob(ir: &Ir, root: Op) -> Vec<Vec<Op>> {
    // A blob hashes by contents that never change, or not at all.
    #[allow(clippy::mutable_key_type)]
    let mut numbers: FxHashMap<&Blob, usize> = FxHashMap::default();
    let mut groups: Vec<Vec<Op>> = Vec::new();
    for op in ir.walk(root) {
        for dense in ir.attrs(op).iter().filter_map(|(_, value)| value.as_dense()) {
            if dense.is_splat() || !dense.has_data() {
                continue;
            }
            let number = *numbers.entry(dense.blob()).or_insert(groups.len());
            if number == groups.len() {
                groups.push(Vec::new());
            }
            groups[number].push(op);
        }
    }
    groups
}

/// Dimension `n` of the result is dimension `order[n]` of `source`.
pub(super) fn transpose(source: &Dense, order: &[usize]) -> Dense {
    let shape: Vec<i64> = order.iter().map(|&dim| source.ty().shape()[dim]).collect();
    let ty = source.ty().with_shape(&shape);
    if source.is_splat() {
        return source.reshaped(ty);
    }
    let strides = byte_strides(source.ty());
    let read: Vec<usize> = order.iter().map(|&dim| strides[dim]).collect();
    let mut result = Output::zeroed(ty);
    result.copy(&vec![0; shape.len()], &shape, &source.bytes(), &read);
    result.finish()
}

/// `source`, which is no splat, at the position `low` in a tensor of type `ty` that is otherwise `padding`.
pub(super) fn pad(source: &Dense, ty: Type, low: &[i64], padding: Attr) -> Dense {
    let bytes = Dense::from_elements(ty, &[padding]).bytes().repeat(element_count(ty));
    let mut result = Output { ty, bytes };
    result.copy(low, source.ty().shape(), &source.bytes(), &byte_strides(source.ty()));
    result.finish()
}

/// With a splat's element repeated.
pub(super) fn all_bytes(source: &Dense) -> Vec<u8> {
    source.bytes().repeat(if source.is_splat() { element_count(source.ty()) } else { 1 })
}

/// `parts`, one after another along `dim`.
pub(super) fn concat(parts: &[Dense], dim: usize, ty: Type) -> Dense {
    let mut result = Output::zeroed(ty);
    let row = byte_strides(ty)[dim] * ty.shape()[dim] as usize;
    let mut start = 0;
    for part in parts.iter().filter(|part| !part.is_empty()) {
        let bytes = all_bytes(part);
        let length = byte_strides(ty)[dim] * part.ty().shape()[dim] as usize;
        let rows = result.bytes[start..].chunks_mut(row);
        match length {
            1 => rows.zip(bytes).for_each(|(to, from)| to[0] = from),
            _ => rows.zip(bytes.chunks(length)).for_each(|(to, from)| to[..length].copy_from_slice(from)),
        }
        start += length;
    }
    result.finish()
}

/// `None` unless the slice runs forwards, stays inside `source`, and has as many elements as `ty`, which has some.
pub(super) fn slice(source: &Dense, offsets: &[i64], sizes: &[i64], steps: &[i64], ty: Type) -> Option<Dense> {
    let shape = source.ty().shape();
    let is_inside = |dim: usize| {
        (0..shape[dim]).contains(&offsets[dim])
            && (1..=shape[dim]).contains(&steps[dim])
            && (1..=(shape[dim] - 1 - offsets[dim]) / steps[dim] + 1).contains(&sizes[dim])
    };
    if !(0..shape.len()).all(is_inside) || ty.with_shape(sizes).element_count() != ty.element_count() {
        return None;
    }
    if source.is_splat() {
        return Some(source.reshaped(ty));
    }
    let strides = byte_strides(source.ty());
    let scaled =
        |list: &[i64]| list.iter().zip(&strides).map(|(&each, stride)| each as usize * stride).collect::<Vec<_>>();
    let mut result = Output::zeroed(ty.with_shape(sizes));
    result.copy(&vec![0; sizes.len()], sizes, &source.bytes()[scaled(offsets).iter().sum()..], &scaled(steps));
    Some(result.finish().reshaped(ty))
}

/// The least and the greatest of signed bytes, of which there are some.
pub(super) fn byte_range(source: &Dense) -> (i8, i8) {
    let mut seen = [false; 256];
    source.bytes().iter().for_each(|&byte| seen[byte as usize] = true);
    let present = (i8::MIN..=i8::MAX).filter(|&byte| seen[byte as u8 as usize]);
    present.fold((i8::MAX, i8::MIN), |(least, most), byte| (least.min(byte), most.max(byte)))
}

/// Words of the low four bits of neighbours along `dim`, the first lowest, each less `offset`. `source` is no splat.
pub(super) fn pack_nibbles(source: &Dense, dim: usize, offset: u8) -> Dense {
    let mut shape = source.ty().shape().to_vec();
    shape[dim] /= NIBBLES;
    let stride = byte_strides(source.ty())[dim];
    let bytes = source.bytes();
    let mut packed = Vec::with_capacity(bytes.len() / 2);
    for fields in bytes.chunks(stride * NIBBLES as usize) {
        for word in 0..stride {
            let nibble = |field: usize| fields[word + field * stride].wrapping_sub(offset) & 15;
            packed.extend([0, 2, 4, 6].map(|field| nibble(field) | nibble(field + 1) << 4));
        }
    }
    Dense::new(Type::tensor(&shape, Type::i32()), packed)
}

/// Where the dimensions of an operand go when it is packed: `[batch..., panel, summed..., lane]`, where `column` is cut
/// into panels of lanes.
#[derive(PartialEq)]
pub(super) struct PanelLayout {
    pub batch: Vec<usize>,
    pub column: usize,
    pub summed: Vec<usize>,
    /// If one of `summed` is cut into groups of terms, which go inside the lanes.
    pub groups: Option<TermGroups>,
}

impl PanelLayout {
    /// Sizes, strides or indices in the packed order, from those of the source. `cut` gives the outer and the inner
    /// part of one whose dimension is cut into pieces of some length.
    pub fn arrange<T: Copy>(&self, parts: &[T], width: i64, mut cut: impl FnMut(T, i64) -> [T; 2]) -> Vec<T> {
        let mut parts = parts.to_vec();
        let [panel, lane] = cut(parts[self.column], width);
        let mut inner = vec![lane];
        if let Some(TermGroups { dim, terms }) = self.groups {
            let [group, term] = cut(parts[dim], terms);
            parts[dim] = group;
            inner.push(term);
        }
        let pick = |dims: &[usize]| dims.iter().map(|&dim| parts[dim]).collect::<Vec<T>>();
        [pick(&self.batch), vec![panel], pick(&self.summed), inner].concat()
    }
}

/// `source`, which is no splat, in panels of `width` lanes. Zeros fill the last panel, and the last group of terms.
pub(super) fn pack(source: &Dense, layout: &PanelLayout, width: i64) -> Dense {
    let mut shape = source.ty().shape().to_vec();
    if let Some(TermGroups { dim, terms }) = layout.groups.filter(|groups| shape[groups.dim] % groups.terms != 0) {
        shape[dim] = ceil_div(shape[dim], terms) * terms;
        let (ty, zero) = (source.ty().with_shape(&shape), Attr::int(0, source.ty().element()));
        return pack(&pad(source, ty, &vec![0; shape.len()], zero), layout, width);
    }
    let whole_panels = shape[layout.column] / width;
    let last_lanes = shape[layout.column] % width;

    let strides = byte_strides(source.ty());
    let read = layout.arrange(&strides, width, |stride, length| [stride * length as usize, stride]);
    let mut sizes = layout.arrange(&shape, width, |size, length| [ceil_div(size, length), length]);
    let (panel_dim, lane_dim) = (layout.batch.len(), shape.len());

    let bytes = source.bytes();
    let mut result = Output::zeroed(source.ty().with_shape(&sizes));
    let mut start = vec![0; sizes.len()];
    sizes[panel_dim] = whole_panels;
    result.copy(&start, &sizes, &bytes, &read);
    if last_lanes > 0 {
        (start[panel_dim], sizes[panel_dim], sizes[lane_dim]) = (whole_panels, 1, last_lanes);
        result.copy(&start, &sizes, &bytes[whole_panels as usize * read[panel_dim]..], &read);
    }
    result.finish()
}

/// A row-major constant that is being written.
struct Output {
    ty: Type,
    bytes: Vec<u8>,
}

/// One loop of a strided copy. Strides are in bytes.
struct Axis {
    length: usize,
    read_stride: usize,
    write_stride: usize,
}

impl Output {
    fn zeroed(ty: Type) -> Output {
        Output { ty, bytes: vec![0; element_count(ty) * element_bytes(ty)] }
    }

    /// Fills the box of `sizes` at `start` from `source`, whose elements lie `read_strides` bytes apart.
    fn copy(&mut self, start: &[i64], sizes: &[i64], source: &[u8], read_strides: &[usize]) {
        if sizes.contains(&0) {
            return;
        }
        let write_strides = byte_strides(self.ty);
        let offset: usize = start.iter().zip(&write_strides).map(|(&index, stride)| index as usize * stride).sum();
        let axis = |dim: usize| Axis {
            length: sizes[dim] as usize,
            read_stride: read_strides[dim],
            write_stride: write_strides[dim],
        };
        // A loop of one iteration moves nothing, but the innermost says how long a row is.
        let dims = (0..sizes.len()).filter(|&dim| sizes[dim] > 1 || dim + 1 == sizes.len());
        let axes: Vec<Axis> = dims.map(axis).collect();
        copy_strided(&mut self.bytes[offset..], source, &axes, element_bytes(self.ty));
    }

    fn finish(self) -> Dense {
        Dense::new(self.ty, self.bytes)
    }
}

/// The innermost axis writes neighbouring elements, each of `size` bytes.
fn copy_strided(to: &mut [u8], from: &[u8], axes: &[Axis], size: usize) {
    match axes {
        [] => to[..size].copy_from_slice(&from[..size]),
        [row] => {
            let to = &mut to[..row.length * size];
            match size {
                _ if row.read_stride == size => to.copy_from_slice(&from[..to.len()]),
                // With a constant size, an element is one move and not a call.
                1 => gather(to, from, row.read_stride, 1),
                2 => gather(to, from, row.read_stride, 2),
                4 => gather(to, from, row.read_stride, 4),
                8 => gather(to, from, row.read_stride, 8),
                _ => gather(to, from, row.read_stride, size),
            }
        }
        [outer, inner @ ..] => {
            for index in 0..outer.length {
                copy_strided(&mut to[index * outer.write_stride..], &from[index * outer.read_stride..], inner, size);
            }
        }
    }
}

#[inline(always)]
fn gather(to: &mut [u8], from: &[u8], stride: usize, size: usize) {
    for (index, element) in to.chunks_exact_mut(size).enumerate() {
        element.copy_from_slice(&from[index * stride..][..size]);
    }
}

fn element_bytes(ty: Type) -> usize {
    Dense::element_bytes(ty.element()).expect("a constant's elements are numbers")
}

fn element_count(ty: Type) -> usize {
    ty.element_count().expect("a constant's shape is static") as usize
}

fn byte_strides(ty: Type) -> Vec<usize> {
    let size = element_bytes(ty);
    Type::row_major_strides(ty.shape()).into_iter().map(|stride| (stride as usize).saturating_mul(size)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ints(shape: &[i64], values: &[i64]) -> Dense {
        Dense::from_ints(Type::tensor(shape, Type::i32()), values)
    }

    #[test]
    fn rearranges_a_matrix() {
        let matrix = ints(&[2, 3], &[1, 2, 3, 4, 5, 6]);
        assert_eq!(transpose(&matrix, &[1, 0]), ints(&[3, 2], &[1, 4, 2, 5, 3, 6]));

        let padded = ints(&[3, 4], &[9, 9, 9, 9, 1, 2, 3, 9, 4, 5, 6, 9]);
        assert_eq!(pad(&matrix, padded.ty(), &[1, 0], Attr::i32(9)), padded);

        let along_rows = PanelLayout { batch: vec![], column: 1, summed: vec![0], groups: None };
        assert_eq!(pack(&matrix, &along_rows, 2), ints(&[2, 2, 2], &[1, 2, 4, 5, 3, 0, 6, 0]));
        let along_columns = PanelLayout { batch: vec![], column: 0, summed: vec![1], groups: None };
        assert_eq!(pack(&matrix, &along_columns, 3), ints(&[1, 3, 3], &[1, 4, 0, 2, 5, 0, 3, 6, 0]));
        let in_pairs = PanelLayout { groups: Some(TermGroups { dim: 1, terms: 2 }), ..along_columns };
        assert_eq!(pack(&matrix, &in_pairs, 2), ints(&[1, 2, 2, 2], &[1, 2, 4, 5, 3, 0, 6, 0]));
    }
}
