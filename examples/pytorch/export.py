#!/usr/bin/env python3
"""Exports a small PyTorch classifier to MLIR, with an input and PyTorch's answer for it.

    export.py FOLDER

Writes model.mlir, input.npy and expected.npy. Needs `pip install torch torch-mlir numpy`.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch_mlir import fx


def classifier() -> nn.Module:
    """From one 8x8 grey image to the probabilities of four classes. Put your own model here."""
    return nn.Sequential(
        nn.Conv2d(1, 4, kernel_size=3, padding=1),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Flatten(),
        nn.Linear(4 * 4 * 4, 4),
        nn.Softmax(dim=1),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder: Path = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)

    torch.manual_seed(0)
    model, image = classifier().eval(), torch.randn(1, 1, 8, 8)
    with torch.no_grad():
        np.save(folder / "input.npy", image.numpy())
        np.save(folder / "expected.npy", model(image).numpy())
        module = fx.export_and_import(model, image, output_type="linalg-on-tensors")
    (folder / "model.mlir").write_text(str(module))


if __name__ == "__main__":
    main()
