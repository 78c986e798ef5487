import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import mlirc


def constant(number, name="main"):
    return f"func.func @{name}() -> i64 {{\n %n = arith.constant {number} : i64\n return %n : i64\n}}"


def libraries(cache):
    return {path.name: path.stat().st_ino for path in cache.glob("*.so")}


def test_a_path_text_or_bytecode(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("-odd {name}.mlir").write_text(constant(5, "five"))
    bytecode = subprocess.check_output(["mlir-opt-22", "--emit-bytecode"], input=constant(5).encode())
    for source in "-odd {name}.mlir", tmp_path / "-odd {name}.mlir", constant(5), bytecode:
        assert mlirc.compile(source)() == 5


def test_a_failed_build_is_an_exception():
    with pytest.raises(mlirc.CompileError, match="<stdin>:2:.*error"):
        mlirc.compile(constant("x"))
    with pytest.raises(mlirc.CompileError, match="no such file"):
        mlirc.compile("absent.mlir")
    with pytest.raises(TypeError, match="--fast-maths"):
        mlirc.compile(constant(1), fast_maths=True)


def test_builds_are_cached_by_content_and_flags(tmp_path, cache):
    source = tmp_path / "a.mlir"
    source.write_text(constant(1))
    assert mlirc.compile(source)() == 1
    first = libraries(cache)
    assert mlirc.compile(source)() == 1 and libraries(cache) == first
    source.write_text(constant(2))
    assert mlirc.compile(source)() == 2
    assert mlirc.compile(source, opt_level=0, debug_info=True)() == 2
    assert len(libraries(cache)) == 3


def test_a_build_with_arguments_for_the_linker_is_not_kept(tmp_path):
    source = """func.func private @other() -> i64
    func.func @main() -> i64 {
      %n = call @other() : () -> i64
      return %n : i64
    }"""
    other = tmp_path / "other.o"
    for number in 1, 2:
        code = f"long other(void) {{ return {number}; }}"
        subprocess.run(["cc", "-fPIC", "-c", "-xc", "-", "-o", other], input=code.encode(), check=True)
        assert mlirc.compile(source, Wl=other)() == number


def test_the_cache_is_bounded_and_removes_only_its_own(cache, monkeypatch):
    first = mlirc.compile(constant(0))
    (oldest,) = cache.glob("*.so")
    (cache / "mine.so").write_bytes(bytes(1 << 20))
    monkeypatch.setenv("MLIRC_CACHE_MB", str(2.5 * oldest.stat().st_size / (1 << 20)))
    assert [mlirc.compile(constant(number))() for number in (1, 2)] == [1, 2]
    assert len(libraries(cache)) == 3 and not oldest.exists() and (cache / "mine.so").exists()
    assert first() == 0


def test_processes_share_a_cache_that_is_always_full(monkeypatch):
    monkeypatch.setenv("MLIRC_CACHE_MB", "0.02")
    program = f"import mlirc\nfor n in 1, 2, 1, 2: assert mlirc.compile({constant('%s')!r}.replace('%s', str(n)))() == n"
    processes = [subprocess.Popen([sys.executable, "-c", program]) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]


def test_a_saved_library_loads_without_the_compiler_and_a_rebuilt_one_is_new(tmp_path):
    path = tmp_path / "libmodel.so"
    for number in 1, 2:
        mlirc.compile(constant(number)).save(path, prefix="model_")
        subprocess.check_call(["strip", path])
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("MLIRC", "absent")
            assert mlirc.load(path).main() == number
    assert "model_main_try(" in (tmp_path / "model.h").read_text()


def test_a_library_can_be_loaded_thousands_of_times(tmp_path):
    path = tmp_path / "libmodel.so"
    for number in 1, 2:
        mlirc.compile(constant(number)).save(path)
        assert all(mlirc.load(path).main() == number for _ in range(1100))


def test_an_executable_for_another_machine(tmp_path):
    mlirc.compile(constant(8)).save(tmp_path / "eight", target="aarch64-linux-gnu")
    assert subprocess.check_output(["qemu-aarch64", tmp_path / "eight"]) == b"8\n"


def test_other_files_are_refused(tmp_path):
    mlirc.compile(constant(1)).save(tmp_path / "a.so")
    os.truncate(tmp_path / "a.so", 2000)
    for path, message in (tmp_path / "a.so", "cut short"), (__file__, "not a shared"), ("/bin/sh", "not describe"):
        with pytest.raises(OSError, match=message):
            mlirc.load(path)


def test_the_frameworks_are_imported_only_when_used():
    loaded = subprocess.check_output([sys.executable, "-c", "import sys, mlirc; print(*sys.modules)"], text=True)
    assert "mlirc" in loaded.split() and not {"jax", "torch", "ml_dtypes"} & set(loaded.split())


def test_the_manual(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).resolve().parents[2] / "docs/python.md").read_text()
    example = page.split("```python\n")[1].split("```")[0]
    Path("example.py").write_text(example)
    runpy.run_path("example.py")
    shown = [line.split("# ")[1] for line in example.splitlines() if line.startswith("print")]
    assert capsys.readouterr().out.splitlines() == shown and Path("double.h").exists()
