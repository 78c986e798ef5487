//! Ops that no pass has heard of get every control-flow service from the two interfaces alone.

use mlirc_dialects::func::YIELD_SYNTAX;
use mlirc_ir::constraint::{ANY, BOOL};
use mlirc_ir::traits::{PURE, RECURSIVE, RETURN_LIKE, TERMINATOR};
use mlirc_ir::{
    Choice, Dialect, Ir, Op, Point, PrintOptions, RegionBranch, Selector, Sources, SuccessorOperands, Target, Type, ops,
};
use mlirc_passes::{Context, Options, pipeline};

ops! {
    Toy;
    /// Passes its values to the first region if the flag is set, else to the second.
    Either = "toy.either" => (flag: BOOL, values* ANY) -> (results* ANY) [] { regions: &["first", "second"], traits: RECURSIVE, region_branch: &EITHER }
    Give = "toy.give" => (values* ANY) -> () [] { syntax: YIELD_SYNTAX, traits: PURE | TERMINATOR | RETURN_LIKE }
    /// Jumps to a block, and gives it the throw of a die before its own values.
    Roll = "toy.roll" => (values* ANY) -> () [] {
        successors: &["target"], syntax: "edge($target,$values) attr-dict", traits: TERMINATOR,
        branch: |_, op, _| SuccessorOperands::forwarding(op, 0).after_producing(&[Type::i32()]),
    }
}

const EITHER: RegionBranch = RegionBranch {
    successors: |_, _, from| {
        if from == Point::Parent { vec![Point::Region(0), Point::Region(1)] } else { vec![Point::Parent] }
    },
    entry_operands: |ir, op, _| 1..ir.operands(op).len(),
    produced: |_, _, _| 0,
    choose: Some(|builder, op, from, _| {
        let selector =
            if from == Point::Parent { Selector::Condition(builder.operand(op, 0)) } else { Selector::Always };
        Choice { selector, produced: Vec::new() }
    }),
};

/// `%unused` is never needed, and `%same` is 7 on both paths.
const PROGRAM: &str = r#"
func.func @f(%flag: i1, %x: i64, %unused: f32) -> i64 {
  %seven = arith.constant 7 : i64
  %differs, %same, %dead = "toy.either"(%flag, %x, %seven, %unused) ({
  ^bb0(%a: i64, %b: i64, %c: f32):
    %square = arith.muli %a, %a : i64
    toy.give %square, %b, %c : i64, i64, f32
  }, {
  ^bb0(%a: i64, %b: i64, %c: f32):
    toy.give %a, %seven, %c : i64, i64, f32
  }) : (i1, i64, i64, f32) -> (i64, i64, f32)
  toy.roll ^next(%dead, %differs, %same : f32, i64, i64)
^next(%die: i32, %d: f32, %e: i64, %f: i64):
  %double = arith.addi %f, %f : i64
  %sum = arith.addi %e, %double : i64
  return %sum : i64
}"#;

fn parse(text: &str) -> (Ir, Op) {
    let (mut ir, mut registry) = (Ir::new(), mlirc_dialects::registry());
    registry.add(Dialect::new("toy", Toy::defs()));
    let root = mlirc_ir::parse(&mut ir, &registry, 0, text.as_bytes(), false).unwrap();
    (ir, root)
}

fn after(text: &str, passes: &[&str]) -> String {
    let ((mut ir, root), options, target, sources) =
        (parse(text), Options::default(), Target::default(), Sources::default());
    let mut context = Context { options: &options, target: &target, sources: &sources, messages: Vec::new() };
    for &name in passes {
        (pipeline::passes().find(|pass| pass.name == name).unwrap().run)(&mut ir, root, &mut context).unwrap();
        mlirc_ir::verify(&ir, root).unwrap();
    }
    mlirc_ir::print(&ir, root, PrintOptions::default())
}

#[test]
fn edges_are_checked() {
    let first_error = |text: String| {
        let (ir, root) = parse(&text);
        mlirc_ir::verify(&ir, root).unwrap_err().remove(0).message
    };
    let region = first_error(PROGRAM.replace("%a, %seven, %c : i64, i64, f32", "%a, %c, %c : i64, f32, f32"));
    assert!(region.contains("from region #1 to the parent's results: operand #1 has type f32"), "{region}");
    let block = first_error(PROGRAM.replace("%die: i32", "%die: i8"));
    assert!(block.contains("produced value #0 has type i32, but block argument #0 has type i8"), "{block}");
}

#[test]
fn regions_exclude_each_other() {
    let (ir, root) = parse(PROGRAM);
    let named = |name| ir.walk(root).into_iter().filter(|&op| ir.name(op) == name).collect::<Vec<_>>();
    assert!(ir.in_mutually_exclusive_regions(named("arith.muli")[0], named("toy.give")[1]));
    assert!(!ir.in_mutually_exclusive_regions(named("arith.muli")[0], named("toy.give")[0]));
}

#[test]
fn constants_cross_edges() {
    assert!(after(PROGRAM, &["sccp"]).contains("arith.constant 14 : i64"));
}

#[test]
fn a_constant_flag_picks_the_region() {
    let text = after(
        &PROGRAM.replace("  %seven =", "  %no = arith.constant false\n  %seven =").replace("(%flag, %x", "(%no, %x"),
        &["fold"],
    );
    assert!(!text.contains("toy.either") && !text.contains("arith.muli"), "{text}");
}

#[test]
fn dead_arguments_go_but_produced_ones_stay() {
    let text = after(PROGRAM, &["sccp", "remove-dead-arguments"]);
    assert!(text.contains(": (i1, i64) -> i64"), "{text}");
    let header = text.lines().find(|line| line.contains("i32")).unwrap();
    assert!(header.trim_start().starts_with('^') && header.matches('%').count() == 2, "{text}");
}

#[test]
fn regions_flatten_to_blocks() {
    let text = after(PROGRAM, &["flatten-regions"]);
    assert!(!text.contains("toy.either") && !text.contains("toy.give") && text.contains("cf.cond_br"), "{text}");
}
