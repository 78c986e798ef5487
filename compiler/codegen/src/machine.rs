//! From a triple, a CPU name and features to LLVM's target machine and the passes' [`Target`].

mod capabilities;
mod defaults;

use std::sync::Once;

use inkwell::OptimizationLevel;
use inkwell::targets::{
    self, CodeModel, InitializationConfig, RelocMode, TargetMachine, TargetMachineOptions, TargetTriple,
};
use mlirc_ir::{Target, nearest_name};

use crate::llvm::subtarget;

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

fn architecture(triple: &str) -> &str {
    triple.split('-').next().unwrap_or_default()
}

pub(crate) fn is_arm32(triple: &str) -> bool {
    (triple.starts_with("arm") || triple.starts_with("thumb")) && !triple.starts_with("arm64")
}

fn is_bare_metal(triple: &str) -> bool {
    matches!(triple.split('-').nth(2), None | Some("none" | "unknown"))
}

/// LLVM would go on after a warning, or end the process.
fn require_listed(what: &str, name: &str, known: &[&str], backend: &str) -> Result<(), String> {
    if known.contains(&name) {
        return Ok(());
    }
    let near = nearest_name(name, known.iter().copied());
    let hint = near.map(|near| format!("; did you mean '{near}'?")).unwrap_or_default();
    Err(format!("'{name}' is not a {what} of {backend}{hint}"))
}

fn host_features() -> String {
    let all = TargetMachine::get_host_cpu_features().to_string();
    let mut features: Vec<&str> = all.split(',').collect();
    // Turning a feature off turns off those that need it, so those come first.
    features.sort_by(|a, b| b.cmp(a));
    features.join(",")
}

impl Machine {
    /// `triple` defaults to the host's, and `cpu` to the triple's baseline; it may be `native`.
    pub fn new(triple: Option<&str>, cpu: Option<&str>, features: &str) -> Result<Machine, String> {
        let triple = triple.map_or_else(host_triple, normalize);
        let (baseline_cpu, baseline_features) = defaults::baseline(&triple);
        let target = Target { triple, cpu: baseline_cpu.into(), ..Target::default() };
        let mut machine = Machine { target, abi: None, code_model: None, wants_pic: false, prefers_small_code: false };
        let generic = machine.instantiate(0, false)?;
        let backend = generic.get_target().get_name().to_string_lossy().into_owned();
        let triple = &machine.target.triple;

        let mut all_features = Vec::new();
        match cpu {
            Some("native") if architecture(triple) != architecture(&host_triple()) => {
                return Err(format!("'--cpu native' means this machine, which cannot run {triple}; name a CPU"));
            }
            Some("native") => {
                machine.target.cpu = TargetMachine::get_host_cpu_name().to_string();
                all_features.extend([baseline_features.to_owned(), host_features()]);
            }
            Some(name) if name != "generic" && name != baseline_cpu => {
                require_listed("CPU", name, &subtarget::cpu_names(&generic), &backend)?;
                machine.target.cpu = name.to_owned();
                all_features.push(defaults::features_beside_cpu(triple).to_owned());
            }
            _ => all_features.push(baseline_features.to_owned()),
        }
        let asked: Vec<&str> = features.split(',').map(str::trim).filter(|feature| !feature.is_empty()).collect();
        if defaults::has_soft_floats(triple, &asked) {
            all_features.push("+soft-float,-fpregs".into());
        }
        for feature in &asked {
            let name = feature.trim_start_matches(['+', '-']);
            require_listed("feature", name, &subtarget::feature_names(&generic), &backend)?;
            all_features.push(format!("{}{name}", if feature.starts_with('-') { "-" } else { "+" }));
            if feature.starts_with('-') && machine.is_riscv() {
                let is_wanted = |part: &str| asked.iter().any(|own| own.trim_start_matches('+') == part);
                let unwanted = defaults::riscv_parts(name).iter().filter(|part| !is_wanted(part));
                all_features.extend(unwanted.map(|part| format!("-{part}")));
            }
        }
        all_features.retain(|feature| !feature.is_empty());
        machine.target.features = all_features.join(",");
        machine.settle()?;
        // Before v7, Arm may rotate a word that is not aligned, and LLVM does not know that by itself.
        if machine.is_arm32() && !machine.target.has_feature("v7") && !asked.contains(&"-strict-align") {
            all_features.push("+strict-align".into());
            machine.target.features = all_features.join(",");
            machine.settle()?;
        }
        Ok(machine)
    }

    /// Asks LLVM which features the CPU has, and works out what follows from them.
    fn settle(&mut self) -> Result<(), String> {
        let instance = self.instantiate(0, false)?;
        self.target.enabled_features = subtarget::enabled_features(&instance);
        self.target = capabilities::describe(self, &instance);
        let Target { triple, cpu, .. } = &self.target;
        let has = |feature: &str| self.target.has_feature(feature);
        let has_wrong_width = match self.architecture() {
            "x86_64" | "riscv64" => !has("64bit"),
            "riscv32" => has("64bit"),
            _ => false,
        };
        if has_wrong_width {
            return Err(format!("the CPU '{cpu}' cannot run {triple}"));
        }
        if self.is_riscv() {
            self.abi = Some(defaults::riscv_abi(has));
        }
        if self.is_arm32() && triple.ends_with("hf") && !has("vfp2sp") && !has("mve") {
            let soft = triple.trim_end_matches("hf");
            return Err(format!("{triple} passes floats in registers that this CPU lacks; use {soft}"));
        }
        if self.is_arm32() && has("mclass") && !self.architecture().starts_with("thumbv") {
            self.target.triple = triple.replacen(self.architecture(), defaults::cortex_m_architecture(has), 1);
        }
        Ok(())
    }

    pub fn architecture(&self) -> &str {
        architecture(&self.target.triple)
    }

    pub fn is_arm32(&self) -> bool {
        is_arm32(&self.target.triple)
    }

    pub fn is_riscv(&self) -> bool {
        self.architecture().starts_with("riscv")
    }

    pub fn is_wasm(&self) -> bool {
        self.architecture().starts_with("wasm")
    }

    /// WebAssembly without WASI.
    pub fn is_web(&self) -> bool {
        self.is_wasm() && self.is_bare_metal()
    }

    pub fn is_position_independent(&self) -> bool {
        !self.is_wasm() && (!self.is_bare_metal() || self.wants_pic)
    }

    pub fn is_linux(&self) -> bool {
        self.target.triple.contains("-linux")
    }

    pub fn is_windows(&self) -> bool {
        self.target.triple.contains("-windows")
    }

    pub fn is_apple(&self) -> bool {
        self.target.triple.contains("-apple-")
    }

    /// Whether there is no operating system, as for WebAssembly without WASI.
    pub fn is_bare_metal(&self) -> bool {
        is_bare_metal(&self.target.triple)
    }

    /// Whether the code may be called from several threads, even if it starts none itself.
    pub(crate) fn system_has_threads(&self) -> bool {
        !self.is_wasm() && !self.is_bare_metal()
    }

    /// On RISC-V, such as `lp64d`.
    pub fn abi(&self) -> Option<&'static str> {
        self.abi
    }

    /// Whether LLVM's `half` works with no helper that the system's compiler library may lack. Those of mingw's
    /// libgcc take it in another register than LLVM passes it in.
    pub(crate) fn has_half(&self) -> bool {
        matches!(self.architecture(), "aarch64" | "arm64") || (self.architecture() == "x86_64" && !self.is_windows())
    }

    /// Where `long double` is another type, only glibc has routines for `f128`, and LLVM would call the wrong ones.
    pub(crate) fn has_quad(&self) -> bool {
        let has_other_long_double = self.is_apple()
            || self.is_windows()
            || ["x86_64", "powerpc"].iter().any(|name| self.architecture().starts_with(name));
        self.target.layout.pointer_bits == 64 && (!has_other_long_double || self.has_glibc())
    }

    fn has_glibc(&self) -> bool {
        self.target.triple.contains("-linux-gnu")
    }

    /// As an instruction for `f32` and `f64`, or in the C library: of those, only glibc has it.
    pub(crate) fn has_round_even(&self, bits: u32) -> bool {
        let is_instruction =
            matches!(self.architecture(), "aarch64" | "arm64") || self.is_wasm() || self.target.has_feature("sse4.1");
        (is_instruction && bits <= 64) || self.has_glibc()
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
        let is_medium = match self.architecture() {
            "x86_64" => has_far_data,
            // Most such boards have their memory from 2 GB up, which the small model does not reach.
            "riscv64" => self.is_bare_metal(),
            _ => false,
        };
        let options = TargetMachineOptions::new()
            .set_cpu(&self.target.cpu)
            .set_features(&self.target.features)
            .set_abi(self.abi.unwrap_or_default())
            .set_level(level[usize::from(opt_level.min(3))])
            .set_code_model(self.code_model.unwrap_or(if is_medium { CodeModel::Medium } else { CodeModel::Default }))
            .set_reloc_mode(if self.is_position_independent() { RelocMode::PIC } else { RelocMode::Static });
        let instance = backend(&self.target.triple)?
            .create_target_machine_from_options(&triple, options)
            .ok_or_else(|| format!("LLVM cannot make code for {}", self.target.triple))?;
        if self.is_bare_metal() || !self.target.has_heap {
            subtarget::separate_sections(&instance);
        }
        if !self.target.has_heap {
            subtarget::list_stack_sizes(&instance);
        }
        Ok(instance)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cpu_name_implies_features() {
        for (triple, cpu, feature) in [
            ("thumbv8.1m.main-none-eabihf", "cortex-m55", "mve.fp"),
            ("riscv64-linux-gnu", "spacemit-x60", "zvl256b"),
            ("aarch64-linux-gnu", "a64fx", "sve"),
            ("x86_64-linux-gnu", "cascadelake", "avx512vnni"),
        ] {
            let has = |cpu| super::Machine::new(Some(triple), cpu, "").unwrap().target.has_feature(feature);
            assert!(has(Some(cpu)) && !has(None), "{cpu}");
        }
    }
}
