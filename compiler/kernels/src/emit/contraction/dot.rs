//! Instructions that add several products of narrow integers to each 32-bit lane. All are exact.

use mlirc_dialects::Build;
use mlirc_dialects::arith::{self, Arith};
use mlirc_dialects::llvm::CallIntrinsic;
use mlirc_dialects::vector::{self, VectorBuild};
use mlirc_ir::{Attr, Builder, Ir, Target, Type, Value};

use crate::structure::{Contraction, Factor};

#[derive(Clone, Copy, PartialEq)]
enum Instruction {
    /// `pmaddwd`, which LLVM selects from plain arithmetic, and turns into `vpdpwssd` where there is one.
    PairsOfWords,
    /// Takes the sums, the rows' bytes and the panel's.
    Intrinsic(&'static str),
}

/// A microkernel's step. The panel's terms are signed, and the sums are `i32`.
#[derive(Clone, Copy)]
pub(super) struct Dot {
    /// How many fill a lane.
    pub terms: i64,
    has_signed_rows: bool,
    instruction: Instruction,
}

/// How the elements of the row operand become terms.
#[derive(Clone, Copy)]
pub(super) enum RowTerms {
    /// The factor's value fits a term.
    Values,
    /// The factor is a byte plus an offset. The terms are the bytes xor `origin`, so they count from that byte, and
    /// the factor's value there times the sum of the panel's column is added afterwards.
    Bytes { origin: i64 },
}

impl Dot {
    /// The best of the target that suits the ranges of the factors.
    pub fn choose(ir: &Ir, contraction: &Contraction, target: &Target) -> Option<(Dot, RowTerms)> {
        if contraction.element != Type::i32() {
            return None;
        }
        Dot::of_target(target).into_iter().find_map(|dot| {
            let fits = |factor: &Factor| {
                let limit = 1 << (dot.bits() - 1);
                range(ir, factor.value, DEEPEST_RANGE).is_some_and(|(low, high)| -limit <= low && high < limit)
            };
            if !fits(&contraction.panel) {
                return None;
            }
            if dot.has_signed_rows && fits(&contraction.rows) {
                return Some((dot, RowTerms::Values));
            }
            let is_signed = offset_byte(ir, &contraction.rows).filter(|_| dot.bits() == 8)?;
            Some((dot, RowTerms::Bytes { origin: if is_signed == dot.has_signed_rows { 0 } else { -128 } }))
        })
    }

    fn of_target(target: &Target) -> Vec<Dot> {
        let has = |feature: &str| target.has_feature(feature);
        let bytes =
            |name, has_signed_rows| Dot { terms: 4, has_signed_rows, instruction: Instruction::Intrinsic(name) };
        let words = Dot { terms: 2, has_signed_rows: true, instruction: Instruction::PairsOfWords };
        match (target.triple.split('-').next(), target.vector_bits) {
            (Some("x86_64"), 512) if has("avx512vnni") => vec![bytes("llvm.x86.avx512.vpdpbusd.512", false), words],
            (Some("x86_64"), 256) if has("avxvnni") => vec![bytes("llvm.x86.avx512.vpdpbusd.256", false), words],
            (Some("x86_64"), 128..) => vec![words],
            (Some("aarch64" | "arm64"), 128) if has("dotprod") => vec![bytes("llvm.aarch64.neon.sdot", true)],
            _ => Vec::new(),
        }
    }

    pub fn bits(self) -> i64 {
        32 / self.terms
    }

    /// Whether the instruction takes in the sum, with no addition after it.
    pub fn adds_to_sum(self) -> bool {
        self.instruction != Instruction::PairsOfWords
    }

    pub fn term_type(self) -> Type {
        Type::int(self.bits() as u32)
    }

    /// One vector whose lanes hold the lanes of all `terms`, the first lowest.
    pub fn join(self, builder: &mut Builder<'_>, terms: &[Value]) -> Value {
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

    /// The terms from `offset` on, as one `i32`.
    pub fn load(self, builder: &mut Builder<'_>, memory: Value, offset: Value) -> Value {
        let terms = builder.vector_load(memory, &[offset], Type::vector(&[self.terms], self.term_type()));
        let word = builder.simple(vector::Bitcast::def(), &[terms], Type::vector(&[1], Type::i32()));
        builder.vector_extract(word, 0)
    }

    /// All three are vectors of `i32`.
    pub fn multiply_add(self, builder: &mut Builder<'_>, row: Value, panel: Value, sums: Value) -> Value {
        let ty = builder.ty(sums);
        let lanes = ty.shape()[0];
        let terms = Type::vector(&[lanes * self.terms], self.term_type());
        let [row, panel] = [row, panel].map(|words| builder.simple(vector::Bitcast::def(), &[words], terms));
        if let Instruction::Intrinsic(name) = self.instruction {
            let call = CallIntrinsic::build(builder, &[sums, row, panel], &[], Some(ty), Attr::string(name), None);
            return builder.result(call.0);
        }
        let [row, panel] = [row, panel].map(|words| builder.convert(words, Type::i32(), true));
        let products = builder.muli(row, panel);
        let [even, odd] = [0, 1].map(|first| {
            builder.shuffle(products, products, &(0..lanes).map(|lane| 2 * lane + first).collect::<Vec<_>>())
        });
        let pairs = builder.addi(even, odd);
        builder.addi(sums, pairs)
    }
}

/// How many ops deep a range is followed.
const DEEPEST_RANGE: u32 = 6;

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
    let mut value = factor.value;
    if let Some(difference) = arith::SubI::defining(ir, value) {
        let is_invariant = !factor.depends_on_element(ir, difference.rhs(ir));
        value = is_invariant.then_some(difference.lhs(ir))?;
    }
    let extension = ir.defining_op(value)?;
    let is_signed = match Arith::of(ir, extension)? {
        Arith::ExtSI => true,
        Arith::ExtUI => false,
        _ => return None,
    };
    (ir.operand(extension, 0) == factor.element && ir.ty(factor.element) == Type::int(8)).then_some(is_signed)
}
