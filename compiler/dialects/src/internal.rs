//! The `mlirc.*` ops and attributes, through which one pass tells a later one what it knows.
//!
//! Each attribute is declared once, below. The verifier checks its type and the op that carries it, and passes go
//! through [`Key`]: `TUNED.is_on(ir, function)`, `PACKED.set(ir, op, 1)`.

use std::marker::PhantomData;

use mlirc_ir::constraint::*;
use mlirc_ir::traits::{ELEMENTWISE, NO_EFFECT, PURE, VIEW};
use mlirc_ir::{Attr, Dialect, Ir, Op, Registry, Result, Symbols, Type, check, ops};

use crate::attributes::lists;
use crate::bufferizable::{Access, Bufferizable};
pub use crate::linalg::{Kernel, KernelYield};

/// What `build` and `run` do with an attribute that they find in a source file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FromSource {
    /// They remove it: no result depends on it.
    Ignored,
    /// It is a promise that nothing checks, so a wrong one could change a result.
    Refused,
}

pub struct Declaration {
    pub name: &'static str,
    /// The ops that may carry it, with spaces between them. A name that ends in `*` stands for all that begin so.
    pub ops: &'static str,
    pub rule: AttrRule,
    pub from_source: FromSource,
}

/// An attribute whose value is a `T`. With `()`, it is a mark that an op has or lacks.
pub struct Key<T> {
    pub name: &'static str,
    value: PhantomData<T>,
}

/// What an internal attribute can hold.
pub trait Payload: Sized {
    const RULE: AttrRule;
    fn to_attr(self) -> Attr;
    fn from_attr(attr: Attr) -> Option<Self>;
}

impl<T: Payload> Key<T> {
    pub fn is_on(&self, ir: &Ir, op: Op) -> bool {
        ir.attr(op, self.name).is_some()
    }

    pub fn get(&self, ir: &Ir, op: Op) -> Option<T> {
        T::from_attr(ir.attr(op, self.name)?)
    }

    pub fn set(&self, ir: &mut Ir, op: Op, value: T) {
        ir.set_attr(op, self.name, value.to_attr());
    }

    pub fn remove(&self, ir: &mut Ir, op: Op) {
        ir.set_attr(op, self.name, None);
    }

    /// Gives `to` the value that `from` has, or none if it has none.
    pub fn copy(&self, ir: &mut Ir, from: Op, to: Op) {
        ir.set_attr(to, self.name, ir.attr(from, self.name));
    }
}

impl Key<()> {
    pub fn mark(&self, ir: &mut Ir, op: Op) {
        self.set(ir, op, ());
    }

    pub fn mark_if(&self, ir: &mut Ir, op: Op, condition: bool) {
        ir.set_attr(op, self.name, condition.then(Attr::unit));
    }
}

macro_rules! attributes {
    ($($(#[$doc:meta])* $key:ident: $payload:ty = $name:literal on $ops:expr, $from_source:ident;)*) => {
        $($(#[$doc])* pub const $key: Key<$payload> = Key { name: $name, value: PhantomData };)*

        pub const ATTRIBUTES: &[Declaration] = &[$(Declaration {
            name: $name,
            ops: $ops,
            rule: <$payload as Payload>::RULE,
            from_source: FromSource::$from_source,
        }),*];
    };
}

const FUNCTIONS: &str = "func.func llvm.func async.func";
const PARALLEL_LOOPS: &str = "scf.parallel scf.forall affine.parallel";
const STRUCTURED_OPS: &str = "linalg.* mlirc.kernel";

attributes! {
    /// The function gets no C wrapper, though it is public. Set by `boundary`; read by `checks` and `to_core`.
    NO_WRAPPER: () = "mlirc.no_wrapper" on FUNCTIONS, Refused;
    /// For each argument and each result of the function that this `NAME_try` invokes, the position of the parameter
    /// that points at its elements or at room for them, or -1. Set by `boundary`; read when results are given their room.
    POINTERS: Vec<i64> = "mlirc.pointers" on "func.func", Refused;
    /// The positions of the tensors that the function which this `NAME_try` invokes may overwrite. Set and read as
    /// `mlirc.pointers` is.
    WRITTEN: Vec<i64> = "mlirc.written" on "func.func", Refused;
    /// The name that a renamed symbol had in the source. Set by `boundary`; read for the debug info.
    SOURCE_NAME: &'static str = "mlirc.source_name" on "func.func llvm.* memref.global async.func", Ignored;
    /// The sorted positions of the tensors that other code gives: the arguments of a definition, or the results of a
    /// declaration. Set by `checks`; read by `to_core`, which tests their descriptors.
    FOREIGN_TENSORS: Vec<i64> = "mlirc.foreign_tensors" on FUNCTIONS, Refused;

    /// The scalar op gets none of the liberties of `linalg` ops, as when the source did not write it inside one. Set
    /// by `import` and by fusion; read by the kernel compiler.
    EXACT: () = "mlirc.exact" on "*", Refused;
    /// The op began on tensors, so an output overlaps no operand but an identical input. Set by the kernel compiler
    /// on tensors; read when it emits loops.
    DISJOINT: () = "mlirc.disjoint" on STRUCTURED_OPS, Refused;
    /// The number of the contraction's input that was laid out in panels, padding included. Set when weights are
    /// packed; read by the emitter.
    PACKED: i64 = "mlirc.packed" on "linalg.*", Refused;
    /// The function holds one structured op or kernel, of this kind in words, and nothing else. Set when kernels are outlined; read by the
    /// emitter and by `--profile`.
    KERNEL: &'static str = "mlirc.kernel" on FUNCTIONS, Ignored;
    /// The level of CPU that this copy of a function is for. Set when the copies are made; read by the passes that
    /// depend on the CPU, and by the code generator.
    CPU_VARIANT: i64 = "mlirc.cpu_variant" on FUNCTIONS, Ignored;
    /// The function's loops are already tiled, unrolled and vectorised. Set by the emitter; read by the loop
    /// optimiser and the code generator, which leave them alone.
    TUNED: () = "mlirc.tuned" on FUNCTIONS, Ignored;
    /// The loop's values are to stay in registers at the cost of any others: LLVM otherwise takes all loops of one
    /// depth to be equally busy. Set by the emitter; read when regions are flattened.
    HOT: () = "mlirc.hot" on "scf.* affine.for", Ignored;

    /// Every iteration of this loop of one dimension is worth a task. Set by the kernel compiler; read when parallel
    /// loops are lowered.
    THREADED: () = "mlirc.threaded" on "scf.parallel", Refused;
    /// The work of one iteration. Set by the loop optimiser; read, in place of an estimate, when parallel loops are
    /// lowered.
    ITERATION_WORK: i64 = "mlirc.iteration_work" on PARALLEL_LOOPS, Ignored;
    /// The loop is in a task already. Set and read while parallel loops are lowered.
    SEQUENTIAL: () = "mlirc.sequential" on PARALLEL_LOOPS, Refused;
    /// The task must have ended before the next op begins. Set by `import`; read when tasks are outlined.
    AT_ONCE: () = "mlirc.at_once" on "async.execute", Refused;
    /// The positions of the task's values that are buffers to free with it. Set by `import`; read by `to_core`.
    FREES: Vec<i64> = "mlirc.frees" on "async.* func.func", Refused;
    /// The task's type, from before handles became pointers. Set and read by `to_core`.
    TASK_TYPE: Type = "mlirc.task_type" on "async.*", Refused;

    /// The source already lies where it is to go. Set by the bufferizer's analysis; read by its rewrite.
    IN_PLACE: () = "mlirc.in_place" on "tensor.*", Refused;
    /// Nothing else uses the buffer of the destination, and the data must land in it.
    MUST_LAND: () = "mlirc.must_land" on "bufferization.materialize_in_destination", Refused;
    /// The op gives a copy, and this is the number of the `Owner` who frees it. Set by the bufferizer's analysis; read
    /// by its rewrite.
    COPY_FOR: i64 = "mlirc.copy_for" on "bufferization.to_buffer", Refused;
    /// For each result, "fresh", "constant" or the number of the argument that it lies in. Without it all are fresh.
    /// Set by the bufferizer's analysis; read by its rewrite.
    RETURNS: Vec<Attr> = "mlirc.returns" on FUNCTIONS, Refused;
    /// The compiler made this buffer, and frees it after its last use. Set by the builder; read by the alias analysis
    /// and the bufferizer.
    OWNED: () = "mlirc.owned" on "memref.alloc", Refused;
    /// The compiler made this buffer, and frees it when the function returns. Set and read by the bufferizer.
    UNTIL_RETURN: () = "mlirc.until_return" on "memref.alloc", Refused;
    /// The op needs new stack each time that it runs. Set and read by `to_core`.
    KEPT: () = "mlirc.kept" on "memref.* llvm.alloca", Refused;
    /// The op takes stack only when it runs, though its size is static. Set and read by `to_core`.
    ON_DEMAND: () = "mlirc.on_demand" on "memref.alloca", Refused;
}

/// The one attribute of arguments and results: in core IR, the type that the source gave one, where C's convention
/// depends on that. Set by `to_core`; read by the code generator.
pub const SOURCE_TYPE: &str = "mlirc.source_type";

/// The function that gives the level of the CPU, as an `i32`. The code generator defines it.
pub const CPU_LEVEL: &str = "__mlirc_cpu_level";

ops! {
    Ownership;
    /// Takes over a buffer that a call returned: this function frees it.
    Adopt = "mlirc.adopt" => (buffer: ANY_MEMREF) -> (result: same("buffer")) [] { syntax: MARKER }
    /// Gives up a buffer that this function owns: whoever receives the result frees it.
    HandOver = "mlirc.hand_over" => (buffer: ANY_MEMREF) -> (result: same("buffer")) [] { syntax: MARKER }
    /// Says that a buffer that a call returned lies in the memory of `lender`.
    Borrow = "mlirc.borrow" => (lender: ANY_MEMREF, buffer: ANY_MEMREF) -> (result: same("buffer")) []
        { syntax: "$buffer from $lender attr-dict : type($buffer) , type($lender)", traits: PURE | VIEW }
    /// Keeps a buffer from being freed until here, for the sake of addresses that were taken from it.
    KeepAlive = "mlirc.keep_alive" => (buffer: ANY_MEMREF) -> () [] { syntax: MARKER }
    /// A buffer of static shape and identity layout whose two pointers are both `address`.
    BufferAt = "mlirc.buffer_at" => (address: POINTER) -> (result: MEMREF) [] { syntax: "$address attr-dict : type($result)", traits: PURE }
    /// The pointer that `memref.dealloc` would free.
    AllocationOf = "mlirc.allocation_of" => (buffer: ANY_MEMREF) -> (result: POINTER) [] { syntax: MARKER, traits: PURE }
}

ops! {
    Routines;
    /// Calls a function on the dense buffers of its operands. It only reads the inputs, and writes every element of the
    /// outputs; each result is an output's new contents. Made by `import`; the bufferizer turns it into a call.
    CallRoutine = "mlirc.call_routine" => (inputs* ANY, outputs* TENSOR) -> (results* same("outputs")) [routine: FLAT_SYMBOL] {
        syntax: "$routine (? ins ( $inputs : type($inputs) ) )? outs ( $outputs : type($outputs) ) attr-dict -> type($results)",
        verify_symbols: verify_routine, traits: NO_EFFECT, interfaces: &[&OVERWRITES_OUTPUTS],
    }
}

static OVERWRITES_OUTPUTS: Bufferizable = Bufferizable {
    accesses: |ir, op| {
        let [inputs, outputs] = [0, 1].map(|group| ir.operand_group(op, group).len());
        [vec![Access::Read; inputs], vec![Access::Write { reads: false }; outputs]].concat()
    },
    may_share: |_, _, _, _| false,
};

impl CallRoutine {
    /// The type in which the function takes an operand of the type `ty`.
    pub fn parameter_type(ty: Type) -> Type {
        if ty.is_tensor() { ty.dense_memref(None) } else { ty }
    }
}

fn verify_routine(ir: &Ir, op: Op, symbols: &Symbols) -> Result {
    let parameters: Vec<Type> = ir.types(ir.operands(op)).into_iter().map(CallRoutine::parameter_type).collect();
    crate::func::verify_callee(ir, op, symbols, CallRoutine(op).routine(ir), &parameters, &[])
}

const MARKER: &str = "$buffer attr-dict : type($buffer)";
const POINTER: TypeRule = TypeRule::Exactly(Type::ptr);

const BYTES: TypeRule = TypeRule::Is(
    |ty| ty == Type::i8() || (ty.is_vector() && ty.rank() == 1 && ty.element() == Type::i8()),
    "i8, or a row of them",
);
const TABLE: AttrRule = AttrRule::Is(
    |attr| attr.as_dense().is_some_and(|dense| dense.has_data() && dense.ty() == Type::tensor(&[256], Type::i8())),
    "a constant tensor<256xi8>",
);

ops! {
    Tables;
    /// The entry of a table at an index without sign. Unlike a `tensor.extract`, it fuses and vectorises as arithmetic
    /// does. Importers make it, and `lower-kernels` removes it.
    Lookup = "mlirc.lookup" => (index: same("result")) -> (result: BYTES) [table: TABLE]
        { syntax: "$index attr-dict : type($result)", traits: PURE | ELEMENTWISE }
}

pub(crate) fn register(registry: &mut Registry) {
    registry.add(Dialect::new("mlirc", [Ownership::defs(), Routines::defs(), Tables::defs()].concat()));
    registry.verify_attribute = Some(verify_attribute);
}

pub fn declaration(name: &str) -> Option<&'static Declaration> {
    ATTRIBUTES.iter().find(|declared| declared.name == name)
}

fn verify_attribute(ir: &Ir, op: Op, name: &str, value: Attr) -> Result {
    if !name.starts_with("mlirc.") {
        return Ok(());
    }
    let Some(declared) = declaration(name) else {
        return Err(ir.error(op, format!("has the attribute '{name}', which mlirc does not define")));
    };
    check!(ir, op, lists(declared.ops, ir.name(op)), "cannot have the attribute '{name}'");
    match declared.rule.violation(value) {
        Some(wanted) => Err(ir.error(op, format!("attribute '{name}' must be {wanted}"))),
        None => Ok(()),
    }
}

macro_rules! payloads {
    ($($payload:ty: $rule:expr, $to_attr:expr, $from_attr:expr;)*) => {$(
        impl Payload for $payload {
            const RULE: AttrRule = $rule;

            fn to_attr(self) -> Attr {
                let convert: fn(Self) -> Attr = $to_attr;
                convert(self)
            }

            fn from_attr(attr: Attr) -> Option<Self> {
                let convert: fn(Attr) -> Option<Self> = $from_attr;
                convert(attr)
            }
        }
    )*};
}

payloads! {
    (): UNIT, |()| Attr::unit(), |_| Some(());
    i64: I64, Attr::i64, Attr::as_i64;
    Type: TYPE, Attr::of_type, Attr::as_type;
    &'static str: STRING, Attr::string, Attr::as_str;
    Vec<i64>: I64S, |values| Attr::i64s(&values), Attr::to_ints;
    Vec<Attr>: ARRAY, Attr::array, |attr| attr.as_array().map(<[Attr]>::to_vec);
}
