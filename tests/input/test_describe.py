"""clhist describe, against pandas and on messy files."""

import json
import unicodedata
from fractions import Fraction

import h5py
import numpy as np
import pandas as pd
import pytest

FIGURES = ["min", "p25", "p50", "p75", "max"]
FRACTIONS = [0, 0.25, 0.5, 0.75, 1]
UTF8 = {"LC_ALL": "C.UTF-8"}


@pytest.fixture
def describe(clhist):
    def run(*arguments, **options):
        done = clhist("describe", *arguments, "--format", "json", "--device", "host", **options)
        return {column["column"]: column for column in json.loads(done.out)["columns"]}

    return run


def figures(column):
    return [column[name] for name in FIGURES]


def counts(column):
    return column["type"], column["count"], column["missing"], column["unreadable"]


def commonest(column):
    return [(entry["value"], entry["count"]) for entry in column["commonest"]]


def seeded_table(seed):
    generator = np.random.default_rng(seed)
    rows = int(generator.choice([2, 7, 300, 20_000]))
    table = pd.DataFrame(
        {
            "real": generator.lognormal(size=rows) * 10.0 ** generator.integers(-9, 9),
            "whole": pd.array(generator.integers(-500, 5000, rows), "Int64"),
            "word": [f"w{code}" for code in generator.zipf(1.5, rows)],
            "at": pd.to_datetime(generator.integers(-(10**9), 2 * 10**9, rows), unit="s"),
            "took": pd.to_timedelta(generator.integers(0, 10**6, rows), unit="s"),
            "flag": pd.array(generator.random(rows) < 0.3, "boolean"),
        }
    )
    absent = generator.random(table.shape) < 0.1
    absent[:2] = absent[:, 0] = False
    return table.mask(absent)


def assert_agrees(found, table):
    assert list(found) == list(table)
    types = ["number", "integer", "text", "time", "duration", "bool"]
    for (name, values), kind in zip(table.items(), types):
        assert counts(found[name]) == (kind, values.count(), values.isna().sum(), 0)
    for name in ["real", "whole"]:
        assert figures(found[name]) == list(np.quantile(table[name].dropna(), FRACTIONS))
    for name, parse in [("at", pd.Timestamp), ("took", pd.Timedelta)]:
        wanted = table[name].dt.as_unit("ms").quantile(FRACTIONS)
        assert [parse(text) for text in figures(found[name])] == list(wanted)
    for name in ["word", "flag"]:
        tally = table[name].dropna().astype(str).str.lower().value_counts()
        assert found[name]["distinct"] == len(tally)
        assert commonest(found[name]) == sorted(tally.items(), key=lambda it: (-it[1], it[0]))[:5]
    assert found["real"]["shape"] == list(np.histogram(table["real"], 16)[0])
    for name in ["whole", "at", "took"]:
        assert sum(found[name]["shape"]) == found[name]["count"]


@pytest.mark.parametrize("seed", range(6))
def test_a_table_is_described_as_pandas_would(describe, tmp_path, seed):
    table = seeded_table(seed)
    table.to_csv(tmp_path / "t.csv", index=False)
    assert_agrees(describe("t.csv", "--check"), table)


def test_a_pipe_and_a_folder_give_the_same(describe, tmp_path):
    table = seeded_table(0)
    assert_agrees(describe("-", stdin=table.to_csv(index=False)), table)
    (tmp_path / "parts").mkdir()
    table[:1000].to_parquet(tmp_path / "parts/a.parquet", index=False)
    table[1000:].iloc[:, ::-1].to_parquet(tmp_path / "parts/b.parquet", index=False)
    assert_agrees(describe("parts"), table)


def test_a_typed_file_with_what_cannot_be_read(describe, tmp_path):
    table = pd.DataFrame({"list": [[1], [2]], "day": ["1/2/2024"] * 2, "raw": [b"a", b"\0"]})
    table.to_parquet(tmp_path / "t.parquet")
    found = describe("t.parquet")
    assert found["list"]["type"] == "other"
    assert "--time-format" in found["day"]["notes"][0]
    assert counts(found["raw"]) == ("text", 1, 0, 1)


def test_cuts_and_chosen_columns(describe, tmp_path):
    table = seeded_table(0)
    table.to_csv(tmp_path / "t.csv", index=False)
    assert_agrees(describe("t.csv", "--where", "whole=0:99"), table.query("0 <= whole <= 99"))
    assert list(describe("t.csv", "-c", "at,1")) == ["at", "real"]


def test_quartiles_of_long_integers_lose_no_digit(clhist):
    values = [-(2**63) + 1, -(2**62), 2**62 + 1, 2**63 - 1]
    row = clhist("describe", "-", stdin="".join(f"{value}\n" for value in values)).rows[1]
    a, b, c, d = map(Fraction, values)
    wanted = [a, (a + 3 * b) / 4, (b + c) / 2, (3 * c + d) / 4, d]
    assert [Fraction(text) for text in row[6:11]] == wanted


def test_unreadable_cells_are_counted_and_placed(describe):
    lines = [f"{row},{row}" for row in range(100_000)]
    lines[15], lines[70_000] = "15,#DIV/0!", "70000,#DIV/0!"
    lines[90_000] = '90000,"a ""b"""'
    text = "\n".join(["n,x", *lines, ""])
    found = describe("-", stdin=text)
    assert counts(found["n"]) == ("integer", 100_000, 0, 0)
    assert counts(found["x"]) == ("integer", 99_997, 0, 3)
    assert commonest(found["x"]) == [("#DIV/0!", 2), ('a "b"', 1)]
    assert "'#DIV/0!' on line 17 is not a number" in found["x"]["notes"][0]
    assert "--na '#DIV/0!'" in found["x"]["notes"][0]
    later = describe("-", "--where", "n=16:", "--na", "#DIV/0!", stdin=text)["x"]
    assert counts(later) == ("integer", 99_982, 1, 1)
    assert "line 90002" in later["notes"][0]
    assert describe("-", "--where", "x=0:", stdin=text)["n"]["count"] == 99_997


def test_a_place_names_its_file_among_several(describe, tmp_path):
    (tmp_path / "a.csv").write_text("x\n1\n2\n")
    (tmp_path / "b.csv").write_text("x\n1\noops\n3\n")
    assert "on line 3 of b.csv" in describe("a.csv", "b.csv")["x"]["notes"][0]


@pytest.mark.parametrize(
    ("cells", "kind", "note"),
    [
        (["01/02/2024", "03/04/2024"], "text", "order of day and month is never guessed"),
        (["2024-05-01", "2024-05-02", "soon"], "time", "'soon' on line 4 is not a date"),
        ([1, 2, *[3] * 400, '"1,234"'], "integer", "--decimal"),
        ([1.5, -999, 3, -999], "number", "'-999', in 2 rows, is far from the rest"),
        ([1, 2, 9999], "integer", "--na '9999'"),
        ([1, "inf", "-inf"], "number", "2 infinite values"),
        (["a", "NA", "b"], "text", "'NA', in 1 row, counts as text"),
        (["a", "b" * 5000, "c"], "text", "longer than the limit"),
        ([*[""] * 400, "2024-05-01"], "text", "look like dates"),
        ([1, 600, 999], "integer", None),
        ([-999, -998], "integer", None),
        ([*[""] * 400, "late"], "text", None),
        (["", "NaN"], "empty", None),
        ([-1.7e308, 1.7e308], "number", None),
    ],
)
def test_what_is_wrong_with_a_column_is_said(describe, cells, kind, note):
    text = "n,x\n" + "".join(f"1,{cell}\n" for cell in cells)
    found = describe("-", "--check", stdin=text)["x"]
    assert found["type"] == kind
    assert sum(counts(found)[1:]) == len(cells)
    assert [note in it for it in found["notes"]] == ([True] if note else [])


def test_the_options_that_notes_name_mend_the_columns(describe):
    text = "day,x,zip\n01/02/2024,-999,01234\n03/02/2024,2,01234\n"
    found = describe("-", "--time-format=%d/%m/%Y", "--na", "-999", "--as-text=zip", stdin=text)
    assert figures(found["day"])[::2] == ["2024-02-01", "2024-02-02", "2024-02-03"]
    assert counts(found["x"]) == ("integer", 1, 1, 0)
    assert commonest(found["zip"]) == [("01234", 2)]


def test_ragged_rows_are_counted_and_left_out(clhist):
    done = clhist("describe", "-", stdin="a,b\n" + "1,2\n" * 9 + "1,2,3\n4,5\n6,7,8\n")
    assert done.column("count", int) == [10, 10]
    assert "skipped 2 bad rows; the first: standard input, line 11" in done.err


def test_no_rows_and_one_row(describe):
    assert describe("-", stdin="") == {}
    assert counts(describe("-", stdin="a,b\n")["b"]) == ("empty", 0, 0, 0)
    assert figures(describe("-", stdin="a,b\n1,2.5\n")["b"]) == [2.5] * 5


def write_wide(path, ids, first=0):
    """So wide that only 1,000 texts are counted in a column, or 128 kB of them."""
    names = ",".join(f"c{column}" for column in range(2000))
    rows = [f"{n},k{it}{',' * 2000}\n" for n, it in enumerate(ids, first)]
    path.write_text(f"n,id,{names}\n" + "".join(rows))
    return path


@pytest.mark.parametrize("distinct", [1000, 1001])
def test_too_many_texts_are_not_counted_rather_than_estimated(describe, tmp_path, distinct):
    found = describe(write_wide(tmp_path / "t.csv", [row % distinct for row in range(1010)]))
    assert len(found) == 2002
    assert found["id"]["count"] == 1010
    assert found["id"].get("distinct") == (1000 if distinct == 1000 else None)
    assert ["over 1,000" in it for it in found["id"]["notes"]] == [True] * (distinct > 1000)


def test_only_the_texts_of_kept_rows_count_towards_the_limit(describe, tmp_path):
    ids = [["a", "b", *(f"{part} {row:4000}" for row in range(50))] for part in range(4)]
    files = [write_wide(tmp_path / f"{part}.csv", it) for part, it in enumerate(ids)]
    assert commonest(describe(*files, "--where", "n=:1")["id"]) == [("ka", 4), ("kb", 4)]
    assert "distinct" not in describe(*files, "--where", "n=:20")["id"]


def test_arrays_of_any_shapes(describe, tmp_path):
    cube = np.arange(60.0).reshape(3, 4, 5)
    np.save(tmp_path / "cube.npy", cube)
    assert figures(describe("cube.npy")["column1"]) == list(np.quantile(cube, FRACTIONS))
    np.savez(tmp_path / "a.npz", x=np.ones((4, 2)), m=np.arange(3) > 0, y=np.arange(4))
    found = describe("a.npz")
    assert {name: it["count"] for name, it in found.items()} == {
        "x[0]": 4,
        "x[1]": 4,
        "m": 3,
        "y": 4,
    }
    assert commonest(found["m"]) == [("true", 2), ("false", 1)]
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["lat"], file["t"] = np.arange(4.0), cube
        file["t"].attrs["units"] = "K"
        file.create_dataset("ragged", (2,), h5py.vlen_dtype(int))
    found = describe("a.h5")
    assert [it.get("count") for it in found.values()] == [4, None, 60]
    assert (found["ragged"]["type"], found["t"]["unit"]) == ("other", "K")
    assert describe("a.h5", "-c", "t")["t"]["max"] == 59


def test_json_fields_that_change_their_type_are_described(describe):
    lines = ['{"n": 1, "msg": "a"}', '{"n": "oops", "msg": {"code": 7}}', '{"n": [], "msg": 5}']
    found = describe("-", stdin="\n\n".join(lines * 3))
    counts = {
        name: (column["count"], column["missing"], column["unreadable"])
        for name, column in found.items()
    }
    assert counts == {"n": (3, 0, 6), "msg": (9, 0, 0), "msg.code": (3, 6, 0)}
    assert commonest(found["msg"]) == [("5", 3), ("a", 3), ("{...}", 3)]


def test_an_empty_input_is_pointed_out(clhist):
    assert "is empty" in clhist("describe", "-", stdin="").err


def test_the_table_keeps_the_digits_in_which_values_differ(clhist):
    text = "epoch,latitude\n1714564800.5,52.520011\n1714564900.5,52.520093\n"
    words = clhist("describe", "-", "--format=chart", stdin=text).out.replace(";", "").split()
    assert {"1714564900", "52.520011", "52.520093"} <= set(words)


def test_the_table_for_people(clhist):
    text = "x,kind,day\n1,a,2024-05-01\n2,b,2024-05-02\n2,a,\n,a,2024-05-03\n"
    assert clhist("describe", "-", "--format=chart", stdin=text, env=UTF8).out.splitlines() == [
        "4 rows, 3 columns",
        "column type    missing shape       min    25% median    75%    max",
        "x      integer       1 ▄█            1    1.5      2      2      2",
        "kind   text          0 2 distinct: a (3), b (1)",
        "day    time          1 ███      2024-05-01 to 2024-05-03;",
        "                       quartiles 2024-05-01, 2024-05-02, 2024-05-02",
    ]


@pytest.mark.parametrize("width", [30, 47, 80, 100, 200])
def test_the_table_fits_and_text_stays_text(clhist, width):
    table = seeded_table(0)[:50].assign(big=2**62, odd=["\x1b[2J=東京" * 40, "\u202e"] * 25)
    table["長い\x07" * 30] = ["#" + "?" * 300, *[1e-300] * 49]
    arguments = ["describe", "-", "--format=chart"]
    out = clhist(*arguments, stdin=table.to_csv(), env={**UTF8, "COLUMNS": width}).out
    for line in out.split("\n"):
        assert line.isprintable()
        assert sum(1 + (unicodedata.east_asian_width(it) == "W") for it in line) < width
    assert clhist(*arguments, stdin="x\n1\n2\n", env={"LC_ALL": "C"}).out.isascii()


def test_files_hold_the_same_facts(clhist, tmp_path):
    text = "x,=y\n1.5,=cmd()\n2.5,=cmd()\n"
    clhist("describe", "-", *(f"-od.{it}" for it in ["csv", "tsv", "json"]), stdin=text)
    table = pd.read_csv(tmp_path / "d.csv")
    assert table.equals(pd.read_csv(tmp_path / "d.tsv", sep="\t"))
    x, y = json.loads((tmp_path / "d.json").read_text())["columns"]
    assert list(table.loc[0, FIGURES]) == figures(x) == [1.5, 1.75, 2, 2.25, 2.5]
    assert commonest(y) == [("=cmd()", 2)]
    assert list(table.loc[1, ["column", "top1", "top1_count"]]) == ["'=y", "'=cmd()", 2]
    assert "describe writes" in clhist("describe", "-", "-od.npz", stdin=text, status=2).err


def test_a_table_that_needs_a_choice_points_here(clhist):
    assert "clhist describe" in clhist("-", stdin="a,b,c,d\n1,2,3,4\n", status=2).err


def test_penguins(describe, real_data):
    found = describe(real_data / "penguins_raw.csv")
    assert commonest(found["Island"]) == [("Biscoe", 168), ("Dream", 124), ("Torgersen", 52)]
    assert figures(found["Body Mass (g)"]) == [2700, 3550, 4050, 4750, 6300]
    assert found["Body Mass (g)"]["missing"] == 2
