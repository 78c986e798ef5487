//! What the floating-point contract allows for each number that a program prints.

use super::program::{Ending, Float, Operand, Operator, Program};

#[derive(Clone, Copy, Debug)]
pub enum Allowed {
    /// These bits, or any NaN for a NaN.
    Exactly(f64),
    Within {
        value: f64,
        error: f64,
    },
    NotFinite,
    /// As for a sum that is near overflow.
    Anything,
}

impl Allowed {
    pub fn admits(self, found: f64) -> bool {
        match self {
            Allowed::Exactly(value) => value.to_bits() == found.to_bits() || (value.is_nan() && found.is_nan()),
            Allowed::Within { value, error } => (found - value).abs() <= error,
            Allowed::NotFinite => !found.is_finite(),
            Allowed::Anything => true,
        }
    }
}

pub fn allowed(program: &Program) -> Vec<(Ending, Allowed)> {
    let (matrices, float, columns) = (matrices(program), program.float, program.columns);
    let mut all = Vec::new();
    for &(ending, back) in &program.endings {
        let matrix = &matrices[matrices.len() - 1 - back];
        let rows = || matrix.chunks(columns);
        let column = |at: usize| rows().map(|row| row[at]).collect::<Vec<_>>();
        let dot =
            |a: &[f64], b: &[f64]| sum(float, &a.iter().zip(b).map(|(a, b)| float.round(a * b)).collect::<Vec<_>>());
        let product = |row: &[f64]| row.iter().fold(1.0, |product, factor| float.round(product * factor));
        let values: Vec<Allowed> = match ending {
            Ending::Elements => matrix.iter().copied().map(Allowed::Exactly).collect(),
            Ending::Exp => matrix.iter().map(|value| near(float, value.exp(), 4.0)).collect(),
            Ending::Softmax => rows().flat_map(|row| softmax(float, row)).collect(),
            Ending::RowSums => rows().map(|row| sum(float, row)).collect(),
            Ending::ColumnSums => (0..columns).map(|at| sum(float, &column(at))).collect(),
            Ending::RowProducts => rows().map(|row| Allowed::Exactly(product(row))).collect(),
            Ending::Matmul => rows().flat_map(|a| matrices[0].chunks(columns).map(|b| dot(a, b))).collect(),
        };
        all.extend(values.into_iter().map(|value| (ending, value)));
    }
    all
}

fn matrices(program: &Program) -> Vec<Vec<f64>> {
    let (mut matrices, columns) = (program.inputs.to_vec(), program.columns);
    for step in &program.steps {
        let left = &matrices[matrices.len() - 1 - step.left];
        let maxima: Vec<f64> = left.chunks(columns).map(maximum).collect();
        let element = |(at, &a): (usize, &f64)| {
            let b = match step.right {
                Operand::Matrix(which) => which.get(&matrices)[at],
                Operand::Scale => program.scales[at / columns],
                Operand::Maximum => maxima[at / columns],
            };
            program.float.round(match step.operator {
                Operator::Add => a + b,
                Operator::Sub => a - b,
                Operator::Mul => a * b,
                Operator::Div => a / b,
            })
        };
        matrices.push(left.iter().enumerate().map(element).collect());
    }
    matrices
}

fn maximum(row: &[f64]) -> f64 {
    let largest = row.iter().copied().max_by(f64::total_cmp).expect("a row has elements");
    if row.iter().any(|value| value.is_nan()) { f64::NAN } else { largest }
}

fn near(float: Float, value: f64, ulps: f64) -> Allowed {
    if !float.round(value).is_finite() {
        return Allowed::Exactly(float.round(value));
    }
    Allowed::Within { value, error: ulps * (value.abs() * float.epsilon()).max(float.smallest()) }
}

/// The usual bound for a sum in any order, with room for this sum's own error and for products that were not rounded.
fn sum(float: Float, terms: &[f64]) -> Allowed {
    let size: f64 = terms.iter().filter(|term| term.is_finite()).map(|term| term.abs()).sum();
    if size > float.largest() * 1e-9 {
        return Allowed::Anything;
    }
    if terms.iter().any(|term| !term.is_finite()) {
        return Allowed::NotFinite;
    }
    let error = (terms.len() + 1) as f64 * (size * float.epsilon() + float.smallest());
    Allowed::Within { value: terms.iter().sum(), error }
}

fn softmax(float: Float, row: &[f64]) -> Vec<Allowed> {
    let largest = maximum(row);
    if !largest.is_finite() {
        return vec![Allowed::NotFinite; row.len()];
    }
    let powers: Vec<f64> = row.iter().map(|value| float.round(value - largest).exp()).collect();
    let total: f64 = powers.iter().sum();
    powers.iter().map(|power| near(float, power / total, (row.len() + 10) as f64)).collect()
}
