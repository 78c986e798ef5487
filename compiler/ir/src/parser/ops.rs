//! Parsing ops, blocks and regions.

use std::sync::{LazyLock, Mutex, PoisonError};

use super::{Argument, Parsed, Parser};
use crate::builtin::Module;
use crate::op_def::SEGMENTS;
use crate::{
    Attr, Block, Diagnostic, FxHashMap, InsertPoint, Loc, NewOp, OpDef, Region, Result, ensure, nearest_name, traits,
};

fn unregistered(name: &'static str) -> &'static OpDef {
    static DEFS: LazyLock<Mutex<FxHashMap<&'static str, &'static OpDef>>> = LazyLock::new(Mutex::default);
    let mut defs = DEFS.lock().unwrap_or_else(PoisonError::into_inner);
    defs.entry(name)
        .or_insert_with(|| Box::leak(Box::new(OpDef::new(name, &[], &[], &[]).traits(traits::UNREGISTERED))))
}

impl Parser<'_> {
    pub(super) fn op(&mut self, block: Block) -> Result {
        let (start, mut names) = (self.loc(), Vec::new());
        if self.at("%") {
            names = self.separated(|parser| {
                Ok((parser.operand()?, if parser.eat(":") { parser.dimension()? as usize } else { 1 }))
            })?;
            ensure!(names.iter().all(|name| name.1 > 0), start, "a name must stand for at least one result");
            self.expect("=")?;
        }
        let (loc, skipped, home_dialect) = (self.loc(), self.skipped, self.home_dialect);
        if self.skip_op(loc)? {
            return Ok(());
        }
        let (def, mut new) = if self.at("\"") { self.generic_op()? } else { self.custom_op()? };
        self.home_dialect = home_dialect;
        if let Some(location) = self.optional_location()? {
            self.ir.locations.annotate(loc, location);
        }
        if def.traits & traits::ISOLATED != 0 {
            self.require_values_defined(loc)?;
        }
        for (name, _) in &mut new.attrs {
            if *name == "operand_segment_sizes" && def.has_segments() {
                *name = SEGMENTS;
            }
        }
        if def.has_segments() && new.operands.is_empty() && !new.attrs.iter().any(|entry| entry.0 == SEGMENTS) {
            new.attrs.push((SEGMENTS, Attr::i32s(&vec![0; def.operands.len()])));
        }
        new.attrs.retain(|&(name, attr)| !def.attr_def(name).is_some_and(|known| known.rule.is_default(attr)));
        let (named, made) = (names.iter().fold(0usize, |sum, name| sum.saturating_add(name.1)), new.results.len());
        ensure!(names.is_empty() || named == made, start, "'{}' has {made} results, but {named} are named", def.name);
        ensure!(
            new.regions.len() + usize::from(def.variadic_regions) >= def.regions.len(),
            loc,
            "'{}' needs {} regions",
            def.name,
            def.regions.len()
        );
        let holds_nothing = |&region: &Region| self.ir.blocks(region).all(|block| self.ir.first_op(block).is_none());
        if def == Module::def() && self.skipped > skipped && new.regions.iter().all(holds_nothing) {
            return Ok(());
        }
        let op = self.ir.new_op(def, loc, new);
        self.ir.move_op(op, InsertPoint::End(block));
        let (results, mut next) = (self.ir.results(op).to_vec(), 0);
        for (name, count) in names {
            self.define(name, &results[next..next + count])?;
            next += count;
        }
        Ok(())
    }

    fn enter(&mut self, def: &OpDef) {
        if def.traits & (traits::FUNCTION | traits::SYMBOL_TABLE) != 0 {
            self.home_dialect = def.dialect();
        }
    }

    fn generic_op(&mut self) -> Result<(&'static OpDef, NewOp)> {
        let (loc, name) = (self.loc(), self.name()?);
        let foreign = self.registry.dialect(name.split('.').next().unwrap_or(name)).is_none();
        let def = match self.registry.op(name) {
            Some(def) => def,
            None if foreign && self.allow_unregistered && !name.is_empty() => unregistered(name),
            None => return Err(self.unknown_op(name, loc)),
        };
        self.enter(def);
        let (operands, mut new) = (self.list("(", ")", Self::operand)?, NewOp::default());
        if self.at("[") {
            new.successors = self.list("[", "]", Self::successor)?;
        }
        if self.at("<") {
            new.attrs = self.properties(def)?;
        }
        if self.at("(") {
            new.regions = self.list("(", ")", |parser| parser.bare_region(&[]))?;
        }
        if self.at("{") {
            new = self.dictionary()?.into_iter().fold(new, |new, (name, attr)| new.attr(name, attr));
        }
        self.expect(":")?;
        let (type_loc, (inputs, results)) = (self.loc(), self.function_type()?);
        ensure!(
            inputs.len() == operands.len(),
            type_loc,
            "the op has {} operands, but its type has {}",
            operands.len(),
            inputs.len()
        );
        new.operands =
            operands.into_iter().zip(inputs).map(|(operand, &ty)| self.resolve(operand, ty)).collect::<Result<_>>()?;
        new.results = results.to_vec();
        Ok((def, new))
    }

    /// `<{name = value}>`. These are the op's own, so one that we do not know could change its meaning.
    pub fn properties(&mut self, def: &OpDef) -> Result<Vec<(&'static str, Attr)>> {
        let (loc, properties) = (self.loc(), self.between("<", ">", Self::dictionary)?);
        for &(name, _) in properties.iter().filter(|_| def.traits & traits::UNREGISTERED == 0) {
            let is_known = def.attr_def(name).is_some() || (self.registry.is_property)(def, name);
            ensure!(is_known, loc, "'{}' has no property '{name}' that mlirc knows", def.name);
        }
        Ok(properties)
    }

    fn custom_op(&mut self) -> Result<(&'static OpDef, NewOp)> {
        let (loc, registry) = (self.loc(), self.registry);
        let name = self.keyword().map_err(|_| Diagnostic { loc, ..self.expected("an op") })?;
        let implied = || {
            [self.home_dialect, "func", "builtin"].iter().find_map(|dialect| registry.op(&format!("{dialect}.{name}")))
        };
        // A bare `constant` is `func.constant` only before a symbol.
        let is_of_old_release = name == "constant" && !self.at("@") && !self.at("{");
        let def = registry
            .op(name)
            .or_else(implied)
            .filter(|_| !is_of_old_release)
            .ok_or_else(|| self.unknown_op(name, loc))?;
        self.enter(def);
        let (start, ops_before) = (self.loc(), self.ir.op_count());
        let own = def.parse.unwrap_or(|parser, parsed| match parsed.def.syntax {
            Some(syntax) => parser.syntax(parsed, syntax),
            None => Err(Diagnostic::error(parsed.loc, format!("'{}' has only the generic form", parsed.def.name))),
        });
        let mut first_error = None;
        for spelling in std::iter::once(&own).chain(registry.spellings(def)) {
            self.rewind(start);
            let mut parsed = Parsed::new(def, loc);
            match spelling(self, &mut parsed).and_then(|()| self.finish(parsed)) {
                Ok(made) => return Ok(made),
                Err(error) if self.ir.op_count() > ops_before => return Err(error),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        Err(first_error.expect("the op's own form was tried"))
    }

    fn unknown_op(&self, name: &str, loc: Loc) -> Diagnostic {
        let dialect = name.split('.').next().unwrap_or(name);
        let known = self.registry.dialects().iter().flat_map(|dialect| &dialect.ops).map(|def| def.name);
        let foreign = name.contains('.') && self.registry.dialect(dialect).is_none();
        let error = if foreign {
            self.unknown_dialect(name, "op", loc)
        } else {
            Diagnostic::error(loc, format!("unknown op '{name}'"))
        };
        match ((self.registry.advice)(name), nearest_name(name, known)) {
            (Some(advice), nearest) if !foreign => nearest
                .into_iter()
                .fold(error.help(advice), |error, nearest| error.help(format!("the nearest name is '{nearest}'"))),
            (None, Some(nearest)) => error.help(format!("did you mean '{nearest}'?")),
            _ => error,
        }
    }

    pub(super) fn unknown_dialect(&self, name: &str, what: &str, loc: Loc) -> Diagnostic {
        let dialect = name.split('.').next().unwrap_or(name);
        let error = Diagnostic::error(
            loc,
            format!("the {what} '{name}' is of the dialect '{dialect}', which mlirc does not read"),
        );
        (self.registry.advice)(name).into_iter().fold(error, Diagnostic::help)
    }

    /// Parses the next region of an op, and adds the terminator that its custom form may leave out.
    pub fn region(&mut self, parsed: &mut Parsed, arguments: &[Argument]) -> Result<Region> {
        let region = self.bare_region(arguments)?;
        if let Some(terminator) = parsed.def.terminator {
            let block = self.ir.blocks(region).last();
            let block = block.unwrap_or_else(|| self.ir.add_block(region, &[]));
            if !self.ir.last_op(block).is_some_and(|last| self.ir.has_trait(last, traits::TERMINATOR)) {
                let op = self.ir.new_op(terminator(), parsed.loc, NewOp::default());
                self.ir.move_op(op, InsertPoint::End(block));
            }
        }
        parsed.regions.push(region);
        Ok(region)
    }

    /// A region exactly as written. If `arguments` are given, they are those of its entry block.
    pub fn bare_region(&mut self, arguments: &[Argument]) -> Result<Region> {
        self.expect("{")?;
        self.nested(|parser| {
            let region = parser.ir.new_region();
            parser.names.enter_region();
            ensure!(
                arguments.is_empty() || !parser.at("^"),
                parser.loc(),
                "the entry block cannot have a label, since the op names its arguments"
            );
            if !arguments.is_empty() || !(parser.at("^") || parser.at("}")) {
                let entry = parser.ir.add_block(region, &[]);
                parser.block_body(entry, arguments)?;
            }
            while !parser.eat("}") {
                let block = parser.define_block()?;
                parser.ir.move_block(block, region, None);
                let arguments = if parser.at("(") { parser.list("(", ")", Self::argument)? } else { Vec::new() };
                parser.expect(":")?;
                parser.block_body(block, &arguments)?;
            }
            parser.leave_region().map(|()| region)
        })
    }

    fn block_body(&mut self, block: Block, arguments: &[Argument]) -> Result {
        for &(name, ty) in arguments {
            let value = self.ir.add_arg(block, ty);
            self.define(name, &[value])?;
        }
        while !self.at("^") && !self.at("}") {
            self.op(block)?;
        }
        Ok(())
    }
}
