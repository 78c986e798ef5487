//! Programs on real floats keep the floating-point contract, however they are compiled.

mod attention;
mod contract;
mod functions;
mod program;

use program::Program;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::properties::{Property, Subject, has_avx2};
use crate::{is_wanted, program_count, seed};

const QUICK_PROGRAMS: usize = 25;
/// Of a soak, in thousandths.
const SHARE: u64 = 62;
const BATCH: usize = 25;

/// The flags, and what runs the program.
type Way = (&'static [&'static str], &'static [&'static str]);

const NATIVE: Way = (&["-O3", "--cpu", "native"], &[]);
const AVX2: Way = (&["--cpu", "x86-64-v3"], &[]);
/// Each batch takes one of these in turn, besides [`NATIVE`].
const OTHERS: &[Way] = &[
    (&["--target", "armv7-unknown-linux-gnueabihf"], &["qemu-arm", "-L", "/usr/arm-linux-gnueabihf"]),
    (&[], &[]),
    AVX2,
    (&["--target", "aarch64-unknown-linux-gnu"], &["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]),
    (&["-O0"], &[]),
];

fn runner() -> TestRunner {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed().to_le_bytes());
    TestRunner::new_with_rng(Config::default(), TestRng::from_seed(RngAlgorithm::ChaCha, &key))
}

#[test]
fn real_floats() {
    let count = program_count(QUICK_PROGRAMS, SHARE);
    let (mut runner, seed) = (runner(), seed());
    let strategy = program::programs();
    let others = OTHERS.iter().filter(|&&way| way != AVX2 || has_avx2()).cycle();
    for (done, &other) in (0..count).step_by(BATCH).zip(others) {
        let mut generate = |_| strategy.new_tree(&mut runner).expect("no program is rejected").current();
        let programs: Vec<Program> = (done..count.min(done + BATCH)).map(&mut generate).collect();
        for way in [NATIVE].into_iter().chain(is_wanted(Property::Variants).then_some(other)) {
            if let Err((culprits, fault)) = check(&programs, way) {
                let path = format!("{}/real_floats-{seed}-{done}.mlir", env!("CARGO_TARGET_TMPDIR"));
                std::fs::write(&path, program::module(culprits)).expect("the program can be saved");
                panic!("{path} breaks the contract with {:?}: {fault}", way.0);
            }
        }
    }
    println!("real_floats: {count} programs, 0 faults");
}

/// An error names the programs that may be at fault.
fn check(programs: &[Program], (flags, launcher): Way) -> Result<(), (&[Program], String)> {
    let subject = Subject::new(program::module(programs));
    let output = subject.built_output(flags, launcher, 2).map_err(|error| (programs, error))?;
    let mut numbers = output.lines().map(|line| line.parse::<i64>().ok().map(|bits| f64::from_bits(bits as u64)));
    for program in programs {
        for (line, (ending, allowed)) in contract::allowed(program).into_iter().enumerate() {
            let found = numbers.next().flatten();
            if !found.is_some_and(|found| allowed.admits(found)) {
                let fault = format!("line {} ({ending:?}) is {found:?}, and should be {allowed:?}", line + 1);
                return Err((std::slice::from_ref(program), fault));
            }
        }
    }
    Ok(())
}
