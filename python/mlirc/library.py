"""Loads a shared library that mlirc built, and reads its description of itself."""

import ctypes
import itertools
import json
import os
import struct
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

from .function import Function

_ELF_64_LITTLE = b"\x7fELF\x02\x01"
_PT_NOTE = 4
_FORMAT_VERSION = 1

_loads: dict[Path, Iterator[int]] = {}


def _note_segments(file: BinaryIO) -> Iterator[tuple[bytes, int]]:
    table, entry_bytes, entries = struct.unpack("<32xQ14xHH", file.read(58))
    length = os.fstat(file.fileno()).st_size
    for entry in range(entries):
        file.seek(table + entry * entry_bytes)
        kind, start, size, alignment = struct.unpack("<I4xQ16xQ8xQ", file.read(56))
        if start + size > length:
            # The loader would map it, and fault.
            raise struct.error
        if kind == _PT_NOTE:
            file.seek(start)
            yield file.read(size), max(alignment, 4)


def _descriptions(path: Path) -> list[dict[str, Any]]:
    with path.open("rb") as file:
        if file.read(len(_ELF_64_LITTLE)) != _ELF_64_LITTLE:
            raise OSError(f"{path} is not a shared library for 64-bit Linux; for MLIR, use mlirc.compile")
        file.seek(0)
        try:
            segments = list(_note_segments(file))
        except struct.error:
            raise OSError(f"{path} is cut short") from None
    for notes, alignment in segments:
        at = 0
        while at + 12 <= len(notes):
            owner_bytes, size, version = struct.unpack_from("<III", notes, at)
            owner, start = notes[at + 12 : at + 12 + owner_bytes], at + 12 + owner_bytes
            start += -start % alignment
            if owner == b"mlirc\0":
                if version != _FORMAT_VERSION:
                    raise OSError(f"{path} was built by a later mlirc; upgrade this package")
                return json.loads(notes[start : start + size])
            at = start + size + -size % alignment
    raise OSError(f"{path} does not describe its functions; build it with this mlirc and --emit shared")


class Library:
    """The public functions of a library, as attributes or as `library["name"]`.

    Calling the library calls `main`, or else its only function.
    """

    def __init__(self, path: str | os.PathLike[str], entry: str | None = None) -> None:
        path = Path(path).resolve()
        self._descriptions = {own["name"]: own for own in _descriptions(path)}
        # The loader answers a name that it has seen with the old library, even if the file has been rebuilt since.
        # So the number of this load is spelled in the path, in binary, since a path's length is limited.
        number = next(_loads.setdefault(path, itertools.count(1)))
        fresh = f"{number:b}".replace("1", "./").replace("0", "/")
        self._library = ctypes.CDLL(f"{path.parent}/{fresh}{path.name}")
        self._functions: dict[str, Function] = {}
        self._entry_name = entry

    def __getitem__(self, name: str) -> Function:
        if name not in self._functions:
            self._functions[name] = Function(self._library, self._descriptions[name])
        return self._functions[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._descriptions)

    def __getattr__(self, name: str) -> Function:
        names = self.__dict__.get("_descriptions", {})
        if name not in names:
            raise AttributeError(f"there is no public function @{name}; there are: {', '.join(names)}")
        return self[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    @cached_property
    def _entry(self) -> Function:
        names = list(self)
        name = self._entry_name or (names[0] if len(names) == 1 else "main")
        if name not in names:
            raise TypeError(f"there is no public function @{name}; call one by its name: {', '.join(names)}")
        return self[name]

    def __call__(self, *values: Any) -> Any:
        return self._entry(*values)


def load(path: str | os.PathLike[str]) -> Library:
    """Loads a library that `mlirc --emit shared` built. It needs neither the source nor the compiler."""
    return Library(path)
