//! Parsing `loc(...)` into the file's table of locations.

use super::Parser;
use crate::diagnostic::printable_line;
use crate::location::{FileName, Location, LocationId};
use crate::{Attr, Loc, Result, intern_str};

impl<'a> Parser<'a> {
    /// Passes over the `loc(...)` of an argument, if it is there.
    pub fn trailing_location(&mut self) -> Result {
        self.optional_location().map(drop)
    }

    /// Reads the `loc(...)`, if it is there, of the next argument of the function at `function`. Its name is at `name`.
    pub fn argument_location(&mut self, function: Loc, name: Loc) -> Result {
        if let Some(location) = self.optional_location()? {
            self.ir.locations.annotate(name, location);
        }
        self.ir.locations.add_argument(function, name);
        Ok(())
    }

    pub(super) fn optional_location(&mut self) -> Result<Option<LocationId>> {
        if self.eat("loc") { self.between("(", ")", Self::location).map(Some) } else { Ok(None) }
    }

    /// The entry that stands for `#name`, whether or not that has been defined yet.
    pub(super) fn location_alias(&mut self, name: &'a str) -> LocationId {
        *self.location_aliases.entry(name).or_insert_with(|| self.ir.locations.add(Location::Unknown))
    }

    pub(super) fn location(&mut self) -> Result<LocationId> {
        self.nested(|parser| {
            if parser.at("#") {
                let (loc, name) = (parser.loc(), parser.sigil_name()?);
                if !parser.location_aliases.contains_key(name) {
                    parser.awaited_locations.push((name, loc));
                }
                return Ok(parser.location_alias(name));
            }
            let location = if parser.eat("callsite") {
                parser.between("(", ")", Self::call_site)?
            } else if parser.eat("fused") {
                let metadata = if parser.at("<") { Some(parser.between("<", ">", Self::attr)?) } else { None };
                Location::Fused { metadata, parts: parser.list("[", "]", Self::location)? }
            } else if parser.eat("unknown") {
                Location::Unknown
            } else {
                parser.file_or_name()?
            };
            Ok(parser.ir.locations.add(location))
        })
    }

    fn call_site(&mut self) -> Result<Location> {
        let callee = self.location()?;
        self.expect("at")?;
        Ok(Location::CallSite { callee, caller: self.location()? })
    }

    /// `"name"`, `"name"(inner)`, `"file":1`, `"file":1:2`, `"file":1:2 to :9` or `"file":1:2 to 3:4`.
    fn file_or_name(&mut self) -> Result<Location> {
        let text = self.string()?;
        let written = Attr::string(&text);
        if !self.eat(":") {
            let inner = if self.at("(") { Some(self.between("(", ")", Self::location)?) } else { None };
            return Ok(Location::Named { name: written, inner });
        }
        let printable = *self
            .file_names
            .entry(written)
            .or_insert_with(|| intern_str(&printable_line(&String::from_utf8_lossy(&text))));
        let line = self.line_or_column()?;
        let column = if self.eat(":") { self.line_or_column()? } else { 0 };
        let mut end = None;
        if self.eat("to") {
            let last_line = if self.at(":") { line } else { self.line_or_column()? };
            self.expect(":")?;
            end = Some((last_line, self.line_or_column()?));
        }
        Ok(Location::File { name: FileName { written, printable }, start: (line, column), end })
    }

    /// A number that no file can have counts as 0, which says that it is not known.
    fn line_or_column(&mut self) -> Result<u32> {
        Ok(u32::try_from(self.integer()?).unwrap_or(0))
    }
}
