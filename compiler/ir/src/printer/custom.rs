//! Printing an op's custom form.

use super::Printer;
use super::display::{Dictionary, Joined, Name};
use crate::constraint::AttrRule;
use crate::syntax::{Element, Typed, compile};
use crate::{Attr, Ir, Mixed, Op, Type, Value};

fn values_of(ir: &Ir, op: Op, typed: Typed) -> &[Value] {
    match typed {
        Typed::Operands(group) => ir.operand_group(op, group),
        Typed::Results(group) => ir.result_group(op, group),
        Typed::AllOperands => ir.operands(op),
        Typed::AllResults => ir.results(op),
    }
}

/// `None` if the element is not a variable.
fn is_set(ir: &Ir, op: Op, element: &Element) -> Option<bool> {
    match *element {
        Element::Operands(group) => Some(!ir.operand_group(op, group).is_empty()),
        Element::Attr(attr) => Some(ir.attr(op, attr.name).is_some()),
        Element::Region(index) => Some(ir.regions(op).get(index).is_some_and(|&region| ir.entry(region).is_some())),
        Element::Types(typed) => Some(!values_of(ir, op, typed).is_empty()),
        Element::Mixed(_, name) => Some(ir.attr(op, name).is_some_and(|statics| !statics.ints().is_empty())),
        _ => None,
    }
}

/// An optional list that is empty.
fn says_nothing(ir: &Ir, op: Op, (name, attr): (&str, Attr)) -> bool {
    attr.ints().is_empty()
        && ir.def(op).attr_def(name).is_some_and(|def| def.optional && matches!(def.rule, AttrRule::Ints(_)))
}

fn spell(rule: AttrRule, attr: Attr) -> String {
    match rule {
        AttrRule::Unit => String::new(),
        AttrRule::Is(..) | AttrRule::Type => attr.to_string(),
        AttrRule::Int(_) => attr.as_int().map(ToString::to_string).unwrap_or_default(),
        AttrRule::Ints(_) => format!("[{}]", Joined(attr.ints())),
        AttrRule::SymbolName => format!("@{}", Name(attr.as_str().unwrap_or_default())),
        AttrRule::Keyword(cases) => cases[attr.as_i64().unwrap_or(0) as usize].to_owned(),
        AttrRule::BareEnum(name, _) => attr.dialect_body(name).unwrap_or_default().to_owned(),
        AttrRule::Enum(name, _) | AttrRule::Flags(name, _) => {
            format!("<{}>", attr.dialect_body(name).unwrap_or_default())
        }
    }
}

impl Printer<'_> {
    /// Prints a piece of the op's custom form, given in the notation of op tables.
    pub fn syntax(&mut self, op: Op, syntax: &'static str) {
        let syntax = compile(self.ir.def(op), syntax);
        self.elide(&syntax.spelled);
        self.elements(op, &syntax.elements);
    }

    /// `%a, 4, %b`
    pub fn mixed(&self, list: &[Mixed]) -> String {
        let text = |entry: &Mixed| match *entry {
            Mixed::Static(size) => size.to_string(),
            Mixed::Dynamic(value) => self.name(value).to_owned(),
        };
        list.iter().map(text).collect::<Vec<_>>().join(", ")
    }

    fn elements(&mut self, op: Op, elements: &[Element]) {
        let ir = self.ir;
        let types = |typed| ir.types(values_of(ir, op, typed));
        for element in elements {
            match *element {
                Element::Literal(token) => self.word(token),
                Element::Operands(group) => self.word(self.names(ir.operand_group(op, group))),
                Element::Attr(def) => {
                    self.word(ir.attr(op, def.name).map(|attr| spell(def.rule, attr)).unwrap_or_default())
                }
                Element::Region(index) => {
                    let many = ir.def(op).variadic_regions && index + 1 == ir.def(op).regions.len();
                    for (count, &region) in
                        ir.regions(op)[index..].iter().take(if many { usize::MAX } else { 1 }).enumerate()
                    {
                        self.text(if count > 0 { "," } else { "" });
                        self.region(region, true);
                    }
                }
                Element::Successor(index) => self.edge(ir.successors(op)[index], &[]),
                Element::Edge(index, group) => self.edge(ir.successors(op)[index], ir.operand_group(op, group)),
                Element::Types(typed) => self.word(Joined(&types(typed))),
                Element::Arrow(typed) => self.arrow(&types(typed)),
                Element::Signature(from, to) => self.word(Type::function(&types(from), &types(to))),
                Element::Mixed(group, name) => self.word(
                    self.mixed(&Mixed::merge(ir.attr(op, name).map_or(&[], Attr::ints), ir.operand_group(op, group))),
                ),
                Element::AttrDict { keyword } => {
                    let rest: Vec<_> = ir
                        .attrs(op)
                        .iter()
                        .copied()
                        .filter(|entry| !self.elided.contains(&entry.0) && !says_nothing(ir, op, *entry))
                        .collect();
                    if !rest.is_empty() {
                        self.word(format_args!("{}{}", if keyword { "attributes " } else { "" }, Dictionary(&rest)));
                    }
                }
                Element::Optional(ref present, ref absent) => {
                    let set = present.iter().find_map(|element| is_set(ir, op, element)).unwrap_or(false);
                    self.elements(op, if set { present } else { absent });
                }
            }
        }
    }
}
