//! Systems of linear inequalities over the integers, solved by Fourier-Motzkin elimination.
//!
//! Elimination may keep points that have no integer solution, so "empty" is always true, and "not empty"
//! may be pessimistic. It is exact for a variable whose coefficients are all 1 or -1.

use std::ops::{Add, Mul, Sub};

/// A loop counter, or a value from outside the loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(pub u32);

/// A constant plus multiples of variables.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct LinearExpr {
    /// Sorted, and without zeros.
    terms: Vec<(Var, i64)>,
    pub constant: i64,
}

/// A system forgets what it cannot combine without overflow, and what is past this many inequalities.
const MOST_INEQUALITIES: usize = 160;

impl LinearExpr {
    pub fn terms(&self) -> &[(Var, i64)] {
        &self.terms
    }

    pub fn vars(&self) -> impl Iterator<Item = Var> {
        self.terms.iter().map(|term| term.0)
    }

    pub fn coefficient(&self, var: Var) -> i64 {
        self.terms.iter().find(|term| term.0 == var).map_or(0, |term| term.1)
    }

    pub fn uses(&self, var: Var) -> bool {
        self.coefficient(var) != 0
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// Whether any two such expressions can be multiplied by each other's coefficients and added.
    pub fn is_small(&self) -> bool {
        self.constant.unsigned_abs() < 1 << 40 && self.terms.iter().all(|term| term.1.unsigned_abs() < 1 << 20)
    }

    pub fn substitute(&self, var: Var, by: &LinearExpr) -> LinearExpr {
        self.clone() + (by.clone() - var) * self.coefficient(var)
    }

    pub fn rename(&self, new_name: impl Fn(Var) -> Var) -> LinearExpr {
        self.terms.iter().fold(self.constant.into(), |expr: LinearExpr, &(var, factor)| {
            expr + LinearExpr::from(new_name(var)) * factor
        })
    }

    /// The inequality `self >= 0` with the smallest coefficients that it can have over the integers.
    fn tightened(mut self) -> LinearExpr {
        fn gcd(a: i64, b: i64) -> i64 {
            if b == 0 { a.abs() } else { gcd(b, a % b) }
        }
        let divisor = self.terms.iter().fold(0, |divisor, term| gcd(divisor, term.1)).max(1);
        self.terms.iter_mut().for_each(|term| term.1 /= divisor);
        LinearExpr { constant: self.constant.div_euclid(divisor), ..self }
    }
}

impl From<i64> for LinearExpr {
    fn from(constant: i64) -> LinearExpr {
        LinearExpr { terms: Vec::new(), constant }
    }
}

impl From<Var> for LinearExpr {
    fn from(var: Var) -> LinearExpr {
        LinearExpr { terms: vec![(var, 1)], constant: 0 }
    }
}

impl<T: Into<LinearExpr>> Add<T> for LinearExpr {
    type Output = LinearExpr;
    fn add(mut self, other: T) -> LinearExpr {
        let other: LinearExpr = other.into();
        for (var, factor) in other.terms {
            match self.terms.binary_search_by_key(&var, |term| term.0) {
                Ok(at) if self.terms[at].1 == -factor => _ = self.terms.remove(at),
                Ok(at) => self.terms[at].1 += factor,
                Err(at) => self.terms.insert(at, (var, factor)),
            }
        }
        LinearExpr { constant: self.constant + other.constant, ..self }
    }
}

impl<T: Into<LinearExpr>> Sub<T> for LinearExpr {
    type Output = LinearExpr;
    fn sub(self, other: T) -> LinearExpr {
        self.add(other.into().mul(-1))
    }
}

impl Mul<i64> for LinearExpr {
    type Output = LinearExpr;
    fn mul(mut self, factor: i64) -> LinearExpr {
        self.terms.retain_mut(|term| {
            term.1 *= factor;
            factor != 0
        });
        LinearExpr { constant: self.constant * factor, ..self }
    }
}

/// The points at which each of some expressions is at least zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct System(Vec<LinearExpr>);

impl System {
    pub fn inequalities(&self) -> &[LinearExpr] {
        &self.0
    }

    /// Also requires `expr >= 0`.
    pub fn with(mut self, expr: LinearExpr) -> System {
        let expr = expr.tightened();
        match self.0.iter_mut().find(|other| other.terms == expr.terms) {
            Some(other) => other.constant = other.constant.min(expr.constant),
            None if expr.as_constant().is_some_and(|constant| constant >= 0) => {}
            None => self.0.push(expr),
        }
        self
    }

    /// Also requires `expr == 0`.
    pub fn with_zero(self, expr: LinearExpr) -> System {
        self.with(expr.clone()).with(expr * -1)
    }

    /// Also requires `start <= expr < start + length`.
    pub fn with_window(self, expr: LinearExpr, start: Var, length: i64) -> System {
        self.with(expr.clone() - start).with(LinearExpr::from(start) + (length - 1) - expr)
    }

    pub fn map(&self, change: impl Fn(&LinearExpr) -> LinearExpr) -> System {
        self.0.iter().map(change).collect()
    }

    pub fn and(self, other: &System) -> System {
        other.0.iter().cloned().fold(self, System::with)
    }

    /// The projection along these variables: what the others must satisfy for some value of them to exist.
    pub fn project_out(&self, vars: &[Var]) -> System {
        vars.iter().rev().fold(self.clone(), |system, &var| system.eliminate(var))
    }

    fn eliminate(self, var: Var) -> System {
        let (bounds, rest): (Vec<LinearExpr>, Vec<LinearExpr>) = self.0.into_iter().partition(|expr| expr.uses(var));
        let (lowers, uppers): (Vec<&LinearExpr>, Vec<&LinearExpr>) =
            bounds.iter().filter(|expr| expr.is_small()).partition(|expr| expr.coefficient(var) > 0);
        let pairs = lowers.iter().flat_map(|&lower| uppers.iter().map(move |&upper| (lower, upper)));
        let combined = pairs
            .map(|(lower, upper)| lower.clone() * -upper.coefficient(var) + upper.clone() * lower.coefficient(var));
        combined.take(MOST_INEQUALITIES.saturating_sub(rest.len())).fold(System(rest), System::with)
    }

    fn vars(&self) -> Vec<Var> {
        let mut vars: Vec<Var> = self.0.iter().flat_map(LinearExpr::vars).collect();
        vars.sort();
        vars.dedup();
        vars
    }

    pub fn is_empty(&self) -> bool {
        let mut system = self.clone();
        while !system.0.iter().any(|expr| expr.terms.is_empty()) {
            // Exact steps come first, and among them those that make the fewest new inequalities.
            let price = |&var: &Var| {
                let coefficients = || system.0.iter().map(|expr| expr.coefficient(var));
                let lowers = coefficients().filter(|&factor| factor > 0).count();
                let uppers = coefficients().filter(|&factor| factor < 0).count();
                (coefficients().any(|factor| factor.abs() > 1), lowers * uppers)
            };
            let Some(var) = system.vars().into_iter().min_by_key(price) else { return false };
            system = system.eliminate(var);
        }
        true
    }

    /// Whether `expr >= 0` at every point.
    pub fn implies(&self, expr: &LinearExpr) -> bool {
        self.clone().with(expr.clone() * -1 - 1).is_empty()
    }

    /// Whether some inequality ties the two variables together.
    pub fn couples(&self, a: Var, b: Var) -> bool {
        self.0.iter().any(|expr| expr.uses(a) && expr.uses(b))
    }

    /// A bound on how many values `var` takes when those but the `inner` variables are given.
    pub fn extent(&self, var: Var, inner: &[Var]) -> Option<i64> {
        let width = |system: &System| {
            let with_sign = |sign| system.0.iter().filter(move |expr| expr.coefficient(var) == sign);
            with_sign(1)
                .flat_map(|lower| with_sign(-1).filter_map(|upper| (lower.clone() + upper.clone()).as_constant()))
                .min()
        };
        let others =
            |vars: &[Var]| self.project_out(&vars.iter().copied().filter(|&other| other != var).collect::<Vec<_>>());
        [width(&others(inner)), width(&others(&self.vars()))]
            .into_iter()
            .flatten()
            .min()
            .map(|width| (width + 1).max(0))
    }
}

impl FromIterator<LinearExpr> for System {
    fn from_iter<I: IntoIterator<Item = LinearExpr>>(exprs: I) -> System {
        exprs.into_iter().fold(System::default(), System::with)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const I: Var = Var(0);
    const J: Var = Var(1);

    fn triangle() -> System {
        System::from_iter([LinearExpr::from(J), LinearExpr::from(I) - J - 1, LinearExpr::from(9) - I])
    }

    #[test]
    fn even_never_equals_odd() {
        assert!(System::default().with_zero(LinearExpr::from(I) * 2 - LinearExpr::from(J) * 2 - 1).is_empty());
    }

    #[test]
    fn a_triangle_misses_its_diagonal() {
        assert!(!triangle().is_empty());
        assert!(triangle().with_zero(LinearExpr::from(I) - J).is_empty());
        assert!(triangle().project_out(&[J]).implies(&(LinearExpr::from(I) - 1)));
        assert_eq!(triangle().extent(J, &[]), Some(9));
    }
}
