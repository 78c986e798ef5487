//! Merges numbers that a loop or a block receives twice, such as two counters that start and step alike.
//!
//! Each depends on its own last value, so merging equal ops never finds them. Here the arguments of one block, or the
//! results of one op, start out as one class for each type, and classes are split until what flows in agrees.

use std::hash::Hash;

use mlirc_analysis::flows::Flows;
use mlirc_dialects::arith::Arith;
use mlirc_ir::{FxHashMap, Ir, Op, Value, ValueDef, traits};

/// A difference can take a round for each argument to spread. A function that needs more is left alone.
const MOST_ROUNDS: usize = 8;

/// For a value, the first that is taken to equal it. One that is missing equals only itself.
type Leaders = FxHashMap<Value, Value>;

pub fn merge_equal_arguments(ir: &mut Ir, root: Op) {
    for function in ir.functions(root) {
        let ops = ir.walk(function);
        let flows = Flows::new(ir, &ops);
        let Some(leaders) = stable_classes(ir, &ops, &flows) else { continue };
        for input in &flows.inputs {
            if let Some(&leader) = leaders.get(input) {
                ir.replace_uses(*input, leader);
            }
        }
    }
}

fn stable_classes(ir: &Ir, ops: &[Op], flows: &Flows) -> Option<Leaders> {
    let is_number = |value| ir.ty(value).is_int_or_index() || ir.ty(value).is_float();
    let inputs = || flows.inputs.iter().copied().filter(|&input| is_number(input) && !flows.opaque.contains(&input));
    let mut classes = classify(inputs(), |input| match ir.value_def(input) {
        ValueDef::Argument(block, _) => (Some(block), None, ir.ty(input)),
        _ => (None, ir.defining_op(input), ir.ty(input)),
    });
    for _ in 0..MOST_ROUNDS {
        if classes.is_empty() {
            break;
        }
        let values = with_arithmetic(ir, ops, classes.clone());
        let finer = classify(inputs(), |input| {
            let sources = flows.sources[&input].iter();
            let received = sources.map(|slot| (slot.op, leader(&values, ir.operand(slot.op, slot.index as usize))));
            (leader(&classes, input), received.collect::<Vec<_>>())
        });
        if finer.len() == classes.len() {
            return Some(classes);
        }
        classes = finer;
    }
    None
}

fn leader(leaders: &Leaders, value: Value) -> Value {
    leaders.get(&value).copied().unwrap_or(value)
}

fn classify<Key: Eq + Hash>(values: impl Iterator<Item = Value>, key: impl Fn(Value) -> Key) -> Leaders {
    let mut firsts = FxHashMap::default();
    values.map(|value| (value, *firsts.entry(key(value)).or_insert(value))).filter(|pair| pair.0 != pair.1).collect()
}

/// Adds the results of equal arithmetic on equal operands.
fn with_arithmetic(ir: &Ir, ops: &[Op], mut leaders: Leaders) -> Leaders {
    // An attribute hashes by contents that never change.
    #[allow(clippy::mutable_key_type)]
    let mut firsts: FxHashMap<_, Op> = FxHashMap::default();
    for &op in ops {
        if Arith::of(ir, op).is_none() || !ir.has_trait(op, traits::PURE) || ir.results(op).len() != 1 {
            continue;
        }
        let operands: Vec<Value> = ir.operands(op).iter().map(|&operand| leader(&leaders, operand)).collect();
        let first = *firsts.entry((ir.def(op), operands, ir.attrs(op), ir.ty(ir.result(op)))).or_insert(op);
        if first != op {
            leaders.insert(ir.result(op), ir.result(first));
        }
    }
    leaders
}
