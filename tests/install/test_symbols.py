"""The libraries export the committed list of functions, and nothing else.

Programs link to these names, so a release may add lines to the list but never remove one.
"""

import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
COMMITTED = {
    "libclhist": (HERE / "exported_symbols.txt").read_text().split(),
    "libclhist_io": (HERE / "exported_io_symbols.txt").read_text().split(),
}


@pytest.mark.parametrize("name", COMMITTED)
@pytest.mark.parametrize(("suffix", "table"), [(".so", "-D"), (".a", "-g")])
def test_a_library_exports_the_committed_list(build, name, suffix, table):
    library = name + suffix
    listing = subprocess.check_output(["nm", table, "--defined-only", build / library], text=True)
    # Names that start with an underscore belong to the compiler and its sanitizers.
    assert sorted(re.findall(r"^\w+ \w ([^_]\S*)$", listing, re.MULTILINE)) == COMMITTED[name]


def test_the_headers_declare_the_committed_list():
    text = "".join(path.read_text() for path in (HERE.parents[1] / "include").rglob("*.h"))
    committed = sorted(symbol for symbols in COMMITTED.values() for symbol in symbols)
    assert sorted(re.findall(r"^CLHIST_API [^(]*?(\w+)\(", text, re.MULTILINE)) == committed
