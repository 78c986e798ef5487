//! The names of values and blocks, which may be used before they are defined.

use smallvec::SmallVec;

use super::Parser;
use crate::{Block, Diagnostic, FxHashMap, Loc, Result, Type, Value, bail, ensure};

/// A use of a value, before its type is known.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    name: u32,
    number: usize,
    pub loc: Loc,
}

impl Operand {
    pub fn is_same(self, other: Operand) -> bool {
        (self.name, self.number) == (other.name, other.number)
    }
}

/// An argument of a region that its op names, as `scf.for` does its induction variable.
pub type Argument = (Operand, Type);

#[derive(Default)]
struct Name {
    text: String,
    values: SmallVec<[Value; 2]>,
    defined_at: Loc,
}

#[derive(Default)]
struct Scope {
    values: Vec<u32>,
    /// With the first use, until the block is defined.
    blocks: FxHashMap<String, (Block, Option<Loc>)>,
}

#[derive(Default)]
pub(super) struct Names {
    numbers: FxHashMap<String, u32>,
    names: Vec<Name>,
    forward: FxHashMap<(u32, usize), (Value, Loc)>,
    scopes: Vec<Scope>,
}

impl Names {
    pub fn enter_region(&mut self) {
        self.scopes.push(Scope::default());
    }

    fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("the file itself is a scope")
    }
}

impl Parser<'_> {
    /// `%name` or `%name#1`.
    pub fn operand(&mut self) -> Result<Operand> {
        if !self.at("%") {
            return Err(self.expected("a value such as %name"));
        }
        let (loc, text) = (self.loc(), self.sigil_name()?);
        let name = self.names.numbers.get(text).copied().unwrap_or_else(|| {
            self.names.numbers.insert(text.to_owned(), self.names.names.len() as u32);
            self.names.names.push(Name { text: text.to_owned(), ..Name::default() });
            self.names.names.len() as u32 - 1
        });
        let number = if self.byte(1).is_ascii_digit() && self.eat("#") { self.dimension()? as usize } else { 0 };
        Ok(Operand { name, number, loc })
    }

    /// Operands separated by commas; maybe none. A comma that no operand follows is left.
    pub fn operands(&mut self) -> Result<Vec<Operand>> {
        let mut operands = Vec::new();
        while self.at("%") {
            operands.push(self.operand()?);
            let comma = self.loc();
            if !(self.eat(",") && self.at("%")) {
                self.rewind(comma);
                break;
            }
        }
        Ok(operands)
    }

    /// `%name: type`
    pub fn argument(&mut self) -> Result<Argument> {
        let argument = (self.operand()?, self.colon_type()?);
        self.trailing_location().map(|()| argument)
    }

    /// The type of a value that is already defined.
    pub fn type_of(&self, operand: Operand) -> Option<Type> {
        self.names.names[operand.name as usize].values.get(operand.number).map(|&value| self.ir.ty(value))
    }

    pub(super) fn resolve(&mut self, operand: Operand, ty: Type) -> Result<Value> {
        let name = &self.names.names[operand.name as usize];
        let (value, first) = match name.values.get(operand.number) {
            Some(&value) => (value, name.defined_at),
            None if name.values.is_empty() => *self
                .names
                .forward
                .entry((operand.name, operand.number))
                .or_insert_with(|| (self.ir.new_value(ty), operand.loc)),
            None => bail!(operand.loc, "%{} has no result #{}", name.text, operand.number),
        };
        if self.ir.ty(value) != ty {
            let message = format!("%{} is used as {ty}, but it has the type {}", name.text, self.ir.ty(value));
            return Err(Diagnostic::error(operand.loc, message).note(first, "it got that type here"));
        }
        Ok(value)
    }

    pub(super) fn define(&mut self, operand: Operand, values: &[Value]) -> Result {
        let name = &mut self.names.names[operand.name as usize];
        if !name.values.is_empty() {
            return Err(Diagnostic::error(operand.loc, format!("%{} is defined twice", name.text))
                .note(name.defined_at, "first here"));
        }
        (name.values, name.defined_at) = (values.into(), operand.loc);
        for (number, &value) in values.iter().enumerate() {
            let Some((stand_in, used_at)) = self.names.forward.remove(&(operand.name, number)) else { continue };
            let (used, defined) = (self.ir.ty(stand_in), self.ir.ty(value));
            if used != defined {
                return Err(Diagnostic::error(operand.loc, format!("%{} has the type {defined}", name.text))
                    .note(used_at, format!("but it is used as {used} here")));
            }
            self.ir.replace_uses(stand_in, value);
        }
        self.names.scope().values.push(operand.name);
        Ok(())
    }

    pub(super) fn undefined(&self, operand: Operand) -> Diagnostic {
        Diagnostic::error(operand.loc, format!("%{} is not defined", self.names.names[operand.name as usize].text))
    }

    pub(super) fn require_values_defined(&self, since: Loc) -> Result {
        let waiting = self.names.forward.iter().map(|(&(name, number), &(_, loc))| Operand { name, number, loc });
        waiting
            .filter(|operand| operand.loc > since)
            .min_by_key(|operand| operand.loc)
            .map_or(Ok(()), |operand| Err(self.undefined(operand)))
    }

    pub(super) fn leave_region(&mut self) -> Result {
        let scope = self.names.scopes.pop().unwrap_or_default();
        scope.values.iter().for_each(|&name| self.names.names[name as usize].values.clear());
        match scope.blocks.iter().filter_map(|(name, (_, used))| Some(((*used)?, name))).min() {
            Some((loc, name)) => bail!(loc, "the block ^{name} is not defined in this region"),
            None => Ok(()),
        }
    }

    /// `^name`
    pub fn successor(&mut self) -> Result<Block> {
        self.block_name().map(|entry| entry.0)
    }

    pub(super) fn define_block(&mut self) -> Result<Block> {
        let loc = self.loc();
        let name = self.sigil_name()?;
        self.rewind(loc);
        let entry = self.block_name()?;
        ensure!(entry.1.take().is_some(), loc, "the block ^{name} is defined twice");
        Ok(entry.0)
    }

    fn block_name(&mut self) -> Result<&mut (Block, Option<Loc>)> {
        if !self.at("^") {
            return Err(self.expected("a block such as ^name"));
        }
        let (loc, name) = (self.loc(), self.sigil_name()?);
        Ok(self.names.scope().blocks.entry(name.to_owned()).or_insert_with(|| (self.ir.new_block(&[]), Some(loc))))
    }
}
