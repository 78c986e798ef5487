"""Calls the library that `make libembedding.so` builds, with numpy arrays."""

import ctypes
from pathlib import Path

import numpy as np


class Error(ctypes.Structure):
    _fields_ = (("code", ctypes.c_int32), ("message", ctypes.c_char_p))


library = ctypes.CDLL(str(Path(__file__).resolve().with_name("libembedding.so")))
library.mean_try.argtypes = (
    np.ctypeslib.ndpointer(np.int32, shape=(3,), flags="C"),
    np.ctypeslib.ndpointer(np.float32, shape=(2,), flags="C"),
    ctypes.POINTER(Error),
)


def show(tokens: list[int]) -> None:
    mean, error = np.empty(2, np.float32), Error()
    if library.mean_try(np.array(tokens, np.int32), mean, error) == 0:
        print("mean:", *mean)
    else:
        print("refused:", error.message.decode().rpartition(": ")[2])


show([0, 1, 3])
show([0, 1, 99])
