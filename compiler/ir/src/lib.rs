//! The IR of mlirc: types, attributes, ops and regions, with their parser, printer and verifier.
//!
//! Internal to mlirc: this API may change in any release.
//!
//! Ops are described by tables ([`ops!`]) that are handed to the parser in a [`Registry`], so this
//! crate knows no op but the builtin ones.

mod affine;
mod attr;
mod blob;
mod builder;
pub mod builtin;
mod clone;
pub mod constraint;
mod dense;
mod diagnostic;
mod dominance;
mod edit;
mod float;
mod graph;
mod interfaces;
mod intern;
pub mod limits;
pub mod location;
mod node;
mod op_def;
mod op_table;
mod parser;
mod printer;
mod registry;
pub mod schema;
mod symbols;
mod syntax;
mod target;
mod types;
mod verify;

pub use affine::{AffineExpr, AffineKind, AffineMap, AffineOp, IntegerSet, Linear};
pub use attr::{Attr, AttrKind};
pub use blob::Blob;
pub use builder::{Builder, InsertPoint, Mixed};
pub use bytes::Bytes;
pub use clone::Mapping;
pub use dense::Dense;
pub use diagnostic::{Diagnostic, Loc, Position, Result, Severity, Sources, nearest_name, printable};
pub use dominance::{Cfg, Dominance};
pub use edit::{Checkpoint, NewOp};
pub use float::FloatKind;
pub use graph::{Block, Ir, Op, Region, Use, Value, ValueDef};
pub use interfaces::{Choice, Point, RegionBranch, RegionEdge, Selector, SuccessorOperands};
pub use intern::intern_str;
pub use node::Node;
pub use num_bigint::BigInt;
pub use op_def::{Arity, AttrDef, Folded, Group, OpDef, ParseFn, PrintFn, traits};
pub use parser::{Argument, Data, Operand, Parsed, Parser, parse, parse_with_data};
pub use printer::{PrintOptions, Printer, print, print_with_locations};
pub use registry::{Dialect, Registry};
pub use rustc_hash::{FxHashMap, FxHashSet};
pub use symbols::Symbols;
pub use target::{DataLayout, Target, Variant};
pub use types::{DYNAMIC, Signedness, Type, TypeKind};
pub use verify::{verify, verify_entry};
