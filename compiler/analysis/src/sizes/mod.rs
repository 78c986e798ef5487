//! Which sizes are equal, and what else is known of the integers in a function.
//!
//! A size is traced back to where it was first stated, and arithmetic on sizes is brought into a normal form, a
//! polynomial. Assertions and the tests that have passed add equations and bounds.

mod facts;
mod loops;
mod polynomial;
mod ranges;
mod regrouping;
mod trace;

pub use facts::Facts;
pub use loops::{Counter, counter_of, counters};
pub use polynomial::Polynomial;
pub use ranges::{Interval, Prover, of_expr};
pub use regrouping::Regrouping;
pub use trace::{Size, Sizes, assembled_size, listed_size};
