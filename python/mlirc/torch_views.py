"""Gives a graph's results back their strides, and the memory that they share with its inputs or with one another.

A compiled function returns each result dense and apart. But a later write must be seen through every view,
strides decide whether `contiguous` and `reshape` copy, and AOTAutograd reads them to find a result in an input.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import torch
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.fx.experimental.symbolic_shapes import statically_known_true


def _memory(tensor: torch.Tensor) -> int:
    return tensor.untyped_storage()._cdata


def _is_surely_dense(tensor: torch.Tensor) -> bool:
    """`is_contiguous` would add a guard on symbolic sizes."""
    strides = enumerate(tensor.stride())
    return all(statically_known_true(stride == math.prod(tensor.shape[dim + 1 :])) for dim, stride in strides)


def _returns_dense_and_apart(graph: Any) -> bool:
    def tensors(nodes: Iterable[Any]) -> list[torch.Tensor]:
        traced = (node.meta.get("val") for node in nodes if isinstance(node, torch.fx.Node))
        return [own for own in traced if isinstance(own, torch.Tensor)]

    given = tensors(graph.graph.find_nodes(op="placeholder"))
    returned = tensors(graph.graph.find_nodes(op="output")[0].args[0])
    fresh = set(map(_memory, returned)) - set(map(_memory, given))
    return len(fresh) == len(returned) and all(map(_is_surely_dense, returned))


def _laid_out_like(value: Any) -> Any:
    if not isinstance(value, torch.Tensor):
        return value
    return torch.empty_strided(value.shape, value.stride(), dtype=value.dtype)


def _view(memory: Any, first_byte: int, layout: torch.Tensor) -> torch.Tensor:
    offset = first_byte // layout.element_size() + layout.storage_offset()
    return torch.empty(0, dtype=layout.dtype).set_(memory, offset, layout.shape, layout.stride())


class Views:
    """For inputs with the sizes and strides of `inputs`."""

    def __init__(self, graph: torch.nn.Module, inputs: Sequence[Any]) -> None:
        # By the position of a result: a tensor without data that lies as it should, and the input that it lies in.
        self.layouts: dict[int, tuple[torch.Tensor, int | None]] = {}
        if _returns_dense_and_apart(graph):
            return
        with torch.no_grad(), FakeTensorMode(allow_non_fake_inputs=True):
            given = [_laid_out_like(own) for own in inputs]
            returned = graph(*given)
        owners = {_memory(own): at for at, own in enumerate(given) if isinstance(own, torch.Tensor)}
        tensors = {at: own for at, own in enumerate(returned) if isinstance(own, torch.Tensor)}
        # The elements of these are not the numbers in their memory.
        plain = {at: own for at, own in tensors.items() if not own.is_conj() and not own.is_neg()}
        sharers = Counter(map(_memory, plain.values()))
        for at, own in plain.items():
            if own.numel() and (_memory(own) in owners or sharers[_memory(own)] > 1 or not own.is_contiguous()):
                self.layouts[at] = own, owners.get(_memory(own))

    def restore(self, inputs: Sequence[Any], results: list[Any]) -> list[Any]:
        made: dict[int, Any] = {}
        for at, (layout, owner) in self.layouts.items():
            if owner is not None:
                base = inputs[owner]
                results[at] = _view(base.untyped_storage(), base.storage_offset() * base.element_size(), layout)
                continue
            if _memory(layout) not in made:
                made[_memory(layout)] = torch.UntypedStorage(layout.untyped_storage().nbytes())
            view = _view(made[_memory(layout)], 0, layout)
            # PyTorch refuses to write one element several times.
            once = tuple(slice(None if stride else 1) for stride in view.stride())
            view[once].copy_(results[at][once])
            results[at] = view
        return results
