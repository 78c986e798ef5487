//! Output: `vector.print`, the runtime's print functions and the results of an entry.

use mlirc_dialects::func::signature;
use mlirc_dialects::vector::{Print, Punctuation};
use mlirc_ir::{Attr, Op, Type};

use crate::machine::{Machine, Step};
use crate::value::{Val, unsigned};

impl Machine<'_> {
    pub fn emit(&mut self, op: Op, text: &[u8]) -> Step {
        self.out.write_all(text).map_err(|error| self.not_covered(op, format_args!(" when the output fails: {error}")))
    }

    pub fn print_op(&mut self, print: Print) -> Step {
        let (ir, op) = (self.ir, print.0);
        if let Some(source) = print.source(ir) {
            let (value, element) = (self.get(source), ir.ty(source).element());
            let shape = if ir.ty(source).is_vector() && value.shape().is_empty() { &[1] } else { value.shape() };
            let items = self.texts(op, value, element, general)?;
            self.emit(op, nested(&items, shape, 0, &|rows, _| format!("( {} )", rows.join(", "))).as_bytes())?;
        }
        self.emit(op, print.stringLiteral(ir).and_then(Attr::as_bytes).unwrap_or_default())?;
        self.emit(op, punctuation(print.ending(ir)).as_bytes())
    }

    pub fn print_result(&mut self, op: Op, value: &Val, ty: Type) -> Step {
        const ABRIDGED_FROM: usize = 1000;
        const EDGE: usize = 3;
        let array = if ty.is_shaped() { self.snapshot(op, value)? } else { value.clone() };
        let (shape, element) = (array.shape(), if ty.element().is_index() { Type::i64() } else { ty.element() });
        // A result has a space between the parts of a complex number, which upstream's printers lack.
        let items: Vec<String> =
            self.texts(op, &array, element, result_text)?.iter().map(|item| item.replace(',', ", ")).collect();
        let row = |rows: &[String], depth: usize| {
            let separator = if depth + 1 < shape.len() { format!(",\n{}", " ".repeat(depth + 1)) } else { ", ".into() };
            let is_abridged = items.len() > ABRIDGED_FROM && rows.len() > 2 * EDGE;
            let shown = if is_abridged {
                [&rows[..EDGE], &["...".into()], &rows[rows.len() - EDGE..]].concat()
            } else {
                rows.to_vec()
            };
            format!("[{}]", shown.join(&separator))
        };
        let heading = if ty.is_shaped() { format!("{}\n", ty.with_shape(shape)) } else { String::new() };
        self.emit(op, format!("{heading}{}\n", nested(&items, shape, 0, &row)).as_bytes())
    }

    pub fn call_runtime(&mut self, site: Op, function: Op, arguments: &[Val]) -> Step<Vec<Val>> {
        let name = self.ir.symbol_name(function).unwrap_or_default();
        let text = match (name.strip_prefix("_mlir_ciface_").unwrap_or(name), arguments, signature(self.ir, function)) {
            ("printNewline", [], (_, [])) => punctuation(Punctuation::NewLine).into(),
            ("printComma", [], (_, [])) => punctuation(Punctuation::Comma).into(),
            ("printOpen", [], (_, [])) => punctuation(Punctuation::Open).into(),
            ("printClose", [], (_, [])) => punctuation(Punctuation::Close).into(),
            ("printU64", [value], (_, [])) => (self.int_of(site, value)? as u64).to_string(),
            ("printI64", [value], (_, [])) => self.int_of(site, value)?.to_string(),
            ("printF16" | "printBF16" | "printF32" | "printF64", [value], (&[ty], [])) => {
                self.texts(site, value, ty, general)?.concat()
            }
            (name, [value], (&[ty], [])) if name.starts_with("printMemref") && ty.is_unranked() => {
                self.memref_text(site, value, ty.element())?
            }
            _ => return Err(self.not_covered(site, format_args!(" of the external function @{name}"))),
        };
        self.emit(site, text.as_bytes()).map(|()| Vec::new())
    }

    fn memref_text(&self, op: Op, value: &Val, element: Type) -> Step<String> {
        let (sizes, rank) = (value.shape(), value.shape().len());
        let (offset, strides, number) = match value {
            Val::MemRef(view) => (view.offset, view.strides.clone(), view.buffer.number),
            _ => (0, Type::row_major_strides(sizes), 0),
        };
        let items = self.texts(op, &self.snapshot(op, value)?, element, general)?;
        let row = |rows: &[String], depth: usize| {
            let separator = format!(", {}{}", if depth + 1 < rank { "\n" } else { "" }, " ".repeat(depth + 1));
            format!("[{}]", rows.join(&separator))
        };
        let data = nested(&items, if rank == 0 { &[1] } else { sizes }, 0, &row);
        let address = (number + 1) << 12;
        Ok(format!(
            "Unranked Memref base@ = {address:#x} rank = {rank} offset = {offset} sizes = {sizes:?} strides = {strides:?} data = \n{data}\n"
        ))
    }

    fn texts(&self, op: Op, value: &Val, ty: Type, float: fn(f64) -> String) -> Step<Vec<String>> {
        let text = |item: &Val| match *item {
            Val::Int(number) if ty.is_index() || ty.is_unsigned() || ty == Type::i1() => {
                Ok(unsigned(number, self.bits(op, ty)?).to_string())
            }
            Val::Int(number) => Ok(number.to_string()),
            Val::Float(number) => Ok(float(number)),
            Val::Complex(re, im) => Ok(format!("({},{})", float(re), float(im))),
            _ => Err(self.unusable(op, item)),
        };
        value.items().iter().map(text).collect()
    }
}

fn punctuation(mark: Punctuation) -> &'static str {
    match mark {
        Punctuation::None => "",
        Punctuation::NewLine => "\n",
        Punctuation::Comma => ", ",
        Punctuation::Open => "( ",
        Punctuation::Close => " )",
    }
}

/// `row` joins the parts of one row, at a depth.
fn nested(items: &[String], shape: &[i64], depth: usize, row: &dyn Fn(&[String], usize) -> String) -> String {
    let Some((&count, inner)) = shape.split_first() else { return items.concat() };
    let each = items.len() / count.max(1) as usize;
    row(
        &(0..count as usize).map(|at| nested(&items[at * each..][..each], inner, depth + 1, row)).collect::<Vec<_>>(),
        depth,
    )
}

/// What C's `%g` prints.
fn general(number: f64) -> String {
    let scientific = format!("{number:.5e}");
    let Some((digits, exponent)) = scientific.split_once('e') else {
        return format!(
            "{}{}",
            if number.is_sign_negative() { "-" } else { "" },
            if number.is_nan() { "nan" } else { "inf" }
        );
    };
    let trimmed = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text.to_owned() }
    };
    match exponent.parse::<i32>().unwrap_or(0) {
        exponent @ -4..6 => trimmed(&format!("{number:.*}", (5 - exponent) as usize)),
        exponent => format!("{}e{exponent:+03}", trimmed(digits)),
    }
}

/// C's `%f`, or `%e` where that would show too few digits.
fn result_text(number: f64) -> String {
    let scientific = format!("{number:.6e}");
    match scientific.split_once("e-") {
        Some((digits, exponent)) if number.abs() < 1e-4 => format!("{digits}e-{exponent:0>2}"),
        _ => format!("{number:.6}").to_lowercase(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn floats_print_as_in_c() {
        let printed = [0.0, -2.5, 100000.0, 999999.5, 0.0001, 0.00001234567, f64::NEG_INFINITY].map(super::general);
        assert_eq!(printed, ["0", "-2.5", "100000", "1e+06", "0.0001", "1.23457e-05", "-inf"]);
    }
}
