//! Gives functions and ops their places in the source, and tells a debugger of variables.

use mlirc_dialects::internal::SOURCE_NAME;
use mlirc_dialects::llvm::Intrinsic;
use mlirc_dialects::llvm::metadata::{node_of, word};
use mlirc_ir::{Attr, FxHashMap, FxHashSet, Op, Position, Type};

use super::Lowering;
use crate::llvm::{DebugInfo, Encoding, Val};
use crate::metadata::frames;

#[derive(Default)]
pub(super) struct DebugState {
    /// The front end's description of the current function.
    subprogram: Option<Val>,
    /// One describes only one function, though a pass may have made several from it.
    taken: FxHashSet<Val>,
    /// The subprogram of the current op's innermost frame.
    innermost: Option<Val>,
    /// The current function's variables that no front end describes, each with its slot in the frame.
    variables: FxHashMap<(Attr, Type), (Val, Option<Val>)>,
    argument_numbers: FxHashSet<u32>,
}

impl Lowering<'_> {
    pub(super) fn enter_function(&mut self, op: Op, function: Val) {
        let Some(debug) = &mut self.debug else { return };
        let (ir, state) = (self.ir, &mut self.debug_state);
        let own =
            frames(self.job.sources, ir.loc(op)).pop().filter(|own| node_of(own.scope, "di_subprogram").is_some());
        state.subprogram =
            own.and_then(|own| self.metadata.subprogram_of(own.scope)).filter(|&own| state.taken.insert(own));
        state.variables.clear();
        state.argument_numbers.clear();
        if let Some(subprogram) = state.subprogram {
            return debug.enter_subprogram(function, subprogram);
        }
        let at = self.job.sources.position(ir.loc(op)).unwrap_or(Position { file: "<generated>", line: 0, column: 0 });
        debug.enter_function(function, SOURCE_NAME.get(ir, op).or(ir.symbol_name(op)).unwrap_or_default(), at);
    }

    /// Gives the instructions that follow the place of `op`.
    pub(super) fn locate(&mut self, op: Op) {
        let Some(debug) = &self.debug else { return };
        let (loc, metadata) = (self.ir.loc(op), &self.metadata);
        self.debug_state.innermost = None;
        let Some(subprogram) = self.debug_state.subprogram else {
            return debug.set_position(self.job.sources.position(loc));
        };
        let frames = frames(self.job.sources, loc);
        let owners: Option<Vec<Val>> = frames.iter().map(|frame| metadata.subprogram_of(frame.scope)).collect();
        match owners.filter(|owners| owners.last() == Some(&subprogram)) {
            Some(owners) => {
                let scoped = frames.iter().filter_map(|at| Some((metadata.node(at.scope)?, at.line, at.column)));
                debug.set_frames(&scoped.collect::<Vec<_>>());
                self.debug_state.innermost = Some(owners[0]);
            }
            None => {
                debug.set_position(loc.split().and_then(|(file, _)| self.job.sources.locations(file).position(loc)))
            }
        }
    }

    pub(super) fn describe_global(&self, op: Op, global: Val) {
        let Some(debug) = self.debug.as_ref().filter(|_| !self.metadata.compile_units.is_empty()) else { return };
        let expressions = self.ir.attr(op, "dbg_exprs").and_then(Attr::as_array).unwrap_or_default();
        for expression in expressions.iter().filter_map(|&expression| self.metadata.node(expression)) {
            debug.describe_global(global, expression);
        }
    }

    /// `llvm.intr.dbg.declare`, `dbg.value` or `dbg.label`.
    pub(super) fn debug_op(&mut self, op: Op, kind: Intrinsic) {
        let Some(debug) = &self.debug else { return };
        let (ir, metadata) = (self.ir, &self.metadata);
        let subject = ir.attr(op, "varInfo").or(ir.attr(op, "label")).expect("the op's entry requires it");
        let Some(node) = metadata.node(subject) else {
            if kind == Intrinsic::DbgValue && self.debug_state.subprogram.is_none() {
                self.name_value(op, subject);
            }
            return;
        };
        // LLVM takes a variable only at a place in its own function.
        if metadata.subprogram_of(subject) != self.debug_state.innermost {
            return;
        }
        if kind == Intrinsic::DbgLabel {
            return debug.record_label(node);
        }
        let expression = ir.attr(op, "locationExpr").and_then(|expression| metadata.node(expression));
        debug.record(node, expression, self.operand(op, 0), kind == Intrinsic::DbgDeclare);
    }

    /// For a variable that has only a name, and so takes its type from its value.
    fn name_value(&mut self, op: Op, variable: Attr) -> Option<()> {
        let (code, value, ty) = (self.code, self.operand(op, 0), self.ir.ty(self.ir.operand(op, 0)));
        let (debug, state): (&DebugInfo<'_>, _) = (self.debug.as_ref()?, &mut self.debug_state);
        let fields = variable.as_node()?;
        let name = fields.get("name")?.as_str()?;
        let argument = fields.get("arg").and_then(word).and_then(|number| number.parse().ok());
        let (bits, encoding) = match ty.bits() {
            Some(1) => (8, Encoding::Boolean),
            Some(bits @ (8 | 16 | 32 | 64)) if ty.is_int() => (bits, Encoding::Signed),
            Some(bits @ (32 | 64)) => (bits, Encoding::Float),
            _ if ty.is_ptr() => (self.job.machine.target.layout.pointer_bits, Encoding::Address),
            _ => return None,
        };
        let held = if ty == Type::i1() { code.int(8) } else { code.type_of(value) };
        let (node, slot) = *state.variables.entry((variable, ty)).or_insert_with(|| {
            let argument =
                argument.filter(|&number| (1..1 << 16).contains(&number) && state.argument_numbers.insert(number));
            let node = debug.add_variable(name, argument, (&ty.to_string(), bits.into(), encoding));
            // Unoptimised code keeps no value for a debugger unless it is in memory.
            let slot = (self.job.opt_level == 0).then(|| code.frame_slot(held));
            slot.into_iter().for_each(|slot| debug.record(node, None, slot, true));
            (node, slot)
        });
        if slot.is_some() && argument.is_some() {
            // Without a place the store is part of the prologue, which a breakpoint skips.
            debug.set_frames(&[]);
        }
        let value = if ty == Type::i1() { code.resize(value, held, false) } else { value };
        match slot {
            Some(slot) => _ = code.store(value, slot),
            None => debug.record(node, None, value, false),
        }
        Some(())
    }
}
