//! The numbers, lists and sections that bytecode is made of.

use super::Result;

const PADDING: u8 = 0xCB;

/// Some bytes of the file, which are consumed from the front.
#[derive(Clone, Copy, Default)]
pub struct Cursor<'a> {
    pub rest: &'a [u8],
    /// That of `rest` in the file.
    pub offset: usize,
}

impl<'a> Cursor<'a> {
    pub fn damaged(&self, how: &str) -> String {
        format!("this bytecode is damaged or cut short: {how}, at byte {}", self.offset)
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn take(&mut self, length: u64) -> Result<Cursor<'a>> {
        let split = usize::try_from(length).ok().and_then(|length| self.rest.split_at_checked(length));
        let (front, rest) = split.ok_or_else(|| self.damaged("more bytes are needed than there are"))?;
        let taken = Cursor { rest: front, offset: self.offset };
        *self = Cursor { rest, offset: self.offset + front.len() };
        Ok(taken)
    }

    pub fn byte(&mut self) -> Result<u8> {
        Ok(self.take(1)?.rest[0])
    }

    /// The trailing zeros of the first byte count the bytes that follow.
    pub fn uint(&mut self) -> Result<u64> {
        let first = self.byte()?;
        let more = first.trailing_zeros();
        let high = self.take(more.into())?.rest.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
        Ok(if first == 0 { high } else { (high << 8 | u64::from(first)) >> (more + 1) })
    }

    pub fn sint(&mut self) -> Result<i64> {
        self.flagged().map(|(magnitude, negative)| if negative { !magnitude } else { magnitude } as i64)
    }

    pub fn flagged(&mut self) -> Result<(u64, bool)> {
        self.uint().map(|value| (value >> 1, value & 1 != 0))
    }

    pub fn optional(&mut self) -> Result<Option<u64>> {
        match self.flagged()? {
            (0, false) => Ok(None),
            (value, true) => Ok(Some(value)),
            _ => Err(self.damaged("something absent has a number")),
        }
    }

    pub fn blob(&mut self) -> Result<Cursor<'a>> {
        let length = self.uint()?;
        self.take(length)
    }

    pub fn until_nul(&mut self) -> Result<&'a [u8]> {
        let length = self.rest.iter().position(|&byte| byte == 0).unwrap_or(self.rest.len());
        Ok(&self.take(length as u64 + 1)?.rest[..length])
    }

    /// Each item must consume a byte, so that a wrong count ends at the end of the bytes.
    pub fn repeat<T>(&mut self, count: u64, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..count).map(|_| item(self)).collect()
    }

    pub fn list<T>(&mut self, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let count = self.uint()?;
        self.repeat(count, item)
    }

    pub fn pick<'t, T>(&self, table: &'t [T], index: u64, what: &str) -> Result<&'t T> {
        let found = usize::try_from(index).ok().and_then(|index| table.get(index));
        found.ok_or_else(|| self.damaged(&format!("there is no {what} number {index}")))
    }

    /// Reads an index, and gives that item.
    pub fn item<'t, T>(&mut self, table: &'t [T], what: &str) -> Result<&'t T> {
        let index = self.uint()?;
        self.pick(table, index, what)
    }

    pub fn align(&mut self, alignment: u64) -> Result {
        if !alignment.is_power_of_two() {
            return Err(self.damaged("an alignment is not a power of two"));
        }
        let padding = self.take((self.offset as u64).wrapping_neg() % alignment)?;
        if padding.rest.iter().all(|&byte| byte == PADDING) { Ok(()) } else { Err(padding.damaged("bad padding")) }
    }

    /// Its number and its contents.
    pub fn section(&mut self) -> Result<(u8, Cursor<'a>)> {
        let (head, length) = (self.byte()?, self.uint()?);
        if head & 0x80 != 0 {
            let alignment = self.uint()?;
            self.align(alignment)?;
        }
        Ok((head & 0x7F, self.take(length)?))
    }

    pub fn end(&self) -> Result {
        if self.is_empty() { Ok(()) } else { Err(self.damaged("bytes are left over")) }
    }
}
