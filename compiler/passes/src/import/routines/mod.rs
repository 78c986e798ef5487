//! Algorithms that are no loop nest of `linalg`: sorting, Fourier transforms and matrix factorisations.
//!
//! Each is written as a [`Program`] on buffers, which becomes a private function for the types at hand. So static sizes
//! are constants in it, and it is optimised like the user's own code. Its caller stays on tensors:
//!
//! ```text
//! %r = mlirc.call_routine @mlirc.sort.5e1f... ins(%x : tensor<9xf32>) outs(%empty : tensor<9xf32>) -> tensor<9xf32>
//! ```

mod buffer;
pub(super) mod fft;
pub(super) mod lapack;
mod program;
mod scalar;
pub(super) mod sort;

use std::hash::{DefaultHasher, Hash, Hasher};

use buffer::Buffer;
use mlirc_dialects::Build;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::bufferization::ToTensor;
use mlirc_dialects::eh;
use mlirc_dialects::func::{self, Func};
use mlirc_dialects::internal::CallRoutine;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::tensor::TensorBuild;
use mlirc_ir::{Attr, Builder, InsertPoint, Mapping, Mixed, Op, PrintOptions, Type, Value, print, traits};
use program::Program;

/// Computes new contents for the tensors `outputs`. `body` gets the buffers of the tensors `inputs` and of `outputs`.
/// It must write all of the latter, and may use other values of its caller.
fn call_routine(
    builder: &mut Builder<'_>,
    name: &str,
    inputs: &[Value],
    outputs: &[Value],
    body: impl for<'p> FnOnce(&'p Program<'p>, &[Buffer<'p>], &[Buffer<'p>]),
) -> Vec<Value> {
    let parent = builder.owner(builder.point.block(builder)).expect("the place is in a function");
    let is_at_top = |&op: &Op| builder.parent_op(op).is_some_and(|op| builder.has_trait(op, traits::SYMBOL_TABLE));
    let host = std::iter::once(parent).chain(builder.ancestors(parent)).find(is_at_top).expect("it is in a module");

    let function = builder.at(InsertPoint::Before(host), |builder| Func::declare(builder, name, &[], &[])).0;
    let operands = builder.types(&[inputs, outputs].concat());
    let parameters: Vec<Type> = operands.into_iter().map(CallRoutine::parameter_type).collect();
    builder.fill_region(function, 0, &parameters, |builder, arguments| {
        let program = Program::new(Builder::new(builder.ir, builder.point, builder.loc));
        let buffers: Vec<Buffer<'_>> = arguments.iter().map(|&argument| Buffer::of(&program, argument)).collect();
        body(&program, &buffers[..inputs.len()], &buffers[inputs.len()..]);
        func::Return::build(builder, &[]);
    });
    let inputs = [pass_captures(builder, function), inputs.to_vec()].concat();
    declare_parameters(builder, function);
    let name = keep_one_copy(builder, function, name);
    let types = builder.types(outputs);
    CallRoutine::build(builder, &inputs, outputs, &types, Attr::symbol(&name)).results(builder)
}

/// Copies the constants that `function` uses from outside. The other values become its first arguments, and are returned.
fn pass_captures(builder: &mut Builder<'_>, function: Op) -> Vec<Value> {
    let body = builder.body(function);
    let users = builder.walk(function);
    let mut inside = Mapping::default();
    let mut passed = Vec::new();
    let mut arguments = Vec::new();
    builder.at(InsertPoint::start(builder, body), |builder| {
        for value in builder.captures(function) {
            let ty = builder.ty(value);
            if let Some(constant) = builder.defining_op(value).filter(|_| builder.constant(value).is_some()) {
                builder.clone_op(constant, &mut inside);
                continue;
            }
            let mut argument = builder.new_value(CallRoutine::parameter_type(ty));
            passed.push(value);
            arguments.push(argument);
            if ty.is_tensor() {
                argument = ToTensor::build(builder, argument, ty, Some(Attr::unit()), None).result(builder);
            }
            inside.set(value, argument);
        }
    });
    arguments.extend(builder.args(body));
    builder.set_args(body, &arguments);
    for user in users {
        let operands = inside.get_all(builder.operands(user));
        builder.set_operands(user, &operands);
    }
    passed
}

/// The bufferizer lets no output share a buffer with another operand.
fn declare_parameters(builder: &mut Builder<'_>, function: Op) {
    let types = builder.types(builder.args(builder.body(function)));
    builder.set_attr(function, "function_type", Attr::of_type(Type::function(&types, &[])));
    let attrs = |ty: &Type| Attr::dict(Vec::from_iter(ty.is_memref().then(|| ("llvm.noalias", Attr::unit()))));
    builder.set_attr(function, "arg_attrs", Attr::array(types.iter().map(attrs)));
}

/// Names `function` after its text, and erases it if the module has that function already.
fn keep_one_copy(builder: &mut Builder<'_>, function: Op, name: &str) -> String {
    let mut hasher = DefaultHasher::new();
    print(builder, function, PrintOptions { generic: true }).hash(&mut hasher);
    let name = format!("mlirc.{name}.{:016x}", hasher.finish());
    let module = builder.block_of(function).expect("the function is in a module");
    if builder.ops(module).any(|op| builder.symbol_name(op) == Some(&name)) {
        builder.erase(function);
    } else {
        builder.set_attr(function, "sym_name", Attr::string(&name));
    }
    name
}

/// A routine trusts its operands' sizes, so those that must agree are tested before it. `message` has a `{}` for each.
pub(super) fn require_equal(builder: &mut Builder<'_>, a: Mixed, b: Mixed, message: &str) {
    require(builder, a, IntPredicate::Eq, b, message);
}

/// Fails unless `a` and `b` are in the `relation`.
pub(super) fn require(builder: &mut Builder<'_>, a: Mixed, relation: IntPredicate, b: Mixed, message: &str) {
    if a == b && relation == IntPredicate::Eq {
        return;
    }
    let [a, b] = [a, b].map(|size| builder.materialize(size));
    let holds = builder.cmpi(relation, a, b);
    let yes = builder.bool(true);
    let fails = builder.xori(holds, yes);
    builder.if_then(fails, |builder| _ = eh::Fail::build(builder, &[a, b], Attr::string(message)));
}

/// Tests that `tensor`, an operand of the op called `name`, has the `sizes`.
pub(super) fn require_sizes(builder: &mut Builder<'_>, name: &str, tensor: Value, sizes: &[Mixed]) {
    for (dim, (own, &wanted)) in builder.tensor_sizes(tensor).into_iter().zip(sizes).enumerate() {
        let message = format!("'{name}' has an operand of size {{}} in dimension {dim}, where it needs {{}}");
        require_equal(builder, own, wanted, &message);
    }
}
