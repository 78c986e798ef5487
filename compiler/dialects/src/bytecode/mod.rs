//! Reads MLIR bytecode by writing it out in the generic form, which the parser then holds to all its rules and
//! limits, and which messages can quote. Large constants are not written out: the text says where they lie.

mod affine;
mod cursor;
mod entries;
mod exported;
mod llvm;
mod print;
mod properties;
mod sections;
mod stablehlo;
mod tree;
mod vhlo;

use cursor::Cursor;
use mlirc_ir::Registry;

/// What is wrong with the file.
type Result<T = ()> = std::result::Result<T, String>;

/// An op's name, and each of its properties and other attributes as `name = value`.
struct Head {
    name: String,
    properties: Vec<String>,
    attributes: Vec<String>,
}

const MAGIC: &[u8] = b"ML\xEFR";

pub fn is_bytecode(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || exported::read(bytes).is_some()
}

/// The text to give to [`crate::parse_with_data`], along with `bytes`.
pub fn to_text(bytes: &[u8]) -> Result<String> {
    let registry: &Registry = crate::standard_registry();
    let exported = if bytes.starts_with(MAGIC) { None } else { exported::read(bytes) };
    let cpu_index = exported.as_ref().and_then(|exported| exported.platforms.iter().position(|&name| name == b"cpu"));
    let file = sections::File::read(exported.map_or(Cursor { rest: bytes, offset: 0 }, |exported| exported.bytecode))?;
    print::print(&file, &tree::read(&file)?, registry, cpu_index)
}
