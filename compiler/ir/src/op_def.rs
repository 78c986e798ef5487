//! What one entry of an op table holds.

use std::any::Any;
use std::ops::Range;

use crate::constraint::{AttrRule, TypeRule};
use crate::{
    Attr, Ir, Op, Parsed, Parser, Point, Printer, RegionBranch, Result, SuccessorOperands, Symbols, Type, Value,
};

pub(crate) const SEGMENTS: &str = "operandSegmentSizes";

/// Facts about an op, as bits. An op with none of the effect traits may do anything.
pub mod traits {
    /// Touches no memory and cannot fail, so it may be removed, merged or run when it need not.
    pub const PURE: u32 = 1;
    /// Touches no memory, but is undefined for some operands, so it must not be run when it need not.
    pub const NO_EFFECT: u32 = 1 << 1;
    /// Reads its memref or pointer operands.
    pub const READS: u32 = 1 << 2;
    /// Writes its memref or pointer operands.
    pub const WRITES: u32 = 1 << 3;
    /// Its result is fresh memory.
    pub const ALLOCATES: u32 = 1 << 4;
    /// Frees its first operand.
    pub const FREES: u32 = 1 << 5;
    /// Also has the effects of the ops in its regions.
    pub const RECURSIVE: u32 = 1 << 6;
    pub const KNOWN_EFFECTS: u32 = PURE | NO_EFFECT | READS | WRITES | ALLOCATES | FREES | RECURSIVE;
    pub const TERMINATOR: u32 = 1 << 7;
    /// A terminator that leaves its region and passes on all its operands.
    pub const RETURN_LIKE: u32 = 1 << 8;
    /// Its regions use no value from outside.
    pub const ISOLATED: u32 = 1 << 9;
    pub const SYMBOL_TABLE: u32 = 1 << 10;
    /// Defines the symbol in its `sym_name`.
    pub const SYMBOL: u32 = 1 << 11;
    /// Its blocks need no terminator, and their ops may use values that are defined later.
    pub const GRAPH: u32 = 1 << 12;
    /// No region has more than one block.
    pub const SINGLE_BLOCK: u32 = 1 << 13;
    pub const COMMUTATIVE: u32 = 1 << 14;
    /// On vectors and tensors it works on each element alone.
    pub const ELEMENTWISE: u32 = 1 << 15;
    /// Its result is its `value` attribute.
    pub const CONSTANT: u32 = 1 << 16;
    /// Its first result refers to the memory of its first operand.
    pub const VIEW: u32 = 1 << 17;
    /// Its region may run on several threads, or beside the ops after it.
    pub const PARALLEL: u32 = 1 << 18;
    pub const FUNCTION: u32 = 1 << 19;
    /// Its varying operand groups are equally long, so it has no `operandSegmentSizes`.
    pub const EQUAL_GROUPS: u32 = 1 << 20;
    /// Of a dialect that no table describes.
    pub const UNREGISTERED: u32 = 1 << 21;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    One,
    Optional,
    Many,
}

/// A named run of operands or results.
pub struct Group {
    pub name: &'static str,
    pub arity: Arity,
    pub rule: TypeRule,
}

pub struct AttrDef {
    pub name: &'static str,
    pub optional: bool,
    pub rule: AttrRule,
}

/// What the one result of an op is equal to.
#[derive(Clone, Copy, Debug)]
pub enum Folded {
    Value(Value),
    Constant(Attr),
}

impl From<crate::Mixed> for Folded {
    fn from(size: crate::Mixed) -> Folded {
        match size {
            crate::Mixed::Static(size) => Folded::Constant(Attr::index(size)),
            crate::Mixed::Dynamic(size) => Folded::Value(size),
        }
    }
}

pub type ParseFn = fn(&mut Parser<'_>, &mut Parsed) -> Result;
pub type PrintFn = fn(&mut Printer<'_>, Op);

/// Declares the fields that a table entry may set, each with a method of its name.
macro_rules! op_def {
    ($($(#[$doc:meta])* $field:ident: $ty:ty = $default:expr,)* ; $($(#[$hook_doc:meta])* $hook:ident: $hook_ty:ty,)*) => {
        #[allow(clippy::type_complexity)]
        pub struct OpDef {
            pub name: &'static str,
            pub operands: &'static [Group],
            pub results: &'static [Group],
            pub attrs: &'static [AttrDef],
            $($(#[$doc])* pub $field: $ty,)*
            $($(#[$hook_doc])* pub $hook: Option<$hook_ty>,)*
        }

        impl OpDef {
            pub const fn new(name: &'static str, operands: &'static [Group], results: &'static [Group], attrs: &'static [AttrDef]) -> OpDef {
                OpDef { name, operands, results, attrs, $($field: $default,)* $($hook: None,)* }
            }

            $(pub const fn $field(self, $field: $ty) -> Self { OpDef { $field, ..self } })*
            $(pub const fn $hook(self, hook: $hook_ty) -> Self { OpDef { $hook: Some(hook), ..self } })*
        }
    };
}

op_def! {
    /// The entry's doc comment.
    summary: &'static str = "",
    /// The position in its table.
    index: usize = usize::MAX,
    regions: &'static [&'static str] = &[],
    /// The last region stands for any number.
    variadic_regions: bool = false,
    successors: &'static [&'static str] = &[],
    variadic_successors: bool = false,
    traits: u32 = 0,
    /// The names of the ops that may hold it; any, if empty.
    parents: &'static [&'static str] = &[],
    /// Whether a value of the first type may be passed along an edge to one of the second.
    are_types_compatible: fn(Type, Type) -> bool = |from, to| from == to,
    /// Interfaces that other crates declare: see [`OpDef::interface`].
    interfaces: &'static [&'static (dyn Any + Sync)] = &[],
    ;
    /// The custom form, in the notation of the `syntax` module. `parse` and `print` take its place.
    syntax: &'static str,
    parse: ParseFn,
    print: PrintFn,
    /// The op that must end its blocks. The custom form may leave it out if the op has no results.
    terminator: fn() -> &'static OpDef,
    /// Runs once every op meets its table entry and the ops around this one have passed theirs.
    verify: fn(&Ir, Op) -> Result,
    /// Runs once every op has passed `verify`.
    verify_symbols: fn(&Ir, Op, &Symbols) -> Result,
    fold: fn(&Ir, Op) -> Option<Folded>,
    /// The branch interface: how the arguments of a successor get their values.
    branch: fn(&Ir, Op, usize) -> SuccessorOperands,
    region_branch: &'static RegionBranch,
    /// For a region terminator that is not `RETURN_LIKE`: which operands it passes on to a point.
    passes: fn(&Ir, Op, Point) -> Range<usize>,
}

impl OpDef {
    pub fn dialect(&self) -> &'static str {
        self.name.split_once('.').map_or(self.name, |(dialect, _)| dialect)
    }

    pub fn has_segments(&self) -> bool {
        self.traits & traits::EQUAL_GROUPS == 0
            && self.operands.iter().filter(|group| group.arity != Arity::One).nth(1).is_some()
    }

    pub fn interface<T: Any>(&self) -> Option<&'static T> {
        self.interfaces.iter().find_map(|&interface| (interface as &dyn Any).downcast_ref())
    }

    pub fn attr_def(&self, name: &str) -> Option<&'static AttrDef> {
        self.attrs.iter().find(|attr| attr.name == name)
    }

    /// An attribute named after a Rust keyword is written `r#type` in its table.
    #[doc(hidden)]
    pub const fn plain_name(name: &'static str) -> &'static str {
        if let [b'r', b'#', ..] = name.as_bytes() { name.split_at(2).1 } else { name }
    }
}

impl PartialEq for OpDef {
    fn eq(&self, other: &OpDef) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for OpDef {}

impl std::hash::Hash for OpDef {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl std::fmt::Debug for OpDef {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}
