#!/usr/bin/env python3
"""Follows the figure-eight orbit of three equal bodies for one period, with `mlirc.jit` in place of `jax.jit`.

Needs `pip install 'mlirc[jax]'`.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp

import mlirc

PERIOD = 6.3259


class Bodies(NamedTuple):
    places: jax.Array
    speeds: jax.Array


def pull(places: jax.Array) -> jax.Array:
    gaps = places[None] - places[:, None]
    # A body is at no distance from itself.
    squares = (gaps**2).sum(-1) + jnp.eye(len(places))
    return (gaps * squares[..., None] ** -1.5).sum(1)


@mlirc.jit
def simulate(bodies: Bodies, time: float, steps: int) -> Bodies:
    step = time / steps

    def leapfrog(_: int, bodies: Bodies) -> Bodies:
        halfway = bodies.places + step / 2 * bodies.speeds
        speeds = bodies.speeds + step * pull(halfway)
        return Bodies(halfway + step / 2 * speeds, speeds)

    return jax.lax.fori_loop(0, steps, leapfrog, bodies)


def main() -> None:
    # The starting values are those that Simó computed for Chenciner and Montgomery (2000).
    place, speed = jnp.array([0.97000436, -0.24308753]), jnp.array([-0.93240737, -0.86473146])
    start = Bodies(jnp.stack([place, -place, 0 * place]), jnp.stack([-speed / 2, -speed / 2, speed]))
    for share in 0.5, 1.0:
        end = simulate(start, share * PERIOD, 2000)
        print(f"after {share} periods, {jnp.abs(end.places - start.places).max():.2f} from the start")


if __name__ == "__main__":
    main()
