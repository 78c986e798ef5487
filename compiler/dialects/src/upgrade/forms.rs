//! Other custom forms of ops that still exist.

use mlirc_ir::{Parsed, Parser, Registry, Result, Type, TypeKind, ensure};

use crate::{arith, bufferization, memref, scf, tensor, vector};

pub(super) fn register(registry: &mut Registry) {
    registry.add_spelling(bufferization::ToTensor::def(), |parser, parsed| {
        parser.syntax(parsed, "$buffer (? restrict $restrict )? (? writable $writable )? attr-dict : type($buffer)")?;
        tensor_like(parsed, "buffer", "result")
    });
    registry.add_spelling(bufferization::ToBuffer::def(), |parser, parsed| {
        parser.syntax(parsed, "$tensor (? read_only $read_only )? attr-dict : type($result)")?;
        tensor_like(parsed, "result", "tensor")
    });
    for def in [tensor::ExpandShape::def(), memref::ExpandShape::def()] {
        registry.add_spelling(def, |parser, parsed| {
            parser.syntax(parsed, "$source $reassociation attr-dict : type($source) into type($result)")
        });
    }
    registry.add_spelling(scf::Reduce::def(), |parser, parsed| {
        parser.syntax(parsed, "( $values ) : type($values) $reductions")
    });
    registry.add_spelling(vector::Extract::def(), extract_without_result_type);
    registry.add_spelling(vector::Interleave::def(), |parser, parsed| {
        parser.syntax(parsed, "$lhs , $rhs attr-dict : type($lhs)")
    });
    for def in [arith::ExtUI::def(), arith::UIToFP::def(), arith::IndexCast::def(), arith::IndexCastUI::def()] {
        registry.add_spelling(def, cast_with_hints);
    }
}

fn tensor_like(parsed: &mut Parsed, buffer: &str, tensor: &str) -> Result {
    let ty = parsed.types(buffer)[0];
    ensure!(ty.is_memref(), parsed.loc, "expected a memref, found {ty}");
    let value = if ty.is_unranked() {
        Type::new(TypeKind::UnrankedTensor(ty.element()))
    } else {
        Type::tensor(ty.shape(), ty.element())
    };
    parsed.types(tensor).push(value);
    Ok(())
}

fn extract_without_result_type(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "$source [ mixed($dynamic_position,$static_position) ] attr-dict : type($source)")?;
    let (source, depth) =
        (parsed.types("source")[0], parsed.attr("static_position").map_or(0, |position| position.ints().len()));
    ensure!(
        source.is_vector() && depth <= source.rank() && !parser.at("from"),
        parsed.loc,
        "{source} has no such part"
    );
    parsed.types("result").push(vector::part_type(source, depth));
    Ok(())
}

/// The hints only allow optimisations, so they are dropped.
fn cast_with_hints(parser: &mut Parser<'_>, parsed: &mut Parsed) -> Result {
    parser.syntax(parsed, "$input")?;
    while parser.eat("nneg") || parser.eat("exact") {}
    parser.syntax(parsed, "attr-dict : type($input) to type($result)")
}
