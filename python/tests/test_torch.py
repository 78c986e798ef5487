import copy
import subprocess

import numpy as np
import pytest
import torch
from torch import nn
from torch.testing import assert_close

import mlirc
from mlirc.torch_backend import backend


@pytest.fixture(autouse=True)
def fresh_dynamo():
    torch.manual_seed(0)
    torch.compiler.reset()


def network():
    return nn.Sequential(nn.Conv2d(2, 4, 3), nn.BatchNorm2d(4), nn.ReLU(), nn.Flatten(), nn.Linear(16, 3)).eval()


@torch.no_grad()
def test_a_network_at_several_sizes():
    model = network()
    fast = torch.compile(model, backend=backend)
    for batch in 1, 3, 5, 3:
        images = torch.randn(batch, 4, 4, 2).permute(0, 3, 1, 2)
        assert_close(fast(images), model(images))


@torch.no_grad()
def test_weights_that_change_are_followed(cache):
    model, x = nn.Sequential(nn.Linear(4, 4), nn.Linear(4, 4)), torch.randn(2, 4)
    shared = model[1].bias.detach().numpy()
    fast = torch.compile(model, backend=backend)
    changes = [
        lambda: None,
        lambda: shared.fill(3),
        lambda: model[0].weight.data[2].zero_(),
        lambda: model.load_state_dict({name: own + 1 for name, own in model.state_dict().items()}),
        lambda: model[1].weight.neg_(),
    ]
    for change in changes:
        change()
        assert_close(fast(x), model(x))
    assert len(list(cache.glob("*.so"))) == 3


@torch.no_grad()
def test_weights_that_dlpack_shares_are_followed(cache):
    model, x = nn.Linear(4, 4), torch.randn(2, 4)
    early = np.from_dlpack(model.weight.detach())
    fast = torch.compile(model, backend=backend)
    fast(x)
    late = np.from_dlpack(model.bias.detach())
    for shared in (early, late):
        shared.fill(3)
        assert_close(fast(x), model(x))
    # The bias was a constant at first.
    assert len(list(cache.glob("*.so"))) == 2


@torch.no_grad()
def test_two_models_of_one_class():
    x = torch.randn(2, 4)
    models = [nn.Sequential(nn.Linear(4, 4)) for _ in range(2)]
    for model in models * 2:
        assert_close(torch.compile(model, backend=backend)(x), model(x))


@torch.no_grad()
def test_mutations_aliases_and_dtypes():
    class Counter(nn.Module):
        def __init__(self):
            super().__init__()
            self.total = nn.Buffer(torch.zeros(3), persistent=False)

        def forward(self, x, half, small):
            self.total += x
            x.mul_(2)
            return {"total": self.total + 1, "view": x[1:], "half": half + half, "small": small + 100, "is": x > 2}

    model, eager = Counter(), Counter()
    fast = torch.compile(model, backend=backend)
    ours = [torch.arange(3.0), torch.ones(2, dtype=torch.bfloat16), torch.tensor([100, 200], dtype=torch.uint8)]
    theirs = copy.deepcopy(ours)
    for _ in range(3):
        assert_close((fast(*ours), ours, model.total), (eager(*theirs), theirs, eager.total))


@torch.no_grad()
def test_a_view_of_an_input_at_dynamic_sizes():
    def halves(x):
        return x + 1, x[:, x.shape[1] // 2 :]

    fast = torch.compile(halves, backend=backend, dynamic=True)
    for columns in 4, 6:
        x = torch.randn(4, columns)[1:]
        assert_close(fast(x), halves(x))


@torch.no_grad()
def test_results_that_share_memory_still_do():
    def whole_and_row(x):
        y = x + 1
        return y, y[1]

    x = torch.randn(3, 4)
    ours, theirs = torch.compile(whole_and_row, backend=backend)(x), whole_and_row(x)
    for _, row in ours, theirs:
        row.zero_()
    assert_close(ours, theirs)


@torch.no_grad()
@pytest.mark.parametrize("dynamic", [False, True])
def test_results_keep_their_strides(dynamic):
    def turned(x):
        return x.T * 2, (x + 1)[:, 1:], x.sum(0).expand(2, -1)

    x = torch.randn(3, 4)
    assert_close(torch.compile(turned, backend=backend, dynamic=dynamic)(x), turned(x), check_stride=True)


@torch.no_grad()
def test_strides_into_an_input_that_is_not_dense_are_refused():
    fast = torch.compile(lambda x: x.as_strided((2, 2), (1, 2)) + 1, backend=backend)
    with pytest.raises(mlirc.CompileError, match="as_strided"):
        fast(torch.randn(3, 4).T)


def test_there_is_no_gradient_and_it_says_so():
    model, x = nn.Sequential(nn.Linear(4, 4)), torch.randn(2, 4)
    y = torch.compile(model, backend=backend)(x)
    assert_close(y, model(x))
    with pytest.raises(RuntimeError, match="for inference"):
        (y + model(x)).sum().backward()


def test_a_model_with_a_dynamic_batch_becomes_an_executable(tmp_path):
    model, images = network(), torch.randn(5, 2, 4, 4)
    fast = mlirc.from_torch(model, images[:2], dynamic_shapes=[{0: torch.export.Dim("batch")}])
    assert_close(torch.from_numpy(fast(images)), model(images))
    fast.save(tmp_path / "model")
    np.save(tmp_path / "x.npy", images)
    subprocess.check_call(["./model", "--input", "x.npy", "--output", "y.npy"], cwd=tmp_path)
    assert_close(torch.from_numpy(np.load(tmp_path / "y.npy")), model(images))
