//! The two control-flow interfaces: branches between blocks, and branches between regions.

use std::ops::Range;

use crate::{Attr, Builder, Ir, Op, Type, Value, traits};

/// How the arguments of one successor of a terminator get their values: first those that the
/// terminator produces, then the operands that it forwards.
#[derive(Clone, Debug)]
pub struct SuccessorOperands {
    op: Op,
    /// The types of the leading arguments that the terminator defines itself, such as the error of
    /// `eh.invoke`. A pass may neither remove nor replace them.
    pub produced: Vec<Type>,
    group: usize,
    /// If several successors share the group: the attribute with their sizes, and this one's entry.
    part: Option<(&'static str, usize)>,
}

impl SuccessorOperands {
    /// Forwards the whole operand group number `group`.
    pub fn forwarding(op: Op, group: usize) -> Self {
        Self { op, produced: Vec::new(), group, part: None }
    }

    /// Forwards the part of a group that entry number `entry` of the attribute `sizes` measures.
    pub fn forwarding_part(op: Op, group: usize, sizes: &'static str, entry: usize) -> Self {
        Self { part: Some((sizes, entry)), ..Self::forwarding(op, group) }
    }

    pub fn after_producing(self, produced: &[Type]) -> Self {
        Self { produced: produced.to_vec(), ..self }
    }

    /// Where the forwarded operands are among the op's.
    pub fn range(&self, ir: &Ir) -> Range<usize> {
        let group = ir.operand_range(self.op, self.group);
        let Some((name, entry)) = self.part else { return group };
        let sizes = ir.attr(self.op, name).map_or(&[][..], Attr::ints);
        let start = group.start + sizes[..entry].iter().sum::<i64>() as usize;
        start..start + sizes[entry] as usize
    }

    pub fn forwarded<'ir>(&self, ir: &'ir Ir) -> &'ir [Value] {
        &ir.operands(self.op)[self.range(ir)]
    }

    /// The value passed for argument number `argument`; `None` if it is produced.
    pub fn get(&self, ir: &Ir, argument: usize) -> Option<Value> {
        self.forwarded(ir).get(argument.checked_sub(self.produced.len())?).copied()
    }

    /// Passes `value` for argument number `argument`.
    pub fn set(&self, ir: &mut Ir, argument: usize, value: Value) {
        ir.set_operand(self.op, self.range(ir).start + self.forwarded_position(argument), value);
    }

    pub fn append(&self, ir: &mut Ir, values: &[Value]) {
        let joined = [self.forwarded(ir), values].concat();
        self.assign(ir, &joined);
    }

    /// Erases the operands that are passed for these `arguments`, whose numbers ascend.
    pub fn erase(&self, ir: &mut Ir, arguments: &[usize]) {
        let mut erased = arguments.iter().map(|&argument| self.forwarded_position(argument)).peekable();
        let mut kept = Vec::new();
        for (position, &value) in self.forwarded(ir).iter().enumerate() {
            if erased.next_if_eq(&position).is_none() {
                kept.push(value);
            }
        }
        assert!(erased.next().is_none(), "the arguments exist, and ascend");
        self.assign(ir, &kept);
    }

    /// Replaces all the forwarded operands.
    pub fn assign(&self, ir: &mut Ir, values: &[Value]) {
        let (group, own, operands) = (ir.operand_range(self.op, self.group), self.range(ir), ir.operands(self.op));
        let joined = [&operands[group.start..own.start], values, &operands[own.end..group.end]].concat();
        ir.set_operand_group(self.op, self.group, &joined);
        if let Some((sizes, entry)) = self.part {
            ir.set_size_entry(self.op, sizes, entry, values.len());
        }
    }

    fn forwarded_position(&self, argument: usize) -> usize {
        argument.checked_sub(self.produced.len()).expect("a produced argument has no operand")
    }
}

/// Where control is, for a region-branch op: in one of its regions, or outside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Point {
    Parent,
    Region(usize),
}

/// What picks among the successors of a point.
#[derive(Clone, Debug)]
pub enum Selector {
    /// There is one successor.
    Always,
    /// The first successor if this `i1` is true, else the second.
    Condition(Value),
    /// Successor `i + 1` if the integer or index equals case `i`, else the first.
    Switch(Value, Vec<i64>),
}

/// How control leaves a point, in values that were just built.
pub struct Choice {
    pub selector: Selector,
    /// For each successor, the values of the arguments that the op produces; may be left short.
    pub produced: Vec<Vec<Value>>,
}

/// The region-branch interface: how control and values move between an op and its regions.
pub struct RegionBranch {
    /// The points that may follow `from`. From the parent, `Parent` means that no region runs.
    pub successors: fn(&Ir, Op, from: Point) -> Vec<Point>,
    /// Which of the op's operands are passed to a successor of the parent.
    pub entry_operands: fn(&Ir, Op, to: Point) -> Range<usize>,
    /// How many leading arguments of the region, or results of the op, the op produces itself.
    pub produced: fn(&Ir, Op, to: Point) -> usize,
    /// Builds what decides among the `successors` of `from`, just before `source`, which is the op or
    /// a terminator of the region. An op without it cannot be flattened to blocks.
    pub choose: Option<ChooseFn>,
}

type ChooseFn = fn(&mut Builder<'_>, op: Op, from: Point, source: Op) -> Choice;

/// One way for control to move: `source` passes its `operands` to the `inputs` at `to`.
#[derive(Clone, Debug)]
pub struct RegionEdge {
    pub from: Point,
    pub to: Point,
    /// The op itself, or a terminator.
    pub source: Op,
    pub operands: Range<usize>,
    /// The arguments or results that receive the operands; the produced ones are left out.
    pub inputs: Vec<Value>,
}

impl Ir {
    /// `None` if `op` lacks the branch interface.
    pub fn successor_operands(&self, op: Op, successor: usize) -> Option<SuccessorOperands> {
        self.def(op).branch.map(|branch| branch(self, op, successor))
    }

    /// The operands that a terminator passes to `to`; `None` if it does not leave its region.
    pub fn passed_operands(&self, terminator: Op, to: Point) -> Option<Range<usize>> {
        match self.def(terminator).passes {
            Some(passes) => Some(passes(self, terminator, to)),
            None => self.has_trait(terminator, traits::RETURN_LIKE).then(|| 0..self.operands(terminator).len()),
        }
    }

    /// The entry arguments of a region of `op`, or its results.
    pub fn point_values(&self, op: Op, point: Point) -> &[Value] {
        match point {
            Point::Parent => self.results(op),
            Point::Region(region) => self.entry(self.region(op, region)).map_or(&[], |block| self.args(block)),
        }
    }

    /// Every edge of a region-branch op; none for any other op.
    pub fn region_edges(&self, op: Op) -> Vec<RegionEdge> {
        let Some(interface) = self.def(op).region_branch else { return Vec::new() };
        let edge = |from, to, source, operands| {
            let inputs = self.point_values(op, to).iter().copied().skip((interface.produced)(self, op, to)).collect();
            RegionEdge { from, to, source, operands, inputs }
        };
        let entries = (interface.successors)(self, op, Point::Parent).into_iter();
        let mut edges: Vec<RegionEdge> =
            entries.map(|to| edge(Point::Parent, to, op, (interface.entry_operands)(self, op, to))).collect();
        for (index, &region) in self.regions(op).iter().enumerate() {
            let from = Point::Region(index);
            for terminator in self.blocks(region).filter_map(|block| self.last_op(block)) {
                for to in (interface.successors)(self, op, from) {
                    edges.extend(
                        self.passed_operands(terminator, to).map(|operands| edge(from, to, terminator, operands)),
                    );
                }
            }
        }
        edges
    }

    /// Whether, in one run of `op`, region `to` can run after region `from`. True if `op` does not say.
    pub fn region_reaches(&self, op: Op, from: usize, to: usize) -> bool {
        let Some(interface) = self.def(op).region_branch else { return true };
        let (mut seen, mut pending) = (Vec::new(), vec![from]);
        while let Some(region) = pending.pop() {
            for next in (interface.successors)(self, op, Point::Region(region)) {
                if let Point::Region(next) = next
                    && !seen.contains(&next)
                {
                    seen.push(next);
                    pending.push(next);
                }
            }
        }
        seen.contains(&to)
    }

    /// Whether one run of `op` can run this region more than once.
    pub fn region_repeats(&self, op: Op, region: usize) -> bool {
        self.region_reaches(op, region, region)
    }

    /// Whether `a` and `b` sit in regions of one op of which a single run enters at most one.
    pub fn in_mutually_exclusive_regions(&self, a: Op, b: Op) -> bool {
        let Some(common) = self.ancestors(a).find(|&outer| self.contains(outer, b)) else { return false };
        let holder = |op| self.regions(common).iter().position(|&region| self.ancestor_in_region(op, region).is_some());
        holder(a)
            .zip(holder(b))
            .is_some_and(|(a, b)| a != b && !self.region_reaches(common, a, b) && !self.region_reaches(common, b, a))
    }
}
