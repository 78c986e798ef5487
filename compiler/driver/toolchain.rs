//! The C compiler and the archiver: finding them, running them, and explaining their failures.

mod find;
mod link;
mod wasm;
mod windows;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use find::{Compiler, on_path};
pub use link::LinkJob;
use mlirc_codegen::Machine;
pub use windows::FREE;

use crate::input::{self, Kind};
use crate::{Error, Options};

const MESSAGE_LINES: usize = 40;

pub struct Toolchain<'a> {
    options: &'a Options,
    pub machine: &'a Machine,
    found: Compiler,
    /// Whether the embedded runtime suits it.
    pub is_native: bool,
    /// What the tools said of the user's files, although they succeeded.
    warnings: RefCell<Vec<String>>,
    /// For each C or C++ file, the files that it includes, as `make` names them.
    headers: RefCell<Vec<String>>,
}

/// The path in a form that no tool takes for an option or a response file.
fn as_argument(path: &Path) -> PathBuf {
    Path::new(".").join(path)
}

impl<'a> Toolchain<'a> {
    pub fn find(options: &'a Options, machine: &'a Machine) -> Result<Toolchain<'a>, Error> {
        let found = find::compiler(options, machine)?;
        let is_host = machine.target.triple == mlirc_codegen::host_triple();
        // Zig brings a C library of its own.
        let is_native = is_host && options.sysroot.is_none() && !found.is_zig;
        Ok(Toolchain { options, machine, found, is_native, warnings: RefCell::default(), headers: RefCell::default() })
    }

    fn is_zig(&self) -> bool {
        self.found.is_zig
    }

    /// One of zig's commands, in place of `cc`.
    fn zig(&self, tool: &str) -> Command {
        let mut command = Command::new(&self.found.program);
        command.args(self.found.arguments.iter().take_while(|&word| word != "cc")).arg(tool);
        command
    }

    /// The tool that is named like the compiler, as `g++` is like `gcc`.
    fn sibling(&self, names: [&str; 3]) -> Option<PathBuf> {
        let own = self.found.program.file_name()?.to_str()?;
        let (old, new) = ["clang", "gcc", "cc"].into_iter().zip(names).find(|(old, _)| own.contains(old))?;
        let name = own.replacen(old, new, 1);
        Some(self.found.program.with_file_name(&name)).filter(|path| path.is_file()).or_else(|| on_path(&name))
    }

    pub fn compiler(&self, for_cpp: bool) -> Command {
        let Compiler { program, arguments, .. } = &self.found;
        let mut command =
            Command::new(self.sibling(["clang++", "g++", "c++"]).filter(|_| for_cpp).as_ref().unwrap_or(program));
        command.args(arguments.iter().map(|word| if word == "cc" && self.is_zig() && for_cpp { "c++" } else { word }));
        if let Some(sysroot) = &self.options.sysroot {
            command.arg("--sysroot").arg(std::path::absolute(sysroot).unwrap_or_else(|_| sysroot.clone()));
        }
        command
    }

    fn archiver(&self) -> Result<Command, Error> {
        if self.is_zig() {
            let mut command = self.zig("ar");
            command.args(self.machine.is_apple().then_some("--format=darwin"));
            return Ok(command);
        }
        // GNU's writes no index of Mach-O objects.
        let llvm = || on_path("llvm-ar").or_else(|| on_path(&format!("{}/llvm-ar", mlirc_codegen::LLVM_TOOLS)));
        let own = || self.sibling(["llvm-ar", "ar", "ar"]).or_else(|| on_path("ar"));
        let found = if self.machine.is_apple() { llvm().or_else(own) } else { own().or_else(llvm) };
        found.map(Command::new).ok_or_else(|| Error::new("the archiver 'ar' was not found").help("install binutils"))
    }

    /// Whether the compiler finds a C library's headers by itself. One for bare cores may come without.
    pub fn has_c_library(&self) -> bool {
        let mut command = self.compiler(false);
        command.args(["-include", "stdio.h", "-E", "-xc", "-"]);
        self.run(command, "find the C library").is_ok()
    }

    pub fn add_to_archive(&self, archive: &Path, objects: &[PathBuf]) -> Result<(), Error> {
        let mut command = self.archiver()?;
        // D leaves out times and owners, so that the bytes are reproducible.
        command.arg("qcsD").arg(as_argument(archive)).args(objects.iter().map(|object| as_argument(object)));
        self.run(command, "make the archive").map(drop)
    }

    pub fn take_warnings(&self) -> Vec<String> {
        self.warnings.take()
    }

    pub fn take_headers(&self) -> Vec<String> {
        self.headers.take()
    }

    fn compile(&self, source: &Path, object: PathBuf) -> Result<PathBuf, Error> {
        let mut command = self.compiler(input::kind(source) == Kind::Cpp);
        command
            .arg(if self.options.optimise_size { "-Os".into() } else { format!("-O{}", self.options.opt_level) })
            .arg("-c")
            .arg(as_argument(source))
            .arg("-o")
            .arg(as_argument(&object));
        command.args(self.machine.is_position_independent().then_some("-fPIC"));
        for folder in &self.options.include_paths {
            command.arg("-I").arg(as_argument(folder));
        }
        command.args(self.options.defines.iter().map(|define| format!("-D{define}")));
        let rule = self.options.dependencies.as_ref().map(|_| object.with_extension("d"));
        if let Some(rule) = &rule {
            command.args(["-MD", "-MT", "object", "-MF"]).arg(as_argument(rule));
        }
        if self.options.debug_info {
            command.args([
                "-g",
                &format!("-ffile-prefix-map={}=.", std::env::current_dir().unwrap_or_default().display()),
            ]);
        }
        self.run_and_keep_warnings(command, &format!("compile '{}'", source.display()))?;
        // Plain assembly includes nothing, and gets no rule.
        let rule = rule.and_then(|rule| std::fs::read_to_string(rule).ok());
        self.headers.borrow_mut().extend(rule.map(|rule| rule.trim_start_matches("object:").trim().to_owned()));
        Ok(object)
    }

    fn run_and_keep_warnings(&self, command: Command, purpose: &str) -> Result<(), Error> {
        let said = self.run(command, purpose)?;
        if !said.trim().is_empty() {
            self.warnings.borrow_mut().push(mlirc_ir::printable(said.trim_end()) + "\n");
        }
        Ok(())
    }

    /// Returns what the tool wrote to standard error.
    pub fn run(&self, mut command: Command, purpose: &str) -> Result<String, Error> {
        let program = PathBuf::from(command.get_program());
        let done = command
            .env("LC_ALL", "C")
            .stdin(Stdio::null())
            .output()
            .map_err(|reason| Error::io("run", &program, reason))?;
        let said = String::from_utf8_lossy(&done.stderr);
        if done.status.success() {
            return Ok(said.into_owned());
        }
        Err(explain(&said, self.machine).unwrap_or_else(|| {
            let lines: String = said.lines().take(MESSAGE_LINES).map(|line| format!("  {line:.400}\n")).collect();
            Error::new(format!("cannot {purpose}: '{}' failed ({})", program.display(), done.status))
                .followed_by(&lines)
        }))
    }
}

/// Says in plain words what GNU ld or lld complains of most often.
fn explain(said: &str, machine: &Machine) -> Option<Error> {
    let names_after = |markers: &[&str]| {
        let rests = said.lines().filter_map(|line| markers.iter().find_map(|marker| Some(line.split_once(marker)?.1)));
        let mut names: Vec<String> =
            rests.map(|rest| format!("'{:.200}'", rest.split(['\'', ':']).next().unwrap_or_default())).collect();
        names.sort();
        names.dedup();
        (!names.is_empty()).then(|| names[..names.len().min(MESSAGE_LINES)].join(", "))
    };
    if let Some(names) = names_after(&["cannot find -l", "unable to find library -l"]) {
        return Some(Error::new(format!("cannot link: no library {names} was found")).help("name its folder with -L"));
    }
    let names = names_after(&["undefined reference to `", "undefined symbol: "])?;
    let advice = if ["'main'", "'_main'", "'WinMain'"].contains(&names.as_str()) {
        "define `func.func @main()`, or name the function to start at with --entry"
    } else if machine.is_web() && names.contains("rint") {
        wasm::NO_SYSTEM
    } else {
        "add the .mlir, .c, .o or .a file that has the definition, or its library with -l"
    };
    Some(Error::new(format!("cannot link: nothing defines {names}")).help(advice))
}
