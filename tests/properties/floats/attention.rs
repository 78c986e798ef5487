//! Attention, in the forms that exporters give it, is within a bound of its exact value and keeps NaN and infinities.

use std::fmt::Write;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;

use super::contract::Allowed;
use super::program::{Float, helpers};
use super::{AVX2, NATIVE, OTHERS, Way, runner};
use crate::properties::{Subject, has_avx2};
use crate::{program_count, seed};

const BATCH: usize = 6;
/// Of a soak, in thousandths.
const SHARE: u64 = 8;
const SCALE: f64 = 0.375;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Softmax {
    Named,
    /// With zeros for a row that is all masked.
    Safe,
    /// With a second maximum, and a product with the reciprocal of the sum.
    Reciprocal,
}

#[derive(Clone, Copy, Debug)]
enum Mask {
    None,
    Added(f64),
    Boolean(f64),
    Causal,
}

#[derive(Clone, Debug)]
struct Case {
    float: Float,
    /// Sets of keys, the heads that share each, queries, keys, the depth and the columns.
    sizes: [usize; 6],
    /// The letters of the dimensions that are dynamic.
    dynamic: &'static str,
    softmax: Softmax,
    mask: Mask,
    /// Whether the keys are scaled and transposed, or the scores scaled and capped.
    scales_keys: bool,
    /// Queries, keys and values.
    operands: [Vec<f64>; 3],
    is_kept: Vec<bool>,
}

fn cases() -> impl Strategy<Value = Case> {
    let sizes = [1..3usize, 1..4].map(Strategy::boxed);
    let lengths = [prop_oneof![1..5usize, 5..70usize].boxed(), prop_oneof![1..20usize, 90..270usize].boxed()];
    let widths = [2..20usize, 2..35].map(Strategy::boxed);
    (select(vec![Float::F32, Float::F32, Float::F64]), sizes, lengths, widths).prop_flat_map(
        |(float, [sets, group], [rows, keys], [depth, columns])| {
            let operand = |count: usize| {
                let special = proptest::option::weighted(0.15, (any::<Index>(), select(vec![f64::NAN, f64::INFINITY])));
                (vec(-2.0..2.0, count), special).prop_map(move |(mut values, special): (Vec<f64>, _)| {
                    if let Some((at, special)) = special {
                        *at.get_mut(&mut values) = special;
                    }
                    values.into_iter().map(|value| float.round(value)).collect::<Vec<_>>()
                })
            };
            let operands = [sets * group * rows * depth, sets * keys * depth, sets * keys * columns].map(operand);
            // Each row has a run of masked keys at its start, which may be all of them.
            let row = (0..keys + keys / 4 + 1, vec(proptest::bool::weighted(0.8), keys)).prop_map(|(run, is_kept)| {
                is_kept.into_iter().enumerate().map(|(key, is_kept)| is_kept && key >= run).collect::<Vec<_>>()
            });
            let low = || select(vec![f64::NEG_INFINITY, f64::NEG_INFINITY, -float.largest()]);
            let mask = prop_oneof![
                Just(Mask::None),
                low().prop_map(Mask::Added),
                low().prop_map(Mask::Boolean),
                Just(Mask::Causal)
            ];
            let softmax = select(vec![Softmax::Named, Softmax::Safe, Softmax::Reciprocal]);
            let dynamic = select(vec!["", "", "rk", "shrkdc"]);
            (dynamic, any::<bool>(), softmax, mask, operands, vec(row, rows)).prop_map(
                move |(dynamic, scales_keys, softmax, mask, operands, is_kept)| Case {
                    float,
                    sizes: [sets, group, rows, keys, depth, columns],
                    dynamic,
                    softmax,
                    mask,
                    scales_keys,
                    operands,
                    is_kept: is_kept.concat(),
                },
            )
        },
    )
}

#[test]
fn attention() {
    let count = program_count(BATCH, SHARE);
    let mut runner = runner();
    let strategy = cases();
    let others = OTHERS.iter().filter(|&&way| way != AVX2 || has_avx2()).cycle().skip(1);
    for (done, &other) in (0..count).step_by(BATCH).zip(others) {
        let cases: Vec<Case> =
            (0..BATCH).map(|_| strategy.new_tree(&mut runner).expect("none is rejected").current()).collect();
        let text = module(&cases);
        for way in [NATIVE, other] {
            if let Err(fault) = check(&cases, &text, way) {
                let path = format!("{}/attention-{}-{done}.mlir", env!("CARGO_TARGET_TMPDIR"), seed());
                std::fs::write(&path, &text).expect("the program can be saved");
                panic!("{path} breaks the contract with {:?}: {fault}", way.0);
            }
        }
    }
    println!("attention: {count} programs, 0 faults");
}

fn check(cases: &[Case], text: &str, (flags, launcher): Way) -> Result<(), String> {
    let subject = Subject::new(text.to_owned());
    let output = subject.built_output(flags, launcher, 3)?;
    if launcher.is_empty() && output != subject.output("./out", &[], 1)? {
        return Err("one thread and three give different results".into());
    }
    let mut numbers = output.lines().map(|line| line.parse::<i64>().ok().map(|bits| f64::from_bits(bits as u64)));
    for (number, case) in cases.iter().enumerate() {
        for (at, allowed) in case.allowed().into_iter().enumerate() {
            let found = numbers.next().flatten();
            if !found.is_some_and(|found| allowed.admits(found)) {
                return Err(format!("element {at} of @attention{number} is {found:?}, and should be {allowed:?}"));
            }
        }
    }
    Ok(())
}

fn module(cases: &[Case]) -> String {
    let mut text = format!("func.func private @getpid() -> i32\n{}{}", helpers(Float::F32), helpers(Float::F64));
    let mut calls = String::new();
    for (number, case) in cases.iter().enumerate() {
        let mut writer = Writer { case, text: String::new(), names: 0 };
        writer.attention();
        _ = writeln!(
            text,
            "func.func private @attention{number}() attributes {{no_inline}} {{\n{}return\n}}",
            writer.text
        );
        _ = writeln!(calls, "  call @attention{number}() : () -> ()");
    }
    text + &format!("func.func @main() {{\n{calls}  return\n}}\n")
}

impl Case {
    fn logit(&self, head: usize, row: usize, key: usize) -> f64 {
        let [_, group, rows, keys, depth, _] = self.sizes;
        let query = &self.operands[0][(head * rows + row) * depth..][..depth];
        let terms = query.iter().zip(&self.operands[1][(head / group * keys + key) * depth..]);
        let score = SCALE * terms.map(|(q, k)| q * k).sum::<f64>();
        let score = if self.scales_keys { score } else { score.tanh() };
        match (self.mask, self.is_kept[row * keys + key]) {
            (Mask::Added(low), false) => self.float.round(score + low),
            (Mask::Boolean(low), false) => low,
            (Mask::Causal, _) if key > row => f64::NEG_INFINITY,
            _ => score,
        }
    }

    /// The bound is that of the sums in the plain formula: an error in a score is a relative one in its weight.
    fn allowed(&self) -> Vec<Allowed> {
        let [sets, group, rows, keys, depth, columns] = self.sizes;
        let mut all = Vec::new();
        for (head, row) in (0..sets * group).flat_map(|head| (0..rows).map(move |row| (head, row))) {
            let logits: Vec<f64> = (0..keys).map(|key| self.logit(head, row, key)).collect();
            let largest = logits.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            let total: f64 = logits.iter().map(|logit| (logit - largest).exp()).sum();
            let is_zero = self.softmax == Softmax::Safe && logits.iter().all(|&logit| logit == f64::NEG_INFINITY);
            let weights: Vec<f64> =
                logits.iter().map(|logit| if is_zero { 0.0 } else { (logit - largest).exp() / total }).collect();
            for column in 0..columns {
                let values = self.operands[2][head / group * keys * columns + column..].iter().step_by(columns);
                let terms = weights.iter().zip(values).map(|(weight, value)| weight * value);
                let (value, size) = terms.fold((0.0, 0.0), |(sum, size), term| (sum + term, size + term.abs()));
                let error = (keys + 4 * depth + 16) as f64 * size * self.float.epsilon();
                all.push(if value.is_finite() { Allowed::Within { value, error } } else { Allowed::NotFinite });
            }
        }
        all
    }
}

/// A tensor, whose dimensions are named by letters: those of [`Case::sizes`] are `sgrkdc`, and `h` is for all heads.
#[derive(Clone)]
struct Tensor {
    name: String,
    dims: &'static str,
    element: &'static str,
}

struct Writer<'a> {
    case: &'a Case,
    text: String,
    names: usize,
}

impl Writer<'_> {
    fn size(&self, dim: char) -> usize {
        "sgrkdc".find(dim).map_or(self.case.sizes[0] * self.case.sizes[1], |at| self.case.sizes[at])
    }

    fn is_dynamic(&self, dim: char) -> bool {
        self.case.dynamic.contains(dim)
    }

    fn ty(&self, dims: &str, element: &str) -> String {
        let size = |dim| if self.is_dynamic(dim) { "?x".to_owned() } else { format!("{}x", self.size(dim)) };
        format!("tensor<{}{element}>", dims.chars().map(size).collect::<String>())
    }

    fn define(&mut self, dims: &'static str, element: &'static str, op: &str) -> Tensor {
        self.names += 1;
        _ = writeln!(self.text, "%v{} = {}", self.names, op.replace("RESULT", &self.ty(dims, element)));
        Tensor { name: format!("%v{}", self.names), dims, element }
    }

    fn typed(&self, tensor: &Tensor) -> String {
        format!("{} : {}", tensor.name, self.ty(tensor.dims, tensor.element))
    }

    fn hidden(&mut self, values: &[f64]) -> String {
        let (ty, count) = (self.case.float.name(), values.len());
        let bits: Vec<i64> = values.iter().map(|value| value.to_bits() as i64).collect();
        let known = self.define("", ty, &format!("arith.constant dense<{bits:?}> : tensor<{count}xi64>")).name;
        let known = self.define("", ty, &format!("tensor.cast {known} : tensor<{count}xi64> to tensor<?xi64>")).name;
        self.define("", ty, &format!("call @hide_{ty}({known}) : (tensor<?xi64>) -> tensor<?x{ty}>")).name
    }

    fn input(&mut self, dims: &'static str, values: &[f64]) -> Tensor {
        let (ty, flat) = (self.case.float.name(), self.hidden(values));
        let size = |dim| if self.is_dynamic(dim) { format!("%{dim}") } else { self.size(dim).to_string() };
        let sizes = dims.chars().map(size).collect::<Vec<_>>().join(", ");
        let (mut from, mut flat) = (format!("tensor<?x{ty}>"), flat);
        if self.case.dynamic.is_empty() {
            let to = format!("tensor<{}x{ty}>", values.len());
            flat = self.define("", ty, &format!("tensor.cast {flat} : {from} to {to}")).name;
            from = to;
        }
        let group: Vec<usize> = (0..dims.len()).collect();
        self.define(
            dims,
            ty,
            &format!("tensor.expand_shape {flat} [{group:?}] output_shape [{sizes}] : {from} into RESULT"),
        )
    }

    fn empty(&mut self, dims: &'static str, element: &'static str) -> Tensor {
        let sizes: Vec<String> =
            dims.chars().filter(|&dim| self.is_dynamic(dim)).map(|dim| format!("%{dim}")).collect();
        self.define(dims, element, &format!("tensor.empty({}) : RESULT", sizes.join(", ")))
    }

    /// `body` makes `%result` from `%in0`, `%in1` and so on, and `%old`. Loops that the output lacks are reductions.
    fn generic(&mut self, inputs: &[&Tensor], output: &Tensor, body: &str) -> Tensor {
        let mut loops: Vec<char> = output.dims.chars().collect();
        for dim in inputs.iter().flat_map(|input| input.dims.chars()) {
            if !loops.contains(&dim) {
                loops.push(dim);
            }
        }
        let list = |words: Vec<String>| words.join(", ");
        let letters = |dims: &str| list(dims.chars().map(String::from).collect());
        let all = letters(&loops.iter().collect::<String>());
        let maps =
            inputs.iter().chain([&output]).map(|each| format!("affine_map<({all}) -> ({})>", letters(each.dims)));
        let kinds = loops
            .iter()
            .map(|&dim| if output.dims.contains(dim) { "\"parallel\"" } else { "\"reduction\"" }.to_owned());
        let names = list(inputs.iter().map(|input| input.name.clone()).collect());
        let types = list(inputs.iter().map(|input| self.ty(input.dims, input.element)).collect());
        let ins = if inputs.is_empty() { String::new() } else { format!("ins({names} : {types})") };
        let arguments: String =
            inputs.iter().enumerate().map(|(at, input)| format!("%in{at}: {}, ", input.element)).collect();
        let op = format!(
            "linalg.generic {{indexing_maps = [{}], iterator_types = [{}]}} {ins} outs({}) {{\n\
             ^bb0({arguments}%old: {element}):\n{}\nlinalg.yield %result : {element}\n}} -> RESULT",
            list(maps.collect()),
            list(kinds.collect()),
            self.typed(output),
            body.replace("FLOAT", self.case.float.name()),
            element = output.element,
        );
        self.define(output.dims, output.element, &op)
    }

    fn map(&mut self, inputs: &[&Tensor], dims: &'static str, element: &'static str, body: &str) -> Tensor {
        let empty = self.empty(dims, element);
        self.generic(inputs, &empty, body)
    }

    fn reduce(
        &mut self,
        inputs: &[&Tensor],
        dims: &'static str,
        element: &'static str,
        start: &str,
        body: &str,
    ) -> Tensor {
        let empty = self.empty(dims, element);
        let fill = format!("linalg.fill ins({start} : {element}) outs({}) -> RESULT", self.typed(&empty));
        let filled = self.define(dims, element, &fill);
        self.generic(inputs, &filled, body)
    }

    /// From a tensor for each set of heads to one for each head.
    fn repeated(&mut self, tensor: &Tensor, wider: &'static str, dims: &'static str) -> Tensor {
        let empty = self.empty(wider, tensor.element);
        let op = format!("linalg.broadcast ins({}) outs({}) dimensions = [1]", self.typed(tensor), self.typed(&empty));
        let wide = self.define(wider, tensor.element, &op);
        self.merged_heads(&wide, dims)
    }

    fn merged_heads(&mut self, tensor: &Tensor, dims: &'static str) -> Tensor {
        let from = self.ty(tensor.dims, tensor.element);
        self.define(
            dims,
            tensor.element,
            &format!("tensor.collapse_shape {} [[0, 1], [2], [3]] : {from} into RESULT", tensor.name),
        )
    }

    fn number(&mut self, name: &str, value: f64) {
        let bits = if self.case.float == Float::F32 { (value as f32).to_bits().into() } else { value.to_bits() };
        _ = writeln!(self.text, "%{name} = arith.constant 0x{bits:X} : {}", self.case.float.name());
    }

    fn attention(&mut self) {
        const MULTIPLY_ADD: &str = "%term = arith.mulf %in0, %in1 : FLOAT\n%result = arith.addf %old, %term : FLOAT";
        let (case, ty) = (self.case, self.case.float.name());
        for (name, value) in [("zero", 0.0), ("one", 1.0), ("scale", SCALE), ("lowest", f64::NEG_INFINITY)] {
            self.number(name, value);
        }
        self.text += "%true = arith.constant true\n%first = arith.constant 0 : index\n";
        for dim in case.dynamic.chars() {
            let counted = self.hidden(&vec![0.0; self.size(dim)]);
            _ = writeln!(self.text, "%{dim} = tensor.dim {counted}, %first : tensor<?x{ty}>");
        }
        let queries = self.input("hrd", &case.operands[0]);
        let keys = self.input("skd", &case.operands[1]);
        let values = self.input("skc", &case.operands[2]);
        let mut keys = self.repeated(&keys, "sgkd", "hkd");
        let values = self.repeated(&values, "sgkc", "hkc");
        if case.scales_keys {
            keys = self.map(&[&keys], "hdk", ty, "%result = arith.mulf %in0, %scale : FLOAT");
        }
        let mut scores = self.reduce(&[&queries, &keys], "hrk", ty, "%zero", MULTIPLY_ADD);
        if !case.scales_keys {
            scores = self.map(
                &[&scores],
                "hrk",
                ty,
                "%scaled = arith.mulf %in0, %scale : FLOAT\n%result = math.tanh %scaled : FLOAT",
            );
        }
        let logits = self.masked(scores);
        let weights = self.softmax(&logits);
        let result = self.reduce(&[&weights, &values], "hrc", ty, "%zero", MULTIPLY_ADD);
        let count = if !case.dynamic.is_empty() {
            "?".to_owned()
        } else {
            "hrc".chars().map(|dim| self.size(dim)).product::<usize>().to_string()
        };
        let from = self.ty("hrc", ty);
        _ = writeln!(
            self.text,
            "%flat = tensor.collapse_shape {} [[0, 1, 2]] : {from} into tensor<{count}x{ty}>\n\
             %all = tensor.cast %flat : tensor<{count}x{ty}> to tensor<?x{ty}>\n\
             call @show_{ty}(%all) : (tensor<?x{ty}>) -> ()",
            result.name
        );
    }

    fn masked(&mut self, scores: Tensor) -> Tensor {
        let (case, ty) = (self.case, scores.element);
        let mask_of =
            |low: f64| case.is_kept.iter().map(|&is_kept| if is_kept { 0.0 } else { low }).collect::<Vec<_>>();
        let (is_kept, low) = match case.mask {
            Mask::None => return scores,
            Mask::Added(low) => {
                let mask = self.input("rk", &mask_of(low));
                return self.map(&[&scores, &mask], "hrk", ty, "%result = arith.addf %in0, %in1 : FLOAT");
            }
            Mask::Boolean(low) => {
                let mask = self.input("rk", &mask_of(1.0));
                (self.map(&[&mask], "rk", "i1", "%result = arith.cmpf oeq, %in0, %zero : FLOAT"), low)
            }
            Mask::Causal => {
                let body = "%row = linalg.index 0 : index\n%key = linalg.index 1 : index\n%result = arith.cmpi sle, %key, %row : index";
                (self.map(&[], "rk", "i1", body), f64::NEG_INFINITY)
            }
        };
        self.number("low", low);
        self.map(&[&is_kept, &scores], "hrk", ty, "%result = arith.select %in0, %in1, %low : FLOAT")
    }

    fn softmax(&mut self, logits: &Tensor) -> Tensor {
        let ty = logits.element;
        if self.case.softmax == Softmax::Named {
            let empty = self.empty("hrk", ty);
            let op = format!(
                "linalg.softmax dimension(2) ins({}) outs({}) -> RESULT",
                self.typed(logits),
                self.typed(&empty)
            );
            return self.define("hrk", ty, &op);
        }
        let mut maximum = self.reduce(&[logits], "hr", ty, "%lowest", "%result = arith.maximumf %in0, %old : FLOAT");
        if self.case.softmax == Softmax::Reciprocal {
            maximum = self.map(&[&maximum], "hr", ty, "%result = arith.maximumf %lowest, %in0 : FLOAT");
        }
        let shifted = self.map(&[logits, &maximum], "hrk", ty, "%result = arith.subf %in0, %in1 : FLOAT");
        let powers = self.map(&[&shifted], "hrk", ty, "%result = math.exp %in0 : FLOAT");
        let total = self.reduce(&[&powers], "hr", ty, "%zero", "%result = arith.addf %in0, %old : FLOAT");
        if self.case.softmax == Softmax::Reciprocal {
            let reciprocal = self.map(&[&total], "hr", ty, "%result = arith.divf %one, %in0 : FLOAT");
            return self.map(&[&reciprocal, &powers], "hrk", ty, "%result = arith.mulf %in0, %in1 : FLOAT");
        }
        let weights = self.map(&[&powers, &total], "hrk", ty, "%result = arith.divf %in0, %in1 : FLOAT");
        let is_masked = self.map(&[logits], "hrk", "i1", "%result = arith.cmpf oeq, %in0, %lowest : FLOAT");
        let all_masked = self.reduce(&[&is_masked], "hr", "i1", "%true", "%result = arith.andi %in0, %old : i1");
        self.map(&[&all_masked, &weights], "hrk", ty, "%result = arith.select %in0, %zero, %in1 : FLOAT")
    }
}
