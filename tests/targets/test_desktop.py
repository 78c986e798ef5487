"""Windows under wine, more kinds of Linux under qemu, and macOS by inspection."""

import re

import numpy as np
import pytest
from conftest import Folder

WINDOWS = "--target x86_64-w64-mingw32"
CALLER_PRINTS = "2 5 2 800 library.mlir\n"
PUBLIC = {form.format(name) for name in ("twice", "pick", "corner") for form in ("{}", "{}_try", "_mlir_ciface_{}")}


def check_everything(folder: Folder, program: str) -> None:
    rows = np.array([[10, 20, 30], [40, 50, 60]], "f")
    np.save(folder.path / "rows é.npy", rows)
    printed = folder.run(f"MLIRC_THREADS=3 {program} --input 1.0625 --input 'rows é.npy' --output sums.npy")
    assert printed.split() == ["42", "1.12891", "1.125", "3.54167e+29", "225.781", "-7"]
    assert np.array_equal(np.load(folder.path / "sums.npy"), rows * 11 / 10)


@pytest.mark.parametrize(
    ("flags", "runner"),
    [
        ("--target x86_64-linux-musl", ""),
        ("--target i686-linux-gnu", "qemu-i386"),
        ("--target powerpc64le-linux-gnu", "qemu-ppc64le"),
        ("--linker 'python-zig cc'", ""),
    ],
)
def test_linux(folder: Folder, flags: str, runner: str) -> None:
    folder.run(f"mlirc everything.mlir {flags}")
    check_everything(folder, f"{runner} ./everything")


def test_zig_links_where_no_other_compiler_does(folder: Folder) -> None:
    folder.run("mlirc double.mlir --target loongarch64-linux-gnu")
    assert "LoongArch" in folder.run("llvm-readelf-22 --file-header double")


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_windows_program(folder: Folder, wine: str, level: str) -> None:
    folder.run(f"mlirc everything.mlir {WINDOWS} {level}")
    check_everything(folder, f"{wine} everything.exe")


def test_windows_streams_are_binary(folder: Folder, wine: str) -> None:
    # Doubled, these hold a line feed and the byte that ends a text file.
    halves = np.frombuffer(b"\n\x1a\r?" * 3, "<f4").reshape(1, 3)
    np.save(folder.path / "x.npy", halves)
    folder.run(f"mlirc double.mlir {WINDOWS} && cat x.npy | {wine} double.exe --input - --output - | cat > y.npy")
    assert np.array_equal(np.load(folder.path / "y.npy"), 2 * halves)


@pytest.mark.parametrize(("kind", "name"), [("shared", "library.dll"), ("static", "liblibrary.a")])
def test_windows_library(folder: Folder, wine: str, kind: str, name: str) -> None:
    folder.run(f"mlirc library.mlir {WINDOWS} --emit {kind} && mlirc library.mlir {WINDOWS} --emit header")
    folder.run("x86_64-w64-mingw32-gcc -Wall -Wextra -Werror caller.c -L. -llibrary -o caller.exe")
    assert folder.run(f"MLIRC_THREADS=3 {wine} caller.exe") == CALLER_PRINTS
    assert (folder.path / name).exists()
    if kind == "shared":
        assert (folder.path / "library.dll.a").exists()
        exported = re.findall(r"Name: (\S+)", folder.run(f"llvm-readobj-22 --coff-exports {name}"))
        assert set(exported) == PUBLIC | {"mlirc_free"}
        needed = re.findall(r"Name: (\S+)", folder.run(f"llvm-readobj-22 --coff-imports {name}"))
        assert {name.lower() for name in needed} <= {"kernel32.dll", "msvcrt.dll"}


@pytest.mark.parametrize(("architecture", "cpu_type"), [("arm64", "ARM64"), ("x86_64", "X86_64")])
def test_macos_program(folder: Folder, architecture: str, cpu_type: str) -> None:
    folder.run(f"mlirc everything.mlir --target {architecture}-apple-macosx11.0")
    headers = folder.run("llvm-objdump-22 --macho --private-headers everything")
    assert re.search(f"{cpu_type} .* EXECUTE", headers) and "LC_MAIN" in headers and "minos 11.0" in headers
    # Apple's own processors run nothing that is unsigned.
    assert architecture != "arm64" or "LC_CODE_SIGNATURE" in headers
    assert "mlirc" not in folder.run("llvm-nm-22 --undefined-only everything")


@pytest.mark.parametrize("kind", ["shared", "static"])
def test_macos_library(folder: Folder, kind: str) -> None:
    target = "--target arm64-apple-macosx11.0"
    folder.run(f"mlirc library.mlir {target} --emit {kind} && mlirc library.mlir {target} --emit header")
    if kind == "shared":
        assert "@rpath/liblibrary.dylib" in folder.run("llvm-objdump-22 --macho --dylib-id liblibrary.dylib")
        exported = folder.run("llvm-nm-22 --extern-only --defined-only --just-symbol-name liblibrary.dylib").split()
        assert set(exported) - {"__mh_dylib_header", "___dso_handle"} == {f"_{name}" for name in PUBLIC}
    else:
        assert "_twice_try in " in folder.run("llvm-nm-22 --print-armap liblibrary.a")
    folder.run("python-zig cc -target aarch64-macos.11.0 caller.c -L. -llibrary -o caller")
