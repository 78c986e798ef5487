//! Reads `scf` loops into a [`AffineNest`].
//!
//! A statement repeats the loads that it needs just before its store, so no store may come between a
//! load in the source and a statement that uses it.

use mlirc_dialects::arith::{Arith, CmpI, IntPredicate};
use mlirc_dialects::memref::{self, layouts};
use mlirc_dialects::scf::{self, Scf};
use mlirc_ir::{Block, DYNAMIC, FxHashMap, Ir, Op, Type, Value, traits};

use super::nest::{Access, AffineNest, Array, Expr, Node, Statement};
use super::{LinearExpr, System, Var};

/// Keep the analysis, whose cost is quadratic in the accesses, short.
const MOST_STATEMENTS: usize = 16;
const MOST_NODES: usize = 200;
const DEEPEST: usize = 8;
const LONGEST_FORMULA: usize = 12;

/// Why loops cannot be described, in words that follow "because".
pub type Refusal = &'static str;
type Result<T = ()> = std::result::Result<T, Refusal>;

impl AffineNest {
    /// Of `loops`, which give no results and have no op with effects between them.
    pub fn of(ir: &Ir, loops: &[Op]) -> Result<AffineNest> {
        let mut reader = Reader {
            ir,
            roots: loops,
            nest: AffineNest::default(),
            counters: FxHashMap::default(),
            reads: FxHashMap::default(),
            loops: Vec::new(),
            domain: System::default(),
            stale: Vec::new(),
        };
        loops.iter().try_for_each(|&op| reader.op(op))?;
        Ok(reader.nest)
    }
}

/// A value that was read from an array.
struct Read {
    access: Access,
    /// How many statements came before it.
    after: usize,
    /// How many loops are around it.
    depth: usize,
}

struct Reader<'a> {
    ir: &'a Ir,
    roots: &'a [Op],
    nest: AffineNest,
    counters: FxHashMap<Value, LinearExpr>,
    reads: FxHashMap<Value, Read>,
    loops: Vec<Var>,
    domain: System,
    /// Each load from before a loop that a statement in the loop uses, with the loop's counter.
    stale: Vec<(Var, Access)>,
}

impl Reader<'_> {
    fn is_outside(&self, value: Value) -> bool {
        !self.roots.iter().any(|&root| self.ir.is_defined_inside(value, root))
    }

    fn op(&mut self, op: Op) -> Result {
        let ir = self.ir;
        if let Some(load) = memref::Load::of(ir, op) {
            let access = self.access(load.memref(ir), &load.indices(ir))?;
            self.note_read(load.result(ir), access);
        } else if let Some(store) = memref::Store::of(ir, op) {
            let access = self.access(store.memref(ir), &store.indices(ir))?;
            self.statement(op, access, store.value(ir))?;
        } else if Scf::of(ir, op) == Some(Scf::For) && scf::For(op).unsignedCmp(ir).is_none() {
            self.for_loop(scf::For(op))?;
        } else if Scf::of(ir, op) == Some(Scf::Parallel) && ir.results(op).is_empty() {
            let bounds: Vec<_> = (0..ir.args(ir.body(op)).len())
                .map(|dim| [0, 1, 2].map(|group| ir.operand_group(op, group)[dim]))
                .collect();
            self.inside(ir.body(op), &bounds, |reader| reader.block(ir.body(op)))?;
        } else if Scf::of(ir, op) == Some(Scf::If) && ir.results(op).is_empty() {
            self.if_else(op)?;
        } else if !ir.has_trait(op, traits::PURE | traits::NO_EFFECT) || !ir.regions(op).is_empty() {
            return Err("it holds an op that is not a loop, a load, a store or arithmetic");
        }
        Ok(())
    }

    fn block(&mut self, block: Block) -> Result {
        let ir = self.ir;
        ir.ops(block).filter(|&op| !ir.has_trait(op, traits::TERMINATOR)).try_for_each(|op| self.op(op))
    }

    fn if_else(&mut self, op: Op) -> Result {
        let ir = self.ir;
        let domain = self.domain.clone();
        let tests = self.condition(ir.operand(op, 0), 0)?;
        self.domain = tests.iter().cloned().fold(domain.clone(), System::with);
        self.block(ir.body(op))?;
        if let Some(otherwise) = ir.entry(ir.region(op, 1)).filter(|&block| ir.ops(block).nth(1).is_some()) {
            let [test] = &tests[..] else { return Err(NOT_AFFINE) };
            self.domain = domain.clone().with(test.clone() * -1 - 1);
            self.block(otherwise)?;
        }
        self.domain = domain;
        Ok(())
    }

    /// The expressions that are all at least zero exactly if `value` is true.
    fn condition(&mut self, value: Value, depth: usize) -> Result<Vec<LinearExpr>> {
        let ir = self.ir;
        if depth >= DEEPEST {
            return Err(NOT_AFFINE);
        }
        let op = ir.defining_op(value).ok_or(NOT_AFFINE)?;
        if Arith::of(ir, op) == Some(Arith::AndI) {
            return Ok(
                [self.condition(ir.operand(op, 0), depth + 1)?, self.condition(ir.operand(op, 1), depth + 1)?].concat()
            );
        }
        let test = CmpI::of(ir, op).ok_or(NOT_AFFINE)?;
        if !ir.ty(ir.operand(op, 0)).is_index() {
            return Err(NOT_AFFINE);
        }
        let excess = self.linear_expr(ir.operand(op, 0), 0)? - self.linear_expr(ir.operand(op, 1), 0)?;
        Ok(match IntPredicate::from_attr(test.predicate(ir)) {
            IntPredicate::Eq => vec![excess.clone(), excess * -1],
            IntPredicate::Sge => vec![excess],
            IntPredicate::Sgt => vec![excess - 1],
            IntPredicate::Sle => vec![excess * -1],
            IntPredicate::Slt => vec![excess * -1 - 1],
            _ => return Err(NOT_AFFINE),
        })
    }

    fn note_read(&mut self, value: Value, access: Access) {
        self.reads.insert(value, Read { access, after: self.nest.statements.len(), depth: self.loops.len() });
    }

    /// Runs `read` within loops whose counters are the first arguments of `body`.
    fn inside(&mut self, body: Block, bounds: &[[Value; 3]], read: impl FnOnce(&mut Self) -> Result) -> Result {
        let depth = self.loops.len();
        let domain = self.domain.clone();
        let first = self.nest.statements.len();
        for (&counter, &[lower, upper, step]) in self.ir.args(body).iter().zip(bounds) {
            // A longer step on an innermost loop means that it is unrolled or vectorised already.
            let holds_loop = self.ir.ops(body).any(|op| Scf::of(self.ir, op) == Some(Scf::For));
            let is_followed = self.ir.ty(step).is_index() && self.loops.len() < DEEPEST;
            let stride = match self.ir.constant_int(step) {
                Some(stride) if is_followed && (stride == 1 || (holds_loop && (1..1 << 16).contains(&stride))) => {
                    stride
                }
                _ => return Err("a loop has a counter that is not an index, or a step that it cannot follow"),
            };
            let var = self.nest.new_var();
            let (value, lowers) = match stride {
                1 => (
                    var.into(),
                    self.bound(lower, Arith::MaxSI, 0)?
                        .into_iter()
                        .map(|lower| LinearExpr::from(var) - lower)
                        .collect(),
                ),
                _ => (self.linear_expr(lower, 0)? + LinearExpr::from(var) * stride, vec![var.into()]),
            };
            let uppers = self.bound(upper, Arith::MinSI, 0)?.into_iter().map(|upper| upper - value.clone() - 1);
            self.domain = lowers.into_iter().chain(uppers).fold(self.domain.clone(), System::with);
            self.counters.insert(counter, value);
            self.loops.push(var);
        }
        read(self)?;
        let overwritten = |(var, access): &(Var, Access)| {
            self.loops[depth..].contains(var) && self.is_overwritten(access, first, false)
        };
        if self.stale.iter().any(overwritten) {
            return Err(STALE);
        }
        self.loops.truncate(depth);
        self.domain = domain;
        Ok(())
    }

    fn for_loop(&mut self, op: scf::For) -> Result {
        let ir = self.ir;
        let mut cells = Vec::new();
        for init in op.inits(ir) {
            let cell = match self.temporary_holding(init) {
                Some(cell) => cell,
                None => {
                    let cell = self.temporary(ir.ty(init))?;
                    self.statement(op.0, cell.clone(), init)?;
                    cell
                }
            };
            cells.push(cell);
        }
        let body = ir.body(op.0);
        let end = ir.terminator(ir.body(op.0));
        self.inside(body, &[[op.lower(ir), op.upper(ir), op.step(ir)]], |reader| {
            op.carried(ir).iter().zip(&cells).for_each(|(&carried, cell)| reader.note_read(carried, cell.clone()));
            reader.block(body)?;
            for (&next, cell) in ir.operands(end).iter().zip(&cells) {
                if !reader
                    .reads
                    .get(&next)
                    .is_some_and(|read| read.access == *cell && !reader.is_overwritten(cell, read.after, true))
                {
                    reader.statement(end, cell.clone(), next)?;
                }
            }
            Ok(())
        })?;
        op.results(ir).into_iter().zip(cells).for_each(|(result, cell)| self.note_read(result, cell));
        Ok(())
    }

    /// The element of a temporary that holds `init` for this use alone. A reduction can go on in it.
    fn temporary_holding(&self, init: Value) -> Option<Access> {
        let read = self.reads.get(&init)?;
        let is_reusable = matches!(self.nest.arrays[read.access.array], Array::Temporary { .. })
            && self.ir.uses(init).len() == 1
            && read.depth == self.loops.len()
            && !self.is_overwritten(&read.access, read.after, true);
        is_reusable.then(|| read.access.clone())
    }

    /// Scalar expansion: a new array, with an element for each iteration of the loops so far.
    fn temporary(&mut self, element: Type) -> Result<Access> {
        let (sizes, subscripts) = self
            .loops
            .iter()
            .map(|&var| position_in_box(&self.domain, var, &self.loops))
            .collect::<Option<_>>()
            .ok_or(NOT_AFFINE)?;
        if !is_plain_number(element) {
            return Err(NOT_NUMBERS);
        }
        self.nest.arrays.push(Array::Temporary { element, sizes });
        Ok(Access { array: self.nest.arrays.len() - 1, subscripts })
    }

    /// Whether a statement from number `first` on may write what `access` reads. Within the `same_iteration`,
    /// subscripts that differ by a constant cannot meet.
    fn is_overwritten(&self, access: &Access, first: usize, same_iteration: bool) -> bool {
        let differs = |(a, b): (&LinearExpr, &LinearExpr)| {
            (a.clone() - b.clone()).as_constant().is_some_and(|distance| distance != 0)
        };
        let mut stores = self.nest.statements[first..].iter().map(|statement| &statement.store);
        stores.any(|store| {
            store.array == access.array
                && !(same_iteration && store.subscripts.iter().zip(&access.subscripts).any(differs))
        })
    }

    fn statement(&mut self, origin: Op, store: Access, value: Value) -> Result {
        let mut nodes = Vec::new();
        self.node(value, &mut nodes, &mut FxHashMap::default(), 0)?;
        self.nest.statements.push(Statement {
            origin,
            loops: self.loops.clone(),
            domain: self.domain.clone(),
            store,
            nodes,
        });
        if self.nest.statements.len() > MOST_STATEMENTS { Err(TOO_LARGE) } else { Ok(()) }
    }

    fn node(
        &mut self,
        value: Value,
        nodes: &mut Vec<Node>,
        known: &mut FxHashMap<Value, usize>,
        depth: usize,
    ) -> Result<usize> {
        let ir = self.ir;
        if let Some(&node) = known.get(&value) {
            return Ok(node);
        }
        if depth.max(nodes.len()) > MOST_NODES {
            return Err(TOO_LARGE);
        }
        let expr = if self.is_outside(value) {
            Expr::Outer(value)
        } else if let Some(read) = self.reads.get(&value) {
            if self.is_overwritten(&read.access, read.after, true) {
                return Err(STALE);
            }
            self.stale.extend(self.loops.get(read.depth).map(|&var| (var, read.access.clone())));
            let same = |node: &Node| matches!(&node.expr, Expr::Load(other) if *other == read.access);
            if let Some(node) = nodes.iter().position(same) {
                return Ok(node);
            }
            Expr::Load(read.access.clone())
        } else if let Some(counter) = self.counters.get(&value) {
            Expr::Index(counter.clone())
        } else {
            let op = ir.defining_op(value).filter(|&op| ir.results(op).len() == 1).ok_or(NOT_NUMBERS)?;
            let operands = ir.operands(op).iter().map(|&operand| self.node(operand, nodes, known, depth + 1));
            Expr::Apply(op, operands.collect::<Result<_>>()?)
        };
        nodes.push(Node { expr, ty: ir.ty(value) });
        known.insert(value, nodes.len() - 1);
        Ok(nodes.len() - 1)
    }

    fn access(&mut self, memref: Value, indices: &[Value]) -> Result<Access> {
        if !self.is_outside(memref) || !has_separate_rows(self.ir.ty(memref)) {
            return Err("a memref is made inside it, or has a layout in which elements may be scattered or shared");
        }
        if !is_plain_number(self.ir.ty(memref).element()) {
            return Err(NOT_NUMBERS);
        }
        let arrays = &mut self.nest.arrays;
        let array = arrays.iter().position(|array| *array == Array::Memref(memref)).unwrap_or_else(|| {
            arrays.push(Array::Memref(memref));
            arrays.len() - 1
        });
        Ok(Access {
            array,
            subscripts: indices.iter().map(|&index| self.linear_expr(index, 0)).collect::<Result<_>>()?,
        })
    }

    /// The expressions of which `value` is the greatest or the least, as `combine` says.
    fn bound(&mut self, value: Value, combine: Arith, depth: usize) -> Result<Vec<LinearExpr>> {
        match self.ir.defining_op(value).filter(|&op| Arith::of(self.ir, op) == Some(combine) && depth < 3) {
            Some(op) => Ok([
                self.bound(self.ir.operand(op, 0), combine, depth + 1)?,
                self.bound(self.ir.operand(op, 1), combine, depth + 1)?,
            ]
            .concat()),
            None => Ok(vec![self.linear_expr(value, 0)?]),
        }
    }

    fn linear_expr(&mut self, value: Value, depth: usize) -> Result<LinearExpr> {
        if let Some(counter) = self.counters.get(&value) {
            return Ok(counter.clone());
        }
        let formula = self.formula(value, depth).filter(LinearExpr::is_small);
        if formula.is_some() || !self.is_outside(value) || self.ir.constant(value).is_some() {
            return formula.ok_or(NOT_AFFINE);
        }
        let known = self.nest.parameters.iter().find(|parameter| parameter.1 == value).map(|parameter| parameter.0);
        Ok(known
            .unwrap_or_else(|| {
                let var = self.nest.new_var();
                self.nest.parameters.push((var, value));
                var
            })
            .into())
    }

    fn formula(&mut self, value: Value, depth: usize) -> Option<LinearExpr> {
        let ir = self.ir;
        if let Some(constant) = ir.constant_int(value) {
            return Some(constant.into());
        }
        if depth >= LONGEST_FORMULA {
            return None;
        }
        let op = ir.defining_op(value)?;
        let kind = Arith::of(ir, op).filter(|kind| matches!(kind, Arith::AddI | Arith::SubI | Arith::MulI))?;
        let a = self.linear_expr(ir.operand(op, 0), depth + 1).ok()?;
        let b = self.linear_expr(ir.operand(op, 1), depth + 1).ok()?;
        let factor = |expr: &LinearExpr| expr.as_constant().filter(|factor| factor.unsigned_abs() < 1 << 20);
        match kind {
            Arith::AddI => Some(a + b),
            Arith::SubI => Some(a - b),
            _ => factor(&b).map(|factor| a.clone() * factor).or_else(|| factor(&a).map(|factor| b * factor)),
        }
    }
}

const NOT_AFFINE: Refusal = "a bound, a condition or a subscript is not an affine function of the counters";
const NOT_NUMBERS: Refusal = "it works on values that are not plain numbers";
const STALE: Refusal = "it uses a loaded value after the element may have been overwritten";
const TOO_LARGE: Refusal = "it is too large to analyse";

/// The length of a range around every value of `var` that depends on no other of the `loops`, and the
/// position of `var` in it.
pub fn position_in_box(domain: &System, var: Var, loops: &[Var]) -> Option<(LinearExpr, LinearExpr)> {
    let own = domain.project_out(&loops.iter().copied().filter(|&other| other != var).collect::<Vec<_>>());
    let [from_start, to_end] =
        [1, -1].map(|sign| own.inequalities().iter().find(|expr| expr.coefficient(var) == sign).cloned());
    Some((from_start.clone()? + to_end? + 1, from_start?))
}

pub fn is_plain_number(ty: Type) -> bool {
    (ty.is_float() || ty.is_signless_int()) && matches!(ty.bits(), Some(32 | 64))
        || ty.is_signless_int() && matches!(ty.bits(), Some(8 | 16))
}

/// Whether the last dimension is contiguous, and different subscripts mean different elements.
fn has_separate_rows(ty: Type) -> bool {
    layouts::is_contiguous(ty)
        && ty.strides_and_offset().is_some_and(|(strides, _)| strides.last().is_none_or(|&last| last == 1))
        || ty.strides_and_offset().is_some_and(|(strides, _)| {
            let fits = |dim: usize| {
                ty.shape()[dim] != DYNAMIC
                    && strides[dim] > 0
                    && strides[dim].checked_mul(ty.shape()[dim]).is_some_and(|span| span <= strides[dim - 1])
            };
            strides.last() == Some(&1) && (1..ty.rank()).all(fits)
        })
}
