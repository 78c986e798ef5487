//! Steps that combine many elements into one.

use super::array::{Array, Window, indices, merge, others, pick, window_source};
use super::layout::{positions, reshaped};
use super::writer::{ADD, MAXIMUM, MINIMUM, Operation, Value, Writer, list};

/// Beyond every operand's values.
const FAR: i64 = 99;

/// An operation, and a start that changes nothing however often it is applied.
fn reduction(w: &mut Writer) -> (Operation, Value) {
    let (operation, start) = w.choose(&[(ADD, 0), (ADD, 0), (MAXIMUM, -FAR), (MINIMUM, 2)]);
    (operation, w.scalar(start, w.element))
}

pub fn reduce(w: &mut Writer, x: &Value) -> Option<Value> {
    let count = w.below(x.rank() + 1);
    let (dims, (operation, start)) = (w.arrangement(x.rank(), count), reduction(w));
    let reduced = pick(&x.shape, &dims);
    let result = Array::new(&pick(&x.shape, &others(x.rank(), &dims)), |at| {
        indices(&reduced).map(|inner| x.at(&merge(&dims, &inner, at))).fold(start.at(&[]), operation.1)
    });
    let rest = format!("<{{dimensions = {}}}> ({})", list(&dims), w.combiner(operation));
    Some(w.op_of_any_size("reduce", &[x, &start], &rest, result))
}

/// The greatest element and its first position, or one of them.
pub fn argmax(w: &mut Writer, x: &Value) -> Option<Value> {
    let (dim, element) = (w.dimension(x)?, w.element);
    let (counted, lowest, first) = (positions(w, &x.shape, dim), w.scalar(-FAR, element), w.scalar(0, element));
    let shape = pick(&x.shape, &others(x.rank(), &[dim]));
    let best = |at: &[i64]| {
        let pairs = (0..x.shape[dim]).map(|position| (x.at(&merge(&[dim], &[position], at)), -position));
        pairs.max().unwrap_or((-FAR, 0))
    };
    let results = [Array::new(&shape, |at| best(at).0), Array::new(&shape, |at| -best(at).1)];
    let ty = format!("tensor<{element}>");
    let rest = format!(
        "<{{dimensions = array<i64: {dim}>}}> ({{ ^bb0(%a: {ty}, %i: {ty}, %b: {ty}, %j: {ty}): {} {} {} \
         %tie = stablehlo.and %equal, %before : tensor<i1> %wins = stablehlo.or %greater, %tie : tensor<i1> \
         %c = stablehlo.select %greater, %a, %b : tensor<i1>, {ty} %k = stablehlo.select %wins, %i, %j : tensor<i1>, {ty} \
         stablehlo.return %c, %k : {ty}, {ty} }})",
        Writer::comparison("%greater", "GT", "%a, %b", element),
        Writer::comparison("%equal", "EQ", "%a, %b", element),
        Writer::comparison("%before", "LT", "%i, %j", element),
    );
    let mut values = w.emit("reduce", &[x, &counted, &lowest, &first], &rest, &results.map(|array| (array, element)));
    Some(values.remove(w.below(2)))
}

fn window(w: &mut Writer, length: i64) -> Window {
    let window = Window {
        size: w.number(1..=3),
        stride: w.choose(&[1, 1, 2, 3]),
        base_dilation: w.choose(&[1, 1, 1, 2, 3]),
        dilation: w.choose(&[1, 1, 1, 2]),
        padding: [0, 0].map(|_| w.choose(&[0, 0, 1, 1, 2, 3, -1])),
    };
    if window.padded(length) < 0 { Window { padding: [0, 0], ..window } } else { window }
}

fn counts(windows: &[Window], lengths: &[i64]) -> Vec<i64> {
    windows.iter().zip(lengths).map(|(window, &length)| window.count(length)).collect()
}

fn each(windows: &[Window], part: fn(&Window) -> i64) -> Vec<i64> {
    windows.iter().map(part).collect()
}

fn padding(windows: &[Window]) -> String {
    let pairs = Array::new(&[windows.len() as i64, 2], |at| windows[at[0] as usize].padding[at[1] as usize]);
    format!("padding = dense<{}> : tensor<{}x2xi64>", pairs.literal(""), windows.len())
}

pub fn reduce_window(w: &mut Writer, x: &Value) -> Option<Value> {
    let dim = w.dimension(x)?;
    let mut windows = vec![Window::POINT; x.rank()];
    if w.one_in(3) && x.shape[dim] > 0 {
        // A running total, from either end.
        windows[dim].size = x.shape[dim];
        windows[dim].padding[w.below(2)] = x.shape[dim] - 1;
    } else {
        for dim in [dim, w.dimension(x)?, w.dimension(x)?] {
            windows[dim] = window(w, x.shape[dim]);
        }
    }
    let ((operation, start), sizes) = (reduction(w), each(&windows, |window| window.size));
    let result = Array::new(&counts(&windows, &x.shape), |at| {
        indices(&sizes)
            .filter_map(|offset| x.get(&window_source(&windows, at, &offset)))
            .fold(start.at(&[]), operation.1)
    });
    let rest = format!(
        "<{{window_dimensions = {}, window_strides = {}, base_dilations = {}, window_dilations = {}, {}}}> ({})",
        list(&sizes),
        list(each(&windows, |window| window.stride)),
        list(each(&windows, |window| window.base_dilation)),
        list(each(&windows, |window| window.dilation)),
        padding(&windows),
        w.combiner(operation)
    );
    Some(w.op_of_any_size("reduce_window", &[x, &start], &rest, result))
}

pub fn select_and_scatter(w: &mut Writer, x: &Value) -> Option<Value> {
    if x.rank() == 0 || x.elements.is_empty() {
        return None;
    }
    // What a window of nothing but padding selects is not specified.
    let mut window = |_| {
        let size = w.number(1..=3);
        Window { size, stride: w.number(1..=3), padding: [0, 0].map(|_| w.number(0..=size - 1)), ..Window::POINT }
    };
    let windows: Vec<Window> = x.shape.iter().map(&mut window).collect();
    let (source, zero) = (w.input(&counts(&windows, &x.shape)), w.scalar(0, w.element));
    let (direction, sign) = w.choose(&[("GE", -1), ("LE", 1)]);
    let (sizes, mut result) = (each(&windows, |window| window.size), Array::new(&x.shape, |_| 0));
    for at in indices(&source.shape) {
        let inside =
            indices(&sizes).map(|offset| window_source(&windows, &at, &offset)).filter(|place| x.get(place).is_some());
        let first_best = inside.min_by_key(|place| sign * x.at(place)).expect("the window holds an element");
        result.update(&first_best, |old| old + source.at(&at));
    }
    let rest = format!(
        "<{{window_dimensions = {}, window_strides = {}, {}}}> \
         ({{ ^bb0(%a: tensor<{3}>, %b: tensor<{3}>): {4} stablehlo.return %keep : tensor<i1> }}, {5})",
        list(&sizes),
        list(each(&windows, |window| window.stride)),
        padding(&windows),
        w.element,
        Writer::comparison("%keep", direction, "%a, %b", w.element),
        w.combiner(ADD)
    );
    Some(w.op("select_and_scatter", &[x, &source, &zero], &rest, result))
}

pub fn dot_general(w: &mut Writer, x: &Value) -> Option<Value> {
    let (count, own) = (w.below(x.rank() + 1), w.sizes(0..=2));
    let batches = w.below(count + 1).min(w.below(count + 1));
    // The batch dimensions, then the contracted ones.
    let (in_x, in_y) = (w.arrangement(x.rank(), count), w.arrangement(count + own.len(), count));
    let shared = pick(&x.shape, &in_x);
    let y = w.input(&merge(&in_y, &shared, &own));
    let mut sides = [(x, in_x), (&y, in_y)];
    sides.rotate_left(w.below(2));
    let [(lhs, left), (rhs, right)] = sides;
    let (rows, columns) = (pick(&lhs.shape, &others(lhs.rank(), &left)), pick(&rhs.shape, &others(rhs.rank(), &right)));
    let result = Array::new(&[&shared[..batches], &rows, &columns].concat(), |at| {
        let (row, column) = at[batches..].split_at(rows.len());
        let term = |inner: Vec<i64>| {
            let both = [&at[..batches], &inner].concat();
            lhs.at(&merge(&left, &both, row)) * rhs.at(&merge(&right, &both, column))
        };
        indices(&shared[batches..]).map(term).sum()
    });
    let rest = format!(
        "<{{dot_dimension_numbers = #stablehlo.dot<lhs_batching_dimensions = {:?}, rhs_batching_dimensions = {:?}, \
         lhs_contracting_dimensions = {:?}, rhs_contracting_dimensions = {:?}>}}>",
        &left[..batches],
        &right[..batches],
        &left[batches..],
        &right[batches..]
    );
    Some(w.op_of_any_size("dot_general", &[lhs, rhs], &rest, result))
}

/// `[b, 0, 1, f]`, from where the two letters are and then the spatial dimensions.
fn spell_layout(dims: &[usize], letters: [&str; 2]) -> String {
    let role = |dim| match dims.iter().position(|&own| own == dim).expect("it is a permutation") {
        at @ 0..2 => letters[at].to_owned(),
        at => (at - 2).to_string(),
    };
    format!("[{}]", (0..dims.len()).map(role).collect::<Vec<_>>().join(", "))
}

pub fn convolution(w: &mut Writer, x: &Value) -> Option<Value> {
    let x = &if x.rank() < 3 { reshaped(w, x, [&x.shape[..], &[1, 1]].concat()) } else { x.clone() };
    let [input, kernel, output] = [(); 3].map(|()| w.arrangement(x.rank(), x.rank()));
    let (batch, features, lengths) = (x.shape[input[0]], x.shape[input[1]], pick(&x.shape, &input[2..]));
    let groups_batch = w.one_in(3);
    let divided = if groups_batch { batch } else { features };
    let groups = w.choose(&(1..=divided.max(1)).filter(|count| divided % count == 0).collect::<Vec<_>>());
    let (batch_groups, feature_groups) = if groups_batch { (groups, 1) } else { (1, groups) };
    let (batch, features, filters) = (batch / batch_groups, features / feature_groups, w.choose(&[1, 1, 2, 3, 9]));

    let windows: Vec<Window> = lengths.iter().map(|&length| window(w, length)).collect();
    let reversed: Vec<bool> = lengths.iter().map(|_| w.one_in(5)).collect();
    let sizes = each(&windows, |window| window.size);
    let weights = w.input(&merge(&kernel, &[&[features, filters * groups], &sizes[..]].concat(), &[]));
    let shape = merge(&output, &[&[batch, filters * groups], &counts(&windows, &lengths)[..]].concat(), &[]);
    let result = Array::new(&shape, |at| {
        let (group, mut total) = (at[output[1]] / filters, 0);
        let image = at[output[0]] + if groups_batch { group * batch } else { 0 };
        let first_feature = if groups_batch { 0 } else { group * features };
        for offset in indices(&sizes) {
            let seen: Vec<i64> =
                (0..sizes.len()).map(|d| if reversed[d] { sizes[d] - 1 - offset[d] } else { offset[d] }).collect();
            let place = window_source(&windows, &pick(at, &output[2..]), &seen);
            for feature in 0..features {
                let pixel = x.get(&merge(&input, &[&[image, first_feature + feature], &place[..]].concat(), &[]));
                total += pixel.unwrap_or(0)
                    * weights.at(&merge(&kernel, &[&[feature, at[output[1]]], &offset[..]].concat(), &[]));
            }
        }
        total
    });
    let rest = format!(
        "<{{dimension_numbers = #stablehlo.conv<{}x{}->{}>, batch_group_count = {batch_groups}, \
         feature_group_count = {feature_groups}, window_strides = {}, lhs_dilation = {}, rhs_dilation = {}, \
         window_reversal = {}, {}}}>",
        spell_layout(&input, ["b", "f"]),
        spell_layout(&kernel, ["i", "o"]),
        spell_layout(&output, ["b", "f"]),
        list(each(&windows, |window| window.stride)),
        list(each(&windows, |window| window.base_dilation)),
        list(each(&windows, |window| window.dilation)),
        list(&reversed).replace("i64", "i1"),
        padding(&windows)
    );
    Some(w.op_of_any_size("convolution", &[x, &weights], &rest, result))
}
