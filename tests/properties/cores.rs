//! The CPUs that have kernels of their own, and how to run a program on each under qemu.

use crate::properties::{Outcome, Subject, compiler, is_installed};

pub struct Core {
    /// The flags that name it. Those of a bare core are given to GCC too.
    pub cpu: &'static str,
    triple: &'static str,
    system: System,
}

enum System {
    /// With the emulator's command.
    Linux(&'static str),
    /// With qemu's board, and the address of its RAM.
    Bare(&'static str, &'static str),
}

const fn arm64(cpu: &'static str, qemu: &'static str) -> Core {
    Core { cpu, triple: "aarch64-linux-gnu", system: System::Linux(qemu) }
}

const M55: Core = Core {
    cpu: "-mcpu=cortex-m55",
    triple: "thumbv8.1m.main-none-eabihf",
    system: System::Bare("mps3-an547", "0x21000000"),
};

pub const VECTOR_UNITS: &[Core] = &[
    arm64("--cpu=a64fx", "qemu-aarch64 -L /usr/aarch64-linux-gnu -cpu a64fx"),
    Core {
        cpu: "-march=rv64gcv_zvl256b",
        triple: "riscv64-linux-gnu",
        system: System::Linux("qemu-riscv64 -L /usr/riscv64-linux-gnu -cpu rv64,v=true,vlen=256,vext_spec=v1.0"),
    },
    M55,
];

/// `sdot`; `smmla` of NEON and of SVE; `smlad`. Those of the vector units have `sdot` of SVE, and `vmladav`.
pub const DOT_PRODUCTS: &[Core] = &[
    arm64("--cpu=cortex-a76", "qemu-aarch64 -L /usr/aarch64-linux-gnu -cpu max"),
    arm64("--cpu=neoverse-n2", "qemu-aarch64 -L /usr/aarch64-linux-gnu -cpu max,sve-default-vector-length=16"),
    // qemu 7.2 lacks its instructions that copy memory.
    arm64(
        "--cpu=fujitsu-monaka --features=-mops",
        "qemu-aarch64 -L /usr/aarch64-linux-gnu -cpu max,sve-default-vector-length=32",
    ),
    Core { cpu: "-mcpu=cortex-m4", triple: "thumbv7em-none-eabihf", system: System::Bare("mps2-an386", "0x20000000") },
];

impl Core {
    pub fn output_of(&self, subject: &Subject) -> Outcome<String> {
        let flags = Vec::from_iter(["--target", self.triple].into_iter().chain(self.cpu.split(' ')));
        let (board, ram) = match self.system {
            System::Linux(qemu) => return subject.built_output(&flags, &Vec::from_iter(qemu.split(' ')), 2),
            System::Bare(board, ram) => (board, ram),
        };
        if let Some(tool) = ["arm-none-eabi-gcc", "qemu-system-arm"].into_iter().find(|tool| !is_installed(tool)) {
            return subject.built_output(&[], &[tool], 1);
        }
        if !subject.output("arm-none-eabi-gcc", &["-print-file-name=picolibc.specs"], 1)?.starts_with('/') {
            return subject.built_output(&[], &["picolibc"], 1);
        }
        let library = ["in.mlir", "--prefix", "model_", "--emit", "static", "-o", "libmodel.a"];
        subject.output(&compiler(), &[&flags[..], &library].concat(), 1)?;
        let link = format!(
            "{} -mfloat-abi=hard --specs=picolibc.specs --oslib=semihost --crt0=semihost libmodel.a -lm -o out \
             -Wl,--gc-sections,--defsym=__flash=0,--defsym=__flash_size=512K,--defsym=__ram={ram},\
             --defsym=__ram_size=4M,--defsym=__stack_size=256K",
            self.cpu
        );
        let start = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/properties/firmware.c");
        subject.output("arm-none-eabi-gcc", &Vec::from_iter([start].into_iter().chain(link.split(' '))), 1)?;
        let run = format!(
            "-M {board} -display none -monitor none -serial none -chardev stdio,id=console \
             -semihosting-config enable=on,target=native,chardev=console -kernel out"
        );
        subject.output("qemu-system-arm", &Vec::from_iter(run.split(' ')), 1)
    }
}
