//! The `llvm.intr` ops. Each is the LLVM intrinsic whose name is the op's without `intr.`.

use mlirc_ir::constraint::*;
use mlirc_ir::ops;
use mlirc_ir::traits::{NO_EFFECT, PURE};

use super::metadata::node_of;
use super::{PTR, PTR_LIKE, TOKEN, VALUE, syntax};

const RESULT: TypeRule = same("result");
const UNARY: &str = "( $operand ) attr-dict : signature($operands,$results)";
const BINARY: &str = "( $lhs , $rhs ) attr-dict : signature($operands,$results)";
const TERNARY: &str = "( $a , $b , $c ) attr-dict : signature($operands,$results)";
const BYTE: TypeRule = TypeRule::Exactly(mlirc_ir::Type::i8);
const LENGTH: AttrRule = AttrRule::Is(|attr| attr.as_int().is_some(), "an integer");
const PROBABILITY: AttrRule = AttrRule::Is(|attr| attr.as_f64().is_some(), "a float");
const SCOPE: AttrRule = AttrRule::Is(|attr| node_of(attr, "alias_scope").is_some(), "a #llvm.alias_scope");
const VARIABLE: AttrRule =
    AttrRule::Is(|attr| node_of(attr, "di_local_variable").is_some(), "a #llvm.di_local_variable");
const EXPRESSION: AttrRule = AttrRule::Is(|attr| node_of(attr, "di_expression").is_some(), "a #llvm.di_expression");
/// The gaps are numbers that LLVM does not use.
pub const ROUNDING_MODES: &[&str] =
    &["towardzero", "tonearest", "upward", "downward", "tonearestaway", "_5", "_6", "dynamic"];
pub const EXCEPTION_BEHAVIORS: &[&str] = &["ignore", "maytrap", "strict"];
const ROUNDING: AttrRule = AttrRule::Keyword(ROUNDING_MODES);
const EXCEPTIONS: AttrRule = AttrRule::Keyword(EXCEPTION_BEHAVIORS);
const CONSTRAINED: &str = "$input $roundingmode $fpExceptionBehavior attr-dict : type($input) to type($result)";
const LABEL: AttrRule = AttrRule::Is(|attr| node_of(attr, "di_label").is_some(), "a #llvm.di_label");

ops! {
    Intrinsic;
    Sqrt = "llvm.intr.sqrt", Fabs = "llvm.intr.fabs", Floor = "llvm.intr.floor", Ceil = "llvm.intr.ceil",
    Trunc = "llvm.intr.trunc", Round = "llvm.intr.round", RoundEven = "llvm.intr.roundeven", Rint = "llvm.intr.rint",
    NearbyInt = "llvm.intr.nearbyint", Exp = "llvm.intr.exp", Exp2 = "llvm.intr.exp2", Exp10 = "llvm.intr.exp10",
    Log = "llvm.intr.log", Log2 = "llvm.intr.log2", Log10 = "llvm.intr.log10", Sin = "llvm.intr.sin",
    Cos = "llvm.intr.cos", Tan = "llvm.intr.tan", Asin = "llvm.intr.asin", Acos = "llvm.intr.acos",
    Atan = "llvm.intr.atan", Sinh = "llvm.intr.sinh", Cosh = "llvm.intr.cosh", Tanh = "llvm.intr.tanh"
        => (operand: RESULT) -> (result: FLOAT_LIKE) [] { syntax: UNARY, traits: PURE }
    Pow = "llvm.intr.pow", Atan2 = "llvm.intr.atan2", CopySign = "llvm.intr.copysign", MaxNum = "llvm.intr.maxnum",
    MinNum = "llvm.intr.minnum", Maximum = "llvm.intr.maximum", Minimum = "llvm.intr.minimum"
        => (lhs: RESULT, rhs: RESULT) -> (result: FLOAT_LIKE) [] { syntax: BINARY, traits: PURE }
    PowI = "llvm.intr.powi", Ldexp = "llvm.intr.ldexp"
        => (lhs: RESULT, rhs: FIXED_INT_LIKE) -> (result: FLOAT_LIKE) [] { syntax: BINARY, traits: PURE }
    Lround = "llvm.intr.lround", Llround = "llvm.intr.llround", Lrint = "llvm.intr.lrint", Llrint = "llvm.intr.llrint"
        => (operand: FLOAT_LIKE) -> (result: FIXED_INT_LIKE) [] { syntax: UNARY, traits: PURE }
    Fma = "llvm.intr.fma", FMulAdd = "llvm.intr.fmuladd"
        => (a: RESULT, b: RESULT, c: RESULT) -> (result: FLOAT_LIKE) [] { syntax: TERNARY, traits: PURE }
    Fshl = "llvm.intr.fshl", Fshr = "llvm.intr.fshr"
        => (a: RESULT, b: RESULT, c: RESULT) -> (result: FIXED_INT_LIKE) [] { syntax: TERNARY, traits: PURE }
    Ctpop = "llvm.intr.ctpop", Bswap = "llvm.intr.bswap", BitReverse = "llvm.intr.bitreverse"
        => (operand: RESULT) -> (result: FIXED_INT_LIKE) [] { syntax: UNARY, traits: PURE }
    Abs = "llvm.intr.abs" => (operand: RESULT) -> (result: FIXED_INT_LIKE) [is_int_min_poison: BOOL_ATTR] { traits: PURE }
    Ctlz = "llvm.intr.ctlz", Cttz = "llvm.intr.cttz"
        => (operand: RESULT) -> (result: FIXED_INT_LIKE) [is_zero_poison: BOOL_ATTR] { traits: PURE }
    SMax = "llvm.intr.smax", SMin = "llvm.intr.smin", UMax = "llvm.intr.umax", UMin = "llvm.intr.umin",
    SAddSat = "llvm.intr.sadd.sat", UAddSat = "llvm.intr.uadd.sat", SSubSat = "llvm.intr.ssub.sat",
    USubSat = "llvm.intr.usub.sat", SShlSat = "llvm.intr.sshl.sat", UShlSat = "llvm.intr.ushl.sat"
        => (lhs: RESULT, rhs: RESULT) -> (result: FIXED_INT_LIKE) [] { syntax: BINARY, traits: PURE }
    SAddOverflow = "llvm.intr.sadd.with.overflow", UAddOverflow = "llvm.intr.uadd.with.overflow",
    SSubOverflow = "llvm.intr.ssub.with.overflow", USubOverflow = "llvm.intr.usub.with.overflow",
    SMulOverflow = "llvm.intr.smul.with.overflow", UMulOverflow = "llvm.intr.umul.with.overflow"
        => (lhs: FIXED_INT_LIKE, rhs: same("lhs")) -> (result: VALUE) [] { traits: PURE }
    SCmp = "llvm.intr.scmp", UCmp = "llvm.intr.ucmp"
        => (lhs: FIXED_INT_LIKE, rhs: same("lhs")) -> (result: VALUE) [] { syntax: BINARY, traits: PURE }
    IsFpClass = "llvm.intr.is.fpclass" => (operand: FLOAT_LIKE) -> (result: bool_like("operand")) [bit: I32] { traits: PURE }
    ReduceAdd = "llvm.intr.vector.reduce.add", ReduceMul = "llvm.intr.vector.reduce.mul",
    ReduceAnd = "llvm.intr.vector.reduce.and", ReduceOr = "llvm.intr.vector.reduce.or",
    ReduceXor = "llvm.intr.vector.reduce.xor", ReduceSMax = "llvm.intr.vector.reduce.smax",
    ReduceSMin = "llvm.intr.vector.reduce.smin", ReduceUMax = "llvm.intr.vector.reduce.umax",
    ReduceUMin = "llvm.intr.vector.reduce.umin"
        => (operand: VECTOR) -> (result: element_of("operand")) []
        { parse: |parser, parsed| parser.syntax(parsed, UNARY), traits: PURE }
    ReduceFMax = "llvm.intr.vector.reduce.fmax",
    ReduceFMin = "llvm.intr.vector.reduce.fmin", ReduceFMaximum = "llvm.intr.vector.reduce.fmaximum",
    ReduceFMinimum = "llvm.intr.vector.reduce.fminimum"
        => (operand: VECTOR) -> (result: element_of("operand")) [] { syntax: UNARY, traits: PURE }
    ReduceFAdd = "llvm.intr.vector.reduce.fadd", ReduceFMul = "llvm.intr.vector.reduce.fmul"
        => (start: element_of("operand"), operand: VECTOR) -> (result: element_of("operand")) [] { traits: PURE }
    /// Vector operations under a mask and an explicit length.
    VpAdd = "llvm.intr.vp.add", VpSub = "llvm.intr.vp.sub", VpMul = "llvm.intr.vp.mul", VpSDiv = "llvm.intr.vp.sdiv",
    VpUDiv = "llvm.intr.vp.udiv", VpSRem = "llvm.intr.vp.srem", VpURem = "llvm.intr.vp.urem",
    VpAnd = "llvm.intr.vp.and", VpOr = "llvm.intr.vp.or", VpXor = "llvm.intr.vp.xor", VpAShr = "llvm.intr.vp.ashr",
    VpLShr = "llvm.intr.vp.lshr", VpShl = "llvm.intr.vp.shl", VpSMax = "llvm.intr.vp.smax",
    VpSMin = "llvm.intr.vp.smin", VpUMax = "llvm.intr.vp.umax", VpUMin = "llvm.intr.vp.umin",
    VpFAdd = "llvm.intr.vp.fadd", VpFSub = "llvm.intr.vp.fsub", VpFMul = "llvm.intr.vp.fmul",
    VpFDiv = "llvm.intr.vp.fdiv", VpFRem = "llvm.intr.vp.frem", VpFNeg = "llvm.intr.vp.fneg",
    VpFma = "llvm.intr.vp.fma", VpFMulAdd = "llvm.intr.vp.fmuladd", VpMerge = "llvm.intr.vp.merge",
    VpSelect = "llvm.intr.vp.select", VpTrunc = "llvm.intr.vp.trunc", VpSExt = "llvm.intr.vp.sext",
    VpZExt = "llvm.intr.vp.zext", VpFPExt = "llvm.intr.vp.fpext", VpFPTrunc = "llvm.intr.vp.fptrunc",
    VpSIToFP = "llvm.intr.vp.sitofp", VpUIToFP = "llvm.intr.vp.uitofp", VpFPToSI = "llvm.intr.vp.fptosi",
    VpFPToUI = "llvm.intr.vp.fptoui", VpPtrToInt = "llvm.intr.vp.ptrtoint", VpIntToPtr = "llvm.intr.vp.inttoptr",
    VpReduceAdd = "llvm.intr.vp.reduce.add", VpReduceMul = "llvm.intr.vp.reduce.mul",
    VpReduceAnd = "llvm.intr.vp.reduce.and", VpReduceOr = "llvm.intr.vp.reduce.or",
    VpReduceXor = "llvm.intr.vp.reduce.xor", VpReduceSMax = "llvm.intr.vp.reduce.smax",
    VpReduceSMin = "llvm.intr.vp.reduce.smin", VpReduceUMax = "llvm.intr.vp.reduce.umax",
    VpReduceUMin = "llvm.intr.vp.reduce.umin", VpReduceFAdd = "llvm.intr.vp.reduce.fadd",
    VpReduceFMul = "llvm.intr.vp.reduce.fmul", VpReduceFMax = "llvm.intr.vp.reduce.fmax",
    VpReduceFMin = "llvm.intr.vp.reduce.fmin"
        => (arguments* VALUE) -> (result: VALUE) [] { traits: NO_EFFECT }
    VpLoad = "llvm.intr.vp.load", VpStridedLoad = "llvm.intr.experimental.vp.strided.load",
    VpStore = "llvm.intr.vp.store", VpStridedStore = "llvm.intr.experimental.vp.strided.store"
        => (arguments* VALUE) -> (result? VECTOR) [] {}
    Memcpy = "llvm.intr.memcpy", Memmove = "llvm.intr.memmove" => (to: PTR, from: PTR, length: INT) -> () [isVolatile: BOOL_ATTR] {}
    Memset = "llvm.intr.memset" => (to: PTR, byte: BYTE, length: INT) -> () [isVolatile: BOOL_ATTR] {}
    MaskedLoad = "llvm.intr.masked.load", Gather = "llvm.intr.masked.gather"
        => (address: PTR_LIKE, mask: bool_like("result"), pass_thru? RESULT) -> (result: VECTOR) [alignment: I32]
        { syntax: "$address , $mask (? , $pass_thru )? attr-dict : signature($operands,$results)" }
    MaskedStore = "llvm.intr.masked.store", Scatter = "llvm.intr.masked.scatter"
        => (value: VECTOR, address: PTR_LIKE, mask: bool_like("value")) -> () [alignment: I32]
        { syntax: "$value , $address , $mask attr-dict : type($value) , type($mask) into type($address)" }
    ExpandLoad = "llvm.intr.masked.expandload" => (address: PTR, mask: bool_like("result"), pass_thru: RESULT) -> (result: VECTOR) [] {}
    CompressStore = "llvm.intr.masked.compressstore" => (value: VECTOR, address: PTR, mask: bool_like("value")) -> () [] {}
    /// `rw` is 1 for a write, `hint` the locality from 0 to 3, and `cache` 1 for data.
    Prefetch = "llvm.intr.prefetch" => (address: PTR) -> () [rw: I32, hint: I32, cache: I32] {}
    StackSave = "llvm.intr.stacksave" => () -> (result: PTR) [] { syntax: "attr-dict : type($result)" }
    StackRestore = "llvm.intr.stackrestore", LifetimeStart = "llvm.intr.lifetime.start", LifetimeEnd = "llvm.intr.lifetime.end",
    VaStart = "llvm.intr.vastart", VaEnd = "llvm.intr.vaend" => (address: PTR) -> () [] { syntax: "$address attr-dict : type($address)" }
    VaCopy = "llvm.intr.vacopy" => (to: PTR, from: PTR) -> () [] { syntax: "$from to $to attr-dict : type($to) , type($from)" }
    Assume = "llvm.intr.assume" => (condition: BOOL) -> () [op_bundle_sizes? I32S] { syntax: "$condition : type($condition) attr-dict" }
    Expect = "llvm.intr.expect" => (value: INT, expected: same("value")) -> (result: same("value")) []
        { syntax: "$value , $expected attr-dict : type($value)", traits: PURE }
    Trap = "llvm.intr.trap", DebugTrap = "llvm.intr.debugtrap" => () -> () [] { syntax: "attr-dict" }
    EhTypeIdFor = "llvm.intr.eh.typeid.for" => (type_info: PTR) -> (result: INT32) []
        { syntax: "$type_info attr-dict : signature($operands,$results)" }
    ThreadLocalAddress = "llvm.intr.threadlocal.address" => (global: PTR) -> (result: PTR) [] {}
    Frexp = "llvm.intr.frexp", Sincos = "llvm.intr.sincos" => (operand: FLOAT_LIKE) -> (result: VALUE) [] { syntax: UNARY, traits: PURE }
    MemcpyInline = "llvm.intr.memcpy.inline" => (to: PTR, from: PTR) -> () [len: LENGTH, isVolatile: BOOL_ATTR] {}
    MemsetInline = "llvm.intr.memset.inline" => (to: PTR, byte: BYTE) -> () [len: LENGTH, isVolatile: BOOL_ATTR] {}
    PtrMask = "llvm.intr.ptrmask" => (address: PTR_LIKE, mask: FIXED_INT_LIKE) -> (result: same("address")) []
        { syntax: "$address , $mask attr-dict : signature($operands,$results)", traits: PURE }
    InvariantStart = "llvm.intr.invariant.start" => (address: PTR) -> (result: TypeRule::Exactly(mlirc_ir::Type::ptr)) [size: I64]
        { syntax: "$size , $address attr-dict : type($address)" }
    InvariantEnd = "llvm.intr.invariant.end" => (start: TypeRule::Exactly(mlirc_ir::Type::ptr), address: PTR) -> () [size: I64]
        { syntax: "$start , $size , $address attr-dict : type($address)" }
    LaunderInvariantGroup = "llvm.intr.launder.invariant.group", StripInvariantGroup = "llvm.intr.strip.invariant.group"
        => (address: PTR) -> (result: same("address")) [] { syntax: "$address attr-dict : type($address)" }
    NoAliasScopeDecl = "llvm.intr.experimental.noalias.scope.decl" => () -> () [scope: SCOPE]
        { syntax: "$scope attr-dict", parse: syntax::parse_node_first }
    SsaCopy = "llvm.intr.ssa.copy" => (operand: VALUE) -> (result: same("operand")) []
        { syntax: "$operand attr-dict : type($operand)", traits: PURE }
    IsConstant = "llvm.intr.is.constant" => (operand: VALUE) -> (result: BOOL) [] { traits: NO_EFFECT }
    ExpectWithProbability = "llvm.intr.expect.with.probability" => (value: INT, expected: same("value")) -> (result: same("value"))
        [prob: PROBABILITY] { parse: syntax::parse_expect, traits: PURE }
    UbsanTrap = "llvm.intr.ubsantrap" => () -> () [failureKind: AttrRule::Int(mlirc_ir::Type::i8)]
        { parse: |parser, parsed| parser.syntax(parsed, "attr-dict") }
    Annotation = "llvm.intr.annotation", PtrAnnotation = "llvm.intr.ptr.annotation", VarAnnotation = "llvm.intr.var.annotation"
        => (arguments* VALUE) -> (result? VALUE) [] {}
    /// Always 1, as `vector.vscale` is.
    VScale = "llvm.intr.vscale" => () -> (result: INT) [] { traits: PURE }
    StepVector = "llvm.intr.stepvector" => () -> (result: VECTOR) [] { syntax: "attr-dict : type($result)", traits: PURE }
    ActiveLaneMask = "llvm.intr.get.active.lane.mask" => (base: INT, count: INT) -> (result: VECTOR) []
        { syntax: "$base , $count attr-dict : type($base) , type($count) to type($result)", traits: PURE }
    VectorInsert = "llvm.intr.vector.insert" => (whole: RESULT, part: VECTOR) -> (result: VECTOR) [pos: I64]
        { syntax: "$part , $whole [ $pos ] attr-dict : type($part) into type($result)", traits: PURE }
    VectorExtract = "llvm.intr.vector.extract" => (whole: VECTOR) -> (result: VECTOR) [pos: I64]
        { syntax: "$whole [ $pos ] attr-dict : type($result) from type($whole)", traits: PURE }
    Interleave = "llvm.intr.vector.interleave2" => (lhs: VECTOR, rhs: same("lhs")) -> (result: VECTOR) [] { traits: PURE }
    Deinterleave = "llvm.intr.vector.deinterleave2" => (operand: VECTOR) -> (result: VALUE) [] { traits: PURE }
    /// A matrix is a vector of its columns.
    MatrixMultiply = "llvm.intr.matrix.multiply" => (lhs: VECTOR, rhs: VECTOR) -> (result: VECTOR)
        [lhs_rows: I32, lhs_columns: I32, rhs_columns: I32]
        { syntax: "$lhs , $rhs attr-dict : signature($operands,$results)", traits: PURE }
    MatrixTranspose = "llvm.intr.matrix.transpose" => (matrix: VECTOR) -> (result: VECTOR) [rows: I32, columns: I32]
        { syntax: "$matrix attr-dict : type($matrix) into type($result)", traits: PURE }
    MatrixLoad = "llvm.intr.matrix.column.major.load" => (address: PTR, stride: INT) -> (result: VECTOR)
        [isVolatile: BOOL_ATTR, rows: I32, columns: I32]
        { syntax: "$address , < stride = $stride > attr-dict : type($result) from type($address) stride type($stride)" }
    MatrixStore = "llvm.intr.matrix.column.major.store" => (matrix: VECTOR, address: PTR, stride: INT) -> ()
        [isVolatile: BOOL_ATTR, rows: I32, columns: I32]
        { syntax: "$matrix , $address , < stride = $stride > attr-dict : type($matrix) to type($address) stride type($stride)" }
    /// Conversions that heed the floating-point environment.
    ConstrainedSIToFP = "llvm.intr.experimental.constrained.sitofp", ConstrainedUIToFP = "llvm.intr.experimental.constrained.uitofp"
        => (input: FIXED_INT_LIKE) -> (result: FLOAT_LIKE) [roundingmode: ROUNDING, fpExceptionBehavior: EXCEPTIONS] { syntax: CONSTRAINED }
    ConstrainedFPTrunc = "llvm.intr.experimental.constrained.fptrunc"
        => (input: FLOAT_LIKE) -> (result: FLOAT_LIKE) [roundingmode: ROUNDING, fpExceptionBehavior: EXCEPTIONS] { syntax: CONSTRAINED }
    ConstrainedFPExt = "llvm.intr.experimental.constrained.fpext" => (input: FLOAT_LIKE) -> (result: FLOAT_LIKE) [fpExceptionBehavior: EXCEPTIONS]
        { syntax: "$input $fpExceptionBehavior attr-dict : type($input) to type($result)" }
    /// LLVM's coroutines.
    CoroId = "llvm.intr.coro.id" => (align: INT32, promise: PTR, address: PTR, functions: PTR) -> (result: TOKEN) []
        { syntax: "$align , $promise , $address , $functions attr-dict : signature($operands,$results)" }
    CoroBegin = "llvm.intr.coro.begin", CoroFree = "llvm.intr.coro.free" => (id: TOKEN, address: PTR) -> (result: PTR) []
        { syntax: "$id , $address attr-dict : signature($operands,$results)" }
    CoroSize = "llvm.intr.coro.size", CoroAlign = "llvm.intr.coro.align" => () -> (result: INT) [] { syntax: "attr-dict : type($result)" }
    CoroSave = "llvm.intr.coro.save" => (handle: PTR) -> (result: TOKEN) [] { syntax: "$handle attr-dict : signature($operands,$results)" }
    CoroSuspend = "llvm.intr.coro.suspend" => (save: TOKEN, is_final: BOOL) -> (result: BYTE) []
        { syntax: "$save , $is_final attr-dict : type($result)" }
    CoroEnd = "llvm.intr.coro.end" => (handle: PTR, unwinds: BOOL, values: TOKEN) -> (result? BOOL) []
        { syntax: "$handle , $unwinds , $values attr-dict : signature($operands,$results)" }
    CoroResume = "llvm.intr.coro.resume" => (handle: PTR) -> () [] { syntax: "$handle attr-dict : type($handle)" }
    CoroPromise = "llvm.intr.coro.promise" => (handle: PTR, align: INT32, from: BOOL) -> (result: PTR) []
        { syntax: "$handle , $align , $from attr-dict : signature($operands,$results)" }
    /// With `-g`, tells a debugger the address or the value of a variable.
    DbgDeclare = "llvm.intr.dbg.declare",
    /// With `-g`, tells a debugger the address or the value of a variable.
    DbgValue = "llvm.intr.dbg.value" => (value: VALUE) -> () [varInfo: VARIABLE, locationExpr? EXPRESSION]
        { syntax: "$varInfo (? $locationExpr )? = $value : type($value) attr-dict", parse: syntax::parse_node_first }
    DbgLabel = "llvm.intr.dbg.label" => () -> () [label: LABEL] { syntax: "$label attr-dict", parse: syntax::parse_node_first }
}
