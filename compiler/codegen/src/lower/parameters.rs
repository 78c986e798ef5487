//! The attributes of arguments and results, on a function and on a call.

use mlirc_ir::{Attr, Ir, Op, Type};

use super::{Lowering, Refusable};
use crate::llvm::{ON_RESULT, Val, on_argument};

/// Entry `at` of `arg_attrs` or `res_attrs`.
pub(super) fn listed(ir: &Ir, op: Op, list: &str, at: usize) -> &'static [(&'static str, Attr)] {
    ir.attr(op, list).and_then(|all| all.as_array()?.get(at)?.as_dict()).unwrap_or_default()
}

/// Whether the entry says how an integer is widened.
pub(super) fn states_extension(ir: &Ir, op: Op, list: &str, at: usize) -> bool {
    listed(ir, op, list, at).iter().any(|entry| matches!(entry.0, "llvm.signext" | "llvm.zeroext"))
}

impl Lowering<'_> {
    /// Gives `holder`, a function or a call, the `arg_attrs` and `res_attrs` of `op`. Its first argument comes after
    /// `hidden` parameters. `implied_extension` says how the integer in an entry of a list is widened if they do not.
    pub(super) fn describe_parameters(
        &self,
        op: Op,
        holder: Val,
        (inputs, results): (&[Type], &[Type]),
        hidden: usize,
        implied_extension: impl Fn(&str, usize, Type) -> Option<&'static str>,
    ) -> Refusable<()> {
        let arguments = inputs.iter().enumerate().map(|(at, &ty)| (on_argument(hidden + at), ty, "arg_attrs", at));
        // Several results travel as one struct, of which nothing is said.
        let result = if let ([ty], 0) = (results, hidden) { Some((ON_RESULT, *ty, "res_attrs", 0)) } else { None };
        for (place, ty, list, at) in arguments.chain(result) {
            if ty.is_int()
                && !states_extension(self.ir, op, list, at)
                && let Some(extension) = implied_extension(list, at, ty)
            {
                self.code.add_attribute(holder, place, extension, 0);
            }
            for &(name, value) in listed(self.ir, op, list, at) {
                if let Some(name) = name.strip_prefix("llvm.") {
                    self.describe_parameter(holder, place, ty, name, value)?;
                }
            }
        }
        Ok(())
    }

    fn describe_parameter(&self, holder: Val, place: u32, ty: Type, name: &str, value: Attr) -> Refusable<()> {
        let code = self.code;
        let (number, is_argument) = (value.as_i64().unwrap_or(0) as u64, place != ON_RESULT);
        match name {
            "signext" | "zeroext" if ty.is_int_or_index() => code.add_attribute(holder, place, name, 0),
            "noundef" | "inreg" => code.add_attribute(holder, place, name, 0),
            "alignstack" if number.is_power_of_two() && number <= 256 => {
                code.add_attribute(holder, place, name, number)
            }
            _ if !ty.is_ptr() => {}
            "noalias" | "nonnull" => code.add_attribute(holder, place, name, 0),
            "readonly" | "writeonly" | "nest" if is_argument => code.add_attribute(holder, place, name, 0),
            "align" if number.is_power_of_two() && number <= 1 << 30 => code.add_attribute(holder, place, name, number),
            "dereferenceable" if number > 0 => code.add_attribute(holder, place, name, number),
            "byval" | "byref" | "sret" | "elementtype" if is_argument && let Some(pointee) = value.as_type() => {
                code.add_type_attribute(holder, place, name, self.ty(pointee)?)
            }
            _ => {}
        }
        Ok(())
    }
}
