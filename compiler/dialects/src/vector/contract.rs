//! The syntax and rules of the ops that combine elements: contractions, reductions and scans.

use mlirc_ir::{AffineMap, Attr, Ir, Op, Parsed, Parser, Printer, Result, Type, bail, check};

use super::verify::result_is;
use super::*;

const ITERATOR: &str = "vector.iterator_type";
pub(super) const ITERATORS: AttrRule = AttrRule::Is(
    |attr| all_items(attr, |item| matches!(item.dialect_body(ITERATOR), Some("parallel" | "reduction"))),
    "an array of \"parallel\" and \"reduction\"",
);
const CONTRACT_TAIL: &str = "$lhs , $rhs , $acc attr-dict : type($lhs) , type($rhs) into type($result)";
pub(super) const OUTER_PRODUCT: &str = "$lhs , $rhs (? , $acc )? attr-dict : type($lhs) , type($rhs)";

impl Contract {
    /// Those of `lhs`, `rhs` and `acc`.
    pub fn maps(self, ir: &Ir) -> Vec<&'static AffineMap> {
        self.indexing_maps(ir).as_array().unwrap_or_default().iter().filter_map(|map| map.as_map()).collect()
    }

    /// For each loop, whether it is a reduction.
    pub fn reduces(self, ir: &Ir) -> Vec<bool> {
        let iterators = self.iterator_types(ir).as_array().unwrap_or_default();
        iterators.iter().map(|iterator| iterator.dialect_body(ITERATOR) == Some("reduction")).collect()
    }

    /// The size of each loop, and whether it is scalable.
    pub fn loops(self, ir: &Ir) -> Vec<(i64, bool)> {
        let mut loops = vec![(1, false); self.reduces(ir).len()];
        for (map, &operand) in self.maps(ir).into_iter().zip(ir.operands(self.0)).take(2) {
            let positions = map.as_projection().unwrap_or_default();
            positions.into_iter().zip(dims_of(ir.ty(operand))).for_each(|(at, dim)| loops[at] = dim);
        }
        loops
    }
}

pub(super) fn parse(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    let loc = parser.loc();
    let Some(entries) = parser.attr()?.as_dict() else {
        bail!(loc, "expected a dictionary with the indexing maps and iterator types")
    };
    entries.iter().for_each(|&(name, attr)| parsed.set_attr(name, attr));
    if let Some(iterators) = parsed.attr("iterator_types").and_then(Attr::as_array) {
        let as_enum = |&item: &Attr| item.as_str().map_or(item, |name| Attr::dialect(ITERATOR, name));
        parsed.set_attr("iterator_types", Attr::array(iterators.iter().map(as_enum)));
    }
    parser.syntax(parsed, CONTRACT_TAIL)
}

pub(super) fn print(printer: &mut Printer<'_>, op: Op) {
    let (ir, contract) = (printer.ir, Contract(op));
    let names =
        contract.reduces(ir).into_iter().map(|reduces| Attr::string(if reduces { "reduction" } else { "parallel" }));
    let mut entries = vec![("indexing_maps", contract.indexing_maps(ir)), ("iterator_types", Attr::array(names))];
    entries.extend(contract.kind(ir).map(|kind| ("kind", kind)));
    printer.word(Attr::dict(entries));
    printer.elide(&["indexing_maps", "iterator_types", "kind"]);
    printer.syntax(op, CONTRACT_TAIL);
}

fn kind_applies(ir: &Ir, op: Op) -> Result {
    let (kind, element) = (CombiningKind::or_add(ir.attr(op, "kind")), ir.ty(ir.result(op)).element());
    check!(ir, op, kind.arith_op(element).is_some(), "cannot combine {element} with '{}'", kind.keyword());
    Ok(())
}

pub(super) fn verify(ir: &Ir, op: Op) -> Result {
    let (maps, reduces, types) = (Contract(op).maps(ir), Contract(op).reduces(ir), ir.types(ir.operands(op)));
    check!(ir, op, types[0].element() == types[1].element(), "lhs and rhs must have one element type");
    check!(ir, op, !types[0].element().is_int() || types[0].element().is_signless_int(), "needs signless integers");
    check!(ir, op, types[2].is_vector() || !types[2].is_shaped(), "acc must be a vector or a scalar");
    check!(ir, op, maps.len() == 3, "needs an indexing map for each of its 3 operands");
    for (index, (map, ty)) in maps.iter().zip(&types).enumerate() {
        check!(
            ir,
            op,
            map.symbols == 0 && map.dims == reduces.len(),
            "indexing map #{index} needs {} dimensions and no symbols",
            reduces.len()
        );
        check!(
            ir,
            op,
            map.results.len() == ty.rank(),
            "indexing map #{index} needs {} results, one for each dimension of {ty}",
            ty.rank()
        );
        check!(
            ir,
            op,
            map.as_projection().is_some(),
            "the results of indexing map #{index} must be distinct dimensions"
        );
    }
    for (dim, &reduces) in reduces.iter().enumerate() {
        check!(ir, op, maps[0].uses_dim(dim) || maps[1].uses_dim(dim), "neither lhs nor rhs uses the dimension d{dim}");
        check!(ir, op, !reduces || !maps[2].uses_dim(dim), "the result cannot use the reduction dimension d{dim}");
    }
    let contracts = (0..reduces.len()).any(|dim| reduces[dim] && maps[0].uses_dim(dim) && maps[1].uses_dim(dim));
    check!(ir, op, contracts, "needs a reduction dimension that both lhs and rhs use");
    let loops = Contract(op).loops(ir);
    for (map, &ty) in maps.iter().zip(&types) {
        let dims: Vec<_> = map.as_projection().unwrap_or_default().into_iter().map(|dim| loops[dim]).collect();
        check!(
            ir,
            op,
            dims == dims_of(ty),
            "the indexing maps call for {}, not {ty}",
            vector_or_scalar(&dims, ty.element())
        );
    }
    kind_applies(ir, op)
}

fn outer_product_type(lhs: Type, rhs: Type) -> Type {
    vector_type(&[dims_of(lhs), dims_of(rhs)].concat(), lhs.element())
}

pub(super) fn parse_outer_product(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, OUTER_PRODUCT)?;
    let result = outer_product_type(parsed.types("lhs")[0], parsed.types("rhs")[0]);
    parsed.types("result").push(result);
    Ok(())
}

pub(super) fn verify_outer_product(ir: &Ir, op: Op) -> Result {
    let (lhs, rhs) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.operand(op, 1)));
    let is_line = rhs.is_vector() && rhs.rank() == 1 && rhs.element() == lhs.element();
    check!(
        ir,
        op,
        is_line || rhs == lhs.element(),
        "rhs must be {0} or a vector of {0} of rank 1, but is {rhs}",
        lhs.element()
    );
    check!(ir, op, !is_line || !is_scalable(lhs) || is_scalable(rhs), "rhs must be scalable if lhs is");
    result_is(ir, op, outer_product_type(lhs, rhs)).and_then(|()| kind_applies(ir, op))
}

pub(super) fn verify_reduction(ir: &Ir, op: Op) -> Result {
    let source = ir.ty(ir.operand(op, 0));
    check!(ir, op, source.rank() <= 1, "needs a vector of rank 0 or 1, but has {source}");
    kind_applies(ir, op)
}

fn dims_without(ir: &Ir, op: Op, dropped: &[i64]) -> Result<Vec<(i64, bool)>> {
    let source = ir.ty(ir.operand(op, 0));
    check!(
        ir,
        op,
        dropped.iter().all(|&dim| (dim as usize) < source.rank()),
        "reduces a dimension that {source} lacks"
    );
    Ok((0..).zip(dims_of(source)).filter(|(dim, _)| !dropped.contains(dim)).map(|(_, size)| size).collect())
}

pub(super) fn verify_multi_reduction(ir: &Ir, op: Op) -> Result {
    let kept = dims_without(ir, op, MultiReduction(op).reduction_dims(ir).ints())?;
    result_is(ir, op, vector_or_scalar(&kept, ir.ty(ir.operand(op, 0)).element())).and_then(|()| kind_applies(ir, op))
}

pub(super) fn verify_scan(ir: &Ir, op: Op) -> Result {
    let kept = dims_without(ir, op, Scan(op).reduction_dim(ir).as_i64().as_slice())?;
    let (wanted, found) = (vector_type(&kept, ir.ty(ir.operand(op, 0)).element()), ir.ty(ir.operand(op, 1)));
    check!(ir, op, wanted == found, "initial_value must be {wanted}, but is {found}");
    kind_applies(ir, op)
}
