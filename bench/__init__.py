"""clhist beside its peers, on the same data in the same run. See `python3 -m bench --help`."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# The benchmark measures this checkout, whatever else is installed.
sys.path.insert(0, str(ROOT / "src" / "python"))
