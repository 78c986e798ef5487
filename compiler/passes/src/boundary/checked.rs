//! `NAME_try`: a public function behind plain pointers, which returns a status instead of exiting.
//!
//! Its parameters are those of [`Passing`] for each argument and each result, then a pointer, which
//! may be null, to `{int32_t code; const char *message;}`. It returns 0, or 1 after an error.

use mlirc_analysis::layout;
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::bufferization::is_marked_writable;
use mlirc_dialects::func::{self, Func};
use mlirc_dialects::internal::{NO_WRAPPER, POINTERS, WRITTEN};
use mlirc_dialects::llvm::LlvmBuild;
use mlirc_dialects::memref::MemRefBuild;
use mlirc_dialects::scf::ScfBuild;
use mlirc_dialects::{Build, eh};
use mlirc_ir::{
    Attr, Builder, DYNAMIC, DataLayout, InsertPoint, Ir, Mixed, Op, Symbols, Target, Type, Value, intern_str,
};

use super::start::{buffer_of, buffer_type, descriptor_type, reinterpret, tensor_of};

/// How one argument or result of a function crosses its `NAME_try`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// A number, by value.
    Scalar(Type),
    /// A pointer to row-major elements, then each dynamic size; or a pointer to a number that C99 lacks.
    Elements(Type),
    /// A pointer to room for a number, or for the elements of a tensor of static shape.
    Filled(Type),
    /// A pointer to where the address of a `malloc` block goes, then a pointer to room for the sizes.
    Allocated(Type),
}

pub fn checked_name(name: &str) -> &'static str {
    intern_str(&format!("{name}_try"))
}

/// `None` if the function has a type that plain pointers cannot carry.
pub fn checked_signature(ir: &Ir, function: Op) -> Option<Vec<Passing>> {
    let is_scalar = |ty: Type| {
        ty.is_index()
            || ty == Type::f32()
            || ty == Type::f64()
            || (ty.is_int() && matches!(ty.bits(), Some(1 | 8 | 16 | 32 | 64)))
    };
    let is_number = |ty: Type| {
        let is_narrow = (ty.is_float() && ty.bits() <= Some(16)) || (ty.is_int() && ty.bits() <= Some(8));
        is_narrow || is_scalar(ty.complex_part().unwrap_or(ty))
    };
    let is_dense =
        |ty: Type| is_number(ty.element()) && (ty == buffer_type(ty) || ty == Type::tensor(ty.shape(), ty.element()));
    let function = Func::of(ir, function)?;
    let inputs = function.inputs(ir).iter().map(|&ty| {
        if is_scalar(ty) || ty.is_ptr() {
            Some(Passing::Scalar(ty))
        } else {
            (is_number(ty) || is_dense(ty)).then_some(Passing::Elements(ty))
        }
    });
    let results = function.results(ir).iter().map(|&ty| {
        let fits = is_number(ty) || (ty.is_tensor() && is_dense(ty));
        fits.then(|| if ty.dynamic_dims() == 0 { Passing::Filled(ty) } else { Passing::Allocated(ty) })
    });
    inputs.chain(results).collect()
}

pub(super) fn add_all(ir: &mut Ir, root: Op, functions: &[Op], target: &Target) {
    let mut symbols = Symbols::new(ir, root);
    for &function in functions {
        let (name, Some(module)) =
            (checked_name(ir.symbol_name(function).expect("a symbol has a name")), ir.parent_op(function))
        else {
            continue;
        };
        if symbols.in_table(module, name).is_some() {
            continue;
        }
        let Some(passings) = checked_signature(ir, function) else {
            continue;
        };
        let layout = layout::at_or_above(ir, function, target);
        let b = &mut Builder::after(ir, function);
        if passings.iter().any(|passing| matches!(passing, Passing::Allocated(_)))
            && symbols.in_table(module, ALLOCATE).is_none()
        {
            let declaration = b.llvm_declare(ALLOCATE, &[Type::i64(); 2], Some(Type::ptr()), false).0;
            symbols.add(b, declaration);
        }
        add(b, Func(function), name, &passings, &layout, target);
    }
}

const ALLOCATE: &str = "__mlirc_alloc";

fn add(b: &mut Builder<'_>, callee: Func, name: &str, passings: &[Passing], layout: &DataLayout, target: &Target) {
    let parameters = |passing: &Passing| match *passing {
        Passing::Scalar(ty) => vec![ty],
        Passing::Elements(ty) => [vec![Type::ptr()], vec![Type::index(); ty.dynamic_dims()]].concat(),
        Passing::Filled(_) => vec![Type::ptr()],
        Passing::Allocated(_) => vec![Type::ptr(); 2],
    };
    let types: Vec<Type> = passings.iter().flat_map(parameters).chain([Type::ptr()]).collect();
    let function = Func::declare(b, name, &types, &[Type::i32()]).0;
    b.set_attr(function, "sym_visibility", None);
    NO_WRAPPER.mark(b, function);
    let (mut pointers, mut position) = (Vec::new(), 0);
    for passing in passings {
        let is_lent = match passing {
            Passing::Elements(ty) => ty.is_shaped(),
            other => matches!(other, Passing::Filled(_)),
        };
        pointers.push(if is_lent { position } else { -1 });
        position += parameters(passing).len() as i64;
    }
    // The caller sees what is written to a memref, so no copy may stand in for one.
    let is_written = |number: i64| {
        callee.inputs(b)[number as usize].is_tensor() && is_marked_writable(b, callee.0, number as usize) == Some(true)
    };
    let written: Vec<i64> = (0..callee.inputs(b).len() as i64).filter(|&number| is_written(number)).collect();
    POINTERS.set(b, function, pointers);
    // A write to a memref would change a tensor that lies in it. In an arena there is no room to spare for a copy.
    let has_memref = target.has_heap && callee.inputs(b).iter().any(|ty| ty.is_memref());
    let tensors = (0..).zip(callee.inputs(b)).filter(|input| input.1.is_tensor()).map(|input| input.0);
    let at_risk = if has_memref { tensors.collect() } else { written.clone() };
    WRITTEN.set(b, function, at_risk);
    b.fill_region(function, 0, &types, |b, parameters| {
        let mut parameters = parameters.iter().copied();
        let region = b.region(function, 0);
        let results = callee.results(b);
        let mut next = || parameters.next().expect("a parameter for each passing");
        let (inputs, outputs) = passings.split_at(callee.inputs(b).len());
        let unpack = |(number, passing): (i64, &Passing)| {
            let first = next();
            let Passing::Elements(ty) = *passing else { return first };
            let sizes: Vec<Mixed> =
                ty.shape().iter().map(|&size| if size == DYNAMIC { next().into() } else { size.into() }).collect();
            let buffer = view(b, first, ty, &sizes, layout);
            match () {
                () if ty.is_tensor() => tensor_of(b, buffer, ty, written.contains(&number)),
                () if ty.is_memref() => buffer,
                () => b.load(buffer, &[]),
            }
        };
        let arguments: Vec<Value> = (0..).zip(inputs).map(unpack).collect();
        let ok = b.add_block(region, results);
        let failed = b.add_block(region, &[eh::error_type()]);
        let invoke = eh::Invoke::parts(
            &arguments,
            &[],
            &[],
            Attr::symbol(b.symbol_name(callee.0).expect("a symbol has a name")),
            eh::Invoke::results_attr(results),
        );
        b.insert(eh::Invoke::def(), invoke.successors(&[ok, failed]));

        b.point = InsertPoint::End(ok);
        for (&passing, value) in outputs.iter().zip(b.args(ok).to_vec()) {
            let address = next();
            let sizes = matches!(passing, Passing::Allocated(_)).then(&mut next);
            // A tensor reaches its room once it is known where the tensor lies.
            if sizes.is_some() || !b.ty(value).is_tensor() {
                deliver(b, value, address, sizes, layout);
            }
        }
        let success = b.int(0, Type::i32());
        func::Return::build(b, &[success]);

        b.point = InsertPoint::End(failed);
        let error = b.args(failed)[0];
        let report = next();
        let null = b.llvm_zero(Type::ptr());
        let is_wanted = b.llvm_icmp(IntPredicate::Ne, report, null);
        b.if_then(is_wanted, |b| {
            let fields =
                [eh::Code::build(b, error, Type::i32()).code(b), eh::Message::build(b, error, Type::ptr()).text(b)];
            let filled = b.aggregate(Type::structure(&[Type::i32(), Type::ptr()]), &fields);
            b.llvm_store(filled, report, None);
        });
        let failure = b.int(1, Type::i32());
        func::Return::build(b, &[failure]);
    });
}

/// The row-major buffer at `address` that is shaped like `ty`.
fn view(b: &mut Builder<'_>, address: Value, ty: Type, sizes: &[Mixed], layout: &DataLayout) -> Value {
    let index = layout.index_type();
    let fields = descriptor_type(ty.rank(), layout.index_type());
    let zero = b.int(0, index);
    let mut stride = b.index(1);
    let mut descriptor = b.aggregate(fields, &[address, address, zero]);
    for (dim, &size) in sizes.iter().enumerate().rev() {
        let size = b.materialize(size);
        for (list, value) in [(3, size), (4, stride)] {
            let value = b.convert(value, index, true);
            descriptor = b.insert_value(descriptor, value, &[list, dim as i64]);
        }
        stride = b.muli(stride, size);
    }
    reinterpret(b, descriptor, buffer_type(ty))
}

/// Stores a number at `address`, or a tensor in a new block whose address is stored there.
fn deliver(b: &mut Builder<'_>, value: Value, address: Value, sizes_address: Option<Value>, layout: &DataLayout) {
    let ty = b.ty(value);
    let Some(sizes_address) = sizes_address else {
        let slot = view(b, address, ty, &[], layout);
        return b.store(value, slot, &[]);
    };
    let source = buffer_of(b, value);
    let sizes = b.memref_dims(source);
    let mut bytes = b.int(layout.size_of(ty.element()).expect("the elements are numbers") as i64, Type::i64());
    let mut extents = Vec::new();
    for &size in &sizes {
        let size = b.materialize(size);
        let wide = b.convert(size, Type::i64(), true);
        bytes = b.muli(bytes, wide);
        extents.push(b.convert(size, layout.index_type(), true));
    }
    let extents = b.aggregate(Type::array(sizes.len() as u64, layout.index_type()), &extents);
    let any_alignment = b.int(0, Type::i64());
    let block = b.llvm_call(ALLOCATE, &[bytes, any_alignment], Some(Type::ptr())).expect("it has a result");
    b.llvm_store(extents, sizes_address, None);
    b.llvm_store(block, address, None);
    let target = view(b, block, ty, &sizes, layout);
    b.copy(source, target);
}
