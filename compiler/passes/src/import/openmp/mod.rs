//! Turns the constructs of the `omp` dialect into plain code that calls the runtime (`openmp*.c`).
//!
//! ```text
//! omp.parallel {                 omp.team %size {
//!   omp.single { work }     =>     scf.if (call @__mlirc_omp_single) { work }
//! }                                call @__mlirc_omp_barrier
//!                                }
//! ```
//!
//! Only `omp.team` and `omp.deferred` are left. They are parallel regions of unknown effects, so passes move nothing
//! across their borders, and `outline-teams` makes them functions.

mod atomics;
mod library;
mod loops;
mod sharing;
mod simd;
mod tasks;

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::llvm::{self, LlvmBuild, Ordering};
use mlirc_dialects::omp::{self, Omp};
use mlirc_dialects::scf::{self, ScfBuild};
use mlirc_ir::{Attr, Builder, InsertPoint, Ir, Op, Region, Result, Symbols, Type, Value, intern_str, traits};
use mlirc_transform::Context;

struct Lowering {
    symbols: Symbols,
    /// The module of the construct that is being lowered.
    module: Op,
    /// Whether that construct takes new stack each time that it runs.
    takes_stack: bool,
    pointer_bits: u32,
}

pub fn lower_openmp(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    library::bind_routines(ir, root);
    let mut constructs = Vec::new();
    let mut declarations = Vec::new();
    ir.visit(root, &mut |op| {
        match Omp::of(ir, op) {
            Some(Omp::Private | Omp::DeclareReduction | Omp::CriticalDeclare) => declarations.push(op),
            Some(Omp::Yield | Omp::Terminator | Omp::Team | Omp::Deferred) | None => {}
            Some(kind) => constructs.push((op, kind)),
        }
        declarations.last() != Some(&op)
    });
    if !constructs.is_empty() {
        let mut lowering = Lowering {
            symbols: Symbols::new(ir, root),
            module: root,
            takes_stack: false,
            pointer_bits: context.target.layout.pointer_bits,
        };
        // Outer ones first, so that the slots of an inner one go to the frame of the thread that runs it.
        for (op, kind) in constructs {
            if !ir.is_erased(op) && ir.enclosing(op, traits::FUNCTION).is_some() {
                lowering.module = ir.enclosing(op, traits::SYMBOL_TABLE).expect("a function is in a module");
                lowering.lower_in_scope(&mut Builder::before(ir, op), op, kind);
            }
        }
    }
    declarations.into_iter().for_each(|op| ir.erase(op));
    Ok(())
}

impl Lowering {
    fn lower_in_scope(&mut self, builder: &mut Builder<'_>, op: Op, kind: Omp) {
        let saved = builder.stack_save();
        self.takes_stack = false;
        self.lower(builder, op, kind);
        if self.takes_stack && kind != Omp::Parallel {
            builder.stack_restore(saved);
        } else {
            let save = builder.defining_op(saved).expect("an op saved the stack");
            builder.erase(save);
        }
        builder.erase(op);
    }

    fn lower(&mut self, builder: &mut Builder<'_>, op: Op, kind: Omp) {
        match kind {
            Omp::Parallel => self.parallel(builder, omp::Parallel(op)),
            Omp::Wsloop | Omp::Simd | Omp::Taskloop => self.wrapped_loop(builder, op),
            Omp::Sections => self.sections(builder, op),
            Omp::Single => self.single(builder, omp::Single(op)),
            Omp::Master | Omp::Masked => {
                let wanted = builder.operands(op).first().copied().unwrap_or_else(|| builder.zero(Type::i64()));
                let wanted = builder.convert(wanted, Type::i64(), true);
                let own = self.call_for(builder, "thread", &[], Type::i64());
                let is_chosen = builder.cmpi(IntPredicate::Eq, own, wanted);
                builder.if_then(is_chosen, |builder| inline_body(builder, op));
            }
            Omp::Critical => {
                let name = omp::Critical(op).name(builder).and_then(Attr::as_symbol).unwrap_or_default();
                self.locked(builder, name, |_, builder| inline_body(builder, op));
            }
            Omp::OrderedRegion => {
                if omp::OrderedRegion(op).par_level_simd(builder).is_none() {
                    self.wait(builder, "ordered", &[]);
                }
                inline_body(builder, op);
            }
            Omp::Task => self.task(builder, op, |this, builder| this.inline_with_allocas(builder, op)),
            Omp::Taskgroup => self.in_group(builder, |this, builder| this.with_copies(builder, op)),
            Omp::Barrier => self.wait(builder, "barrier", &[]),
            Omp::Flush => _ = llvm::Fence::build(builder, Ordering::SeqCst.attr(), None),
            Omp::AtomicRead | Omp::AtomicWrite | Omp::AtomicUpdate | Omp::AtomicCapture => self.atomic(builder, op),
            Omp::Threadprivate => self.threadprivate(builder, omp::Threadprivate(op)),
            Omp::Taskwait => self.wait(builder, "taskwait", &[]),
            Omp::Taskyield => self.call(builder, "taskyield", &[]),
            Omp::Cancel | Omp::CancellationPoint => {}
            _ => unreachable!("'{}' is lowered with the op around it", kind.def().name),
        }
    }

    fn parallel(&mut self, builder: &mut Builder<'_>, op: omp::Parallel) {
        let mut size = match op.num_threads(builder) {
            Some(threads) => builder.convert(threads, Type::index(), true),
            None => builder.index(0),
        };
        if let Some(condition) = op.if_expr(builder) {
            let one = builder.index(1);
            size = builder.select(condition, size, one);
        }
        let team = omp::Team::build(builder, size);
        builder.fill_region(team.0, 0, &[], |builder, _| {
            drop_last_barrier(builder, op);
            let copies = self.make_copies(builder, op.0);
            if op.private_needs_barrier(builder).is_some() {
                self.wait(builder, "barrier", &[]);
            }
            self.inline_with_allocas(builder, op.0);
            // Tasks end here, while the copies and the frame that they may use are still there.
            self.wait(builder, "barrier", &[]);
            self.end_copies(builder, op.0, &copies);
            omp::Terminator::build(builder);
        });
    }

    /// The region of `op`, between the start and the end of its private copies.
    fn with_copies(&mut self, builder: &mut Builder<'_>, op: Op) {
        let copies = self.make_copies(builder, op);
        self.inline_with_allocas(builder, op);
        self.end_copies(builder, op, &copies);
    }

    fn inline_with_allocas(&mut self, builder: &mut Builder<'_>, op: Op) {
        self.hoist_allocas(builder, builder.region(op, 0));
        inline_body(builder, op);
    }

    fn single(&mut self, builder: &mut Builder<'_>, op: omp::Single) {
        let chosen = self.call_for(builder, "single", &[], Type::i32());
        let zero = builder.zero(Type::i32());
        let is_chosen = builder.cmpi(IntPredicate::Ne, chosen, zero);
        builder.if_then(is_chosen, |builder| self.with_copies(builder, op.0));
        let copiers = op.copyprivate_syms(builder).and_then(Attr::as_array).unwrap_or_default();
        for (variable, &copier) in op.copyprivate_vars(builder).into_iter().zip(copiers) {
            builder.if_then(is_chosen, |builder| self.call(builder, "offer", &[variable]));
            self.wait(builder, "barrier", &[]);
            let is_other = builder.cmpi(IntPredicate::Eq, chosen, zero);
            let function = self.symbols.resolve(builder, op.0, copier).expect("a verified symbol");
            let name = copier.as_symbol().expect("a verified symbol");
            builder.if_then(is_other, |builder| {
                let source = self.call_for(builder, "offered", &[], Type::ptr());
                match llvm::Func::of(builder, function) {
                    Some(_) => _ = builder.llvm_call(name, &[variable, source], None),
                    None => _ = builder.call(name, &[variable, source], &[]),
                }
            });
            self.wait(builder, "barrier", &[]);
        }
        if copiers.is_empty() {
            self.closing_barrier(builder, op.0);
        }
    }

    fn closing_barrier(&mut self, builder: &mut Builder<'_>, op: Op) {
        if builder.attr(op, "nowait").is_none() {
            self.wait(builder, "barrier", &[]);
        }
    }

    /// The runtime knows a lock by a hash of its name (FNV-1a), so that objects that were built apart share it.
    fn locked<T>(
        &mut self,
        builder: &mut Builder<'_>,
        name: &str,
        body: impl FnOnce(&mut Self, &mut Builder<'_>) -> T,
    ) -> T {
        let hash =
            name.bytes().fold(0xcbf29ce484222325u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100000001b3));
        let key = builder.int(hash as i64, Type::i64());
        self.wait(builder, "enter", &[key]);
        let outcome = body(self, builder);
        self.call(builder, "leave", &[]);
        outcome
    }

    fn threadprivate(&mut self, builder: &mut Builder<'_>, op: omp::Threadprivate) {
        let global = op.global(builder, &self.symbols).expect("a verified global");
        let mut address = op.sym_addr(builder);
        if builder.attr(global.0, "thread_local_").is_none() {
            let ty = global.global_type(builder).as_type().expect("a verified type");
            let bytes = size_in_bytes(builder, ty);
            address = self.call_for(builder, "threadprivate", &[address, bytes], Type::ptr());
        }
        let result = op.tls_addr(builder);
        builder.replace_uses(result, address);
    }

    /// `outline-teams` turns `can_leave` on where it is needed.
    fn wait(&mut self, builder: &mut Builder<'_>, name: &str, arguments: &[Value]) {
        debug_assert!(omp::WAITS.contains(&name));
        let can_leave = builder.zero(Type::i32());
        self.call_for(builder, name, &[arguments, &[can_leave]].concat(), Type::i32());
    }

    fn call(&mut self, builder: &mut Builder<'_>, name: &str, arguments: &[Value]) {
        self.call_runtime(builder, name, arguments, None);
    }

    fn call_for(&mut self, builder: &mut Builder<'_>, name: &str, arguments: &[Value], result: Type) -> Value {
        self.call_runtime(builder, name, arguments, Some(result)).expect("the call has a result")
    }

    fn call_runtime(
        &mut self,
        builder: &mut Builder<'_>,
        name: &str,
        arguments: &[Value],
        result: Option<Type>,
    ) -> Option<Value> {
        let name = intern_str(&format!("{}{name}", omp::RUNTIME));
        if self.symbols.in_table(self.module, name).is_none() {
            let inputs = builder.types(arguments);
            let end = InsertPoint::End(builder.body(self.module));
            let declaration = builder.at(end, |builder| builder.llvm_declare(name, &inputs, result, false));
            self.symbols.add(builder, declaration.0);
        }
        builder.llvm_call(name, arguments, result)
    }
}

/// The barrier that ends a parallel region also serves the construct just before it, unless that gives back stack
/// which its tasks may use.
fn drop_last_barrier(ir: &mut Ir, region: omp::Parallel) {
    let [exit] = omp::exits(ir, ir.region(region.0, 0))[..] else { return };
    let shares_work = |&op: &Op| matches!(Omp::of(ir, op), Some(Omp::Wsloop | Omp::Sections | Omp::Single));
    let takes_no_stack = |&op: &Op| ir.walk(op).into_iter().all(|inner| llvm::Alloca::of(ir, inner).is_none());
    if let Some(last) = ir.prev(exit).filter(shares_work).filter(takes_no_stack) {
        ir.set_attr(last, "nowait", Attr::unit());
    }
}

/// An `i64`.
fn size_in_bytes(builder: &mut Builder<'_>, ty: Type) -> Value {
    let null = builder.llvm_zero(Type::ptr());
    let end = builder.gep(null, ty, &[1.into()], false);
    builder.ptr_to_int(end, Type::i64())
}

/// Moves the region of `op`, whose arguments have no uses left, to the builder's point.
fn inline_body(builder: &mut Builder<'_>, op: Op) {
    let entry = builder.body(op);
    builder.set_args(entry, &[]);
    inline(builder, builder.region(op, 0), &[], &[]);
}

/// Moves `region` to the builder's point, and gives what it yields.
fn inline(builder: &mut Builder<'_>, region: Region, arguments: &[Value], results: &[Type]) -> Vec<Value> {
    let entry = builder.entry(region).expect("the region has a block");
    let exits = omp::exits(builder, region);
    if let ([exit], 1) = (&exits[..], builder.blocks(region).count()) {
        builder.ir.inline_block(entry, arguments, builder.point);
        let yielded = builder.operands(*exit).to_vec();
        builder.erase(*exit);
        return yielded;
    }
    for (parameter, &argument) in builder.args(entry).to_vec().into_iter().zip(arguments) {
        builder.replace_uses(parameter, argument);
    }
    builder.set_args(entry, &[]);
    for exit in exits {
        let yielded = builder.operands(exit).to_vec();
        Builder::before(builder, exit).yield_values(&yielded);
        builder.erase(exit);
    }
    let holder = scf::ExecuteRegion::build(builder, results, None);
    let inside = builder.region(holder.0, 0);
    builder.move_blocks(region, inside, None);
    holder.results(builder)
}
