"""--define and --where, beside NumPy and pandas."""

import operator
import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from reading import SERIAL, labels, npy, refusal, summary, totals, values

COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
PETS = """id,kind,home,mass (kg),n,m,ok,at,took,Paris
1,cat,cat,4.5,1,1,True,2024-05-01 09:15,0:00:00.1,1
2,dog,Paris,30,2,3,False,2024-05-04 23:59:59.999999,1:30:00,0
3,,a=b,8,,3,True,2024-05-06,,0
4,NA,10:30,NaN,4,4,,,2:00:00,1
"""


def each_result(clhist, option_lists, *shared, **keywords):
    """The distinct values of many columns, from one pass."""
    words = [word for options in option_lists for word in ("--and", *options, "--unique")]
    run = clhist(*shared, *words[1:], *SERIAL, **keywords)
    tables = [table.splitlines()[1:] for table in run.out.split("\n\n")]
    return [
        [float(line.split(",")[0]) for line in table for _ in range(int(line.split(",")[1]))]
        for table in tables
    ]


def kept_ids(clhist, cuts, text, *shared):
    cut_lists = [("-c", "id", "--where", cut) for cut in cuts]
    return dict(zip(cuts, each_result(clhist, cut_lists, "-", *shared, stdin=text)))


def defined(clhist, texts, table):
    """Each expression's values, sorted, without those that are missing."""
    definitions = [f"--define=d{i}={text}" for i, text in enumerate(texts)]
    columns = [("-c", f"d{i}") for i in range(len(texts))]
    return each_result(clhist, columns, "-", *definitions, stdin=table.to_csv(index=False))


def random_sum(generator, depth):
    """Arithmetic with few brackets, which means the same to Python."""
    pick = generator.choice
    if depth == 0:
        return pick(["", "", "-"]) + pick(["x", "x", "y", "z", "3.0", "0.1", "7e-3"])
    joined = random_sum(generator, depth - 1)
    for _ in range(generator.randint(1, 3)):
        joined += f" {pick('+-*/')} {random_sum(generator, generator.randrange(depth))}"
    return pick(["{}", "({})", "-({})", "abs({})", "sqrt(abs({}))", "floor({})"]).format(joined)


def test_arithmetic_is_numpys_to_the_last_bit(clhist):
    table = pd.DataFrame(np.random.default_rng(1).normal(size=(40, 3)), columns=list("xyz"))
    generator = random.Random(1)
    texts = ["(x+1)/3", "x*0.1*3", "x+x+x+x+x+x", "x*3+x*0.1", "0.1+x+0.2"]
    texts += ["x + " + random_sum(generator, 3) for _ in range(55)]
    names = {"abs": np.abs, "sqrt": np.sqrt, "floor": np.floor, **table}
    for text, found in zip(texts, defined(clhist, texts, table), strict=True):
        with np.errstate(all="ignore"):
            assert found == sorted(eval(text, names).dropna()), text


def test_operators_and_functions(clhist):
    x = np.array([0.25, 0.5, 1e-9])
    same = "sqrt cbrt exp expm1 log log2 log10 log1p sin cos tan sinh cosh tanh floor ceil sign"
    wanted = {f"{name}(x)": getattr(np, name)(x) for name in same.split()}
    wanted |= {f"a{name}(x)": getattr(np, f"arc{name}")(x) for name in ["sin", "cos", "tan"]}
    wanted |= {
        "asinh(x) + atanh(x)": np.arcsinh(x) + np.arctanh(x),
        "acosh(x + 2)": np.arccosh(x + 2),
        "atan2(x, -1) + hypot(x, 2) + pow(x, 3)": np.arctan2(x, -1) + np.hypot(x, 2) + x**3,
        "-x^2": -(x**2),
        "2^-x*3": 2**-x * 3,
        "x^2**3": x**8,
        "mod(-x, 0.3)": np.mod(-x, 0.3),
        "round(x * 10) + trunc(-x * 3)": [2, 4, 0],
        "min(x, 0.3, 1) + max(x, 0.3)": x + 0.3,
        "x > 0.3 ? pi : x < 0.1 ? -inf : true": [1, np.pi, -np.inf],
        "x > 0.3 || x < 0.3 && x > 1": [0, 1, 0],
        "min(x > 0.3 ? 1 : 2, 3) + !(x * 2 = 1)": [3, 1, 3],
        "max(1, sqrt(x - 0.3))": [1],
    }
    for text, found in zip(wanted, defined(clhist, wanted, pd.DataFrame({"x": x})), strict=True):
        assert found == pytest.approx(sorted(wanted[text]), rel=1e-14, abs=0), text


def test_parts_of_times_are_those_of_pandas(clhist):
    days = np.random.default_rng(2).integers(-100_000, 100_000, 300).astype("M8[D]")
    starts = [*days, *np.arange("1890", "2110", dtype="M8[Y]"), *days.astype("M8[M]")]
    starts = np.array(starts, "M8[ns]")
    times = pd.Series([*(starts - 1), *starts, *(starts + 12_345 * 10**9)])
    parts = ["minute", "hour", "weekday", "day", "month", "year"]
    texts = [f"row * 10000 + {part}(t)" for part in parts]
    table = pd.DataFrame({"row": times.index, "t": times})
    for part, found in zip(parts, defined(clhist, texts, table), strict=True):
        wanted = times.dt.day_of_week + 1 if part == "weekday" else getattr(times.dt, part)
        assert found == list(times.index * 10000 + wanted)


def test_times_are_seconds_and_are_subtracted_before_rounding(clhist):
    table = pd.DataFrame({"a": ["2024-05-01 12:00:00.2"], "b": ["2024-05-01 12:00:00.3"]})
    texts = ["b - a", "floor(a - '2024-05-01')", "hour(a + '2:00:00')"]
    assert defined(clhist, texts, table) == [[0.1], [43200], [14]]


@pytest.mark.parametrize("kind", ["i8", "u8", "M8[ns]"])
def test_comparisons_are_exact_wherever_they_stand(clhist, tmp_path, kind):
    start = {"i8": -(2**63) + 5, "u8": 2**64 - 9, "M8[ns]": 17 * 10**17}[kind]
    a = np.array([start + i for i in range(5)]).astype(kind)
    np.savez(tmp_path / "t.npz", id=np.arange(5), a=a, b=a[::-1])
    middle = f'"{a[2]}"' if kind == "M8[ns]" else a[2]
    wanted = {f"a={a[1]!s}:{a[2]!s}": [1, 2], f"a={middle}": [2]}
    for sign, holds in COMPARISONS.items():
        wanted[f"a{sign}{middle}"] = np.flatnonzero(holds(a, a[2])).tolist()
        wanted[f"id*2>99 || ({middle} {sign} a)"] = np.flatnonzero(holds(a[2], a)).tolist()
        wanted[f"a {sign} b ? 1 : 0"] = np.flatnonzero(holds(a, a[::-1])).tolist()
    cuts = [("-c", "id", "--where", cut) for cut in wanted]
    assert dict(zip(wanted, each_result(clhist, cuts, "t.npz"))) == wanted


def test_the_forms_of_a_cut(clhist):
    wanted = {
        "kind=dog": [2],
        "kind = NA": [4],
        "kind==dog": [2],
        "kind!=dog": [1, 4],
        "kind=fish": [],
        "kind=home": [1],
        "kind!=`home`": [2, 4],
        "kind='home'": [],
        "home=Paris": [2],
        "home=a=b": [3],
        'home="10:30"': [4],
        "n!=m": [2],
        "n=m-1": [2],
        "n!=2": [1, 4],
        "n!=2:3": [1, 4],
        "5=4": [4],
        "n=1.5": [],
        "n>1.5": [2, 4],
        "mass (kg)!=8": [1, 2],
        "`mass (kg)`<inf": [1, 2, 3],
        "ok=true": [1, 3],
        'ok=="False"': [2],
        "ok": [1, 3],
        "at=2024-05-06": [3],
        "at=2024-05-01T09:15:2024-05-05": [1, 2],
        "at=:2024-05-01T09:14:59.999999999": [],
        'at>"2024-05-04T23:59:59.9999985"': [2, 3],
        "took=1:00:00:": [2, 4],
        "took<=0.1": [1],
        'kind=="cat" || `mass (kg)`>10': [1, 2],
        "n=1 || id=3": [1],
        "sqrt(2 - id)": [1],
    }
    assert kept_ids(clhist, wanted, PETS) == wanted


def test_a_text_may_have_words_that_join_tests(clhist):
    text = "id,k\n1,Trinidad and Tobago\n2,/?a=1&b=2\n3,/?a=1&id=2\n"
    wanted = {"k=Trinidad and Tobago": [1], "k=/?a=1&b=2": [2], 'k="/?a=1&id=2"': [3]}
    assert kept_ids(clhist, wanted, text) == wanted


@pytest.mark.parametrize("command", [(), ("stats",), ("describe",)])
def test_a_cut_that_leaves_no_row_is_named(clhist, command):
    def said(*cuts):
        cuts = (f"--where={cut}" for cut in cuts)
        return clhist(*command, "-", "-c", "id", *cuts, *SERIAL, stdin=PETS).err

    assert "'kind=Dog': it keeps no row" in said("kind=Dog", "n=9")
    assert "such as cat, dog, NA" in said("kind=Dog")
    assert "'n=1': it keeps none of the rows" in said("kind=dog", "n=1")
    assert "midnight" in said("at=2024-05-01")
    assert "warning" not in said("kind=dog", "n=2")


@pytest.mark.parametrize(
    ("options", "status", "said"),
    [
        ("-c hour(at)", 1, "--define NAME=EXPR"),
        ("-c id --weight-column n/m", 1, "--define NAME=EXPR"),
        ("-c id --by kind,home", 1, "one column each"),
        ("-c id --by kind --by home", 2, "--by is given twice"),
        ("--by kind", 2, "-c in place of --by"),
        ("-c id --stat max --value-column took", 1, "--define 'seconds=`took`'"),
    ],
)
def test_a_wrong_choice_of_columns_names_the_way_out(clhist, options, status, said):
    assert said in refusal(clhist, *options.split(), stdin=PETS, status=status)


def test_cuts_heed_what_is_declared_of_a_column(clhist):
    text = "id,zip,day,stamp\n1,007,01.02.2024,0\n2,7,02.01.2024,7200\n"
    wanted = {"zip=007": [1], "day=2024-02-01:": [1], "hour(stamp)==2": [2], "stamp=:5": [1]}
    declared = "--as-text", "zip", "--time-format", "%d.%m.%Y", "--time-format", "stamp=epoch-s"
    assert kept_ids(clhist, wanted, text, *declared) == wanted
    options = "-c", "id", "--time-format", "epoch-s", "--where", "stamp=1970-01-01T01:00:"
    assert values(clhist, *options, stdin=text) == [2]
    assert "nothing uses 'zip'" in refusal(clhist, "-c", "id", *declared[:2], stdin=text, status=2)


def test_random_cuts_keep_the_rows_that_pandas_does_on_many_threads(clhist, tmp_path):
    rows, generator = np.random.default_rng(3), random.Random(3)
    table = pd.DataFrame(
        {
            "n": rows.integers(-3, 4, 70_000).astype(float),
            "x": rows.normal(size=70_000).round(1),
            "k": rows.choice(["a", "b", "c"], 70_000),
        }
    ).mask(rows.random((70_000, 3)) < 0.05)
    table.to_csv(tmp_path / "t.csv", index_label="id")

    def random_cut(depth):
        pick = generator.choice
        if depth > 0:
            return f"({random_cut(depth - 1)} {pick(['&&', '||'])} {random_cut(depth - 1)})"
        sign = pick(list(COMPARISONS))
        return pick([f"(n {sign} -1)", f"(0.5 {sign} x)", f"(x * 2 {sign} n)", "(k != 'b')"])

    for _ in range(5):
        cut = random_cut(2)
        present = table.dropna(subset=[name for name in table if name in cut])
        kept = present.index[eval(cut.replace("&&", "&").replace("||", "|"), dict(present))]
        options = "--define", "twice=2*id", "-c", "twice", "--where", cut, "--threads", 3
        assert summary(clhist, "t.csv", *options) == {"twice": (len(kept), 0, 2 * sum(kept))}, cut


def test_a_definition_serves_in_every_role_and_in_every_pass_of_a_pipe(clhist):
    x = np.random.default_rng(4).integers(0, 50, 2000)
    columns = {"g": x // 20, "a": x * 0.5, "w": x * 0.5 + 1, "v": 1 - x}
    definitions = ["g=floor(x/20)", "a=x/2", "w=a+1", "`v`=1-x"]
    given = pd.DataFrame(columns).to_csv(index=False)
    for question in [
        "--by g -c a -r 5%:95% --weight-column w --where v=:-3",
        "-c a --stat median --value-column v",
        "-c g -b int --variations a,w",
    ]:
        options = *question.split(), *SERIAL
        text = pd.DataFrame({"x": x}).to_csv(index=False)
        run = clhist(*(f"--define={each}" for each in definitions), *options, stdin=text)
        assert run.out == clhist(*options, stdin=given).out


def test_an_absent_operand_makes_the_result_absent(clhist):
    options = "--define", "w=x>0 ? 1 : y", "-c", "x", "--weight-column", "w", *SERIAL
    assert totals(clhist(*options, stdin="x,y\n1,\n2,NaN\n3,0\n")) == (1, 0, 2, 0)
    array = npy([[1, np.nan], [2, 0]])
    assert values(clhist, "--define", "d=`2`!=5", "-c", "d", stdin=array) == [1]


def test_what_is_not_used_is_not_read(clhist):
    text = "x,y\n" + "1,2\n" * 400 + "1,oops\n"
    assert labels(clhist, "--define", "d=y*2", "-c", "x", stdin=text) == {"1": 401}
    assert "oops" in refusal(clhist, "--define", "d=y*2", "-c", "d", stdin=text)


def test_names(clhist):
    options = "--define", "m=M*pi", "--define", "`m, twice`=2*m"
    found = summary(clhist, "-", *options, stdin="M,pi\n2,3\n")
    assert found == {"M": (1, 0, 2), "pi": (1, 0, 3), "m": (1, 0, 6), "m, twice": (1, 0, 12)}
    assert values(clhist, "--define", "d=y*2", "-c", "d", stdin="y,2020\n4,5\n") == [8]


def test_an_empty_file_has_every_column(clhist):
    options = "--define", "h=hour(t)+x", "--where", "k=a", "--where", 'u>"2024-01-01"', "-c", "h"
    assert totals(clhist("-", *options, "--by", "g", *SERIAL)) == (0, 0, 0, 0)


@pytest.mark.parametrize(
    ("option", "status", "said"),
    [
        ("--where=id>0 && knd=='cat'", 1, ["character 9", "did you mean kind?"]),
        ("--where=mass (kg)>1", 2, ["character 1", "did you mean `mass (kg)`?"]),
        ("--where=id>0 && kind==dog", 1, ["character 15", "goes in quotes"]),
        ("--where=at>2024-05-01", 2, ["a date goes in quotes"]),
        ("--where=at>01/05/2024", 2, ["compared with a number"]),
        ("--where=at=01/05/2024", 2, ["holds dates or times"]),
        ("--where=at=2024-05-02:2024-05-01", 2, ["keeps nothing"]),
        ("--where=1<n<3", 2, ["character 4", "do not chain"]),
        ("--where=kind<'d'", 2, ["== and !="]),
        ("--where=n=='a'", 2, ["--as-text 'n'"]),
        ("--where=kind==n ? 1 : `n`", 2, ["'kind' holds text, and 'n' holds numbers"]),
        ("--where=n>1 and m>1", 2, ["&&"]),
        ('--where=kind=="cat" and n>1', 2, ["character 13", "&&"]),
        ("--where=kind=cat OR kind=dog", 2, ["character 10", "||"]),
        ("--where=kind=cat&n=1", 2, ["character 9", "&&"]),
        ("--where=n=1,2", 2, ["no lists"]),
        ("--where=n in (1, 2)", 2, ["no lists"]),
        ("--where=n=>1", 2, [">="]),
        ("--where=n<>1", 2, ["!="]),
        ("--where=n!=NaN", 2, ["no test for an absent value"]),
        ("--where=isnull(n)", 2, ["no test for an absent value"]),
        ("--where=1<2", 2, ["names no column"]),
        ("--define=d=sqr(n)", 2, ["character 3", "did you mean sqrt?"]),
        ("--define=d=atan2(n)", 2, ["two arguments"]),
        ("--define=d=(n+", 2, ["at its end"]),
        ("--define=d=n,m", 2, ["character 4"]),
        ("--define=d=2n", 2, ["needs *"]),
        ("--define=d=1e999", 2, ["float64"]),
        ("--define=d=kind+1", 2, ["holds text"]),
        ("--define=d=hour(n)", 2, ["--time-format 'n=epoch-s'"]),
        ("--define=d=d+1", 1, ["no column 'd'"]),
        ("--define=n=m", 2, ["already"]),
        ("--define=n+1", 2, ["NAME=EXPR"]),
        pytest.param("--define=d=" + "(" * 65 + "n" + ")" * 65, 2, ["limit of 64"], id="deep"),
        pytest.param("--where=n" + "+n" * 2048, 2, ["limit of 4096"], id="long"),
    ],
)
def test_a_mistake_is_told_before_any_row_is_read(clhist, option, status, said):
    message = refusal(clhist, "-c", "id", option, stdin=PETS + "bad row\n", status=status)
    assert message.startswith("clhist: " + option.partition("=")[0])
    assert [words for words in said if words not in message] == []


def test_an_expression_at_the_limits_works(clhist):
    texts = ["x" + "+x" * 2047, "(" * 64 + "x" + ")" * 64, "!(x)" + "+!(x)" * 800]
    assert defined(clhist, texts, pd.DataFrame({"x": [1]})) == [[2048], [1], [0]]


def test_queries_may_read_one_column_in_different_ways(clhist):
    text = "t,n\n60,9007199254740993\n7200,NaN\n"
    questions = ["-c t -b 1", "-c n --unique --by t", "-c t -b 1 --weight-column n --where t=:99"]
    shared = "-", "--time-format", "t=epoch-s", *SERIAL
    alone = [clhist(*shared, *question.split(), stdin=text).out for question in questions]
    assert "9007199254740993,1" in alone[1]
    assert clhist(*shared, *" --and ".join(questions).split(), stdin=text).out == "\n".join(alone)


@pytest.mark.parametrize(
    ("cells", "wanted"),
    [
        (["b", "a", "", "b"], {"a": 1, "b": 2}),
        (["10", "9", "NA", "10"], {"9": 1, "10": 2}),
        (["1"] * 200_000 + ["0.5"], {"0.5": 1, "1": 200_000}),
        (["9007199254740993", "9007199254740992"], {"9007199254740992": 1, "9007199254740993": 1}),
        (["2024-05-02", "2024-05-01"], {"2024-05-01": 1, "2024-05-02": 1}),
    ],
    ids=["text", "whole", "a late fraction", "long", "dates"],
)
def test_groups_of_every_kind(clhist, cells, wanted):
    text = "g,x\n" + "".join(f"{cell},1\n" for cell in cells)
    run = clhist("--by", "g", "-b", 1, *SERIAL, stdin=text)
    assert list(zip(run.column("g", str), run.counts)) == list(wanted.items())


def test_the_mass_of_muon_pairs(clhist, real_data):
    mass = "m=sqrt(2*pt1*pt2*(cosh(eta1-eta2)-cos(phi1-phi2)))"
    options = "--define", mass, "--where", "Q1!=Q2", "-c", "m", "-b", 12, "-r", "60:120"
    run = clhist(real_data / "Zmumu_Run2011A_masses.csv", *options)
    assert run.counts == [331, 316, 303, 385, 663, 2882, 5005, 597, 170, 94, 50, 31]


def test_heavy_penguins_of_one_island(clhist, real_data):
    table = pd.read_csv(path := real_data / "penguins_raw.csv")
    kept = table[(table.Island == "Dream") & (table["Body Mass (g)"] > 4000)]
    cut = 'Island=="Dream" && `Body Mass (g)`>4000'
    assert labels(clhist, path, "-c", "Species", "--where", cut) == Counter(kept.Species)
