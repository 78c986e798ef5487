//! The tables of a bytecode file.

use super::cursor::Cursor;
use super::{MAGIC, Result};

const NEWEST_VERSION: u64 = 6;
/// Of the name of a dialect or an op. A name is written out at each use.
const NAME_BYTES: usize = 256;

/// Each is the first version of the format that has this.
pub mod since {
    pub const DIALECT_VERSIONS: u64 = 1;
    pub const NESTED_SECTIONS: u64 = 2;
    pub const USE_LISTS: u64 = 3;
    pub const OPTIONAL_ARGUMENT_LOCATIONS: u64 = 4;
    pub const PROPERTIES: u64 = 5;
    pub const SPARSE_SEGMENTS: u64 = 6;
}

pub mod section {
    pub const STRINGS: u8 = 0;
    pub const DIALECTS: u8 = 1;
    pub const ENTRIES: u8 = 2;
    pub const ENTRY_SIZES: u8 = 3;
    pub const IR: u8 = 4;
    pub const RESOURCES: u8 = 5;
    pub const RESOURCE_SIZES: u8 = 6;
    pub const PROPERTIES: u8 = 8;
}

pub struct OpName {
    pub name: String,
    /// Whether the writer had a definition of the op.
    pub was_registered: bool,
}

/// An attribute or a type.
pub struct Entry<'a> {
    pub dialect: &'a str,
    pub is_binary: bool,
    pub bytes: Cursor<'a>,
}

pub struct Resource<'a> {
    pub key: &'a [u8],
    /// `None` unless it is a blob of the builtin dialect, and the file has its contents.
    pub data: Option<Cursor<'a>>,
}

#[derive(Default)]
pub struct File<'a> {
    pub length: usize,
    /// Where the bytecode starts in the input. All other offsets count from there.
    pub start: usize,
    pub version: u64,
    pub producer: &'a [u8],
    pub strings: Vec<&'a [u8]>,
    dialects: Vec<&'a str>,
    pub op_names: Vec<OpName>,
    pub attributes: Vec<Entry<'a>>,
    pub types: Vec<Entry<'a>>,
    pub properties: Vec<Cursor<'a>>,
    pub resources: Vec<Resource<'a>>,
    pub ir: Cursor<'a>,
}

impl<'a> File<'a> {
    pub fn read(mut whole: Cursor<'a>) -> Result<File<'a>> {
        let (length, start) = (whole.rest.len(), whole.offset);
        whole.offset = 0;
        whole.take(MAGIC.len() as u64)?;
        let version = whole.uint()?;
        if version > NEWEST_VERSION {
            return Err(format!("this is version {version} of MLIR bytecode, and mlirc reads up to {NEWEST_VERSION}"));
        }
        let mut file = File { length, start, version, producer: whole.until_nul()?, ..File::default() };
        let mut sections = [None; section::PROPERTIES as usize + 1];
        while !whole.is_empty() {
            let (number, contents) = whole.section()?;
            match sections.get_mut(usize::from(number)) {
                Some(slot @ None) => *slot = Some(contents),
                _ => return Err(contents.damaged("a section is unknown, or is there twice")),
            }
        }
        let needed = |number: u8| sections[usize::from(number)].ok_or_else(|| whole.damaged("a section is missing"));
        file.read_strings(needed(section::STRINGS)?)?;
        file.read_names(needed(section::DIALECTS)?)?;
        file.read_entries(needed(section::ENTRY_SIZES)?, needed(section::ENTRIES)?)?;
        if version >= since::PROPERTIES {
            file.properties = needed(section::PROPERTIES)?.list(Cursor::blob)?;
        }
        if let Ok(sizes) = needed(section::RESOURCE_SIZES) {
            file.read_resources(sizes, needed(section::RESOURCES)?)?;
        }
        file.ir = needed(section::IR)?;
        Ok(file)
    }

    /// The release of MLIR that wrote it, and whether that was still being developed.
    pub fn release(&self) -> Option<(u32, bool)> {
        let version = std::str::from_utf8(self.producer).ok()?.strip_prefix("MLIR")?;
        Some((version.split('.').next()?.parse().ok()?, version.contains("git")))
    }

    /// What the parser takes in place of a hexadecimal string.
    pub fn place_of(&self, data: Cursor) -> String {
        format!("bytes({}, {})", self.start + data.offset, data.rest.len())
    }

    /// The message for `what`, whose order differs from release to release.
    pub fn unknown_layout(&self, what: &str) -> String {
        format!(
            "the {what} are damaged, or are not in an order that mlirc knows for '{}'; write the file as text",
            String::from_utf8_lossy(&self.producer[..self.producer.len().min(100)])
        )
    }

    fn read_strings(&mut self, mut from: Cursor<'a>) -> Result {
        for length in from.list(Cursor::uint)?.into_iter().rev() {
            let text = from.take(length)?.rest;
            self.strings.push(text.strip_suffix(b"\0").unwrap_or(text));
        }
        from.end()
    }

    /// A name, with the flag that it has from that version of the format on.
    fn name(&self, from: &mut Cursor, flagged_since: u64) -> Result<(&'a str, bool)> {
        let (index, flag) = if self.version >= flagged_since { from.flagged()? } else { (from.uint()?, false) };
        let text = Some(*from.pick(&self.strings, index, "string")?).filter(|text| text.len() <= NAME_BYTES);
        let name = text.and_then(|text| std::str::from_utf8(text).ok());
        Ok((name.ok_or_else(|| from.damaged("this is no name of a dialect or an op"))?, flag))
    }

    fn read_names(&mut self, mut from: Cursor<'a>) -> Result {
        self.dialects = from.list(|from| {
            let (name, has_version) = self.name(from, since::DIALECT_VERSIONS)?;
            if has_version { from.section().map(|_| name) } else { Ok(name) }
        })?;
        if self.version >= since::OPTIONAL_ARGUMENT_LOCATIONS {
            from.uint()?;
        }
        while !from.is_empty() {
            let dialect = *from.item(&self.dialects, "dialect")?;
            let names = from.list(|from| self.name(from, since::PROPERTIES))?.into_iter();
            let qualified = |(name, was_registered)| OpName { name: format!("{dialect}.{name}"), was_registered };
            self.op_names.extend(names.map(qualified));
        }
        Ok(())
    }

    fn read_entries(&mut self, mut sizes: Cursor<'a>, mut data: Cursor<'a>) -> Result {
        let (attributes, types) = (sizes.uint()?, sizes.uint()?);
        while !sizes.is_empty() {
            let dialect = *sizes.item(&self.dialects, "dialect")?;
            for (size, is_binary) in sizes.list(Cursor::flagged)? {
                self.attributes.push(Entry { dialect, is_binary, bytes: data.take(size)? });
            }
        }
        if attributes.checked_add(types) != Some(self.attributes.len() as u64) {
            return Err(sizes.damaged("the attributes and types are miscounted"));
        }
        self.types = self.attributes.split_off(attributes as usize);
        Ok(())
    }

    fn read_resources(&mut self, mut sizes: Cursor<'a>, mut data: Cursor<'a>) -> Result {
        const BLOB: u8 = 0;
        let mut item = |sizes: &mut Cursor<'a>, is_builtin: bool| {
            let (key, size, kind) = (*sizes.item(&self.strings, "string")?, sizes.uint()?, sizes.byte()?);
            let mut contents = data.take(size)?;
            if !is_builtin || kind != BLOB || size == 0 {
                return Ok(Resource { key, data: None });
            }
            let (alignment, length) = (contents.uint()?, contents.uint()?);
            contents.align(alignment)?;
            Ok(Resource { key, data: Some(contents.take(length)?) })
        };
        // The first groups belong to tools, and no attribute refers to them.
        sizes.list(|sizes| sizes.uint().and_then(|_| sizes.list(|sizes| item(sizes, false))))?;
        while !sizes.is_empty() {
            let is_builtin = *sizes.item(&self.dialects, "dialect")? == "builtin";
            self.resources.extend(sizes.list(|sizes| item(sizes, is_builtin))?);
        }
        Ok(())
    }
}
