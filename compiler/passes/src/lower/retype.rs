//! Swaps one type for another of the same bits, wherever it occurs.

use mlirc_ir::{Attr, AttrKind, BigInt, FxHashMap, Ir, Op, Type, TypeKind};

struct Swap<'a> {
    swap: &'a dyn Fn(Type) -> Type,
    known: FxHashMap<Type, Type>,
}

/// `swap` sees each type after those inside it.
pub(super) fn retype(ir: &mut Ir, root: Op, swap: &dyn Fn(Type) -> Type) {
    let mut swap = Swap { swap, known: FxHashMap::default() };
    let mut values = Vec::new();
    for op in ir.walk(root) {
        values.extend(ir.results(op));
        values.extend(ir.regions(op).iter().flat_map(|&region| ir.blocks(region)).flat_map(|block| ir.args(block)));
        for value in values.drain(..) {
            let ty = swap.ty(ir.ty(value));
            ir.set_type(value, ty);
        }
        for at in 0..ir.attrs(op).len() {
            let (name, old) = ir.attrs(op)[at];
            if let Some(new) = swap.attr(old).filter(|&new| new != old) {
                ir.set_attr(op, name, new);
            }
        }
    }
}

impl Swap<'_> {
    fn ty(&mut self, ty: Type) -> Type {
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        let mut kind = ty.kind().clone();
        let inner: Vec<&mut Type> = match &mut kind {
            TypeKind::Function { inputs, results } => inputs.iter_mut().chain(results).collect(),
            TypeKind::CFunction { inputs, result, .. } => inputs.iter_mut().chain([result]).collect(),
            TypeKind::Tuple(types) | TypeKind::Named(_, types) | TypeKind::Struct { fields: Some(types), .. } => {
                types.iter_mut().collect()
            }
            TypeKind::Vector { element, .. }
            | TypeKind::Tensor { element, .. }
            | TypeKind::MemRef { element, .. }
            | TypeKind::UnrankedMemRef { element, .. }
            | TypeKind::UnrankedTensor(element)
            | TypeKind::Complex(element)
            | TypeKind::Array(_, element) => vec![element],
            _ => Vec::new(),
        };
        inner.into_iter().for_each(|slot| *slot = self.ty(*slot));
        let new = (self.swap)(Type::new(kind));
        self.known.insert(ty, new);
        new
    }

    fn attr(&mut self, attr: Attr) -> Option<Attr> {
        if let Some(items) = attr.as_array() {
            return Some(Attr::array(items.iter().map(|&item| self.attr(item).unwrap_or(item))));
        }
        let old = attr.as_type().or(attr.ty())?;
        let new = Some(self.ty(old)).filter(|&new| new != old)?;
        match attr.kind() {
            AttrKind::Type(_) => Some(Attr::of_type(new)),
            AttrKind::Dense(dense) => Some(Attr::dense(dense.reshaped(new))),
            AttrKind::Float(bits, _) => Some(Attr::int(BigInt::from(*bits), new)),
            _ => None,
        }
    }
}
