//! Holds a WebAssembly module without WASI to its promise of no imports.

use std::path::Path;

use wasmparser::{Parser, Payload};

use crate::Error;

pub(super) const NO_SYSTEM: &str =
    "a module without WASI cannot print or call a system; return the values, or build for wasm32-wasi";

pub(super) fn refuse_system_calls(module: &Path) -> Result<(), Error> {
    let bytes = std::fs::read(module).map_err(|reason| Error::io("read", module, reason))?;
    let sections = Parser::new(0).parse_all(&bytes).flatten();
    let lists =
        sections.filter_map(|section| if let Payload::ImportSection(list) = section { Some(list) } else { None });
    let mut imports = lists.flatten().flatten();
    match imports.find(|import| import.module.starts_with("wasi")) {
        Some(import) => {
            Err(Error::new(format!("cannot link: the program needs WASI's '{}'", import.name)).help(NO_SYSTEM))
        }
        None => Ok(()),
    }
}
