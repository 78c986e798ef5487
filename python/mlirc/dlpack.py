"""Other libraries' tensors as NumPy arrays, with no copy."""

import ctypes
from typing import Any

import numpy as np

from .elements import BFLOAT16_BITS, Array

_UNSIGNED, _BFLOAT = 1, 4
# Where the code of the element type lies in each kind of capsule: in a DLTensor, which the second has after a header.
_POINTER = ctypes.sizeof(ctypes.c_void_p)
_CODE_OFFSETS = {b"dltensor": _POINTER + 12, b"dltensor_versioned": 16 + 3 * _POINTER + 12}

_capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
_capsule_address = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class _Relabelled:
    """Offers a tensor of bfloat16 as one of uint16, since NumPy would refuse it."""

    def __init__(self, tensor: Any) -> None:
        self.tensor = tensor
        self.is_bfloat16 = False

    def __dlpack__(self, **options: Any) -> Any:
        capsule = self.tensor.__dlpack__(**options)
        name = _capsule_name(capsule)
        code = ctypes.c_uint8.from_address(_capsule_address(capsule, name) + _CODE_OFFSETS[name])
        self.is_bfloat16 = code.value == _BFLOAT
        if self.is_bfloat16:
            code.value = _UNSIGNED
        return capsule


def from_dlpack(tensor: Any) -> Array:
    if hasattr(tensor, "resolve_neg"):
        # PyTorch exports no tensor that has a gradient, and may keep a sign apart from the memory.
        tensor = tensor.detach().resolve_conj().resolve_neg()
    source: Any = _Relabelled(tensor)
    array = np.from_dlpack(source)
    return array.view(BFLOAT16_BITS) if source.is_bfloat16 else array
