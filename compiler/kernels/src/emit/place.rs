//! Where the elements of an operand of a kernel are.

use mlirc_dialects::Build;
use mlirc_dialects::tensor::Pad;
use mlirc_ir::{AffineMap, Builder, DYNAMIC, Value};

use super::buffer::Buffer;
use super::nest::{Access, Border, Bound, Source};

#[derive(Clone)]
pub(crate) struct Place {
    source: Source,
    pub sizes: Vec<Value>,
    pub strides: Vec<Value>,
    padding: Option<Padding>,
}

/// Of a padded tensor, whose `source` and `strides` are those of the tensor inside.
#[derive(Clone)]
struct Padding {
    value: Value,
    margins: Vec<Margin>,
}

/// The width before the source in one dimension, and the source's size there.
#[derive(Clone, Copy)]
struct Margin {
    dim: usize,
    low: Value,
    size: Value,
    widths: Option<[i64; 2]>,
}

impl Place {
    pub fn new(source: Source, sizes: Vec<Value>, strides: Vec<Value>) -> Place {
        Place { source, sizes, strides, padding: None }
    }

    pub fn padded(&self, builder: &mut Builder<'_>, pad: Pad) -> Option<Place> {
        let mut place = self.clone();
        let mut margins = Vec::new();
        let shape = builder.ty(pad.result(builder)).shape();
        for (dim, (low, high)) in pad.low_padding(builder).into_iter().zip(pad.high_padding(builder)).enumerate() {
            let widths = low.known(builder).zip(high.known(builder)).map(<[i64; 2]>::from);
            let low = builder.materialize(low);
            let high = builder.materialize(high);
            let size = self.sizes[dim];
            let end = builder.addi(low, size);
            place.sizes[dim] = if shape[dim] == DYNAMIC { builder.addi(end, high) } else { builder.index(shape[dim]) };
            if widths != Some([0, 0]) {
                margins.push(Margin { dim, low, size, widths });
            }
        }
        let value = pad.uniform_value_here(builder)?;
        place.padding = if margins.is_empty() { None } else { Some(Padding { value, margins }) };
        Some(place)
    }

    /// The tensor of `sizes` whose elements at `written` are those of this one at `read`.
    pub fn broadcast(
        &self,
        builder: &mut Builder<'_>,
        read: &AffineMap,
        written: &AffineMap,
        sizes: Vec<Value>,
    ) -> Option<Place> {
        let zero = builder.index(0);
        let dim_of = |index| read.results.iter().position(|own| own == index);
        let strides = written
            .results
            .iter()
            .map(|index| dim_of(index).and_then(|dim| self.strides.get(dim).copied()).unwrap_or(zero))
            .collect();
        let renumber = |margin: &Margin| {
            Some(Margin {
                dim: written.results.iter().position(|&index| index == read.results[margin.dim])?,
                ..*margin
            })
        };
        let padding = match &self.padding {
            Some(Padding { value, margins }) => {
                Some(Padding { value: *value, margins: margins.iter().map(renumber).collect::<Option<_>>()? })
            }
            None => None,
        };
        Some(Place { source: self.source, sizes, strides, padding })
    }

    pub fn access(&self, builder: &mut Builder<'_>, map: &AffineMap) -> Option<Access> {
        let mut access = Buffer::access(builder, self.source, &self.strides, map)?;
        let Some(Padding { value: padding, margins }) = &self.padding else { return Some(access) };
        let one = builder.index(1);
        let mut bounds = Vec::new();
        for &Margin { dim, low, size, widths } in margins {
            let skipped = builder.muli(low, self.strides[dim]);
            let along = AffineMap::new(map.dims, 0, vec![map.results[dim]]);
            let mut index = Buffer::access(builder, Source::Position, &[one], &along)?;
            access.offset = builder.subi(access.offset, skipped);
            index.offset = builder.subi(index.offset, low);
            bounds.push(Bound::new(index, size, widths));
        }
        Some(Access { border: Some(Border { padding: *padding, bounds }), ..access })
    }
}
