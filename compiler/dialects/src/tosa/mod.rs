//! The `tosa` dialect, as TOSA 1.0 and MLIR 22 have it. `upgrade` brings older spellings into this form.

mod shapes;
mod syntax;
mod upgrade;
mod verify;

use mlirc_ir::constraint::*;
use mlirc_ir::schema::{Kind, Schema, required};
use mlirc_ir::traits::{NO_EFFECT, PURE, RECURSIVE, SINGLE_BLOCK, SYMBOL, TERMINATOR};
use mlirc_ir::{Attr, Dialect, Ir, Op, Registry, Symbols, Type, Value, ops};
pub use shapes::result_shape;
use syntax::{parse, print};
pub(crate) use upgrade::upgrade;
use verify::verify;

/// `!tosa.shape<N>`: a list of N sizes.
static SHAPE_TYPE: Schema =
    Schema { name: "tosa.shape", parameters: &[required("rank", Kind::Number(Type::i32))], syntax: "< $rank >" };

const DATA: TypeRule =
    TypeRule::Is(|ty| ty.is_tensor() && ty.element().bits() > Some(0), "a tensor of integers or floats");
const FLOATS: TypeRule = TypeRule::Is(|ty| ty.is_tensor() && ty.element().is_float(), "a tensor of floats");
const INTS: TypeRule =
    TypeRule::Is(|ty| ty.is_tensor() && ty.element().is_int() && ty.element().bits() > Some(0), "a tensor of integers");
const BOOLS: TypeRule = TypeRule::Is(|ty| ty.is_tensor() && ty.element() == Type::i1(), "a tensor of i1");
const SHAPE: TypeRule = TypeRule::Is(|ty| shape_length(ty).is_some(), "a !tosa.shape");

const NAN_MODE: AttrRule = AttrRule::Enum("tosa.nan_mode", &["PROPAGATE", "IGNORE"]);
const ROUNDING: AttrRule = AttrRule::Enum("tosa.rounding_mode", &["SINGLE_ROUND", "INEXACT_ROUND", "DOUBLE_ROUND"]);
const RESIZE_MODE: AttrRule = AttrRule::Enum("tosa.resize_mode", &["NEAREST_NEIGHBOR", "BILINEAR"]);
const ELEMENTS: AttrRule = AttrRule::Is(|attr| attr.as_dense().is_some(), "dense elements");
const SIZES: AttrRule = AttrRule::Is(|attr| attr.as_dense().is_some() && attr.to_ints().is_some(), "dense indices");
const NUMBER: AttrRule = AttrRule::Is(|attr| attr.as_int().is_some() || attr.as_f64().is_some(), "a number");

ops! {
    Tosa;
    /// The position of the first maximum along an axis.
    ArgMax = "tosa.argmax" => (input: DATA) -> (output: INTS) [axis: I32, nan_mode? NAN_MODE] { parse: parse, print: print, verify: verify, traits: PURE }
    /// The mean of each window, without its padding.
    AvgPool2d = "tosa.avg_pool2d" => (input: DATA, input_zp: DATA, output_zp: DATA) -> (output: DATA)
        [kernel: I64S, stride: I64S, pad: I64S, acc_type: TYPE] { parse: parse, print: print, verify: verify, traits: PURE }
    MaxPool2d = "tosa.max_pool2d" => (input: DATA) -> (output: DATA) [kernel: I64S, stride: I64S, pad: I64S, nan_mode? NAN_MODE]
        { parse: parse, print: print, verify: verify, traits: PURE }
    Conv2d = "tosa.conv2d", Conv3d = "tosa.conv3d", DepthwiseConv2d = "tosa.depthwise_conv2d"
        => (input: DATA, weight: DATA, bias: DATA, input_zp: DATA, weight_zp: DATA) -> (output: DATA)
        [pad: I64S, stride: I64S, dilation: I64S, acc_type: TYPE, local_bound? BOOL_ATTR] { parse: parse, print: print, verify: verify, traits: PURE }
    TransposeConv2d = "tosa.transpose_conv2d" => (input: DATA, weight: DATA, bias: DATA, input_zp: DATA, weight_zp: DATA) -> (output: DATA)
        [out_pad: I64S, stride: I64S, acc_type: TYPE, local_bound? BOOL_ATTR] { parse: parse, print: print, verify: verify, traits: PURE }
    /// A batch of matrix products.
    MatMul = "tosa.matmul" => (a: DATA, b: DATA, a_zp: DATA, b_zp: DATA) -> (output: DATA) [] { parse: parse, print: print, verify: verify, traits: PURE }
    /// The inverse does not divide by the size.
    Fft2d = "tosa.fft2d" => (input_real: FLOATS, input_imag: FLOATS) -> (output_real: FLOATS, output_imag: FLOATS)
        [inverse: BOOL_ATTR, local_bound? BOOL_ATTR] { parse: parse, print: print, verify: verify, traits: PURE }
    Rfft2d = "tosa.rfft2d" => (input_real: FLOATS) -> (output_real: FLOATS, output_imag: FLOATS) [local_bound? BOOL_ATTR]
        { parse: parse, print: print, verify: verify, traits: PURE }

    Clamp = "tosa.clamp" => (input: DATA) -> (output: DATA) [min_val: NUMBER, max_val: NUMBER, nan_mode? NAN_MODE]
        { parse: parse, print: print, verify: verify, traits: PURE }
    Ceil = "tosa.ceil", Cos = "tosa.cos", Erf = "tosa.erf", Exp = "tosa.exp", Floor = "tosa.floor", Log = "tosa.log",
    Reciprocal = "tosa.reciprocal", Rsqrt = "tosa.rsqrt", Sigmoid = "tosa.sigmoid", Sin = "tosa.sin", Tanh = "tosa.tanh"
        => (input: FLOATS) -> (output: FLOATS) [] { parse: parse, print: print, verify: verify, traits: PURE }
    Abs = "tosa.abs", Identity = "tosa.identity",
    /// From a float to an integer it rounds to even and saturates.
    Cast = "tosa.cast" => (input: DATA) -> (output: DATA) [] { parse: parse, print: print, verify: verify, traits: PURE }
    BitwiseNot = "tosa.bitwise_not", Clz = "tosa.clz" => (input: INTS) -> (output: INTS) [] { parse: parse, print: print, verify: verify, traits: PURE }
    LogicalNot = "tosa.logical_not" => (input: BOOLS) -> (output: BOOLS) [] { parse: parse, print: print, verify: verify, traits: PURE }
    Negate = "tosa.negate" => (input: DATA, input_zp: DATA, output_zp: DATA) -> (output: DATA) [] { parse: parse, print: print, verify: verify, traits: PURE }
    Add = "tosa.add", Sub = "tosa.sub" => (a: DATA, b: DATA) -> (output: DATA) [] { parse: parse, print: print, verify: verify, traits: PURE }
    Pow = "tosa.pow" => (a: FLOATS, b: FLOATS) -> (output: FLOATS) [] { parse: parse, print: print, verify: verify, traits: PURE }
    /// Widens narrow integers; for i32, `shift` scales the 64-bit product.
    Mul = "tosa.mul" => (a: DATA, b: DATA, shift: INTS) -> (output: DATA) [] { parse: parse, print: print, verify: verify, traits: PURE }
    Maximum = "tosa.maximum", Minimum = "tosa.minimum" => (a: DATA, b: DATA) -> (output: DATA) [nan_mode? NAN_MODE]
        { parse: parse, print: print, verify: verify, traits: PURE }
    BitwiseAnd = "tosa.bitwise_and", BitwiseOr = "tosa.bitwise_or", BitwiseXor = "tosa.bitwise_xor", IntDiv = "tosa.intdiv",
    LogicalLeftShift = "tosa.logical_left_shift", LogicalRightShift = "tosa.logical_right_shift"
        => (a: INTS, b: INTS) -> (output: INTS) [] { parse: parse, print: print, verify: verify, traits: NO_EFFECT }
    ArithmeticRightShift = "tosa.arithmetic_right_shift" => (a: INTS, b: INTS) -> (output: INTS) [round: BOOL_ATTR]
        { parse: parse, print: print, verify: verify, traits: PURE }
    LogicalAnd = "tosa.logical_and", LogicalOr = "tosa.logical_or", LogicalXor = "tosa.logical_xor"
        => (a: BOOLS, b: BOOLS) -> (output: BOOLS) [] { parse: parse, print: print, verify: verify, traits: PURE }
    Equal = "tosa.equal", Greater = "tosa.greater", GreaterEqual = "tosa.greater_equal"
        => (a: DATA, b: DATA) -> (output: BOOLS) [] { parse: parse, print: print, verify: verify, traits: PURE }
    Select = "tosa.select" => (condition: BOOLS, a: DATA, b: DATA) -> (output: DATA) [] { parse: parse, print: print, verify: verify, traits: PURE }
    /// Looks an i8 up among 256 entries, or interpolates an i16 among 513.
    Table = "tosa.table" => (input: INTS, table: INTS) -> (output: INTS) [] { parse: parse, print: print, verify: verify, traits: PURE }
    /// Multiplies by a fixed-point scale, moves the zero point, and saturates.
    Rescale = "tosa.rescale" => (input: INTS, multiplier: INTS, shift: INTS, input_zp: INTS, output_zp: INTS) -> (output: INTS)
        [scale32: BOOL_ATTR, rounding_mode: ROUNDING, per_channel: BOOL_ATTR, input_unsigned: BOOL_ATTR, output_unsigned: BOOL_ATTR]
        { parse: parse, print: print, verify: verify, traits: PURE }
    /// The multiplication of `tosa.rescale` alone.
    ApplyScale = "tosa.apply_scale" => (value: FIXED_INT_LIKE, multiplier: FIXED_INT_LIKE, shift: FIXED_INT_LIKE) -> (output: FIXED_INT_LIKE)
        [rounding_mode: ROUNDING] { parse: parse, print: print, verify: verify, traits: PURE }

    ReduceAll = "tosa.reduce_all", ReduceAny = "tosa.reduce_any" => (input: BOOLS) -> (output: BOOLS) [axis: I32]
        { parse: parse, print: print, verify: verify, traits: PURE }
    ReduceMax = "tosa.reduce_max", ReduceMin = "tosa.reduce_min" => (input: DATA) -> (output: DATA) [axis: I32, nan_mode? NAN_MODE]
        { parse: parse, print: print, verify: verify, traits: PURE }
    ReduceProduct = "tosa.reduce_product", ReduceSum = "tosa.reduce_sum", Reverse = "tosa.reverse" => (input: DATA) -> (output: DATA) [axis: I32]
        { parse: parse, print: print, verify: verify, traits: PURE }

    Concat = "tosa.concat" => (inputs* DATA) -> (output: DATA) [axis: I32] { parse: parse, print: print, verify: verify, traits: PURE }
    Pad = "tosa.pad" => (input: DATA, padding: SHAPE, value: DATA) -> (output: DATA) [] { parse: parse, print: print, verify: verify, traits: PURE }
    /// One size may be -1, which stands for the rest.
    Reshape = "tosa.reshape",
    Tile = "tosa.tile" => (input: DATA, shape: SHAPE) -> (output: DATA) [] { parse: parse, print: print, verify: verify, traits: NO_EFFECT }
    Slice = "tosa.slice" => (input: DATA, start: SHAPE, size: SHAPE) -> (output: DATA) [] { parse: parse, print: print, verify: verify, traits: NO_EFFECT }
    Transpose = "tosa.transpose" => (input: DATA) -> (output: DATA) [perms: I32S] { parse: parse, print: print, verify: verify, traits: PURE }
    Gather = "tosa.gather" => (values: DATA, indices: INTS) -> (output: DATA) [] { parse: parse, print: print, verify: verify, traits: NO_EFFECT }
    Scatter = "tosa.scatter" => (values: DATA, indices: INTS, input: DATA) -> (output: DATA) [] { parse: parse, print: print, verify: verify, traits: NO_EFFECT }
    Resize = "tosa.resize" => (input: DATA, scale: SHAPE, offset: SHAPE, border: SHAPE) -> (output: DATA) [mode: RESIZE_MODE]
        { parse: parse, print: print, verify: verify, traits: PURE }
    Const = "tosa.const" => () -> (output: DATA) [values: ELEMENTS] { parse: parse, verify: verify, traits: PURE }
    /// Means what its maker says, so no program that holds one can be compiled.
    Custom = "tosa.custom" => (inputs* DATA) -> (outputs* DATA) [operator_name: STRING, domain_name: STRING, implementation_attrs: STRING]
        { parse: parse, print: print }

    If = "tosa.cond_if" => (condition: BOOLS, inputs* DATA) -> (outputs* DATA) []
        { regions: &["then", "else"], parse: syntax::parse_if, verify: verify::cond_if, traits: RECURSIVE | SINGLE_BLOCK }
    While = "tosa.while_loop" => (inputs* DATA) -> (outputs* DATA) []
        { regions: &["condition", "body"], parse: syntax::parse_while, verify: verify::while_loop, traits: RECURSIVE | SINGLE_BLOCK }
    Yield = "tosa.yield" => (values* DATA) -> () []
        { syntax: "$values attr-dict (? : type($values) )?", parents: &["tosa.cond_if", "tosa.while_loop"], traits: PURE | TERMINATOR }
    /// A tensor that keeps its value from call to call.
    Variable = "tosa.variable" => () -> () [sym_name: SYMBOL_NAME, var_shape: SIZES, r#type: TYPE, initial_value? ELEMENTS]
        { parse: syntax::parse_variable, verify: verify::variable, traits: SYMBOL }
    VariableRead = "tosa.variable_read" => () -> (output: DATA) [name: SYMBOL_NAME]
        { syntax: "$name attr-dict : type($output)", verify_symbols: verify::access }
    VariableWrite = "tosa.variable_write" => (input: DATA) -> () [name: SYMBOL_NAME]
        { syntax: "$name attr-dict , $input : type($input)", verify_symbols: verify::access }

    ConstShape = "tosa.const_shape" => () -> (output: SHAPE) [values: SIZES] { parse: parse, print: print, verify: verify::shape_op, traits: PURE }
    /// The size of one axis, as a shape.
    Dim = "tosa.dim" => (input: DATA) -> (output: SHAPE) [axis: I32] { parse: parse, print: print, verify: verify::shape_op, traits: PURE }
    AddShape = "tosa.add_shape", SubShape = "tosa.sub_shape", MulShape = "tosa.mul_shape", DivCeilShape = "tosa.div_ceil_shape",
    DivFloorShape = "tosa.div_floor_shape", ModShape = "tosa.mod_shape", MaxShape = "tosa.max_shape", MinShape = "tosa.min_shape"
        => (a: same("output"), b: same("output")) -> (output: SHAPE) [] { parse: parse, print: print, traits: NO_EFFECT }
    Exp2Shape = "tosa.exp2_shape", Log2CeilShape = "tosa.log2_ceil_shape", Log2FloorShape = "tosa.log2_floor_shape"
        => (input: same("output")) -> (output: SHAPE) [] { parse: parse, print: print, traits: NO_EFFECT }
    ConcatShape = "tosa.concat_shape" => (inputs* SHAPE) -> (output: SHAPE) [] { parse: parse, print: print, verify: verify::shape_op, traits: PURE }
    SliceShape = "tosa.slice_shape" => (input: SHAPE, start: INTS, size: INTS) -> (output: SHAPE) []
        { parse: parse, print: print, verify: verify::shape_op, traits: NO_EFFECT }
}

pub(crate) fn register(registry: &mut Registry) {
    static TYPES: [&Schema; 1] = [&SHAPE_TYPE];
    registry.add(Dialect { structured_types: &TYPES, ..Dialect::new("tosa", Tosa::defs()) });
    upgrade::register(registry);
}

/// How many sizes a `!tosa.shape` holds.
pub fn shape_length(ty: Type) -> Option<usize> {
    usize::try_from(SHAPE_TYPE.of_type(ty)?.required("rank").as_i64()?).ok()
}

/// The sizes, if a `tosa.const_shape` gives them.
pub fn constant_shape(ir: &Ir, shape: Value) -> Option<Vec<i64>> {
    let sizes = ir.attr(ConstShape::defining(ir, shape)?.0, "values")?.to_ints()?;
    (Some(sizes.len()) == shape_length(ir.ty(shape))).then_some(sizes)
}

/// The elements of a constant tensor, of this dialect or of `arith`.
pub fn constant_elements(ir: &Ir, tensor: Value) -> Option<Attr> {
    let own = Const::defining(ir, tensor).and_then(|constant| ir.attr(constant.0, "values"));
    own.or_else(|| ir.constant(tensor)).filter(|attr| attr.as_dense().is_some_and(|dense| dense.has_data()))
}

/// A boolean attribute; false if it is absent.
pub fn flag(ir: &Ir, op: Op, name: &str) -> bool {
    ir.attr(op, name).and_then(Attr::as_bool) == Some(true)
}

/// Whether one of the op's enumerations has this case.
pub fn has_mode(ir: &Ir, op: Op, name: &str, case: &str) -> bool {
    ir.attr(op, name).is_some_and(|mode| mode.has_flag(case))
}

/// An attribute that is an array of integers; empty if it is absent.
pub fn ints(ir: &Ir, op: Op, name: &str) -> &'static [i64] {
    ir.attr(op, name).map_or(&[], Attr::ints)
}

/// Beyond any rank, if it is negative.
pub fn axis(ir: &Ir, op: Op) -> usize {
    ir.attr(op, "axis").and_then(Attr::as_i64).and_then(|axis| usize::try_from(axis).ok()).unwrap_or(usize::MAX)
}

impl Variable {
    pub fn value_type(self, ir: &Ir) -> Type {
        let sizes = self.var_shape(ir).to_ints().expect("its rule checks this");
        let shape: Vec<i64> = sizes.into_iter().map(|size| if size < 0 { mlirc_ir::DYNAMIC } else { size }).collect();
        Type::tensor(&shape, self.r#type(ir).as_type().expect("its rule checks this"))
    }

    /// The variable that a read or a write names.
    pub fn accessed_by(ir: &Ir, op: Op, symbols: &Symbols) -> Option<Variable> {
        Variable::of(ir, symbols.resolve(ir, op, Attr::symbol(ir.attr(op, "name")?.as_str()?))?)
    }
}
