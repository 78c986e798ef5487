//! A structured op on buffers as the loops that define it.

use mlirc_dialects::Build;
use mlirc_dialects::affine::AffineBuild;
use mlirc_dialects::linalg::{Index, Structured};
use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::scf::ScfBuild;
use mlirc_ir::{AffineMap, Builder, Mapping, Value};

pub(crate) fn emit_loops(builder: &mut Builder<'_>, op: &Structured) {
    let extent = |dim| {
        let (operand, at) = op.extent_source(builder, dim);
        let size = builder.memref_dim(operand, at);
        builder.materialize(size)
    };
    let extents: Vec<Value> = (0..op.loops()).map(extent).collect();
    builder.for_nest(&extents, |builder, counters| {
        let indices = |builder: &mut Builder<'_>, map: &AffineMap| -> Vec<Value> {
            map.results.iter().map(|&index| builder.affine_expr(index, counters, &[])).collect()
        };
        let mut mapping = Mapping::default();
        for ((operand, map), argument) in op.operands().zip(&op.maps).zip(builder.args(op.body).to_vec()) {
            if !builder.ty(operand).is_memref() {
                mapping.set(argument, operand);
            } else if builder.is_used(argument) {
                let at = indices(builder, map);
                mapping.set(argument, builder.load(operand, &at));
            }
        }
        let terminator = builder.terminator(op.body);
        for inner in builder.ops(op.body).filter(|&inner| inner != terminator).collect::<Vec<_>>() {
            match Index::of(builder, inner) {
                Some(index) => mapping.set(index.result(builder), counters[index.position(builder)]),
                None => _ = builder.clone_op(inner, &mut mapping),
            }
        }
        for ((&output, map), value) in op.outputs.iter().zip(op.output_maps()).zip(mapping.get_all(op.yielded(builder)))
        {
            let at = indices(builder, map);
            builder.store(value, output, &at);
        }
    });
}
