//! The ops of a bytecode file. They are read before they are printed, since a use may precede the value's type.

use std::ops::Range;

use mlirc_ir::limits;

use super::Result;
use super::cursor::Cursor;
use super::sections::{File, OpName, section, since};

/// The bits that say which parts an op has.
mod has {
    pub const ATTRIBUTES: u8 = 0x01;
    pub const RESULTS: u8 = 0x02;
    pub const OPERANDS: u8 = 0x04;
    pub const SUCCESSORS: u8 = 0x08;
    pub const REGIONS: u8 = 0x10;
    pub const USE_LISTS: u8 = 0x20;
    pub const PROPERTIES: u8 = 0x40;
}

/// Values are numbered through the whole file. Attributes and types are indices into the file's tables.
pub struct Op<'a> {
    pub name: &'a OpName,
    pub location: u64,
    pub attributes: Option<u64>,
    pub properties: Option<Cursor<'a>>,
    pub results: Range<usize>,
    pub operands: Vec<usize>,
    pub successors: Vec<u64>,
    pub regions: Vec<Vec<Block<'a>>>,
}

pub struct Block<'a> {
    pub arguments: Range<usize>,
    pub ops: Vec<Op<'a>>,
}

pub struct Tree<'a> {
    pub top: Block<'a>,
    pub value_types: Vec<u64>,
}

pub fn read<'a>(file: &'a File<'a>) -> Result<Tree<'a>> {
    let mut reader = Reader { file, value_types: Vec::new(), visible: Vec::new(), depth: 0 };
    let mut from = file.ir;
    let top = reader.block(&mut from, &mut (0..0))?;
    from.end().map(|()| Tree { top, value_types: reader.value_types })
}

struct Reader<'a> {
    file: &'a File<'a>,
    value_types: Vec<u64>,
    /// The values that operands can name: those of the open regions, from the nearest isolated one.
    visible: Vec<usize>,
    depth: u32,
}

impl<'a> Reader<'a> {
    fn region(&mut self, from: &mut Cursor<'a>) -> Result<Vec<Block<'a>>> {
        let blocks = from.uint()?;
        if blocks == 0 {
            return Ok(Vec::new());
        }
        // Each value takes a byte for its type.
        let (count, first, outer) = (from.uint()?, self.value_types.len(), self.visible.len());
        if count > (self.file.ir.rest.len() - first) as u64 {
            return Err(from.damaged("a region counts more values than it can hold"));
        }
        let mut undefined = first..first + count as usize;
        self.value_types.resize(undefined.end, 0);
        self.visible.extend(undefined.clone());
        let blocks = from.repeat(blocks, |from| self.block(from, &mut undefined))?;
        self.visible.truncate(outer);
        if undefined.is_empty() { Ok(blocks) } else { Err(from.damaged("a region has fewer values than it counts")) }
    }

    fn define(&mut self, from: &Cursor, undefined: &mut Range<usize>, types: &[u64]) -> Result<Range<usize>> {
        if types.len() > undefined.len() {
            return Err(from.damaged("a region has more values than it counts"));
        }
        let values = undefined.start..undefined.start + types.len();
        self.value_types[values.clone()].copy_from_slice(types);
        undefined.start = values.end;
        Ok(values)
    }

    fn argument_type(&self, from: &mut Cursor) -> Result<u64> {
        let is_flagged = self.file.version >= since::OPTIONAL_ARGUMENT_LOCATIONS;
        let (ty, has_location) = if is_flagged { from.flagged()? } else { (from.uint()?, true) };
        if has_location { from.uint().map(|_| ty) } else { Ok(ty) }
    }

    fn block(&mut self, from: &mut Cursor<'a>, undefined: &mut Range<usize>) -> Result<Block<'a>> {
        let (count, has_arguments) = from.flagged()?;
        let types = if has_arguments { from.list(|from| self.argument_type(from))? } else { Vec::new() };
        if has_arguments && self.file.version >= since::USE_LISTS && from.byte()? != 0 {
            skip_use_lists(from, types.len())?;
        }
        let arguments = self.define(from, undefined, &types)?;
        Ok(Block { arguments, ops: from.repeat(count, |from| self.op(from, undefined))? })
    }

    fn op(&mut self, from: &mut Cursor<'a>, undefined: &mut Range<usize>) -> Result<Op<'a>> {
        let (name, mask, location) = (from.item(&self.file.op_names, "op name")?, from.byte()?, from.uint()?);
        let has = |part: u8| mask & part != 0;
        let numbers = |from: &mut Cursor, part| if has(part) { from.list(Cursor::uint) } else { Ok(Vec::new()) };
        let attributes = has(has::ATTRIBUTES).then(|| from.uint()).transpose()?;
        let properties = has(has::PROPERTIES).then(|| from.item(&self.file.properties, "property list")).transpose()?;
        let types = numbers(from, has::RESULTS)?;
        let results = self.define(from, undefined, &types)?;
        let operands = numbers(from, has::OPERANDS)?.into_iter();
        let operands = operands.map(|at| from.pick(&self.visible, at, "value").copied()).collect::<Result<_>>()?;
        let successors = numbers(from, has::SUCCESSORS)?;
        if has(has::USE_LISTS) {
            skip_use_lists(from, results.len())?;
        }
        let regions = if has(has::REGIONS) { self.regions(from)? } else { Vec::new() };
        Ok(Op { name, location, attributes, properties: properties.copied(), results, operands, successors, regions })
    }

    fn regions(&mut self, from: &mut Cursor<'a>) -> Result<Vec<Vec<Block<'a>>>> {
        if self.depth == limits::NESTING {
            return Err(format!("regions are nested deeper than the limit of {}", limits::NESTING));
        }
        self.depth += 1;
        let (count, is_isolated) = from.flagged()?;
        let hidden = is_isolated.then(|| std::mem::take(&mut self.visible));
        let regions = if is_isolated && self.file.version >= since::NESTED_SECTIONS {
            let (section::IR, mut inner) = from.section()? else { return Err(from.damaged("expected regions")) };
            let regions = inner.repeat(count, |inner| self.region(inner))?;
            inner.end().map(|()| regions)?
        } else {
            from.repeat(count, |from| self.region(from))?
        };
        if let Some(hidden) = hidden {
            self.visible = hidden;
        }
        self.depth -= 1;
        Ok(regions)
    }
}

/// The order of a value's uses has no bearing on what a program means.
fn skip_use_lists(from: &mut Cursor, values: usize) -> Result {
    let one = |from: &mut Cursor| from.flagged().and_then(|(count, _)| from.repeat(count, Cursor::uint)).map(drop);
    if values > 1 { from.list(|from| from.uint().and_then(|_| one(from))).map(drop) } else { one(from) }
}
