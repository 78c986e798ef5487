//! Any sequence of rewrites, rolled back, leaves exactly the IR that it found; committed, valid IR.

use mlirc_dialects::{Build, arith, cf};
use mlirc_ir::{Attr, Builder, FxHashSet, InsertPoint, Ir, Mapping, Op, PrintOptions, Type, Use, Value, traits};
use mlirc_transform::conversion::Rewriter;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

const PROGRAM: &str = "
func.func private @callee(i32) -> i32
func.func @f(%a: i32, %n: index, %go: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %b = arith.muli %a, %a : i32
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %b) -> i32 {
    %next = scf.if %go -> i32 {
      %t = arith.addi %acc, %a : i32
      scf.yield %t : i32
    } else {
      scf.yield %b : i32
    }
    scf.yield %next : i32
  }
  cf.cond_br %go, ^loop(%sum, %a : i32, i32), ^loop(%b, %b : i32, i32)
^loop(%x: i32, %y: i32):
  %z = arith.subi %x, %y : i32
  eh.invoke @callee(%z) label ^loop(%x : i32) ^failed(%z : i32) : (i32) -> i32
^failed(%e: !eh.error, %last: i32):
  %code = eh.code %e : i32
  %r = arith.xori %code, %last : i32
  return %r : i32
}";

#[derive(Clone, Copy, Debug)]
enum Rewrite {
    Create,
    Clone,
    Move,
    SetAttribute,
    SwapOperands,
    /// `x` becomes `f(x)`, for a result or a block argument.
    ReplaceUses,
    ReplaceOp,
    SplitBlock,
    AddArgument,
}

fn rewrites() -> impl Strategy<Value = Vec<(Rewrite, Index)>> {
    use Rewrite::*;
    let kinds = &[Create, Clone, Move, SetAttribute, SwapOperands, ReplaceUses, ReplaceOp, SplitBlock, AddArgument][..];
    prop::collection::vec((prop::sample::select(kinds), any::<Index>()), 0..25)
}

/// `replaced` holds the values that have a replacement, since none may get two.
fn apply(rewriter: &mut Rewriter<'_>, function: Op, replaced: &mut FxHashSet<Value>, (kind, choice): (Rewrite, Index)) {
    let op = *choice.get(&rewriter.walk(function)[1..]);
    let block = rewriter.block_of(op).unwrap();
    let is_terminator = rewriter.has_trait(op, traits::TERMINATOR);
    let is_plain = arith::Arith::of(rewriter, op).is_some();
    let is_in_function = rewriter.owner(block) == Some(function);
    rewriter.point = InsertPoint::Before(op);
    match kind {
        Rewrite::Create => _ = rewriter.int(7, Type::i32()),
        Rewrite::Clone
            if !is_terminator
                && !rewriter
                    .walk(op)
                    .iter()
                    .flat_map(|&op| rewriter.operands(op))
                    .any(|value| replaced.contains(value)) =>
        {
            rewriter.clone_op(op, &mut Mapping::default());
        }
        Rewrite::Move if is_plain && rewriter.operands(op).is_empty() => {
            let start = InsertPoint::start(rewriter, rewriter.body(function));
            rewriter.move_op(op, start);
        }
        Rewrite::SetAttribute => rewriter.set_attr(op, "test.mark", Attr::i64(choice.index(3) as i64)),
        Rewrite::SwapOperands if is_plain && let &[a, b] = rewriter.operands(op) => rewriter.set_operands(op, &[b, a]),
        Rewrite::ReplaceUses => {
            let Some(&old) = rewriter.operands(op).iter().find(|&&value| rewriter.ty(value) == Type::i32()) else {
                return;
            };
            if replaced.insert(old) {
                rewriter.point = InsertPoint::after_value(rewriter, old);
                let new = rewriter.ori(old, old);
                rewriter.replace_all_uses(old, new);
            }
        }
        Rewrite::ReplaceOp
            if is_plain && rewriter.is_used(rewriter.result(op)) && replaced.insert(rewriter.result(op)) =>
        {
            let (ty, start) = (rewriter.ty(rewriter.result(op)), InsertPoint::start(rewriter, rewriter.body(function)));
            let new = rewriter.at(start, |builder| builder.int(1, ty));
            replaced.insert(new);
            rewriter.replace(op, &[new]);
        }
        Rewrite::SplitBlock if is_in_function && !is_terminator => {
            let rest = rewriter.split_block_after(op);
            rewriter.at(InsertPoint::End(block), |builder| builder.br(rest, &[]));
        }
        Rewrite::AddArgument if let Some(branch) = cf::Br::of(rewriter, op) => {
            let (target, value) = (rewriter.successors(branch.0)[0], rewriter.args(rewriter.body(function))[0]);
            rewriter.add_arg(target, Type::i32());
            rewriter.successor_operands(op, 0).unwrap().append(rewriter, &[value]);
        }
        _ => {}
    }
}

/// The printed IR, after checking that the use lists say just what the operands do.
fn snapshot(ir: &Ir, root: Op) -> String {
    let ops = ir.walk(root);
    let arguments =
        |&op: &Op| ir.regions(op).iter().flat_map(|&region| ir.blocks(region)).flat_map(|block| ir.args(block));
    let values = ops.iter().flat_map(|op| ir.results(*op).iter().chain(arguments(op)));
    let mut listed: Vec<(Use, Value)> =
        values.flat_map(|&value| ir.uses(value).iter().map(move |&slot| (slot, value))).collect();
    let mut actual: Vec<(Use, Value)> = ops
        .iter()
        .flat_map(|&op| (0..).zip(ir.operands(op)).map(move |(index, &value)| (Use { op, index }, value)))
        .collect();
    listed.sort();
    actual.sort();
    assert_eq!(listed, actual);
    mlirc_ir::print(ir, root, PrintOptions::default())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn rewrites_roll_back_or_commit_cleanly(rounds in prop::collection::vec((rewrites(), any::<bool>()), 1..4)) {
        let mut ir = Ir::new();
        let root = mlirc_dialects::parse(&mut ir, 0, PROGRAM.as_bytes(), false).unwrap();
        let function = ir.functions(root)[1];
        for (rewrites, commits) in rounds {
            let (before, mut replaced) = (snapshot(&ir, root), FxHashSet::default());
            let mut rewriter = Rewriter::new(Builder::before(&mut ir, function), &|ty| Ok(vec![ty]));
            rewrites.into_iter().for_each(|rewrite| apply(&mut rewriter, function, &mut replaced, rewrite));
            if commits { rewriter.commit() } else { rewriter.rollback() }
            prop_assert_eq!(mlirc_ir::verify(&ir, root).map_err(|errors| errors[0].message.clone()), Ok(()));
            let after = snapshot(&ir, root);
            prop_assert!(commits || after == before, "{before}\nbecame\n{after}");
        }
    }
}
