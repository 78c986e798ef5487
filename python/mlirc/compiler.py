"""From MLIR to functions that can be called, and to files."""

import os
import re
from pathlib import Path
from typing import Any, Literal

from .cache import built_library
from .command import build, command_flags
from .errors import CompileError
from .library import Library

Source = str | bytes | os.PathLike[str]
Emit = Literal["shared", "static", "exe"]


def _file_or_bytes(source: Source) -> Path | bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if isinstance(source, str) and re.search(r"[\n{]|^\s*$", source) and not os.path.isfile(source):
        return source.encode()
    path = Path(source)
    if not path.is_file():
        raise CompileError(f"cannot read '{path}': there is no such file")
    return path


def save(source: Path | bytes, path: str | os.PathLike[str], emit: Emit | None, flags: dict[str, Any]) -> None:
    """A library gets a header beside it: `libmodel.so` gets `model.h`."""
    path = Path(path)
    by_suffix: dict[str, Emit] = {".so": "shared", ".dylib": "shared", ".dll": "shared", ".a": "static"}
    emit = emit or by_suffix.get(path.suffix, "exe")
    build(source, command_flags({**flags, "emit": emit}), path)
    if emit != "exe":
        header = path.with_name(path.stem.removeprefix("lib") + ".h")
        build(source, command_flags({**flags, "emit": "header"}), header)


class Module(Library):
    """A library that was compiled here, and can be built again for another use or machine."""

    def __init__(self, source: Path | bytes, flags: dict[str, Any]) -> None:
        if refused := {"emit", "target", "shared"} & flags.keys():
            raise TypeError(f"{refused.pop()} is a keyword of save: compile builds for this process")
        self._source = source.absolute() if isinstance(source, Path) else source
        self._flags = flags
        with built_library(source, command_flags({"cpu": "native", **flags, "emit": "shared"})) as path:
            super().__init__(path, flags.get("entry"))

    def save(self, path: str | os.PathLike[str], emit: Emit | None = None, **flags: Any) -> None:
        """Builds a library with its header, or an executable; the path's suffix tells which, unless `emit` does.

        `flags`, such as `target`, join those of `compile`. Without `cpu`, the file runs on any CPU of its kind.
        """
        save(self._source, path, emit, {**self._flags, **flags})


def compile(source: Source, **flags: Any) -> Module:
    """Compiles a file, MLIR text or bytecode for this CPU. Each keyword is a flag of `mlirc build`."""
    return Module(_file_or_bytes(source), flags)
