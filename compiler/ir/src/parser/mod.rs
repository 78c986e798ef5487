//! The parser for MLIR's textual form. It reads bytes in place and stops at the first error.

mod affine;
mod attrs;
mod cursor;
mod custom;
mod elements;
mod locations;
mod names;
mod ops;
mod skip;
mod types;

pub use custom::Parsed;
pub use names::{Argument, Operand};

use std::ops::Range;

use crate::builtin::Module;
use crate::location::{Location, LocationId, Locations};
use crate::{Attr, Blob, Bytes, FxHashMap, Ir, Loc, Op, Registry, Result, Type, bail, ensure, limits};

/// Gives a part of the bytecode that a text was written from, unless that is outside it.
pub type Data<'a> = &'a dyn Fn(Range<usize>) -> Option<Bytes>;

pub struct Parser<'a> {
    pub ir: &'a mut Ir,
    registry: &'a Registry,
    allow_unregistered: bool,
    text: &'a [u8],
    data: Option<Data<'a>>,
    file: usize,
    /// Always at the start of a token.
    position: usize,
    token_end: usize,
    depth: u32,
    /// While an alias is being defined: how deep and how long it is with its own aliases written out.
    defining: Option<Extent>,
    type_aliases: FxHashMap<&'a str, (Type, Extent)>,
    attr_aliases: FxHashMap<&'a str, (Attr, Extent)>,
    /// Location aliases may be defined after their use.
    awaited_locations: Vec<(&'a str, Loc)>,
    location_aliases: FxHashMap<&'a str, LocationId>,
    /// That of the last `loc(...)` that was read as an attribute.
    last_location: Option<LocationId>,
    /// The printable form of each file name in a location.
    file_names: FxHashMap<Attr, &'static str>,
    resources: FxHashMap<&'static str, elements::Resource>,
    names: names::Names,
    /// Where a type was first read as another, and its name.
    first_stand_in: Option<(Loc, String)>,
    /// How many ops of skipped dialects were passed over.
    skipped: usize,
    /// The dialect of the function around the cursor, whose ops may leave out their prefix.
    home_dialect: &'static str,
}

#[derive(Clone, Copy, Default)]
struct Extent {
    depth: u32,
    /// That of the deepest node of metadata that it names, which `depth` leaves out.
    node_depth: u32,
    own_bytes: u64,
    added_bytes: u64,
}

/// Parses file number `file` into a module that is in no block. The result is not verified.
pub fn parse(ir: &mut Ir, registry: &Registry, file: usize, text: &[u8], allow_unregistered: bool) -> Result<Op> {
    parse_with_data(ir, registry, file, text, None, allow_unregistered)
}

/// As [`parse`], for text whose constants may be given as `bytes(offset, length)` of `data`.
pub fn parse_with_data(
    ir: &mut Ir,
    registry: &Registry,
    file: usize,
    text: &[u8],
    data: Option<Data<'_>>,
    allow_unregistered: bool,
) -> Result<Op> {
    let position = if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    ir.verify_attribute = registry.verify_attribute;
    ir.locations = Locations::default();
    let mut parser = Parser {
        ir,
        registry,
        allow_unregistered,
        text,
        data,
        file,
        position,
        token_end: 0,
        depth: 0,
        defining: None,
        type_aliases: FxHashMap::default(),
        attr_aliases: FxHashMap::default(),
        awaited_locations: Vec::new(),
        location_aliases: FxHashMap::default(),
        last_location: None,
        file_names: FxHashMap::default(),
        resources: FxHashMap::default(),
        names: names::Names::default(),
        first_stand_in: None,
        skipped: 0,
        home_dialect: "func",
    };
    parser.advance(0);
    let parsed = parser.whole_file().and_then(|module| parser.check_stand_ins(module).map(|()| module));
    let blobs = parser.resources.into_values().map(|resource| resource.blob);
    ir.large_constants.extend::<Vec<Blob>>(blobs.collect());
    parsed
}

impl<'a> Parser<'a> {
    fn check_stand_ins(&self, module: Op) -> Result {
        let Some((loc, name)) = &self.first_stand_in else { return Ok(()) };
        let refuses = |&op: &Op| self.registry.refuse_stand_ins.contains(&self.ir.def(op).dialect());
        let Some(op) = self.ir.walk(module).into_iter().find(refuses) else { return Ok(()) };
        let message = format!("!{name} is not supported in a module with '{}' ops", self.ir.def(op).dialect());
        Err(crate::Diagnostic::error(*loc, message).note(self.ir.loc(op), "this is one"))
    }

    fn whole_file(&mut self) -> Result<Op> {
        let module = Module::create(self.ir, Loc::new(self.file, self.position));
        let body = self.ir.body(module);
        self.names.enter_region();
        while self.position < self.text.len() {
            if self.eat("{-#") {
                self.file_metadata()?;
            } else if self.at("#") {
                self.alias_definition(Self::attr_with_type, |parser| &mut parser.attr_aliases)?;
            } else if self.at("!") {
                self.alias_definition(Self::ty, |parser| &mut parser.type_aliases)?;
            } else {
                self.op(body)?;
            }
        }
        self.leave_region()?;
        self.require_values_defined(Loc::UNKNOWN)?;
        self.check_resources()?;
        if let Some((name, loc)) = self.awaited_locations.iter().find(|(name, _)| !self.attr_aliases.contains_key(name))
        {
            bail!(*loc, "the location alias #{name} is never defined");
        }
        match self.ir.first_op(body) {
            Some(only) if self.ir.next(only).is_none() && Module::of(self.ir, only).is_some() => {
                self.ir.detach(only);
                Ok(only)
            }
            _ => Ok(module),
        }
    }

    fn alias_definition<T>(
        &mut self,
        value: fn(&mut Self) -> Result<T>,
        table: fn(&mut Self) -> &mut FxHashMap<&'a str, (T, Extent)>,
    ) -> Result {
        let (loc, start) = (self.loc(), self.position);
        let name = self.sigil_name()?;
        ensure!(!name.contains('.'), loc, "the name of an alias cannot hold a '.', which marks a dialect");
        ensure!(!table(self).contains_key(name), loc, "the alias '{name}' is defined twice");
        self.expect("=")?;
        self.defining = Some(Extent::default());
        let is_location = self.at("loc");
        let value = value(self)?;
        if is_location && let Some(meaning) = self.last_location {
            let alias = self.location_alias(name);
            self.ir.locations.set(alias, Location::Alias(meaning));
        }
        let extent = Extent { own_bytes: (self.token_end - start) as u64, ..self.defining.take().unwrap_or_default() };
        table(self).insert(name, (value, extent));
        Ok(())
    }

    /// Aliases of aliases can grow exponentially, or nest without bound, in a short file.
    fn use_alias<T>(&mut self, (value, extent): (T, Extent), loc: Loc) -> Result<T> {
        self.reach_depth(self.depth + extent.depth, loc)?;
        match &mut self.defining {
            Some(outer) => {
                outer.node_depth = outer.node_depth.max(extent.node_depth);
                outer.added_bytes =
                    outer.added_bytes.saturating_add(extent.own_bytes).saturating_add(extent.added_bytes)
            }
            None => ensure!(
                extent.added_bytes <= limits::ALIAS_EXPANSION.max(self.text.len() as u64),
                loc,
                "this alias expands to more than the limit of {} bytes",
                limits::ALIAS_EXPANSION
            ),
        }
        Ok(value)
    }

    fn reach_depth(&mut self, depth: u32, loc: Loc) -> Result {
        ensure!(depth <= limits::NESTING, loc, "this is nested deeper than the limit of {}", limits::NESTING);
        if let Some(alias) = &mut self.defining {
            alias.depth = alias.depth.max(depth);
        }
        Ok(())
    }

    /// Runs `parse` one level deeper, within the limit.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.reach_depth(self.depth + 1, self.loc())?;
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }
}
