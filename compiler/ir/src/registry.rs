//! The dialects that the parser knows.

use crate::schema::Schema;
use crate::{Attr, FxHashMap, Ir, Op, OpDef, ParseFn, Parser, Result, Type, builtin};

type ParseAttrFn = fn(&mut Parser<'_>, name: &'static str) -> Result<Attr>;

pub(crate) type VerifyAttributeFn = fn(&Ir, Op, name: &str, Attr) -> Result;

#[derive(Default)]
pub struct Dialect {
    pub name: &'static str,
    pub ops: Vec<&'static OpDef>,
    /// Its types, each with the number of types that it takes as parameters.
    pub types: &'static [(&'static str, usize)],
    /// Its types that have other parameters than types.
    pub structured_types: &'static [&'static Schema],
    pub attributes: &'static [&'static Schema],
    /// Parses what follows any other `#dialect.name`. Without it the body is kept as written.
    pub parse_attr: Option<ParseAttrFn>,
}

impl Dialect {
    pub fn new(name: &'static str, ops: Vec<&'static OpDef>) -> Dialect {
        Dialect { name, ops, ..Dialect::default() }
    }
}

pub struct Registry {
    dialects: Vec<Dialect>,
    ops: FxHashMap<&'static str, &'static OpDef>,
    spellings: FxHashMap<&'static str, Vec<ParseFn>>,
    /// Pairs of a keyword and the one that it means, where the first is not itself allowed.
    pub keyword_aliases: &'static [(&'static str, &'static str)],
    /// Their ops are passed over with a note.
    pub skipped_dialects: &'static [&'static str],
    /// Given the name of an unknown op, says what to do about it.
    pub advice: fn(&str) -> Option<String>,
    /// Given the name and the body of a type of a dialect that is not read, the type that stands for it, if any.
    pub stand_in_type: fn(&str, &str) -> Option<Type>,
    /// The dialects whose ops would compute something else on such a type.
    pub refuse_stand_ins: &'static [&'static str],
    /// Whether `<{...}>` may give the op an attribute of this name that is not in its table entry.
    pub is_property: fn(&OpDef, &str) -> bool,
    /// Checks each attribute of each op, for those that belong to a dialect and not to the op.
    pub verify_attribute: Option<VerifyAttributeFn>,
}

impl Default for Registry {
    /// Holds the builtin dialect.
    fn default() -> Registry {
        let mut registry = Registry {
            dialects: Vec::new(),
            ops: FxHashMap::default(),
            spellings: FxHashMap::default(),
            keyword_aliases: &[],
            skipped_dialects: &[],
            advice: |_| None,
            stand_in_type: |_, _| None,
            refuse_stand_ins: &[],
            is_property: |_, name| name == crate::op_def::SEGMENTS,
            verify_attribute: None,
        };
        registry.add(Dialect::new("builtin", builtin::Builtin::defs()));
        registry
    }
}

impl Registry {
    pub fn add(&mut self, dialect: Dialect) {
        self.ops.extend(dialect.ops.iter().map(|def| (def.name, *def)));
        self.dialects.push(dialect);
    }

    /// Accepts `name` as a name of an op, without listing it in a dialect.
    pub fn add_alias(&mut self, name: &'static str, def: &'static OpDef) {
        self.ops.insert(name, def);
    }

    /// Adds a custom form that is tried when the op's own fails before it reaches a region.
    pub fn add_spelling(&mut self, def: &'static OpDef, parse: ParseFn) {
        self.spellings.entry(def.name).or_default().push(parse);
    }

    pub fn op(&self, name: &str) -> Option<&'static OpDef> {
        self.ops.get(name).copied()
    }

    pub fn dialect(&self, name: &str) -> Option<&Dialect> {
        self.dialects.iter().find(|dialect| dialect.name == name)
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&'static Schema> {
        self.dialect(name.split_once('.')?.0)?.attributes.iter().copied().find(|schema| schema.name == name)
    }

    pub(crate) fn structured_type(&self, name: &str) -> Option<&'static Schema> {
        self.dialect(name.split_once('.')?.0)?.structured_types.iter().copied().find(|schema| schema.name == name)
    }

    pub fn dialects(&self) -> &[Dialect] {
        &self.dialects
    }

    pub(crate) fn spellings(&self, def: &OpDef) -> &[ParseFn] {
        self.spellings.get(def.name).map_or(&[], Vec::as_slice)
    }
}
