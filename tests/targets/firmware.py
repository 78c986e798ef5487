#!/usr/bin/env python3
"""Runs models on bare cores under qemu, checks their results, and prints the memory that they take.

    firmware.py FOLDER... [--cores m4,m55] [--flags=-Os] [--ram KB]

A folder holds model.mlir, input*.npy and expected*.npy. The compiler is $MLIRC, or else mlirc.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

ARM = "arm-none-eabi-gcc -mthumb"
RISCV = "riscv64-unknown-elf-gcc -mcmodel=medany"
HEAP_AND_THREADS = re.compile(r"\b(_?sbrk|malloc|calloc|free|aligned_alloc|pthread_\w+)$", re.MULTILINE)


@dataclass(frozen=True)
class Core:
    target: str
    compiler: str
    flash: int
    ram: int
    qemu: str


CORES = {
    # The board has a Cortex-M3, since qemu's one with an M0 has 16 KB of RAM.
    "m0": Core("thumbv6m-none-eabi", f"{ARM} -mcpu=cortex-m0", 0, 0x20000000, "arm -M mps2-an385"),
    "m4": Core("thumbv7em-none-eabihf", f"{ARM} -mcpu=cortex-m4 -mfloat-abi=hard", 0, 0x20000000, "arm -M mps2-an386"),
    "m55": Core(
        "thumbv8.1m.main-none-eabihf --cpu cortex-m55",
        f"{ARM} -mcpu=cortex-m55 -mfloat-abi=hard",
        0,
        0x21000000,
        "arm -M mps3-an547",
    ),
    "rv32": Core(
        "riscv32-unknown-elf",
        f"{RISCV} -march=rv32imac -mabi=ilp32",
        0x80000000,
        0x80400000,
        "riscv32 -M virt -bios none",
    ),
    "rv64": Core(
        "riscv64-unknown-elf",
        f"{RISCV} -march=rv64imac -mabi=lp64",
        0x80000000,
        0x80400000,
        "riscv64 -M virt -bios none",
    ),
}


class Failure(Exception):
    pass


@dataclass
class Memory:
    """In bytes. Flash and RAM are those of the whole firmware, with its inputs and results."""

    library: int
    flash: int
    ram: int
    arena: int
    stack_bound: int
    stack_used: int


def shell(line: str, folder: Path) -> str:
    done = subprocess.run(
        f"exec {line}",
        shell=True,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )
    if done.returncode:
        raise Failure(f"{line}\n{done.stdout}{done.stderr}"[:2000])
    return done.stdout + done.stderr


def link_and_run(core: Core, sources: str, folder: Path, ram_kb: int = 2048, stack: int = 8192) -> str:
    symbols = {
        "flash": core.flash,
        "flash_size": "512K",
        "ram": core.ram,
        "ram_size": f"{ram_kb}K",
        "stack_size": stack,
    }
    layout = ",".join(f"--defsym=__{name}={value}" for name, value in symbols.items())
    library = "--specs=picolibc.specs --oslib=semihost --crt0=semihost"
    flags = f"-Os -Wall -Wextra -Werror -I. -Wl,--gc-sections,-z,noexecstack,{layout}"
    shell(f"{core.compiler} {library} {flags} {sources} -lm -o firmware.elf", folder)
    quiet = "-nographic -monitor none -serial none -nic none -semihosting-config enable=on,target=native"
    printed = shell(f"qemu-system-{core.qemu} {quiet} -kernel firmware.elf", folder)
    return "".join(line for line in printed.splitlines(keepends=True) if not line.startswith("qemu-system"))


def call_source(inputs: list[np.ndarray], results: list[np.ndarray]) -> str:
    """The inputs and the results are in RAM, as a device's would be."""
    arrays = {f"input{at}": array.tobytes() for at, array in enumerate(inputs)}
    arrays |= {f"result{at}": bytes(array.nbytes) for at, array in enumerate(results)}
    text = "".join(
        f"static _Alignas(8) unsigned char {name}[] = {{{','.join(map(str, data))}}};\n"
        for name, data in arrays.items()
    )
    arguments = "".join(f"(void *){name}, " for name in arrays)
    prints = "".join(f"print_bytes({name}, sizeof {name});" for name in arrays if name.startswith("result"))
    call = f"static int call(void *arena) {{ return model_main_try(arena, {arguments}&error); }}"
    return f"{text}{call}\nstatic void print_results(void) {{ {prints} }}\n"


def run_model(model: Path, core: Core, flags: str = "", ram_kb: int = 2048) -> Memory:
    inputs, expected = (
        [np.load(path) for path in sorted(model.glob(f"{kind}*.npy"))] for kind in ("input", "expected")
    )
    compiler = os.path.abspath(os.environ["MLIRC"]) if "MLIRC" in os.environ else "mlirc"
    build = f"{shlex.join([compiler, str(model.resolve() / 'model.mlir')])} --target {core.target} {flags}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for kind in ("static", "header"):
            shell(f"{build} --arena --prefix model_ --emit {kind}", folder)
        stated = dict(re.findall(r"model_main_(\w+)_BYTES (\d+)", (folder / "model.h").read_text()))
        (folder / "call.h").write_text(call_source(inputs, expected))
        sources = f"{shlex.quote(str(Path(__file__).resolve().with_name('firmware.c')))} libmodel.a"
        # With room to spare, so that too low a bound shows as a number and not as a crash.
        stack_room = (int(stated["STACK"]) + 1024) // 16 * 16
        stack, *results = map(bytes.fromhex, link_and_run(core, sources, folder, ram_kb, stack_room).split())
        if found := HEAP_AND_THREADS.search(shell("llvm-nm-22 firmware.elf", folder)):
            raise Failure(f"the firmware has {found[0]}")
        library = int(shell("llvm-size-22 libmodel.a", folder).splitlines()[1].split()[0])
        code, data, zeroed = map(int, shell("llvm-size-22 firmware.elf", folder).splitlines()[1].split()[:3])
    for number, (printed, wanted) in enumerate(zip(results, expected, strict=True)):
        got = np.frombuffer(printed, wanted.dtype).reshape(wanted.shape)
        is_float = wanted.dtype.kind == "f"
        if not (np.allclose(got, wanted, 0, 1e-4 * np.abs(wanted).max()) if is_float else np.array_equal(got, wanted)):
            raise Failure(f"result {number} is {got}, not {wanted}")
    used = int.from_bytes(stack, "little")
    memory = Memory(library, code + data, data + zeroed, int(stated["ARENA"]), int(stated["STACK"]), used)
    if memory.stack_used > memory.stack_bound:
        raise Failure(f"the stack outgrew its bound: {memory}")
    return memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--cores", default=",".join(CORES))
    parser.add_argument("--flags", default="", help="more flags for mlirc")
    parser.add_argument("--ram", type=int, default=2048, metavar="KB", help="the RAM that the firmware must fit in")
    arguments = parser.parse_args()
    failures = 0
    for model in arguments.folders:
        for name in arguments.cores.split(","):
            try:
                print(model.name, name, run_model(model, CORES[name], arguments.flags, arguments.ram), flush=True)
            except Failure as failure:
                print("FAIL", model.name, name, failure, flush=True)
                failures += 1
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
