//! What we print, both we and `mlir-opt` 22 read back, and we read what it prints in turn.

use std::io::Write;
use std::process::{Command, Stdio};

use super::{Program, valid_files};

/// Prefixes of what MLIR 22 lacks, or has only in a narrower form.
const BEYOND_UPSTREAM: &[&str] =
    &["eh.", "mlirc.", "tm_tensor.", "stablehlo.", "chlo.", "check.", "sdy.", "arith.subui_extended"];
/// A file that is valid only for a later release, or only for us, says so with these words.
const OPT_OUT: &str = "not valid in MLIR 22";
const SEPARATOR: &str = "// -----\n";

#[test]
fn both_forms_read_back_as_the_same_program() {
    for (name, _, program) in valid_files() {
        for generic in [false, true] {
            let again =
                Program::read(program.print(generic).as_bytes()).unwrap_or_else(|error| panic!("{name}: {error}"));
            let (before, after) = (program.print(generic), again.print(generic));
            assert_eq!(before.lines().zip(after.lines()).find(|(before, after)| before != after), None, "{name}");
            assert!(again.op_names().eq(program.op_names()), "{name}");
        }
    }
}

/// Runs all the texts through one process. `None` if `mlir-opt` is not installed.
fn upstream(texts: &[String], generic: bool) -> Option<Vec<String>> {
    let mut command = Command::new("mlir-opt-22");
    command.arg("--split-input-file").args(generic.then_some("--mlir-print-op-generic"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().ok()?;
    child.stdin.take()?.write_all(texts.join(SEPARATOR).as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let printed: Vec<String> = String::from_utf8_lossy(&output.stdout).split(SEPARATOR).map(str::to_owned).collect();
    let refused: Vec<_> = texts
        .iter()
        .zip(&printed)
        .filter(|pair| pair.1.trim().is_empty())
        .filter_map(|pair| pair.0.lines().next())
        .collect();
    assert!(output.status.success(), "mlir-opt refuses {refused:#?}\n{}", String::from_utf8_lossy(&output.stderr));
    Some(printed)
}

#[test]
fn mlir_opt_reads_both_forms_and_we_read_its_answer() {
    let is_foreign = |text: &str| {
        BEYOND_UPSTREAM.iter().any(|prefix| ["\"", "!"].iter().any(|sigil| text.contains(&format!("{sigil}{prefix}"))))
    };
    let packs_buffers = |Program { ir, root }: &Program| {
        ir.walk(*root).into_iter().any(|op| ir.name(op).ends_with("pack") && ir.results(op).is_empty())
    };
    let mut files = valid_files();
    files.retain(|(_, text, program)| {
        !text.contains(OPT_OUT) && !is_foreign(&program.print(true)) && !packs_buffers(program)
    });
    for generic in [false, true] {
        let texts: Vec<String> =
            files.iter().map(|(name, _, program)| format!("// {name}\n{}", program.print(generic))).collect();
        let Some(answers) = upstream(&texts, generic) else {
            assert!(std::env::var_os("CI").is_none(), "mlir-opt-22 is not installed");
            return eprintln!("skipped: mlir-opt-22 is not installed");
        };
        assert_eq!(answers.len(), files.len());
        for ((name, _, program), answer) in files.iter().zip(answers) {
            let again = Program::read(answer.as_bytes()).unwrap_or_else(|error| panic!("{name}: {error}\n{answer}"));
            // Upstream builds the bodies of named linalg ops in its own way.
            let outside_linalg = |program: &Program| -> Vec<&str> {
                let is_outside =
                    |&op: &_| program.ir.ancestors(op).all(|outer| program.ir.def(outer).dialect() != "linalg");
                program.ir.walk(program.root).into_iter().filter(is_outside).map(|op| program.ir.name(op)).collect()
            };
            assert_eq!(outside_linalg(&again), outside_linalg(program), "{name}");
        }
    }
}
