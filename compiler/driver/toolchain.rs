//! The C compiler and the archiver: finding them, running them, and explaining their failures.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use mlirc_codegen::Machine;

use crate::input::{self, Kind};
use crate::{Emit, Error, LinkerArgument, Options, TARGETS, libraries, runtime};

/// Above this size of objects, lld's speed outweighs its slower start.
const LLD_FROM: u64 = 8 << 20;
const MESSAGE_LINES: usize = 40;

pub struct Toolchain<'a> {
    options: &'a Options,
    pub machine: &'a Machine,
    program: PathBuf,
    arguments: Vec<String>,
    /// Whether the embedded runtime suits it.
    pub is_native: bool,
    /// What the tools said of the user's files, although they succeeded.
    warnings: RefCell<Vec<String>>,
    /// For each C or C++ file, the files that it includes, as `make` names them.
    headers: RefCell<Vec<String>>,
}

fn on_path(name: &str) -> Option<PathBuf> {
    if name.contains('/') {
        return std::path::absolute(name).ok().filter(|path| path.is_file());
    }
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(name)).find(|path| path.is_file())
}

/// The path in a form that no tool takes for an option or a response file.
fn as_argument(path: &Path) -> PathBuf {
    Path::new(".").join(path)
}

impl<'a> Toolchain<'a> {
    pub fn find(options: &'a Options, machine: &'a Machine) -> Result<Toolchain<'a>, Error> {
        let triple = &machine.target.triple;
        let is_host = *triple == mlirc_codegen::host_triple();
        let known = TARGETS.iter().find(|known| known.triple == triple && known.linker.is_some());
        let by_convention = format!("{}-gcc", triple.replace("-unknown-", "-"));
        let candidates = match &options.linker {
            Some(linker) => vec![linker.as_str()],
            None if is_host => vec!["cc", "gcc", "clang"],
            None => vec![known.and_then(|known| known.linker).unwrap_or(&by_convention)],
        };
        for candidate in &candidates {
            let mut words =
                if on_path(candidate).is_some() { vec![*candidate] } else { candidate.split_whitespace().collect() }
                    .into_iter();
            let Some(program) = words.next().and_then(on_path) else { continue };
            let mut arguments: Vec<String> = words.map(String::from).collect();
            let is_clang = program.file_name().is_some_and(|name| name.to_string_lossy().starts_with("clang"));
            if is_clang && !is_host && !arguments.iter().any(|argument| argument.contains("-target")) {
                arguments.extend([format!("--target={triple}"), "-fuse-ld=lld".into(), "-Qunused-arguments".into()]);
            }
            return Ok(Toolchain {
                options,
                machine,
                program,
                arguments,
                is_native: is_host && options.sysroot.is_none(),
                warnings: RefCell::default(),
                headers: RefCell::default(),
            });
        }
        let advice = match known {
            _ if options.linker.is_some() => "--linker names a C compiler, such as cc or clang".into(),
            _ if is_host => {
                "install a C compiler (on Debian or Ubuntu: apt install gcc), or name one with --linker".into()
            }
            Some(known) => format!(
                "install it (on Debian or Ubuntu: apt install {}), or name another with --linker",
                known.packages
            ),
            None => "name a C compiler for that target with --linker, or make an object with -c".to_owned(),
        };
        let name = candidates[0].split(" -").next().unwrap_or_default();
        Err(Error::new(format!("cannot link for {triple}: the linker '{name}' was not found")).help(advice))
    }

    /// The tool that is named like the compiler, as `g++` is like `gcc`.
    fn sibling(&self, names: [&str; 3]) -> Option<PathBuf> {
        let own = self.program.file_name()?.to_str()?;
        let (old, new) = ["clang", "gcc", "cc"].into_iter().zip(names).find(|(old, _)| own.contains(old))?;
        let name = own.replacen(old, new, 1);
        Some(self.program.with_file_name(&name)).filter(|path| path.is_file()).or_else(|| on_path(&name))
    }

    pub fn compiler(&self, for_cpp: bool) -> Command {
        let program =
            self.sibling(["clang++", "g++", "c++"]).filter(|_| for_cpp).unwrap_or_else(|| self.program.clone());
        let mut command = Command::new(program);
        command.args(&self.arguments);
        let Options { march, mcpu, abi, code_model, .. } = self.options;
        // On x86, `cc` has only the first of these two names.
        let cpu_flag = if self.machine.architecture() == "x86_64" { "march" } else { "mcpu" };
        for (flag, value) in [("march", march), (cpu_flag, mcpu), ("mabi", abi), ("mcmodel", code_model)] {
            command.args(value.as_ref().map(|value| format!("-{flag}={value}")));
        }
        if let Some(sysroot) = &self.options.sysroot {
            command.arg("--sysroot").arg(std::path::absolute(sysroot).unwrap_or_else(|_| sysroot.clone()));
        }
        command
    }

    pub fn add_to_archive(&self, archive: &Path, objects: &[PathBuf]) -> Result<(), Error> {
        let archiver = self.sibling(["llvm-ar", "ar", "ar"]).or_else(|| on_path("ar")).or_else(|| on_path("llvm-ar"));
        let archiver =
            archiver.ok_or_else(|| Error::new("the archiver 'ar' was not found").help("install binutils"))?;
        let mut command = Command::new(archiver);
        // D leaves out times and owners, so that the bytes are reproducible.
        command.arg("qcsD").arg(as_argument(archive)).args(objects.iter().map(|object| as_argument(object)));
        self.run(command, "make the archive").map(drop)
    }

    /// Makes an executable or a library in `scratch`, and returns its path. It will be moved to `destination`.
    pub fn link(
        &self,
        objects: &[PathBuf],
        foreign: &[&Path],
        scratch: &Path,
        destination: &Path,
    ) -> Result<PathBuf, Error> {
        let (options, archive, linked) = (self.options, scratch.join("libmlircrt.a"), scratch.join("linked"));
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
            return self.add_to_archive(&archive, &inputs).map(|()| archive);
        }

        let mut command = self.compiler(foreign.iter().any(|path| input::kind(path) == Kind::Cpp));
        // The compiled MLIR comes first, and the other inputs after it in their order.
        let foreign_at: Vec<usize> =
            (0..options.inputs.len()).filter(|&at| input::kind(&options.inputs[at]) != Kind::Mlir).collect();
        let mut flags = options.linker_arguments.iter().peekable();
        let mut flags_while = |command: &mut Command, is_due: &dyn Fn(&LinkerArgument) -> bool| {
            command.args(
                std::iter::from_fn(|| flags.next_if(|flag| is_due(flag))).map(|flag| format!("-Wl,{}", flag.words)),
            );
        };
        for (number, input) in inputs.iter().enumerate() {
            if let Some(own) = number.checked_sub(objects.len()) {
                flags_while(&mut command, &|flag| flag.libraries_before == 0 && flag.inputs_before <= foreign_at[own]);
            }
            if self.machine.is_linux() && input::is_shared_library(input) {
                let arguments = libraries::link_arguments(input, destination, scratch);
                command.args(arguments.map_err(|reason| Error::io("link with", input, reason))?);
            } else {
                command.arg(as_argument(input));
            }
        }
        command.arg("-o").arg(as_argument(&linked)).env("TMPDIR", scratch);
        if options.emit == Emit::Shared && self.machine.is_linux() {
            command.args(["-Xlinker", "-soname", "-Xlinker"]).arg(destination.file_name().unwrap_or_default());
        }
        // Nothing calls the check of standard output, which runs at exit. wasm-ld keeps only what is exported.
        if options.emit == Emit::Exe && self.machine.is_linux() {
            command.arg("-Wl,-u,__mlirc_check_output");
        } else if options.emit == Emit::Exe && self.machine.is_wasm() {
            command.arg("-Wl,--export=__mlirc_check_output");
        }
        for folder in &options.library_paths {
            command.arg("-L").arg(as_argument(folder));
        }
        for (number, name) in options.libraries.iter().enumerate() {
            flags_while(&mut command, &|flag| flag.libraries_before <= number);
            command.arg(format!("-l{name}"));
        }
        flags_while(&mut command, &|_| true);
        command.arg(as_argument(&archive));
        command.args(self.link_flags(foreign));
        let size: u64 = inputs.iter().filter_map(|input| Some(input.metadata().ok()?.len())).sum();
        let llvm_tools = Path::new(mlirc_codegen::LLVM_TOOLS);
        if size > LLD_FROM && self.is_native && options.linker.is_none() && llvm_tools.join("ld.lld").is_file() {
            command.arg("-B").arg(llvm_tools).arg("-fuse-ld=lld");
        }
        self.run_and_keep_warnings(command, "link").map(|()| linked)
    }

    pub fn take_warnings(&self) -> Vec<String> {
        self.warnings.take()
    }

    pub fn take_headers(&self) -> Vec<String> {
        self.headers.take()
    }

    fn link_flags(&self, foreign: &[&Path]) -> Vec<&'static str> {
        let (options, machine) = (self.options, self.machine);
        let is_shared = options.emit == Emit::Shared;
        if machine.is_wasm() {
            // The default stack is 64 KB, and would overflow into the data unnoticed.
            let library = if is_shared { &["-mexec-model=reactor", "-Wl,--export-dynamic"][..] } else { &[] };
            return [&["-lm", "-Wl,-z,stack-size=8388608,--stack-first"], library].concat();
        }
        let mut flags = if is_shared { vec!["-shared"] } else { Vec::new() };
        if machine.is_linux() {
            flags.extend(["-Wl,--gc-sections,--as-needed", "-pthread"]);
            flags.extend((machine.architecture() == "riscv64").then_some("-latomic"));
            // The pool's threads outlive an unloading, and a library must call its own functions, not another's.
            flags.extend(is_shared.then_some("-Wl,-z,nodelete,-Bsymbolic-functions"));
            // An executable for another machine then runs there, or under qemu, with nothing beside it.
            let uses_libraries =
                !options.libraries.is_empty() || foreign.iter().any(|path| input::kind(path) == Kind::Library);
            let travels = !self.is_native && options.sysroot.is_none() && !uses_libraries;
            flags.extend((!is_shared && (options.is_static || travels)).then_some("-static"));
        }
        flags.push("-lm");
        flags
    }

    fn compile(&self, source: &Path, object: PathBuf) -> Result<PathBuf, Error> {
        let mut command = self.compiler(input::kind(source) == Kind::Cpp);
        command
            .arg(if self.options.optimise_size { "-Os".into() } else { format!("-O{}", self.options.opt_level) })
            .arg("-c")
            .arg(as_argument(source))
            .arg("-o")
            .arg(as_argument(&object));
        command.args((!self.machine.is_wasm()).then_some("-fPIC"));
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
        Err(explain(&said).unwrap_or_else(|| {
            let lines: String = said.lines().take(MESSAGE_LINES).map(|line| format!("  {line:.400}\n")).collect();
            Error::new(format!("cannot {purpose}: '{}' failed ({})", program.display(), done.status))
                .followed_by(&lines)
        }))
    }
}

/// Says in plain words what GNU ld or lld complains of most often.
fn explain(said: &str) -> Option<Error> {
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
    let advice = if names == "'main'" {
        "define `func.func @main()`, or name the function to start at with --entry"
    } else {
        "add the .mlir, .c, .o or .a file that has the definition, or its library with -l"
    };
    Some(Error::new(format!("cannot link: nothing defines {names}")).help(advice))
}
