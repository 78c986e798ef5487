//! The `_mlir_ciface_` convention: each memref is a pointer to its descriptor, and a result that is a
//! struct goes through a pointer that comes first.

use mlirc_dialects::Build;
use mlirc_dialects::func::{self, Func};
use mlirc_dialects::llvm::LlvmBuild;
use mlirc_ir::{Builder, Type, TypeKind, Value};

use super::Lowering;
use super::calls::{joined_type, split};
use super::runtime::{entry_slot, spill};
use crate::conversion::Outcome;

/// On a declaration: it is called through its wrapper. On a private definition: it gets one.
pub const C_INTERFACE: &str = "llvm.emit_c_interface";
/// On a public function: it gets no wrapper.
pub const NO_WRAPPER: &str = "mlirc.no_wrapper";

/// A function's signature before conversion, as its wrapper sees it.
struct Interface<'a> {
    inputs: &'a [Type],
    results: &'a [Type],
    /// The struct that the first argument points to.
    out: Option<Type>,
    c_inputs: Vec<Type>,
    c_result: Option<Type>,
}

impl Lowering<'_> {
    /// `function` is converted already, from `inputs` and `results`.
    pub(super) fn add_c_interface(
        &self,
        builder: &mut Builder<'_>,
        function: Func,
        inputs: &[Type],
        results: &[Type],
    ) -> Outcome {
        let (op, is_defined) = (function.0, function.entry(builder).is_some());
        let wanted = builder.attr(op, C_INTERFACE).is_some()
            || (builder.is_public(op) && builder.attr(op, NO_WRAPPER).is_none());
        let own_name = builder.symbol_name(op).unwrap_or_default();
        let name = format!("_mlir_ciface_{own_name}");
        if !wanted || (is_defined && self.runtime.lookup(&name).is_some()) {
            return Ok(());
        }
        let joined = joined_type(&results.iter().map(|&ty| self.stored(builder, ty)).collect::<Outcome<Vec<_>>>()?);
        let out = joined.filter(|ty| matches!(ty.kind(), TypeKind::Struct { .. }));
        let passed = inputs.iter().map(|&ty| if ty.is_memref() { Ok(Type::ptr()) } else { self.stored(builder, ty) });
        let c_inputs = out.map(|_| Ok(Type::ptr())).into_iter().chain(passed).collect::<Outcome<_>>()?;
        let interface = Interface { inputs, results, out, c_inputs, c_result: joined.filter(|_| out.is_none()) };
        builder.set_attr(op, C_INTERFACE, None);
        if !is_defined {
            return builder.fill_region(op, 0, function.inputs(builder), |builder, arguments| {
                self.call_c(builder, &name, &interface, arguments)
            });
        }
        let wrapper = self.runtime.add_function(builder, &name, &interface.c_inputs, interface.c_result.as_slice());
        builder.set_attr(wrapper.0, "sym_visibility", None);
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
        for (&ty, &argument) in interface.inputs.iter().zip(&given[usize::from(interface.out.is_some())..]) {
            let fields = if ty.is_memref() { self.load_fields(builder, argument, ty, None)? } else { vec![argument] };
            arguments.extend(self.to_arguments(builder, ty, &fields));
        }
        let mut results = builder.call(callee, &arguments, &self.result_types(builder, interface.results)?);
        for (result, &ty) in results.iter_mut().zip(interface.results) {
            let fields = self.fields_of_result(builder, ty, *result);
            *result = self.pack(builder, ty, &fields)?;
        }
        if let Some(out) = interface.out {
            let joined = if let [only] = results[..] { only } else { builder.aggregate(out, &results) };
            builder.llvm_store(joined, given[0], None);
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
        let direct = self.runtime.call(builder, callee, &arguments, interface.c_result);
        let joined = direct.or_else(|| Some(builder.llvm_load(*arguments.first()?, interface.out?, None)));
        let mut results = split(builder, joined, interface.results.len());
        for (result, &ty) in results.iter_mut().zip(interface.results) {
            let fields = self.unpack(builder, ty, *result);
            *result = self.to_result(builder, ty, &fields)?;
        }
        func::Return::build(builder, &results);
        Ok(())
    }
}
