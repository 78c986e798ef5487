//! The attributes that upstream gives an op, in releases 17 to 24, and that its table entry does not name.

use mlirc_ir::Attr;
use mlirc_ir::constraint::*;

use self::Treatment::{Hint, Honoured, Refused, Upgraded};
use crate::llvm;

#[derive(Clone, Copy)]
pub enum Treatment {
    /// A pass or the code generator reads it.
    Honoured(AttrRule),
    /// Only allows or asks for an optimisation, or describes the source, so no result depends on it.
    Hint,
    /// An error, unless it is empty or false.
    Refused,
    /// Another release's name for something that is rewritten as the file is read.
    Upgraded,
}

pub struct Row {
    /// Names with spaces between them. One that ends in `*` stands for all that begin so.
    pub ops: &'static str,
    pub names: &'static str,
    pub treatment: Treatment,
}

const fn row(ops: &'static str, names: &'static str, treatment: Treatment) -> Row {
    Row { ops, names, treatment }
}

const CALLS: &str = "llvm.call llvm.invoke";
const ALIGNMENT: AttrRule = AttrRule::Is(
    |attr| attr.as_i64().is_some_and(|bytes| (0..=1 << 30).contains(&bytes) && bytes & (bytes - 1) == 0),
    "a power of two",
);
const PASSTHROUGH: AttrRule =
    AttrRule::Is(|attr| llvm::passthrough(attr).is_some(), "an array of strings and pairs of strings");
const FEATURES: AttrRule = AttrRule::Is(|attr| llvm::target_features(attr).is_some(), "#llvm.target_features<[...]>");
const STRINGS: AttrRule = AttrRule::Is(|attr| all_items(attr, |item| item.as_bytes().is_some()), "an array of strings");
const NODE: AttrRule = AttrRule::Is(|attr| attr.as_node().is_some(), "metadata of the llvm dialect");
const NODES: AttrRule =
    AttrRule::Is(|attr| all_items(attr, |item| item.as_node().is_some()), "an array of metadata of the llvm dialect");
const TAIL_CALL: AttrRule = AttrRule::Enum("llvm.tailcallkind", &["none", "tail", "musttail", "notail"]);

/// The first row that fits decides. A `func.func` takes those of an `llvm.func` with the prefix `llvm.`.
pub const OF_OPS: &[Row] = &[
    row("*", "sym_name sym_visibility operandSegmentSizes", Honoured(ATTR)),
    row("*", "operand_segment_sizes resultSegmentSizes result_segment_sizes", Upgraded),
    row("*", "llvm.emit_c_interface dlti.dl_spec bufferization.manual_deallocation", Honoured(ATTR)),
    row("*", "dlti.* llvm.loop_annotation llvm.mmra bufferization.escape linalg.memoized_indexing_maps", Hint),
    row("*", "ml_program.identifier ml_program.public_global_accessors shape.lib shape.function", Hint),
    row("builtin.module", "llvm.target_triple llvm.data_layout", Honoured(STRING)),
    row("builtin.module", "llvm.ident llvm.commandline llvm.dependent_libraries", Hint),
    row("*", "omp.composite omp.combined omp.declare_target omp.version omp.requires omp.flags", Hint),
    row("builtin.module", "omp.is_gpu omp.is_target_device omp.target_triples", Refused),
    row(
        "tosa.*",
        "value quantization_info input_zp input1_zp weight_zp output_zp a_zp b_zp multiplier shift double_round new_shape \
         start size multiples scale offset border out_shape min_int max_int min_fp max_fp name identifier config",
        Upgraded,
    ),
    row("omp.loop_nest", "tile_sizes", Refused),
    row("builtin.module", "llvm.module_asm", Honoured(STRINGS)),
    // StableHLO's specification gives no meaning to an attribute with its prefix.
    row("*", "sdy.* stablehlo.*", Hint),
    row("stablehlo.custom_call", "error_message", Honoured(STRING)),
    row("stablehlo.custom_call", "indices_of_shape_operands rng_algorithm", Honoured(ATTR)),
    row("stablehlo.custom_call", "result_tilings", Hint),
    row(
        "stablehlo.all_* stablehlo.collective_* stablehlo.reduce_scatter stablehlo.cross-replica-sum stablehlo.infeed \
         stablehlo.outfeed stablehlo.send stablehlo.recv",
        "*",
        Refused,
    ),
    row("func.func", "llvm.readnone", Hint),
    // flang puts these on calls of its library.
    row("llvm.func llvm.call llvm.invoke", "llvm.nocallback llvm.nosync", Hint),
    row("func.func", "func.varargs llvm.bareptr", Refused),
    row(
        "func.call func.call_indirect llvm.call llvm.invoke llvm.call_intrinsic",
        "arg_attrs res_attrs",
        Honoured(DICTS),
    ),
    row("llvm.intr.mem*", "arg_attrs", Honoured(DICTS)),
    row("async.call llvm.intr.*", "arg_attrs res_attrs", Hint),
    row("func.call", "no_inline", Hint),
    row("affine.for", "lower_bound upper_bound", Upgraded),
    row("affine.dma_start", "src_map dst_map tag_map", Honoured(MAP)),
    row("affine.dma_wait", "tag_map", Honoured(MAP)),
    row("arith.* llvm.*", "nneg nonNeg exact isExact disjoint sameSign", Hint),
    row("arith.* math.*", "roundingmode", Refused),
    row("scf.*", "unsignedCmp", Refused),
    row("memref.load", "invariant", Hint),
    row("memref.* vector.* affine.*", "alignment nontemporal", Hint),
    row("math.* complex.* vector.* arith.*", "fastmath", Hint),
    row("linalg.elemwise_*", "fun cast", Upgraded),
    row("linalg.matmul_transpose_*", "cast", Upgraded),
    row("vector.transpose", "transp", Upgraded),
    row("vector.extract vector.insert", "position", Upgraded),
    row("llvm.*", "fastmathFlags", Honoured(ATTR)),
    row("llvm.*", "access_groups alias_scopes noalias_scopes tbaa", Honoured(NODES)),
    row("llvm.*", "loop_annotation", Honoured(NODE)),
    row("llvm.*", "branch_weights", Hint),
    row("llvm.load llvm.store llvm.inttoptr", "dereferenceable invariantGroup", Hint),
    row("llvm.getelementptr", "inbounds inrange", Hint),
    row("llvm.intr.masked.*", "nontemporal", Hint),
    row("llvm.intr.lifetime.*", "size", Hint),
    row("llvm.intr.vector.reduce.*", "reassoc", Hint),
    row("llvm.intr.assume", "op_bundle_tags", Hint),
    row("llvm.call llvm.invoke llvm.call_intrinsic", "op_bundle_tags", Honoured(STRINGS)),
    row("llvm.inline_asm", "convergent", Hint),
    row("llvm.alloca", "inalloca", Refused),
    row("llvm.call", "TailCallKind", Honoured(TAIL_CALL)),
    row(CALLS, "callee_type", Upgraded),
    row("llvm.mlir.global", "externally_initialized", Honoured(UNIT)),
    row("llvm.mlir.global", "dbg_exprs", Honoured(NODES)),
    row("llvm.mlir.global", "dbg_expr", Hint),
    row("llvm.mlir.global llvm.mlir.alias llvm.mlir.ifunc", "dso_local", Hint),
    row("llvm.mlir.global llvm.func", "comdat", Honoured(SYMBOL_REF)),
    row("llvm.mlir.global", "target_specific_attrs tls_mode associated absolute_symbol", Refused),
    row("llvm.func", "alignment", Honoured(ALIGNMENT)),
    row("llvm.func", "section target_cpu tune_cpu", Honoured(STRING)),
    row("llvm.func", "target_features", Honoured(FEATURES)),
    row("llvm.func", "passthrough", Honoured(PASSTHROUGH)),
    row("llvm.func", "frame_pointer", Honoured(ATTR)),
    row(
        "llvm.func llvm.call llvm.invoke",
        "always_inline no_inline inline_hint no_unwind convergent noreturn returns_twice noduplicate nobuiltin cold hot",
        Honoured(UNIT),
    ),
    row("llvm.func llvm.call llvm.invoke", "nobuiltins", Honoured(ARRAY)),
    row(
        "llvm.func llvm.call llvm.invoke",
        "will_return memory memory_effects nocallback allocsize optsize minsize builtin modular_format",
        Hint,
    ),
    row(
        "llvm.func",
        "dso_local optimize_none function_entry_count uwtable_kind vscale_range prefer_vector_width vec_type_hint \
         work_group_size_hint reciprocal_estimates fp_contract unsafe_fp_math approx_func_fp_math no_infs_fp_math \
         no_nans_fp_math no_signed_zeros_fp_math denormal_fp_math denormal_fp_math_f32 denormal_fpenv use_sample_profile",
        Hint,
    ),
    row(
        "llvm.func",
        "garbageCollector instrument_function_entry instrument_function_exit intel_reqd_sub_group_size \
         reqd_work_group_size arm_*",
        Refused,
    ),
    row(
        "llvm.func llvm.call llvm.invoke",
        "no_caller_saved_registers save_reg_params zero_call_used_regs trap_func_name default_func_attrs",
        Refused,
    ),
    // These are in table entries for the sake of their syntax, and no pass reads them.
    row("scf.forall", "mapping", Hint),
    row("linalg.generic", "doc library_call", Hint),
    row("affine.linearize_index", "disjoint", Hint),
    row("tensor.gather tensor.scatter", "unique", Hint),
    row("llvm.func llvm.mlir.global llvm.mlir.alias llvm.mlir.ifunc", "unnamed_addr", Hint),
    row("llvm.load llvm.store llvm.atomicrmw llvm.cmpxchg llvm.fence", "syncscope", Hint),
    row("llvm.load", "invariant", Hint),
    row("llvm.cmpxchg", "weak", Hint),
    row("llvm.inline_asm", "tail_call_kind", Hint),
];

/// The attributes of arguments and results. `ops` is the kind of type that they need.
pub const OF_PARAMETERS: &[Row] = &[
    row("*", crate::internal::SOURCE_TYPE, Honoured(TYPE)),
    row("integers", "llvm.signext llvm.zeroext", Honoured(UNIT)),
    row("pointers", "llvm.byval llvm.byref llvm.sret llvm.elementtype", Honoured(TYPE)),
    row("pointers", "llvm.nest", Honoured(UNIT)),
    row("*", "llvm.inreg llvm.noundef", Honoured(UNIT)),
    row("*", "llvm.align llvm.alignstack", Honoured(ALIGNMENT)),
    row("*", "llvm.noalias llvm.nonnull llvm.readonly llvm.writeonly llvm.dereferenceable", Honoured(ATTR)),
    row("*", "bufferization.writable bufferization.access bufferization.buffer_layout", Honoured(ATTR)),
    row(
        "*",
        "llvm.allocalign llvm.allocptr llvm.dead_on_return llvm.dead_on_unwind llvm.dereferenceable_or_null llvm.name \
         llvm.immarg llvm.nocapture llvm.nofpclass llvm.nofree llvm.range llvm.readnone llvm.returned llvm.writable \
         ml_program.identifier shape.shape sdy.*",
        Hint,
    ),
];

/// The keys of `llvm.module_flags` that are hints. Any other is refused, unless its value is 0.
pub const MODULE_FLAG_HINTS: &[&str] = &[
    "wchar_size",
    "min_enum_size",
    "PIC Level",
    "PIE Level",
    "uwtable",
    "frame-pointer",
    "direct-access-external-data",
    "openmp",
    "riscv-isa",
    "SmallDataLimit",
    "Dwarf Version",
    "Debug Info Version",
    "debug-info-assignment-tracking",
    "CG Profile",
    "ProfileSummary",
    "EnableSplitLTOUnit",
    "ThinLTO",
    "UnifiedLTO",
];

pub(crate) fn lists(patterns: &str, name: &str) -> bool {
    patterns
        .split(' ')
        .any(|pattern| pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start)))
}

pub(super) fn says_nothing(value: Attr) -> bool {
    value.as_array() == Some(&[]) || value.as_bool() == Some(false)
}
