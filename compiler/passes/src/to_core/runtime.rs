//! Adds to the module what lowered code refers to: runtime functions, helpers and strings.

use std::cell::RefCell;

use mlirc_dialects::Build;
use mlirc_dialects::func::Func;
use mlirc_dialects::llvm::{self, LlvmBuild};
use mlirc_ir::{Attr, Builder, FxHashMap, InsertPoint, Ir, Op, Symbols, Type, Value, intern_str};

pub(crate) struct Runtime {
    module: Op,
    symbols: RefCell<Symbols>,
    strings: RefCell<FxHashMap<Vec<u8>, &'static str>>,
}

impl Runtime {
    pub fn new(ir: &Ir, module: Op) -> Runtime {
        Runtime { module, symbols: RefCell::new(Symbols::new(ir, module)), strings: RefCell::default() }
    }

    pub fn lookup(&self, name: &str) -> Option<Op> {
        self.symbols.borrow().in_table(self.module, intern_str(name))
    }

    /// Has `build` make a symbol at the end of the module, given `base` or a free name like it.
    fn add(&self, builder: &mut Builder<'_>, base: &str, build: impl FnOnce(&mut Builder<'_>, &str) -> Op) -> Op {
        let name = self.symbols.borrow().unique_name(self.module, base);
        let op = builder.at(InsertPoint::End(builder.body(self.module)), |builder| build(builder, name));
        self.symbols.borrow_mut().add(builder, op);
        op
    }

    /// A private function without a body yet.
    pub fn add_function(&self, builder: &mut Builder<'_>, base: &str, inputs: &[Type], results: &[Type]) -> Func {
        Func(self.add(builder, base, |builder, name| Func::declare(builder, name, inputs, results).0))
    }

    /// Calls a C function. The program may have declared it too, even with another signature.
    pub fn call(
        &self,
        builder: &mut Builder<'_>,
        name: &str,
        arguments: &[Value],
        result: Option<Type>,
    ) -> Option<Value> {
        let inputs = builder.types(arguments);
        let declare = |builder: &mut Builder<'_>, name: &str| builder.llvm_declare(name, &inputs, result, false).0;
        let callee = self.lookup(name).unwrap_or_else(|| self.add(builder, name, declare));
        if llvm::Func::of(builder, callee).is_some_and(|callee| {
            callee.function_type(builder).as_type() == Some(llvm::c_function(&inputs, result, false))
        }) {
            return builder.llvm_call(name, arguments, result);
        }
        let address = builder.address_of(name);
        builder.llvm_call_indirect(address, arguments, result).result(builder)
    }

    /// Calls a function of the runtime that takes any number of arguments after the first `fixed`.
    pub fn call_variadic(&self, builder: &mut Builder<'_>, name: &str, fixed: usize, arguments: &[Value]) {
        let inputs = builder.types(&arguments[..fixed]);
        if self.lookup(name).is_none() {
            self.add(builder, name, |builder, name| builder.llvm_declare(name, &inputs, None, true).0);
        }
        builder.llvm_call(name, arguments, None);
        let call = last_built(builder);
        let signature = Attr::of_type(llvm::c_function(&inputs, None, true));
        builder.set_attr(call, "var_callee_type", signature);
    }

    pub fn call_for(&self, builder: &mut Builder<'_>, name: &str, arguments: &[Value], result: Type) -> Value {
        self.call(builder, name, arguments, Some(result)).expect("the call has a result")
    }

    /// The address of these bytes, with a zero after them.
    pub fn string(&self, builder: &mut Builder<'_>, text: &[u8]) -> Value {
        let mut strings = self.strings.borrow_mut();
        let name = *strings.entry(text.to_vec()).or_insert_with(|| {
            let global = self.add(builder, "mlirc.text", |builder, name| builder.llvm_string(name, text).0);
            builder.symbol_name(global).expect("a symbol has a name")
        });
        builder.address_of(name)
    }
}

pub(super) fn last_built(builder: &Builder<'_>) -> Op {
    let last = match builder.point {
        InsertPoint::Before(next) => builder.prev(next),
        InsertPoint::End(block) => builder.last_op(block),
    };
    last.expect("an op was just built")
}

/// Room for one `ty` in the frame of the function that is being built, made once for each call of it.
pub(crate) fn entry_slot(builder: &mut Builder<'_>, ty: Type) -> Value {
    let function = builder.owner(builder.point.block(builder)).expect("the block is in a function");
    builder.at(InsertPoint::start(builder, builder.body(function)), |builder| {
        let one = builder.int(1, Type::i32());
        builder.llvm_alloca(ty, one, None)
    })
}

/// The address of a copy of `value` in an [`entry_slot`].
pub(super) fn spill(builder: &mut Builder<'_>, value: Value) -> Value {
    let slot = entry_slot(builder, builder.ty(value));
    builder.llvm_store(value, slot, None);
    slot
}
