//! The text being written, the values in scope, and the dice.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use super::{Family, Node};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Scalar,
    Vector,
    Tensor,
    MemRef,
}

/// An SSA value. The generator knows every size, even those that the type hides.
#[derive(Clone, Default)]
pub struct Var {
    pub name: String,
    pub kind: Kind,
    pub element: &'static str,
    pub shape: Vec<i64>,
    pub dynamic: Vec<bool>,
    /// For a memref without the identity layout: its strides, then its offset, where the type gives them.
    pub layout: Option<Vec<Option<i64>>>,
    /// For a tensor of floats: no element is larger. They are whole numbers, so sums are exact in any order.
    pub bound: f64,
    /// A tensor whose elements may be rounded differently by each compilation.
    pub rough: bool,
}

impl Display for Var {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl Var {
    pub fn scalar(element: &'static str) -> Var {
        Var { element, ..Var::default() }
    }

    pub fn shaped(kind: Kind, shape: &[i64], element: &'static str) -> Var {
        Var { kind, element, shape: shape.to_vec(), dynamic: vec![false; shape.len()], ..Var::default() }
    }

    pub fn ty(&self) -> String {
        let known = |number: &Option<i64>| number.map_or("?".into(), |number| number.to_string());
        let dims: String = self.static_shape().iter().map(|size| known(size) + "x").collect();
        let layout = self.layout.as_deref().and_then(<[_]>::split_last);
        let layout = layout.map(|(offset, strides)| {
            format!(", strided<[{}], offset: {}>", list(strides.iter().map(known)), known(offset))
        });
        match self.kind {
            Kind::Scalar => self.element.into(),
            Kind::Vector => format!("vector<{dims}{}>", self.element),
            Kind::Tensor => format!("tensor<{dims}{}>", self.element),
            Kind::MemRef => format!("memref<{dims}{}{}>", self.element, layout.unwrap_or_default()),
        }
    }

    /// `%name : type`
    pub fn typed(&self) -> String {
        format!("{self} : {}", self.ty())
    }

    pub fn static_shape(&self) -> Vec<Option<i64>> {
        self.shape.iter().zip(&self.dynamic).map(|(&size, &dynamic)| (!dynamic).then_some(size)).collect()
    }

    /// The same kind of value with these dimensions of this one.
    pub fn with_dims(&self, dims: &[usize]) -> Var {
        Var {
            shape: dims.iter().map(|&dim| self.shape[dim]).collect(),
            dynamic: dims.iter().map(|&dim| self.dynamic[dim]).collect(),
            ..self.clone()
        }
    }

    pub fn rank(&self) -> usize {
        self.shape.len()
    }

    pub fn count(&self) -> i64 {
        self.shape.iter().product()
    }

    pub fn is_float(&self) -> bool {
        !self.element.starts_with('i')
    }

    /// The `arith` op for these elements.
    pub fn arith(&self, on_integers: &str, on_floats: &str) -> String {
        format!("arith.{}", if self.is_float() { on_floats } else { on_integers })
    }

    pub fn can_replace(&self, other: &Var) -> bool {
        self.shape == other.shape && self.ty() == other.ty() && !self.rough && self.bound <= other.bound
    }
}

pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

pub fn types(vars: &[Var]) -> String {
    list(vars.iter().map(Var::ty))
}

/// `%a, %b : i32, f32`, or nothing.
pub fn typed_list(vars: &[Var]) -> String {
    if vars.is_empty() { String::new() } else { format!("{} : {}", list(vars), types(vars)) }
}

/// `%a: i32, %b: f32`
pub fn parameters(vars: &[Var]) -> String {
    list(vars.iter().map(|var| format!("{var}: {}", var.ty())))
}

/// The output function of SplitMix64.
fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

struct Entry {
    var: Var,
    tag: u64,
    used: bool,
}

pub struct Writer<'a> {
    pub family: &'a Family,
    /// Functions that all programs of the module share, by name.
    pub helpers: &'a mut BTreeMap<String, String>,
    /// Inside a parallel region, where nothing may be printed or stored.
    pub quiet: bool,
    /// The lines that end the current scope.
    pub cleanup: Vec<String>,
    prefix: &'a str,
    dice: u64,
    names: usize,
    depth: usize,
    text: String,
    finished_functions: String,
    pool: Vec<Entry>,
}

impl<'a> Writer<'a> {
    pub fn program(
        family: &'a Family,
        prefix: &'a str,
        nodes: &[Node],
        helpers: &'a mut BTreeMap<String, String>,
    ) -> String {
        let (text, finished_functions) = Default::default();
        let mut writer = Writer {
            family,
            helpers,
            quiet: false,
            cleanup: Vec::new(),
            prefix,
            dice: 0,
            names: 0,
            depth: 0,
            text,
            finished_functions,
            pool: Vec::new(),
        };
        writer.line(format!("func.func @{prefix}(%zero: index) {{"));
        writer.block(&[], nodes, |_| "return".into());
        writer.line("}");
        writer.finished_functions + &writer.text
    }

    pub fn roll(&mut self) -> u64 {
        self.dice = self.dice.wrapping_add(0x9E37_79B9_7F4A_7C15);
        scramble(self.dice)
    }

    /// Both ends included.
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        low + (self.roll() % (high - low + 1) as u64) as i64
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.roll() as usize % count
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn choose<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    fn weighted<T: Copy>(&mut self, options: &[(u64, T)]) -> T {
        let mut left = self.roll() % options.iter().map(|option| option.0).sum::<u64>();
        options
            .iter()
            .find(|option| left.checked_sub(option.0).map(|rest| left = rest).is_none())
            .expect("the roll is below the total")
            .1
    }

    pub fn permutation(&mut self, count: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..count).collect();
        (1..count).for_each(|at| order.swap(at, self.below(at + 1)));
        order
    }

    pub fn line(&mut self, text: impl Display) {
        self.text += &format!("{}{text}\n", "  ".repeat(self.depth));
    }

    pub fn number(&mut self) -> usize {
        self.names += 1;
        self.names
    }

    /// A new name for a value like `like`.
    pub fn fresh(&mut self, like: &Var) -> Var {
        Var { name: format!("%{}", self.number()), ..like.clone() }
    }

    pub fn fresh_all(&mut self, likes: &[Var]) -> Vec<Var> {
        likes.iter().map(|like| self.fresh(like)).collect()
    }

    /// Writes an op with one result, and returns its name.
    pub fn emit(&mut self, op: impl Display) -> String {
        self.define(&Var::default(), op).name
    }

    pub fn define(&mut self, like: &Var, op: impl Display) -> Var {
        self.define_all(std::slice::from_ref(like), op).remove(0)
    }

    pub fn define_all(&mut self, likes: &[Var], op: impl Display) -> Vec<Var> {
        let results = self.fresh_all(likes);
        self.line(format!("{}{}{op}", list(&results), if results.is_empty() { "" } else { " = " }));
        results
    }

    /// Writes an op with one result, which later statements may use.
    pub fn offer_op(&mut self, like: &Var, op: impl Display) -> Var {
        let result = self.define(like, op);
        self.offer(result)
    }

    pub fn offer(&mut self, var: Var) -> Var {
        let tag = self.roll();
        self.pool.push(Entry { var: var.clone(), tag, used: false });
        var
    }

    pub fn offer_all(&mut self, vars: Vec<Var>) {
        vars.into_iter().for_each(|var| _ = self.offer(var));
    }

    /// One of the latest values in scope that fit. The choice goes by their tags and not their
    /// positions, so that it survives the removal of other statements.
    pub fn pick(&mut self, fits: impl Fn(&Var) -> bool) -> Option<Var> {
        let (window, roll) = (self.choose(&[1, 1, 3, 8]), self.roll());
        let latest = self.pool.iter_mut().rev().filter(|entry| fits(&entry.var)).take(window);
        let entry = latest.max_by_key(|entry| scramble(entry.tag ^ roll))?;
        entry.used = true;
        Some(entry.var.clone())
    }

    pub fn indented<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let written = write(self);
        self.depth -= 1;
        written
    }

    /// Runs `write` with the node's own dice.
    pub fn with_dice_of<T>(&mut self, node: &Node, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.dice, node.seed);
        let written = write(self);
        self.dice = outer;
        written
    }

    /// Writes the statements of a block and the terminator that `end` returns. Most values that
    /// nothing used are printed before it; the others are dead code.
    pub fn block(&mut self, arguments: &[Var], nodes: &[Node], end: impl FnOnce(&mut Self) -> String) {
        let (height, outer_cleanup) = (self.pool.len(), std::mem::take(&mut self.cleanup));
        self.indented(|writer| {
            writer.offer_all(arguments.to_vec());
            for node in nodes {
                writer.with_dice_of(node, |writer| {
                    let group = writer.weighted(writer.family.groups);
                    writer.weighted(group)(writer, &node.children);
                });
            }
            let terminator = end(writer);
            for Entry { var, tag, used } in writer.pool.split_off(height) {
                let is_unseen = !used || var.kind == Kind::MemRef;
                if if is_unseen { tag % 16 != 0 } else { tag % 8 == 0 } {
                    writer.show(&var);
                }
            }
            std::mem::replace(&mut writer.cleanup, outer_cleanup).iter().rev().for_each(|line| writer.line(line));
            writer.line(terminator);
        });
    }

    /// Writes a private function with no value in scope but `%zero`, and returns its name.
    pub fn function(&mut self, arguments: &[Var], results: &[Var], body: impl FnOnce(&mut Self)) -> String {
        let number = self.number();
        let name = format!("@{}_{number}", self.prefix);
        let outer = (std::mem::take(&mut self.text), std::mem::take(&mut self.pool), std::mem::take(&mut self.depth));
        let attributes = if self.one_in(3) { " attributes {no_inline}" } else { "" };
        self.line(format!(
            "func.func private {name}(%zero: index, {}) -> ({}){attributes} {{",
            parameters(arguments),
            types(results)
        ));
        body(self);
        self.line("}");
        self.finished_functions += &self.text;
        (self.text, self.pool, self.depth) = outer;
        name
    }
}
