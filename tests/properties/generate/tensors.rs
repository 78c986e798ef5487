//! Reads and updates of tensors, which keep old versions alive so that bufferization must copy.

use super::kernels::LARGEST_CARRIED;
use super::writer::{Kind, Var, Writer, list};
use super::{Node, Statements};

pub const ALL: Statements = &[
    (1, source),
    (3, extract),
    (6, insert),
    (3, extract_slice),
    (4, insert_slice),
    (3, update_slice),
    (1, cast),
    (1, choose),
    (1, forall),
];

impl Writer<'_> {
    pub fn size(&mut self) -> i64 {
        if self.family.large {
            self.choose(&[1, 3, 16, 17, 31, 48, 64, 65, 100, 130, 257])
        } else {
            self.choose(&[1, 2, 2, 3, 3, 4, 5, 7, 8, 9, 17, 33])
        }
    }

    pub fn most_elements(&self) -> i64 {
        if self.family.large { 80_000 } else { 600 }
    }

    /// Sizes whose product is at most `most`.
    pub fn sizes(&mut self, count: usize, most: i64) -> Vec<i64> {
        let mut sizes: Vec<i64> = (0..count).map(|_| self.size()).collect();
        while sizes.iter().product::<i64>() > most {
            let dim = self.below(count);
            sizes[dim] = (sizes[dim] + 1) / 2;
        }
        sizes
    }

    pub fn tensor_element(&mut self) -> &'static str {
        self.choose(&["f32", "f32", "f32", "i32", "i32", "f64"])
    }

    /// An `arith.constant` of whole numbers from -4 to 4.
    pub fn dense(&mut self, like: &Var) -> String {
        let mut items: Vec<String> = (0..like.count())
            .map(|_| format!("{}{}", self.between(-4, 4), if like.is_float() { ".0" } else { "" }))
            .collect();
        for &size in like.shape.iter().rev() {
            items = items.chunks(size as usize).map(|row| format!("[{}]", list(row))).collect();
        }
        format!("arith.constant dense<{}> : {}", items[0], like.ty())
    }

    pub fn empty(&mut self, like: &Var) -> Var {
        let sizes = self.dynamic_sizes(like);
        self.define(like, format!("tensor.empty({sizes}) : {}", like.ty()))
    }

    pub fn filled(&mut self, like: &Var, value: &str) -> Var {
        let empty = self.empty(like);
        self.define(
            like,
            format!("linalg.fill ins({value} : {}) outs({}) -> {}", like.element, empty.typed(), like.ty()),
        )
    }

    /// A tensor of the type and sizes of `like`, from a constant, a call or a fill.
    pub fn new_tensor(&mut self, like: &Var) -> Var {
        let like = Var { bound: if like.is_float() { 7.0 } else { 0.0 }, rough: false, ..like.clone() };
        match self.below(8) {
            0 => {
                let value = self.small(like.element);
                self.filled(&like, &value.name)
            }
            1..4 if like.count() < 20_000 => {
                let fixed = Var { dynamic: vec![false; like.rank()], ..like.clone() };
                let numbers = self.dense(&fixed);
                let constant = self.define(&fixed, numbers);
                self.cast(&constant, &like)
            }
            _ => {
                let empty = self.empty(&like);
                self.scatter_numbers(&empty)
            }
        }
    }

    /// A tensor of the type and sizes of `like`.
    pub fn tensor_like(&mut self, like: &Var) -> Var {
        let known =
            self.pick(|var| var.kind == Kind::Tensor && (&var.shape, var.element) == (&like.shape, like.element));
        match known.filter(|_| !self.one_in(4)) {
            Some(known) => self.cast(&known, &Var { bound: known.bound, rough: known.rough, ..like.clone() }),
            None => self.new_tensor(like),
        }
    }

    pub fn tensor_where(&mut self, fits: impl Fn(&Var) -> bool, ranks: &[usize]) -> Var {
        self.pick(|var| var.kind == Kind::Tensor && ranks.contains(&var.rank()) && fits(var))
            .unwrap_or_else(|| self.any_new_tensor(ranks))
    }

    pub fn tensor(&mut self) -> Var {
        self.tensor_where(|_| true, &[1, 1, 2, 2, 2, 3, 4])
    }

    fn any_new_tensor(&mut self, ranks: &[usize]) -> Var {
        let (rank, element) = (self.choose(ranks), self.tensor_element());
        let shape = self.sizes(rank, self.most_elements());
        let like = self.blur(Var::shaped(Kind::Tensor, &shape, element));
        let new = self.new_tensor(&like);
        self.offer(new)
    }

    fn insert_into(&mut self, part: &Var, whole: &Var, slice: &str) {
        let result = Var { bound: whole.bound.max(part.bound), rough: whole.rough || part.rough, ..whole.clone() };
        self.offer_op(
            &result,
            format!("tensor.insert_slice {part} into {whole}{slice} : {} into {}", part.ty(), whole.ty()),
        );
    }
}

fn source(w: &mut Writer<'_>, _: &[Node]) {
    w.any_new_tensor(&[0, 1, 1, 2, 2, 3]);
}

fn extract(w: &mut Writer<'_>, _: &[Node]) {
    let source = w.tensor_where(|var| !var.rough, &[0, 1, 2, 3, 4]);
    let (at, like) = (w.position_in(&source), Var::scalar(source.element));
    // Adding zero forgets the sign of a zero, which depends on the order of a sum.
    let (element, zero) =
        (w.emit(format!("tensor.extract {source}[{at}] : {}", source.ty())), w.constant(0, like.element));
    w.offer_op(&like, format!("{} {element}, {zero} : {}", like.arith("addi", "addf"), like.element));
}

fn insert(w: &mut Writer<'_>, _: &[Node]) {
    let dest = w.tensor();
    let (at, value) =
        (w.position_in(&dest), if dest.is_float() { w.small(dest.element) } else { w.scalar(dest.element) });
    w.offer_op(
        &Var { bound: dest.bound.max(7.0), ..dest.clone() },
        format!("tensor.insert {value} into {dest}[{at}] : {}", dest.ty()),
    );
}

pub fn extract_slice(w: &mut Writer<'_>, _: &[Node]) {
    let whole = w.tensor();
    let slice = w.slice_of(&whole, None);
    let kept: Vec<usize> =
        (0..whole.rank()).filter(|&dim| slice.part.static_shape()[dim] != Some(1) || w.one_in(2)).collect();
    let part = slice.part.with_dims(&kept);
    w.offer_op(&part, format!("tensor.extract_slice {whole}{} : {} to {}", slice.text, whole.ty(), part.ty()));
}

/// The part is often a slice of the whole itself.
fn insert_slice(w: &mut Writer<'_>, _: &[Node]) {
    let whole = w.tensor();
    let fits = |var: &Var| {
        (var.kind, var.element, var.rank()) == (Kind::Tensor, whole.element, whole.rank())
            && var.shape.iter().zip(&whole.shape).all(|(a, b)| a <= b)
    };
    let part = w.pick(|var| fits(var) && var.name != whole.name).unwrap_or_else(|| {
        let slice = w.slice_of(&whole, None);
        w.define(
            &slice.part,
            format!("tensor.extract_slice {whole}{} : {} to {}", slice.text, whole.ty(), slice.part.ty()),
        )
    });
    let slice = w.slice_of(&whole, Some(&part));
    w.insert_into(&part, &whole, &slice.text);
}

/// Takes a slice, changes it and puts it back: the pattern that can work in place.
fn update_slice(w: &mut Writer<'_>, _: &[Node]) {
    let whole = w.tensor();
    let slice = w.slice_of(&whole, None);
    let part = w.define(
        &slice.part,
        format!("tensor.extract_slice {whole}{} : {} to {}", slice.text, whole.ty(), slice.part.ty()),
    );
    let value = w.small(part.element);
    let op = if w.one_in(2) {
        format!("tensor.insert {value} into {part}[{}] : {}", w.position_in(&part), part.ty())
    } else {
        format!("linalg.fill ins({}) outs({}) -> {}", value.typed(), part.typed(), part.ty())
    };
    let changed = w.define(&Var { bound: part.bound.max(7.0), ..part.clone() }, op);
    if w.one_in(3) {
        w.offer(part);
    }
    w.insert_into(&changed, &whole, &slice.text);
}

fn cast(w: &mut Writer<'_>, _: &[Node]) {
    let source = w.tensor();
    let like = w.blur(source.clone());
    let result = w.cast(&source, &like);
    w.offer(result);
}

fn choose(w: &mut Writer<'_>, _: &[Node]) {
    let a = w.tensor();
    let (b, condition) = (w.tensor_like(&a), w.condition());
    w.offer_op(
        &Var { bound: a.bound.max(b.bound), rough: a.rough || b.rough, ..a.clone() },
        format!("arith.select {condition}, {a}, {}", b.typed()),
    );
}

/// Each iteration copies one row of a tensor, which may be the output's own first version, to the mirrored row.
fn forall(w: &mut Writer<'_>, _: &[Node]) {
    let dest = w.tensor_where(|var| !var.rough && var.bound <= LARGEST_CARRIED, &[1, 2]);
    let (source, id, rows) = (w.tensor_like(&dest), w.number(), dest.shape[0]);
    let row = Var::shaped(Kind::Tensor, &[&[1], &dest.shape[1..]].concat(), dest.element);
    let place = |first: &str| {
        format!("[{}] {:?} {:?}", list([first, "0"].into_iter().take(row.rank())), row.shape, vec![1; row.rank()])
    };
    let like = Var { bound: dest.bound.max(source.bound), rough: source.rough, ..dest.clone() };
    let result = w.define(
        &like,
        format!("scf.forall (%i{id}) in ({rows}) shared_outs(%shared{id} = {dest}) -> {} {{", dest.ty()),
    );
    w.indented(|w| {
        let mirrored = w.emit(format!("affine.apply affine_map<(d0) -> ({} - d0)>(%i{id})", rows - 1));
        let part =
            w.emit(format!("tensor.extract_slice {source}{} : {} to {}", place(&mirrored), source.ty(), row.ty()));
        let insert = format!(
            "tensor.parallel_insert_slice {part} into %shared{id}{} : {} into {}",
            place(&format!("%i{id}")),
            row.ty(),
            dest.ty()
        );
        w.line(format!("scf.forall.in_parallel {{ {insert} }}"));
    });
    w.line("}");
    w.offer(result);
}
