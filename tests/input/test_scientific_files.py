"""NetCDF, FITS, and what attributes and layouts mean in HDF5."""

import gzip
import json
import shutil

import h5py
import netCDF4
import numpy as np
import pytest
from astropy.io import fits
from reading import SERIAL, labels, refusal, rows, rows_of, summary, totals, values

CLASSIC = ["NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA"]
each_netcdf = pytest.mark.parametrize("version", [*CLASSIC, "NETCDF4"])


@pytest.fixture
def netcdf(tmp_path):
    def write(version, stored, length=None, **attributes):
        with netCDF4.Dataset(tmp_path / "a.nc", "w", format=version) as file:
            file.createDimension("obs", length)
            fill = attributes.pop("_FillValue", None)
            variable = file.createVariable("v", stored.dtype, ("obs",), fill_value=fill)
            variable.set_auto_maskandscale(False)
            variable.setncatts(attributes)
            variable[: len(stored)] = stored
        return "a.nc"

    return write


@each_netcdf
def test_fill_values_and_packing_are_applied(clhist, tmp_path, netcdf, version):
    stored = np.array([20, -32768, 40, -1], "i2")
    packing = {"scale_factor": 0.5, "add_offset": 270.0, "units": "K"}
    path = netcdf(version, stored, _FillValue=-32768, missing_value=np.int16(-1), **packing)
    assert summary(clhist, path) == {"v": (2, 2, 570)}
    assert summary(clhist, "-", stdin=gzip.compress((tmp_path / path).read_bytes()))["v"][2] == 570
    assert summary(clhist, path, "--na", 280) == {"v": (1, 3, 290)}
    assert clhist("stats", path, "--axis", 0, *SERIAL).column("sum") == [570]
    assert values(clhist, path, "--stored-values") == sorted(stored)
    assert "v (K)" in json.dumps(json.loads(clhist(path, "--format", "json", *SERIAL).out))


@each_netcdf
def test_other_conventions(clhist, netcdf, version):
    assert summary(clhist, netcdf(version, np.array([1.5], "f4"), 3)) == {"v": (1, 2, 1.5)}
    path = netcdf(version, np.array([-2, -1], "i1"), _Unsigned="true", _FillValue=-1)
    assert values(clhist, path) == [254]
    path = netcdf(version, np.array([3], "i2"), scale_factor=np.float32(0.1))
    assert values(clhist, path) == [float(np.float32(3) * np.float32(0.1))]


@pytest.mark.parametrize("version", ["NETCDF3_CLASSIC", "NETCDF4"])
@pytest.mark.parametrize(
    ("units", "stored", "wanted"),
    [
        ("days since 1900-1-1 0:0:0", 45000 + 1 / 24, "2023-03-17T01:00:00"),
        ("hours since 1-1-1 00:00:0.0", 17067072.0, "1948-01-01"),
        ("seconds since 2000-01-01T00:00:00+01:00", np.int32(90), "1999-12-31T23:01:30"),
    ],
)
def test_units_of_time(clhist, netcdf, version, units, stored, wanted):
    path = netcdf(version, np.array([stored]), units=units)
    assert labels(clhist, path, "-c", "v") == {wanted: 1}
    assert summary(clhist, path) == {"v": (1, 0, stored)}
    path = netcdf(version, np.array([stored]), units=units, calendar="360_day")
    assert values(clhist, path, "-c", "v") == [stored]


@pytest.mark.parametrize("version", CLASSIC)
@pytest.mark.parametrize("records", [None, 7])
def test_a_truncated_classic_file_is_refused(clhist, tmp_path, version, records):
    cube = np.arange(42, dtype="i2").reshape(7, 2, 3)
    with netCDF4.Dataset(tmp_path / "a.nc", "w", format=version) as file:
        for name, length in zip("tyx", (records, 2, 3)):
            file.createDimension(name, length)
        file.createVariable("odd", "i1", ("t",))[:] = np.arange(7)
        file.createVariable("cube", "i2", tuple("tyx"))[:] = cube
    assert rows(clhist, "a.nc", "--dataset", "cube", "--flatten") == rows_of(cube)
    data = (tmp_path / "a.nc").read_bytes()
    for size in (6, 50, len(data) - 30, len(data) - 1):
        assert "truncated" in refusal(clhist, "-c", "odd", stdin=data[:size])
    assert "malformed" in refusal(clhist, "-c", "odd", stdin=data[:12] + b"\x7f" * 99)


def test_a_name_is_only_a_path(clhist, tmp_path, netcdf):
    shutil.copy(tmp_path / netcdf(CLASSIC[0], np.array([5.0])), tmp_path / "[x]a.nc#mode=zarr")
    assert values(clhist, "[x]a.nc#mode=zarr") == [5]
    fits.PrimaryHDU(np.array([6.0])).writeto(tmp_path / "b.fits")
    assert "cannot open" in refusal(clhist, "b.fits[0]")
    (tmp_path / "b.fits").rename(tmp_path / "!b.fits[1][x>2]")
    assert values(clhist, "!b.fits[1][x>2]") == [6]


@pytest.mark.parametrize("kind", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"])
def test_fits_keeps_the_extremes_of_every_type(clhist, tmp_path, kind):
    limits = (np.finfo if kind[0] == "f" else np.iinfo)(kind)
    image = np.array([[limits.min, 1], [2, limits.max]], kind)
    fits.PrimaryHDU(image).writeto(tmp_path / "a.fits")
    found = values(clhist, "a.fits", convert=float if kind[0] == "f" else int)
    assert found == image.ravel().tolist()


def test_fits_images(clhist, tmp_path):
    scaled = fits.ImageHDU(np.array([[2, -9, 4]], "i2"), name="SCI")
    scaled.header.update(BSCALE=0.5, BZERO=10, BLANK=-9)
    noisy = np.random.default_rng(1).normal(size=(40, 40)).astype("f4")
    noisy[3, 4] = np.nan
    parts = [fits.PrimaryHDU(), scaled, fits.CompImageHDU(noisy, name="PACKED")]
    fits.HDUList(parts).writeto(tmp_path / "a.fits")
    assert summary(clhist, "a.fits", "-c", "sci") == {"SCI": (2, 1, 23)}
    assert values(clhist, "a.fits", "--dataset", 1, "--stored-values") == [-9, 2, 4]
    wanted = fits.getdata(tmp_path / "a.fits", "PACKED")
    assert values(clhist, "a.fits", "-c", "packed") == sorted(wanted[~np.isnan(wanted)].tolist())
    assert "PRIMARY, SCI, PACKED" in refusal(clhist, "a.fits", "--dataset", "dark")


def test_fits_tables(clhist, tmp_path):
    columns = [
        fits.Column("n", "J", null=-1, array=[1, -1, 3]),
        fits.Column("v", "2E", array=[[1, 2], [3, 4], [5, 6]]),
        fits.Column("ok", "L", array=[True, False, True]),
        fits.Column("tag", "5A", array=["a", "", "b c"]),
        fits.Column("ragged", "PJ()", array=[[1], [2, 3], []]),
    ]
    fits.BinTableHDU.from_columns(columns, name="EVENTS").writeto(tmp_path / "a.fits")
    found = summary(clhist, "a.fits")
    assert found == {"n": (2, 1, 4), "v[0]": (3, 0, 9), "v[1]": (3, 0, 12), "ok": (3, 0, 2)}
    assert labels(clhist, "a.fits", "-c", "tag") == {"a": 1, "b c": 1}
    assert "not plain numbers" in refusal(clhist, "a.fits", "-c", "ragged")
    written = [fits.Column("x", "F6.2", array=[1.5, 2.25]), fits.Column("n", "I4", array=[3, 4])]
    fits.TableHDU.from_columns(written).writeto(tmp_path / "b.fits")
    assert summary(clhist, "b.fits") == {"x": (2, 0, 3.75), "n": (2, 0, 7)}


def test_a_truncated_or_damaged_fits_file_is_refused(clhist, tmp_path):
    parts = [fits.PrimaryHDU(np.arange(1000.0)), fits.ImageHDU(np.arange(9.0))]
    fits.HDUList(parts).writeto(tmp_path / "a.fits", checksum=True)
    data = (tmp_path / "a.fits").read_bytes()
    assert totals(clhist("-c", "PRIMARY", *SERIAL, stdin=data))[0] == 1000
    for size in (100, 5000, 4 * 2880 + 3, 4 * 2880 + 500, len(data) - 2880):
        assert "truncated" in refusal(clhist, "-c", "PRIMARY", stdin=data[:size])
    assert "checksum" in refusal(clhist, "-c", "PRIMARY", stdin=data[:4000] + b"x" + data[4001:])


def test_a_virtual_dataset_needs_its_sources(clhist, tmp_path):
    (folder := tmp_path / "run").mkdir()
    layout = h5py.VirtualLayout((4,), "f8")
    for index in range(2):
        with h5py.File(folder / f"{index}.h5", "w") as file:
            file["x"] = [index + 1.0] * 2
        layout[2 * index : 2 * index + 2] = h5py.VirtualSource(f"{index}.h5", "x", (2,))
    with h5py.File(folder / "all.h5", "w") as file:
        file.create_virtual_dataset("x", layout)
    assert values(clhist, "run/all.h5") == [1, 1, 2, 2]
    h5py.File(folder / "1.h5", "w").close()
    assert "'x' is not in 1.h5" in refusal(clhist, "run/all.h5")
    (folder / "1.h5").unlink()
    assert "1.h5 cannot be opened" in refusal(clhist, "run/all.h5")


@pytest.mark.parametrize("chunks", [(3, 50, 50), (2, 500, 9), (1, 500, 100)])
def test_chunks_that_span_an_early_axis_keep_the_order(clhist, tmp_path, chunks):
    cube = np.arange(3 * 700 * 601, dtype="f8").reshape(3, 700, 601) % 11
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.create_dataset("packed", data=cube, chunks=chunks, compression=1)
        file["plain"] = cube
    run = clhist("a.h5", "--flatten", "-b", 11, "-r", "0:11", *SERIAL)
    assert np.array_equal(
        np.reshape(run.counts, (11, 11)), np.diag(np.bincount(cube.astype(int).flat))
    )


def test_strings_in_hdf5(clhist, tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["loose"] = ["é", "", "é"]
        file["t"] = np.array(
            [(b"ab", "x", 1)] * 3, [("f", "S2"), ("v", h5py.string_dtype()), ("n", "i2")]
        )
    assert labels(clhist, "a.h5", "-c", "loose") == {"é": 2}
    assert clhist("a.h5", "-c", "f,t.v", *SERIAL).rows[1:] == [["ab", "x", "3"]]
