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
    /// If this is a padded tensor: the padding, and where the source lies in it.
    margins: Option<(Value, Vec<Margin>)>,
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
        Place { source, sizes, strides, margins: None }
    }

    pub fn padded(&self, builder: &mut Builder<'_>, pad: Pad) -> Option<Place> {
        let (mut place, mut margins, shape) = (self.clone(), Vec::new(), builder.ty(pad.result(builder)).shape());
        for (dim, (low, high)) in pad.low_padding(builder).into_iter().zip(pad.high_padding(builder)).enumerate() {
            let widths = low.known(builder).zip(high.known(builder)).map(<[i64; 2]>::from);
            let (low, high, size) = (builder.materialize(low), builder.materialize(high), self.sizes[dim]);
            let end = builder.addi(low, size);
            place.sizes[dim] = if shape[dim] == DYNAMIC { builder.addi(end, high) } else { builder.index(shape[dim]) };
            margins.extend((widths != Some([0, 0])).then_some(Margin { dim, low, size, widths }));
        }
        let padding = pad.uniform_value_here(builder)?;
        Some(Place { margins: (!margins.is_empty()).then_some((padding, margins)), ..place })
    }

    /// The tensor of `sizes` whose elements at `written` are those of this one at `read`.
    pub fn broadcast(
        &self,
        builder: &mut Builder<'_>,
        read: &AffineMap,
        written: &AffineMap,
        sizes: Vec<Value>,
    ) -> Option<Place> {
        let (zero, dim_of) = (builder.index(0), |index| read.results.iter().position(|own| own == index));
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
        let margins = match &self.margins {
            Some((padding, margins)) => Some((*padding, margins.iter().map(renumber).collect::<Option<_>>()?)),
            None => None,
        };
        Some(Place { source: self.source, sizes, strides, margins })
    }

    pub fn access(&self, builder: &mut Builder<'_>, map: &AffineMap) -> Option<Access> {
        let mut access = Buffer::access(builder, self.source, &self.strides, map)?;
        let Some((padding, margins)) = &self.margins else { return Some(access) };
        let (one, mut bounds) = (builder.index(1), Vec::new());
        for &Margin { dim, low, size, widths } in margins {
            let (skipped, along) =
                (builder.muli(low, self.strides[dim]), AffineMap::new(map.dims, 0, vec![map.results[dim]]));
            let mut index = Buffer::access(builder, Source::Position, &[one], &along)?;
            (access.offset, index.offset) = (builder.subi(access.offset, skipped), builder.subi(index.offset, low));
            bounds.push(Bound::new(index, size, widths));
        }
        Some(Access { border: Some(Border { padding: *padding, bounds }), ..access })
    }
}
