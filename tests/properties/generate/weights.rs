//! Products with narrow weights, products of narrow integers, and arithmetic on constants.

use super::kernels::{Indexed, whole};
use super::writer::{Kind, Var, Writer, list, typed_list};
use super::{Node, Statements};

pub const ALL: Statements = &[(4, narrow_product), (3, integer_product), (1, integer_convolution), (1, folded)];

pub fn tensor(shape: &[i64], element: &'static str) -> Var {
    Var::shaped(Kind::Tensor, shape, element)
}

/// A constant of whole numbers from `low` to `high`.
pub fn numbers(w: &mut Writer<'_>, like: &Var, low: i64, high: i64) -> Var {
    let numbers: Vec<i64> = (0..like.count()).map(|_| w.between(low, high)).collect();
    constant_of(w, like, &numbers)
}

pub fn constant_of(w: &mut Writer<'_>, like: &Var, numbers: &[i64]) -> Var {
    let point = if like.is_float() { ".0" } else { "" };
    let mut items: Vec<String> = numbers.iter().map(|number| format!("{number}{point}")).collect();
    for &size in like.shape.iter().rev() {
        items = items.chunks(size as usize).map(|row| format!("[{}]", list(row))).collect();
    }
    w.define(like, format!("arith.constant dense<{}> : {}", items[0], like.ty()))
}

/// `var` as an argument would be: the compiler knows neither its elements nor the sizes of `dynamic`.
pub fn hidden(w: &mut Writer<'_>, var: &Var, dynamic: &[usize]) -> Var {
    let like = Var { dynamic: (0..var.rank()).map(|dim| dynamic.contains(&dim)).collect(), ..var.clone() };
    let (var, ty) = (w.cast(var, &like), like.ty());
    let name = format!("@hide_{}", ty.replace('?', "n").replace(['<', '>'], "_"));
    let function =
        format!("func.func private {name}(%t: {ty}) -> {ty} attributes {{no_inline}} {{ return %t : {ty} }}\n");
    w.helpers.insert(name.clone(), function);
    w.define(&like, format!("func.call {name}({var}) : ({ty}) -> {ty}"))
}

fn perhaps_hidden(w: &mut Writer<'_>, var: Var) -> Var {
    if w.one_in(3) { hidden(w, &var, &[]) } else { var }
}

fn reshaped(w: &mut Writer<'_>, var: &Var, shape: &[i64]) -> Var {
    let like = tensor(shape, var.element);
    let op = match shape.len() > var.rank() {
        true => format!("tensor.expand_shape {var} [[0], [1, 2]] output_shape {shape:?}"),
        false => format!("tensor.collapse_shape {var} [[0], [1, 2]]"),
    };
    w.define(&like, format!("{op} : {} into {}", var.ty(), like.ty()))
}

/// Two numbers from each byte of a constant, as neighbours.
fn nibbles(w: &mut Writer<'_>, columns: i64, terms: i64, is_signed: bool) -> Var {
    let bytes = numbers(w, &tensor(&[columns, terms / 2], "i8"), -128, 127);
    let halves = [4, 0].map(|up| {
        let half = w.map(&[whole(&bytes)], &bytes, |w, x| {
            let [up, down] = [up, 4].map(|distance| w.constant(distance, "i8"));
            let top = w.emit(format!("arith.shli {}, {up} : i8", x[0]));
            w.emit(format!("arith.{} {top}, {down} : i8", if is_signed { "shrsi" } else { "shrui" }))
        });
        reshaped(w, &half, &[columns, terms / 2, 1])
    });
    let pairs = tensor(&[columns, terms / 2, 2], "i8");
    let (names, part) = (list(&halves), halves[0].ty());
    let pairs = w.define(&pairs, format!("tensor.concat dim(2) {names} : ({part}, {part}) -> {}", pairs.ty()));
    reshaped(w, &pairs, &[columns, terms])
}

/// Weights of `columns` by `groups * group`, widened to `f32` and perhaps scaled.
fn widened(w: &mut Writer<'_>, columns: i64, groups: i64, group: i64) -> Var {
    let shape = [columns, groups * group];
    let is_signed = w.one_in(2);
    let narrow = match w.below(5) {
        0..2 if group % 2 == 0 => nibbles(w, columns, shape[1], is_signed),
        kind => {
            let constant = numbers(w, &tensor(&shape, ["i8", "i8", "i8", "f16", "bf16"][kind]), -128, 127);
            perhaps_hidden(w, constant)
        }
    };
    let is_grouped = w.one_in(2);
    let narrow = if is_grouped { reshaped(w, &narrow, &[columns, groups, group]) } else { narrow };
    let mut inputs: Vec<Indexed> = vec![whole(&narrow)];
    if is_grouped || w.one_in(2) {
        let scales = numbers(w, &tensor(&narrow.shape[..narrow.rank() - 1], "f32"), -3, 3);
        inputs.push(whole(&perhaps_hidden(w, scales)));
    }
    let offset = w.choose(&[None, Some(8), Some(8), Some(3)]);
    let wide = w.map(&inputs, &tensor(&narrow.shape, "f32"), |w, x| {
        let cast = narrow.arith(if is_signed { "sitofp" } else { "uitofp" }, "extf");
        let mut value = w.emit(format!("{cast} {} to f32", x[0].typed()));
        if let Some(offset) = offset {
            let offset = w.constant(offset, "f32");
            value = w.emit(format!("arith.subf {value}, {offset} : f32"));
        }
        x[1..inputs.len()].iter().fold(value, |value, scale| w.emit(format!("arith.mulf {value}, {scale} : f32")))
    });
    if is_grouped { reshaped(w, &wide, &shape) } else { wide }
}

fn rows_and_columns(w: &mut Writer<'_>) -> (i64, i64) {
    (w.choose(&[1, 1, 2, 3, 4, 7, 14, 19]), w.choose(&[3, 8, 16, 21, 64, 70]))
}

/// Offers `inputs[0]` times `inputs[1]`, whose elements `factor` turns into those of `output`, perhaps with an epilogue.
fn multiply(
    w: &mut Writer<'_>,
    inputs: &[Indexed],
    output: &Var,
    factor: impl Fn(&mut Writer<'_>, &[Var], usize) -> String,
) {
    let start = numbers(w, &tensor(&output.shape, output.element), -4, 4);
    let start = if w.one_in(3) { w.cast(&start, output) } else { zeros(w, output) };
    let mut result = w.generic(inputs, &[whole(&start)], |w, x| {
        let [left, right] = [0, 1].map(|side| factor(w, x, side));
        let product = w.scalar_op("mul", output, &left, &right);
        vec![w.scalar_op("add", output, &x[inputs.len()].name, &product)]
    });
    let mut result = result.remove(0);
    if w.one_in(2) {
        result = w.map(&[whole(&result)], output, |w, x| w.scalar_op("add", output, &x[0].name, &x[0].name));
    }
    w.offer(Var { bound: 1e7, ..result });
}

fn zeros(w: &mut Writer<'_>, like: &Var) -> Var {
    let zero = w.constant(0, like.element);
    w.filled(like, &zero)
}

fn narrow_product(w: &mut Writer<'_>, _: &[Node]) {
    let (rows, columns) = rows_and_columns(w);
    let (groups, group) = (w.between(1, 3), w.choose(&[3, 6, 8, 16]));
    let weights = widened(w, columns, groups, group);
    let element = w.choose(&["f32", "f32", "f32", "f16"]);
    let input = numbers(w, &tensor(&[rows, groups * group], element), -4, 4);
    let dynamic = w.choose::<&[usize]>(&[&[], &[0]]);
    let input = hidden(w, &input, dynamic);
    let output = Var { dynamic: vec![input.dynamic[0], false], ..tensor(&[rows, columns], "f32") };
    multiply(w, &[(input, vec![0, 2]), (weights, vec![1, 2])], &output, |w, x, side| match x[side].element {
        "f32" => x[side].name.clone(),
        _ => w.emit(format!("arith.extf {} to f32", x[side].typed())),
    });
}

fn any_integers(w: &mut Writer<'_>, shape: &[i64], element: &'static str) -> Var {
    let most = if element == "i8" { 127 } else { 32767 };
    // The extremes are where a sum of two products could saturate.
    let high = w.choose(&[most, most, -most]);
    numbers(w, &tensor(shape, element), -most - 1, high)
}

fn integer_product(w: &mut Writer<'_>, _: &[Node]) {
    let (rows, columns) = rows_and_columns(w);
    let terms = w.choose(&[2, 5, 8, 19, 32, 43]);
    let [left, right] = [(); 2].map(|()| w.choose(&["i8", "i8", "i8", "i16"]));
    let input = any_integers(w, &[rows, terms], left);
    let dynamic = w.choose::<&[usize]>(&[&[], &[], &[0], &[0, 1]]);
    let input = hidden(w, &input, dynamic);
    let order = w.permutation(2);
    let weights = any_integers(w, &order.iter().map(|&dim| [columns, terms][dim]).collect::<Vec<_>>(), right);
    let weights = if dynamic.len() == 2 { hidden(w, &weights, dynamic) } else { perhaps_hidden(w, weights) };
    let output = Var { dynamic: input.dynamic.clone(), ..tensor(&[rows, columns], "i32") };
    let mut inputs = vec![(input, vec![0, 2]), (weights, order.iter().map(|dim| dim + 1).collect())];
    if w.one_in(4) {
        inputs.push((any_integers(w, &[columns], "i8"), vec![1]));
    }
    multiply(w, &inputs, &output, |w, x, side| {
        let cast = w.choose(&["extsi", "extsi", "extui"]);
        let value = w.emit(format!("arith.{cast} {} to i32", x[side].typed()));
        let zero_point = match w.choose(&[0, 0, 0, -128, 5, 40_000]) {
            _ if side == 1 && inputs.len() == 3 => w.emit(format!("arith.extsi {} to i32", x[2].typed())),
            0 => return value,
            number => w.constant(number, "i32"),
        };
        w.emit(format!("arith.subi {value}, {zero_point} : i32"))
    });
}

fn integer_convolution(w: &mut Writer<'_>, _: &[Node]) {
    let (channels, filters, side) = (w.choose(&[1, 3, 4, 9]), w.choose(&[4, 16, 19]), w.between(1, 3));
    let image = any_integers(w, &[1, 2 + side, 3 + side, channels], "i8");
    let image = hidden(w, &image, &[]);
    let window = any_integers(w, &[side, side, channels, filters], "i8");
    let window = perhaps_hidden(w, window);
    let zero_points = [(); 2].map(|()| {
        let number = w.choose(&[0, 0, -128, 7]);
        Var { name: w.constant(number, "i32"), ..Var::scalar("i32") }
    });
    let start = zeros(w, &tensor(&[1, 3, 4, filters], "i32"));
    let inputs = typed_list(&[[image, window], zero_points].concat());
    w.offer_op(&start, format!("linalg.conv_2d_nhwc_hwcf_q ins({inputs}) outs({}) -> {}", start.typed(), start.ty()));
}

/// Rounded arithmetic, whose bits must not depend on when it is done.
fn folded(w: &mut Writer<'_>, _: &[Node]) {
    let element = w.choose(&["f32", "f32", "f64", "f16", "bf16"]);
    let matrix = numbers(w, &tensor(&[3, 5], element), -99, 99);
    let row = numbers(w, &tensor(&[3], element), 1, 99);
    let last = w.choose(&["addf", "subf", "mulf", "divf"]);
    let result = w.map(&[(matrix, vec![1, 0]), (row, vec![1])], &tensor(&[5, 3], element), |w, x| {
        let root = w.emit(format!("math.sqrt {}", x[1].typed()));
        let quotient = w.emit(format!("arith.divf {}, {root} : {element}", x[0]));
        w.emit(format!("arith.{last} {quotient}, {root} : {element}"))
    });
    let bits = tensor(&[5, 3], "i32");
    let bits = w.map(&[whole(&result)], &bits, |w, x| {
        let cast = if element == "f64" { "truncf" } else { "extf" };
        let single =
            if element == "f32" { x[0].name.clone() } else { w.emit(format!("arith.{cast} {} to f32", x[0].typed())) };
        w.emit(format!("arith.bitcast {single} : f32 to i32"))
    });
    w.offer(bits);
}
