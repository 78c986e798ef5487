//! Chains of elementwise ops, reductions and changes of shape: what fusion works on.
//!
//! Floats are whole numbers, clamped before they could grow past 2^24, so that sums are exact in any
//! order. Only quotients and transcendental functions make a tensor `rough`.

use super::writer::{Var, Writer, list, typed_list};
use super::{Node, Statements, tensors};

pub const ALL: Statements = &[
    (8, elementwise),
    (2, named),
    (5, reduce),
    (3, normalize),
    (3, transpose),
    (2, broadcast),
    (2, collapse),
    (2, expand),
    (2, pad),
    (1, concat),
    (1, tensors::extract_slice),
    (2, smooth),
    (1, pack),
    (1, two_results),
];

/// The largest element of a tensor that control flow may carry.
pub const LARGEST_CARRIED: f64 = 1000.0;
pub const LARGEST_EXACT: f64 = (1 << 24) as f64;

/// An operand of a generic op, with the loop that indexes each of its dimensions.
pub type Indexed = (Var, Vec<usize>);

pub fn whole(var: &Var) -> Indexed {
    (var.clone(), (0..var.rank()).collect())
}

impl Writer<'_> {
    /// The results are like the outputs. `body` takes an element of each operand, and returns those to yield.
    pub fn generic(
        &mut self,
        inputs: &[Indexed],
        outputs: &[Indexed],
        body: impl FnOnce(&mut Self, &[Var]) -> Vec<String>,
    ) -> Vec<Var> {
        let operands = [inputs, outputs].concat();
        let loops = operands.iter().flat_map(|operand| &operand.1).max().map_or(0, |last| last + 1);
        let names = |dims: &[usize]| list(dims.iter().map(|dim| format!("d{dim}")));
        let maps = list(operands.iter().map(|operand| {
            format!("affine_map<({}) -> ({})>", names(&(0..loops).collect::<Vec<_>>()), names(&operand.1))
        }));
        let kinds = list((0..loops).map(|dim| {
            if outputs.iter().all(|output| output.1.contains(&dim)) { "\"parallel\"" } else { "\"reduction\"" }
        }));
        let [ins, mut outs] =
            [inputs, outputs].map(|group| group.iter().map(|operand| operand.0.clone()).collect::<Vec<_>>());
        outs.iter_mut().for_each(|out| out.rough = operands.iter().any(|operand| operand.0.rough));
        let head = format!(
            "linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} ins({}) outs({}) {{",
            typed_list(&ins),
            typed_list(&outs)
        );
        let results = self.define_all(&outs, head);
        let elements: Vec<Var> = operands.iter().map(|operand| self.fresh(&Var::scalar(operand.0.element))).collect();
        self.line(format!("^bb0({}):", super::writer::parameters(&elements)));
        self.indented(|w| {
            let yielded = body(w, &elements);
            w.line(format!("linalg.yield {} : {}", list(yielded), list(outs.iter().map(|out| out.element))));
        });
        self.line(format!("}} -> ({})", super::writer::types(&outs)));
        results
    }

    /// `op` is `add`, `sub`, `mul`, `max` or `min`.
    pub fn scalar_op(&mut self, op: &str, like: &Var, a: &str, b: &str) -> String {
        let name = if op == "max" || op == "min" {
            like.arith(&format!("{op}si"), &format!("{op}imumf"))
        } else {
            like.arith(&format!("{op}i"), &format!("{op}f"))
        };
        self.emit(format!("{name} {a}, {b} : {}", like.element))
    }

    /// A new tensor like `like`, whose elements are computed from those of `inputs`.
    pub fn map(&mut self, inputs: &[Indexed], like: &Var, body: impl FnOnce(&mut Self, &[Var]) -> String) -> Var {
        let empty = self.empty(&Var { rough: false, ..like.clone() });
        self.generic(inputs, &[whole(&empty)], |w, elements| vec![body(w, elements)]).remove(0)
    }

    /// `var`, clamped if an element could be larger than `limit`.
    pub fn tamed(&mut self, var: Var, limit: f64) -> Var {
        if !var.is_float() || var.bound <= if var.rough { limit.min(50.0) } else { limit } {
            return var;
        }
        self.map(&[whole(&var)], &Var { bound: 6.0, ..var.clone() }, |w, elements| {
            let (low, high) = (w.constant(-5, var.element), w.constant(6, var.element));
            let raised = w.scalar_op("max", &var, &elements[0].name, &low);
            w.scalar_op("min", &var, &raised, &high)
        })
    }

    fn tame_tensor(&mut self, limit: f64) -> Var {
        let var = self.tensor();
        self.tamed(var, limit)
    }

    fn partner(&mut self, like: &Var) -> Var {
        let var = self.tensor_like(like);
        self.tamed(var, LARGEST_CARRIED)
    }

    /// The first value of a sum: zero, or a tensor of small numbers.
    pub fn accumulator(&mut self, like: &Var) -> Var {
        if self.one_in(3) {
            return self.partner(like);
        }
        let zero = self.constant(0, like.element);
        self.filled(&Var { bound: 0.0, rough: false, ..like.clone() }, &zero)
    }

    /// Some dimensions of a tensor of this rank, usually in order.
    fn some_dims(&mut self, rank: usize) -> Vec<usize> {
        let order = if self.one_in(4) { self.permutation(rank) } else { (0..rank).collect() };
        if self.one_in(2) { order } else { order.into_iter().filter(|_| self.one_in(2)).collect() }
    }

    /// Sums or maxima of `source` along the dimensions that are not `kept`.
    pub fn reduced(&mut self, source: &Var, kept: &[usize]) -> Var {
        let (op, like) = (self.choose(&["add", "add", "max", "min"]), source.with_dims(kept));
        let mut init = self.accumulator(&like);
        init.bound += source.bound * if op == "add" { (source.count() / like.count()) as f64 } else { 1.0 };
        if kept.is_sorted() && self.one_in(3) {
            let (id, gone): (_, Vec<usize>) =
                (self.number(), (0..source.rank()).filter(|dim| !kept.contains(dim)).collect());
            let head = format!(
                "linalg.reduce ins({}) outs({}) dimensions = {gone:?} (%a{id}: {2}, %b{id}: {2}) {{",
                source.typed(),
                init.typed(),
                like.element
            );
            let result = self.define(&Var { rough: init.rough || source.rough, ..init }, head);
            let combined = self.scalar_op(op, source, &format!("%a{id}"), &format!("%b{id}"));
            self.line(format!("linalg.yield {combined} : {} }}", like.element));
            return result;
        }
        self.generic(&[whole(source)], &[(init, kept.to_vec())], |w, x| {
            vec![w.scalar_op(op, source, &x[1].name, &x[0].name)]
        })
        .remove(0)
    }

    fn summable(&mut self) -> Var {
        let source = self.tensor();
        let limit = LARGEST_EXACT / 4.0 / source.count() as f64;
        self.tamed(source, limit)
    }
}

/// Operands may be transposed or broadcast, and the output may be read, or be an input too.
fn elementwise(w: &mut Writer<'_>, _: &[Node]) {
    let first = w.tame_tensor(LARGEST_CARRIED);
    let order = if w.one_in(4) { w.permutation(first.rank()) } else { (0..first.rank()).collect() };
    let (mut inputs, like, op) =
        (vec![whole(&first)], first.with_dims(&order), w.choose(&["add", "add", "sub", "mul", "max"]));
    let dims = w.some_dims(first.rank());
    inputs.push((w.partner(&first.with_dims(&dims)), dims));
    let (reads_output, index) = (w.one_in(5), w.one_in(6).then(|| w.below(first.rank())));
    let mut output = if reads_output || w.one_in(4) { w.partner(&like) } else { w.empty(&Var { bound: 0.0, ..like }) };
    let (a, b) = (first.bound, inputs[1].0.bound);
    output.bound = if op == "mul" { a * b } else { a + b }
        + if reads_output { output.bound } else { 0.0 }
        + index.map_or(0, |dim| first.shape[dim]) as f64;
    output.bound *= f64::from(first.is_float());
    let results = w.generic(&inputs, &[(output, order)], |w, x| {
        let mut value = w.scalar_op(op, &first, &x[0].name, &x[1].name);
        if let Some(dim) = index {
            let position = w.define(&Var::scalar("index"), format!("linalg.index {dim} : index"));
            let position = w.converted(&position, first.element, true);
            value = w.scalar_op("sub", &first, &value, &position.name);
        }
        vec![if reads_output { w.scalar_op("add", &first, &value, &x[2].name) } else { value }]
    });
    w.offer_all(results);
}

fn named(w: &mut Writer<'_>, _: &[Node]) {
    let a = w.tame_tensor(LARGEST_CARRIED);
    let (b, op) = (w.partner(&a), w.choose(&["add", "sub"]));
    let text = if w.one_in(2) {
        format!("{} {a}, {}", a.arith(&format!("{op}i"), &format!("{op}f")), b.typed())
    } else {
        let empty = w.empty(&a);
        format!(
            "linalg.{op} ins({}) outs({}) -> {}",
            typed_list(&[a.clone(), b.clone()]),
            w.choose(&[&empty, &a, &b]).typed(),
            a.ty()
        )
    };
    w.offer_op(&Var { bound: a.bound + b.bound, rough: a.rough || b.rough, ..a }, text);
}

fn reduce(w: &mut Writer<'_>, _: &[Node]) {
    let source = w.summable();
    let (gone, dims) = (w.below(source.rank()), w.some_dims(source.rank()));
    let result = w.reduced(&source, &dims.into_iter().filter(|&dim| dim != gone).collect::<Vec<_>>());
    w.offer(result);
}

/// Combines each element with a reduction of its row, as softmax and layer norm do.
fn normalize(w: &mut Writer<'_>, _: &[Node]) {
    let source = w.summable();
    let along = if w.one_in(4) { w.below(source.rank()) } else { source.rank() - 1 };
    let kept: Vec<usize> = (0..source.rank()).filter(|&dim| dim != along).collect();
    let rows = w.reduced(&source, &kept);
    if w.one_in(4) {
        w.offer(rows.clone());
    }
    let like = Var { bound: source.bound + rows.bound, ..source.clone() };
    let result =
        w.map(&[whole(&source), (rows, kept)], &like, |w, x| w.scalar_op("sub", &source, &x[0].name, &x[1].name));
    w.offer(result);
}

fn two_results(w: &mut Writer<'_>, _: &[Node]) {
    let source = w.summable();
    let kept: Vec<usize> = (0..source.rank() - w.below(2)).collect();
    let like = source.with_dims(&kept);
    let [a, b] = [(); 2].map(|()| w.accumulator(&like));
    let outputs = [a, b].map(|init| {
        (Var { bound: init.bound + source.bound * (source.count() / like.count()) as f64, ..init }, kept.clone())
    });
    let results = w.generic(&[whole(&source)], &outputs, |w, x| {
        vec![w.scalar_op("add", &source, &x[0].name, &x[1].name), w.scalar_op("max", &source, &x[0].name, &x[2].name)]
    });
    w.offer_all(results);
}

fn transpose(w: &mut Writer<'_>, _: &[Node]) {
    let source = w.tensor();
    let order = w.permutation(source.rank());
    let empty = w.empty(&source.with_dims(&order));
    w.offer_op(
        &empty,
        format!("linalg.transpose ins({}) outs({}) permutation = {order:?}", source.typed(), empty.typed()),
    );
}

fn broadcast(w: &mut Writer<'_>, _: &[Node]) {
    let source = w.tensor_where(|_| true, &[0, 1, 2, 3]);
    let (dim, mut like) = (w.below(source.rank() + 1), source.clone());
    like.shape.insert(dim, w.sizes(1, (w.most_elements() / source.count()).max(1))[0]);
    like.dynamic.insert(dim, w.one_in(5));
    let empty = w.empty(&like);
    w.offer_op(
        &empty,
        format!("linalg.broadcast ins({}) outs({}) dimensions = [{dim}]", source.typed(), empty.typed()),
    );
}

/// The groups that join dimension `dim` of `rank` with the next.
fn joining(dim: usize, rank: usize) -> Vec<Vec<usize>> {
    (0..rank).filter(|&own| own != dim + 1).map(|own| if own == dim { vec![dim, dim + 1] } else { vec![own] }).collect()
}

fn collapse(w: &mut Writer<'_>, _: &[Node]) {
    let source = w.tensor_where(|_| true, &[2, 3, 4]);
    let (dim, mut like) = (w.below(source.rank() - 1), source.clone());
    like.shape[dim] *= like.shape.remove(dim + 1);
    like.dynamic[dim] |= like.dynamic.remove(dim + 1);
    w.offer_op(
        &like,
        format!(
            "tensor.collapse_shape {source} {:?} : {} into {}",
            joining(dim, source.rank()),
            source.ty(),
            like.ty()
        ),
    );
}

fn expand(w: &mut Writer<'_>, _: &[Node]) {
    let source = w.tensor_where(|_| true, &[1, 2, 3]);
    let (dim, mut like) = (w.below(source.rank()), source.clone());
    let factor =
        w.choose(&(1..=source.shape[dim]).filter(|factor| source.shape[dim] % factor == 0).collect::<Vec<_>>());
    like.shape[dim] /= factor;
    like.shape.insert(dim + 1, factor);
    like.dynamic.insert(dim + 1, false);
    let sizes = w.spelled_sizes(&like);
    w.offer_op(
        &like,
        format!(
            "tensor.expand_shape {source} {:?} output_shape [{}] : {} into {}",
            joining(dim, like.rank()),
            sizes,
            source.ty(),
            like.ty()
        ),
    );
}

fn pad(w: &mut Writer<'_>, _: &[Node]) {
    let source = w.tensor();
    // A negative width crops.
    let mut width = |&size: &i64| w.choose(&[0, 0, 0, 1, 1, 2, if size > 2 { -1 } else { 0 }]);
    let [low, high] = [(); 2].map(|()| source.shape.iter().map(&mut width).collect::<Vec<i64>>());
    let result = w.padded(&source, &low, &high);
    w.offer(result);
}

impl Writer<'_> {
    /// As numbers where the type has them, and else as values.
    pub fn spelled_sizes(&mut self, like: &Var) -> String {
        let spell = |(&size, &is_dynamic): (&i64, &bool)| if is_dynamic { self.hidden(size) } else { size.to_string() };
        list(like.shape.iter().zip(&like.dynamic).map(spell).collect::<Vec<_>>())
    }

    pub fn padded(&mut self, source: &Var, low: &[i64], high: &[i64]) -> Var {
        let shape = (0..source.rank()).map(|dim| low[dim] + source.shape[dim] + high[dim]).collect();
        let like = Var { shape, bound: source.bound.max(7.0), ..source.clone() };
        let (id, value) = (
            self.number(),
            if self.one_in(2) { self.constant(0, source.element) } else { self.small(source.element).name },
        );
        let region = format!(
            "{{ ^bb0({}): tensor.yield {value} : {} }}",
            list((0..source.rank()).map(|dim| format!("%p{id}_{dim}: index"))),
            source.element
        );
        let [low, high] = [low, high].map(|widths| {
            let spell = |dim: usize| {
                if source.dynamic[dim] && self.one_in(2) { self.hidden(widths[dim]) } else { widths[dim].to_string() }
            };
            list((0..widths.len()).map(spell).collect::<Vec<_>>())
        });
        self.define(
            &like,
            format!("tensor.pad {source} low[{low}] high[{high}] {region} : {} to {}", source.ty(), like.ty()),
        )
    }
}

fn concat(w: &mut Writer<'_>, _: &[Node]) {
    let a = w.tensor();
    let (dim, mut like) = (w.below(a.rank()), a.clone());
    like.shape[dim] = w.choose(&[1, a.shape[dim]]);
    let b = w.tensor_like(&like);
    like.shape[dim] += a.shape[dim];
    (like.bound, like.rough) = (a.bound.max(b.bound), a.rough || b.rough);
    w.offer_op(&like, format!("tensor.concat dim({dim}) {a}, {b} : ({}, {}) -> {}", a.ty(), b.ty(), like.ty()));
}

fn smooth(w: &mut Writer<'_>, _: &[Node]) {
    let source = w.tensor_where(|var| !var.rough, &[1, 2, 3, 4]);
    if !source.is_float() {
        return;
    }
    let (source, ty) = (w.tamed(source.clone(), 7.0), source.element);
    let like = Var { bound: 3.0, ..source.clone() };
    let result = if w.one_in(3) {
        let (dim, empty) = (w.below(source.rank()), w.empty(&like));
        w.define(
            &like,
            format!("linalg.softmax dimension({dim}) ins({}) outs({}) -> {}", source.typed(), empty.typed(), like.ty()),
        )
    } else {
        w.map(&[whole(&source)], &like, |w, x| {
            let (seven, nine, function) =
                (w.constant(7, ty), w.constant(9, ty), w.choose(&["exp", "tanh", "erf", "sin", "cos", "log", "rsqrt"]));
            let shifted = if matches!(function, "log" | "rsqrt") {
                w.scalar_op("add", &like, &x[0].name, &nine)
            } else {
                x[0].name.clone()
            };
            let scaled = w.emit(format!("arith.divf {shifted}, {seven} : {ty}"));
            w.emit(format!("math.{function} {scaled} : {ty}"))
        })
    };
    w.offer(Var { rough: true, ..result });
}

/// Packs into tiles, with padding, and sometimes unpacks again.
fn pack(w: &mut Writer<'_>, _: &[Node]) {
    let source = w.tensor_where(|_| true, &[1, 2, 3]);
    let (dim, tile, order) = (w.below(source.rank()), w.between(1, 4), w.permutation(source.rank()));
    let mut outer = source.clone();
    outer.shape[dim] = (source.shape[dim] + tile - 1) / tile;
    let mut like = Var { bound: source.bound.max(7.0), ..outer.with_dims(&order) };
    like.shape.push(tile);
    like.dynamic.push(false);
    let (tiling, padding, empty) = (
        format!("outer_dims_perm = {order:?} inner_dims_pos = [{dim}] inner_tiles = [{tile}]"),
        w.small(source.element),
        w.empty(&like),
    );
    let packed = w.offer_op(
        &like,
        format!(
            "linalg.pack {source} padding_value({}) {tiling} into {empty} : {} -> {}",
            padding.typed(),
            source.ty(),
            like.ty()
        ),
    );
    if w.one_in(2) {
        let empty = w.empty(&source);
        w.offer_op(&source, format!("linalg.unpack {packed} {tiling} into {empty} : {} -> {}", like.ty(), source.ty()));
    }
}
