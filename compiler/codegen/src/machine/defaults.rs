//! What a triple implies when no flag says otherwise. It is what Clang takes it to mean, but for the differences that
//! docs/cross-compiling.md lists.

use super::{architecture, is_arm32, is_bare_metal};

/// The CPU and the features that every machine of the triple has.
pub(super) fn baseline(triple: &str) -> (&'static str, &'static str) {
    let (is_android, is_apple) = (triple.contains("-android"), triple.contains("-apple-"));
    let is_mac = ["-macos", "-darwin", "-simulator"].iter().any(|system| triple.contains(system));
    match architecture(triple) {
        "x86_64" if is_apple => ("penryn", ""),
        "x86_64" if is_android => ("x86-64", "+sse4.2,+popcnt,+cx16"),
        "x86_64" => ("x86-64", ""),
        // Without SSE2, floats would be rounded twice.
        "i386" | "i686" => ("pentium4", ""),
        "aarch64" | "arm64" if is_mac => ("apple-m1", ""),
        "aarch64" | "arm64" if is_apple => ("apple-a7", ""),
        "aarch64" if is_android => ("generic", "+neon,+fix-cortex-a53-835769"),
        "aarch64" | "arm64" => ("generic", "+neon"),
        _ if is_arm32(triple) => arm_baseline(triple),
        "riscv64" if is_bare_metal(triple) => ("generic-rv64", "+m,+a,+c"),
        "riscv32" if is_bare_metal(triple) => ("generic-rv32", "+m,+a,+c"),
        "riscv64" if is_android => ("generic-rv64", "+m,+a,+f,+d,+c,+b,+v"),
        "riscv64" => ("generic-rv64", "+m,+a,+f,+d,+c"),
        "riscv32" => ("generic-rv32", "+m,+a,+f,+d,+c"),
        "powerpc64le" => ("ppc64le", ""),
        "powerpc64" => ("ppc64", ""),
        "loongarch64" => ("loongarch64", "+lsx,+f,+d,+ual"),
        "mips64" | "mips64el" => ("mips64r2", ""),
        "mips" | "mipsel" => ("mips32r2", "+fpxx,+nooddspreg"),
        "s390x" => ("z13", ""),
        "wasm32" | "wasm64" => ("generic", "+simd128"),
        _ => ("", ""),
    }
}

fn arm_baseline(triple: &str) -> (&'static str, &'static str) {
    let version = architecture(triple).trim_start_matches("arm").trim_start_matches("thumb");
    match (version, triple.ends_with("hf")) {
        ("v6m", _) => ("cortex-m0", ""),
        ("v7m", _) => ("cortex-m3", ""),
        ("v7em", _) => ("cortex-m4", ""),
        ("v8m.main", true) => ("generic", "+fp-armv8d16"),
        ("v8.1m.main", true) => ("generic", "+fp-armv8d16sp,+fullfp16"),
        ("v7r", true) => ("cortex-r4f", ""),
        ("v7r", false) => ("cortex-r4", ""),
        ("v7" | "v7a", true) => ("generic", "+vfp3,+neon"),
        ("v8" | "v8a", true) => ("generic", "+fp-armv8,+neon"),
        ("" | "v4t" | "v5te" | "v6", true) => ("generic", "+vfp2"),
        _ => ("generic", ""),
    }
}

/// The features that go with a CPU that was named. A system needs its baseline; a bare core has only what it has.
pub(super) fn features_beside_cpu(triple: &str) -> &'static str {
    if is_bare_metal(triple) && (is_arm32(triple) || triple.starts_with("riscv")) { "" } else { baseline(triple).1 }
}

/// An Arm triple that ends in `eabi` promises no floating-point unit, whatever the core may have.
pub(super) fn has_soft_floats(triple: &str, asked_features: &[&str]) -> bool {
    let names_unit = |feature: &&str| {
        ["vfp", "fp-armv8", "neon", "mve"].iter().any(|unit| feature.trim_start_matches('+').starts_with(unit))
    };
    is_arm32(triple)
        && triple.ends_with("eabi")
        && !triple.contains("-android")
        && !asked_features.iter().any(names_unit)
}

/// The architecture of the triple for a Cortex-M with these features, as `arm-none-eabi` with `-mcpu` needs.
pub(super) fn cortex_m_architecture(has: impl Fn(&str) -> bool) -> &'static str {
    match () {
        () if has("v8.1m.main") => "thumbv8.1m.main",
        () if has("v8m.main") => "thumbv8m.main",
        () if has("v7") && has("dsp") => "thumbv7em",
        () if has("v7") => "thumbv7m",
        () if has("v8m") => "thumbv8m.base",
        () => "thumbv6m",
    }
}

/// Floats go in the widest registers that the core has for them.
pub(super) fn riscv_abi(has: impl Fn(&str) -> bool) -> &'static str {
    let abis = if has("64bit") { ["lp64e", "lp64d", "lp64f", "lp64"] } else { ["ilp32e", "ilp32d", "ilp32f", "ilp32"] };
    abis[["e", "d", "f"].into_iter().position(has).unwrap_or(3)]
}

/// The parts of a RISC-V extension. LLVM leaves them on when the extension is turned off, and they turn it on again.
pub(super) fn riscv_parts(extension: &str) -> &'static [&'static str] {
    match extension {
        "a" => &["zaamo", "zalrsc"],
        "b" => &["zba", "zbb", "zbs"],
        "c" => &["zca"],
        "m" => &["zmmul"],
        "v" => &["zve32x"],
        _ => &[],
    }
}
