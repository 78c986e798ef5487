//! The `shape` dialect: arithmetic on shapes, and constraints that guard regions.

use mlirc_ir::constraint::*;
use mlirc_ir::traits::{
    FUNCTION, GRAPH, ISOLATED, NO_EFFECT, PURE, RECURSIVE, RETURN_LIKE, SINGLE_BLOCK, SYMBOL, SYMBOL_TABLE, TERMINATOR,
};
use mlirc_ir::{
    Attr, Choice, Dense, Dialect, Ir, Op, Parsed, Parser, Point, Printer, RegionBranch, Registry, Result, Selector,
    Type, check, ops,
};

use crate::func::{self, FUNCTION_TYPE, YIELD_SYNTAX};

pub fn shape_type() -> Type {
    Type::named("shape.shape", &[])
}

pub fn size_type() -> Type {
    Type::named("shape.size", &[])
}

pub fn witness_type() -> Type {
    Type::named("shape.witness", &[])
}

pub fn value_shape_type() -> Type {
    Type::named("shape.value_shape", &[])
}

fn is_extents(ty: Type) -> bool {
    ty.is_tensor() && ty.rank() == 1 && ty.element().is_index()
}

fn is_shape(ty: Type) -> bool {
    ty == shape_type() || is_extents(ty)
}

fn is_size(ty: Type) -> bool {
    ty == size_type() || ty.is_index()
}

const SHAPE: TypeRule = TypeRule::Is(is_shape, "a !shape.shape or a 1-D tensor of indices");
const SIZE: TypeRule = TypeRule::Is(is_size, "a !shape.size or an index");
const EITHER: TypeRule = TypeRule::Is(|ty| is_shape(ty) || is_size(ty), "a shape or a size");
const VALUE: TypeRule =
    TypeRule::Is(|ty| ty.is_shaped() || ty == value_shape_type(), "a shaped value or a !shape.value_shape");
const WITNESS: TypeRule = TypeRule::Exactly(witness_type);
const INDICES: AttrRule =
    AttrRule::Is(|attr| attr.ty().is_some_and(is_extents) && attr.to_ints().is_some(), "a list of indices");

const UNARY: &str = "$input attr-dict : type($input) -> type($result)";
const BINARY: &str = "$lhs , $rhs attr-dict : type($lhs) , type($rhs) -> type($result)";
const COMBINE: &str = "$shapes attr-dict : type($shapes) -> type($result)";
const COMPARE: &str = "$shapes attr-dict : type($shapes)";
const RETURNS: u32 = PURE | TERMINATOR | RETURN_LIKE;

ops! {
    Shape;
    Add = "shape.add", Mul = "shape.mul",
    /// The quotient, rounded down.
    Div = "shape.div" => (lhs: SIZE, rhs: SIZE) -> (result: SIZE) [] { syntax: BINARY, verify: verify_keeps_errors, traits: NO_EFFECT }
    /// Of two sizes, or of each extent of two shapes.
    Max = "shape.max",
    /// Of two sizes, or of each extent of two shapes.
    Min = "shape.min" => (lhs: EITHER, rhs: EITHER) -> (result: EITHER) [] { syntax: BINARY, verify: verify_one_kind, traits: PURE }
    /// Either operand; it is an error if they differ.
    Meet = "shape.meet" => (lhs: EITHER, rhs: EITHER) -> (result: EITHER) [error? STRING] {
        syntax: "$lhs , $rhs (? , error = $error )? attr-dict : type($lhs) , type($rhs) -> type($result)", verify: verify_one_kind,
    }
    /// The shape to which all the operands broadcast.
    Broadcast = "shape.broadcast" => (shapes* SHAPE) -> (result: SHAPE) [error? STRING] { syntax: COMBINE, verify: verify_keeps_errors, traits: PURE }
    /// Any one of several equal shapes.
    AnyOf = "shape.any" => (shapes* SHAPE) -> (result: SHAPE) [] { syntax: COMBINE, verify: |ir, op| at_least(ir, op, 1), traits: PURE }
    ConstShape = "shape.const_shape" => () -> (result: SHAPE) [shape: INDICES]
        { parse: parse_const_shape, print: print_const_shape, verify: verify_const_shape, traits: PURE }
    ConstSize = "shape.const_size" => () -> (result: TypeRule::Exactly(size_type)) [value: INDEX_ATTR] { syntax: "$value attr-dict", traits: PURE }
    ShapeEq = "shape.shape_eq", IsBroadcastable = "shape.is_broadcastable" => (shapes* SHAPE) -> (result: BOOL) [] { syntax: COMPARE, traits: PURE }
    FromExtents = "shape.from_extents" => (extents* SIZE) -> (result: TypeRule::Exactly(shape_type)) []
        { syntax: "$extents attr-dict : type($extents)", traits: PURE }
    FromExtentTensor = "shape.from_extent_tensor" => (input: TypeRule::Is(is_extents, "a 1-D tensor of indices")) -> (result: TypeRule::Exactly(shape_type)) []
        { syntax: "$input attr-dict : type($input)", traits: PURE }
    ToExtentTensor = "shape.to_extent_tensor" => (input: SHAPE) -> (result: TypeRule::Is(|ty| ty.is_tensor() && ty.element().is_index(), "a tensor of indices")) []
        { syntax: UNARY, traits: PURE }
    Rank = "shape.rank", NumElements = "shape.num_elements" => (input: SHAPE) -> (result: SIZE) [] { syntax: UNARY, verify: verify_keeps_errors, traits: PURE }
    /// The size of one dimension of a value.
    Dim = "shape.dim" => (lhs: SHAPED, rhs: SIZE) -> (result: SIZE) [] { syntax: BINARY, traits: NO_EFFECT }
    /// One extent of a shape.
    GetExtent = "shape.get_extent" => (lhs: SHAPE, rhs: SIZE) -> (result: SIZE) [] { syntax: BINARY, verify: verify_keeps_errors, traits: NO_EFFECT }
    IndexToSize = "shape.index_to_size" => (input: INDEX) -> (result: TypeRule::Exactly(size_type)) [] { syntax: "$input attr-dict", traits: PURE }
    SizeToIndex = "shape.size_to_index" => (input: SIZE) -> (result: INDEX) [] { syntax: "$input attr-dict : type($input)", traits: PURE }
    /// Folds its region over the extents of a shape.
    Reduce = "shape.reduce" => (shape: SHAPE, initial* ANY) -> (results* same("initial")) [] {
        regions: &["body"], terminator: Yield::def, verify: verify_reduce, traits: RECURSIVE | SINGLE_BLOCK,
        syntax: "( $shape (? , $initial )? ) : type($shape) arrow($results) $body attr-dict",
    }
    Yield = "shape.yield" => (values* ANY) -> () [] { syntax: YIELD_SYNTAX, parents: &["shape.reduce", "shape.function_library"], traits: RETURNS }
    ShapeOf = "shape.shape_of" => (input: VALUE) -> (result: SHAPE) [] { syntax: UNARY, verify: verify_keeps_errors, traits: PURE }
    ValueOf = "shape.value_of" => (input: TypeRule::Exactly(value_shape_type)) -> (result: SHAPED) [] { syntax: "$input attr-dict : type($result)", traits: PURE }
    /// The shape whose extents are the elements of a tensor.
    ValueAsShape = "shape.value_as_shape" => (input: TypeRule::Is(
        |ty| ty == value_shape_type() || (ty.is_tensor() && ty.rank() == 1 && ty.element().is_int_or_index()), "a 1-D tensor of integers",
    )) -> (result: SHAPE) [] { syntax: UNARY, traits: PURE }
    /// A value paired with its shape.
    WithShape = "shape.with_shape" => (value: VALUE, shape: SHAPE) -> (result: TypeRule::Exactly(value_shape_type)) []
        { syntax: "$value , $shape attr-dict : type($value) , type($shape)", traits: PURE }
    /// Prints its operand, and passes it on.
    DebugPrint = "shape.debug_print" => (input: EITHER) -> (result: EITHER) [] { verify: verify_one_kind }
    /// The extents before a position, and the rest. A negative position counts from the end.
    SplitAt = "shape.split_at" => (input: SHAPE, position: SIZE) -> (head: SHAPE, tail: SHAPE) [] { traits: NO_EFFECT }
    Concat = "shape.concat" => (lhs: SHAPE, rhs: SHAPE) -> (result: SHAPE) [] { syntax: BINARY, traits: PURE }
    AssumingAll = "shape.assuming_all" => (inputs* WITNESS) -> (result: WITNESS) []
        { syntax: "$inputs attr-dict", verify: |ir, op| at_least(ir, op, 1), traits: PURE }
    /// Runs its region once the constraint has passed.
    Assuming = "shape.assuming" => (witness: WITNESS) -> (results* ANY) [] {
        regions: &["body"], terminator: AssumingYield::def, region_branch: &RUNS_ONCE, traits: RECURSIVE | SINGLE_BLOCK,
        syntax: "$witness (? -> ( type($results) ) )? $body attr-dict", parse: parse_assuming,
        verify: |ir, op| { check!(ir, op, ir.entry(ir.region(op, 0)).is_some(), "needs a body"); Ok(()) },
    }
    AssumingYield = "shape.assuming_yield" => (values* ANY) -> () [] { syntax: YIELD_SYNTAX, parents: &["shape.assuming"], traits: RETURNS }
    /// Raises an error with code -1 unless the shapes broadcast.
    CstrBroadcastable = "shape.cstr_broadcastable" => (shapes* SHAPE) -> (result: WITNESS) [] { syntax: COMPARE, verify: |ir, op| at_least(ir, op, 2) }
    /// Raises an error with code -1 unless the shapes are equal.
    CstrEq = "shape.cstr_eq" => (shapes* SHAPE) -> (result: WITNESS) [] { syntax: COMPARE }
    /// Raises an error with code -1 unless the condition holds.
    CstrRequire = "shape.cstr_require" => (condition: BOOL) -> (result: WITNESS) [msg: STRING] { syntax: "$condition , $msg attr-dict" }
    /// A constraint whose outcome is known. One that fails raises its error where it is assumed.
    ConstWitness = "shape.const_witness" => () -> (result: WITNESS) [passing: BOOL_ATTR] { syntax: "$passing attr-dict", traits: PURE }
    /// Shape functions for upstream's shape inference. It cannot be built.
    FunctionLibrary = "shape.function_library" => () -> () [sym_name: SYMBOL_NAME, sym_visibility? VISIBILITY, mapping: ATTR] {
        regions: &["body"], syntax: "$sym_name attr-dict-with-keyword $body mapping $mapping", traits: SYMBOL | SYMBOL_TABLE | ISOLATED | GRAPH | SINGLE_BLOCK,
    }
    /// A function on shapes.
    Func = "shape.func" => () -> () [sym_name: SYMBOL_NAME, function_type: FUNCTION_TYPE, sym_visibility? VISIBILITY, arg_attrs? DICTS, res_attrs? DICTS] {
        regions: &["body"], parse: func::parse_function, print: func::print_function, verify: func::verify_function, traits: FUNCTION | ISOLATED | SYMBOL,
    }
    Return = "shape.return" => (values* ANY) -> () [] { syntax: YIELD_SYNTAX, parents: &["shape.func"], verify: crate::ml_program::verify_return, traits: RETURNS }
}

pub(crate) fn register(registry: &mut Registry) {
    let types = &[("shape.shape", 0), ("shape.size", 0), ("shape.witness", 0), ("shape.value_shape", 0)];
    registry.add(Dialect { types, ..Dialect::new("shape", Shape::defs()) });
}

static RUNS_ONCE: RegionBranch = RegionBranch {
    successors: |_, _, from| vec![if from == Point::Parent { Point::Region(0) } else { Point::Parent }],
    entry_operands: |_, _, _| 0..0,
    produced: |_, _, _| 0,
    choose: Some(|_, _, _, _| Choice { selector: Selector::Always, produced: Vec::new() }),
};

fn parse_assuming(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "$witness arrow($results) $body attr-dict")
}

fn parse_const_shape(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "attr-dict")?;
    let extents = parser.list("[", "]", Parser::integer)?;
    parsed.set_attr(
        "shape",
        Attr::dense(Dense::from_ints(Type::tensor(&[extents.len() as i64], Type::index()), &extents)),
    );
    parser.syntax(parsed, ": type($result)")
}

fn print_const_shape(printer: &mut Printer<'_>, op: Op) {
    printer.elide(&["shape"]);
    printer.syntax(op, "attr-dict");
    printer.word(format!("{:?}", ConstShape(op).shape(printer.ir).to_ints().unwrap_or_default()));
    printer.syntax(op, ": type($result)");
}

fn verify_const_shape(ir: &Ir, op: Op) -> Result {
    let ty = ir.ty(ir.result(op));
    let fits = !ty.is_tensor() || ConstShape(op).shape(ir).ty().is_some_and(|own| own.shape_is_compatible(ty));
    check!(ir, op, fits, "has another number of extents than {ty}");
    Ok(())
}

fn at_least(ir: &Ir, op: Op, count: usize) -> Result {
    check!(ir, op, ir.operands(op).len() >= count, "needs at least {count} operands");
    Ok(())
}

/// Only the dialect's own types can hold an error, so an op that takes one must give one.
fn verify_keeps_errors(ir: &Ir, op: Op) -> Result {
    let holds_errors = |ty: &Type| [shape_type(), size_type(), value_shape_type()].contains(ty);
    let keeps = !ir.types(ir.operands(op)).iter().any(holds_errors) || holds_errors(&ir.ty(ir.result(op)));
    check!(ir, op, keeps, "has an operand that can hold an error, so its result must be a !shape.shape or !shape.size");
    Ok(())
}

fn verify_one_kind(ir: &Ir, op: Op) -> Result {
    let sized = is_size(ir.ty(ir.result(op)));
    check!(ir, op, ir.operands(op).iter().all(|&value| is_size(ir.ty(value)) == sized), "cannot mix shapes and sizes");
    Ok(())
}

fn verify_reduce(ir: &Ir, op: Op) -> Result {
    let extent = if ir.ty(Reduce(op).shape(ir)) == shape_type() { size_type() } else { Type::index() };
    let (results, body) = (ir.result_types(op), ir.entry(ir.region(op, 0)));
    let wanted = [&[Type::index(), extent], &results[..]].concat();
    check!(ir, op, body.is_some_and(|body| ir.types(ir.args(body)) == wanted), "region must take {wanted:?}");
    let end = ir.terminator(ir.body(op));
    check!(ir, end, ir.types(ir.operands(end)) == results, "must yield {results:?}");
    Ok(())
}
