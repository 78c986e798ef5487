//! Emits a single nest, or a kernel whose stages run one after another on each row, so that what
//! passes between them stays in the first-level cache.

use mlirc_dialects::Build;
use mlirc_dialects::scf::ScfBuild;
use mlirc_ir::{Builder, Value};
use mlirc_transform::index::{delinearize, product};

use super::buffer::Buffer;
use super::nest::{Nest, Source, Streaming, in_chunks};
use super::stages::Stages;
use crate::Tuning;

/// A short sum and its epilogue as one nest, so that the sum stays in registers.
pub(super) fn emit_window(builder: &mut Builder<'_>, mut stages: Stages, tuning: Tuning<'_>) -> Option<String> {
    let epilogue = stages.epilogue(builder)?;
    let sum = stages.nests.remove(0);
    if epilogue.outputs.len() != 1 || sum.outputs.len() != 1 || sum.has_long_sum(builder) {
        return None;
    }
    stages.nests = vec![sum.finished_by(epilogue)];
    stages.temporaries.clear();
    emit(builder, stages, tuning)
}

/// One nest as it is, or several row by row.
pub(super) fn emit(builder: &mut Builder<'_>, mut stages: Stages, tuning: Tuning<'_>) -> Option<String> {
    if stages.packed.is_some() {
        return None;
    }
    let streaming = Streaming::of(builder, &stages.nests, tuning);
    stages.nests.last_mut()?.streaming = streaming;
    let report = match (stages.nests.as_slice(), stages.temporaries.as_slice()) {
        ([nest], []) => nest.emit(builder, tuning),
        _ => by_rows(builder, stages, tuning)?,
    };
    let Some(streaming) = streaming else { return Some(report) };
    streaming.finish(builder);
    Some(report + "; a large result bypasses the caches")
}

/// The stage that computes longest fetches the next row of each large input, so that memory is never idle.
fn fetch_next_rows(builder: &mut Builder<'_>, nests: &mut [Nest], row: usize, tuning: Tuning<'_>) {
    let one = builder.index(1);
    for at in 0..nests.len() {
        let reader = nests[at].clone();
        for mut access in reader.large_inputs(builder, tuning) {
            if nests.iter().flat_map(|nest| &nest.ahead).any(|other| other.source == access.source) {
                continue;
            }
            let lengths =
                |nest: &Nest| (row + 1..nest.extents.len()).map(|dim| nest.extent(builder, dim)).collect::<Vec<_>>();
            let alike = nests.iter_mut().filter(|nest| lengths(nest) == lengths(&reader));
            if let Some(busiest) = alike.max_by_key(|nest| nest.body_cost(builder)) {
                access.advance(builder, row, one);
                busiest.ahead.push(access);
            }
        }
    }
}

fn by_rows(builder: &mut Builder<'_>, mut stages: Stages, tuning: Tuning<'_>) -> Option<String> {
    if let Some(row) = stages.rows.checked_sub(1) {
        fetch_next_rows(builder, &mut stages.nests, row, tuning);
    }
    let row_extents = stages.nests.first()?.extents[..stages.rows].to_vec();
    let rows = product(builder, &row_extents);
    let costs: Vec<Value> = stages.nests.iter().map(|nest| nest.cost(builder)).collect();
    let cost = costs.into_iter().reduce(|sum, cost| builder.addi(sum, cost))?;
    let threaded = in_chunks(builder, tuning, rows, 1, cost, &mut |builder, first, count| {
        let scratch: Vec<Value> = stages
            .temporaries
            .iter()
            .map(|temporary| match builder.constant_int(temporary.row_elements) {
                Some(elements) => Buffer::scratch(builder, elements.max(1), temporary.element),
                None => Buffer::temporary(builder, temporary.row_elements, temporary.element),
            })
            .collect();
        let end = builder.addi(first, count);
        let one = builder.index(1);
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
