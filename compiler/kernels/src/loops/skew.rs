//! Time skewing with trapezoidal (split) tiling: runs several steps of a stencil on some rows while they are in the cache.
//!
//! Each statement of each step has a height, such that no dependence reaches over more rows than it
//! climbs. A block of steps is cut along the rows into trapezoids that narrow with height, which are
//! independent, and the wedges between them, which are too. In each, a slanted front sweeps the rows.
//!
//! ```text
//! height   \ wedge /‾‾‾‾‾‾‾‾‾\ wedge /‾‾‾‾‾‾‾‾‾\
//!           \     / trapezoid \     / trapezoid \
//!            rows ->
//! ```

use mlirc_analysis::dependence::{LinearExpr, System, Var};

use super::forms::even_step;
use super::schedule::{Part, Schedule};
use super::scheduler::{LoopKind, Scheduler, Scope};
use crate::{ceil_div, cost};

pub(super) const PURPOSE: &str = "skewed in time";
/// The most rows that a dependence may reach over.
const FARTHEST: i64 = 4;
/// The most time steps in a block.
const MOST_STEPS: i64 = 10;
/// If fewer steps fit in the cache, the rows are cut along their next dimension too.
const FEWEST_STEPS: i64 = 4;
/// The most trapezoids in a block.
const TRAPEZOIDS: i64 = 16;

struct Skew {
    time: Var,
    /// How much the height grows in one step.
    slope: i64,
    /// The height of each statement of the nest within a step.
    shifts: Vec<i64>,
}

impl Skew {
    fn height(&self, statement: usize) -> LinearExpr {
        LinearExpr::from(self.time) * self.slope + self.shifts[statement]
    }
}

/// The shape of the tiles.
struct Tiling {
    skew: Skew,
    /// The time steps in a block.
    steps: i64,
    /// The greatest height in a block.
    top: i64,
    /// The rows at the base of a trapezoid.
    width: i64,
    /// The length of the pieces that rows are cut into, if they are.
    columns: Option<i64>,
}

#[derive(Clone, Copy)]
enum Phase {
    Trapezoids,
    Wedges,
}

impl Phase {
    /// What is at least zero inside a tile, for a `row` that counts from the tile's start.
    fn edges(self, row: LinearExpr, height: LinearExpr, width: i64) -> [LinearExpr; 2] {
        match self {
            Phase::Trapezoids => [row.clone() - height.clone(), LinearExpr::from(width - 1) - height - row],
            Phase::Wedges => [row.clone() + height.clone(), height - row - 1],
        }
    }
}

impl Scheduler<'_> {
    /// The position of a statement along a dimension of the grid, which is that of what it stores.
    fn place(&self, statement: usize, axis: usize) -> LinearExpr {
        self.nest.statements[statement].store.subscripts[axis].clone()
    }

    /// `None` unless the parts are the sweeps of a stencil that is too large for the cache.
    pub(super) fn skew(&self, parts: &[Part], scope: &Scope) -> Option<Schedule> {
        let tiling = self.choose_tiling(parts, scope)?;
        let blocks = LoopKind { step: tiling.steps, is_parallel: false, purpose: Some(PURPOSE) };
        self.strip_mine(parts, scope, &|_| tiling.skew.time.into(), blocks, |first_step, parts, scope| {
            let trapezoids = self.phase(parts, scope, &tiling, first_step, Phase::Trapezoids)?;
            let wedges = self.phase(parts, scope, &tiling, first_step, Phase::Wedges)?;
            Some(vec![trapezoids, wedges])
        })
    }

    /// Whether the outermost loop of the part is `time`, and at most one other moves it along the rows, by one.
    fn is_sweep(&self, part: &Part, time: Var) -> bool {
        let store = &self.statement(part).store;
        if part.dims.first() != Some(&time) || store.subscripts.len() < 2 || store.uses(time) {
            return false;
        }
        let factors = part.dims.iter().map(|&dim| store.subscripts[0].coefficient(dim));
        matches!(factors.filter(|&factor| factor != 0).collect::<Vec<_>>()[..], [] | [1])
    }

    fn choose_tiling(&self, parts: &[Part], scope: &Scope) -> Option<Tiling> {
        let time = *parts[0].dims.first()?;
        let mut grids: Vec<usize> = parts
            .iter()
            .flat_map(|part| self.statement(part).accesses())
            .filter(|access| access.subscripts.len() > 1)
            .map(|access| access.array)
            .collect();
        grids.sort_unstable();
        grids.dedup();
        let bytes = |skipped| grids.iter().map(|&array| self.bytes(array, skipped)).sum::<i64>().max(1);
        let [grid_bytes, row_bytes, column_bytes] = [0, 1, 2].map(bytes);
        let budget = cost::stencil_tile_bytes(self.target);
        let are_sweeps = parts.iter().all(|part| self.is_sweep(part, time));
        if !are_sweeps || grid_bytes < 4 * budget || parts[0].extent(time) < 2 {
            return None;
        }

        let skew = self.heights(scope, time)?;
        let fitting = (budget / row_bytes - 3) / skew.slope;
        let steps = even_step(parts[0].domain.extent(time, &parts[0].dims), fitting.clamp(FEWEST_STEPS, MOST_STEPS));
        let top = skew.slope * (steps - 1) + skew.shifts.iter().max()?;
        let cuts_rows =
            fitting < FEWEST_STEPS && scope.allows(&|statement| self.place(statement, 1) + skew.height(statement));
        let columns = cuts_rows.then(|| (budget / column_bytes / (top + 3) - top).max(2 * top));
        let rows = parts
            .iter()
            .flat_map(|part| {
                part.dims.iter().filter(|&&dim| self.place(part.statement, 0).uses(dim)).map(|&dim| part.extent(dim))
            })
            .max()?;
        let count = (rows / (3 * top + 1) / 2 * 2).clamp(1, TRAPEZOIDS);
        let width = ceil_div(rows, count).max(2 * top + 1);
        Some(Tiling { skew, steps, top, width, columns })
    }

    /// A parallel loop over the trapezoids or the wedges of the block of steps that starts at `first_step`.
    fn phase(&self, parts: &[Part], scope: &Scope, tiling: &Tiling, first_step: Var, phase: Phase) -> Option<Schedule> {
        let skew = &tiling.skew;
        let height = |part: &Part| skew.height(part.statement) - LinearExpr::from(first_step) * skew.slope;
        let row = |part: &Part| part.current(&self.place(part.statement, 0));
        // Both phases count from the first row, and a wedge may start past the last.
        let margin = self.new_var();
        let widened = |part: &Part| {
            let mut part =
                part.within(part.domain.clone().with(margin.into()).with(LinearExpr::from(tiling.top) - margin));
            part.dims.push(margin);
            part
        };
        let reach: Vec<Part> = parts.iter().map(widened).collect();
        let tiles = LoopKind { step: tiling.width, is_parallel: true, purpose: None };
        self.new_loop(&reach, scope, &|part: &Part| row(part) + margin, tiles, |start, scope| {
            let inside = |part: &Part| {
                let edges = phase.edges(row(part) - start, height(part), tiling.width);
                part.within(edges.into_iter().fold(part.domain.clone(), System::with))
            };
            let parts: Vec<Part> = parts.iter().map(inside).collect();
            let Some(step) = tiling.columns else { return self.sweep(&parts, scope, skew, &height) };
            let column = |part: &Part| part.current(&self.place(part.statement, 1)) + height(part);
            let strips =
                self.strip_mine(&parts, scope, &column, LoopKind { step, ..LoopKind::SERIAL }, |_, parts, scope| {
                    self.sweep(parts, scope, skew, &height)
                })?;
            Some(vec![strips])
        })
    }

    /// The least slope and shifts with which no dependence reaches over more rows than it climbs.
    fn heights(&self, scope: &Scope, time: Var) -> Option<Skew> {
        let mut shifts = vec![0; self.nest.statements.len()];
        let mut within_step = scope.within_iteration(&|_| time.into()).dependences;
        within_step.sort_by_key(|dependence| dependence.sink);
        for dependence in within_step {
            let source = dependence.source;
            let sink = dependence.sink;
            let rows = dependence.distance(&self.place(source, 0), &self.place(sink, 0));
            let reaches =
                |most: &i64| [1, -1].iter().all(|&sign| dependence.is_never_negative(&(rows.clone() * sign + *most)));
            if source > sink {
                return None;
            }
            let reach = (0..=FARTHEST).find(reaches)?;
            shifts[sink] = shifts[sink].max(shifts[source] + reach);
        }
        let covers = |skew: &Skew| {
            [1, -1]
                .iter()
                .all(|&sign| scope.allows(&|statement| skew.height(statement) + self.place(statement, 0) * sign))
        };
        let highest = *shifts.iter().max()?;
        (highest.max(1)..=highest + FARTHEST).map(|slope| Skew { time, slope, shifts: shifts.clone() }).find(covers)
    }

    /// Moves the front along the rows; at each place, every step and statement does one row.
    fn sweep(
        &self,
        parts: &[Part],
        scope: &Scope,
        skew: &Skew,
        height: &impl Fn(&Part) -> LinearExpr,
    ) -> Option<Vec<Schedule>> {
        let front = |part: &Part| part.current(&self.place(part.statement, 0)) + height(part);
        let schedule = self.new_loop(parts, scope, &front, LoopKind::SERIAL, |position, scope| {
            let on_front = |part: &Part| match part.dims.iter().find(|&&dim| self.place(part.statement, 0).uses(dim)) {
                Some(&dim) => part.fix(dim, LinearExpr::from(position) + dim - front(part)),
                None => part.within(part.domain.clone().with_zero(front(part) - position)),
            };
            let parts: Vec<Part> = parts.iter().map(on_front).collect();
            let mut scope = scope.within_iteration(&|statement| self.place(statement, 0) + skew.height(statement));
            scope.may_thread = false;
            Some(vec![self.shared_loop(&parts, &vec![skew.time; parts.len()], &scope, |parts, scope| {
                self.each_alone(parts, scope)
            })?])
        });
        Some(vec![schedule?])
    }
}
