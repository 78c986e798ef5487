//! Finds an order for the statements of a nest, from the outside in, in the manner of Allen and Kennedy.
//!
//! ```text
//! for i, j { c[i,j] = 0                          for i, j    { c[i,j] = 0 }
//!            for k { c[i,j] += ... } }      =>   for i, j, k { c[i,j] += ... }
//! ```
//!
//! Each strongly connected component of the dependence graph gets loops of its own (distribution). The statements of a
//! component share one more loop, which satisfies the dependences that it carries, and are then looked at again. Which
//! counter each gives to the shared loop is searched for, so that is also where loops are interchanged.

use std::cell::Cell;

use mlirc_analysis::dependence::{
    Access, AffineNest, Array, Dependence, LinearExpr, Statement, System, Var, dependences,
};
use mlirc_ir::{DYNAMIC, Ir, Target};

use super::schedule::{self, Form, Loop, Part, Schedule};
use super::{expansion, skew, unroll};
use crate::ceil_div;
use crate::cost::{self, GUESSED_ARRAY_DIMENSION, GUESSED_EXTENT, OPERATIONS_PER_CYCLE, THREADED_LOOP_WORK};

/// A nest with fewer iterations gains nothing.
pub(super) const FEWEST_POINTS: i64 = 2048;
/// The most ways to share a loop that are tried for one cycle, and for the whole nest.
const MOST_CHOICES: usize = 32;
const SEARCH_FUEL: u32 = 64;
/// The rows in one strip of a fused loop.
const FUSED_ROWS: i64 = 8;
/// A new order must be estimated to take less than this share of the old one's cycles.
const CLEAR_GAIN: f64 = 0.8;
/// Its limit if it gains from threads or caches, which the estimates leave out.
const TOLERATED_LOSS: f64 = 1.2;

pub(super) struct Scheduler<'a> {
    pub ir: &'a Ir,
    pub nest: &'a AffineNest,
    pub target: &'a Target,
    next_var: Cell<u32>,
    fuel: Cell<u32>,
}

/// What holds at a place in the schedule.
#[derive(Clone)]
pub(super) struct Scope {
    /// Those that no loop around it carries.
    pub dependences: Vec<Dependence>,
    /// What the bounds of those loops guarantee.
    known: System,
    pub may_thread: bool,
    /// Whether an iteration of the innermost loop so far waits for an earlier one.
    pub is_chain: bool,
}

impl Scope {
    pub fn among(&self, parts: &[Part]) -> Scope {
        let has = |statement| parts.iter().any(|part| part.statement == statement);
        let dependences = self
            .dependences
            .iter()
            .filter(|dependence| has(dependence.source) && has(dependence.sink))
            .cloned()
            .collect();
        Scope { dependences, known: self.known.clone(), ..*self }
    }

    fn distances<'a>(
        &'a self,
        position: &'a impl Fn(usize) -> LinearExpr,
    ) -> impl Iterator<Item = (&'a Dependence, LinearExpr)> {
        self.dependences.iter().map(|dependence| {
            (dependence, dependence.distance(&position(dependence.source), &position(dependence.sink)))
        })
    }

    /// Whether the statements may run in ascending order of their `position`.
    pub fn allows(&self, position: &impl Fn(usize) -> LinearExpr) -> bool {
        self.distances(position).all(|(dependence, distance)| dependence.is_never_negative(&distance))
    }

    /// Whether iterations at different positions are independent.
    pub fn is_parallel(&self, position: &impl Fn(usize) -> LinearExpr) -> bool {
        self.distances(position).all(|(dependence, distance)| dependence.is_always_zero(&distance))
    }

    /// The scope within one value of `position`.
    pub fn within_iteration(&self, position: &impl Fn(usize) -> LinearExpr) -> Scope {
        let dependences =
            self.distances(position).filter_map(|(dependence, distance)| dependence.where_zero(distance)).collect();
        Scope { dependences, known: self.known.clone(), ..*self }
    }
}

/// `None` unless there is a better order than the source's.
pub(super) fn choose(ir: &Ir, mut nest: AffineNest, target: &Target) -> Option<(AffineNest, Vec<Schedule>)> {
    let is_short = parts_of(&nest).iter().all(|part| part.points() < FEWEST_POINTS as f64);
    if is_short || !temporaries_are_small(&nest) || !fixed_temporaries_fit(ir, &nest, target) {
        return None;
    }
    let before = source_cycles(ir, &nest, target);
    unroll::unroll_short_sums(&mut nest);
    let mut schedules = find_order(ir, &nest, target)?;
    if let Some(expanded) = expansion::with_private_copies(&nest)
        && fixed_temporaries_fit(ir, &expanded, target)
        && let Some(expanded_schedules) = find_order(ir, &expanded, target)
        && schedule::cycles(&expanded_schedules) < CLEAR_GAIN * schedule::cycles(&schedules)
    {
        nest = expanded;
        schedules = expanded_schedules;
    }
    let helps_memory = schedule::any_loop(&schedules, &|inner| inner.is_parallel || inner.purpose.is_some());
    // The trips of slanted loops are far fewer than their bounds say.
    let is_skewed = schedule::any_loop(&schedules, &|inner| inner.purpose == Some(skew::PURPOSE));
    let limit = if helps_memory { TOLERATED_LOSS } else { CLEAR_GAIN };
    (is_skewed || schedule::cycles(&schedules) < before * limit).then_some((nest, schedules))
}

fn parts_of(nest: &AffineNest) -> Vec<Part> {
    let part = |(statement, own): (usize, &Statement)| Part {
        statement,
        dims: own.loops.clone(),
        fixed: Vec::new(),
        domain: own.domain.clone(),
    };
    nest.statements.iter().enumerate().map(part).filter(|part| !part.domain.is_empty()).collect()
}

fn start<'a>(ir: &'a Ir, nest: &'a AffineNest, target: &'a Target) -> (Scheduler<'a>, Scope) {
    let scope = Scope {
        dependences: dependences(nest),
        known: System::default(),
        may_thread: target.has_threads,
        is_chain: false,
    };
    (Scheduler { ir, nest, target, next_var: Cell::new(nest.next_var), fuel: Cell::new(SEARCH_FUEL) }, scope)
}

fn find_order(ir: &Ir, nest: &AffineNest, target: &Target) -> Option<Vec<Schedule>> {
    let (scheduler, scope) = start(ir, nest, target);
    scheduler.distribute(&parts_of(nest), &scope)
}

fn source_cycles(ir: &Ir, nest: &AffineNest, target: &Target) -> f64 {
    let (scheduler, scope) = start(ir, nest, target);
    parts_of(nest).iter().map(|part| scheduler.source_cycles(part, &scope)).sum()
}

/// Whether each has at most an element for every one that some statement stores to a memref.
fn temporaries_are_small(nest: &AffineNest) -> bool {
    let is_memref = |access: &Access| matches!(nest.arrays[access.array], Array::Memref(_));
    let stores = || nest.statements.iter().map(|statement| &statement.store);
    nest.statements.iter().filter(|statement| !is_memref(&statement.store)).all(|statement| {
        let dims: Vec<Var> = statement.loops.iter().copied().filter(|&var| statement.store.uses(var)).collect();
        stores().any(|store| {
            is_memref(store) && store.subscripts.len() >= dims.len() && dims.iter().all(|&var| store.uses(var))
        })
    })
}

/// The box around a slanted band may be far larger than any memref. Sizes that are not constant are tested at run time,
/// and need a heap.
fn fixed_temporaries_fit(ir: &Ir, nest: &AffineNest, target: &Target) -> bool {
    const ALWAYS_FITS: i64 = 1 << 26;
    let mut room = ALWAYS_FITS;
    let mut largest = 0i64;
    for array in &nest.arrays {
        match array {
            Array::Memref(memref) => room = room.max(ir.ty(*memref).element_count().unwrap_or(0)),
            Array::Temporary { sizes, .. } => {
                let count = sizes.iter().try_fold(1i64, |count, size| Some(count.saturating_mul(size.as_constant()?)));
                largest = largest.max(count.unwrap_or(if target.has_heap { 0 } else { i64::MAX }));
            }
        }
    }
    largest <= room
}

/// The kind of a new loop.
#[derive(Clone, Copy)]
pub(super) struct LoopKind {
    pub step: i64,
    pub is_parallel: bool,
    pub purpose: Option<&'static str>,
}

impl LoopKind {
    pub const SERIAL: LoopKind = LoopKind { step: 1, is_parallel: false, purpose: None };
}

impl Scheduler<'_> {
    pub fn statement(&self, part: &Part) -> &Statement {
        &self.nest.statements[part.statement]
    }

    /// The size in bytes of an array without its first `skipped` dimensions.
    pub fn bytes(&self, array: usize, skipped: usize) -> i64 {
        let (element, sizes): (_, Vec<i64>) = match &self.nest.arrays[array] {
            Array::Memref(memref) => (self.ir.ty(*memref).element(), self.ir.ty(*memref).shape().to_vec()),
            Array::Temporary { element, sizes } => {
                (*element, sizes.iter().map(|size| size.as_constant().unwrap_or(DYNAMIC)).collect())
            }
        };
        let sizes =
            sizes.into_iter().skip(skipped).map(|size| if size == DYNAMIC { GUESSED_ARRAY_DIMENSION } else { size });
        sizes.fold(i64::from(element.bits().unwrap_or(8) / 8), i64::saturating_mul).min(1 << 40)
    }

    pub fn new_var(&self) -> Var {
        Var(self.next_var.replace(self.next_var.get() + 1))
    }

    /// A loop over the values that `position` takes in any of the parts. `body` is given its variable.
    pub fn new_loop(
        &self,
        parts: &[Part],
        scope: &Scope,
        position: &impl Fn(&Part) -> LinearExpr,
        kind: LoopKind,
        body: impl FnOnce(Var, &Scope) -> Option<Vec<Schedule>>,
    ) -> Option<Schedule> {
        let var = self.new_var();
        let mut ranges = Vec::<System>::new();
        let mut extent = 0;
        for part in parts {
            let own = part.domain.clone().with_zero(position(part) - var).project_out(&part.dims);
            extent = extent.max(own.extent(var, &[]).unwrap_or(GUESSED_EXTENT));
            let range: System = own.inequalities().iter().filter(|expr| expr.uses(var)).cloned().collect();
            let is_bounded =
                [1, -1].iter().all(|sign| range.inequalities().iter().any(|expr| expr.coefficient(var) * sign > 0));
            if !is_bounded {
                return None;
            }
            if !ranges.contains(&range) {
                ranges.push(range);
            }
        }
        let shared = ranges[0]
            .inequalities()
            .iter()
            .filter(|&expr| ranges.iter().all(|range| range.inequalities().contains(expr)));
        let known = shared.cloned().fold(scope.known.clone(), System::with);
        let trips = ceil_div(extent, kind.step);
        let may_thread = kind.is_parallel && scope.may_thread && trips > 1;
        let body = body(
            var,
            &Scope {
                dependences: scope.dependences.clone(),
                known,
                may_thread: scope.may_thread && !may_thread,
                is_chain: !kind.is_parallel,
            },
        )?;
        let work = trips as f64 * schedule::cycles(&body) * OPERATIONS_PER_CYCLE;
        let is_parallel = may_thread && work >= THREADED_LOOP_WORK as f64;
        Some(Schedule::Loop(Loop { var, ranges, step: kind.step, trips, is_parallel, purpose: kind.purpose, body }))
    }

    /// One loop for the parts, to which each gives one of its `dims`.
    pub fn shared_loop(
        &self,
        parts: &[Part],
        dims: &[Var],
        scope: &Scope,
        body: impl FnOnce(&[Part], &Scope) -> Option<Vec<Schedule>>,
    ) -> Option<Schedule> {
        let position = |statement| dim_of(parts, dims, statement);
        let kind = LoopKind { is_parallel: scope.is_parallel(&position), ..LoopKind::SERIAL };
        self.new_loop(parts, scope, &|part| position(part.statement), kind, |var, scope| {
            let fixed: Vec<Part> = parts.iter().zip(dims).map(|(part, &dim)| part.fix(dim, var.into())).collect();
            body(&fixed, &scope.within_iteration(&position))
        })
    }

    /// Strip-mining: a loop over runs of each part's `position`, which the parts go on to loop within.
    pub fn strip_mine(
        &self,
        parts: &[Part],
        scope: &Scope,
        position: &impl Fn(&Part) -> LinearExpr,
        kind: LoopKind,
        body: impl FnOnce(Var, &[Part], &Scope) -> Option<Vec<Schedule>>,
    ) -> Option<Schedule> {
        self.new_loop(parts, scope, position, kind, |var, scope| {
            let window = |part: &Part| part.within(part.domain.clone().with_window(position(part), var, kind.step));
            body(var, &parts.iter().map(window).collect::<Vec<_>>(), scope)
        })
    }

    /// The part with its remaining loops in the given form, under the conditions that the scope does not imply.
    pub fn leaf(&self, part: &Part, scope: &Scope, form: Form) -> Schedule {
        let runs = part.domain.project_out(&part.dims);
        let guard = runs.inequalities().iter().filter(|expr| !scope.known.implies(expr)).cloned().collect();
        Schedule::Leaf { cycles: self.form_cycles(part, &form, scope.is_chain), part: part.clone(), form, guard }
    }

    /// Loop distribution: each strongly connected component gets loops of its own, unless fusing them pays.
    pub fn distribute(&self, parts: &[Part], scope: &Scope) -> Option<Vec<Schedule>> {
        let groups = components_in_order(parts, &scope.dependences);
        let mut schedules = Vec::new();
        let mut rest = &groups[..];
        while let Some(group) = rest.first() {
            let (schedule, used) = match self.fuse(rest, scope) {
                Some(fused) => fused,
                None if let [part] = &group[..] => (self.order_statement(part, &scope.among(group))?, 1),
                None => (self.order_component(group, &scope.among(group))?, 1),
            };
            schedules.push(schedule);
            rest = &rest[used..];
        }
        Some(schedules)
    }

    /// The cheapest way to put one more loop around statements that depend on one another.
    fn order_component(&self, parts: &[Part], scope: &Scope) -> Option<Schedule> {
        if let Some(skewed) = self.skew(parts, scope) {
            return Some(skewed);
        }
        let count = parts.iter().fold(1, |count: usize, part| count.saturating_mul(part.dims.len()));
        let mut best: Option<(f64, Schedule)> = None;
        // Choice 0 is the source's order.
        for choice in 0..if count <= MOST_CHOICES { count } else { 1 } {
            let dims = nth_choice(parts, choice);
            if (choice > 0 && self.fuel.get() == 0) || !scope.allows(&|statement| dim_of(parts, &dims, statement)) {
                continue;
            }
            self.fuel.set(self.fuel.get().saturating_sub(1));
            let shared = self.shared_loop(parts, &dims, scope, |parts, scope| self.distribute(parts, scope));
            for schedule in shared.into_iter().chain(self.block_factorisation(parts, &dims, scope)) {
                let cycles = schedule::cycles(std::slice::from_ref(&schedule));
                if best.as_ref().is_none_or(|(least, _)| cycles < 0.9 * least) {
                    best = Some((cycles, schedule));
                }
            }
        }
        best.map(|(_, schedule)| schedule)
    }

    /// Loop fusion: the leading statements that sweep the same large matrix share a loop over strips of its rows, so
    /// that it comes from memory once. Also gives the number of statements fused.
    fn fuse(&self, groups: &[Vec<Part>], scope: &Scope) -> Option<(Schedule, usize)> {
        let sweeps = |group: &[Part]| -> Vec<(usize, Var)> {
            let [part @ Part { dims, .. }] = group else { return Vec::new() };
            let row = |access: &Access| {
                // The fused loop covers the counters of all, and what lies between them.
                let is_near = |subscript: &LinearExpr| {
                    !dims.iter().any(|&dim| subscript.uses(dim) && !access.is_contiguous_in(dim))
                        || (subscript.constant.abs() < 1 << 20 && subscript.vars().all(|var| dims.contains(&var)))
                };
                let is_swept = dims.len() == 2
                    && access.subscripts.iter().all(is_near)
                    && dims.iter().all(|&dim| access.uses(dim))
                    && self.bytes(access.array, access.subscripts.len().saturating_sub(2))
                        > cost::fused_matrix_bytes(self.target);
                let column = dims.iter().position(|&dim| is_swept && access.is_contiguous_in(dim))?;
                Some((access.array, dims[1 - column]))
            };
            self.statement(part).accesses().filter_map(row).collect()
        };
        sweeps(&groups[0]).into_iter().find_map(|(array, _)| {
            let dims: Vec<Var> = groups
                .iter()
                .map_while(|group| Some(sweeps(group).into_iter().find(|sweep| sweep.0 == array)?.1))
                .collect();
            (2..=dims.len()).rev().find_map(|count| {
                let parts = groups[..count].concat();
                let scope = scope.among(&parts);
                let position = |statement| dim_of(&parts, &dims, statement);
                let kind = scope.allows(&position).then(|| LoopKind {
                    step: FUSED_ROWS,
                    is_parallel: scope.is_parallel(&position),
                    purpose: Some("fused"),
                })?;
                let schedule =
                    self.strip_mine(&parts, &scope, &|part| position(part.statement), kind, |_, parts, scope| {
                        self.each_alone(parts, scope)
                    });
                Some((schedule?, count))
            })
        })
    }

    /// For parts that are in a good order already, and too short for threads.
    pub fn each_alone(&self, parts: &[Part], scope: &Scope) -> Option<Vec<Schedule>> {
        parts
            .iter()
            .map(|part| {
                self.order_statement(part, &Scope { may_thread: false, ..scope.among(std::slice::from_ref(part)) })
            })
            .collect()
    }
}

/// One counter of each part: the digits of `choice` pick them.
fn nth_choice(parts: &[Part], mut choice: usize) -> Vec<Var> {
    let mut dims = Vec::new();
    for part in parts {
        dims.push(part.dims[choice % part.dims.len()]);
        choice /= part.dims.len();
    }
    dims
}

/// The one of `dims` that belongs to `statement`, or 0 if it is not among the parts.
pub(super) fn dim_of(parts: &[Part], dims: &[Var], statement: usize) -> LinearExpr {
    parts
        .iter()
        .zip(dims)
        .find(|entry| entry.0.statement == statement)
        .map_or_else(LinearExpr::default, |entry| LinearExpr::from(*entry.1))
}

/// The strongly connected groups of parts, each after those that it depends on. Of those that are ready,
/// the shallowest comes first, which leaves the deep ones next to each other.
pub(super) fn components_in_order(parts: &[Part], dependences: &[Dependence]) -> Vec<Vec<Part>> {
    let count = parts.len();
    let edge = |from: usize, to: usize| {
        dependences
            .iter()
            .any(|dependence| (dependence.source, dependence.sink) == (parts[from].statement, parts[to].statement))
    };
    let mut reaches: Vec<Vec<bool>> =
        (0..count).map(|from| (0..count).map(|to| from == to || edge(from, to)).collect()).collect();
    for via in 0..count {
        for (from, to) in (0..count).flat_map(|from| (0..count).map(move |to| (from, to))) {
            reaches[from][to] |= reaches[from][via] && reaches[via][to];
        }
    }
    let mut left: Vec<usize> = (0..count).collect();
    let mut groups = Vec::new();
    let is_ready =
        |left: &[usize], part: usize| left.iter().all(|&other| !reaches[other][part] || reaches[part][other]);
    while let Some(first) =
        left.iter().copied().filter(|&part| is_ready(&left, part)).min_by_key(|&part| parts[part].dims.len())
    {
        groups.push(
            left.extract_if(.., |&mut other| reaches[other][first]).map(|member| parts[member].clone()).collect(),
        );
    }
    groups
}
