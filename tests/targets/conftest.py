import os
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
COMPILER = Path(os.environ.get("MLIRC", ROOT / "target/debug/mlirc")).resolve()
os.environ["PATH"] = os.pathsep.join([str(COMPILER.parent), os.environ["PATH"], str(ROOT / "target/zig/bin")])


@dataclass
class Folder:
    """A fresh folder in which shell commands run. `mlirc` is the compiler under test."""

    path: Path

    def write(self, name: str, text: str) -> None:
        (self.path / name).write_text(text)

    def copy_example(self, name: str) -> None:
        shutil.copytree(ROOT / "examples" / name, self.path, dirs_exist_ok=True)

    def ends_with(self, status: int, line: str) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            line,
            shell=True,
            cwd=self.path,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=600,
            check=False,
        )
        if done.returncode != status:
            pytest.fail(f"{line}\nended with {done.returncode}\n{done.stdout}{done.stderr}")
        return done

    def run(self, line: str) -> str:
        return self.ends_with(0, line).stdout

    def refusal(self, line: str) -> str:
        return self.ends_with(1, line).stderr


@pytest.fixture
def folder(tmp_path: Path) -> Folder:
    for inputs in ("tests/tools/inputs", "tests/targets/inputs"):
        shutil.copytree(ROOT / inputs, tmp_path, dirs_exist_ok=True)
    return Folder(tmp_path)


@pytest.fixture(scope="session")
def wine() -> Iterator[str]:
    os.environ["WINEPREFIX"] = str(ROOT / "target/wine")
    yield str(ROOT / "examples/cross/run-wine")
    subprocess.run(["/usr/lib/wine/wineserver64", "--kill"], check=False)
