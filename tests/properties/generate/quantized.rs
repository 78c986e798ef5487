//! Chains of TOSA's int8 layers, as converters write them, and lone rescales whose results are worked out here.

use super::weights::{constant_of, hidden, numbers, tensor};
use super::writer::{Var, Writer, list, types};
use super::{Node, Statements};

pub const ALL: Statements = &[(3, network), (1, lone_rescale)];

/// Bytes, and the one that stands for 0.
#[derive(Clone)]
struct Activation {
    var: Var,
    zero_point: i64,
}

#[derive(Clone)]
struct Scale {
    multipliers: Vec<i64>,
    shifts: Vec<i64>,
    zero_points: [i64; 2],
    rounds_twice: bool,
}

impl Scale {
    /// The specification's `rescale` of one element, before it saturates.
    fn of(&self, value: i64, channel: usize) -> i128 {
        let channel = channel % self.shifts.len();
        let (difference, shift) = (i128::from(value - self.zero_points[0]), self.shifts[channel]);
        let mut round = 1 << (shift - 1);
        if self.rounds_twice && shift > 31 {
            round += if difference < 0 { -1 << 30 } else { 1 << 30 };
        }
        ((difference * i128::from(self.multipliers[channel]) + round) >> shift) + i128::from(self.zero_points[1])
    }
}

fn tosa(w: &mut Writer<'_>, name: &str, operands: &[Var], attributes: &str, result: &Var) -> Var {
    w.define(
        result,
        format!("tosa.{name} {} {{{attributes}}} : ({}) -> {}", list(operands), types(operands), result.ty()),
    )
}

fn row(w: &mut Writer<'_>, element: &'static str, items: &[i64]) -> Var {
    constant_of(w, &tensor(&[items.len() as i64], element), items)
}

fn rescale(w: &mut Writer<'_>, input: &Var, scale: &Scale, to: &'static str) -> Var {
    let operands = [
        input.clone(),
        row(w, "i32", &scale.multipliers),
        row(w, "i8", &scale.shifts),
        row(w, input.element, &scale.zero_points[..1]),
        row(w, to, &scale.zero_points[1..]),
    ];
    let attributes = format!(
        "input_unsigned = false, output_unsigned = false, per_channel = {}, rounding_mode = {}_ROUND, scale32 = true",
        scale.shifts.len() > 1,
        if scale.rounds_twice { "DOUBLE" } else { "SINGLE" }
    );
    tosa(w, "rescale", &operands, &attributes, &Var { element: to, ..input.clone() })
}

fn any_zero_point(w: &mut Writer<'_>) -> i64 {
    w.choose(&[-128, -128, 0, -7, 127])
}

/// A scale of about `2^-places`, for all channels or for each. A power of two makes ties.
fn any_scale(w: &mut Writer<'_>, channels: i64, places: i64, zero_points: [i64; 2]) -> Scale {
    let count = w.choose(&[1, channels]);
    let multiplier = |w: &mut Writer<'_>| if w.one_in(3) { 1 << 30 } else { w.between(1 << 30, (1 << 31) - 1) };
    Scale {
        multipliers: (0..count).map(|_| multiplier(w)).collect(),
        shifts: (0..count).map(|_| 30 + places + w.between(0, 1)).collect(),
        zero_points,
        rounds_twice: !w.one_in(3),
    }
}

fn lone_rescale(w: &mut Writer<'_>, _: &[Node]) {
    let [(from, from_bits), (to, to_bits)] = [(); 2].map(|()| w.choose(&[("i8", 8), ("i16", 16), ("i32", 32)]));
    let zero_points = [from, to].map(|element| if element == "i8" { any_zero_point(w) } else { 0 });
    let (channels, places) = (w.choose(&[3, 16, 37]), w.choose(&[-28, -20, -6, 0, 1, 2, 3, 4, 9, 24, 31]));
    let scale = any_scale(w, channels, places, zero_points);
    let like = tensor(&[5, channels], from);
    // Of every magnitude, with both ends among them.
    let value = |w: &mut Writer<'_>| {
        let limit = 1 << w.between(1, from_bits + 1).min(from_bits - 1);
        let within = w.between(-limit, limit - 1);
        w.choose(&[within, within, within, -limit, limit - 1])
    };
    let values: Vec<i64> = (0..like.count()).map(|_| value(w)).collect();
    let limit = 1 << (to_bits - 1);
    let expected = (0..).zip(&values).map(|(at, &value)| scale.of(value, at).clamp(-limit, limit - 1) as i64);
    let expected = constant_of(w, &tensor(&like.shape, to), &Vec::from_iter(expected));
    let input = constant_of(w, &like, &values);
    let input = hidden(w, &input, &[]);
    let found = rescale(w, &input, &scale, to);

    let mut equal = tosa(w, "equal", &[found, expected], "", &tensor(&like.shape, "i1"));
    for (axis, shape) in [(0, [1, channels]), (1, [1, 1])] {
        equal = tosa(w, "reduce_all", &[equal], &format!("axis = {axis} : i32"), &tensor(&shape, "i1"));
    }
    let holds = w.emit(format!("tensor.extract {equal}[%zero, %zero] : {}", equal.ty()));
    w.line(format!("cf.assert {holds}, \"a rescale differs from the specification's\""));
}

fn network(w: &mut Writer<'_>, _: &[Node]) {
    let shape = [w.choose(&[1, 1, 1, 2]), w.between(1, 5), w.choose(&[1, 3, 7, 9]), w.choose(&[1, 3, 8, 16, 20, 32])];
    let input = numbers(w, &tensor(&shape, "i8"), -128, 127);
    let dynamic = w.choose::<&[usize]>(&[&[], &[], &[], &[0]]);
    let mut last = Activation { var: hidden(w, &input, dynamic), zero_point: any_zero_point(w) };
    for _ in 0..w.between(1, 3) {
        let mut next = convolution(w, &last);
        if next.var.shape == last.var.shape && !w.one_in(3) {
            next = residual(w, [&last, &next]);
        }
        if w.one_in(3) {
            let entries = numbers(w, &tensor(&[256], "i8"), -128, 127);
            next.var = tosa(w, "table", &[next.var.clone(), entries], "", &next.var);
        }
        last = next;
    }
    w.show(&last.var);
}

fn convolution(w: &mut Writer<'_>, image: &Activation) -> Activation {
    let (is_depthwise, channels) = (w.one_in(3), image.var.shape[3]);
    let side = if is_depthwise { w.choose(&[2, 3, 3, 3, 5]) } else { w.choose(&[1, 1, 1, 2, 3, 4]) };
    let (stride, dilation) = (w.choose(&[1, 1, 2]), w.choose(&[1, 1, 1, 1, 2]));
    let (name, window, filters, terms) = if is_depthwise {
        let multiplier = w.choose(&[1, 1, 1, 2]);
        ("depthwise_conv2d", [side, side, channels, multiplier], channels * multiplier, side * side)
    } else {
        let filters = w.choose(&[channels, channels, 2, 7, 16, 24, 40]);
        ("conv2d", [filters, side, side, channels], filters, side * side * channels)
    };
    let mut sums = Var { element: "i32", ..image.var.clone() };
    sums.shape[3] = filters;
    // As much as makes the windows end where the padded image does.
    let pad = [1, 2].map(|dim| {
        let (size, reach) = (image.var.shape[dim], (side - 1) * dilation);
        sums.shape[dim] = (size + stride - 2) / stride + 1;
        let total = (sums.shape[dim] - 1) * stride + reach + 1 - size;
        [total / 2, total - total / 2]
    });
    let weight_zero_point = w.choose(&[0, 0, 0, 0, 0, 3]);
    let operands = [
        image.var.clone(),
        numbers(w, &tensor(&window, "i8"), -128, 127),
        numbers(w, &tensor(&[filters], "i32"), -5000, 5000),
        row(w, "i8", &[image.zero_point]),
        row(w, "i8", &[weight_zero_point]),
    ];
    let attributes = format!(
        "acc_type = i32, dilation = array<i64: {dilation}, {dilation}>, pad = array<i64: {}>, \
         stride = array<i64: {stride}, {stride}>",
        list(pad.concat())
    );
    let sums = tosa(w, name, &operands, &attributes, &sums);
    let zero_point = any_zero_point(w).min(90);
    let scale = any_scale(w, filters, 7 + i64::from(terms.ilog2() / 2), [0, zero_point]);
    let mut var = rescale(w, &sums, &scale, "i8");
    if w.one_in(2) {
        let bounds = format!("min_val = {zero_point} : i8, max_val = {} : i8", w.choose(&[100, 127]));
        var = tosa(w, "clamp", std::slice::from_ref(&var), &bounds, &var);
    }
    Activation { var, zero_point }
}

fn residual(w: &mut Writer<'_>, sides: [&Activation; 2]) -> Activation {
    let terms = sides.map(|side| {
        let scale = any_scale(w, 1, -19, [side.zero_point, 0]);
        rescale(w, &side.var, &scale, "i32")
    });
    let sum = tosa(w, "add", &terms, "", &terms[0]);
    let zero_point = w.between(-20, 20);
    let scale = any_scale(w, 1, 20, [0, zero_point]);
    Activation { var: rescale(w, &sum, &scale, "i8"), zero_point }
}
