"""The libraries export the committed list of functions, and nothing else.

Programs link to these names, so a release may add lines to the list but never remove one.
"""

import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
COMMITTED = (HERE / "exported_symbols.txt").read_text().split()


@pytest.mark.parametrize(("library", "table"), [("libclhist.so", "-D"), ("libclhist.a", "-g")])
def test_a_library_exports_the_committed_list(build, library, table):
    listing = subprocess.check_output(["nm", table, "--defined-only", build / library], text=True)
    # Names that start with an underscore belong to the compiler and its sanitizers.
    assert sorted(re.findall(r"^\w+ \w ([^_]\S*)$", listing, re.MULTILINE)) == COMMITTED


def test_the_headers_declare_the_committed_list():
    text = "".join(path.read_text() for path in (HERE.parents[1] / "include").glob("*.h"))
    assert sorted(re.findall(r"^CLHIST_API [^(]*?(\w+)\(", text, re.MULTILINE)) == COMMITTED
