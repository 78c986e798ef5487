//! Imports StableHLO into `linalg`, `tensor` and `scf`.
//!
//! ```text
//! %c = stablehlo.maximum %a, %b : tensor<8xui32>   =>   %c = linalg.generic ins(%a, %b) { arith.maxui } : tensor<8xi32>
//! ```
//!
//! First tuples are flattened and integers lose their sign. Then each op is replaced in source order, after the ops in
//! its regions. An op on tensors of one element becomes scalar arithmetic at once, so an imported reducer or comparator
//! is plain `arith` between `tensor.extract` and `tensor.from_elements`, which [`build::apply`] copies to where it runs.

mod algebra;
mod build;
mod checks;
mod chlo;
mod control;
mod elementwise;
mod indexing;
mod layout;
mod normalization;
mod products;
mod random;
mod reductions;
mod signless;
mod simplify;
mod sorting;
mod tuples;
mod windows;

use mlirc_dialects::chlo::Chlo;
use mlirc_dialects::stablehlo::check::Check;
use mlirc_dialects::stablehlo::sdy::Sdy;
use mlirc_dialects::stablehlo::{CustomCall, Stablehlo};
use mlirc_dialects::tensor::TensorBuild;
use mlirc_ir::{Attr, Builder, FxHashMap, Ir, Op, Result, Symbols, Type, Value, printable, traits};
use mlirc_transform::Context;
use mlirc_transform::simplify::dce;

/// An op that is being imported. Its operands and results are signless by now.
pub(super) struct Source {
    pub op: Op,
    pub operands: Vec<Value>,
    /// The element types as the source wrote them, which tell `ui32` from `i32`.
    pub operand_elements: Vec<Type>,
    pub result_elements: Vec<Type>,
}

impl Source {
    /// The signless type of the first result.
    fn ty(&self, ir: &Ir) -> Type {
        ir.ty(ir.result(self.op))
    }

    /// A custom call with dynamic results may take their shapes as operands. Each target works those out for itself.
    fn without_result_shapes(&self, ir: &Ir) -> Result<Source> {
        let shapes = ir.attr(self.op, "indices_of_shape_operands").map_or(Some(Vec::new()), Attr::to_ints);
        let shapes = shapes.ok_or_else(|| ir.error(self.op, "needs integers in 'indices_of_shape_operands'"))?;
        let kept = (0..self.operands.len()).filter(|&at| !shapes.contains(&(at as i64)));
        let (operands, operand_elements) = kept.map(|at| (self.operands[at], self.operand_elements[at])).unzip();
        Ok(Source { op: self.op, operands, operand_elements, result_elements: self.result_elements.clone() })
    }
}

fn is_hlo(ir: &Ir, op: Op) -> bool {
    matches!(ir.def(op).dialect(), "stablehlo" | "chlo" | "check" | "sdy")
}

pub fn import_stablehlo(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    if !ir.walk(root).into_iter().any(|op| is_hlo(ir, op)) {
        return Ok(());
    }
    tuples::flatten(ir, root)?;
    if context.options.opt_level > 0 {
        simplify::simplify(ir, root);
    }
    let written = signless::make_signless(ir, root);
    let may_reorder_sums = super::scans::may_reorder_sums(context);
    let word = Type::int(mlirc_analysis::layout::index_bits(ir, root, context.target));
    Importer { written, symbols: Symbols::new(ir, root), may_reorder_sums, word }.import_regions(ir, root)?;
    dce(ir, root);
    Ok(())
}

struct Importer {
    /// The element types of each op's operands and results, with their signs.
    written: FxHashMap<Op, (Vec<Type>, Vec<Type>)>,
    symbols: Symbols,
    /// An integer as wide as `index`, which the target can update atomically.
    word: Type,
    may_reorder_sums: bool,
}

impl Importer {
    fn import_regions(&mut self, ir: &mut Ir, parent: Op) -> Result {
        let blocks = ir.regions(parent).iter().flat_map(|&region| ir.blocks(region));
        for op in blocks.flat_map(|block| ir.ops(block)).collect::<Vec<_>>() {
            self.import_regions(ir, op)?;
            let Some((operand_elements, result_elements)) = self.written.remove(&op) else { continue };
            if ir.has_trait(op, traits::TERMINATOR) {
                continue;
            }
            let source = Source { op, operands: ir.operands(op).to_vec(), operand_elements, result_elements };
            let mut builder = Builder::before(ir, op);
            let values = self.import(&mut builder, &source)?;
            let values = build::cast_all(&mut builder, &values, op)?;
            ir.replace_op(op, &values);
        }
        Ok(())
    }

    /// What replaces the results, up to a `tensor.cast`.
    fn import(&mut self, builder: &mut Builder<'_>, source: &Source) -> Result<Vec<Value>> {
        let op = source.op;
        if builder.has_trait(op, traits::PURE)
            && builder.results(op).len() == 1
            && source.ty(builder).element_count() == Some(0)
        {
            let sizes = build::static_sizes(source.ty(builder).shape());
            return Ok(vec![builder.tensor_empty(&sizes, source.ty(builder).element())]);
        }
        match Stablehlo::of(builder, op) {
            Some(Stablehlo::CustomCall) => self.custom_call(builder, &source.without_result_shapes(builder)?),
            Some(kind) => self.stablehlo(builder, source, kind),
            None if let Some(kind) = Chlo::of(builder, op) => chlo::import(builder, source, kind),
            None if let Some(kind) = Check::of(builder, op) => checks::check_op(builder, source, kind),
            None if Sdy::of(builder, op).is_some() => Ok(source.operands[..builder.results(op).len()].to_vec()),
            None => Err(builder.error(op, "is not supported")),
        }
    }

    fn stablehlo(&mut self, builder: &mut Builder<'_>, source: &Source, kind: Stablehlo) -> Result<Vec<Value>> {
        use Stablehlo::*;
        Ok(match kind {
            _ if elementwise::is_elementwise(kind) => vec![elementwise::import(builder, source, kind)],
            BitcastConvert => vec![elementwise::bitcast(builder, source)],
            Map => vec![elementwise::map_region(builder, source)],
            Constant | ReplicaId | PartitionId => vec![layout::constant(builder, source)],
            Iota | DynamicIota => vec![layout::iota(builder, source)],
            Broadcast | BroadcastInDim | DynamicBroadcastInDim => vec![layout::broadcast(builder, source)],
            Reshape | DynamicReshape => vec![layout::reshape_op(builder, source)],
            Transpose => vec![layout::transpose_op(builder, source)],
            Reverse => vec![layout::reverse_op(builder, source)],
            Concatenate => vec![layout::concatenate(builder, source)],
            Pad | DynamicPad => vec![layout::pad_op(builder, source)],
            GetDimensionSize => vec![layout::dimension_size(builder, source)],
            Slice | RealDynamicSlice | SetDimensionSize => vec![layout::slice(builder, source)],
            DynamicSlice | DynamicUpdateSlice => vec![indexing::clamped_slice(builder, source)],
            Gather | DynamicGather => vec![indexing::gather(builder, source)],
            TorchIndexSelect => vec![indexing::index_select(builder, source)],
            Scatter => indexing::scatter(builder, source),
            Reduce => reductions::reduce(builder, source),
            ReduceWindow => windows::reduce_window(builder, source, self.may_reorder_sums),
            SelectAndScatter => vec![windows::select_and_scatter(builder, source)],
            Dot | DotGeneral | Einsum | UnaryEinsum => vec![products::contraction(builder, source)],
            Convolution | DynamicConv => vec![products::convolution(builder, source)],
            BatchNormInference | BatchNormTraining | BatchNormGrad => normalization::batch_norm(builder, source, kind),
            Rng => vec![random::rng(builder, source, self.word, &mut self.symbols)],
            RngBitGenerator => random::bit_generator(builder, source),
            If | Case => control::branch(builder, source)?,
            While => control::while_loop(builder, source)?,
            Sort => sorting::sort(builder, source),
            Fft => algebra::fft(builder, source)?,
            Cholesky => algebra::cholesky(builder, source)?,
            TriangularSolve => algebra::triangular_solve(builder, source)?,
            Composite if let Some(values) = chlo::import_by_name(builder, source, ["name", "composite_attributes"]) => {
                values
            }
            Composite => control::composite(builder, source),
            OptimizationBarrier => source.operands.clone(),
            _ => return Err(builder.error(source.op, "is not supported")),
        })
    }

    fn custom_call(&mut self, builder: &mut Builder<'_>, source: &Source) -> Result<Vec<Value>> {
        let target = CustomCall(source.op).call_target_name(builder).as_str().expect("the target is a string");
        match target {
            "Sharding" | "LayoutConstraint" | "annotate_device_placement" => Ok(source.operands.clone()),
            "shape_assertion" => checks::shape_assertion(builder, source),
            "check.expect_eq" | "check.expect_almost_eq" | "check.expect_close" => {
                checks::check_call(builder, source, target)
            }
            "stablehlo.dynamic_reduce_window" => {
                windows::dynamic_reduce_window(builder, source, &self.symbols, self.may_reorder_sums)
            }
            "stablehlo.dynamic_rng_bit_generator" => random::dynamic_bit_generator(builder, source),
            "stablehlo.dynamic_top_k" => sorting::dynamic_top_k(builder, source),
            "ApproxTopK" | "stablehlo.dynamic_approx_top_k" => {
                sorting::approximate_top_k(builder, source, &self.symbols)
            }
            _ if let Some(values) = algebra::lapack_call(builder, source, target) => values,
            _ if let Some(values) = chlo::import_by_name(builder, source, ["call_target_name", "mhlo.attributes"]) => {
                Ok(values)
            }
            _ if target.contains("python") && target.ends_with("callback") => Err(builder
                .error(source.op, format!("calls @{}, which needs Python at run time", printable(target)))
                .help("remove jax.debug.print, pure_callback and io_callback from the function")),
            _ => Err(builder.error(source.op, format!("calls @{}, which mlirc does not support", printable(target)))),
        }
    }
}
