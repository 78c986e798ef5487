import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
os.environ.setdefault("MLIRC", str(ROOT / "target/debug/mlirc"))
os.environ["PYTHONPATH"] = str(ROOT / "python")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MLIRC_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"
