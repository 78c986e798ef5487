//! Accesses the scalars behind a `vector.type_cast` directly, since they have neither the padding nor the
//! alignment of vectors.
//!
//! A function that is given a view whose rows would be padded gets a copy that takes the scalars and makes the
//! view itself. Any other use of such a view is an error.

use mlirc_dialects::func::{Call, Func};
use mlirc_dialects::vector::{self, Transfer, TypeCast, VectorBuild};
use mlirc_dialects::{Build, memref};
use mlirc_ir::{Attr, Builder, FxHashMap, InsertPoint, Ir, Mapping, Op, Result, Symbols, Target, Type, Use, Value};
use mlirc_transform::outline::inherit_attrs;

use super::memory::packs_like_a_row;

struct Casts {
    symbols: Symbols,
    /// The copy of a function for each list of parameter types.
    copies: FxHashMap<(Op, Vec<Type>), &'static str>,
    pending: Vec<TypeCast>,
}

pub fn remove_type_casts(ir: &mut Ir, root: Op, target: &Target) -> Result {
    let pending = casts_in(ir, root);
    if pending.is_empty() {
        return Ok(());
    }
    let mut casts = Casts { symbols: Symbols::new(ir, root), copies: FxHashMap::default(), pending };
    while let Some(cast) = casts.pending.pop() {
        let source = cast.source(ir);
        let view = cast.result(ir);
        for user in ir.uses(view).to_vec() {
            if access_scalars(&mut Builder::before(ir, user.op), user.op, source, view)
                || !is_padded(ir.ty(view).element(), target)
                || memref::Dim::of(ir, user.op).is_some()
                || memref::Dealloc::of(ir, user.op).is_some()
            {
                continue;
            }
            if casts.pass_scalars(ir, user, source).is_none() {
                let ty = ir.ty(view).element();
                let reason = format!("cannot take a vector.type_cast to {ty}, whose rows in memory would be padded");
                return Err(ir.error(user.op, reason));
            }
        }
        if !ir.is_used(view) {
            ir.erase(cast.0);
        }
    }
    Ok(())
}

/// Those that view scalars as vectors.
fn casts_in(ir: &Ir, root: Op) -> Vec<TypeCast> {
    let holds_vectors = |memref| ir.ty(memref).element().is_vector();
    let casts = ir.walk(root).into_iter().filter_map(|op| TypeCast::of(ir, op));
    casts.filter(|cast| !holds_vectors(cast.source(ir)) && holds_vectors(cast.result(ir))).collect()
}

fn is_padded(vector: Type, target: &Target) -> bool {
    let scalars = vector.element_count().zip(target.layout.size_of(vector.element()));
    target.layout.size_of(vector) != scalars.map(|(count, bytes)| bytes.saturating_mul(count as u64))
        || !packs_like_a_row(vector.element(), target)
}

/// Returns whether `user` was a load or a store of one whole vector.
fn access_scalars(b: &mut Builder<'_>, user: Op, source: Value, view: Value) -> bool {
    let ty = b.ty(view).element();
    let moves_one =
        Transfer::of(b, user).is_some_and(|transfer| b.ty(transfer.vector) == ty && transfer.mask.is_none());
    let reads = memref::Load::of(b, user).is_some()
        || vector::Load::of(b, user).is_some()
        || (moves_one && vector::TransferRead::of(b, user).is_some());
    let writes =
        (memref::Store::of(b, user).is_some() || vector::Store::of(b, user).is_some() || (moves_one && !reads))
            && b.operand(user, 1) == view;
    if !reads && !writes {
        return false;
    }
    let zeros = vec![b.index(0); ty.rank()];
    let indices = [&b.operands(user)[1 + usize::from(writes)..][..b.ty(view).rank()], &zeros].concat();
    let loaded = reads.then(|| b.vector_load(source, &indices, ty));
    if writes {
        b.vector_store(b.operand(user, 0), source, &indices);
    }
    b.replace_op(user, loaded.as_slice());
    true
}

impl Casts {
    /// `None` unless `user` is a call of a function with a body.
    fn pass_scalars(&mut self, ir: &mut Ir, user: Use, source: Value) -> Option<()> {
        let callee = self.symbols.resolve(ir, user.op, Call::of(ir, user.op)?.callee(ir))?;
        Func::of(ir, callee)?.entry(ir)?;
        ir.set_operand(user.op, user.index as usize, source);
        let key = (callee, ir.types(ir.operands(user.op)));
        let name = match self.copies.get(&key) {
            Some(&name) => name,
            None => {
                let name = self.copy(ir, Func(callee), &key.1);
                *self.copies.entry(key).or_insert(name)
            }
        };
        ir.set_attr(user.op, "callee", Attr::symbol(name));
        Some(())
    }

    fn copy(&mut self, ir: &mut Ir, function: Func, inputs: &[Type]) -> &'static str {
        let module = ir.parent_op(function.0).expect("a function is in a module");
        let base = format!("{}.scalars", ir.symbol_name(function.0).expect("a function has a name"));
        let name = self.symbols.unique_name(module, &base);
        let results = function.results(ir);
        let copy = Func::declare(&mut Builder::before(ir, function.0), name, inputs, results).0;
        ir.set_attr(copy, "no_inline", function.no_inline(ir));
        inherit_attrs(ir, copy, function.0);
        ir.clone_region(ir.region(function.0, 0), ir.region(copy, 0), None, &mut Mapping::default());
        let entry = ir.body(copy);
        let loc = ir.loc(function.0);
        let start = InsertPoint::start(ir, entry);
        let mut builder = Builder::new(ir, start, loc);
        for (parameter, &ty) in builder.args(entry).to_vec().into_iter().zip(inputs) {
            let viewed = builder.ty(parameter);
            let users = builder.uses(parameter).to_vec();
            if viewed != ty {
                builder.set_type(parameter, ty);
                let view = builder.simple(TypeCast::def(), &[parameter], viewed);
                users.into_iter().for_each(|user| builder.set_operand(user.op, user.index as usize, view));
            }
        }
        self.symbols.add(ir, copy);
        self.pending.extend(casts_in(ir, copy));
        name
    }
}
