//! The flags that mlirc shares with `cc`, and response files.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args};
use mlirc::{Dependencies, Error, LinkerArgument, Options};

const HEADING: &str = "As in cc, where one dash is enough";
const NESTED_FILES: usize = 4;
/// Those that `cc` spells with one dash, and clap with two.
const ONE_DASH: &[&str] =
    &["shared", "static", "pthread", "fPIC", "MD", "MF", "MT", "march", "mcpu", "mabi", "mcmodel"];

#[derive(Args)]
pub struct Flags {
    /// Look for the headers of C and C++ files in this folder
    #[arg(short = 'I', value_name = "DIR", help_heading = HEADING)]
    include_paths: Vec<PathBuf>,
    /// Define a macro in C and C++ files
    #[arg(short = 'D', value_name = "NAME[=VALUE]", help_heading = HEADING)]
    defines: Vec<String>,
    /// Give these to the linker: -Wl,A,B
    #[arg(long = "Wl", value_name = "A,B", allow_hyphen_values = true, help_heading = HEADING)]
    for_linker: Vec<String>,
    /// Link with no shared library
    #[arg(long = "static", help_heading = HEADING)]
    is_static: bool,
    /// Link with threads, as is always done
    #[arg(long, help_heading = HEADING)]
    pthread: bool,
    /// Make position-independent code, as is always done for an operating system
    #[arg(long = "fPIC", help_heading = HEADING)]
    pic: bool,
    /// The instruction set, such as x86-64-v3, armv8.2-a+dotprod, rv64gcv or native
    #[arg(long, value_name = "NAME", conflicts_with = "cpu", help_heading = HEADING)]
    march: Option<String>,
    /// The CPU, with any +extensions
    #[arg(long, value_name = "NAME", conflicts_with = "cpu", help_heading = HEADING)]
    mcpu: Option<String>,
    /// The ABI of RISC-V, such as lp64 or ilp32f
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    mabi: Option<String>,
    /// The code model, such as medium or medany
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    mcmodel: Option<String>,
    /// Also write a rule for make that lists the inputs
    #[arg(long = "MD", help_heading = HEADING)]
    dependencies: bool,
    /// Where to write that rule [default: the output, with the extension .d]
    #[arg(long = "MF", value_name = "FILE", requires = "dependencies", help_heading = HEADING)]
    dependency_file: Option<PathBuf>,
    /// The target of that rule [default: the output]
    #[arg(long = "MT", value_name = "TARGET", requires = "dependencies", help_heading = HEADING)]
    dependency_target: Option<String>,
    #[arg(skip)]
    linker_arguments: Vec<LinkerArgument>,
}

impl Flags {
    /// A flag such as `--whole-archive` acts on the files after it, so its place counts.
    pub fn place_linker_arguments(&mut self, matches: &ArgMatches) {
        let positions = |name: &str| matches.indices_of(name).into_iter().flatten();
        let before = |name, own| positions(name).filter(|&other| other < own).count();
        let placed = self.for_linker.iter().zip(positions("for_linker")).map(|(text, own)| LinkerArgument {
            words: text.clone(),
            inputs_before: before("inputs", own),
            libraries_before: before("libraries", own),
        });
        self.linker_arguments = placed.collect();
    }

    pub fn apply(self, options: &mut Options) {
        (options.include_paths, options.defines) = (self.include_paths, self.defines);
        (options.linker_arguments, options.is_static, options.pic) = (self.linker_arguments, self.is_static, self.pic);
        (options.march, options.mcpu, options.abi, options.code_model) =
            (self.march, self.mcpu, self.mabi, self.mcmodel);
        let mut dependencies = Dependencies::default();
        (dependencies.file, dependencies.target) = (self.dependency_file, self.dependency_target);
        options.dependencies = self.dependencies.then_some(dependencies);
    }
}

/// Puts the words of each `@file` in its place, and spells `cc`'s flags as clap wants them.
pub fn expand(words: impl IntoIterator<Item = OsString>) -> Result<Vec<OsString>, Error> {
    let (mut words, mut expanded) = (words.into_iter().peekable(), Vec::new());
    while let Some(word) = words.next_if(|word| word != "--") {
        push(&mut expanded, word, 0)?;
    }
    expanded.extend(words);
    Ok(expanded)
}

fn push(words: &mut Vec<OsString>, word: OsString, depth: usize) -> Result<(), Error> {
    let is_value = words.last().is_some_and(|last| last == "--entry" || last == "-o");
    let text = word.to_str().filter(|_| !is_value).unwrap_or("");
    let flag = text.strip_prefix('-').map(|flag| flag.split('=').next().unwrap_or(flag));
    match text.strip_prefix('@').map(Path::new).filter(|file| file.exists() && !Path::new(text).exists()) {
        Some(file) if depth == NESTED_FILES => {
            return Err(Error::new(format!("'{}' is within more than {NESTED_FILES} response files", file.display())));
        }
        Some(file) => {
            let bytes = std::fs::read(file).map_err(|reason| Error::io("read", file, reason))?;
            let inner = shlex::split(&encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n"));
            let inner =
                inner.ok_or_else(|| Error::new(format!("'{}' has a quote that is never closed", file.display())))?;
            return inner.into_iter().try_for_each(|word| push(words, word.into(), depth + 1));
        }
        None if flag.is_some_and(|flag| ONE_DASH.contains(&flag)) => words.push(format!("-{text}").into()),
        None => words.push(text.strip_prefix("-Wl,").map_or(word.clone(), |rest| format!("--Wl={rest}").into())),
    }
    Ok(())
}
