"""One table, as pandas, xarray and astropy save it in each format, gives the same histograms."""

import astropy.table
import numpy as np
import pandas as pd
import pytest
from reading import SERIAL, totals

ROWS = 500


def make_table():
    generator = np.random.default_rng(8)

    def with_gaps(values):
        return pd.Series(values).mask(generator.random(ROWS) < 0.1)

    def seconds(most):
        return pd.to_timedelta(generator.integers(0, most, ROWS), "s")

    return pd.DataFrame(
        {
            "x": with_gaps(generator.integers(-999, 999, ROWS) / 8),
            "n": with_gaps(generator.integers(0, 9, ROWS)).astype("Int64"),
            "ok": generator.random(ROWS) < 0.3,
            "land": with_gaps(generator.choice(["NA", "Peru", "Sri Lanka", 'a, "b"'], ROWS)),
            "at": with_gaps(pd.Timestamp("2024-02-27") + seconds(400_000)),
            "took": with_gaps(seconds(100_000)),
        }
    )


TABLE = make_table()


def as_dataset():
    return TABLE.astype({"n": float}).fillna({"land": ""}).astype({"land": object}).to_xarray()


def as_arrays():
    arrays = {name: column.to_numpy() for name, column in as_dataset().items()}
    return arrays | {"land": arrays["land"].astype(str)}


def save_fits(path):
    written = {
        "n": np.ma.array(TABLE.n.fillna(0).to_numpy(int), mask=TABLE.n.isna(), fill_value=-1),
        "at": np.datetime_as_string(TABLE["at"].to_numpy(), "s"),
        "took": TABLE.took.map(str).to_numpy(str),
    }
    astropy.table.Table(as_arrays() | written).write(path, format="fits")


WRITERS = {
    "csv": lambda path: TABLE.to_csv(path),
    "spreadsheet": lambda path: TABLE.to_csv(path, sep=";", decimal=",", encoding="utf-16"),
    "parquet": lambda path: TABLE.astype({"land": "category"}).to_parquet(path, row_group_size=99),
    "feather": lambda path: TABLE.to_feather(path),
    "json": lambda path: TABLE.to_json(path, orient="records", lines=True, date_format="iso"),
    "netcdf 4": lambda path: as_dataset().to_netcdf(path, format="NETCDF4"),
    "netcdf 3": lambda path: as_dataset().to_netcdf(path, format="NETCDF3_64BIT"),
    "npz": lambda path: np.savez(path.with_suffix(".npz"), **as_arrays()),
    "fits": save_fits,
}
QUESTIONS = [
    "-c x",
    "-c n,ok -b int",
    "-c land --weight-column x --where x=-999:",
    "-c at",
    "-c took -b 12",
    "-c land,at -b 6",
    "-c at --unique",
    "--define d=x*n+hour(at) -c d --by land --where land!=NA --where took>60||ok",
    "-c n --by n --variations ok,n --where at>'2000-01-01'",
]


def answers(clhist, folder, write):
    write(folder / "table.npz")
    runs = [clhist("table.npz", *question.split(), *SERIAL) for question in QUESTIONS]
    return [(run.rows, totals(run)) for run in runs]


@pytest.mark.parametrize("form", list(WRITERS)[1:])
def test_each_format_gives_the_histograms_of_csv(clhist, tmp_path, form):
    assert answers(clhist, tmp_path, WRITERS[form]) == answers(clhist, tmp_path, WRITERS["csv"])


def test_those_are_the_histograms_of_pandas(clhist):
    text = TABLE.to_csv()
    run = clhist("-c", "land", *SERIAL, stdin=text)
    assert dict(zip(run.column("land", str), run.counts)) == TABLE.land.value_counts().to_dict()
    for name, convert in [("at", pd.Timestamp), ("took", pd.Timedelta)]:
        run = clhist("-c", name, *SERIAL, stdin=text)
        bins = zip(run.column(f"{name}_lo", convert), run.column(f"{name}_hi", convert))
        assert run.counts == [TABLE[name].between(*limits, "left").sum() for limits in bins]
        assert sum(run.counts) == TABLE[name].count()
