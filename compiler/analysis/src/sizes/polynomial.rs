//! Sums of products of sizes, in a normal form: equal polynomials have equal values, however these wrap around.

use std::collections::BTreeMap;

use super::trace::Size;

/// Larger polynomials are not formed, so that each step takes constant time.
const MOST_TERMS: usize = 8;
const HIGHEST_DEGREE: usize = 6;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Polynomial {
    /// The coefficient, never zero, of each sorted list of factors. No factor is static.
    terms: BTreeMap<Vec<Size>, i64>,
}

impl From<Size> for Polynomial {
    fn from(size: Size) -> Polynomial {
        match size {
            Size::Static(number) => Polynomial::term(&[], number),
            _ => Polynomial::term(&[size], 1),
        }
    }
}

impl Polynomial {
    fn term(factors: &[Size], coefficient: i64) -> Polynomial {
        Polynomial { terms: (coefficient != 0).then(|| (factors.to_vec(), coefficient)).into_iter().collect() }
    }

    pub fn constant(number: i64) -> Polynomial {
        Polynomial::term(&[], number)
    }

    /// The constant term comes last.
    pub fn terms(&self) -> impl Iterator<Item = (&[Size], i64)> {
        self.terms.iter().rev().map(|(factors, &coefficient)| (&factors[..], coefficient))
    }

    pub fn factors(&self) -> impl Iterator<Item = Size> {
        self.terms.keys().flatten().copied()
    }

    /// The one size or number that this is.
    pub fn as_size(&self) -> Option<Size> {
        match self.terms().collect::<Vec<_>>()[..] {
            [] => Some(Size::Static(0)),
            [([], number)] => Some(Size::Static(number)),
            [(&[size], 1)] => Some(size),
            _ => None,
        }
    }

    pub fn as_constant(&self) -> Option<i64> {
        if let Size::Static(number) = self.as_size()? { Some(number) } else { None }
    }

    /// Whether it is made of the dimensions of arrays alone.
    pub fn is_of_dims(&self) -> bool {
        self.factors().all(|factor| matches!(factor, Size::Dim(..)))
    }

    /// Coefficients stay small enough to mean the same at every width of `index`.
    fn add_term(&mut self, factors: Vec<Size>, coefficient: i64) -> Option<()> {
        let sum = self.terms.remove(&factors).unwrap_or(0).checked_add(coefficient)?;
        let fits = i32::try_from(sum).is_ok() && factors.len() <= HIGHEST_DEGREE && self.terms.len() < MOST_TERMS;
        if sum != 0 {
            self.terms.insert(factors, sum);
        }
        fits.then_some(())
    }

    pub fn plus(&self, other: &Polynomial) -> Option<Polynomial> {
        let mut sum = self.clone();
        for (factors, coefficient) in other.terms() {
            sum.add_term(factors.to_vec(), coefficient)?;
        }
        Some(sum)
    }

    pub fn minus(&self, other: &Polynomial) -> Option<Polynomial> {
        self.plus(&other.times(&Polynomial::constant(-1))?)
    }

    pub fn times(&self, other: &Polynomial) -> Option<Polynomial> {
        let mut product = Polynomial::default();
        for (left, a) in self.terms() {
            for (right, b) in other.terms() {
                let mut factors = [left, right].concat();
                factors.sort();
                product.add_term(factors, a.checked_mul(b)?)?;
            }
        }
        Some(product)
    }

    pub fn product<'a>(factors: impl IntoIterator<Item = &'a Polynomial>) -> Option<Polynomial> {
        factors.into_iter().try_fold(Polynomial::constant(1), |product, factor| product.times(factor))
    }

    /// The quotient, if nothing remains. This is long division.
    pub fn divided_by(&self, divisor: &Polynomial) -> Option<Polynomial> {
        let (lead, lead_coefficient) = divisor.leading_term()?;
        let mut rest = self.clone();
        let mut quotient = Polynomial::default();
        for _ in 0..=MOST_TERMS {
            let Some((factors, coefficient)) = rest.leading_term() else { return Some(quotient) };
            let mut factors = factors.to_vec();
            for factor in lead {
                factors.remove(factors.iter().position(|own| own == factor)?);
            }
            if coefficient % lead_coefficient != 0 {
                return None;
            }
            let step = Polynomial::term(&factors, coefficient / lead_coefficient);
            rest = rest.minus(&step.times(divisor)?)?;
            quotient = quotient.plus(&step)?;
        }
        None
    }

    fn leading_term(&self) -> Option<(&[Size], i64)> {
        self.terms().max_by_key(|&(factors, _)| (factors.len(), factors))
    }

    /// With `replace` of each factor in its place.
    pub(super) fn substitute(&self, mut replace: impl FnMut(Size) -> Polynomial) -> Option<Polynomial> {
        self.terms().try_fold(Polynomial::default(), |sum, (factors, coefficient)| {
            let start = Polynomial::constant(coefficient);
            sum.plus(&factors.iter().try_fold(start, |product, &factor| product.times(&replace(factor)))?)
        })
    }

    /// One size and what it equals, if this polynomial is zero. A computed value goes before a dimension, and a later
    /// one before an earlier.
    pub(super) fn solve(&self) -> Option<(Size, Polynomial)> {
        let lone = self.terms().filter_map(|(factors, coefficient)| match *factors {
            [size] if coefficient.abs() == 1 && self.factors().filter(|&own| own == size).count() == 1 => {
                Some((size, coefficient))
            }
            _ => None,
        });
        let (size, sign) = lone.max_by_key(|&(size, _)| (matches!(size, Size::Value(_)), size))?;
        Some((size, Polynomial::from(size).minus(&self.times(&Polynomial::constant(sign))?)?))
    }
}
