//! The notation for an op's custom form, which drives both the parser and the printer.
//!
//! Words are separated by spaces.
//!
//! | word | stands for |
//! | --- | --- |
//! | `$name` | an operand group, attribute, region or successor |
//! | `type($name)` | the types of a group; `$operands` and `$results` mean all |
//! | `signature($a,$b)` | `(types of a) -> types of b` |
//! | `arrow($a)` | `-> types of a`, or nothing if there are none |
//! | `mixed($values,$statics)` | `%a, 4, %b`, without the brackets |
//! | `edge($successor,$operands)` | `^block(%a : i32)` |
//! | `attr-dict`, `attr-dict-with-keyword` | the attributes that no other word spells |
//! | `(? ... )?`, `(? ... \| ... )?` | an optional part, with what stands there otherwise |
//! | anything else | that keyword or punctuation |
//!
//! An optional part is parsed if its first word is there, and printed if its first variable is set.

use std::cell::RefCell;
use std::rc::Rc;

use crate::{AttrDef, FxHashMap, OpDef};

#[derive(Clone, Copy)]
pub(crate) enum Typed {
    Operands(usize),
    Results(usize),
    AllOperands,
    AllResults,
}

pub(crate) enum Element {
    Literal(&'static str),
    Operands(usize),
    Attr(&'static AttrDef),
    Region(usize),
    Successor(usize),
    Types(Typed),
    Signature(Typed, Typed),
    Arrow(Typed),
    Mixed(usize, &'static str),
    Edge(usize, usize),
    AttrDict { keyword: bool },
    Optional(Vec<Element>, Vec<Element>),
}

pub(crate) struct Syntax {
    pub elements: Vec<Element>,
    /// The attributes that `attr-dict` leaves out.
    pub spelled: Vec<&'static str>,
}

/// Panics on a mistake in the table, which the test that compiles every entry finds.
pub(crate) fn compile(def: &'static OpDef, text: &'static str) -> Rc<Syntax> {
    type Key = (*const OpDef, *const str);
    thread_local! {
        static COMPILED: RefCell<FxHashMap<Key, Rc<Syntax>>> = RefCell::default();
    }
    let build = || {
        let mut compiler = Compiler { def, words: text.split_whitespace(), spelled: Vec::new() };
        Rc::new(Syntax { elements: compiler.sequence().0, spelled: compiler.spelled })
    };
    COMPILED.with_borrow_mut(|compiled| compiled.entry((def, text)).or_insert_with(build).clone())
}

impl OpDef {
    /// Panics if the op's `syntax` names something that the op lacks.
    pub fn assert_syntax_compiles(&'static self) {
        if let Some(text) = self.syntax {
            compile(self, text);
        }
    }

    pub(crate) fn typed(&self, name: &str) -> Option<Typed> {
        let find = |groups: &[crate::Group]| groups.iter().position(|group| group.name == name);
        let all = match name {
            "operands" => Some(Typed::AllOperands),
            "results" => Some(Typed::AllResults),
            _ => None,
        };
        find(self.operands).map(Typed::Operands).or(find(self.results).map(Typed::Results)).or(all)
    }

    pub(crate) fn group_number(&self, name: &str) -> usize {
        self.operands
            .iter()
            .position(|group| group.name == name)
            .unwrap_or_else(|| panic!("{} has no operand {name}", self.name))
    }
}

struct Compiler {
    def: &'static OpDef,
    words: std::str::SplitWhitespace<'static>,
    spelled: Vec<&'static str>,
}

impl Compiler {
    /// The elements up to the end of an optional part, and whether an alternative follows.
    fn sequence(&mut self) -> (Vec<Element>, bool) {
        let mut elements = Vec::new();
        while let Some(word) = self.words.next() {
            elements.push(match word {
                ")?" | "|" => return (elements, word == "|"),
                "(?" => {
                    let (present, has_alternative) = self.sequence();
                    Element::Optional(present, if has_alternative { self.sequence().0 } else { Vec::new() })
                }
                "attr-dict" | "attr-dict-with-keyword" => Element::AttrDict { keyword: word != "attr-dict" },
                _ if let Some(name) = word.strip_prefix('$') => self.variable(name),
                _ if let Some((directive, rest)) = word.split_once("($") => {
                    self.directive(directive, rest.trim_end_matches(')'))
                }
                _ => Element::Literal(word),
            });
        }
        (elements, false)
    }

    fn variable(&mut self, name: &'static str) -> Element {
        if let Some(attr) = self.def.attr_def(name) {
            self.spelled.push(name);
            return Element::Attr(attr);
        }
        let position = |names: &[&str]| names.iter().position(|own| *own == name);
        let other =
            position(self.def.regions).map(Element::Region).or(position(self.def.successors).map(Element::Successor));
        other.unwrap_or_else(|| Element::Operands(self.def.group_number(name)))
    }

    fn directive(&mut self, directive: &str, arguments: &'static str) -> Element {
        let def = self.def;
        let (first, second) = arguments.split_once(",$").unwrap_or((arguments, ""));
        let typed = |name| def.typed(name).unwrap_or_else(|| panic!("{} has no group {name}", def.name));
        match directive {
            "type" => Element::Types(typed(first)),
            "arrow" => Element::Arrow(typed(first)),
            "signature" => Element::Signature(typed(first), typed(second)),
            "mixed" => {
                self.spelled.push(second);
                Element::Mixed(def.group_number(first), second)
            }
            "edge" if let Element::Successor(successor) = self.variable(first) => {
                Element::Edge(successor, def.group_number(second))
            }
            _ => panic!("{} has a malformed directive {directive}", def.name),
        }
    }
}
