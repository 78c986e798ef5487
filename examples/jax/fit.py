#!/usr/bin/env python3
"""Exports a JAX function that fits a decay curve to any number of samples.

    fit.py FILE

Needs `pip install jax`.
"""

import argparse
from pathlib import Path

import jax
import jax.numpy as jnp
from jax import Array


def fit(times: Array, values: Array) -> tuple[Array, Array]:
    """The height and the rate of `height * exp(-rate * t)`, by Gauss-Newton steps, and the errors that remain."""

    def errors(guess: Array) -> Array:
        return guess[0] * jnp.exp(-guess[1] * times) - values

    def step(_: int, guess: Array) -> Array:
        slopes = jax.jacfwd(errors)(guess)
        return guess - jnp.linalg.solve(slopes.T @ slopes, slopes.T @ errors(guess))

    best = jax.lax.fori_loop(0, 20, step, jnp.array([values[0], 0.1]))
    return best, errors(best)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path)
    # Locations then name this file without its folder.
    jax.config.update("jax_hlo_source_file_canonicalization_regex", ".*/")

    samples = jax.ShapeDtypeStruct(jax.export.symbolic_shape("n"), jnp.float32)
    exported = jax.export.export(jax.jit(fit, keep_unused=True), platforms=["cpu"])(samples, samples)
    parser.parse_args().file.write_bytes(exported.mlir_module_serialized)


if __name__ == "__main__":
    main()
