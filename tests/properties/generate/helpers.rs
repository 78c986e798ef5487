//! Functions that the programs of a module share: they fill arrays and print digests of values.

use super::ROUGHLY;
use super::writer::{Kind, Var, Writer, list};

/// The type to which every array of this kind, rank and element can be cast.
pub fn most_general(var: &Var) -> Var {
    let layout = (var.kind == Kind::MemRef).then(|| vec![None; var.rank() + 1]);
    Var { dynamic: vec![true; var.rank()], layout, ..var.clone() }
}

fn dialect(var: &Var) -> &'static str {
    if var.kind == Kind::Tensor { "tensor" } else { "memref" }
}

/// A loop over each dimension of `%a` that carries `%in`, from `%start` to `%out0`. `body` defines `%next`.
fn loop_nest(array: &Var, carried: &str, body: &str) -> String {
    let name = |depth: usize| if depth == array.rank() { "%next".into() } else { format!("%out{depth}") };
    let mut text = "  %c0 = arith.constant 0 : index\n  %c1 = arith.constant 1 : index\n".to_owned();
    for dim in 0..array.rank() {
        let init = if dim == 0 { "%start".into() } else { format!("%in{}", dim - 1) };
        text += &format!(
            "  %d{dim} = arith.constant {dim} : index\n  %n{dim} = {}.dim %a, %d{dim} : {}\n",
            dialect(array),
            array.ty()
        );
        text += &format!(
            "  %out{dim} = scf.for %i{dim} = %c0 to %n{dim} step %c1 iter_args(%in{dim} = {init}) -> {carried} {{\n"
        );
    }
    let innermost = array.rank().checked_sub(1).map_or("%start".into(), |dim| format!("%in{dim}"));
    text += &body
        .replace("%in,", &format!("{innermost},"))
        .replace("[...]", &format!("[{}]", list((0..array.rank()).map(|dim| format!("%i{dim}")))));
    text += &(0..array.rank())
        .rev()
        .map(|dim| format!("  scf.yield {} : {carried}\n  }}\n", name(dim + 1)))
        .collect::<String>();
    if array.rank() == 0 { text.replace("%next", "%out0") } else { text }
}

/// Defines `%bits`, an `i64` that stands for `%x`. Every NaN gives the same, and so do both zeros if asked.
fn bits_of(element: &str, merge_zeros: bool) -> String {
    match element {
        "i64" => "  %bits = arith.ori %x, %x : i64\n".into(),
        "index" => "  %bits = arith.index_cast %x : index to i64\n".into(),
        "i128" => "  %shift = arith.constant 61 : i128\n  %high = arith.shrui %x, %shift : i128\n  %both = arith.addi %x, %high : i128\n  %bits = arith.trunci %both : i128 to i64\n".into(),
        _ if element.starts_with('i') => format!("  %bits = arith.extsi %x : {element} to i64\n"),
        _ => format!(
            "  %wide = {}\n  %nothing = arith.constant {}0.0 : f64\n  %sum = arith.addf %wide, %nothing : f64\n  \
             %raw = arith.bitcast %sum : f64 to i64\n  %nan = arith.cmpf uno, %sum, %sum : f64\n  %mark = arith.constant -1 : i64\n  \
             %bits = arith.select %nan, %mark, %raw : i64\n",
            widened(element),
            if merge_zeros { "" } else { "-" }
        ),
    }
}

fn widened(element: &str) -> String {
    if element == "f64" { "arith.maximumf %x, %x : f64".into() } else { format!("arith.extf %x : {element} to f64") }
}

impl Writer<'_> {
    /// Defines the function unless the module has it, and returns its name.
    fn helper(&mut self, job: &str, array: &Var, definition: impl FnOnce() -> (String, String)) -> String {
        let name = format!(
            "@{job}_{}",
            array.ty().split([',', '>']).next().unwrap_or_default().replace('<', "_").replace('?', "N")
        );
        self.helpers.entry(name.clone()).or_insert_with(|| {
            let (signature, body) = definition();
            format!("func.func private {name}{signature} attributes {{no_inline}} {{\n{body}}}\n")
        });
        name
    }

    pub fn cast(&mut self, var: &Var, to: &Var) -> Var {
        if var.ty() == to.ty() {
            var.clone()
        } else {
            self.define(to, format!("{}.cast {} to {}", dialect(var), var.typed(), to.ty()))
        }
    }

    pub fn show(&mut self, var: &Var) {
        if self.quiet {
            return;
        }
        let (element, general) = (var.element, most_general(var));
        let access = format!(
            "  %x = {} %a[...] : {}\n",
            if var.kind == Kind::Tensor { "tensor.extract" } else { "memref.load" },
            general.ty()
        );
        let signature = format!("(%a: {})", general.ty());
        let name = match var.kind {
            Kind::Scalar | Kind::Vector if !var.is_float() && element != "i128" => return self.line(format!("vector.print {}", var.typed())),
            Kind::Scalar => self.helper("show", var, || (format!("(%x: {element})"), bits_of(element, false) + "  vector.print %bits : i64\n  return\n")),
            _ if var.rough => self.helper("weigh", &general, || {
                // Positive weights on magnitudes, so that no cancellation magnifies the rounding errors.
                let body = format!(
                    "{access}  %wide = {}\n  %size = math.absf %wide : f64\n  %decay = arith.constant 0.9999 : f64\n  \
                     %old = arith.mulf %in, %decay : f64\n  %next = arith.addf %old, %size : f64\n",
                    widened(element)
                );
                let nest = loop_nest(&general, "f64", &body);
                (signature, format!("  %start = arith.constant 1.0 : f64\n{nest}  vector.print str {ROUGHLY:?}\n  %total = arith.bitcast %out0 : f64 to i64\n  vector.print %total : i64\n  return\n"))
            }),
            _ => self.helper("show", &general, || {
                let mix = "  %odd = arith.constant 1000003 : i64\n  %half = arith.constant 29 : i64\n  %old = arith.muli %in, %odd : i64\n  \
                           %new = arith.addi %old, %bits : i64\n  %top = arith.shrui %new, %half : i64\n  %next = arith.xori %new, %top : i64\n";
                let nest = loop_nest(&general, "i64", &(access + &bits_of(element, true) + mix));
                (signature, format!("  %start = arith.constant 1 : i64\n{nest}  vector.print %out0 : i64\n  return\n"))
            }),
        };
        let argument = if var.kind == Kind::Scalar { var.clone() } else { self.cast(var, &general) };
        self.line(format!("func.call {name}({argument}) : ({}) -> ()", argument.ty()));
    }

    /// Fills a memref with whole numbers from -3 to 4, or returns such a tensor in place of an empty one.
    pub fn scatter_numbers(&mut self, var: &Var) -> Var {
        let (element, general) = (var.element, most_general(var));
        let ty = general.ty();
        let draw = format!(
            "  %factor = arith.constant 1664525 : i32\n  %mixed = arith.muli %in, %factor : i32\n  %next = arith.addi %mixed, %factor : i32\n  \
             %shift = arith.constant 29 : i32\n  %top = arith.shrui %next, %shift : i32\n  %three = arith.constant 3 : i32\n  \
             %small = arith.subi %top, %three : i32\n  %x = {}\n  memref.store %x, %a[...] : {}\n",
            match element {
                "i32" => "arith.ori %small, %small : i32".into(),
                "i64" => "arith.extsi %small : i32 to i64".into(),
                _ if var.is_float() => format!("arith.sitofp %small : i32 to {element}"),
                _ => format!("arith.trunci %small : i32 to {element}"),
            },
            ty
        );
        let name = self.helper("fill", &general, || {
            if var.kind == Kind::MemRef {
                return (format!("(%a: {ty}, %start: i32)"), loop_nest(&general, "i32", &draw) + "  return\n");
            }
            // Each element comes from its position, since a generic op carries nothing from one to the next.
            let dims = list((0..var.rank()).map(|dim| format!("d{dim}")));
            let mut body = String::new();
            for dim in 0..var.rank() {
                body += &format!(
                    "  %i{dim} = linalg.index {dim} : index\n  %j{dim} = arith.index_cast %i{dim} : index to i32\n  \
                     %s{dim} = arith.addi %h{dim}, %j{dim} : i32\n  %q{dim} = arith.muli %s{dim}, %s{dim} : i32\n  %h{} = arith.muli %q{dim}, %odd : i32\n",
                    dim + 1
                );
            }
            body += &draw[..draw.find("  memref.store").unwrap_or(0)].replace("%in,", &format!("%h{},", var.rank()));
            let loops = list((0..var.rank()).map(|_| "\"parallel\""));
            let text = format!(
                "  %odd = arith.constant 40503 : i32\n  %r = linalg.generic {{indexing_maps = [affine_map<({dims}) -> ({dims})>], iterator_types = [{loops}]}} \
                 outs(%a : {ty}) {{\n^bb0(%old: {element}):\n{body}  linalg.yield %x : {element}\n  }} -> {ty}\n  return %r : {ty}\n"
            );
            (format!("(%a: {ty}, %h0: i32) -> {ty}"), text)
        });
        let (argument, seed) = (self.cast(var, &general), self.between(1, 99_999));
        let call = format!("func.call {name}({argument}, {}) : ({ty}, i32) -> ", self.constant(seed, "i32"));
        if var.kind == Kind::MemRef {
            self.line(call + "()");
            return var.clone();
        }
        let filled = self.define(&general, call + &ty);
        self.cast(&filled, var)
    }
}
