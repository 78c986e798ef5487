//! The command that links, for each kind of system.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::windows::Definitions;
use super::{Toolchain, as_argument, wasm};
use crate::input::{self, Kind};
use crate::{Emit, Error, libraries, runtime};

/// Above this size of objects, lld's speed outweighs its slower start.
const LLD_FROM: u64 = 8 << 20;

pub struct LinkJob<'a> {
    /// The compiled MLIR, and the other inputs.
    pub objects: &'a [PathBuf],
    pub foreign: &'a [&'a Path],
    pub scratch: &'a Path,
    pub destination: &'a Path,
    /// Whether a public function may return memory for its caller to free.
    pub returns_memory: bool,
}

pub struct Linked {
    pub file: PathBuf,
    /// What programs link with to use a DLL.
    pub import_library: Option<PathBuf>,
}

impl Toolchain<'_> {
    /// Makes an executable or a library in `scratch`. It will be moved to `destination`.
    pub fn link(&self, job: &LinkJob<'_>) -> Result<Linked, Error> {
        let &LinkJob { objects, foreign, scratch, destination, .. } = job;
        let (options, machine, archive) = (self.options, self.machine, scratch.join("libmlircrt.a"));
        runtime::provide(self, &archive)?;
        let mut inputs = objects.to_vec();
        for (number, &path) in foreign.iter().enumerate() {
            inputs.push(match input::kind(path) {
                Kind::C | Kind::Cpp => self.compile(path, scratch.join(format!("source{number}.o")))?,
                Kind::Library if options.emit == Emit::Static => {
                    return Err(Error::new(format!(
                        "the library '{}' cannot go into a static library; link both",
                        path.display()
                    )));
                }
                _ => path.to_owned(),
            });
        }
        if options.emit == Emit::Static {
            return self.add_to_archive(&archive, &inputs).map(|()| Linked { file: archive, import_library: None });
        }

        let mut command = self.compiler(foreign.iter().any(|path| input::kind(path) == Kind::Cpp));
        // The compiled MLIR comes first, and the other inputs after it in their order.
        let foreign_at: Vec<usize> =
            (0..options.inputs.len()).filter(|&at| input::kind(&options.inputs[at]) != Kind::Mlir).collect();
        // Between two flags for the linker, the files come before the libraries.
        let (mut flags, mut libraries_given) = (options.linker_arguments.iter().peekable(), 0);
        let mut give_libraries = |command: &mut Command, count: usize| {
            let names = options.libraries.iter().take(count).skip(libraries_given);
            command.args(names.map(|name| format!("-l{name}")));
            libraries_given = libraries_given.max(count);
        };
        let mut give_flags = |command: &mut Command, next_input: Option<usize>| {
            while let Some(flag) = flags.next_if(|flag| next_input.is_none_or(|next| flag.inputs_before <= next)) {
                give_libraries(command, flag.libraries_before);
                command.arg(format!("-Wl,{}", flag.words));
            }
            if next_input.is_none() {
                give_libraries(command, options.libraries.len());
            }
        };
        for (number, input) in inputs.iter().enumerate() {
            if let Some(own) = number.checked_sub(objects.len()) {
                give_flags(&mut command, Some(foreign_at[own]));
            }
            if machine.is_apple() && input::is_shared_library(input) {
                let folder = libraries::search_folder(input, destination, "@loader_path");
                let folder = folder.map_err(|reason| Error::io("link with", input, reason))?;
                command.arg(as_argument(input)).args(["-Xlinker", "-rpath", "-Xlinker"]).arg(folder);
            } else if machine.is_linux() && input::is_shared_library(input) {
                let arguments = libraries::link_arguments(input, destination, scratch);
                command.args(arguments.map_err(|reason| Error::io("link with", input, reason))?);
            } else {
                command.arg(as_argument(input));
            }
        }
        let mut linked = Linked { file: self.staged_output(scratch, destination)?, import_library: None };
        command.arg("-o").arg(as_argument(&linked.file)).env("TMPDIR", scratch);
        if machine.is_windows() {
            linked.import_library = self.add_windows_symbols(&mut command, job, &inputs, &archive)?;
        }
        command.args(self.naming_flags(destination));
        for folder in &options.library_paths {
            command.arg("-L").arg(as_argument(folder));
        }
        give_flags(&mut command, None);
        command.arg(as_argument(&archive));
        command.args(self.link_flags(foreign));
        let size: u64 = inputs.iter().filter_map(|input| Some(input.metadata().ok()?.len())).sum();
        let llvm_tools = Path::new(mlirc_codegen::LLVM_TOOLS);
        if size > LLD_FROM
            && self.is_native
            && options.linker.is_none()
            && !self.is_zig()
            && llvm_tools.join("ld.lld").is_file()
        {
            command.arg("-B").arg(llvm_tools).arg("-fuse-ld=lld");
        }
        self.run_and_keep_warnings(command, "link")?;
        if machine.is_web() {
            wasm::refuse_system_calls(&linked.file)?;
        }
        Ok(linked)
    }

    /// Some linkers record the output's name in it, and mingw's adds `.exe` to a name without a dot.
    fn staged_output(&self, scratch: &Path, destination: &Path) -> Result<PathBuf, Error> {
        let folder = scratch.join("linked");
        fs::create_dir(&folder).map_err(|reason| Error::io("write", destination, reason))?;
        let staged = folder.join(destination.file_name().unwrap_or("a".as_ref()));
        let extension = if self.options.emit == Emit::Shared { "dll" } else { "exe" };
        Ok(if self.machine.is_windows() && staged.extension().is_none() {
            staged.with_extension(extension)
        } else {
            staged
        })
    }

    /// Returns where the import library of a DLL will be.
    fn add_windows_symbols(
        &self,
        command: &mut Command,
        job: &LinkJob<'_>,
        inputs: &[PathBuf],
        runtime: &Path,
    ) -> Result<Option<PathBuf>, Error> {
        let definitions = Definitions::read(inputs)?;
        if definitions.replace_part_of(runtime)? {
            // The first one wins, and the runtime comes last.
            command.arg("-Wl,--allow-multiple-definition");
        }
        // GNU ld does not count a weak definition when another object asks for the symbol.
        for (name, contents) in definitions.weak.iter().filter(|_| !self.is_zig()) {
            command.args(["-Xlinker", "--defsym", "-Xlinker", &format!("\"{name}\"=\"{contents}\"")]);
        }
        if self.options.emit != Emit::Shared {
            return Ok(None);
        }
        let (list, import_library) = (job.scratch.join("exports.def"), job.scratch.join("import.a"));
        let name = job.destination.file_name().unwrap_or_default().to_string_lossy();
        fs::write(&list, definitions.module_definition(&name, job.returns_memory))
            .map_err(|reason| Error::io("write", &list, reason))?;
        command
            .arg(as_argument(&list))
            .args(["-Xlinker", "--out-implib", "-Xlinker"])
            .arg(as_argument(&import_library));
        Ok(Some(import_library))
    }

    /// The name that a program asks for a shared library by.
    fn naming_flags(&self, destination: &Path) -> Vec<OsString> {
        let name = destination.file_name().unwrap_or_default();
        let (flag, name) = match self.options.emit {
            Emit::Shared if self.machine.is_apple() => ("-install_name", Path::new("@rpath").join(name).into()),
            Emit::Shared if !self.machine.is_windows() && !self.machine.is_wasm() => ("-soname", name.to_owned()),
            _ => return Vec::new(),
        };
        vec!["-Xlinker".into(), flag.into(), "-Xlinker".into(), name]
    }

    /// Nothing calls the check of standard output, which runs at exit, so each linker is asked for it by name.
    fn link_flags(&self, foreign: &[&Path]) -> Vec<&'static str> {
        let (options, machine) = (self.options, self.machine);
        let is_shared = options.emit == Emit::Shared;
        let mut flags = Vec::from_iter(self.is_zig().then_some("-O2"));
        flags.extend((self.is_zig() && !options.debug_info && !machine.is_apple()).then_some("-s"));
        flags.extend((is_shared && !machine.is_wasm()).then_some("-shared"));
        if machine.is_wasm() {
            // The default stack is 64 KB, and would overflow into the data unnoticed.
            flags.push("-Wl,-z,stack-size=8388608,--stack-first");
            flags.extend(match is_shared {
                true => &["-mexec-model=reactor", "-Wl,--export-dynamic"][..],
                false => &["-Wl,--export=__mlirc_check_output"],
            });
            flags.extend(machine.is_web().then_some("-Wl,--export=mlirc_alloc"));
            flags.extend((machine.is_web() && !options.debug_info).then_some("-Wl,--strip-debug"));
        } else if machine.is_windows() {
            flags.push("-Wl,--gc-sections");
            if !self.is_zig() {
                // The bytes are then reproducible, and the compiler's own libraries need not travel with them.
                flags.push("-Wl,--no-insert-timestamp");
                flags.extend(["-static-libgcc", "-static-libstdc++"]);
            }
            if !is_shared {
                flags.extend(["-Wl,--stack,8388608", self.required_output_check()]);
            }
            flags.extend((!is_shared && options.is_static).then_some("-static"));
        } else if machine.is_apple() {
            flags.push("-Wl,-dead_strip");
            flags.extend((!is_shared).then_some(self.required_output_check()));
        } else if !machine.is_bare_metal() {
            flags.extend(["-Wl,--gc-sections,--as-needed", "-pthread"]);
            let needs_atomics = matches!(machine.architecture(), "riscv64" | "i686") && !self.is_zig();
            flags.extend(needs_atomics.then_some("-latomic"));
            // The pool's threads outlive an unloading, and a library must call its own functions, not another's.
            let binding = if self.is_zig() { "-Wl,-Bsymbolic" } else { "-Wl,-Bsymbolic-functions" };
            flags.extend(if is_shared { vec!["-Wl,-z,nodelete", binding] } else { vec![self.required_output_check()] });
            // An executable for another machine then runs there, or under qemu, with nothing beside it.
            let uses_libraries =
                !options.libraries.is_empty() || foreign.iter().any(|path| input::kind(path) == Kind::Library);
            let can_be_static = machine.is_linux() && (!self.is_zig() || machine.target.triple.contains("musl"));
            let travels = !self.is_native && options.sysroot.is_none() && !uses_libraries && can_be_static;
            flags.extend((!is_shared && (options.is_static || travels)).then_some("-static"));
        }
        flags.push("-lm");
        flags
    }

    fn required_output_check(&self) -> &'static str {
        let is_decorated =
            self.machine.is_apple() || (self.machine.is_windows() && self.machine.architecture() == "i686");
        if is_decorated { "-u___mlirc_check_output" } else { "-u__mlirc_check_output" }
    }
}
