//! The last resort for a `materialize_in_destination` into memory that others see, which the analysis could not do in place.
//!
//! Every other use of that memory's tensor gets a copy, so nothing is in the way.
//!
//! ```text
//! %s = select %c, %k, %t           %u = alloc_tensor() copy(%t)
//! %r = materialize %s in %t   =>   %s = select %c, %k, %u
//! use %r                           materialize %s in %t
//!                                  use %s
//! ```

use mlirc_dialects::bufferizable::{self, Access};
use mlirc_dialects::bufferization::{Materialize, ToTensor, is_marked_writable};
use mlirc_dialects::internal::MUST_LAND;
use mlirc_dialects::tensor::{Tensor, TensorBuild};
use mlirc_ir::{Attr, Builder, FxHashMap, FxHashSet, InsertPoint, Ir, Mapping, Op, Value};

use super::copy_of;

/// A destination in memory that others see.
struct Destination {
    /// A writable argument, or a `restrict writable` conversion.
    root: Value,
    /// The ops that lead from the root to the destination and change its place or its type, the last one first.
    views: Vec<Op>,
}

fn is_seen_by_others(ir: &Ir, function: Op, tensor: Value) -> bool {
    if let Some(conversion) = ToTensor::defining(ir, tensor) {
        return conversion.writable(ir).and(conversion.restrict(ir)).is_some();
    }
    let number = ir.args(ir.body(function)).iter().position(|&argument| argument == tensor);
    number.and_then(|number| is_marked_writable(ir, function, number)) == Some(true)
}

/// The operand whose buffer `op` writes to make `result`.
fn written_operand(ir: &Ir, op: Op, result: Value) -> Option<Value> {
    let accesses = (bufferizable::of(ir, op)?.accesses)(ir, op);
    let written = ir.operands(op).iter().zip(accesses).filter(|pair| matches!(pair.1, Access::Write { .. }));
    let tensors = written.map(|pair| *pair.0).filter(|&operand| ir.ty(operand).is_tensor());
    tensors.zip(ir.results(op)).find(|pair| *pair.1 == result).map(|pair| pair.0)
}

fn destination(ir: &Ir, function: Op, store: Materialize) -> Option<Destination> {
    let (mut root, mut views) = (store.dest(ir), Vec::new());
    while !is_seen_by_others(ir, function, root) {
        let op = ir.defining_op(root)?;
        root = match Tensor::of(ir, op) {
            Some(Tensor::ExtractSlice | Tensor::Cast) => {
                views.push(op);
                ir.operand(op, 0)
            }
            _ => written_operand(ir, op, root).filter(|&operand| ir.ty(operand) == ir.ty(root))?,
        };
    }
    Some(Destination { root, views })
}

/// Makes the `missed` stores land, and with them all others into the same memory. Returns the tensors that were copied.
pub(super) fn force(ir: &mut Ir, function: Op, missed: &[Op]) -> Vec<(Op, Value)> {
    let stores = ir.walk(function).into_iter().filter_map(|op| Materialize::of(ir, op));
    let stores = stores.filter(|store| !MUST_LAND.is_on(ir, store.0));
    let stores: Vec<_> = stores.filter_map(|store| Some((store, destination(ir, function, store)?))).collect();
    let missed: FxHashSet<Op> = missed.iter().copied().collect();
    let (mut copies, mut copied) = (FxHashMap::default(), Vec::new());
    for (store, Destination { root, .. }) in stores.iter().filter(|entry| missed.contains(&entry.0.0)) {
        copies.entry(*root).or_insert_with(|| {
            let (point, loc) = (InsertPoint::after_value(ir, *root), ir.value_loc(*root));
            let copy = copy_of(&mut Builder::new(ir, point, loc), *root);
            ir.replace_uses_if(*root, copy, |ir, slot| Some(slot.op) != ir.defining_op(copy));
            copied.push((store.0, *root));
        });
    }
    for (store, destination) in stores.iter().filter(|entry| copies.contains_key(&entry.1.root)) {
        let builder = &mut Builder::before(ir, store.0);
        let (source, ty) = (store.source(builder), builder.ty(store.dest(builder)));
        store_into(builder, source, destination);
        let contents = builder.tensor_cast(source, ty);
        ir.replace_op(store.0, &[contents]);
    }
    copied
}

fn store_into(builder: &mut Builder<'_>, source: Value, Destination { root, views }: &Destination) {
    let mut dest = *root;
    if let Some(conversion) = ToTensor::defining(builder, dest) {
        let buffer = conversion.buffer(builder);
        if views.is_empty() {
            Materialize::build(builder, source, buffer, None, None, Some(Attr::unit()));
            return;
        }
        // A new conversion does not live long enough to need a snapshot.
        let anew = builder.clone_op(conversion.0, &mut Mapping::default());
        dest = builder.result(anew);
    }
    for &view in views.iter().rev() {
        let anew = builder.clone_op(view, &mut Mapping::default());
        builder.set_operand(anew, 0, dest);
        dest = builder.result(anew);
    }
    let ty = builder.ty(dest);
    let store = Materialize::build(builder, source, dest, Some(ty), None, None);
    MUST_LAND.mark(builder, store.0);
}
