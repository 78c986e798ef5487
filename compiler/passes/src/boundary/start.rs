//! C's `main`: reads the entry's arguments, calls it, and reports its results.
//!
//! Every value crosses to `runtime-c/entry.c` as a memref descriptor and the text of its type; a
//! scalar is a memref of rank 0.

use mlirc_analysis::layout;
use mlirc_dialects::Build;
use mlirc_dialects::arith::{AddI, IntPredicate};
use mlirc_dialects::bufferization::{ToBuffer, ToTensor, is_marked_writable};
use mlirc_dialects::func::{self, Func};
use mlirc_dialects::internal::{NO_WRAPPER, SOURCE_NAME};
use mlirc_dialects::llvm::{self, LlvmBuild};
use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::vector::{Load, Store};
use mlirc_ir::builtin::Cast;
use mlirc_ir::{
    Attr, Builder, DYNAMIC, Diagnostic, InsertPoint, Ir, Mixed, Op, Result, Severity, Target, Type, Value, check,
};

use super::entry::signature;
use super::{Boundary, START, Timing};

/// The identity-layout memref that holds a value of this type.
pub(super) fn buffer_type(ty: Type) -> Type {
    Type::memref(ty.shape(), ty.element())
}

/// The fields of a ranked memref, as the binary interface lays them out.
pub(super) fn descriptor_type(rank: usize, index: Type) -> Type {
    let extents = Type::array(rank as u64, index);
    Type::structure(&[Type::ptr(), Type::ptr(), index, extents, extents][..if rank == 0 { 3 } else { 5 }])
}

pub(super) fn reinterpret(b: &mut Builder<'_>, value: Value, ty: Type) -> Value {
    b.simple(Cast::def(), &[value], ty)
}

pub(super) fn tensor_of(b: &mut Builder<'_>, buffer: Value, ty: Type, is_writable: bool) -> Value {
    ToTensor::build(b, buffer, ty, Some(Attr::unit()), is_writable.then(Attr::unit)).result(b)
}

pub(super) fn buffer_of(b: &mut Builder<'_>, tensor: Value) -> Value {
    let ty = buffer_type(b.ty(tensor));
    ToBuffer::build(b, tensor, ty, Some(Attr::unit())).result(b)
}

fn has_npy_form(ty: Type) -> bool {
    let element = ty.element();
    let is_vector = ty.is_vector();
    let is_plain_float = |ty: Type| ty == Type::f32() || ty == Type::f64();
    let is_number = element.is_index()
        || (element.is_int()
            && element
                .bits()
                .is_some_and(|bits| (1..=64).contains(&bits) && (!is_vector || (bits >= 8 && bits.is_power_of_two()))))
        || [Type::f16(), Type::bf16()].contains(&element)
        || is_plain_float(element.complex_part().unwrap_or(element));
    let is_strided = !ty.is_memref() || (ty.strides_and_offset().is_some() && ty.memory_space().is_none());
    is_number && is_strided && !ty.is_unranked() && (!is_vector || ty.scalable_dims() == [false])
}

/// Whether a dense row-major buffer can be cast to this memref.
fn accepts_row_major(ty: Type) -> bool {
    let Some((strides, offset)) = ty.strides_and_offset() else { return true };
    [0, DYNAMIC].contains(&offset)
        && strides.iter().zip(Type::row_major_strides(ty.shape())).all(|(&own, dense)| own == DYNAMIC || own == dense)
}

/// Whether every argument and result of `entry` can be read from or written to a command line. A `main` without
/// arguments is a program whatever it returns.
pub(super) fn check(ir: &Ir, entry: Op) -> Result {
    let (inputs, results) = signature(ir, entry);
    let unreadable = inputs.iter().find(|&&ty| !has_npy_form(ty) || !accepts_row_major(ty));
    let is_program = inputs.is_empty() && ir.symbol_name(entry) == Some("main");
    match unreadable.or(results.iter().find(|&&ty| !has_npy_form(ty) && !is_program)) {
        Some(ty) => Err(ir
            .error(entry, format!("cannot start a program: a {ty} has no form as a number or an .npy file"))
            .help("name another function with --entry, or build a library with --emit shared")),
        None => Ok(()),
    }
}

/// The type without its layout or encoding.
fn plain_text(ty: Type) -> String {
    if ty.is_shaped() { ty.with_shape(ty.shape()) } else { ty }.to_string()
}

struct Harness {
    entry: Op,
    index: Type,
    strings: usize,
}

fn declare_main(b: &mut Builder<'_>) -> Op {
    let main = Func::declare(b, START, &[Type::i32(), Type::ptr()], &[Type::i32()]).0;
    b.set_attr(main, "sym_visibility", None);
    NO_WRAPPER.mark(b, main);
    SOURCE_NAME.set(b, main, START);
    main
}

/// For an `entry` that takes `argc`, and `argv` as a memref of this type.
pub(super) fn add_for_arguments(ir: &mut Ir, entry: Op, argv: Type, target: &Target) -> Result {
    let index = layout::at_or_above(ir, entry, target).index_type();
    let is_pointer_wide = index.bits() == Some(target.layout.pointer_bits);
    check!(ir, entry, is_pointer_wide, "cannot take argv as a memref, since `index` is not as wide as a pointer");
    let (b, fields) = (&mut Builder::after(ir, entry), descriptor_type(1, index));
    let main = declare_main(b);
    b.fill_region(main, 0, &[Type::i32(), Type::ptr()], |b, command| {
        let [two, as_memrefs] = [2, i64::from(argv.element().is_memref())].map(|value| b.int(value, Type::i32()));
        let count = b.simple(AddI::def(), &[command[0], two], Type::i32());
        let room = b.llvm_alloca(fields, count, None);
        call_runtime(b, entry, "__mlirc_describe_arguments", &[room, command[0], command[1], as_memrefs], None);
        let descriptor = b.llvm_load(room, fields, None);
        let list = reinterpret(b, descriptor, argv);
        let status = b.call("main", &[command[0], list], &[Type::i32()]);
        func::Return::build(b, &status);
    });
    Ok(())
}

pub(super) fn add(ir: &mut Ir, entry: Op, boundary: &Boundary, target: &Target) -> Result {
    check(ir, entry)?;
    let timing = boundary.timing;
    let (inputs, results) = signature(ir, entry);
    let name = ir.symbol_name(entry).expect("a symbol has a name");
    let written: Vec<bool> = results.iter().map(|&ty| has_npy_form(ty)).collect();
    for ty in results.iter().filter(|&&ty| !has_npy_form(ty)) {
        let message = format!(
            "the program does not print its result of type {ty}, which has no form as a number or an .npy file"
        );
        ir.notes.push(Diagnostic::new(Severity::Warning, ir.loc(entry), message));
    }
    let returns_status = name == "main" && results == [Type::i32()] && timing == Timing::None;
    let mut harness = Harness { entry, index: layout::at_or_above(ir, entry, target).index_type(), strings: 0 };
    let b = &mut Builder::after(ir, entry);
    let main = declare_main(b);
    if timing != Timing::None {
        b.set_attr(entry, "no_inline", Attr::unit());
    }
    b.fill_region(main, 0, &[Type::i32(), Type::ptr()], |b, command| {
        let output_count = if returns_status { 0 } else { written.iter().filter(|&&is_written| is_written).count() };
        let has_values = !inputs.is_empty() || output_count > 0;
        // An object whose `main` has no values can then be linked without the runtime.
        if has_values || boundary.is_standalone || timing != Timing::None {
            let text = harness.string(b, &format!("@{name} : {}", Type::function(inputs, &results)));
            let counts = [
                inputs.len(),
                output_count,
                harness.index.bits().unwrap_or(64) as usize / 8,
                usize::from(timing != Timing::None),
            ];
            let arguments: Vec<Value> =
                [command[1], text].into_iter().chain(counts.map(|count| b.int(count as i64, Type::i64()))).collect();
            call_runtime(b, entry, "__mlirc_start", &arguments, None);
        }
        let buffers: Vec<Value> = inputs.iter().zip(0..).map(|(&ty, number)| harness.read(b, number, ty)).collect();
        let mut status = b.int(0, Type::i32());
        let mut run = |b: &mut Builder<'_>, harness: &mut Harness| {
            let values = harness.call_entry(b, &buffers);
            match values[..] {
                [value] if returns_status => status = value,
                _ => {
                    let outputs = values.iter().zip(&written).filter(|output| *output.1).map(|output| *output.0);
                    outputs.zip(0..).for_each(|(value, number)| harness.write(b, number, value));
                }
            }
        };
        if timing == Timing::None {
            run(b, &mut harness);
        } else {
            let goes_on = |b: &mut Builder<'_>, _: &[Value]| {
                let more = call_runtime(b, entry, "__mlirc_bench_next", &[], Some(Type::i64()));
                let zero = b.int(0, Type::i64());
                b.cmpi(IntPredicate::Ne, more.expect("it has a result"), zero)
            };
            b.while_loop(&[], goes_on, |b, _| {
                run(b, &mut harness);
                Vec::new()
            });
        }
        if has_values {
            call_runtime(b, entry, "__mlirc_finish", &[], None);
        }
        func::Return::build(b, &[status]);
    });
    Ok(())
}

/// Calls a function of the runtime, which is declared just before `entry` at its first use.
fn call_runtime(
    b: &mut Builder<'_>,
    entry: Op,
    name: &str,
    arguments: &[Value],
    result: Option<Type>,
) -> Option<Value> {
    let ours = std::iter::successors(b.prev(entry), |&op| b.prev(op))
        .map_while(|op| b.symbol_name(op).filter(|own| own.starts_with("__mlirc_")));
    if !ours.collect::<Vec<_>>().contains(&name) {
        let inputs = b.types(arguments);
        b.at(InsertPoint::Before(entry), |b| b.llvm_declare(name, &inputs, result, false));
    }
    b.llvm_call(name, arguments, result)
}

impl Harness {
    fn string(&mut self, b: &mut Builder<'_>, text: &str) -> Value {
        self.strings += 1;
        let name = format!("__mlirc_text{}", self.strings);
        b.at(InsertPoint::Before(self.entry), |b| b.llvm_string(&name, text.as_bytes()));
        b.address_of(&name)
    }

    /// The buffer that holds argument `number`.
    fn read(&mut self, b: &mut Builder<'_>, number: i64, ty: Type) -> Value {
        let arguments = [b.int(number, Type::i64()), self.string(b, &plain_text(ty))];
        let address =
            call_runtime(b, self.entry, "__mlirc_input", &arguments, Some(Type::ptr())).expect("it has a result");
        let descriptor = b.llvm_load(address, descriptor_type(ty.rank(), self.index), None);
        reinterpret(b, descriptor, buffer_type(ty))
    }

    fn call_entry(&self, b: &mut Builder<'_>, buffers: &[Value]) -> Vec<Value> {
        let (inputs, results) = signature(b, self.entry);
        let unpack = |(number, (&buffer, &ty)): (usize, (&Value, &Type))| match () {
            () if ty.is_tensor() => tensor_of(b, buffer, ty, is_marked_writable(b, self.entry, number) == Some(true)),
            () if ty.is_memref() => b.memref_cast(buffer, ty),
            () if ty.is_vector() => {
                let start = b.index(0);
                b.simple(Load::def(), &[buffer, start], ty)
            }
            () => b.load(buffer, &[]),
        };
        let arguments: Vec<Value> = buffers.iter().zip(inputs).enumerate().map(unpack).collect();
        let name = b.symbol_name(self.entry).expect("a symbol has a name");
        if llvm::Func::of(b, self.entry).is_some() {
            return Vec::from_iter(b.llvm_call(name, &arguments, results.first().copied()));
        }
        b.call(name, &arguments, &results)
    }

    /// Goes through a function, because a call keeps a buffer alive and a cast to its descriptor does not.
    fn write(&mut self, b: &mut Builder<'_>, number: i64, value: Value) {
        let ty = b.ty(value);
        let name = format!("__mlirc_output{number}");
        let value = if ty.is_tensor() { buffer_of(b, value) } else { value };
        let passed = [b.ty(value)];
        let writer = b.at(InsertPoint::Before(self.entry), |b| Func::declare(b, &name, &passed, &[]).0);
        b.set_attr(writer, "no_inline", Attr::unit());
        b.fill_region(writer, 0, &passed, |b, arguments| {
            let mut buffer = arguments[0];
            if !passed[0].is_memref() {
                buffer =
                    b.alloca(&ty.shape().iter().map(|&size| Mixed::Static(size)).collect::<Vec<_>>(), ty.element());
                if ty.is_vector() {
                    let start = b.index(0);
                    b.insert(Store::def(), mlirc_ir::NewOp::new(&[arguments[0], buffer, start], &[]));
                } else {
                    b.store(arguments[0], buffer, &[]);
                }
            }
            let fields = descriptor_type(ty.rank(), self.index);
            let one = b.int(1, Type::i32());
            let descriptor = reinterpret(b, buffer, fields);
            let address = b.llvm_alloca(fields, one, None);
            b.llvm_store(descriptor, address, None);
            let arguments = [b.int(number, Type::i64()), self.string(b, &plain_text(ty)), address];
            call_runtime(b, self.entry, "__mlirc_output", &arguments, None);
            func::Return::build(b, &[]);
        });
        b.call(&name, &[value], &[]);
    }
}
