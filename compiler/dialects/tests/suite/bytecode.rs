//! The bytecode that `mlir-opt` 22 writes is the same program as the text that it writes.

use std::io::Write;
use std::process::{Command, Stdio};

use mlirc_dialects::bytecode;
use mlirc_ir::Bytes;

use super::{Program, project_path, valid_files};

const VERSIONS: usize = 7;

/// `None` if `mlir-opt` refuses the text.
fn upstream(text: &str, flags: &[&str]) -> Option<Vec<u8>> {
    let mut command = Command::new("mlir-opt-22");
    command.args(flags).args(["--allow-unregistered-dialect", "--mlir-disable-threading"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    Some(child.wait_with_output().unwrap()).filter(|output| output.status.success()).map(|output| output.stdout)
}

fn encode(text: &str, version: usize) -> Option<Vec<u8>> {
    upstream(text, &["--emit-bytecode", &format!("--emit-bytecode-version={version}")])
}

fn decode(bytes: &[u8]) -> Result<Program, String> {
    let part = |range| bytes.get(range).map(Bytes::copy_from_slice);
    Program::read_with_data(bytecode::to_text(bytes)?.as_bytes(), Some(&part))
}

fn assert_same(name: &str, text: &[u8], bytes: &[u8]) {
    let [from_text, from_bytes] = [Program::read(text), decode(bytes)]
        .map(|read| read.unwrap_or_else(|error| panic!("{name}: {error}")).print(true));
    assert_eq!(from_text.lines().zip(from_bytes.lines()).find(|(text, bytes)| text != bytes), None, "{name}");
    assert_eq!(from_text.len(), from_bytes.len(), "{name}");
}

fn every_kind() -> String {
    std::fs::read_to_string(project_path("compiler/dialects/tests/suite/builtin.mlir")).unwrap()
}

#[test]
fn every_test_file_is_the_same_from_bytecode() {
    let mut compared = 0;
    for (name, text, _) in valid_files() {
        let Some(printed) = upstream(&text, &["--mlir-print-op-generic"]) else { continue };
        // The numbers of `distinct` attributes are arbitrary, and a `sparse` one may print as what no one can read.
        if !text.contains("distinct[") && Program::read(&printed).is_ok() {
            assert_same(&name, &printed, &encode(&text, VERSIONS - 1).unwrap());
            compared += 1;
        }
    }
    assert!(compared > 150, "only {compared} files were compared");
}

#[test]
fn every_kind_of_attribute_and_type_is_read_in_every_version() {
    let text = every_kind();
    let printed = upstream(&text, &["--mlir-print-op-generic"]).unwrap();
    for version in 0..VERSIONS {
        assert_same(&format!("version {version}"), &printed, &encode(&text, version).unwrap());
    }
}

#[test]
fn damage_is_an_error_or_another_program() {
    let bytes = encode(&every_kind(), VERSIONS - 1).unwrap();
    for at in 4..bytes.len() {
        assert!(decode(&bytes[..at]).is_err(), "the first {at} bytes are accepted");
        let mut damaged = bytes.clone();
        damaged[at] ^= 1 << (at % 8);
        _ = decode(&damaged);
    }
}
