//! The `mlirc` command with real files and real tools. `make test` installs those that are missing.

mod advice;
mod arrays;
mod command;
mod cross;
mod debugging;
mod docs;
mod embedding;
mod front_ends;
mod jax;
mod leaks;
mod linking;
mod runtime;
mod sanitizers;
mod streaming;
mod variants;
mod vector_units;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

const MLIRC: &str = env!("CARGO_BIN_EXE_mlirc");

/// A fresh folder in which commands run, with a copy of each file of `tests/tools/inputs`.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tools/inputs")).unwrap().flatten() {
            fs::copy(entry.path(), folder.0.path().join(entry.file_name())).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// A shell command, in which `mlirc` is the compiler under test.
    fn shell(&self, line: &str) -> Command {
        let own = Path::new(MLIRC).parent().unwrap().display();
        let mut command = Command::new("sh");
        command.args(["-c", line]).current_dir(self.0.path()).env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
        command.env("PATH", format!("{own}:{}", std::env::var("PATH").unwrap()));
        command
    }

    fn ends_with(&self, status: i32, line: &str) -> [String; 2] {
        let Output { status: found, stdout, stderr } = self.shell(line).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert_eq!(found.code(), Some(status), "{line}\n{stdout}{stderr}");
        [stdout, stderr]
    }

    /// The output of a command that must succeed.
    fn run(&self, line: &str) -> String {
        let [stdout, _] = self.ends_with(0, line);
        stdout
    }

    /// The command must exit with 1 and say each of `phrases`.
    fn refuses(&self, line: &str, phrases: &[&str]) {
        assert_mentions(&self.ends_with(1, line)[1], phrases);
    }
}

#[track_caller]
fn assert_mentions(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text:.2000}");
    }
}

/// An `.npy` file of version `major`.
fn npy(major: u8, dtype: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!(
        "{{'descr': '{dtype}', 'fortran_order': {}, 'shape': {shape}, }}\n",
        if fortran { "True" } else { "False" }
    );
    let length = (header.len() as u32).to_le_bytes();
    [b"\x93NUMPY", &[major, 0][..], &length[..if major == 1 { 2 } else { 4 }], header.as_bytes(), data].concat()
}

fn f32_bytes(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// Runs a build of `everything.mlir` on an input file and checks all that it prints.
fn check_everything(folder: &Folder, program: &str) {
    folder.write("rows.npy", npy(1, "<f4", false, "(2, 3)", &f32_bytes(&[10.0, 20.0, 30.0, 40.0, 50.0, 60.0])));
    let printed = folder.run(&format!("{program} --input 1.0625 --input rows.npy"));
    let rows = "tensor<2x3xf32>\n[[11.000000, 22.000000, 33.000000],\n [44.000000, 55.000000, 66.000000]]\n";
    assert_eq!(printed, format!("42\n1.12891\n1.125\n3.54167e+29\n225.781\n-7\n{rows}"));
}
