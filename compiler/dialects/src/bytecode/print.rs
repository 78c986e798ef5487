//! Writes the ops of a bytecode file in the generic form, one to a line.

use std::fmt::Write;

use mlirc_ir::{Attr, Registry};

use super::Result;
use super::entries::{Entries, UNKNOWN_LOCATION, place_of};
use super::properties::{self, Property};
use super::sections::File;
use super::tree::{Block, Op, Tree};

pub fn print(file: &File, tree: &Tree, registry: &Registry) -> Result<String> {
    let mut printer = Printer { file, tree, registry, entries: Entries::new(file), out: String::new() };
    tree.top.ops.iter().try_for_each(|op| printer.op(op))?;
    let mut resources = Vec::new();
    for (key, data) in file.resources.iter().filter_map(|resource| Some((resource.key, resource.data?))) {
        resources.push(format!("{}: {}", printer.entries.quoted(key)?, place_of(data)));
    }
    let (definitions, ops, resources) = (printer.entries.definitions, printer.out, resources.join(",\n"));
    Ok(format!("{definitions}{ops}{{-# dialect_resources: {{builtin: {{\n{resources}\n}}}} #-}}\n"))
}

struct Printer<'a> {
    file: &'a File<'a>,
    tree: &'a Tree<'a>,
    registry: &'a Registry,
    entries: Entries<'a>,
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

    fn op(&mut self, op: &Op) -> Result {
        let name = op.name.name.as_str();
        let dialect = name.split_once('.').map_or(name, |(dialect, _)| dialect);
        if self.registry.skipped_dialects.contains(&dialect) {
            _ = writeln!(self.out, "{}() : () -> ()", Attr::string(name));
            return Ok(());
        }
        if op.name.was_registered && self.registry.op(name).is_none() {
            let advice = (self.registry.advice)(name).map_or(String::new(), |advice| format!("; {advice}"));
            return Err(format!("this bytecode has the op '{name}', which mlirc does not read{advice}"));
        }
        if !op.results.is_empty() {
            _ = write!(self.out, "{} = ", joined("%", op.results.clone()));
        }
        _ = write!(self.out, "{}({})", Attr::string(name), joined("%", &op.operands));
        if !op.successors.is_empty() {
            _ = write!(self.out, "[{}]", joined("^bb", &op.successors));
        }
        self.properties(op)?;
        for (number, region) in op.regions.iter().enumerate() {
            self.out += if number == 0 { " ({\n" } else { ", {\n" };
            region.iter().enumerate().try_for_each(|(number, block)| self.block(number, block))?;
            self.out += if number + 1 == op.regions.len() { "})" } else { "}" };
        }
        if let Some(attributes) = op.attributes {
            _ = write!(self.out, " {}", self.entries.dictionary(attributes)?);
        }
        let (inputs, results) = (self.types(op.operands.iter().copied())?, self.types(op.results.clone())?);
        _ = match &*self.entries.attribute(op.location)? {
            UNKNOWN_LOCATION => writeln!(self.out, " : ({inputs}) -> ({results})"),
            location => writeln!(self.out, " : ({inputs}) -> ({results}) loc({location})"),
        };
        Ok(())
    }

    fn properties(&mut self, op: &Op) -> Result {
        let Some(mut values) = op.properties else { return Ok(()) };
        if !op.name.was_registered {
            _ = write!(self.out, " <{}>", self.entries.dictionary(values.uint()?)?);
            return Ok(());
        }
        let named = properties::read(self.file, &op.name.name, values)?.into_iter().map(|(name, value)| match value {
            Property::Attribute(index) => Ok(format!("{name} = {}", self.entries.attribute(index)?)),
            Property::Text(text) => Ok(format!("{name} = {text}")),
        });
        let named = named.collect::<Result<Vec<_>>>()?;
        if !named.is_empty() {
            _ = write!(self.out, " <{{{}}}>", named.join(", "));
        }
        Ok(())
    }

    fn block(&mut self, number: usize, block: &Block) -> Result {
        let argument = |value| Ok(format!("%{value}: {}", self.entries.ty(self.tree.value_types[value])?));
        let arguments = block.arguments.clone().map(argument).collect::<Result<Vec<_>>>()?;
        _ = writeln!(self.out, "^bb{number}({}):", arguments.join(", "));
        block.ops.iter().try_for_each(|op| self.op(op))
    }
}
