//! Who may import whom, and the list of passes in the docs.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use mlirc_passes::pipeline;

/// A crate may use only those before it.
const CRATES: &[&str] = &["ir", "dialects", "analysis", "transform", "kernels", "passes"];
/// These see no pass: the interpreter is their oracle, and the back end takes core IR from anywhere.
const APART: &[&str] = &["interp", "codegen"];

fn compiler() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

fn dependencies(name: &str) -> Vec<String> {
    let manifest = fs::read_to_string(compiler().join(name).join("Cargo.toml")).unwrap();
    let section = manifest.split("[dependencies]").nth(1).unwrap().split("\n[").next().unwrap();
    section.lines().filter_map(|line| Some(line.strip_prefix("mlirc-")?.split(['.', ' ']).next()?.to_owned())).collect()
}

#[test]
fn crates_depend_one_way() {
    let allowed = CRATES.iter().enumerate().map(|(at, name)| (name, &CRATES[..at]));
    for (name, allowed) in allowed.chain(APART.iter().map(|name| (name, &CRATES[..3]))) {
        for used in dependencies(name) {
            assert!(allowed.contains(&used.as_str()), "{name} may not use {used}");
        }
    }
}

/// The first segment of each path in `text` that starts at the crate's root.
fn root_names(text: &str, depth: usize) -> Vec<&str> {
    let climb = "super::".repeat(depth);
    let starts = text.match_indices("crate::").chain(text.match_indices(climb.as_str()));
    let paths = starts.map(|(at, prefix)| &text[at + prefix.len()..]);
    let named = paths.flat_map(|path| match path.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').collect(),
        None => vec![path],
    });
    named
        .filter_map(|path| path.trim_start().split(|letter: char| !letter.is_alphanumeric() && letter != '_').next())
        .collect()
}

fn assert_apart(name: &str, folders: &[&str]) {
    for folder in folders {
        assert_uses_none(name, folder, folders);
    }
}

fn assert_uses_none(name: &str, folder: &str, others: &[&str]) {
    let root = compiler().join(name).join("src");
    for path in sources(&root.join(folder)) {
        let depth = path.strip_prefix(&root).unwrap().components().count() - usize::from(path.ends_with("mod.rs"));
        for used in root_names(&fs::read_to_string(&path).unwrap(), depth) {
            assert!(used == folder || !others.contains(&used), "{} may not use {used}", path.display());
        }
    }
}

#[test]
fn folders_of_passes_do_not_use_one_another() {
    let entries = fs::read_dir(compiler().join("passes/src")).unwrap().map(|entry| entry.unwrap());
    let folders: Vec<String> =
        entries.filter(|entry| entry.path().is_dir()).map(|entry| entry.file_name().into_string().unwrap()).collect();
    assert!(folders.len() > 1);
    assert_apart("passes", &folders.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn folders_of_the_kernel_compiler_meet_only_in_structure_and_cost() {
    assert_apart("kernels", &["graph", "emit", "loops"]);
    assert_uses_none("kernels", "structure", &["graph", "emit", "loops"]);
}

#[test]
fn the_docs_list_every_pass() {
    let mut page = String::from(
        "# Passes\n\nIn the order in which they run. `--print-after NAME` shows the IR after one, and `mlirc opt --passes a,b` runs any \
         of them\nalone. This page is made from `compiler/passes/src/pipeline.rs` by `MLIRC_BLESS=1 cargo test -p mlirc-passes`.\n\n\
         | pass | from | what it does, and why there |\n| --- | --- | --- |\n",
    );
    for pass in pipeline::passes() {
        writeln!(page, "| `{}` | `-O{}` |{} |", pass.name, pass.from_level, pass.about).unwrap();
    }
    let path = compiler().join("../docs/passes.md");
    if std::env::var_os("MLIRC_BLESS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert_eq!(fs::read_to_string(path).unwrap(), page, "run this test with MLIRC_BLESS=1");
}
