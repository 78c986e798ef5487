"""Calls the library that `make libembedding.so` builds, with NumPy arrays."""

from pathlib import Path

import numpy as np

import mlirc

library = mlirc.load(Path(__file__).with_name("libembedding.so"))
for tokens in [0, 1, 3], [0, 1, 99]:
    try:
        print("mean:", *library.mean(np.array(tokens, np.int32)))
    except mlirc.Error as error:
        print("refused:", str(error).rpartition(": ")[2])
