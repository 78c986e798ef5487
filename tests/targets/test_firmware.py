"""Bare cores, under qemu-system."""

from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, Folder
from firmware import CORES, link_and_run, run_model

KEYWORDS = ROOT / "examples/keyword-spotting"


@pytest.mark.parametrize("core", CORES)
def test_integer_model_is_exact_in_a_small_arena(core: str) -> None:
    assert run_model(KEYWORDS, CORES[core], ram_kb=32).arena <= 24_000


@pytest.mark.parametrize("core", CORES)
def test_float_model(core: str) -> None:
    assert run_model(ROOT / "examples/pytorch", CORES[core], "-Os", ram_kb=16).arena < 4096


@pytest.mark.parametrize("core", ["m0", "rv64"])
def test_stack_bound_covers_the_maths_library(tmp_path: Path, core: str) -> None:
    # Reducing so large an argument takes the most stack of all.
    np.save(tmp_path / "input0.npy", np.array([1e300]))
    np.save(tmp_path / "expected0.npy", np.tan([1e300]))
    (tmp_path / "model.mlir").write_text("""
        func.func @main(%x: tensor<1xf64>) -> tensor<1xf64> {
          %y = math.tan %x : tensor<1xf64>
          return %y : tensor<1xf64>
        }""")
    assert run_model(tmp_path, CORES[core], "--strict-fp").stack_used > 600


def test_small_code() -> None:
    small, fast = (run_model(KEYWORDS, CORES["m4"], level).library for level in ("-Os", "-O2"))
    assert small < fast


@pytest.mark.parametrize("core", ["m0", "rv64"])
def test_an_error_is_returned_with_its_message(folder: Folder, core: str) -> None:
    for kind in ("static", "header"):
        folder.run(f"mlirc pick.mlir --target {CORES[core].target} --arena --emit {kind}")
    message = link_and_run(CORES[core], "failing.c libpick.a", folder.path)
    np.save(folder.path / "numbers.npy", np.array([7, 8, 9]))
    assert message == folder.refusal("mlirc run pick.mlir --input numbers.npy --input -12").replace(" error:", "")


@pytest.mark.parametrize("core", ["m4", "rv32"])
def test_dynamic_sizes_use_the_heap(folder: Folder, core: str) -> None:
    for kind in ("static", "header"):
        folder.run(f"mlirc library.mlir --target {CORES[core].target} --emit {kind}")
    printed = link_and_run(CORES[core], "caller.c liblibrary.a", folder.path)
    assert printed == "2 5 2 800 library.mlir\n"


@pytest.mark.parametrize("core", ["m4", "m55"])
def test_example(folder: Folder, core: str) -> None:
    folder.copy_example("keyword-spotting")
    assert "heard: go\n" in folder.run(f"make -s run CORE={core} 2>&1")
