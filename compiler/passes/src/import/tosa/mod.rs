//! Turns TOSA into `linalg.generic`, `tensor` and `scf`.
//!
//! ```text
//! %s = tosa.conv2d %x, %w, %b, ...        %s = generic ins(pad(%x), %w) outs(broadcast(%b)) { s += x * w }
//! %y = tosa.rescale %s, ...          =>   %y = generic ins(%s, %multipliers, %shifts) { ... }
//! ```
//!
//! Each op becomes generics of its own, which fusion then joins. Integers follow the specification bit for bit. Shapes
//! are inferred on the way, so a result whose type says less than its operands do loses nothing.

mod control;
mod convolution;
mod elementwise;
mod fft;
mod layout;
mod pooling;
mod reduce;
mod rescale;
mod resize;
mod sizes;
mod tensors;

use mlirc_analysis::sizes::Sizes;
use mlirc_dialects::Build;
use mlirc_dialects::tensor::TensorBuild;
use mlirc_dialects::tosa::{self, Tosa};
use mlirc_ir::{
    Attr, Builder, DYNAMIC, FxHashMap, Ir, Mixed, Op, Result, Symbols, Target, Type, Value, builtin, check,
};
use mlirc_transform::sizes::SizeValues;
use mlirc_transform::{Checks, Context};

pub fn lower_tosa(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    let mut ops = ir.walk(root);
    ops.retain(|&op| Tosa::of(ir, op).is_some());
    if ops.is_empty() {
        return Ok(());
    }
    control::lower_variables(ir, &ops, &Symbols::new(ir, root));
    let mut known = Known::default();
    for &op in &ops {
        if !ir.is_erased(op) {
            let has_checks = context.options.checks != Checks::None;
            let builder = Builder::before(ir, op);
            Import { builder, op, inputs: Vec::new(), known: &mut known, target: context.target, has_checks }.run()?;
        }
    }
    // Only the ops on shapes are left.
    for &op in known.shape_ops.iter().rev() {
        check!(ir, op, !ir.is_used(ir.result(op)), "gives a shape, which only ops of the tosa dialect may use");
        ir.erase(op);
    }
    for op in known.conversions.into_iter().rev() {
        if !ir.is_used(ir.result(op)) {
            ir.erase(op);
        }
    }
    Ok(())
}

/// What the ops so far have shown.
#[derive(Default)]
struct Known {
    shapes: FxHashMap<Value, Vec<Mixed>>,
    shape_ops: Vec<Op>,
    /// For each result that was cast to its declared type, the signless tensor with the most static sizes.
    refined: FxHashMap<Value, Value>,
    /// The ops that made those casts.
    conversions: Vec<Op>,
    sizes: Sizes,
    size_values: SizeValues,
}

/// The import of one op.
struct Import<'a> {
    builder: Builder<'a>,
    op: Op,
    /// Its operands, ranked and signless.
    inputs: Vec<Value>,
    known: &'a mut Known,
    target: &'a Target,
    has_checks: bool,
}

impl Import<'_> {
    fn run(mut self) -> Result {
        use Tosa::*;
        let op = self.op;
        let kind = Tosa::of(&self.builder, op).expect("an op of the dialect");
        match kind {
            Custom => {
                let name = tosa::Custom(op).operator_name(&self.builder);
                return Err(self.builder.error(op, format!("runs the operator {name}, which TOSA does not define")));
            }
            If => self.cond_if(),
            While => self.while_loop(),
            _ => return self.computation(kind),
        }
        Ok(())
    }

    fn computation(&mut self, kind: Tosa) -> Result {
        use Tosa::*;
        let op = self.op;
        self.refine_operands()?;
        let results = match kind {
            _ if tosa::shape_length(self.builder.ty(self.builder.results(op)[0])).is_some() => {
                return self.shape_op(kind);
            }
            Fft2d | Rfft2d => self.fft(kind),
            Const => vec![self.constant()],
            Conv2d | Conv3d | DepthwiseConv2d | TransposeConv2d => vec![self.convolution(kind)],
            MatMul => vec![self.matmul()],
            AvgPool2d => vec![self.average_pool()],
            MaxPool2d => vec![self.max_pool()],
            ArgMax => vec![self.argmax()],
            ReduceAll | ReduceAny | ReduceMax | ReduceMin | ReduceProduct | ReduceSum => vec![self.reduce(kind)],
            Rescale => vec![self.rescale()],
            ApplyScale => vec![self.apply_scale()],
            Resize => vec![self.resize()],
            Identity => vec![self.inputs[0]],
            Concat => vec![self.concat()?],
            Pad => vec![self.pad()],
            Reshape => vec![self.reshape()],
            Reverse => vec![self.reversed(self.inputs[0], &[tosa::axis(&self.builder, op)])],
            Slice => vec![self.slice()],
            Tile => vec![self.tile()?],
            Transpose => vec![self.transpose()],
            Gather => vec![self.gather()],
            Scatter => vec![self.scatter()],
            _ => vec![self.elementwise(kind)],
        };
        let declared = results.into_iter().zip(self.builder.result_types(op));
        let results: Vec<Value> = declared.map(|(value, ty)| self.as_declared(value, ty)).collect();
        self.builder.replace_op(op, &results);
        Ok(())
    }

    /// Gives the op the most static operands that are known, and checks it again with those.
    fn refine_operands(&mut self) -> Result {
        let op = self.op;
        for (at, operand) in self.builder.operands(op).to_vec().into_iter().enumerate() {
            let ty = self.builder.ty(operand);
            if tosa::shape_length(ty).is_some() {
                let is_known = self.known.shapes.contains_key(&operand);
                check!(self.builder, op, is_known, "operand #{at} must come from an earlier op of the tosa dialect");
                self.inputs.push(operand);
                continue;
            }
            let refined = self.known.refined.get(&operand).copied().unwrap_or(operand);
            check!(self.builder, op, !self.builder.ty(refined).is_unranked(), "operand #{at} needs a known rank");
            let input = self.with_signedness(refined, signless(ty.element()));
            self.inputs.push(input);
            if self.builder.ty(input).shape() != ty.shape() || ty.is_unranked() {
                let typed = self.with_signedness(input, ty.element());
                self.builder.set_operand(op, at, typed);
            }
        }
        self.builder.def(op).verify.map_or(Ok(()), |verify| verify(&self.builder, op))
    }

    fn with_signedness(&mut self, tensor: Value, element: Type) -> Value {
        let ty = self.builder.ty(tensor).with_element(element);
        if ty == self.builder.ty(tensor) {
            return tensor;
        }
        let cast = self.builder.simple(builtin::Cast::def(), &[tensor], ty);
        self.known.conversions.extend(self.builder.defining_op(cast));
        cast
    }

    fn as_declared(&mut self, value: Value, declared: Type) -> Value {
        let own = self.builder.ty(value);
        if own == declared {
            return value;
        }
        let stated = |dim: usize| declared.shape().get(dim).copied().filter(|&size| size != DYNAMIC);
        let shape: Vec<i64> = (0..own.rank()).map(|dim| stated(dim).unwrap_or(own.shape()[dim])).collect();
        let refined = self.builder.tensor_cast(value, own.with_shape(&shape));
        let typed = self.with_signedness(refined, declared.element());
        let result = self.builder.tensor_cast(typed, declared);
        if result != typed {
            self.known.conversions.extend(self.builder.defining_op(result));
        }
        self.known.refined.insert(result, refined);
        result
    }

    fn constant(&mut self) -> Value {
        let dense = tosa::Const(self.op).values(&self.builder).as_dense().expect("a verified constant");
        let ty = Type::tensor(dense.ty().shape(), self.result_element());
        self.builder.literal(Attr::dense(dense.reshaped(ty)))
    }

    fn result_element(&self) -> Type {
        signless(self.builder.ty(self.builder.results(self.op)[0]).element())
    }

    fn element(&self, operand: usize) -> Type {
        self.builder.ty(self.inputs[operand]).element()
    }

    /// A boolean is too, so that true is the greater.
    fn is_unsigned(&self, operand: usize) -> bool {
        let element = self.builder.ty(self.builder.operand(self.op, operand)).element();
        element.is_unsigned() || element == Type::i1()
    }

    fn ints(&self, name: &str) -> &'static [i64] {
        tosa::ints(&self.builder, self.op, name)
    }

    fn flag(&self, name: &str) -> bool {
        tosa::flag(&self.builder, self.op, name)
    }

    fn has_mode(&self, name: &str, case: &str) -> bool {
        tosa::has_mode(&self.builder, self.op, name, case)
    }
}

fn signless(element: Type) -> Type {
    match element.bits() {
        Some(bits) if element.is_int() => Type::int(bits),
        _ => element,
    }
}
