//! Layers of a convolutional network, one after another, in the order `[batch, channels, height, width]`.

use super::products::operands;
use super::writer::{Kind, Var, Writer, typed_list};
use super::{Node, Statements};

pub const ALL: Statements = &[(1, network), (1, special_convolution)];

type Layer = fn(&mut Writer<'_>, Var) -> Var;
const LAYERS: &[Layer] =
    &[dense, dense, grouped, depthwise, pooling, residual, skipped, joined, some_channels, centred];
const MOST_CHANNELS: i64 = 21;

fn network(w: &mut Writer<'_>, _: &[Node]) {
    let shape = [w.choose(&[1, 1, 2]), w.between(1, 5), w.between(1, 6), w.between(2, 8)];
    let mut like = Var::shaped(Kind::Tensor, &shape, w.tensor_element());
    like.dynamic[0] = w.one_in(5);
    let input = w.new_tensor(&like);
    let mut last = dense(w, input);
    for _ in 0..w.between(1, 4) {
        if w.one_in(5) {
            w.offer(last.clone());
        }
        if w.one_in(2) {
            last = w.tamed(last, 6.0);
        }
        last = w.choose(LAYERS)(w, last);
    }
    w.offer(last);
}

/// Convolutions that have a method of their own, in either layout.
fn special_convolution(w: &mut Writer<'_>, _: &[Node]) {
    let channels_last = w.one_in(2);
    let [image, filters] =
        if w.one_in(4) { deep_operands(w, channels_last) } else { spread_operands(w, channels_last) };
    let [height, width] = if channels_last { [1, 2] } else { [2, 3] };
    let [taps_y, taps_x, filter] = if channels_last { [0, 1, 3] } else { [2, 3, 0] };
    let mut output = resized(&image, if channels_last { 3 } else { 1 }, filters.shape[filter]);
    output.shape[height] -= filters.shape[taps_y] - 1;
    output.shape[width] -= filters.shape[taps_x] - 1;
    let terms = filters.count() / filters.shape[filter];
    let [image, filters, init] = operands(w, image, filters, &output, terms);
    let name = if channels_last { "nhwc_hwcf" } else { "nchw_fchw" };
    let inputs = typed_list(&[image, filters]);
    w.offer_op(&init, format!("linalg.conv_2d_{name} ins({inputs}) outs({}) -> {}", init.typed(), init.ty()));
}

fn image_shape([batch, channels, height, width]: [i64; 4], channels_last: bool) -> [i64; 4] {
    if channels_last { [batch, height, width, channels] } else { [batch, channels, height, width] }
}

fn filter_shape([filters, channels, height, width]: [i64; 4], channels_last: bool) -> [i64; 4] {
    if channels_last { [height, width, channels, filters] } else { [filters, channels, height, width] }
}

/// An image and 3x3 filters with enough channels for Winograd's method.
fn deep_operands(w: &mut Writer<'_>, channels_last: bool) -> [Var; 2] {
    let (depths, sides) = (&[16, 17], &[6, 7]);
    let channels = w.choose(depths);
    let shape = image_shape([1, channels, w.choose(sides), w.choose(sides) + 2], channels_last);
    let mut like = Var::shaped(Kind::Tensor, &shape, "f32");
    like.dynamic[0] = w.one_in(4);
    like.dynamic[2] = w.one_in(4);
    let shape = filter_shape([w.choose(depths), channels, 3, 3], channels_last);
    [w.new_tensor(&like), w.new_tensor(&Var::shaped(Kind::Tensor, &shape, "f32"))]
}

/// An image that is spread out with zeros, as for a transposed convolution, and its filters.
fn spread_operands(w: &mut Writer<'_>, channels_last: bool) -> [Var; 2] {
    let element = w.tensor_element();
    let [batch, channels] = [w.between(1, 2), w.between(1, 3)];
    let [sizes, strides, taps] = [4, 3, 4].map(|most| [w.between(1, most), w.between(1, most)]);
    let offsets = taps.map(|taps| w.between(0, taps));
    let whole = [0, 1].map(|at| (offsets[at] + (sizes[at] - 1) * strides[at] + w.between(1, 3)).max(taps[at]));
    let ordered =
        |outer: [i64; 2], inner: [i64; 2]| image_shape([outer[0], outer[1], inner[0], inner[1]], channels_last);
    let image = w.new_tensor(&Var::shaped(Kind::Tensor, &ordered([batch, channels], sizes), element));
    let like = Var { shape: ordered([batch, channels], whole).to_vec(), ..image.clone() };
    let zero = w.constant(0, element);
    let zeros = w.filled(&like, &zero);
    let slice = format!("{:?} {:?} {:?}", ordered([0, 0], offsets), image.shape, ordered([1, 1], strides));
    let spread = format!("tensor.insert_slice {image} into {zeros}{slice} : {} into {}", image.ty(), like.ty());
    let shape = filter_shape([w.choose(&[1, 4, 9]), channels, taps[0], taps[1]], channels_last);
    [w.define(&like, spread), weights(w, &shape, element)]
}

fn resized(like: &Var, dim: usize, size: i64) -> Var {
    let mut resized = like.clone();
    resized.shape[dim] = size;
    resized
}

fn weights(w: &mut Writer<'_>, shape: &[i64], element: &'static str) -> Var {
    let like = Var { bound: 7.0, ..Var::shaped(Kind::Tensor, shape, element) };
    if w.one_in(5) {
        return w.new_tensor(&like);
    }
    let numbers = w.dense(&like);
    w.define(&like, numbers)
}

/// Applies the named op, whose window has the sizes `outer` before its own two, to give an output of the sizes
/// `channels` between the batch and the image.
fn slide(w: &mut Writer<'_>, name: &str, image: Var, outer: &[i64], channels: &[i64]) -> Var {
    let (rank, stride, margin) = (image.rank(), w.choose(&[1, 1, 2]), w.choose(&[0, 1]));
    let margins: Vec<i64> = (0..rank).map(|dim| if dim + 2 < rank { 0 } else { margin }).collect();
    let image = if margin > 0 { w.padded(&image, &margins, &margins) } else { image };
    let (side, sizes) = (w.choose(&[1, 2, 3]), &image.shape[rank - 2..]);
    let window: Vec<i64> = sizes.iter().map(|&size| side.min(size)).collect();
    let places = sizes.iter().zip(&window).map(|(size, window)| (size - window) / stride + 1);
    let output =
        Var { shape: [&image.shape[..1], channels].concat().into_iter().chain(places).collect(), ..image.clone() };
    let window = weights(w, &[outer, &window].concat(), image.element);
    let [image, window, mut init] = operands(w, image, window.clone(), &output, window.count());
    if rank == 4 && w.one_in(2) {
        let (bias, empty) = (weights(w, channels, image.element), w.empty(&output));
        let repeated = format!("linalg.broadcast ins({}) outs({}) dimensions = [0, 2, 3]", bias.typed(), empty.typed());
        init = w.define(&Var { bound: init.bound + bias.bound, ..init }, repeated);
    }
    let steps = format!("{{strides = dense<{stride}> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}}");
    w.define(
        &init,
        format!("linalg.{name} {steps} ins({}) outs({}) -> {}", typed_list(&[image, window]), init.typed(), init.ty()),
    )
}

fn dense(w: &mut Writer<'_>, image: Var) -> Var {
    let (filters, channels) = (w.choose(&[2, 4, 6, 8, 16, MOST_CHANNELS]), image.shape[1]);
    slide(w, "conv_2d_nchw_fchw", image, &[filters, channels], &[filters])
}

fn grouped(w: &mut Writer<'_>, image: Var) -> Var {
    const JOINED: &str = "[[0], [1, 2], [3], [4]]";
    let (groups, filters) = (2 - image.shape[1] % 2, w.choose(&[4, 5]));
    let mut split = resized(&image, 1, image.shape[1] / groups);
    split.shape.insert(1, groups);
    split.dynamic.insert(1, false);
    let sizes = w.spelled_sizes(&split);
    let split = w.define(
        &split,
        format!("tensor.expand_shape {image} {JOINED} output_shape [{sizes}] : {} into {}", image.ty(), split.ty()),
    );
    let outer = [groups, filters, split.shape[2]];
    let result = slide(w, "conv_2d_ngchw_gfchw", split, &outer, &outer[..2]);
    let whole = resized(&result.with_dims(&[0, 1, 3, 4]), 1, groups * filters);
    w.define(&whole, format!("tensor.collapse_shape {result} {JOINED} : {} into {}", result.ty(), whole.ty()))
}

fn depthwise(w: &mut Writer<'_>, image: Var) -> Var {
    let channels = [image.shape[1]];
    slide(w, "depthwise_conv_2d_nchw_chw", image, &channels, &channels)
}

fn pooling(w: &mut Writer<'_>, image: Var) -> Var {
    let (name, channels) = (w.choose(&["pooling_nchw_max", "pooling_nchw_sum"]), [image.shape[1]]);
    slide(w, name, image, &[], &channels)
}

/// Combines each element with one of `other`, which has the dimensions `dims`.
fn combined(w: &mut Writer<'_>, op: &str, image: Var, other: Var, dims: Vec<usize>) -> Var {
    let like = Var { bound: image.bound + other.bound, ..image.clone() };
    w.map(&[(image, vec![0, 1, 2, 3]), (other, dims)], &like, |w, x| w.scalar_op(op, &like, &x[0].name, &x[1].name))
}

fn residual(w: &mut Writer<'_>, image: Var) -> Var {
    let image = w.tamed(image, 1000.0);
    let other = if w.one_in(2) { w.tamed(image.clone(), 6.0) } else { w.new_tensor(&image) };
    combined(w, "add", image, other, vec![0, 1, 2, 3])
}

/// Adds an image to its own convolution, so that a pad is not its only reader.
fn skipped(w: &mut Writer<'_>, image: Var) -> Var {
    let image = w.tamed(image, 6.0);
    let padded = w.padded(&image, &[0, 0, 1, 1], &[0, 0, 1, 1]);
    let filters = weights(w, &[image.shape[1], image.shape[1], 3, 3], image.element);
    let [padded, filters, init] = operands(w, padded, filters, &image, 9 * image.shape[1]);
    let inputs = typed_list(&[padded, filters]);
    let sums =
        w.define(&init, format!("linalg.conv_2d_nchw_fchw ins({inputs}) outs({}) -> {}", init.typed(), init.ty()));
    combined(w, "add", sums, image, vec![0, 1, 2, 3])
}

/// Takes away a sum or an extreme over the channels, or over the image.
fn centred(w: &mut Writer<'_>, image: Var) -> Var {
    let (image, kept) = (w.tamed(image, 1000.0), w.choose(&[vec![0, 1], vec![0, 2, 3]]));
    let totals = w.reduced(&image, &kept);
    combined(w, "sub", image, totals, kept)
}

fn joined(w: &mut Writer<'_>, image: Var) -> Var {
    let dim = if image.shape[1] < MOST_CHANNELS { w.choose(&[1, 1, 3]) } else { 3 };
    let other = if w.one_in(2) { w.tamed(image.clone(), 6.0) } else { w.new_tensor(&resized(&image, dim, 3)) };
    let like = Var { bound: image.bound.max(other.bound), ..resized(&image, dim, image.shape[dim] + other.shape[dim]) };
    w.define(
        &like,
        format!("tensor.concat dim({dim}) {other}, {image} : ({}, {}) -> {}", other.ty(), image.ty(), like.ty()),
    )
}

fn some_channels(w: &mut Writer<'_>, image: Var) -> Var {
    let (first, step) = (w.between(0, (image.shape[1] - 1) / 2), w.choose(&[1, 2]));
    let like = resized(&image, 1, (image.shape[1] - 1 - first) / step + 1);
    let sizes = w.spelled_sizes(&like);
    w.define(
        &like,
        format!(
            "tensor.extract_slice {image}[0, {first}, 0, 0] [{sizes}] [1, {step}, 1, 1] : {} to {}",
            image.ty(),
            like.ty()
        ),
    )
}
