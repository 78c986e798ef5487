//! A new order for the statements of a nest, as a tree of loops, and what it is expected to cost.

use mlirc_analysis::dependence::{LinearExpr, System, Var};

use crate::cost::GUESSED_EXTENT;

/// A statement on its way into a schedule: some of its loops have been placed, and the rest are still its own.
#[derive(Clone, Debug)]
pub(super) struct Part {
    pub statement: usize,
    /// The counters that are still to be placed, in source order.
    pub dims: Vec<Var>,
    /// What each of the others equals.
    pub fixed: Vec<(Var, LinearExpr)>,
    pub domain: System,
}

impl Part {
    pub fn fix(&self, dim: Var, value: LinearExpr) -> Part {
        let mut part = Part { domain: self.domain.map(|expr| expr.substitute(dim, &value)), ..self.clone() };
        part.dims.retain(|&other| other != dim);
        part.fixed.push((dim, value));
        part
    }

    pub fn within(&self, domain: System) -> Part {
        Part { domain, ..self.clone() }
    }

    /// `expr`, which is in the statement's counters, in the variables of the schedule.
    pub fn current(&self, expr: &LinearExpr) -> LinearExpr {
        self.fixed.iter().fold(expr.clone(), |expr, (dim, value)| expr.substitute(*dim, value))
    }

    pub fn extent(&self, dim: Var) -> i64 {
        self.domain.extent(dim, &self.dims).unwrap_or(GUESSED_EXTENT)
    }

    pub fn points(&self) -> f64 {
        self.dims.iter().map(|&dim| self.extent(dim) as f64).product()
    }
}

/// Accumulators that stay in registers while the `sum` loop runs: several rows of several vectors.
#[derive(Clone, Debug)]
pub(super) struct Tile {
    pub sum: Var,
    /// The dimension, and how many of its iterations run side by side.
    pub rows: Option<(Var, i64)>,
    pub panel: Option<Panel>,
    pub transposition: Option<Transposition>,
}

/// For sums along rows: the `terms` are computed in vectors along each row, and squares of those are
/// transposed, so that each lane adds up one row.
#[derive(Clone, Debug)]
pub(super) struct Transposition {
    pub lanes: i64,
    pub terms: Vec<usize>,
}

/// The columns of a tile, and the copy of what all rows read along them.
#[derive(Clone, Debug)]
pub(super) struct Panel {
    pub dim: Var,
    pub lanes: i64,
    pub vectors: i64,
    /// Where the loops around the tile put the panel, along `dim` and along the sum.
    pub start: Var,
    pub sum_start: Var,
    pub depth: i64,
    /// The nodes to compute once for all rows.
    pub packed: Vec<usize>,
}

/// How the loops that a part still has are written.
#[derive(Clone, Debug)]
pub(super) enum Form {
    /// It has none.
    Point,
    /// Vectors along `dim`. Inside that loop, `jam` unrolls some steps of a sum that is outside it.
    Vector {
        dim: Var,
        lanes: i64,
        jam: Option<(Var, i64)>,
    },
    Tile(Tile),
}

#[derive(Clone, Debug)]
pub(super) struct Loop {
    pub var: Var,
    /// It runs from the least start to the greatest end that any of these gives `var`.
    pub ranges: Vec<System>,
    pub step: i64,
    pub trips: i64,
    pub is_parallel: bool,
    /// What the loop is there for, unless it is one of the source's.
    pub purpose: Option<&'static str>,
    pub body: Vec<Schedule>,
}

#[derive(Clone, Debug)]
pub(super) enum Schedule {
    Loop(Loop),
    /// Runs if `guard` holds, for about `cycles`.
    Leaf {
        part: Part,
        form: Form,
        guard: System,
        cycles: f64,
    },
}

pub(super) fn cycles(schedules: &[Schedule]) -> f64 {
    let own = |schedule: &Schedule| match schedule {
        Schedule::Loop(inner) => inner.trips as f64 * cycles(&inner.body),
        Schedule::Leaf { cycles, .. } => *cycles,
    };
    schedules.iter().map(own).sum()
}

pub(super) fn any_loop(schedules: &[Schedule], test: &impl Fn(&Loop) -> bool) -> bool {
    schedules
        .iter()
        .any(|schedule| matches!(schedule, Schedule::Loop(inner) if test(inner) || any_loop(&inner.body, test)))
}

/// For each statement, what was done to its loops.
pub(super) fn describe(schedules: &[Schedule]) -> Vec<(usize, String)> {
    fn visit(schedules: &[Schedule], around: &[&'static str], found: &mut Vec<(usize, String)>) {
        for schedule in schedules {
            let mut words = around.to_vec();
            match schedule {
                Schedule::Loop(inner) => {
                    let own = inner.purpose.into_iter().chain(inner.is_parallel.then_some("threaded"));
                    words.extend(own.filter(|word| !around.contains(word)));
                    visit(&inner.body, &words, found);
                }
                Schedule::Leaf { part, form, .. } => {
                    words.push(match form {
                        Form::Point => "scalar",
                        Form::Vector { jam: None, .. } => "vectorised",
                        Form::Vector { .. } => "unrolled and jammed, and vectorised",
                        Form::Tile(Tile { panel: Some(_), .. }) => "packed, register-tiled and vectorised",
                        Form::Tile(Tile { transposition: Some(_), .. }) => {
                            "unrolled and jammed, and transposed into vectors"
                        }
                        Form::Tile(Tile { rows: Some(_), .. }) => "unrolled and jammed",
                        Form::Tile(_) => "summed in a register",
                    });
                    if found.iter().all(|other| other.0 != part.statement) {
                        found.push((part.statement, words.join(", ")));
                    }
                }
            }
        }
    }
    let mut found = Vec::new();
    visit(schedules, &[], &mut found);
    found
}
