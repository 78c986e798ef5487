//! The metadata of the `llvm` dialect as LLVM's. All that a unit uses is written in LLVM's syntax, and read in one go.

mod debug;
mod hints;

use std::fmt::Write;

pub use debug::frames;
use mlirc_dialects::llvm;
use mlirc_ir::{Attr, Diagnostic, FxHashMap, Loc, Op, Result};

use crate::Job;
use crate::llvm::{Code, Val};

/// The attributes of an op that guide the optimiser, and LLVM's names for them.
const HINTS: [(&str, &str); 5] = [
    ("tbaa", "tbaa"),
    ("alias_scopes", "alias.scope"),
    ("noalias_scopes", "noalias"),
    ("access_groups", "llvm.access.group"),
    ("loop_annotation", "llvm.loop"),
];

#[derive(Default)]
pub struct Metadata {
    /// By the attribute, which is a node or an array of them.
    numbers: FxHashMap<Attr, usize>,
    nodes: Vec<Val>,
    /// For the number of a local scope, a variable or a label, that of its function's definition.
    subprograms: FxHashMap<usize, usize>,
    pub compile_units: Vec<Val>,
    /// The first op that has any.
    pub first_user: Option<Op>,
}

#[derive(Default)]
struct Writer {
    numbers: FxHashMap<Attr, usize>,
    /// The text of each node, by its number.
    texts: Vec<String>,
    subprograms: FxHashMap<usize, usize>,
    /// The number of each compile unit, with the global variables that it lists.
    compile_units: Vec<(usize, Vec<usize>)>,
}

impl Metadata {
    /// Of `tops` and the ops in them.
    pub fn of(job: &Job<'_>, tops: &[Op], code: &Code<'_>) -> Result<Metadata> {
        let (ir, mut writer, mut first_user) = (job.ir, Writer::default(), None);
        let mut globals = Vec::new();
        for op in tops.iter().flat_map(|&top| ir.walk(top)) {
            if ir.def(op).dialect() == "llvm" {
                HINTS.iter().filter_map(|hint| ir.attr(op, hint.0)).for_each(|attr| _ = writer.hint(attr));
                if let Some(declaration) = llvm::NoAliasScopeDecl::of(ir, op) {
                    writer.hint(Attr::array([declaration.scope(ir)]));
                }
            }
            if job.debug_info {
                let own = ir.attrs(op).iter().map(|entry| entry.1).filter(|_| llvm::is_debug_op(ir, op));
                let scopes = frames(job.sources, ir.loc(op)).into_iter().map(|frame| frame.scope);
                scopes.chain(own).for_each(|attr| _ = writer.debug_node(attr));
                globals.extend(ir.attr(op, "dbg_exprs").and_then(Attr::as_array).unwrap_or_default());
            }
            first_user = first_user.or((!writer.texts.is_empty() || !globals.is_empty()).then_some(op));
        }
        globals.into_iter().for_each(|expression| _ = writer.global_variable(expression));
        if writer.texts.is_empty() {
            return Ok(Metadata::default());
        }
        let nodes = code.parse_metadata(&writer.text()).map_err(|message| {
            let loc = first_user.map_or(Loc::UNKNOWN, |op| ir.loc(op));
            Diagnostic::error(loc, format!("LLVM rejects metadata here, or after it: {}", message.trim_end()))
        })?;
        let compile_units = writer.compile_units.iter().map(|unit| nodes[unit.0]).collect();
        Ok(Metadata { numbers: writer.numbers, nodes, subprograms: writer.subprograms, compile_units, first_user })
    }

    pub fn node(&self, attr: Attr) -> Option<Val> {
        self.numbers.get(&attr).map(|&number| self.nodes[number])
    }

    /// The definition of the function that a local scope, a variable or a label is in.
    pub fn subprogram_of(&self, attr: Attr) -> Option<Val> {
        self.subprograms.get(self.numbers.get(&attr)?).map(|&number| self.nodes[number])
    }

    /// Gives `instruction` the hints of `op`.
    pub fn attach(&self, job: &Job<'_>, op: Op, instruction: Val, code: &Code<'_>) {
        if self.nodes.is_empty() || !code.is_instruction(instruction) || job.ir.def(op).dialect() != "llvm" {
            return;
        }
        for (name, kind) in HINTS {
            if let Some(node) = job.ir.attr(op, name).and_then(|attr| self.node(attr)) {
                code.set_node(instruction, kind, node);
            }
        }
    }
}

impl Writer {
    fn add(&mut self, text: String) -> usize {
        self.texts.push(text);
        self.texts.len() - 1
    }

    fn text(&mut self) -> String {
        for (unit, globals) in &self.compile_units {
            let text = &mut self.texts[*unit];
            text.insert_str(text.len() - 1, &format!(", globals: {}", tuple(globals.iter().copied().map(reference))));
        }
        let mut text = format!("!all = {}\n", tuple((0..self.texts.len()).map(reference)));
        for (number, node) in self.texts.iter().enumerate() {
            _ = writeln!(text, "!{number} = {node}");
        }
        text
    }
}

fn reference(number: usize) -> String {
    format!("!{number}")
}

fn tuple(items: impl IntoIterator<Item = String>) -> String {
    format!("!{{{}}}", items.into_iter().collect::<Vec<_>>().join(", "))
}
