//! The targets that mlirc knows how to link for.

use mlirc_codegen::Machine;
use mlirc_ir::nearest_name;

use crate::{Error, Options};

pub struct KnownTarget {
    pub triple: &'static str,
    /// The C compiler that links for it on a Debian host of another kind. Without one, mlirc only makes objects.
    pub linker: Option<&'static str>,
    /// The Debian packages that provide the linker.
    pub packages: &'static str,
}

const fn linked(triple: &'static str, linker: &'static str, packages: &'static str) -> KnownTarget {
    KnownTarget { triple, linker: Some(linker), packages }
}

const fn unlinked(triple: &'static str) -> KnownTarget {
    KnownTarget { triple, linker: None, packages: "" }
}

/// The tested targets. Objects and assembly can be made for any other triple that LLVM knows.
pub const TARGETS: &[KnownTarget] = &[
    linked("x86_64-unknown-linux-gnu", "x86_64-linux-gnu-gcc", "gcc-x86-64-linux-gnu libc6-dev-amd64-cross"),
    linked("aarch64-unknown-linux-gnu", "aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu libc6-dev-arm64-cross"),
    linked("riscv64-unknown-linux-gnu", "riscv64-linux-gnu-gcc", "gcc-riscv64-linux-gnu libc6-dev-riscv64-cross"),
    linked("armv7-unknown-linux-gnueabihf", "arm-linux-gnueabihf-gcc", "gcc-arm-linux-gnueabihf libc6-dev-armhf-cross"),
    linked("s390x-unknown-linux-gnu", "s390x-linux-gnu-gcc", "gcc-s390x-linux-gnu libc6-dev-s390x-cross"),
    linked(
        "wasm32-unknown-wasip1",
        "clang-22 --target=wasm32-wasi -Wno-deprecated",
        "clang-22 lld-22 wasi-libc libclang-rt-22-dev-wasm32",
    ),
    unlinked("arm64-apple-macosx11.0"),
    unlinked("x86_64-pc-windows-msvc"),
    unlinked("thumbv7em-unknown-none-eabihf"),
];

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
        let near = nearest_name(triple, spellings.iter().map(String::as_str).chain(["wasm32-wasi"]));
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
        let (named, more) = mlirc_codegen::cpu_and_features(value);
        cpu = named.or(cpu);
        features.extend(more);
    }
    features.push(options.features.clone());
    let mut machine = Machine::new(triple, cpu, &features.join(",")).map_err(Error::new)?;
    options.abi.iter().try_for_each(|name| machine.set_abi(name)).map_err(Error::new)?;
    options.code_model.iter().try_for_each(|name| machine.set_code_model(name)).map_err(Error::new)?;
    (machine.wants_pic, machine.prefers_small_code) = (options.pic, options.optimise_size);
    if !options.names_cpu() && options.features.is_empty() && options.opt_level >= 2 && !options.optimise_size {
        machine.add_variants().map_err(Error::new)?;
    }
    Ok(machine)
}
