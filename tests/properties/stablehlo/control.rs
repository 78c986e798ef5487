//! Steps with branches and loops.

use super::array::{Array, merge, others, pick};
use super::indexing;
use super::layout::{self, apply};
use super::writer::{ADD, Step, Value, Writer, list};

/// Stably, by the first of two operands.
pub fn sort(w: &mut Writer, x: &Value) -> Option<Value> {
    let (dim, element) = (w.dimension(x)?, w.element);
    let (carried, (direction, sign)) = (w.input(&x.shape), w.choose(&[("LT", 1), ("GT", -1)]));
    let across = others(x.rank(), &[dim]);
    let source = |at: &[i64]| {
        let mut line: Vec<Vec<i64>> =
            (0..x.shape[dim]).map(|place| merge(&[dim], &[place], &pick(at, &across))).collect();
        line.sort_by_key(|place| sign * x.at(place));
        line.swap_remove(at[dim] as usize)
    };
    let results = [x, &carried].map(|value| (Array::new(&x.shape, |at| value.at(&source(at))), element));
    let ty = format!("tensor<{element}>");
    let rest = format!(
        "<{{dimension = {dim}, is_stable = true}}> \
         ({{ ^bb0(%a: {ty}, %b: {ty}, %c: {ty}, %d: {ty}): {} stablehlo.return %before : tensor<i1> }})",
        Writer::comparison("%before", direction, "%a, %b", element)
    );
    Some(w.emit("sort", &[x, &carried], &rest, &results).remove(w.below(2)))
}

/// A loop that carries two arrays, which may swap places. Each step writes the sum of a slice of each into the next
/// slice of the first, and the last steps run past the end.
pub fn scan(w: &mut Writer, x: &Value) -> Option<Value> {
    let dim = w.dimension(x).filter(|&dim| x.shape[dim] > 0)?;
    let (steps, swaps) = (w.number(0..=x.shape[dim].min(6) + 1), w.one_in(2));
    let other = if w.one_in(3) { x.clone() } else { w.input(&x.shape) };
    let across = others(x.rank(), &[dim]);
    let mut state = [x.array.clone(), other.array.clone()];
    for step in 0..steps {
        let [read, written] = [step, step + 1].map(|row| row.min(x.shape[dim] - 1));
        state[0] = Array::new(&x.shape, |at| {
            let place = merge(&[dim], &[read], &pick(at, &across));
            if at[dim] == written { state[0].at(&place) + state[1].at(&place) } else { state[0].at(at) }
        });
        state.rotate_left(swaps.into());
    }

    let (zero, one, limit) = (w.scalar(0, "i32"), w.scalar(1, "i32"), w.given(Array::new(&[], |_| steps), "i32"));
    let sizes = merge(&[dim], &[1], &pick(&x.shape, &across));
    let (ty, row) = (x.ty(), Value { array: Array::new(&sizes, |_| 0), ..x.clone() }.ty());
    let start =
        |along| (0..x.rank()).map(|own| if own == dim { along } else { &*zero.name }).collect::<Vec<_>>().join(", ");
    let index_types = vec!["tensor<i32>"; x.rank()].join(", ");
    let slice = |array| {
        format!(
            "\"stablehlo.dynamic_slice\"({array}, {}) <{{slice_sizes = {}}}> : ({ty}, {index_types}) -> {row}",
            start("%i"),
            list(&sizes)
        )
    };
    let arguments = format!("^bb0(%i: tensor<i32>, %a: {ty}, %b: {ty}):");
    let rest = format!(
        "({{ {arguments} {} stablehlo.return %more : tensor<i1> }}, {{ {arguments}
    %next = stablehlo.add %i, {} : tensor<i32>
    %left = {}
    %right = {}
    %sum = stablehlo.add %left, %right : {row}
    %new = stablehlo.dynamic_update_slice %a, %sum, {} : ({ty}, {row}, {index_types}) -> {ty}
    stablehlo.return %next, {} : tensor<i32>, {ty}, {ty} }})",
        Writer::comparison("%more", "LT", &format!("%i, {}", limit.name), "i32"),
        one.name,
        slice("%a"),
        slice("%b"),
        start("%next"),
        if swaps { "%b, %new" } else { "%new, %b" }
    );
    let [first, second] = state;
    let results = [(limit.array.clone(), "i32"), (first, w.element), (second, w.element)];
    let values = w.emit("while", &[&zero, x, &other], &rest, &results);
    Some(apply(w, ADD, &values[1], &values[2]))
}

/// The steps that keep their operand's shape.
const IN_LOOPS: &[Step] = &[
    layout::elementwise,
    layout::elementwise,
    layout::select,
    layout::iota,
    layout::reverse,
    layout::roll,
    layout::roll,
    indexing::dynamic_update_slice,
    indexing::scatter,
    scan,
    case,
];

/// A loop of any steps. Besides their result it carries a value that stays, or else the result of the trip before.
pub fn repeat(w: &mut Writer, x: &Value) -> Option<Value> {
    let (trips, lags, other) = (w.number(0..=4), w.one_in(2), w.input(&x.shape));
    let steps: Vec<Step> = (0..w.number(1..=4)).map(|_| w.choose(IN_LOOPS)).collect();
    let (zero, one) = (w.scalar(0, "i32"), w.scalar(1, "i32"));
    let limit = if w.one_in(2) { w.scalar(trips, "i32") } else { w.given(Array::new(&[], |_| trips), "i32") };
    let mut state = [x, &other].map(|value| Value { name: w.name(), ..value.clone() });
    let (body, last) = w.region(&steps, &state);
    for _ in 0..trips {
        let next = w.region(&steps, &state).1.array;
        let old = std::mem::replace(&mut state[0].array, next);
        if lags {
            state[1].array = old;
        }
    }

    let ty = x.ty();
    let arguments = format!("^bb0(%trip: tensor<i32>, {}: {ty}, {}: {ty}):", state[0].name, state[1].name);
    let rest = format!(
        "({{ {arguments} {} stablehlo.return %goes_on : tensor<i1> }}, {{ {arguments}
{body}  %next_trip = stablehlo.add %trip, {} : tensor<i32>
  stablehlo.return %next_trip, {}, {} : tensor<i32>, {ty}, {ty} }})",
        Writer::comparison("%goes_on", "LT", &format!("%trip, {}", limit.name), "i32"),
        one.name,
        last.name,
        state[usize::from(!lags)].name,
    );
    let [first, second] = state.map(|value| (value.array, w.element));
    let mut values = w.emit("while", &[&zero, x, &other], &rest, &[(limit.array.clone(), "i32"), first, second]);
    Some(if w.one_in(2) { values.remove(1) } else { apply(w, ADD, &values[1], &values[2]) })
}

/// An index out of range takes the last branch.
pub fn case(w: &mut Writer, x: &Value) -> Option<Value> {
    let (number, other, ty) = (w.number(-1..=3), w.input(&x.shape), x.ty());
    let index = w.given(Array::new(&[], |_| number), "i32");
    let result = Array::new(&x.shape, |at| match number {
        0 => x.at(at),
        1 => other.at(at),
        _ => x.at(at) - other.at(at),
    });
    let rest = format!(
        "({{ stablehlo.return {0} : {ty} }}, {{ stablehlo.return {1} : {ty} }}, \
         {{ %less = stablehlo.subtract {0}, {1} : {ty} stablehlo.return %less : {ty} }})",
        x.name, other.name
    );
    Some(w.op("case", &[&index], &rest, result))
}
