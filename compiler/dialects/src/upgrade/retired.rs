//! Ops that MLIR 22 lacks, and the ops that stand for them.

use mlirc_ir::constraint::*;
use mlirc_ir::{
    AffineMap, Attr, Builder, Ir, Mixed, NewOp, Op, OpDef, Result, Type, Value, check, limits, ops, verify_entry,
};

use crate::arith::FASTMATH;
use crate::vector::{self, VectorBuild};
use crate::{Build, bufferization, linalg};

const LINE: TypeRule = TypeRule::Is(|ty| ty.is_vector() && ty.rank() <= 1, "a vector of rank 0 or 1");

ops! {
    Retired;
    Splat = "vector.splat" => (input: element_of("result")) -> (result: VECTOR) [] { syntax: "$input attr-dict : type($result)" }
    ExtractElement = "vector.extractelement" => (source: LINE, position? INT_OR_INDEX) -> (result: element_of("source")) []
        { syntax: "$source [ (? $position : type($position) )? ] attr-dict : type($source)" }
    InsertElement = "vector.insertelement" => (value: element_of("dest"), dest: LINE, position? INT_OR_INDEX) -> (result: same("dest")) []
        { syntax: "$value , $dest [ (? $position : type($position) )? ] attr-dict : type($dest)" }
    FlatTranspose = "vector.flat_transpose" => (matrix: LINE) -> (result: same("matrix")) [rows: I32, columns: I32]
        { syntax: "$matrix attr-dict : type($matrix) -> type($result)" }
    MatrixMultiply = "vector.matrix_multiply" => (lhs: LINE, rhs: LINE) -> (result: LINE) [lhs_rows: I32, lhs_columns: I32, rhs_columns: I32]
        { syntax: "$lhs , $rhs attr-dict : signature($operands,$results)" }
    TensorStore = "memref.tensor_store" => (tensor: ANY_TENSOR, memref: ANY_MEMREF) -> () [] { syntax: "$tensor , $memref attr-dict : type($memref)" }
    ConvertF = "arith.convertf" => (input: FLOAT_LIKE) -> (result: FLOAT_LIKE) [fastmath? FASTMATH]
        { syntax: "$input (? fastmath $fastmath )? attr-dict : type($input) to type($result)" }
    MatmulTransposeA = "linalg.matmul_transpose_a", MatmulTransposeB = "linalg.matmul_transpose_b",
    BatchMatmulTransposeA = "linalg.batch_matmul_transpose_a", BatchMatmulTransposeB = "linalg.batch_matmul_transpose_b",
    MatmulUnsigned = "linalg.matmul_unsigned", ElemwiseUnary = "linalg.elemwise_unary", ElemwiseBinary = "linalg.elemwise_binary"
        => (inputs* ANY, outputs: SHAPED) -> (results* ANY) [] {
        regions: &["body"], variadic_regions: true,
        syntax: "attr-dict ins ( $inputs : type($inputs) ) outs ( $outputs : type($outputs) ) attr-dict arrow($results)",
    }
}

pub(super) fn rewrite(ir: &mut Ir, op: Op) -> Result {
    let Some(kind) = Retired::of(ir, op) else { return Ok(()) };
    verify_entry(ir, op)?;
    let (operands, types) = (ir.operands(op).to_vec(), ir.result_types(op));
    let b = &mut Builder::before(ir, op);
    let results = match kind {
        Retired::Splat => vec![b.broadcast(operands[0], types[0])],
        Retired::ExtractElement => {
            let (values, statics) = position(b, operands.get(1));
            vec![vector::Extract::build(b, operands[0], &values, types[0], statics).result(b)]
        }
        Retired::InsertElement => {
            let (values, statics) = position(b, operands.get(2));
            vec![vector::Insert::build(b, operands[0], operands[1], &values, types[0], statics).result(b)]
        }
        Retired::FlatTranspose => {
            let [rows, columns] = ["rows", "columns"].map(|name| size(b, op, name));
            check!(
                b,
                op,
                rows > 0 && types[0].shape() == [rows * columns] && rows * columns <= limits::VECTOR_ELEMENTS,
                "needs a vector of {rows} by {columns} elements"
            );
            vec![b.shuffle(
                operands[0],
                operands[0],
                &(0..rows * columns).map(|at| at % columns * rows + at / columns).collect::<Vec<_>>(),
            )]
        }
        Retired::MatrixMultiply => vec![matrix_product(b, op)?],
        Retired::TensorStore => {
            bufferization::Materialize::build(b, operands[0], operands[1], None, None, Some(Attr::unit()));
            Vec::new()
        }
        Retired::ConvertF => {
            check!(b, op, b.ty(operands[0]).with_element(types[0].element()) == types[0], "cannot change the shape");
            vec![b.convert(operands[0], types[0].element(), true)]
        }
        _ => named_op(b, op, kind)?,
    };
    b.replace_op(op, &results);
    Ok(())
}

fn position(b: &mut Builder<'_>, lane: Option<&Value>) -> (Vec<Value>, Attr) {
    Mixed::split(lane.map(|&lane| b.convert(lane, Type::index(), false).into()).as_slice())
}

fn size(ir: &Ir, op: Op, name: &str) -> i64 {
    ir.attr(op, name).and_then(Attr::as_i64).unwrap_or(0)
}

fn maps(loops: usize, dims: &[&[usize]]) -> Attr {
    Attr::array(dims.iter().map(|dims| Attr::map(AffineMap::projection(loops, dims.iter().copied()))))
}

/// The matrices are in column-major order.
fn matrix_product(b: &mut Builder<'_>, op: Op) -> Result<Value> {
    let ([m, k, n], result) =
        (["lhs_rows", "lhs_columns", "rhs_columns"].map(|name| size(b, op, name)), b.ty(b.result(op)));
    check!(b, op, m > 0 && k > 0 && n > 0, "needs positive sizes");
    let [lhs, rhs] = [(0, [k, m]), (1, [n, k])].map(|(at, shape)| {
        let flat = b.operand(op, at);
        b.simple(vector::ShapeCast::def(), &[flat], result.with_shape(&shape))
    });
    let iterators =
        Attr::array(["parallel", "parallel", "reduction"].map(|kind| Attr::dialect("vector.iterator_type", kind)));
    let (ty, maps) = (result.with_shape(&[n, m]), maps(3, &[&[2, 0], &[1, 2], &[1, 0]]));
    let zero = b.zero(ty);
    let product = vector::Contract::build(b, lhs, rhs, zero, ty, maps, iterators, None).result(b);
    Ok(b.simple(vector::ShapeCast::def(), &[product], result))
}

fn named_op(b: &mut Builder<'_>, op: Op, kind: Retired) -> Result<Vec<Value>> {
    let (operands, types, loc) = (b.operands(op).to_vec(), b.types(b.operands(op)), b.loc);
    let (name, attribute, value) = match kind {
        Retired::MatmulTransposeA => ("linalg.matmul", "indexing_maps", maps(3, &[&[2, 0], &[2, 1], &[0, 1]])),
        Retired::MatmulTransposeB => ("linalg.matmul", "indexing_maps", maps(3, &[&[0, 2], &[1, 2], &[0, 1]])),
        Retired::BatchMatmulTransposeA => {
            ("linalg.batch_matmul", "indexing_maps", maps(4, &[&[0, 3, 1], &[0, 3, 2], &[0, 1, 2]]))
        }
        Retired::BatchMatmulTransposeB => {
            ("linalg.batch_matmul", "indexing_maps", maps(4, &[&[0, 1, 3], &[0, 2, 3], &[0, 1, 2]]))
        }
        Retired::MatmulUnsigned => ("linalg.matmul", "cast", Attr::dialect("linalg.type_fn", "cast_unsigned")),
        _ => {
            let (functions, default) =
                if kind == Retired::ElemwiseUnary { ("linalg.unary_fn", "exp") } else { ("linalg.binary_fn", "add") };
            let function = b.attr(op, "fun").map_or(Some(default), |function| function.dialect_body(functions));
            let Some(function) = function else {
                return Err(b.error(op, format!("needs a #{functions} as its 'fun'")));
            };
            ("linalg.elementwise", "kind", Attr::dialect("linalg.elementwise_kind", function))
        }
    };
    let def: &'static OpDef = crate::standard_registry().op(name).expect("a named linalg op");
    let (inputs, output) = operands.split_at(operands.len() - 1);
    let kept = b.attrs(op).iter().filter(|entry| {
        !matches!(entry.0, "fun" | "operandSegmentSizes" | "operand_segment_sizes" | "linalg.memoized_indexing_maps")
    });
    let mut new = kept
        .fold(NewOp::grouped(def, &[inputs, output], &b.result_types(op)), |new, &(name, attr)| new.attr(name, attr))
        .attr(attribute, value);
    let element = b.ty(output[0]).element();
    let casts = attribute == "kind" && types.iter().any(|ty| ty.element() != element);
    let body_types = if casts { vec![element; types.len()] } else { types };
    new.regions.push(linalg::add_named_body(b, def, &new.attrs, &body_types, loc)?);
    let made = b.insert(def, new);
    super::attributes::upgrade(b, made);
    let made = if casts { with_casts(b, made) } else { made };
    Ok(b.results(made).to_vec())
}

/// The old elementwise ops cast their inputs to the output's element, which now takes a `linalg.generic`.
fn with_casts(b: &mut Builder<'_>, named: Op) -> Op {
    let (operands, body) = (b.operands(named).to_vec(), b.body(named));
    let (output, signed) =
        (b.ty(operands[operands.len() - 1]), !b.attr(named, "cast").is_some_and(|cast| cast.has_flag("cast_unsigned")));
    let iterators = Attr::array(vec![Attr::dialect("linalg.iterator_type", "parallel"); output.rank()]);
    let parts = b.parts(named).attr("kind", None).attr("cast", None).attr("iterator_types", iterators);
    let (generic, elements) = (
        b.insert(linalg::Generic::def(), parts),
        b.types(&operands).into_iter().map(Type::element).collect::<Vec<_>>(),
    );
    b.fill_region(generic, 0, &elements, |b, arguments| {
        let (cast, point) = (
            arguments.iter().map(|&argument| b.convert(argument, output.element(), signed)).collect::<Vec<_>>(),
            b.point,
        );
        b.inline_block(body, &cast, point);
    });
    b.erase(named);
    generic
}
