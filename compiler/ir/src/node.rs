//! Attributes that form a graph, such as debug types. They share their parts, so written out in full they could take
//! exponential space; the printer gives each an alias.

use std::cell::RefCell;
use std::fmt::{self, Formatter, Write};

use crate::{Attr, AttrKind, FxHashMap};

const DISTINCT: &str = "distinct";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    /// With the dialect, and without `#`.
    pub name: &'static str,
    /// What follows the name, with a `%` for each field.
    pub template: &'static str,
    /// The items of a list repeat its key.
    pub fields: Vec<(&'static str, Attr)>,
}

impl Node {
    /// `distinct[number]<>`, which is equal to none of another file.
    pub fn distinct(file: usize, number: i64) -> Attr {
        let fields = vec![("file", Attr::i64(file as i64)), ("number", Attr::i64(number))];
        Attr::new(AttrKind::Node(Node { name: DISTINCT, template: "", fields }))
    }

    pub fn get(&self, key: &str) -> Option<Attr> {
        self.all(key).next()
    }

    pub fn all(&self, key: &str) -> impl Iterator<Item = Attr> {
        self.fields.iter().filter(move |field| field.0 == key).map(|field| field.1)
    }

    fn spell(&self) -> String {
        let mut text = format!("#{}", self.name);
        let mut values = self.fields.iter();
        for piece in self.template.split('%') {
            text += piece;
            text.extend(values.next().map(|field| field.1.to_string()));
        }
        text
    }
}

impl Attr {
    pub fn as_node(self) -> Option<&'static Node> {
        if let AttrKind::Node(node) = self.kind() { Some(node) } else { None }
    }
}

#[derive(Default)]
struct Aliases {
    spellings: FxHashMap<Attr, String>,
    /// One a line, each after those that it uses.
    definitions: String,
}

thread_local! {
    /// Set while a file is printed. `Display` has no other way to take a context.
    static ALIASES: RefCell<Option<Aliases>> = const { RefCell::new(None) };
}

/// What `print` returns, after the definitions of the aliases that it used.
pub(crate) fn with_aliases(print: impl FnOnce() -> String) -> String {
    ALIASES.set(Some(Aliases::default()));
    let mut text = print();
    text.insert_str(0, &ALIASES.take().expect("they were set above").definitions);
    text
}

/// Outside [`with_aliases`], as in a message, the fields are left out.
pub(crate) fn display(attr: Attr, node: &Node, f: &mut Formatter<'_>) -> fmt::Result {
    match ALIASES.with_borrow(|aliases| Some(aliases.as_ref()?.spellings.get(&attr).cloned())) {
        None => return write!(f, "#{}<...>", node.name),
        Some(Some(known)) => return f.write_str(&known),
        Some(None) => {}
    }
    let definition = (node.name != DISTINCT).then(|| node.spell());
    ALIASES.with_borrow_mut(|aliases| {
        let aliases = aliases.as_mut().expect("a file is being printed");
        let number = aliases.spellings.len();
        let mut spelling = format!("distinct[{number}]<>");
        if let Some(definition) = definition {
            spelling = format!("#{}_{number}", node.name.rsplit('.').next().unwrap_or(node.name));
            writeln!(aliases.definitions, "{spelling} = {definition}")?;
        }
        f.write_str(aliases.spellings.entry(attr).or_insert(spelling))
    })
}
