//! `--emit js`: a JavaScript module that loads a WebAssembly module without WASI, and calls its functions.

use mlirc_codegen::Machine;

use crate::output::default_output;
use crate::program::Program;
use crate::{Emit, Error, Options, signatures};

pub fn loader(program: &Program<'_>, machine: &Machine) -> Result<String, Error> {
    if !machine.is_web() || program.options.arena {
        return Err(Error::new("--emit js is for --target wasm32-unknown-unknown, without --arena"));
    }
    let module = default_output(&Options { emit: Emit::Shared, ..program.options.clone() }, machine);
    let address = format!("`./${{encodeURIComponent({})}}`", serde_json::Value::from(module.to_string_lossy()));
    let (head, rest) =
        include_str!("loader.mjs").split_once("\"@FUNCTIONS@\"").expect("the template has a place for them");
    Ok([&head.replace("\"@MODULE@\"", &address), &signatures::describe(program, &machine.target), rest].concat())
}
