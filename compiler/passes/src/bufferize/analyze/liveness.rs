//! Whether the contents of a tensor are still read after some op.

use std::ops::Range;

use mlirc_analysis::liveness::live_in_blocks;
use mlirc_dialects::bufferizable::Access;
use mlirc_ir::{Block, FxHashMap, FxHashSet, Ir, Op, Point, Region, Use, Value};

use super::roles::Roles;
use crate::bufferize::order::{OpOrder, repeats, slot, tensor_operands};

#[derive(Default)]
struct Lifetime {
    /// With their positions, in order.
    reads: Vec<(usize, Use)>,
    /// No op from this position on is followed by a read.
    end: usize,
    /// The blocks of the tensor's own region at whose start it is live.
    live_in: FxHashSet<Block>,
}

pub(super) struct Liveness<'a> {
    ir: &'a Ir,
    order: &'a OpOrder,
    lifetimes: FxHashMap<Value, Lifetime>,
}

fn home(ir: &Ir, value: Value) -> (Block, Region) {
    ir.defining_block(value).and_then(|block| Some((block, ir.region_of(block)?))).expect("the value is in a region")
}

impl<'a> Liveness<'a> {
    pub fn new(ir: &'a Ir, order: &'a OpOrder, roles: &Roles) -> Self {
        let mut lifetimes = FxHashMap::<Value, Lifetime>::default();
        for (position, &op) in order.ops.iter().enumerate() {
            for (index, value) in tensor_operands(ir, op) {
                if !matches!(roles[&slot(op, index)].access, Access::Shape | Access::Write { reads: false }) {
                    lifetimes.entry(value).or_default().reads.push((position, slot(op, index)));
                }
            }
        }
        for (&value, lifetime) in &mut lifetimes {
            let (block, region) = home(ir, value);
            let readers: Vec<Op> =
                lifetime.reads.iter().filter_map(|read| ir.ancestor_in_region(read.1.op, region)).collect();
            let mut ends: Vec<usize> = readers.iter().map(|&reader| order.span(reader).end).collect();
            if let Some(cfg) = order.cfgs.get(&region) {
                lifetime.live_in =
                    live_in_blocks(ir, cfg, block, readers.iter().filter_map(|&reader| ir.block_of(reader)));
                let branches = lifetime.live_in.iter().flat_map(|&live| cfg.predecessors(live));
                ends.extend(branches.filter_map(|edge| ir.block_of(edge.0)).map(|from| order.block_span(from).end));
            }
            lifetime.end = ends.into_iter().max().unwrap_or(0);
        }
        Liveness { ir, order, lifetimes }
    }

    /// No op from this position on is followed by a read of `value`.
    pub fn end(&self, value: Value) -> usize {
        self.lifetimes.get(&value).map_or(0, |lifetime| lifetime.end)
    }

    /// The reads of `value` from this position on.
    pub fn reads_from(&self, value: Value, position: usize) -> impl Iterator<Item = Use> {
        let reads = self.lifetimes.get(&value).map_or(&[][..], |lifetime| &lifetime.reads);
        reads[reads.partition_point(|read| read.0 < position)..].iter().map(|read| read.1)
    }

    /// An op that may read `value` once `op` has begun, other than this very run of `op`. If `op`
    /// branches, only the way to `successor` counts, if one is given. `is_ignored` rules out reads that
    /// follow without a loop's having gone round.
    pub fn later_reader(
        &self,
        value: Value,
        op: Op,
        successor: Option<Block>,
        is_ignored: impl Fn(Use) -> bool,
    ) -> Option<Op> {
        let ir = self.ir;
        let order = self.order;
        let lifetime = self.lifetimes.get(&value)?;
        let within = |span: Range<usize>| {
            let first = lifetime.reads.partition_point(|read| read.0 < span.start);
            lifetime.reads[first..].iter().take_while(move |read| read.0 < span.end).map(|read| read.1)
        };
        let own_region = home(ir, value).1;
        let mut at = op;
        let mut from = order.span(op).start + 1;
        loop {
            let block = ir.block_of(at)?;
            if let Some(read) = within(from..order.block_span(block).end).find(|&read| !is_ignored(read)) {
                return Some(read.op);
            }
            let region = ir.region_of(block)?;
            let parent = ir.owner(block)?;
            if region == own_region {
                let taken = |next: &&Block| at != op || successor.is_none_or(|successor| successor == **next);
                let next = ir
                    .successors(ir.terminator(block))
                    .iter()
                    .filter(taken)
                    .find(|next| lifetime.live_in.contains(next))?;
                return within(order.block_span(*next).start..usize::MAX)
                    .chain(within(0..usize::MAX))
                    .next()
                    .map(|read| read.op);
            }
            let span = order.span(parent);
            let read = if order.cfgs.contains_key(&region) || repeats(ir, parent, region) {
                within(span.start + 1..span.end).next()
            } else {
                let own = order.block_span(block);
                let elsewhere = within(span.start + 1..own.start).chain(within(own.end..span.end));
                self.read_in_other_region(at, elsewhere)
            };
            if let Some(read) = read {
                return Some(read.op);
            }
            (at, from) = (parent, span.end);
            if parent == order.ops[0] {
                return None;
            }
        }
    }

    /// The first of `reads`, which are in the other regions of the op around `op`, that one run may reach as well.
    fn read_in_other_region(&self, op: Op, reads: impl Iterator<Item = Use>) -> Option<Use> {
        for read in reads {
            if !self.ir.in_mutually_exclusive_regions(op, read.op) {
                return Some(read);
            }
            // Nothing follows a case of a switch, so the other cases need not be asked one by one.
            if is_in_final_region(self.ir, op) {
                break;
            }
        }
        None
    }
}

/// Whether the op around `op` ends once the region of `op` has run.
fn is_in_final_region(ir: &Ir, op: Op) -> bool {
    let parent = ir.parent_op(op).expect("the op is in a region");
    let own = ir.regions(parent).iter().position(|&region| Some(region) == ir.parent_region(op));
    let from = Point::Region(own.expect("the parent holds the op"));
    ir.def(parent).region_branch.is_some_and(|edges| (edges.successors)(ir, parent, from) == [Point::Parent])
}
