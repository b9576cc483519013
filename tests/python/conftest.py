"""Points the package at the build under test, here and in the processes that tests start."""

import os
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[2]

os.environ.pop("CLHIST_LIBRARY", None)
os.environ["PYTHONPATH"] = os.pathsep.join(
    filter(None, [str(_ROOT / "src" / "python"), os.environ.get("PYTHONPATH")])
)
os.environ.pop("CLHIST_DEVICE", None)
