"""Each C library lacks some routines, or takes them in other registers, so every op must give the host's result."""

import numpy as np
import pytest
from conftest import Folder
from firmware import CORES, run_model

UNARY = """absf acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 floor log log10 log1p log2
    round roundeven rsqrt sin sinh sqrt tan tanh trunc"""
BINARY = """math.atan2 math.copysign math.powf arith.divf arith.remf arith.maximumf arith.minimumf arith.maxnumf
    arith.minnumf"""


def write_model(folder: Folder, types: list[str]) -> None:
    """A model of every op on each type, with the host's results as the expected ones."""
    ops = [f"math.{name} %{'y' if name == 'acosh' else 'x'}" for name in UNARY.split()]
    ops += [f"{name} %y, %x" for name in BINARY.split()]
    ops += ["math.fma %x, %y, %x", "math.clampf %y to [%x, %x]"]
    # The second input is a tie.
    ops += ["math.roundeven %y", "math.round %y"]
    count, body = len(ops) * len(types), []
    for ty in types:
        to, back = ("truncf", "extf") if ty in ("f16", "bf16", "f32") else ("extf", "truncf")
        if ty == "f64":
            to = back = "bitcast"
        body += [f"%{name}{ty} = arith.{to} %{name} : f64 to {ty}" for name in "xy"]
        for at, op in enumerate(ops):
            body += [f"%{ty}_{at} = {op.replace('%x', f'%x{ty}').replace('%y', f'%y{ty}')} : {ty}"]
            body += [f"%wide_{ty}_{at} = arith.{back} %{ty}_{at} : {ty} to f64"]
    results = ", ".join(f"%wide_{ty}_{at}" for ty in types for at in range(len(ops)))
    folder.write(
        "model.mlir",
        f"""func.func @main(%first: tensor<f64>, %second: tensor<f64>) -> tensor<{count}xf64> {{
          %x = tensor.extract %first[] : tensor<f64>
          %y = tensor.extract %second[] : tensor<f64>
          {chr(10).join(body)}
          %all = tensor.from_elements {results} : tensor<{count}xf64>
          return %all : tensor<{count}xf64>
        }}""",
    )
    np.save(folder.path / "input0.npy", 0.75)
    np.save(folder.path / "input1.npy", 2.5)
    folder.run("mlirc run model.mlir --input input0.npy --input input1.npy --output expected0.npy")


@pytest.mark.parametrize("core", CORES)
def test_bare_core(folder: Folder, core: str) -> None:
    write_model(folder, ["f16", "bf16", "f32", "f64"])
    run_model(folder.path, CORES[core])


@pytest.mark.parametrize(
    ("target", "runner", "wide"),
    [
        ("x86_64-w64-mingw32", "wine", ["f80"]),
        ("x86_64-linux-musl", "", ["f80"]),
        ("i686-linux-gnu", "qemu-i386", []),
        ("powerpc64le-linux-gnu", "qemu-ppc64le", ["f128"]),
    ],
)
def test_desktop(folder: Folder, wine: str, target: str, runner: str, wide: list[str]) -> None:
    write_model(folder, ["f16", "bf16", "f32", "f64", *wide])
    folder.run(f"mlirc model.mlir --target {target} -o model.exe")
    folder.run(f"{runner.replace('wine', wine)} ./model.exe --input input0.npy --input input1.npy --output got.npy")
    np.testing.assert_allclose(np.load(folder.path / "got.npy"), np.load(folder.path / "expected0.npy"), 1e-6)


@pytest.mark.parametrize("target", ["arm64-apple-macosx11.0", "x86_64-apple-macosx11.0", "wasm32-unknown-unknown"])
def test_links(folder: Folder, target: str) -> None:
    write_model(folder, ["f16", "bf16", "f32", "f64"])
    folder.run(f"mlirc model.mlir --target {target}")
