//! Generated StableHLO computes what the specification's formulas give, element by element.
//!
//! The generator works out each value as it writes the op, with no code of the compiler's, and the program checks its
//! results against those. All values are small whole numbers, so sums are exact in any order.

mod array;
mod control;
mod indexing;
mod layout;
mod reductions;
mod writer;

use writer::{Step, Writer};

use crate::properties::{Property, Subject, VALGRIND, has_avx2};
use crate::{is_wanted, program_count, seed};

const QUICK_PROGRAMS: usize = 25;
/// Of a soak, in thousandths.
const SHARE: u64 = 80;
const BATCH: usize = 25;

const STEPS: &[Step] = &[
    layout::elementwise,
    layout::select,
    layout::iota,
    layout::transpose,
    layout::reverse,
    layout::reshape,
    layout::broadcast,
    layout::slice,
    layout::pad,
    layout::concatenate,
    layout::roll,
    indexing::dynamic_slice,
    indexing::dynamic_update_slice,
    indexing::gather,
    indexing::scatter,
    reductions::reduce,
    reductions::argmax,
    reductions::reduce_window,
    reductions::select_and_scatter,
    reductions::dot_general,
    reductions::convolution,
    control::sort,
    control::scan,
    control::repeat,
    control::repeat,
    control::repeat,
    control::case,
];

/// The flags, and what runs the program.
type Way = (&'static [&'static str], &'static [&'static str]);

const NATIVE: Way = (&["-O3", "--cpu", "native"], &[]);
const AVX2: Way = (&["--cpu", "x86-64-v3"], &[]);
/// Each batch takes one of these in turn, besides [`NATIVE`].
const OTHERS: &[Way] = &[
    (&["-O0", "--checks"], &[]),
    (&[], VALGRIND),
    AVX2,
    (&["--target", "armv7-unknown-linux-gnueabihf"], &["qemu-arm", "-L", "/usr/arm-linux-gnueabihf"]),
];

#[test]
fn stablehlo() {
    let count = program_count(QUICK_PROGRAMS, SHARE);
    let seed = seed();
    let others = OTHERS.iter().filter(|&&way| way != AVX2 || has_avx2()).cycle();
    let mut faults = Vec::new();
    for (done, &other) in (0..count).step_by(BATCH).zip(others) {
        let numbers = done..count.min(done + BATCH);
        let programs: Vec<String> = numbers.map(|number| Writer::new(seed, number).program(STEPS)).collect();
        for way in [NATIVE].into_iter().chain(is_wanted(Property::Variants).then_some(other)) {
            let Err(fault) = run(&programs, way) else { continue };
            let alone = programs.chunks(1).find_map(|program| run(program, way).err().map(|fault| (program, fault)));
            let (culprits, fault) = alone.unwrap_or((&programs, fault));
            let path = format!("{}/stablehlo-{seed}-{done}.mlir", env!("CARGO_TARGET_TMPDIR"));
            std::fs::write(&path, module(culprits)).expect("the program can be saved");
            faults.push(format!("{path} fails with {:?}: {fault}", way.0));
            break;
        }
    }
    println!("stablehlo: {count} programs, {} faults", faults.len());
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn run(programs: &[String], (flags, launcher): Way) -> Result<(), String> {
    let output = Subject::new(module(programs)).built_output(flags, launcher, 2)?;
    if output == "done\n" { Ok(()) } else { Err(format!("it printed {output:?}")) }
}

/// Each program gets a true that the compiler cannot know, to hide its inputs behind.
fn module(programs: &[String]) -> String {
    let (mut functions, mut calls) = (String::new(), String::new());
    for (number, body) in programs.iter().enumerate() {
        functions += &format!("func.func @program{number}(%unknown: tensor<i1>) {{\n{body}  return\n}}\n");
        calls += &format!("  call @program{number}(%unknown) : (tensor<i1>) -> ()\n");
    }
    format!(
        "{functions}func.func private @getpid() -> i32
func.func @main() {{
  %process = call @getpid() : () -> i32
  %zero = arith.constant 0 : i32
  %true = arith.cmpi sgt, %process, %zero : i32
  %unknown = tensor.from_elements %true : tensor<i1>
{calls}  vector.print str \"done\\n\"
  return
}}
"
    )
}
