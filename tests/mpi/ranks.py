"""clhist-mpi against clhist. `make test-mpi` runs this."""

import gzip
import os
import re
import subprocess

import h5py
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

ROWS = 20_011
MPIRUN = ["mpirun", "--oversubscribe", "--allow-run-as-root", "--bind-to", "none"]
# On one machine these save probing for networks, and a pause before a failed job is ended.
QUICK = {
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    generator = np.random.default_rng(6)
    # Sorted, so that no rank alone sees the whole range.
    x, y = np.sort(generator.normal(size=ROWS)), generator.normal(size=ROWS)
    w = generator.normal(size=ROWS) * 10.0 ** generator.integers(-100, 100, ROWS)
    y[::97] = np.nan
    table = np.column_stack([x, y, w])
    np.save(folder / "rows.npy", table)
    np.save(folder / "columns.npy", np.asfortranarray(table))
    np.save(folder / "one.npy", [7.0])
    table.tofile(folder / "rows.raw")
    generator.integers(2**60, 2**60 + 500, ROWS).tofile(folder / "keys.raw")
    with h5py.File(folder / "table.h5", "w") as file:
        for name, column in zip("xyw", table.T):
            file.create_dataset(name, data=column, compression="gzip")
    times = np.datetime64("2024-05-01", "s") + (x * 1e5).astype(int)
    typed = pa.table({"kind": [f"k{value:.0f}" for value in x], "at": times, "y": y})
    pq.write_table(typed, folder / "typed.parquet", row_group_size=3000)
    for index, part in enumerate(np.array_split(table, 4)):
        np.savetxt(folder / f"{index}.csv", part, delimiter=",", header="x,y,w")
    (folder / "3.csv.gz").write_bytes(gzip.compress((folder / "3.csv").read_bytes()))
    (folder / "bad.csv").write_text("x,y,w\n1,2,3\n4,oops,6\n")
    (folder / "worse.csv").write_text("x,y,w\n1,2,3\n-999,3,3\n4,ah,?\n")
    return folder


@pytest.fixture
def alone(build, data):
    def run(*arguments):
        command = [build / "clhist", *arguments]
        return subprocess.run(command, capture_output=True, text=True, cwd=data, check=True)

    return run


@pytest.fixture
def mpirun(build, data):
    def run(ranks, *arguments, status=0, env=None):
        done = subprocess.run(
            [*MPIRUN, "-n", str(ranks), build / "clhist-mpi", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            cwd=data,
            env={**os.environ, **QUICK, **(env or {})},
            timeout=60,
            check=False,
        )
        assert done.returncode == status, done.stderr
        return done

    return run


CASES = {
    "dense": "rows.npy -c 1,2 -b 12",
    "sparse": "columns.npy -c 1,2 -b 1000 --sparse --flow -r auto:1",
    "exact": "table.h5 -c x,y -b 5 --weight-column w --exact --variance",
    "sparse, exact": "rows.raw --type f64 --dims 3 -c 1 -b 999 --weight-column 3 --sparse --exact",
    "distinct": "keys.raw --type i64 --unique",
    "text": "0.csv 1.csv bad.csv 2.csv 3.csv.gz -c y --where x=-1: --skip-bad-rows",
    "two arrays": "rows.npy columns.npy -c 1 --stat max --value-column 2 -r -9:9",
    "fractions": "rows.npy -c 1,2 -b 5 --fraction --cumulative --format json",
    "deviation": "table.h5 -c x -b 3 --stat std --value-column y --format json",
    "text and times": "typed.parquet -c kind,at -b 9 -r 5%:95%",
    "distinct times": "typed.parquet -c at --unique",
    "percentile limits": "0.csv 1.csv 2.csv -c x,y -r 1%:99% -b y=auto",
    "medians": "table.h5 -c x -b 900 --sparse --stat median --value-column y --check",
    "expressions": "typed.parquet --define h=hour(at)/2 -c h --by kind --where weekday(at)<6",
    "groups of numbers": "typed.parquet --define n=floor(y) -c at -b 4 --by n --slice n=-1:1",
    "variations": "table.h5 -c x -b 5 --variations y,w --exact --scale 2",
    "one pass": "0.csv 1.csv 2.csv -c x --and -c y -r 1%:99% --where x=0: --and -c x,y --sparse",
    "one row": "one.npy -b 4",
    "one text": "0.csv -c x,y -b 50 --sparse",
}


@pytest.mark.parametrize(
    ("case", "ranks"),
    [(case, ranks) for case in list(CASES)[:3] for ranks in (1, 2)] + [(case, 3) for case in CASES],
)
def test_ranks_give_the_bits_of_one_process(alone, mpirun, case, ranks):
    arguments = [*CASES[case].split(), "--device", "serial"]
    wanted, found = alone(*arguments), mpirun(ranks, *arguments)
    assert found.stdout == wanted.stdout
    totals = wanted.stderr.splitlines()[-1]
    assert found.stderr.count(totals) == 1


@pytest.mark.parametrize("source", ["rows.npy", "one.npy"])
def test_ranks_find_the_percentiles_of_one_process(alone, mpirun, source):
    def counts_and_percentiles(done):
        return [row.split(",")[:5] + row.split(",")[-2:] for row in done.stdout.splitlines()]

    arguments = ["stats", source, "-p", "50,99.9", "--device", "host"]
    wanted = counts_and_percentiles(alone(*arguments))
    assert wanted[0][-2:] == ["p50", "p99.9"]
    assert counts_and_percentiles(mpirun(3, *arguments)) == wanted


@pytest.mark.parametrize(
    "arguments",
    [
        ["typed.parquet"],
        ["table.h5", "--where", "x=0:"],
        ["0.csv", "bad.csv", "1.csv", "worse.csv", "--check"],
        ["worse.csv", "0.csv", "1.csv", "--as-text", "x"],
    ],
)
def test_a_description_is_the_same_from_any_number_of_ranks(alone, mpirun, arguments):
    arguments = ["describe", *arguments, "--device", "host", "--format", "json"]
    wanted = alone(*arguments).stdout
    assert '"p50"' in wanted
    assert mpirun(3, *arguments).stdout == wanted


def test_ranks_on_opencl(alone, mpirun):
    arguments = ["rows.npy", "-c", "1", "-r", "-2:2"]
    found = mpirun(2, *arguments, "--device", "cpu")
    assert found.stdout == alone(*arguments, "--device", "serial").stdout


def test_ranks_take_listed_devices_in_turn(mpirun):
    message = mpirun(2, "rows.npy", "-c", "1", "--device", "0,999", status=3).stderr
    assert "clhist-mpi: rank 1:" in message
    assert "999" in message


@pytest.mark.parametrize("limits", ["auto", "0:1"])
def test_one_rank_fails_them_all_and_nothing_is_written(mpirun, tmp_path, limits):
    (output := tmp_path / "out.csv").write_text("earlier")
    files = ["0.csv", "1.csv", "bad.csv"]
    done = mpirun(3, *files, "-c", "y", "-r", limits, "-o", output, "--format", "csv", status=1)
    assert done.stderr.count("clhist-mpi: ") == 1
    assert "rank 2: bad.csv, line 3, column 2" in done.stderr
    assert done.stdout == ""
    assert list(tmp_path.iterdir()) == [output]
    assert output.read_text() == "earlier"


def test_a_failure_does_not_wait_for_the_others(mpirun, tmp_path):
    with (endless := tmp_path / "endless.raw").open("wb") as file:
        file.truncate(1 << 40)
    (odd := tmp_path / "odd.raw").write_bytes(b"123")
    done = mpirun(2, endless, odd, "--type", "f32", "-r", "0:1", "--device", "serial", status=1)
    endless.unlink()
    assert "odd.raw has 3 bytes" in done.stderr


def test_what_every_rank_would_say_is_said_once(mpirun):
    assert mpirun(3, "--version").stdout.count("clhist") == 1
    assert mpirun(3, "rows.npy", "--bogus", status=2).stderr.count("clhist-mpi: ") == 1
    assert mpirun(3, "rows.npy", "-c", "1", "--where", "2=99:").stderr.count("keeps no row") == 1
    assert mpirun(2, "-", status=2).stderr.count("cannot share standard input") == 1


def test_ranks_on_the_host_start_no_driver(alone, mpirun):
    arguments = ["rows.npy", "-c", "1", "-r", "-2:2"]
    found = mpirun(2, *arguments, "--device", "host", env={"LD_DEBUG": "files"})
    assert found.stdout == alone(*arguments, "--device", "serial").stdout
    assert "libutf8proc" in found.stderr
    assert not re.search(r"file=\S*libOpenCL\S* .*dynamically loaded by \S*clhist", found.stderr)


def test_ranks_write_every_output_of_a_pass_or_none(alone, mpirun, tmp_path):
    def both(first, second):
        plot = ["-c", "y", "--by", "kind", "--ratio", "-o", tmp_path / first]
        return ["typed.parquet", *plot, "--and", "-c", "at", "-o", tmp_path / second, "--check"]

    mpirun(3, *both("a.svg", "absent/b.csv"), "--device", "host", status=1)
    assert list(tmp_path.iterdir()) == []
    mpirun(3, *both("a.svg", "b.csv"), "--device", "host")
    alone(*both("c.svg", "d.csv"), "--device", "host")
    for found, wanted in [("a.svg", "c.svg"), ("b.csv", "d.csv")]:
        assert (tmp_path / found).read_text() == (tmp_path / wanted).read_text()
