"""A row travels one way, and only the command knows its options."""

import re
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2] / "src"
STEPS = ["io/bytes/", "io/read/", "io/query/"]


def files(folder):
    found = {str(path.relative_to(SOURCE)): path for path in (SOURCE / folder).rglob("*.[ch]")}
    assert found
    return {name: path.read_text() for name, path in found.items()}


def includers(folder, headers):
    return {name for name, text in files(folder).items() if re.search(f'#include "{headers}', text)}


@pytest.mark.parametrize("later", range(1, len(STEPS)))
def test_a_step_knows_nothing_of_later_ones(later):
    for earlier in STEPS[:later]:
        assert includers(earlier, STEPS[later]) == set()


def test_formats_are_reached_only_through_their_table():
    outside = includers("io/read", r"io/read/formats/\w+/") | includers(
        "io/query", "io/read/formats"
    )
    assert {name for name in outside if not name.startswith("io/read/formats/")} == set()


@pytest.mark.parametrize("folder", ["io/read/formats", "io/read/arrays"])
def test_a_reader_knows_nothing_of_what_calls_it(folder):
    callers = r"io/read/(input|selection|file_list|whole_array|formats/formats)\.h"
    assert includers(folder, callers) <= {"io/read/formats/formats.c"}


@pytest.mark.parametrize("step", STEPS)
def test_no_option_is_spelt_out(step):
    """None of clhist's, that is. A message may say how to run zstd."""
    option = re.compile(r"""(?<!zstd -d)[ "](--[a-z]|-[a-z] ['"a-z])""")
    found = {
        (name, match[0]) for name, text in files(step).items() for match in option.finditer(text)
    }
    assert found == set()


def test_every_cause_has_a_remedy():
    causes = set(re.findall(r"CAUSE_\w+", (SOURCE / "io/causes.h").read_text()))
    worded = set(re.findall(r"\[(CAUSE_\w+)\] =", "".join(files("cli").values())))
    assert causes - worded - {"CAUSE_COUNT"} == {"CAUSE_NONE"}
