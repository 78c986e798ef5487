//! Vectors of `i32` in up to three dimensions, and transfers to and from buffers and tensors.

use super::scalars::INT_PREDICATES;
use super::writer::{Kind, Var, Writer, list};
use super::{Node, Statements};

pub const ALL: Statements =
    &[(4, elementwise), (3, part), (2, box_of), (3, rearrange), (3, reduce), (2, contract), (5, transfer), (2, masked)];

const KINDS: &[&str] = &["add", "add", "mul", "minsi", "maxui", "and", "or", "xor"];

fn vector_type(shape: &[i64]) -> Var {
    if shape.is_empty() { Var::scalar("i32") } else { Var::shaped(Kind::Vector, shape, "i32") }
}

fn mask_type(shape: &[i64]) -> String {
    Var::shaped(Kind::Vector, shape, "i1").ty()
}

fn shaped(w: &mut Writer<'_>, shape: &[i64]) -> Var {
    let like = vector_type(shape);
    if shape.is_empty() {
        return w.scalar("i32");
    }
    if let Some(known) = w.pick(|var| var.ty() == like.ty()).filter(|_| !w.one_in(3)) {
        return known;
    }
    let (numbers, scalar) = (w.dense(&like), w.scalar("i32"));
    let (known, repeated) = (w.emit(numbers), w.emit(format!("vector.broadcast {scalar} : i32 to {}", like.ty())));
    w.define(&like, format!("arith.addi {known}, {repeated} : {}", like.ty()))
}

fn any(w: &mut Writer<'_>) -> Var {
    let shape: Vec<i64> = (0..w.choose(&[1, 1, 2, 2, 3])).map(|_| w.between(1, 4)).collect();
    w.pick(|var| var.kind == Kind::Vector).filter(|_| !w.one_in(4)).unwrap_or_else(|| shaped(w, &shape))
}

fn mask(w: &mut Writer<'_>, shape: &[i64]) -> String {
    if w.one_in(2) {
        let bounds: Vec<String> = shape.iter().map(|&size| w.index_below(size + 2)).collect();
        return w.emit(format!("vector.create_mask {} : {}", list(bounds), mask_type(shape)));
    }
    let (a, b, predicate) = (shaped(w, shape), shaped(w, shape), w.choose(INT_PREDICATES));
    w.emit(format!("arith.cmpi {predicate}, {a}, {}", b.typed()))
}

fn elementwise(w: &mut Writer<'_>, _: &[Node]) {
    let a = any(w);
    let b = shaped(w, &a.shape);
    let op = match w.below(3) {
        0 => format!("arith.select {}, {a}, {b} : {}, {}", mask(w, &a.shape), mask_type(&a.shape), a.ty()),
        _ => format!("arith.{} {a}, {}", w.choose(&["addi", "subi", "muli", "xori", "minui"]), b.typed()),
    };
    w.offer_op(&a, op);
}

fn part(w: &mut Writer<'_>, _: &[Node]) {
    let whole = any(w);
    let depth = 1 + w.below(whole.rank());
    let entry = |dim: usize| {
        if dim + 1 == whole.rank() && w.one_in(2) {
            w.index_below(whole.shape[dim])
        } else {
            w.between(0, whole.shape[dim] - 1).to_string()
        }
    };
    let (at, part) = (list((0..depth).map(entry)), vector_type(&whole.shape[depth..]));
    if w.one_in(2) {
        w.offer_op(&part, format!("vector.extract {whole}[{at}] : {} from {}", part.ty(), whole.ty()));
    } else {
        let value = shaped(w, &part.shape);
        w.offer_op(&whole, format!("vector.insert {value}, {whole}[{at}] : {} into {}", part.ty(), whole.ty()));
    }
}

fn box_of(w: &mut Writer<'_>, _: &[Node]) {
    let whole = any(w);
    let sizes: Vec<i64> = whole.shape.iter().map(|&size| w.between(1, size)).collect();
    let offsets = list(whole.shape.iter().zip(&sizes).map(|(extent, size)| w.between(0, extent - size)));
    let (part, place) =
        (vector_type(&sizes), format!("offsets = [{offsets}], strides = [{}]", list(vec![1; sizes.len()])));
    if w.one_in(2) {
        w.offer_op(
            &part,
            format!(
                "vector.extract_strided_slice {whole} {{{place}, sizes = {sizes:?}}} : {} to {}",
                whole.ty(),
                part.ty()
            ),
        );
    } else {
        let value = shaped(w, &sizes);
        w.offer_op(
            &whole,
            format!("vector.insert_strided_slice {value}, {whole} {{{place}}} : {} into {}", part.ty(), whole.ty()),
        );
    }
}

fn rearrange(w: &mut Writer<'_>, _: &[Node]) {
    let source = any(w);
    let order = w.permutation(source.rank());
    let permuted = source.with_dims(&order);
    let (result, op) = match w.below(4) {
        0 => (permuted, format!("transpose {source}, {order:?} : {} to ", source.ty())),
        1 => (w.choose(&[permuted, vector_type(&[source.count()])]), format!("shape_cast {} to ", source.typed())),
        2 if source.rank() < 3 && source.count() < 20 => {
            let shape = [2].into_iter().chain(source.shape.iter().map(|&size| if size == 1 { 3 } else { size }));
            (vector_type(&shape.collect::<Vec<_>>()), format!("broadcast {} to ", source.typed()))
        }
        _ => {
            let rows: Vec<i64> = (0..w.between(1, 4)).map(|_| w.between(0, 2 * source.shape[0] - 1)).collect();
            let (other, result) =
                (shaped(w, &source.shape), vector_type(&[&[rows.len() as i64], &source.shape[1..]].concat()));
            w.offer_op(&result, format!("vector.shuffle {source}, {other} {rows:?} : {0}, {0}", source.ty()));
            return;
        }
    };
    w.offer_op(&result, format!("vector.{op}{}", result.ty()));
}

fn reduce(w: &mut Writer<'_>, _: &[Node]) {
    let (source, kind) = (any(w), w.choose(KINDS));
    let first = w.below(source.rank());
    let (gone, kept): (Vec<usize>, Vec<usize>) = (0..source.rank()).partition(|&dim| dim == first || w.one_in(3));
    let acc = shaped(w, &source.with_dims(&kept).shape);
    let op = if source.rank() == 1 {
        format!("vector.reduction <{kind}>, {source}, {acc} : {} into i32", source.ty())
    } else {
        format!("vector.multi_reduction <{kind}>, {source}, {acc} {gone:?} : {} to {}", source.ty(), acc.ty())
    };
    let op = if w.one_in(4) {
        format!("vector.mask {} {{ {op} }} : {} -> {}", mask(w, &source.shape), mask_type(&source.shape), acc.ty())
    } else {
        op
    };
    w.offer_op(&acc, op);
}

fn contract(w: &mut Writer<'_>, _: &[Node]) {
    let sizes = [(); 3].map(|()| w.between(1, 4));
    let dims =
        w.choose(&[[&[0, 2][..], &[2, 1], &[0, 1]], [&[2, 0], &[1, 2], &[1, 0]], [&[0, 1, 2], &[2, 0], &[0, 1]]]);
    let [a, b, acc] = dims.map(|dims| shaped(w, &dims.iter().map(|&dim| sizes[dim]).collect::<Vec<_>>()));
    let maps = list(
        dims.map(|dims| format!("affine_map<(d0, d1, d2) -> ({})>", list(dims.iter().map(|dim| format!("d{dim}"))))),
    );
    let head = format!(r#"{{indexing_maps = [{maps}], iterator_types = ["parallel", "parallel", "reduction"]}}"#);
    w.offer_op(&acc, format!("vector.contract {head} {a}, {b}, {acc} : {}, {} into {}", a.ty(), b.ty(), acc.ty()));
}

/// The box may be transposed, masked, and stick out of the array.
fn transfer(w: &mut Writer<'_>, _: &[Node]) {
    let known = w.pick(|var| matches!(var.kind, Kind::MemRef | Kind::Tensor) && var.element == "i32" && var.rank() > 0);
    let base = known.unwrap_or_else(|| w.new_buffer(&[3, 5], "i32"));
    let mut dims = w.permutation(base.rank());
    dims.truncate(1 + w.below(base.rank().min(2)));
    let (shape, at): (Vec<i64>, _) = (dims.iter().map(|_| w.between(1, 4)).collect(), w.position_in(&base));
    let in_base_order: Vec<i64> =
        (0..base.rank()).filter_map(|dim| Some(shape[dims.iter().position(|&own| own == dim)?])).collect();
    let mask = if w.one_in(3) { format!(", {}", mask(w, &in_base_order)) } else { String::new() };
    let names = |dims: &[usize]| list(dims.iter().map(|dim| format!("d{dim}")));
    let map = format!(
        "{{permutation_map = affine_map<({}) -> ({})>}}",
        names(&(0..base.rank()).collect::<Vec<_>>()),
        names(&dims)
    );
    let (vector, base_ty) = (vector_type(&shape), base.ty());
    if w.quiet || w.one_in(2) {
        let padding = w.scalar("i32");
        w.offer_op(
            &vector,
            format!("vector.transfer_read {base}[{at}], {padding}{mask} {map} : {base_ty}, {}", vector.ty()),
        );
        return;
    }
    let write =
        format!("vector.transfer_write {}, {base}[{at}]{mask} {map} : {}, {base_ty}", shaped(w, &shape), vector.ty());
    if base.kind == Kind::Tensor { _ = w.offer_op(&base, write) } else { w.line(write) }
}

fn masked(w: &mut Writer<'_>, _: &[Node]) {
    let lanes = w.between(1, 6);
    let (base, at, mask, value) =
        (w.new_buffer(&[lanes + 2], "i32"), w.index_below(3), mask(w, &[lanes]), shaped(w, &[lanes]));
    let operands = format!("{base}[{at}], {mask}, {value} : {}, {}, {}", base.ty(), mask_type(&[lanes]), value.ty());
    match w.choose(&["maskedload", "expandload", "maskedstore", "compressstore"]) {
        op if op.ends_with("load") => _ = w.offer_op(&value, format!("vector.{op} {operands} into {}", value.ty())),
        op => w.line(format!("vector.{op} {operands}")),
    }
}
