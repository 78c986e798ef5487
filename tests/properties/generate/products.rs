//! Contractions in any spelling, convolutions, pooling and stencils.

use super::kernels::LARGEST_EXACT;
use super::writer::{Kind, Var, Writer, list, typed_list};
use super::{Node, Statements};

pub const ALL: Statements = &[(3, contraction), (1, tiny_products), (2, convolution), (2, stencil)];

/// The name of an op, if there is one, and a letter for each dimension of its inputs and its output.
const CONTRACTIONS: &[(&str, [&str; 3])] = &[
    ("matmul", ["mk", "kn", "mn"]),
    ("matmul", ["mk", "kn", "mn"]),
    ("matmul", ["mk", "kn", "mn"]),
    ("batch_matmul", ["bmk", "bkn", "bmn"]),
    ("matvec", ["mk", "k", "m"]),
    ("vecmat", ["k", "kn", "n"]),
    ("dot", ["k", "k", ""]),
    ("batch_matvec", ["bmk", "bk", "bm"]),
    ("batch_reduce_matmul", ["bmk", "bkn", "mn"]),
    ("mmt4d", ["mkab", "nkcb", "mnac"]),
    ("", ["mk", "nk", "mn"]),
    ("", ["km", "kn", "mn"]),
    ("", ["km", "nk", "nm"]),
    ("", ["bmk", "kn", "bmn"]),
    ("", ["mbk", "nbk", "bmn"]),
    ("", ["mjk", "kjn", "mn"]),
    ("", ["amk", "kbn", "anbm"]),
    ("", ["m", "n", "mn"]),
];

/// `a` and `b` count the products.
const BATCHES: &[(&str, [&str; 3])] = &[
    ("batch_matmul", ["bmk", "bkn", "bmn"]),
    ("batch_matvec", ["bmk", "bk", "bm"]),
    ("batch_vecmat", ["bk", "bkn", "bn"]),
    ("", ["bmk", "bnk", "bmn"]),
    ("", ["bkm", "bkn", "bnm"]),
    ("", ["abmk", "abkn", "abmn"]),
    ("", ["bmjk", "bkj", "bm"]),
];

/// `H` and `W` are those of the input, `y` and `x` those of the window.
const CONVOLUTIONS: &[(&str, [&str; 3])] = &[
    ("conv_2d_nchw_fchw", ["ncHW", "fcyx", "nfhw"]),
    ("conv_2d_nchw_fchw", ["ncHW", "fcyx", "nfhw"]),
    ("conv_2d_nhwc_hwcf", ["nHWc", "yxcf", "nhwf"]),
    ("conv_2d_nhwc_fhwc", ["nHWc", "fyxc", "nhwf"]),
    ("conv_2d_ngchw_gfchw", ["ngcHW", "gfcyx", "ngfhw"]),
    ("conv_1d_ncw_fcw", ["ncW", "fcx", "nfw"]),
    ("conv_1d_nwc_wcf", ["nWc", "xcf", "nwf"]),
    ("depthwise_conv_2d_nchw_chw", ["ncHW", "cyx", "nchw"]),
    ("depthwise_conv_2d_nhwc_hwc", ["nHWc", "yxc", "nhwc"]),
    ("pooling_nchw_max", ["ncHW", "yx", "nchw"]),
    ("pooling_nhwc_sum", ["nHWc", "yx", "nhwc"]),
];

/// The size of each lettered dimension, and whether the types hide it.
struct Dims(Vec<(char, i64, bool)>);

impl Dims {
    fn get(&self, letter: char) -> Option<(i64, bool)> {
        self.0.iter().find(|entry| entry.0 == letter).map(|entry| (entry.1, entry.2))
    }

    fn size(&self, letter: char) -> i64 {
        self.get(letter).map_or(1, |entry| entry.0)
    }

    /// Gives sizes to those of `letters` that have none, so that the product of all stays affordable.
    fn complete(&mut self, w: &mut Writer<'_>, letters: &str) {
        let mut missing: Vec<char> =
            letters.chars().filter(|&letter| letter.is_lowercase() && self.get(letter).is_none()).collect();
        missing.sort_unstable();
        missing.dedup();
        let room = if w.family.large { 2_500_000 } else { 5_000 } / self.0.iter().map(|entry| entry.1).product::<i64>();
        let sizes = w.sizes(missing.len(), room.max(1));
        let like = w.blur(Var::shaped(Kind::Tensor, &sizes, ""));
        self.0.extend((0..sizes.len()).map(|at| (missing[at], sizes[at], like.dynamic[at])));
    }

    fn tensor(&self, letters: &str, element: &'static str) -> Var {
        let (shape, dynamic) = letters.chars().filter_map(|letter| self.get(letter)).unzip();
        Var { kind: Kind::Tensor, element, shape, dynamic, ..Var::default() }
    }
}

/// The inputs, small enough for sums of `terms` products to be exact, and the accumulator with its final bound.
pub fn operands(w: &mut Writer<'_>, lhs: Var, rhs: Var, output: &Var, terms: i64) -> [Var; 3] {
    let limit = (LARGEST_EXACT / 2.0 / terms as f64).sqrt();
    let (lhs, rhs, init) = (w.tamed(lhs, limit), w.tamed(rhs, limit), w.accumulator(output));
    let init = Var {
        bound: init.bound + lhs.bound * rhs.bound.max(1.0) * terms as f64,
        rough: init.rough || lhs.rough || rhs.rough,
        ..init
    };
    [lhs, rhs, init]
}

fn contraction(w: &mut Writer<'_>, _: &[Node]) {
    let (name, letters) = w.choose(CONTRACTIONS);
    let known = w.pick(|var| var.kind == Kind::Tensor && var.rank() == letters[0].len());
    let mut dims = Dims(
        known
            .iter()
            .flat_map(|var| letters[0].chars().enumerate().map(|(at, letter)| (letter, var.shape[at], var.dynamic[at])))
            .collect(),
    );
    dims.complete(w, &letters.concat());
    contract(w, name, letters, &dims, known);
}

fn tiny_products(w: &mut Writer<'_>, _: &[Node]) {
    let (name, letters) = w.choose(BATCHES);
    let mut dims = Dims(vec![('b', w.between(4, if w.family.large { 9000 } else { 50 }), w.one_in(3))]);
    dims.0
        .extend("ajkmn".chars().filter(|&own| letters.concat().contains(own)).map(|own| (own, w.between(1, 5), false)));
    contract(w, name, letters, &dims, None);
}

fn contract(w: &mut Writer<'_>, name: &str, letters: [&str; 3], dims: &Dims, known: Option<Var>) {
    let element = known.as_ref().map_or(w.tensor_element(), |var| var.element);
    let [lhs, rhs, output] = letters.map(|letters| dims.tensor(letters, element));
    let terms = dims.0.iter().map(|entry| entry.1).product::<i64>() / output.count();
    let lhs = known.unwrap_or_else(|| w.new_tensor(&lhs));
    let rhs = w.tensor_like(&rhs);
    let [lhs, rhs, init] = operands(w, lhs, rhs, &output, terms);
    if !name.is_empty() && !w.one_in(4) {
        w.offer_op(
            &init,
            format!("linalg.{name} ins({}) outs({}) -> {}", typed_list(&[lhs, rhs]), init.typed(), init.ty()),
        );
        return;
    }
    let loops = w.permutation(dims.0.len());
    let [a, b, c] = letters.map(|letters| {
        letters.chars().filter_map(|letter| Some(loops[dims.0.iter().position(|entry| entry.0 == letter)?])).collect()
    });
    let results = w.generic(&[(lhs, a), (rhs, b)], &[(init, c)], |w, x| {
        let product = w.scalar_op("mul", &output, &x[0].name, &x[1].name);
        let [first, second] = w.choose(&[[&x[2].name, &product], [&product, &x[2].name]]);
        vec![w.scalar_op("add", &output, first, second)]
    });
    w.offer_all(results);
}

/// A weighted sum over a window that slides, forwards or backwards, over an unevenly padded tensor.
fn stencil(w: &mut Writer<'_>, _: &[Node]) {
    let source = w.tensor_where(|_| true, &[1, 2, 2, 3]);
    let source = w.tamed(source, 1000.0);
    // With another user, the source cannot be computed inside its border.
    w.offer(source.clone());
    let rank = source.rank();
    let mut width = |&size: &i64| w.choose(&[0, 0, 1, 1, 2, 19, if size > 2 { -1 } else { 3 }]);
    let [low, high] = [(); 2].map(|()| source.shape.iter().map(&mut width).collect::<Vec<i64>>());
    let image = w.padded(&source, &low, &high);
    let (mut window, mut output, mut indices) =
        (Var { dynamic: vec![false; rank], ..image.clone() }, image.clone(), Vec::new());
    for (dim, &size) in image.shape.iter().enumerate() {
        let (length, stride) = (w.choose(&[1, 1, 2, 3, 5]).min(size), w.choose(&[1, 1, 1, 2, 3, 9]));
        (window.shape[dim], output.shape[dim]) = (length, (size - length) / stride + 1);
        let forwards = format!("d{dim} * {stride} + d{}", rank + dim);
        indices.push(if w.one_in(5) { format!("{} - ({forwards})", size - 1) } else { forwards });
    }
    let order = if w.one_in(4) { w.permutation(rank) } else { (0..rank).collect() };
    let (terms, id, element) = (window.count(), w.number(), image.element);
    let window = w.tensor_like(&window);
    let [image, window, init] = operands(w, image, window, &output.with_dims(&order), terms);
    let named = |dims: Vec<usize>| list(dims.iter().map(|dim| format!("d{dim}")));
    let maps = [list(indices), named((rank..2 * rank).collect()), named(order)]
        .map(|results| format!("affine_map<({}) -> ({results})>", named((0..2 * rank).collect())));
    let kinds: Vec<&str> = (0..2 * rank).map(|dim| if dim < rank { "parallel" } else { "reduction" }).collect();
    let body = format!(
        "^bb0(%a{id}: {element}, %b{id}: {element}, %c{id}: {element}): %p{id} = {} %a{id}, %b{id} : {element} \
         %s{id} = {} %c{id}, %p{id} : {element} linalg.yield %s{id} : {element}",
        init.arith("muli", "mulf"),
        init.arith("addi", "addf")
    );
    let head = format!("linalg.generic {{indexing_maps = [{}], iterator_types = {kinds:?}}}", list(maps));
    w.offer_op(
        &init,
        format!("{head} ins({}) outs({}) {{ {body} }} -> {}", typed_list(&[image, window]), init.typed(), init.ty()),
    );
}

fn convolution(w: &mut Writer<'_>, _: &[Node]) {
    let (name, letters) = w.choose(CONVOLUTIONS);
    let (mut dims, element) = (Dims(vec![('n', w.choose(&[1, 1, 2]), false)]), w.tensor_element());
    let axes: Vec<[char; 3]> =
        [['H', 'y', 'h'], ['W', 'x', 'w']].into_iter().filter(|axis| letters[0].contains(axis[0])).collect();
    dims.0.extend(axes.iter().map(|axis| (axis[1], w.choose(&[1, 2, 3, 3]), false)));
    dims.complete(w, &letters.concat());
    let terms = dims.0.iter().map(|entry| entry.1).product::<i64>() / dims.tensor(letters[2], element).count();
    let [strides, dilations] =
        [3, 5].map(|rarity| axes.iter().map(|_| 1 + i64::from(w.one_in(rarity))).collect::<Vec<_>>());
    for (at, &[input, window, output]) in axes.iter().enumerate() {
        let unread = w.between(0, strides[at] - 1);
        let size = (dims.size(output) - 1) * strides[at] + (dims.size(window) - 1) * dilations[at] + 1 + unread;
        dims.0.push((input, size, dims.get(output).is_some_and(|entry| entry.1)));
    }
    let [mut image, window, output] = letters.map(|letters| dims.tensor(letters, element));
    let pads = w.one_in(2);
    let margins: Vec<i64> =
        letters[0].chars().map(|letter| i64::from(pads && letter.is_uppercase() && dims.size(letter) > 2)).collect();
    image.shape.iter_mut().zip(&margins).for_each(|(size, margin)| *size -= 2 * margin);
    let inner = w.tensor_like(&image);
    if pads && w.one_in(2) {
        w.offer(inner.clone());
    }
    let image = if pads { w.padded(&inner, &margins, &margins) } else { inner };
    let window = w.tensor_like(&window);
    let [image, window, init] = operands(w, image, window, &output, terms);
    let steps = format!(
        "{{strides = dense<{strides:?}> : tensor<{0}xi64>, dilations = dense<{dilations:?}> : tensor<{0}xi64>}}",
        axes.len()
    );
    let result = w.define(
        &init,
        format!("linalg.{name} {steps} ins({}) outs({}) -> {}", typed_list(&[image, window]), init.typed(), init.ty()),
    );
    // As between two layers, where the result is computed inside the next one's border.
    let border: Vec<i64> = letters[2].chars().map(|letter| i64::from("hw".contains(letter))).collect();
    let result = if w.one_in(3) { w.padded(&result, &border, &border) } else { result };
    w.offer(result);
}
