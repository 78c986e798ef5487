//! The C runtime: embedded for the host, and compiled on first use for another target.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use mlirc_codegen::Machine;

use crate::Error;
use crate::output::Scratch;
use crate::toolchain::Toolchain;

const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/runtime_sources.rs"));
const HOST_ARCHIVE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libmlircrt.a"));
const FLAGS: &str = include_str!("../../runtime-c/flags.txt");
/// These need a command line, files or a clock.
const HOSTED_ONLY: [&str; 6] = ["bench.c", "clock.c", "entry.c", "npy.c", "output.c", "values.c"];
const PRINTING: [&str; 2] = ["print.c", "print_memref.c"];

/// Writes the runtime's C sources and headers into `folder`, which is made if it is missing.
pub fn write_runtime_sources(folder: &Path) -> Result<(), Error> {
    let write = || {
        fs::create_dir_all(folder)
            .and_then(|()| SOURCES.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text)))
    };
    write().map_err(|reason| Error::io("write into", folder, reason))
}

/// Puts the runtime for the toolchain's target at `archive`.
pub fn provide(toolchain: &Toolchain<'_>, archive: &Path) -> Result<(), Error> {
    if toolchain.is_native {
        return fs::write(archive, HOST_ARCHIVE).map_err(|reason| Error::io("write", archive, reason));
    }
    if toolchain.machine.is_bare_metal() && !toolchain.machine.target.has_heap && !toolchain.machine.is_web() {
        // Code that keeps to an arena calls none of it.
        return Ok(());
    }
    let flags = flags(toolchain);
    let cached = cache_path(toolchain, &flags);
    if cached.as_ref().is_some_and(|cached| fs::copy(cached, archive).is_ok()) {
        return Ok(());
    }
    let scratch = Scratch::new()?;
    write_runtime_sources(scratch.path())?;
    let mut objects = Vec::new();
    // One file a call, since zig would write only the first object.
    for source in sources(toolchain.machine) {
        let object = Path::new(source).with_extension("o");
        let mut compile = toolchain.compiler(false);
        compile.current_dir(scratch.path()).args(&flags).args(["-c", source, "-o"]).arg(&object);
        toolchain.run(compile, "compile the runtime")?;
        objects.push(scratch.path().join(object));
    }
    toolchain.add_to_archive(archive, &objects)?;
    // Builds that race each rename a whole, equal file into place. Without a cache, the next one compiles again.
    if let Some((cached, folder)) = cached.as_ref().and_then(|cached| Some((cached, cached.parent()?))) {
        _ = fs::create_dir_all(folder).and_then(|()| Scratch::inside(folder)).and_then(|staging| {
            let staged = staging.path().join("archive");
            fs::copy(archive, &staged).and_then(|_| fs::rename(&staged, cached))
        });
    }
    Ok(())
}

fn sources(machine: &Machine) -> impl Iterator<Item = &'static str> {
    let is_left_out = |name: &&str| {
        (machine.is_bare_metal() && HOSTED_ONLY.contains(name)) || (machine.is_web() && PRINTING.contains(name))
    };
    SOURCES.iter().map(|source| source.0).filter(move |name| name.ends_with(".c") && !is_left_out(name))
}

fn flags(toolchain: &Toolchain<'_>) -> Vec<&'static str> {
    let machine = toolchain.machine;
    let mut flags: Vec<&str> = FLAGS.split_whitespace().collect();
    flags.retain(|&flag| flag != "-fPIC" || machine.is_position_independent());
    if machine.is_windows() {
        // The system's own `printf` writes exponents and infinities in another way.
        flags.retain(|&flag| flag != "-fvisibility=hidden");
        flags.push("-D__USE_MINGW_ANSI_STDIO=1");
    } else if machine.is_web() {
        flags.push("-DMLIRC_STDIO_AVAILABLE=0");
    } else if machine.is_bare_metal() {
        flags.push("-Os");
        flags.extend((!toolchain.has_c_library()).then_some("--specs=picolibc.specs"));
    }
    flags
}

fn cache_path(toolchain: &Toolchain<'_>, flags: &[&str]) -> Option<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let root = variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")))?;
    let (compiler, mut hasher) = (toolchain.compiler(false), DefaultHasher::new());
    let installed = fs::metadata(compiler.get_program()).and_then(|compiler| compiler.modified()).ok();
    (SOURCES, flags, format!("{compiler:?}"), installed).hash(&mut hasher);
    Some(root.join("mlirc").join(format!("runtime-{}-{:016x}.a", toolchain.machine.architecture(), hasher.finish())))
}
