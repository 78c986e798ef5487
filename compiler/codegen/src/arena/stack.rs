//! The most stack that a call can take, read from the object: LLVM lists each function's frame in `.stack_sizes`, and
//! since each function has a section of its own, the relocations are the call graph.

use std::collections::{BTreeMap, BTreeSet};

use mlirc_analysis::calls::{Call, functions_under_recursion};
use mlirc_dialects::llvm::{Alloca, InlineAsm};
use mlirc_ir::{Attr, FxHashMap, Ir, Op, Symbols};
use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionIndex, SectionKind};

use crate::Machine;
use crate::lower::is_leaf_routine;

/// What LLVM's figure for a frame leaves out: a return address, and the padding that aligns it.
const UNLISTED_BYTES: u64 = 64;
/// For routines that are linked in later: the compiler's arithmetic and `memcpy`, and the maths library.
const HELPER_BYTES: u64 = 256;
const MATHS_BYTES: u64 = 1 << 10;
/// Under an operating system, the first call may go through the dynamic linker, which saves all registers.
const HOSTED_BYTES: u64 = 16 << 10;

#[derive(Clone, Default)]
pub struct StackBound {
    pub bytes: u64,
    /// The functions of other code that it calls, whose own stack comes on top.
    pub foreign: BTreeSet<String>,
}

/// For each function that `object` exports and that has a bound. `root` is the core IR that it was made of.
pub fn stack_bounds(ir: &Ir, root: Op, machine: &Machine, object: &[u8]) -> BTreeMap<String, StackBound> {
    let symbols = Symbols::new(ir, root);
    let is_opaque =
        |op| InlineAsm::of(ir, op).is_some() || Call::of(ir, op, &symbols).is_some_and(|call| call.callee.is_none());
    let Ok(file) = object::File::parse(object) else { return BTreeMap::new() };
    if ir.walk(root).into_iter().any(is_opaque) || !functions_under_recursion(ir, root).is_empty() {
        return BTreeMap::new();
    }
    let allocas = ir.walk(root).into_iter().filter(|&op| Alloca::of(ir, op).is_some());
    let alignment = allocas.filter_map(|op| ir.attr(op, "alignment").and_then(Attr::as_i64)).max().unwrap_or(0);
    let padding = (alignment as u64).saturating_sub(UNLISTED_BYTES);
    let declared = ir.functions(root).into_iter().filter_map(|function| ir.symbol_name(function)).collect();
    let mut graph =
        Graph { frames: frames(&file), file: &file, machine, declared, padding, bounds: FxHashMap::default() };
    let exported = file.symbols().filter(|symbol| symbol.is_global());
    exported
        .filter_map(|symbol| Some((symbol.name().ok()?.to_owned(), graph.bound(symbol.section_index()?)?)))
        .collect()
}

/// By the function's section. One whose frame has a dynamic size is not listed.
fn frames(file: &object::File<'_>) -> FxHashMap<SectionIndex, u64> {
    let entry = |list: object::Section<'_, '_>| {
        let RelocationTarget::Symbol(function) = list.relocations().next()?.1.target() else { return None };
        // An address, then the size in LEB128.
        let size = list.data().ok()?.get(if file.is_64() { 8 } else { 4 }..)?;
        let bytes = size.iter().rev().fold(0, |high, &byte| high << 7 | u64::from(byte & 0x7f));
        Some((file.symbol_by_index(function).ok()?.section_index()?, bytes))
    };
    file.sections().filter(|section| section.name() == Ok(".stack_sizes")).filter_map(entry).collect()
}

struct Graph<'a> {
    file: &'a object::File<'a>,
    machine: &'a Machine,
    frames: FxHashMap<SectionIndex, u64>,
    /// The functions that the module names, which are no helpers that LLVM has added.
    declared: BTreeSet<&'static str>,
    /// What the strictest `alloca` may add to [`UNLISTED_BYTES`].
    padding: u64,
    bounds: FxHashMap<SectionIndex, Option<StackBound>>,
}

impl Graph<'_> {
    fn bound(&mut self, function: SectionIndex) -> Option<StackBound> {
        if let Some(known) = self.bounds.get(&function) {
            return known.clone();
        }
        self.bounds.insert(function, None);
        let (file, frame) = (self.file, *self.frames.get(&function)?);
        // A function that calls nothing may use x86-64's red zone.
        let least =
            if self.machine.is_bare_metal() && self.machine.architecture() != "x86_64" { 0 } else { HELPER_BYTES };
        let mut bound = StackBound { bytes: least, ..StackBound::default() };
        for (_, relocation) in file.section_by_index(function).ok()?.relocations() {
            let RelocationTarget::Symbol(target) = relocation.target() else { continue };
            let target = file.symbol_by_index(target).ok()?;
            let callee = match target.section_index() {
                Some(own) if own == function || file.section_by_index(own).ok()?.kind() != SectionKind::Text => {
                    continue;
                }
                Some(other) => self.bound(other)?,
                None => self.outside(target.name().ok()?),
            };
            bound.bytes = bound.bytes.max(callee.bytes);
            bound.foreign.extend(callee.foreign);
        }
        // A frame is at least as large as its alignment.
        bound.bytes += frame + UNLISTED_BYTES + self.padding.min(frame);
        self.bounds.insert(function, Some(bound.clone()));
        Some(bound)
    }

    fn outside(&self, name: &str) -> StackBound {
        let is_helper = name.starts_with("__mlirc")
            || (name.starts_with("__") && !self.declared.contains(name))
            || ["memcpy", "memmove", "memset", "_GLOBAL_OFFSET_TABLE_"].contains(&name);
        let bytes = match () {
            () if !self.machine.is_bare_metal() => HOSTED_BYTES,
            () if is_helper => HELPER_BYTES,
            () => MATHS_BYTES,
        };
        let foreign = (!is_helper && !is_leaf_routine(name)).then(|| name.to_owned());
        StackBound { bytes, foreign: foreign.into_iter().collect() }
    }
}
