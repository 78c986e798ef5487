import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import mlirc

SOURCE = """
func.func @add(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %sum = arith.addf %a, %b : tensor<2x3xf32>
  return %sum : tensor<2x3xf32>
}
func.func @rows(%a: tensor<?x3xf32>, %b: tensor<?x3xf32>) -> (tensor<?x3xf32>, index) {
  %sum = arith.addf %a, %b : tensor<?x3xf32>
  %zero = arith.constant 0 : index
  %count = tensor.dim %a, %zero : tensor<?x3xf32>
  return %sum, %count : tensor<?x3xf32>, index
}
func.func @scalars(%a: i8, %b: i1, %c: f16, %d: complex<f32>, %e: bf16, %f: f64)
    -> (i8, i1, f16, complex<f32>, bf16, f64) {
  return %a, %b, %c, %d, %e, %f : i8, i1, f16, complex<f32>, bf16, f64
}
func.func @step(%cache: tensor<4xi32> {bufferization.writable = true}, %at: index, %other: tensor<4xi32>)
    -> tensor<4xi32> {
  %zero = arith.constant 0 : index
  %value = tensor.extract %other[%zero] : tensor<4xi32>
  %new = tensor.insert %value into %cache[%at] : tensor<4xi32>
  return %new : tensor<4xi32>
}
func.func @clear(%m: memref<?xf64>) {
  %zero = arith.constant 0.0 : f64
  linalg.fill ins(%zero : f64) outs(%m : memref<?xf64>)
  return
}
func.func @say(%x: i32) {
  vector.print %x : i32
  return
}
func.func @meet(%flags: memref<2xi32>, %own: index, %other: index) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %old = memref.atomic_rmw assign %one, %flags[%own] : (i32, memref<2xi32>) -> i32
  scf.while : () -> () {
    %seen = memref.atomic_rmw addi %zero, %flags[%other] : (i32, memref<2xi32>) -> i32
    %is_alone = arith.cmpi eq, %seen, %zero : i32
    scf.condition(%is_alone)
  } do {
    scf.yield
  }
  return
}
func.func @lanes(%v: vector<4xf32>) { return }
"""
GRID = np.arange(6, dtype=np.float32).reshape(2, 3)
DTYPES = {
    **{f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"ui{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
    **{f"f{bits}": f"float{bits}" for bits in (16, 32, 64)},
    "i1": bool,
    "index": np.int64,
    "complex<f32>": np.complex64,
    "complex<f64>": np.complex128,
    "bf16": ml_dtypes.bfloat16,
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E5M2": ml_dtypes.float8_e5m2,
    "i4": ml_dtypes.int4,
}


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MLIRC_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        return mlirc.compile(SOURCE)


def test_a_number_is_rounded_once_to_bfloat16(module):
    halfway = 1 + 2**-8
    found = [module.scalars(0, True, 0.0, 0j, halfway + off, 0.0)[4] for off in (-(2**-30), 0, 2**-30)]
    assert found == [1, 1, 1 + 2**-7]


def test_a_scalar_is_no_memref():
    module = mlirc.compile("func.func @touch(%m: memref<f32>) { return }")
    for scalar in np.float32(1), 1.0:
        with pytest.raises(ValueError, match="writable"):
            module.touch(scalar)


def test_any_layout_gives_the_same_sum(module):
    misaligned = np.zeros(25, np.uint8)[1:].view(np.float32).reshape(2, 3)
    for other in GRID, np.asfortranarray(GRID), GRID[::-1], np.broadcast_to(GRID[0], (2, 3)), misaligned:
        assert_array_equal(module.add(GRID, other), GRID + other)


@pytest.mark.parametrize("count", [0, 1, 1000])
def test_dynamic_sizes_and_several_results(module, count):
    rows = np.arange(3 * count, dtype=np.float32).reshape(count, 3)
    doubled, counted = module.rows(rows, rows)
    assert_array_equal(doubled, 2 * rows, strict=True)
    assert counted == count and doubled.flags.writeable


def test_scalars(module):
    assert module.scalars(-3, True, 0.5, 1 + 2j, 1.00390625, 0.1) == (-3, True, 0.5, 1 + 2j, 1.0, 0.1)
    assert module.scalars(255, False, np.float16(2), 3, 1.01171875, 7)[::4] == (-1, 1.015625)


def test_every_dtype():
    template = """func.func @f{0}(%t: tensor<?x{1}>) -> tensor<2x{1}> {{
      %part = tensor.extract_slice %t[1] [2] [2] : tensor<?x{1}> to tensor<2x{1}>
      return %part : tensor<2x{1}>
    }}"""
    module = mlirc.compile("\n".join(template.format(*each) for each in enumerate(DTYPES)), opt_level=0)
    for number, (name, dtype) in enumerate(DTYPES.items()):
        values = np.array([1, 0, 2, -3]).astype(dtype)
        wanted = values[1::2].astype(np.float32 if name == "bf16" else dtype)
        assert_array_equal(module[f"f{number}"](values), wanted, strict=True)


@pytest.mark.parametrize("count", [1, 1000])
@pytest.mark.parametrize(
    ("name", "dtype", "wanted"), [("i1", bool, [0, 1, 1, 1]), ("i4", ml_dtypes.int4, [0, 1, 2, 15])]
)
def test_stray_bits_of_narrow_integers_do_not_count(name, dtype, wanted, count):
    source = f"""func.func @widen(%t: tensor<?x{name}>) -> tensor<?xi32> {{
      %wide = arith.extui %t : tensor<?x{name}> to tensor<?xi32>
      return %wide : tensor<?xi32>
    }}
    func.func @load(%m: memref<?x{name}>, %at: index) -> i32 {{
      %narrow = memref.load %m[%at] : memref<?x{name}>
      %wide = arith.extui %narrow : {name} to i32
      return %wide : i32
    }}"""
    module = mlirc.compile(source)
    raw = np.array([0, 1, 2, 255] * count, np.uint8)
    assert module.widen(raw.view(dtype)).tolist() == wanted * count
    assert raw[3] == 255
    assert module.load(raw.view(dtype), 3) == wanted[3]


def test_a_donated_array_is_updated_in_place(module):
    cache, nine = np.zeros(4, np.int32), np.full(4, 9, np.int32)
    assert np.shares_memory(module.step(cache, 2, nine), cache)
    assert cache.tolist() == [0, 0, 9, 0]


def test_an_array_that_is_read_only_or_also_lent_is_not_overwritten(module):
    values = np.arange(4, dtype=np.int32)
    assert module.step(values, 2, values).tolist() == [0, 1, 0, 3]
    values.flags.writeable = False
    assert module.step(values, 3, np.full(4, 9, np.int32)).tolist() == [0, 1, 2, 9]
    assert values.tolist() == [0, 1, 2, 3]


def test_a_memref_is_used_in_place(module):
    values = np.ones(4)
    assert module.clear(values[1:]) is None and values.tolist() == [1, 0, 0, 0]
    with pytest.raises(ValueError, match="argument 0 of clear is a memref"):
        module.clear(values[::2])


def test_a_tensor_keeps_its_value_when_its_memory_is_written_as_a_memref():
    clear = mlirc.compile("""
        func.func @main(%tensor: tensor<4xf64>, %memref: memref<4xf64>, %at: index) -> f64 {
          %zero = arith.constant 0.0 : f64
          memref.store %zero, %memref[%at] : memref<4xf64>
          %old = tensor.extract %tensor[%at] : tensor<4xf64>
          return %old : f64
        }""")
    values = np.ones(4)
    assert clear(values, values, 2) == 1 and values.tolist() == [1, 1, 0, 1]


def test_a_scalar_of_one_bit():
    same = mlirc.compile("func.func @main(%x: ui1) -> ui1 { return %x : ui1 }")
    assert [same(np.array(bit, ml_dtypes.uint1)) for bit in (0, 1)] == [0, 1]


def test_a_dlpack_tensor_is_not_copied(module):
    class Foreign:
        def __dlpack__(self, **options):
            return values.__dlpack__(**options)

    values = np.ones(2)
    module.clear(Foreign())
    assert not values.any()


@pytest.mark.parametrize(
    ("name", "values", "kind", "message"),
    [
        ("add", (GRID, GRID.astype(float)), TypeError, "argument 1 of add must have the dtype float32, not float64"),
        ("add", (GRID.astype(">f4"), GRID), TypeError, "argument 0 of add must have the dtype"),
        ("add", (GRID.T, GRID), ValueError, r"argument 0 of add must have the shape \(2, 3\), not \(3, 2\)"),
        ("rows", (GRID, GRID[0]), ValueError, r"argument 1 of rows must have the shape \(\?, 3\), not \(3,\)"),
        ("add", (GRID,), TypeError, "takes 2 arguments, but 1"),
        ("add", (GRID, [1]), TypeError, "argument 1 of add must be an array or a number, not list"),
        ("say", (1.5,), TypeError, "argument 0 of say must be of type int32, not float"),
        ("say", (1 << 32,), ValueError, "does not fit i32"),
        ("rows", (GRID, GRID[:1]), mlirc.Error, "<stdin>:7:"),
        ("lanes", (), TypeError, "vector<4xf32>.* cannot be called"),
        ("missing", (), AttributeError, "there are: add, rows"),
    ],
)
def test_a_wrong_call_is_an_exception(module, name, values, kind, message):
    with pytest.raises(kind, match=message):
        getattr(module, name)(*values)


def test_printing_shows_at_once(module, capfd):
    module.say(7)
    assert capfd.readouterr().out == "7\n"


def test_a_call_releases_the_gil(module):
    flags = np.zeros(2, np.int32)
    other = threading.Thread(target=module.meet, args=(flags, 0, 1), daemon=True)
    other.start()
    module.meet(flags, 1, 0)
    other.join()
    assert flags.all()


def test_eight_threads_call_one_function(module):
    def work(number):
        rows = np.full((20_000, 3), number, np.float32)
        return all((module.rows(rows, rows)[0] == 2 * number).all() for _ in range(100))

    with ThreadPoolExecutor(8) as threads:
        assert all(threads.map(work, range(8)))


def test_calls_leave_memory_flat(module):
    def resident_pages_after(calls):
        for _ in range(calls):
            module.rows(GRID, GRID)
        return int(Path("/proc/self/statm").read_text().split()[1])

    before = resident_pages_after(1000)
    assert resident_pages_after(100_000) - before < 128
