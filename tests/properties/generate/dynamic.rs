//! What exporters write for dynamic sizes, and bodies that look elements up or search.

use super::kernels::{LARGEST_CARRIED, whole};
use super::writer::{Var, Writer, list};
use super::{Node, Statements};

pub const ALL: Statements = &[(3, expand), (3, reshape), (3, look_up), (2, shift), (2, search)];

impl Writer<'_> {
    /// A tensor that has been through a call, which may hide where its dynamic sizes come from.
    fn passed_tensor(&mut self) -> Var {
        let source = self.tensor();
        let dynamic = source.shape.iter().map(|_| self.one_in(2)).collect();
        let source = self.cast(&source, &Var { dynamic, ..source.clone() });
        let parameter = [self.fresh(&source)];
        let callee = self.function(&parameter, &parameter, |w| w.line(format!("return {}", parameter[0].typed())));
        self.define(&source, format!("func.call {callee}(%zero, {source}) : (index, {0}) -> {0}", source.ty()))
    }

    fn measured(&mut self, tensor: &Var, dim: usize) -> String {
        let dim = self.constant(dim as i64, "index");
        self.emit(format!("tensor.dim {tensor}, {dim} : {}", tensor.ty()))
    }

    fn counters(&mut self, rank: usize) -> Vec<String> {
        (0..rank).map(|dim| self.emit(format!("linalg.index {dim} : index"))).collect()
    }

    fn element_at(&mut self, tensor: &Var, indices: &[String]) -> String {
        self.emit(format!("tensor.extract {tensor}[{}] : {}", list(indices), tensor.ty()))
    }

    /// A tensor like `like` that has no inputs but what `body` looks up.
    fn gathered(&mut self, like: &Var, body: impl FnOnce(&mut Self, Vec<String>) -> String) {
        let unused = self.filled(&Var::shaped(like.kind, &[], "index"), "%zero");
        let result = self.map(&[(unused, Vec::new())], like, |w, _| {
            let counters = w.counters(like.rank());
            body(w, counters)
        });
        self.offer(Var { rough: like.rough, ..result });
    }
}

/// Repeats each dimension whose size turns out to be 1.
fn expand(w: &mut Writer<'_>, _: &[Node]) {
    let source = w.passed_tensor();
    let mut like = source.clone();
    for dim in 0..like.rank() {
        if like.shape[dim] == 1 && 5 * like.count() <= w.most_elements() {
            like.shape[dim] = w.between(1, 5);
        }
    }
    let sizes: Vec<String> = (0..source.rank()).map(|dim| w.measured(&source, dim)).collect();
    w.gathered(&like, |w, counters| {
        let (zero, one) = (w.constant(0, "index"), w.constant(1, "index"));
        let indices = sizes.iter().zip(counters).map(|(size, counter)| {
            let repeats = w.emit(format!("arith.cmpi eq, {size}, {one} : index"));
            w.emit(format!("arith.select {repeats}, {zero}, {counter} : index"))
        });
        let indices: Vec<String> = indices.collect();
        w.element_at(&source, &indices)
    });
}

/// Merges two dimensions, whose size is found by a division, and may split a factor off the last.
fn reshape(w: &mut Writer<'_>, _: &[Node]) {
    let source = w.passed_tensor();
    let mut sizes = Vec::new();
    for dim in 0..source.rank() {
        let size = w.measured(&source, dim);
        sizes.push(w.emit(format!("arith.index_cast {size} : index to i64")));
    }
    let (zero, one) = (w.constant(0, "i64"), w.constant(1, "i64"));
    let product = |w: &mut Writer<'_>, factors: &[String]| {
        factors.iter().fold(one.clone(), |product, factor| w.emit(format!("arith.muli {product}, {factor} : i64")))
    };
    let count = product(w, &sizes);
    let mut like = source.clone();
    let last = like.rank() - 1;
    if let Some(factor) = [3, 2].into_iter().find(|factor| like.shape[last] % factor == 0).filter(|_| w.one_in(2)) {
        let inner = w.constant(factor, "i64");
        sizes[last] = w.emit(format!("arith.divsi {}, {inner} : i64", sizes[last]));
        like.shape[last] /= factor;
        sizes.push(inner);
        like.shape.push(factor);
    }
    let inferred = w.below(like.rank());
    if inferred + 1 < like.rank() {
        like.shape[inferred] *= like.shape.remove(inferred + 1);
        sizes.remove(inferred + 1);
    }
    sizes.remove(inferred);
    let others = product(w, &sizes);
    let quotient = w.emit(format!("arith.divsi {count}, {others} : i64"));
    let is_negative = w.emit(format!("arith.cmpi slt, {quotient}, {zero} : i64"));
    sizes.insert(inferred, w.emit(format!("arith.select {is_negative}, {one}, {quotient} : i64")));
    like.dynamic = like.shape.iter().map(|_| w.one_in(2)).collect();
    let ty = format!("tensor<{}xi64>", sizes.len());
    let shape = w.emit(format!("tensor.from_elements {} : {ty}", list(sizes)));
    w.offer_op(&like, format!("tensor.reshape {source}({shape}) : ({}, {ty}) -> {}", source.ty(), like.ty()));
}

/// Takes one index from data, as an embedding does, and may sum what it finds.
fn look_up(w: &mut Writer<'_>, _: &[Node]) {
    let table = w.passed_tensor();
    let table = w.tamed(table, LARGEST_CARRIED);
    let (dim, sums, asserts) = (w.below(table.rank()), w.one_in(3), w.one_in(2));
    let mut like = table.clone();
    like.shape[dim] = w.sizes(1, w.most_elements() * table.shape[dim] / table.count() + 1)[0];
    let ids = w.new_tensor(&Var { element: "i32", ..like.with_dims(&[dim]) });
    let kept: Vec<usize> = (0..like.rank()).filter(|&own| !sums || own != dim).collect();
    let mut init = w.accumulator(&like.with_dims(&kept));
    init.bound += table.bound * like.shape[dim] as f64;
    let size = w.measured(&table, dim);
    let results = w.generic(&[(ids, vec![dim])], &[(init, kept)], |w, x| {
        let mut indices = w.counters(table.rank());
        let id = w.emit(format!("arith.index_castui {} : i32 to index", x[0]));
        let divisor = if w.one_in(2) { size.clone() } else { w.constant(table.shape[dim], "index") };
        indices[dim] = w.emit(format!("arith.remui {id}, {divisor} : index"));
        if asserts {
            let is_inside = w.emit(format!("arith.cmpi ult, {}, {size} : index", indices[dim]));
            w.line(format!("cf.assert {is_inside}, \"no such row\""));
        }
        let found = w.element_at(&table, &indices);
        vec![w.scalar_op("add", &table, &x[1].name, &found)]
    });
    w.offer(Var { rough: table.rough || results[0].rough, ..results[0].clone() });
}

/// Reads one dimension from an offset, with a step, or each element twice.
fn shift(w: &mut Writer<'_>, _: &[Node]) {
    let source = w.passed_tensor();
    let dim = w.below(source.rank());
    let (offset, step, halves) = (w.between(0, source.shape[dim] - 1), w.between(1, 2), w.one_in(3));
    let mut like = source.clone();
    like.shape[dim] = w.between(1, (source.shape[dim] - offset + step - 1) / step);
    let mut offset = w.constant(offset, "index");
    if w.one_in(2) {
        offset = w.emit(format!("arith.addi {offset}, %zero : index"));
    }
    let step = w.constant(step, "index");
    w.gathered(&like, |w, mut indices| {
        let scaled = w.emit(format!(
            "arith.{} {}, {step} : index",
            if halves && like.shape[dim] > 1 { "divui" } else { "muli" },
            indices[dim]
        ));
        indices[dim] = w.emit(format!("arith.addi {scaled}, {offset} : index"));
        w.element_at(&source, &indices)
    });
}

/// The extreme of each row and its position, the first or the last of equal ones.
fn search(w: &mut Writer<'_>, _: &[Node]) {
    let shape = [w.between(1, 3), w.choose(&[5, 128, 161])];
    let like = Var { shape: shape.to_vec(), dynamic: vec![w.one_in(3), w.one_in(3)], ..w.tensor() };
    let source = w.new_tensor(&like);
    let row = source.with_dims(&[0]);
    let mut best = w.accumulator(&row);
    best.bound = best.bound.max(source.bound);
    let none = w.constant(-1, "i32");
    let place = w.filled(&Var { element: "i32", bound: 0.0, ..row }, &none);
    let (op, relation) = w.choose(&[("max", "gt"), ("max", "ge"), ("min", "lt"), ("min", "le")]);
    let rough = best.rough;
    let results = w.generic(&[whole(&source)], &[(best, vec![0]), (place, vec![0])], |w, x| {
        let counter = w.counters(2).remove(1);
        let position = w.emit(format!("arith.index_cast {counter} : index to i32"));
        let test = source.arith(&format!("cmpi s{relation}"), &format!("cmpf o{relation}"));
        let wins = w.emit(format!("{test}, {}, {} : {}", x[0], x[1], source.element));
        let value = if w.one_in(2) {
            w.scalar_op(op, &source, &x[0].name, &x[1].name)
        } else {
            w.emit(format!("arith.select {wins}, {}, {} : {}", x[0], x[1], source.element))
        };
        vec![value, w.emit(format!("arith.select {wins}, {position}, {} : i32", x[2]))]
    });
    // Rounding may move a position by any amount.
    if !rough {
        w.offer_all(results);
    }
}
