//! What the passes may count on: vector units, caches and the data layout.

use inkwell::context::Context;
use inkwell::targets::{ByteOrdering, TargetMachine};
use inkwell::types::AnyType;
use mlirc_ir::{DataLayout, Target};

use super::Machine;

/// The machine's target, whose features are known, with all that follows from them.
pub(super) fn describe(machine: &Machine, instance: &TargetMachine) -> Target {
    let backend = instance.get_target();
    let backend = &*backend.get_name().to_string_lossy();
    let has = |feature: &str| machine.target.has_feature(feature);
    let (vector_bits, vector_registers, has_fma, has_masked_memory) = match backend {
        "x86-64" if has("avx512f") => (512, 32, true, true),
        "x86-64" if has("avx") => (256, 16, has("fma") || has("fma4"), true),
        "x86-64" => (128, 16, false, false),
        "x86" => (128, 8, false, false),
        "aarch64" | "arm64"
            if has("sve")
                && let Some(bits) = sve_bits(&machine.target.cpu) =>
        {
            (bits, 32, true, true)
        }
        "aarch64" | "arm64" | "systemz" | "ppc64le" => (128, 32, true, false),
        "arm" | "thumb" if has("neon") => (128, 16, false, false),
        "arm" | "thumb" if has("mve") => (128, 8, has("mve.fp"), true),
        "riscv64" | "riscv32" if has("v") => (rvv_bits(&machine.target), 32, true, true),
        "riscv64" | "riscv32" => (0, 32, has("d"), false),
        "wasm32" | "wasm64" if has("simd128") => (128, 16, false, false),
        _ => (0, 16, false, false),
    };
    Target {
        layout: layout(&Context::create(), instance),
        vector_bits,
        vector_registers,
        has_fma,
        has_masked_memory,
        has_streaming_stores: backend == "x86-64",
        has_float_extremes: !backend.starts_with("x86"),
        has_vector_scale: backend == "x86-64" && vector_bits == 512,
        has_threads: machine.system_has_threads(),
        l2_bytes: l2_cache_bytes(&machine.target.cpu, vector_bits),
        ..machine.target.clone()
    }
}

/// The width of SVE's registers, on the CPUs where SVE computes more in a cycle than NEON. No feature tells it.
/// Neoverse V1 is not among them: its two units of 256 bits are NEON's four of 128.
fn sve_bits(cpu: &str) -> Option<u32> {
    match cpu {
        "a64fx" => Some(512),
        "fujitsu-monaka" => Some(256),
        _ => None,
    }
}

/// The least width that the `zvl` features promise, up to that of the widest tiles.
fn rvv_bits(target: &Target) -> u32 {
    [512, 256].into_iter().find(|bits| target.has_feature(&format!("zvl{bits}b"))).unwrap_or(128)
}

/// The second-level data cache of one core.
fn l2_cache_bytes(cpu: &str, vector_bits: u32) -> u64 {
    let is = |families: &[&str]| families.iter().any(|family| cpu.starts_with(family));
    let kibibytes = match () {
        // A core's share of one that several use.
        () if is(&["a64fx"]) => 512,
        () if is(&["znver5"]) => 1024,
        () if is(&[
            "sapphirerapids",
            "emeraldrapids",
            "graniterapids",
            "diamondrapids",
            "arrowlake",
            "raptorlake",
            "meteorlake",
        ]) =>
        {
            2048
        }
        () if is(&["icelake-server", "tigerlake", "alderlake"]) => 1280,
        () if is(&["icelake", "rocketlake"]) => 512,
        // Most CPUs that stop at AVX2 have this or more, and a third of it still fits in the others.
        () if is(&["znver1", "znver2", "znver3", "x86-64-v3"]) => 512,
        () if is(&["apple-"]) => 2048,
        () if is(&["neoverse", "cortex-x", "grace"]) => 1024,
        () if vector_bits == 512 => 1024,
        () => 256,
    };
    kibibytes << 10
}

fn layout(context: &Context, machine: &TargetMachine) -> DataLayout {
    let data = machine.get_target_data();
    let aligned = |bits: u32, ty: &dyn AnyType<'_>| (bits, u64::from(data.get_abi_alignment(ty)));
    let pointer_bits = data.get_pointer_byte_size(None) * 8;
    DataLayout {
        pointer_bits,
        index_bits: pointer_bits,
        big_endian: data.get_byte_ordering() == ByteOrdering::BigEndian,
        int_alignments: [
            context.i8_type(),
            context.i16_type(),
            context.i32_type(),
            context.i64_type(),
            context.i128_type(),
        ]
        .map(|ty| aligned(ty.get_bit_width(), &ty))
        .into(),
        float_alignments: vec![
            aligned(64, &context.f64_type()),
            aligned(80, &context.x86_f80_type()),
            aligned(128, &context.f128_type()),
        ],
        vector_alignments: [64, 128].map(|bits| aligned(bits, &context.i8_type().vec_type(bits / 8))).into(),
    }
}
