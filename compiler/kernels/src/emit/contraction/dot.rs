//! The step of a microkernel whose instruction adds several products to each sum.

use mlirc_dialects::Build;
use mlirc_dialects::arith;
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Builder, Type, Value};
use mlirc_transform::index::offset;

use crate::emit::instructions::{intrinsic, reinterpret};
use crate::emit::nest::Access;
use crate::structure::{Dot, Instruction, Tile};

/// `count` elements from `skipped` past the access.
pub(super) fn load(builder: &mut Builder<'_>, access: &Access, skipped: i64, count: i64) -> Value {
    let (memory, at) = (access.memory(), offset(builder, access.offset, skipped));
    builder.vector_load(memory, &[at], Type::vector(&[count], builder.ty(memory).element()))
}

/// The bits of a short vector as one integer.
fn as_word(builder: &mut Builder<'_>, terms: Value, ty: Type) -> Value {
    let word = reinterpret(builder, terms, ty);
    builder.vector_extract(word, 0)
}

/// Two vectors, with the lanes that `source` picks for each of their own from both of `pair`.
fn shuffle_pair(builder: &mut Builder<'_>, pair: [Value; 2], source: impl Fn(i64, i64) -> i64) -> [Value; 2] {
    let lanes = builder.ty(pair[0]).shape()[0];
    [0, 1].map(|half| builder.shuffle(pair[0], pair[1], &Vec::from_iter((0..lanes).map(|lane| source(half, lane)))))
}

impl Dot {
    /// From the tile's vectors, row by row, to the sums as the instruction holds them.
    pub(super) fn enter(self, builder: &mut Builder<'_>, tile: Tile, sums: Vec<Value>) -> Vec<Value> {
        let lanes = tile.lanes;
        match self.instruction {
            Instruction::PairsOfWords | Instruction::Lanes(_) => sums,
            Instruction::Smlad | Instruction::Vmladav => {
                let places = sums.iter().flat_map(|&sum| (0..lanes).map(move |lane| (sum, lane)));
                places.map(|(sum, lane)| builder.vector_extract(sum, lane)).collect()
            }
            Instruction::Blocks(_) => {
                // An odd row makes a pair with itself.
                let rows: Vec<&[Value]> = sums.chunks(tile.vectors as usize).collect();
                let pairs = rows.chunks(2).flat_map(|pair| pair[0].iter().zip(pair[pair.len() - 1]));
                let source = |half, lane| lane / 2 % 2 * lanes + half * lanes / 2 + lane / 4 * 2 + lane % 2;
                pairs.flat_map(|(&upper, &lower)| shuffle_pair(builder, [upper, lower], source)).collect()
            }
        }
    }

    /// The inverse of [`Dot::enter`].
    pub(super) fn leave(self, builder: &mut Builder<'_>, tile: Tile, held: Vec<Value>) -> Vec<Value> {
        match self.instruction {
            Instruction::PairsOfWords | Instruction::Lanes(_) => held,
            Instruction::Smlad | Instruction::Vmladav => {
                held.chunks(tile.lanes as usize).map(|lanes| builder.vector_from_elements(lanes)).collect()
            }
            Instruction::Blocks(_) => {
                let mut sums = Vec::new();
                for two_rows in held.chunks(2 * tile.vectors as usize) {
                    let source = |row, column| column / 2 * 4 + row * 2 + column % 2;
                    let pairs: Vec<[Value; 2]> = two_rows
                        .chunks(2)
                        .map(|blocks| shuffle_pair(builder, [blocks[0], blocks[1]], source))
                        .collect();
                    sums.extend((0..2).flat_map(|row| pairs.iter().map(move |pair| pair[row])));
                }
                sums.truncate((tile.rows * tile.vectors) as usize);
                sums
            }
        }
    }

    /// One step, on a panel that holds the terms of each column side by side, as the instruction takes them.
    pub(super) fn step(
        self,
        builder: &mut Builder<'_>,
        tile: Tile,
        rows: &[Access],
        panel: &Access,
        held: &[Value],
    ) -> Vec<Value> {
        let (count, per_load) = match self.instruction {
            Instruction::PairsOfWords | Instruction::Lanes(_) => (tile.vectors, 4 * tile.lanes),
            Instruction::Blocks(_) => (2 * tile.vectors, 4 * tile.lanes),
            Instruction::Smlad | Instruction::Vmladav => (tile.width(), self.terms),
        };
        // Converted panels are words.
        let per_load = if builder.ty(panel.memory()).element() == Type::i8() { per_load } else { per_load / 4 };
        let columns: Vec<Value> = (0..count).map(|number| load(builder, panel, number * per_load, per_load)).collect();
        let rows_at_once = if matches!(self.instruction, Instruction::Blocks(_)) { 2 } else { 1 };
        let mut next = Vec::new();
        for (rows, sums) in rows.chunks(rows_at_once).zip(held.chunks(columns.len())) {
            let row = self.read_rows(builder, rows, tile.lanes);
            next.extend(columns.iter().zip(sums).map(|(&column, &sum)| self.multiply_add(builder, row, column, sum)));
        }
        next
    }

    fn read_rows(self, builder: &mut Builder<'_>, rows: &[Access], lanes: i64) -> Value {
        let first = load(builder, &rows[0], 0, self.terms);
        match self.instruction {
            Instruction::Smlad | Instruction::Vmladav => first,
            Instruction::PairsOfWords | Instruction::Lanes(_) => {
                let word = as_word(builder, first, Type::i32());
                builder.broadcast(word, Type::vector(&[lanes], Type::i32()))
            }
            Instruction::Blocks(_) => {
                let second = load(builder, &rows[rows.len() - 1], 0, self.terms);
                let words = [first, second].map(|terms| as_word(builder, terms, Type::i64()));
                let pair = builder.vector_from_elements(&words);
                builder.shuffle(pair, pair, &Vec::from_iter((0..lanes / 2).map(|lane| lane % 2)))
            }
        }
    }

    /// One vector whose lanes hold the lanes of all `terms`, the first lowest.
    pub(super) fn join(self, builder: &mut Builder<'_>, terms: &[Value]) -> Value {
        let ty = builder.ty(terms[0]);
        let mask = builder.int((1 << self.bits()) - 1, ty);
        let mut word = builder.zero(ty);
        for (number, &term) in (0..).zip(terms) {
            let low = builder.andi(term, mask);
            let distance = builder.int(number * self.bits(), ty);
            let moved = builder.binary(arith::ShlI::def(), low, distance);
            word = builder.ori(word, moved);
        }
        word
    }

    /// `row` and `panel` are vectors with the bits of the terms.
    pub(super) fn multiply_add(self, builder: &mut Builder<'_>, row: Value, panel: Value, sums: Value) -> Value {
        let ty = builder.ty(sums);
        let [row, panel] = [row, panel].map(|bits| reinterpret(builder, bits, self.term_type()));
        match self.instruction {
            Instruction::Lanes(name) | Instruction::Blocks(name) => intrinsic(builder, name, &[sums, row, panel], ty),
            Instruction::PairsOfWords => add_pairs(builder, row, panel, sums),
            Instruction::Smlad => [0, 8].into_iter().fold(sums, |sum, places| {
                let [row, panel] = [row, panel].map(|bytes| alternate_bytes(builder, bytes, places));
                intrinsic(builder, "llvm.arm.smlad", &[row, panel, sum], ty)
            }),
            Instruction::Vmladav => {
                let lane = Type::int(128 / self.terms as u32);
                let [row, panel] = [row, panel].map(|bytes| builder.convert(bytes, lane, true));
                // It is not unsigned, does not subtract, and exchanges no lanes.
                let no = builder.zero(ty);
                intrinsic(builder, "llvm.arm.mve.vmldava", &[no, no, no, sums, row, panel], ty)
            }
        }
    }
}

/// Two of four bytes, from `places` bits up, each widened to half a word.
fn alternate_bytes(builder: &mut Builder<'_>, bytes: Value, places: i64) -> Value {
    let mut word = as_word(builder, bytes, Type::i32());
    if places > 0 {
        let places = builder.int(places, Type::i32());
        word = intrinsic(builder, "llvm.fshr", &[word, word, places], Type::i32());
    }
    intrinsic(builder, "llvm.arm.sxtb16", &[word], Type::i32())
}

fn add_pairs(builder: &mut Builder<'_>, row: Value, panel: Value, sums: Value) -> Value {
    let lanes = builder.ty(sums).shape()[0];
    let [row, panel] = [row, panel].map(|words| builder.convert(words, Type::i32(), true));
    let products = builder.muli(row, panel);
    let [even, odd] = [0, 1]
        .map(|first| builder.shuffle(products, products, &(0..lanes).map(|lane| 2 * lane + first).collect::<Vec<_>>()));
    let pairs = builder.addi(even, odd);
    builder.addi(sums, pairs)
}
