//! Loop versioning: the test at run time that picks between the new order and the source's.
//!
//! ```text
//! if enough work && no bound can overflow && written memrefs overlap no other { new loops } else { source loops }
//! ```

use mlirc_analysis::aliases::are_apart;
use mlirc_analysis::dependence::{AffineNest, Array, LinearExpr, position_in_box};
use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::llvm::Freeze;
use mlirc_dialects::memref::Dim;
use mlirc_ir::{Builder, FxHashMap, Type, Value};
use mlirc_transform::index::offset;
use mlirc_transform::overlap::Footprint;

use super::scheduler::FEWEST_POINTS;
use super::values::Vars;
use crate::work::saturating_product;

/// The estimates of work need an `index` at least this wide.
pub(super) const LEAST_INDEX_BITS: u32 = 32;
/// As large as the constants that dependence analysis takes.
const LARGEST_PARAMETER: i64 = 1 << 40;

/// The new bounds are linear in the source's constants and parameters. While each term is below this magnitude, they do
/// not overflow where the source's did not.
fn term_limit(index_bits: u32) -> i64 {
    1 << (index_bits.min(64) - 4)
}

fn bounds_and_subscripts(nest: &AffineNest) -> impl Iterator<Item = &LinearExpr> {
    nest.statements.iter().flat_map(|statement| {
        let subscripts = statement.accesses().flat_map(|access| &access.subscripts);
        statement.domain.inequalities().iter().chain(subscripts)
    })
}

/// Whether new bounds can be computed from the nest's constants in an `index` of this width.
pub(super) fn constants_fit(nest: &AffineNest, index_bits: u32) -> bool {
    bounds_and_subscripts(nest).all(|expr| expr.constant.abs() < term_limit(index_bits))
}

/// The test and the new loops use every parameter, though the source may reach no use of one that is poison.
pub(super) fn freeze_parameters(builder: &mut Builder<'_>, nest: &mut AffineNest) {
    for (_, parameter) in &mut nest.parameters {
        if builder.constant_int(*parameter).is_none() && Dim::defining(builder, *parameter).is_none() {
            let number = builder.convert(*parameter, Type::i64(), true);
            let frozen = builder.simple(Freeze::def(), &[number], Type::i64());
            *parameter = builder.convert(frozen, Type::index(), true);
        }
    }
}

/// An `i1` that says whether the new order is right and worth running. `None` if it always is.
pub(super) fn applies(builder: &mut Builder<'_>, nest: &AffineNest, index_bits: u32) -> Option<Value> {
    let mut tests = Vec::from_iter(is_large(builder, nest));
    for &(var, parameter) in &nest.parameters {
        let factor = bounds_and_subscripts(nest).map(|expr| expr.coefficient(var).abs()).fold(1, i64::max);
        let limit = (term_limit(index_bits) / factor).min(LARGEST_PARAMETER);
        let shifted = offset(builder, parameter, limit);
        let width = builder.index(2 * limit);
        tests.push(builder.cmpi(IntPredicate::Ult, shifted, width));
    }
    tests.extend(overlap_tests(builder, nest));
    for array in &nest.arrays {
        if let Array::Temporary { sizes, .. } = array
            && sizes.iter().any(|size| size.as_constant().is_none())
        {
            tests.push(is_affordable(builder, nest, sizes));
        }
    }
    tests.into_iter().reduce(|all, test| builder.andi(all, test))
}

/// A test for each two memrefs that may overlap, if one of them is written.
fn overlap_tests(builder: &mut Builder<'_>, nest: &AffineNest) -> Vec<Value> {
    let is_written = |array| nest.statements.iter().any(|statement| statement.store.array == array);
    let mut footprints = FxHashMap::default();
    let mut tests = Vec::new();
    for (second, second_array) in nest.arrays.iter().enumerate() {
        for (first, first_array) in nest.arrays[..second].iter().enumerate() {
            let (&Array::Memref(a), &Array::Memref(b)) = (first_array, second_array) else { continue };
            if (is_written(first) || is_written(second)) && !are_apart(builder, a, b) {
                let [a, b] = [a, b].map(|memref| {
                    let footprint = || Footprint::of(builder, memref).expect("a nest has strided arrays of numbers");
                    *footprints.entry(memref).or_insert_with(footprint)
                });
                tests.push(a.is_disjoint_from(builder, b));
            }
        }
    }
    tests
}

/// A temporary's size comes from one bound of each loop, and another may be far tighter.
fn is_affordable(builder: &mut Builder<'_>, nest: &AffineNest, sizes: &[LinearExpr]) -> Value {
    const TOO_MANY: i64 = (1 << 26) + 1;
    let vars = Vars::new(&nest.parameters);
    let [zero, mut count, too_many] = [0, 1, TOO_MANY].map(|number| builder.int(number, Type::i64()));
    for size in sizes {
        let size = vars.evaluate(builder, size);
        let size = builder.convert(size, Type::i64(), true);
        let size = builder.maxsi(size, zero);
        let size = builder.minsi(size, too_many);
        let product = builder.muli(count, size);
        count = builder.minsi(product, too_many);
    }
    builder.cmpi(IntPredicate::Slt, count, too_many)
}

fn is_large(builder: &mut Builder<'_>, nest: &AffineNest) -> Option<Value> {
    let deepest = nest.statements.iter().max_by_key(|statement| statement.loops.len())?;
    let vars = Vars::new(&nest.parameters);
    let zero = builder.index(0);
    let mut points = builder.index(1);
    for &var in &deepest.loops {
        let length = vars.evaluate(builder, &position_in_box(&deepest.domain, var, &deepest.loops)?.0);
        let length = builder.maxsi(length, zero);
        points = saturating_product(builder, points, length);
    }
    let fewest = builder.constant_int(points).is_none().then(|| builder.index(FEWEST_POINTS))?;
    Some(builder.cmpi(IntPredicate::Sge, points, fewest))
}
