"""`mlirc.jit`: a JAX function, exported as StableHLO and compiled once for each kind of arguments."""

import functools
import inspect
import os
import threading
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .compiler import Emit, compile, save
from .elements import BFLOAT16_BITS
from .function import Function


@dataclass(frozen=True)
class _Call:
    """The arguments of one call. The static ones are part of the program."""

    leaves: list[Any]
    tree: Any
    static: tuple[tuple[int | str, type, Any], ...]

    def arguments(self, leaves: Iterable[Any]) -> tuple[list[Any], dict[str, Any]]:
        positional, named = self.tree.unflatten(leaves)
        for place, _, value in self.static:
            (positional if isinstance(place, int) else named)[place] = value
        return positional, named


@dataclass(frozen=True)
class _Export:
    bytecode: bytes
    # The leaves that the program reads, which are its arguments.
    used: tuple[int, ...]
    result_tree: Any
    result_types: list[Any]


def _is_key(dtype: Any) -> bool:
    import jax

    return not isinstance(dtype, np.dtype) and jax.dtypes.issubdtype(dtype, jax.dtypes.prng_key)


def _is_tracing() -> bool:
    """The arguments do not tell, since a function may close over the traced values."""
    from jax.extend.core import get_opaque_trace_state, take_current_trace

    current = get_opaque_trace_state()
    with take_current_trace():
        return bool(current != get_opaque_trace_state())


def _as_tuple(items: Any) -> tuple[Any, ...]:
    return (items,) if isinstance(items, int | str) else tuple(items)


class Jitted:
    """What `jit` returns."""

    def __init__(
        self, function: Callable[..., Any], static: tuple[Any, ...], donated: tuple[int, ...], flags: dict[str, Any]
    ) -> None:
        functools.update_wrapper(self, function, updated=())
        self._function, self._donated, self._flags = function, donated, flags
        self._static = set(static)
        if static:
            # An argument is static however it is passed.
            for at, own in enumerate(inspect.signature(function).parameters.values()):
                if own.kind is own.POSITIONAL_OR_KEYWORD and {at, own.name} & self._static:
                    self._static |= {at, own.name}
        self._compiled: dict[Hashable, tuple[Function, _Export]] = {}
        self._lock = threading.RLock()

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self if instance is None else functools.partial(self, instance)

    def __call__(self, *positional: Any, **named: Any) -> Any:
        import jax

        call = self._flatten(positional, named)
        if _is_tracing():
            # Under `jax.grad`, `jax.vmap` or another `jit`, it is part of that program.
            flat_function, trees = self._on_leaves(call)
            results = jax.jit(flat_function)(*call.leaves)
            return trees[-1].unflatten(results)
        types = tuple(map(jax.typeof, call.leaves))
        key = call.tree, call.static, types, tuple(jax.config.values.values())
        with self._lock:
            if key not in self._compiled:
                export = self._export(call, donated=())
                self._compiled[key] = compile(export.bytecode, **self._flags).main, export
        function, export = self._compiled[key]
        arrays = function._call([self._as_array(call.leaves[at], types[at].dtype) for at in export.used])
        return export.result_tree.unflatten(map(self._from_array, arrays, export.result_types))

    def save(self, path: str | os.PathLike[str], *examples: Any, emit: Emit | None = None, **flags: Any) -> None:
        """As `Module.save`, for arguments like `examples`. `main` takes their leaves, and gives those of the result."""
        export = self._export(self._flatten(examples, {}), self._donated)
        save(export.bytecode, path, emit, {**self._flags, **flags})

    def _flatten(self, positional: tuple[Any, ...], named: dict[str, Any]) -> _Call:
        import jax

        dynamic: Any = list(positional), dict(named)
        static: list[Any] = []
        for at, value in [*enumerate(positional), *sorted(named.items())] if self._static else []:
            if at in self._static or (isinstance(at, int) and at - len(positional) in self._static):
                static.append((at, type(value), value))
                dynamic[isinstance(at, str)][at] = None
        leaves, tree = jax.tree.flatten(dynamic)
        return _Call(leaves, tree, tuple(static))

    def _on_leaves(self, call: _Call) -> tuple[Callable[..., list[Any]], list[Any]]:
        """The function from leaves to leaves, and a list that gets the result's tree when that is traced."""
        import jax

        trees = []

        def flat_function(*leaves: Any) -> list[Any]:
            positional, named = call.arguments(leaves)
            results, tree = jax.tree.flatten(self._function(*positional, **named))
            trees.append(tree)
            return results

        return flat_function, trees

    def _export(self, call: _Call, donated: tuple[int, ...]) -> _Export:
        import jax

        flat_function, trees = self._on_leaves(call)
        numbers = call.tree.unflatten(range(len(call.leaves)))[0]
        donated_leaves = jax.tree.leaves([numbers[at] for at in donated])
        jitted = jax.jit(flat_function, keep_unused=True, donate_argnums=donated_leaves)
        exported = jax.export.export(jitted, platforms=["cpu"])(*call.leaves)
        return _Export(
            exported.mlir_module_serialized, exported.module_kept_var_idx, trees[-1], list(exported.out_avals)
        )

    @staticmethod
    def _as_array(leaf: Any, dtype: Any) -> Any:
        import jax

        return np.asarray(jax.random.key_data(leaf)) if _is_key(dtype) else np.asarray(leaf, dtype)

    @staticmethod
    def _from_array(array: Any, result_type: Any) -> Any:
        import jax

        if _is_key(result_type.dtype):
            return jax.random.wrap_key_data(array, dtype=result_type.dtype)
        if result_type.dtype == jax.dtypes.float0:
            return np.zeros(array.shape, result_type.dtype)
        result = jax.device_put(array.view(result_type.dtype) if array.dtype == BFLOAT16_BITS else array)
        if not result_type.weak_type:
            return result
        # A weak type yields to that of the other operand. No function of JAX's makes an array weak.
        return jax.lax.convert_element_type_p.bind(result, new_dtype=result.dtype, weak_type=True, sharding=None)


def jit(
    function: Callable[..., Any] | None = None,
    *,
    static_argnums: int | Iterable[int] = (),
    static_argnames: str | Iterable[str] = (),
    donate_argnums: int | Iterable[int] = (),
    **flags: Any,
) -> Any:
    """As `jax.jit`, with pytrees in and out. `flags` are those of `compile`.

    Only a saved function overwrites its donated arguments, since JAX's own arrays are read-only.
    """
    static, donated = _as_tuple(static_argnums) + _as_tuple(static_argnames), _as_tuple(donate_argnums)
    wrap = functools.partial(Jitted, static=static, donated=donated, flags=flags)
    return wrap if function is None else wrap(function)
