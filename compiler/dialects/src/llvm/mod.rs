//! The `llvm` dialect: LLVM's functions, globals, memory and instructions.
//!
//! [`Llvm`] lists the structural ops, [`Instruction`] the arithmetic and casts, and [`Intrinsic`] the
//! `llvm.intr` ops.

pub mod attributes;
mod build;
mod instructions;
mod intrinsics;
pub mod metadata;
mod syntax;
mod verify;

pub use build::LlvmBuild;
pub use instructions::Instruction;
pub use intrinsics::*;
use mlirc_ir::constraint::*;
use mlirc_ir::traits::{ALLOCATES, FUNCTION, ISOLATED, NO_EFFECT, PURE, RETURN_LIKE, SYMBOL, TERMINATOR};
use mlirc_ir::traits::{GRAPH, SINGLE_BLOCK, SYMBOL_TABLE};
use mlirc_ir::{Attr, AttrKind, Dialect, Ir, Mixed, Op, Registry, SuccessorOperands, Type, TypeKind, Value, ops};

use crate::{cf, keywords};

keywords!(Ordering {
    NotAtomic = "not_atomic", Unordered = "unordered", Monotonic = "monotonic", Consume = "consume",
    Acquire = "acquire", Release = "release", AcqRel = "acq_rel", SeqCst = "seq_cst",
});
keywords!(AtomicOp {
    Xchg = "xchg", Add = "add", Sub = "sub", And = "_and", Nand = "nand", Or = "_or", Xor = "_xor", Max = "max",
    Min = "min", UMax = "umax", UMin = "umin", FAdd = "fadd", FSub = "fsub", FMax = "fmax", FMin = "fmin",
    UIncWrap = "uinc_wrap", UDecWrap = "udec_wrap", USubCond = "usub_cond", USubSat = "usub_sat",
    FMaximum = "fmaximum", FMinimum = "fminimum",
});
keywords!(Linkage {
    Private = "private", Internal = "internal", AvailableExternally = "available_externally", LinkOnce = "linkonce",
    Weak = "weak", Common = "common", Appending = "appending", ExternWeak = "extern_weak",
    LinkOnceOdr = "linkonce_odr", WeakOdr = "weak_odr", External = "external",
});
keywords!(ComdatKind {
    Any = "any", ExactMatch = "exactmatch", Largest = "largest", NoDeduplicate = "nodeduplicate", SameSize = "samesize",
});

impl Linkage {
    /// That of a function or an `llvm.mlir.global`.
    pub fn of(ir: &Ir, op: Op) -> Linkage {
        let named =
            function_attr(ir, op, "linkage").and_then(|linkage| Linkage::named(linkage.dialect_body("llvm.linkage")?));
        named.unwrap_or(Linkage::External)
    }

    pub fn dialect_attr(self) -> Attr {
        Attr::dialect("llvm.linkage", self.keyword())
    }

    /// Whether no other object file can name the symbol.
    pub fn is_local(self) -> bool {
        matches!(self, Linkage::Private | Linkage::Internal)
    }
}

/// An attribute that `llvm.func` has. On a `func.func` it is written with the prefix `llvm.`.
pub fn function_attr(ir: &Ir, op: Op, name: &str) -> Option<Attr> {
    let prefixed =
        || ir.attrs(op).iter().find(|entry| entry.0.strip_prefix("llvm.") == Some(name)).map(|entry| entry.1);
    ir.attr(op, name).or_else(prefixed)
}

/// The names and values in a `passthrough` list. A name alone has an empty value.
pub fn passthrough(list: Attr) -> Option<Vec<(&'static str, &'static str)>> {
    let entry = |entry: &Attr| match entry.as_array() {
        Some([name, value]) => name.as_str().zip(value.as_str()),
        _ => Some((entry.as_str()?, "")),
    };
    list.as_array()?.iter().map(entry).collect()
}

/// `#llvm.target_features<["+a", "-b"]>`, or a string, as `+a,-b`.
pub fn target_features(features: Attr) -> Option<String> {
    let Some(list) = attributes::TARGET_FEATURES.of_attr(features) else { return features.as_str().map(str::to_owned) };
    let names: Option<Vec<&str>> = list.required("features").as_array()?.iter().map(|name| name.as_str()).collect();
    Some(names?.join(","))
}

/// `tail`, `musttail` or `notail`, if a call says so.
pub fn tail_call_kind(ir: &Ir, call: Op) -> Option<&'static str> {
    ir.attr(call, "TailCallKind")?.dialect_body("llvm.tailcallkind").filter(|&kind| kind != "none")
}

pub const PTR: TypeRule = TypeRule::Is(Type::is_ptr, "a pointer");
const PTR_LIKE: TypeRule = TypeRule::Is(|ty| scalar_of(ty).is_ptr(), "a pointer or a vector of pointers");
const VALUE: TypeRule = TypeRule::Is(is_value_type, "a type that LLVM has");
const TOKEN: TypeRule = TypeRule::Exactly(token_type);
const ORDERING: AttrRule = AttrRule::Keyword(Ordering::KEYWORDS);
const LINKAGE: AttrRule = AttrRule::BareEnum("llvm.linkage", Linkage::KEYWORDS);
const VISIBILITY_KIND: AttrRule = AttrRule::Keyword(&["default", "hidden", "protected"]);
const UNNAMED_ADDR: AttrRule = AttrRule::Keyword(&["named_addr", "local_unnamed_addr", "unnamed_addr"]);
#[rustfmt::skip]
const CONVENTION: AttrRule = AttrRule::BareEnum("llvm.cconv", &[
    "ccc", "fastcc", "coldcc", "tailcc", "aarch64_sve_vectorcallcc", "aarch64_vectorcallcc", "amdgpu_cscc",
    "amdgpu_escc", "amdgpu_gfxcc", "amdgpu_gscc", "amdgpu_hscc", "amdgpu_kernelcc", "amdgpu_lscc", "amdgpu_pscc",
    "amdgpu_vscc", "anyregcc", "arm_aapcs_vfpcc", "arm_aapcscc", "arm_apcscc", "avr_builtincc", "avr_intrcc",
    "avr_signalcc", "cc_10", "cc_11", "cfguard_checkcc", "cxx_fast_tlscc", "hhvm_ccc", "hhvmcc", "intel_ocl_bicc",
    "m68k_intrcc", "msp430_builtincc", "msp430_intrcc", "preserve_allcc", "preserve_mostcc", "ptx_devicecc",
    "ptx_kernelcc", "spir_funccc", "spir_kernelcc", "swiftcc", "swifttailcc", "wasm_emscripten_invokecc", "win64cc",
    "x86_64_sysvcc", "x86_fastcallcc", "x86_intrcc", "x86_regcallcc", "x86_stdcallcc", "x86_thiscallcc",
    "x86_vectorcallcc",
]);
const C_FUNCTION: AttrRule =
    AttrRule::Is(|attr| attr.as_type().is_some_and(|ty| c_signature(ty).is_some()), "an !llvm.func type");
const BLOCK_TAG: AttrRule = AttrRule::Is(|attr| metadata::node_of(attr, "blocktag").is_some(), "a #llvm.blocktag");
const BLOCK_ADDRESS: AttrRule = AttrRule::Is(|attr| tagged_block(attr).is_some(), "a #llvm.blockaddress");
const STRINGS: AttrRule = AttrRule::Is(|attr| all_items(attr, |item| item.as_str().is_some()), "an array of strings");
/// Stands in `rawConstantIndices` for an index that is an operand.
const DYNAMIC_INDEX: i64 = i32::MIN as i64;

ops! {
    Llvm;
    /// A number, a string, or elements of a vector, an array or a struct.
    Constant = "llvm.mlir.constant" => () -> (result: VALUE) [value: ATTR]
        { syntax: "( $value ) attr-dict : type($result)", verify: verify::constant, traits: PURE }
    Undef = "llvm.mlir.undef", Poison = "llvm.mlir.poison", Zero = "llvm.mlir.zero"
        => () -> (result: VALUE) [] { syntax: "attr-dict : type($result)", traits: PURE }
    /// The token that stands for nothing.
    NoneToken = "llvm.mlir.none" => () -> (result: TOKEN) [] { syntax: "attr-dict : type($result)", traits: PURE }
    /// The address of a global or a function.
    AddressOf = "llvm.mlir.addressof" => () -> (result: PTR) [global_name: FLAT_SYMBOL]
        { syntax: "$global_name attr-dict : type($result)", verify_symbols: verify::address_of, traits: PURE }
    /// Memory that holds `value`, or what the region returns; with neither, a declaration.
    Global = "llvm.mlir.global" => () -> () [
        sym_name: SYMBOL_NAME, global_type: TYPE, linkage: LINKAGE, constant? UNIT, value? ATTR, alignment? I64,
        addr_space? I32, thread_local_? UNIT, visibility_? VISIBILITY_KIND, unnamed_addr? UNNAMED_ADDR, section? STRING,
    ] {
        regions: &["initializer"], parse: syntax::parse_global, print: syntax::print_global, verify: verify::global,
        traits: ISOLATED | SYMBOL,
    }
    /// The address of a function, as one in this object.
    DsoLocalEquivalent = "llvm.dso_local_equivalent" => () -> (result: PTR) [function_name: FLAT_SYMBOL]
        { syntax: "$function_name attr-dict : type($result)", verify_symbols: verify::address_of, traits: PURE }
    /// A second name for the address that the region returns.
    Alias = "llvm.mlir.alias" => () -> () [
        sym_name: SYMBOL_NAME, alias_type: TYPE, linkage: LINKAGE, thread_local_? UNIT, visibility_? VISIBILITY_KIND,
        unnamed_addr? UNNAMED_ADDR,
    ] {
        regions: &["initializer"], parse: syntax::parse_alias, print: syntax::print_alias, verify: verify::alias,
        traits: ISOLATED | SYMBOL | SINGLE_BLOCK,
    }
    /// A function whose address `resolver` gives when the program is loaded.
    IFunc = "llvm.mlir.ifunc" => () -> () [
        sym_name: SYMBOL_NAME, i_func_type: C_FUNCTION, resolver: FLAT_SYMBOL, resolver_type: TYPE, linkage: LINKAGE,
        address_space? I32, visibility_? VISIBILITY_KIND, unnamed_addr? UNNAMED_ADDR,
    ] { parse: syntax::parse_ifunc, print: syntax::print_ifunc, verify_symbols: verify::ifunc, traits: SYMBOL }
    /// Holds selectors.
    Comdat = "llvm.comdat" => () -> () [sym_name: SYMBOL_NAME] {
        regions: &["body"], syntax: "$sym_name $body attr-dict", traits: SYMBOL | SYMBOL_TABLE | GRAPH | SINGLE_BLOCK,
    }
    /// Says what happens if several files define the symbols that name it.
    ComdatSelector = "llvm.comdat_selector" => () -> ()
        [sym_name: SYMBOL_NAME, comdat: AttrRule::Keyword(ComdatKind::KEYWORDS)]
        { syntax: "$sym_name $comdat attr-dict", traits: SYMBOL, parents: &["llvm.comdat"] }
    /// The address of the block that has the tag.
    BlockAddress = "llvm.blockaddress" => () -> (result: PTR) [block_addr: BLOCK_ADDRESS] {
        syntax: "$block_addr attr-dict : type($result)", parse: syntax::parse_node_first,
        verify_symbols: verify::block_address, traits: PURE,
    }
    /// Marks its block for `llvm.blockaddress`.
    BlockTag = "llvm.blocktag" => () -> () [tag: BLOCK_TAG] { syntax: "$tag attr-dict", parse: syntax::parse_node_first }
    /// Goes to the block at `address`, which is one of its successors.
    IndirectBr = "llvm.indirectbr" => (address: PTR, forwarded* VALUE) -> () [indbr_operand_segments: I32S] {
        successors: &["targets"], variadic_successors: true, traits: PURE | TERMINATOR, verify: verify::indirect_branch,
        parse: syntax::parse_indirect_branch, print: syntax::print_indirect_branch, branch: indirect_edge,
    }
    /// Functions that run before `main`.
    GlobalCtors = "llvm.mlir.global_ctors" => () -> () [ctors: ARRAY, priorities: INT_ARRAY, data? ARRAY] {
        syntax: "(? ctors = $ctors , priorities = $priorities , data = $data )? attr-dict", verify_symbols: verify::structors,
    }
    /// Functions that run at exit.
    GlobalDtors = "llvm.mlir.global_dtors" => () -> () [dtors: ARRAY, priorities: INT_ARRAY, data? ARRAY] {
        syntax: "(? dtors = $dtors , priorities = $priorities , data = $data )? attr-dict", verify_symbols: verify::structors,
    }
    /// Settings of the compiler that made the module.
    ModuleFlags = "llvm.module_flags" => () -> () [flags: ARRAY] { syntax: "$flags attr-dict", traits: PURE }
    /// Flags that the object carries to the linkers of Windows and macOS. ELF's linkers read none.
    LinkerOptions = "llvm.linker_options" => () -> () [options: STRINGS] { syntax: "$options attr-dict", parents: &["builtin.module"] }
    /// A function with a C signature; without a body, the declaration of one.
    Func = "llvm.func" => () -> () [
        sym_name: SYMBOL_NAME, function_type: C_FUNCTION, linkage? LINKAGE, arg_attrs? DICTS, res_attrs? DICTS,
        personality? FLAT_SYMBOL, CConv? CONVENTION, visibility_? VISIBILITY_KIND, unnamed_addr? UNNAMED_ADDR,
    ] {
        regions: &["body"], parse: syntax::parse_function, print: syntax::print_function, verify: verify::function,
        traits: FUNCTION | ISOLATED | SYMBOL,
    }
    Return = "llvm.return" => (value? VALUE) -> () [] {
        syntax: "attr-dict (? $value : type($value) )?", verify: verify::returned, traits: PURE | TERMINATOR | RETURN_LIKE,
    }
    /// Calls `callee`, or else the pointer that is the first of the arguments.
    Call = "llvm.call" => (arguments* VALUE, bundles* VALUE) -> (result? VALUE)
        [callee? FLAT_SYMBOL, var_callee_type? C_FUNCTION, op_bundle_sizes? I32S, CConv? CONVENTION]
        { parse: syntax::parse_call, print: syntax::print_call, verify_symbols: verify::call }
    /// A call that continues at `unwind` if a C++ exception leaves it.
    Invoke = "llvm.invoke" => (arguments* VALUE, on_return* VALUE, on_unwind* VALUE, bundles* VALUE) -> (result? VALUE)
        [callee? FLAT_SYMBOL, var_callee_type? C_FUNCTION, op_bundle_sizes? I32S, CConv? CONVENTION] {
        successors: &["normal", "unwind"], parse: syntax::parse_call, print: syntax::print_call, traits: TERMINATOR,
        verify: verify::invoke, verify_symbols: verify::call, branch: |_, op, edge| SuccessorOperands::forwarding(op, 1 + edge),
    }
    /// Starts a block that an exception reaches. A clause of array type is a filter.
    LandingPad = "llvm.landingpad" => (clauses* VALUE) -> (result: VALUE) [cleanup? UNIT]
        { parse: syntax::parse_landing_pad, print: syntax::print_landing_pad, verify: verify::landing_pad }
    Resume = "llvm.resume" => (value: VALUE) -> () [] { syntax: "$value attr-dict : type($value)", traits: TERMINATOR }
    /// Calls the LLVM intrinsic of this name.
    CallIntrinsic = "llvm.call_intrinsic" => (arguments* VALUE, bundles* VALUE) -> (result? VALUE)
        [intrin: STRING, op_bundle_sizes? I32S]
        { parse: syntax::parse_call_intrinsic, print: syntax::print_call_intrinsic, verify: verify::call_intrinsic }
    InlineAsm = "llvm.inline_asm" => (arguments* VALUE) -> (result? VALUE) [
        asm_string: STRING, constraints: STRING, has_side_effects? UNIT, is_align_stack? UNIT,
        asm_dialect? AttrRule::Keyword(&["att", "intel"]), operand_attrs? ARRAY,
        tail_call_kind? AttrRule::Enum("llvm.tailcallkind", &["none", "tail", "musttail", "notail"]),
    ] {
        parse: syntax::parse_inline_asm, print: syntax::print_inline_asm,
    }
    Unreachable = "llvm.unreachable" => () -> () [] { syntax: "attr-dict", traits: TERMINATOR }
    Br = "llvm.br" => (forwarded* VALUE) -> () [] {
        successors: &["target"], syntax: "edge($target,$forwarded) attr-dict", traits: PURE | TERMINATOR,
        branch: |_, op, _| SuccessorOperands::forwarding(op, 0),
    }
    CondBr = "llvm.cond_br" => (condition: BOOL, if_true* VALUE, if_false* VALUE) -> () [branch_weights? I32S] {
        successors: &["then", "else"], traits: PURE | TERMINATOR,
        syntax: "$condition (? weights ( $branch_weights ) )? , edge($then,$if_true) , edge($else,$if_false) attr-dict",
        branch: |_, op, edge| SuccessorOperands::forwarding(op, 1 + edge),
    }
    /// Has the operands and attributes of `cf.switch`.
    Switch = "llvm.switch" => (flag: INT, default_operands* VALUE, case_operands* VALUE) -> ()
        [case_values? TYPED, case_operand_segments: I32S] {
        successors: &["default", "cases"], variadic_successors: true, traits: PURE | TERMINATOR,
        parse: syntax::parse_switch, print: syntax::print_switch, verify: cf::verify_switch, branch: cf::switch_edge,
    }
    Alloca = "llvm.alloca" => (count: INT) -> (result: PTR) [elem_type: TYPE, alignment? I64] {
        syntax: "$count x $elem_type attr-dict : signature($count,$result)", verify: verify::alloca, traits: ALLOCATES,
    }
    /// The address of a part of memory. `noWrapFlags` is 3 for `inbounds`.
    Gep = "llvm.getelementptr" => (base: PTR_LIKE, dynamic_indices* FIXED_INT_LIKE) -> (result: PTR_LIKE)
        [rawConstantIndices: I32S, elem_type: TYPE, noWrapFlags? I32]
        { parse: syntax::parse_gep, print: syntax::print_gep, verify: verify::gep, traits: PURE }
    Load = "llvm.load" => (address: PTR) -> (result: VALUE)
        [alignment? I64, volatile_? UNIT, nontemporal? UNIT, invariant? UNIT, ordering? ORDERING, syncscope? STRING] {
        parse: syntax::parse_access, print: syntax::print_access, verify: verify::access,
    }
    Store = "llvm.store" => (value: VALUE, address: PTR) -> ()
        [alignment? I64, volatile_? UNIT, nontemporal? UNIT, ordering? ORDERING, syncscope? STRING] {
        parse: syntax::parse_access, print: syntax::print_access, verify: verify::access,
    }
    /// Combines memory with `value` in one step, and gives what was there.
    AtomicRmw = "llvm.atomicrmw" => (address: PTR, value: VALUE) -> (result: same("value"))
        [bin_op: AttrRule::Keyword(AtomicOp::KEYWORDS), ordering: ORDERING, alignment? I64, volatile_? UNIT, syncscope? STRING] {
        syntax: "(? volatile $volatile_ )? $bin_op $address , $value (? syncscope ( $syncscope ) )? $ordering \
            attr-dict : type($address) , type($value)",
        verify: verify::atomic_update,
    }
    /// Gives what was in memory, and whether it was `expected` and so was replaced.
    CmpXchg = "llvm.cmpxchg" => (address: PTR, expected: same("value"), value: VALUE)
        -> (result: TypeRule::From("value", |ty| Some(Type::structure(&[ty, Type::i1()]))))
        [success_ordering: ORDERING, failure_ordering: ORDERING, alignment? I64, weak? UNIT, volatile_? UNIT, syncscope? STRING] {
        syntax: "(? weak $weak )? (? volatile $volatile_ )? $address , $expected , $value (? syncscope ( $syncscope ) )? \
            $success_ordering $failure_ordering attr-dict : type($address) , type($value)",
        verify: verify::compare_exchange,
    }
    Fence = "llvm.fence" => () -> () [ordering: ORDERING, syncscope? STRING]
        { syntax: "(? syncscope ( $syncscope ) )? $ordering attr-dict", verify: verify::fence }
    ExtractValue = "llvm.extractvalue" => (container: VALUE) -> (result: VALUE) [position: I64S] {
        syntax: "$container $position attr-dict : type($container)", parse: syntax::parse_member,
        verify: verify::member, traits: PURE,
    }
    InsertValue = "llvm.insertvalue" => (container: VALUE, value: VALUE) -> (result: same("container")) [position: I64S] {
        syntax: "$value , $container $position attr-dict : type($container)", parse: syntax::parse_member,
        verify: verify::member, traits: PURE,
    }
    ExtractElement = "llvm.extractelement" => (vector: VECTOR, position: INT) -> (result: element_of("vector")) []
        { syntax: "$vector [ $position : type($position) ] attr-dict : type($vector)", traits: PURE }
    InsertElement = "llvm.insertelement" => (vector: VECTOR, value: element_of("vector"), position: INT) -> (result: same("vector")) []
        { syntax: "$value , $vector [ $position : type($position) ] attr-dict : type($vector)", traits: PURE }
    ShuffleVector = "llvm.shufflevector" => (first: VECTOR, second: same("first")) -> (result: VECTOR) [mask: I32S] {
        syntax: "$first , $second $mask attr-dict : type($first)", parse: syntax::parse_shuffle,
        verify: verify::shuffle, traits: PURE,
    }
    VaArg = "llvm.va_arg" => (list: PTR) -> (result: VALUE) [] { syntax: "$list attr-dict : signature($list,$result)" }
    Freeze = "llvm.freeze" => (value: VALUE) -> (result: same("value")) []
        { syntax: "$value attr-dict : type($value)", traits: NO_EFFECT }
}

pub(crate) fn register(registry: &mut Registry) {
    let ops = [Llvm::defs(), Instruction::defs(), Intrinsic::defs()].concat();
    registry.add(Dialect {
        attributes: &attributes::ALL,
        parse_attr: Some(metadata::parse_attr),
        ..Dialect::new("llvm", ops)
    });
    registry.add_alias("llvm.mlir.null", Zero::def());
    registry.add_spelling(Assume::def(), syntax::parse_assume_with_bundles);
    syntax::add_typed_pointer_spellings(registry);
}

pub fn token_type() -> Type {
    Type::new(TypeKind::Opaque("llvm.token".into()))
}

/// The tag and the operands of each bundle of a call.
pub fn bundles(ir: &Ir, call: Op) -> Vec<(&'static str, &[Value])> {
    let tags = ir.attr(call, "op_bundle_tags").and_then(Attr::as_array).unwrap_or_default();
    let sizes = ir.attr(call, "op_bundle_sizes").map_or(&[][..], Attr::ints);
    let mut rest = ir.operands(call).split_at(ir.operands(call).len() - sizes.iter().sum::<i64>() as usize).1;
    let mut take = |size: i64| rest.split_off(..size as usize).expect("verified sizes");
    tags.iter().zip(sizes).map(|(tag, &size)| (tag.as_str().expect("a verified tag"), take(size))).collect()
}

/// The function and the tag that a `#llvm.blockaddress` names.
pub fn tagged_block(address: Attr) -> Option<(Attr, Attr)> {
    let node = metadata::node_of(address, "blockaddress")?;
    node.get("function").filter(|name| name.as_symbol().is_some()).zip(node.get("tag"))
}

fn indirect_edge(_: &Ir, op: Op, edge: usize) -> SuccessorOperands {
    SuccessorOperands::forwarding_part(op, 1, "indbr_operand_segments", edge)
}

/// Whether the op only describes the source to a debugger.
pub fn is_debug_op(ir: &Ir, op: Op) -> bool {
    matches!(Intrinsic::of(ir, op), Some(Intrinsic::DbgDeclare | Intrinsic::DbgValue | Intrinsic::DbgLabel))
}

/// Whether an SSA value of the `llvm` dialect can have this type.
pub fn is_value_type(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Vector { shape, element, .. } => shape.len() == 1 && is_value_type(*element),
        TypeKind::Int(..) => ty.is_signless_int(),
        TypeKind::Float(_) | TypeKind::Ptr(_) | TypeKind::Struct { .. } | TypeKind::Array(..) => true,
        TypeKind::Opaque(name) => name.starts_with("llvm."),
        _ => false,
    }
}

/// An `!llvm.func` type, with no result in place of `void`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CSignature {
    pub inputs: &'static [Type],
    pub result: Option<Type>,
    pub variadic: bool,
}

pub fn c_signature(ty: Type) -> Option<CSignature> {
    let TypeKind::CFunction { result, inputs, variadic } = ty.kind() else { return None };
    Some(CSignature { inputs, result: (*result != Type::void()).then_some(*result), variadic: *variadic })
}

pub fn c_function(inputs: &[Type], result: Option<Type>, variadic: bool) -> Type {
    Type::new(TypeKind::CFunction { result: result.unwrap_or(Type::void()), inputs: inputs.to_vec(), variadic })
}

/// The type at `position` in nested structs and arrays.
pub fn member_type(container: Type, position: &[i64]) -> Option<Type> {
    position.iter().try_fold(container, |ty, &at| match ty.kind() {
        TypeKind::Array(length, element) => (u64::try_from(at).ok()? < *length).then_some(*element),
        TypeKind::Struct { fields, .. } => fields.as_ref()?.get(usize::try_from(at).ok()?).copied(),
        _ => None,
    })
}

impl Func {
    pub fn signature(self, ir: &Ir) -> CSignature {
        self.function_type(ir).as_type().and_then(c_signature).expect("a verified function type")
    }
}

impl Global {
    /// Whether a definition plainly starts with no bit set.
    pub fn is_all_zeros(self, ir: &Ir) -> bool {
        let is_zero = |value: Attr| match value.splat_value().unwrap_or(value).kind() {
            AttrKind::Float(bits, _) => *bits == 0,
            AttrKind::Dialect { name, .. } => *name == "llvm.zero",
            _ => value.splat_value().and_then(Attr::as_i64) == Some(0),
        };
        match ir.entry(ir.region(self.0, 0)) {
            Some(block) => Zero::defining(ir, ir.operand(ir.terminator(block), 0)).is_some(),
            None => self.value(ir).is_none_or(is_zero),
        }
    }
}

impl Gep {
    /// The field of a struct that an index selects, if it is a constant of any dialect.
    pub fn field(ir: &Ir, index: Mixed) -> Option<i64> {
        match index {
            Mixed::Static(field) => Some(field),
            Mixed::Dynamic(value) => ir.attr(ir.defining_op(value)?, "value")?.as_i64(),
        }
    }

    pub fn indices(self, ir: &Ir) -> Vec<Mixed> {
        let mut values = ir.operands(self.0)[1..].iter();
        let mut dynamic = || Mixed::Dynamic(*values.next().expect("a value for each dynamic index"));
        let raw = self.rawConstantIndices(ir).ints();
        raw.iter().map(|&index| if index == DYNAMIC_INDEX { dynamic() } else { Mixed::Static(index) }).collect()
    }
}

/// For `llvm.call` and `llvm.invoke`: the pointer that is called, if no symbol is, and the arguments.
pub fn callee_and_arguments(ir: &Ir, op: Op) -> (Option<Value>, &[Value]) {
    match ir.operand_group(op, 0) {
        [pointer, arguments @ ..] if ir.attr(op, "callee").is_none() => (Some(*pointer), arguments),
        arguments => (None, arguments),
    }
}

impl Ordering {
    /// That of a load, a store, an atomic update or a fence.
    pub fn of(ir: &Ir, op: Op) -> Ordering {
        ir.attr(op, "ordering").map_or(Ordering::NotAtomic, Ordering::from_attr)
    }
}
