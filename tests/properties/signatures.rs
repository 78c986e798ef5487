//! Generated signatures, called both ways between mlirc and C that clang optimises, on every tested target.
//!
//! Each value is made by `next` on one side and reported to `note` on the other, which compares the two. The bits
//! above a narrow integer are random, so a side that does not extend it as the other expects is seen.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

#[derive(Clone, Copy, Debug, PartialEq)]
struct Scalar {
    mlir: &'static str,
    c: &'static str,
    /// Of the number, or of each part of a complex one.
    bits: u32,
}

const fn scalar(mlir: &'static str, c: &'static str, bits: u32) -> Scalar {
    Scalar { mlir, c, bits }
}

const SCALARS: &[Scalar] = &[
    scalar("i1", "_Bool", 1),
    scalar("i8", "int8_t", 8),
    scalar("i16", "int16_t", 16),
    scalar("i32", "int32_t", 32),
    scalar("i64", "int64_t", 64),
    scalar("ui8", "uint8_t", 8),
    scalar("ui16", "uint16_t", 16),
    scalar("ui32", "uint32_t", 32),
    scalar("f16", "_Float16", 16),
    scalar("bf16", "__bf16", 16),
    scalar("f32", "float", 32),
    scalar("f64", "double", 64),
    scalar("complex<f32>", "float _Complex", 32),
    scalar("complex<f64>", "double _Complex", 64),
];

impl Scalar {
    fn is_complex(self) -> bool {
        self.mlir.starts_with("complex")
    }

    fn is_float(self) -> bool {
        self.mlir.contains('f')
    }

    fn is_signed(self) -> bool {
        self.mlir.starts_with('i') && self.bits > 1
    }

    fn parts(self) -> usize {
        1 + usize::from(self.is_complex())
    }

    fn part(self) -> String {
        if self.is_complex() { format!("f{}", self.bits) } else { self.mlir.into() }
    }

    /// The arguments of `next`.
    fn request(self) -> (u32, u32) {
        (self.bits, if self.is_float() { 2 } else { u32::from(self.is_signed()) })
    }
}

#[derive(Clone, Debug)]
struct Signature {
    inputs: Vec<Scalar>,
    result: Scalar,
}

const C_PRELUDE: &str = r#"#include <stdint.h>
int printf(const char *, ...);
static uint64_t state = 88172645463325252u, expected[64];
static int made, seen, faults;
static const char *place;
// `kind` is 0 without a sign, 1 with one, and 2 for a float, which is then no NaN.
__attribute__((noinline)) int64_t next(int32_t bits, int32_t kind) {
  state ^= state << 13, state ^= state >> 7, state ^= state << 17;
  uint64_t value = kind == 2 ? state & ~((uint64_t)1 << (bits - 2)) : state, high = value << (64 - bits);
  expected[made++ % 64] = kind == 1 ? (uint64_t)((int64_t)high >> (64 - bits)) : high >> (64 - bits);
  return (int64_t)value;
}
__attribute__((noinline)) void note(int64_t value) {
  uint64_t wanted = expected[seen++ % 64];
  if ((uint64_t)value != wanted && faults++ < 5) printf("%s: %llx is not %llx\n", place, (long long)value, (long long)wanted);
}
"#;

#[derive(Default)]
struct Program {
    mlir: String,
    c: String,
    c_main: String,
    names: usize,
}

impl Program {
    fn op(&mut self, text: String) -> String {
        self.names += 1;
        writeln!(self.mlir, "  %v{} = {text}", self.names).unwrap();
        format!("%v{}", self.names)
    }

    fn mlir_make(&mut self, ty: Scalar) -> String {
        let (int, part) = (format!("i{}", ty.bits), ty.part());
        let mut parts = Vec::new();
        for _ in 0..ty.parts() {
            let [bits, kind] =
                <[u32; 2]>::from(ty.request()).map(|number| self.op(format!("arith.constant {number} : i32")));
            let mut value = self.op(format!("func.call @next({bits}, {kind}) : (i32, i32) -> i64"));
            if ty.bits < 64 {
                value = self.op(format!("arith.trunci {value} : i64 to {int}"));
            }
            if part != int {
                let cast = if ty.is_float() { "arith.bitcast" } else { "builtin.unrealized_conversion_cast" };
                value = self.op(format!("{cast} {value} : {int} to {part}"));
            }
            parts.push(value);
        }
        if ty.is_complex() {
            self.op(format!("complex.create {} : {}", parts.join(", "), ty.mlir))
        } else {
            parts.remove(0)
        }
    }

    fn mlir_note(&mut self, whole: &str, ty: Scalar) {
        let (int, part) = (format!("i{}", ty.bits), ty.part());
        for field in &["re", "im"][..ty.parts()] {
            let mut value = whole.to_owned();
            if ty.is_complex() {
                value = self.op(format!("complex.{field} {whole} : {}", ty.mlir));
            }
            if part != int {
                let cast = if ty.is_float() { "arith.bitcast" } else { "builtin.unrealized_conversion_cast" };
                value = self.op(format!("{cast} {value} : {part} to {int}"));
            }
            if ty.bits < 64 {
                value = self.op(format!("arith.ext{}i {value} : {int} to i64", if ty.is_signed() { 's' } else { 'u' }));
            }
            writeln!(self.mlir, "  func.call @note({value}) : (i64) -> ()").unwrap();
        }
    }

    /// `take` is called from C. `give` calls C by name, through a wrapper and through a pointer.
    fn add_mlir(&mut self, number: usize, signature: &Signature) {
        let (inputs, result) = (&signature.inputs, signature.result.mlir);
        let ty = format!("({}) -> {result}", inputs.iter().map(|ty| ty.mlir).collect::<Vec<_>>().join(", "));
        let named: Vec<String> = inputs.iter().enumerate().map(|(at, ty)| format!("%a{at}: {}", ty.mlir)).collect();
        for (visibility, name) in [("", "take"), ("private ", "callback")] {
            writeln!(self.mlir, "func.func {visibility}@{name}{number}({}) -> {result} {{", named.join(", ")).unwrap();
            inputs.iter().enumerate().for_each(|(at, &ty)| self.mlir_note(&format!("%a{at}"), ty));
            let value = self.mlir_make(signature.result);
            writeln!(self.mlir, "  return {value} : {result}\n}}").unwrap();
        }
        writeln!(self.mlir, "func.func private @plain{number}{ty}").unwrap();
        writeln!(self.mlir, "func.func private @wrapped{number}{ty} attributes {{llvm.emit_c_interface}}").unwrap();
        writeln!(self.mlir, "func.func @give{number}(%f: {ty}) -> ({ty}) {{").unwrap();
        for callee in [format!("call @plain{number}"), format!("call @wrapped{number}"), "call_indirect %f".into()] {
            let arguments: Vec<String> = inputs.iter().map(|&ty| self.mlir_make(ty)).collect();
            let value = self.op(format!("func.{callee}({}) : {ty}", arguments.join(", ")));
            self.mlir_note(&value, signature.result);
        }
        let callback = self.op(format!("func.constant @callback{number} : {ty}"));
        writeln!(self.mlir, "  return {callback} : {ty}\n}}").unwrap();
    }

    fn add_c(&mut self, number: usize, signature: &Signature) {
        let (inputs, result) = (signature.inputs.iter().enumerate(), signature.result);
        let names = inputs.clone().map(|(at, _)| format!("a{at}")).collect::<Vec<_>>().join(", ");
        let parameters = inputs.clone().map(|(at, ty)| format!("{} a{at}", ty.c)).collect::<Vec<_>>().join(", ");
        let notes: String = inputs.clone().map(|(at, &ty)| c_note(&format!("a{at}"), ty)).collect();
        let makes: String = inputs.map(|(at, &ty)| c_make(&format!("a{at}"), ty)).collect();
        let (ty, body) = (result.c, notes + &c_make("r", result));
        let (wrapper, leave, wrapper_call) = match result.is_complex() {
            true => (format!("void NAME({ty} *out, {parameters})"), "*out = r;", format!("NAME(&r, {names})")),
            false => (format!("{ty} NAME({parameters})"), "return r;", format!("r = NAME({names})")),
        };
        let named = |text: &str, name: &str| text.replace("NAME", &format!("_mlir_ciface_{name}{number}"));
        let lines = [
            format!("typedef {ty} type{number}({parameters});"),
            format!("type{number} take{number}, *give{number}(type{number} *);"),
            format!("{};", named(&wrapper, "take")),
            format!("{ty} plain{number}({parameters}) {{ {body} return r; }}"),
            format!("{} {{ {body} {leave} }}\n", named(&wrapper, "wrapped")),
        ];
        self.c += &lines.join("\n");
        writeln!(self.c_main, "place = \"give{number}\"; type{number} *f{number} = give{number}(plain{number});")
            .unwrap();
        for call in
            [format!("r = take{number}({names})"), named(&wrapper_call, "take"), format!("r = f{number}({names})")]
        {
            writeln!(self.c_main, "place = \"{call}\"; {{ {makes} {ty} r; {call}; {} }}", c_note("r", result)).unwrap();
        }
    }
}

fn c_make(name: &str, ty: Scalar) -> String {
    let (c, (bits, kind)) = (ty.c, ty.request());
    let value = format!("next({bits}, {kind})");
    if ty.is_float() {
        let parts: String = (0..ty.parts()).map(|at| format!("p[{at}] = {value}; ")).collect();
        format!("{c} {name}; {{ uint{bits}_t p[2]; {parts}__builtin_memcpy(&{name}, p, sizeof {name}); }} ")
    } else {
        format!("{c} {name} = {value}{}; ", if bits == 1 { " & 1" } else { "" })
    }
}

fn c_note(name: &str, ty: Scalar) -> String {
    if !ty.is_float() {
        return format!("note({name}); ");
    }
    let parts: String = (0..ty.parts()).map(|at| format!("note(p[{at}]); ")).collect();
    format!("{{ uint{}_t p[2]; __builtin_memcpy(p, &{name}, sizeof {name}); {parts}}} ", ty.bits)
}

fn run(folder: &Path, line: &str) -> String {
    let output = Command::new("sh").args(["-c", line]).current_dir(folder).output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{line}, in {}:\n{text}", folder.display());
    text
}

/// `missing` names the types that C does not have on the target.
fn check(triple: &str, runner: &str, missing: &[&str]) {
    let known: Vec<Scalar> = SCALARS.iter().copied().filter(|ty| !missing.contains(&ty.mlir)).collect();
    let floats: Vec<Scalar> = known.iter().copied().filter(|ty| ty.is_float()).collect();
    // Lists of floats alone run out of registers.
    let lists = prop_oneof![
        prop::collection::vec(prop::sample::select(known.clone()), 1..14),
        prop::collection::vec(prop::sample::select(floats), 4..12),
    ];
    let seed = crate::seed().to_le_bytes().repeat(4);
    let mut source = TestRunner::new_with_rng(Default::default(), TestRng::from_seed(RngAlgorithm::ChaCha, &seed));
    for _ in 0..crate::number_in("MLIRC_SOAK").map_or(1, |total| total.div_ceil(2000)) {
        let mut program = Program { c: C_PRELUDE.into(), ..Program::default() };
        program.mlir += "func.func private @next(i32, i32) -> i64\nfunc.func private @note(i64)\n";
        for (number, &result) in known.iter().enumerate() {
            let signature = Signature { inputs: lists.new_tree(&mut source).unwrap().current(), result };
            program.add_mlir(number, &signature);
            program.add_c(number, &signature);
        }
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("signatures-{triple}"));
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("calls.mlir"), program.mlir).unwrap();
        let verdict = r#"printf("%d faults, %d lost\n", faults, made - seen);"#;
        fs::write(folder.join("host.c"), format!("{}void host(void) {{\n{}{verdict}\n}}\n", program.c, program.c_main))
            .unwrap();
        // Debian's clang leaves out SSE2, and with it the 16-bit floats.
        let cpu = if triple.starts_with("i686") { "-msse2" } else { "" };
        run(&folder, &format!("clang-22 --target={triple} {cpu} -Wno-deprecated -O2 -ffreestanding -c host.c"));
        fs::write(folder.join("start.c"), "void host(void);\nint main(void) { host(); }\n").unwrap();
        for level in ["-O0", "-O2"] {
            let mlirc = env!("CARGO_BIN_EXE_mlirc");
            run(&folder, &format!("'{mlirc}' calls.mlir host.o start.c --target {triple} {level} -o program"));
            assert_eq!(
                run(&folder, &format!("{runner} ./program")).trim_end(),
                "0 faults, 0 lost",
                "{level}, in {}",
                folder.display()
            );
        }
    }
}

#[test]
fn x86_64() {
    check("x86_64-linux-gnu", "", &[]);
}

#[test]
fn aarch64() {
    check("aarch64-linux-gnu", "qemu-aarch64", &[]);
}

#[test]
fn riscv64() {
    check("riscv64-linux-gnu", "qemu-riscv64", &[]);
}

#[test]
fn armv7() {
    check("armv7-unknown-linux-gnueabihf", "qemu-arm", &[]);
}

#[test]
fn s390x() {
    check("s390x-linux-gnu", "qemu-s390x", &["bf16"]);
}

#[test]
fn wasi() {
    let runner = concat!("node --no-warnings '", env!("CARGO_MANIFEST_DIR"), "/examples/cross/run-wasi.mjs'");
    check("wasm32-wasi", runner, &["f16", "bf16"]);
}

#[test]
#[ignore = "needs `scripts/setup targets`"]
fn i686() {
    check("i686-linux-gnu", "qemu-i386", &[]);
}

#[test]
#[ignore = "needs `scripts/setup targets`"]
fn powerpc64le() {
    check("powerpc64le-linux-gnu", "qemu-ppc64le", &["f16", "bf16"]);
}

#[test]
#[ignore = "needs `scripts/setup targets`"]
fn windows() {
    let (prefix, root) = (env!("CARGO_TARGET_TMPDIR"), env!("CARGO_MANIFEST_DIR"));
    check("x86_64-w64-mingw32", &format!("WINEPREFIX='{prefix}/wine' '{root}/examples/cross/run-wine'"), &[]);
}
