//! Private copies and reductions: their slots on the stack, and the recipes that start and end them.

use mlirc_dialects::llvm::{self, LlvmBuild};
use mlirc_dialects::omp::{self, Binding, Omp};
use mlirc_dialects::{Build, asynchronous};
use mlirc_ir::{Attr, Builder, InsertPoint, Ir, Mapping, Op, Region, Type, Value, traits};

use super::tasks::reduces_over_tasks;
use super::{Lowering, inline};

/// No symbol has a zero in its name, so no critical region has this lock.
const REDUCTION_LOCK: &str = "\0reduction";

pub(super) struct PrivateCopy {
    binding: Binding,
    recipe: Op,
    value: Value,
}

/// The start of the function, or of the function to be, that holds the builder's point. `None` in a parallel loop,
/// whose body may become either a function or the body of a plain loop.
fn frame_start(builder: &Builder<'_>) -> Option<InsertPoint> {
    let owner = builder.owner(builder.point.block(builder))?;
    let mut outwards = std::iter::once(owner).chain(builder.ancestors(owner));
    let host = outwards.find(|&op| builder.has_trait(op, traits::PARALLEL | traits::FUNCTION))?;
    let is_frame = builder.has_trait(host, traits::FUNCTION)
        || matches!(Omp::of(builder, host), Some(Omp::Team | Omp::Deferred))
        || asynchronous::Execute::of(builder, host).is_some();
    is_frame.then(|| InsertPoint::start(builder, builder.body(host)))
}

/// A task's record, whose fields are handed out in turn.
pub(super) struct Room {
    pub address: Value,
    pub fields: Type,
    pub taken: i64,
}

impl Room {
    fn take(&mut self, builder: &mut Builder<'_>) -> Value {
        self.taken += 1;
        builder.gep(self.address, self.fields, &[0.into(), (self.taken - 1).into()], true)
    }
}

fn allocas(ir: &Ir, region: Region) -> Vec<llvm::Alloca> {
    let ops = ir.blocks(region).flat_map(|block| ir.ops(block)).flat_map(|op| ir.walk(op));
    ops.filter_map(|op| llvm::Alloca::of(ir, op)).collect()
}

/// The op that gives the count of an `llvm.alloca` that runs once in `region`, if that is a constant.
fn fixed_count(ir: &Ir, op: Op, region: Region) -> Option<Op> {
    let count = llvm::Alloca::of(ir, op).and_then(|_| ir.defining_op(ir.operand(op, 0)))?;
    let is_constant = ir.has_trait(count, traits::CONSTANT) || llvm::Constant::of(ir, count).is_some();
    (is_constant && ir.block_of(op) == ir.entry(region)).then_some(count)
}

/// The field that can stand for `alloca` in a record.
fn field_for(ir: &Ir, alloca: llvm::Alloca, region: Region) -> Option<Type> {
    let count = u64::try_from(ir.attr(fixed_count(ir, alloca.0, region)?, "value")?.as_i64()?).ok()?;
    let elements = Type::array(count, alloca.elem_type(ir).as_type()?);
    let is_aligned = alloca.alignment(ir).and_then(Attr::as_i64).is_none_or(|bytes| bytes <= 8);
    is_aligned.then(|| Type::structure(&[Type::array(0, Type::i64()), elements]))
}

fn recipe_type(ir: &Ir, recipe: Op) -> Type {
    ir.attr(recipe, "type").and_then(Attr::as_type).expect("a verified recipe")
}

impl Lowering {
    /// Room for one `ty` that belongs to the running thread.
    pub(super) fn slot(&mut self, builder: &mut Builder<'_>, ty: Type) -> Value {
        let start = frame_start(builder);
        self.takes_stack |= start.is_none();
        builder.at(start.unwrap_or(builder.point), |builder| {
            let one = builder.int(1, Type::i32());
            builder.llvm_alloca(ty, one, None)
        })
    }

    /// Moves the fixed allocations with which `region` starts to the frame, where LLVM can keep them in registers.
    pub(super) fn hoist_allocas(&mut self, builder: &mut Builder<'_>, region: Region) {
        let start = frame_start(builder);
        for op in builder.blocks(region).flat_map(|block| builder.ops(block)).collect::<Vec<_>>() {
            if let (Some(start), Some(constant)) = (start, fixed_count(builder, op, region)) {
                let copy = builder.at(start, |builder| builder.clone_op(constant, &mut Mapping::default()));
                let count = builder.result(copy);
                builder.move_op(op, start);
                builder.set_operand(op, 0, count);
            } else {
                self.takes_stack |=
                    builder.walk(op).into_iter().any(|inner| llvm::Alloca::of(builder, inner).is_some());
            }
        }
    }

    /// Runs a copy of the recipe's region of this name, if it has one, and gives what that yields.
    fn run(
        &mut self,
        builder: &mut Builder<'_>,
        recipe: Op,
        name: &str,
        arguments: &[Value],
        result: Option<Type>,
    ) -> Option<Value> {
        self.run_in(builder, (recipe, name), arguments, result, None)
    }

    /// With `room`, the region allocates there and not on the stack.
    fn run_in(
        &mut self,
        builder: &mut Builder<'_>,
        (recipe, name): (Op, &str),
        arguments: &[Value],
        result: Option<Type>,
        room: Option<&mut Room>,
    ) -> Option<Value> {
        let region = recipe_region(builder, recipe, name)?;
        let copy = builder.new_region();
        builder.clone_region(region, copy, None, &mut Mapping::default());
        if let Some(room) = room {
            for alloca in allocas(builder, copy) {
                let field = room.take(builder);
                builder.replace_op(alloca.0, &[field]);
            }
        }
        self.hoist_allocas(builder, copy);
        let taken = builder.entry(copy).map_or(0, |entry| builder.args(entry).len());
        inline(builder, copy, &arguments[..taken], result.as_slice()).pop()
    }

    /// Makes the copies that the clauses of `op` ask for, and has its region use them.
    pub(super) fn make_copies(&mut self, builder: &mut Builder<'_>, op: Op) -> Vec<PrivateCopy> {
        let mut copies = self.make_privates(builder, op, None);
        copies.extend(self.start_reductions(builder, op));
        copies
    }

    fn recipes(&self, ir: &Ir, op: Op, clause: &str) -> Vec<(Binding, Op)> {
        let own = omp::bindings(ir, op).into_iter().filter(|binding| binding.clause == clause);
        own.map(|binding| (binding, self.symbols.resolve(ir, op, binding.recipe).expect("a verified symbol"))).collect()
    }

    /// A struct with a field for each private copy of `op` that is in memory, and for what its recipe allocates.
    /// `None` if only the stack can hold that.
    pub(super) fn private_room(&self, ir: &Ir, op: Op) -> Option<Type> {
        let mut fields = Vec::new();
        for (binding, recipe) in self.recipes(ir, op, omp::PRIVATE) {
            fields.extend(ir.ty(binding.original).is_ptr().then(|| recipe_type(ir, recipe)));
            for region in ["init", "copy"].into_iter().filter_map(|name| recipe_region(ir, recipe, name)) {
                for alloca in allocas(ir, region) {
                    fields.push(field_for(ir, alloca, region)?);
                }
            }
        }
        Some(Type::structure(&fields))
    }

    /// On the stack, or else in a `room` with the fields of [`Self::private_room`].
    pub(super) fn make_privates(
        &mut self,
        builder: &mut Builder<'_>,
        op: Op,
        mut room: Option<Room>,
    ) -> Vec<PrivateCopy> {
        let mut copies = Vec::new();
        for (binding, recipe) in self.recipes(builder, op, omp::PRIVATE) {
            let (original, ty) = (binding.original, builder.ty(binding.original));
            let fresh = match &mut room {
                _ if !ty.is_ptr() => builder.llvm_zero(ty),
                Some(room) => room.take(builder),
                None => self.slot(builder, recipe_type(builder, recipe)),
            };
            let started =
                self.run_in(builder, (recipe, "init"), &[original, fresh], Some(ty), room.as_mut()).unwrap_or(fresh);
            let filled = self.run_in(builder, (recipe, "copy"), &[original, started], Some(ty), room.as_mut());
            let value = filled.filter(|_| !ty.is_ptr()).unwrap_or(started);
            builder.replace_uses(binding.argument, value);
            copies.push(PrivateCopy { binding, recipe, value });
        }
        copies
    }

    pub(super) fn start_reductions(&mut self, builder: &mut Builder<'_>, op: Op) -> Vec<PrivateCopy> {
        // The tasks of a reduction run at once, so none adds to a copy while its thread does.
        if reduces_over_tasks(builder, op) {
            let begins = builder.int(1, Type::i32());
            self.call(builder, "task_reduction", &[begins]);
        }
        for binding in omp::bindings(builder, op) {
            if ![omp::PRIVATE, omp::REDUCTION, omp::IN_REDUCTION].contains(&binding.clause) {
                builder.replace_uses(binding.argument, binding.original);
            }
        }
        let mut copies = Vec::new();
        let reductions = [omp::REDUCTION, omp::IN_REDUCTION].map(|clause| self.recipes(builder, op, clause));
        for (binding, recipe) in reductions.concat() {
            let value = self.start_reduction(builder, recipe, binding);
            builder.replace_uses(binding.argument, value);
            copies.push(PrivateCopy { binding, recipe, value });
        }
        copies
    }

    fn start_reduction(&mut self, builder: &mut Builder<'_>, recipe: Op, binding: Binding) -> Value {
        let ty = recipe_type(builder, recipe);
        if binding.by_reference {
            let room = self.run(builder, recipe, "alloc", &[binding.original], Some(ty));
            let arguments = [&[binding.original], room.as_slice()].concat();
            let started = self.run(builder, recipe, "init", &arguments, Some(ty));
            return room.or(started).expect("a reduction has an initialiser");
        }
        // Another thread may be adding to the variable already, so it is read only if it has to be.
        let init = recipe_region(builder, recipe, "init").and_then(|region| builder.entry(region));
        let reads_original = init.is_some_and(|entry| builder.is_used(builder.args(entry)[0]));
        let mold = if reads_original { builder.llvm_load(binding.original, ty, None) } else { builder.llvm_poison(ty) };
        let neutral = self.run(builder, recipe, "init", &[mold], Some(ty)).expect("a reduction has an initialiser");
        let slot = self.slot(builder, ty);
        builder.llvm_store(neutral, slot, None);
        slot
    }

    /// Combines the reductions, in the order of the threads if a team shares `op`, and ends all the copies.
    pub(super) fn end_copies(&mut self, builder: &mut Builder<'_>, op: Op, copies: &[PrivateCopy]) {
        let (privates, reductions): (Vec<_>, Vec<_>) =
            copies.iter().partition(|copy| copy.binding.clause == omp::PRIVATE);
        if reduces_over_tasks(builder, op) {
            let ends = builder.int(-1, Type::i32());
            self.call(builder, "task_reduction", &[ends]);
        }
        let combine = |this: &mut Self, builder: &mut Builder<'_>| -> Vec<Value> {
            reductions.iter().map(|copy| this.combine(builder, copy)).collect()
        };
        let partials = match Omp::of(builder, op) {
            _ if reductions.is_empty() => Vec::new(),
            Some(Omp::Parallel | Omp::Wsloop | Omp::Sections) => {
                self.wait(builder, "await_turn", &[]);
                // A task of another thread may be adding to the variable itself.
                let partials = if reduces_over_tasks(builder, op) {
                    self.locked(builder, REDUCTION_LOCK, combine)
                } else {
                    combine(self, builder)
                };
                self.call(builder, "pass_turn", &[]);
                partials
            }
            Some(Omp::Task | Omp::Taskloop) => self.locked(builder, REDUCTION_LOCK, combine),
            _ => combine(self, builder),
        };
        for (copy, partial) in reductions.into_iter().zip(partials) {
            self.run(builder, copy.recipe, "cleanup", &[partial], None);
        }
        for copy in privates {
            self.run(builder, copy.recipe, "dealloc", &[copy.value], None);
        }
    }

    /// Gives the partial result, as the recipe takes it.
    fn combine(&mut self, builder: &mut Builder<'_>, copy: &PrivateCopy) -> Value {
        let ty = recipe_type(builder, copy.recipe);
        let addresses = [copy.binding.original, copy.value];
        if copy.binding.by_reference {
            self.run(builder, copy.recipe, "combiner", &addresses, Some(ty));
            return copy.value;
        }
        let values = addresses.map(|address| builder.llvm_load(address, ty, None));
        let total = self.run(builder, copy.recipe, "combiner", &values, Some(ty)).expect("a reduction has a combiner");
        builder.llvm_store(total, copy.binding.original, None);
        values[1]
    }
}

fn recipe_region(ir: &Ir, recipe: Op, name: &str) -> Option<Region> {
    let number = ir.def(recipe).regions.iter().position(|own| *own == name).expect("the recipe has such a region");
    Some(ir.region(recipe, number)).filter(|&region| ir.entry(region).is_some())
}
