//! Turns ops with regions into blocks and branches, through the region-branch interface alone.
//!
//! ```text
//! %r = scf.if %c { yield %a } else { yield %b }   =>   cf.cond_br %c, ^then, ^else
//!                                                      ^then: cf.br ^after(%a)
//!                                                      ^else: cf.br ^after(%b)
//!                                                      ^after(%r):
//! ```
//!
//! The op's regions join the enclosing one, and its results become the arguments of a block that holds
//! the ops after it. Each way out of the op or of a region becomes the branch that `choose` describes.

use mlirc_dialects::internal::HOT;
use mlirc_dialects::{Build, cf};
use mlirc_ir::{Attr, Block, Builder, InsertPoint, Ir, Op, Point, Result, Selector, Type, Value, traits};
use mlirc_transform::conversion::{Conversion, Failure, Outcome, Rewriter};

const TRIPS_OF_A_HOT_LOOP: i64 = 2000;

pub fn flatten_regions(ir: &mut Ir, root: Op) -> Result {
    let is_flat = |ir: &Ir, op| ir.regions(op).is_empty() || ir.has_trait(op, traits::ISOLATED);
    Conversion::new(&is_flat, &[&flatten]).last_to_first().run(ir, root)
}

fn flatten(rewriter: &mut Rewriter<'_>, op: Op) -> Outcome {
    let interface = rewriter.def(op).region_branch.ok_or(Failure::GaveUp)?;
    let choose = interface.choose.ok_or(Failure::GaveUp)?;
    let outer = rewriter.parent_region(op).ok_or(Failure::GaveUp)?;
    let regions = rewriter.regions(op).to_vec();
    let after = rewriter.split_block_after(op);
    let results: Vec<Value> = rewriter.result_types(op).into_iter().map(|ty| rewriter.add_arg(after, ty)).collect();

    let mut exits = vec![(Point::Parent, op)];
    for (index, &region) in regions.iter().enumerate() {
        let ends = rewriter.blocks(region).map(|block| rewriter.terminator(block));
        let leaving = ends.filter(|&end| rewriter.passed_operands(end, Point::Parent).is_some());
        exits.extend(leaving.map(|end| (Point::Region(index), end)));
    }
    for (from, source) in exits {
        rewriter.point = InsertPoint::Before(source);
        let choice = choose(rewriter, op, from, source);
        let edge = |(number, to): (usize, Point)| {
            let passed = if source == op {
                (interface.entry_operands)(rewriter, op, to)
            } else {
                rewriter.passed_operands(source, to).expect("the terminator leaves its region")
            };
            let block = if let Point::Region(index) = to { rewriter.entry(regions[index]) } else { None };
            let produced = choice.produced.get(number).map_or(&[][..], Vec::as_slice);
            (block.unwrap_or(after), [produced, &rewriter.operands(source)[passed]].concat())
        };
        let points = (interface.successors)(rewriter, op, from);
        let edges: Vec<_> = points.iter().copied().enumerate().map(edge).collect();
        branch(rewriter, choice.selector, &edges);
        if HOT.is_on(rewriter, op)
            && let Some(test) = rewriter.prev(source).and_then(|last| cf::CondBr::of(rewriter, last))
        {
            let weights: Vec<i64> =
                points.iter().map(|&to| if to == Point::Parent { 1 } else { TRIPS_OF_A_HOT_LOOP }).collect();
            rewriter.set_attr(test.0, "branch_weights", Attr::i32s(&weights));
        }
        if source != op {
            rewriter.erase_op(source);
        }
    }
    for region in regions {
        rewriter.move_blocks(region, outer, Some(after));
    }
    rewriter.replace(op, &results);
    Ok(())
}

fn branch(builder: &mut Builder<'_>, selector: Selector, edges: &[(Block, Vec<Value>)]) {
    let edge = |number: usize| (edges[number].0, &edges[number].1[..]);
    match selector {
        Selector::Always => builder.br(edge(0).0, edge(0).1),
        Selector::Condition(condition) => builder.cond_br(condition, edge(0), edge(1)),
        Selector::Switch(flag, cases) => {
            let flag = if builder.ty(flag).is_index() { builder.convert(flag, Type::i64(), true) } else { flag };
            let cases: Vec<Attr> = cases.into_iter().map(|case| Attr::int(case, builder.ty(flag))).collect();
            let sizes: Vec<i64> = edges[1..].iter().map(|edge| edge.1.len() as i64).collect();
            let operands: Vec<Value> = edges[1..].iter().flat_map(|edge| edge.1.clone()).collect();
            let values = cf::Switch::case_attr(builder.ty(flag), &cases);
            let parts = cf::Switch::parts(flag, edge(0).1, &operands, values, Attr::i32s(&sizes));
            builder.insert(cf::Switch::def(), parts.successors(&edges.iter().map(|edge| edge.0).collect::<Vec<_>>()));
        }
    }
}
