//! `vector.transfer_read` and `vector.transfer_write`.

use mlirc_ir::{
    AffineExpr, AffineMap, Attr, Ir, Op, Parsed, Parser, Printer, Result, Type, Value, bail, check, ensure,
};

use super::*;

const READ: &str = "$base [ $indices ] , $padding (? , $mask )? attr-dict : type($base) , type($result)";
const WRITE: &str = "$value , $base [ $indices ] (? , $mask )? attr-dict : type($value) , type($base)";

/// What a read and a write have in common.
pub struct Transfer {
    pub base: Value,
    pub indices: Vec<Value>,
    /// The result of a read, or the value of a write.
    pub vector: Value,
    /// Its dimensions are in the order of the base's, and leave out those that are broadcast.
    pub mask: Option<Value>,
    /// From the dimensions of the base to those of the vector, with 0 for one that is broadcast.
    pub map: &'static AffineMap,
    /// For each result of the map.
    pub in_bounds: Vec<bool>,
}

impl Transfer {
    pub fn of(ir: &Ir, op: Op) -> Option<Transfer> {
        let (base, indices, vector, mask) = match TransferRead::of(ir, op) {
            Some(read) => (read.base(ir), read.indices(ir), read.result(ir), read.mask(ir)),
            None => TransferWrite::of(ir, op)
                .map(|write| (write.base(ir), write.indices(ir), write.value(ir), write.mask(ir)))?,
        };
        let map = ir.attr(op, "permutation_map")?.as_map()?;
        let in_bounds = match ir.attr(op, "in_bounds").and_then(Attr::as_array) {
            Some(flags) => flags.iter().map(|flag| flag.as_bool() == Some(true)).collect(),
            None => vec![false; map.results.len()],
        };
        Some(Transfer { base, indices, vector, mask, map, in_bounds })
    }

    /// For each dimension of the mask, that of the vector.
    pub fn mask_dims(&self) -> Vec<usize> {
        mask_dims(self.map)
    }

    pub(super) fn mask_type(&self, ir: &Ir) -> Type {
        mask_type(self.map, ir.ty(self.vector))
    }
}

fn mask_dims(map: &AffineMap) -> Vec<usize> {
    (0..map.dims).filter_map(|dim| map.results.iter().position(|result| result.as_dim() == Some(dim))).collect()
}

fn mask_type(map: &AffineMap, vector: Type) -> Type {
    let all = dims_of(vector);
    let dims: Vec<_> = mask_dims(map).into_iter().filter_map(|dim| all.get(dim).copied()).collect();
    vector_type(if dims.is_empty() { &[(1, false)] } else { &dims }, Type::i1())
}

/// The map that the custom form leaves out: onto the last dimensions of the base.
fn default_map(base: Type, vector: Type) -> Option<AffineMap> {
    if base.rank() == 0 && vector.shape() == [1] && !base.element().is_vector() {
        return Some(AffineMap::new(0, 0, vec![AffineExpr::constant(0)]));
    }
    let moved = vector.rank().checked_sub(base.element().rank())?;
    Some(AffineMap::projection(base.rank(), base.rank().checked_sub(moved)?..base.rank()))
}

fn complete(parsed: &mut Parsed, vector: &str) -> Result {
    let (base, vector, name) = (parsed.types("base")[0], parsed.types(vector)[0], parsed.def.name);
    ensure!(vector.is_vector(), parsed.loc, "'{name}' needs a vector, but has {vector}");
    ensure!(
        base.is_shaped() && !base.is_vector() && !base.is_unranked(),
        parsed.loc,
        "'{name}' needs a ranked memref or tensor, but has {base}"
    );
    let Some(map) =
        parsed.attr("permutation_map").or_else(|| default_map(base, vector).map(Attr::map)).and_then(Attr::as_map)
    else {
        bail!(parsed.loc, "'{name}' needs a permutation_map from {base} to {vector}")
    };
    parsed.set_attr("permutation_map", Attr::map(map.clone()));
    if parsed.attr("in_bounds").is_none() {
        parsed.set_attr("in_bounds", Attr::array(map.results.iter().map(|_| Attr::bool(false))));
    }
    if !parsed.operands("mask").is_empty() {
        parsed.types("mask").push(mask_type(map, vector));
    }
    Ok(())
}

pub(super) fn parse_read(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, READ)?;
    complete(parsed, "result")
}

pub(super) fn parse_write(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, WRITE)?;
    let base = parsed.types("base")[0];
    parsed.types("result").extend(base.is_tensor().then_some(base));
    complete(parsed, "value")
}

pub(super) fn print(printer: &mut Printer<'_>, op: Op) {
    let ir = printer.ir;
    if let Some(transfer) = Transfer::of(ir, op) {
        if default_map(ir.ty(transfer.base), ir.ty(transfer.vector)).as_ref() == Some(transfer.map) {
            printer.elide(&["permutation_map"]);
        }
        if !transfer.in_bounds.contains(&true) {
            printer.elide(&["in_bounds"]);
        }
    }
    printer.syntax(op, if TransferRead::of(ir, op).is_some() { READ } else { WRITE });
}

pub(super) fn verify(ir: &Ir, op: Op) -> Result {
    let Some(transfer) = Transfer::of(ir, op) else { return Ok(()) };
    let (base, vector, map) = (ir.ty(transfer.base), ir.ty(transfer.vector), transfer.map);
    let (element, writes) = (base.element(), TransferWrite::of(ir, op).is_some());
    check!(ir, op, ir.attr(op, "masked").is_none(), "has the attribute 'masked', whose place 'in_bounds' took");
    check!(
        ir,
        op,
        transfer.indices.len() == base.rank(),
        "needs {} indices, but has {}",
        base.rank(),
        transfer.indices.len()
    );
    let scalar = element.element();
    check!(
        ir,
        op,
        !element.is_tensor() && !element.is_memref() && !scalar.is_complex(),
        "cannot move elements of type {element}"
    );
    let row_bits =
        |ty: Type| i128::from(*ty.shape().last().unwrap_or(&1)) * i128::from(ty.element().bits().unwrap_or(64));
    check!(
        ir,
        op,
        row_bits(vector).checked_rem(row_bits(element)) == Some(0),
        "a row of {vector} is not a whole number of {element}"
    );
    check!(ir, op, element.rank() <= vector.rank(), "{vector} has a lower rank than {element}");
    let moved = vector.rank() - element.rank();
    check!(
        ir,
        op,
        map.symbols == 0 && map.dims == base.rank(),
        "permutation_map needs {} dimensions and no symbols",
        base.rank()
    );
    check!(ir, op, map.results.len() == moved, "permutation_map needs {moved} results");
    let broadcast = map.results.iter().filter(|result| result.as_const() == Some(0)).count();
    check!(
        ir,
        op,
        mask_dims(map).len() + broadcast == moved,
        "the results of permutation_map must be distinct dimensions or 0"
    );
    check!(ir, op, !writes || broadcast == 0, "cannot broadcast");
    check!(ir, op, transfer.in_bounds.len() == moved, "in_bounds needs {moved} entries");
    check!(
        ir,
        op,
        !writes || ir.results(op).len() == usize::from(base.is_tensor()),
        "must have a result just when it writes a tensor"
    );
    if let Some(mask) = transfer.mask {
        check!(ir, op, !element.is_vector(), "cannot mask elements that are vectors");
        let wanted = transfer.mask_type(ir);
        check!(ir, op, ir.ty(mask) == wanted, "mask must be {wanted}, but is {}", ir.ty(mask));
    }
    Ok(())
}
