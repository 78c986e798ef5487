//! Emits a single nest, or a kernel whose stages run one after another on each row, so that what
//! passes between them stays in the first-level cache.

use mlirc_dialects::Build;
use mlirc_dialects::scf::ScfBuild;
use mlirc_ir::{Builder, Value};

use super::Tuning;
use super::buffer::Buffer;
use super::nest::{Source, delinearize, in_chunks, product};
use super::stages::Stages;

pub(super) fn emit(builder: &mut Builder<'_>, stages: Stages, tuning: Tuning<'_>) -> Option<String> {
    if stages.packing.is_some() || (stages.rows == 0 && !stages.temporaries.is_empty()) {
        return None;
    }
    if let ([nest], []) = (stages.nests.as_slice(), stages.temporaries.as_slice()) {
        return Some(nest.emit(builder, tuning));
    }
    let row_extents = stages.nests.first()?.extents[..stages.rows].to_vec();
    let rows = product(builder, &row_extents);
    let costs: Vec<Value> = stages.nests.iter().map(|nest| nest.cost(builder)).collect();
    let cost = costs.into_iter().reduce(|sum, cost| builder.addi(sum, cost))?;
    let threaded = in_chunks(builder, tuning, rows, 1, cost, &mut |builder, first, count| {
        let scratch: Vec<Value> =
            stages.temporaries.iter().map(|&(element, size)| Buffer::scratch(builder, size, element)).collect();
        let (end, one) = (builder.addi(first, count), builder.index(1));
        builder.for_range(first, end, one, |builder, row| {
            let position = delinearize(builder, row, &row_extents);
            for nest in &stages.nests {
                let mut nest =
                    position.iter().enumerate().fold(nest.clone(), |nest, (dim, &index)| nest.at(builder, dim, index));
                for access in nest.accesses_mut() {
                    if let Source::Temporary(number) = access.source {
                        access.source = Source::Memory(scratch[number]);
                    }
                }
                nest.emit_serial(builder, tuning);
            }
        });
    });
    Some(format!("{} stages run row by row{}", stages.nests.len(), if threaded { ", threaded" } else { "" }))
}
