import jax
import jax.numpy as jnp
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import mlirc


def assert_same(ours, theirs):
    assert jax.tree.structure(ours) == jax.tree.structure(theirs)
    for own, their in zip(jax.tree.leaves(ours), jax.tree.leaves(theirs), strict=True):
        assert isinstance(own, jax.Array) and (own.dtype, own.shape) == (their.dtype, their.shape)
        assert_allclose(own.astype(np.float32), their.astype(np.float32), rtol=1e-5)


def test_pytrees_scalars_and_unused_arguments():
    def step(weights, unused, x, rate=0.5):
        loss, gradient = jax.value_and_grad(lambda own: jnp.tanh(x @ own["w"] + own["b"]).sum())(weights)
        return jax.tree.map(lambda own, slope: own - rate * slope, weights, gradient), {"loss": loss, "none": None}

    weights, fast = {"w": jnp.full((3, 2), 0.1), "b": np.zeros(2)}, mlirc.jit(step)
    for rows, named in (4, {}), (5, {"rate": 0.1}), (5, {"rate": 0.2}):
        values = weights, 7, np.ones((rows, 3), np.float32)
        assert_same(fast(*values, **named), jax.jit(step)(*values, **named))


def test_static_arguments():
    @mlirc.jit(static_argnames="count")
    def repeat(x, count):
        return jnp.tile(x, count)

    half = jnp.ones(2, jnp.bfloat16)
    assert_same([repeat(half, 2), repeat(half, count=3)], [jnp.tile(half, 2), jnp.tile(half, 3)])


def test_weak_types_stay_weak():
    def spread(x):
        return jnp.full(3, x), x + 1

    half = jnp.ones(3, jnp.bfloat16)
    assert_same(*([own * half for own in function(1.5)] for function in (mlirc.jit(spread), jax.jit(spread))))


def test_random_keys():
    def draw(key):
        key, own = jax.random.split(key)
        return key, jax.random.bits(own, (4,))

    (ours, bits), (theirs, wanted) = (function(jax.random.key(1)) for function in (mlirc.jit(draw), draw))
    assert ours == theirs
    assert_array_equal(bits, wanted)


def test_a_changed_setting_is_followed():
    def seeded(seed):
        return jax.random.key_data(jax.random.key(seed))

    fast = mlirc.jit(seeded)
    try:
        for offset in (0, 3):
            jax.config.update("jax_random_seed_offset", offset)
            assert_array_equal(fast(5), jax.jit(seeded)(5))
    finally:
        jax.config.update("jax_random_seed_offset", 0)


def test_the_gradient_of_an_integer_has_no_bits():
    gradient = mlirc.jit(jax.grad(lambda n: 2.0 * n, allow_int=True))(np.int32(3))
    assert gradient.dtype == jax.dtypes.float0


def test_it_composes_with_jax():
    assert jax.grad(mlirc.jit(lambda x: x * x))(3.0) == 6
    assert jax.grad(lambda closed: mlirc.jit(lambda x: x * closed)(2.0))(3.0) == 2
    assert jax.grad(mlirc.jit(lambda x, y: x * y.at[0].set(5).sum()))(3.0, np.ones(2)) == 6


def test_a_saved_function_updates_its_donated_argument(tmp_path):
    state = np.zeros(4, np.float32)
    mlirc.jit(lambda state, x: state + x, donate_argnums=0).save(tmp_path / "libstep.so", state, 1.0)
    mlirc.load(tmp_path / "libstep.so").main(state, 2.5)
    assert state.tolist() == [2.5] * 4 and "main_try(float *arg0" in (tmp_path / "step.h").read_text()
