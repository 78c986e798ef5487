//! The `_mlir_ciface_` convention: each memref is a pointer to its descriptor, and a result that is a
//! struct goes through a pointer that comes first.

use mlirc_dialects::Build;
use mlirc_dialects::func::C_INTERFACE;
use mlirc_dialects::func::{self, Func};
use mlirc_dialects::internal::NO_WRAPPER;
use mlirc_dialects::llvm::LlvmBuild;
use mlirc_ir::{Attr, Builder, Ir, Op, Type, TypeKind, Value};
use mlirc_transform::conversion::Outcome;
use mlirc_transform::outline::inherit_cpu;

use super::Lowering;
use super::calls::{joined_type, split};
use super::foreign::Foreign;
use super::runtime::{entry_slot, last_built, spill};

/// A function's signature before conversion, as its wrapper sees it.
struct Interface<'a> {
    function: Op,
    inputs: &'a [Type],
    results: &'a [Type],
    /// The struct that the first argument points to.
    out: Option<Type>,
    c_inputs: Vec<Type>,
    c_result: Option<Type>,
    /// The `arg_attrs` and `res_attrs` of the wrapper: those of the scalars, which say how C passes them.
    attrs: [Option<Attr>; 2],
}

impl Interface<'_> {
    fn describe(&self, ir: &mut Ir, op: Op) {
        ir.set_attr(op, "arg_attrs", self.attrs[0]);
        ir.set_attr(op, "res_attrs", self.attrs[1]);
    }
}

impl Lowering<'_> {
    /// `function` is converted already, from `inputs` and `results`.
    pub(super) fn add_c_interface(
        &self,
        builder: &mut Builder<'_>,
        function: Func,
        inputs: &[Type],
        results: &[Type],
        arg_attrs: Option<&[Attr]>,
    ) -> Outcome {
        let op = function.0;
        let is_defined = function.entry(builder).is_some();
        let wanted =
            builder.attr(op, C_INTERFACE).is_some() || (builder.is_public(op) && !NO_WRAPPER.is_on(builder, op));
        let own_name = builder.symbol_name(op).expect("a symbol has a name");
        let name = format!("_mlir_ciface_{own_name}");
        if !wanted || (is_defined && self.runtime.lookup(&name).is_some()) {
            return Ok(());
        }
        let joined = joined_type(&results.iter().map(|&ty| self.stored(builder, ty)).collect::<Outcome<Vec<_>>>()?);
        let out = joined.filter(|ty| matches!(ty.kind(), TypeKind::Struct { .. }));
        let passed = inputs.iter().map(|&ty| if ty.is_memref() { Ok(Type::ptr()) } else { self.stored(builder, ty) });
        let c_inputs = out.map(|_| Ok(Type::ptr())).into_iter().chain(passed).collect::<Outcome<_>>()?;
        let c_result = if out.is_none() { joined } else { None };
        let none = Attr::dict(Vec::new());
        let arg_attrs = arg_attrs.map(|all| {
            let of_scalars = all.iter().zip(inputs).map(|(&attrs, ty)| if ty.is_memref() { none } else { attrs });
            Attr::array(out.map(|_| none).into_iter().chain(of_scalars))
        });
        let res_attrs = if c_result.is_some() { function.res_attrs(builder) } else { None };
        let attrs = [arg_attrs, res_attrs];
        let interface = Interface { function: op, inputs, results, out, c_inputs, c_result, attrs };
        builder.set_attr(op, C_INTERFACE, None);
        if !is_defined {
            return builder.fill_region(op, 0, function.inputs(builder), |builder, arguments| {
                self.call_c(builder, &name, &interface, arguments)
            });
        }
        let wrapper = self.runtime.add_function(builder, &name, &interface.c_inputs, interface.c_result.as_slice());
        builder.set_attr(wrapper.0, "sym_visibility", None);
        inherit_cpu(builder, wrapper.0, op);
        interface.describe(builder, wrapper.0);
        builder.fill_region(wrapper.0, 0, &interface.c_inputs, |builder, arguments| {
            self.called_from_c(builder, own_name, &interface, arguments)
        })
    }

    fn called_from_c(
        &self,
        builder: &mut Builder<'_>,
        callee: &str,
        interface: &Interface<'_>,
        given: &[Value],
    ) -> Outcome {
        let mut arguments = Vec::new();
        let given_inputs = &given[usize::from(interface.out.is_some())..];
        for (at, (&ty, &argument)) in interface.inputs.iter().zip(given_inputs).enumerate() {
            let fields = match Foreign::at(builder, interface.function, "argument", at, ty) {
                Some(tensor) => {
                    let entries = self.load_fields(builder, argument, tensor.general_type(), None)?;
                    if !self.is_bare(ty) {
                        // The function itself takes them in.
                        arguments.extend(entries);
                        continue;
                    }
                    self.admit(builder, tensor, &entries)?
                }
                None if ty.is_memref() => self.load_fields(builder, argument, ty, None)?,
                None => vec![argument],
            };
            arguments.extend(self.to_arguments(builder, ty, &fields));
        }
        let mut results = builder.call(callee, &arguments, &self.result_types(builder, interface.results)?);
        for (result, &ty) in results.iter_mut().zip(interface.results) {
            let fields = self.fields_of_result(builder, ty, *result);
            *result = self.pack(builder, ty, &fields)?;
        }
        if let Some(out) = interface.out {
            // One by one, since building a struct takes LLVM time in the square of its size.
            for (&result, at) in results.iter().zip(0i64..) {
                let place = if results.len() == 1 {
                    given[0]
                } else {
                    builder.gep(given[0], out, &[0.into(), at.into()], true)
                };
                builder.llvm_store(result, place, None);
            }
            results.clear();
        }
        func::Return::build(builder, &results);
        Ok(())
    }

    fn call_c(
        &self,
        builder: &mut Builder<'_>,
        callee: &str,
        interface: &Interface<'_>,
        mut given: &[Value],
    ) -> Outcome {
        let mut arguments = Vec::from_iter(interface.out.map(|out| entry_slot(builder, out)));
        for &ty in interface.inputs {
            let own;
            (own, given) = given.split_at(self.argument_types(builder, ty)?.len());
            let packed = self.pack(builder, ty, &self.fields_of_arguments(ty, own))?;
            arguments.push(if ty.is_memref() { spill(builder, packed) } else { packed });
        }
        let is_declared = self.runtime.lookup(callee).is_some();
        let direct = self.runtime.call(builder, callee, &arguments, interface.c_result);
        let call = last_built(builder);
        interface.describe(builder, call);
        if !is_declared {
            interface.describe(builder, self.runtime.lookup(callee).expect("the call declared it"));
        }
        let joined = direct.or_else(|| Some(builder.llvm_load(*arguments.first()?, interface.out?, None)));
        let mut results = split(builder, joined, interface.results.len());
        for (at, (result, &ty)) in results.iter_mut().zip(interface.results).enumerate() {
            let fields = match Foreign::at(builder, interface.function, "result", at, ty) {
                Some(tensor) => {
                    let entries = self.unpack(builder, tensor.general_type(), *result);
                    self.admit(builder, tensor, &entries)?
                }
                None => self.unpack(builder, ty, *result),
            };
            *result = self.to_result(builder, ty, &fields)?;
        }
        func::Return::build(builder, &results);
        Ok(())
    }
}
