//! Writes the ops of a bytecode file in the generic form, one to a line.

use std::fmt::Write;

use mlirc_ir::{Attr, FxHashMap, Registry};

use super::cursor::Cursor;
use super::entries::{Entries, UNKNOWN_LOCATION};
use super::properties::{self, Property};
use super::sections::File;
use super::tree::{Block, Op, Tree};
use super::{Head, Result, vhlo};
use crate::upgrade::CPU_INDEX;

/// `cpu_index` is the CPU's place among the platforms that JAX exported the file for, if that is known.
pub fn print(file: &File, tree: &Tree, registry: &Registry, cpu_index: Option<usize>) -> Result<String> {
    let entries = Entries::new(file);
    let mut printer =
        Printer { file, tree, registry, cpu_index, entries, renamed: FxHashMap::default(), out: String::new() };
    tree.top.ops.iter().try_for_each(|op| printer.op(op, ""))?;
    let mut resources = Vec::new();
    for (key, data) in file.resources.iter().filter_map(|resource| Some((resource.key, resource.data?))) {
        resources.push(format!("{}: {}", printer.entries.quoted(key)?, file.place_of(data)));
    }
    let (definitions, ops, resources) = (printer.entries.definitions, printer.out, resources.join(",\n"));
    Ok(format!("{definitions}{ops}{{-# dialect_resources: {{builtin: {{\n{resources}\n}}}} #-}}\n"))
}

struct Printer<'a> {
    file: &'a File<'a>,
    tree: &'a Tree<'a>,
    registry: &'a Registry,
    cpu_index: Option<usize>,
    entries: Entries<'a>,
    /// For the result of each cast that is left out, its operand.
    renamed: FxHashMap<usize, usize>,
    out: String,
}

fn joined(sigil: &str, numbers: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    numbers.into_iter().map(|number| format!("{sigil}{number}")).collect::<Vec<_>>().join(", ")
}

impl Printer<'_> {
    fn types(&mut self, values: impl Iterator<Item = usize>) -> Result<String> {
        let types = values.map(|value| self.entries.ty(self.tree.value_types[value]));
        Ok(types.collect::<Result<Vec<_>>>()?.join(", "))
    }

    /// Whether `op` casts between two types that are written alike, as VHLO does around the ops of other dialects.
    fn is_idle_cast(&mut self, op: &Op) -> Result<bool> {
        let (&[operand], 1, "builtin.unrealized_conversion_cast") =
            (&op.operands[..], op.results.len(), &*op.name.name)
        else {
            return Ok(false);
        };
        let [from, to] = [operand, op.results.start].map(|value| self.tree.value_types[value]);
        Ok(from != to && self.entries.ty(from)? == self.entries.ty(to)?)
    }

    fn renamed(&self, value: usize) -> usize {
        self.renamed.get(&value).copied().unwrap_or(value)
    }

    fn op(&mut self, op: &Op, parent: &str) -> Result {
        let name = op.name.name.as_str();
        let (dialect, unprefixed) = name.split_once('.').unwrap_or((name, ""));
        if self.registry.skipped_dialects.contains(&dialect) {
            _ = writeln!(self.out, "{}() : () -> ()", Attr::string(name));
            return Ok(());
        }
        if self.is_idle_cast(op)? {
            self.renamed.insert(op.results.start, self.renamed(op.operands[0]));
            return Ok(());
        }
        let mut head =
            if dialect == "vhlo" { vhlo::convert(&mut self.entries, op, unprefixed, parent)? } else { self.head(op)? };
        if parent.is_empty() {
            head.attributes.extend(self.cpu_index.map(|index| format!("{CPU_INDEX} = {index}")));
        }
        let [properties, attributes] = [head.properties, head.attributes].map(|entries| entries.join(", "));
        self.entries.spend(properties.len() + attributes.len())?;

        if !op.results.is_empty() {
            _ = write!(self.out, "{} = ", joined("%", op.results.clone()));
        }
        let operands = joined("%", op.operands.iter().map(|&value| self.renamed(value)));
        _ = write!(self.out, "{}({operands})", Attr::string(head.name));
        if !op.successors.is_empty() {
            _ = write!(self.out, "[{}]", joined("^bb", &op.successors));
        }
        if !properties.is_empty() {
            _ = write!(self.out, " <{{{properties}}}>");
        }
        for (number, region) in op.regions.iter().enumerate() {
            self.out += if number == 0 { " ({\n" } else { ", {\n" };
            region.iter().enumerate().try_for_each(|(number, block)| self.block(number, block, name))?;
            self.out += if number + 1 == op.regions.len() { "})" } else { "}" };
        }
        if !attributes.is_empty() {
            _ = write!(self.out, " {{{attributes}}}");
        }
        let (inputs, results) = (self.types(op.operands.iter().copied())?, self.types(op.results.clone())?);
        _ = match &*self.entries.attribute(op.location)? {
            UNKNOWN_LOCATION => writeln!(self.out, " : ({inputs}) -> ({results})"),
            location => writeln!(self.out, " : ({inputs}) -> ({results}) loc({location})"),
        };
        Ok(())
    }

    fn head(&mut self, op: &Op) -> Result<Head> {
        let name = op.name.name.clone();
        if op.name.was_registered && self.registry.op(&name).is_none() {
            let advice = (self.registry.advice)(&name).map_or(String::new(), |advice| format!("; {advice}"));
            return Err(format!("this bytecode has the op '{name}', which mlirc does not read{advice}"));
        }
        let properties = match op.properties {
            Some(mut values) if !op.name.was_registered => self.entries.dictionary(values.uint()?)?,
            Some(values) => self.properties(&name, values)?,
            None => Vec::new(),
        };
        let attributes = op.attributes.map_or(Ok(Vec::new()), |index| self.entries.dictionary(index))?;
        Ok(Head { name, properties, attributes })
    }

    fn properties(&mut self, op: &str, values: Cursor) -> Result<Vec<String>> {
        let named = properties::read(self.file, op, values)?.into_iter().map(|(name, value)| match value {
            Property::Attribute(index) => Ok(format!("{name} = {}", self.entries.attribute(index)?)),
            Property::Text(text) => Ok(format!("{name} = {text}")),
        });
        named.collect()
    }

    fn block(&mut self, number: usize, block: &Block, parent: &str) -> Result {
        let argument = |value| Ok(format!("%{value}: {}", self.entries.ty(self.tree.value_types[value])?));
        let arguments = block.arguments.clone().map(argument).collect::<Result<Vec<_>>>()?;
        _ = writeln!(self.out, "^bb{number}({}):", arguments.join(", "));
        block.ops.iter().try_for_each(|op| self.op(op, parent))
    }
}
