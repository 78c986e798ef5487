//! Which C compiler links for a target, and the flags that tell it what the target is.

use std::path::PathBuf;

use mlirc_codegen::Machine;

use crate::{Error, Options, targets};

/// PyPI's package installs the second name.
const ZIG: [&str; 2] = ["zig cc", "python-zig cc"];

pub(super) struct Compiler {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    pub is_zig: bool,
}

pub(super) fn on_path(name: &str) -> Option<PathBuf> {
    if name.contains('/') {
        return std::path::absolute(name).ok().filter(|path| path.is_file());
    }
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(name)).find(|path| path.is_file())
}

pub(super) fn compiler(options: &Options, machine: &Machine) -> Result<Compiler, Error> {
    let triple = &machine.target.triple;
    let host = mlirc_codegen::host_triple();
    let known = targets::known(machine).filter(|known| known.linker.is_some());
    let by_convention = format!("{}-gcc", triple.replace("-unknown-", "-").replace("-windows-gnu", "-mingw32"));
    let candidates = match &options.linker {
        Some(linker) => vec![linker.as_str()],
        None if *triple == host => [&["cc", "gcc", "clang"][..], &ZIG].concat(),
        None => [&[known.and_then(|known| known.linker).unwrap_or(&by_convention)][..], &ZIG].concat(),
    };
    if let Some(found) = candidates.iter().find_map(|candidate| Compiler::new(candidate, options, machine)) {
        return Ok(found);
    }
    let advice = match known {
        _ if options.linker.is_some() => "--linker names a C compiler, such as cc or clang".into(),
        _ if *triple == host => {
            "install a C compiler (on Debian or Ubuntu: apt install gcc), or name one with --linker".into()
        }
        Some(known) if known.packages.is_empty() => {
            "install it (pip install ziglang), or name another with --linker".into()
        }
        Some(known) => {
            format!("install it (on Debian or Ubuntu: apt install {}), or name another with --linker", known.packages)
        }
        None => "install zig (pip install ziglang), name a C compiler with --linker, or make an object with -c".into(),
    };
    let name = candidates[0].split(" -").next().unwrap_or_default();
    Err(Error::new(format!("cannot link for {triple}: the linker '{name}' was not found")).help(advice))
}

impl Compiler {
    /// `command` is a program's name, and any arguments.
    fn new(command: &str, options: &Options, machine: &Machine) -> Option<Compiler> {
        let words = if on_path(command).is_some() { vec![command] } else { command.split_whitespace().collect() };
        let program = on_path(words.first()?)?;
        let mut arguments: Vec<String> = words[1..].iter().map(|&word| word.into()).collect();
        let name = program.file_name()?.to_string_lossy().into_owned();
        let is_zig = arguments.iter().any(|word| word == "cc") && words.iter().any(|word| word.contains("zig"));
        let triple = &machine.target.triple;
        let is_told = arguments.iter().any(|argument| argument.contains("-target"));
        if is_zig {
            if !is_told {
                arguments.extend(["-target".into(), zig_triple(machine)]);
            }
            if machine.is_bare_metal() && machine.is_arm32() {
                arguments.push(format!("-mcpu={}", machine.target.cpu.replace('-', "_")));
            }
            // Its defaults suit a debug build.
            arguments.extend(["-g0".into(), "-fno-sanitize=undefined".into()]);
            return Some(Compiler { program, arguments, is_zig });
        }
        if name.starts_with("clang") && *triple != mlirc_codegen::host_triple() && !is_told {
            arguments.extend([format!("--target={triple}"), "-fuse-ld=lld".into(), "-Qunused-arguments".into()]);
        }
        // The flags in `command` come later, and so win.
        arguments.splice(..0, core_flags(machine, options));
        let Options { march, mcpu, abi, code_model, .. } = options;
        // On x86, `cc` has only the first of these two names.
        let cpu_flag = if machine.architecture() == "x86_64" { "march" } else { "mcpu" };
        for (flag, value) in [("march", march), (cpu_flag, mcpu), ("mabi", abi), ("mcmodel", code_model)] {
            arguments.extend(value.as_ref().map(|value| format!("-{flag}={value}")));
        }
        Some(Compiler { program, arguments, is_zig })
    }
}

/// One compiler serves all bare cores of a family, and must be told which this is.
fn core_flags(machine: &Machine, options: &Options) -> Vec<String> {
    let has = |feature: &str| machine.target.has_feature(feature);
    let mut flags = Vec::new();
    if !machine.is_bare_metal() {
        return flags;
    }
    if let Some(abi) = machine.abi() {
        let extensions: String = "mafdc".chars().filter(|letter| has(&letter.to_string())).collect();
        let base = if has("e") { "e" } else { "i" };
        flags.push(format!("-march=rv{}{base}{extensions}", machine.target.layout.pointer_bits));
        flags.extend([format!("-mabi={abi}"), "-mcmodel=medany".into()]);
    } else if has("mclass") {
        let is_hard = machine.target.triple.ends_with("hf");
        flags.extend(["-mthumb".into(), format!("-mfloat-abi={}", if is_hard { "hard" } else { "soft" })]);
        if options.march.is_none() && options.mcpu.is_none() {
            let architecture = match machine.architecture() {
                "thumbv6m" => "armv6s-m".into(),
                other => other.replace("thumb", "arm").replace("m.", "-m.").replace("7m", "7-m").replace("em", "e-m"),
            };
            flags.push(format!("-march={architecture}{}", if is_hard { "+fp" } else { "" }));
        }
    }
    flags
}

/// Zig's triples have no vendor, and their own names for some architectures and systems.
fn zig_triple(machine: &Machine) -> String {
    let architecture = match machine.architecture() {
        "arm64" => "aarch64",
        "i386" | "i586" | "i686" => "x86",
        thumb if thumb.starts_with("thumb") => "thumb",
        _ if machine.is_arm32() => "arm",
        other => other,
    };
    let mut parts = machine.target.triple.split('-').skip(2);
    let system = parts.next().unwrap_or_default();
    let (name, version) = system.split_at(system.find(|letter: char| letter.is_ascii_digit()).unwrap_or(system.len()));
    let system = match name {
        // Without WASI too, a module takes `malloc` and the maths from that C library.
        _ if machine.is_wasm() => return format!("{architecture}-wasi"),
        _ if machine.is_bare_metal() => "freestanding".into(),
        "darwin" => "macos".into(),
        _ if version.is_empty() => name.replace("macosx", "macos"),
        _ => format!("{}.{version}{}", name.replace("macosx", "macos"), if version.contains('.') { "" } else { ".0" }),
    };
    let environment = parts.next().filter(|&name| name != "elf").map(|name| format!("-{name}")).unwrap_or_default();
    format!("{architecture}-{system}{environment}")
}
