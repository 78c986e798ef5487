//! The builtin floating-point formats, and rounding between them and `f64`.

use rustc_apfloat::{Float, ieee};

/// Which bit patterns are not finite numbers.
#[derive(Clone, Copy, PartialEq)]
enum Specials {
    Ieee,
    AllOnesIsNan,
    NegativeZeroIsNan,
    None,
}

struct Format {
    kind: FloatKind,
    name: &'static str,
    exponent: u32,
    fraction: u32,
    bias: i32,
    specials: Specials,
}

macro_rules! formats {
    ($($kind:ident $name:literal $exponent:literal $fraction:literal $bias:literal $specials:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum FloatKind { $($kind),* }

        const FORMATS: &[Format] = &[$(Format {
            kind: FloatKind::$kind, name: $name, exponent: $exponent, fraction: $fraction, bias: $bias, specials: Specials::$specials,
        }),*];
    };
}

formats! {
    F16 "f16" 5 10 15 Ieee;
    BF16 "bf16" 8 7 127 Ieee;
    F32 "f32" 8 23 127 Ieee;
    F64 "f64" 11 52 1023 Ieee;
    F80 "f80" 15 63 16383 Ieee;
    F128 "f128" 15 112 16383 Ieee;
    TF32 "tf32" 8 10 127 Ieee;
    F8E5M2 "f8E5M2" 5 2 15 Ieee;
    F8E4M3 "f8E4M3" 4 3 7 Ieee;
    F8E3M4 "f8E3M4" 3 4 3 Ieee;
    F8E4M3FN "f8E4M3FN" 4 3 7 AllOnesIsNan;
    F8E5M2FNUZ "f8E5M2FNUZ" 5 2 16 NegativeZeroIsNan;
    F8E4M3FNUZ "f8E4M3FNUZ" 4 3 8 NegativeZeroIsNan;
    F8E4M3B11FNUZ "f8E4M3B11FNUZ" 4 3 11 NegativeZeroIsNan;
    F8E8M0FNU "f8E8M0FNU" 8 0 127 AllOnesIsNan;
    F6E2M3FN "f6E2M3FN" 2 3 1 None;
    F6E3M2FN "f6E3M2FN" 3 2 3 None;
    F4E2M1FN "f4E2M1FN" 2 1 1 None;
}

impl FloatKind {
    fn format(self) -> &'static Format {
        &FORMATS[self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        FORMATS.iter().find(|format| format.name == name).map(|format| format.kind)
    }

    pub fn name(self) -> &'static str {
        self.format().name
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::F80 => 80,
            Self::F8E8M0FNU => 8,
            _ => 1 + self.format().exponent + self.format().fraction,
        }
    }

    pub fn exponent_bits(self) -> u32 {
        self.format().exponent
    }

    /// The bits after the leading one of the significand.
    pub fn fraction_bits(self) -> u32 {
        self.format().fraction
    }

    /// The least and the greatest value, which are finite in a format without infinities.
    pub fn range(self) -> (f64, f64) {
        if self.format().specials == Specials::Ieee {
            return (f64::NEG_INFINITY, f64::INFINITY);
        }
        let values = || (0..1 << self.bits()).map(|bits| self.decode(bits));
        (values().fold(f64::INFINITY, f64::min), values().fold(0.0, f64::max))
    }

    pub fn has_nan(self) -> bool {
        self.format().specials != Specials::None
    }

    pub fn has_nan_for_negative_zero(self) -> bool {
        self.format().specials == Specials::NegativeZeroIsNan
    }

    /// The bits of the nearest value, ties to even.
    pub fn encode(self, value: f64) -> u128 {
        match self {
            Self::F64 => value.to_bits().into(),
            Self::F32 => (value as f32).to_bits().into(),
            Self::F8E8M0FNU if !value.is_finite() || value < 0.0 => 0xFF,
            Self::F8E8M0FNU => (((value.abs().to_bits() + (1 << 51)) >> 52) as i64 - 1023 + 127).clamp(0, 0xFF) as u128,
            Self::F80 => {
                // x87 stores the leading bit of the significand.
                let bits = self.format().encode(value);
                (bits >> 63) << 64 | u128::from((bits >> 63) & 0x7FFF != 0) << 63 | bits & mask(63)
            }
            _ => self.format().encode(value),
        }
    }

    /// The bits of a decimal literal without a sign. Upstream reads every one as an `f64` first, and so cannot read
    /// back the `long double` constants that it prints; here `f80` and `f128` keep all their digits.
    pub(crate) fn parse(self, negative: bool, digits: &str) -> Option<u128> {
        fn wide<F: Float>(negative: bool, digits: &str) -> Option<u128> {
            digits.parse::<F>().ok().map(|value| if negative { -value } else { value }.to_bits())
        }
        match self {
            Self::F80 => wide::<ieee::X87DoubleExtended>(negative, digits),
            Self::F128 => wide::<ieee::Quad>(negative, digits),
            _ => digits.parse::<f64>().ok().map(|value| self.encode(if negative { -value } else { value })),
        }
    }

    /// The value of `bits`; exact for every format but `f80` and `f128`.
    pub fn decode(self, bits: u128) -> f64 {
        match self {
            Self::F64 => f64::from_bits(bits as u64),
            Self::F32 => f32::from_bits(bits as u32).into(),
            Self::F8E8M0FNU if bits == 0xFF => f64::NAN,
            Self::F8E8M0FNU => scale(1.0, bits as i32 - 127),
            Self::F80 => self.format().decode((bits >> 64) << 63 | bits & mask(63)),
            _ => self.format().decode(bits),
        }
    }
}

fn mask(bits: u32) -> u128 {
    (1 << bits) - 1
}

/// `value * 2^exponent`, in two steps so that neither factor overflows early.
fn scale(value: f64, exponent: i32) -> f64 {
    let power = |exponent: i32| f64::from_bits(((exponent.clamp(-1022, 1023) + 1023) as u64) << 52);
    value * power(exponent / 2) * power(exponent - exponent / 2)
}

impl Format {
    fn encode(&self, value: f64) -> u128 {
        let sign_bit = 1 << (self.exponent + self.fraction);
        let sign = if value.is_sign_negative() { sign_bit } else { 0 };
        let infinity = mask(self.exponent) << self.fraction;
        let (largest, overflow, nan) = match self.specials {
            Specials::Ieee => (infinity - 1, sign | infinity, sign | infinity | 1 << (self.fraction - 1)),
            Specials::AllOnesIsNan => (sign_bit - 2, sign | (sign_bit - 1), sign | (sign_bit - 1)),
            Specials::NegativeZeroIsNan => (sign_bit - 1, sign_bit, sign_bit),
            Specials::None => (sign_bit - 1, sign | (sign_bit - 1), 0),
        };
        if !value.is_finite() {
            return if value.is_nan() { nan } else { overflow };
        }
        match if value == 0.0 { 0 } else { self.round_magnitude(value.abs()) } {
            0 if self.specials == Specials::NegativeZeroIsNan => 0,
            magnitude if magnitude > largest => overflow,
            magnitude => sign | magnitude,
        }
    }

    fn round_magnitude(&self, value: f64) -> u128 {
        let (field, fraction) = ((value.to_bits() >> 52) as i32, u128::from(value.to_bits()) & mask(52));
        let (significand, unit) = if field == 0 { (fraction, -1074) } else { (fraction | 1 << 52, field - 1075) };
        let exponent = (unit + significand.ilog2() as i32).max(1 - self.bias);
        let shift = exponent - self.fraction as i32 - unit;
        let rounded = match shift {
            ..=0 => significand << -shift,
            1..=64 => (significand + mask(shift as u32 - 1) + (significand >> shift & 1)) >> shift,
            _ => 0,
        };
        // The leading bit of a normal significand carries into the exponent field.
        (((exponent + self.bias - 1) as u128) << self.fraction) + rounded
    }

    fn decode(&self, bits: u128) -> f64 {
        let width = self.exponent + self.fraction;
        let (negative, magnitude) = (bits >> width & 1 == 1, bits & mask(width));
        let (exponent, fraction) = (magnitude >> self.fraction, magnitude & mask(self.fraction));
        let value = match self.specials {
            Specials::Ieee if exponent == mask(self.exponent) => {
                if fraction == 0 {
                    f64::INFINITY
                } else {
                    f64::NAN
                }
            }
            Specials::AllOnesIsNan if magnitude == mask(width) => f64::NAN,
            Specials::NegativeZeroIsNan if negative && magnitude == 0 => f64::NAN,
            _ => scale(
                (fraction | u128::from(exponent != 0) << self.fraction) as f64,
                exponent.max(1) as i32 - self.bias - self.fraction as i32,
            ),
        };
        if negative { -value } else { value }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_small_value_survives_a_round_trip() {
        for format in FORMATS.iter().filter(|format| format.kind.bits() <= 16) {
            for bits in 0..1u128 << format.kind.bits() {
                let value = format.kind.decode(bits);
                assert!(value.is_nan() || format.kind.encode(value) == bits, "{} {bits:#x}", format.name);
            }
        }
    }

    #[test]
    fn wide_literals_keep_their_digits() {
        let cases = [
            (FloatKind::F80, "0.333333333333333333342", 0x3FFD_AAAA_AAAA_AAAA_AAAB),
            (FloatKind::F80, "1.18973149535723176502E+4932", 0x7FFE_FFFF_FFFF_FFFF_FFFF),
            (FloatKind::F80, "3.64519953188247460253E-4951", 1),
            (FloatKind::F80, "1.e99999999999999999999", 0x7FFF_8000_0000_0000_0000),
            (FloatKind::F128, "0.1", 0x3FFB_9999_9999_9999_9999_9999_9999_999A),
            (FloatKind::F128, "0.0", 0),
        ];
        for (kind, digits, bits) in cases {
            assert_eq!(kind.parse(false, digits), Some(bits), "{digits}");
            assert_eq!(kind.parse(true, digits), Some(bits | 1 << (kind.bits() - 1)), "-{digits}");
        }
    }

    #[test]
    fn rounds_to_nearest_even() {
        assert_eq!([2049.0, 2051.0, 65520.0].map(|value| FloatKind::F16.encode(value)), [0x6800, 0x6802, 0x7C00]);
    }
}
