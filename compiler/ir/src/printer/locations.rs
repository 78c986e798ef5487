//! Printing `loc(...)`. Each entry of a table becomes an alias, so the output is no larger than the table.

use std::fmt::Write;

use crate::location::{Location, LocationId, Locations};
use crate::{Attr, FxHashMap, FxHashSet, Loc, Sources};

pub(super) struct LocationAliases<'a> {
    sources: &'a Sources,
    /// By the number of the file and the entry in its table.
    spellings: FxHashMap<(usize, LocationId), String>,
    /// One a line, each after those that it uses.
    pub definitions: String,
}

impl<'a> LocationAliases<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        LocationAliases { sources, spellings: FxHashMap::default(), definitions: String::new() }
    }

    /// What stands in the brackets. An op without an annotation gets its place in the input.
    pub fn spell(&mut self, loc: Loc) -> String {
        let (Some((file, _)), Some(at)) = (loc.split(), self.sources.position_in_text(loc)) else {
            return "unknown".into();
        };
        let table = self.sources.locations(file);
        let Some(root) = table.of_op(loc) else {
            return format!("{}:{}:{}", Attr::string(at.file), at.line, at.column);
        };
        let mut entered = FxHashSet::default();
        let mut pending = vec![(root, false)];
        while let Some((id, has_children_done)) = pending.pop() {
            if has_children_done {
                self.define(file, table, id);
            } else if !self.spellings.contains_key(&(file, id)) && entered.insert(id) {
                pending.push((id, true));
                pending.extend(table.get(id).children().into_iter().rev().map(|child| (child, false)));
            }
        }
        self.spellings[&(file, root)].clone()
    }

    fn define(&mut self, file: usize, table: &Locations, id: LocationId) {
        // Only in a cycle is a child not yet defined.
        let spelled = |child: &LocationId| self.spellings.get(&(file, *child)).map_or("unknown", String::as_str);
        let text = match table.get(id) {
            Location::Alias(meaning) => {
                let same = spelled(meaning).to_owned();
                self.spellings.insert((file, id), same);
                return;
            }
            Location::Unknown => "unknown".to_owned(),
            Location::File { name, start: (line, column), end } => {
                let range = end.map_or(String::new(), |(line, column)| format!(" to {line}:{column}"));
                format!("{}:{line}:{column}{range}", name.written)
            }
            Location::Named { name, inner: None } => name.to_string(),
            Location::Named { name, inner: Some(inner) } => format!("{name}({})", spelled(inner)),
            Location::CallSite { callee, caller } => format!("callsite({} at {})", spelled(callee), spelled(caller)),
            Location::Fused { metadata, parts } => {
                let metadata = metadata.map_or(String::new(), |metadata| format!("<{metadata}>"));
                format!("fused{metadata}[{}]", parts.iter().map(spelled).collect::<Vec<_>>().join(", "))
            }
        };
        let alias = format!("#loc{}", self.spellings.len());
        _ = writeln!(self.definitions, "{alias} = loc({text})");
        self.spellings.insert((file, id), alias);
    }
}
