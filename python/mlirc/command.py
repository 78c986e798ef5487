"""Runs the `mlirc` command."""

import importlib.metadata
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from pathlib import Path
from typing import Any

from .errors import CompileError

# Keywords that are not named like their flags. They are the names of the Rust library's options.
_SHORT_FLAGS = {"opt_level": "-O", "debug_info": "-g", "libraries": "-l", "library_paths": "-L"}
_WRONG_CALL = 2
_QUIET_SECONDS = 2
_CLEAR_LINE = "\r\x1b[K"


@cache
def _installed_compiler() -> str | None:
    """The one from this package's wheel, whose folder need not be on the PATH."""
    for distribution in importlib.metadata.distributions(name="mlirc"):
        for file in distribution.files or []:
            if file.name == "mlirc" and file.parent.name == "bin":
                return str(file.locate())
    return None


def compiler() -> Path:
    found = shutil.which(os.environ.get("MLIRC") or _installed_compiler() or "mlirc")
    if found is None:
        raise CompileError("the mlirc command was not found: reinstall the package, or name the command in $MLIRC")
    return Path(found).absolute()


def command_flags(keywords: Mapping[str, Any]) -> list[str]:
    """`fast_math=True` is `--fast-math`, `cpu="native"` is `--cpu=native` and `donate=[0, 1]` is `--donate=0,1`."""
    words = []
    for keyword, value in sorted(keywords.items()):
        flag = _SHORT_FLAGS.get(keyword, "--" + keyword.replace("_", "-"))
        if value is True:
            words.append(flag)
        elif value is not None and value is not False:
            values = value if isinstance(value, list | tuple | range) else [value]
            words += [f"{flag}={each}" for each in values]
    return words


def build(source: Path | bytes, flags: list[str], output: Path) -> None:
    """Warnings and remarks go to standard error."""
    # A relative path must not pass for a flag or a response file.
    name = "-" if isinstance(source, bytes) else os.path.join("." if str(source)[0] in "-@" else "", source)
    command = [str(compiler()), "build", name, *flags, "-o", str(output.absolute())]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT) as process:
        try:
            said = _communicate(process, source if isinstance(source, bytes) else b"").decode(errors="replace")
        except BaseException:
            process.terminate()
            raise
    if process.returncode == _WRONG_CALL:
        raise TypeError(said.partition("\n\nUsage")[0].removeprefix("error: ").strip())
    if process.returncode:
        raise CompileError(said.strip() or f"the compiler ended with status {process.returncode}")
    if said:
        print(said, end="", file=sys.stderr)


def _communicate(process: "subprocess.Popen[bytes]", source: bytes) -> bytes:
    """On a terminal, shows that a long build goes on."""
    if not (sys.stderr and sys.stderr.isatty()):
        return process.communicate(source)[0]
    start, threads = time.monotonic(), ThreadPoolExecutor(1)
    exchange = threads.submit(process.communicate, source)
    threads.shutdown(wait=False)
    if wait([exchange], _QUIET_SECONDS).not_done:
        try:
            while wait([exchange], 0.2).not_done:
                line = f"{_CLEAR_LINE}mlirc: compiling ({time.monotonic() - start:.0f} s)"
                print(line, end="", file=sys.stderr, flush=True)
        finally:
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)
    return exchange.result()[0]
