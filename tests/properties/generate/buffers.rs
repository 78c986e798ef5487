//! Structured ops on buffers, as bufferization leaves them. The elements are integers, so that any order is exact.

use super::writer::{Kind, Var, Writer, list, parameters, typed_list};
use super::{Node, Statements};

pub const ALL: Statements =
    &[(1, filled), (5, compute), (4, update), (2, sum), (2, duplicate), (2, pad), (2, join), (1, gather)];

fn is_operand(var: &Var) -> bool {
    var.kind == Kind::MemRef && var.element == "i32" && var.rank() > 0
}

fn operand(w: &mut Writer<'_>) -> Var {
    w.pick(is_operand).unwrap_or_else(|| {
        let shape: Vec<i64> = (0..w.between(1, 3)).map(|_| w.between(1, 5)).collect();
        w.new_buffer(&shape, "i32")
    })
}

/// `first`, and maybe another buffer of its shape, which may overlap it.
fn with_partner(w: &mut Writer<'_>, first: Var) -> Vec<Var> {
    let second = w.pick(|var| is_operand(var) && var.shape == first.shape);
    std::iter::once(first).chain(second).collect()
}

fn blank(w: &mut Writer<'_>, shape: &[i64]) -> Var {
    let like = w.blur(Var::shaped(Kind::MemRef, shape, "i32"));
    w.allocate(&like)
}

fn fill(w: &mut Writer<'_>, buffer: &Var) {
    let value = w.scalar("i32");
    w.line(format!("linalg.fill ins({value} : i32) outs({})", buffer.typed()));
}

/// Mixes the inputs, the last counter and what `extra` gives into `output`, which the loops `kept` index.
fn generic(
    w: &mut Writer<'_>,
    inputs: &[Var],
    output: &Var,
    kept: &[usize],
    extra: impl FnOnce(&mut Writer<'_>, &str) -> String,
) {
    let rank = inputs[0].rank();
    let all: Vec<usize> = (0..rank).collect();
    let names = |dims: &[usize]| list(dims.iter().map(|dim| format!("d{dim}")));
    let map = |dims: &[usize]| format!("affine_map<({}) -> ({})>", names(&all), names(dims));
    let maps = list(inputs.iter().map(|_| map(&all)).chain([map(kept)]));
    let kinds = list(all.iter().map(|dim| if kept.contains(dim) { "\"parallel\"" } else { "\"reduction\"" }));
    let elements = w.fresh_all(&vec![Var::scalar("i32"); inputs.len() + 1]);
    w.line(format!(
        "linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} ins({}) outs({}) {{",
        typed_list(inputs),
        output.typed()
    ));
    w.line(format!("^bb0({}):", parameters(&elements)));
    w.indented(|w| {
        let counter = w.emit(format!("linalg.index {} : index", rank - 1));
        let mut value = w.emit(format!("arith.index_cast {counter} : index to i32"));
        for element in &elements[..inputs.len()] {
            let op = w.choose(&["addi", "subi", "xori"]);
            value = w.emit(format!("arith.{op} {element}, {value} : i32"));
        }
        let extra = extra(w, &elements[inputs.len()].name);
        let value = w.emit(format!("arith.addi {extra}, {value} : i32"));
        w.line(format!("linalg.yield {value} : i32"));
    });
    w.line("}");
}

fn filled(w: &mut Writer<'_>, _: &[Node]) {
    let shape: Vec<i64> = (0..w.between(1, 3)).map(|_| w.between(1, 5)).collect();
    let buffer = blank(w, &shape);
    fill(w, &buffer);
    w.offer(buffer);
}

/// Into a new buffer, with the dimensions in any order.
fn compute(w: &mut Writer<'_>, _: &[Node]) {
    let first = operand(w);
    let order = if w.one_in(3) { w.permutation(first.rank()) } else { (0..first.rank()).collect() };
    let (output, value) = (blank(w, &first.with_dims(&order).shape), w.scalar("i32"));
    let inputs = with_partner(w, first);
    generic(w, &inputs, &output, &order, |_, _| value.to_string());
    w.offer(output);
}

fn update(w: &mut Writer<'_>, _: &[Node]) {
    let first = operand(w);
    let mut inputs = with_partner(w, first.clone());
    if inputs.len() > 1 && w.one_in(2) {
        inputs.remove(0);
    }
    if !w.quiet {
        generic(w, &inputs, &first, &Vec::from_iter(0..first.rank()), |_, old| old.into());
    }
}

fn sum(w: &mut Writer<'_>, _: &[Node]) {
    let first = operand(w);
    let summed = w.below(first.rank());
    let kept: Vec<usize> = (0..first.rank()).filter(|&dim| dim != summed).collect();
    let output = blank(w, &first.with_dims(&kept).shape);
    fill(w, &output);
    generic(w, &[first], &output, &kept, |_, old| old.into());
    w.offer(output);
}

fn gather(w: &mut Writer<'_>, _: &[Node]) {
    let (first, table) = (operand(w), operand(w));
    let (output, at, kept) = (blank(w, &first.shape), w.position_in(&table), Vec::from_iter(0..first.rank()));
    generic(w, &[first], &output, &kept, |w, _| w.emit(format!("memref.load {table}[{at}] : {}", table.ty())));
    w.offer(output);
}

fn duplicate(w: &mut Writer<'_>, _: &[Node]) {
    let source = operand(w);
    let target = blank(w, &source.shape);
    w.line(format!("memref.copy {source}, {target} : {} to {}", source.ty(), target.ty()));
    w.offer(target);
}

/// `whole` has a static shape.
fn copy_into(w: &mut Writer<'_>, source: &Var, whole: &Var, offsets: &[i64]) {
    let strides: Vec<i64> = (0..whole.rank()).map(|dim| whole.shape[dim + 1..].iter().product()).collect();
    let offset = strides.iter().zip(offsets).map(|(stride, offset)| stride * offset).sum();
    let layout = Some(strides.into_iter().chain([offset]).map(Some).collect());
    let part = Var { layout, ..Var::shaped(Kind::MemRef, &source.shape, "i32") };
    let slice = format!("[{}] [{}] [{}]", list(offsets), list(&source.shape), list(offsets.iter().map(|_| 1)));
    let part = w.define(&part, format!("memref.subview {whole}{slice} : {} to {}", whole.ty(), part.ty()));
    w.line(format!("memref.copy {source}, {part} : {} to {}", source.ty(), part.ty()));
}

fn pad(w: &mut Writer<'_>, _: &[Node]) {
    let source = operand(w);
    let low: Vec<i64> = source.shape.iter().map(|_| w.between(0, 1)).collect();
    let shape: Vec<i64> = source.shape.iter().zip(&low).map(|(size, low)| low + size + w.between(0, 1)).collect();
    let whole = w.allocate(&Var::shaped(Kind::MemRef, &shape, "i32"));
    fill(w, &whole);
    copy_into(w, &source, &whole, &low);
    w.offer(whole);
}

fn join(w: &mut Writer<'_>, _: &[Node]) {
    let first = operand(w);
    let (dim, mut shape, mut offsets) = (w.below(first.rank()), first.shape.clone(), vec![0; first.rank()]);
    let parts = with_partner(w, first);
    shape[dim] *= parts.len() as i64;
    let whole = w.allocate(&Var::shaped(Kind::MemRef, &shape, "i32"));
    for part in &parts {
        copy_into(w, part, &whole, &offsets);
        offsets[dim] += part.shape[dim];
    }
    w.offer(whole);
}
