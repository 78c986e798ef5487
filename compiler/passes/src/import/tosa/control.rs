//! Conditions and loops become those of `scf`, and variables the globals of `ml_program`.

use mlirc_dialects::Build;
use mlirc_dialects::ml_program::{Global, GlobalLoad, GlobalStore};
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::tensor::TensorBuild;
use mlirc_dialects::tosa::{Tosa, Variable};
use mlirc_ir::{Attr, Builder, Dense, Ir, Op, Symbols, Type, Value};

use super::Import;
use crate::import::build::take_block;

pub(super) fn lower_variables(ir: &mut Ir, ops: &[Op], symbols: &Symbols) {
    for &op in ops {
        if !matches!(Tosa::of(ir, op), Some(Tosa::VariableRead | Tosa::VariableWrite)) {
            continue;
        }
        let variable = Variable::accessed_by(ir, op, symbols).expect("a verified access");
        let (ty, name) = (variable.value_type(ir), Attr::symbol(ir.symbol_name(variable.0).expect("it has a name")));
        let builder = &mut Builder::before(ir, op);
        let results = if let &[value] = builder.operands(op) {
            let value = builder.tensor_cast(value, ty);
            GlobalStore::build(builder, value, name);
            Vec::new()
        } else {
            let value = GlobalLoad::build(builder, ty, name).result(builder);
            cast_all(builder, &[value], &builder.result_types(op))
        };
        ir.replace_op(op, &results);
    }
    for variable in ops.iter().filter_map(|&op| Variable::of(ir, op)).collect::<Vec<_>>() {
        let (ty, name) = (variable.value_type(ir), variable.sym_name(ir));
        let bytes = Dense::element_bytes(ty.element()).expect("a verified variable");
        let zeros = ty.has_static_shape().then(|| Attr::dense(Dense::new(ty, vec![0; bytes])));
        let (value, private) = (variable.initial_value(ir).or(zeros), Some(Attr::string("private")));
        Global::build(
            &mut Builder::before(ir, variable.0),
            name,
            Attr::of_type(ty),
            Some(Attr::unit()),
            value,
            private,
        );
        ir.erase(variable.0);
    }
}

fn cast_all(builder: &mut Builder<'_>, values: &[Value], types: &[Type]) -> Vec<Value> {
    values.iter().zip(types).map(|(&value, &ty)| builder.tensor_cast(value, ty)).collect()
}

/// Moves a region of `op` to the builder's place, and returns what it yields.
fn take_region(builder: &mut Builder<'_>, op: Op, region: usize, arguments: &[Value]) -> Vec<Value> {
    let block = builder.entry(builder.region(op, region)).expect("a verified region");
    let arguments = cast_all(builder, arguments, &builder.types(builder.args(block)));
    take_block(builder, block, &arguments)
}

fn only_element(builder: &mut Builder<'_>, tensor: Value) -> Value {
    let origin = vec![builder.index(0); builder.ty(tensor).rank()];
    builder.tensor_extract(tensor, &origin)
}

impl Import<'_> {
    pub(super) fn cond_if(&mut self) {
        let (op, builder) = (self.op, &mut self.builder);
        let (operands, types) = (builder.operands(op).to_vec(), builder.result_types(op));
        let condition = only_element(builder, operands[0]);
        let branch = |builder: &mut Builder<'_>, region| {
            let yielded = take_region(builder, op, region, &operands[1..]);
            cast_all(builder, &yielded, &types)
        };
        let results = builder.if_else(condition, |builder| branch(builder, 0), |builder| branch(builder, 1));
        builder.replace_op(op, &results);
    }

    /// The loop carries the types of its body's arguments.
    pub(super) fn while_loop(&mut self) {
        let (op, builder) = (self.op, &mut self.builder);
        let types = builder.types(builder.args(builder.entry(builder.region(op, 1)).expect("a verified region")));
        let operands = builder.operands(op).to_vec();
        let starts = cast_all(builder, &operands, &types);
        let test = |builder: &mut Builder<'_>, carried: &[Value]| {
            let condition = take_region(builder, op, 0, carried)[0];
            only_element(builder, condition)
        };
        let results = builder.while_loop(&starts, test, |builder, carried| {
            let yielded = take_region(builder, op, 1, carried);
            cast_all(builder, &yielded, &types)
        });
        let results = cast_all(builder, &results, &builder.result_types(op));
        builder.replace_op(op, &results);
    }
}
