//! Runs programs in batches, one module for many, and shrinks the first program that breaks a property.

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::generate::{self, Family, Node};
use crate::properties::{Property, Subject};

/// The search stops after so many faults.
const MOST_FAULTS: usize = 2;
const MOST_SHRINKING_RUNS: usize = 150;

/// Returns a report for each fault.
pub fn search(family: &Family, properties: &[Property], count: usize, seed: u64) -> Vec<String> {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    key[8..][..family.name.len()].copy_from_slice(family.name.as_bytes());
    let mut runner = TestRunner::new_with_rng(Config::default(), TestRng::from_seed(RngAlgorithm::ChaCha, &key));
    let (strategy, batch_size, mut faults, mut done) =
        (generate::programs(family), if family.large { 4 } else { 25 }, Vec::new(), 0);
    while done < count && faults.len() < MOST_FAULTS {
        let mut trees: Vec<_> = (0..batch_size.min(count - done))
            .map(|_| strategy.new_tree(&mut runner).expect("no tree is rejected"))
            .collect();
        let programs: Vec<Vec<Node>> = trees.iter().map(ValueTree::current).collect();
        let mut batch = Subject::new(generate::module(family, &programs));
        let mut due = properties
            .iter()
            .copied()
            .filter(|property| properties.len() == 1 || (done / batch_size).is_multiple_of(property.period()));
        if let Some((property, fault)) = due.find_map(|property| Some((property, batch.check(property).err()?))) {
            let breaks =
                |programs: &[Vec<Node>]| Subject::new(generate::module(family, programs)).check(property).err();
            let (text, fault) = match culprit(&programs, &breaks) {
                Some((at, fault)) => shrink(family, &mut trees[at], fault, &breaks),
                None => (generate::module(family, &programs), fault),
            };
            let path = format!("{}/{}-{seed}-{done}.mlir", env!("CARGO_TARGET_TMPDIR"), family.name);
            std::fs::write(&path, text).expect("the program can be saved");
            faults.push(format!("{path} breaks {property:?}: {fault}"));
        }
        done += programs.len();
    }
    println!("{}: {done} programs, {} faults", family.name, faults.len());
    faults
}

type Breaks<'a> = &'a dyn Fn(&[Vec<Node>]) -> Option<String>;

/// A program of the batch that fails on its own, found by halving.
fn culprit(programs: &[Vec<Node>], breaks: Breaks<'_>) -> Option<(usize, String)> {
    let (mut start, mut end) = (0, programs.len());
    while end - start > 1 {
        let middle = start.midpoint(end);
        if breaks(&programs[start..middle]).is_some() { end = middle } else { start = middle }
    }
    breaks(&programs[start..end]).map(|fault| (start, fault))
}

fn shrink(
    family: &Family,
    tree: &mut impl ValueTree<Value = Vec<Node>>,
    fault: String,
    breaks: Breaks<'_>,
) -> (String, String) {
    let mut smallest = (generate::module(family, &[tree.current()]), fault);
    let (mut can_go_on, mut runs) = (tree.simplify(), 0);
    while can_go_on && runs < MOST_SHRINKING_RUNS {
        let program = [tree.current()];
        let text = generate::module(family, &program);
        // Many nodes leave no trace in the text.
        let fault = if text == smallest.0 { Some(smallest.1.clone()) } else { breaks(&program) };
        runs += usize::from(text != smallest.0);
        can_go_on = match fault {
            Some(fault) => {
                smallest = (text, fault);
                tree.simplify()
            }
            None => tree.complicate(),
        };
    }
    smallest
}
