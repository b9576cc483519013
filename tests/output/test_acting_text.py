"""Users' text never acts on a terminal, wherever the command prints it."""

import unicodedata

import pytest

ESCAPES = {
    "\x1b": r"\x1b",
    "\x9b": r"\x9b",
    "\u202e": r"\u202e",
    "\u2067": r"\u2067",
    "\u200f": r"\u200f",
    "\u2028": r"\u2028",
    "\U000e0041": r"\U000e0041",
    "\n": r"\x0a",
}
NAME = "a" + "".join(ESCAPES) + "z"
SHOWN = "a" + "".join(ESCAPES.values()) + "z"


def assert_is_shown(run, shown):
    printed = run.out + run.err
    acting = {c for c in printed if unicodedata.category(c) in ("Cc", "Cf", "Zl", "Zp")}
    assert acting <= {"\n"}
    assert shown in printed


@pytest.mark.parametrize(
    "command",
    [
        "t.csv -c 1",
        "t.csv -c 1 -b 2 --format chart",
        "t.csv -c 2 -b 2 --weight-column 1 --format chart",
        "t.csv -c absent",
        "t.csv -c 1 -b absent=2",
        "t.csv -c 1 -b 3 --rebin 2",
        "t.csv -c 1 -b int -r 0.25:0.75",
        "t.csv -c 1 --log-bins 1 -r 0:1",
        "t.csv -c 1 --project 1,1",
        "stats t.csv",
        "show named.npz",
        "merge named.npz plain.npz",
    ],
)
def test_a_column_name(clhist, tmp_path, command):
    (tmp_path / "t.csv").write_text(f'"{NAME}",y\n1,2\n', encoding="utf-8")
    for column, name in enumerate(["named.npz", "plain.npz"], 1):
        clhist("t.csv", "-c", column, "-r", "0:4", "-o", name)
    run = clhist(*command.split(), status=None, env={"COLUMNS": 200})
    assert_is_shown(run, SHOWN.removesuffix(r"\x0az"))  # a list shows a name's first line
    assert "\nz" not in run.out + run.err


@pytest.mark.parametrize(
    "command",
    [
        "{}",
        "show {}",
        "--{}",
        "t.csv -c {}",
        "t.csv -c x --device {}",
        "t.csv -c x -o {}/r.npz",
        "t.csv -c x --title {} --format chart",
        "t.csv -c y",
        "t.csv -c y --skip-bad-rows",
        "devices --check --device {}",
    ],
)
def test_an_argument_or_a_cell(clhist, tmp_path, command):
    text = "a\u202e\x9b\x1bz"
    (tmp_path / "t.csv").write_text(f"x,y\n1,2\n1,3\n1,{text}\n", encoding="utf-8")
    run = clhist(*(word.format(text) for word in command.split()), status=None)
    assert_is_shown(run, r"a\u202e\x9b\x1bz")
