//! What must hold of every generated module.

use std::path::Path;
use std::process::{Command, Stdio};

use mlirc_interp::Failure;
use mlirc_ir::{Diagnostic, Ir, Op, Sources, Target};
use mlirc_passes::{Context, Options, pipeline};

use crate::cores::{Core, DOT_PRODUCTS, VECTOR_UNITS};
use crate::generate::{ROUGHLY, SEPARATOR};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Property {
    /// `-O3 --cpu native` prints what the interpreter does, and the same bits on one thread and on three.
    Optimized,
    Unoptimized,
    BarePointers,
    /// `--strict-fp` gives the very bits of `-O0`, rough values included.
    StrictFloats,
    /// `--checks` raises no false alarm.
    Checked,
    /// After each pass the IR verifies and, as far down as the interpreter goes, prints the same.
    EachPass,
    /// The same for wide vectors and caches so small that small arrays are blocked, fetched ahead and streamed.
    TinyCaches,
    /// Valgrind finds no leak, no double free and no stray access.
    FreedOnce,
    /// Each copy of the code in a build without `--cpu`, since vector widths and masks differ among them.
    Variants,
    Arm32,
    BigEndian,
    /// The cores whose vectors are SVE's, RVV's and MVE's.
    VectorUnits,
    /// The cores with other instructions for sums of products of bytes.
    DotProducts,
    /// Upstream MLIR agrees with the interpreter.
    Upstream,
}

impl Property {
    /// It is tested on one batch in so many, the first included.
    pub fn period(self) -> usize {
        match self {
            Self::Optimized => 1,
            Self::Unoptimized => 2,
            Self::Variants => 3,
            Self::StrictFloats | Self::EachPass | Self::TinyCaches | Self::FreedOnce => 8,
            Self::BarePointers | Self::Checked | Self::VectorUnits | Self::DotProducts => 16,
            Self::Arm32 | Self::BigEndian | Self::Upstream => 32,
        }
    }
}

pub type Outcome<T = ()> = Result<T, String>;

/// A module, in a folder of its own.
pub struct Subject {
    text: String,
    folder: tempfile::TempDir,
    interpreted: Option<Outcome<String>>,
}

const UPSTREAM_PASSES: &[&str] = &[
    "--convert-linalg-to-loops",
    "--lower-vector-mask",
    "--lower-vector-multi-reduction",
    "--convert-vector-to-scf",
    "--expand-strided-metadata",
    "--lower-affine",
    "--arith-expand",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-math-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
];

pub const VALGRIND: &[&str] = &["valgrind", "-q", "--leak-check=full", "--error-exitcode=9"];

pub fn has_avx2() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

impl Subject {
    pub fn new(text: String) -> Subject {
        let folder = tempfile::tempdir().expect("a temporary folder");
        std::fs::write(folder.path().join("in.mlir"), &text).expect("the module can be written");
        Subject { text, folder, interpreted: None }
    }

    pub fn check(&mut self, property: Property) -> Outcome {
        if self.interpreted.is_none() {
            self.interpreted = Some(self.interpret());
        }
        let expected = self
            .interpreted
            .clone()
            .expect("it was just set")
            .map_err(|error| format!("in the interpreter: {error}"))?;
        let found = match property {
            Property::Optimized => {
                let alone = self.built_output(&["-O3", "--cpu", "native"], &[], 1)?;
                agree(&alone, &self.output("./out", &[], 3)?, 0.0)
                    .map_err(|error| format!("between one thread and three: {error}"))?;
                alone
            }
            Property::Unoptimized => self.built_output(&["-O0"], &[], 2)?,
            Property::BarePointers => self.built_output(&["--bare-ptr"], &[], 2)?,
            Property::Checked => self.built_output(&["--checks", "-O1"], &[], 2)?,
            Property::StrictFloats => {
                let strict = self.built_output(&["--strict-fp", "--cpu", "native"], &[], 2)?;
                agree(&self.built_output(&["-O0"], &[], 2)?, &strict, 0.0).map(|()| strict)?
            }
            Property::EachPass => return each_pass(&self.text, &expected, &Target::default()),
            Property::TinyCaches => {
                let (vector_bits, vector_registers, l2_bytes, l3_bytes) = (512, 32, 2048, 16);
                let target = Target {
                    vector_bits,
                    vector_registers,
                    l2_bytes,
                    l3_bytes,
                    has_masked_memory: true,
                    ..Target::default()
                };
                return each_pass(&self.text, &expected, &target);
            }
            Property::FreedOnce => self.built_output(&[], VALGRIND, 2)?,
            Property::Variants => {
                let best = self.built_output(&[], &[], 2)?;
                for cap in ["MLIRC_CPU=baseline", "MLIRC_CPU=avx2", "MLIRC_CPU=avx512"] {
                    agree(&expected, &self.output("env", &[cap, "./out"], 2)?, TOLERANCE)
                        .map_err(|error| format!("with {cap}: {error}"))?;
                }
                best
            }
            Property::Arm32 => self.built_output(
                &["--target", "armv7-unknown-linux-gnueabihf"],
                &["qemu-arm", "-L", "/usr/arm-linux-gnueabihf"],
                2,
            )?,
            Property::BigEndian => self.built_output(
                &["--target", "s390x-unknown-linux-gnu"],
                &["qemu-s390x", "-L", "/usr/s390x-linux-gnu"],
                2,
            )?,
            Property::VectorUnits => return self.agrees_on(VECTOR_UNITS, &expected),
            Property::DotProducts => return self.agrees_on(DOT_PRODUCTS, &expected),
            Property::Upstream if !is_installed("mlir-runner-22") => return Ok(()),
            Property::Upstream => {
                match self.output("mlir-opt-22", &[UPSTREAM_PASSES, &["in.mlir", "-o", "low.mlir"]].concat(), 1) {
                    // Its passes crash on a few valid programs, and then it has no opinion.
                    Err(error) if error.contains("Stack dump:") => {
                        eprintln!("mlir-opt crashed, so one module is not compared with it");
                        return Ok(());
                    }
                    lowered => lowered?,
                };
                let library = format!(
                    "--shared-libs={}/libmlir_c_runner_utils.so",
                    self.output("llvm-config-22", &["--libdir"], 1)?.trim()
                );
                self.output("mlir-runner-22", &["low.mlir", "--entry-point-result=void", &library], 1)?
            }
        };
        agree(&expected, &found, TOLERANCE)
    }

    fn agrees_on(&self, cores: &[Core], expected: &str) -> Outcome {
        cores.iter().try_for_each(|core| {
            let found = core.output_of(self)?;
            agree(expected, &found, TOLERANCE).map_err(|error| format!("with {}: {error}", core.cpu))
        })
    }

    /// A compiler that `MLIRC` names is usually an optimised one, whose interpreter is faster than the one linked here.
    fn interpret(&self) -> Outcome<String> {
        let has_tosa = self.text.contains("tosa.");
        if std::env::var_os("MLIRC").is_some() && !has_tosa {
            return self.output(&compiler(), &["run", "--interpret", "in.mlir"], 1);
        }
        let (mut ir, root, sources) = parse(&self.text)?;
        let (options, target) = (Options::default(), Target::default());
        // The interpreter does not know TOSA.
        let import = pipeline::passes().find(|pass| pass.name == "lower-tosa").expect("there is such a pass");
        let mut context = Context { options: &options, target: &target, sources: &sources, messages: Vec::new() };
        (import.run)(&mut ir, root, &mut context).map_err(|error| sources.render(&error))?;
        interpret(&ir, root, &target)
            .map_err(|(Failure::Program(error) | Failure::NotCovered(error))| sources.render(&error))
    }

    /// What the built program prints under `launcher`. If that is not installed, the program runs on the host.
    pub fn built_output(&self, flags: &[&str], launcher: &[&str], threads: usize) -> Outcome<String> {
        if launcher.first().is_some_and(|tool| !is_installed(tool)) {
            eprintln!("{} is not installed, so this property is not tested", launcher[0]);
            return self.built_output(&[], &[], threads);
        }
        self.output(&compiler(), &[flags, &["in.mlir", "-o", "out"]].concat(), threads)?;
        let words = [launcher, &["./out"]].concat();
        let output = self.output(words[0], &words[1..], threads);
        if launcher != VALGRIND {
            return output;
        }
        match output {
            // It cannot translate some valid AVX2 code: long blocks of multiply-adds, `rorx` of a global, one `vmovq`.
            Err(error) if error.contains("vex: the `impossible' happened") || error.contains("Illegal opcode") => {
                self.output("env", &[&["MLIRC_CPU=baseline"], &words[..]].concat(), threads)?
            }
            output => output?,
        };
        // Its negated multiply-adds give zeros of the wrong sign, so the values are those of a run without it.
        self.output("./out", &[], threads)
    }

    /// Runs a command, which is stopped if it hangs.
    pub fn output(&self, program: &str, arguments: &[&str], threads: usize) -> Outcome<String> {
        let mut command = Command::new("timeout");
        command
            .args(["300", program])
            .args(arguments)
            .current_dir(self.folder.path())
            .env("MLIRC_THREADS", threads.to_string());
        let output = command.stdin(Stdio::null()).output().map_err(|error| format!("{program}: {error}"))?;
        if !output.status.success() {
            let errors: String = String::from_utf8_lossy(&output.stderr).chars().take(700).collect();
            return Err(format!(
                "{} {arguments:?} ended with {}:\n{errors}",
                program.rsplit('/').next().unwrap_or(program),
                output.status
            ));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into())
    }
}

pub fn compiler() -> String {
    let chosen = std::env::var_os("MLIRC").and_then(|path| Path::new(&path).canonicalize().ok());
    chosen.map_or(env!("CARGO_BIN_EXE_mlirc").into(), |path| path.display().to_string())
}

pub fn is_installed(tool: &str) -> bool {
    std::env::var_os("PATH")
        .is_some_and(|folders| std::env::split_paths(&folders).any(|folder| folder.join(tool).exists()))
}

/// How far apart, relative to their size, two rough values may be.
const TOLERANCE: f64 = 1e-4;

fn agree(expected: &str, found: &str, tolerance: f64) -> Outcome {
    let rough = |line: &str| Some(f64::from_bits(line.strip_prefix(ROUGHLY)?.parse::<i64>().ok()? as u64));
    let (mut program, mut found) = (0, found.lines());
    for (number, line) in expected.lines().chain(["the end"]).enumerate() {
        let other = found.next().unwrap_or("the end");
        program += usize::from(line == SEPARATOR.trim_end());
        match rough(line).zip(rough(other)) {
            Some((a, b)) if (a - b).abs() <= tolerance * a.abs() => {}
            Some((a, b)) => {
                return Err(format!("line {} (program {program}) is about {b}, and should be about {a}", number + 1));
            }
            None if line == other => {}
            None => return Err(format!("line {} (program {program}) is {other}, and should be {line}", number + 1)),
        }
    }
    Ok(())
}

fn parse(text: &str) -> Outcome<(Ir, Op, Sources)> {
    let (mut ir, mut sources) = (Ir::new(), Sources::default());
    let file = sources.add("in.mlir", text.to_owned());
    let root = mlirc_dialects::parse(&mut ir, file, text.as_bytes(), false).map_err(|error| sources.render(&error))?;
    mlirc_ir::verify(&ir, root).map_err(|errors| sources.render(&errors[0]))?;
    Ok((ir, root, sources))
}

fn each_pass(text: &str, expected: &str, target: &Target) -> Outcome {
    let (mut ir, root, sources) = parse(text)?;
    let (options, render) =
        (Options { opt_level: 3, ..Options::default() }, |error: &Diagnostic| sources.render(error));
    let mut context = Context { options: &options, target, sources: &sources, messages: Vec::new() };
    let (mut last_seen, mut is_covered) = (String::new(), true);
    for pass in pipeline::passes() {
        let blame = |fault: String| format!("after the pass {}: {fault}", pass.name);
        let run = std::panic::AssertUnwindSafe(|| (pass.run)(&mut ir, root, &mut context));
        std::panic::catch_unwind(run)
            .map_err(|_| blame("it panicked".into()))?
            .map_err(|error| blame(render(&error)))?;
        mlirc_ir::verify(&ir, root).map_err(|errors| blame(render(&errors[0])))?;
        let now = if is_covered { mlirc_ir::print(&ir, root, Default::default()) } else { continue };
        if std::mem::replace(&mut last_seen, now) != last_seen {
            match interpret(&ir, root, target) {
                Ok(found) => agree(expected, &found, TOLERANCE).map_err(blame)?,
                Err(Failure::Program(error)) => return Err(blame(render(&error))),
                Err(Failure::NotCovered(_)) => is_covered = last_seen.contains("tosa."),
            }
        }
    }
    Ok(())
}

fn interpret(ir: &Ir, root: Op, target: &Target) -> Result<String, Failure> {
    let main = ir
        .functions(root)
        .into_iter()
        .find(|&function| ir.symbol_name(function) == Some("main"))
        .expect("the module has a main");
    let mut output = Vec::new();
    mlirc_interp::run(ir, root, main, target, &mut output).map(|_| String::from_utf8_lossy(&output).into())
}
