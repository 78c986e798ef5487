//! Reads MLIR bytecode by writing it out in the generic form, which the parser then holds to all its rules and
//! limits, and which messages can quote. Large constants are not written out: the text says where they lie.

mod affine;
mod cursor;
mod entries;
mod llvm;
mod print;
mod properties;
mod sections;
mod tree;

use mlirc_ir::Registry;

/// What is wrong with the file.
type Result<T = ()> = std::result::Result<T, String>;

const MAGIC: &[u8] = b"ML\xEFR";

pub fn is_bytecode(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// The text to give to [`crate::parse_with_data`], along with `bytes`.
pub fn to_text(bytes: &[u8]) -> Result<String> {
    let registry: &Registry = crate::standard_registry();
    let file = sections::File::read(bytes)?;
    print::print(&file, &tree::read(&file)?, registry)
}
