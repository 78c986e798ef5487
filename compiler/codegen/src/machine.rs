//! From a triple, a CPU name and features to LLVM's target machine and the passes' [`Target`].

use std::sync::Once;

use inkwell::OptimizationLevel;
use inkwell::context::Context;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::targets::{
    self, ByteOrdering, CodeModel, FileType, InitializationConfig, RelocMode, TargetMachine, TargetMachineOptions,
    TargetTriple,
};
use inkwell::types::AnyType;
use mlirc_ir::{DataLayout, Target, nearest_name};

/// A line for each LLVM back end: its name, its CPUs and its features.
const BACKENDS: &str = include_str!(concat!(env!("OUT_DIR"), "/backends.tsv"));

#[derive(Clone, Debug)]
pub struct Machine {
    pub target: Target,
    /// Each of these overrides what the triple implies.
    pub(crate) abi: Option<&'static str>,
    pub(crate) code_model: Option<CodeModel>,
    pub wants_pic: bool,
    pub prefers_small_code: bool,
}

fn normalize(triple: &str) -> String {
    let normal = TargetMachine::normalize_triple(&TargetTriple::create(&triple.replace('\0', "")));
    let normal =
        normal.as_str().to_string_lossy().replace("-pc-linux", "-unknown-linux").replace("riscv64gc-", "riscv64-");
    if normal.ends_with("-wasi") {
        normal + "p1"
    } else if normal.ends_with("-linux") {
        normal + "-gnu"
    } else {
        normal
    }
}

fn backend(triple: &str) -> Result<targets::Target, String> {
    static INITIALIZE: Once = Once::new();
    INITIALIZE.call_once(|| {
        targets::Target::initialize_all(&InitializationConfig::default());
        crate::llvm::set_options();
    });
    targets::Target::from_triple(&TargetTriple::create(triple)).map_err(|_| format!("LLVM knows no target '{triple}'"))
}

pub fn knows_triple(triple: &str) -> bool {
    backend(&normalize(triple)).is_ok()
}

pub fn host_triple() -> String {
    normalize(&TargetMachine::get_default_triple().as_str().to_string_lossy())
}

/// The CPU and the features that every machine of the triple has.
fn baseline(triple: &str) -> (&'static str, &'static str) {
    match triple.split('-').next().unwrap_or_default() {
        "x86_64" => ("x86-64", ""),
        "i686" => ("pentium4", ""),
        "aarch64" | "arm64" if triple.contains("-apple-") => ("apple-m1", ""),
        "aarch64" | "arm64" => ("generic", "+neon"),
        "armv7" | "armv7a" if triple.ends_with("hf") => ("generic", "+vfp3,+neon"),
        "thumbv7em" if triple.ends_with("hf") => ("cortex-m4", ""),
        "riscv64" => ("generic-rv64", "+m,+a,+f,+d,+c"),
        "riscv32" => ("generic-rv32", "+m,+a,+c"),
        "s390x" => ("z13", ""),
        "wasm32" | "wasm64" => ("generic", "+simd128"),
        _ => ("", ""),
    }
}

/// The parts of a RISC-V extension. LLVM leaves them on when the extension is turned off, and they turn it on again.
fn riscv_parts(extension: &str) -> &'static [&'static str] {
    match extension {
        "a" => &["zaamo", "zalrsc"],
        "b" => &["zba", "zbb", "zbs"],
        "c" => &["zca"],
        "m" => &["zmmul"],
        "v" => &["zve32x"],
        _ => &[],
    }
}

fn require_listed(what: &str, name: &str, known: &str, backend: &str) -> Result<(), String> {
    if known.is_empty() || known.split(' ').any(|own| own == name) {
        return Ok(());
    }
    let hint = nearest_name(name, known.split(' ')).map(|near| format!("; did you mean '{near}'?")).unwrap_or_default();
    Err(format!("'{name}' is not a {what} of {backend}{hint}"))
}

impl Machine {
    /// `triple` defaults to the host's, and `cpu` to the triple's baseline; it may be `native`.
    pub fn new(triple: Option<&str>, cpu: Option<&str>, features: &str) -> Result<Machine, String> {
        let triple = triple.map_or_else(host_triple, normalize);
        let backend = backend(&triple)?;
        let backend = backend.get_name().to_string_lossy();
        let mut columns = BACKENDS
            .lines()
            .find_map(|line| line.strip_prefix(&format!("{backend}\t")))
            .unwrap_or_default()
            .split('\t');
        let (known_cpus, known_features) = (columns.next().unwrap_or_default(), columns.next().unwrap_or_default());

        let (baseline_cpu, baseline_features) = baseline(&triple);
        let mut all_features = vec![baseline_features.to_owned()];
        let cpu = match cpu {
            Some("native") if triple.split('-').next() != host_triple().split('-').next() => {
                return Err(format!("'--cpu native' means this machine, which cannot run {triple}; name a CPU"));
            }
            Some("native") => {
                let mut host: Vec<String> =
                    TargetMachine::get_host_cpu_features().to_string().split(',').map(String::from).collect();
                // Turning a feature off turns off those that need it, so those come first.
                host.sort_by(|a, b| b.cmp(a));
                all_features.extend(host);
                TargetMachine::get_host_cpu_name().to_string()
            }
            Some("generic") | None => baseline_cpu.to_owned(),
            Some(name) => require_listed("CPU", name, known_cpus, &backend).map(|()| name.to_owned())?,
        };
        for feature in features.split(',').map(str::trim).filter(|feature| !feature.is_empty()) {
            require_listed("feature", feature.trim_start_matches(['+', '-']), known_features, &backend)?;
            all_features.push(format!("{}{feature}", if feature.starts_with(['+', '-']) { "" } else { "+" }));
            if let Some(extension) = feature.strip_prefix('-').filter(|_| backend.starts_with("riscv")) {
                let is_wanted = |part: &str| features.split(',').any(|own| own.trim().trim_start_matches('+') == part);
                let unwanted = riscv_parts(extension).iter().filter(|part| !is_wanted(part));
                all_features.extend(unwanted.map(|part| format!("-{part}")));
            }
        }
        all_features.retain(|feature| !feature.is_empty());
        let target = Target { triple, cpu, features: all_features.join(","), ..Target::default() };
        let mut machine = Machine { target, abi: None, code_model: None, wants_pic: false, prefers_small_code: false };
        machine.describe(&backend)?;
        Ok(machine)
    }

    pub fn architecture(&self) -> &str {
        self.target.triple.split('-').next().unwrap_or_default()
    }

    pub fn is_wasm(&self) -> bool {
        self.architecture().starts_with("wasm")
    }

    pub fn is_linux(&self) -> bool {
        self.target.triple.contains("-linux")
    }

    pub fn is_bare_metal(&self) -> bool {
        matches!(self.target.triple.split('-').nth(2), None | Some("none" | "unknown"))
    }

    pub fn is_baseline(&self) -> bool {
        (self.target.cpu.as_str(), self.target.features.as_str()) == baseline(&self.target.triple)
    }

    /// Whether LLVM's `half` works with no helper that the system's compiler library may lack.
    pub(crate) fn has_half(&self) -> bool {
        matches!(self.architecture(), "x86_64" | "aarch64" | "arm64")
    }

    /// Whether C passes an `int` sign-extended to 64 bits.
    pub(crate) fn extends_i32(&self) -> bool {
        ["riscv64", "s390x", "powerpc64", "mips64", "loongarch64"]
            .iter()
            .any(|name| self.architecture().starts_with(name))
    }

    /// `has_far_data` says that the globals may lie beyond the reach of a 32-bit offset.
    pub(crate) fn instantiate(&self, opt_level: u8, has_far_data: bool) -> Result<TargetMachine, String> {
        let triple = TargetTriple::create(&self.target.triple);
        let level = [
            OptimizationLevel::None,
            OptimizationLevel::Less,
            OptimizationLevel::Default,
            OptimizationLevel::Aggressive,
        ];
        let is_medium = has_far_data && self.architecture() == "x86_64";
        let has_double_registers =
            self.architecture() == "riscv64" && !self.target.features.split(',').any(|own| own == "-d");
        let is_static = self.is_wasm() || (self.is_bare_metal() && !self.wants_pic);
        let options = TargetMachineOptions::new()
            .set_cpu(&self.target.cpu)
            .set_features(&self.target.features)
            .set_abi(self.abi.unwrap_or(if has_double_registers { "lp64d" } else { "" }))
            .set_level(level[usize::from(opt_level.min(3))])
            .set_code_model(self.code_model.unwrap_or(if is_medium { CodeModel::Medium } else { CodeModel::Default }))
            .set_reloc_mode(if is_static { RelocMode::Static } else { RelocMode::PIC });
        let backend = backend(&self.target.triple)?;
        backend
            .create_target_machine_from_options(&triple, options)
            .ok_or_else(|| format!("LLVM cannot make code for {}", self.target.triple))
    }

    fn describe(&mut self, backend: &str) -> Result<(), String> {
        let (machine, context) = (self.instantiate(0, false)?, Context::create());
        let has = |feature: &str| {
            self.target
                .features
                .split(',')
                .rfind(|own| own.get(1..) == Some(feature))
                .is_some_and(|own| own.starts_with('+'))
        };
        let code =
            if backend.starts_with("x86") && !self.is_baseline() { probe(&context, &machine)? } else { String::new() };
        let (vector_bits, vector_registers, has_fma, has_masked_memory) = match backend {
            "x86-64" => {
                let bits = if code.contains("%zmm") {
                    512
                } else if code.contains("%ymm") {
                    256
                } else {
                    128
                };
                (bits, if bits == 512 { 32 } else { 16 }, code.contains("vfmadd"), bits > 128)
            }
            "x86" => (128, 8, false, false),
            "aarch64" | "arm64" | "systemz" | "ppc64le" => (128, 32, true, false),
            "arm" | "thumb" if has("neon") => (128, 16, false, false),
            "riscv64" if has("v") => (128, 32, true, true),
            "riscv64" => (0, 32, true, false),
            "wasm32" | "wasm64" if has("simd128") => (128, 16, false, false),
            _ => (0, 16, false, false),
        };
        let l2_bytes = l2_cache_bytes(&self.target.cpu, vector_bits);
        let (layout, has_threads) = (layout(&context, &machine), !self.is_wasm() && !self.is_bare_metal());
        self.target = Target {
            layout,
            vector_bits,
            vector_registers,
            has_fma,
            has_masked_memory,
            has_streaming_stores: backend == "x86-64",
            has_float_extremes: !backend.starts_with("x86"),
            has_vector_scale: backend == "x86-64" && vector_bits == 512,
            has_threads,
            l2_bytes,
            ..self.target.clone()
        };
        Ok(())
    }
}

/// The assembly of a wide multiply-add: the C API does not say which features a CPU's name implies.
fn probe(context: &Context, machine: &TargetMachine) -> Result<String, String> {
    const SOURCE: &[u8] = b"define void @f(ptr %p) \"prefer-vector-width\"=\"512\" {
        %a = load <16 x float>, ptr %p
        %b = call <16 x float> @llvm.fmuladd(<16 x float> %a, <16 x float> %a, <16 x float> %a)
        store <16 x float> %b, ptr %p
        ret void
    }\0";
    let module = context
        .create_module_from_ir(MemoryBuffer::create_from_memory_range_copy(SOURCE, "probe"))
        .map_err(|error| error.to_string())?;
    module.set_triple(&machine.get_triple());
    let assembly = machine.write_to_memory_buffer(&module, FileType::Assembly).map_err(|error| error.to_string())?;
    Ok(String::from_utf8_lossy(assembly.as_slice()).into_owned())
}

/// The second-level data cache of one core.
fn l2_cache_bytes(cpu: &str, vector_bits: u32) -> u64 {
    let is = |families: &[&str]| families.iter().any(|family| cpu.starts_with(family));
    let kibibytes = match () {
        () if is(&["znver5"]) => 1024,
        () if is(&[
            "sapphirerapids",
            "emeraldrapids",
            "graniterapids",
            "diamondrapids",
            "arrowlake",
            "raptorlake",
            "meteorlake",
        ]) =>
        {
            2048
        }
        () if is(&["icelake-server", "tigerlake", "alderlake"]) => 1280,
        () if is(&["icelake", "rocketlake"]) => 512,
        () if is(&["znver1", "znver2", "znver3"]) => 512,
        () if is(&["apple-"]) => 2048,
        () if is(&["neoverse", "cortex-x", "grace"]) => 1024,
        () if vector_bits == 512 => 1024,
        () => 256,
    };
    kibibytes << 10
}

fn layout(context: &Context, machine: &TargetMachine) -> DataLayout {
    let data = machine.get_target_data();
    let aligned = |bits: u32, ty: &dyn AnyType<'_>| (bits, u64::from(data.get_abi_alignment(ty)));
    let pointer_bits = data.get_pointer_byte_size(None) * 8;
    DataLayout {
        pointer_bits,
        index_bits: pointer_bits,
        big_endian: data.get_byte_ordering() == ByteOrdering::BigEndian,
        int_alignments: [
            context.i8_type(),
            context.i16_type(),
            context.i32_type(),
            context.i64_type(),
            context.i128_type(),
        ]
        .map(|ty| aligned(ty.get_bit_width(), &ty))
        .into(),
        float_alignments: vec![
            aligned(64, &context.f64_type()),
            aligned(80, &context.x86_f80_type()),
            aligned(128, &context.f128_type()),
        ],
        vector_alignments: [64, 128].map(|bits| aligned(bits, &context.i8_type().vec_type(bits / 8))).into(),
    }
}
