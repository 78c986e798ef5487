//! Affine expressions, maps and integer sets.

use std::ops::{Add, Mul, Sub};

use crate::DYNAMIC;
use crate::intern::interned;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineOp {
    Add,
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
}

impl AffineOp {
    /// `None` on overflow or division by zero.
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Mul => a.checked_mul(b),
            Self::Mod => (b > 0).then(|| a.rem_euclid(b)),
            Self::FloorDiv => Some(a.checked_div(b)? - i64::from(a % b != 0 && (a < 0) != (b < 0))),
            Self::CeilDiv => Some(a.checked_div(b)? + i64::from(a % b != 0 && (a < 0) == (b < 0))),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineKind {
    Dim(usize),
    Symbol(usize),
    Const(i64),
    Binary(AffineOp, AffineExpr, AffineExpr),
}

interned!(AffineExpr, AffineKind);

/// `constant + Σ coefficients[i] * variable i`, with the dimensions before the symbols.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Linear {
    pub coefficients: Vec<i64>,
    pub constant: i64,
}

impl AffineExpr {
    pub fn dim(position: usize) -> Self {
        Self::new(AffineKind::Dim(position))
    }

    pub fn symbol(position: usize) -> Self {
        Self::new(AffineKind::Symbol(position))
    }

    pub fn constant(value: i64) -> Self {
        Self::new(AffineKind::Const(value))
    }

    /// Folds constants and identities, and keeps a constant operand on the right.
    pub fn binary(op: AffineOp, left: Self, right: Self) -> Self {
        use AffineOp::{Add, CeilDiv, FloorDiv, Mod, Mul};
        match (op, left.as_const(), right.as_const()) {
            (_, Some(a), Some(b)) if let Some(value) = op.apply(a, b) => Self::constant(value),
            (Add | Mul, Some(_), None) => Self::binary(op, right, left),
            (Add, _, Some(0)) | (Mul | FloorDiv | CeilDiv, _, Some(1)) => left,
            (Mul, _, Some(0)) | (Mod, _, Some(1)) => Self::constant(0),
            (Add | Mul, _, Some(outer))
                if let AffineKind::Binary(inner, base, factor) = *left.kind()
                    && inner == op
                    && let Some(both) = factor.as_const().and_then(|factor| op.apply(factor, outer)) =>
            {
                Self::binary(op, base, Self::constant(both))
            }
            _ => Self::new(AffineKind::Binary(op, left, right)),
        }
    }

    pub fn floor_div(self, divisor: i64) -> Self {
        Self::binary(AffineOp::FloorDiv, self, Self::constant(divisor))
    }

    pub fn modulo(self, divisor: i64) -> Self {
        Self::binary(AffineOp::Mod, self, Self::constant(divisor))
    }

    pub fn as_dim(self) -> Option<usize> {
        if let AffineKind::Dim(position) = self.kind() { Some(*position) } else { None }
    }

    pub fn as_const(self) -> Option<i64> {
        if let AffineKind::Const(value) = self.kind() { Some(*value) } else { None }
    }

    /// Whether any dimension, symbol or constant in the expression passes `test`.
    pub fn any_leaf(self, test: &impl Fn(AffineKind) -> bool) -> bool {
        match *self.kind() {
            AffineKind::Binary(_, left, right) => left.any_leaf(test) || right.any_leaf(test),
            leaf => test(leaf),
        }
    }

    pub fn uses_dim(self, position: usize) -> bool {
        self.any_leaf(&|leaf| leaf == AffineKind::Dim(position))
    }

    pub fn uses_any_dim(self) -> bool {
        self.any_leaf(&|leaf| matches!(leaf, AffineKind::Dim(_)))
    }

    /// Replaces dimensions and symbols by position; those past the end of a list stay.
    pub fn substitute(self, dims: &[Self], symbols: &[Self]) -> Self {
        match *self.kind() {
            AffineKind::Dim(position) => dims.get(position).copied().unwrap_or(self),
            AffineKind::Symbol(position) => symbols.get(position).copied().unwrap_or(self),
            AffineKind::Const(_) => self,
            AffineKind::Binary(op, left, right) => {
                Self::binary(op, left.substitute(dims, symbols), right.substitute(dims, symbols))
            }
        }
    }

    /// `None` on overflow or division by zero.
    pub fn evaluate(self, dims: &[i64], symbols: &[i64]) -> Option<i64> {
        match *self.kind() {
            AffineKind::Dim(position) => dims.get(position).copied(),
            AffineKind::Symbol(position) => symbols.get(position).copied(),
            AffineKind::Const(value) => Some(value),
            AffineKind::Binary(op, left, right) => {
                op.apply(left.evaluate(dims, symbols)?, right.evaluate(dims, symbols)?)
            }
        }
    }

    /// The expression as a weighted sum, if it has no division, remainder or product of variables.
    pub fn linear(self, dims: usize, symbols: usize) -> Option<Linear> {
        let mut sum = Linear { coefficients: vec![0; dims + symbols], constant: 0 };
        self.accumulate(1, dims, &mut sum).map(|()| sum)
    }

    fn accumulate(self, factor: i64, dims: usize, sum: &mut Linear) -> Option<()> {
        let (slot, amount) = match *self.kind() {
            AffineKind::Dim(position) => (sum.coefficients.get_mut(position)?, factor),
            AffineKind::Symbol(position) => (sum.coefficients.get_mut(dims + position)?, factor),
            AffineKind::Const(value) => (&mut sum.constant, value.checked_mul(factor)?),
            AffineKind::Binary(AffineOp::Add, left, right) => {
                return left.accumulate(factor, dims, sum).and(right.accumulate(factor, dims, sum));
            }
            AffineKind::Binary(AffineOp::Mul, left, right) => {
                return left.accumulate(factor.checked_mul(right.as_const()?)?, dims, sum);
            }
            AffineKind::Binary(..) => return None,
        };
        *slot = slot.checked_add(amount)?;
        Some(())
    }
}

impl Add for AffineExpr {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::binary(AffineOp::Add, self, other)
    }
}

impl Add<i64> for AffineExpr {
    type Output = Self;
    fn add(self, amount: i64) -> Self {
        Self::binary(AffineOp::Add, self, Self::constant(amount))
    }
}

impl Mul<i64> for AffineExpr {
    type Output = Self;
    fn mul(self, factor: i64) -> Self {
        Self::binary(AffineOp::Mul, self, Self::constant(factor))
    }
}

impl Sub for AffineExpr {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.add(other.mul(-1))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineMap {
    pub dims: usize,
    pub symbols: usize,
    pub results: Vec<AffineExpr>,
}

impl AffineMap {
    pub fn new(dims: usize, symbols: usize, results: Vec<AffineExpr>) -> Self {
        Self { dims, symbols, results }
    }

    pub fn identity(dims: usize) -> Self {
        Self::projection(dims, 0..dims)
    }

    /// The map whose results are the dimensions at `positions`.
    pub fn projection(dims: usize, positions: impl IntoIterator<Item = usize>) -> Self {
        Self::new(dims, 0, positions.into_iter().map(AffineExpr::dim).collect())
    }

    pub fn inputs(&self) -> usize {
        self.dims + self.symbols
    }

    pub fn is_identity(&self) -> bool {
        self.results.len() == self.dims
            && self.results.iter().enumerate().all(|(at, result)| result.as_dim() == Some(at))
    }

    /// The dimension of each result, if every result is a different dimension.
    pub fn as_projection(&self) -> Option<Vec<usize>> {
        let positions: Vec<usize> = self.results.iter().map(|result| result.as_dim()).collect::<Option<_>>()?;
        positions.iter().enumerate().all(|(at, dim)| !positions[..at].contains(dim)).then_some(positions)
    }

    pub fn is_permutation(&self) -> bool {
        self.results.len() == self.dims && self.as_projection().is_some()
    }

    pub fn uses_dim(&self, position: usize) -> bool {
        self.results.iter().any(|result| result.uses_dim(position))
    }

    /// `self` applied to the results of `inner`. The symbols are those of `inner`.
    pub fn after(&self, inner: &AffineMap) -> AffineMap {
        Self::new(
            inner.dims,
            inner.symbols,
            self.results.iter().map(|result| result.substitute(&inner.results, &[])).collect(),
        )
    }

    /// Reads a memref layout as strides and an offset; whatever involves a symbol is dynamic.
    pub(crate) fn as_strides(&self) -> Option<(Vec<i64>, i64)> {
        fn gather(expr: AffineExpr, factor: i64, strides: &mut [i64], offset: &mut i64) -> Option<()> {
            let times = |other: AffineExpr| {
                other.as_const().filter(|_| factor != DYNAMIC).map_or(Some(DYNAMIC), |value| value.checked_mul(factor))
            };
            let (slot, amount) = match *expr.kind() {
                _ if !expr.uses_any_dim() => (offset, times(expr)?),
                AffineKind::Dim(position) => (strides.get_mut(position)?, factor),
                AffineKind::Binary(AffineOp::Add, left, right) => {
                    return gather(left, factor, strides, offset).and(gather(right, factor, strides, offset));
                }
                AffineKind::Binary(AffineOp::Mul, left, right) => {
                    let (variable, scale) = if left.uses_any_dim() { (left, right) } else { (right, left) };
                    return gather(variable, times(scale)?, strides, offset);
                }
                _ => return None,
            };
            *slot = if *slot == DYNAMIC || amount == DYNAMIC { DYNAMIC } else { slot.checked_add(amount)? };
            Some(())
        }
        let &[address] = self.results.as_slice() else { return None };
        let (mut strides, mut offset) = (vec![0; self.dims], 0);
        gather(address, 1, &mut strides, &mut offset).map(|()| (strides, offset))
    }
}

/// The points where each result of `constraints` is zero (`equalities[i]`) or at least zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IntegerSet {
    pub constraints: AffineMap,
    pub equalities: Vec<bool>,
}
