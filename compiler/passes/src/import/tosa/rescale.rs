//! Fixed-point scaling: `(x * multiplier + round) >> shift`, with a product of 64 bits.
//!
//! Where the scales are constants, the same bits come from fewer and narrower ops: only the high half of the product is
//! kept, so all that follows it has 32 bits.

use mlirc_dialects::arith::Arith;
use mlirc_ir::{AffineMap, Attr, NewOp, Type, Value};
use mlirc_transform::formula::Num;

use super::Import;
use super::tensors::compute;

/// What rounding twice adds to the product, away from zero.
const SECOND_ROUNDING: i64 = 1 << 30;

/// The specification's `apply_scale_32` and `apply_scale_16`, in `i64`.
pub(super) fn scale<'a, 'ir>(operands: [Num<'a, 'ir>; 3], rounds_twice: bool) -> Num<'a, 'ir> {
    let [sum, shift] = rounded_product(operands, rounds_twice);
    sum.binary(Arith::ShrSI.def(), shift)
}

/// The same for an `i64` that has one bit more than they take. A positive sum may then reach the sign bit.
fn scale_wide<'a, 'ir>(operands: [Num<'a, 'ir>; 3], rounds_twice: bool) -> Num<'a, 'ir> {
    let [sum, shift] = rounded_product(operands, rounds_twice);
    sum.binary(Arith::ShrSI.def(), shift).replace_if(operands[0].greater_than(0), sum >> shift)
}

/// The product with its rounding added, and how far to shift that.
fn rounded_product<'a, 'ir>([x, multiplier, shift]: [Num<'a, 'ir>; 3], rounds_twice: bool) -> [Num<'a, 'ir>; 2] {
    let [x, multiplier, shift] = [x, multiplier, shift].map(|each| each.convert(Type::i64(), true));
    let shift = shift & 63;
    let mut round = (x.constant(1) << shift) >> 1;
    if rounds_twice {
        let second = x.constant(SECOND_ROUNDING).replace_if(x.less_than(0), -SECOND_ROUNDING);
        round = round.replace_if(shift.greater_than(31), round + second);
    }
    [x * multiplier + round, shift]
}

fn range_of(ty: Type, is_unsigned: bool) -> (i64, i64) {
    let spare = 64 - ty.bits().expect("an integer");
    if is_unsigned { (0, (u64::MAX >> spare) as i64) } else { (i64::MIN >> spare, i64::MAX >> spare) }
}

pub(super) fn saturate<'a, 'ir>(x: Num<'a, 'ir>, to: Type, is_unsigned: bool) -> Num<'a, 'ir> {
    let (lowest, highest) = range_of(to, is_unsigned);
    if x.ty() == to { x } else { x.max(lowest).min(highest).convert(to, true) }
}

/// How a difference of 32 bits is scaled, when the scales are constants.
#[derive(Clone, Copy)]
enum Method {
    /// The scale is a power of two, and nothing is rounded.
    ShiftLeft(i64),
    /// One shift, of at most 32, after the difference is moved up by so many bits to make it 32.
    HighHalf { raised_by: i64 },
    /// Every shift is above 32, so the rounding lies in the high half.
    ShiftedHighHalf,
}

struct Narrow {
    method: Method,
    /// What is added to the product, and what instead if the difference is negative.
    rounding: [i64; 2],
    input_zp: i64,
    output_zp: i64,
    /// Whether the target's vectors have an instruction for each half of the product, and widen their lanes slowly.
    takes_halves: bool,
}

impl Import<'_> {
    pub(super) fn apply_scale(&mut self) -> Value {
        let (inputs, to) = (self.inputs.clone(), self.result_element());
        let rounds_twice = self.has_mode("rounding_mode", "DOUBLE_ROUND");
        if self.builder.ty(inputs[0]).is_tensor() {
            return self.map(&inputs, &[], to, &|x| scale([x[0], x[1], x[2]], rounds_twice).convert(to, true));
        }
        compute(&mut self.builder, &inputs, &|x| scale([x[0], x[1], x[2]], rounds_twice).convert(to, true))
    }

    fn signedness(&self) -> [bool; 2] {
        let result = self.builder.ty(self.builder.result(self.op)).element();
        [self.flag("input_unsigned") || self.is_unsigned(0), self.flag("output_unsigned") || result.is_unsigned()]
    }

    fn known_ints(&self, operand: usize) -> Option<Vec<i64>> {
        Attr::dense(self.dense(self.inputs[operand])?.clone()).to_ints()
    }

    pub(super) fn rescale(&mut self) -> Value {
        let (input, to) = (self.inputs[0], self.result_element());
        let [is_from_unsigned, is_to_unsigned] = self.signedness();
        let (narrow, rounds_twice) = (self.narrow_plan(), self.has_mode("rounding_mode", "DOUBLE_ROUND"));
        let is_wide = self.element(0).bits() == Some(if self.flag("scale32") { 32 } else { 48 })
            && (is_from_unsigned || self.known_ints(3).is_none_or(|zero_point| zero_point != [0]));
        let mut scales = [self.inputs[1], self.inputs[2]];
        if let Some(Narrow { method: Method::ShiftedHighHalf, .. }) = narrow {
            let shifts: Vec<i64> = self.known_ints(2).expect("a constant").iter().map(|shift| shift - 33).collect();
            scales[1] = self.int_constant(&[shifts.len() as i64], Type::i32(), &shifts);
        }
        let sizes = self.sizes(input);
        let mut tensors = vec![(input, AffineMap::identity(sizes.len()))];
        let mut scalars = Vec::new();
        for scale in scales {
            if self.flag("per_channel") {
                tensors.push((scale, AffineMap::projection(sizes.len(), [sizes.len() - 1])));
            } else {
                scalars.push(self.scalar(scale));
            }
        }
        scalars.extend([3, 4].map(|at| self.scalar(self.inputs[at])));
        self.generic(&tensors, &sizes, to, |builder, elements| {
            compute(builder, &[elements, &scalars].concat(), &|x| {
                let scaled = match &narrow {
                    Some(narrow) => narrow.apply(x[0].convert(Type::i32(), !is_from_unsigned), x[1], x[2]),
                    None => {
                        let [value, input_zp] = [x[0], x[3]].map(|each| each.convert(Type::i64(), !is_from_unsigned));
                        let operands = [value - input_zp, x[1], x[2]];
                        let scaled =
                            if is_wide { scale_wide(operands, rounds_twice) } else { scale(operands, rounds_twice) };
                        scaled + x[4].convert(Type::i64(), !is_to_unsigned)
                    }
                };
                saturate(scaled, to, is_to_unsigned)
            })
        })
    }

    /// `None` unless no step but the product can leave 32 bits, for any input.
    fn narrow_plan(&self) -> Option<Narrow> {
        let (from, to) = (self.element(0), self.result_element());
        let [is_from_unsigned, is_to_unsigned] = self.signedness();
        let zero_point = |operand, ty, is_unsigned| {
            let number = self.known_ints(operand)?[0];
            Some(if is_unsigned { number & range_of(ty, true).1 } else { number })
        };
        let (input_zp, output_zp) = (zero_point(3, from, is_from_unsigned)?, zero_point(4, to, is_to_unsigned)?);
        let (multipliers, shifts) = (self.known_ints(1)?, self.known_ints(2)?);
        let (lowest, highest) = range_of(from, is_from_unsigned);
        let fits =
            |bits: i64| [lowest, highest].iter().all(|end| i32::try_from(i128::from(end - input_zp) << bits).is_ok());
        if !fits(0) || output_zp.abs() > 1 << 16 || (is_to_unsigned && to == Type::i32()) {
            return None;
        }
        let (least_shift, most_shift) = (*shifts.iter().min()?, *shifts.iter().max()?);
        let exact_shift = (multipliers[0].count_ones() == 1).then(|| i64::from(multipliers[0].ilog2()) - least_shift);
        let (method, half) = match exact_shift {
            _ if least_shift > 32 => (Method::ShiftedHighHalf, 0),
            _ if least_shift != most_shift => return None,
            Some(places @ 0..) if multipliers.len() == 1 && fits(places + 1) => (Method::ShiftLeft(places), 0),
            _ if fits(32 - least_shift) => (Method::HighHalf { raised_by: 32 - least_shift }, 1 << 31),
            _ => return None,
        };
        let second =
            if self.has_mode("rounding_mode", "DOUBLE_ROUND") && least_shift > 31 { SECOND_ROUNDING } else { 0 };
        // After a ReLU every negative difference saturates, however it is rounded.
        let drops_negatives = output_zp <= range_of(to, is_to_unsigned).0;
        let rounding = [half + second, if drops_negatives { half + second } else { half - second }];
        let has = |feature| self.target.has_feature(feature);
        let takes_halves = has("mve") || (has("sve") && self.target.vector_bits > 128);
        Some(Narrow { method, rounding, input_zp, output_zp, takes_halves })
    }
}

impl Narrow {
    /// Gives an `i32` that is not yet saturated. For [`Method::ShiftedHighHalf`], `shift` is less by 33.
    fn apply<'a, 'ir>(&self, x: Num<'a, 'ir>, multiplier: Num<'a, 'ir>, shift: Num<'a, 'ir>) -> Num<'a, 'ir> {
        let difference = if self.input_zp == 0 { x } else { x - self.input_zp };
        let high_half = |x: Num<'a, 'ir>| {
            let [round, if_negative] = self.rounding;
            if self.takes_halves {
                // The rounding is in quarters of the high half's unit, so only two bits of the low half count.
                let multiplier = multiplier.convert(Type::i32(), true);
                let high = x.build(|builder, ty| {
                    let product =
                        builder.insert(Arith::MulSIExtended.def(), NewOp::new(&[x.value, multiplier.value], &[ty; 2]));
                    builder.results(product)[1]
                });
                let quarters = (x.shift_right_signed(31) & ((if_negative - round) >> 30)) + (round >> 30);
                return high + (((x * multiplier) >> 30) + quarters).shift_right_signed(2);
            }
            let wide = x.convert(Type::i64(), true);
            let mut sum = wide * multiplier.convert(Type::i64(), true) + round;
            if if_negative != round {
                sum = sum + (wide.shift_right_signed(63) & (if_negative - round));
            }
            (sum >> 32).convert(Type::i32(), true)
        };
        match self.method {
            Method::ShiftLeft(places) => (difference << places) + self.output_zp,
            Method::HighHalf { raised_by } => high_half(difference << raised_by) + self.output_zp,
            Method::ShiftedHighHalf => {
                let halves = high_half(difference).binary(Arith::ShrSI.def(), shift);
                (halves + (2 * self.output_zp + 1)).shift_right_signed(1)
            }
        }
    }
}
