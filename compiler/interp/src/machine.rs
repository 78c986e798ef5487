//! The state of a run: the value of each SSA name, calls, and the step from one op to the next.

use std::io::Write;
use std::rc::Rc;

use mlirc_analysis::layout;
use mlirc_dialects::{cf, eh};
use mlirc_ir::{
    Attr, AttrKind, Block, Diagnostic, FxHashMap, Ir, Loc, Mixed, Op, Region, Symbols, Target, Type, Value, traits,
};
use num_traits::ToPrimitive;

use crate::memory::Buffer;
use crate::value::{Raised, Val};
use crate::{Failure, affine, complex, control, linalg, memref, scalar, tensor, vector};

pub const STACK_BYTES: usize = 1 << 30;
const DEEPEST_CALL: usize = 20_000;
/// Each element takes tens of bytes here.
const MOST_ELEMENTS: i64 = 1 << 26;

pub enum Stop {
    /// On its way to the nearest invoke, with the place of its op.
    Raised(Rc<Raised>, Loc),
    Failed(Box<Failure>),
}

pub type Step<T = ()> = Result<T, Stop>;
type Handler = fn(&mut Machine<'_>, Op) -> Step;

impl Stop {
    pub fn into_failure(self) -> Failure {
        match self {
            Stop::Raised(error, loc) => {
                Failure::Program(Diagnostic::error(loc, String::from_utf8_lossy(&error.message)))
            }
            Stop::Failed(failure) => *failure,
        }
    }
}

pub struct Machine<'a> {
    pub ir: &'a Ir,
    pub target: &'a Target,
    pub out: &'a mut dyn Write,
    pub index_bits: u32,
    pub globals: FxHashMap<Op, Val>,
    /// The stack buffers of every active function and scope, innermost last.
    pub stack: Vec<Rc<Buffer>>,
    /// For each buffer so far, the op that allocated it, if the program has yet to free it.
    pub buffers: Vec<Option<Op>>,
    /// The position in the innermost structured op.
    pub loop_position: Vec<i64>,
    symbols: Symbols,
    values: Vec<Val>,
    handlers: Vec<Option<Handler>>,
    active: Vec<bool>,
    depth: usize,
}

impl<'a> Machine<'a> {
    pub fn new(ir: &'a Ir, root: Op, target: &'a Target, out: &'a mut dyn Write) -> Self {
        Machine {
            ir,
            target,
            out,
            index_bits: target.layout.index_bits,
            globals: FxHashMap::default(),
            stack: Vec::new(),
            buffers: Vec::new(),
            loop_position: Vec::new(),
            symbols: Symbols::new(ir, root),
            values: vec![Val::Unwritten; ir.value_count()],
            handlers: vec![None; ir.op_count()],
            active: vec![false; ir.op_count()],
            depth: 0,
        }
    }

    pub fn undefined(&self, op: Op, what: impl std::fmt::Display) -> Stop {
        Stop::Failed(Box::new(Failure::Program(self.undefined_behaviour(op, what))))
    }

    fn undefined_behaviour(&self, op: Op, what: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error(self.ir.loc(op), format!("undefined behaviour: '{}' {what}", self.ir.name(op)))
    }

    pub fn not_covered(&self, op: Op, detail: impl std::fmt::Display) -> Stop {
        let message = format!("the interpreter does not cover '{}'{detail}", self.ir.name(op));
        Stop::Failed(Box::new(Failure::NotCovered(Diagnostic::error(self.ir.loc(op), message))))
    }

    /// `op` cannot go on with `value`: it is undefined, or of a kind that the op's code does not know.
    pub fn unusable(&self, op: Op, value: &Val) -> Stop {
        let Val::Poison(origin) = *value else {
            return if value.is_undefined() {
                self.undefined(op, "uses a value that was never written")
            } else {
                self.not_covered(op, " on such operands")
            };
        };
        let reads = self
            .ir
            .operands(origin)
            .iter()
            .any(|&operand| self.ir.ty(operand).is_memref() || self.ir.ty(operand).is_tensor());
        let what = if reads { "reads an element that was never written" } else { "gives poison" };
        let error = self.undefined_behaviour(origin, what).note(self.ir.loc(op), "the program depends on it here");
        Stop::Failed(Box::new(Failure::Program(error)))
    }

    pub fn raise(&self, site: Op, code: i32, message: &[u8]) -> Stop {
        self.rethrow(Rc::new(Raised { site, code, message: message.to_vec() }))
    }

    pub fn rethrow(&self, error: Rc<Raised>) -> Stop {
        let loc = self.ir.loc(error.site);
        Stop::Raised(error, loc)
    }

    pub fn get(&self, value: Value) -> &Val {
        &self.values[value.index()]
    }

    pub fn get_all(&self, values: &[Value]) -> Vec<Val> {
        values.iter().map(|&value| self.get(value).clone()).collect()
    }

    pub fn operand(&self, op: Op, index: usize) -> Val {
        self.get(self.ir.operand(op, index)).clone()
    }

    pub fn set(&mut self, name: Value, value: Val) {
        self.values[name.index()] = value;
    }

    /// Sets the one result of `op`.
    pub fn give(&mut self, op: Op, value: Val) -> Step {
        self.set(self.ir.result(op), value);
        Ok(())
    }

    pub fn give_all(&mut self, op: Op, values: Vec<Val>) -> Step {
        self.ir.results(op).iter().zip(values).for_each(|(&name, value)| self.set(name, value));
        Ok(())
    }

    pub fn result_type(&self, op: Op) -> Type {
        self.ir.ty(self.ir.result(op))
    }

    pub fn int_of(&self, op: Op, value: &Val) -> Step<i64> {
        if let Val::Int(number) = value { Ok(*number as i64) } else { Err(self.unusable(op, value)) }
    }

    pub fn int(&self, op: Op, value: Value) -> Step<i64> {
        self.int_of(op, self.get(value))
    }

    pub fn ints(&self, op: Op, values: &[Value]) -> Step<Vec<i64>> {
        values.iter().map(|&value| self.int(op, value)).collect()
    }

    pub fn mixed(&self, op: Op, list: &[Mixed]) -> Step<Vec<i64>> {
        list.iter()
            .map(|entry| match *entry {
                Mixed::Static(number) => Ok(number),
                Mixed::Dynamic(value) => self.int(op, value),
            })
            .collect()
    }

    /// The width of an integer, `index` or a float.
    pub fn bits(&self, op: Op, ty: Type) -> Step<u32> {
        let widest = if ty.is_float() { 64 } else { 128 };
        match ty.bits() {
            None if ty.is_index() => Ok(self.index_bits),
            Some(bits) if bits > 0 && bits <= widest => Ok(bits),
            _ => Err(self.not_covered(op, format_args!(" on {ty}"))),
        }
    }

    /// The number of elements in something new of this shape.
    pub fn element_count(&self, op: Op, shape: &[i64]) -> Step<usize> {
        if shape.iter().any(|&size| size < 0) {
            return Err(self.undefined(op, format_args!("is given the negative size in {shape:?}")));
        }
        let count = shape.iter().fold(1i64, |count, &size| count.saturating_mul(size));
        if count <= MOST_ELEMENTS { Ok(count as usize) } else { Err(self.not_covered(op, " with so many elements")) }
    }

    pub fn filled(&self, op: Op, shape: &[i64], item: Val) -> Step<Val> {
        Ok(Val::array(shape, vec![item; self.element_count(op, shape)?]))
    }

    pub fn constant(&self, op: Op, attr: Attr) -> Step<Val> {
        Ok(match attr.kind() {
            AttrKind::Int(value, ty) => {
                let bits = self.bits(op, *ty)?;
                Val::wrapped(value.to_i128().or(value.to_u128().map(|value| value as i128)).unwrap_or(0), bits)
            }
            AttrKind::Float(_, ty) => self.bits(op, *ty).map(|_| Val::Float(attr.as_f64().unwrap_or(0.0)))?,
            AttrKind::Array(parts) if let Some((re, im)) = parts[0].as_f64().zip(parts[1].as_f64()) => {
                Val::Complex(re, im)
            }
            AttrKind::Dense(dense) if dense.is_splat() => {
                self.filled(op, dense.ty().shape(), self.constant(op, dense.get(0))?)?
            }
            AttrKind::Dense(dense) if dense.has_data() => {
                let items = (0..self.element_count(op, dense.ty().shape())?).map(|at| self.constant(op, dense.get(at)));
                Val::array(dense.ty().shape(), items.collect::<Step<_>>()?)
            }
            _ => return Err(self.not_covered(op, " with this constant")),
        })
    }

    pub fn resolve(&self, op: Op, reference: Attr) -> Op {
        self.symbols.resolve(self.ir, op, reference).expect("a verified symbol")
    }

    pub fn call(&mut self, site: Op, function: Op, arguments: Vec<Val>) -> Step<Vec<Val>> {
        let (ir, body) = (self.ir, self.ir.region(function, 0));
        if ir.entry(body).is_none() {
            return self.call_runtime(site, function, &arguments);
        }
        if self.depth == DEEPEST_CALL {
            return Err(self.not_covered(site, format_args!(" more than {DEEPEST_CALL} calls deep")));
        }
        // Each name has one slot, so a function that is running already has its slots put back afterwards.
        let was_active = std::mem::replace(&mut self.active[function.index()], true);
        let names = if was_active { names_in(ir, function) } else { Vec::new() };
        let saved = self.get_all(&names);
        let outer_bits = std::mem::replace(&mut self.index_bits, layout::index_bits(ir, function, self.target));
        self.depth += 1;
        let results = self.in_stack_scope(|machine| machine.run_region(body, arguments));
        self.depth -= 1;
        (self.index_bits, self.active[function.index()]) = (outer_bits, was_active);
        names.into_iter().zip(saved).for_each(|(name, value)| self.set(name, value));
        results
    }

    /// Returns the operands of the terminator that leaves the region.
    pub fn run_region(&mut self, region: Region, mut arguments: Vec<Val>) -> Step<Vec<Val>> {
        let ir = self.ir;
        let Some(mut block) = ir.entry(region) else { return Ok(Vec::new()) };
        loop {
            ir.args(block).iter().zip(arguments).for_each(|(&name, value)| self.set(name, value));
            let last = self.run_block(block)?;
            if ir.successors(last).is_empty() {
                if !ir.has_trait(last, traits::KNOWN_EFFECTS | traits::RETURN_LIKE)
                    && ir.name(last).ends_with(".unreachable")
                {
                    return Err(self.undefined(last, "is reached"));
                }
                return Ok(self.get_all(ir.operands(last)));
            }
            let (edge, produced) = self.choose_edge(last)?;
            let forwarded = ir.successor_operands(last, edge).expect("a branch").forwarded(ir);
            (block, arguments) = (ir.successors(last)[edge], [produced, self.get_all(forwarded)].concat());
        }
    }

    /// Runs all but the terminator, which it returns.
    pub fn run_block(&mut self, block: Block) -> Step<Op> {
        let mut op = self.ir.first_op(block).expect("a block has a terminator");
        while let Some(next) = self.ir.next(op) {
            self.run_op(op)?;
            op = next;
        }
        Ok(op)
    }

    pub fn run_op(&mut self, op: Op) -> Step {
        let handler = match self.handlers[op.index()] {
            Some(handler) => handler,
            None => *self.handlers[op.index()].insert(handler(self.ir, op)),
        };
        handler(self, op)
    }

    /// The successor that a terminator takes, and the arguments that it produces for it.
    fn choose_edge(&mut self, op: Op) -> Step<(usize, Vec<Val>)> {
        let ir = self.ir;
        let invoked = match eh::Eh::of(ir, op) {
            Some(eh::Eh::Invoke) => Some((self.resolve(op, eh::Invoke(op).callee(ir)), eh::Invoke(op).arguments(ir))),
            Some(eh::Eh::InvokeIndirect) => match self.operand(op, 0) {
                Val::Function(callee) => Some((callee, eh::InvokeIndirect(op).arguments(ir))),
                other => return Err(self.unusable(op, &other)),
            },
            _ => None,
        };
        if let Some((callee, arguments)) = invoked {
            return match self.call(op, callee, self.get_all(&arguments)) {
                Ok(results) => Ok((0, results)),
                Err(Stop::Raised(error, _)) => Ok((1, vec![Val::Error(error)])),
                Err(stop) => Err(stop),
            };
        }
        let edge = match cf::Cf::of(ir, op) {
            Some(cf::Cf::Br) => 0,
            Some(cf::Cf::CondBr) => usize::from(self.int(op, ir.operand(op, 0))? == 0),
            Some(cf::Cf::Switch) => {
                let Val::Int(flag) = self.operand(op, 0) else { return Err(self.unusable(op, &self.operand(op, 0))) };
                let is_flag = |case: &Attr| case.as_int().and_then(ToPrimitive::to_i128) == Some(flag);
                cf::Switch(op).cases(ir).iter().position(is_flag).map_or(0, |case| case + 1)
            }
            _ => return Err(self.not_covered(op, "")),
        };
        Ok((edge, Vec::new()))
    }
}

fn names_in(ir: &Ir, function: Op) -> Vec<Value> {
    let arguments = |op| ir.regions(op).iter().flat_map(|&region| ir.blocks(region)).flat_map(|block| ir.args(block));
    ir.walk(function).into_iter().flat_map(|op| ir.results(op).iter().chain(arguments(op))).copied().collect()
}

fn handler(ir: &Ir, op: Op) -> Handler {
    let scalable = |&value: &Value| mlirc_dialects::vector::is_scalable(ir.ty(value));
    if ir.operands(op).iter().chain(ir.results(op)).any(scalable) {
        return |machine, op| Err(machine.not_covered(op, " on scalable vectors"));
    }
    match ir.def(op).dialect() {
        _ if ir.has_trait(op, traits::UNREGISTERED) => |machine, op| Err(machine.not_covered(op, "")),
        _ if ir.has_trait(op, traits::CONSTANT) => |machine, op| {
            let value = machine.constant(op, machine.ir.attr(op, "value").expect("a constant has a value"))?;
            machine.give(op, value)
        },
        // One thread sees its own stores in order.
        "llvm" if mlirc_dialects::llvm::Fence::of(ir, op).is_some() => |machine, op| machine.give_all(op, Vec::new()),
        "arith" | "math" | "index" => scalar::run,
        "mlirc" if mlirc_dialects::internal::Lookup::of(ir, op).is_some() => scalar::run,
        "affine" => affine::run,
        "async" => control::run_async,
        "bufferization" => tensor::run_bufferization,
        "complex" => complex::run,
        "linalg" | "mlirc" => linalg::run,
        "memref" => memref::run,
        "scf" => control::run_scf,
        "tensor" => tensor::run,
        "vector" => vector::run,
        _ => control::run_other,
    }
}
