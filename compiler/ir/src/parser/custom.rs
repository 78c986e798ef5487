//! Parsing an op's custom form, and inferring the types that it leaves out.

use super::{Operand, Parser};
use crate::constraint::{AttrRule, TypeRule};
use crate::syntax::{Element, Typed, compile};
use crate::{
    Arity, Attr, AttrDef, AttrKind, Block, DYNAMIC, Group, Loc, NewOp, OpDef, Region, Result, Type, bail, ensure,
};

/// What has been read of an op. Types that are not set are inferred from the op's table entry, or
/// taken from the operand's definition.
pub struct Parsed {
    /// An older spelling may make this another op with the same groups.
    pub def: &'static OpDef,
    pub loc: Loc,
    pub attrs: Vec<(&'static str, Attr)>,
    pub regions: Vec<Region>,
    pub successors: Vec<Block>,
    operands: Vec<Vec<Operand>>,
    /// For each operand group, then each result group.
    types: Vec<Option<Vec<Type>>>,
    all_operand_types: Option<Vec<Type>>,
    all_result_types: Option<Vec<Type>>,
}

impl Parsed {
    pub fn new(def: &'static OpDef, loc: Loc) -> Parsed {
        let (operands, types) =
            (vec![Vec::new(); def.operands.len()], vec![None; def.operands.len() + def.results.len()]);
        Parsed {
            def,
            loc,
            attrs: Vec::new(),
            regions: Vec::new(),
            successors: Vec::new(),
            operands,
            types,
            all_operand_types: None,
            all_result_types: None,
        }
    }

    /// The operands of a group, to read or add to.
    pub fn operands(&mut self, group: &str) -> &mut Vec<Operand> {
        &mut self.operands[self.def.group_number(group)]
    }

    /// The types of a group of operands or results, to read or add to. They then count as given.
    pub fn types(&mut self, group: &str) -> &mut Vec<Type> {
        self.slot(self.def.typed(group).expect("the op has this group")).get_or_insert_default()
    }

    pub fn attr(&self, name: &str) -> Option<Attr> {
        self.attrs.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    pub fn set_attr(&mut self, name: &'static str, value: Attr) {
        self.take_attr(name);
        self.attrs.push((name, value));
    }

    pub fn take_attr(&mut self, name: &str) -> Option<Attr> {
        self.attrs.extract_if(.., |entry| entry.0 == name).last().map(|entry| entry.1)
    }

    fn slot(&mut self, typed: Typed) -> &mut Option<Vec<Type>> {
        match typed {
            Typed::Operands(group) => &mut self.types[group],
            Typed::Results(group) => &mut self.types[self.operands.len() + group],
            Typed::AllOperands => &mut self.all_operand_types,
            Typed::AllResults => &mut self.all_result_types,
        }
    }

    fn groups(&self) -> impl Iterator<Item = &'static Group> + use<> {
        self.def.operands.iter().chain(self.def.results)
    }

    fn infer(&self, number: usize, group: &Group) -> Option<Vec<Type>> {
        let count = self.operands.get(number).map(Vec::len);
        let types = match group.rule {
            _ if count == Some(0) => return Some(Vec::new()),
            TypeRule::Is(..) => return None,
            TypeRule::Exactly(ty) => vec![ty()],
            TypeRule::From(source, derive) => match self.groups().position(|group| group.name == source) {
                Some(source) => self.types[source].as_ref()?.iter().map(|&ty| derive(ty)).collect::<Option<_>>()?,
                None => vec![derive(self.attr(source)?.ty()?)?],
            },
        };
        Some(if let (Some(count), &[ty]) = (count, types.as_slice()) { vec![ty; count] } else { types })
    }
}

impl Parser<'_> {
    /// Parses a piece of the op's custom form, given in the notation of op tables.
    pub fn syntax(&mut self, parsed: &mut Parsed, syntax: &'static str) -> Result {
        self.elements(parsed, &compile(parsed.def, syntax).elements)
    }

    fn elements(&mut self, parsed: &mut Parsed, elements: &[Element]) -> Result {
        elements.iter().try_for_each(|element| self.element(parsed, element))
    }

    fn element(&mut self, parsed: &mut Parsed, element: &Element) -> Result {
        let def = parsed.def;
        match *element {
            Element::Literal(token) => self.expect(token)?,
            Element::Operands(group) => {
                parsed.operands[group] = match def.operands[group].arity {
                    Arity::Many => self.operands()?,
                    Arity::Optional if !self.at("%") => Vec::new(),
                    _ => vec![self.operand()?],
                }
            }
            Element::Attr(attr) => parsed.set_attr(attr.name, self.attr_by_rule(attr)?),
            Element::Region(index) if def.variadic_regions && index + 1 == def.regions.len() => {
                _ = self.separated(|parser| parser.region(parsed, &[]))?
            }
            Element::Region(_) => _ = self.region(parsed, &[])?,
            Element::Successor(_) => parsed.successors.push(self.successor()?),
            Element::Types(typed) => {
                let arity = match typed {
                    Typed::Operands(group) => def.operands[group].arity,
                    Typed::Results(group) => def.results[group].arity,
                    _ => Arity::Many,
                };
                *parsed.slot(typed) = Some(match arity {
                    Arity::Many | Arity::Optional if !self.at_type() => Vec::new(),
                    Arity::Many => self.separated(Self::ty)?,
                    _ => vec![self.ty()?],
                });
            }
            Element::Arrow(typed) => *parsed.slot(typed) = Some(self.arrow_types()?),
            Element::Signature(from, to) => {
                let (inputs, results) = self.function_type()?;
                *parsed.slot(from) = Some(inputs.to_vec());
                *parsed.slot(to) = Some(results.to_vec());
            }
            Element::Mixed(group, name) => {
                let statics = self.mixed(&mut parsed.operands[group])?;
                parsed.set_attr(name, Attr::i64s(&statics));
            }
            Element::Edge(_, group) => {
                let (block, operands, types) = self.edge()?;
                parsed.successors.push(block);
                (parsed.operands[group], parsed.types[group]) = (operands, Some(types));
            }
            Element::AttrDict { keyword } => {
                self.inline_attrs(parsed)?;
                if if keyword { self.eat("attributes") } else { self.at("{") && !self.at("{-#") } {
                    self.dictionary()?.into_iter().for_each(|(name, attr)| parsed.set_attr(name, attr));
                }
            }
            Element::Optional(ref present, ref absent) => {
                self.elements(parsed, if self.starts(&present[0]) { present } else { absent })?
            }
        }
        Ok(())
    }

    /// Releases after 22 spell an op's own attributes before its dictionary: `alignment = 64`, or `<{...}>`.
    fn inline_attrs(&mut self, parsed: &mut Parsed) -> Result {
        if self.at("<{") {
            self.properties(parsed.def)?.into_iter().for_each(|(name, attr)| parsed.set_attr(name, attr));
        }
        let mut end = self.loc();
        while let Some(attr) = self.peek_keyword().and_then(|name| parsed.def.attr_def(name)) {
            let value = |parser: &mut Self| match attr.rule {
                AttrRule::Is(..) if parser.at_number() => parser.integer().map(Attr::i64),
                _ => parser.attr_by_rule(attr),
            };
            self.advance(attr.name.len());
            let value = match self.peek() {
                b'=' => self.expect("=").and_then(|()| value(self))?,
                b'(' if attr.optional => self.between("(", ")", value)?,
                _ => break,
            };
            parsed.set_attr(attr.name, value);
            end = self.loc();
            self.eat(",");
        }
        self.rewind(end);
        Ok(())
    }

    fn starts(&self, element: &Element) -> bool {
        match element {
            Element::Literal(token) => self.at(token),
            Element::Operands(_) => self.at("%"),
            Element::Region(_) => self.at("{"),
            Element::Successor(_) | Element::Edge(..) => self.at("^"),
            Element::Attr(attr) => match attr.rule {
                AttrRule::SymbolName => self.at("@"),
                AttrRule::Int(_) => self.at_number(),
                AttrRule::Ints(_) => self.at("["),
                AttrRule::Enum(..) | AttrRule::Flags(..) => self.at("<"),
                AttrRule::Keyword(cases) | AttrRule::BareEnum(_, cases) => cases.iter().any(|case| self.at(case)),
                AttrRule::Is(..) => {
                    self.at_number() || b"\"[#@".contains(&self.peek()) || self.at("dense") || self.at("affine_map")
                }
                AttrRule::Unit | AttrRule::Type => self.at_type(),
            },
            _ => self.at_type(),
        }
    }

    fn attr_by_rule(&mut self, attr: &AttrDef) -> Result<Attr> {
        Ok(match attr.rule {
            AttrRule::Unit => Attr::unit(),
            AttrRule::Is(..) => self.attr()?,
            AttrRule::Ints(_) if self.at("array") => self.attr()?,
            AttrRule::Enum(..) | AttrRule::Flags(..) if self.at("#") => self.attr()?,
            AttrRule::Int(ty) => self.number_of(ty())?,
            AttrRule::Ints(ty) => Attr::new(AttrKind::DenseArray(ty(), self.list("[", "]", Self::integer)?)),
            AttrRule::SymbolName => Attr::string(self.symbol_name()?),
            AttrRule::Type => Attr::of_type(self.ty()?),
            AttrRule::Keyword(cases) => Attr::i64(self.one_of(cases)? as i64),
            AttrRule::BareEnum(name, cases) => Attr::dialect(name, cases[self.one_of(cases)?]),
            AttrRule::Enum(name, _) | AttrRule::Flags(name, _) => {
                Attr::dialect(name, &self.list("<", ">", Self::keyword)?.join(","))
            }
        })
    }

    /// `%a, 4, %b`, maybe empty: the numbers, with [`DYNAMIC`] for each value, which joins `values`.
    pub fn mixed(&mut self, values: &mut Vec<Operand>) -> Result<Vec<i64>> {
        if !self.at("%") && !self.at_number() {
            return Ok(Vec::new());
        }
        self.separated(|parser| {
            if parser.at("%") {
                values.push(parser.operand()?);
                Ok(DYNAMIC)
            } else {
                parser.integer()
            }
        })
    }

    /// `^block(%a, %b : i32, f32)`
    pub fn edge(&mut self) -> Result<(Block, Vec<Operand>, Vec<Type>)> {
        let block = self.successor()?;
        if !self.at("(") {
            return Ok((block, Vec::new(), Vec::new()));
        }
        self.between("(", ")", |parser| {
            Ok((block, parser.operands()?, if parser.eat(":") { parser.separated(Self::ty)? } else { Vec::new() }))
        })
    }

    pub(super) fn finish(&mut self, mut parsed: Parsed) -> Result<(&'static OpDef, NewOp)> {
        let (def, loc) = (parsed.def, parsed.loc);
        if let Some(types) = parsed.all_operand_types.take() {
            let (count, mut rest) = (parsed.operands.iter().map(Vec::len).sum::<usize>(), types.iter().copied());
            ensure!(
                count == types.len(),
                loc,
                "'{}' has {count} operands, but {} types for them",
                def.name,
                types.len()
            );
            for (group, slot) in parsed.operands.iter().zip(&mut parsed.types) {
                *slot = Some(rest.by_ref().take(group.len()).collect());
            }
        }
        // Rules can depend on one another, and last on the types that the operands were defined with.
        for round in 0..4 {
            for (number, group) in parsed.groups().enumerate() {
                if parsed.types[number].is_none() {
                    let defined = || {
                        parsed
                            .operands
                            .get(number)
                            .filter(|_| round >= 2)?
                            .iter()
                            .map(|&operand| self.type_of(operand))
                            .collect()
                    };
                    parsed.types[number] = parsed.infer(number, group).or_else(defined);
                }
            }
        }
        let mut groups = Vec::new();
        for ((operands, types), group) in parsed.operands.iter().zip(&parsed.types).zip(def.operands) {
            let Some(types) = types else { return Err(self.undefined(operands[0])) };
            ensure!(
                operands.len() == types.len(),
                operands.first().map_or(loc, |operand| operand.loc),
                "'{}' has {} {} operands, but {} types for them",
                def.name,
                operands.len(),
                group.name,
                types.len()
            );
            groups.push(
                operands
                    .iter()
                    .zip(types)
                    .map(|(&operand, &ty)| self.resolve(operand, ty))
                    .collect::<Result<Vec<_>>>()?,
            );
        }
        let mut results = parsed.all_result_types.clone().unwrap_or_default();
        for (types, group) in
            parsed.types[def.operands.len()..].iter().zip(def.results).filter(|_| parsed.all_result_types.is_none())
        {
            match types {
                None if group.arity == Arity::One => {
                    bail!(loc, "the type of the {} of '{}' does not follow from these types", group.name, def.name)
                }
                _ => results.extend(types.iter().flatten()),
            }
        }
        while parsed.regions.len() + usize::from(def.variadic_regions) < def.regions.len() {
            parsed.regions.push(self.ir.new_region());
        }
        let mut new = NewOp::grouped(def, &groups.iter().map(Vec::as_slice).collect::<Vec<_>>(), &results);
        parsed
            .attrs
            .retain(|entry| !def.has_segments() || !matches!(entry.0, "operandSegmentSizes" | "operand_segment_sizes"));
        new.attrs.extend(parsed.attrs);
        Ok((def, NewOp { regions: parsed.regions, successors: parsed.successors, ..new }))
    }
}
