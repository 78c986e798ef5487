//! What to do about an op or a type that mlirc does not read.

/// A prefix of the name, and the advice. The first match counts.
const ADVICE: &[(&[&str], &str)] = &[
    (&["mhlo."], "mlirc reads StableHLO, which JAX, TensorFlow and torch-mlir write in place of MHLO"),
    (
        &["torch.", "torch_c."],
        "export with output_type=\"linalg-on-tensors\", or lower it first: torch-mlir-opt --torch-backend-to-linalg-on-tensors-backend-pipeline",
    ),
    (
        &["onnx."],
        "start from the .onnx file: torch-mlir-import-onnx model.onnx | torch-mlir-opt \
         --torch-onnx-to-torch-backend-pipeline --torch-backend-to-linalg-on-tensors-backend-pipeline",
    ),
    (
        &["gpu.", "nvvm.", "nvgpu.", "rocdl.", "amdgpu.", "spirv.", "xegpu."],
        "mlirc compiles for CPUs: give it the program from before it was mapped to a GPU, as linalg ops or scf.parallel loops",
    ),
    (&["sparse_tensor."], "lower it first: mlir-opt --sparsifier=enable-runtime-library=false"),
    (
        &["omp.target", "omp.map.", "omp.teams", "omp.distribute", "omp.declare_mapper", "omp.workdistribute"],
        "mlirc does not offload: use omp.parallel and omp.wsloop, which run on the host",
    ),
    (&["omp."], "mlirc reads only the ops of the omp dialect that docs/openmp.md lists"),
    (&["tosa."], "mlirc reads TOSA 1.0 and 0.80, without the block-scaled ops of later drafts"),
    (&["acc."], "write the loop as scf.parallel, which mlirc runs on its own threads"),
    (
        &["x86vector.", "x86.", "amx.", "arm_neon.", "arm_sve.", "arm_sme."],
        "use the vector dialect, which compiles for every target",
    ),
    (&["llvm."], "mlirc reads only the ops and intrinsics of the llvm dialect that docs/dialects.md lists"),
];

/// Ops of the `std` dialect, which were written without a prefix.
const STANDARD: &[&str] = &[
    "constant",
    "addi",
    "subi",
    "muli",
    "addf",
    "subf",
    "mulf",
    "divf",
    "cmpi",
    "cmpf",
    "select",
    "index_cast",
    "sitofp",
    "alloc",
    "alloca",
    "dealloc",
    "load",
    "store",
    "dim",
    "br",
    "cond_br",
    "memref_cast",
];
const TOO_OLD: &str = "this file is from before MLIR 17, which is the oldest release that mlirc reads: make it again \
    with a newer tool, or give each op its dialect, as in func.func, arith.constant, memref.load and cf.br";

pub(super) fn advice(name: &str) -> Option<String> {
    if name.starts_with("std.") || STANDARD.contains(&name) {
        return Some(TOO_OLD.to_owned());
    }
    ADVICE
        .iter()
        .find(|(prefixes, _)| prefixes.iter().any(|prefix| name.starts_with(prefix)))
        .map(|entry| entry.1.to_owned())
}
