//! Arithmetic on integers of many widths and on floats. Divisors, shifts and conversions are guarded.

use super::writer::{Kind, Var, Writer};
use super::{Node, Statements};

pub const ALL: Statements =
    &[(2, literal), (8, integer), (4, float), (3, compare), (4, convert), (1, extended), (1, complex)];

const INTEGERS: &[&str] = &["i1", "i7", "i8", "i16", "i32", "i32", "i32", "i33", "i64", "i64", "i128"];
const FLOATS: &[&str] = &["f32", "f32", "f32", "f64", "f64", "f16"];
pub const INT_PREDICATES: &[&str] = &["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
const FLOAT_PREDICATES: &[&str] =
    &["oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno"];

fn width(element: &str) -> u32 {
    element[1..].parse().unwrap_or(32)
}

impl Writer<'_> {
    pub fn constant(&mut self, value: i64, element: &str) -> String {
        self.emit(format!("arith.constant {value}{} : {element}", if element.starts_with('i') { "" } else { ".0" }))
    }

    /// An `index` whose value the compiler cannot know.
    pub fn hidden(&mut self, value: i64) -> String {
        let known = self.constant(value, "index");
        self.emit(format!("arith.addi %zero, {known} : index"))
    }

    pub fn index(&mut self, value: i64) -> String {
        if self.one_in(2) { self.hidden(value) } else { self.constant(value, "index") }
    }

    /// An `index` from 0 up to `limit`, which often depends on a value in scope.
    pub fn index_below(&mut self, limit: i64) -> String {
        if self.one_in(2) {
            let value = self.between(0, limit - 1);
            return self.index(value);
        }
        let (number, limit) = (self.scalar("i32"), self.constant(limit, "i32"));
        let rest = self.emit(format!("arith.remui {number}, {limit} : i32"));
        self.emit(format!("arith.index_castui {rest} : i32 to index"))
    }

    /// A whole number from 0 to 7.
    pub fn small(&mut self, element: &'static str) -> Var {
        let index = Var { name: self.index_below(8), ..Var::scalar("index") };
        self.converted(&index, element, true)
    }

    pub fn scalar(&mut self, element: &'static str) -> Var {
        let known = self.pick(|var| var.kind == Kind::Scalar && var.element == element).filter(|_| !self.one_in(5));
        known.unwrap_or_else(|| self.new_scalar(element))
    }

    pub fn condition(&mut self) -> String {
        if self.one_in(5) {
            return self.scalar("i1").name;
        }
        let (a, predicate) = (self.any_integer(), self.choose(INT_PREDICATES));
        let b = self.new_scalar(a.element);
        self.emit(format!("arith.cmpi {predicate}, {a}, {b} : {}", a.element))
    }

    fn integer_type(&mut self) -> &'static str {
        if self.family.narrow_index && self.one_in(2) { "index" } else { self.choose(INTEGERS) }
    }

    pub fn any_integer(&mut self) -> Var {
        let (element, known) = (self.integer_type(), self.pick(|var| var.kind == Kind::Scalar && !var.is_float()));
        known.filter(|_| !self.one_in(4)).unwrap_or_else(|| self.new_scalar(element))
    }

    fn any_float(&mut self) -> Var {
        let (element, known) = (self.choose(FLOATS), self.pick(|var| var.kind == Kind::Scalar && var.is_float()));
        known.filter(|_| !self.one_in(4)).unwrap_or_else(|| self.new_scalar(element))
    }

    /// A constant, often one at the edge of its type, and as often hidden from the compiler.
    pub fn new_scalar(&mut self, element: &'static str) -> Var {
        let like = Var::scalar(element);
        let value = if like.is_float() {
            let ordinary = self.between(-999, 999) as f64 / 7.0;
            format!("{:?}", self.choose(&[ordinary, ordinary, ordinary, 0.0, -0.0, 1.0, -1.0, 0.5, 2.5, 60000.0]))
        } else {
            let (spare, any, small) = (
                128 - width(element),
                i128::from(self.roll()) << 64 | i128::from(self.roll()),
                self.between(-9, 9).into(),
            );
            (self.choose(&[any, any, small, small, 0, 1, -1, i128::MIN >> spare, i128::MAX >> spare]) << spare >> spare)
                .to_string()
        };
        let known = self.define(&like, format!("arith.constant {value} : {element}"));
        if self.one_in(2) {
            return known;
        }
        let zero = self.converted(&Var { name: "%zero".into(), ..Var::scalar("index") }, element, true);
        self.define(&like, format!("{} {known}, {zero} : {element}", like.arith("subi", "subf")))
    }

    pub fn converted(&mut self, from: &Var, to: &'static str, signed: bool) -> Var {
        let (like, sign) = (Var::scalar(to), if signed { "si" } else { "ui" });
        let (mut source, widens) = (from.clone(), width(from.element) < width(to));
        let op = match (from.is_float(), like.is_float()) {
            _ if from.element == to => return source,
            (true, true) if width(from.element) == 64 && width(to) == 16 => {
                return self.converted_through(from, "f32", to, signed);
            }
            (true, true) => {
                if widens {
                    "extf".into()
                } else {
                    "truncf".into()
                }
            }
            (true, false) if to != "i32" => return self.converted_through(from, "i32", to, signed),
            (true, false) => {
                let (ty, limit, zero) =
                    (from.element, self.constant(1000, from.element), self.constant(0, from.element));
                let size = self.emit(format!("math.absf {from} : {ty}"));
                let fits = self.emit(format!("arith.cmpf olt, {size}, {limit} : {ty}"));
                source.name = self
                    .emit(format!("arith.select {fits}, {}, {zero} : {ty}", if signed { &from.name } else { &size }));
                format!("fpto{sign}")
            }
            (false, true) if from.element == "index" || from.element == "i128" => {
                return self.converted_through(from, "i32", to, signed);
            }
            (false, true) => format!("{sign}tofp"),
            _ if from.element == "index" || to == "index" => {
                if signed {
                    "index_cast".into()
                } else {
                    "index_castui".into()
                }
            }
            _ => {
                if widens {
                    format!("ext{sign}")
                } else {
                    "trunci".into()
                }
            }
        };
        self.define(&like, format!("arith.{op} {} to {to}", source.typed()))
    }

    fn converted_through(&mut self, from: &Var, between: &'static str, to: &'static str, signed: bool) -> Var {
        let halfway = self.converted(from, between, signed);
        self.converted(&halfway, to, signed)
    }
}

fn literal(w: &mut Writer<'_>, _: &[Node]) {
    let element = if w.one_in(3) { w.choose(FLOATS) } else { w.integer_type() };
    let value = w.new_scalar(element);
    w.offer(value);
}

fn integer(w: &mut Writer<'_>, _: &[Node]) {
    let a = w.any_integer();
    let (ty, mut b) = (a.element, w.scalar(a.element).name);
    // The 32-bit targets have no library routine to divide such wide integers.
    let op = match w.below(if matches!(ty, "i1" | "i128") { 6 } else { 10 }) {
        0 if ty != "index" => {
            let op = w.choose(&["absi", "ctlz", "cttz", "ctpop"]);
            w.offer_op(&a, format!("math.{op} {a} : {ty}"));
            return;
        }
        0..6 => w.choose(&[
            "addi", "addi", "subi", "muli", "muli", "andi", "ori", "xori", "maxsi", "maxui", "minsi", "minui",
        ]),
        6 | 7 => {
            let limit = w.constant(width(ty).into(), ty);
            b = w.emit(format!("arith.remui {b}, {limit} : {ty}"));
            w.choose(&["shli", "shrsi", "shrui"])
        }
        _ => {
            // Neither 0 nor -1: those are the two that, plus one, are below two.
            let [one, two, other] = [1, 2, -7].map(|value| w.constant(value, ty));
            let next = w.emit(format!("arith.addi {b}, {one} : {ty}"));
            let is_unsafe = w.emit(format!("arith.cmpi ult, {next}, {two} : {ty}"));
            b = w.emit(format!("arith.select {is_unsafe}, {other}, {b} : {ty}"));
            w.choose(&["divsi", "divui", "remsi", "remui", "ceildivsi", "ceildivui", "floordivsi"])
        }
    };
    w.offer_op(&a, format!("arith.{op} {a}, {b} : {ty}"));
}

fn float(w: &mut Writer<'_>, _: &[Node]) {
    let a = w.any_float();
    let (ty, b) = (a.element, w.scalar(a.element));
    let op = match w.below(8) {
        0 | 1 => format!(
            "{} {a}",
            w.choose(&[
                "arith.negf",
                "math.absf",
                "math.sqrt",
                "math.floor",
                "math.ceil",
                "math.round",
                "math.roundeven",
                "math.trunc"
            ])
        ),
        2 if ty != "f16" => format!("math.fma {a}, {b}, {}", w.scalar(ty)),
        _ => format!(
            "arith.{} {a}, {b}",
            w.choose(&["addf", "addf", "subf", "mulf", "mulf", "divf", "remf", "maximumf", "minimumf"])
        ),
    };
    w.offer_op(&a, format!("{op} : {ty}"));
}

fn compare(w: &mut Writer<'_>, _: &[Node]) {
    let a = if w.one_in(2) { w.any_float() } else { w.any_integer() };
    let (b, predicate) = (w.scalar(a.element), w.choose(if a.is_float() { FLOAT_PREDICATES } else { INT_PREDICATES }));
    let holds =
        w.offer_op(&Var::scalar("i1"), format!("{} {predicate}, {a}, {b} : {}", a.arith("cmpi", "cmpf"), a.element));
    if w.one_in(3) {
        let predicate = w.choose(if a.is_float() { FLOAT_PREDICATES } else { INT_PREDICATES });
        w.offer_op(&holds, format!("{} {predicate}, {a}, {b} : {}", a.arith("cmpi", "cmpf"), a.element));
    }
    let other = w.scalar(a.element);
    w.offer_op(&a, format!("arith.select {holds}, {other}, {}", a.typed()));
}

fn convert(w: &mut Writer<'_>, _: &[Node]) {
    let from = if w.one_in(3) { w.any_float() } else { w.any_integer() };
    let (to, signed) = (if w.one_in(3) { w.choose(FLOATS) } else { w.integer_type() }, w.one_in(2));
    let result = w.converted(&from, to, signed);
    w.offer(result);
}

fn extended(w: &mut Writer<'_>, _: &[Node]) {
    let ty = w.choose(&["i8", "i32", "i33", "i64"]);
    let (a, b, op) = (w.scalar(ty), w.scalar(ty), w.choose(&["addui", "mulsi", "mului"]));
    let (second, tail) = if op == "addui" { ("i1", ", i1") } else { (ty, "") };
    let results = w.define_all(&[a.clone(), Var::scalar(second)], format!("arith.{op}_extended {a}, {b} : {ty}{tail}"));
    w.offer_all(results);
}

fn complex(w: &mut Writer<'_>, _: &[Node]) {
    let ty = w.choose(&["f32", "f64"]);
    let [a, b] = [(); 2].map(|()| {
        let (re, im) = (w.small(ty), w.small(ty));
        w.emit(format!("complex.create {re}, {im} : complex<{ty}>"))
    });
    let (op, part) = (w.choose(&["add", "sub", "mul"]), w.choose(&["re", "im"]));
    let result = w.emit(format!("complex.{op} {a}, {b} : complex<{ty}>"));
    w.offer_op(&Var::scalar(ty), format!("complex.{part} {result} : complex<{ty}>"));
}
