//! Simplifies the ways in which tensors enter and leave functions, blocks and regions.

use mlirc_analysis::calls::Call;
use mlirc_dialects::bufferization::{WRITABLE, is_marked_writable};
use mlirc_dialects::func::{self, Func};
use mlirc_dialects::scf::Forall;
use mlirc_dialects::tensor::{ExtractSlice, ParallelInsertSlice};
use mlirc_dialects::views::Slice;
use mlirc_dialects::{Build, eh};
use mlirc_ir::{Attr, Builder, FxHashMap, InsertPoint, Ir, Op, Symbols, Use};
use mlirc_transform::outline::inherit_cpu;

/// A public function that is also called from here keeps its name for a wrapper, which makes the
/// copies that the public convention needs. The calls go to a private function with its body.
pub(super) fn wrap_public_functions(ir: &mut Ir, root: Op) {
    let mut symbols = Symbols::new(ir, root);
    let mut calls = FxHashMap::<Op, Vec<Op>>::default();
    for op in ir.walk(root) {
        if let Some(callee) = Call::of(ir, op, &symbols).and_then(|call| call.callee) {
            calls.entry(callee).or_default().push(op);
        }
    }
    for public in ir.functions(root) {
        let (inputs, results) = func::signature(ir, public);
        let has_tensors = inputs.iter().chain(results).any(|ty| ty.is_tensor());
        if !has_tensors || !ir.is_public(public) || Func::of(ir, public).is_none() {
            continue;
        }
        let Some(calls) = calls.get(&public) else {
            continue;
        };
        let module = ir.parent_op(public).expect("a module");
        let name = ir.symbol_name(public).expect("a symbol has a name");
        let name = symbols.unique_name(module, &format!("{name}_body"));
        let mut builder = Builder::after(ir, public);
        let private = Func::declare(&mut builder, name, inputs, results).0;
        builder.ir.move_blocks(builder.ir.region(public, 0), builder.ir.region(private, 0), None);
        builder.fill_region(public, 0, inputs, |builder, arguments| {
            let returned = builder.call(name, arguments, results);
            func::Return::build(builder, &returned);
        });
        ir.set_attr(private, "no_inline", Func(public).no_inline(ir));
        // A `materialize_in_destination` must still reach these.
        let marks = (0..inputs.len()).map(|number| is_marked_writable(ir, public, number).filter(|&writable| writable));
        let marks = Vec::from_iter(marks.map(|mark| Vec::from_iter(mark.map(|_| (WRITABLE, Attr::bool(true))))));
        if marks.iter().any(|mark| !mark.is_empty()) {
            ir.set_attr(private, "arg_attrs", Attr::array(marks.into_iter().map(Attr::dict)));
        }
        inherit_cpu(ir, private, public);
        symbols.add(ir, private);
        calls.iter().for_each(|&call| ir.set_attr(call, "callee", Attr::symbol(name)));
    }
}

pub(super) fn isolate(ir: &mut Ir, op: Op) {
    if ir.is_erased(op) {
        return;
    }
    if let Some(forall) = Forall::of(ir, op) {
        read_initial_outputs(ir, forall);
    } else if eh::Invoke::of(ir, op).is_some_and(|invoke| invoke.results(ir).iter().any(|ty| ty.is_tensor())) {
        // Its results need a block that no other edge enters.
        let target = ir.successors(op)[0];
        let loc = ir.loc(op);
        let landing = ir.new_block(&ir.types(ir.args(target)));
        let arguments = ir.args(landing).to_vec();
        ir.move_block(landing, ir.region_of(target).expect("a region"), Some(target));
        Builder::new(ir, InsertPoint::End(landing), loc).br(target, &arguments);
        ir.set_successor(op, 0, landing);
    }
}

/// An iteration may look at a shared output only where it writes it. Elsewhere others may have
/// written already, so it reads the initial tensor.
fn read_initial_outputs(ir: &mut Ir, forall: Forall) {
    for (shared, initial) in forall.shared(ir).to_vec().into_iter().zip(forall.outputs(ir)) {
        let is_insertion = |ir: &Ir, slot: Use| slot.index == 1 && ParallelInsertSlice::of(ir, slot.op).is_some();
        let written: Vec<Slice> =
            ir.uses(shared).iter().filter(|&&slot| is_insertion(ir, slot)).map(|slot| Slice::of(ir, slot.op)).collect();
        ir.replace_uses_if(shared, initial, |ir, slot| {
            !is_insertion(ir, slot)
                && !ExtractSlice::of(ir, slot.op).is_some_and(|_| written.contains(&Slice::of(ir, slot.op)))
        });
    }
}
