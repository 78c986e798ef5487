"""One argument or result of a compiled function, and which Python values fit it."""

from typing import Any

import numpy as np

from .dlpack import from_dlpack
from .elements import (
    BFLOAT16_BITS,
    Array,
    clear_stray_bits,
    element,
    has_stray_bits,
    is_bfloat16,
    round_to_bfloat16,
    round_to_odd_float32,
)

# For each type of Python's, the kinds of dtype that it may become. `V` is a float of ml_dtypes', or bfloat16.
_NUMBER_KINDS = {bool: "b", int: "iufcV", float: "fcV", complex: "c"}


class Parameter:
    def __init__(self, label: str, description: dict[str, Any], index_bits: int) -> None:
        self.label = label
        self.kind: str = description["kind"]
        self.element = element(description["element"], index_bits)
        # `None` is a dynamic size.
        self.shape: tuple[Any, ...] = tuple(description["shape"])
        self.dynamic = [dim for dim, size in enumerate(self.shape) if size is None]
        self.is_donated: bool = description.get("donated", False)
        self.updated_by: int | None = description.get("updated_by")
        self.index_limit = 1 << (index_bits - 1)

    def accept(self, value: Any) -> Array:
        """A dense array with the value's elements: its own memory, if that will do."""
        given = value if type(value) is np.ndarray else self._as_array(value)
        array = given if given.dtype in self.element.accepted else self._convert(given)
        if array.shape != self.shape:
            self._check_shape(array)
        flags = array.flags
        is_dense = flags.c_contiguous and flags.aligned
        clean_bytes = self.element.clean_bytes
        needs_cleaning = clean_bytes and has_stray_bits(array, clean_bytes)
        if self.kind == "memref":
            is_own = given.dtype.itemsize == array.dtype.itemsize and not np.isscalar(value)
            if not (is_dense and flags.writeable and is_own):
                raise ValueError(
                    f"{self.label} is a memref, which is used in place: it needs a writable, C-contiguous array of "
                    f"{self.element.name}"
                )
        elif not is_dense or needs_cleaning or (self.is_donated and not flags.writeable):
            array = array.copy(order="C")
        if clean_bytes and needs_cleaning:
            clear_stray_bits(array, clean_bytes)
        return array

    def _as_array(self, value: Any) -> Array:
        if isinstance(value, np.ma.MaskedArray):
            raise TypeError(f"{self.label} is a masked array; fill it first")
        if isinstance(value, np.ndarray | np.generic):
            return np.asarray(value)
        if type(value) in _NUMBER_KINDS:
            return self._from_number(value)
        if not hasattr(value, "__dlpack__"):
            raise TypeError(f"{self.label} must be an array or a number, not {type(value).__name__}")
        try:
            return from_dlpack(value)
        except (BufferError, RuntimeError) as error:
            raise TypeError(f"{self.label} cannot be read as an array: {error}") from error

    def _from_number(self, value: complex) -> Array:
        dtype = np.dtype(np.float32) if self.element.dtype == BFLOAT16_BITS else self.element.dtype
        is_narrow_integer = dtype.kind == "V" and "int" in dtype.name
        if dtype.kind not in _NUMBER_KINDS[type(value)] or is_narrow_integer:
            raise TypeError(f"{self.label} must be of type {self._dtype_name()}, not {type(value).__name__}")
        for candidate in (dtype, *self.element.accepted):
            try:
                if self.element.dtype == BFLOAT16_BITS:
                    return round_to_odd_float32(value.real)
                return np.array(value, candidate)
            except OverflowError:
                continue
        raise ValueError(f"{self.label} is {value}, which does not fit {self.element.name}")

    def _convert(self, array: Array) -> Array:
        if self.element.dtype == BFLOAT16_BITS and is_bfloat16(array.dtype):
            return array.view(BFLOAT16_BITS)
        if self.element.dtype == BFLOAT16_BITS and array.dtype == np.float32:
            return round_to_bfloat16(array)
        found = "bfloat16" if array.dtype == BFLOAT16_BITS else array.dtype
        raise TypeError(f"{self.label} must have the dtype {self._dtype_name()}, not {found}")

    def _dtype_name(self) -> str:
        return "bfloat16 or float32" if self.element.dtype == BFLOAT16_BITS else self.element.dtype.name

    def _check_shape(self, array: Array) -> None:
        fits = array.ndim == len(self.shape) and all(
            wanted is None or wanted == size for wanted, size in zip(self.shape, array.shape, strict=True)
        )
        if not fits:
            wanted = str(self.shape).replace("None", "?")
            raise ValueError(f"{self.label} must have the shape {wanted}, not {array.shape}")
        if max(array.size, *array.shape) >= self.index_limit:
            raise ValueError(f"{self.label} has more elements than the module's index can count")
