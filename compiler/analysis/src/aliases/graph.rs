//! The values that carry addresses, the edges between them, and what each op does with an address.

use mlirc_dialects::asynchronous::{Async, Execute, Launch, Spawn};
use mlirc_dialects::bufferization::ToTensor;
use mlirc_dialects::internal::{KeepAlive, Ownership};
use mlirc_dialects::linalg::Destination;
use mlirc_dialects::memref::{self, MemRef};
use mlirc_dialects::{affine, arith, llvm, omp, ub};
use mlirc_ir::{FxHashMap, FxHashSet, Ir, Op, Symbols, Type, TypeKind, Use, Value, builtin, traits};

use super::{CAPTURED, COPIED, FREED, LENT, LOST, STORED, Usage, WRITTEN, result_bit};
use crate::calls::{Call, function_used_as_value};
use crate::effects::Effects;
use crate::flows::Flows;
use crate::linkage::is_interposable;

/// How one value gets an address from another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    /// A memref that is a view of the other.
    View,
    /// A memref that a branch, a region or a selection passes on.
    Choice,
    /// By a cast, by arithmetic, as part of an aggregate, or as the result of a call.
    Derived,
    /// A declared function may give back what it borrowed.
    Lent,
    /// The address is stored in this stack buffer.
    Held,
    /// An address that is loaded from the other.
    Loaded,
    /// The parameter of a callee.
    Argument,
}

type Edges = FxHashMap<Value, Vec<(Value, Link)>>;

#[derive(Default)]
pub(super) struct Graph {
    pub carriers: FxHashSet<Value>,
    pub next: Edges,
    pub previous: Edges,
    /// Addresses that come out of memory or out of a function of the module.
    pub found: FxHashSet<Value>,
    pub direct_usages: Vec<(Value, Usage)>,
    /// For each parameter, the arguments that direct calls pass for it.
    arguments: FxHashMap<Value, Vec<(Value, Op)>>,
    call_results: FxHashMap<Op, Vec<Value>>,
}

/// Whether every value of the type holds an address.
pub fn is_address(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Struct { fields, .. } => fields.iter().flatten().any(|&field| is_address(field)),
        TypeKind::Array(_, element) => is_address(*element),
        _ => ty.is_memref() || (!ty.is_tensor() && ty.element().is_ptr()),
    }
}

fn can_hold_address(ty: Type) -> bool {
    let is_aggregate = matches!(ty.kind(), TypeKind::Struct { .. } | TypeKind::Array(..));
    let is_wide_integer = ty.element().is_int_or_index() && ty.element().bits().is_none_or(|bits| bits >= 32);
    is_address(ty) || is_aggregate || (is_wide_integer && !ty.is_tensor())
}

/// Whether the result of `op` refers to no buffer, as the aggregate from which a descriptor is built.
pub(super) fn is_blank(ir: &Ir, op: Op) -> bool {
    [llvm::Undef::def(), llvm::Poison::def(), llvm::Zero::def(), ub::Poison::def()].contains(&ir.def(op))
}

fn parameters(ir: &Ir, function: Op) -> Option<&[Value]> {
    ir.entry(*ir.regions(function).first()?).map(|entry| ir.args(entry))
}

impl Graph {
    pub fn new(ir: &Ir, root: Op) -> Graph {
        let ops = ir.walk(root);
        let mut builder = GraphBuilder {
            ir,
            graph: Graph::default(),
            symbols: Symbols::new(ir, root),
            targets: Flows::new(ir, &ops).targets(),
            calls: FxHashMap::default(),
            callers: FxHashMap::default(),
            indirect: FxHashMap::default(),
            returning: FxHashSet::default(),
            has_tasks: ops.iter().any(|&op| is_task_region(ir, op)),
            pending: Vec::new(),
        };
        ops.iter().for_each(|&op| builder.add_op(op));
        while let Some(value) = builder.pending.pop() {
            ir.uses(value).iter().for_each(|&slot| builder.add_use(value, slot));
        }
        builder.graph.call_results = builder.calls.into_iter().map(|(op, call)| (op, call.results)).collect();
        builder.graph
    }

    pub fn link(&mut self, from: Value, to: Value, link: Link) {
        self.next.entry(from).or_default().push((to, link));
        self.previous.entry(to).or_default().push((from, link));
    }

    /// Each argument for `parameter` with each result of its call that is among the bits of `results`.
    pub fn returned_arguments(&self, parameter: Value, results: u64) -> Vec<(Value, Value)> {
        if results == 0 {
            return Vec::new();
        }
        let mut pairs = Vec::new();
        for &(argument, call) in self.arguments.get(&parameter).into_iter().flatten() {
            let returned =
                self.call_results[&call].iter().enumerate().filter(|entry| results & result_bit(entry.0) != 0);
            pairs.extend(returned.map(|entry| (argument, *entry.1)));
        }
        pairs
    }
}

struct GraphBuilder<'a> {
    ir: &'a Ir,
    graph: Graph,
    symbols: Symbols,
    targets: FxHashMap<Use, Vec<Value>>,
    calls: FxHashMap<Op, Call>,
    callers: FxHashMap<Op, Vec<Op>>,
    /// By position and the types of all arguments, one parameter that stands for those of all the functions that are used as values.
    indirect: FxHashMap<(usize, Type), Value>,
    /// The results of functions that are known to carry an address.
    returning: FxHashSet<(Op, usize)>,
    has_tasks: bool,
    /// Carriers whose uses are yet to be seen.
    pending: Vec<Value>,
}

impl GraphBuilder<'_> {
    fn carry(&mut self, value: Value) {
        if self.graph.carriers.insert(value) {
            self.pending.push(value);
        }
    }

    fn link(&mut self, from: Value, to: Value, link: Link) {
        self.graph.link(from, to, link);
        self.carry(to);
    }

    fn mark(&mut self, value: Value, flags: u8) {
        self.graph.direct_usages.push((value, Usage::of(flags)));
    }

    fn add_op(&mut self, op: Op) {
        let ir = self.ir;
        let arguments = ir.regions(op).iter().flat_map(|&region| ir.blocks(region)).flat_map(|block| ir.args(block));
        for &value in arguments.chain(ir.results(op)).filter(|&&value| is_address(ir.ty(value))) {
            self.carry(value);
        }
        if let Some(mut call) = Call::of(ir, op, &self.symbols) {
            let named = || function_used_as_value(ir, ir.defining_op(*ir.operands(op).first()?)?, &self.symbols);
            call.callee = call.callee.or_else(named);
            match call.callee {
                Some(callee) => self.callers.entry(callee).or_default().push(op),
                None => self.graph.found.extend(call.results.iter().filter(|&&result| is_address(ir.ty(result)))),
            }
            self.calls.insert(op, call);
        } else if let Some(function) = function_used_as_value(ir, op, &self.symbols) {
            let parameters = parameters(ir, function).unwrap_or_default();
            let signature = Type::function(&ir.types(parameters), &[]);
            for (number, &parameter) in parameters.iter().enumerate() {
                let first = *self.indirect.entry((number, signature)).or_insert(parameter);
                if first != parameter && can_hold_address(ir.ty(parameter)) {
                    self.link(first, parameter, Link::Argument);
                }
            }
        }
    }

    fn add_use(&mut self, value: Value, slot: Use) {
        let (ir, op, index) = (self.ir, slot.op, slot.index as usize);
        let is_task = |outer: Op| is_task_region(ir, outer) && !ir.is_defined_inside(value, outer);
        if starts_task(ir, op) || (self.has_tasks && ir.ancestors(op).any(is_task)) {
            self.mark(value, CAPTURED);
        }
        if matches!(Async::of(ir, op), Some(Async::Yield | Async::Return | Async::Store)) {
            self.mark(value, LOST);
        } else if let Some(inputs) = self.targets.get(&slot).cloned() {
            inputs.into_iter().for_each(|input| self.add_choice(value, input));
        } else if self.calls.get(&op).is_some_and(|call| call.arguments.contains(&index)) {
            self.add_argument(value, op, index);
        } else if ir.has_trait(op, traits::TERMINATOR) {
            self.add_exit(value, op, index);
        } else if arith::Select::of(ir, op).is_some() {
            self.add_choice(value, ir.result(op));
        } else if ir.has_trait(op, traits::VIEW) {
            if index == 0 {
                self.link(value, ir.result(op), Link::View);
            }
        } else if memref::DistinctObjects::of(ir, op).is_some() {
            self.link(value, ir.results(op)[index], Link::Derived);
        } else if matches!(Ownership::of(ir, op), Some(Ownership::Adopt | Ownership::HandOver)) {
            self.link(value, ir.result(op), Link::Derived);
        } else if ir.def(op).region_branch.is_some() {
            // A loop may count through addresses.
            let entries = ir.regions(op).iter().filter_map(|&region| ir.entry(region));
            for &counter in entries.flat_map(|entry| ir.args(entry)).filter(|&&other| ir.ty(other) == ir.ty(value)) {
                self.link(value, counter, Link::Derived);
            }
        } else if ir.has_trait(op, traits::PURE | traits::NO_EFFECT) {
            self.add_computation(value, op);
        } else {
            self.add_access(value, op, index);
        }
    }

    fn add_choice(&mut self, value: Value, chosen: Value) {
        let ty = self.ir.ty(value);
        if !is_address(ty) {
            // The other integers may hold addresses that the graph has lost.
            self.graph.found.insert(chosen);
        }
        self.link(value, chosen, if ty.is_memref() { Link::Choice } else { Link::Derived });
    }

    fn add_argument(&mut self, value: Value, op: Op, index: usize) {
        let (ir, call) = (self.ir, &self.calls[&op]);
        let (number, callee) = (index - call.arguments.start, call.callee);
        let declared_name = match callee.map(|callee| parameters(ir, callee).ok_or(callee)) {
            Some(Ok(parameters)) => {
                match parameters.get(number) {
                    Some(&parameter) => {
                        self.link(value, parameter, Link::Argument);
                        self.graph.arguments.entry(parameter).or_default().push((value, op));
                    }
                    None => self.mark(value, LOST),
                }
                // The linker may choose another body, which can do all that a declared function can.
                if !callee.is_some_and(|callee| is_interposable(ir, callee)) {
                    return;
                }
                None
            }
            Some(Err(declaration)) => ir.symbol_name(declaration),
            None => None,
        };
        let call = &self.calls[&op];
        let results: Vec<Value> = call.results.iter().copied().filter(|&result| is_address(ir.ty(result))).collect();
        let signature = || Type::function(&ir.types(&ir.operands(op)[call.arguments.clone()]), &[]);
        let parameter = if callee.is_none() { self.indirect.get(&(number, signature())).copied() } else { None };
        let frees = matches!(declared_name, Some("free" | "realloc"));
        self.mark(value, if frees { WRITTEN | LENT | FREED } else { WRITTEN | LENT });
        if let Some(parameter) = parameter {
            self.link(value, parameter, Link::Argument);
        }
        let link = if parameter.is_some() { Link::Derived } else { Link::Lent };
        results.into_iter().for_each(|result| self.link(value, result, link));
    }

    /// For a terminator that passes `value` to no block or result.
    fn add_exit(&mut self, value: Value, op: Op, index: usize) {
        let ir = self.ir;
        if !ir.successors(op).is_empty() {
            return;
        }
        let Some(function) = ir.parent_op(op).filter(|&parent| ir.has_trait(parent, traits::FUNCTION)) else {
            return self.mark(value, LOST);
        };
        self.graph.direct_usages.push((value, Usage { flags: 0, returned_as: result_bit(index) }));
        if self.returning.insert((function, index)) {
            let callers = self.callers.get(&function).into_iter().flatten();
            for result in callers.filter_map(|call| self.calls[call].results.get(index).copied()).collect::<Vec<_>>() {
                self.graph.found.insert(result);
                self.carry(result);
            }
        }
    }

    fn add_computation(&mut self, value: Value, op: Op) {
        let ir = self.ir;
        let casts = [memref::ExtractAlignedPointer::def(), llvm::Instruction::PtrToInt.def(), builtin::Cast::def()];
        // Any other integer that comes out of a memref or a descriptor is a size, a stride or an offset.
        let gives_integers = !is_address(ir.ty(value)) || casts.contains(&ir.def(op));
        for &result in ir.results(op) {
            let ty = ir.ty(result);
            if is_address(ty) || (gives_integers && can_hold_address(ty)) {
                self.link(value, result, Link::Derived);
            } else if ty.is_tensor() {
                self.mark(value, LOST);
            }
        }
    }

    fn add_access(&mut self, value: Value, op: Op, index: usize) {
        let ir = self.ir;
        let ty = self.ir.ty(value);
        let def = ir.def(op);
        if [memref::Store::def(), affine::Store::def(), llvm::Store::def()].contains(&def) {
            match (index, self.stack_buffer(ir.operand(op, 1))) {
                (0, Some(holder)) if is_address(ty) => {
                    self.mark(value, STORED);
                    self.link(value, holder, Link::Held);
                }
                (0, _) => self.mark(value, LOST),
                _ => self.mark(value, WRITTEN),
            }
        } else if [memref::Load::def(), affine::Load::def(), llvm::Load::def()].contains(&def) {
            if index == 0 && is_address(ir.ty(ir.result(op))) {
                self.graph.found.insert(ir.result(op));
                self.link(value, ir.result(op), Link::Loaded);
            }
        } else if ir.has_trait(op, traits::FREES) {
            self.mark(value, if index == 0 { WRITTEN | FREED | COPIED } else { 0 });
        } else if let Some(conversion) = ToTensor::of(ir, op) {
            self.mark(value, if conversion.writable(ir).is_some() { WRITTEN } else { 0 });
        } else if KeepAlive::of(ir, op).is_none() {
            let destination = Destination::of(ir, op);
            let is_input = destination.as_ref().is_some_and(|destination| index < destination.inputs.len());
            let is_source = is_input || (MemRef::of(ir, op) == Some(MemRef::CopyOp) && index == 0);
            let is_atomic = [llvm::AtomicRmw::def(), llvm::CmpXchg::def()].contains(&def);
            let is_element = is_input
                && ir.operands(op)[index + 1..].iter().any(|&other| ir.ty(other) != ty && ir.ty(other).element() == ty);
            if is_element || (is_atomic && index > 0) || ir.has_trait(op, traits::UNREGISTERED) {
                self.mark(value, LOST);
            }
            self.mark(value, if Effects::own(ir, op).writes && !is_source { WRITTEN | COPIED } else { COPIED });
            if !ir.has_trait(op, traits::ALLOCATES) {
                for &result in ir.results(op).iter().filter(|&&result| is_address(ir.ty(result))) {
                    self.graph.found.insert(result);
                    self.link(value, result, Link::Derived);
                }
            }
        }
    }

    /// The stack buffer of the same function in which `address` lies.
    fn stack_buffer(&self, mut address: Value) -> Option<Value> {
        let ir = self.ir;
        // A bound keeps many stores through one long chain of views linear.
        const LONGEST_CHAIN: usize = 16;
        for _ in 0..LONGEST_CHAIN {
            let op = ir.defining_op(address)?;
            if [memref::Alloca::def(), llvm::Alloca::def()].contains(&ir.def(op)) {
                return Some(address);
            }
            let is_view = ir.has_trait(op, traits::VIEW) || llvm::Gep::of(ir, op).is_some();
            address = is_view.then(|| ir.operand(op, 0))?;
        }
        None
    }
}

fn is_task_region(ir: &Ir, op: Op) -> bool {
    Execute::of(ir, op).is_some() || omp::Deferred::of(ir, op).is_some()
}

/// What such a region becomes once it is outlined.
fn starts_task(ir: &Ir, op: Op) -> bool {
    Spawn::of(ir, op).is_some() || Launch::of(ir, op).is_some_and(|launch| launch.is_openmp_task(ir))
}
