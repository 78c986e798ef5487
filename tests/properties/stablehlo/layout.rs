//! Steps that work on each element alone, or move elements to places that are known beforehand.

use super::array::{Array, Window, merge, others, pick, window_source};
use super::writer::{ADD, MAXIMUM, MINIMUM, Operation, Value, Writer, list};

const SUBTRACT: Operation = ("subtract", |left, right| left - right);
const MULTIPLY: Operation = ("multiply", |left, right| left * right);

pub fn apply(w: &mut Writer, (name, compute): Operation, x: &Value, y: &Value) -> Value {
    w.op_of_any_size(name, &[x, y], "", Array::new(&x.shape, |at| compute(x.at(at), y.at(at))))
}

pub fn elementwise(w: &mut Writer, x: &Value) -> Option<Value> {
    let (operation, y) = (w.choose(&[ADD, SUBTRACT, MULTIPLY, MAXIMUM, MINIMUM]), w.input(&x.shape));
    Some(apply(w, operation, x, &y))
}

pub fn select(w: &mut Writer, x: &Value) -> Option<Value> {
    let (limit, other) = (w.input(&x.shape), w.input(&x.shape));
    let (direction, orders) =
        w.choose(&[("LT", [true, false, false]), ("GE", [false, true, true]), ("NE", [true, false, true])]);
    let holds = Array::new(&x.shape, |at| orders[((x.at(at) - limit.at(at)).signum() + 1) as usize].into());
    let rest = format!("<{{comparison_direction = #stablehlo<comparison_direction {direction}>}}>");
    let holds = w.emit("compare", &[x, &limit], &rest, &[(holds, "i1")]).remove(0);
    let chosen = Array::new(&x.shape, |at| if holds.at(at) == 1 { x.at(at) } else { other.at(at) });
    Some(w.op_of_any_size("select", &[&holds, x, &other], "", chosen))
}

pub fn positions(w: &mut Writer, shape: &[i64], dim: usize) -> Value {
    w.op("iota", &[], &format!("<{{iota_dimension = {dim}}}>"), Array::new(shape, |at| at[dim]))
}

pub fn iota(w: &mut Writer, x: &Value) -> Option<Value> {
    let dim = w.dimension(x)?;
    let counted = positions(w, &x.shape, dim);
    Some(apply(w, SUBTRACT, x, &counted))
}

pub fn transpose(w: &mut Writer, x: &Value) -> Option<Value> {
    let order = w.arrangement(x.rank(), x.rank());
    let result = Array::new(&pick(&x.shape, &order), |at| x.at(&merge(&order, at, &[])));
    Some(w.op_of_any_size("transpose", &[x], &format!("<{{permutation = {}}}>", list(&order)), result))
}

pub fn reverse(w: &mut Writer, x: &Value) -> Option<Value> {
    let count = w.below(x.rank() + 1);
    let dims = w.arrangement(x.rank(), count);
    let mirror = |at: &[i64], dim| if dims.contains(&dim) { x.shape[dim] - 1 - at[dim] } else { at[dim] };
    let result = Array::new(&x.shape, |at| x.at(&(0..x.rank()).map(|dim| mirror(at, dim)).collect::<Vec<_>>()));
    Some(w.op_of_any_size("reverse", &[x], &format!("<{{dimensions = {}}}>", list(&dims)), result))
}

pub fn reshaped(w: &mut Writer, x: &Value, shape: Vec<i64>) -> Value {
    w.op("reshape", &[x], "", Array { shape, elements: x.elements.clone() })
}

pub fn reshape(w: &mut Writer, x: &Value) -> Option<Value> {
    let (mut shape, mut left) = (Vec::new(), x.elements.len() as i64);
    for _ in 0..w.below(4) {
        let size = w.choose(&(1..=left.max(3)).filter(|size| left % size == 0).collect::<Vec<_>>());
        shape.push(size);
        left /= size;
    }
    if left != 1 {
        shape.insert(w.below(shape.len() + 1), left);
    }
    Some(reshaped(w, x, shape))
}

pub fn broadcast(w: &mut Writer, x: &Value) -> Option<Value> {
    let added = w.sizes(0..=2);
    let dims = w.arrangement(x.rank() + added.len(), x.rank());
    let grown: Vec<i64> = x.shape.iter().map(|&size| if size == 1 { w.number(1..=3) } else { size }).collect();
    let source = |at: &[i64]| pick(at, &dims).iter().zip(&x.shape).map(|(at, size)| at % size).collect::<Vec<_>>();
    let result = Array::new(&merge(&dims, &grown, &added), |at| x.at(&source(at)));
    let rest = format!("<{{broadcast_dimensions = {}}}>", list(&dims));
    if result.rank() == 0 || !w.one_in(4) {
        return Some(w.op("broadcast_in_dim", &[x], &rest, result));
    }
    let sizes = w.given(Array { shape: vec![result.rank() as i64], elements: result.shape.clone() }, "i32");
    Some(w.op("dynamic_broadcast_in_dim", &[x, &sizes], &rest, result))
}

pub fn slice(w: &mut Writer, x: &Value) -> Option<Value> {
    let starts: Vec<i64> = x.shape.iter().map(|&size| w.number(0..=size / 2)).collect();
    let limits: Vec<i64> = x.shape.iter().map(|&size| w.number((size + 1) / 2..=size)).collect();
    let strides: Vec<i64> = x.shape.iter().map(|_| w.choose(&[1, 1, 2, 3])).collect();
    Some(sliced(w, x, [&starts, &limits, &strides]))
}

fn sliced(w: &mut Writer, x: &Value, [starts, limits, strides]: [&[i64]; 3]) -> Value {
    let shape: Vec<i64> = (0..x.rank()).map(|d| (limits[d] - starts[d] + strides[d] - 1) / strides[d]).collect();
    let result =
        Array::new(&shape, |at| x.at(&(0..x.rank()).map(|d| starts[d] + at[d] * strides[d]).collect::<Vec<_>>()));
    let rest = format!(
        "<{{start_indices = {}, limit_indices = {}, strides = {}}}>",
        list(starts),
        list(limits),
        list(strides)
    );
    w.op("slice", &[x], &rest, result)
}

/// Cuts `x` in two, perhaps changes the parts, joins them the other way round, and combines that with another value.
pub fn roll(w: &mut Writer, x: &Value) -> Option<Value> {
    let dim = w.dimension(x)?;
    let (cut, changes) = (w.number(0..=x.shape[dim]), w.one_in(2));
    let mut parts = Vec::new();
    for range in [[cut, x.shape[dim]], [0, cut]] {
        let (mut starts, mut limits) = (vec![0; x.rank()], x.shape.clone());
        [starts[dim], limits[dim]] = range;
        let part = sliced(w, x, [&starts, &limits, &vec![1; x.rank()]]);
        parts.push(if changes { elementwise(w, &part)? } else { part });
    }
    let whole = joined(w, &parts, dim);
    if w.one_in(4) { Some(whole) } else { elementwise(w, &whole) }
}

pub fn pad(w: &mut Writer, x: &Value) -> Option<Value> {
    let mut window = |_| Window {
        base_dilation: w.choose(&[1, 1, 2, 3]),
        padding: [0, 0].map(|_| w.number(-2..=3)),
        ..Window::POINT
    };
    let windows: Vec<Window> = x.shape.iter().map(&mut window).collect();
    let shape: Vec<i64> = windows.iter().zip(&x.shape).map(|(window, &size)| window.padded(size)).collect();
    if shape.iter().any(|&size| size < 0) {
        return None;
    }
    let filler = w.input(&[]);
    let result =
        Array::new(&shape, |at| x.get(&window_source(&windows, at, &vec![0; at.len()])).unwrap_or(filler.at(&[])));
    let each = |part: fn(&Window) -> i64| list(windows.iter().map(part));
    let rest = format!(
        "<{{edge_padding_low = {}, edge_padding_high = {}, interior_padding = {}}}>",
        each(|window| window.padding[0]),
        each(|window| window.padding[1]),
        each(|window| window.base_dilation - 1)
    );
    Some(w.op_of_any_size("pad", &[x, &filler], &rest, result))
}

pub fn concatenate(w: &mut Writer, x: &Value) -> Option<Value> {
    let dim = w.dimension(x)?;
    let across = others(x.rank(), &[dim]);
    let shape = |length| merge(&[dim], &[length], &pick(&x.shape, &across));
    let mut parts = vec![x.clone()];
    for _ in 0..w.below(3) {
        let length = w.choose(&[0, 1, 2, 3, x.shape[dim]]);
        let part = w.input(&shape(length));
        parts.insert(w.below(parts.len() + 1), part);
    }
    Some(joined(w, &parts, dim))
}

fn joined(w: &mut Writer, parts: &[Value], dim: usize) -> Value {
    let across = others(parts[0].rank(), &[dim]);
    let rows: Vec<(&Value, i64)> =
        parts.iter().flat_map(|part| (0..part.shape[dim]).map(move |row| (part, row))).collect();
    let result = Array::new(&merge(&[dim], &[rows.len() as i64], &pick(&parts[0].shape, &across)), |at| {
        let (part, row) = rows[at[dim] as usize];
        part.at(&merge(&[dim], &[row], &pick(at, &across)))
    });
    w.op_of_any_size("concatenate", &parts.iter().collect::<Vec<_>>(), &format!("<{{dimension = {dim}}}>"), result)
}
