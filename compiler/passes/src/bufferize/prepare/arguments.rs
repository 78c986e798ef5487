//! Turns each tensor argument with a `bufferization.buffer_layout` into a memref of that layout, where code outside
//! the module can tell. The module's own calls of a public function go to its private body by now.

use mlirc_analysis::calls::{Call, function_used_as_value};
use mlirc_dialects::bufferization::{BUFFER_LAYOUT, ToBuffer, ToTensor, is_marked_writable};
use mlirc_dialects::func::Func;
use mlirc_ir::{Attr, AttrKind, Builder, FxHashMap, InsertPoint, Ir, Op, Result, Symbols, Type};

pub(super) fn apply_layouts(ir: &mut Ir, root: Op) -> Result {
    let mut changed = FxHashMap::<Op, Vec<usize>>::default();
    for op in ir.functions(root) {
        let Some(function) = Func::of(ir, op).filter(|function| ir.is_public(op) || function.entry(ir).is_none())
        else {
            continue;
        };
        let mut inputs = function.inputs(ir).to_vec();
        for (number, ty) in inputs.iter_mut().enumerate().filter(|entry| entry.1.is_tensor()) {
            if let Some(layout) = function.argument_attr(ir, number, BUFFER_LAYOUT) {
                *ty = buffer_type(*ty, layout).ok_or_else(|| {
                    ir.error(op, format!("has a '{BUFFER_LAYOUT}' that is not a layout of {ty}, on argument #{number}"))
                })?;
                receive(ir, function, number, *ty);
                changed.entry(op).or_default().push(number);
            }
        }
        if changed.contains_key(&op) {
            ir.set_attr(op, "function_type", Attr::of_type(Type::function(&inputs, function.results(ir))));
        }
    }
    if changed.is_empty() {
        return Ok(());
    }
    let symbols = Symbols::new(ir, root);
    for op in ir.walk(root) {
        if function_used_as_value(ir, op, &symbols).is_some_and(|function| changed.contains_key(&function)) {
            return Err(ir.error(op, format!("cannot make a value of a function that has a '{BUFFER_LAYOUT}'")));
        }
        let Some(Call { callee: Some(callee), arguments, .. }) = Call::of(ir, op, &symbols) else { continue };
        for &number in changed.get(&callee).into_iter().flatten() {
            let index = arguments.start + number;
            let ty = Func(callee).inputs(ir)[number];
            let tensor = ir.operand(op, index);
            let read_only = is_marked_writable(ir, callee, number) != Some(true);
            let buffer = ToBuffer::build(&mut Builder::before(ir, op), tensor, ty, read_only.then(Attr::unit));
            ir.set_operand(op, index, buffer.result(ir));
        }
    }
    Ok(())
}

fn buffer_type(tensor: Type, layout: Attr) -> Option<Type> {
    let rank = match layout.kind() {
        AttrKind::Map(map) => map.dims,
        AttrKind::Strided { strides, .. } => strides.len(),
        _ => return None,
    };
    let fits = !tensor.is_unranked() && rank == tensor.rank();
    fits.then(|| Type::memref_with(tensor.shape(), tensor.element(), Some(layout), None))
}

fn receive(ir: &mut Ir, function: Func, number: usize, buffer: Type) {
    let Some(entry) = function.entry(ir) else { return };
    let argument = ir.args(entry)[number];
    let tensor = ir.ty(argument);
    let start = InsertPoint::start(ir, entry);
    let loc = ir.loc(function.0);
    let writable = (is_marked_writable(ir, function.0, number) == Some(true)).then(Attr::unit);
    ir.set_type(argument, buffer);
    let conversion = ToTensor::build(&mut Builder::new(ir, start, loc), argument, tensor, Some(Attr::unit()), writable);
    ir.replace_uses_if(argument, conversion.result(ir), |_, slot| slot.op != conversion.0);
}
