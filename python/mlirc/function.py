"""Calls a compiled function through its `NAME_try`."""

import ctypes
from collections.abc import Sequence
from typing import Any

import numpy as np

from .elements import BFLOAT16_BITS, Array, widen_bfloat16
from .errors import Error
from .signature import Parameter

# The limit of ctypes.
_MOST_PARAMETERS = 1024

_libc = ctypes.CDLL(None)
_free = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(("free", _libc))
_flush = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(("fflush", _libc))
_pending_bytes = ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.c_void_p)(("__fpending", _libc))
_stdout = ctypes.c_void_p.in_dll(_libc, "stdout")


class _Failure(ctypes.Structure):
    _fields_ = (("code", ctypes.c_int32), ("message", ctypes.c_char_p))


class _Block:
    """Memory that the function allocated for a result. It is the `base` of the array, and goes with that."""

    def __init__(self, address: int, shape: tuple[int, ...], size: int) -> None:
        self.address = address
        self.__array_interface__ = {"data": (address, False), "shape": shape, "typestr": f"|V{size}", "version": 3}

    def __del__(self, free: Any = _free) -> None:
        free(self.address)


def _address(array: Array) -> int:
    return array.ctypes.data


def _overlapping(arrays: list[Array]) -> set[int]:
    """The positions of the dense arrays that share memory with another."""
    found: set[int] = set()
    reach, furthest = 0, 0
    for start, size, at in sorted((_address(own), own.nbytes, at) for at, own in enumerate(arrays) if own.size):
        if start < reach:
            found |= {furthest, at}
        if start + size > reach:
            reach, furthest = start + size, at
    return found


def _by_value(parameter: Parameter) -> Any:
    """The C type of a scalar, or `None` for what is passed through a pointer."""
    dtype = np.dtype(bool) if parameter.element.name in ("si1", "ui1") else parameter.element.dtype
    is_plain = dtype.kind in "biu" or dtype in (np.float32, np.float64)
    return np.ctypeslib.as_ctypes_type(dtype) if parameter.kind == "scalar" and is_plain else None


def _pair_donations(arguments: list[Parameter], results: list[Parameter]) -> list[int | None]:
    """For each result, the donated argument that it is computed in. Any choice gives right results."""
    donors: list[int | None] = [None] * len(results)
    donated = [at for at, argument in enumerate(arguments) if argument.is_donated and not argument.dynamic]
    for at in sorted(donated, key=lambda at: arguments[at].updated_by is None):
        argument = arguments[at]
        wanted = ("tensor", argument.shape, argument.element)
        fitting = [
            number
            for number, result in enumerate(results)
            if donors[number] is None and (result.kind, result.shape, result.element) == wanted
        ]
        if fitting:
            donors[argument.updated_by if argument.updated_by in fitting else fitting[0]] = at
    return donors


class Function:
    """A compiled function. Several threads may call it at once."""

    def __init__(self, library: ctypes.CDLL, description: dict[str, Any]) -> None:
        self.name: str = description["name"]
        self.type: str = description["type"]
        if description["symbol"] is None:
            raise TypeError(f"{self!r} cannot be called from Python: it has no entry {self.name}_try")
        bits = description["index_bits"]
        self._arguments, self._results = (
            [Parameter(f"{word} {at} of {self.name}", own, bits) for at, own in enumerate(description[f"{word}s"])]
            for word in ("argument", "result")
        )
        self._index = np.ctypeslib.as_ctypes_type(np.dtype(f"int{bits}"))
        self._scalar_types = [_by_value(argument) for argument in self._arguments]
        self._donors = _pair_donations(self._arguments, self._results)
        self._has_donors = any(donor is not None for donor in self._donors)
        types: list[Any] = []
        for argument, scalar_type in zip(self._arguments, self._scalar_types, strict=True):
            types += [scalar_type or ctypes.c_void_p] + [self._index] * len(argument.dynamic)
        types += [ctypes.c_void_p] * (sum(2 if result.dynamic else 1 for result in self._results) + 1)
        if len(types) > _MOST_PARAMETERS:
            raise TypeError(f"{self.name} has {len(types)} arguments, sizes and results; the limit is 1024")
        self._entry = ctypes.CFUNCTYPE(ctypes.c_int32, *types)((description["symbol"], library))

    def __repr__(self) -> str:
        return f"<mlirc function @{self.name} : {self.type}>"

    def __call__(self, *values: Any) -> Any:
        """Returns one array, a tuple of several, or `None`. A scalar is a NumPy scalar."""
        results: list[Any] = self._call(values)
        for at, result in enumerate(self._results):
            if result.element.name == "bf16":
                results[at] = self._bfloat16_result(results[at], at, values)
            if result.kind == "scalar":
                results[at] = results[at][()]
        return results[0] if len(results) == 1 else tuple(results) or None

    def _bfloat16_result(self, bits: Array, at: int, values: Sequence[Any]) -> Array:
        """float32, but a donated array of ml_dtypes' type comes back as that, to be given to the next call."""
        donor = self._donors[at]
        given = None if donor is None else values[donor]
        if isinstance(given, np.ndarray) and given.dtype.itemsize == BFLOAT16_BITS.itemsize:
            return bits.view(given.dtype)
        return widen_bfloat16(bits)

    def _call(self, values: Sequence[Any]) -> list[Any]:
        """Every result is an array, and those of bf16 are bits."""
        if len(values) != len(self._arguments):
            raise TypeError(f"{self.name} takes {len(self._arguments)} arguments, but {len(values)} were given")
        arrays = [argument.accept(value) for argument, value in zip(self._arguments, values)]
        words: list[Any] = []
        for argument, scalar_type, array in zip(self._arguments, self._scalar_types, arrays):
            words.append(array.item() if scalar_type else _address(array))
            for dim in argument.dynamic:
                words.append(array.shape[dim])
        # Computed there, a result could overwrite another, or an argument that was not donated.
        shared = _overlapping(arrays) if self._has_donors else ()
        results: list[Any] = []
        for result, donor in zip(self._results, self._donors):
            if result.dynamic:
                room: Any = (ctypes.c_void_p(), (self._index * len(result.shape))())
                words += map(ctypes.addressof, room)
            else:
                dtype = result.element.dtype
                room = np.empty(result.shape, dtype) if donor is None or donor in shared else arrays[donor].view(dtype)
                words.append(_address(room))
            results.append(room)
        failure = _Failure()
        status = self._entry(*words, ctypes.addressof(failure))
        if _pending_bytes(_stdout):
            _flush(_stdout)
        if status:
            raise Error(failure.message.decode(errors="replace"), failure.code)
        for at, result in enumerate(self._results):
            if result.dynamic:
                address, sizes = results[at]
                block = _Block(address.value, tuple(sizes), result.element.dtype.itemsize)
                results[at] = np.asarray(block).view(result.element.dtype)
        return results
