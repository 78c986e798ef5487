"""Compiles MLIR, PyTorch models and JAX functions to native code, and calls it on NumPy arrays."""

from collections.abc import Callable
from typing import Any

from .compiler import Module, compile
from .errors import CompileError, Error
from .function import Function
from .jax_jit import Jitted, jit
from .library import Library, load

__all__ = ["CompileError", "Error", "Function", "Jitted", "Library", "Module", "compile", "from_torch", "jit", "load"]


def from_torch(model: Callable[..., Any], *examples: Any, dynamic_shapes: Any = None, **flags: Any) -> Module:
    """Compiles a PyTorch module, with its weights as they are now, for arguments like `examples`.

    `dynamic_shapes` is that of `torch.export.export`, and `flags` are those of `compile`.
    """
    # Importing PyTorch takes seconds.
    from .torch_export import export

    return compile(export(model, examples, dynamic_shapes), **flags)
