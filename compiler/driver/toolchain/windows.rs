//! What a Windows linker must be told of the symbols in a program's objects.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection, ObjectSymbol, SectionKind};

use crate::Error;
use crate::input::{self, Kind};

/// Frees what a DLL's functions return.
pub const FREE: &str = "mlirc_free";

pub(super) struct Definitions {
    /// The global ones that are not hidden, each with whether it is a function.
    visible: BTreeMap<String, bool>,
    /// Each weak one that no other overrides, with the symbol under which COFF keeps its contents.
    pub weak: BTreeMap<String, String>,
}

impl Definitions {
    /// Of the objects among `inputs`.
    pub fn read(inputs: &[PathBuf]) -> Result<Definitions, Error> {
        let (mut visible, mut weak) = (BTreeMap::new(), BTreeMap::new());
        for path in inputs.iter().filter(|path| input::kind(path) == Kind::Object) {
            let bytes = fs::read(path).map_err(|reason| Error::io("read", path, reason))?;
            // The linker says what is wrong with any other file.
            let Ok(file) = object::File::parse(&*bytes) else { continue };
            let directives = file.section_by_name(".drectve").and_then(|section| section.data().ok());
            let directives = String::from_utf8_lossy(directives.unwrap_or_default());
            let hidden: Vec<&str> =
                directives.split(' ').filter_map(|word| word.strip_prefix("-exclude-symbols:")).collect();
            let decoration = if file.architecture() == object::Architecture::I386 { "_" } else { "" };
            for symbol in file.symbols().filter(|symbol| symbol.is_global() && symbol.section_index().is_some()) {
                let name = symbol.name().ok().and_then(|name| name.strip_prefix(decoration)).unwrap_or(".");
                let section = symbol.section_index().and_then(|index| file.section_by_index(index).ok());
                let is_function = section.is_some_and(|section| section.kind() == SectionKind::Text);
                if let Some((own, _)) = name.strip_prefix(".weak.").and_then(|rest| rest.split_once(".default")) {
                    weak.entry(own.to_owned()).or_insert((name.to_owned(), is_function));
                } else if !name.starts_with('.') && !name.starts_with("__mlirc_") && !hidden.contains(&name) {
                    visible.insert(name.to_owned(), is_function);
                }
            }
        }
        weak.retain(|name, _| !visible.contains_key(name));
        visible.extend(weak.iter().map(|(name, &(_, is_function))| (name.clone(), is_function)));
        Ok(Definitions { visible, weak: weak.into_iter().map(|(name, (contents, _))| (name, contents)).collect() })
    }

    /// Whether the program has its own version of a function in the runtime.
    pub fn replace_part_of(&self, runtime: &Path) -> Result<bool, Error> {
        let bytes = fs::read(runtime).map_err(|reason| Error::io("read", runtime, reason))?;
        let index = ArchiveFile::parse(&*bytes).and_then(|archive| archive.symbols()).ok().flatten();
        let is_own = |name: &[u8]| self.visible.contains_key(&*String::from_utf8_lossy(name));
        Ok(index.into_iter().flatten().flatten().any(|symbol| is_own(symbol.name())))
    }

    /// A `.def` file. Without one, a DLL would export the runtime too.
    pub fn module_definition(&self, library: &str, exports_free: bool) -> String {
        let mut text = format!("LIBRARY \"{library}\"\nEXPORTS\n");
        let all = self.visible.iter().map(|(name, &is_function)| (name.as_str(), is_function));
        // The format has no way to write a quote.
        for (name, is_function) in all.chain(exports_free.then_some((FREE, true))).filter(|own| !own.0.contains('"')) {
            _ = writeln!(text, "  \"{name}\"{}", if is_function { "" } else { " DATA" });
        }
        text
    }
}
