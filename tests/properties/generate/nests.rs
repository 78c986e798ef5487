//! Loop nests with real dependences, over buffers that may overlap. Their floats are not whole
//! numbers, so any change in the order of operations shows.

use super::writer::{Kind, Var, Writer, list, typed_list, types};
use super::{Node, Statements};

pub const ALL: Statements = &[(1, nests)];

/// Loops stay this far from both ends of the arrays, so that subscripts can be shifted.
const MARGIN: i64 = 2;

struct Nest {
    arrays: Vec<Var>,
    /// The length of every dimension of every array.
    extent: i64,
    is_affine: bool,
    counters: Vec<String>,
    /// How many more times the statements may be repeated.
    budget: i64,
}

fn nests(w: &mut Writer<'_>, nodes: &[Node]) {
    let extent =
        2 * MARGIN + if w.family.large { w.between(20, 75) } else { w.choose(&[1, 5, 13, 14, 17, 19, 46, 47, 48, 50]) };
    let (element, is_dynamic) = (w.choose(&["f32", "f64", "i32"]), w.one_in(3));
    let like = |rank: usize| Var {
        dynamic: vec![is_dynamic; rank],
        ..Var::shaped(Kind::MemRef, &vec![extent; rank], element)
    };
    let likes = [2, 2, 2, 1, 1].map(like);
    let arrays = w.fresh_all(&likes);
    let mut nest = Nest {
        arrays: arrays.clone(),
        extent,
        is_affine: !w.one_in(4),
        counters: Vec::new(),
        budget: if w.family.large { 450_000 } else { 10_000 },
    };
    let name = w.function(&arrays, &[], |w| {
        w.indented(|w| {
            let end = if is_dynamic {
                format!("addi %zero, {}", w.constant(extent - MARGIN, "index"))
            } else {
                format!("constant {}", extent - MARGIN)
            };
            w.line(format!("%end = arith.{end} : index"));
            let scale = if element == "i32" { "3" } else { "0.3" };
            w.line(format!("%scale = arith.constant {scale} : {element}"));
            if w.one_in(4) {
                nest.structured(w);
            }
            nest.sequence(w, nodes);
            w.line("return");
        });
    });
    for overlap in [false, true] {
        if overlap && w.family.large && w.one_in(3) {
            break;
        }
        let buffers = arguments(w, &likes, overlap);
        w.line(format!("func.call {name}(%zero, {}) : (index, {}) -> ()", list(&buffers), types(&buffers)));
        buffers.iter().for_each(|buffer| w.show(buffer));
    }
}

/// Separate buffers; or with `overlap`, the same one twice, or views that share some elements.
fn arguments(w: &mut Writer<'_>, likes: &[Var], overlap: bool) -> Vec<Var> {
    let (size, count) = (if likes[0].element == "f64" { 8 } else { 4 }, likes[0].count());
    let bytes = (overlap && w.one_in(2)).then(|| w.allocate(&Var::shaped(Kind::MemRef, &[2 * count * size], "i8")));
    let mut buffers: Vec<Var> = Vec::new();
    for like in likes {
        let buffer = match (&bytes, buffers.last()) {
            (Some(bytes), _) => {
                let start = w.choose(&[0, 1, like.shape[0], count / 2, count - 1, count]);
                let (shift, sizes) = (w.index(start * size), w.dynamic_sizes(like));
                w.define(like, format!("memref.view {bytes}[{shift}][{sizes}] : {} to {}", bytes.ty(), like.ty()))
            }
            (_, Some(last)) if overlap && last.rank() == like.rank() && !w.one_in(4) => last.clone(),
            _ => w.allocate(like),
        };
        buffers.push(w.scatter_numbers(&buffer));
    }
    buffers
}

impl Nest {
    /// A nest for each node, and at least one.
    fn sequence(&mut self, w: &mut Writer<'_>, nodes: &[Node]) {
        if nodes.is_empty() {
            self.loops(w, &[]);
        }
        nodes.iter().for_each(|node| w.with_dice_of(node, |w| self.loops(w, &node.children)));
    }

    /// A `linalg` op on the arrays. Floats are not summed, since the order of such a sum is free.
    fn structured(&self, w: &mut Writer<'_>) {
        let order = w.permutation(3);
        let [a, b, c] = [0, 1, 2].map(|at| self.arrays[order[at]].typed());
        let [x, y] = [3, 4].map(|at| self.arrays[at].typed());
        let both = |other: usize| typed_list(&[self.arrays[order[0]].clone(), self.arrays[other].clone()]);
        let text = match w.below(if self.arrays[0].is_float() { 3 } else { 5 }) {
            0 => format!("linalg.sub ins({}) outs({c})", both(order[1])),
            1 => format!("linalg.transpose ins({a}) outs({b}) permutation = [1, 0]"),
            2 => format!("linalg.broadcast ins({x}) outs({a}) dimensions = [{}]", w.below(2)),
            3 if self.extent.pow(3) <= self.budget => format!("linalg.matmul ins({}) outs({c})", both(order[1])),
            _ => format!("linalg.matvec ins({}) outs({y})", both(3)),
        };
        w.line(text);
    }

    /// One to three loops around the statements and loops of `nodes`.
    fn loops(&mut self, w: &mut Writer<'_>, nodes: &[Node]) {
        let (outer, budget, trips) = (self.counters.len(), self.budget, self.extent - 2 * MARGIN);
        if outer == 0 && self.budget > 2 * trips && w.one_in(5) {
            // A time loop, whose counter no subscript uses.
            let (steps, counter) = (w.choose(&[2, 4, 5, 11]), w.number());
            self.budget /= steps;
            w.line(format!("affine.for %t{counter} = 0 to {steps} {{"));
            let is_affine = std::mem::replace(&mut self.is_affine, true);
            w.indented(|w| self.sequence(w, nodes));
            (self.budget, self.is_affine) = (budget, is_affine);
            return w.line("}");
        }
        let depth = if outer == 0 { w.choose(&[1, 2, 2, 2, 3]) } else { 1 };
        while self.counters.len() < (outer + depth).min(3) && self.budget >= trips {
            self.budget /= trips;
            self.open_loop(w);
        }
        w.indented(|w| {
            for node in nodes.iter().take(3) {
                w.with_dice_of(node, |w| {
                    if self.counters.len() < 3 && w.one_in(3) {
                        self.loops(w, &node.children)
                    } else {
                        self.statement(w)
                    }
                });
            }
            if nodes.is_empty() {
                self.statement(w);
            }
        });
        let opened = self.counters.split_off(outer).len();
        w.line("}".repeat(opened));
        self.budget = budget;
    }

    fn open_loop(&mut self, w: &mut Writer<'_>) {
        let (counter, step, outer) = (
            format!("%i{}", w.number()),
            w.choose(&[1, 1, 1, 1, 1, 1, 2, 3]),
            self.counters.last().filter(|_| w.one_in(5)),
        );
        let is_lower_triangle = w.one_in(2);
        if self.is_affine {
            let end = if self.arrays[0].dynamic[0] { "%end".into() } else { (self.extent - MARGIN).to_string() };
            let (lower, upper) = match outer {
                Some(outer) if is_lower_triangle => {
                    (MARGIN.to_string(), format!("affine_map<(d0) -> (d0 + {})>({outer})", w.between(0, 1)))
                }
                Some(outer) => (format!("affine_map<(d0) -> (d0 + {})>({outer})", w.between(0, 1)), end),
                None => (MARGIN.to_string(), end),
            };
            w.line(format!("affine.for {counter} = {lower} to {upper} step {step} {{"));
        } else {
            let (lower, step) = (w.constant(MARGIN, "index"), w.constant(step, "index"));
            w.line(format!("scf.for {counter} = {lower} to {} step {step} {{", outer.map_or("%end", String::as_str)));
        }
        self.counters.push(counter);
    }

    /// The text of an element from the array on. A `plain` one has a different counter for each subscript, if it can.
    fn element(&self, w: &mut Writer<'_>, array: &Var, plain: bool) -> String {
        let mut order = w.permutation(self.counters.len());
        if w.one_in(2) {
            order.truncate(array.rank());
            order.sort_unstable();
        }
        let subscript = |dim: usize| {
            let counter = order.get(dim % order.len().max(1)).map(|&at| &self.counters[at]);
            let (factor, offset) = match if plain { 0 } else { w.below(10) } {
                _ if counter.is_none() => (0, MARGIN),
                0..4 => (1, 0),
                4..8 => (1, w.choose(&[-2, -1, -1, 1, 1, 2])),
                8 => (-1, self.extent - 1),
                _ => (0, w.between(0, self.extent - 1)),
            };
            match (counter, factor, self.is_affine) {
                (Some(counter), 1, _) if offset == 0 => counter.clone(),
                (Some(counter), 1 | -1, true) => format!("{counter} * {factor} + {offset}"),
                (Some(counter), 1 | -1, false) => {
                    let offset = w.constant(offset, "index");
                    w.emit(format!("arith.{} {offset}, {counter} : index", if factor == 1 { "addi" } else { "subi" }))
                }
                (_, _, true) => offset.to_string(),
                (_, _, false) => w.constant(offset, "index"),
            }
        };
        format!("{array}[{}] : {}", list((0..array.rank()).map(subscript)), array.ty())
    }

    /// `target = old + a * b`, `target = (old + a + b) * scale` or `target = a - b`, maybe with a sum over an inner loop.
    fn statement(&mut self, w: &mut Writer<'_>) {
        let (dialect, plain, like) =
            (if self.is_affine { "affine" } else { "memref" }, !w.one_in(3), self.arrays[0].clone());
        let order = w.permutation(self.arrays.len());
        let [target, a, b] = [0, 1, 2].map(|at| self.arrays[order[if at > 0 && w.one_in(5) { 0 } else { at }]].clone());
        let is_plain_target = plain || w.one_in(2);
        let place = self.element(w, &target, is_plain_target);
        let binary = |w: &mut Writer<'_>, op: &str, a: &str, b: &str| {
            w.emit(format!("{} {a}, {b} : {}", like.arith(&format!("{op}i"), &format!("{op}f")), like.element))
        };
        let operands = |nest: &Nest, w: &mut Writer<'_>| {
            [&a, &b].map(|array| {
                let element = nest.element(w, array, plain);
                w.emit(format!("{dialect}.load {element}"))
            })
        };
        let old = w.emit(format!("{dialect}.load {place}"));
        let trips = self.extent - 2 * MARGIN;
        let value = if self.is_affine && self.counters.len() < 3 && self.budget >= trips && w.one_in(5) {
            let id = w.number();
            let sum = w.emit(format!(
                "affine.for %k{id} = {MARGIN} to {} iter_args(%sum{id} = {old}) -> {} {{",
                self.extent - MARGIN,
                like.element
            ));
            self.counters.push(format!("%k{id}"));
            w.indented(|w| {
                let [a, b] = operands(self, w);
                let product = binary(w, "mul", &a, &b);
                let next = binary(w, "add", &format!("%sum{id}"), &product);
                w.line(format!("affine.yield {next} : {}", like.element));
            });
            self.counters.pop();
            w.line("}");
            binary(w, "mul", &sum, "%scale")
        } else {
            let [a, b] = operands(self, w);
            let steps: &[(&str, &str)] = match w.below(4) {
                0 | 1 => &[("mul", "%scale"), ("mul", &b), ("add", &old)],
                2 => &[("add", &b), ("add", &old), ("mul", "%scale")],
                _ => &[("mul", "%scale"), ("sub", &b)],
            };
            steps.iter().fold(a, |value, (op, other)| binary(w, op, &value, other))
        };
        w.line(format!("{dialect}.store {value}, {place}"));
    }
}
