//! The test at run time that picks between the new order and the source's.

use mlirc_analysis::aliases::are_apart;
use mlirc_analysis::dependence::{Array, Nest, Sum, position_in_box};
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::{Build, memref};
use mlirc_ir::{Builder, DataLayout, Type, Value};
use mlirc_transform::index::offset;

use super::schedule::FEWEST_POINTS;
use super::values::Vars;
use crate::work::saturating_product;

/// Whether no memref that is written overlaps another, and there is enough to do. `None` if that is known.
pub(super) fn applies(builder: &mut Builder<'_>, nest: &Nest, layout: &DataLayout) -> Option<Value> {
    let memrefs = nest.arrays.iter().enumerate().filter_map(|(number, array)| match array {
        Array::Memref(memref) => {
            Some((*memref, nest.statements.iter().any(|statement| statement.store.array == number)))
        }
        Array::Temporary { .. } => None,
    });
    let (memrefs, mut tests): (Vec<_>, Vec<Value>) = (memrefs.collect(), Vec::from_iter(is_large(builder, nest)));
    // The new bounds are sums of the parameters, which must not overflow where the source's did not.
    let reach = 1i64 << (layout.pointer_bits - 4).min(40);
    for &(_, parameter) in &nest.parameters {
        let (shifted, width) = (offset(builder, parameter, reach), builder.index(2 * reach));
        tests.push(builder.cmpi(IntPredicate::Ult, shifted, width));
    }
    let mut spans = vec![None; memrefs.len()];
    for (second, &(b, writes_b)) in memrefs.iter().enumerate() {
        for (first, &(a, writes_a)) in memrefs[..second].iter().enumerate() {
            if (writes_a || writes_b) && !are_apart(builder, a, b) {
                let [a, b] =
                    [first, second].map(|at| *spans[at].get_or_insert_with(|| span(builder, memrefs[at].0, layout)));
                let (below, above) =
                    (builder.cmpi(IntPredicate::Ule, a.1, b.0), builder.cmpi(IntPredicate::Ule, b.1, a.0));
                tests.push(builder.ori(below, above));
            }
        }
    }
    for array in &nest.arrays {
        if let Array::Temporary { sizes, .. } = array
            && sizes.iter().any(|size| size.as_constant().is_none())
        {
            tests.push(is_affordable(builder, nest, sizes));
        }
    }
    tests.into_iter().reduce(|all, test| builder.andi(all, test))
}

/// A temporary's size comes from one bound of each loop, and another may be far tighter.
fn is_affordable(builder: &mut Builder<'_>, nest: &Nest, sizes: &[Sum]) -> Value {
    const TOO_MANY: i64 = (1 << 26) + 1;
    let vars = Vars::new(&nest.parameters);
    let [zero, mut count, too_many] = [0, 1, TOO_MANY].map(|number| builder.int(number, Type::i64()));
    for size in sizes {
        let size = vars.sum(builder, size);
        let size = builder.convert(size, Type::i64(), true);
        let size = builder.maxsi(size, zero);
        let size = builder.minsi(size, too_many);
        let product = builder.muli(count, size);
        count = builder.minsi(product, too_many);
    }
    builder.cmpi(IntPredicate::Slt, count, too_many)
}

/// The address of the first element, and the one past the last.
fn span(builder: &mut Builder<'_>, memref: Value, layout: &DataLayout) -> (Value, Value) {
    let (ty, index) = (builder.ty(memref), Type::index());
    let per_dim = vec![index; ty.rank()];
    let parts = memref::ExtractStridedMetadata::build(builder, memref, ty.with_shape(&[]), index, &per_dim, &per_dim);
    let (first, mut end) = (parts.offset(builder), offset(builder, parts.offset(builder), 1));
    for (size, stride) in parts.sizes(builder).into_iter().zip(parts.strides(builder)) {
        let last = offset(builder, size, -1);
        let reach = builder.muli(last, stride);
        end = builder.addi(end, reach);
    }
    let base = builder.simple(memref::ExtractAlignedPointer::def(), &[memref], index);
    let element_size = builder.index(layout.size_of(ty.element()).unwrap_or(1) as i64);
    [first, end]
        .map(|position| {
            let bytes = builder.muli(position, element_size);
            builder.addi(base, bytes)
        })
        .into()
}

fn is_large(builder: &mut Builder<'_>, nest: &Nest) -> Option<Value> {
    let (deepest, vars) =
        (nest.statements.iter().max_by_key(|statement| statement.loops.len())?, Vars::new(&nest.parameters));
    let (zero, mut points) = (builder.index(0), builder.index(1));
    for &var in &deepest.loops {
        let length = vars.sum(builder, &position_in_box(&deepest.domain, var, &deepest.loops)?.0);
        let length = builder.maxsi(length, zero);
        points = saturating_product(builder, points, length);
    }
    let fewest = builder.constant_int(points).is_none().then(|| builder.index(FEWEST_POINTS))?;
    Some(builder.cmpi(IntPredicate::Sge, points, fewest))
}
