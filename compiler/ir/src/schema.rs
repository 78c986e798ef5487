//! Declarations of structured attributes and types, from which their parser, printer and checks come.
//!
//! A syntax is what follows the name, as words with spaces between them.
//!
//! | word | stands for |
//! | --- | --- |
//! | `$name` | that parameter |
//! | `struct` | `name = value, ...`, in any order, for the parameters that no `$name` spells |
//! | `(? ... )?` | a part that is parsed if its first word is there, and printed if a parameter in it is set |
//! | anything else | that keyword or punctuation |

use std::fmt::{self, Debug, Formatter};
use std::hash::{Hash, Hasher};

use crate::constraint::AttrRule;
use crate::{Attr, AttrKind, Parser, Result, Type, TypeKind, bail, ensure};

pub struct Schema {
    /// With the dialect, and without `#` or `!`.
    pub name: &'static str,
    pub parameters: &'static [Parameter],
    pub syntax: &'static str,
}

pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
    pub is_optional: bool,
}

pub const fn required(name: &'static str, kind: Kind) -> Parameter {
    Parameter { name, kind, is_optional: false }
}

pub const fn optional(name: &'static str, kind: Kind) -> Parameter {
    Parameter { name, kind, is_optional: true }
}

/// How a parameter is spelled, and the attribute that holds it.
#[derive(Clone, Copy)]
pub enum Kind {
    /// An attribute in full, which must pass the rule.
    Attr(AttrRule),
    /// A number without its type.
    Number(fn() -> Type),
    /// A string. Unlike the attribute, it takes no `: type`.
    String,
    Type,
    /// One of these keywords, held as a string.
    Enum(&'static [&'static str]),
    /// Any of these keywords with `|` between them, held as an array of strings.
    Flags(&'static [&'static str]),
    /// `[a, b]`, held as an array.
    List(&'static Kind),
}

/// A value for each parameter of a schema.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    pub schema: &'static Schema,
    values: Vec<Option<Attr>>,
}

impl Instance {
    pub fn new(schema: &'static Schema, values: Vec<Option<Attr>>) -> Instance {
        assert_eq!(values.len(), schema.parameters.len());
        Instance { schema, values }
    }

    /// `None` for an optional parameter that was left out.
    pub fn get(&self, name: &str) -> Option<Attr> {
        self.values[self.schema.position(name)]
    }

    pub fn required(&self, name: &str) -> Attr {
        self.get(name).expect("the parameter is required")
    }
}

impl Schema {
    /// The parameters of `attr`, if it is of this schema.
    pub fn of_attr(&self, attr: Attr) -> Option<&'static Instance> {
        match attr.kind() {
            AttrKind::Structured(instance) if instance.schema == self => Some(instance),
            _ => None,
        }
    }

    /// The parameters of `ty`, if it is of this schema.
    pub fn of_type(&self, ty: Type) -> Option<&'static Instance> {
        match ty.kind() {
            TypeKind::Structured(instance) if instance.schema == self => Some(instance),
            _ => None,
        }
    }

    /// The attribute with these values, one for each parameter.
    pub fn attr(&'static self, values: Vec<Option<Attr>>) -> Attr {
        assert_eq!(values.len(), self.parameters.len());
        Attr::new(AttrKind::Structured(Instance { schema: self, values }))
    }

    /// Parses an attribute that a custom form spells without its name.
    pub fn parse_attr(&'static self, parser: &mut Parser<'_>) -> Result<Attr> {
        Ok(Attr::new(AttrKind::Structured(self.parse(parser)?)))
    }

    fn position(&self, name: &str) -> usize {
        self.parameters.iter().position(|parameter| parameter.name == name).expect("the schema has the parameter")
    }

    /// The parameters that `struct` spells, with their positions.
    fn keyed(&self) -> impl Iterator<Item = (usize, &'static Parameter)> {
        let is_spelled = |name| self.syntax.split(' ').any(|word| word.strip_prefix('$') == Some(name));
        self.parameters.iter().enumerate().filter(move |(_, parameter)| !is_spelled(parameter.name))
    }

    /// Parses what follows the name.
    pub(crate) fn parse(&'static self, parser: &mut Parser<'_>) -> Result<Instance> {
        let loc = parser.loc();
        let mut values = vec![None; self.parameters.len()];
        let mut words = self.syntax.split_whitespace();
        while let Some(word) = words.next() {
            match word {
                "(?" => {
                    let first = words.next().expect("an optional part starts with a literal");
                    if !parser.eat(first) {
                        words.find(|&word| word == ")?");
                    }
                }
                ")?" => {}
                "struct" => self.parse_keyed(parser, &mut values)?,
                _ if let Some(name) = word.strip_prefix('$') => {
                    let at = self.position(name);
                    values[at] = Some(self.parameters[at].kind.parse(parser, name)?);
                }
                _ => parser.expect(word)?,
            }
        }
        for (parameter, value) in self.parameters.iter().zip(&values) {
            ensure!(parameter.is_optional || value.is_some(), loc, "{} needs '{}'", self.name, parameter.name);
        }
        Ok(Instance { schema: self, values })
    }

    fn parse_keyed(&self, parser: &mut Parser<'_>, values: &mut [Option<Attr>]) -> Result {
        if parser.peek_keyword().is_none() {
            return Ok(());
        }
        let entry = |parser: &mut Parser<'_>| {
            let (loc, name) = (parser.loc(), parser.keyword()?);
            let Some((at, parameter)) = self.keyed().find(|(_, parameter)| parameter.name == name) else {
                bail!(loc, "{} has no parameter '{name}'", self.name)
            };
            ensure!(values[at].is_none(), loc, "the parameter '{name}' is given twice");
            parser.expect("=")?;
            values[at] = Some(parameter.kind.parse(parser, name)?);
            Ok(())
        };
        parser.separated(entry).map(drop)
    }
}

impl Kind {
    fn parse(self, parser: &mut Parser<'_>, name: &str) -> Result<Attr> {
        let keyword = |parser: &mut Parser<'_>, cases: &[&str]| parser.one_of(cases).map(|at| Attr::string(cases[at]));
        Ok(match self {
            Kind::Attr(rule) => {
                let (loc, attr) = (parser.loc(), parser.attr()?);
                if let Some(wanted) = rule.violation(attr) {
                    bail!(loc, "the parameter '{name}' must be {wanted}");
                }
                attr
            }
            Kind::Number(ty) => parser.number_of(ty())?,
            Kind::String => Attr::string(parser.string()?),
            Kind::Type => Attr::of_type(parser.ty()?),
            Kind::Enum(cases) => keyword(parser, cases)?,
            Kind::Flags(cases) => {
                let mut flags = vec![keyword(parser, cases)?];
                while parser.eat("|") {
                    flags.push(keyword(parser, cases)?);
                }
                Attr::array(flags)
            }
            Kind::List(item) => Attr::array(parser.list("[", "]", |parser| item.parse(parser, name))?),
        })
    }

    fn spell(self, value: Attr) -> String {
        let items = |kind: Kind| -> Vec<String> {
            value.as_array().expect("the value is a list").iter().map(|&item| kind.spell(item)).collect()
        };
        match self {
            Kind::Attr(_) | Kind::String | Kind::Type => value.to_string(),
            Kind::Number(_) => value.untyped(),
            Kind::Enum(_) => value.as_str().expect("the value is a keyword").to_owned(),
            Kind::Flags(cases) => items(Kind::Enum(cases)).join("|"),
            Kind::List(item) => format!("[{}]", items(*item).join(", ")),
        }
    }
}

/// The name and the parameters, without `#` or `!`.
impl fmt::Display for Instance {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let schema = self.schema;
        let spelled = |at: usize| self.values[at].map(|value| schema.parameters[at].kind.spell(value));
        let variable = |word: &str| spelled(schema.position(word.strip_prefix('$')?));
        let mut out = String::from(schema.name);
        let mut words = schema.syntax.split_whitespace();
        while let Some(word) = words.next() {
            let text = match word {
                "(?" => {
                    if !words.clone().take_while(|&word| word != ")?").any(|word| variable(word).is_some()) {
                        words.find(|&word| word == ")?");
                    }
                    continue;
                }
                ")?" => continue,
                "struct" => {
                    let entry = |(at, key): (usize, &Parameter)| Some(format!("{} = {}", key.name, spelled(at)?));
                    schema.keyed().filter_map(entry).collect::<Vec<_>>().join(", ")
                }
                _ => variable(word).unwrap_or_else(|| word.to_owned()),
            };
            let attaches = ["<", ">", "(", ")", "]", ",", ":"].contains(&word) || out.ends_with(['<', '(', '[', ':']);
            out += if attaches { "" } else { " " };
            out += &text;
        }
        f.write_str(&out)
    }
}

impl PartialEq for Schema {
    fn eq(&self, other: &Schema) -> bool {
        self.name == other.name
    }
}

impl Eq for Schema {}

impl Hash for Schema {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl Debug for Schema {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
