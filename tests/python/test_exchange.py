"""C, Python and the command each open what the others save."""

import json
import subprocess

import hist
import numpy as np
import pytest
import uhi.io.json

import clhist as package
from clhist import Category, Histogram, Regular, Time

KINDS = ["pear", "fig", "pear", "été"]
DAYS = np.array(["2024-02-28", "2024-02-29", "2024-02-29", "2024-03-01"], "M8[D]")
TABLE = "kind,day\n" + "".join(f"{kind},{day}\n" for kind, day in zip(KINDS, DAYS))


@pytest.fixture
def add_in_c(build, tmp_path):
    def add(*names):
        subprocess.run([build / "examples/add_results", *names], cwd=tmp_path, check=True)
        return names[-1]

    return add


@pytest.mark.parametrize(("first", "second"), [(".npz", ".json"), (".json", ".npz")])
def test_a_result_passes_through_all_three(clhist, add_in_c, tmp_path, first, second):
    made = Histogram(Category(name="kind"), Time("2024-02-28", "2024-03-02", "1d", name="day"))
    made.fill(KINDS, DAYS)
    made.save(tmp_path / f"python{first}")
    like = ["-c", "kind,day", "--like", f"python{first}"]
    clhist("-", *like, "-o", f"command{second}", stdin=TABLE)
    assert package.load(tmp_path / f"command{second}") == made

    total = add_in_c(f"python{first}", f"command{second}", f"c{first}")
    assert package.load(tmp_path / total) == made + made
    shown = clhist("show", total)
    assert shown.column("kind", str)[::3] == ["fig", "pear", "été"]
    assert shown.counts == [0, 2, 0, 2, 2, 0, 0, 0, 2]


@pytest.mark.parametrize("name", ["r.npz", "r.json"])
def test_the_command_shows_what_python_derived(clhist, tmp_path, name):
    made = Histogram(Regular(2, 0, 2, name="x", label="x [m]", flow=True, closed=False))
    made.fill([0.5, 1.5, 1.5, 2])
    (made * 3 - made).save(tmp_path / name)
    shown = clhist("show", name)
    assert (shown.column("sum"), shown.column("variance")) == ([0, 2, 4, 2], [0, 10, 20, 10])
    assert clhist("show", name, "--format", "chart").out.startswith("sum of weights by x [m]")


@pytest.mark.parametrize("storage", ["Int64", "Double", "Weight", "Mean"])
def test_a_file_of_hist_loads_as_its_histogram_does(tmp_path, storage):
    axes = hist.axis.Integer(0, 2, underflow=False, name="n"), hist.axis.StrCategory(["a"])
    theirs = hist.Hist(*axes, storage=getattr(hist.storage, storage)())
    theirs.fill([0, 0, 5], ["a", "a", "b"], **({"sample": [1, 4, 9]} if storage == "Mean" else {}))
    (tmp_path / "h.json").write_text(json.dumps(theirs, default=uhi.io.json.default))
    assert package.load(tmp_path / "h.json") == Histogram.from_uhi(theirs._to_uhi_())
