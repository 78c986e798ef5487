//! Runs each `.mlir` file under `tests/files` and `examples` as a test; see `docs/testing.md`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Output, Stdio};

use libtest_mimic::{Arguments, Failed, Trial};

fn mlir_files(folder: &Path, found: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        mlir_files(&path, found);
        found.extend(path.extension().is_some_and(|extension| extension == "mlir").then_some(path));
    }
}

fn main() -> ExitCode {
    let (root, mut files) = (Path::new(env!("CARGO_MANIFEST_DIR")), Vec::new());
    ["tests/files", "examples"].iter().for_each(|folder| mlir_files(&root.join(folder), &mut files));
    files.sort();
    let mut trials = Vec::new();
    for path in files {
        let text = String::from_utf8_lossy(&fs::read(&path).expect("a test is readable")).into_owned();
        let name = path.strip_prefix(root).unwrap_or(&path).with_extension("").display().to_string();
        for command in directives(&text, "test:").into_iter().map(String::from) {
            let (path, text) = (path.clone(), text.clone());
            let name = format!("{} [{command}]", name.trim_start_matches("tests/files/"));
            trials.push(Trial::test(name, move || run_file(&path, &text, &command)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// What follows `// name` on each line that has it, less one space.
fn directives<'a>(text: &'a str, name: &str) -> Vec<&'a str> {
    let rests = text.lines().filter_map(|line| Some(line.split_once(&format!("// {name}"))?.1));
    rests.map(|rest| rest.strip_prefix(' ').unwrap_or(rest)).collect()
}

fn run_file(path: &Path, text: &str, command: &str) -> Result<(), Failed> {
    let words: Vec<&str> = command.split_whitespace().collect();
    let (settings, words) = words.split_at(words.iter().take_while(|word| word.contains('=')).count());
    let has_level = words.iter().any(|word| word.starts_with("-O") || *word == "--interpret");
    let levels: &[&[&str]] = if words[0] == "run" && !has_level { &[&["-O0"], &["-O2"]] } else { &[&[]] };
    for level in levels {
        let done = Command::new(env!("CARGO_BIN_EXE_mlirc"))
            .current_dir(path.parent().ok_or("no folder")?)
            .envs(settings.iter().filter_map(|setting| setting.split_once('=')))
            .arg(words[0])
            .arg(path.file_name().ok_or("no name")?)
            .args(&words[1..])
            .args(*level)
            .args(if words[0] == "build" { &["-o", "-"][..] } else { &[] })
            .stdin(Stdio::null())
            .output()?;
        judge(path, text, &done).map_err(|complaint| {
            format!("{} {complaint}\n{}", level.join(""), String::from_utf8_lossy(&done.stderr))
        })?;
    }
    Ok(())
}

fn judge(path: &Path, text: &str, done: &Output) -> Result<(), String> {
    let (stdout, stderr) = (String::from_utf8_lossy(&done.stdout), String::from_utf8_lossy(&done.stderr));
    let expected = expected_diagnostics(text);
    let fails = expected.iter().any(|(_, severity, _)| *severity == "error");
    let status = directives(text, "exit:")
        .first()
        .map_or(Ok(fails.into()), |status| status.parse())
        .map_err(|_| "has a bad `exit:`")?;
    if done.status.code() != Some(status) {
        return Err(format!("ended with {}, not status {status}", done.status));
    }

    let prefix = format!("{}:", path.file_name().unwrap_or_default().display());
    let located: Vec<&str> = stderr.lines().filter_map(|line| line.strip_prefix(&prefix)).collect();
    let matches = |found: &str, (line, severity, words): &(usize, &str, &str)| {
        found.starts_with(&format!("{line}:")) && found.contains(&format!(" {severity}: ")) && found.contains(words)
    };
    if let Some((line, severity, words)) =
        expected.iter().find(|wanted| !located.iter().any(|found| matches(found, wanted)))
    {
        return Err(format!("gave no {severity} at line {line} with {words:?}"));
    }
    let is_surprise =
        |found: &&&str| fails && found.contains(" error: ") && !expected.iter().any(|wanted| matches(found, wanted));
    if let Some(found) = located.iter().find(is_surprise) {
        return Err(format!("gave the unexpected {found}"));
    }
    if let Some(words) = directives(text, "stderr:").iter().find(|words| !stderr.contains(*words)) {
        return Err(format!("did not say {words:?}"));
    }

    let printed: Vec<&str> = stdout.lines().map(str::trim_end).collect();
    let wanted: Vec<&str> = directives(text, "output:").into_iter().map(str::trim_end).collect();
    if !wanted.is_empty() && printed != wanted {
        return Err(format!("printed\n{stdout}instead of\n{}", wanted.join("\n")));
    }
    if text.contains("// CHECK") { file_check(path, &done.stdout) } else { Ok(()) }
}

/// The line, the severity and the words of each `// expected-error @+1 {{words}}`.
fn expected_diagnostics(text: &str) -> Vec<(usize, &str, &str)> {
    let parse = |(line, number): (_, usize)| {
        let (head, words) = str::split_once(line, "// expected-")?.1.split_once("{{")?;
        let (severity, offset) = head.split_once('@').unwrap_or((head, "0"));
        Some((number.checked_add_signed(offset.trim().parse().ok()?)?, severity.trim(), words.rsplit_once("}}")?.0))
    };
    text.lines().zip(1..).filter_map(parse).collect()
}

fn file_check(path: &Path, output: &[u8]) -> Result<(), String> {
    let mut command = Command::new(Path::new(mlirc_codegen::LLVM_TOOLS).join("FileCheck"));
    command.arg(path).stdin(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|error| format!("cannot run FileCheck: {error}"))?;
    _ = child.stdin.take().map(|mut stdin| stdin.write_all(output));
    let done = child.wait_with_output().map_err(|error| error.to_string())?;
    if done.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&done.stderr).into_owned()) }
}
