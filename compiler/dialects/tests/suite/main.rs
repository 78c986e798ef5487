//! Tests that hold the op tables against the project's test files, its reference page and upstream MLIR.

mod bytecode;
mod coverage;
mod reference;
mod round_trip;
mod upstream_attributes;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mlirc_ir::{Ir, Op, OpDef};

/// Ops that only passes make, beside those of the `mlirc` dialect.
const INTERNAL: &[&str] = &[
    "async.launch",
    "async.spawn",
    "async.join",
    "async.bind",
    "async.retain",
    "async.release",
    "eh.message",
    "eh.fail",
    "eh.make",
    "eh.propagate",
    "eh.is_set",
    "eh.unwind",
    "memref.compare_exchange",
    "omp.team",
    "omp.deferred",
];
/// Ops that verify, but that no program may hold when it is compiled.
const REFUSED: &[&str] = &["shape.function_library", "tosa.custom"];

/// The ops that a user can write and compile, by dialect.
fn supported_ops() -> BTreeMap<&'static str, Vec<&'static OpDef>> {
    let mut ops = BTreeMap::<_, Vec<_>>::new();
    for &def in mlirc_dialects::registry().dialects().iter().flat_map(|dialect| &dialect.ops) {
        if def.dialect() != "mlirc" && !INTERNAL.contains(&def.name) && !REFUSED.contains(&def.name) {
            ops.entry(def.dialect()).or_default().push(def);
        }
    }
    ops
}

fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(relative)
}

fn mlir_files_in(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<PathBuf> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    let files = entries.into_iter().flat_map(|path| if path.is_dir() { mlir_files_in(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "mlir")).collect()
}

struct Program {
    ir: Ir,
    root: Op,
}

impl Program {
    /// Parses and verifies.
    fn read(text: &[u8]) -> Result<Program, String> {
        Program::read_with_data(text, None)
    }

    fn read_with_data(text: &[u8], data: Option<mlirc_ir::Data<'_>>) -> Result<Program, String> {
        let mut ir = Ir::new();
        let root = mlirc_dialects::parse_with_data(&mut ir, 0, text, data, false).map_err(|error| error.message)?;
        mlirc_ir::verify(&ir, root).map_err(|errors| errors[0].message.clone())?;
        Ok(Program { ir, root })
    }

    fn print(&self, generic: bool) -> String {
        mlirc_ir::print(&self.ir, self.root, mlirc_ir::PrintOptions { generic })
    }

    fn op_names(&self) -> impl Iterator<Item = &'static str> {
        self.ir.walk(self.root).into_iter().map(|op| self.ir.name(op))
    }
}

/// The name, text and program of each test file and example that is valid.
fn valid_files() -> Vec<(String, String, Program)> {
    let paths = ["tests/files", "examples"].into_iter().flat_map(|folder| mlir_files_in(&project_path(folder)));
    let read = |path: PathBuf| {
        let (name, text) =
            (path.strip_prefix(project_path("")).ok()?.display().to_string(), std::fs::read_to_string(&path).ok()?);
        Program::read(text.as_bytes()).ok().map(|program| (name, text, program))
    };
    paths.filter_map(read).collect()
}
