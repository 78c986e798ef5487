"""A PyTorch module as MLIR bytecode, through torch-mlir."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch_mlir import fx

from .errors import CompileError


@contextmanager
def _all_buffers_persistent(model: Any) -> Iterator[None]:
    """torch-mlir finds only the buffers that are in the state dict."""
    saved = [(part, part._non_persistent_buffers_set) for part in model.modules()]
    for part, _ in saved:
        part._non_persistent_buffers_set = set()
    try:
        yield
    finally:
        for part, names in saved:
            part._non_persistent_buffers_set = names


def export(model: Callable[..., Any], examples: Sequence[Any], dynamic_shapes: Any = None) -> bytes:
    if not isinstance(model, torch.nn.Module):
        raise TypeError(f"expected a torch.nn.Module, not {type(model).__name__}")
    try:
        with torch.no_grad(), _all_buffers_persistent(model):
            module = fx.export_and_import(
                model, *examples, output_type="linalg-on-tensors", dynamic_shapes=dynamic_shapes
            )
    except Exception as error:
        raise CompileError(f"torch-mlir cannot export this model: {error}") from error
    bytecode = io.BytesIO()
    module.operation.write_bytecode(bytecode)
    return bytecode.getvalue()
