//! The C runtime: embedded for the host, and compiled on first use for another target.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use crate::Error;
use crate::output::Scratch;
use crate::toolchain::Toolchain;

const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/runtime_sources.rs"));
const HOST_ARCHIVE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libmlircrt.a"));
const FLAGS: &str = include_str!("../../runtime-c/flags.txt");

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
    let cached = cache_path(toolchain);
    if cached.as_ref().is_some_and(|cached| fs::copy(cached, archive).is_ok()) {
        return Ok(());
    }
    let scratch = Scratch::new()?;
    write_runtime_sources(scratch.path())?;
    let sources = SOURCES
        .iter()
        .map(|(name, _)| Path::new(name))
        .filter(|name| name.extension().is_some_and(|extension| extension == "c"));
    let flags = FLAGS.split_whitespace().filter(|flag| !(toolchain.machine.is_wasm() && *flag == "-fPIC"));
    let mut compile = toolchain.compiler(false);
    compile.current_dir(scratch.path()).args(flags).arg("-c").args(sources.clone());
    toolchain.run(compile, "compile the runtime")?;
    toolchain.add_to_archive(
        archive,
        &sources.map(|name| scratch.path().join(name).with_extension("o")).collect::<Vec<_>>(),
    )?;
    // Builds that race each rename a whole, equal file into place. Without a cache, the next one compiles again.
    if let Some((cached, folder)) = cached.as_ref().and_then(|cached| Some((cached, cached.parent()?))) {
        _ = fs::create_dir_all(folder).and_then(|()| Scratch::inside(folder)).and_then(|staging| {
            let staged = staging.path().join("archive");
            fs::copy(archive, &staged).and_then(|_| fs::rename(&staged, cached))
        });
    }
    Ok(())
}

fn cache_path(toolchain: &Toolchain<'_>) -> Option<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let root = variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")))?;
    let (compiler, mut hasher) = (toolchain.compiler(false), DefaultHasher::new());
    let installed = fs::metadata(compiler.get_program()).and_then(|compiler| compiler.modified()).ok();
    (SOURCES, FLAGS, format!("{compiler:?}"), installed).hash(&mut hasher);
    Some(root.join("mlirc").join(format!("runtime-{}-{:016x}.a", toolchain.machine.architecture(), hasher.finish())))
}
