//! Flow-insensitive alias and escape analysis, with a summary for each function: which values may refer to one buffer, and what becomes of that buffer.
//!
//! The values that carry an address (memrefs, pointers, descriptors, and integers computed from those) are the nodes
//! of one graph for the whole module. What an op does with an address spreads backwards along its edges, and where an
//! address comes from spreads forwards. A call leads from an argument to just those results that the callee may make
//! of it, so two callers of one function stay apart. A node changes a bounded number of times: the cost is linear.
//!
//! A declared function may write its arguments, but only borrows them. A weak one may do that, or what its body does.

mod graph;
mod objects;

use mlirc_dialects::internal::{Adopt, HandOver, OWNED, UNTIL_RETURN};
use mlirc_dialects::llvm::Instruction;
use mlirc_ir::{FxHashMap, FxHashSet, Ir, Op, Value};

use self::graph::Graph;
pub use self::graph::{Link, is_address};
pub use self::objects::{Object, are_apart, distinct_object};

/// What may be done with an address, under any of its names and in any callee.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    flags: u8,
    /// A bit for each result of its own function that it may be. The last stands for all further results.
    returned_as: u64,
}

const WRITTEN: u8 = 1;
const FREED: u8 = 1 << 1;
const STORED: u8 = 1 << 2;
/// It is put where the graph does not follow it.
const LOST: u8 = 1 << 3;
const CAPTURED: u8 = 1 << 4;
/// What lies at the address is copied, so any address that is held there is lost.
const COPIED: u8 = 1 << 5;
/// Code outside the module gets it, and may give it back under another name.
const LENT: u8 = 1 << 6;

fn result_bit(number: usize) -> u64 {
    1 << number.min(63)
}

impl Usage {
    fn of(flags: u8) -> Usage {
        Usage { flags, returned_as: 0 }
    }

    pub fn is_written(self) -> bool {
        self.flags & (WRITTEN | LOST) != 0
    }

    /// Whether the address itself is put in memory.
    pub fn is_stored(self) -> bool {
        self.flags & (STORED | LOST) != 0
    }

    /// Whether a task uses it.
    pub fn is_captured(self) -> bool {
        self.flags & CAPTURED != 0
    }

    /// Whether the program frees the buffer, or may keep it once its function has returned.
    pub fn escapes(self) -> bool {
        self.flags & (FREED | LOST) != 0 || self.returned_as != 0
    }

    /// The share of it that falls to the value at the start of `link`.
    fn before(self, link: Link) -> Usage {
        match link {
            Link::View | Link::Choice | Link::Derived | Link::Loaded => self,
            Link::Lent => Usage { flags: self.flags & !FREED, ..self },
            Link::Held if self.flags & COPIED != 0 => Usage { flags: self.flags | LOST, ..self },
            Link::Held => self,
            Link::Argument => Usage::of(self.flags),
        }
    }
}

pub struct Aliases {
    graph: Graph,
    usages: FxHashMap<Value, Usage>,
    /// The value from which each address comes within its function, or `None` if there are several.
    roots: FxHashMap<Value, Option<Value>>,
    managed: FxHashSet<Value>,
}

impl Aliases {
    pub fn new(ir: &Ir, root: Op) -> Aliases {
        let (usages, roots, managed) = Default::default();
        let mut aliases = Aliases { graph: Graph::new(ir, root), usages, roots, managed };
        aliases.spread_usages();
        aliases.spread_roots(ir);
        aliases.spread_managed(ir);
        aliases
    }

    pub fn usage(&self, value: Value) -> Usage {
        self.usages.get(&value).copied().unwrap_or_default()
    }

    /// Whether `value` may refer to a buffer that the compiler frees.
    pub fn is_managed(&self, value: Value) -> bool {
        self.managed.contains(&value)
    }

    /// The values of the same function that get their address straight from `value`.
    pub fn derived(&self, value: Value) -> impl Iterator<Item = (Value, Link)> {
        self.graph.next.get(&value).into_iter().flatten().copied().filter(|edge| edge.1 != Link::Argument)
    }

    /// The inverse of [`Self::derived`].
    pub fn sources(&self, value: Value) -> impl Iterator<Item = (Value, Link)> {
        self.graph.previous.get(&value).into_iter().flatten().copied().filter(|edge| edge.1 != Link::Argument)
    }

    /// The one value from which the address in `value` comes, if there is just one.
    pub fn root(&self, value: Value) -> Option<Value> {
        self.roots.get(&value).copied().flatten()
    }

    /// Whether the module itself may have given one buffer both names. What a caller passes for two parameters counts
    /// as two buffers.
    pub fn may_alias(&self, ir: &Ir, a: Value, b: Value) -> bool {
        if !self.graph.carriers.contains(&a) || !self.graph.carriers.contains(&b) {
            return false;
        }
        let Some((a, b)) = self.root(a).zip(self.root(b)) else { return true };
        match (Object::of(ir, a), Object::of(ir, b)) {
            _ if a == b => true,
            (Object::Global(a), Object::Global(b)) => a == b,
            _ => self.may_come_from(ir, a, b) || self.may_come_from(ir, b, a),
        }
    }

    /// Whether `root` may have the address of the root `other`, by a way that the graph does not follow.
    fn may_come_from(&self, ir: &Ir, root: Value, other: Value) -> bool {
        let is_untraced = self.graph.found.contains(&root)
            || self.sources(root).any(|source| source.1 == Link::Lent)
            || ir.defining_op(root).is_some_and(|op| Instruction::of(ir, op) == Some(Instruction::IntToPtr));
        is_untraced && (self.can_be_found(ir, other) || self.usage(other).flags & LENT != 0)
    }

    /// Whether code that is not handed the buffer may still get at it, through a global or through memory.
    pub fn can_be_found(&self, ir: &Ir, value: Value) -> bool {
        self.root(value).is_none_or(|root| {
            matches!(Object::of(ir, root), Object::Global(_))
                || self.graph.found.contains(&root)
                || self.usage(root).is_stored()
        })
    }

    fn spread_usages(&mut self) {
        let mut pending = std::mem::take(&mut self.graph.direct_usages);
        while let Some((value, arriving)) = pending.pop() {
            let old = self.usage(value);
            let new = Usage { flags: old.flags | arriving.flags, returned_as: old.returned_as | arriving.returned_as };
            if new == old {
                continue;
            }
            self.usages.insert(value, new);
            for (argument, result) in self.graph.returned_arguments(value, new.returned_as & !old.returned_as) {
                self.graph.link(argument, result, Link::Derived);
                pending.push((argument, self.usage(result)));
            }
            let sources = self.graph.previous.get(&value).into_iter().flatten();
            pending.extend(sources.map(|&(source, link)| (source, new.before(link))));
        }
    }

    fn spread_roots(&mut self, ir: &Ir) {
        let keeps_root = |link: Link| matches!(link, Link::View | Link::Choice | Link::Derived);
        let is_blank = |value| ir.defining_op(value).is_some_and(|op| graph::is_blank(ir, op));
        let is_root = |&&value: &&Value| {
            let is_derived = self.sources(value).any(|source| keeps_root(source.1));
            self.graph.found.contains(&value) || !(is_derived || is_blank(value))
        };
        let mut pending: Vec<(Value, Option<Value>)> =
            self.graph.carriers.iter().filter(is_root).map(|&value| (value, Some(value))).collect();
        while let Some((value, arriving)) = pending.pop() {
            let joined = match self.roots.get(&value) {
                Some(&known) if known != arriving => None,
                _ => arriving,
            };
            if self.roots.insert(value, joined) != Some(joined) {
                pending.extend(self.derived(value).filter(|edge| keeps_root(edge.1)).map(|edge| (edge.0, joined)));
            }
        }
    }

    fn spread_managed(&mut self, ir: &Ir) {
        let makes_managed = |op| Adopt::of(ir, op).is_some() || OWNED.is_on(ir, op) || UNTIL_RETURN.is_on(ir, op);
        let carriers = self.graph.carriers.iter().copied();
        let mut pending: Vec<Value> =
            carriers.filter(|&value| ir.defining_op(value).is_some_and(makes_managed)).collect();
        while let Some(value) = pending.pop() {
            let is_given_away = ir.defining_op(value).is_some_and(|op| HandOver::of(ir, op).is_some());
            if !is_given_away && self.managed.insert(value) {
                pending.extend(self.graph.next.get(&value).into_iter().flatten().map(|edge| edge.0));
            }
        }
    }
}
