//! Writes one program: a chain of steps, each of which takes an earlier value.

use std::ops::{Deref, RangeInclusive};

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::array::{Array, indices};

/// A step's operand has at most so many elements and dimensions.
const MOST_ELEMENTS: usize = 600;
/// From about this many elements on, the compiler splits ops and keeps two buffers for a loop.
const MANY_ELEMENTS: i64 = 512;
const MOST_DIMENSIONS: usize = 4;
/// Larger values are replaced by their remainders, so that no sum of products rounds.
const MODULUS: i64 = 11;

/// `None` if the step does not suit its operand.
pub type Step = fn(&mut Writer, &Value) -> Option<Value>;

#[derive(Clone)]
pub struct Value {
    pub name: String,
    pub element: &'static str,
    pub array: Array,
}

impl Deref for Value {
    type Target = Array;

    fn deref(&self) -> &Array {
        &self.array
    }
}

fn tensor(shape: &[i64], element: &str, is_dynamic: bool) -> String {
    let size = |size: &i64| if is_dynamic { "?x".to_owned() } else { format!("{size}x") };
    format!("tensor<{}{element}>", shape.iter().map(size).collect::<String>())
}

impl Value {
    pub fn ty(&self) -> String {
        tensor(&self.shape, self.element, false)
    }

    fn dense(&self) -> String {
        format!("dense<{}> : {}", self.literal(if self.element.starts_with('f') { ".0" } else { "" }), self.ty())
    }
}

/// `array<i64: ...>`
pub fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    format!("array<i64{}{}>", if items.is_empty() { "" } else { ": " }, items.join(", "))
}

/// The name of an elementwise op, and what it computes.
pub type Operation = (&'static str, fn(i64, i64) -> i64);

pub const ADD: Operation = ("add", |left, right| left + right);
pub const MAXIMUM: Operation = ("maximum", i64::max);
pub const MINIMUM: Operation = ("minimum", i64::min);

pub struct Writer {
    random: TestRng,
    text: String,
    names: usize,
    /// That of all values but indices and conditions.
    pub element: &'static str,
    earlier: Vec<Value>,
}

impl Writer {
    pub fn new(seed: u64, number: usize) -> Writer {
        let key = [seed, number as u64, 0, 0].map(u64::to_le_bytes).concat();
        let random = TestRng::from_seed(RngAlgorithm::ChaCha, &key);
        let mut writer = Writer { random, text: String::new(), names: 0, element: "", earlier: Vec::new() };
        writer.element = writer.choose(&["f32", "f32", "f32", "f64", "i32", "i64"]);
        writer
    }

    /// The body of a function that has an argument `%unknown`.
    pub fn program(mut self, steps: &[Step]) -> String {
        let mut current = self.start();
        for _ in 0..self.number(1..=6) {
            let step = self.choose(steps);
            let Some(next) = step(&mut self, &current) else { continue };
            let next = self.bounded(next);
            let is_large = next.elements.len() > MOST_ELEMENTS || next.rank() > MOST_DIMENSIONS;
            // A value that is used again is neither fused away nor overwritten.
            if self.one_in(5) {
                self.check(&current);
            }
            self.earlier.push(current);
            current = next;
            if is_large {
                self.check(&current);
                current = self.start();
            }
        }
        self.check(&current);
        self.text
    }

    /// The text of a region that takes the first of `arguments` through `steps`, and its last value. Neither the text nor
    /// the random choices depend on the arguments' elements, so a loop calls this for each trip.
    pub fn region(&self, steps: &[Step], arguments: &[Value]) -> (String, Value) {
        let mut inner = Writer {
            random: self.random.clone(),
            text: String::new(),
            names: self.names * 1000,
            element: self.element,
            earlier: [&self.earlier, arguments].concat(),
        };
        let mut current = arguments[0].clone();
        let [least, most] = [-MODULUS, MODULUS].map(|bound| inner.scalar(bound, self.element));
        for step in steps {
            let Some(next) = step(&mut inner, &current) else { continue };
            let clamped = Array::new(&next.shape, |at| next.at(at).clamp(-MODULUS, MODULUS));
            current = inner.op("clamp", &[&least, &next, &most], "", clamped);
            inner.earlier.push(current.clone());
        }
        (inner.text, current)
    }

    fn start(&mut self) -> Value {
        if self.one_in(5) {
            let rows = self.choose(&[2, 2, 3, 16, 23]);
            let mut shape = [rows, MANY_ELEMENTS / rows + 1];
            shape.rotate_left(self.below(2));
            return self.input(&shape);
        }
        let mut shape = self.sizes(0..=MOST_DIMENSIONS as i64);
        while shape.iter().product::<i64>() > MOST_ELEMENTS as i64 {
            shape.pop();
        }
        self.input(&shape)
    }

    fn bounded(&mut self, value: Value) -> Value {
        if value.elements.iter().all(|element| element.abs() < 2 * MODULUS) {
            return value;
        }
        let modulus = self.constant(Array::new(&value.shape, |_| MODULUS), self.element);
        self.op("remainder", &[&value, &modulus], "", Array::new(&value.shape, |at| value.at(at) % MODULUS))
    }

    fn check(&mut self, value: &Value) {
        self.line(format!("check.expect_eq_const {}, {}", value.name, value.dense()));
    }

    pub fn number(&mut self, range: RangeInclusive<i64>) -> i64 {
        range.start() + (self.random.next_u64() % (range.end() - range.start() + 1) as u64) as i64
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.number(0..=count as i64 - 1) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn choose<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// A dimension of `value`, unless it has none.
    pub fn dimension(&mut self, value: &Value) -> Option<usize> {
        (value.rank() > 0).then(|| self.below(value.rank()))
    }

    /// `count` of the numbers below `rank`, in any order.
    pub fn arrangement(&mut self, rank: usize, count: usize) -> Vec<usize> {
        let mut left: Vec<usize> = (0..rank).collect();
        (0..count).map(|_| left.remove(self.below(left.len()))).collect()
    }

    /// The same, ascending.
    pub fn subset(&mut self, rank: usize, count: usize) -> Vec<usize> {
        let mut dims = self.arrangement(rank, count);
        dims.sort_unstable();
        dims
    }

    /// Mostly small; at times empty, or longer than a vector.
    pub fn sizes(&mut self, rank: RangeInclusive<i64>) -> Vec<i64> {
        let rank = self.number(rank);
        let long = self.below(2 * rank as usize + 1);
        let size = |dim| match self.below(40) {
            0 => 0,
            _ if dim == long => self.number(7..=37),
            _ => self.number(1..=5),
        };
        (0..rank as usize).map(size).collect()
    }

    pub fn line(&mut self, line: String) {
        self.text += &format!("  {line}\n");
    }

    pub fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    pub fn constant(&mut self, array: Array, element: &'static str) -> Value {
        let value = Value { name: self.name(), element, array };
        self.line(format!("{} = stablehlo.constant {}", value.name, value.dense()));
        value
    }

    pub fn scalar(&mut self, number: i64, element: &'static str) -> Value {
        self.constant(Array::new(&[], |_| number), element)
    }

    /// Mostly hidden from the compiler.
    pub fn given(&mut self, array: Array, element: &'static str) -> Value {
        let value = self.constant(array, element);
        if self.one_in(4) {
            return value;
        }
        let other = self.constant(Array::new(&value.shape, |_| 1), element);
        let (name, ty) = (self.name(), value.ty());
        self.line(format!("{name} = stablehlo.select %unknown, {}, {} : tensor<i1>, {ty}", value.name, other.name));
        Value { name, ..value }
    }

    /// New numbers, or an earlier value of this shape.
    pub fn input(&mut self, shape: &[i64]) -> Value {
        let mut fitting: Vec<Value> = self.earlier.iter().filter(|value| value.shape == shape).cloned().collect();
        if !fitting.is_empty() && !self.one_in(3) {
            return fitting.swap_remove(self.below(fitting.len()));
        }
        let elements = indices(shape).map(|_| self.number(-5..=5)).collect();
        self.given(Array { shape: shape.to_vec(), elements }, self.element)
    }

    /// Writes `stablehlo.NAME` in the generic form, with `rest` after its operands.
    pub fn emit(
        &mut self,
        name: &str,
        operands: &[&Value],
        rest: &str,
        results: &[(Array, &'static str)],
    ) -> Vec<Value> {
        self.emit_as(name, operands, rest, results, false)
    }

    pub fn op(&mut self, name: &str, operands: &[&Value], rest: &str, result: Array) -> Value {
        self.emit(name, operands, rest, &[(result, self.element)]).remove(0)
    }

    /// As [`Writer::op`], but at times every size in the op's types is `?`.
    pub fn op_of_any_size(&mut self, name: &str, operands: &[&Value], rest: &str, result: Array) -> Value {
        let is_dynamic = self.one_in(5);
        self.emit_as(name, operands, rest, &[(result, self.element)], is_dynamic).remove(0)
    }

    fn emit_as(
        &mut self,
        name: &str,
        operands: &[&Value],
        rest: &str,
        results: &[(Array, &'static str)],
        is_dynamic: bool,
    ) -> Vec<Value> {
        let ty = |value: &Value| tensor(&value.shape, value.element, is_dynamic);
        let types = |values: &[&Value]| values.iter().map(|value| ty(value)).collect::<Vec<_>>().join(", ");
        let inputs: Vec<String> =
            operands.iter().map(|value| self.cast(&value.name, &value.ty(), &ty(value))).collect();
        let mut values: Vec<Value> =
            results.iter().map(|(array, element)| Value { name: self.name(), element, array: array.clone() }).collect();
        let names: Vec<&str> = values.iter().map(|value| value.name.as_str()).collect();
        let signature = format!("({}) -> ({})", types(operands), types(&values.iter().collect::<Vec<_>>()));
        self.line(format!("{} = \"stablehlo.{name}\"({}) {rest} : {signature}", names.join(", "), inputs.join(", ")));
        for value in &mut values {
            value.name = self.cast(&value.name, &ty(value), &value.ty());
        }
        values
    }

    fn cast(&mut self, value: &str, from: &str, to: &str) -> String {
        if from == to {
            return value.to_owned();
        }
        let name = self.name();
        self.line(format!("{name} = tensor.cast {value} : {from} to {to}"));
        name
    }

    /// The region that applies `operation` to two numbers.
    pub fn combiner(&self, (operation, _): Operation) -> String {
        let ty = format!("tensor<{}>", self.element);
        format!("{{ ^bb0(%a: {ty}, %b: {ty}): %c = stablehlo.{operation} %a, %b : {ty} stablehlo.return %c : {ty} }}")
    }

    /// The line that sets `name` to a comparison of two numbers of type `element`.
    pub fn comparison(name: &str, direction: &str, operands: &str, element: &str) -> String {
        let ty = format!("tensor<{element}>");
        format!("{name} = stablehlo.compare {direction}, {operands} : ({ty}, {ty}) -> tensor<i1>")
    }
}
