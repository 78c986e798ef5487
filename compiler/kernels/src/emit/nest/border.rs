//! Inputs that are read through a `tensor.pad`: outside the source, a load gives the padding and touches no memory.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::scf::ScfBuild;
use mlirc_ir::{Builder, Ir, Value};
use mlirc_transform::index::ceil_div_value;

use super::{Access, Nest};

#[derive(Clone)]
pub(crate) struct Border {
    pub padding: Value,
    pub bounds: Vec<Bound>,
}

/// An index into one dimension of the source, which has an element only from 0 to before `size`.
#[derive(Clone)]
pub(crate) struct Bound {
    pub index: Access,
    size: Value,
    /// The widths of the padding before and after, if they are constants.
    widths: Option<[i64; 2]>,
    /// How far at most the current index lies before the start and past the end, if that is known.
    overhang: Option<[i64; 2]>,
}

impl Bound {
    pub fn new(index: Access, size: Value, widths: Option<[i64; 2]>) -> Bound {
        Bound { index, size, widths, overhang: None }
    }

    pub(super) fn advance(&mut self, builder: &mut Builder<'_>, dim: usize, steps: Value) {
        if self.index.varies(builder, dim) {
            let distance =
                builder.constant_int(steps).zip(self.index.stride(builder, dim)).map(|(steps, stride)| steps * stride);
            self.overhang =
                self.overhang.zip(distance).map(|([before, after], distance)| [before - distance, after + distance]);
            self.index.advance(builder, dim, steps);
        }
    }

    /// An `i1` that says whether the current iteration is inside the source. `None` if it surely is.
    pub(super) fn holds(&self, builder: &mut Builder<'_>) -> Option<Value> {
        let is_sure = self.overhang.is_some_and(|[before, after]| before <= 0 && after <= 0);
        (!is_sure).then(|| builder.cmpi(IntPredicate::Ult, self.index.offset, self.size))
    }

    /// The first step of a loop at which it holds, and the first after that at which it does not.
    pub(super) fn steps_inside(&self, builder: &mut Builder<'_>, dim: usize) -> (Value, Value) {
        let stride = self.index.stride(builder, dim).expect("an index moves by a constant along vectors");
        let [zero, one, pace] = [0, 1, stride.abs()].map(|value| builder.index(value));
        let mut start = self.index.offset;
        if stride < 0 {
            let last = builder.subi(self.size, one);
            start = builder.subi(last, start);
        }
        let [first, end] = [zero, self.size].map(|edge| {
            let distance = builder.subi(edge, start);
            let distance = builder.maxsi(distance, zero);
            ceil_div_value(builder, distance, pace)
        });
        (first, end)
    }

    /// The least and the most that loops of these lengths add to the index.
    fn reach(&self, builder: &mut Builder<'_>, extents: &[(usize, Value)]) -> [Value; 2] {
        let zero = builder.index(0);
        let one = builder.index(1);
        let mut lowest = zero;
        let mut highest = zero;
        for &(dim, extent) in extents {
            if self.index.varies(builder, dim) {
                let steps = builder.subi(extent, one);
                let reach = builder.muli(steps, self.index.strides[dim]);
                let down = builder.minsi(reach, zero);
                let up = builder.maxsi(reach, zero);
                (lowest, highest) = (builder.addi(lowest, down), builder.addi(highest, up));
            }
        }
        [lowest, highest]
    }

    /// How near that reach comes to an edge; negative if it crosses one.
    fn clearance(&self, builder: &mut Builder<'_>, reach: [Value; 2]) -> Value {
        let [lowest, highest] = reach.map(|distance| builder.addi(self.index.offset, distance));
        let one = builder.index(1);
        let last = builder.subi(self.size, one);
        let above = builder.subi(last, highest);
        builder.minsi(lowest, above)
    }

    /// All that is reached lies in the padded tensor, so only the ends of a wide window need a test.
    fn limit_overhang(&mut self, ir: &Ir, [down, up]: [Value; 2]) {
        let known = self.widths.zip(ir.constant_int(down).zip(ir.constant_int(up)));
        self.overhang = known.map(|([before, after], (down, up))| [before + down, after - up]);
    }
}

impl Nest {
    pub fn has_border(&self) -> bool {
        self.inputs.iter().any(|input| input.access.border.is_some())
    }

    /// Whether a loop leads towards a border.
    pub(super) fn crosses_border(&self, ir: &Ir, dim: usize) -> bool {
        self.accesses().flat_map(Access::bounds).any(|bound| bound.index.varies(ir, dim))
    }

    /// Calls `body` in two branches: with plain loads, where the reductions and the loops `side_by_side` stay inside, and
    /// as it is. Those loops come with the number of their iterations that `body` runs.
    pub(super) fn version_on_border(
        &self,
        builder: &mut Builder<'_>,
        side_by_side: &[(usize, Value)],
        body: &dyn Fn(&mut Builder<'_>, &Nest),
    ) {
        let summed = self.dims(builder, true).into_iter().map(|dim| (dim, self.extents[dim]));
        let extents: Vec<_> = summed.chain(side_by_side.iter().copied()).collect();
        let mut edge = self.clone();
        for bound in edge.inputs.iter_mut().flat_map(|input| input.access.bounds_mut()) {
            let reach = bound.reach(builder, &extents);
            bound.limit_overhang(builder, reach);
        }
        let mut inner = edge.clone();
        let mut least = None;
        for access in inner.inputs.iter_mut().map(|input| &mut input.access) {
            let Some(border) = &mut access.border else { continue };
            border.bounds.retain(|bound| {
                let reach = bound.reach(builder, &extents);
                let clearance = bound.clearance(builder, reach);
                let known = builder.constant_int(clearance);
                if known.is_none() {
                    least = Some(least.map_or(clearance, |least| builder.minsi(least, clearance)));
                }
                known.is_some_and(|clearance| clearance < 0)
            });
            access.border.take_if(|border| border.bounds.is_empty());
        }
        let Some(least) = least else { return body(builder, &inner) };
        let zero = builder.index(0);
        let is_inside = builder.cmpi(IntPredicate::Sge, least, zero);
        let run = |builder: &mut Builder<'_>, nest| {
            body(builder, nest);
            Vec::new()
        };
        builder.if_else(is_inside, |builder| run(builder, &inner), |builder| run(builder, &edge));
    }
}
