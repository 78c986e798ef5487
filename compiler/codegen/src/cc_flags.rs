//! What `cc`'s `-march`, `-mcpu`, `-mabi` and `-mcmodel` mean to LLVM.

use inkwell::targets::CodeModel;

use crate::Machine;
use crate::machine::is_arm32;

/// The extensions of Arm whose names in LLVM differ.
const ARM_EXTENSIONS: &[(&str, &str)] =
    &[("simd", "neon"), ("fp", "fp-armv8"), ("fp16", "fullfp16"), ("rdma", "rdm"), ("rng", "rand"), ("memtag", "mte")];

/// The CPU, if any, and the features that a value of `-march` or `-mcpu` stands for.
pub fn cpu_and_features<'a>(value: &'a str, triple: Option<&str>) -> (Option<&'a str>, Vec<String>) {
    if let Some(extensions) = value.strip_prefix("rv64").or(value.strip_prefix("rv32")) {
        return (None, riscv_features(extensions));
    }
    let mut parts = value.split('+');
    let name = parts.next().unwrap_or_default();
    let architecture = match name.strip_prefix("armv").and_then(|rest| rest.strip_suffix("-a")) {
        Some("7" | "8") => Some(None),
        Some(version) => Some(Some(format!("+v{version}a"))),
        None if name.starts_with("armv") && name.contains("-m") => Some(Some(format!("+{name}"))),
        None => None,
    };
    // The unit of an `hf` triple may be more than a Cortex-M has.
    let least_unit = match name {
        _ if !triple.is_some_and(|triple| triple.ends_with("hf")) => None,
        "armv7e-m" | "armv8-m.main" | "armv8.1-m.main" => Some("fp"),
        "armv6-m" | "armv7-m" | "armv8-m.base" => Some("nofp"),
        _ => None,
    };
    let extensions = least_unit.into_iter().chain(parts).map(|part| {
        if let Some(features) = arm32_float_unit(name, part).filter(|_| triple.is_some_and(is_arm32)) {
            return features.to_owned();
        }
        let (sign, name) = part.strip_prefix("no").map_or(('+', part), |name| ('-', name));
        format!("{sign}{}", ARM_EXTENSIONS.iter().find(|pair| pair.0 == name).map_or(name, |pair| pair.1))
    });
    (architecture.is_none().then_some(name), architecture.flatten().into_iter().chain(extensions).collect())
}

/// On 32-bit Arm, `fp` names another unit for each architecture, which may be less than the triple's. These are GCC's.
fn arm32_float_unit(name: &str, extension: &str) -> Option<&'static str> {
    Some(match (name, extension) {
        (_, "nofp") => "-vfp2sp,-fp64,-fp16,-d32",
        (_, "nofp.dp") => "-fp64",
        ("armv7-a", "fp") => "-d32,+vfp3d16",
        ("armv7e-m", "fp") => "-fp64,+vfp4d16sp",
        ("armv8-m.main", "fp") => "-fp64,+fp-armv8d16sp",
        ("armv8.1-m.main", "fp") => "-fp64,+fp-armv8d16sp,+fullfp16",
        ("armv7e-m" | "armv8-m.main", "fp.dp") => "+fp-armv8d16",
        ("armv8.1-m.main", "fp.dp") => "+fp-armv8d16,+fullfp16",
        // A CPU keeps its own unit, and every unit has this feature.
        (_, "fp") if !name.starts_with("armv") => "+vfp2sp",
        _ => return None,
    })
}

/// Of `gc_zba`: a letter for each of the first extensions, and then longer names.
fn riscv_features(extensions: &str) -> Vec<String> {
    let mut words = extensions.split('_');
    let letters = words.next().unwrap_or_default();
    let words = letters.contains('g').then_some("zifencei").into_iter().chain(words);
    let letters = letters.replace('g', "imafd");
    // The baseline has these, unless they are left out.
    let absent = "mafdc".chars().filter(|&letter| !letters.contains(letter)).map(|letter| format!("-{letter}"));
    let present = letters.chars().filter(|&letter| letter != 'i').map(String::from).chain(words.map(String::from));
    absent.chain(present.map(|name| format!("+{name}"))).collect()
}

impl Machine {
    pub fn set_abi(&mut self, name: &str) -> Result<(), String> {
        let known: &[&'static str] = match self.architecture() {
            "riscv64" => &["lp64", "lp64f", "lp64d"],
            "riscv32" => &["ilp32", "ilp32f", "ilp32d"],
            // What the triple means anyway.
            "aarch64" | "arm64" if name == "lp64" => return Ok(()),
            "x86_64" if name == "sysv" && !self.target.triple.contains("windows") => return Ok(()),
            _ => &[],
        };
        let Some(&abi) = known.iter().find(|&&own| own == name) else {
            return Err(format!("mlirc has no ABI '{name}' for {}", self.target.triple));
        };
        let needed = abi.trim_start_matches(|letter| !"fd".contains(letter));
        if !needed.is_empty() && !self.target.has_feature(needed) {
            return Err(format!("the ABI '{name}' needs the feature +{needed}; name it with -march"));
        }
        self.abi = Some(abi);
        Ok(())
    }

    pub fn set_code_model(&mut self, name: &str) -> Result<(), String> {
        self.code_model = Some(match (self.architecture(), name) {
            ("x86_64" | "aarch64", "small") | ("riscv64" | "riscv32", "medlow") => CodeModel::Small,
            ("x86_64", "medium") | ("riscv64" | "riscv32", "medany") => CodeModel::Medium,
            ("x86_64", "large") => CodeModel::Large,
            _ => return Err(format!("mlirc has no code model '{name}' for {}", self.target.triple)),
        });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::cpu_and_features;

    #[test]
    fn an_architecture_is_a_cpu_or_a_list_of_features() {
        for (value, cpu, features) in [
            ("x86-64-v3", Some("x86-64-v3"), ""),
            ("armv8.2-a+dotprod+fp16", None, "+v8.2a,+dotprod,+fullfp16"),
            ("cortex-a76+nocrypto", Some("cortex-a76"), "-crypto"),
            ("armv8.1-m.main+mve.fp", None, "+armv8.1-m.main,+mve.fp"),
            ("rv64gcv_zba", None, "+m,+a,+f,+d,+c,+v,+zifencei,+zba"),
            ("rv32imc", None, "-a,-f,-d,+m,+c"),
        ] {
            let found = cpu_and_features(value, None);
            assert_eq!((found.0, found.1.join(",").as_str()), (cpu, features));
        }
    }
}
