//! StableHLO's structured attributes, and views of them for the verifier and the import.
//!
//! A negative dimension becomes a huge `usize`, which the verifier then finds out of range.

use mlirc_ir::constraint::{AttrRule, BOOL_ATTR, all_items};
use mlirc_ir::schema::{Instance, Kind, Schema, optional, required};
use mlirc_ir::{Attr, DYNAMIC, Ir, Op, Parser, Result, Type, bail, ensure};

use super::{DotGeneral, Scatter};

/// The keywords of one kind of `#stablehlo<kind KEYWORD>`.
pub struct Keywords {
    pub kind: &'static str,
    pub cases: &'static [&'static str],
}

impl Keywords {
    pub fn of(&self, attr: Attr) -> Option<&'static str> {
        let (kind, word) = attr.dialect_body("stablehlo")?.split_once(char::is_whitespace)?;
        self.cases.iter().copied().find(|&case| kind == self.kind && case == word.trim())
    }

    /// The bare keyword of a custom form.
    pub(super) fn parse(&self, parser: &mut Parser<'_>) -> Result<Attr> {
        Ok(Attr::dialect("stablehlo", &format!("{} {}", self.kind, self.cases[parser.one_of(self.cases)?])))
    }
}

/// The keyword of a verified `#stablehlo<kind KEYWORD>`.
pub fn keyword(attr: Attr) -> &'static str {
    attr.dialect_body("stablehlo").and_then(|body| body.split_whitespace().nth(1)).expect("the attribute is verified")
}

macro_rules! keyword_attributes {
    ($($keywords:ident, $rule:ident = $kind:literal: $($case:literal)*;)*) => {$(
        pub const $keywords: Keywords = Keywords { kind: $kind, cases: &[$($case),*] };
        pub const $rule: AttrRule =
            AttrRule::Is(|attr| $keywords.of(attr).is_some(), concat!("#stablehlo<", $kind, " ...> with one of:", $(" ", $case),*));
    )*};
}

keyword_attributes! {
    DIRECTIONS, COMPARISON_DIRECTION = "comparison_direction": "EQ" "NE" "GE" "GT" "LE" "LT";
    COMPARISON_TYPES, COMPARISON_TYPE = "comparison_type": "NOTYPE" "FLOAT" "TOTALORDER" "SIGNED" "UNSIGNED";
    PRECISION_LEVELS, PRECISION = "precision": "DEFAULT" "HIGH" "HIGHEST";
    FFT_TYPES, FFT_TYPE = "fft_type": "FFT" "IFFT" "RFFT" "IRFFT";
    TRANSPOSITIONS, TRANSPOSE = "transpose": "NO_TRANSPOSE" "TRANSPOSE" "ADJOINT";
    DISTRIBUTIONS, RNG_DISTRIBUTION = "rng_distribution": "UNIFORM" "NORMAL";
    RNG_ALGORITHMS, RNG_ALGORITHM = "rng_algorithm": "DEFAULT" "THREE_FRY" "PHILOX";
}

pub const PRECISIONS: AttrRule = AttrRule::Is(
    |attr| all_items(attr, |item| PRECISION_LEVELS.of(item).is_some()),
    "an array of #stablehlo<precision ...>",
);
pub const PADDING: AttrRule = AttrRule::Is(
    |attr| attr.ty().is_some_and(|ty| matches!(ty.shape(), [_, 2])) && attr.to_ints().is_some(),
    "dense integers with two columns",
);
pub const GATHER_DIMS: AttrRule = AttrRule::Is(|attr| GATHER.of_attr(attr).is_some(), "#stablehlo.gather<...>");
pub const SCATTER_DIMS: AttrRule = AttrRule::Is(|attr| SCATTER.of_attr(attr).is_some(), "#stablehlo.scatter<...>");
pub const DOT_DIMS: AttrRule = AttrRule::Is(|attr| DOT.of_attr(attr).is_some(), "#stablehlo.dot<...>");
pub const CONV_DIMS: AttrRule = AttrRule::Is(|attr| CONV.of_attr(attr).is_some(), "#stablehlo.conv<...>");
pub const DOT_ALGORITHM: AttrRule =
    AttrRule::Is(|attr| ALGORITHM.of_attr(attr).is_some(), "#stablehlo.dot_algorithm<...>");

const DIM: Kind = Kind::Number(Type::i64);
const DIMS: Kind = Kind::List(&DIM);

/// This and `SCATTER` list their parameters in the order of the fields of [`IndexDims`].
static GATHER: Schema = Schema {
    name: "stablehlo.gather",
    parameters: &[
        optional("offset_dims", DIMS),
        optional("collapsed_slice_dims", DIMS),
        optional("operand_batching_dims", DIMS),
        optional("start_indices_batching_dims", DIMS),
        optional("start_index_map", DIMS),
        optional("index_vector_dim", DIM),
    ],
    syntax: "< struct >",
};
static SCATTER: Schema = Schema {
    name: "stablehlo.scatter",
    parameters: &[
        optional("update_window_dims", DIMS),
        optional("inserted_window_dims", DIMS),
        optional("input_batching_dims", DIMS),
        optional("scatter_indices_batching_dims", DIMS),
        optional("scatter_dims_to_operand_dims", DIMS),
        optional("index_vector_dim", DIM),
    ],
    syntax: "< struct >",
};
pub(super) static DOT: Schema = Schema {
    name: "stablehlo.dot",
    parameters: &[
        optional("lhs_batching_dimensions", DIMS),
        optional("rhs_batching_dimensions", DIMS),
        optional("lhs_contracting_dimensions", DIMS),
        optional("rhs_contracting_dimensions", DIMS),
    ],
    syntax: "< struct >",
};
pub static ALGORITHM: Schema = Schema {
    name: "stablehlo.dot_algorithm",
    parameters: &[
        required("lhs_precision_type", Kind::Type),
        required("rhs_precision_type", Kind::Type),
        required("accumulation_type", Kind::Type),
        required("lhs_component_count", DIM),
        required("rhs_component_count", DIM),
        required("num_primitive_operations", DIM),
        required("allow_imprecise_accumulation", Kind::Attr(BOOL_ATTR)),
    ],
    syntax: "< struct >",
};
/// It has a second, compact spelling, so [`parse`] reads it.
static CONV: Schema = Schema {
    name: "stablehlo.conv",
    parameters: &[
        optional("input_batch_dimension", DIM),
        optional("input_feature_dimension", DIM),
        optional("input_spatial_dimensions", DIMS),
        optional("kernel_input_feature_dimension", DIM),
        optional("kernel_output_feature_dimension", DIM),
        optional("kernel_spatial_dimensions", DIMS),
        optional("output_batch_dimension", DIM),
        optional("output_feature_dimension", DIM),
        optional("output_spatial_dimensions", DIMS),
    ],
    syntax: "< raw struct >",
};

pub(super) static SCHEMAS: &[&Schema] = &[&GATHER, &SCATTER, &DOT, &ALGORITHM];

pub(super) fn parse(parser: &mut Parser<'_>, name: &'static str) -> Result<Attr> {
    match name {
        _ if name != CONV.name => parser.opaque_attr(name),
        _ => {
            let start = parser.loc();
            parser.expect("<")?;
            if !parser.at("raw") {
                return parse_conv_dims(parser).and_then(|dims| parser.expect(">").map(|()| dims));
            }
            parser.rewind(start);
            CONV.parse_attr(parser)
        }
    }
}

/// `[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]`
pub(super) fn parse_conv_dims(parser: &mut Parser<'_>) -> Result<Attr> {
    let input = parse_layout(parser, ["b", "f"])?;
    parser.expect("x")?;
    let kernel = parse_layout(parser, ["i", "o"])?;
    parser.expect("->")?;
    let output = parse_layout(parser, ["b", "f"])?;
    Ok(CONV.attr([input, kernel, output].concat().into_iter().map(Some).collect()))
}

/// The positions of the two letters, and the list of those of the numbers.
fn parse_layout(parser: &mut Parser<'_>, letters: [&str; 2]) -> Result<[Attr; 3]> {
    let loc = parser.loc();
    let roles = parser.list("[", "]", |parser| {
        if parser.at_number() { Ok((parser.integer()? as usize).saturating_add(2)) } else { parser.one_of(&letters) }
    })?;
    ensure!(roles.len() >= 2, loc, "a layout needs '{}' and '{}'", letters[0], letters[1]);
    let position = |role| roles.iter().position(|&own| own == role).map(|at| Attr::i64(at as i64));
    let Some(positions) = (0..roles.len()).map(position).collect::<Option<Vec<Attr>>>() else {
        bail!(loc, "a layout needs '{}', '{}' and the numbers from 0, once each", letters[0], letters[1])
    };
    Ok([positions[0], positions[1], Attr::array(positions[2..].iter().copied())])
}

/// A list of dimensions.
pub fn dims(attr: Attr) -> Vec<usize> {
    attr.to_ints().expect("a list of integers").into_iter().map(|dim| dim as usize).collect()
}

/// One dimension.
pub fn dim(attr: Attr) -> usize {
    attr.as_i64().expect("an i64") as usize
}

/// The dimensions below `rank` that are in none of the lists.
pub fn other_dims(rank: usize, lists: &[&[usize]]) -> Vec<usize> {
    (0..rank).filter(|dim| lists.iter().all(|list| !list.contains(dim))).collect()
}

fn dims_at(instance: &Instance, at: usize) -> Vec<usize> {
    instance.get(instance.schema.parameters[at].name).map_or(Vec::new(), dims)
}

fn dim_at(instance: &Instance, at: usize) -> usize {
    instance.get(instance.schema.parameters[at].name).map_or(0, dim)
}

/// How a gather or a scatter indexes its operand. The *slices* are the result of a gather, or the updates of a scatter.
pub struct IndexDims {
    /// The dimensions of the slices that run along a window. The others run along the indices.
    pub window: Vec<usize>,
    /// The dimensions of the operand in which a window has one element, and which the slices leave out.
    pub collapsed: Vec<usize>,
    /// These dimensions of the operand and of the indices go in step.
    pub operand_batch: Vec<usize>,
    pub indices_batch: Vec<usize>,
    /// The dimension of the operand for each entry of an index vector.
    pub indexed: Vec<usize>,
    /// The dimension of the indices along which the vectors lie; their rank, if each is one number.
    pub vector: usize,
}

impl IndexDims {
    pub fn of(ir: &Ir, op: Op) -> IndexDims {
        let instance = match Scatter::of(ir, op) {
            Some(scatter) => SCATTER.of_attr(scatter.scatter_dimension_numbers(ir)),
            None => ir.attr(op, "dimension_numbers").and_then(|attr| GATHER.of_attr(attr)),
        };
        let instance = instance.expect("the op is a gather or a scatter");
        let [window, collapsed, operand_batch, indices_batch, indexed] =
            [0, 1, 2, 3, 4].map(|at| dims_at(instance, at));
        IndexDims { window, collapsed, operand_batch, indices_batch, indexed, vector: dim_at(instance, 5) }
    }

    /// The dimension of the operand for each of `window`.
    pub fn spanned(&self, operand_rank: usize) -> Vec<usize> {
        other_dims(operand_rank, &[&self.collapsed, &self.operand_batch])
    }
}

/// A sum of products, as the loop that each dimension runs along. The result's dimensions are the first loops.
pub struct Contraction {
    pub operands: Vec<Vec<usize>>,
    pub result_rank: usize,
    pub loops: usize,
}

/// The batching and the contracting dimensions, each of the left and of the right operand.
pub struct DotDims {
    pub batch: [Vec<usize>; 2],
    pub contracting: [Vec<usize>; 2],
}

impl DotDims {
    /// Of a `dot_general` or a `dot`.
    pub fn of(ir: &Ir, op: Op) -> DotDims {
        let Some(dot) = DotGeneral::of(ir, op) else {
            let last = ir.ty(ir.operand(op, 0)).rank().wrapping_sub(1);
            return DotDims { batch: Default::default(), contracting: [vec![last], vec![0]] };
        };
        let instance = DOT.of_attr(dot.dot_dimension_numbers(ir)).expect("the attribute is verified");
        DotDims { batch: [0, 1].map(|at| dims_at(instance, at)), contracting: [2, 3].map(|at| dims_at(instance, at)) }
    }

    /// For dimensions that are in range.
    pub fn contraction(&self, ranks: [usize; 2]) -> Contraction {
        let free = [0, 1].map(|side| other_dims(ranks[side], &[&self.batch[side], &self.contracting[side]]));
        let batches = self.batch[0].len();
        let result_rank = batches + free[0].len() + free[1].len();
        let loops_of = |side: usize| {
            let mut loops = vec![0; ranks[side]];
            let first_free = batches + side * free[0].len();
            for (dims, first) in
                [(&self.batch[side], 0), (&free[side], first_free), (&self.contracting[side], result_rank)]
            {
                dims.iter().zip(first..).for_each(|(&dim, number)| loops[dim] = number);
            }
            loops
        };
        Contraction {
            operands: vec![loops_of(0), loops_of(1)],
            result_rank,
            loops: result_rank + self.contracting[0].len(),
        }
    }
}

impl Contraction {
    /// From `ab,bc->ac`.
    pub fn of_einsum(config: &str) -> Option<Contraction> {
        let (operands, result) = config.split_once("->")?;
        let mut letters: Vec<char> = Vec::new();
        let mut loops_of = |word: &str| -> Option<Vec<usize>> {
            let number = |letter: char| {
                if !letters.contains(&letter) {
                    letters.push(letter);
                }
                letters.iter().position(|&own| own == letter && letter.is_ascii_alphabetic())
            };
            word.trim().chars().map(number).collect()
        };
        let result = loops_of(result)?;
        let operands: Vec<Vec<usize>> = operands.split(',').map(loops_of).collect::<Option<_>>()?;
        let is_sized =
            |(at, &number): (usize, &usize)| at == number && operands.iter().any(|loops| loops.contains(&number));
        let is_valid = result.iter().enumerate().all(is_sized);
        is_valid.then_some(Contraction { operands, result_rank: result.len(), loops: letters.len() })
    }
}

/// The dimensions of one array of a convolution. For the kernel, `batch` is the input feature.
pub struct ConvLayout {
    pub batch: usize,
    pub feature: usize,
    pub spatial: Vec<usize>,
}

impl ConvLayout {
    /// Those of the input, the kernel and the output.
    pub fn all(ir: &Ir, op: Op) -> [ConvLayout; 3] {
        let instance = ir.attr(op, "dimension_numbers").and_then(|attr| CONV.of_attr(attr)).expect("a convolution");
        [0, 3, 6].map(|at| ConvLayout {
            batch: dim_at(instance, at),
            feature: dim_at(instance, at + 1),
            spatial: dims_at(instance, at + 2),
        })
    }

    pub fn dims(&self) -> Vec<usize> {
        [&[self.batch, self.feature], &self.spatial[..]].concat()
    }
}

/// How a window slides along one dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sliding {
    pub stride: i64,
    pub low: i64,
    pub high: i64,
    pub base_dilation: i64,
    pub window_dilation: i64,
}

impl Sliding {
    /// Of a convolution, a `reduce_window` or a `select_and_scatter`. `None` unless each list has `count` entries.
    pub fn all(ir: &Ir, op: Op, count: usize) -> Option<Vec<Sliding>> {
        let list = |names: &[&str], default: i64, length: usize| {
            let given = names.iter().find_map(|name| ir.own_attr(op, name)?.to_ints()).filter(|list| !list.is_empty());
            given.map_or(Some(vec![default; length]), |list| (list.len() == length).then_some(list))
        };
        let strides = list(&["window_strides"], 1, count)?;
        let padding = list(&["padding"], 0, 2 * count)?;
        let base = list(&["base_dilations", "lhs_dilation"], 1, count)?;
        let window = list(&["window_dilations", "rhs_dilation"], 1, count)?;
        let sliding = |at: usize| Sliding {
            stride: strides[at],
            low: padding[2 * at],
            high: padding[2 * at + 1],
            base_dilation: base[at],
            window_dilation: window[at],
        };
        Some((0..count).map(sliding).collect())
    }

    /// How many places a window has along an input. Either size may be dynamic.
    pub fn places(self, input: i64, window: i64) -> i64 {
        if input == DYNAMIC || window == DYNAMIC {
            return DYNAMIC;
        }
        let dilated = |size: i64, by: i64| if size == 0 { 0 } else { i128::from(size - 1) * i128::from(by) + 1 };
        let padded = dilated(input, self.base_dilation) + i128::from(self.low) + i128::from(self.high);
        let reach = dilated(window, self.window_dilation);
        if padded <= 0 || reach > padded {
            0
        } else {
            ((padded - reach) / i128::from(self.stride) + 1).min(i64::MAX.into()) as i64
        }
    }
}

/// The sizes of the window of a `reduce_window` or a `select_and_scatter`.
pub fn window_sizes(ir: &Ir, op: Op) -> Vec<i64> {
    let rank = ir.ty(ir.operand(op, 0)).rank();
    ir.attr(op, "window_dimensions").map_or(vec![1; rank], |sizes| sizes.ints().to_vec())
}
