//! The `linalg` ops that are not structured: pack, unpack and softmax.

use mlirc_ir::constraint::*;
use mlirc_ir::{Attr, DYNAMIC, Ir, Mixed, Op, OpDef, Parsed, Parser, Result, Type, check, ops};

const ARRAY: TypeRule =
    TypeRule::Is(|ty| (ty.is_tensor() || ty.is_memref()) && !ty.is_unranked(), "a ranked tensor or memref");
const PACK: &str = "$source (? padding_value ( $padding_value : type($padding_value) ) )? (? outer_dims_perm = $outer_dims_perm )? \
    inner_dims_pos = $inner_dims_pos inner_tiles = [ mixed($inner_tiles,$static_inner_tiles) ] into $dest attr-dict : type($source) -> type($dest)";
const UNPACK: &str = "$source (? outer_dims_perm = $outer_dims_perm )? \
    inner_dims_pos = $inner_dims_pos inner_tiles = [ mixed($inner_tiles,$static_inner_tiles) ] into $dest attr-dict : type($source) -> type($dest)";

ops! {
    Relayout;
    /// Cuts dimensions into tiles, which become the innermost dimensions.
    Pack = "linalg.pack" => (source: ARRAY, dest: ARRAY, padding_value? element_of("source"), inner_tiles* INDEX) -> (result? same("dest"))
        [outer_dims_perm? I64S, inner_dims_pos: I64S, static_inner_tiles: I64S]
        { syntax: PACK, parse: |parser, parsed| parse_tiling(parser, parsed, PACK), verify: verify_tiling }
    /// The inverse of `linalg.pack`, which drops the padding.
    Unpack = "linalg.unpack" => (source: ARRAY, dest: ARRAY, inner_tiles* INDEX) -> (result? same("dest"))
        [outer_dims_perm? I64S, inner_dims_pos: I64S, static_inner_tiles: I64S]
        { syntax: UNPACK, parse: |parser, parsed| parse_tiling(parser, parsed, UNPACK), verify: verify_tiling }
    /// The exponentials along one dimension, divided by their sum.
    Softmax = "linalg.softmax" => (source: ARRAY, dest: ARRAY) -> (result? ARRAY) [dimension: I64] {
        syntax: "attr-dict dimension ( $dimension ) ins ( $source : type($source) ) outs ( $dest : type($dest) ) arrow($result)", verify: verify_softmax,
    }
}

pub(crate) fn defs() -> Vec<&'static OpDef> {
    Relayout::defs()
}

/// How a pack or an unpack relates its plain operand to its tiled one.
pub struct Tiling {
    /// For each outer dimension of the tiled operand, the plain dimension that it runs along.
    pub outer: Vec<usize>,
    /// For each inner dimension, the plain dimension that it cuts and its size.
    pub tiles: Vec<(usize, Mixed)>,
}

impl Tiling {
    pub fn of(ir: &Ir, op: Op) -> Tiling {
        let dims = |name| ir.attr(op, name).map_or(&[][..], Attr::ints).iter().map(|&dim| dim as usize);
        let sizes = Mixed::merge(static_tiles(ir, op), ir.operand_group(op, ir.def(op).operands.len() - 1));
        let mut outer: Vec<usize> = dims("outer_dims_perm").collect();
        if outer.is_empty() {
            outer.extend(0..plain_and_tiled(ir, op).0.rank());
        }
        Tiling { outer, tiles: dims("inner_dims_pos").zip(sizes).collect() }
    }

    /// The number and size of the tile that cuts a plain dimension.
    pub fn tile_of(&self, dim: usize) -> Option<(usize, Mixed)> {
        self.tiles.iter().enumerate().find(|(_, tile)| tile.0 == dim).map(|(number, tile)| (number, tile.1))
    }
}

fn static_tiles(ir: &Ir, op: Op) -> &'static [i64] {
    ir.attr(op, "static_inner_tiles").map_or(&[], Attr::ints)
}

fn plain_and_tiled(ir: &Ir, op: Op) -> (Type, Type) {
    let (source, dest) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.operand(op, 1)));
    if Pack::of(ir, op).is_some() { (source, dest) } else { (dest, source) }
}

fn parse_tiling(parser: &mut Parser<'_>, parsed: &mut Parsed, syntax: &'static str) -> Result {
    parser.syntax(parsed, syntax)?;
    *parsed.types("result") = parsed.types("dest").iter().copied().filter(|ty| ty.is_tensor()).collect();
    Ok(())
}

fn verify_operands(ir: &Ir, op: Op) -> Result {
    let (source, dest) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.operand(op, 1)));
    check!(ir, op, source.element() == dest.element(), "needs one element type, but has {source} and {dest}");
    check!(ir, op, source.is_tensor() == dest.is_tensor(), "cannot mix tensors and memrefs");
    let results = ir.result_types(op);
    check!(
        ir,
        op,
        if dest.is_tensor() { results == [dest] } else { results.is_empty() },
        "must return its destination if that is a tensor, and otherwise nothing"
    );
    Ok(())
}

fn verify_tiling(ir: &Ir, op: Op) -> Result {
    verify_operands(ir, op)?;
    let ((plain, tiled), statics) = (plain_and_tiled(ir, op), static_tiles(ir, op));
    let dynamic = statics.iter().filter(|&&size| size == DYNAMIC).count();
    check!(
        ir,
        op,
        ir.operand_group(op, ir.def(op).operands.len() - 1).len() == dynamic,
        "needs {dynamic} dynamic tile sizes"
    );
    check!(ir, op, statics.iter().all(|&size| size > 0 || size == DYNAMIC), "needs positive tile sizes");
    for (name, count) in [("inner_dims_pos", statics.len()), ("outer_dims_perm", plain.rank())] {
        let dims = ir.attr(op, name).map_or(&[][..], Attr::ints);
        let distinct =
            dims.iter().enumerate().all(|(at, dim)| (*dim as usize) < plain.rank() && !dims[..at].contains(dim));
        let complete = dims.len() == count || (dims.is_empty() && name == "outer_dims_perm");
        check!(ir, op, distinct && complete, "needs {count} different dimensions of {plain} in '{name}'");
    }
    let tiling = Tiling::of(ir, op);
    let outer = tiling.outer.iter().map(|&dim| match (plain.shape()[dim], tiling.tile_of(dim)) {
        (size, None) => size,
        (size @ 0.., Some((_, Mixed::Static(tile)))) => (size as u64).div_ceil(tile as u64) as i64,
        _ => DYNAMIC,
    });
    let wanted = plain.with_shape(&outer.chain(statics.iter().copied()).collect::<Vec<_>>());
    check!(ir, op, wanted.shape_is_compatible(tiled), "needs the tiled type {wanted}, but has {tiled}");
    let mut inner = tiling.tiles.iter().zip(&tiled.shape()[plain.rank()..]);
    let agree = inner.all(|(tile, &size)| size == DYNAMIC || tile.1.known(ir).is_none_or(|tile| tile == size));
    check!(ir, op, agree, "has tile sizes that differ from the last dimensions of {tiled}");
    let is_ragged = |&(dim, tile): &(usize, Mixed)| {
        plain.shape()[dim] != DYNAMIC && tile.known(ir).is_some_and(|tile| tile > 0 && plain.shape()[dim] % tile != 0)
    };
    let lacks_padding = Pack::of(ir, op).is_some_and(|pack| pack.padding_value(ir).is_none());
    check!(
        ir,
        op,
        !lacks_padding || !tiling.tiles.iter().any(is_ragged),
        "needs a padding value, since its tiles do not divide {plain}"
    );
    Ok(())
}

fn verify_softmax(ir: &Ir, op: Op) -> Result {
    verify_operands(ir, op)?;
    let (source, dest) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.operand(op, 1)));
    check!(ir, op, source.shape_is_compatible(dest), "needs one shape, but has {source} and {dest}");
    let dimension = Softmax(op).dimension(ir).as_i64().unwrap_or(-1);
    check!(ir, op, (dimension as usize) < source.rank(), "dimension must be below the rank of {source}");
    Ok(())
}
