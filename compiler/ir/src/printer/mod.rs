//! The printer for the custom and the generic form.

mod custom;
mod display;
mod locations;

use std::fmt::{Display, Write};

use crate::{AffineExpr, Attr, Block, FxHashMap, Ir, Op, Region, Sources, Type, Value, traits};
use display::{Dictionary, Joined, Name, Results};
use locations::LocationAliases;

#[derive(Clone, Copy, Default)]
pub struct PrintOptions {
    pub generic: bool,
}

/// `root` must be valid, unless the generic form is asked for.
pub fn print(ir: &Ir, root: Op, options: PrintOptions) -> String {
    crate::node::with_aliases(|| print_file(ir, root, options, None))
}

/// Like [`print`], with a `loc(...)` after each op.
pub fn print_with_locations(ir: &Ir, root: Op, options: PrintOptions, sources: &Sources) -> String {
    crate::node::with_aliases(|| print_file(ir, root, options, Some(LocationAliases::new(sources))))
}

fn print_file<'a>(ir: &'a Ir, root: Op, options: PrintOptions, locations: Option<LocationAliases<'a>>) -> String {
    let mut printer = Printer {
        locations,
        ir,
        options,
        out: String::new(),
        indent: 0,
        values: FxHashMap::default(),
        blocks: FxHashMap::default(),
        elided: Vec::new(),
        resources: Vec::new(),
    };
    printer.number(root, &mut 0);
    printer.op(root);
    printer.out.push('\n');
    if let Some(locations) = &printer.locations {
        printer.out += &locations.definitions;
    }
    let mut seen = crate::FxHashSet::default();
    let resources = printer.resources.iter().filter(|(name, _)| seen.insert(*name));
    let entries: Vec<String> = resources
        .map(|(name, bytes)| format!("      {}: \"0x40000000{}\"", Name(name), const_hex::encode_upper(&**bytes)))
        .collect();
    if !entries.is_empty() {
        let _ = writeln!(
            printer.out,
            "\n{{-#\n  dialect_resources: {{\n    builtin: {{\n{}\n    }}\n  }}\n#-}}",
            entries.join(",\n")
        );
    }
    printer.out
}

/// Hand-written forms print through `word` and `syntax`, which put in the spaces.
pub struct Printer<'a> {
    pub ir: &'a Ir,
    options: PrintOptions,
    locations: Option<LocationAliases<'a>>,
    out: String,
    indent: usize,
    values: FxHashMap<Value, String>,
    blocks: FxHashMap<Block, usize>,
    /// The attributes of the current op that `attr-dict` leaves out.
    elided: Vec<&'static str>,
    resources: Vec<(&'static str, std::sync::Arc<crate::Bytes>)>,
}

impl Printer<'_> {
    fn number(&mut self, op: Op, next: &mut usize) {
        let ir = self.ir;
        for (index, &result) in ir.results(op).iter().enumerate() {
            self.values.insert(
                result,
                if ir.results(op).len() == 1 { format!("%{next}") } else { format!("%{next}#{index}") },
            );
        }
        *next += usize::from(!ir.results(op).is_empty());
        // Numbers start again in a function, unless its module has values that they could clash with.
        let (mut own, restarts) = (0, ir.has_trait(op, traits::ISOLATED) && *next == 0);
        let next = if restarts { &mut own } else { next };
        for (index, block) in ir.regions(op).iter().flat_map(|&region| ir.blocks(region).enumerate()) {
            self.blocks.insert(block, index);
            for &argument in ir.args(block) {
                self.values.insert(argument, format!("%arg{next}"));
                *next += 1;
            }
            ir.ops(block).for_each(|inner| self.number(inner, next));
        }
    }

    /// Prints text, after a space unless punctuation reads better without.
    pub fn word(&mut self, word: impl Display) {
        let (word, last) = (word.to_string(), self.out.chars().last().unwrap_or(' '));
        let attaches = word.starts_with([',', ')', ']', '>'])
            || (word.starts_with(['(', '[', '<']) && last.is_ascii_alphanumeric());
        if !word.is_empty() && !attaches && !" \n([<".contains(last) {
            self.out.push(' ');
        }
        self.out.push_str(&word);
    }

    /// Prints text as it is.
    pub fn text(&mut self, text: impl Display) {
        let _ = write!(self.out, "{text}");
    }

    pub fn newline(&mut self) {
        self.text(format_args!("\n{:1$}", "", 2 * self.indent.min(40)));
    }

    pub fn name(&self, value: Value) -> &str {
        self.values.get(&value).map_or("%unknown", String::as_str)
    }

    /// `%a, %b`
    pub fn names(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.name(value)).collect::<Vec<_>>().join(", ")
    }

    /// `i32, f32`
    pub fn types_of(&self, values: &[Value]) -> String {
        Joined(&self.ir.types(values)).to_string()
    }

    /// `%a: i32, %b: f32`
    pub fn arguments(&self, values: &[Value]) -> String {
        values
            .iter()
            .map(|&value| format!("{}: {}", self.name(value), self.ir.ty(value)))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// `-> types`, unless there are none.
    pub fn arrow(&mut self, types: &[Type]) {
        if !types.is_empty() {
            self.word(format_args!("-> {}", Results(types)));
        }
    }

    /// `^bb1(%a : i32)`
    pub fn edge(&mut self, block: Block, values: &[Value]) {
        self.word(format!("^bb{}", self.blocks.get(&block).unwrap_or(&usize::MAX)));
        if !values.is_empty() {
            self.text(format!("({} : {})", self.names(values), self.types_of(values)));
        }
    }

    /// An affine expression over `%dim` and `symbol(%value)`.
    pub fn affine_expr(&self, expr: AffineExpr, dims: &[Value], symbols: &[Value]) -> String {
        display::affine_text(
            expr,
            &|at| self.name(dims[at]).to_owned(),
            &|at| format!("symbol({})", self.name(symbols[at])),
            0,
        )
    }

    /// Keeps these attributes of the current op out of `attr-dict`.
    pub fn elide(&mut self, names: &[&'static str]) {
        self.elided.extend(names);
    }

    fn op(&mut self, op: Op) {
        self.op_without_location(op);
        if let Some(locations) = &mut self.locations {
            let location = locations.spell(self.ir.loc(op));
            self.text(format_args!(" loc({location})"));
        }
    }

    fn op_without_location(&mut self, op: Op) {
        let (ir, def) = (self.ir, self.ir.def(op));
        for (_, attr) in ir.attrs(op) {
            attr.for_each_dense(&mut |dense| self.resources.extend(dense.resource().zip(dense.blob().get())));
        }
        match ir.results(op) {
            [] => {}
            [only] => self.text(format!("{} = ", self.name(*only))),
            all => self.text(format!("{}:{} = ", self.name(all[0]).trim_end_matches("#0"), all.len())),
        }
        if self.options.generic || (def.print.is_none() && def.syntax.is_none()) {
            return self.generic_op(op);
        }
        self.text(def.name.strip_prefix("builtin.").filter(|name| *name == "module").unwrap_or(def.name));
        let outer = std::mem::replace(&mut self.elided, vec![crate::op_def::SEGMENTS]);
        match def.print {
            Some(print) => print(self, op),
            None => self.syntax(op, def.syntax.unwrap_or_default()),
        }
        self.elided = outer;
    }

    fn generic_op(&mut self, op: Op) {
        let (ir, def) = (self.ir, self.ir.def(op));
        self.text(format!("{}({})", Attr::string(def.name), self.names(ir.operands(op))));
        for (index, &successor) in ir.successors(op).iter().enumerate() {
            self.text(if index == 0 { "[" } else { "," });
            self.edge(successor, &[]);
        }
        self.text(if ir.successors(op).is_empty() { "" } else { "]" });
        let inherent = |entry: &&(&str, Attr)| {
            def.attr_def(entry.0).is_some() || (def.has_segments() && entry.0 == crate::op_def::SEGMENTS)
        };
        let (properties, others): (Vec<_>, Vec<_>) = ir.attrs(op).iter().partition(inherent);
        if !properties.is_empty() {
            self.text(format_args!(" <{}>", Dictionary(&properties)));
        }
        for (index, &region) in ir.regions(op).iter().enumerate() {
            self.text(if index == 0 { " (" } else { "," });
            self.region(region, true);
        }
        self.text(if ir.regions(op).is_empty() { "" } else { ")" });
        if !others.is_empty() {
            self.word(Dictionary(&others));
        }
        self.text(format_args!(" : {}", Type::function(&ir.types(ir.operands(op)), &ir.result_types(op))));
    }

    /// Without `entry_arguments`, the op has named them itself.
    pub fn region(&mut self, region: Region, entry_arguments: bool) {
        let ir = self.ir;
        let implied = ir
            .region_owner(region)
            .filter(|&owner| ir.results(owner).is_empty())
            .and_then(|owner| ir.def(owner).terminator)
            .filter(|_| !self.options.generic);
        let is_implied = |op| {
            implied.is_some_and(|def| def() == ir.def(op))
                && ir.operands(op).is_empty()
                && ir.attrs(op).is_empty()
                && ir.regions(op).is_empty()
        };
        self.word("{");
        for (index, block) in ir.blocks(region).enumerate() {
            if index > 0
                || (entry_arguments && !ir.args(block).is_empty())
                || (self.options.generic && ir.first_op(block).is_none())
            {
                self.newline();
                self.text(if ir.args(block).is_empty() {
                    format!("^bb{index}:")
                } else {
                    format!("^bb{index}({}):", self.arguments(ir.args(block)))
                });
            }
            self.indent += 1;
            for op in ir.ops(block).filter(|&op| !is_implied(op)) {
                self.newline();
                self.op(op);
            }
            self.indent -= 1;
        }
        self.newline();
        self.text("}");
    }
}
