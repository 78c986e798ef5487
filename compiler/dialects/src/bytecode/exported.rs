//! What JAX's `Exported.serialize()` writes: a FlatBuffer with no magic number, whose root table holds the bytecode.

use super::MAGIC;
use super::cursor::Cursor;

/// The numbers of the table's fields.
const PLATFORMS: usize = 9;
const MODULE: usize = 13;
const MOST_PLATFORMS: usize = 16;

pub struct Exported<'a> {
    pub bytecode: Cursor<'a>,
    /// In the order that the module's platform index counts them.
    pub platforms: Vec<&'a [u8]>,
}

struct Buffer<'a>(&'a [u8]);

impl<'a> Buffer<'a> {
    fn bytes<const N: usize>(&self, at: usize) -> Option<[u8; N]> {
        self.0.get(at..)?.first_chunk().copied()
    }

    fn length(&self, at: usize) -> Option<usize> {
        usize::try_from(u32::from_le_bytes(self.bytes(at)?)).ok()
    }

    /// Where the offset at `at` leads.
    fn follow(&self, at: usize) -> Option<usize> {
        at.checked_add(self.length(at)?)
    }

    /// Where the vector in that field of the root table starts.
    fn vector(&self, field: usize) -> Option<usize> {
        let table = self.follow(0)?;
        let vtable =
            table.checked_add_signed(isize::try_from(i32::from_le_bytes(self.bytes(table)?)).ok()?.checked_neg()?)?;
        let entry = |at: usize| Some(usize::from(u16::from_le_bytes(self.bytes(vtable.checked_add(at)?)?)));
        let slot = 4 + 2 * field;
        let offset = entry(slot).filter(|&offset| offset != 0 && entry(0) > Some(slot))?;
        self.follow(table + offset)
    }

    /// Less than the whole, if the file is cut short.
    fn string(&self, at: usize) -> Option<Cursor<'a>> {
        let (length, rest) = (self.length(at)?, &self.0[at + 4..]);
        Some(Cursor { rest: &rest[..length.min(rest.len())], offset: at + 4 })
    }
}

/// `None` if `bytes` are anything else.
pub fn read(bytes: &[u8]) -> Option<Exported<'_>> {
    let buffer = Buffer(bytes);
    let bytecode = buffer.string(buffer.vector(MODULE)?).filter(|module| module.rest.starts_with(MAGIC))?;
    let names = || -> Option<Vec<_>> {
        let list = buffer.vector(PLATFORMS)?;
        let name = |at: usize| Some(buffer.string(buffer.follow(list + 4 + 4 * at)?)?.rest);
        (0..buffer.length(list).filter(|&count| count <= MOST_PLATFORMS)?).map(name).collect()
    };
    Some(Exported { bytecode, platforms: names().unwrap_or_default() })
}
