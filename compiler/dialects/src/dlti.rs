//! The `dlti` dialect: attributes that describe a data layout or a machine. It has no ops.
//!
//! Every spelling of a table becomes an [`AttrKind::Record`] of `key = value` entries.

use mlirc_ir::constraint::{ATTR, AttrRule};
use mlirc_ir::schema::{Kind, Schema, required};
use mlirc_ir::{Attr, AttrKind, Dialect, FxHashSet, Ir, Op, Parser, Registry, Result, bail, ensure};

const SPEC: &str = "dlti.dl_spec";
static ENTRY: Schema = Schema {
    name: "dlti.dl_entry",
    parameters: &[required("key", Kind::Attr(KEY)), required("value", Kind::Attr(ATTR))],
    syntax: "< $key , $value >",
};
const KEY: AttrRule = AttrRule::Is(
    |key| key.as_type().is_some() || key.as_bytes().is_some_and(|text| !text.is_empty()),
    "a type, or a string that is not empty",
);
const TABLES: &[&str] = &[SPEC, "dlti.map", "dlti.target_system_spec", "dlti.target_device_spec"];

/// On a module or a function: its data layout.
pub const LAYOUT_SPEC: &str = "dlti.dl_spec";

pub(crate) fn register(registry: &mut Registry) {
    static ATTRIBUTES: [&Schema; 1] = [&ENTRY];
    registry.add(Dialect { name: "dlti", attributes: &ATTRIBUTES, parse_attr: Some(parse_attr), ..Dialect::default() });
}

/// The entries of the `dlti.dl_spec` that `op` itself carries. A key is a type or a string.
pub fn layout_entries(ir: &Ir, op: Op) -> &'static [(Attr, Attr)] {
    match ir.attr(op, SPEC).map(Attr::kind) {
        Some(AttrKind::Record { name: SPEC, entries }) => entries,
        _ => &[],
    }
}

fn parse_attr(parser: &mut Parser<'_>, name: &'static str) -> Result<Attr> {
    let loc = parser.loc();
    if name == "dlti.function_pointer_alignment" {
        return Ok(Attr::dialect(name, &parser.balanced_body()?));
    }
    ensure!(TABLES.contains(&name), loc, "the dlti dialect has no attribute #{name}");
    let mut keys = FxHashSet::default();
    let entries = parser.list("<", ">", |parser| {
        let (key, value) = parse_entry(parser)?;
        ensure!(keys.insert(key.to_string()), loc, "the key {key} is in this #{name} twice");
        if name == SPEC && key.as_type().is_some_and(|ty| ty.is_index()) {
            ensure!(value.as_int().is_some(), loc, "the width of index must be an integer, not {value}");
        }
        if key.as_str() == Some("dlti.endianness") {
            ensure!(matches!(value.as_str(), Some("big" | "little")), loc, "endianness is \"big\" or \"little\"");
        }
        Ok((key, value))
    })?;
    Ok(Attr::new(AttrKind::Record { name, entries }))
}

fn parse_key(parser: &mut Parser<'_>) -> Result<Attr> {
    let loc = parser.loc();
    if !parser.at("\"") {
        return Ok(Attr::of_type(parser.ty()?));
    }
    let key = parser.string()?;
    ensure!(!key.is_empty(), loc, "a dlti key cannot be empty");
    Ok(Attr::string(key))
}

/// `key = value`, or the older `key : value` and `#dlti.dl_entry<key, value>`.
fn parse_entry(parser: &mut Parser<'_>) -> Result<(Attr, Attr)> {
    if parser.at("#") {
        let loc = parser.loc();
        let Some(entry) = ENTRY.of_attr(parser.attr()?) else { bail!(loc, "expected a #{}", ENTRY.name) };
        return Ok((entry.required("key"), entry.required("value")));
    }
    let key = parse_key(parser)?;
    if !parser.eat(":") {
        parser.expect("=")?;
    }
    Ok((key, parser.attr()?))
}
