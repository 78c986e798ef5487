//! Every op has a test that runs it and checks what the program prints, or checks itself with StableHLO's `check` ops.

use std::collections::BTreeSet;

#[test]
fn every_op_is_in_a_test_that_runs() {
    let files = super::valid_files();
    let running = files.iter().filter(|(_, text, _)| {
        let runs = text.lines().any(|line| line.starts_with("// test:") && line.split(' ').any(|word| word == "run"));
        runs && ["// output:", "// CHECK", "check.expect_"].iter().any(|mark| text.contains(mark))
    });
    let covered: BTreeSet<&str> = running.flat_map(|(_, _, program)| program.op_names()).collect();
    let ops = super::supported_ops().into_values().flatten();
    let missing: Vec<&str> = ops.map(|def| def.name).filter(|name| !covered.contains(name)).collect();
    assert!(
        missing.is_empty(),
        "no file under tests/files runs these ops and checks the output: {}",
        missing.join(" ")
    );
}
