"""Gives a graph's results back the memory that they share with its inputs, or with one another.

A compiled function returns each result dense and apart. But a later write must be seen through every view, and
AOTAutograd reads the strides of a result to find it in an input.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import torch
from torch._subclasses.fake_tensor import FakeTensorMode


def _memory(tensor: torch.Tensor) -> int:
    return tensor.untyped_storage()._cdata


def _returns_views(graph: Any) -> bool:
    def memories(nodes: Iterable[Any]) -> list[int]:
        traced = (node.meta.get("val") for node in nodes if isinstance(node, torch.fx.Node))
        return [_memory(own) for own in traced if isinstance(own, torch.Tensor)]

    given = memories(graph.graph.find_nodes(op="placeholder"))
    returned = memories(graph.graph.find_nodes(op="output")[0].args[0])
    return len(set(returned) - set(given)) < len(returned)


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
        if not _returns_views(graph):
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
            if own.numel() and (_memory(own) in owners or sharers[_memory(own)] > 1):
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
