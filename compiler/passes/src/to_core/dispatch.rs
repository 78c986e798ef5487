//! Calls through function values that C may have made, and that so keep the plain convention.
//!
//! The value is compared with each function of its type that can fail, whose status function is then called.
//! Any other value is called as it is.

use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::func::{self, Func};
use mlirc_dialects::llvm::LlvmBuild;
use mlirc_ir::{Attr, Builder, InsertPoint, Type};

use super::status::{cast, return_with};

/// Gives a body to `dispatcher`, a status function that takes the function value first. `failing` pairs each
/// function that the value may be with its status function; any other is called with `arg_attrs`.
pub(super) fn define(builder: &mut Builder<'_>, dispatcher: Func, arg_attrs: Option<Attr>, failing: &[(Attr, Attr)]) {
    let inputs = dispatcher.inputs(builder);
    let results = dispatcher.results(builder);
    let region = builder.region(dispatcher.0, 0);
    let entry = builder.add_block(region, inputs);
    let arguments = builder.args(entry).to_vec();
    builder.point = InsertPoint::End(entry);
    let given = cast(builder, arguments[0], Type::ptr());
    for &(plain, status) in failing {
        let known = func::Constant::build(builder, inputs[0], plain).result(builder);
        let known = cast(builder, known, Type::ptr());
        let is_it = builder.llvm_icmp(IntPredicate::Eq, given, known);
        let [found, next] = [(); 2].map(|()| builder.add_block(region, &[]));
        builder.cond_br(is_it, (found, &[]), (next, &[]));
        builder.point = InsertPoint::End(found);
        let outcome = func::Call::build(builder, &arguments[1..], results, status).results(builder);
        func::Return::build(builder, &outcome);
        builder.point = InsertPoint::End(next);
    }
    let (plain_arguments, plain_results) = (&arguments[1..arguments.len() - 1], &results[..results.len() - 1]);
    let call = func::CallIndirect::build(builder, arguments[0], plain_arguments, plain_results);
    builder.set_attr(call.0, "arg_attrs", arg_attrs);
    let outcome = call.results(builder);
    return_with(builder, &outcome, false);
}
