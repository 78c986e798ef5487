//! The `math` ops: LLVM intrinsics where there are any, else calls to the C maths library.

use llvm_sys::LLVMIntPredicate::*;
use llvm_sys::LLVMLinkage::LLVMInternalLinkage;
use llvm_sys::LLVMOpcode::*;
use mlirc_dialects::math::Math;
use mlirc_ir::Op;

use super::{Lowering, Refusable};
use crate::llvm::{ON_FUNCTION, Ty, Val};

/// The bits of `llvm.is.fpclass`.
const NAN: i64 = 0b11;
const INFINITE: i64 = 0b10_0000_0100;
const FINITE: i64 = 0b01_1111_1000;

/// Whether LLVM or this module may emit a call to a C function of this name.
pub fn is_library_name(name: &str) -> bool {
    const OTHERS: &str =
        "calloc free malloc strdup fputc fputs fwrite putchar puts snprintf sprintf vsnprintf vsprintf main";
    is_leaf_routine(name) || OTHERS.split(' ').any(|own| own == name)
}

/// Those of them that only compute, and so take little stack.
pub fn is_leaf_routine(name: &str) -> bool {
    const NAMES: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 exp10 expm1 \
        fabs floor fma fmax fmin fmod frexp ldexp log log10 log1p log2 nearbyint pow rint round roundeven sin sincos sinh sqrt tan \
        tanh trunc lround llround lrint llrint ilogb logb modf fmaximum fminimum fmaximum_num fminimum_num \
        abs labs bcmp memccpy memchr memcmp memcpy memmove mempcpy memrchr memset \
        stpcpy stpncpy strcat strchr strcmp strcpy strlcat strlcpy strlen strncat strncmp strncpy wcslen";
    NAMES.split_whitespace().any(|own| name.strip_prefix(own).is_some_and(|suffix| matches!(suffix, "" | "f" | "l")))
}

impl Lowering<'_> {
    pub(super) fn math(&self, op: Op, kind: Math) -> Refusable<Val> {
        use Math::*;
        let (ir, code) = (self.ir, self.code);
        let (a, no) = (self.operand(op, 0), code.zero(code.int(1)));
        let name = ir.name(op).trim_start_matches("math.");
        let intrinsic = |name: &str| self.float_op(op, |operands| self.like_first(&format!("llvm.{name}"), operands));
        let class = |mask| {
            code.intrinsic("llvm.is.fpclass", &[self.widened_operands(op)?[0], code.i32(mask)], self.result_type(op)?)
        };
        let bits = ir.ty(ir.operand(op, 0)).element().bits().unwrap_or(0);
        let is_narrow = bits < 32;
        match kind {
            AbsF if is_narrow => Ok(self.with_sign_of(a, code.zero(code.type_of(a)))),
            CopySign if is_narrow => Ok(self.with_sign_of(a, self.operand(op, 1))),
            AbsF => intrinsic("fabs"),
            CopySign => intrinsic("copysign"),
            PowF => intrinsic("pow"),
            RoundEven if !self.job.machine.has_round_even(bits) => {
                self.float_op(op, |operands| self.round_even(operands[0]))
            }
            Acos | Asin | Atan | Atan2 | Ceil | Cos | Cosh | Exp | Exp2 | Floor | Log | Log10 | Log2 | Round
            | RoundEven | Sin | Sinh | Sqrt | Tan | Tanh | Trunc => intrinsic(name),
            Acosh | Asinh | Atanh | Cbrt | Erf | Erfc | ExpM1 | Log1p => {
                self.float_op(op, |operands| self.call_maths_library(name, operands[0]))
            }
            Rsqrt => self.float_op(op, |operands| {
                let root = self.flagged(op, self.like_first("llvm.sqrt", operands)?);
                Ok(code.binary(LLVMFDiv, code.const_real(code.type_of(root), 1.0), root))
            }),
            Fma => self.fused_multiply_add(op),
            SinCos => Ok(self.tuple(&[intrinsic("sin")?, intrinsic("cos")?])),
            ClampF => self.float_op(op, |operands| {
                self.like_first(
                    "llvm.maximum",
                    &[self.like_first("llvm.minimum", &[operands[0], operands[2]])?, operands[1]],
                )
            }),
            AbsI => self.like_first("llvm.abs", &[a, no]),
            Ctlz | Cttz => self.like_first(&format!("llvm.{name}"), &[a, no]),
            Ctpop => self.like_first("llvm.ctpop", &[a]),
            IsNan => class(NAN),
            IsInf => class(INFINITE),
            IsFinite => class(FINITE),
            IsNormal => {
                // The smallest normal number is the type's own, not that of the widened value.
                let float = ir.ty(ir.operand(op, 0)).element().float_kind().expect("a float operand");
                let magnitude = self.like_first("llvm.fabs", &self.widened_operands(op)?)?;
                if float.bits() >= 32 {
                    return class(0b01_0000_1000);
                }
                let smallest = code
                    .const_real(code.type_of(magnitude), float.decode(1) / (float.decode(float.encode(1.0) + 1) - 1.0));
                Ok(code.binary(
                    LLVMAnd,
                    class(FINITE)?,
                    code.fcmp(llvm_sys::LLVMRealPredicate::LLVMRealOGE, magnitude, smallest),
                ))
            }
            IPowI => self.each_lane(&self.operands(op), |lane| Ok(self.power(lane[0], lane[1], false))),
            FPowI => self.float_op(op, |operands| self.whole_power(op, operands[0], operands[1])),
        }
    }

    /// Half of a tie is no tie, and rounds to half of the even neighbour.
    fn round_even(&self, value: Val) -> Refusable<Val> {
        let code = self.code;
        let half = code.const_real(code.type_of(value), 0.5);
        let away = self.like_first("llvm.round", &[value])?;
        let distance = self.like_first("llvm.fabs", &[code.binary(LLVMFSub, away, value)])?;
        let halved = self.like_first("llvm.round", &[code.binary(LLVMFMul, value, half)])?;
        let is_tie = code.fcmp(llvm_sys::LLVMRealPredicate::LLVMRealOEQ, distance, half);
        Ok(code.select(is_tie, code.binary(LLVMFAdd, halved, halved), away))
    }

    /// Each multiplication adds to the error. So an `f32` is multiplied out in `f64`, and a wider type only a few times.
    /// An exponent gives the same bits whether or not it is a constant.
    fn whole_power(&self, op: Op, base: Val, exponent: Val) -> Refusable<Val> {
        const MOST_MULTIPLIED: i64 = 4;
        let code = self.code;
        let is_single = code.scalar_of(code.type_of(base)) == code.float();
        let base = if is_single { code.float_cast(base, code.shaped_like(code.double(), base)) } else { base };
        let known = self.ir.constant(self.ir.operand(op, 1)).and_then(|power| power.splat_value()?.as_i64());
        let multiplied = match known {
            Some(power) => self.constant_power(base, power),
            None => self.each_lane(&[base, exponent], |lane| Ok(self.power(lane[0], lane[1], true)))?,
        };
        if is_single || known.is_some_and(|power| (0..=MOST_MULTIPLIED).contains(&power)) {
            return Ok(multiplied);
        }
        let count = code.resize(exponent, code.shaped_like(code.int(code.width_of(exponent).max(8)), base), true);
        let is_small = code.icmp(LLVMIntULE, count, code.const_int(code.type_of(count), MOST_MULTIPLIED));
        // A huge exponent is even as a float, so the sign comes from the integer.
        let (size, real) = (self.like_first("llvm.fabs", &[base])?, code.cast(LLVMSIToFP, count, code.type_of(base)));
        let magnitude = self.like_first("llvm.pow", &[size, real])?;
        let is_odd = code.resize(count, code.type_of(is_small), false);
        let signed = code.select(is_odd, self.like_first("llvm.copysign", &[magnitude, base])?, magnitude);
        Ok(code.select(is_small, multiplied, signed))
    }

    /// The multiplications of [`Self::define_power`], written out.
    fn constant_power(&self, base: Val, power: i64) -> Val {
        let (code, one) = (self.code, self.code.const_real(self.code.type_of(base), 1.0));
        let (mut product, mut square, mut rest) = (one, base, power.unsigned_abs());
        while rest != 0 {
            if rest & 1 == 1 {
                product = code.binary(LLVMFMul, product, square);
            }
            (square, rest) = (code.binary(LLVMFMul, square, square), rest >> 1);
        }
        if power < 0 { code.binary(LLVMFDiv, one, product) } else { product }
    }

    /// Applies a function of scalars to each lane; its result has the type of the first operand.
    pub(super) fn each_lane(&self, operands: &[Val], apply: impl Fn(&[Val]) -> Refusable<Val>) -> Refusable<Val> {
        let (code, ty) = (self.code, self.code.type_of(operands[0]));
        let Some(lanes) = code.lanes(ty) else { return apply(operands) };
        (0..lanes.into()).map(|lane| code.i32(lane)).try_fold(code.poison(ty), |result, lane| {
            let scalars: Vec<Val> = operands.iter().map(|&operand| code.extract_lane(operand, lane)).collect();
            Ok(code.insert_lane(result, apply(&scalars)?, lane))
        })
    }

    fn call_maths_library(&self, name: &str, operand: Val) -> Refusable<Val> {
        let (code, scalar) = (self.code, self.code.scalar_of(self.code.type_of(operand)));
        let suffix = match () {
            () if scalar == code.float() => "f",
            () if scalar == code.double() => "",
            // There `long double` is another type.
            () if scalar == code.quad()
                && matches!(self.job.machine.architecture(), "x86_64" | "powerpc64le" | "powerpc64") =>
            {
                "f128"
            }
            () => "l",
        };
        let (name, signature) = (format!("{name}{suffix}"), code.signature(&[scalar], scalar, false));
        let function = code.find_function(&name).unwrap_or_else(|| code.add_function(&name, signature));
        self.each_lane(&[operand], |lane| {
            let call = code.call(signature, function, lane);
            ["memory", "nounwind", "willreturn"].iter().for_each(|name| code.add_attribute(call, ON_FUNCTION, name, 0));
            Ok(call)
        })
    }

    /// `base` to a signed integer power, by repeated squaring in a helper function.
    fn power(&self, base: Val, exponent: Val, is_float: bool) -> Val {
        let code = self.code;
        let (ty, count) = (code.type_of(base), code.type_of(exponent));
        let (name, signature) =
            (format!("power.{}.{}", code.spell(ty), code.spell(count)), code.signature(&[ty, count], ty, false));
        let function = code.find_function(&name).unwrap_or_else(|| {
            let function = code.add_function(&name, signature);
            code.elsewhere(|| self.define_power(function, ty, count, is_float));
            function
        });
        code.call(signature, function, &[base, exponent])
    }

    fn define_power(&self, function: Val, ty: Ty, count: Ty, is_float: bool) {
        let code = self.code;
        code.set_linkage(function, LLVMInternalLinkage);
        code.add_attribute(function, ON_FUNCTION, "nounwind", 0);
        let (base, exponent) = (code.parameter(function, 0), code.parameter(function, 1));
        let (multiply, one) =
            if is_float { (LLVMFMul, code.const_real(ty, 1.0)) } else { (LLVMMul, code.const_int(ty, 1)) };
        let [entry, repeat, done] = [(); 3].map(|()| code.add_block(function));

        code.go_to(entry);
        let is_negative = code.icmp(LLVMIntSLT, exponent, code.zero(count));
        // Two more bits leave room for the magnitude of the most negative power, and for a shift of an `i1`.
        let wide = code.int(code.width_of(exponent) + 2);
        let extended = code.resize(exponent, wide, true);
        let magnitude = code.select(is_negative, code.binary(LLVMSub, code.zero(wide), extended), extended);
        code.br(repeat);

        code.go_to(repeat);
        let [product, square, rest] = [ty, ty, wide].map(|ty| code.phi(ty));
        let next_product =
            code.select(code.resize(rest, code.int(1), false), code.binary(multiply, product, square), product);
        let next_rest = code.binary(LLVMLShr, rest, code.const_int(wide, 1));
        for (phi, first, next) in [
            (product, one, next_product),
            (square, base, code.binary(multiply, square, square)),
            (rest, magnitude, next_rest),
        ] {
            code.add_incoming(phi, first, entry);
            code.add_incoming(phi, next, repeat);
        }
        code.cond_br(code.icmp(LLVMIntEQ, next_rest, code.zero(wide)), done, repeat);

        code.go_to(done);
        let reciprocal = if is_float {
            code.binary(LLVMFDiv, one, next_product)
        } else {
            let is_unit = code.binary(
                LLVMOr,
                code.icmp(LLVMIntEQ, base, one),
                code.icmp(LLVMIntEQ, base, code.const_int(ty, -1)),
            );
            code.select(is_unit, next_product, code.zero(ty))
        };
        code.ret(Some(code.select(is_negative, reciprocal, next_product)));
    }
}
