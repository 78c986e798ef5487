"""The `torch.compile` backend, for inference.

AOTAutograd takes mutations and aliases out of each graph. What is left is compiled once for each set of sizes, with the
weights as constants, which can then be folded and packed. A weight that changes becomes an argument.
"""

import threading
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from torch._dynamo.backends.common import aot_autograd

from .compiler import compile
from .elements import BFLOAT16_BITS, Array
from .errors import CompileError
from .torch_export import export
from .torch_views import Views


def _place(tensor: torch.Tensor) -> Hashable:
    return torch._C._data_address(tensor), tensor.storage_offset()


class _Frozen:
    """A copy-on-write clone of a weight. Any write to the weight, through `.data` too, moves it to other memory."""

    def __init__(self, weight: torch.Tensor) -> None:
        self.clone = torch._lazy_clone(weight.detach())
        self.place = _place(weight)

    @staticmethod
    def can_watch(weight: torch.Tensor) -> bool:
        """Memory that NumPy, a file or another process shares can change behind PyTorch's back."""
        storage = weight.untyped_storage()
        # DLPack leaves no trace but a tensor that holds the storage, besides `weight` and `storage`.
        is_held = torch._C._storage_Use_Count(storage._cdata) > 2
        return storage.resizable() and not (is_held or weight.is_shared()) and weight.numel() > 0

    def still_holds(self, weight: torch.Tensor) -> bool:
        if _place(weight) == self.place:
            return True
        # Some ops ask for the right to write, and only read.
        ours, theirs = (own.detach().reshape(-1).contiguous().view(torch.uint8) for own in (self.clone, weight))
        if not (self.can_watch(weight) and torch.equal(ours, theirs)):
            return False
        self.clone, self.place = torch._lazy_clone(weight.detach()), _place(weight)
        return True


class _Specialised(torch.nn.Module):
    """The graph with its sizes and frozen weights filled in. It gives only the results that are tensors."""

    def __init__(self, graph: torch.nn.Module, inputs: Sequence[Any], frozen: dict[int, _Frozen]) -> None:
        super().__init__()
        self.graph = graph
        self.passed = [at for at, own in enumerate(inputs) if isinstance(own, torch.Tensor) and at not in frozen]
        self.numbers = [None if isinstance(own, torch.Tensor) else own for own in inputs]
        self.names = {at: f"weight{at}" for at in frozen}
        for at, name in self.names.items():
            self.register_buffer(name, torch._lazy_clone(frozen[at].clone))
        # Filled while it is traced: the dtype of each tensor, and anything else as it is.
        self.record: Callable[[list[Any]], None] = lambda _: None

    def forward(self, *tensors: torch.Tensor) -> tuple[torch.Tensor, ...]:
        inputs = list(self.numbers)
        for at, tensor in zip(self.passed, tensors, strict=True):
            inputs[at] = tensor
        for at, name in self.names.items():
            inputs[at] = getattr(self, name)
        results = self.graph(*inputs)
        self.record([own.dtype if isinstance(own, torch.Tensor) else own for own in results])
        return tuple(own for own in results if isinstance(own, torch.Tensor))


def _to_torch(array: Array, dtype: torch.dtype) -> torch.Tensor:
    tensor = torch.from_numpy(array.view(np.int16) if array.dtype == BFLOAT16_BITS else array)
    return tensor if tensor.dtype == dtype else tensor.view(dtype)


def _reads_strides(graph: Any) -> bool:
    return any("as_strided" in str(node.target) for node in graph.graph.nodes if node.op == "call_function")


def _is_plain(value: Any) -> bool:
    return not isinstance(value, torch.Tensor) or (value.is_contiguous() and value.storage_offset() == 0)


class _Graph:
    # AOTAutograd then passes the inputs as one list.
    _boxed_call = True

    def __init__(self, graph: torch.nn.Module, weights: Sequence[int], options: dict[str, Any]) -> None:
        self.graph, self.weights, self.options = graph, weights, options
        self.frozen: dict[int, _Frozen] | None = None
        self.builds: dict[Hashable, Callable[[list[Any]], list[Any]]] = {}
        self.lock = threading.Lock()
        self.reads_strides = _reads_strides(graph)

    def __call__(self, inputs: list[Any]) -> list[Any]:
        # The compiled function sees dense copies, in which the same strides would find other elements.
        if self.reads_strides and not all(map(_is_plain, inputs)):
            raise CompileError("this graph uses as_strided, so its inputs must be dense from the start of their memory")
        with self.lock:
            frozen = self.update_frozen(inputs)
            varying = (own for at, own in enumerate(inputs) if at not in frozen)
            key = tuple((own.shape, own.stride()) if isinstance(own, torch.Tensor) else repr(own) for own in varying)
            if key not in self.builds:
                self.builds[key] = self.build(inputs, frozen)
            run = self.builds[key]
        return run(inputs)

    def update_frozen(self, inputs: list[Any]) -> dict[int, _Frozen]:
        if self.frozen is None:
            self.frozen = {at: _Frozen(inputs[at]) for at in self.weights if _Frozen.can_watch(inputs[at])}
        for at in [at for at, own in self.frozen.items() if not own.still_holds(inputs[at])]:
            del self.frozen[at]
            self.builds.clear()
        return self.frozen

    def build(self, inputs: list[Any], frozen: dict[int, _Frozen]) -> Callable[[list[Any]], list[Any]]:
        traces: list[list[Any]] = []
        model = _Specialised(self.graph, inputs, frozen)
        model.record = traces.append
        passed = model.passed
        # New tensors, so that the export cannot take two arguments for one.
        examples = [torch.empty(inputs[at].shape, dtype=inputs[at].dtype) for at in passed]
        # A new thread has none of the caller's modes, such as autocast, which the graph has already taken in.
        with ThreadPoolExecutor(1) as thread:
            bytecode = thread.submit(export, model, examples).result()
            views = thread.submit(Views, self.graph, inputs).result()
        function, results = compile(bytecode, **self.options).main, traces[-1]

        def run(inputs: list[Any]) -> list[Any]:
            arrays = iter(function._call([inputs[at] for at in passed]))
            apart = [_to_torch(next(arrays), own) if isinstance(own, torch.dtype) else own for own in results]
            return views.restore(inputs, apart)

        return run


class _NoGradient(torch.autograd.Function):
    """Without it, `backward` would quietly leave out this part of a model."""

    @staticmethod
    def forward(context: Any, count: int, *tensors: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(result.detach() for result in tensors[:count])

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> None:
        raise RuntimeError("the mlirc backend is for inference, and computes no gradients")


def backend(graph: torch.nn.Module, examples: list[Any], options: dict[str, Any] | None = None) -> Callable[..., Any]:
    """`options` are the keywords of `mlirc.compile`."""

    def compile_graph(functional: torch.nn.Module, _: list[Any]) -> _Graph:
        weights = torch._guards.TracingContext.get().fw_metadata.static_input_indices
        return _Graph(functional, weights, options or {})

    with torch.no_grad():
        compiled = aot_autograd(fw_compiler=compile_graph)(graph, examples)
    if not torch.is_grad_enabled():
        return compiled

    def run(*inputs: Any) -> list[Any]:
        with torch.no_grad():
            results = list(compiled(*inputs))
        learning = [own for own in inputs if isinstance(own, torch.Tensor) and own.requires_grad]
        tensors = [(at, own) for at, own in enumerate(results) if isinstance(own, torch.Tensor)]
        real = [at for at, own in tensors if own.is_floating_point() or own.is_complex()]
        if learning and real:
            marked = _NoGradient.apply(len(real), *(results[at] for at in real), *learning)
            for at, result in zip(real, marked, strict=True):
                results[at] = result
        return results

    return run
