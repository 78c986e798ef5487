//! What the `loc(...)` annotations of one file say: where in the front end's source each op came from.
//!
//! An op's [`Loc`] is its key in this table. Passes hand that on to the ops that they make, so they keep the
//! annotation without knowing of it.

use crate::{Attr, FxHashMap, Loc, Position};

/// The most entries that are looked at for one op. Aliases can describe a tree of any size, or a cycle.
const MOST_STEPS: usize = 512;
/// The most callers that are reported for one op.
const MOST_CALLERS: usize = 16;

/// The index of a [`Location`] in its table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LocationId(u32);

#[derive(Clone, Copy, Debug)]
pub struct FileName {
    /// The string as the annotation has it.
    pub written: Attr,
    /// The same, safe for a terminal.
    pub printable: &'static str,
}

#[derive(Clone, Debug)]
pub enum Location {
    Unknown,
    /// A point or a range. Each pair is a line and a column.
    File {
        name: FileName,
        start: (u32, u32),
        end: Option<(u32, u32)>,
    },
    Named {
        name: Attr,
        inner: Option<LocationId>,
    },
    CallSite {
        callee: LocationId,
        caller: LocationId,
    },
    Fused {
        metadata: Option<Attr>,
        parts: Vec<LocationId>,
    },
    /// `#name`, which gets its entry at its first use, and its meaning at its definition.
    Alias(LocationId),
}

impl Location {
    pub(crate) fn children(&self) -> Vec<LocationId> {
        match self {
            Location::Unknown | Location::File { .. } => Vec::new(),
            Location::Named { inner, .. } => Vec::from_iter(*inner),
            Location::CallSite { callee, caller } => vec![*callee, *caller],
            Location::Fused { parts, .. } => parts.clone(),
            Location::Alias(meaning) => vec![*meaning],
        }
    }
}

#[derive(Default)]
pub struct Locations {
    entries: Vec<Location>,
    of_ops: FxHashMap<Loc, LocationId>,
    /// Where the arguments of each function are written.
    arguments: FxHashMap<Loc, Vec<Loc>>,
}

impl Locations {
    pub fn add(&mut self, location: Location) -> LocationId {
        self.entries.push(location);
        LocationId(self.entries.len() as u32 - 1)
    }

    pub fn get(&self, id: LocationId) -> &Location {
        &self.entries[id.0 as usize]
    }

    pub fn set(&mut self, id: LocationId, location: Location) {
        self.entries[id.0 as usize] = location;
    }

    /// Says that the op at `op` has the annotation `id`.
    pub fn annotate(&mut self, op: Loc, id: LocationId) {
        self.of_ops.insert(op, id);
    }

    pub fn of_op(&self, op: Loc) -> Option<LocationId> {
        self.of_ops.get(&op).copied()
    }

    pub(crate) fn add_argument(&mut self, function: Loc, argument: Loc) {
        self.arguments.entry(function).or_default().push(argument);
    }

    /// Empty for a function in the generic form.
    pub fn arguments(&self, function: Loc) -> &[Loc] {
        self.arguments.get(&function).map_or(&[], Vec::as_slice)
    }

    /// What an entry means, behind any aliases.
    pub fn resolved(&self, mut id: LocationId) -> &Location {
        for _ in 0..MOST_STEPS {
            match self.get(id) {
                Location::Alias(meaning) => id = *meaning,
                location => return location,
            }
        }
        &Location::Unknown
    }

    /// The op's own place in the front end's source, if it has one.
    pub fn position(&self, op: Loc) -> Option<Position<'static>> {
        self.first_frames(op, 1).pop()
    }

    /// The op's own place, then those of the calls that it was inlined through.
    pub fn frames(&self, op: Loc) -> Vec<Position<'static>> {
        self.first_frames(op, 1 + MOST_CALLERS)
    }

    fn first_frames(&self, op: Loc, wanted: usize) -> Vec<Position<'static>> {
        let mut search = Search { table: self, frames: Vec::new(), wanted, steps: 0 };
        if let Some(id) = self.of_op(op) {
            search.visit(id);
        }
        search.frames
    }
}

struct Search<'a> {
    table: &'a Locations,
    frames: Vec<Position<'static>>,
    wanted: usize,
    steps: usize,
}

impl Search<'_> {
    fn visit(&mut self, id: LocationId) {
        self.steps += 1;
        if self.steps > MOST_STEPS || self.frames.len() == self.wanted {
            return;
        }
        match *self.table.get(id) {
            // Importers write line 0 for code that has no place.
            Location::File { name, start: (line @ 1.., column), .. } if !name.printable.is_empty() => {
                self.frames.push(Position { file: name.printable, line: line as usize, column: column as usize });
            }
            Location::Named { inner: Some(inner), .. } | Location::Alias(inner) => self.visit(inner),
            Location::CallSite { callee, caller } => {
                self.visit(callee);
                self.visit(caller);
            }
            // The first part that names a file stands for all.
            Location::Fused { ref parts, .. } => {
                let before = self.frames.len();
                for &part in parts {
                    self.visit(part);
                    if self.frames.len() > before || self.steps > MOST_STEPS {
                        break;
                    }
                }
            }
            Location::Unknown | Location::File { .. } | Location::Named { inner: None, .. } => {}
        }
    }
}
