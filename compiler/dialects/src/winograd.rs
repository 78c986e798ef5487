//! The three `linalg` ops that turn a convolution into a batched product, by Winograd's method.

use mlirc_ir::constraint::*;
use mlirc_ir::traits::PURE;
use mlirc_ir::{Attr, DYNAMIC, Ir, Op, Parsed, Parser, Printer, Result, check, ops};

const VARIANTS: [&str; 3] = ["F_2_3", "F_4_3", "F_2_5"];
/// For each variant, the sizes of an output tile and of the filter.
const SIZES: [(i64, i64); 3] = [(2, 3), (4, 3), (2, 5)];
const VARIANT: AttrRule =
    AttrRule::Is(|attr| attr.as_i64().is_some_and(|number| (0..3).contains(&number)), "0, 1 or 2");
const RANK_4: TypeRule = TypeRule::Is(|ty| ty.is_tensor() && ty.rank() == 4, "a tensor of rank 4");
const RANK_6: TypeRule = TypeRule::Is(|ty| ty.is_tensor() && ty.rank() == 6, "a tensor of rank 6");
const OPERANDS: &str = "ins ( $source : type($source) ) outs ( $dest : type($dest) ) -> type($result)";

ops! {
    Winograd;
    /// Transforms each filter of a convolution.
    Filter = "linalg.winograd_filter_transform" => (source: RANK_4, dest: RANK_4) -> (result: same("dest")) [fmr: VARIANT]
        { parse: parse, print: print, verify: verify, traits: PURE }
    /// Cuts images into overlapping tiles, and transforms each.
    Input = "linalg.winograd_input_transform" => (source: RANK_4, dest: RANK_6) -> (result: same("dest")) [fmr: VARIANT]
        { parse: parse, print: print, verify: verify, traits: PURE }
    /// Transforms tiles of products back, and adds them to the images in `dest`.
    Output = "linalg.winograd_output_transform" => (source: RANK_6, dest: RANK_4) -> (result: same("dest")) [fmr: VARIANT]
        { parse: parse, print: print, verify: verify, traits: PURE }
}

/// The number of the op's variant: F(2, 3), F(4, 3) or F(2, 5).
pub fn variant(ir: &Ir, op: Op) -> usize {
    Filter(op).fmr(ir).as_i64().unwrap_or(0) as usize
}

/// The size of an output tile along the height and the width. It is 1 along an axis that is not transformed.
pub fn tile_sizes(ir: &Ir, op: Op) -> [i64; 2] {
    let transformed = ir.ty(ir.operand(op, usize::from(Output::of(ir, op).is_none()))).shape();
    [0, 1].map(|axis| if transformed[axis] == 1 { 1 } else { SIZES[variant(ir, op)].0 })
}

fn parse(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    // Releases before 21 give the two sizes.
    let number = if parser.eat("m") {
        let tile = parser.between("(", ")", Parser::integer)?;
        let filter = parser.expect("r").and_then(|()| parser.between("(", ")", Parser::integer))?;
        SIZES.iter().position(|&sizes| sizes == (tile, filter)).unwrap_or(SIZES.len())
    } else {
        parser.syntax(parsed, "attr-dict fmr")?;
        parser.between("(", ")", |parser| parser.one_of(&VARIANTS))?
    };
    parsed.set_attr("fmr", Attr::i32(number as i32));
    parser.syntax(parsed, OPERANDS)
}

fn print(printer: &mut Printer<'_>, op: Op) {
    printer.elide(&["fmr"]);
    printer.syntax(op, "attr-dict");
    printer.word(format!("fmr({})", VARIANTS[variant(printer.ir, op)]));
    printer.syntax(op, OPERANDS);
}

fn verify(ir: &Ir, op: Op) -> Result {
    let (source, dest, kind) = (ir.ty(ir.operand(op, 0)), ir.ty(ir.operand(op, 1)), Winograd::of(ir, op));
    check!(ir, op, source.element() == dest.element(), "needs one element type, but has {source} and {dest}");
    let (plain, transformed) = if kind == Some(Winograd::Output) { (dest, source) } else { (source, dest) };
    let (plain, [tile_h, tile_w]) = (plain.shape(), tile_sizes(ir, op));
    let filter = |tile| if tile == 1 { 1 } else { SIZES[variant(ir, op)].1 };
    let tiles = |size: i64, tile| match kind {
        _ if size == DYNAMIC => DYNAMIC,
        Some(Winograd::Input) => (size - filter(tile) + 1).max(0) / tile,
        _ => size / tile,
    };
    let mut wanted = vec![tile_h + filter(tile_h) - 1, tile_w + filter(tile_w) - 1];
    if kind == Some(Winograd::Filter) {
        check!(
            ir,
            op,
            plain[1..3] == [filter(tile_h), filter(tile_w)],
            "needs filters of {} by {}",
            filter(tile_h),
            filter(tile_w)
        );
        wanted.extend([plain[3], plain[0]]);
    } else {
        wanted.extend([tiles(plain[1], tile_h), tiles(plain[2], tile_w), plain[0], plain[3]]);
    }
    let wanted = transformed.with_shape(&wanted);
    check!(ir, op, wanted.shape_is_compatible(transformed), "needs {wanted} for its tiles, but has {transformed}");
    Ok(())
}
