//! Large constants, which bypass LLVM.
//!
//! LLVM copies and hashes the bytes of a constant several times. So it is given a marker and zeros,
//! which it writes without holding them, and the real bytes replace those in the object file.
//! The placeholder has the true size, and no pass may rely on its contents: see [`Weights::while_opaque`].

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;

use inkwell::module::{Linkage, Module};
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::TargetMachine;
use inkwell::values::AsValueRef;
use mlirc_ir::{Bytes, FxHashSet};

use crate::llvm::{Code, Val};

pub const LARGE_BYTES: usize = 64 << 10;
/// Starts a marker, which the constant's number ends.
const MAGIC: &[u8; 24] = b"\xF5\x9A\x03\xC7mlirc weights\x8E\x1B\xD2\x6F\xA4\x59\xE0";
const MARKER_BYTES: usize = MAGIC.len() + size_of::<u64>();
const WINDOW_BYTES: usize = 16 << 10;

#[derive(Default)]
pub struct Weights {
    contents: Vec<Arc<Bytes>>,
    placeholders: FxHashSet<Val>,
}

impl Weights {
    /// A constant as long as `bytes`. Its global must be marked as initialised from outside.
    pub fn placeholder(&mut self, code: &Code<'_>, bytes: Arc<Bytes>) -> Val {
        let marker = [&MAGIC[..], &(self.contents.len() as u64).to_le_bytes()].concat();
        let zeros = code.zero(code.array(code.int(8), (bytes.len() - MARKER_BYTES) as u64));
        self.contents.push(bytes);
        let placeholder = code.const_struct(&[code.const_data(code.int(8), &marker), zeros], true);
        self.placeholders.insert(placeholder);
        placeholder
    }

    /// Runs `optimize` while each placeholder's global is weak, which says that other bytes may take its place.
    /// Being initialised from outside is not enough: LLVM still splits such a global, if it is internal.
    pub fn while_opaque(
        &self,
        module: &Module<'_>,
        machine: &TargetMachine,
        optimize: impl FnOnce() -> Result<(), String>,
    ) -> Result<(), String> {
        let mut linkages = Vec::new();
        for global in module.get_globals() {
            if global.get_initializer().is_some_and(|value| self.placeholders.contains(&value.as_value_ref())) {
                linkages.push((global, global.get_linkage()));
                global.set_linkage(Linkage::WeakAny);
            }
        }
        optimize()?;
        if linkages.is_empty() {
            return Ok(());
        }
        // No pass removes or replaces a weak global, so the handles still hold.
        linkages.into_iter().for_each(|(global, linkage)| global.set_linkage(linkage));
        module.run_passes("globaldce", machine, PassBuilderOptions::create()).map_err(|error| error.to_string())
    }

    /// Overwrites each placeholder that LLVM kept.
    pub fn fill_in(&self, object: &Path) -> io::Result<()> {
        if self.contents.is_empty() {
            return Ok(());
        }
        let file = File::options().read(true).write(true).open(object)?;
        let (end, mut position, mut buffer) = (file.metadata()?.len(), 0, [0; WINDOW_BYTES]);
        while position + MARKER_BYTES as u64 <= end {
            let window = &mut buffer[..(end - position).min(WINDOW_BYTES as u64) as usize];
            file.read_exact_at(window, position)?;
            let found = memchr::memmem::find_iter(window, MAGIC).find_map(|at| {
                let number = u64::from_le_bytes(*window[at + MAGIC.len()..].first_chunk()?);
                Some((at, self.contents.get(number as usize)?))
            });
            position += match found {
                Some((at, bytes)) => file.write_all_at(bytes, position + at as u64).map(|()| at + bytes.len())?,
                None => window.len() + 1 - MARKER_BYTES,
            } as u64;
        }
        Ok(())
    }
}
