//! Reading input files. A large one is mapped, so that its weights are never held twice.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use encoding_rs::{Encoding, UTF_8};
use memmap2::{Mmap, UncheckedAdvice};
use mlirc_ir::Bytes;

use crate::Error;

const MAPPED_FROM: u64 = 1 << 20;
/// A smaller part of a file is copied: it shares its pages with others.
const SHARED_FROM: usize = 16 << 10;
const RELEASE_EVERY: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Mlir,
    C,
    Cpp,
    Object,
    Library,
}

pub fn kind(path: &Path) -> Kind {
    let is_versioned_library = path.file_name().is_some_and(|name| name.to_string_lossy().contains(".so."));
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("c" | "s" | "S") => Kind::C,
        Some("cpp" | "cc" | "cxx" | "C") => Kind::Cpp,
        Some("o" | "obj") => Kind::Object,
        Some("a" | "so" | "dylib" | "dll" | "lib") => Kind::Library,
        Some(extension) if is_versioned_library && extension != "mlir" => Kind::Library,
        _ => Kind::Mlir,
    }
}

/// Whether a build takes this input for a shared library, which goes by its name.
pub fn is_shared_library(path: &Path) -> bool {
    kind(path) == Kind::Library && path.extension().is_some_and(|extension| extension != "a" && extension != "lib")
}

#[derive(Clone)]
pub enum Text {
    Read(Arc<Vec<u8>>),
    Mapped(Arc<Mmap>),
}

impl AsRef<[u8]> for Text {
    fn as_ref(&self) -> &[u8] {
        match self {
            Text::Read(bytes) => bytes,
            Text::Mapped(map) => map,
        }
    }
}

/// A constant that stays in its file. Its pages are given back with it.
struct Part {
    whole: Text,
    range: Range<usize>,
}

impl AsRef<[u8]> for Part {
    fn as_ref(&self) -> &[u8] {
        &self.whole.as_ref()[self.range.clone()]
    }
}

#[allow(unsafe_code)]
impl Drop for Part {
    fn drop(&mut self) {
        if let Text::Mapped(map) = &self.whole {
            // SAFETY: the mapping is of a file and is never written, so no contents are lost.
            _ = unsafe { map.unchecked_advise_range(UncheckedAdvice::DontNeed, self.range.start, self.range.len()) };
        }
    }
}

#[allow(unsafe_code)]
impl Text {
    pub fn read(path: &Path) -> Result<Text, Error> {
        let read = || {
            let mut bytes = Vec::new();
            if path == Path::new("-") {
                return std::io::stdin().read_to_end(&mut bytes).map(|_| Text::Read(Arc::new(bytes)));
            }
            let mut file = File::open(path)?;
            // SAFETY: as for any compiler, an input must not change while it is being compiled.
            if file.metadata()?.len() >= MAPPED_FROM
                && let Ok(map) = unsafe { Mmap::map(&file) }
            {
                return Ok(Text::Mapped(Arc::new(map)));
            }
            file.read_to_end(&mut bytes).map(|_| Text::Read(Arc::new(bytes)))
        };
        let text = read().map_err(|reason| Error::io("read", path, reason))?;
        Ok(match Encoding::for_bom(text.as_ref()) {
            Some((utf16, _)) if utf16 != UTF_8 => {
                Text::Read(Arc::new(utf16.decode(text.as_ref()).0.into_owned().into()))
            }
            _ => text,
        })
    }

    /// `None` if `range` is outside the text.
    pub fn part(&self, range: Range<usize>) -> Option<Bytes> {
        let bytes = self.as_ref().get(range.clone())?;
        if bytes.len() < SHARED_FROM {
            return Some(Bytes::copy_from_slice(bytes));
        }
        Some(Bytes::from_owner(Part { whole: self.clone(), range }))
    }

    /// Runs `work`, giving mapped pages back to the system meanwhile and afterwards. One that is
    /// needed again is read again.
    pub fn scan<T>(&self, work: impl FnOnce() -> T) -> T {
        let Text::Mapped(map) = self else { return work() };
        // SAFETY: the mapping is of a file and is never written, so no contents are lost.
        let release = || _ = unsafe { map.unchecked_advise(UncheckedAdvice::DontNeed) };
        std::thread::scope(|scope| {
            let (_working, finished) = mpsc::channel::<()>();
            scope.spawn(move || {
                while finished.recv_timeout(RELEASE_EVERY) == Err(mpsc::RecvTimeoutError::Timeout) {
                    release();
                }
                release();
            });
            work()
        })
    }
}
