//! Brings TOSA 0.80, and the mixture of MLIR 20, into the form of 1.0: zero points, scales and shapes become operands.
//!
//! This runs before the verifier. What it cannot make sense of is left for that to report.

use mlirc_ir::constraint::*;
use mlirc_ir::schema::Instance;
use mlirc_ir::{Attr, AttrKind, Builder, DYNAMIC, Dense, InsertPoint, Ir, Op, Registry, Result, Type, TypeKind, Value};
use mlirc_ir::{NewOp, check, ops, traits, verify_entry};

use super::shapes::broadcast_operands;
use super::syntax::{indices, parse, variable_shape};
use super::{Const, ConstShape, Conv2d, IntDiv, ReduceProduct, Reshape, SHAPE_TYPE, Tosa, constant_elements};

ops! {
    Retired;
    FullyConnected = "tosa.fully_connected" => (input: TENSOR, weight: TENSOR, bias: TENSOR) -> (output: TENSOR)
        [quantization_info? ATTR, input_zp? ATTR, weight_zp? ATTR] { parse: parse }
}

pub(super) fn register(registry: &mut Registry) {
    for (name, def) in [
        ("tosa.div", IntDiv::def()),
        ("tosa.int_div", IntDiv::def()),
        ("tosa.reduce_prod", ReduceProduct::def()),
        ("tosa.variable.read", super::VariableRead::def()),
        ("tosa.variable.write", super::VariableWrite::def()),
        ("tosa.fully_connected", FullyConnected::def()),
    ] {
        registry.add_alias(name, def);
    }
    registry.stand_in_type = storage_type;
    registry.refuse_stand_ins = &["stablehlo", "chlo"];
}

/// The integers that hold a `!quant.uniform<i8:f32, ...>`. The ops' own operands repeat its scale and zero point.
fn storage_type(name: &str, body: &str) -> Option<Type> {
    let storage = body.split([':', '<']).next().filter(|_| name == "quant.uniform")?.trim();
    let bits = storage.trim_start_matches(['u', 's', 'i']).parse().ok().filter(|bits| (1..=64).contains(bits))?;
    let unsigned = || Type::new(TypeKind::Int(bits, mlirc_ir::Signedness::Unsigned));
    Some(if storage.starts_with('u') { unsigned() } else { Type::int(bits) })
}

pub(crate) fn upgrade(ir: &mut Ir, root: Op) -> Result {
    let mut ops = ir.walk(root);
    ops.retain(|&op| ir.def(op).dialect() == "tosa");
    let op_count = ir.op_count();
    let mut is_old = false;
    for &op in &ops {
        if Const::of(ir, op).is_some() || ConstShape::of(ir, op).is_some() {
            is_old |= rename(ir, op, "value", "values");
        }
    }
    for &op in &ops {
        let mut old = Old { builder: Builder::before(ir, op), op };
        match Tosa::of(&old.builder, op) {
            Some(kind) => old.upgrade(kind)?,
            None => old.fully_connected()?,
        }
    }
    if is_old || ir.op_count() > op_count {
        ops.into_iter().for_each(|op| _ = equalize_ranks(ir, op));
    }
    Ok(())
}

fn rename(ir: &mut Ir, op: Op, old: &'static str, new: &'static str) -> bool {
    let value = ir.attr(op, old).filter(|_| ir.attr(op, new).is_none());
    if value.is_some() {
        ir.set_attr(op, old, None);
        ir.set_attr(op, new, value);
    }
    value.is_some()
}

/// Operands of a lower rank were broadcast along the leading dimensions.
fn equalize_ranks(ir: &mut Ir, op: Op) -> Option<()> {
    let names: Vec<&str> = ir.def(op).operands.iter().map(|group| group.name).collect();
    if ir.is_erased(op) || !names.contains(&"b") || Tosa::of(ir, op)? == Tosa::MatMul {
        return None;
    }
    let operands = ir.operands(op).get(..broadcast_operands(ir, op))?.to_vec();
    let rank = operands.iter().map(|&operand| ir.ty(operand).rank()).max()?;
    for (at, operand) in operands.into_iter().enumerate() {
        let ty = ir.ty(operand);
        if ty.is_tensor() && !ty.is_unranked() && ty.rank() < rank && ty.dynamic_dims() <= 1 {
            let shape = [&vec![1; rank - ty.rank()], ty.shape()].concat();
            let raised = Old { builder: Builder::before(ir, op), op }.reshape(operand, &shape);
            ir.set_operand(op, at, raised);
        }
    }
    Some(())
}

struct Old<'ir> {
    builder: Builder<'ir>,
    op: Op,
}

impl Old<'_> {
    fn upgrade(&mut self, kind: Tosa) -> Result {
        use Tosa::*;
        let op = self.op;
        self.attributes();
        if kind == Variable {
            self.variable();
        }
        let operands = self.builder.operands(op).to_vec();
        let (Some(&first), &[result]) = (operands.first(), self.builder.results(op)) else { return Ok(()) };
        let elements: Vec<Type> = operands.iter().map(|&operand| self.builder.ty(operand).element()).collect();
        let (input, output) = (elements[0], self.builder.ty(result).element());
        if input.bits().is_none() || output.bits().is_none() {
            return Ok(());
        }
        let added = match (kind, operands.len()) {
            (Conv2d | Conv3d | DepthwiseConv2d | TransposeConv2d, 3) => {
                self.take("out_shape");
                self.supply("acc_type", Attr::of_type(accumulator(output)));
                self.zero_points([("input_zp", input), ("weight_zp", elements[1])])?
            }
            (MatMul, 2) => self.zero_points([("a_zp", input), ("b_zp", elements[1])])?,
            (AvgPool2d | Negate, 1) => {
                rename(&mut self.builder, op, "input1_zp", "input_zp");
                if kind == AvgPool2d {
                    self.supply(
                        "acc_type",
                        Attr::of_type(if input.is_int() { Type::i32() } else { accumulator(input) }),
                    );
                }
                self.zero_points([("input_zp", input), ("output_zp", output)])?
            }
            (Rescale, 1 | 3) => {
                self.supply("input_unsigned", Attr::bool(input.is_unsigned()));
                self.supply("output_unsigned", Attr::bool(output.is_unsigned()));
                let bits = if super::flag(&self.builder, op, "scale32") { 32 } else { 16 };
                let scales = [self.numbers("multiplier", Type::int(bits)), self.numbers("shift", Type::i8())];
                let zero_points = self.zero_points([("input_zp", input), ("output_zp", output)])?;
                scales.into_iter().flatten().chain(zero_points).collect()
            }
            (Mul, 2) => self.zero_points([("shift", Type::i8())])?,
            (Reshape, 1) => self.shapes(&["new_shape"]),
            (Slice, 1) => self.shapes(&["start", "size"]),
            (Tile, 1) => self.shapes(&["multiples"]),
            (Resize, 1) => self.shapes(&["scale", "offset", "border"]),
            (Pad, 2 | 3) => {
                if self.builder.ty(operands[1]).is_tensor() {
                    let padding = self.constant_operand(1, "padding")?;
                    let padding = self.shape(&padding);
                    self.builder.set_operand(op, 1, padding);
                }
                if operands.len() == 2 {
                    self.zero_points([("input_zp", input)])?
                } else {
                    // The value that is given takes the zero point's place.
                    _ = ["quantization_info", "input_zp"].map(|name| self.take(name));
                    Vec::new()
                }
            }
            (Transpose, 2) => {
                let perms = self.constant_operand(1, "permutation")?;
                self.builder.set_attr(op, "perms", Attr::i32s(&perms));
                self.builder.set_operands(op, &[first]);
                Vec::new()
            }
            (Clamp, 1) => {
                self.bound(["min_val", "min_int", "min_fp"], input);
                self.bound(["max_val", "max_int", "max_fp"], input);
                Vec::new()
            }
            _ => Vec::new(),
        };
        let all = [self.builder.operands(op), &added].concat();
        self.builder.set_operands(op, &all);
        Ok(())
    }

    /// Enumerations were strings, and axes had 64 bits.
    fn attributes(&mut self) {
        let op = self.op;
        if let Some(is_double) = self.take("double_round").and_then(Attr::as_bool) {
            let is_double = is_double && self.builder.attr(op, "scale32") != Some(Attr::bool(false));
            self.supply("rounding_mode", Attr::string(if is_double { "DOUBLE_ROUND" } else { "SINGLE_ROUND" }));
        }
        if Tosa::of(&self.builder, op) == Some(Tosa::Custom) {
            rename(&mut self.builder, op, "identifier", "operator_name");
            rename(&mut self.builder, op, "config", "domain_name");
        }
        for def in self.builder.def(op).attrs {
            let new = match (def.rule, self.builder.attr(op, def.name)) {
                (AttrRule::Enum(name, _), Some(old)) => old.as_str().map(|case| Attr::dialect(name, case)),
                (AttrRule::Int(_), Some(old)) => old.as_i64().and_then(|axis| i32::try_from(axis).ok()).map(Attr::i32),
                (AttrRule::Ints(ty), Some(old)) => {
                    old.to_ints().map(|list| Attr::new(AttrKind::DenseArray(ty(), list)))
                }
                _ => None,
            };
            if new.is_some() {
                self.builder.set_attr(op, def.name, new);
            }
        }
    }

    /// A variable had one attribute for its whole type, and could be declared in a function.
    fn variable(&mut self) {
        let op = self.op;
        rename(&mut self.builder, op, "name", "sym_name");
        if let Some(ty) = self.builder.attr(op, "type").and_then(Attr::as_type).filter(|ty| ty.is_tensor()) {
            self.supply("var_shape", variable_shape(ty));
            self.builder.set_attr(op, "type", Attr::of_type(ty.element()));
        }
        if let Some(function) = self.builder.enclosing(op, traits::FUNCTION) {
            self.builder.move_op(op, InsertPoint::Before(function));
        }
    }

    fn take(&mut self, name: &'static str) -> Option<Attr> {
        let value = self.builder.attr(self.op, name);
        self.builder.set_attr(self.op, name, None);
        value
    }

    fn supply(&mut self, name: &'static str, default: Attr) {
        let value = self.builder.attr(self.op, name).unwrap_or(default);
        self.builder.set_attr(self.op, name, value);
    }

    /// There were bounds for integers and for floats, both wider than the elements.
    fn bound(&mut self, [name, integer, float]: [&'static str; 3], element: Type) {
        let (integer, float) = (self.take(integer).and_then(Attr::as_i64), self.take(float).and_then(Attr::as_f64));
        let bound = match element.bits() {
            _ if let Some((least, most)) = element.float_kind().map(|kind| kind.range()) => {
                float.map(|bound| Attr::float(bound.clamp(least, most), element))
            }
            Some(bits @ 1..=64) => {
                let least = if element.is_unsigned() { 0 } else { -1i128 << (bits - 1) };
                integer.map(|bound| Attr::int(i128::from(bound).clamp(least, least + (1 << bits) - 1), element))
            }
            _ => None,
        };
        bound.into_iter().for_each(|bound| self.supply(name, bound));
    }

    fn constant(&mut self, elements: &[Attr], element: Type) -> Value {
        let ty = Type::tensor(&[elements.len() as i64], element);
        Const::build(&mut self.builder, ty, Attr::dense(Dense::from_elements(ty, elements))).output(&self.builder)
    }

    fn numbers(&mut self, name: &'static str, element: Type) -> Option<Value> {
        let numbers: Vec<Attr> = self.take(name)?.to_ints()?.into_iter().map(|n| Attr::int(n, element)).collect();
        Some(self.constant(&numbers, element))
    }

    /// Each is an attribute, a part of `quantization_info`, or 0.
    fn zero_points<const N: usize>(&mut self, wanted: [(&'static str, Type); N]) -> Result<Vec<Value>> {
        let info = self.take("quantization_info");
        let mut values = Vec::new();
        for (name, element) in wanted {
            let given = match (self.take(name), info) {
                (Some(own), _) => own.as_i64(),
                (None, Some(info)) => field(info, name),
                (None, None) => Some(0),
            };
            let (Some(number), Some(bits)) = (given, element.bits()) else {
                return Err(self.builder.error(self.op, format!("needs an integer for '{name}'")));
            };
            let fits = bits >= 63 || (-(1 << bits) / 2..1 << bits).contains(&number);
            check!(self.builder, self.op, fits, "has {number} for '{name}', which does not fit in {element}");
            let value =
                if element.is_float() { Attr::float(number as f64, element) } else { Attr::int(number, element) };
            values.push(self.constant(&[value], element));
        }
        Ok(values)
    }

    fn shape(&mut self, sizes: &[i64]) -> Value {
        let ty = Type::new(TypeKind::Structured(Instance::new(&SHAPE_TYPE, vec![Some(Attr::i32(sizes.len() as i32))])));
        let sizes: Vec<i64> = sizes.iter().map(|&size| if size == DYNAMIC { -1 } else { size }).collect();
        ConstShape::build(&mut self.builder, ty, indices(&sizes)).output(&self.builder)
    }

    fn shapes(&mut self, names: &[&'static str]) -> Vec<Value> {
        names.iter().filter_map(|name| self.take(name)?.to_ints().map(|sizes| self.shape(&sizes))).collect()
    }

    fn constant_operand(&self, operand: usize, what: &str) -> Result<Vec<i64>> {
        let known = constant_elements(&self.builder, self.builder.operand(self.op, operand)).and_then(Attr::to_ints);
        known.ok_or_else(|| self.builder.error(self.op, format!("needs a {what} that is a constant")))
    }

    fn reshape(&mut self, tensor: Value, sizes: &[i64]) -> Value {
        let (shape, ty) = (self.shape(sizes), self.builder.ty(tensor).with_shape(sizes));
        Reshape::build(&mut self.builder, tensor, shape, ty).output(&self.builder)
    }

    /// A convolution of images of one pixel.
    fn fully_connected(&mut self) -> Result {
        let op = self.op;
        verify_entry(&self.builder, op)?;
        let (operands, result) = (self.builder.operands(op).to_vec(), self.builder.ty(self.builder.result(op)));
        let [input, weight] = [0, 1].map(|at| self.builder.ty(operands[at]));
        check!(self.builder, op, [input, weight, result].iter().all(|ty| ty.rank() == 2), "needs matrices");
        let as_image = |ty: Type| [ty.shape()[0], 1, 1, ty.shape()[1]];
        let mut all = vec![self.reshape(operands[0], &as_image(input)), self.reshape(operands[1], &as_image(weight))];
        all.push(operands[2]);
        all.extend(self.zero_points([("input_zp", input.element()), ("weight_zp", weight.element())])?);
        let parts = NewOp::new(&all, &[result.with_shape(&as_image(result))])
            .attr("pad", Attr::i64s(&[0; 4]))
            .attr("stride", Attr::i64s(&[1; 2]))
            .attr("dilation", Attr::i64s(&[1; 2]))
            .attr("acc_type", Attr::of_type(accumulator(result.element())));
        let convolution = self.builder.insert(Conv2d::def(), parts);
        let matrix = self.reshape(self.builder.result(convolution), result.shape());
        self.builder.replace_op(op, &[matrix]);
        Ok(())
    }
}

fn accumulator(result: Type) -> Type {
    if result.is_float() && result.bits() < Some(32) { Type::f32() } else { result }
}

/// A number in an attribute such as `#tosa.conv_quant<input_zp = 1, weight_zp = 0>`.
fn field(info: Attr, name: &str) -> Option<i64> {
    let AttrKind::Dialect { body: Some(body), .. } = info.kind() else { return None };
    let mut entries = body.split(',').filter_map(|entry| entry.split_once('='));
    entries.find(|entry| entry.0.trim() == name)?.1.trim().parse().ok()
}
