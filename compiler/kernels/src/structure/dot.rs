//! Instructions that add several products of narrow integers to a 32-bit sum, and the contractions that suit them.
//! All are exact.

use mlirc_dialects::arith::{self, Arith};
use mlirc_dialects::linalg::Structured;
use mlirc_ir::{DYNAMIC, Ir, Target, Type, Value};

use super::{Contraction, Factor, Tile};

/// Fewer rows do not pay for converting the panels.
pub(crate) const LEAST_DOT_ROWS: i64 = 4;
/// How many ops deep a range is followed.
const DEEPEST_RANGE: u32 = 6;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Instruction {
    /// `pmaddwd`, which LLVM selects from plain arithmetic, and turns into `vpdpwssd` where there is one.
    PairsOfWords,
    /// An intrinsic that adds four products to each lane. It takes the sums, the row's bytes and the panel's.
    Lanes(&'static str),
    /// One that adds to each 2x2 block of sums the products of two rows by two columns, as `smmla` does.
    Blocks(&'static str),
    /// Arm's `smlad`, twice, on words in general registers.
    Smlad,
    /// MVE's `vmladava`, which adds the products of two whole vectors to a general register.
    Vmladav,
}

/// A microkernel's step. The panel's terms are signed, and the sums are `i32`.
#[derive(Clone, Copy)]
pub(crate) struct Dot {
    /// How many it adds to each sum.
    pub terms: i64,
    has_signed_rows: bool,
    pub instruction: Instruction,
}

/// How the elements of the row operand become terms.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RowTerms {
    /// They are terms as they lie in memory.
    Elements,
    /// The factor's value fits a term.
    Values,
    /// The factor is a byte plus an offset. The terms are the bytes xor `origin`, so they count from that byte, and
    /// the factor's value there times the sum of the panel's column is added afterwards.
    Bytes { origin: i64 },
}

impl Dot {
    /// The best first.
    fn of_target(target: &Target) -> Vec<Dot> {
        use Instruction::*;
        let has = |feature: &str| target.has_feature(feature);
        let signed = |terms, instruction| Dot { terms, has_signed_rows: true, instruction };
        let vnni = |name| Dot { terms: 4, has_signed_rows: false, instruction: Lanes(name) };
        let words = signed(2, PairsOfWords);
        let arm64 = |blocks, lanes| [has("i8mm").then_some(signed(8, Blocks(blocks))), Some(signed(4, Lanes(lanes)))];
        match (target.triple.split('-').next(), target.vector_bits) {
            _ if target.layout.big_endian => Vec::new(),
            (Some("x86_64"), 512) if has("avx512vnni") => vec![vnni("llvm.x86.avx512.vpdpbusd.512"), words],
            (Some("x86_64"), 256) if has("avxvnni") => vec![vnni("llvm.x86.avx512.vpdpbusd.256"), words],
            (Some("x86_64"), 128..) => vec![words],
            (Some("aarch64" | "arm64"), 256..) => {
                arm64("llvm.aarch64.sve.smmla", "llvm.aarch64.sve.sdot").into_iter().flatten().collect()
            }
            (Some("aarch64" | "arm64"), 128) if has("dotprod") => {
                arm64("llvm.aarch64.neon.smmla", "llvm.aarch64.neon.sdot").into_iter().flatten().collect()
            }
            (_, 128) if has("mve") => [16, 8, 4].map(|terms| signed(terms, Vmladav)).into(),
            (_, 0) if has("dsp") && has("thumb2") => vec![signed(4, Smlad)],
            _ => Vec::new(),
        }
    }

    /// The best of the target that suits the ranges of the factors, and weights whose terms lie in `groups`, if they do.
    pub fn choose(ir: &Ir, contraction: &Contraction, target: &Target, groups: Option<i64>) -> Option<(Dot, RowTerms)> {
        Dot::of_target(target).into_iter().find_map(|dot| {
            let rows = dot.row_terms(ir, contraction)?;
            let suits = match dot.instruction {
                Instruction::PairsOfWords | Instruction::Lanes(_) => groups.is_none_or(|terms| terms == 4),
                _ => groups == Some(dot.terms) && rows == RowTerms::Elements,
            };
            suits.then_some((dot, rows))
        })
    }

    /// The instruction that constant weights are best packed for, and the loop whose terms it takes together.
    pub fn for_packing(ir: &Ir, op: &Structured, contraction: &Contraction, target: &Target) -> Option<(Dot, usize)> {
        let Contraction { rows, panel, .. } = contraction;
        let innermost = op.maps[rows.input].results.last()?.linear(op.loops(), 0)?;
        let dim = (0..op.loops()).rfind(|&dim| op.reductions[dim] && innermost.coefficients[dim] == 1)?;
        let (extents, weights) = (op.static_extents(ir), &op.maps[panel.input]);
        let extent = extents[dim];
        // A panel has its sums' loops in their order, and groups must follow one another in it.
        let parts_groups = |inner: usize| op.reductions[inner] && weights.uses_dim(inner) && extents[inner] != 1;
        if !weights.uses_dim(dim) || (dim + 1..op.loops()).any(parts_groups) {
            return None;
        }
        if extended_byte(ir, panel, panel.value) != Some(true) {
            return None;
        }
        // Other rows need the sums of the columns, so their panels are converted however they lie.
        let suits = |dot: &Dot| {
            dot.row_terms(ir, contraction) == Some(RowTerms::Elements)
                && (matches!(dot.instruction, Instruction::Lanes(_)) || extent % dot.terms == 0)
        };
        let dot = Dot::of_target(target).into_iter().find(suits)?;
        (extent != DYNAMIC && extent >= 3).then_some((dot, dim))
    }

    fn row_terms(self, ir: &Ir, contraction: &Contraction) -> Option<RowTerms> {
        let Contraction { rows, panel, element } = contraction;
        let fits = |factor: &Factor| {
            let limit = 1 << (self.bits() - 1);
            range(ir, factor.value, DEEPEST_RANGE).is_some_and(|(low, high)| -limit <= low && high < limit)
        };
        if *element != Type::i32() || !fits(panel) {
            return None;
        }
        if self.bits() == 8 && extended_byte(ir, rows, rows.value) == Some(self.has_signed_rows) {
            return Some(RowTerms::Elements);
        }
        if self.has_signed_rows && fits(rows) {
            return Some(RowTerms::Values);
        }
        let is_signed = offset_byte(ir, rows).filter(|_| self.bits() == 8)?;
        Some(RowTerms::Bytes { origin: if is_signed == self.has_signed_rows { 0 } else { -128 } })
    }

    /// Of a term.
    pub fn bits(self) -> i64 {
        if self.instruction == Instruction::PairsOfWords { 16 } else { 8 }
    }

    pub fn term_type(self) -> Type {
        Type::int(self.bits() as u32)
    }

    /// Whether the instruction takes in the sum, with no addition after it.
    pub fn adds_to_sum(self) -> bool {
        self.instruction != Instruction::PairsOfWords
    }

    /// The tile, if its sums are in general registers, of which there are few. `vmladava` takes only the even ones.
    pub fn scalar_tile(self, rows: i64) -> Option<Tile> {
        match self.instruction {
            Instruction::Smlad => Some(Tile { rows: rows.clamp(1, 2), vectors: 1, lanes: 2 }),
            Instruction::Vmladav => Some(Tile { rows: 1, vectors: 1, lanes: 4 }),
            _ => None,
        }
    }
}

/// Bounds on a signed integer, if they are within 2^24.
fn range(ir: &Ir, value: Value, depth: u32) -> Option<(i64, i64)> {
    let bits = ir.ty(value).bits()?;
    let of_type = (bits <= 24).then(|| (-(1 << (bits - 1)), (1 << (bits - 1)) - 1));
    let (least, most) = of_type.unwrap_or((-(1 << 24), 1 << 24));
    let computed = || {
        if let Some(known) = ir.constant_int(value) {
            return Some((known, known));
        }
        let op = ir.defining_op(value)?;
        let operand = |at| range(ir, ir.operand(op, at), depth.checked_sub(1)?);
        match Arith::of(ir, op)? {
            Arith::ExtSI | Arith::TruncI => operand(0),
            Arith::ExtUI => match operand(0)? {
                (low @ 0.., high) => Some((low, high)),
                _ => Some((0, (1 << ir.ty(ir.operand(op, 0)).bits().filter(|&bits| bits <= 24)?) - 1)),
            },
            Arith::AddI => operand(0).zip(operand(1)).map(|(a, b)| (a.0 + b.0, a.1 + b.1)),
            Arith::SubI => operand(0).zip(operand(1)).map(|(a, b)| (a.0 - b.1, a.1 - b.0)),
            _ => None,
        }
    };
    computed().filter(|&(low, high)| least <= low && high <= most).or(of_type)
}

/// If the factor is a byte, extended, and perhaps less a zero point: whether the byte is signed.
fn offset_byte(ir: &Ir, factor: &Factor) -> Option<bool> {
    let Some(difference) = arith::SubI::defining(ir, factor.value) else {
        return extended_byte(ir, factor, factor.value);
    };
    extended_byte(ir, factor, difference.lhs(ir)).filter(|_| !factor.depends_on_element(ir, difference.rhs(ir)))
}

/// If `value` is the factor's element, which is a byte, extended: whether with its sign.
fn extended_byte(ir: &Ir, factor: &Factor, value: Value) -> Option<bool> {
    let extension = ir.defining_op(value)?;
    let is_signed = match Arith::of(ir, extension)? {
        Arith::ExtSI => true,
        Arith::ExtUI => false,
        _ => return None,
    };
    (ir.operand(extension, 0) == factor.element && ir.ty(factor.element) == Type::i8()).then_some(is_signed)
}
