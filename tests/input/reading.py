"""Shows what the command has read, by way of its results."""

import io
import re
import resource
import shlex
import subprocess

import h5py
import numpy as np

SERIAL = ("--device", "serial")


def totals(run):
    """The rows in range, outside, missing and rejected."""
    found = [
        re.search(rf"([\d,]+) {name}", run.err.splitlines()[-1])
        for name in ("in range", "outside", "missing", "rejected")
    ]
    return tuple(int(match[1].replace(",", "")) if match else 0 for match in found)


def values(clhist, *arguments, convert=float, **keywords):
    """One column's values, sorted."""
    run = clhist(*arguments, "--unique", *SERIAL, **keywords)
    return [convert(value) for value, count in run.rows[1:] for _ in range(int(count))]


def rows(clhist, *arguments, **keywords):
    """The rows of columns that hold small whole numbers, sorted."""
    run = clhist(*arguments, "--sparse", "-b", "int", *SERIAL, **keywords)
    return [
        tuple(round(float(lo) + 0.5) for lo in row[:-1:2])
        for row in run.rows[1:]
        for _ in range(int(row[-1]))
    ]


def rows_of(*columns):
    return sorted(zip(*(np.ravel(column).tolist() for column in columns)))


def refusal(clhist, *arguments, status=1, **keywords):
    """The message of a run that fails, having printed no result."""
    run = clhist(*arguments, *SERIAL, status=status, **keywords)
    assert run.out == ""
    assert 1 <= len(run.err.splitlines()) <= 3
    return run.err


def npy(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, np.asanyarray(array), version)
    return stream.getvalue()


def npy_with_header(header, data=b""):
    return b"\x93NUMPY\x02\x00" + len(header).to_bytes(4, "little") + header.encode() + data


def zstd(data):
    """A zstd frame of uncompressed blocks, which needs no library to write."""
    frame = bytearray(b"\x28\xb5\x2f\xfd\x00\x38")
    step = 1 << 16
    for start in range(0, len(data), step):
        block = data[start : start + step]
        frame += (len(block) << 3 | (start + step >= len(data))).to_bytes(3, "little") + block
    return bytes(frame)


def labels(clhist, *arguments, **keywords):
    """The count of each text or time in one column, without the quote that guards a sign."""
    run = clhist(*arguments, "--unique", *SERIAL, **keywords)
    return {label.removeprefix("'"): int(count) for label, count in run.rows[1:]}


def summary(clhist, *arguments, **keywords):
    """Each column's count, missing count and sum."""
    run = clhist("stats", *arguments, *SERIAL, **keywords)
    figures = zip(run.column("count", int), run.column("missing", int), run.column("sum"))
    return dict(zip(run.column("column", str), figures))


def advice(message):
    """The options that a message says to give, each as the words to type."""
    return [shlex.split(found) for found in re.findall(r"--[a-z-]+ '[^']*'", message)]


def hdf5(fill):
    with h5py.File(stream := io.BytesIO(), "w") as file:
        fill(file)
    return stream.getvalue()


def run_limited(build, tmp_path, arguments, limits, stdin=b""):
    def restrict():
        for kind, value in limits.items():
            resource.setrlimit(kind, (value, value))

    return subprocess.run(
        [build / "clhist", *arguments, *SERIAL],
        input=stdin,
        capture_output=True,
        cwd=tmp_path,
        env={"TMPDIR": str(tmp_path)},
        preexec_fn=restrict,
        check=False,
    )
