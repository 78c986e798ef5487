//! Which operands flow into which block arguments and results, as the two control-flow interfaces say.

use mlirc_ir::{FxHashMap, FxHashSet, Ir, Op, Point, Use, Value, traits};

#[derive(Default)]
pub struct Flows {
    /// Each value that receives operands, in source order.
    pub inputs: Vec<Value>,
    pub sources: FxHashMap<Value, Vec<Use>>,
    /// Inputs that are also given values in ways that the interfaces do not show as plain forwarding.
    pub opaque: FxHashSet<Value>,
}

impl Flows {
    pub fn new(ir: &Ir, ops: &[Op]) -> Flows {
        let mut flows = Flows::default();
        for &op in ops {
            for (edge, &block) in ir.successors(op).iter().enumerate() {
                let Some(passed) = ir.successor_operands(op, edge) else {
                    flows.opaque.extend(ir.args(block));
                    continue;
                };
                let (produced, forwarded) = ir.args(block).split_at(passed.produced.len());
                flows.opaque.extend(produced);
                flows.connect(ir, op, passed.range(ir), forwarded);
            }
            for edge in ir.region_edges(op) {
                // What leaves a parallel region is combined with what the other iterations yield.
                if ir.has_trait(op, traits::PARALLEL) && (edge.to == Point::Parent || edge.from != Point::Parent) {
                    flows.opaque.extend(&edge.inputs);
                }
                flows.connect(ir, edge.source, edge.operands, &edge.inputs);
            }
        }
        flows
    }

    fn connect(&mut self, ir: &Ir, op: Op, operands: std::ops::Range<usize>, inputs: &[Value]) {
        for (index, &input) in operands.zip(inputs) {
            let sources = self.sources.entry(input).or_default();
            if sources.is_empty() {
                self.inputs.push(input);
            }
            sources.push(Use { op, index: index as u32 });
            if ir.ty(ir.operand(op, index)) != ir.ty(input) {
                self.opaque.insert(input);
            }
        }
    }

    /// The inputs that each forwarded operand reaches.
    pub fn targets(&self) -> FxHashMap<Use, Vec<Value>> {
        let mut targets: FxHashMap<Use, Vec<Value>> = FxHashMap::default();
        for input in &self.inputs {
            self.sources[input].iter().for_each(|&slot| targets.entry(slot).or_default().push(*input));
        }
        targets
    }
}
