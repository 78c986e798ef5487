"""Built libraries, kept by content, flags and compiler in a folder of bounded size that processes share."""

import fcntl
import hashlib
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from .command import build, compiler

_DEFAULT_MEGABYTES = 4096
_LIBRARY = re.compile(r"[0-9a-f]{64}\.so")
_SCRATCH = "mlirc-building-"
# A build this old was killed.
_ABANDONED_SECONDS = 24 * 3600
# With these, a build reads other files, or is made for what it prints.
_UNCACHED_FLAGS = ("-l", "-L", "--Wl", "--linker", "--sysroot", "--remarks", "--time-passes", "--print-after")


def _folder() -> Path:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = Path(os.environ.get("MLIRC_CACHE_DIR") or caches / "mlirc" / "python").absolute()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


@cache
def _cpu() -> list[str]:
    """Machines that share a home folder may differ in what `--cpu native` means."""
    first = Path("/proc/cpuinfo").read_text().partition("\n\n")[0]
    return re.findall(r"^(?:model name|flags|Features|CPU part|isa)\s*:.*", first, re.MULTILINE)


def _stamp(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _key(source: Path | bytes, flags: list[str]) -> str:
    if isinstance(source, bytes):
        name, content = "", hashlib.sha256(source)
    else:
        with source.open("rb") as file:
            # Messages hold the name.
            name, content = str(source), hashlib.file_digest(file, "sha256")
    # Two builds of the compiler may call themselves one version, so its file stands for it.
    status = compiler().stat()
    parts = name, content.hexdigest(), flags, status.st_size, status.st_mtime_ns, _cpu()
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


@contextmanager
def _locked(folder: Path, kind: int) -> Iterator[None]:
    with (folder / "mlirc.lock").open("a+") as file:
        fcntl.flock(file, kind)
        try:
            yield
        finally:
            # Closing is not enough, if another thread has forked since.
            fcntl.flock(file, fcntl.LOCK_UN)


@contextmanager
def built_library(source: Path | bytes, flags: list[str]) -> Iterator[Path]:
    """The library, which no process removes before the block ends."""
    folder = _folder()
    stamp = _stamp(source) if isinstance(source, Path) else None
    library = folder / f"{_key(source, flags)}.so"
    is_cached = not any(flag.startswith(_UNCACHED_FLAGS) for flag in flags)
    with _locked(folder, fcntl.LOCK_SH):
        if is_cached and library.exists():
            os.utime(library)
            yield library
            return
    with tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=folder) as scratch:
        fresh = Path(scratch, library.name)
        build(source, flags, fresh)
        yield fresh
        if is_cached and (isinstance(source, bytes) or stamp == _stamp(source)):
            with fresh.open("rb") as file:
                os.fsync(file.fileno())
            with _locked(folder, fcntl.LOCK_EX):
                fresh.replace(library)
                _evict(folder)


def _evict(folder: Path) -> None:
    """The libraries that were used longest ago go. A process that has loaded one keeps it."""
    room = float(os.environ.get("MLIRC_CACHE_MB") or _DEFAULT_MEGABYTES) * (1 << 20)
    libraries = [(path.stat(), path) for path in folder.iterdir() if _LIBRARY.fullmatch(path.name)]
    for status, path in sorted(libraries, key=lambda entry: -entry[0].st_mtime_ns):
        if status.st_size <= room:
            room -= status.st_size
        else:
            path.unlink()
    for scratch in folder.glob(f"{_SCRATCH}*"):
        try:
            if scratch.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                shutil.rmtree(scratch)
        except FileNotFoundError:
            continue
