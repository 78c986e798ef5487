//! Turns `index` ops into the `arith` ops that mean the same.

use mlirc_analysis::layout;
use mlirc_dialects::Build;
use mlirc_dialects::index::{self, Index};
use mlirc_ir::{Ir, Op, Result, Target, Type};
use mlirc_transform::Context;
use mlirc_transform::conversion::{Conversion, Outcome, Rewriter};

pub fn lower_index(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    Conversion::new(&|ir, op| Index::of(ir, op).is_none(), &[&|b, op| lower(b, op, context.target)]).run(ir, root)
}

fn lower(b: &mut Rewriter<'_>, op: Op, target: &Target) -> Outcome {
    let kind = Index::of(b, op).expect("only index ops are illegal");
    let operands = b.operands(op).to_vec();
    let signless = |ty: Type| ty.bits().map_or(ty, Type::int);
    let value = match kind {
        _ if let Some(twin) = kind.arith_twin() => b.binary(twin.def(), operands[0], operands[1]),
        Index::Cmp => {
            let predicate = index::Cmp(op).predicate(b);
            b.cmpi(predicate, operands[0], operands[1])
        }
        Index::CastS | Index::CastU => {
            let from = signless(b.ty(operands[0]));
            let to = signless(b.ty(b.result(op)));
            let input = b.bridge(&operands, from);
            b.convert(input, to, kind == Index::CastS)
        }
        Index::SizeOf => {
            let bits = layout::above(b, op, target).index_bits;
            b.index(bits.into())
        }
        _ => {
            let value = index::Constant(op).value(b);
            b.literal(value)
        }
    };
    b.replace(op, &[value]);
    Ok(())
}
