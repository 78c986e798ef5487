//! Function bodies: blocks, their arguments as phis, branches, calls and returns.

use llvm_sys::LLVMInlineAsmDialect::LLVMInlineAsmDialectATT;
use mlirc_dialects::arith::Arith;
use mlirc_dialects::cf::{self, Cf};
use mlirc_dialects::func::FuncOp;
use mlirc_dialects::llvm::{self, Instruction, Intrinsic, Llvm};
use mlirc_dialects::math::Math;
use mlirc_dialects::ub::Ub;
use mlirc_dialects::vector::Vector;
use mlirc_ir::{Attr, Block, Cfg, FxHashMap, Op, Result, traits};

use super::abi::are_many;
use super::function_attributes::heeds_float_environment;
use super::{Lowering, Refusable};
use crate::llvm::{Label, ON_FUNCTION, Val};

/// The blocks of a huge function are cut to this length: parts of LLVM take time in the square of it.
const OPS_IN_A_PIECE: usize = 256;

pub(super) fn not_core<T>() -> Refusable<T> {
    Err("cannot be compiled here: no pass lowers it".into())
}

impl Lowering<'_> {
    pub(super) fn operand(&self, op: Op, index: usize) -> Val {
        self.values[&self.ir.operand(op, index)]
    }

    pub(super) fn operands(&self, op: Op) -> Vec<Val> {
        self.ir.operands(op).iter().map(|operand| self.values[operand]).collect()
    }

    pub(super) fn define_function(&mut self, op: Op, is_huge: bool) -> Result<Val> {
        let (ir, code) = (self.ir, self.code);
        let refuse = |refusal| ir.error(op, refusal);
        let function = self.symbol(op).map_err(refuse)?;
        if let Some(personality) = llvm::function_attr(ir, op, "personality") {
            code.set_personality(function, self.named_symbol(personality).map_err(refuse)?);
        }
        self.is_strict = heeds_float_environment(ir, op);
        if self.is_strict {
            code.add_attribute(function, ON_FUNCTION, "strictfp", 0);
        }
        self.enter_function(op, function);
        // In this order a definition comes before its uses; unreachable blocks are left out.
        let order = Cfg::new(ir, ir.region(op, 0)).order;
        self.blocks = self.early_blocks.remove(&op).unwrap_or_else(|| self.add_blocks(op, function, &order));
        let (inputs, results, _) = self.signature(op);
        let passing = self.c_signature(op, (inputs, &results)).map_err(refuse)?;
        code.go_to(self.blocks[&order[0]]);
        self.values = ir.args(order[0]).iter().copied().zip(self.receive_arguments(&passing)).collect();
        self.passing = Some(passing);
        if !self.is_local(op) {
            self.require_sve_width();
        }
        for block in &order[1..] {
            code.go_to(self.blocks[block]);
            for &argument in ir.args(*block) {
                self.values.insert(argument, code.phi(self.ty(ir.ty(argument)).map_err(refuse)?));
            }
        }
        for block in order {
            code.go_to(self.blocks[&block]);
            // Only in the first block of a function is an `alloca` part of the frame.
            let allocas = ir.ops(block).enumerate().filter(|&(_, inner)| llvm::Alloca::of(ir, inner).is_some());
            let last_alloca = allocas.last().map_or(0, |(position, _)| position);
            for (position, inner) in ir.ops(block).enumerate() {
                // Nothing may come between a `musttail` call and its return.
                let may_cut = is_huge && position > last_alloca && ir.next(inner).is_some();
                if may_cut && position % OPS_IN_A_PIECE == 0 {
                    let rest = code.add_block_after_current();
                    code.br(rest);
                    code.go_to(rest);
                }
                self.lower_located(inner)?;
            }
        }
        if let Some(debug) = &self.debug {
            debug.leave_function();
        }
        Ok(function)
    }

    /// Code for SVE of one width would run on another, and give wrong results. This makes it an illegal instruction.
    fn require_sve_width(&self) {
        let (code, target) = (self.code, &self.job.machine.target);
        if target.has_feature("sve") && target.vector_bits > 128 {
            let text = format!("rdvl x16, #1\ncmp x16, #{}\nb.eq 1f\nudf #0\n1:", target.vector_bits / 8);
            let signature = code.signature(&[], code.void(), false);
            let test =
                code.inline_asm(signature, text.as_bytes(), b"~{x16},~{cc}", true, false, LLVMInlineAsmDialectATT);
            code.call(signature, test, &[]);
        }
    }

    /// Gives `function` a block for each of `reachable`, in the order of the source.
    fn add_blocks(&mut self, op: Op, function: Val, reachable: &[Block]) -> FxHashMap<Block, Label> {
        let (ir, code) = (self.ir, self.code);
        let kept: mlirc_ir::FxHashSet<Block> = reachable.iter().copied().collect();
        let blocks = ir.blocks(ir.region(op, 0)).filter(|block| kept.contains(block));
        let labels: FxHashMap<Block, Label> = blocks.map(|block| (block, code.add_block(function))).collect();
        let tags = |block: Block| ir.ops(block).filter_map(|inner| Some(llvm::BlockTag::of(ir, inner)?.tag(ir)));
        let tagged = reachable[1..].iter().flat_map(|block| tags(*block).map(|tag| (tag, labels[block])));
        self.tagged_blocks.insert(op, tagged.collect());
        labels
    }

    pub(super) fn block_address(&mut self, op: Op) -> Refusable<Val> {
        let (ir, code) = (self.ir, self.code);
        let (name, tag) = llvm::tagged_block(llvm::BlockAddress(op).block_addr(ir)).expect("the op is verified");
        let function = self.named_symbol(name)?;
        let owner = self.partition.symbols[name.as_symbol().expect("the op is verified")];
        if !self.tagged_blocks.contains_key(&owner) {
            let blocks = self.add_blocks(owner, function, &Cfg::new(ir, ir.region(owner, 0)).order);
            self.early_blocks.insert(owner, blocks);
        }
        Ok(match self.tagged_blocks[&owner].get(&tag) {
            Some(&block) => code.block_address(function, block),
            // No branch can go there, so it only has to differ from null. LLVM does the same when it deletes a block.
            None => code.cast(llvm_sys::LLVMOpcode::LLVMIntToPtr, code.i32(1), self.result_type(op)?),
        })
    }

    pub(super) fn lower_located(&mut self, op: Op) -> Result {
        if self.ir.parent_op(op).is_some_and(|parent| self.ir.has_trait(parent, traits::FUNCTION)) {
            self.locate(op);
        }
        if let Some(kind) = Intrinsic::of(self.ir, op).filter(|_| llvm::is_debug_op(self.ir, op)) {
            self.debug_op(op, kind);
            return Ok(());
        }
        self.lower_op(op).map_err(|refusal| self.ir.error(op, refusal))
    }

    fn lower_op(&mut self, op: Op) -> Refusable<()> {
        let (ir, code) = (self.ir, self.code);
        let value = if let Some(kind) = Arith::of(ir, op) {
            self.arith(op, kind)?
        } else if let Some(kind) = Llvm::of(ir, op) {
            self.llvm_op(op, kind)?
        } else if let Some(kind) = Cf::of(ir, op) {
            self.branch(op, kind)?
        } else if let Some(kind) = Vector::of(ir, op) {
            self.vector_op(op, kind)?
        } else if let Some(kind) = Math::of(ir, op) {
            self.math(op, kind)?
        } else if let Some(kind) = Instruction::of(ir, op) {
            self.instruction(op, kind)?
        } else if let Some(kind) = Intrinsic::of(ir, op) {
            self.intrinsic_op(op, kind)?
        } else {
            match (FuncOp::of(ir, op), Ub::of(ir, op)) {
                (Some(FuncOp::Call), _) => self.call(op)?,
                (Some(FuncOp::Return), _) => self.leave(op),
                (_, Some(Ub::Poison)) => code.poison(self.result_type(op)?),
                (_, Some(Ub::Unreachable)) => code.unreachable(),
                _ => return not_core(),
            }
        };
        if !ir.successors(op).is_empty() && llvm::Invoke::of(ir, op).is_none() {
            self.metadata.attach(self.job, op, value, code);
        }
        // An op with several results gives them as one struct, but a call with many has defined them itself.
        match ir.results(op) {
            [result] => _ = self.values.insert(*result, value),
            results if are_many(results) && FuncOp::of(ir, op).is_some() => {}
            results => self
                .values
                .extend(results.iter().zip(0..).map(|(&result, at)| (result, code.extract_member(value, at)))),
        }
        Ok(())
    }

    pub(super) fn tuple(&self, members: &[Val]) -> Val {
        let code = self.code;
        let ty = code.structure(&members.iter().map(|&member| code.type_of(member)).collect::<Vec<_>>(), false);
        members.iter().zip(0..).fold(code.poison(ty), |whole, (&member, at)| code.insert_member(whole, member, at))
    }

    pub(super) fn leave(&self, op: Op) -> Val {
        let values = self.operands(op);
        let passing = self.passing.as_ref().expect("a return is in a function");
        if are_many(&values) {
            let room = self.code.parameter(self.code.current_function(), 0);
            for (value, at) in values.into_iter().zip(0..) {
                self.code.store(value, self.result_address(passing, room, at));
            }
            return self.code.ret(None);
        }
        let result = if values.len() > 1 { Some(self.tuple(&values)) } else { values.first().copied() };
        self.code.ret(result.and_then(|result| self.send_result(passing, result)))
    }

    /// The LLVM block for each successor of `op`, with the phis there told what they receive.
    pub(super) fn edges(&self, op: Op) -> Vec<Label> {
        let (ir, code) = (self.ir, self.code);
        let (here, mut visits) = (code.current_block(), FxHashMap::<Block, usize>::default());
        let edge = |(number, target): (usize, &Block)| {
            let (label, count) = (self.blocks[target], visits.entry(*target).or_default());
            *count += 1;
            // A phi has one value for each predecessor, so a second edge to a block needs one of its own.
            let is_detour = *count > 1 && !ir.args(*target).is_empty();
            let from = if is_detour { code.add_block(code.current_function()) } else { here };
            if is_detour {
                code.go_to(from);
                code.br(label);
                code.go_to(here);
            }
            let forwarded = ir.successor_operands(op, number).map_or(&[][..], |operands| operands.forwarded(ir));
            for (argument, value) in ir.args(*target).iter().zip(forwarded) {
                code.add_incoming(self.values[argument], self.values[value], from);
            }
            if is_detour { from } else { label }
        };
        ir.successors(op).iter().enumerate().map(edge).collect()
    }

    /// Serves the `llvm` branches too, which have the same operands.
    pub(super) fn branch(&self, op: Op, kind: Cf) -> Refusable<Val> {
        let (ir, code, targets) = (self.ir, self.code, self.edges(op));
        Ok(match kind {
            Cf::Br => code.br(targets[0]),
            Cf::CondBr => {
                let branch = code.cond_br(self.operand(op, 0), targets[0], targets[1]);
                if let Some(&[then, otherwise]) = ir.attr(op, "branch_weights").map(Attr::ints) {
                    code.set_metadata(
                        branch,
                        "prof",
                        &[code.metadata_text("branch_weights"), code.i32(then), code.i32(otherwise)],
                    );
                }
                branch
            }
            Cf::Switch => {
                let (flag, mut seen) = (self.operand(op, 0), mlirc_ir::FxHashSet::default());
                let switch = code.switch(flag, targets[0]);
                for (case, &target) in cf::Switch(op).cases(ir).into_iter().zip(&targets[1..]) {
                    if !seen.insert(case) {
                        return Err(format!("has the case {case} twice"));
                    }
                    code.add_case(switch, self.constant(case, ir.ty(ir.operand(op, 0)))?, target);
                }
                switch
            }
            Cf::Assert => return not_core(),
        })
    }
}
