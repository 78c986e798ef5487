//! Chooses the innermost loops of a statement that has its loops to itself, and estimates their cycles.
//!
//! The choices are a register tile over a packed panel, unroll-and-jam, a wavefront over a few rows, plain vectors, and
//! cache blocks. All keep the order of each reduction.

use std::slice::from_ref;

use mlirc_analysis::dependence::{Expr, LinearExpr, Statement, Var, is_plain_number};
use mlirc_ir::{Type, traits};

use super::schedule::{Form, Panel, Part, Schedule, Tile, Transposition};
use super::scheduler::{LoopKind, Scheduler, Scope};
use crate::ceil_div;

/// How many steps of a sum, or how many sums, run side by side without a panel.
const JAM: i64 = 8;
/// The most columns that a row of a recurrence stays behind the row above.
const MOST_LAG: i64 = 3;
/// The most bytes of packed operands for one tile.
const PANEL_BYTES: i64 = 64 << 10;
/// A sum with fewer steps does not pay for loading and storing a tile.
const SHORTEST_TILED_SUM: i64 = 12;
/// Columns in one task of a sum over the rows of a matrix.
const COLUMN_RUN: i64 = 640;
/// The side of the blocks that a transposition is done in.
const BLOCK: i64 = 32;

/// Rough cycles for one iteration that waits for the one before it, and for an access far from the last.
const CHAIN_CYCLES: f64 = 2.0;
const STRIDE_CYCLES: f64 = 2.0;
/// The same for entering and leaving a loop.
const LOOP_CYCLES: f64 = 8.0;

fn along(dim: Var) -> impl Fn(usize) -> LinearExpr {
    move |_| dim.into()
}

impl Scheduler<'_> {
    /// `scope` has only the dependences of the statement on itself.
    pub(super) fn order_statement(&self, part: &Part, scope: &Scope) -> Option<Schedule> {
        let statement = self.statement(part);
        let dims = &part.dims;
        let Some(&first) = dims.first() else { return Some(self.leaf(part, scope, Form::Point)) };
        let parallel: Vec<Var> = dims.iter().copied().filter(|&dim| scope.is_parallel(&along(dim))).collect();
        let ordered: Vec<Var> =
            dims.iter().copied().filter(|&dim| parallel.contains(&dim) || scope.allows(&along(dim))).collect();
        if let Some(schedule) = self.interleaved(part, scope, &parallel) {
            return Some(schedule);
        }
        if ordered.len() < dims.len() {
            // Settle the loops that must stay outside the others. Two parallel ones are kept for the tile.
            let carrier = ordered.iter().copied().find(|dim| !parallel.contains(dim));
            let has_spare_parallel = parallel.len() > 2 && parallel[0] == first;
            let dim = if has_spare_parallel { first } else { carrier.unwrap_or(first) };
            return self.outermost(part, scope, dim);
        }
        // From here on, the loops may come in any order.
        let has_unit_bounds =
            part.domain.inequalities().iter().all(|expr| dims.iter().all(|&dim| expr.coefficient(dim).abs() <= 1));
        let column = parallel.iter().copied().find(|&dim| statement.store.is_contiguous_in(dim));
        let accumulates = (0..statement.nodes.len()).any(|node| statement.is_accumulator(node))
            && !scope.dependences.iter().any(|dependence| dependence.feeds_operand);
        let sum = dims.iter().copied().rfind(|&dim| accumulates && !statement.store.uses(dim));
        let schedule = match sum {
            _ if !has_unit_bounds => None,
            Some(sum) => self
                .contraction(part, scope, sum, column)
                .or_else(|| self.jammed(part, scope, sum, column))
                .or_else(|| self.dot_products(part, scope, sum, &parallel)),
            None => column.and_then(|column| self.map(part, scope, column)),
        };
        schedule.or_else(|| self.outermost(part, scope, first))
    }

    fn outermost(&self, part: &Part, scope: &Scope, dim: Var) -> Option<Schedule> {
        self.shared_loop(from_ref(part), &[dim], scope, |parts, scope| {
            Some(vec![self.order_statement(&parts[0], scope)?])
        })
    }

    /// Places all loops but the `inner` ones, in source order, and then has `build` place those.
    fn around(
        &self,
        part: &Part,
        scope: &Scope,
        inner: &[Var],
        build: &dyn Fn(&Part, &Scope) -> Option<Schedule>,
    ) -> Option<Schedule> {
        let Some(&dim) = part.dims.iter().find(|dim| !inner.contains(dim)) else { return build(part, scope) };
        self.shared_loop(from_ref(part), &[dim], scope, |parts, scope| {
            Some(vec![self.around(&parts[0], scope, inner, build)?])
        })
    }

    fn in_runs(
        &self,
        part: &Part,
        scope: &Scope,
        dim: Var,
        step: i64,
        build: &dyn Fn(Var, &Part, &Scope) -> Option<Schedule>,
    ) -> Option<Schedule> {
        let kind = LoopKind { step, is_parallel: scope.may_thread && scope.is_parallel(&along(dim)), purpose: None };
        self.strip_mine(from_ref(part), scope, &|_| dim.into(), kind, |start, parts, scope| {
            Some(vec![build(start, &parts[0], scope)?])
        })
    }

    fn lanes(&self, statement: &Statement) -> i64 {
        let widest = statement.nodes.iter().filter_map(|node| node.ty.bits()).max().unwrap_or(64);
        i64::from(self.target.vector_bits / widest)
    }

    /// Whether the stored value can be computed in vectors along `dim`, given vectors for the `packed` nodes.
    fn is_vectorisable(&self, statement: &Statement, dim: Var, packed: &[usize]) -> bool {
        let varies = statement.varies_with();
        let mut needed = vec![false; statement.nodes.len()];
        needed[statement.nodes.len() - 1] = true;
        self.lanes(statement) > 1
            && statement.nodes.iter().enumerate().rev().all(|(number, node)| match &node.expr {
                _ if !needed[number] || packed.contains(&number) => true,
                _ if !is_plain_number(node.ty) && node.ty != Type::i1() => false,
                _ if !varies[number].contains(&dim) => true,
                Expr::Load(access) => access.is_contiguous_in(dim),
                Expr::Apply(op, operands) => {
                    operands.iter().for_each(|&operand| needed[operand] = true);
                    // Lanes past the end compute on zeros, which must not trap.
                    self.ir.has_trait(*op, traits::PURE) && self.ir.has_trait(*op, traits::ELEMENTWISE)
                }
                _ => false,
            })
    }

    /// A sum whose rows all read the same operand along their columns, as in a product of matrices.
    fn contraction(&self, part: &Part, scope: &Scope, sum: Var, column: Option<Var>) -> Option<Schedule> {
        let statement = self.statement(part);
        let column = column?;
        let shares_operand =
            |row: Var| statement.loads().any(|load| load.uses(column) && load.uses(sum) && !load.uses(row));
        let row = part
            .dims
            .iter()
            .copied()
            .filter(|&dim| dim != sum && dim != column && statement.store.uses(dim) && shares_operand(dim))
            .max_by_key(|&dim| part.extent(dim))?;
        let packed = shared_nodes(statement, row, column);
        let lanes = self.lanes(statement);
        let is_tangled =
            part.domain.couples(column, sum) || (part.domain.couples(row, column) && part.domain.couples(row, sum));
        let can_pack = packed.iter().all(|&node| is_plain_number(statement.nodes[node].ty));
        if is_tangled
            || !can_pack
            || !self.is_vectorisable(statement, column, &packed)
            || part.extent(sum) < SHORTEST_TILED_SUM
            || part.extent(row) < 3
        {
            return None;
        }
        // Each step needs its operands and a product beside the accumulators.
        let registers = i64::from(self.target.vector_registers);
        let needed = ceil_div(part.extent(column), lanes);
        let widest = (registers / 8 / packed.len() as i64).max(1).min(needed.max(1));
        // Three vectors beat four if they leave a tenth less padding.
        let padded = |vectors| ceil_div(needed, vectors) * vectors;
        let vectors = if widest > 3 && padded(3) * 11 < padded(4) * 10 { 3 } else { widest };
        let spare = 2 + invariant_operands(statement);
        let rows = ((registers - spare - vectors * packed.len() as i64) / vectors).clamp(1, JAM).min(part.extent(row));
        let step_bytes: i64 = packed
            .iter()
            .map(|&node| vectors * lanes * i64::from(statement.nodes[node].ty.bits().unwrap_or(64) / 8))
            .sum();
        let depth = even_step(part.domain.extent(sum, &part.dims), (PANEL_BYTES / step_bytes).clamp(1, 512));
        self.around(part, scope, &[row, column, sum], &|part, scope| {
            self.in_runs(part, scope, column, vectors * lanes, &|start, part, scope| {
                self.in_runs(part, scope, sum, depth, &|sum_start, part, scope| {
                    let panel = Panel { dim: column, lanes, vectors, start, sum_start, depth, packed: packed.clone() };
                    Some(self.leaf(
                        part,
                        scope,
                        Form::Tile(Tile { sum, rows: Some((row, rows)), panel: Some(panel), transposition: None }),
                    ))
                })
            })
        })
    }

    /// A sum of rows: several are added in one pass over the result.
    fn jammed(&self, part: &Part, scope: &Scope, sum: Var, column: Option<Var>) -> Option<Schedule> {
        let statement = self.statement(part);
        let column = column.filter(|&column| self.is_vectorisable(statement, column, &[]))?;
        if part.domain.couples(column, sum) {
            return self.map(part, scope, column);
        }
        let form = Form::Vector {
            dim: column,
            lanes: self.lanes(statement),
            jam: Some((sum, part.extent(sum).clamp(1, JAM))),
        };
        let leaf = |part: &Part, scope: &Scope| Some(self.leaf(part, scope, form.clone()));
        self.around(part, scope, &[column, sum], &|part, scope| {
            if scope.may_thread && part.extent(column) > COLUMN_RUN {
                self.in_runs(part, scope, column, COLUMN_RUN, &|_, part, scope| leaf(part, scope))
            } else {
                leaf(part, scope)
            }
        })
    }

    /// Sums along rows: each is a chain of additions, so several run side by side.
    fn dot_products(&self, part: &Part, scope: &Scope, sum: Var, parallel: &[Var]) -> Option<Schedule> {
        let Some(&row) = parallel.iter().rfind(|&&dim| self.statement(part).store.uses(dim) && part.extent(dim) > 1)
        else {
            return self.around(part, scope, &[sum], &|part, scope| {
                Some(self.leaf(part, scope, Form::Tile(Tile { sum, rows: None, panel: None, transposition: None })))
            });
        };
        let statement = self.statement(part);
        let rows = part.extent(row).min(JAM);
        // What all rows share may be gathered.
        let gathered: Vec<usize> = (0..statement.nodes.len())
            .filter(|&node| {
                statement.is_accumulator(node)
                    || matches!(&statement.nodes[node].expr, Expr::Load(load) if !load.uses(row))
            })
            .collect();
        let can_transpose =
            rows == JAM && part.extent(sum) >= SHORTEST_TILED_SUM && self.is_vectorisable(statement, sum, &gathered);
        let transposition = can_transpose
            .then(|| Transposition { lanes: self.lanes(statement).min(JAM), terms: terms(statement, &[row, sum]) });
        self.around(part, scope, &[row, sum], &|part, scope| {
            self.in_runs(part, scope, row, rows, &|_, part, scope| {
                Some(self.leaf(
                    part,
                    scope,
                    Form::Tile(Tile {
                        sum,
                        rows: Some((row, rows)),
                        panel: None,
                        transposition: transposition.clone(),
                    }),
                ))
            })
        })
    }

    /// A recurrence along each row. Several rows advance together, each far enough behind the one above
    /// that they do not wait for one another.
    fn interleaved(&self, part: &Part, scope: &Scope, parallel: &[Var]) -> Option<Schedule> {
        let (&[row, column], store) = (&part.dims[..], &self.statement(part).store) else { return None };
        let is_recurrence =
            || scope.within_iteration(&along(row)).dependences.iter().any(|dependence| dependence.feeds_operand);
        if !store.uses(column)
            || store.is_contiguous_in(row)
            || parallel.contains(&column)
            || !is_recurrence()
            || !scope.allows(&along(row))
        {
            return None;
        }
        let front = |lag: i64| move |_| LinearExpr::from(row) * lag + column;
        let lag = (0..=MOST_LAG)
            .find(|&lag| scope.allows(&front(lag)) && scope.within_iteration(&front(lag)).dependences.is_empty())?;
        self.in_runs(part, scope, row, JAM, &|_, part, scope| {
            let kind = LoopKind { purpose: Some("interleaved"), ..LoopKind::SERIAL };
            self.new_loop(from_ref(part), scope, &|_| front(lag)(0), kind, |place, scope| {
                let part = part.fix(column, LinearExpr::from(place) - LinearExpr::from(row) * lag);
                let mut scope = scope.within_iteration(&front(lag));
                scope.may_thread = false;
                Some(vec![self.outermost(&part, &scope, row)?])
            })
        })
    }

    /// Independent elements: vectors along the result's rows, or blocks if an operand runs across them.
    fn map(&self, part: &Part, scope: &Scope, column: Var) -> Option<Schedule> {
        let statement = self.statement(part);
        if self.is_vectorisable(statement, column, &[]) {
            let form = Form::Vector { dim: column, lanes: self.lanes(statement), jam: None };
            return self.around(part, scope, &[column], &|part, scope| Some(self.leaf(part, scope, form.clone())));
        }
        let scalar = |part: &Part, scope: &Scope| {
            self.around(part, scope, &[column], &|part, scope| {
                self.around(part, scope, &[], &|part, scope| Some(self.leaf(part, scope, Form::Point)))
            })
        };
        let runs_across = |dim: &Var| {
            *dim != column && statement.loads().any(|load| load.uses(column) && load.is_contiguous_in(*dim))
        };
        let across = match part.dims.iter().copied().find(runs_across) {
            Some(across) if part.extent(column) > 2 * BLOCK => across,
            _ => return scalar(part, scope),
        };
        self.around(part, scope, &[across, column], &|part, scope| {
            let mut blocks = self.in_runs(part, scope, across, BLOCK, &|_, part, scope| {
                self.in_runs(part, scope, column, BLOCK, &|_, part, scope| scalar(part, scope))
            })?;
            if let Schedule::Loop(outer) = &mut blocks {
                outer.purpose = Some("tiled");
            }
            Some(blocks)
        })
    }

    /// Of one iteration in scalar code, with `dim` as the innermost loop.
    fn scalar_cycles(&self, statement: &Statement, dim: Option<Var>) -> f64 {
        let far = statement
            .accesses()
            .filter(|access| dim.is_some_and(|dim| access.uses(dim) && !access.is_contiguous_in(dim)));
        statement.nodes.len() as f64 / 4.0 + far.count() as f64 * STRIDE_CYCLES
    }

    pub(super) fn form_cycles(&self, part: &Part, form: &Form, is_chain: bool) -> f64 {
        let statement = self.statement(part);
        let plain = self.scalar_cycles(statement, None);
        let each = match form {
            Form::Point if is_chain => {
                return self.scalar_cycles(statement, part.fixed.last().map(|fixed| fixed.0)) + chain_cycles(statement);
            }
            // Rows that are far apart stay in the cache from one pass of a short loop to the next.
            Form::Point => return plain + STRIDE_CYCLES / 2.0,
            Form::Vector { lanes, jam, .. } => plain * if jam.is_some() { 1.2 } else { 2.0 } / *lanes as f64,
            Form::Tile(Tile { panel: Some(panel), .. }) => plain * 0.4 / panel.lanes as f64,
            Form::Tile(Tile { transposition: Some(transposition), .. }) => plain * 2.4 / transposition.lanes as f64,
            Form::Tile(Tile { rows: Some(_), .. }) => plain * 0.8,
            Form::Tile(tile) => self.scalar_cycles(statement, Some(tile.sum)) + CHAIN_CYCLES,
        };
        LOOP_CYCLES + part.points() * each
    }

    /// What LLVM would make of the source's loops.
    pub(super) fn source_cycles(&self, part: &Part, scope: &Scope) -> f64 {
        let statement = self.statement(part);
        let Some((&innermost, outer)) = part.dims.split_last() else { return 0.0 };
        let own = outer.iter().fold(scope.among(from_ref(part)), |scope, &dim| scope.within_iteration(&along(dim)));
        let each = match own.dependences.is_empty() {
            true if statement.store.is_contiguous_in(innermost)
                && statement.loads().all(|load| !load.uses(innermost) || load.is_contiguous_in(innermost)) =>
            {
                self.scalar_cycles(statement, None) * 2.0 / self.lanes(statement).max(2) as f64
            }
            true => self.scalar_cycles(statement, Some(innermost)),
            false => self.scalar_cycles(statement, Some(innermost)) + chain_cycles(statement),
        };
        part.points() * (each + LOOP_CYCLES / part.extent(innermost).max(1) as f64)
    }
}

/// The largest expressions that change along a row, but not from one row to the next.
fn shared_nodes(statement: &Statement, row: Var, column: Var) -> Vec<usize> {
    let varies = statement.varies_with();
    let used_by_rows = |node: usize| {
        let mut users = statement.nodes.iter().zip(&varies);
        users.any(|(user, varies)| {
            varies.contains(&row) && matches!(&user.expr, Expr::Apply(_, operands) if operands.contains(&node))
        })
    };
    (0..varies.len())
        .filter(|&node| varies[node].contains(&column) && !varies[node].contains(&row) && used_by_rows(node))
        .collect()
}

/// How many values no loop changes but each step needs, such as a scale. Each keeps a register.
fn invariant_operands(statement: &Statement) -> i64 {
    let varies = statement.varies_with();
    let is_needed = |node: usize| {
        let mut users = statement.nodes.iter().zip(&varies);
        users.any(|(user, varies)| {
            !varies.is_empty() && matches!(&user.expr, Expr::Apply(_, operands) if operands.contains(&node))
        })
    };
    (0..varies.len()).filter(|&node| varies[node].is_empty() && is_needed(node)).count() as i64
}

/// The largest expressions that change with `dims` but do not involve the accumulator.
fn terms(statement: &Statement, dims: &[Var]) -> Vec<usize> {
    let varies = statement.varies_with();
    let mut running = Vec::new();
    let mut terms = Vec::new();
    for (number, node) in statement.nodes.iter().enumerate() {
        match &node.expr {
            Expr::Apply(_, operands) if operands.iter().any(|operand| running.contains(operand)) => {
                terms.extend(operands.iter().filter(|&operand| {
                    !running.contains(operand) && dims.iter().any(|dim| varies[*operand].contains(dim))
                }));
                running.push(number);
            }
            _ => running.extend(statement.is_accumulator(number).then_some(number)),
        }
    }
    terms
}

/// A step of at most `most` that cuts `extent` into runs of about one length.
pub(super) fn even_step(extent: Option<i64>, most: i64) -> i64 {
    extent.filter(|&extent| extent > 0).map_or(most, |extent| ceil_div(extent, ceil_div(extent, most)))
}

/// How long an iteration waits for the one before it: a sum for one operation, a recurrence for about all.
fn chain_cycles(statement: &Statement) -> f64 {
    let is_recurrence = statement.loads().any(|load| load.array == statement.store.array && *load != statement.store);
    CHAIN_CYCLES * if is_recurrence { statement.nodes.len() as f64 / 2.0 } else { 1.0 }
}
