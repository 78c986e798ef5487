import subprocess
import sys
from pathlib import Path

import numpy as np
import timm
import torch
from PIL import Image

EXAMPLES = Path(__file__).resolve().parents[2] / "examples/python"


def run(name, *arguments):
    return subprocess.check_output([sys.executable, EXAMPLES / name, *arguments], text=True)


def test_orbit():
    assert run("orbit.py").splitlines() == [
        "after 0.5 periods, 1.94 from the start",
        "after 1.0 periods, 0.00 from the start",
    ]


def test_classify(tmp_path, monkeypatch):
    # What an installation writes, so that PyTorch finds the backend by its name.
    (tmp_path / "mlirc-0.dist-info").mkdir()
    (tmp_path / "mlirc-0.dist-info/entry_points.txt").write_text(
        "[torch_dynamo_backends]\nmlirc = mlirc.torch_backend:backend\n"
    )
    (tmp_path / "mlirc-0.dist-info/METADATA").write_text("Name: mlirc\nVersion: 0\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    rows, columns = np.indices((256, 256)) // 32
    picture = Image.fromarray(((rows + columns) % 2 * 255).astype(np.uint8)).convert("RGB")
    picture.save(tmp_path / "squares.png")
    model = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
    with torch.no_grad():
        best = model(timm.data.create_transform(**timm.data.resolve_model_data_config(model))(picture)[None]).argmax()
    assert timm.data.ImageNetInfo().index_to_description(int(best)) in run("classify.py", tmp_path / "squares.png")


def test_generate():
    assert "Paris" in run("generate.py", "What is the capital of France?", "--length", "64")
