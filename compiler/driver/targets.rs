//! The targets that mlirc knows how to link for.

use mlirc_codegen::Machine;
use mlirc_ir::nearest_name;

use crate::{Emit, Error, Options};

pub struct KnownTarget {
    pub triple: &'static str,
    /// The C compiler that links for it on a Debian host of another kind. Without one, mlirc only makes objects.
    pub linker: Option<&'static str>,
    /// The Debian packages that provide the linker, if there are any.
    pub packages: &'static str,
}

const fn linked(triple: &'static str, linker: &'static str, packages: &'static str) -> KnownTarget {
    KnownTarget { triple, linker: Some(linker), packages }
}

const fn unlinked(triple: &'static str) -> KnownTarget {
    KnownTarget { triple, linker: None, packages: "" }
}

const WASM_COMPILER: &str = "clang-22 --target=wasm32-wasi -Wno-deprecated";
const WASM_PACKAGES: &str = "clang-22 lld-22 wasi-libc libclang-rt-22-dev-wasm32";
const ARM_COMPILER: &str = "arm-none-eabi-gcc";
const ARM_PACKAGES: &str = "gcc-arm-none-eabi picolibc-arm-none-eabi";
const RISCV_COMPILER: &str = "riscv64-unknown-elf-gcc";
const RISCV_PACKAGES: &str = "gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf";

/// The tested targets. Objects and assembly can be made for any other triple that LLVM knows.
pub const TARGETS: &[KnownTarget] = &[
    linked("x86_64-unknown-linux-gnu", "x86_64-linux-gnu-gcc", "gcc-x86-64-linux-gnu libc6-dev-amd64-cross"),
    linked("aarch64-unknown-linux-gnu", "aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu libc6-dev-arm64-cross"),
    linked("riscv64-unknown-linux-gnu", "riscv64-linux-gnu-gcc", "gcc-riscv64-linux-gnu libc6-dev-riscv64-cross"),
    linked("armv7-unknown-linux-gnueabihf", "arm-linux-gnueabihf-gcc", "gcc-arm-linux-gnueabihf libc6-dev-armhf-cross"),
    linked("s390x-unknown-linux-gnu", "s390x-linux-gnu-gcc", "gcc-s390x-linux-gnu libc6-dev-s390x-cross"),
    linked(
        "powerpc64le-unknown-linux-gnu",
        "powerpc64le-linux-gnu-gcc",
        "gcc-powerpc64le-linux-gnu libc6-dev-ppc64el-cross",
    ),
    linked("i686-unknown-linux-gnu", "i686-linux-gnu-gcc", "gcc-i686-linux-gnu libc6-dev-i386-cross"),
    linked("x86_64-unknown-linux-musl", "x86_64-linux-musl-gcc", "musl-tools"),
    linked("x86_64-w64-windows-gnu", "x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64-win32"),
    linked("arm64-apple-macosx11.0", "zig cc", ""),
    linked("x86_64-apple-macosx11.0", "zig cc", ""),
    linked("wasm32-unknown-wasip1", WASM_COMPILER, WASM_PACKAGES),
    linked("wasm32-unknown-unknown", WASM_COMPILER, WASM_PACKAGES),
    linked("thumbv6m-unknown-none-eabi", ARM_COMPILER, ARM_PACKAGES),
    linked("thumbv7em-unknown-none-eabihf", ARM_COMPILER, ARM_PACKAGES),
    linked("thumbv8.1m.main-unknown-none-eabihf", ARM_COMPILER, ARM_PACKAGES),
    linked("riscv32-unknown-unknown-elf", RISCV_COMPILER, RISCV_PACKAGES),
    linked("riscv64-unknown-unknown-elf", RISCV_COMPILER, RISCV_PACKAGES),
    unlinked("x86_64-pc-windows-msvc"),
];

/// The tested target whose toolchain serves this machine.
pub fn known(machine: &Machine) -> Option<&'static KnownTarget> {
    let is_mingw = machine.target.triple.ends_with("-windows-gnu") && machine.architecture() == "x86_64";
    let like = match machine.architecture() {
        "wasm32" if machine.is_web() => "wasm32-unknown-unknown",
        _ if machine.is_bare_metal() && machine.is_arm32() => "thumbv6m-unknown-none-eabi",
        _ if machine.is_bare_metal() && machine.is_riscv() => "riscv32-unknown-unknown-elf",
        _ if machine.is_apple() => "arm64-apple-macosx11.0",
        _ if is_mingw => "x86_64-w64-windows-gnu",
        _ => &machine.target.triple,
    };
    TARGETS.iter().find(|known| known.triple == like)
}

/// Words of a triple after its architecture. LLVM takes any other for an unknown system, without complaint.
const SYSTEM_WORDS: &[&str] = &[
    "unknown",
    "none",
    "pc",
    "apple",
    "ibm",
    "suse",
    "redhat",
    "alpine",
    "amd",
    "nvidia",
    "w64",
    "linux",
    "darwin",
    "macos",
    "ios",
    "tvos",
    "watchos",
    "xros",
    "windows",
    "mingw",
    "freebsd",
    "netbsd",
    "openbsd",
    "dragonfly",
    "solaris",
    "illumos",
    "fuchsia",
    "haiku",
    "hurd",
    "aix",
    "zos",
    "rtems",
    "uefi",
    "cuda",
    "amdhsa",
    "wasi",
    "emscripten",
    "gnu",
    "musl",
    "android",
    "eabi",
    "elf",
    "macho",
    "coff",
    "msvc",
    "simulator",
];

pub fn machine(options: &Options) -> Result<Machine, Error> {
    let suggest = |error: Error, triple: &str| {
        let spellings: Vec<String> =
            TARGETS.iter().flat_map(|known| [known.triple.to_owned(), known.triple.replace("-unknown", "")]).collect();
        let near =
            nearest_name(triple, spellings.iter().map(String::as_str).chain(["wasm32-wasi", "x86_64-w64-mingw32"]));
        error.help(
            near.map_or("`mlirc targets` lists the tested triples".into(), |near| format!("did you mean '{near}'?")),
        )
    };
    // Debian's name for the triple, whose architecture alone would mean a far older processor.
    let triple = options
        .target
        .as_deref()
        .map(|triple| if triple == "arm-linux-gnueabihf" { "armv7-linux-gnueabihf" } else { triple });
    if let Some(triple) = triple {
        let is_known = triple.split('-').skip(1).all(|word| SYSTEM_WORDS.iter().any(|known| word.starts_with(known)));
        if !is_known || !mlirc_codegen::knows_triple(triple) {
            return Err(suggest(Error::new(format!("'{triple}' is not a target triple that LLVM knows")), triple));
        }
    }
    let (mut cpu, mut features) = (options.cpu.as_deref(), Vec::new());
    for value in [&options.march, &options.mcpu].into_iter().flatten() {
        let (named, more) = mlirc_codegen::cpu_and_features(value, triple);
        cpu = named.or(cpu);
        features.extend(more);
    }
    features.push(options.features.clone());
    let mut machine = Machine::new(triple, cpu, &features.join(",")).map_err(Error::new)?;
    options.abi.iter().try_for_each(|name| machine.set_abi(name)).map_err(Error::new)?;
    options.code_model.iter().try_for_each(|name| machine.set_code_model(name)).map_err(Error::new)?;
    (machine.wants_pic, machine.prefers_small_code) = (options.pic, options.optimise_size);
    if options.optimise_size {
        // A tile's code grows with the registers that it fills.
        machine.target.vector_registers = machine.target.vector_registers.min(8);
    }
    if options.arena {
        (machine.target.has_heap, machine.target.has_threads) = (false, false);
    }
    if !options.names_cpu() && options.features.is_empty() && options.opt_level >= 2 && !options.optimise_size {
        machine.add_variants().map_err(Error::new)?;
    }
    Ok(machine)
}

/// Without a system, nothing starts a program: a module for the web is a library, and firmware is linked by its owner.
pub fn suited_to(machine: &Machine, options: &Options) -> Result<Options, Error> {
    let mut options = options.clone();
    if machine.is_web() && options.emit == Emit::Exe && options.linker.is_none() {
        options.emit = Emit::Shared;
    } else if machine.is_bare_metal()
        && !machine.is_web()
        && matches!(options.emit, Emit::Exe | Emit::Shared)
        && options.linker.is_none()
    {
        return Err(Error::new(format!("{} has no operating system to load a program", machine.target.triple))
            .help("make a library with --emit static and --emit header, and link that into your firmware"));
    }
    Ok(options)
}
