//! StableHLO, with the `check` ops of its tests and the `sdy` annotations that JAX adds.
//!
//! Operands and attributes have upstream's order and names. An op whose custom form needs a parser of its own prints in
//! the generic form.

pub mod attributes;
pub mod check;
mod refused;
pub mod sdy;
mod syntax;
mod verify;

use attributes::{
    COMPARISON_DIRECTION, COMPARISON_TYPE, CONV_DIMS, DOT_ALGORITHM, DOT_DIMS, FFT_TYPE, GATHER_DIMS, PADDING,
    PRECISIONS, RNG_ALGORITHM, RNG_DISTRIBUTION, SCATTER_DIMS, TRANSPOSE,
};
use mlirc_ir::constraint::*;
use mlirc_ir::traits::{EQUAL_GROUPS, NO_EFFECT, PURE, RECURSIVE, RETURN_LIKE, SINGLE_BLOCK, TERMINATOR};
use mlirc_ir::{Attr, AttrKind, Builder, Dialect, Ir, Op, Registry, Type, TypeKind, ops};

use crate::func;

pub const TOKEN_TYPE: &str = "stablehlo.token";

fn is_array(ty: Type) -> bool {
    let element = ty.element();
    let is_number =
        element.is_float() || element.is_index() || element.bits().is_some_and(|bits| (1..=64).contains(&bits));
    ty.is_tensor() && !ty.is_unranked() && (is_number || element.complex_part().is_some_and(Type::is_float))
}

fn is_value(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Tuple(items) => items.iter().copied().all(is_value),
        _ => is_array(ty) || ty.as_named(TOKEN_TYPE).is_some(),
    }
}

pub const NUMBERS: TypeRule = TypeRule::Is(is_array, "a ranked tensor of numbers");
pub const INTEGERS: TypeRule =
    TypeRule::Is(|ty| is_array(ty) && ty.element().is_int_or_index(), "a ranked tensor of integers");
pub const FLOATS: TypeRule = TypeRule::Is(|ty| is_array(ty) && ty.element().is_float(), "a ranked tensor of floats");
pub const INEXACT: TypeRule =
    TypeRule::Is(|ty| is_array(ty) && !ty.element().is_int_or_index(), "a ranked tensor of floats or complex numbers");
pub const BOOLS: TypeRule = TypeRule::Is(|ty| is_array(ty) && ty.element() == Type::i1(), "a ranked tensor of i1");
const NUMBER: TypeRule = TypeRule::Is(|ty| is_array(ty) && ty.rank() == 0, "a tensor of rank 0");
const INTEGER: TypeRule =
    TypeRule::Is(|ty| is_array(ty) && ty.rank() == 0 && ty.element().is_int_or_index(), "an integer tensor of rank 0");
const LIST: TypeRule = TypeRule::Is(
    |ty| is_array(ty) && ty.rank() == 1 && ty.has_static_shape() && ty.element().is_int_or_index(),
    "an integer tensor of rank 1 and static size",
);
const VALUE: TypeRule = TypeRule::Is(is_value, "a ranked tensor, a token or a tuple");
const TUPLE: TypeRule = TypeRule::Is(|ty| is_value(ty) && matches!(ty.kind(), TypeKind::Tuple(_)), "a tuple");
const TOKEN: TypeRule = TypeRule::Exactly(|| Type::named(TOKEN_TYPE, &[]));

const ELEMENTS: AttrRule = AttrRule::Is(|attr| attr.as_dense().is_some(), "dense elements");
const F32_ATTR: AttrRule = AttrRule::Is(|attr| attr.as_f64().is_some(), "a float");
const FLAGS: AttrRule = AttrRule::Ints(Type::i1);
const SYMBOLS: AttrRule =
    AttrRule::Is(|attr| all_items(attr, |item| item.as_symbol().is_some()), "an array of symbols");
const HAS_BODY: u32 = RECURSIVE | SINGLE_BLOCK;

ops! {
    Stablehlo;
    Constant = "stablehlo.constant" => () -> (result: NUMBERS) [value: ELEMENTS]
        { parse: syntax::constant, verify: verify::constant, traits: PURE }
    Iota = "stablehlo.iota" => () -> (result: NUMBERS) [iota_dimension: I64]
        { syntax: "dim = $iota_dimension attr-dict : type($result)", verify: verify::layout::iota, traits: PURE }
    DynamicIota = "stablehlo.dynamic_iota" => (output_shape: LIST) -> (result: NUMBERS) [iota_dimension: I64]
        { syntax: "$output_shape , dim = $iota_dimension attr-dict : signature($operands,$results)", verify: verify::layout::iota, traits: NO_EFFECT }

    Abs = "stablehlo.abs", Convert = "stablehlo.convert", Negate = "stablehlo.negate", Sign = "stablehlo.sign"
        => (operand: NUMBERS) -> (result: NUMBERS) [] { parse: syntax::elementwise, verify: verify::elementwise, traits: PURE }
    Not = "stablehlo.not", Popcnt = "stablehlo.popcnt", CountLeadingZeros = "stablehlo.count_leading_zeros"
        => (operand: INTEGERS) -> (result: INTEGERS) [] { parse: syntax::elementwise, verify: verify::elementwise, traits: PURE }
    Ceil = "stablehlo.ceil", Floor = "stablehlo.floor",
    RoundNearestAfz = "stablehlo.round_nearest_afz", RoundNearestEven = "stablehlo.round_nearest_even"
        => (operand: FLOATS) -> (result: FLOATS) [] { parse: syntax::elementwise, verify: verify::elementwise, traits: PURE }
    Cbrt = "stablehlo.cbrt", Cosine = "stablehlo.cosine", Exponential = "stablehlo.exponential",
    ExponentialMinusOne = "stablehlo.exponential_minus_one", Log = "stablehlo.log", LogPlusOne = "stablehlo.log_plus_one",
    Logistic = "stablehlo.logistic", Rsqrt = "stablehlo.rsqrt", Sine = "stablehlo.sine", Sqrt = "stablehlo.sqrt",
    Tan = "stablehlo.tan", Tanh = "stablehlo.tanh"
        => (operand: INEXACT) -> (result: INEXACT) [result_accuracy? ATTR] { parse: syntax::elementwise, verify: verify::elementwise, traits: PURE }
    Real = "stablehlo.real", Imag = "stablehlo.imag"
        => (operand: INEXACT) -> (result: FLOATS) [] { parse: syntax::elementwise, verify: verify::elementwise, traits: PURE }
    IsFinite = "stablehlo.is_finite" => (operand: FLOATS) -> (result: BOOLS) []
        { parse: syntax::elementwise, verify: verify::elementwise, traits: PURE }
    Add = "stablehlo.add", Subtract = "stablehlo.subtract", Multiply = "stablehlo.multiply", Divide = "stablehlo.divide",
    Remainder = "stablehlo.remainder", Power = "stablehlo.power", Maximum = "stablehlo.maximum", Minimum = "stablehlo.minimum"
        => (lhs: NUMBERS, rhs: NUMBERS) -> (result: NUMBERS) [] { parse: syntax::elementwise, verify: verify::elementwise, traits: PURE }
    And = "stablehlo.and", Or = "stablehlo.or", Xor = "stablehlo.xor", ShiftLeft = "stablehlo.shift_left",
    ShiftRightArithmetic = "stablehlo.shift_right_arithmetic", ShiftRightLogical = "stablehlo.shift_right_logical"
        => (lhs: INTEGERS, rhs: INTEGERS) -> (result: INTEGERS) [] { parse: syntax::elementwise, verify: verify::elementwise, traits: PURE }
    Atan2 = "stablehlo.atan2" => (lhs: INEXACT, rhs: INEXACT) -> (result: INEXACT) []
        { parse: syntax::elementwise, verify: verify::elementwise, traits: PURE }
    Complex = "stablehlo.complex" => (lhs: FLOATS, rhs: FLOATS) -> (result: INEXACT) []
        { parse: syntax::elementwise, verify: verify::elementwise, traits: PURE }
    Compare = "stablehlo.compare" => (lhs: NUMBERS, rhs: NUMBERS) -> (result: BOOLS)
        [comparison_direction: COMPARISON_DIRECTION, compare_type? COMPARISON_TYPE]
        { parse: syntax::compare, verify: verify::elementwise, traits: PURE }
    Select = "stablehlo.select" => (pred: BOOLS, on_true: NUMBERS, on_false: NUMBERS) -> (result: NUMBERS) []
        { parse: syntax::elementwise, verify: verify::elementwise, traits: PURE }
    Clamp = "stablehlo.clamp" => (min: NUMBERS, operand: NUMBERS, max: NUMBERS) -> (result: NUMBERS) []
        { parse: syntax::elementwise, verify: verify::elementwise, traits: PURE }
    ReducePrecision = "stablehlo.reduce_precision" => (operand: FLOATS) -> (result: FLOATS) [exponent_bits: I32, mantissa_bits: I32]
        { parse: syntax::reduce_precision, verify: verify::elementwise, traits: PURE }
    BitcastConvert = "stablehlo.bitcast_convert" => (operand: NUMBERS) -> (result: NUMBERS) []
        { parse: syntax::elementwise, verify: verify::bitcast, traits: PURE }
    Map = "stablehlo.map" => (inputs* NUMBERS) -> (result: NUMBERS) [dimensions: I64S]
        { regions: &["computation"], terminator: Return::def, verify: verify::regions::map, traits: HAS_BODY }

    Broadcast = "stablehlo.broadcast" => (operand: NUMBERS) -> (result: NUMBERS) [broadcast_sizes: I64S]
        { syntax: "$operand , sizes = $broadcast_sizes attr-dict : signature($operands,$results)", verify: verify::layout::broadcast, traits: PURE }
    BroadcastInDim = "stablehlo.broadcast_in_dim" => (operand: NUMBERS) -> (result: NUMBERS) [broadcast_dimensions: I64S]
        { syntax: "$operand , dims = $broadcast_dimensions attr-dict : signature($operands,$results)", verify: verify::layout::broadcast_in_dim, traits: PURE }
    DynamicBroadcastInDim = "stablehlo.dynamic_broadcast_in_dim" => (operand: NUMBERS, output_dimensions: LIST) -> (result: NUMBERS)
        [broadcast_dimensions: I64S, known_expanding_dimensions? I64S, known_nonexpanding_dimensions? I64S] {
        syntax: "$operand , $output_dimensions , dims = $broadcast_dimensions attr-dict : signature($operands,$results)",
        verify: verify::layout::broadcast_in_dim, traits: NO_EFFECT,
    }
    Reshape = "stablehlo.reshape" => (operand: NUMBERS) -> (result: NUMBERS) []
        { syntax: "$operand attr-dict : signature($operands,$results)", verify: verify::layout::reshape, traits: PURE }
    DynamicReshape = "stablehlo.dynamic_reshape" => (operand: NUMBERS, output_shape: LIST) -> (result: NUMBERS) []
        { syntax: "$operand , $output_shape attr-dict : signature($operands,$results)", verify: verify::layout::reshape, traits: NO_EFFECT }
    Transpose = "stablehlo.transpose" => (operand: NUMBERS) -> (result: NUMBERS) [permutation: I64S]
        { syntax: "$operand , dims = $permutation attr-dict : signature($operands,$results)", verify: verify::layout::transpose, traits: PURE }
    Reverse = "stablehlo.reverse" => (operand: NUMBERS) -> (result: NUMBERS) [dimensions: I64S]
        { parse: syntax::reverse, verify: verify::layout::reverse, traits: PURE }
    Concatenate = "stablehlo.concatenate" => (inputs* NUMBERS) -> (result: NUMBERS) [dimension: I64]
        { syntax: "$inputs , dim = $dimension attr-dict : signature($operands,$results)", verify: verify::layout::concatenate, traits: PURE }
    Slice = "stablehlo.slice" => (operand: NUMBERS) -> (result: NUMBERS) [start_indices: I64S, limit_indices: I64S, strides: I64S]
        { parse: syntax::slice, verify: verify::layout::slice, traits: PURE }
    DynamicSlice = "stablehlo.dynamic_slice" => (operand: NUMBERS, start_indices* INTEGER) -> (result: NUMBERS) [slice_sizes: I64S]
        { parse: syntax::dynamic_slice, verify: verify::layout::dynamic_slice, traits: PURE }
    RealDynamicSlice = "stablehlo.real_dynamic_slice" => (operand: NUMBERS, start_indices: LIST, limit_indices: LIST, strides: LIST) -> (result: NUMBERS) []
        { parse: syntax::elementwise, verify: verify::layout::lists_for_each_dimension, traits: NO_EFFECT }
    DynamicUpdateSlice = "stablehlo.dynamic_update_slice" => (operand: NUMBERS, update: NUMBERS, start_indices* INTEGER) -> (result: NUMBERS) []
        { parse: syntax::elementwise, verify: verify::layout::dynamic_update_slice, traits: PURE }
    Pad = "stablehlo.pad" => (operand: NUMBERS, padding_value: NUMBER) -> (result: NUMBERS)
        [edge_padding_low: I64S, edge_padding_high: I64S, interior_padding: I64S] {
        syntax: "$operand , $padding_value , low = $edge_padding_low , high = $edge_padding_high , interior = $interior_padding \
            attr-dict : signature($operands,$results)",
        verify: verify::layout::pad, traits: PURE,
    }
    DynamicPad = "stablehlo.dynamic_pad"
        => (operand: NUMBERS, padding_value: NUMBER, edge_padding_low: LIST, edge_padding_high: LIST, interior_padding: LIST) -> (result: NUMBERS) []
        { parse: syntax::elementwise, verify: verify::layout::lists_for_each_dimension, traits: NO_EFFECT }
    GetDimensionSize = "stablehlo.get_dimension_size" => (operand: NUMBERS) -> (result: INTEGER) [dimension: I64]
        { syntax: "$operand , dim = $dimension attr-dict : signature($operands,$results)", verify: verify::layout::dimension_size, traits: PURE }
    SetDimensionSize = "stablehlo.set_dimension_size" => (operand: NUMBERS, size: INTEGER) -> (result: NUMBERS) [dimension: I64]
        { syntax: "$operand , $size , dim = $dimension attr-dict : signature($operands,$results)", verify: verify::layout::dimension_size, traits: NO_EFFECT }

    Gather = "stablehlo.gather" => (operand: NUMBERS, start_indices: INTEGERS) -> (result: NUMBERS)
        [dimension_numbers: GATHER_DIMS, slice_sizes: I64S, indices_are_sorted? BOOL_ATTR] { verify: verify::indexing::gather, traits: PURE }
    DynamicGather = "stablehlo.dynamic_gather" => (operand: NUMBERS, start_indices: INTEGERS, slice_sizes: LIST) -> (result: NUMBERS)
        [dimension_numbers: GATHER_DIMS, indices_are_sorted? BOOL_ATTR] { verify: verify::indexing::gather, traits: NO_EFFECT }
    TorchIndexSelect = "stablehlo.torch_index_select" => (operand: NUMBERS, index: INTEGERS) -> (result: NUMBERS) [dim: I64, batch_dims: I64]
        { verify: verify::indexing::torch_index_select, traits: PURE }
    Scatter = "stablehlo.scatter" => (inputs* NUMBERS, scatter_indices: INTEGERS, updates* NUMBERS) -> (results* NUMBERS)
        [scatter_dimension_numbers: SCATTER_DIMS, indices_are_sorted? BOOL_ATTR, unique_indices? BOOL_ATTR]
        { regions: &["update_computation"], terminator: Return::def, verify: verify::indexing::scatter, traits: HAS_BODY | EQUAL_GROUPS }

    Reduce = "stablehlo.reduce" => (inputs* NUMBERS, init_values* NUMBER) -> (results* NUMBERS) [dimensions: I64S]
        { regions: &["body"], terminator: Return::def, parse: syntax::reduce, verify: verify::regions::reduce, traits: HAS_BODY | EQUAL_GROUPS }
    ReduceWindow = "stablehlo.reduce_window" => (inputs* NUMBERS, init_values* NUMBER) -> (results* NUMBERS)
        [window_dimensions: I64S, window_strides? I64S, base_dilations? I64S, window_dilations? I64S, padding? PADDING]
        { regions: &["body"], terminator: Return::def, verify: verify::regions::reduce_window, traits: HAS_BODY | EQUAL_GROUPS }
    SelectAndScatter = "stablehlo.select_and_scatter" => (operand: NUMBERS, source: NUMBERS, init_value: NUMBER) -> (result: NUMBERS)
        [window_dimensions? I64S, window_strides? I64S, padding? PADDING]
        { regions: &["select", "scatter"], terminator: Return::def, verify: verify::regions::select_and_scatter, traits: HAS_BODY }
    Sort = "stablehlo.sort" => (inputs* NUMBERS) -> (results* NUMBERS) [dimension? I64, is_stable? BOOL_ATTR]
        { regions: &["comparator"], terminator: Return::def, verify: verify::regions::sort, traits: HAS_BODY }

    Dot = "stablehlo.dot" => (lhs: NUMBERS, rhs: NUMBERS) -> (result: NUMBERS) [precision_config? PRECISIONS]
        { parse: syntax::dot, verify: verify::algebra::dot, traits: PURE }
    DotGeneral = "stablehlo.dot_general" => (lhs: NUMBERS, rhs: NUMBERS) -> (result: NUMBERS)
        [dot_dimension_numbers: DOT_DIMS, precision_config? PRECISIONS, algorithm? DOT_ALGORITHM]
        { parse: syntax::dot, verify: verify::algebra::dot, traits: PURE }
    Einsum = "stablehlo.einsum" => (lhs: NUMBERS, rhs: NUMBERS) -> (result: NUMBERS) [einsum_config: STRING]
        { parse: syntax::einsum, verify: verify::algebra::einsum, traits: PURE }
    UnaryEinsum = "stablehlo.unary_einsum" => (operand: NUMBERS) -> (result: NUMBERS) [einsum_config: STRING]
        { parse: syntax::einsum, verify: verify::algebra::einsum, traits: PURE }
    Convolution = "stablehlo.convolution" => (lhs: NUMBERS, rhs: NUMBERS) -> (result: NUMBERS) [
        window_strides? I64S, padding? PADDING, lhs_dilation? I64S, rhs_dilation? I64S, window_reversal? FLAGS,
        dimension_numbers: CONV_DIMS, feature_group_count: I64, batch_group_count: I64, precision_config? PRECISIONS,
    ] { parse: syntax::convolution, verify: verify::algebra::convolution, traits: PURE }
    DynamicConv = "stablehlo.dynamic_conv" => (lhs: NUMBERS, rhs: NUMBERS, padding: INTEGERS) -> (result: NUMBERS) [
        window_strides? I64S, lhs_dilation? I64S, rhs_dilation? I64S, window_reversal? FLAGS,
        dimension_numbers: CONV_DIMS, feature_group_count: I64, batch_group_count: I64, precision_config? PRECISIONS,
    ] { verify: verify::algebra::convolution, traits: NO_EFFECT }
    BatchNormInference = "stablehlo.batch_norm_inference"
        => (operand: FLOATS, scale: FLOATS, offset: FLOATS, mean: FLOATS, variance: FLOATS) -> (result: FLOATS)
        [epsilon: F32_ATTR, feature_index: I64] { verify: verify::algebra::batch_norm, traits: PURE }
    BatchNormTraining = "stablehlo.batch_norm_training"
        => (operand: FLOATS, scale: FLOATS, offset: FLOATS) -> (output: FLOATS, batch_mean: FLOATS, batch_var: FLOATS)
        [epsilon: F32_ATTR, feature_index: I64] { verify: verify::algebra::batch_norm, traits: PURE }
    BatchNormGrad = "stablehlo.batch_norm_grad"
        => (operand: FLOATS, scale: FLOATS, mean: FLOATS, variance: FLOATS, grad_output: FLOATS)
        -> (grad_operand: FLOATS, grad_scale: FLOATS, grad_offset: FLOATS)
        [epsilon: F32_ATTR, feature_index: I64] { verify: verify::algebra::batch_norm, traits: PURE }
    Cholesky = "stablehlo.cholesky" => (a: INEXACT) -> (result: INEXACT) [lower? BOOL_ATTR]
        { parse: syntax::cholesky, verify: verify::algebra::cholesky, traits: PURE }
    TriangularSolve = "stablehlo.triangular_solve" => (a: INEXACT, b: INEXACT) -> (result: INEXACT)
        [left_side: BOOL_ATTR, lower: BOOL_ATTR, unit_diagonal: BOOL_ATTR, transpose_a: TRANSPOSE]
        { verify: verify::algebra::triangular_solve, traits: PURE }
    Fft = "stablehlo.fft" => (operand: INEXACT) -> (result: INEXACT) [fft_type: FFT_TYPE, fft_length: I64S]
        { parse: syntax::fft, verify: verify::algebra::fft, traits: PURE }

    Rng = "stablehlo.rng" => (a: NUMBER, b: NUMBER, shape: LIST) -> (result: NUMBERS) [rng_distribution: RNG_DISTRIBUTION]
        { parse: syntax::rng, verify: verify::rng }
    RngBitGenerator = "stablehlo.rng_bit_generator" => (initial_state: INTEGERS) -> (output_state: same("initial_state"), output: NUMBERS)
        [rng_algorithm: RNG_ALGORITHM] { parse: syntax::rng, verify: verify::rng_bit_generator, traits: PURE }

    If = "stablehlo.if" => (pred: BOOLS) -> (results* VALUE) []
        { regions: &["true_branch", "false_branch"], terminator: Return::def, verify: verify::regions::branches, traits: HAS_BODY }
    /// An index out of range takes the last branch.
    Case = "stablehlo.case" => (index: INTEGER) -> (results* VALUE) []
        { regions: &["branches"], variadic_regions: true, terminator: Return::def, verify: verify::regions::branches, traits: HAS_BODY }
    While = "stablehlo.while" => (inits* VALUE) -> (results* VALUE) []
        { regions: &["cond", "body"], terminator: Return::def, parse: syntax::while_loop, verify: verify::regions::while_loop, traits: HAS_BODY }
    Return = "stablehlo.return" => (values* VALUE) -> () []
        { syntax: "$values attr-dict (? : type($values) )?", verify: verify::regions::parent, traits: PURE | TERMINATOR | RETURN_LIKE }
    Tuple = "stablehlo.tuple" => (values* VALUE) -> (result: TUPLE) [] { parse: syntax::tuple, verify: verify::tuple, traits: PURE }
    GetTupleElement = "stablehlo.get_tuple_element" => (operand: TUPLE) -> (result: VALUE) [index: I32]
        { syntax: "$operand [ $index ] attr-dict : signature($operands,$results)", verify: verify::get_tuple_element, traits: PURE }
    OptimizationBarrier = "stablehlo.optimization_barrier" => (values* VALUE) -> (results* same("values")) []
        { syntax: "attr-dict (? $values : type($values) | ( ) )?", traits: PURE }
    AfterAll = "stablehlo.after_all" => (inputs* TOKEN) -> (result: TOKEN) [] { parse: syntax::elementwise, traits: PURE }
    CreateToken = "stablehlo.create_token" => () -> (result: TOKEN) [] { syntax: "attr-dict : type($result)", traits: PURE }
    /// 0: there is one device.
    ReplicaId = "stablehlo.replica_id",
    /// 0: there is one device.
    PartitionId = "stablehlo.partition_id" => () -> (result: INTEGER) [] { syntax: "attr-dict : type($result)", traits: PURE }
    /// Calls its decomposition.
    Composite = "stablehlo.composite" => (inputs* VALUE) -> (results* VALUE)
        [name: STRING, composite_attributes? ATTR, decomposition: FLAT_SYMBOL, version? I32]
        { parse: syntax::composite, verify_symbols: verify::composite }
    /// A target that mlirc does not know is refused by name.
    CustomCall = "stablehlo.custom_call" => (inputs* VALUE) -> (results* VALUE) [
        call_target_name: SYMBOL_NAME, has_side_effect? BOOL_ATTR, backend_config? ATTR, api_version? I32, called_computations? SYMBOLS,
        operand_layouts? ARRAY, result_layouts? ARRAY, output_operand_aliases? ARRAY,
    ] { syntax: "$call_target_name ( $inputs ) attr-dict : signature($operands,$results)", verify_symbols: verify::custom_call }
}

pub(crate) fn register(registry: &mut Registry) {
    registry.add(Dialect {
        types: &[(TOKEN_TYPE, 0)],
        attributes: attributes::SCHEMAS,
        parse_attr: Some(attributes::parse),
        ..Dialect::new("stablehlo", Stablehlo::defs())
    });
    refused::Refused::defs().into_iter().for_each(|def| registry.add_alias(def.name, def));
    registry.add(Dialect::new("check", check::Check::defs()));
    registry.add(Dialect::new("sdy", sdy::Sdy::defs()));
}

/// Releases before StableHLO 0.17 wrote lists of dimensions as dense elements.
pub(crate) fn upgrade(ir: &mut Ir, op: Op) {
    if ir.def(op).dialect() != "stablehlo" {
        return;
    }
    // JAX ends the comparator of `approx_max_k` so, though it is a function.
    if Return::of(ir, op).is_some() && ir.parent_op(op).is_some_and(|parent| func::Func::of(ir, parent).is_some()) {
        let values = ir.operands(op).to_vec();
        func::Return::build(&mut Builder::before(ir, op), &values);
        return ir.erase(op);
    }
    for def in ir.def(op).attrs {
        if let AttrRule::Ints(ty) = def.rule
            && let Some(list) = ir.attr(op, def.name).filter(|attr| attr.as_dense().is_some()).and_then(Attr::to_ints)
        {
            let list = if ty() == Type::i1() { list.iter().map(|&flag| i64::from(flag != 0)).collect() } else { list };
            ir.set_attr(op, def.name, Attr::new(AttrKind::DenseArray(ty(), list)));
        }
    }
}
