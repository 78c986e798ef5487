#!/usr/bin/env python3
"""Writes the files beside it, which tests/tools/jax.rs runs. Needs `pip install jax==0.10.2 flatbuffers`."""

from collections.abc import Callable
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jaxlib.mlir.dialects import stablehlo

HERE = Path(__file__).parent
INPUT = (np.arange(24, dtype=np.float32).reshape(4, 6) * 7) % 11 - 5


def joined(*parts: Array) -> Array:
    return jnp.concatenate([part.ravel().astype(jnp.float32) for part in parts])


def classic(x: Array) -> Array:
    """Ops that the first version of VHLO has. Every result is a whole number."""
    rows = jnp.array([3, 0, 3])
    image = lax.conv_general_dilated(x[None, None], x[None, None, :2, :3], (1, 2), ((1, 0), (2, 1)), (2, 1), (1, 2))
    return joined(
        image,
        x @ x.T,
        x[rows, 1:4],
        x.at[rows].add(x[:3]),
        jnp.where(np.array([True, False, True, False]), x[:, 0], x[:, 1]),
        lax.sort(x, dimension=0),
        lax.pad(x, 9.0, ((1, -1, 1), (0, 2, 0))),
        lax.reduce_window(x, -np.inf, lax.max, (2, 3), (1, 2), "SAME"),
        lax.scan(lambda total, row: (total + row, total), x[0], x)[1],
        x.argmax(1),
    )


def recent(x: Array) -> Array:
    """Ops and attributes that came later, and what differs from platform to platform."""
    mesh = jax.make_mesh((1,), ("data",), axis_types=(jax.sharding.AxisType.Auto,))
    x = lax.with_sharding_constraint(x, jax.NamedSharding(mesh, jax.P("data")))
    places = jnp.abs(x[:, :2]).astype(jnp.uint8)
    return joined(
        jax.vmap(lambda row, at: row[at])(x, places),
        jax.vmap(lambda row, at: row.at[at].add(1))(x, places),
        jnp.dot(x, x.T, precision=lax.DotAlgorithmPreset.F32_F32_F32),
        jnp.where(np.array([True, False, False, False]), x[:, 0], x[:, 1]),
        lax.sqrt(x * 0 + 16, accuracy=lax.AccuracyMode.HIGHEST),
        jnp.linalg.cholesky(jnp.diag(jnp.array([4.0, 16.0])) + 0 * x[:2, :2]),
    )


def varying(x: Array) -> Array:
    """Custom calls whose results have symbolic sizes."""
    counts = jnp.abs(x).astype(jnp.uint32)
    squares = jnp.eye(x.shape[1]) * (1 << 2 * counts[:, None]).astype(jnp.float32)
    state = counts[0, :4]
    return joined(
        jnp.linalg.cholesky(squares),
        jnp.linalg.solve(squares, x[..., None]),
        jnp.linalg.svd(squares, compute_uv=False),
        jnp.cumsum(counts, 0),
        jnp.cumsum(x.astype(jnp.bfloat16), 1),
        *(
            part % 1000
            for algorithm in (lax.RandomAlgorithm.RNG_THREE_FRY, lax.RandomAlgorithm.RNG_PHILOX)
            for shape in ((3, x.shape[0]), (3, x.shape[1] - 1))
            for part in lax.rng_bit_generator(state, shape, jnp.uint32, algorithm)
        ),
    )


def by_platform(x: Array) -> Array:
    return lax.platform_dependent(x, cpu=lambda y: y + 1, default=lambda y: y - 1)


def nested(x: Array) -> Array:
    """The inner export lists the platforms in another order than the outer."""
    inner = jax.export.export(jax.jit(lambda y: by_platform(y) + jnp.linalg.eigh(jnp.eye(6))[0]), platforms=["tpu", "cpu"])
    result: Array = inner(jax.ShapeDtypeStruct(x.shape, x.dtype)).call(x)
    return result


def export(function: Callable[[Array], Array], *platforms: str, shape: str = "4, 6") -> jax.export.Exported:
    np.save(HERE / f"{function.__name__}.npy", jax.jit(function)(INPUT))
    sizes = jax.export.symbolic_shape(shape, constraints=["m >= 4"] if "m" in shape else [])
    return jax.export.export(jax.jit(function), platforms=platforms)(jax.ShapeDtypeStruct(sizes, INPUT.dtype))


def main() -> None:
    jax.config.update("jax_traceback_in_locations_limit", 0)
    np.save(HERE / "input.npy", INPUT)
    text = export(classic, "cpu").mlir_module()
    for version in ("0.9.0", "1.0.0", "1.17.0"):
        (HERE / f"classic-{version}.mlirbc").write_bytes(stablehlo.serialize_portable_artifact_str(text, version))
    with (HERE / "classic-plain.mlirbc").open("wb") as file:
        jax.jit(classic).lower(INPUT).compiler_ir().operation.write_bytecode(file)

    exported = export(recent, "cuda", "cpu", "tpu")
    (HERE / "recent.mlir").write_text(exported.mlir_module())
    (HERE / "recent.mlirbc").write_bytes(exported.mlir_module_serialized)

    (HERE / "varying.mlirbc").write_bytes(export(varying, "cpu", shape="n, m").mlir_module_serialized)

    exported = export(by_platform, "tpu", "cpu")
    (HERE / "by_platform.mlirbc").write_bytes(exported.mlir_module_serialized)
    (HERE / "by_platform.exported").write_bytes(exported.serialize())
    (HERE / "nested.mlirbc").write_bytes(export(nested, "cpu", "tpu").mlir_module_serialized)
    (HERE / "nested-on-cpu.mlirbc").write_bytes(export(nested, "cpu").mlir_module_serialized)


if __name__ == "__main__":
    main()
