//! Imperative code as `scf`: loops, branches and variables, which are put into SSA form as they are built.
//!
//! ```text
//! let sum = p.var(zero);                             %sum = scf.for %i = %c0 to %n iter_args(%s = %zero) {
//! p.each(0, n, |i| sum.set(sum.get() + x.get([i])));   ...
//! ```

use std::cell::RefCell;

use mlirc_dialects::Build;
use mlirc_dialects::arith::{Arith, RemSI};
use mlirc_dialects::internal::TUNED;
use mlirc_dialects::scf::{self, ScfBuild};
use mlirc_dialects::vector::VectorBuild;
use mlirc_ir::{Block, Builder, InsertPoint, Ir, Mixed, Op, Type, Value};
use mlirc_transform::formula::{self, SharedBuilder};

pub type Num<'p> = formula::Num<'p, 'p>;

/// Routines are built before the CPU is chosen. LLVM splits these vectors where registers are narrower.
pub const VECTOR_BYTES: i64 = 64;

pub struct Program<'p> {
    builder: SharedBuilder<'p>,
    /// The current value of each variable in scope.
    variables: RefCell<Vec<Value>>,
}

/// A scalar that can be assigned. It lasts until the end of the loop body or branch that made it.
#[derive(Clone, Copy)]
pub struct Var<'p> {
    program: &'p Program<'p>,
    number: usize,
}

impl<'p> Var<'p> {
    pub fn get(self) -> Num<'p> {
        self.program.num(self.program.variables.borrow()[self.number])
    }

    pub fn set(self, value: Num<'p>) {
        self.program.variables.borrow_mut()[self.number] = value.value;
    }

    pub fn add(self, term: impl formula::Term) {
        self.set(self.get() + term);
    }
}

/// What can stand for a position or a size.
pub trait Index<'p>: Copy {
    fn index(self, program: &'p Program<'p>) -> Num<'p>;
}

impl<'p> Index<'p> for Num<'p> {
    fn index(self, _: &'p Program<'p>) -> Num<'p> {
        self
    }
}

impl<'p> Index<'p> for i64 {
    fn index(self, program: &'p Program<'p>) -> Num<'p> {
        program.build(|builder| builder.index(self))
    }
}

/// A block that was built apart, and the values that it leaves in the variables.
struct Body {
    block: Block,
    variables: Vec<Value>,
}

impl<'p> Program<'p> {
    pub(super) fn new(builder: Builder<'p>) -> Self {
        Program { builder: RefCell::new(builder), variables: RefCell::default() }
    }

    /// For ops that have no method here.
    pub fn with<T>(&self, build: impl FnOnce(&mut Builder<'p>) -> T) -> T {
        build(&mut self.builder.borrow_mut())
    }

    /// Says that the routine has its vectors already, which saves most of LLVM's time. Not from inside a loop or branch.
    pub fn mark_tuned(&self) {
        self.with(|builder| {
            let function = builder.owner(builder.point.block(builder)).expect("the place is in a function");
            TUNED.mark(builder, function);
        });
    }

    pub fn build(&'p self, build: impl FnOnce(&mut Builder<'p>) -> Value) -> Num<'p> {
        self.num(self.with(build))
    }

    pub fn num(&'p self, value: Value) -> Num<'p> {
        Num::new(&self.builder, value)
    }

    pub fn index(&'p self, value: impl Index<'p>) -> Num<'p> {
        value.index(self)
    }

    pub fn size(&'p self, size: Mixed) -> Num<'p> {
        self.build(|builder| builder.materialize(size))
    }

    /// The value of an index that is computed from constants.
    pub fn known(&self, index: Num<'p>) -> Option<i64> {
        self.with(|builder| evaluate(builder, index.value))
    }

    pub fn var(&'p self, initial: Num<'p>) -> Var<'p> {
        let mut variables = self.variables.borrow_mut();
        variables.push(initial.value);
        Var { program: self, number: variables.len() - 1 }
    }

    /// Counts from `start` up to `end`, which it leaves out.
    pub fn each(&'p self, start: impl Index<'p>, end: impl Index<'p>, body: impl FnOnce(Num<'p>)) {
        self.each_step(start, end, 1, body);
    }

    /// The same numbers, from the last to the first.
    pub fn each_down(&'p self, start: impl Index<'p>, end: impl Index<'p>, body: impl FnOnce(Num<'p>)) {
        let (start, end) = (self.index(start), self.index(end));
        let last = end - 1;
        self.each(0, end - start, |done| body(last - done));
    }

    pub fn each_step(
        &'p self,
        start: impl Index<'p>,
        end: impl Index<'p>,
        step: impl Index<'p>,
        body: impl FnOnce(Num<'p>),
    ) {
        let [start, end, step] = [self.index(start), self.index(end), self.index(step)].map(|bound| bound.value);
        let (block, carried) = self.loop_body(&[Type::index()], |counter| body(self.num(counter[0])));
        let inits = self.values_of(&carried);
        let op = self.with(|builder| {
            let types = builder.types(&inits);
            scf::For::build(builder, start, end, step, &inits, &types, None).0
        });
        self.finish(op, &[block], &carried);
    }

    /// Counts from 0 in any order, perhaps on several threads. `body` may assign only its own variables.
    pub fn in_parallel(&'p self, count: Num<'p>, body: impl FnOnce(Num<'p>)) {
        let [zero, one] = [0, 1].map(|bound| self.index(bound));
        if self.known(count) == Some(1) {
            return body(zero);
        }
        let op = self.with(|builder| builder.parallel(&[zero.value], &[count.value], &[one.value], |_, _| {}).0);
        let (counter, end) = self.with(|ir| (ir.args(ir.body(op))[0], ir.terminator(ir.body(op))));
        self.at(InsertPoint::Before(end), || body(self.num(counter)));
    }

    /// `condition` assigns no variable.
    pub fn repeat_while(&'p self, condition: impl FnOnce() -> Num<'p>, body: impl FnOnce()) {
        let (after, carried) = self.loop_body(&[], |_| body());
        let inits = self.values_of(&carried);
        let types = self.with(|ir| ir.types(&inits));
        let before = self.with(|ir| ir.new_block(&types));
        let arguments = self.with(|ir| ir.args(before).to_vec());
        self.at(InsertPoint::End(before), || {
            self.assign(&carried, &arguments);
            let goes_on = condition().value;
            self.with(|builder| scf::Condition::build(builder, goes_on, &arguments));
        });
        let op = self.with(|builder| scf::While::build(builder, &inits, &types).0);
        self.finish(op, &[before, after], &carried);
    }

    pub fn when(&'p self, condition: Num<'p>, then: impl FnOnce()) {
        self.branch(condition, then, || {});
    }

    pub fn branch(&'p self, condition: Num<'p>, then: impl FnOnce(), otherwise: impl FnOnce()) {
        let before = self.variables.borrow().clone();
        let bodies = [self.body(&[], |_| then()), self.body(&[], |_| otherwise())];
        let is_assigned = |&number: &usize| bodies.iter().any(|body| body.variables[number] != before[number]);
        let assigned: Vec<usize> = (0..before.len()).filter(is_assigned).collect();
        bodies.iter().for_each(|body| self.end_with_yield(body, &assigned));
        let values = self.values_of(&assigned);
        let op = self.with(|builder| {
            let types = builder.types(&values);
            scf::If::build(builder, condition.value, &types).0
        });
        self.finish(op, &bodies.map(|body| body.block), &assigned);
    }

    /// Whether `first` holds and, computed only then, `second`.
    pub fn both(&'p self, first: Num<'p>, second: impl FnOnce() -> Num<'p>) -> Num<'p> {
        let result = self.var(first);
        self.when(first, || result.set(second()));
        result.get()
    }

    /// Builds at `point`, and returns what that leaves in the variables. They keep the values that they had.
    fn at(&self, point: InsertPoint, build: impl FnOnce()) -> Vec<Value> {
        let outside = self.with(|builder| std::mem::replace(&mut builder.point, point));
        let before = self.variables.borrow().clone();
        build();
        self.with(|builder| builder.point = outside);
        self.variables.replace(before)
    }

    fn body(&self, arguments: &[Type], build: impl FnOnce(&[Value])) -> Body {
        let block = self.with(|ir| ir.new_block(arguments));
        let arguments = self.with(|ir| ir.args(block).to_vec());
        Body { block, variables: self.at(InsertPoint::End(block), || build(&arguments)) }
    }

    /// A block that takes `own` arguments and then the variables that it assigns, which it yields. Also gives their numbers.
    fn loop_body(&self, own: &[Type], build: impl FnOnce(&[Value])) -> (Block, Vec<usize>) {
        let before = self.variables.borrow().clone();
        let types = [own, &self.with(|ir| ir.types(&before))].concat();
        let body = self.body(&types, |arguments| {
            self.variables.replace(arguments[own.len()..].to_vec());
            build(arguments);
        });
        let mut kept = self.with(|ir| ir.args(body.block).to_vec());
        let entering = kept.split_off(own.len());
        let (carried, unchanged): (Vec<usize>, Vec<usize>) =
            (0..before.len()).partition(|&number| body.variables[number] != entering[number]);
        self.end_with_yield(&body, &carried);
        kept.extend(carried.iter().map(|&number| entering[number]));
        self.with(|ir| {
            unchanged.into_iter().for_each(|number| ir.replace_uses(entering[number], before[number]));
            ir.set_args(body.block, &kept);
        });
        (body.block, carried)
    }

    fn end_with_yield(&self, body: &Body, variables: &[usize]) {
        let values: Vec<Value> = variables.iter().map(|&number| body.variables[number]).collect();
        self.with(|builder| builder.at(InsertPoint::End(body.block), |builder| builder.yield_values(&values)));
    }

    /// Gives each region of `op` its block, and its results to the variables.
    fn finish(&self, op: Op, blocks: &[Block], variables: &[usize]) {
        let results = self.with(|ir| {
            for (number, &block) in blocks.iter().enumerate() {
                let region = ir.region(op, number);
                ir.move_block(block, region, None);
            }
            ir.results(op).to_vec()
        });
        self.assign(variables, &results);
    }

    fn values_of(&self, variables: &[usize]) -> Vec<Value> {
        variables.iter().map(|&number| self.variables.borrow()[number]).collect()
    }

    fn assign(&self, variables: &[usize], values: &[Value]) {
        variables.iter().zip(values).for_each(|(&number, &value)| self.variables.borrow_mut()[number] = value);
    }
}

fn evaluate(ir: &Ir, index: Value) -> Option<i64> {
    if let Some(constant) = ir.constant_int(index) {
        return Some(constant);
    }
    let op = ir.defining_op(index)?;
    let apply: fn(i64, i64) -> Option<i64> = match Arith::of(ir, op)? {
        Arith::AddI => i64::checked_add,
        Arith::SubI => i64::checked_sub,
        Arith::MulI => i64::checked_mul,
        Arith::DivSI => i64::checked_div,
        Arith::MinSI => |a, b| Some(a.min(b)),
        Arith::MaxSI => |a, b| Some(a.max(b)),
        _ => return None,
    };
    apply(evaluate(ir, ir.operand(op, 0))?, evaluate(ir, ir.operand(op, 1))?)
}

pub fn not<'a, 'ir>(condition: formula::Num<'a, 'ir>) -> formula::Num<'a, 'ir> {
    condition ^ condition.build(|builder, _| builder.bool(true))
}

/// `number` in each lane of a vector, or itself for one lane.
pub fn spread(number: Num<'_>, lanes: i64) -> Num<'_> {
    if lanes == 1 {
        return number;
    }
    number.build(|builder, ty| builder.broadcast(number.value, Type::vector(&[lanes], ty)))
}

pub fn remainder<'p>(dividend: Num<'p>, divisor: impl formula::Term) -> Num<'p> {
    dividend.binary(RemSI::def(), divisor)
}
