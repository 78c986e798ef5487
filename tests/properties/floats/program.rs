//! Small tensor programs on floats of every size, and their text.

use std::fmt::Write;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Float {
    F32,
    F64,
}

impl Float {
    /// For one operation on `f32` values, rounding to `f64` first does no harm.
    pub fn round(self, value: f64) -> f64 {
        if self == Float::F32 { f64::from(value as f32) } else { value }
    }

    pub fn largest(self) -> f64 {
        if self == Float::F32 { f32::MAX.into() } else { f64::MAX }
    }

    pub fn smallest(self) -> f64 {
        if self == Float::F32 { f32::from_bits(1).into() } else { f64::from_bits(1) }
    }

    pub fn epsilon(self) -> f64 {
        if self == Float::F32 { f32::EPSILON.into() } else { f64::EPSILON }
    }

    pub fn name(self) -> &'static str {
        if self == Float::F32 { "f32" } else { "f64" }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
}

#[derive(Clone, Copy, Debug)]
pub enum Operand {
    Matrix(Index),
    /// The program's one number for each row.
    Scale,
    /// The maximum of each row of the left operand.
    Maximum,
}

#[derive(Clone, Copy, Debug)]
pub enum Spelling {
    Generic,
    Generate,
    /// An `arith` op on whole tensors.
    Whole,
}

/// Makes one more matrix from earlier ones.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub operator: Operator,
    /// How many matrices back from the last. Chains are what fuses.
    pub left: usize,
    pub right: Operand,
    pub spelling: Spelling,
}

/// What is printed of a matrix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Elements,
    Exp,
    Softmax,
    RowSums,
    ColumnSums,
    RowProducts,
    /// The product with the transpose of the first input.
    Matmul,
}

#[derive(Clone, Debug)]
pub struct Program {
    pub float: Float,
    pub columns: usize,
    /// Row by row.
    pub inputs: [Vec<f64>; 2],
    pub scales: Vec<f64>,
    pub steps: Vec<Step>,
    /// Each with how many matrices back from the last it reads.
    pub endings: Vec<(Ending, usize)>,
}

fn ordinary() -> impl Strategy<Value = f64> + Clone {
    -8.0..8.0
}

fn row(float: Float, length: usize) -> BoxedStrategy<Vec<f64>> {
    let (huge, tiny) = (float.largest(), float.smallest());
    let times = move |scale: f64| vec(ordinary().prop_map(move |value| value * scale), length);
    let mask = select(vec![f64::NEG_INFINITY, -huge, -1e20]);
    let special = select(vec![0.0, -0.0, huge, tiny, f64::INFINITY, f64::NAN]);
    let is_kept = vec(any::<bool>(), length);
    let root = huge.sqrt() / 16.0;
    prop_oneof![
        4 => times(1.0),
        1 => times(root),
        1 => times(1.0 / root),
        1 => times(tiny * 1e4),
        // Multiples of a divisor whose reciprocal is inexact.
        2 => vec((0..99).prop_map(|factor| f64::from(41 * factor)), length),
        // Their product stays near 1 only in this order.
        1 => Just((0..length).map(|at| if at % 2 == 0 { root } else { 1.0 / root }).collect()),
        1 => mask.clone().prop_map(move |mask| vec![mask; length]),
        1 => (times(1.0), is_kept, mask).prop_map(|(values, is_kept, mask)| {
            values.into_iter().zip(is_kept).map(|(value, is_kept)| if is_kept { value } else { mask }).collect()
        }),
        1 => vec(prop_oneof![9 => ordinary(), 1 => special], length),
    ]
    .boxed()
}

pub fn programs() -> impl Strategy<Value = Program> {
    let shape = (select(vec![Float::F32, Float::F32, Float::F64]), 1..7usize, prop_oneof![1..20usize, 60..140usize]);
    shape.prop_flat_map(|(float, rows, columns)| {
        let rounded = move |values: Vec<f64>| values.into_iter().map(|value| float.round(value)).collect::<Vec<_>>();
        let matrix = || vec(row(float, columns), rows).prop_map(move |rows| rounded(rows.concat()));
        let scale = prop_oneof![ordinary(), select(vec![41.0, 0.17, float.smallest() * 1e4, float.largest()])];
        let step = (
            select(vec![Operator::Add, Operator::Sub, Operator::Mul, Operator::Mul, Operator::Div]),
            select(vec![0, 0, 0, 1]),
            prop_oneof![any::<Index>().prop_map(Operand::Matrix), Just(Operand::Scale), Just(Operand::Maximum)],
            select(vec![
                Spelling::Generic,
                Spelling::Generic,
                Spelling::Generic,
                Spelling::Generic,
                Spelling::Generate,
                Spelling::Whole,
            ]),
        )
            .prop_map(|(operator, left, right, spelling)| Step { operator, left, right, spelling });
        use Ending::*;
        let ending = select(vec![Elements, Elements, Exp, Softmax, RowSums, ColumnSums, RowProducts, Matmul]);
        ([matrix(), matrix()], vec(scale, rows).prop_map(rounded), vec(step, 2..7), vec((ending, 0..3usize), 1..4))
            .prop_map(move |(inputs, scales, steps, endings)| Program {
                float,
                columns,
                inputs,
                scales,
                steps,
                endings,
            })
    })
}

const EACH: &str = "affine_map<(i, j) -> (i, j)>";
const BY_ROW: &str = "affine_map<(i, j) -> (i)>";

/// The programs, run in turn. Every input passes through a zero that comes from the system, so LLVM can fold nothing.
pub fn module(programs: &[Program]) -> String {
    let mut text = String::from("func.func private @getpid() -> i32\n");
    for float in [Float::F32, Float::F64] {
        text += &helpers(float);
    }
    let mut calls = String::new();
    for (number, program) in programs.iter().enumerate() {
        _ = writeln!(
            text,
            "func.func private @program{number}() attributes {{no_inline}} {{\n{}return\n}}",
            program.body()
        );
        _ = writeln!(calls, "  call @program{number}() : () -> ()");
    }
    text + &format!("func.func @main() {{\n{calls}  return\n}}\n")
}

/// `@hide` makes floats from the bits of doubles, and `@show` prints the bits of each as a double.
pub fn helpers(float: Float) -> String {
    let ty = float.name();
    let (narrow, widen) = match float {
        Float::F32 => ("arith.truncf %double : f64 to f32", "arith.extf %value : f32 to f64"),
        Float::F64 => ("arith.bitcast %double : f64 to f64", "arith.bitcast %value : f64 to f64"),
    };
    format!(
        "func.func private @hide_{ty}(%all: tensor<?xi64>) -> tensor<?x{ty}> attributes {{no_inline}} {{
  %c0 = arith.constant 0 : index
  %shift = arith.constant 31 : i32
  %process = call @getpid() : () -> i32
  %sign = arith.shrui %process, %shift : i32
  %zero = arith.extui %sign : i32 to i64
  %count = tensor.dim %all, %c0 : tensor<?xi64>
  %floats = tensor.generate %count {{
  ^bb0(%i: index):
    %known = tensor.extract %all[%i] : tensor<?xi64>
    %bits = arith.xori %known, %zero : i64
    %double = arith.bitcast %bits : i64 to f64
    %value = {narrow}
    tensor.yield %value : {ty}
  }} : tensor<?x{ty}>
  return %floats : tensor<?x{ty}>
}}
func.func private @show_{ty}(%all: tensor<?x{ty}>) attributes {{no_inline}} {{
  %c0 = arith.constant 0 : index
  %count = tensor.dim %all, %c0 : tensor<?x{ty}>
  affine.for %i = 0 to %count {{
    %value = tensor.extract %all[%i] : tensor<?x{ty}>
    %double = {widen}
    %bits = arith.bitcast %double : f64 to i64
    vector.print %bits : i64
  }}
  return
}}
"
    )
}

struct Writer<'a> {
    program: &'a Program,
    text: String,
    names: usize,
}

impl Program {
    fn body(&self) -> String {
        let mut writer = Writer { program: self, text: String::new(), names: 0 };
        let scales = writer.input(&self.scales);
        let mut matrices: Vec<String> = self.inputs.iter().map(|input| writer.matrix(input)).collect();
        for step in &self.steps {
            matrices.push(writer.step(step, &matrices, &scales));
        }
        for &(ending, back) in &self.endings {
            writer.ending(ending, &matrices[matrices.len() - 1 - back], &matrices[0]);
        }
        writer.text
    }
}

impl Writer<'_> {
    fn define(&mut self, op: String) -> String {
        self.names += 1;
        _ = writeln!(self.text, "%v{} = {op}", self.names);
        format!("%v{}", self.names)
    }

    fn shape(&self) -> [usize; 2] {
        [self.program.scales.len(), self.program.columns]
    }

    fn tensor(&self, shape: &[usize]) -> String {
        let sizes: Vec<String> = shape.iter().map(usize::to_string).collect();
        format!("tensor<{}x{}>", sizes.join("x"), self.program.float.name())
    }

    fn input(&mut self, values: &[f64]) -> String {
        let (ty, count) = (self.program.float.name(), values.len());
        let bits: Vec<i64> = values.iter().map(|value| value.to_bits() as i64).collect();
        let known = self.define(format!("arith.constant dense<{bits:?}> : tensor<{count}xi64>"));
        let known = self.define(format!("tensor.cast {known} : tensor<{count}xi64> to tensor<?xi64>"));
        let hidden = self.define(format!("call @hide_{ty}({known}) : (tensor<?xi64>) -> tensor<?x{ty}>"));
        self.define(format!("tensor.cast {hidden} : tensor<?x{ty}> to tensor<{count}x{ty}>"))
    }

    fn matrix(&mut self, values: &[f64]) -> String {
        let (flat, shape) = (self.input(values), self.shape());
        let (from, to) = (self.tensor(&[values.len()]), self.tensor(&shape));
        self.define(format!("tensor.expand_shape {flat} [[0, 1]] output_shape {shape:?} : {from} into {to}"))
    }

    fn filled(&mut self, shape: &[usize], number: &str) -> String {
        let (ty, tensor) = (self.program.float.name(), self.tensor(shape));
        let number = self.define(format!("arith.constant {number} : {ty}"));
        let empty = self.define(format!("tensor.empty() : {tensor}"));
        self.define(format!("linalg.fill ins({number} : {ty}) outs({empty} : {tensor}) -> {tensor}"))
    }

    fn reduce(&mut self, matrix: &str, dim: usize, op: &str, start: &str) -> String {
        let kept = [self.shape()[1 - dim]];
        let (start, from, to) = (self.filled(&kept, start), self.tensor(&self.shape()), self.tensor(&kept));
        self.define(format!(
            "linalg.reduce {{ arith.{op} }} ins({matrix} : {from}) outs({start} : {to}) dimensions = [{dim}]"
        ))
    }

    fn step(&mut self, step: &Step, matrices: &[String], scales: &str) -> String {
        let (ty, tensor, left) =
            (self.program.float.name(), self.tensor(&self.shape()), &matrices[matrices.len() - 1 - step.left]);
        let op = format!("arith.{:?}f", step.operator).to_lowercase();
        let lowest = if self.program.float == Float::F32 { "0xFF800000" } else { "0xFFF0000000000000" };
        let right = match step.right {
            Operand::Matrix(which) => which.get(matrices).clone(),
            Operand::Scale => scales.to_owned(),
            Operand::Maximum => self.reduce(left, 1, "maximumf", lowest),
        };
        let is_whole = matches!(step.right, Operand::Matrix(_));
        let (map, at, other) =
            if is_whole { (EACH, "%i, %j", tensor.clone()) } else { (BY_ROW, "%i", self.tensor(&self.shape()[..1])) };
        let empty = self.define(format!("tensor.empty() : {tensor}"));
        self.define(match step.spelling {
            Spelling::Whole if is_whole => format!("{op} {left}, {right} : {tensor}"),
            Spelling::Generate => format!(
                "tensor.generate {{
^bb0(%i: index, %j: index):
  %a = tensor.extract {left}[%i, %j] : {tensor}
  %b = tensor.extract {right}[{at}] : {other}
  %c = {op} %a, %b : {ty}
  tensor.yield %c : {ty}
}} : {tensor}"
            ),
            _ => format!(
                r#"linalg.generic {{indexing_maps = [{EACH}, {map}, {EACH}], iterator_types = ["parallel", "parallel"]}}
    ins({left}, {right} : {tensor}, {other}) outs({empty} : {tensor}) {{
^bb0(%a: {ty}, %b: {ty}, %old: {ty}):
  %c = {op} %a, %b : {ty}
  linalg.yield %c : {ty}
}} -> {tensor}"#
            ),
        })
    }

    fn ending(&mut self, ending: Ending, matrix: &str, first: &str) {
        let ([rows, columns], tensor) = (self.shape(), self.tensor(&self.shape()));
        let empty = self.define(format!("tensor.empty() : {tensor}"));
        let operands = format!("ins({matrix} : {tensor}) outs({empty} : {tensor}) -> {tensor}");
        let (result, shape) = match ending {
            Ending::Elements => (matrix.to_owned(), vec![rows, columns]),
            Ending::Exp => (self.define(format!("linalg.exp {operands}")), vec![rows, columns]),
            Ending::Softmax => (self.define(format!("linalg.softmax dimension(1) {operands}")), vec![rows, columns]),
            Ending::RowSums => (self.reduce(matrix, 1, "addf", "0.0"), vec![rows]),
            Ending::ColumnSums => (self.reduce(matrix, 0, "addf", "0.0"), vec![columns]),
            Ending::RowProducts => (self.reduce(matrix, 1, "mulf", "1.0"), vec![rows]),
            Ending::Matmul => {
                let (zeros, square) = (self.filled(&[rows, rows], "0.0"), self.tensor(&[rows, rows]));
                let maps = ["i, k", "j, k", "i, j"].map(|used| format!("affine_map<(i, j, k) -> ({used})>")).join(", ");
                let operands = format!("ins({matrix}, {first} : {tensor}, {tensor}) outs({zeros} : {square})");
                (
                    self.define(format!("linalg.matmul indexing_maps = [{maps}] {operands} -> {square}")),
                    vec![rows, rows],
                )
            }
        };
        self.show(result, &shape);
    }

    fn show(&mut self, mut result: String, shape: &[usize]) {
        let (ty, flat) = (self.program.float.name(), self.tensor(&[shape.iter().product()]));
        if shape.len() == 2 {
            result =
                self.define(format!("tensor.collapse_shape {result} [[0, 1]] : {} into {flat}", self.tensor(shape)));
        }
        let result = self.define(format!("tensor.cast {result} : {flat} to tensor<?x{ty}>"));
        _ = writeln!(self.text, "call @show_{ty}({result}) : (tensor<?x{ty}>) -> ()");
    }
}
