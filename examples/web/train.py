#!/usr/bin/env python3
"""Trains a small recogniser of digits, and writes digits.mlir. Needs `pip install torch torch-mlir scikit-learn`.

The data is scikit-learn's copy of "Optical Recognition of Handwritten Digits", by E. Alpaydin and C. Kaynak (CC BY 4.0).
"""

from pathlib import Path

import torch
from sklearn.datasets import load_digits
from torch import nn
from torch_mlir import fx

torch.manual_seed(0)
digits = load_digits()
images, labels = torch.tensor(digits.data / 16).float(), torch.tensor(digits.target)
model = nn.Sequential(nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, 10))
optimizer = torch.optim.AdamW(model.parameters(), lr=0.01, weight_decay=0.1)
for _ in range(400):
    optimizer.zero_grad()
    nn.functional.cross_entropy(model(images + 0.2 * torch.randn_like(images)), labels).backward()
    optimizer.step()

with torch.no_grad():
    module = fx.export_and_import(model.append(nn.Softmax(dim=1)).eval(), images[:1], output_type="linalg-on-tensors")
Path(__file__).with_name("digits.mlir").write_text(str(module))
