//! The panel factor as tiles read it: where its operands are, and what remains to be computed from them.

use mlirc_dialects::Build;
use mlirc_ir::{Builder, Ir, Mapping, Op, Value};

use crate::cost::CACHE_LINE_BYTES;
use crate::emit::nest::{Access, Input, Lanes, evaluate, spread};
use crate::structure::{Tile, bytes_of};

/// How far ahead panels are fetched when each is read once.
const STREAMED_AHEAD_BYTES: i64 = 2048;

#[derive(Clone)]
pub(super) struct Panels {
    /// The weights, which are in panels; then their scales, zero points and scalars.
    pub inputs: Vec<Input>,
    /// For each input that is in panels, how many elements apart they are.
    pub strides: Vec<Option<Value>>,
    pub width: i64,
    /// The loop along the lanes.
    pub column: usize,
    /// These make `value` from the inputs.
    pub ops: Vec<Op>,
    pub value: Value,
}

impl Panels {
    /// Panels that hold `value` itself.
    pub fn plain(value: Value, access: Access, stride: Value, column: usize, width: i64) -> Panels {
        let inputs = vec![Input { value, access }];
        Panels { inputs, strides: vec![Some(stride)], width, column, ops: Vec::new(), value }
    }

    pub fn weights(&self) -> &Access {
        &self.inputs[0].access
    }

    pub fn stride(&self) -> Value {
        self.strides[0].expect("the weights are in panels")
    }

    pub fn advance(&mut self, builder: &mut Builder<'_>, dim: usize, steps: Value) {
        self.inputs.iter_mut().for_each(|input| input.access.advance(builder, dim, steps));
    }

    /// From the start of a panel, `columns` further on. That is a multiple of `granule`.
    pub fn skipping(&self, builder: &mut Builder<'_>, columns: Value, granule: i64) -> Panels {
        let mut moved = self.clone();
        let width = builder.index(self.width);
        let panels = builder.divsi(columns, width);
        for (Input { access, .. }, stride) in moved.inputs.iter_mut().zip(&self.strides) {
            let Some(stride) = *stride else {
                access.advance(builder, self.column, columns);
                continue;
            };
            let distance = builder.muli(panels, stride);
            access.offset = builder.addi(access.offset, distance);
            if granule % self.width != 0 {
                let lanes = builder.remsi(columns, width);
                access.advance(builder, self.column, lanes);
            }
        }
        moved
    }

    /// The factor's vectors for one step of a tile that has `columns` in use. `inputs` are those of `self`, moved.
    pub fn read(&self, builder: &mut Builder<'_>, inputs: &[Input], tile: Tile, columns: Value) -> Vec<Value> {
        let is_whole = builder.constant_int(columns) == Some(tile.width());
        let vector = |vector: i64| {
            let skipped = builder.index(vector * tile.lanes);
            let mut mapping = Mapping::default();
            for (input, stride) in inputs.iter().zip(&self.strides) {
                let mut access = input.access.clone();
                access.advance(builder, self.column, skipped);
                // Only panels are padded.
                let active = (stride.is_none() && !is_whole).then(|| builder.subi(columns, skipped));
                let element = builder.ty(input.value);
                let lanes = Lanes { count: tile.lanes, dim: self.column, active };
                mapping.set(input.value, lanes.read(builder, &access, element));
            }
            evaluate(builder, &self.ops, &mut mapping);
            spread(builder, mapping.get(self.value), tile.lanes)
        };
        (0..tile.vectors).map(vector).collect()
    }

    pub fn element_bytes(&self, ir: &Ir) -> i64 {
        bytes_of(ir.ty(self.inputs[0].value))
    }

    /// Fetches what a tile, whose steps take so many `elements`, will read some steps after `weights`.
    pub fn stream(&self, builder: &mut Builder<'_>, weights: &Access, elements: i64) {
        let bytes = self.element_bytes(builder);
        for line in (0..elements * bytes).step_by(CACHE_LINE_BYTES as usize) {
            let distance = builder.index((STREAMED_AHEAD_BYTES + line) / bytes);
            Access { offset: builder.addi(weights.offset, distance), ..weights.clone() }.prefetch_near(builder);
        }
    }
}
