"""MLIR's element types as NumPy's."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# NumPy has no bfloat16, so its bits travel under this type.
BFLOAT16_BITS = np.dtype([("bfloat16", np.uint16)])

# Up to this size, searching a copy of an array is faster than starting one of NumPy's reductions.
_FEW_BYTES = 2048

_PLAIN = {
    "i1": "bool",
    "f16": "float16",
    "f32": "float32",
    "f64": "float64",
    "complex<f32>": "complex64",
    "complex<f64>": "complex128",
}


@dataclass(frozen=True)
class Element:
    name: str
    dtype: np.dtype[Any]
    # A signless integer also takes the unsigned type of its width.
    accepted: frozenset[np.dtype[Any]]
    # For an integer that is narrower than a byte, the bytes whose other bits are zero, in order.
    clean_bytes: bytes | None


def element(name: str, index_bits: int) -> Element:
    integer = re.fullmatch(r"([su]?)i(8|16|32|64)", f"i{index_bits}" if name == "index" else name)
    if integer:
        signed, unsigned = np.dtype(f"int{integer[2]}"), np.dtype(f"uint{integer[2]}")
        dtypes = {"": [signed, unsigned], "s": [signed], "u": [unsigned]}[integer[1]]
    elif name in _PLAIN:
        dtypes = [np.dtype(_PLAIN[name])]
    elif name == "bf16":
        dtypes = [BFLOAT16_BITS]
    elif name.startswith("!llvm.ptr"):
        dtypes = [np.dtype(np.uintp)]
    else:
        dtypes = [_narrow_dtype(name)]
    narrow = re.fullmatch(r"[su]?i([1-7])", name)
    return Element(name, dtypes[0], frozenset(dtypes), bytes(range(1 << int(narrow[1]))) if narrow else None)


def _narrow_dtype(name: str) -> np.dtype[Any]:
    """For `i4`, `f8E4M3FN` and the like, which take a byte each."""
    try:
        import ml_dtypes
    except ImportError:
        raise TypeError(f"arrays of {name} need the package ml_dtypes") from None
    spelled = re.sub(r"^f(\d)", r"float\1_", re.sub(r"^s?(u?)i", r"\1int", name)).lower()
    if not hasattr(ml_dtypes, spelled):
        raise TypeError(f"neither NumPy nor ml_dtypes has a type for {name}")
    return np.dtype(getattr(ml_dtypes, spelled))


def has_stray_bits(array: Array, clean_bytes: bytes) -> bool:
    """A view of other bytes may have them. NumPy allows that, but compiled code takes them to be zero."""
    if array.size <= _FEW_BYTES:
        return bool(array.tobytes().translate(None, clean_bytes))
    return bool(array.view(np.uint8).max() > clean_bytes[-1])


def clear_stray_bits(array: Array, clean_bytes: bytes) -> None:
    """Each element keeps the value that NumPy sees in it."""
    raw = array.view(np.uint8)
    operation = np.minimum if array.dtype == np.bool_ else np.bitwise_and
    operation(raw, clean_bytes[-1], out=raw)


def is_bfloat16(dtype: np.dtype[Any]) -> bool:
    """Whether it is the type of that name in ml_dtypes, which JAX uses."""
    return dtype.type.__name__ == "bfloat16"


def round_to_odd_float32(number: float) -> Array:
    """The last bit tells whether any was lost, so that rounding again gives what rounding once would."""
    near = np.array(number, np.float32)
    if np.isfinite(near) and float(near) != number and not near.view(np.uint32) & 1:
        near[...] = np.nextafter(near, np.float32(np.inf if number > float(near) else -np.inf))
    return near


def round_to_bfloat16(array: Array) -> Array:
    """From float32, to the nearest value, and to an even one among two."""
    bits = np.ascontiguousarray(array).reshape(-1).view(np.uint32)
    rounded = np.where(np.isnan(bits.view(np.float32)), bits | 0x400000, bits + (0x7FFF + (bits >> 16 & 1)))
    return (rounded >> 16).astype(np.uint16).reshape(array.shape).view(BFLOAT16_BITS)


def widen_bfloat16(array: Array) -> Array:
    wide = np.empty(array.shape, np.float32)
    np.left_shift(array.view(np.uint16), 16, out=wide.view(np.uint32), dtype=np.uint32)
    return wide
