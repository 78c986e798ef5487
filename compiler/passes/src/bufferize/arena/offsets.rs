//! Packs buffers with known lifetimes into as few bytes as a greedy method finds: each goes to the lowest offset that
//! is free throughout its life. No one order is best for all programs, so a few are tried.

use std::cmp::Reverse;

#[derive(Clone, Copy)]
pub(super) struct Interval {
    /// The first and the last position at which it is live.
    pub first: usize,
    pub last: usize,
    pub bytes: u64,
    pub alignment: u64,
}

/// The offset of each buffer, and the bytes that all take.
pub(super) fn assign_offsets(buffers: &[Interval]) -> (Vec<u64>, u64) {
    let neighbours = neighbours(buffers);
    // The bytes that are live where each buffer starts, and the most of that during its life.
    let at_start = |at: usize| {
        let earlier =
            neighbours[at].iter().map(|&other| buffers[other]).filter(|other| other.first <= buffers[at].first);
        earlier.map(|other| other.bytes).sum::<u64>() + buffers[at].bytes
    };
    let at_start: Vec<u64> = (0..buffers.len()).map(at_start).collect();
    let peak = |at: usize| {
        let later = neighbours[at].iter().filter(|&&other| buffers[other].first >= buffers[at].first);
        later.chain([&at]).map(|&other| at_start[other]).max().unwrap_or(0)
    };
    let priorities: [&dyn Fn(usize) -> u64; 4] = [
        &|at| buffers[at].bytes,
        &peak,
        &|at| buffers[at].bytes.saturating_mul((buffers[at].last - buffers[at].first + 1) as u64),
        &|at| (usize::MAX - buffers[at].first) as u64,
    ];
    let plans = priorities.map(|priority| {
        let mut order: Vec<usize> = (0..buffers.len()).collect();
        order.sort_by_cached_key(|&at| Reverse((priority(at), buffers[at].bytes)));
        first_fit(buffers, &neighbours, &order)
    });
    plans.into_iter().min_by_key(|plan| plan.1).expect("there are plans")
}

/// For each buffer, those that are live together with it.
fn neighbours(buffers: &[Interval]) -> Vec<Vec<usize>> {
    let mut by_start: Vec<usize> = (0..buffers.len()).collect();
    by_start.sort_by_key(|&at| buffers[at].first);
    let (mut neighbours, mut live) = (vec![Vec::new(); buffers.len()], Vec::<usize>::new());
    for at in by_start {
        live.retain(|&other| buffers[other].last >= buffers[at].first);
        live.iter().for_each(|&other| neighbours[other].push(at));
        neighbours[at].extend(&live);
        live.push(at);
    }
    neighbours
}

fn first_fit(buffers: &[Interval], neighbours: &[Vec<usize>], order: &[usize]) -> (Vec<u64>, u64) {
    let (mut offsets, mut end) = (vec![None; buffers.len()], 0);
    for &at in order {
        let Interval { bytes, alignment, .. } = buffers[at];
        let mut taken: Vec<(u64, u64)> =
            neighbours[at].iter().filter_map(|&other| Some((offsets[other]?, buffers[other].bytes))).collect();
        taken.sort_unstable();
        let mut offset = 0;
        for (start, length) in taken {
            if offset + bytes > start {
                offset = offset.max((start + length).next_multiple_of(alignment));
            }
        }
        offsets[at] = Some(offset);
        end = end.max(offset + bytes);
    }
    (offsets.into_iter().flatten().collect(), end)
}

#[cfg(test)]
mod tests {
    use super::{Interval, assign_offsets};

    #[test]
    fn a_chain_of_layers_takes_no_more_than_its_widest_pair() {
        let layer = |(at, bytes): (usize, u64)| Interval { first: at, last: at + 1, bytes, alignment: 8 };
        let buffers: Vec<Interval> = [16, 64, 24, 96, 8, 40].into_iter().enumerate().map(layer).collect();
        let (offsets, bytes) = assign_offsets(&buffers);
        assert_eq!(bytes, 120);
        for at in 1..buffers.len() {
            let ends_before = |a: usize, b: usize| offsets[a] + buffers[a].bytes <= offsets[b];
            assert!(ends_before(at - 1, at) || ends_before(at, at - 1), "{offsets:?}");
        }
    }
}
