//! Holds the attributes of our ops against upstream's, as TableGen lists them in the headers that it makes of the
//! `.td` files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use mlirc_dialects::attributes::treatment;

/// Upstream holds these as properties that are not attributes, so the headers do not list them.
const PLAIN_PROPERTIES: &[&str] = &["disjoint", "overflowFlags", "noWrapFlags"];
/// Of releases after 22.
const LATER: &[&str] = &["roundingmode", "unsignedCmp"];

fn headers_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| if path.is_dir() { headers_in(&path) } else { vec![path] });
    files.filter(|path| path.to_string_lossy().ends_with(".h.inc")).collect()
}

/// The names of each op's attributes.
fn upstream_ops() -> BTreeMap<String, Vec<String>> {
    let output = Command::new("llvm-config-22").arg("--includedir").output().expect("llvm-config-22 is installed");
    let folder = Path::new(String::from_utf8(output.stdout).unwrap().trim()).join("mlir");
    let dialects = "Affine Arith Async Bufferization Complex ControlFlow Func Index Linalg LLVMIR Math MemRef MLProgram \
        OpenMP SCF Shape Tensor Tosa UB Vector";
    let is_of_a_gpu =
        |path: &PathBuf| ["NVVM", "ROCDL", "XeVM"].iter().any(|name| path.to_string_lossy().contains(name));
    let headers = dialects.split(' ').flat_map(|dialect| headers_in(&folder.join("Dialect").join(dialect)));
    let mut ops = BTreeMap::new();
    for header in headers.filter(|path| !is_of_a_gpu(path)) {
        for class in std::fs::read_to_string(header).unwrap().split("getAttributeNames() {").skip(1) {
            let Some((_, rest)) = class.split_once("getOperationName() {") else { continue };
            let list = class.split_once("return ").unwrap().0;
            let names = list.split('"').skip(1).step_by(2).map(str::to_owned).collect();
            ops.insert(rest.split('"').nth(1).unwrap().to_owned(), names);
        }
    }
    ops
}

#[test]
fn the_tables_and_upstream_name_the_same_attributes() {
    let (upstream, mut compared, mut faults) = (upstream_ops(), 0, Vec::new());
    for def in super::supported_ops().into_values().flatten() {
        let Some(theirs) = upstream.get(def.name) else { continue };
        compared += 1;
        for name in theirs.iter().filter(|name| treatment(def, name).is_none()) {
            faults.push(format!("{}: '{name}' is not honoured, a hint or refused", def.name));
        }
        for name in def.attrs.iter().map(|attr| attr.name) {
            if !theirs.iter().any(|their| their == name) && !PLAIN_PROPERTIES.contains(&name) && !LATER.contains(&name)
            {
                faults.push(format!("{}: upstream has no '{name}'", def.name));
            }
        }
    }
    assert!(compared > 500, "only {compared} ops were found in upstream's headers");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
