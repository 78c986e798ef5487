//! Temporary folders, and outputs that appear whole or not at all.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use mlirc_codegen::Machine;

use crate::input::{self, Kind};
use crate::{Emit, Error, Options};

static TEMPORARIES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn temporaries() -> MutexGuard<'static, Vec<PathBuf>> {
    TEMPORARIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every [`Scratch`] folder. For a process that is about to end: no other can be made after it.
pub fn remove_temporaries() {
    let folders = temporaries();
    for folder in folders.iter() {
        // A linker may still be adding files.
        _ = (0..3).find(|_| fs::remove_dir_all(folder).is_ok());
    }
    std::mem::forget(folders);
}

/// A temporary folder, removed when dropped and by [`remove_temporaries`].
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Result<Scratch, Error> {
        let parent = std::env::temp_dir();
        Scratch::inside(&parent).map_err(|reason| Error::io("make a temporary folder in", &parent, reason))
    }

    pub(crate) fn inside(parent: &Path) -> io::Result<Scratch> {
        // Otherwise the reason would name the folder that was to be made.
        fs::metadata(parent.join("."))?;
        let mut folders = temporaries();
        let folder = tempfile::Builder::new()
            .prefix(".mlirc-")
            .tempdir_in(parent)
            .map_err(|reason| io::Error::from(reason.kind()))?;
        folders.push(folder.path().to_owned());
        Ok(Scratch(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut folders = temporaries();
        _ = fs::remove_dir_all(self.path());
        folders.retain(|folder| folder != self.path());
    }
}

/// The device and inode of the regular file at `path`, or of `stream` for `-`.
fn file_identity(path: &Path, stream: impl AsFd) -> Option<(u64, u64)> {
    let metadata = if path == Path::new("-") {
        File::from(stream.as_fd().try_clone_to_owned().ok()?).metadata()
    } else {
        fs::metadata(path)
    };
    metadata.ok().filter(Metadata::is_file).map(|file| (file.dev(), file.ino()))
}

/// Refuses an output that is, under any name, a file that the build reads.
pub fn check_not_an_input(output: &Path, options: &Options) -> Result<(), Error> {
    let Some(identity) = file_identity(output, io::stdout()) else { return Ok(()) };
    let mut inputs = options.inputs.clone();
    for name in &options.libraries {
        let files = match name.strip_prefix(':') {
            Some(file) => vec![file.to_owned()],
            None => vec![format!("lib{name}.so"), format!("lib{name}.a")],
        };
        let candidates = options.library_paths.iter().flat_map(|folder| files.iter().map(|file| folder.join(file)));
        inputs.extend(candidates.filter(|path| path.exists()).take(1));
    }
    if inputs.iter().any(|input| file_identity(input, io::stdin()) == Some(identity)) {
        return Err(Error::new(format!("cannot write '{}': it is also an input", output.display())));
    }
    Ok(())
}

/// Named after the first input, as the target's own tools would.
pub fn default_output(options: &Options, machine: &Machine) -> PathBuf {
    let first = options.inputs.iter().find(|path| input::kind(path) == Kind::Mlir).unwrap_or(&options.inputs[0]);
    let stem = first.file_stem().filter(|_| first.extension().is_some()).map(|stem| stem.to_string_lossy());
    let name = stem.as_deref().unwrap_or("a");
    PathBuf::from(match options.emit {
        Emit::Exe | Emit::Shared if machine.is_wasm() => format!("{name}.wasm"),
        Emit::Exe if machine.is_windows() => format!("{name}.exe"),
        Emit::Exe if stem.is_none() => "a.out".into(),
        Emit::Exe => name.into(),
        Emit::Obj if is_msvc(machine) => format!("{name}.obj"),
        Emit::Obj => format!("{name}.o"),
        Emit::Asm => format!("{name}.s"),
        Emit::LlvmIr => format!("{name}.ll"),
        Emit::LlvmBc => format!("{name}.bc"),
        Emit::Shared if machine.is_windows() => format!("{name}.dll"),
        Emit::Shared if machine.is_apple() => format!("lib{name}.dylib"),
        Emit::Shared => format!("lib{name}.so"),
        Emit::Static if is_msvc(machine) => format!("{name}.lib"),
        Emit::Static => format!("lib{name}.a"),
        Emit::Header => format!("{name}.h"),
        Emit::Js => format!("{name}.mjs"),
        Emit::Mlir => "-".into(),
    })
}

fn is_msvc(machine: &Machine) -> bool {
    machine.target.triple.ends_with("-msvc")
}

/// Beside the DLL, under the name that `-l` looks for.
pub fn import_library_of(library: &Path, machine: &Machine) -> PathBuf {
    let stem = library.file_stem().unwrap_or_default().to_string_lossy();
    let prefix = if stem.starts_with("lib") { "" } else { "lib" };
    library.with_file_name(if is_msvc(machine) { format!("{stem}.lib") } else { format!("{prefix}{stem}.dll.a") })
}

/// Where a result goes. It is made in `scratch`, which is beside a regular file so that a rename suffices.
pub struct Output {
    path: PathBuf,
    is_stream: bool,
    pub scratch: Scratch,
}

impl Output {
    pub fn prepare(path: &Path, options: &Options) -> Result<Output, Error> {
        check_not_an_input(path, options)?;
        let existing = fs::metadata(path).ok().filter(|_| path != Path::new("-"));
        if existing.as_ref().is_some_and(Metadata::is_dir) {
            return Err(
                Error::new(format!("cannot write '{}': it is a folder", path.display())).help("name a file with -o")
            );
        }
        if path == Path::new("-")
            || ["/dev/fd", "/proc/self/fd", "/dev/stdout", "/dev/stderr"].iter().any(|name| path.starts_with(name))
            || existing.is_some_and(|existing| !existing.is_file())
        {
            return Ok(Output { path: path.to_owned(), is_stream: true, scratch: Scratch::new()? });
        }
        // Through a symbolic link, the file that it names is replaced.
        let real = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = real.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let scratch = Scratch::inside(folder).map_err(|reason| Error::io("write", path, reason))?;
        Ok(Output { path: real, is_stream: false, scratch })
    }

    /// The file that will be replaced; a stream has none.
    pub fn file(&self) -> Option<&Path> {
        (!self.is_stream).then_some(&self.path)
    }

    /// Moves `finished`, a file in the scratch folder, into place.
    pub fn deliver(self, finished: &Path) -> Result<(), Error> {
        let stream = |to: &mut dyn io::Write| io::copy(&mut File::open(finished)?, to).and_then(|_| to.flush());
        let delivered = match self.is_stream {
            false => fs::rename(finished, &self.path),
            true if self.path == Path::new("-") => stream(&mut io::stdout().lock()),
            true => File::options().append(true).open(&self.path).and_then(|mut device| stream(&mut device)),
        };
        match delivered {
            Err(reason) if reason.kind() != io::ErrorKind::BrokenPipe => Err(Error::io("write", &self.path, reason)),
            _ => Ok(()),
        }
    }

    pub fn deliver_text(self, text: &str) -> Result<(), Error> {
        let staged = self.scratch.path().join("text");
        fs::write(&staged, text).map_err(|reason| Error::io("write", &self.path, reason))?;
        self.deliver(&staged)
    }
}
