//! CHLO: the ops that JAX and TensorFlow write beside StableHLO's, and that XLA expands into them.

use mlirc_ir::constraint::*;
use mlirc_ir::schema::{Kind, Schema, optional};
use mlirc_ir::traits::{NO_EFFECT, PURE, RECURSIVE, SINGLE_BLOCK};
use mlirc_ir::{Attr, DYNAMIC, Dialect, Ir, Op, Parsed, Parser, Registry, Result, Type, check, ensure, ops};

use crate::stablehlo::attributes::{COMPARISON_TYPES, Contraction, DIRECTIONS, DotDims, Keywords, dim, dims};
use crate::stablehlo::{BOOLS, FLOATS, INEXACT, INTEGERS, NUMBERS, Return};
use crate::views::may_equal;

const UNARY: &str = "$operand attr-dict : type($operand) -> type($result)";
const BINARY: &str = "$lhs , $rhs attr-dict : type($lhs) , type($rhs) -> type($result)";
const BROADCASTING: &str = "$lhs , $rhs attr-dict : signature($operands,$results)";
const SCAN: &str = "( $inputs ) inits ( $inits ) dimension = $dimension attr-dict-with-keyword $body :";

const DIRECTION: AttrRule = AttrRule::Is(|attr| is_one_of(attr, &DIRECTIONS), "#chlo<comparison_direction ...>");
const COMPARISON: AttrRule = AttrRule::Is(|attr| is_one_of(attr, &COMPARISON_TYPES), "#chlo<comparison_type ...>");
const ELEMENTS: AttrRule = AttrRule::Is(|attr| attr.as_dense().is_some(), "dense elements");
const RAGGED_DIMS: AttrRule = AttrRule::Is(|attr| RAGGED.of_attr(attr).is_some(), "#chlo.ragged_dot<...>");

ops! {
    Chlo;
    Acos = "chlo.acos", Acosh = "chlo.acosh", Asin = "chlo.asin", Asinh = "chlo.asinh", Atan = "chlo.atan",
    Atanh = "chlo.atanh", Conj = "chlo.conj", Cosh = "chlo.cosh", Sinh = "chlo.sinh", Tan = "chlo.tan"
        => (operand: INEXACT) -> (result: INEXACT) [] { syntax: UNARY, verify: verify_elementwise, traits: PURE }
    Square = "chlo.square" => (operand: NUMBERS) -> (result: NUMBERS) [] { syntax: UNARY, verify: verify_elementwise, traits: PURE }
    BesselI1e = "chlo.bessel_i1e", Digamma = "chlo.digamma", Erf = "chlo.erf", Erfc = "chlo.erfc",
    ErfInv = "chlo.erf_inv", Lgamma = "chlo.lgamma"
        => (operand: FLOATS) -> (result: FLOATS) [] { syntax: UNARY, verify: verify_elementwise, traits: PURE }
    IsInf = "chlo.is_inf", IsNegInf = "chlo.is_neg_inf", IsPosInf = "chlo.is_pos_inf"
        => (operand: FLOATS) -> (result: BOOLS) [] { syntax: UNARY, verify: verify_elementwise, traits: PURE }
    NextAfter = "chlo.next_after", Polygamma = "chlo.polygamma", Zeta = "chlo.zeta"
        => (lhs: FLOATS, rhs: FLOATS) -> (result: FLOATS) [] { syntax: BINARY, verify: verify_elementwise, traits: PURE }
    /// The upper half of the product.
    MulHi = "chlo.mulhi" => (lhs: INTEGERS, rhs: INTEGERS) -> (result: INTEGERS) []
        { syntax: BINARY, verify: verify_elementwise, traits: PURE }

    BroadcastAdd = "chlo.broadcast_add", BroadcastSubtract = "chlo.broadcast_subtract",
    BroadcastMultiply = "chlo.broadcast_multiply", BroadcastDivide = "chlo.broadcast_divide",
    BroadcastRemainder = "chlo.broadcast_remainder", BroadcastPower = "chlo.broadcast_power",
    BroadcastMaximum = "chlo.broadcast_maximum", BroadcastMinimum = "chlo.broadcast_minimum"
        => (lhs: NUMBERS, rhs: NUMBERS) -> (result: NUMBERS) [broadcast_dimensions? I64S]
        { syntax: BROADCASTING, verify: verify_broadcast, traits: NO_EFFECT }
    BroadcastAnd = "chlo.broadcast_and", BroadcastOr = "chlo.broadcast_or", BroadcastXor = "chlo.broadcast_xor",
    BroadcastShiftLeft = "chlo.broadcast_shift_left", BroadcastShiftRightArithmetic = "chlo.broadcast_shift_right_arithmetic",
    BroadcastShiftRightLogical = "chlo.broadcast_shift_right_logical"
        => (lhs: INTEGERS, rhs: INTEGERS) -> (result: INTEGERS) [broadcast_dimensions? I64S]
        { syntax: BROADCASTING, verify: verify_broadcast, traits: NO_EFFECT }
    BroadcastAtan2 = "chlo.broadcast_atan2" => (lhs: INEXACT, rhs: INEXACT) -> (result: INEXACT) [broadcast_dimensions? I64S]
        { syntax: BROADCASTING, verify: verify_broadcast, traits: NO_EFFECT }
    BroadcastComplex = "chlo.broadcast_complex", BroadcastNextAfter = "chlo.broadcast_next_after",
    BroadcastPolygamma = "chlo.broadcast_polygamma", BroadcastZeta = "chlo.broadcast_zeta"
        => (lhs: FLOATS, rhs: FLOATS) -> (result: INEXACT) [broadcast_dimensions? I64S]
        { syntax: BROADCASTING, verify: verify_broadcast, traits: NO_EFFECT }
    BroadcastCompare = "chlo.broadcast_compare" => (lhs: NUMBERS, rhs: NUMBERS) -> (result: BOOLS)
        [broadcast_dimensions? I64S, comparison_direction: DIRECTION, compare_type? COMPARISON]
        { syntax: BROADCASTING, verify: verify_broadcast, traits: NO_EFFECT }
    BroadcastSelect = "chlo.broadcast_select" => (pred: BOOLS, on_true: NUMBERS, on_false: NUMBERS) -> (result: NUMBERS) []
        { syntax: "$pred , $on_true , $on_false attr-dict : signature($operands,$results)", verify: verify_broadcast, traits: NO_EFFECT }

    Constant = "chlo.constant" => () -> (result: TypeRule::From("value", Some)) [value: ELEMENTS] { syntax: "attr-dict $value", traits: PURE }
    /// A tensor of the operand's shape, with `value` in every element.
    ConstantLike = "chlo.constant_like" => (operand: NUMBERS) -> (result: NUMBERS) [value: ATTR] { verify: verify_constant_like, traits: PURE }
    /// The largest elements along the last dimension, in IEEE's total order, and their positions. A tie goes to the lower one.
    TopK = "chlo.top_k" => (operand: NUMBERS) -> (values: NUMBERS, indices: INTEGERS) [k: I64]
        { syntax: "( $operand , k = $k ) attr-dict : type($operand) -> ( type($values) , type($indices) )", verify: verify_top_k, traits: NO_EFFECT }
    /// A dot product in which one dimension of `lhs` is cut into groups of the given sizes.
    RaggedDot = "chlo.ragged_dot" => (lhs: NUMBERS, rhs: NUMBERS, group_sizes: INTEGERS) -> (result: NUMBERS)
        [ragged_dot_dimension_numbers: RAGGED_DIMS, precision_config? ARRAY] { verify: verify_ragged_dot, traits: NO_EFFECT }
    /// Runs the body on each slice of the inputs and on what it carries. The results are its outputs, stacked, and what it carries last.
    Scan = "chlo.scan" => (inputs* NUMBERS, inits* NUMBERS) -> (results* NUMBERS)
        [dimension: I64, scan_dim_size? I64, is_reverse? BOOL_ATTR, is_associative? BOOL_ATTR, resultSegmentSizes? I32S]
        { regions: &["body"], terminator: Return::def, parse: parse_scan, verify: verify_scan, traits: RECURSIVE | SINGLE_BLOCK }
}

const DIMS: Kind = Kind::List(&Kind::Number(Type::i64));
static RAGGED: Schema = Schema {
    name: "chlo.ragged_dot",
    parameters: &[
        optional("lhs_batching_dimensions", DIMS),
        optional("rhs_batching_dimensions", DIMS),
        optional("lhs_contracting_dimensions", DIMS),
        optional("rhs_contracting_dimensions", DIMS),
        optional("lhs_ragged_dimensions", DIMS),
        optional("rhs_group_dimensions", DIMS),
    ],
    syntax: "< struct >",
};
static SCHEMAS: &[&Schema] = &[&RAGGED];

pub(crate) fn register(registry: &mut Registry) {
    registry.add(Dialect {
        attributes: SCHEMAS,
        parse_attr: Some(|parser, name| parser.opaque_attr(name)),
        ..Dialect::new("chlo", Chlo::defs())
    });
}

/// The last word of a `#chlo<kind KEYWORD>`.
pub fn keyword(attr: Attr) -> Option<&'static str> {
    attr.dialect_body("chlo")?.split_whitespace().last()
}

fn is_one_of(attr: Attr, keywords: &Keywords) -> bool {
    let words: Vec<&str> = attr.dialect_body("chlo").unwrap_or_default().split_whitespace().collect();
    matches!(words[..], [kind, word] if kind == keywords.kind && keywords.cases.contains(&word))
}

fn require_result(ir: &Ir, op: Op, number: usize, wanted: Type) -> Result {
    let found = ir.ty(ir.results(op)[number]);
    let fits = found.element() == wanted.element() && found.shape_is_compatible(wanted);
    check!(ir, op, fits, "result must be {wanted}, but is {found}");
    Ok(())
}

/// The element type of the result, if the operands but for a condition have one type.
fn result_element(ir: &Ir, op: Op) -> Result<Type> {
    let kind = Chlo::of(ir, op);
    let types = ir.types(&ir.operands(op)[usize::from(kind == Some(Chlo::BroadcastSelect))..]);
    let element = types[0].element();
    check!(ir, op, types.iter().all(|ty| ty.element() == element), "needs operands of one element type");
    Ok(match kind {
        Some(Chlo::IsInf | Chlo::IsNegInf | Chlo::IsPosInf | Chlo::BroadcastCompare) => Type::i1(),
        Some(Chlo::BroadcastComplex) => Type::complex(element),
        _ => element,
    })
}

fn verify_elementwise(ir: &Ir, op: Op) -> Result {
    let (element, types) = (result_element(ir, op)?, ir.types(ir.operands(op)));
    check!(ir, op, types.iter().all(|ty| ty.shape_is_compatible(types[0])), "needs operands of one shape");
    types.iter().try_for_each(|ty| require_result(ir, op, 0, ty.with_element(element)))
}

/// For an operand of a broadcasting op, the dimension of the result that each of its own becomes.
pub fn broadcast_targets(ir: &Ir, op: Op, operand: usize) -> Vec<usize> {
    let (own, rank) = (ir.ty(ir.operand(op, operand)).rank(), ir.ty(ir.result(op)).rank());
    ir.attr(op, "broadcast_dimensions").filter(|_| own < rank).map_or_else(|| (rank - own..rank).collect(), dims)
}

fn verify_broadcast(ir: &Ir, op: Op) -> Result {
    let types = ir.types(ir.operands(op));
    let rank = types.iter().map(|ty| ty.rank()).max().unwrap_or(0);
    check!(ir, op, ir.ty(ir.result(op)).rank() == rank, "needs a result of rank {rank}");
    let is_complex_remainder = BroadcastRemainder::of(ir, op).is_some() && types[0].element().is_complex();
    check!(ir, op, !is_complex_remainder, "is not defined for complex numbers");
    let mut shape = vec![1; rank];
    for (operand, ty) in types.iter().enumerate() {
        let targets = broadcast_targets(ir, op, operand);
        let fits = targets.len() == ty.rank() && are_different_dims(&targets, rank);
        check!(ir, op, fits, "broadcast_dimensions must name a different dimension of the result for each of {ty}");
        for (target, &size) in targets.into_iter().zip(ty.shape()).filter(|pair| *pair.1 != 1) {
            let so_far = shape[target];
            check!(ir, op, so_far == 1 || may_equal(so_far, size), "cannot broadcast the sizes {so_far} and {size}");
            if so_far == 1 || size != DYNAMIC {
                shape[target] = size;
            }
        }
    }
    require_result(ir, op, 0, Type::tensor(&shape, result_element(ir, op)?))
}

fn are_different_dims(dims: &[usize], rank: usize) -> bool {
    dims.iter().enumerate().all(|(at, dim)| *dim < rank && !dims[..at].contains(dim))
}

impl ConstantLike {
    /// The value as a number, or as the two parts of a complex one.
    pub fn number(self, ir: &Ir) -> Option<Attr> {
        let value = self.value(ir);
        let Some(part) = ir.ty(self.result(ir)).element().complex_part() else {
            let is_number = value.as_int().is_some() || value.as_f64().is_some();
            return Some(value).filter(|_| is_number && value.ty() == Some(ir.ty(self.result(ir)).element()));
        };
        // `#complex.number<:f32 1.0, 0.0>`
        let (_, parts) = value.dialect_body("complex.number")?.trim().split_once(' ')?;
        let (re, im) = parts.split_once(',')?;
        let number = |text: &str| Some(Attr::float(text.trim().parse().ok()?, part));
        Some(Attr::array([number(re)?, number(im)?]))
    }
}

fn verify_constant_like(ir: &Ir, op: Op) -> Result {
    let element = ir.ty(ir.result(op)).element();
    check!(ir, op, ConstantLike(op).number(ir).is_some(), "value must be a number of the type {element}");
    require_result(ir, op, 0, ir.ty(ir.operand(op, 0)).with_element(element))
}

fn verify_top_k(ir: &Ir, op: Op) -> Result {
    let (ty, k) = (ir.ty(ir.operand(op, 0)), TopK(op).k(ir).as_i64().unwrap_or(-1));
    let Some((&length, rows)) = ty.shape().split_last() else { return Err(ir.error(op, "needs a rank of 1 or more")) };
    check!(ir, op, !ty.element().is_complex(), "cannot order complex numbers");
    check!(ir, op, k >= 0 && (length == DYNAMIC || k <= length), "k must be from 0 to the last size of {ty}");
    let values = ty.with_shape(&[rows, &[k]].concat());
    require_result(ir, op, 0, values)?;
    require_result(ir, op, 1, values.with_element(Type::i32()))
}

/// A ragged dot as a contraction for each group.
pub struct Ragged {
    /// Its second operand is `rhs` without the dimension of the groups.
    pub contraction: Contraction,
    /// The loop that is cut into groups.
    pub ragged_loop: usize,
    /// The loops that index `group_sizes`, before the group does.
    pub size_loops: Vec<usize>,
    pub groups: Groups,
}

/// Where the groups of a ragged dot have a dimension of their own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Groups {
    /// Each group of rows meets its own slice of `rhs`, along this dimension.
    InRhs(usize),
    /// Each group of terms has its own sum, along the result's first dimension.
    InResult,
    /// A batch is cut, which changes nothing.
    Nowhere,
}

impl RaggedDot {
    pub fn ragged(self, ir: &Ir) -> Result<Ragged> {
        let op = self.0;
        let numbers = RAGGED.of_attr(self.ragged_dot_dimension_numbers(ir)).expect("the table checks it");
        let [lhs_batch, rhs_batch, lhs_summed, rhs_summed, ragged, group] =
            [0, 1, 2, 3, 4, 5].map(|at| numbers.get(RAGGED.parameters[at].name).map_or(Vec::new(), dims));
        let [lhs, rhs, sizes] = [0, 1, 2].map(|number| ir.ty(ir.operand(op, number)).rank());
        let are_valid = are_different_dims(&[&lhs_batch[..], &lhs_summed].concat(), lhs)
            && are_different_dims(&[&rhs_batch[..], &rhs_summed, &group].concat(), rhs)
            && (lhs_batch.len(), lhs_summed.len()) == (rhs_batch.len(), rhs_summed.len());
        check!(ir, op, are_valid, "needs pairs of dimensions that its operands have, with none repeated");
        check!(ir, op, ragged.len() == 1 && ragged[0] < lhs, "needs one ragged dimension, below the rank of lhs");
        let ragged = ragged[0];
        let (groups, before): (Groups, Vec<usize>) = match group[..] {
            [] if lhs_batch.contains(&ragged) => (Groups::Nowhere, lhs_batch.clone()),
            [] if lhs_summed.contains(&ragged) => (Groups::InResult, [&lhs_batch[..], &lhs_summed].concat()),
            [group] if !lhs_batch.contains(&ragged) && !lhs_summed.contains(&ragged) => {
                let free = (0..lhs).filter(|dim| !lhs_batch.contains(dim) && !lhs_summed.contains(dim));
                (Groups::InRhs(group), lhs_batch.iter().copied().chain(free).collect())
            }
            _ => return Err(ir.error(op, "needs one group dimension if the ragged one is free, and else none")),
        };
        let ungrouped =
            |dims: Vec<usize>| dims.iter().map(|dim| dim - usize::from(group.iter().any(|own| own < dim))).collect();
        let dot =
            DotDims { batch: [lhs_batch, ungrouped(rhs_batch)], contracting: [lhs_summed, ungrouped(rhs_summed)] };
        let contraction = dot.contraction([lhs, rhs - group.len()]);
        let loops = &contraction.operands[0];
        let size_loops: Vec<usize> =
            before.iter().take_while(|&&dim| sizes != 1 && dim != ragged).map(|&dim| loops[dim]).collect();
        check!(ir, op, sizes == size_loops.len() + 1, "needs group sizes of rank 1 or {}", size_loops.len() + 1);
        Ok(Ragged { ragged_loop: loops[ragged], size_loops, contraction, groups })
    }
}

fn verify_ragged_dot(ir: &Ir, op: Op) -> Result {
    let ragged = RaggedDot(op).ragged(ir)?;
    let [lhs, mut rhs, mut sizes] = [0, 1, 2].map(|number| ir.ty(ir.operand(op, number)).shape().to_vec());
    let count = sizes.pop().unwrap_or(DYNAMIC);
    if let Groups::InRhs(dim) = ragged.groups {
        check!(ir, op, may_equal(rhs.remove(dim), count), "needs a slice of rhs for each of the {count} groups");
    }
    let mut extents = vec![DYNAMIC; ragged.contraction.loops];
    let loops = ragged.contraction.operands.iter().chain([&ragged.size_loops]).flatten();
    for (&number, size) in loops.zip([lhs, rhs, sizes].concat()) {
        check!(ir, op, may_equal(extents[number], size), "pairs the sizes {} and {size}", extents[number]);
        extents[number] = extents[number].max(size);
    }
    extents.truncate(ragged.contraction.result_rank);
    if ragged.groups == Groups::InResult {
        extents.insert(0, count);
    }
    require_result(ir, op, 0, ir.ty(ir.result(op)).with_shape(&extents))
}

fn parse_scan(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, SCAN)?;
    let (loc, count) = (parser.loc(), parsed.operands("inputs").len());
    let signature = parser.ty()?.as_function().filter(|signature| signature.0.len() >= count);
    ensure!(signature.is_some(), loc, "expected a function type, with a type for each operand");
    let (operands, results) = signature.unwrap_or_default();
    *parsed.types("inputs") = operands[..count].to_vec();
    *parsed.types("inits") = operands[count..].to_vec();
    *parsed.types("results") = results.to_vec();
    Ok(())
}

fn verify_scan(ir: &Ir, op: Op) -> Result {
    let scan = Scan(op);
    let (inputs, carried, results) = (ir.types(&scan.inputs(ir)), ir.types(&scan.inits(ir)), ir.result_types(op));
    check!(ir, op, results.len() >= carried.len(), "needs a result for each initial value");
    let (outputs, last) = results.split_at(results.len() - carried.len());
    let along = dim(scan.dimension(ir));
    check!(ir, op, inputs.iter().chain(outputs).all(|ty| along < ty.rank()), "dimension must be below each rank");
    let stated = scan.scan_dim_size(ir).and_then(Attr::as_i64);
    let lengths: Vec<i64> = inputs.iter().chain(outputs).map(|ty| ty.shape()[along]).chain(stated).collect();
    let length = lengths.iter().copied().max().unwrap_or(DYNAMIC);
    let is_known = length >= 0 || (length == DYNAMIC && !inputs.is_empty());
    check!(ir, op, is_known && lengths.iter().all(|&own| may_equal(own, length)), "needs one length to scan");

    let sliced = |ty: &Type| ty.with_shape(&[&ty.shape()[..along], &ty.shape()[along + 1..]].concat());
    let fit = |found: Vec<Type>, stacked: &[Type]| {
        let wanted: Vec<Type> = stacked.iter().map(sliced).chain(carried.iter().copied()).collect();
        let fits = |(a, b): (&Type, &Type)| a.element() == b.element() && a.shape_is_compatible(*b);
        found.len() == wanted.len() && found.iter().zip(&wanted).all(fits)
    };
    check!(ir, op, fit(last.to_vec(), &[]), "must end its results with the types of its initial values");
    let Some(body) = ir.entry(ir.region(op, 0)) else { return Err(ir.error(op, "needs a body")) };
    check!(ir, op, fit(ir.types(ir.args(body)), &inputs), "body must take a slice of each input, then what it carries");
    let returned = ir.types(ir.operands(ir.terminator(body)));
    check!(ir, op, fit(returned, outputs), "body must give a slice of each output, then what it carries");
    Ok(())
}
