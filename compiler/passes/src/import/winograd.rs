//! Turns each Winograd transform into a `linalg.generic` that multiplies tiles by constant matrices on both sides.

use mlirc_dialects::tensor::TensorBuild;
use mlirc_dialects::winograd::{self, Winograd};
use mlirc_dialects::{Build, linalg};
use mlirc_ir::{AffineExpr, AffineMap, Attr, Builder, Dense, Ir, Mixed, Op, Result, Type, Value, check};
use mlirc_transform::Context;
use mlirc_transform::tensors::fill;

/// Rows of integers, and their common divisor.
type Matrix = (&'static [&'static [i8]], f64);

/// For each variant, G, Bᵀ and Aᵀ, scaled as upstream scales them.
#[rustfmt::skip]
const MATRICES: [[Matrix; 3]; 3] = [
    [
        (&[&[-2, 0, 0], &[1, -1, 1], &[1, 1, 1], &[0, 0, 2]], 2.0),
        (&[&[-1, 0, 1, 0], &[0, -1, 1, 0], &[0, 1, 1, 0], &[0, -1, 0, 1]], 1.0),
        (&[&[1, 1, 1, 0], &[0, -1, 1, 1]], 1.0),
    ],
    [
        (&[&[12, 0, 0], &[-4, 4, -4], &[-4, -4, -4], &[1, -2, 4], &[1, 2, 4], &[0, 0, 12]], 12.0),
        (&[&[4, 0, -5, 0, 1, 0], &[0, 4, -4, -1, 1, 0], &[0, -4, -4, 1, 1, 0],
           &[0, 4, -2, -4, 2, 0], &[0, -4, -2, 4, 2, 0], &[0, 4, 0, -5, 0, 1]], 16.0),
        (&[&[4, 8, 8, 4, 4, 0], &[0, -8, 8, -8, 8, 0], &[0, 8, 8, 16, 16, 0], &[0, -8, 8, -32, 32, 16]], 1.0),
    ],
    [
        (&[&[60, 0, 0, 0, 0], &[10, -10, 10, -10, 10], &[-10, -10, -10, -10, -10],
           &[-16, 8, -4, 2, -1], &[1, 2, 4, 8, 16], &[0, 0, 0, 0, 60]], 60.0),
        (&[&[2, 3, -4, -3, 2, 0], &[0, 2, 1, -5, 2, 0], &[0, -2, -5, -1, 2, 0],
           &[0, 4, -2, -4, 2, 0], &[0, -2, -4, 2, 4, 0], &[0, 2, 3, -4, -3, 2]], 16.0),
        (&[&[8, 16, 16, 32, 16, 0], &[0, -16, 16, -16, 32, 8]], 1.0),
    ],
];

pub fn lower_winograd(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    for op in ir.walk(root) {
        if let Some(kind) = Winograd::of(ir, op) {
            let result = transform(&mut Builder::before(ir, op), op, kind)?;
            ir.replace_op(op, &[result]);
        }
    }
    Ok(())
}

fn constant(b: &mut Builder<'_>, (rows, divisor): Matrix, element: Type) -> Value {
    let entries: Vec<Attr> =
        rows.concat().into_iter().map(|entry| Attr::float(f64::from(entry) / divisor, element)).collect();
    b.literal(Attr::dense(Dense::from_elements(
        Type::tensor(&[rows.len() as i64, rows[0].len() as i64], element),
        &entries,
    )))
}

fn transform(b: &mut Builder<'_>, op: Op, kind: Winograd) -> Result<Value> {
    let source = b.operand(op, 0);
    let dest = b.operand(op, 1);
    let tile = winograd::tile_sizes(b, op);
    let element = b.ty(dest).element();
    let shape = b.ty(dest).shape();
    let matrix = MATRICES[winograd::variant(b, op)][kind as usize];
    let whole_tiles = kind != Winograd::Output || (shape[1] % tile[0] == 0 && shape[2] % tile[1] == 0);
    let is_static = b.ty(source).has_static_shape() && b.ty(dest).has_static_shape();
    check!(
        b,
        op,
        element.is_float() && is_static && whole_tiles,
        "can be compiled only on floats, in a static number of whole tiles"
    );
    let [left, right] = tile.map(|size| constant(b, if size == 1 { (&[&[1]], 1.0) } else { matrix }, element));
    // (y, x) is a place in a tile of the result, (i, j) one in a tile of the source, and (h, w) the tile.
    let [n, c, y, x, i, j, h, w] = std::array::from_fn(AffineExpr::dim);
    let (loops, read, written) = match kind {
        Winograd::Filter => (6, vec![n, i, j, c], vec![y, x, c, n]),
        Winograd::Input => (8, vec![n, h * tile[0] + i, w * tile[1] + j, c], vec![y, x, h, w, n, c]),
        Winograd::Output => (8, vec![i, j, h, w, n, c], vec![n, h, y, w, x, c]),
    };
    let groups = [vec![0], vec![1, 2], vec![3, 4], vec![5]];
    let start = if kind == Winograd::Output {
        b.tensor_expand(
            dest,
            &groups,
            &[shape[0], shape[1] / tile[0], tile[0], shape[2] / tile[1], tile[1], shape[3]].map(Mixed::Static),
        )
    } else {
        let zero = b.zero(element);
        fill(b, zero, dest)
    };
    let maps = [vec![y, i], vec![x, j], read, written].map(|results| AffineMap::new(loops, 0, results));
    let reductions: Vec<bool> = (0..loops).map(|dim| !maps[3].uses_dim(dim)).collect();
    let sum = linalg::build_generic(b, &[left, right, source], &[start], maps.into(), &reductions, |b, elements| {
        let weight = b.mulf(elements[0], elements[1]);
        let term = b.mulf(weight, elements[2]);
        vec![b.addf(elements[3], term)]
    });
    let sum = b.result(sum);
    Ok(if kind == Winograd::Output { b.tensor_collapse(sum, &groups) } else { sum })
}
