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

use mlirc_dialects::bufferization::{Materialize, ToTensor, is_marked_writable};
use mlirc_dialects::internal::MUST_LAND;
use mlirc_dialects::tensor::{Tensor, TensorBuild};
use mlirc_ir::{Attr, Builder, FxHashSet, InsertPoint, Ir, Mapping, Op, Use, Value};

use super::copy_of;
use crate::bufferize::order::slot;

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

fn destination(ir: &Ir, function: Op, store: Materialize) -> Option<Destination> {
    let (mut root, mut views) = (store.dest(ir), Vec::new());
    while !is_seen_by_others(ir, function, root) {
        let op = ir.defining_op(root)?;
        root = match Tensor::of(ir, op) {
            Some(Tensor::ExtractSlice | Tensor::Cast) => {
                views.push(op);
                ir.operand(op, 0)
            }
            _ => Materialize::of(ir, op)?.dest(ir),
        };
    }
    Some(Destination { root, views })
}

/// The operands through which the stores of `function` reach such memory. None of them may be given a copy.
pub(super) fn paths(ir: &Ir, function: Op) -> FxHashSet<Use> {
    let mut paths = FxHashSet::default();
    for store in ir.walk(function).into_iter().filter_map(|op| Materialize::of(ir, op)) {
        if let Some(Destination { views, .. }) = destination(ir, function, store) {
            paths.extend(views.into_iter().map(|view| slot(view, 0)).chain([slot(store.0, 1)]));
        }
    }
    paths
}

/// Returns the tensors that were copied. If one store into such memory is `missed`, all are forced, since to force one
/// lengthens the life of its source.
pub(super) fn force(ir: &mut Ir, function: Op, missed: &[Op]) -> Vec<(Op, Value)> {
    if missed.iter().all(|&op| destination(ir, function, Materialize(op)).is_none()) {
        return Vec::new();
    }
    let stores = ir.walk(function).into_iter().filter_map(|op| Materialize::of(ir, op));
    let stores = stores.filter(|store| !MUST_LAND.is_on(ir, store.0));
    let stores: Vec<_> = stores.filter_map(|store| Some((store, destination(ir, function, store)?))).collect();
    let (mut roots, mut copied) = (FxHashSet::default(), Vec::new());
    for &(store, Destination { root, .. }) in stores.iter().filter(|entry| roots.insert(entry.1.root)) {
        let (point, loc) = (InsertPoint::after_value(ir, root), ir.value_loc(root));
        let copy = copy_of(&mut Builder::new(ir, point, loc), root);
        ir.replace_uses_if(root, copy, |ir, slot| Some(slot.op) != ir.defining_op(copy));
        copied.push((store.0, root));
    }
    for (store, destination) in &stores {
        let builder = &mut Builder::before(ir, store.0);
        let (source, ty) = (store.source(builder), builder.ty(store.dest(builder)));
        store_into(builder, source, destination);
        let contents = builder.tensor_cast(source, ty);
        ir.replace_op(store.0, &[contents]);
    }
    copied
}

fn store_into(builder: &mut Builder<'_>, source: Value, Destination { root, views }: &Destination) {
    let Some(conversion) = ToTensor::defining(builder, *root) else {
        return store_through(builder, source, *root, views);
    };
    let (buffer, mut whole) = (conversion.buffer(builder), source);
    if !views.is_empty() {
        // A new conversion does not live long enough to need a snapshot.
        let anew = builder.clone_op(conversion.0, &mut Mapping::default());
        whole = builder.result(anew);
        store_through(builder, source, whole, views);
    }
    // Without strides, a conversion is a copy, which must go back.
    let ty = builder.ty(buffer);
    if views.is_empty() || ty.is_unranked() || ty.strides_and_offset().is_none() {
        Materialize::build(builder, whole, buffer, None, None, Some(Attr::unit()));
    }
}

/// A cast to an unranked type may copy, so it is left out, unless what follows it is sure to fail.
fn store_through(builder: &mut Builder<'_>, mut source: Value, mut dest: Value, views: &[Op]) {
    let mut unranked = None;
    for &view in views.iter().rev() {
        let ty = builder.ty(builder.result(view));
        if ty.is_unranked() {
            unranked = Some(ty);
            continue;
        }
        if let Some(unranked) = unranked.take().filter(|_| !builder.ty(dest).shape_is_compatible(ty)) {
            dest = builder.tensor_cast(dest, unranked);
        }
        let anew = builder.clone_op(view, &mut Mapping::default());
        builder.set_operand(anew, 0, dest);
        dest = builder.result(anew);
    }
    if let Some(unranked) = unranked {
        let (ranked, any_source) = (builder.ty(dest), builder.tensor_cast(source, unranked));
        source = builder.tensor_cast(any_source, ranked);
    }
    let ty = builder.ty(dest);
    let store = Materialize::build(builder, source, dest, Some(ty), None, None);
    MUST_LAND.mark(builder, store.0);
}
