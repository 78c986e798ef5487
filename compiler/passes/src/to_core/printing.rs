//! Lowers `vector.print` of scalars and strings to upstream's runner functions.

use mlirc_dialects::Build;
use mlirc_dialects::vector::{Print, Punctuation};
use mlirc_ir::builtin::Cast;
use mlirc_ir::{Attr, Builder, Result, Type, Value};

use super::Lowering;

impl Lowering<'_> {
    pub(super) fn lower_print(&self, builder: &mut Builder<'_>, print: Print) -> Result {
        if let Some(value) = print.source(builder) {
            let ty = builder.ty(value);
            let (function, argument) =
                printable(builder, value).ok_or_else(|| builder.error(print.0, format!("cannot print {ty}")))?;
            self.runtime.call(builder, function, &[argument], None);
        }
        if let Some(text) = print.stringLiteral(builder).and_then(Attr::as_bytes) {
            let text = self.runtime.string(builder, text);
            self.runtime.call(builder, "printString", &[text], None);
        }
        let ending = match print.ending(builder) {
            Punctuation::None => None,
            Punctuation::NewLine => Some("printNewline"),
            Punctuation::Comma => Some("printComma"),
            Punctuation::Open => Some("printOpen"),
            Punctuation::Close => Some("printClose"),
        };
        ending.and_then(|function| self.runtime.call(builder, function, &[], None));
        builder.erase(print.0);
        Ok(())
    }
}

/// The function that prints `value`, and its argument.
fn printable(builder: &mut Builder<'_>, value: Value) -> Option<(&'static str, Value)> {
    let ty = builder.ty(value);
    Some(match ty.bits() {
        _ if ty.is_index() => ("printU64", builder.convert(value, Type::i64(), false)),
        Some(..=32) if ty.is_float() => ("printF32", builder.convert(value, Type::f32(), true)),
        Some(_) if ty.is_float() => ("printF64", builder.convert(value, Type::f64(), true)),
        Some(bits @ ..=64) => {
            let plain =
                if ty.is_signless_int() { value } else { builder.simple(Cast::def(), &[value], Type::int(bits)) };
            let wide = builder.convert(plain, Type::i64(), bits > 1 && !ty.is_unsigned());
            (if ty.is_unsigned() { "printU64" } else { "printI64" }, wide)
        }
        _ => return None,
    })
}
