//! What a comparator reads, and whether it only compares one key of each side.

use mlirc_analysis::effects::is_effect_free;
use mlirc_dialects::Build;
use mlirc_dialects::arith::{CmpF, CmpI, FloatPredicate, IntPredicate};
use mlirc_ir::{Block, FxHashMap, Ir, Mapping, Type, Value};

use crate::import::routines::program::{Num, Program, not};

#[derive(Clone, Copy)]
pub struct Comparator {
    /// Takes the left and the right scalar of each operand in turn, and ends by passing on whether the left goes first.
    pub block: Block,
    /// Whether it is known to answer no for equals.
    pub is_strict: bool,
}

pub(super) struct Order {
    comparator: Comparator,
    /// The arguments for the left and for the right side.
    sides: [Vec<Value>; 2],
    /// The operands that the comparator reads, with their element types.
    read: Vec<(usize, Type)>,
    key: Option<Key>,
}

/// A number that the comparator computes from each side in the same way, and then compares.
#[derive(Clone, Copy)]
struct Key {
    /// As computed from the left side.
    value: Value,
    /// The unsigned integer that stands for it.
    ty: Type,
    is_unsigned: bool,
    descends: bool,
}

impl Order {
    pub fn of(ir: &Ir, comparator: Comparator) -> Order {
        let arguments = ir.args(comparator.block);
        let sides = [0, 1].map(|side| Vec::from_iter(arguments.iter().copied().skip(side).step_by(2)));
        let read = (0..sides[0].len()).filter(|&operand| sides.iter().any(|side| ir.is_used(side[operand])));
        let read = read.map(|operand| (operand, ir.ty(sides[0][operand]))).collect();
        let key = find_key(ir, comparator.block, &sides);
        Order { comparator, sides, read, key }
    }

    pub fn key_type(&self) -> Option<Type> {
        self.key.map(|key| key.ty)
    }

    pub fn field_types(&self) -> Vec<Type> {
        self.key.map_or_else(|| self.read.iter().map(|operand| operand.1).collect(), |key| vec![key.ty])
    }

    /// What a record holds besides its position, given the element of each operand.
    pub fn fields<'p>(&self, p: &'p Program<'p>, element: impl Fn(usize) -> Num<'p>) -> Vec<Num<'p>> {
        let elements: Vec<Num<'p>> = self.read.iter().map(|operand| element(operand.0)).collect();
        match self.key {
            Some(key) => vec![key.as_unsigned(self.evaluate(p, key.value, [&elements, &elements]))],
            None => elements,
        }
    }

    /// False for equals.
    pub fn goes_before<'p>(&self, p: &'p Program<'p>, a: &[Num<'p>], b: &[Num<'p>]) -> Num<'p> {
        if self.key.is_some() {
            return p.build(|builder| builder.cmpi(IntPredicate::Ult, a[0].value, b[0].value));
        }
        let answer = p.with(|ir| ir.operand(ir.terminator(self.comparator.block), 0));
        let forwards = self.evaluate(p, answer, [a, b]);
        if self.comparator.is_strict { forwards } else { forwards & not(self.evaluate(p, answer, [b, a])) }
    }

    /// The comparator's `value` for these elements of the operands that it reads.
    fn evaluate<'p>(&self, p: &'p Program<'p>, value: Value, elements: [&[Num<'p>]; 2]) -> Num<'p> {
        let mut mapping = Mapping::default();
        for (side, elements) in self.sides.iter().zip(elements) {
            self.read.iter().zip(elements).for_each(|(operand, element)| mapping.set(side[operand.0], element.value));
        }
        p.with(|builder| builder.clone_body(self.comparator.block, &mut mapping));
        p.num(mapping.get(value))
    }
}

impl Key {
    /// Zeros of either sign are equal, and NaN is the largest float, as in PyTorch and NumPy.
    fn as_unsigned<'p>(self, key: Num<'p>) -> Num<'p> {
        let bits = i64::from(self.ty.bits().expect("an integer"));
        let sign = -1 << (bits - 1);
        let ascending = if key.ty().is_float() {
            let key = key.convert(if bits == 32 { Type::f32() } else { Type::f64() }, true);
            let own = key.replace_if(key.equals(0.0), 0.0).bitcast(self.ty);
            (own ^ (own.shift_right_signed(bits - 1) | sign)).replace_if(key.is_nan(), -1)
        } else if self.is_unsigned {
            key.convert(self.ty, false)
        } else {
            key.convert(self.ty, true) ^ sign
        };
        if self.descends { ascending ^ -1 } else { ascending }
    }
}

fn find_key(ir: &Ir, block: Block, sides: &[Vec<Value>; 2]) -> Option<Key> {
    let comparison = ir.defining_op(ir.operand(ir.terminator(block), 0))?;
    let (is_greater, is_unsigned) = if let Some(integers) = CmpI::of(ir, comparison) {
        use IntPredicate::*;
        match IntPredicate::from_attr(integers.predicate(ir)) {
            Eq | Ne => return None,
            other => (matches!(other, Sgt | Sge | Ugt | Uge), matches!(other, Ult | Ule | Ugt | Uge)),
        }
    } else {
        use FloatPredicate::*;
        match FloatPredicate::from_attr(CmpF::of(ir, comparison)?.predicate(ir)) {
            Olt | Ole | Ult | Ule => (false, false),
            Ogt | Oge | Ugt | Uge => (true, false),
            _ => return None,
        }
    };
    let [a, b] = [0, 1].map(|number| ir.operand(comparison, number));
    let ty = match ir.ty(a).bits()? {
        ..=32 => Type::i32(),
        33..=64 => Type::i64(),
        _ => return None,
    };
    let mut mirror = Mirror { ir, block, sides, known: FxHashMap::default() };
    if mirror.holds(a, b, 0) {
        Some(Key { value: a, ty, is_unsigned, descends: is_greater })
    } else {
        mirror.holds(b, a, 0).then_some(Key { value: b, ty, is_unsigned, descends: !is_greater })
    }
}

/// Tests that two values are the same function, of the left side alone and of the right side alone.
struct Mirror<'a> {
    ir: &'a Ir,
    block: Block,
    sides: &'a [Vec<Value>; 2],
    known: FxHashMap<(Value, Value), bool>,
}

impl Mirror<'_> {
    const DEEPEST: usize = 64;

    fn holds(&mut self, left: Value, right: Value, depth: usize) -> bool {
        let ir = self.ir;
        if let Some(&known) = self.known.get(&(left, right)) {
            return known;
        }
        if ir.defining_block(left) != Some(self.block) {
            return left == right;
        }
        let Some((a, b)) = ir.defining_op(left).zip(ir.defining_op(right)) else {
            return self.sides[0].iter().zip(&self.sides[1]).any(|pair| pair == (&left, &right));
        };
        let holds = depth < Self::DEEPEST
            && (ir.def(a), ir.attrs(a), ir.ty(left)) == (ir.def(b), ir.attrs(b), ir.ty(right))
            && ir.results(a).len() == 1
            && ir.regions(a).is_empty()
            && is_effect_free(ir, a)
            && ir.operands(a).len() == ir.operands(b).len()
            && ir.operands(a).iter().zip(ir.operands(b)).all(|(&a, &b)| self.holds(a, b, depth + 1));
        self.known.insert((left, right), holds);
        holds
    }
}
