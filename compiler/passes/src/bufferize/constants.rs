//! Tensor constants as read-only globals: one for each run of bytes, whatever shapes it is given.

use mlirc_dialects::memref::{GetGlobal, Global, MemRefBuild};
use mlirc_ir::{Attr, Builder, FxHashMap, InsertPoint, Ir, Mixed, Op, Result, Symbols, Type, Value, traits};

use super::layouts::plain;

#[derive(Default)]
pub(super) struct Constants {
    /// By module, contents, element type and number of elements.
    globals: FxHashMap<(Op, usize, Type, usize), Global>,
}

impl Constants {
    /// The buffer of the constant `op`, built before it.
    pub fn buffer(&mut self, ir: &mut Ir, op: Op, symbols: &mut Symbols) -> Result<Value> {
        let value = ir.constant(ir.result(op));
        let Some(dense) = value.and_then(Attr::as_dense) else {
            return Err(ir.error(op, "has elements that are not numbers"));
        };
        if !dense.has_data() {
            let name = dense.resource().unwrap_or_default();
            return Err(ir.error(op, format!("needs the resource '{name}', which the file does not hold")));
        }
        let bytes = dense.blob().address();
        let module = ir.enclosing(op, traits::SYMBOL_TABLE).expect("a module");
        let ty = plain(ir.ty(ir.result(op)));
        let number = self.globals.len();
        let global = *self.globals.entry((module, bytes, ty.element(), dense.len())).or_insert_with(|| {
            let name = symbols.unique_name(module, &format!("__constant_{number}"));
            let place = InsertPoint::End(ir.body(module));
            let loc = ir.loc(op);
            let contents = Attr::dense(dense.reshaped(Type::tensor(ty.shape(), ty.element())));
            let private = Some(Attr::string("private"));
            let aligned = Some(Attr::i64(64));
            let global = Global::build(
                &mut Builder::new(ir, place, loc),
                Attr::string(name),
                private,
                Attr::of_type(ty),
                Some(contents),
                Some(Attr::unit()),
                aligned,
            );
            symbols.add(ir, global.0);
            global
        });
        let stored = global.memref_type(ir);
        let name = Attr::symbol(ir.symbol_name(global.0).expect("a symbol has a name"));
        let mut builder = Builder::before(ir, op);
        let buffer = GetGlobal::build(&mut builder, stored, name).result(&builder);
        let fixed = |entries: &[i64]| Mixed::merge(entries, &[]);
        let strides = Type::row_major_strides(ty.shape());
        Ok(if stored == ty {
            buffer
        } else {
            builder.reinterpret_cast(buffer, Mixed::Static(0), &fixed(ty.shape()), &fixed(&strides))
        })
    }
}
