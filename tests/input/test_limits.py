"""Input and jobs past the limits of docs/limits.md, under a cap on memory."""

import gzip
import io
import resource
import struct
import zipfile

import numpy as np
import pytest
from astropy.io import fits
from reading import hdf5, npy_with_header, run_limited, zstd


def described(descr, shape="(1,)", order=False):
    return npy_with_header(f"{{'descr': {descr}, 'fortran_order': {order}, 'shape': {shape}}}")


def many_headers():
    member = described("'<f8'" + " " * 1_000_000)
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as out:
        for index in range(20):
            out.writestr(f"{index}.npy", member)
    return stream.getvalue()


def repeated(start, unit):
    """Four gigabytes once it is decompressed."""
    return gzip.compress(start) + gzip.compress(unit * ((1 << 22) // len(unit))) * 1024


def with_nine_fill_values(file):
    file.create_dataset("x", data=[1.0]).attrs["missing_value"] = np.arange(9.0)


def many_images():
    fits.HDUList([fits.PrimaryHDU(), fits.ImageHDU(np.ones(1))]).writeto(stream := io.BytesIO())
    return stream.getvalue() + stream.getvalue()[2880:] * 4096


PAST_LIMITS = {
    "an endless first line": (lambda: repeated(b"", b"1"), "16 MiB"),
    "an endless later line": (lambda: repeated(b"1\n" * 99_999, b"1"), "16 MiB"),
    "an endless quote": (lambda: repeated(b"1\n" * 99_999 + b'"', b"1\n"), "16 MiB"),
    "endless doubled quotes": (lambda: repeated(b"1\n" * 99_999 + b'"', b'""\n'), "16 MiB"),
    "endless comments": (lambda: repeated(b"", b"# a\n"), "no row"),
    "text columns": (lambda: (b"1," * 70_000 + b"1\n") * 2, "65536 columns"),
    "header size": (lambda: b"\x93NUMPY\x02\x00\xff\xff\xff\xff{", "1 MiB"),
    "headers in an archive": (many_headers, "16 MiB"),
    "rank": (lambda: described("'<f8'", (1,) * 33), "32 dimensions"),
    "nesting": (lambda: described("[('a', " * 9999 + "'<f8'" + ")]" * 9999), "16 deep"),
    "fields": (lambda: described("[('a', [('b', '<f8', (60000,))], (60000,))]"), "many fields"),
    "array columns": (lambda: gzip.compress(described("'<f8'", (1, 10**9))), "65536 columns"),
    "element size": (lambda: gzip.compress(described("'|S2000000000'")), "16 MiB"),
    "shape": (lambda: described("'<f8'", (2**62, 2**62)), "impossibly large"),
    "promised data": (lambda: gzip.compress(described("'<f8'", (10**15, 2), True)), "truncated"),
    "groups": (lambda: hdf5(lambda file: file.create_group("/".join("g" * 40))), "16 deep"),
    "the name of a field": (lambda: described([("a" * 1024, "<f8")]), "1023 bytes"),
    "zstd's window": (lambda: b"\x28\xb5\x2f\xfd\x00\x90" + zstd(b"1\n")[6:], "zstd -d"),
    "a NetCDF header": (
        lambda: b"CDF\x01" + struct.pack(">4I", 0, 10, 1, 17 << 20) + bytes(18 << 20),
        "16 MiB",
    ),
    "fill values": (lambda: hdf5(with_nine_fill_values), "8"),
    "parts of a FITS file": (many_images, "4096"),
}


def memory_cap(build, size):
    """None under AddressSanitizer, which reserves terabytes of addresses."""
    return {} if b"__asan_init" in (build / "clhist").read_bytes() else {resource.RLIMIT_AS: size}


@pytest.mark.parametrize("case", PAST_LIMITS)
def test_input_past_a_limit_is_refused_in_little_memory(build, tmp_path, case):
    make, cause = PAST_LIMITS[case]
    (tmp_path / "data").write_bytes(make())
    done = run_limited(build, tmp_path, ["data", "--threads", "32"], memory_cap(build, 10**9))
    assert (done.returncode, done.stdout) == (1, b"")
    assert cause in done.stderr.decode()


@pytest.mark.parametrize("arguments", ["data -c x -b 1e8", "-d 2e8", "--dims 32 -d 1e6"])
def test_the_size_of_a_job_is_judged_by_the_memory_cap(build, tmp_path, arguments):
    limits = memory_cap(build, 10**9)
    if not limits:
        pytest.skip("AddressSanitizer cannot run under a cap")
    (tmp_path / "data").write_text("x\n1\n")
    done = run_limited(build, tmp_path, arguments.split(), limits)
    assert done.returncode == 2
    assert b"too large" in done.stderr


ROWS = "id,s,x,t\n" + "".join(
    f"{i},k{i},{i / 50_000},{2000 + i % 20}-01-01\n" for i in range(50_000)
)
TOO_MUCH = {
    "two columns of labels": ("-c s --by id", "too many for a dense histogram"),
    "groups past the memory": ("-c x -b 10000 --by s", "memory"),
    "variations": ("-c x -b 1e8 --variations id,x", "too large"),
    "histograms together": ("--and -c x -b 1e7 -r 0:1 " * 30, "together"),
    "histograms": ("--and -c x " * 1001, "up to 1000"),
    "medians": ("-c x -b 5e6 --stat median --value-column id", "percentiles of the bins"),
    "a width": ("-c x --bin-width 1e-12", "268435456"),
    "a step": ("-c t --bin-width 1s", "too large"),
    "definitions": ("".join(f"--define d{i}=x " for i in range(257)), "256 definitions"),
    "percentiles": ("stats -c x -p " + ",".join(str(i / 2) for i in range(129)), "at most 128"),
}


@pytest.mark.parametrize("case", TOO_MUCH)
def test_a_job_past_a_limit_is_refused_in_little_memory(build, tmp_path, case):
    limits = memory_cap(build, 10**9)
    if not limits:
        pytest.skip("AddressSanitizer cannot run under a cap")
    arguments, cause = TOO_MUCH[case]
    (tmp_path / "data").write_text(ROWS)
    done = run_limited(build, tmp_path, [*arguments.removeprefix("--and").split(), "data"], limits)
    assert (done.returncode in (1, 2), done.stdout) == (True, b"")
    assert cause in done.stderr.decode()


def test_long_lines_within_the_limit_need_little_memory(build, tmp_path):
    line = gzip.compress(b"1," + b"a" * 12_000_000 + b"\n")
    (tmp_path / "data").write_bytes(gzip.compress(b"x,y\n" + b"1,a\n" * 99_999) + line * 30)
    arguments = ["data", "-c", "x", "-b", "int", "--threads", "32"]
    done = run_limited(build, tmp_path, arguments, memory_cap(build, 1 << 29))
    assert done.stdout.split()[1:] == [b"0.5,1.5,100029"]
