//! The syntax and rules of masks.

use mlirc_ir::{Builder, InsertPoint, Ir, Op, Parsed, Parser, Printer, Result, Type, check, ensure};

use super::*;

const HEAD: &str = "$mask (? , $pass_thru )?";
const TAIL: &str = "attr-dict : type($mask) arrow($results)";

impl Mask {
    /// The op that is masked. Without one, the region only yields.
    pub fn masked_op(self, ir: &Ir) -> Option<Op> {
        ir.first_op(ir.body(self.0)).filter(|&op| Yield::of(ir, op).is_none())
    }
}

pub(super) fn parse(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, HEAD)?;
    let region = parser.region(parsed, &[])?;
    let block = parser.ir.entry(region).unwrap_or_else(|| parser.ir.add_block(region, &[]));
    let last = parser.ir.last_op(block);
    if last.is_none_or(|last| Yield::of(parser.ir, last).is_none()) {
        let results = last.map_or(Vec::new(), |last| parser.ir.results(last).to_vec());
        Yield::build(&mut Builder::new(parser.ir, InsertPoint::End(block), parsed.loc), &results);
    }
    parser.syntax(parsed, TAIL)?;
    if !parsed.operands("pass_thru").is_empty() {
        let first = parsed.types("results").first().copied();
        ensure!(first.is_some(), parsed.loc, "'vector.mask' needs a result to pass a value through to");
        parsed.types("pass_thru").extend(first);
    }
    Ok(())
}

pub(super) fn print(printer: &mut Printer<'_>, op: Op) {
    [HEAD, "$body", TAIL].into_iter().for_each(|part| printer.syntax(op, part));
}

/// `None` if the op cannot be masked. It must have passed its own checks.
fn mask_type(ir: &Ir, op: Op) -> Option<Type> {
    let shaped_like = match Vector::of(ir, op)? {
        Vector::Reduction | Vector::MultiReduction => ir.ty(ir.operand(op, 0)),
        Vector::OuterProduct | Vector::Gather => ir.ty(ir.result(op)),
        Vector::Contract => vector_type(&Contract(op).loops(ir), Type::i1()),
        _ => Transfer::of(ir, op)?.mask_type(ir),
    };
    Some(shaped_like.with_element(Type::i1()))
}

pub(super) fn verify(ir: &Ir, op: Op) -> Result {
    check!(
        ir,
        op,
        ir.entry(ir.region(op, 0)).is_some_and(|block| ir.args(block).is_empty()),
        "needs a block without arguments"
    );
    let end = ir.terminator(ir.body(op));
    check!(ir, op, Yield::of(ir, end).is_some() && ir.ops(ir.body(op)).count() <= 2, "masks only one op");
    check!(ir, op, ir.types(ir.operands(end)) == ir.result_types(op), "must have the results of the op that it masks");
    let Some(inner) = Mask(op).masked_op(ir) else { return Ok(()) };
    ir.def(inner).verify.map_or(Ok(()), |verify| verify(ir, inner))?;
    let Some(wanted) = mask_type(ir, inner) else {
        return Err(ir.error(op, format!("cannot mask '{}'", ir.name(inner))));
    };
    check!(ir, op, ir.operands(end) == ir.results(inner), "must yield the results of the op that it masks");
    let found = ir.ty(Mask(op).mask(ir));
    check!(ir, op, found == wanted, "mask must be {wanted}, but is {found}");
    if let Some(pass_thru) = Mask(op).pass_thru(ir) {
        check!(ir, op, ir.has_trait(inner, READS), "cannot pass a value through '{}'", ir.name(inner));
        check!(ir, op, ir.result_types(op) == [ir.ty(pass_thru)], "pass_thru must have the type of the result");
    }
    Ok(())
}

pub(super) fn verify_create(ir: &Ir, op: Op) -> Result {
    let wanted = ir.ty(ir.result(op)).rank().max(1);
    check!(ir, op, ir.operands(op).len() == wanted, "needs {wanted} bounds, but has {}", ir.operands(op).len());
    Ok(())
}

pub(super) fn verify_constant(ir: &Ir, op: Op) -> Result {
    let (mut dims, bounds) = (dims_of(ir.ty(ir.result(op))), ConstantMask(op).mask_dim_sizes(ir).ints());
    dims.resize(dims.len().max(1), (1, false));
    check!(ir, op, bounds.len() == dims.len(), "needs {} bounds, but has {}", dims.len(), bounds.len());
    for (&bound, (size, scalable)) in bounds.iter().zip(dims) {
        check!(ir, op, (0..=size).contains(&bound), "bound {bound} is outside a dimension of size {size}");
        check!(ir, op, !scalable || bound == 0 || bound == size, "must set all or none of a scalable dimension");
    }
    check!(ir, op, !bounds.contains(&0) || bounds.iter().all(|&bound| bound == 0), "bounds must all be 0 if one is");
    Ok(())
}
