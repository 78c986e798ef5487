//! Gives every value but a memref its core type, in place, and rewrites the ops that mention `index`.

use mlirc_dialects::arith::{self, Arith};
use mlirc_dialects::asynchronous::{Async, is_handle};
use mlirc_dialects::func::{CallIndirect, Func};
use mlirc_dialects::internal::SOURCE_TYPE;
use mlirc_dialects::llvm::{self, LlvmBuild};
use mlirc_dialects::ub;
use mlirc_dialects::{Build, vector};
use mlirc_ir::{Attr, Builder, Dense, Diagnostic, Ir, Op, Result, Type, Value, check, traits};

use super::Lowering;

impl Lowering<'_> {
    pub(super) fn convert_scalars(&self, ir: &mut Ir, symbol: Op) -> Result {
        // These need to know what the types were.
        for op in ir.walk(symbol) {
            note_source_types(ir, op);
            if let Some(print) = vector::Print::of(ir, op) {
                self.lower_print(&mut Builder::before(ir, op), print)?;
            } else if matches!(Async::of(ir, op), Some(Async::Spawn | Async::Create | Async::Store)) {
                super::threads::note_types(ir, op);
            } else if ir.has_trait(op, traits::ELEMENTWISE) && arith::Select::of(ir, op).is_none() {
                let ty = ir.ty(ir.result(op));
                check!(ir, op, ty.rank() <= 1, "cannot be compiled with the type {ty}");
            }
        }
        let ops = ir.walk(symbol);
        // References are counted for these too, and the runtime skips a null one.
        let is_poison_handle = |&op: &Op| ub::Poison::of(ir, op).is_some() && is_handle(ir.ty(ir.result(op)));
        let (poison_handles, ops): (Vec<Op>, Vec<Op>) = ops.into_iter().partition(is_poison_handle);
        for op in poison_handles {
            let null = Builder::before(ir, op).llvm_zero(Type::ptr());
            ir.replace_op(op, &[null]);
        }
        for &op in &ops {
            let arguments =
                ir.regions(op).iter().flat_map(|&region| ir.blocks(region)).flat_map(|block| ir.args(block));
            for value in arguments.chain(ir.results(op)).copied().collect::<Vec<Value>>() {
                let old = ir.ty(value);
                let new = self.types.stored(old.element()).and_then(|_| self.types.stored(old));
                let new = new.map_err(|reason| Diagnostic::error(ir.loc(op), reason))?;
                if new != old && !old.is_memref() {
                    ir.set_type(value, new);
                }
            }
        }
        for op in ops {
            if ir.results(op).len() == 1
                && let Some(value) = self.rewrite_scalar(&mut Builder::before(ir, op), op)
            {
                ir.replace_op(op, &[value]);
            }
        }
        Ok(())
    }

    fn rewrite_scalar(&self, builder: &mut Builder<'_>, op: Op) -> Option<Value> {
        let ty = builder.ty(builder.result(op));
        let operand = |builder: &Builder<'_>, index| builder.operand(op, index);
        let resize =
            |builder: &mut Builder<'_>, signed| Some(builder.convert(operand(builder, 0), ty.element(), signed));
        let is_number = ty.element().is_int() || ty.element().is_float();
        match Arith::of(builder, op) {
            Some(kind @ (Arith::IndexCast | Arith::IndexCastUI)) if is_number && !ty.is_memref() => {
                resize(builder, kind == Arith::IndexCast)
            }
            Some(Arith::Select) if !is_number && !ty.is_memref() => {
                Some(builder.llvm_select(operand(builder, 0), operand(builder, 1), operand(builder, 2)))
            }
            Some(Arith::Constant) => {
                let value = arith::Constant(op).value(builder);
                if value.ty() == Some(ty) {
                    return None;
                }
                let value = value.as_dense().map_or_else(
                    || Some(Attr::int(value.as_int()?.clone(), ty)),
                    |dense| Some(self.without_index(dense)),
                )?;
                match value.as_dense() {
                    Some(_) if !ty.is_vector() => return Some(builder.llvm_constant(value, ty)),
                    Some(dense) => builder.set_attr(op, "value", Attr::dense(Dense::new(ty, dense.bytes().to_vec()))),
                    None => builder.set_attr(op, "value", value),
                }
                None
            }
            _ if vector::Step::of(builder, op).is_some() => {
                Some(builder.literal(Attr::dense(Dense::from_ints(ty, &(0..ty.shape()[0]).collect::<Vec<_>>()))))
            }
            _ if let Some(position) = dynamic_position(builder, op) => Some(match *builder.operands(op) {
                [source, _] => builder.simple(llvm::ExtractElement::def(), &[source, position], ty),
                _ => builder.simple(
                    llvm::InsertElement::def(),
                    &[operand(builder, 1), operand(builder, 0), position],
                    ty,
                ),
            }),
            _ => None,
        }
    }

    /// The same numbers, with `index` at the module's width.
    pub(super) fn without_index(&self, dense: &Dense) -> Attr {
        if !dense.ty().element().is_index() {
            return Attr::dense(dense.clone());
        }
        let width = self.types.layout.index_bits as usize / 8;
        let bytes = dense.bytes().chunks(size_of::<i64>()).flat_map(|number| &number[..width]).copied().collect();
        Attr::dense(Dense::new(dense.ty().with_element(self.types.index), bytes))
    }
}

/// C passes unsigned integers and complex numbers in ways that their core types do not tell.
fn note_source_types(ir: &mut Ir, op: Op) {
    let (inputs, results) = match Func::of(ir, op) {
        Some(function) => (function.inputs(ir), function.results(ir)),
        None if CallIndirect::of(ir, op).is_some() => ir.ty(ir.operand(op, 0)).as_function().expect("a function value"),
        None => return,
    };
    let needs_note = |ty: &Type| ty.is_unsigned() || ty.is_complex();
    for (list, types) in [("arg_attrs", inputs), ("res_attrs", results)] {
        if !types.iter().any(needs_note) {
            continue;
        }
        let stated = ir.attr(op, list).and_then(Attr::as_array).unwrap_or_default();
        let noted = types.iter().enumerate().map(|(at, ty)| {
            let mut entries = stated.get(at).and_then(|attrs| attrs.as_dict()).unwrap_or_default().to_vec();
            entries.retain(|entry| entry.0 != SOURCE_TYPE);
            entries.extend(needs_note(ty).then(|| (SOURCE_TYPE, Attr::of_type(*ty))));
            Attr::dict(entries)
        });
        ir.set_attr(op, list, Attr::array(noted));
    }
}

/// The lane that a `vector.extract` or `vector.insert` picks at run time.
fn dynamic_position(ir: &Ir, op: Op) -> Option<Value> {
    let group = vector::Extract::of(ir, op).map(|_| 1).or(vector::Insert::of(ir, op).map(|_| 2))?;
    let position = *ir.operand_group(op, group).first()?;
    ir.ty(ir.operand(op, group - 1)).is_vector().then_some(position)
}
