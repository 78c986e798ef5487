//! Dense constants, held as bytes that are decoded once.

use std::sync::Arc;

use num_bigint::{BigInt, Sign};

use crate::{Attr, AttrKind, Blob, Bytes, Type, TypeKind};

/// The elements of a tensor or vector constant: row-major, little-endian, each in
/// [`Dense::element_bytes`] bytes. A splat holds one element.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dense {
    ty: Type,
    splat: bool,
    blob: Blob,
    resource: Option<&'static str>,
}

impl Dense {
    /// `bytes` holds every element of `ty`, or one to repeat.
    pub fn new(ty: Type, bytes: Vec<u8>) -> Dense {
        Dense::shared(ty, bytes.into())
    }

    pub(crate) fn shared(ty: Type, mut bytes: Bytes) -> Dense {
        let size = Dense::element_bytes(ty.element()).expect("a numeric element");
        let splat = !bytes.is_empty() && bytes[size..] == bytes[..bytes.len() - size];
        if splat {
            bytes = Bytes::copy_from_slice(&bytes[..size]);
        }
        Dense { ty, splat, blob: Blob::new(bytes), resource: None }
    }

    /// From numbers (for complex elements, arrays of two): one for each element, or one to repeat.
    pub fn from_elements(ty: Type, elements: &[Attr]) -> Dense {
        let mut bytes = Vec::new();
        elements.iter().for_each(|&element| append_element(&mut bytes, element));
        Dense::new(ty, bytes)
    }

    pub fn from_ints(ty: Type, values: &[i64]) -> Dense {
        Dense::from_elements(ty, &values.iter().map(|&value| Attr::int(value, ty.element())).collect::<Vec<_>>())
    }

    pub(crate) fn from_resource(ty: Type, name: &'static str, blob: Blob) -> Dense {
        Dense { ty, splat: false, blob, resource: Some(name) }
    }

    /// An integer takes whole bytes (`i1` takes one) and `index` takes eight, whatever the target.
    pub fn element_bytes(element: Type) -> Option<usize> {
        match element.kind() {
            TypeKind::Index => Some(8),
            TypeKind::Complex(part) => Dense::element_bytes(*part).map(|size| 2 * size),
            _ => element.bits().map(|bits| bits.div_ceil(8).max(1) as usize),
        }
    }

    pub fn ty(&self) -> Type {
        self.ty
    }

    pub fn len(&self) -> usize {
        self.ty.element_count().map_or(usize::MAX, |count| count as usize)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn is_splat(&self) -> bool {
        self.splat
    }

    /// The same bytes, as the resource `name`.
    pub fn renamed(&self, name: &'static str) -> Dense {
        Dense::from_resource(self.ty, name, self.blob.clone())
    }

    pub fn resource(&self) -> Option<&'static str> {
        self.resource
    }

    pub fn blob(&self) -> &Blob {
        &self.blob
    }

    /// False for a `dense_resource` that the file does not define, which verifies but cannot be built.
    pub fn has_data(&self) -> bool {
        self.blob.get().is_some()
    }

    /// Empty unless [`Dense::has_data`]. The bits above the width of a number are zeros, whatever the file has there.
    pub fn bytes(&self) -> Arc<Bytes> {
        let bytes = self.blob.get().unwrap_or_default();
        let scalar = self.ty.element().complex_part().unwrap_or(self.ty.element());
        let Some(bits) = scalar.bits().filter(|bits| bits % 8 != 0) else { return bytes };
        let (size, mask) = (bits.div_ceil(8) as usize, (1 << (bits % 8)) - 1);
        if bytes.chunks_exact(size).all(|number| number[size - 1] <= mask) {
            return bytes;
        }
        let mut cleared = bytes.to_vec();
        cleared.chunks_exact_mut(size).for_each(|number| number[size - 1] &= mask);
        Arc::new(cleared.into())
    }

    /// The same bytes under another shape with as many elements; a splat takes any shape.
    pub fn reshaped(&self, ty: Type) -> Dense {
        Dense { ty, ..self.clone() }
    }

    /// One element, interned: for small constants only. A complex number is an array of two.
    pub fn get(&self, position: usize) -> Attr {
        let size = Dense::element_bytes(self.ty.element()).expect("a numeric element");
        let start = if self.splat { 0 } else { position * size };
        read_element(&self.blob.get().unwrap_or_default()[start..start + size], self.ty.element())
    }
}

fn read_element(bytes: &[u8], ty: Type) -> Attr {
    match ty.kind() {
        TypeKind::Complex(part) => Attr::array(bytes.chunks(bytes.len() / 2).map(|half| read_element(half, *part))),
        TypeKind::Float(kind) => {
            let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
            Attr::new(AttrKind::Float(bits & (u128::MAX >> (128 - kind.bits())), ty))
        }
        _ => Attr::int(BigInt::from_bytes_le(Sign::Plus, bytes), ty),
    }
}

fn append_element(bytes: &mut Vec<u8>, element: Attr) {
    match element.kind() {
        AttrKind::Array(parts) => parts.iter().for_each(|&part| append_element(bytes, part)),
        number => append_number(bytes, number),
    }
}

/// Bits above the width of an integer are stored as zeros.
pub(crate) fn append_number(bytes: &mut Vec<u8>, number: &AttrKind) {
    let size = |ty: &Type| Dense::element_bytes(*ty).expect("a numeric type");
    match number {
        AttrKind::Float(bits, ty) => bytes.extend(&bits.to_le_bytes()[..size(ty)]),
        AttrKind::Int(value, ty) => {
            let (spare, end) = (ty.bits().unwrap_or(64) % 8, bytes.len() + size(ty));
            bytes.extend(value.to_signed_bytes_le());
            bytes.resize(end, if value.sign() == Sign::Minus { 0xFF } else { 0 });
            if spare != 0 {
                bytes[end - 1] &= (1 << spare) - 1;
            }
        }
        _ => panic!("{number:?} is not a number"),
    }
}
