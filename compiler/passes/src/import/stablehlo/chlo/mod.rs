//! CHLO's ops. The functions become formulas without branches, which fuse and vectorise like any arithmetic.

mod broadcast;
mod coefficients;
mod complex;
mod loops;
mod special;

use mlirc_dialects::chlo::{self, Chlo, ConstantLike, TopK};
use mlirc_dialects::stablehlo::Stablehlo;
use mlirc_dialects::tensor::TensorBuild;
use mlirc_dialects::{Build, arith, math};
use mlirc_ir::{Builder, NewOp, Op, Result, Type, Value};
use mlirc_transform::formula::{Num, share};

use super::build::{filled, is_signed, literal, map};
use super::elementwise::{arithmetic, at_least_f32, compare, total_order_key};
use super::{Source, layout, sorting};

pub(super) fn import(builder: &mut Builder<'_>, source: &Source, kind: Chlo) -> Result<Vec<Value>> {
    let op = source.op;
    let result = match kind {
        Chlo::Scan => return loops::scan(builder, source),
        Chlo::TopK => {
            let k = TopK(op).k(builder).as_i64().expect("the op is verified");
            return Ok(sorting::top_k(builder, source, k.into()));
        }
        Chlo::RaggedDot => loops::ragged_dot(builder, source)?,
        Chlo::Constant => layout::constant(builder, source),
        Chlo::ConstantLike => {
            let number = ConstantLike(op).number(builder).expect("the op is verified");
            let value = literal(builder, number, source.ty(builder).element());
            let sizes = builder.tensor_sizes(source.operands[0]);
            filled(builder, value, &sizes)
        }
        _ => elementwise(builder, source, kind),
    };
    Ok(vec![result])
}

/// A serialised artifact holds some of CHLO's ops as composites of their names, and an older one as custom calls. `keys`
/// are the attributes with the name and with the op's own attributes. `None` unless it is such an op, with fitting types.
pub(super) fn import_by_name(builder: &mut Builder<'_>, source: &Source, keys: [&str; 2]) -> Option<Vec<Value>> {
    use Chlo::*;
    let [name, attrs] = keys.map(|key| builder.attr(source.op, key));
    let name = name?.as_str()?;
    let name = name.strip_prefix("chlo.").or(name.strip_prefix("mhlo."))?;
    let &[operand] = &builder.types(&source.operands)[..] else { return None };
    let results = builder.result_types(source.op);
    if matches!(name, "top_k" | "topk") {
        let attrs = attrs.filter(|attrs| attrs.get("largest").is_none_or(|largest| largest.as_bool() == Some(true)))?;
        let k = attrs.get("k")?.as_i64().filter(|&k| k >= 0)?;
        return sorting::suits_top_k(operand, &results).then(|| sorting::top_k(builder, source, k.into()));
    }
    let functions = [Acos, Acosh, Asin, Asinh, Atanh, Cosh, Erf, Sinh, Tan];
    let kind = functions.into_iter().find(|kind| kind.def().name.strip_prefix("chlo.") == Some(name))?;
    let suits = operand.element().is_float() || (operand.element().is_complex() && kind != Erf);
    (suits && results == [operand]).then(|| vec![elementwise(builder, source, kind)])
}

fn elementwise(builder: &mut Builder<'_>, source: &Source, kind: Chlo) -> Value {
    let written = *source.operand_elements.last().expect("it has an operand");
    let broadcasts = kind.def().name.starts_with("chlo.broadcast_");
    let operands = if broadcasts { broadcast::operands(builder, source) } else { source.operands.clone() };
    let element = source.ty(builder).element();
    map(builder, &operands, element, |builder, x| match kind {
        _ if let Some(plain) = without_broadcast(kind) => arithmetic(builder, plain, x, written),
        Chlo::BroadcastSelect => builder.select(x[0], x[1], x[2]),
        Chlo::BroadcastCompare => comparison(builder, source.op, x, written),
        Chlo::Tan => arithmetic(builder, Stablehlo::Tan, x, written),
        _ if written.is_complex() => complex::function(builder, kind, x[0]),
        Chlo::Square => arithmetic(builder, Stablehlo::Multiply, &[x[0], x[0]], written),
        Chlo::MulHi => upper_product(builder, x, is_signed(written)),
        _ => on_floats(builder, kind, x),
    })
}

fn without_broadcast(kind: Chlo) -> Option<Stablehlo> {
    Some(match kind {
        Chlo::BroadcastAdd => Stablehlo::Add,
        Chlo::BroadcastSubtract => Stablehlo::Subtract,
        Chlo::BroadcastMultiply => Stablehlo::Multiply,
        Chlo::BroadcastDivide => Stablehlo::Divide,
        Chlo::BroadcastRemainder => Stablehlo::Remainder,
        Chlo::BroadcastPower => Stablehlo::Power,
        Chlo::BroadcastMaximum => Stablehlo::Maximum,
        Chlo::BroadcastMinimum => Stablehlo::Minimum,
        Chlo::BroadcastAnd => Stablehlo::And,
        Chlo::BroadcastOr => Stablehlo::Or,
        Chlo::BroadcastXor => Stablehlo::Xor,
        Chlo::BroadcastShiftLeft => Stablehlo::ShiftLeft,
        Chlo::BroadcastShiftRightArithmetic => Stablehlo::ShiftRightArithmetic,
        Chlo::BroadcastShiftRightLogical => Stablehlo::ShiftRightLogical,
        Chlo::BroadcastAtan2 => Stablehlo::Atan2,
        Chlo::BroadcastComplex => Stablehlo::Complex,
        _ => return None,
    })
}

fn comparison(builder: &mut Builder<'_>, op: Op, x: &[Value], written: Type) -> Value {
    let [direction, kind] =
        ["comparison_direction", "compare_type"].map(|name| builder.attr(op, name).and_then(chlo::keyword));
    let direction = direction.expect("the op is verified");
    if kind == Some("TOTALORDER") && written.is_float() {
        let keys = [x[0], x[1]].map(|value| total_order_key(builder, value));
        return compare(builder, direction, &keys, true);
    }
    compare(builder, direction, x, is_signed(written))
}

fn upper_product(builder: &mut Builder<'_>, x: &[Value], signed: bool) -> Value {
    let def = if signed { arith::MulSIExtended::def() } else { arith::MulUIExtended::def() };
    let parts = NewOp::new(x, &builder.types(x));
    let product = builder.insert(def, parts);
    builder.results(product)[1]
}

fn on_floats(builder: &mut Builder<'_>, kind: Chlo, x: &[Value]) -> Value {
    use Chlo::*;
    let ty = builder.ty(x[0]);
    let shared = share(builder);
    let [a, b] = [x[0], x[x.len() - 1]].map(|value| Num::new(&shared, value));
    let single = || a.convert(at_least_f32(ty), true);
    let library = |def| {
        let x = single();
        x.build(|builder, _| builder.unary(def, x.value))
    };
    let result = match kind {
        Conj => return a.value,
        IsInf => return single().is_infinite().value,
        IsPosInf => return single().equals(f64::INFINITY).value,
        IsNegInf => return single().equals(f64::NEG_INFINITY).value,
        NextAfter | BroadcastNextAfter => next_after(a, b),
        Acos => library(math::Acos::def()),
        Acosh => library(math::Acosh::def()),
        Asin => library(math::Asin::def()),
        Asinh => library(math::Asinh::def()),
        Atan => library(math::Atan::def()),
        Atanh => library(math::Atanh::def()),
        Cosh => library(math::Cosh::def()),
        Sinh => library(math::Sinh::def()),
        Erf => library(math::Erf::def()),
        Erfc => library(math::Erfc::def()),
        ErfInv => special::erf_inv(single()),
        Lgamma => special::lgamma(single()),
        BesselI1e => special::bessel_i1e(double(a)),
        Digamma => special::digamma(double(a)),
        Polygamma | BroadcastPolygamma => special::polygamma(double(a), double(b)),
        Zeta | BroadcastZeta => special::zeta(double(a), double(b)),
        _ => unreachable!("{kind:?} is no function of floats"),
    };
    result.convert(ty, true).value
}

fn double<'a, 'ir>(x: Num<'a, 'ir>) -> Num<'a, 'ir> {
    if x.ty().bits() < Some(64) { x.convert(Type::f64(), true) } else { x }
}

/// Neighbouring floats of one sign have neighbouring bits.
fn next_after<'a, 'ir>(from: Num<'a, 'ir>, to: Num<'a, 'ir>) -> Num<'a, 'ir> {
    let ty = from.ty();
    let width = ty.bits().expect("a float has a width");
    let [bits, to_bits] = [from, to].map(|x| x.bitcast(Type::int(width)));
    let [x, y] = [from, to].map(|x| x.convert(at_least_f32(ty), true));
    let grows = x.less_than(y).equals(x.greater_than(0.0));
    let least = ((to_bits >> i64::from(width - 1)) << i64::from(width - 1)) | 1;
    let next = (bits - 1).replace_if(grows, bits + 1).replace_if(x.equals(0.0), least);
    next.bitcast(ty).replace_if(x.equals(y) | y.is_nan(), to).replace_if(x.is_nan(), from)
}
