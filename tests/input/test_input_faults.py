"""Damaged files, input past the limits, and trouble with temporary files."""

import gzip
import io
import resource
import signal
import subprocess
import zipfile
from pathlib import Path

import h5py
import numpy as np
import pytest
from reading import SERIAL, npy, npy_with_header, refusal, totals, zstd

SAMPLES = np.random.default_rng(3).normal(size=3000)
TEXT = "".join(f"{sample}\n" for sample in SAMPLES).encode()


def npz(save):
    save(stream := io.BytesIO(), x=SAMPLES)
    return stream.getvalue()


def hdf5(fill=lambda file: file.create_dataset("x", data=SAMPLES, fletcher32=True)):
    with h5py.File(stream := io.BytesIO(), "w") as file:
        fill(file)
    return stream.getvalue()


WITH_CHECKSUMS = {
    "gzip": gzip.compress(TEXT),
    "gzipped npy": gzip.compress(npy(SAMPLES), 0),
    "npz": npz(np.savez),
    "compressed npz": npz(np.savez_compressed),
    "hdf5": hdf5(),
}
WHOLE = {**WITH_CHECKSUMS, "npy": npy(SAMPLES), "zstd": zstd(TEXT)}


@pytest.mark.parametrize("data", WHOLE.values(), ids=WHOLE)
def test_a_truncated_file_is_refused(clhist, tmp_path, data):
    assert totals(clhist("-", *SERIAL, stdin=data)) == (3000, 0, 0, 0)
    for size in (9, 70, len(data) // 2, len(data) - 8, len(data) - 1):
        (tmp_path / "cut").write_bytes(data[:size])
        assert "cut" in refusal(clhist, "cut", "-r", "0:1")
        assert "standard input" in refusal(clhist, "-", stdin=data[:size])


@pytest.mark.parametrize("data", WITH_CHECKSUMS.values(), ids=WITH_CHECKSUMS)
def test_a_flipped_bit_is_noticed_where_there_is_a_checksum(clhist, tmp_path, data):
    damaged = bytearray(data)
    damaged[len(data) // 2] ^= 1
    (tmp_path / "damaged").write_bytes(damaged)
    assert "damaged" in refusal(clhist, "damaged", "-r", "0:1")


def test_a_second_array_is_not_dropped(clhist, tmp_path):
    (tmp_path / "two.npy").write_bytes(npy(SAMPLES) * 2)
    assert "goes on after" in refusal(clhist, "two.npy")
    assert "goes on after" in refusal(clhist, "-", stdin=npy(SAMPLES) * 2)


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
}


def memory_cap(build, size):
    """None under AddressSanitizer, which reserves terabytes of addresses."""
    return {} if b"__asan_init" in (build / "clhist").read_bytes() else {resource.RLIMIT_AS: size}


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


def test_a_piped_table_is_not_copied_to_see_whether_it_is_a_result(build):
    done = subprocess.run(
        ["sh", "-c", 'ulimit -f 1000; yes Pt | "$0" show -', build / "clhist"],
        capture_output=True,
        check=False,
    )
    assert b"not an .npz file" in done.stderr


def test_long_lines_within_the_limit_need_little_memory(build, tmp_path):
    line = gzip.compress(b"1," + b"a" * 12_000_000 + b"\n")
    (tmp_path / "data").write_bytes(gzip.compress(b"x,y\n" + b"1,a\n" * 99_999) + line * 30)
    arguments = ["data", "-c", "x", "-b", "int", "--threads", "32"]
    done = run_limited(build, tmp_path, arguments, memory_cap(build, 1 << 29))
    assert done.stdout.split()[1:] == [b"0.5,1.5,100029"]


def test_a_spool_that_cannot_grow_is_an_error(build, tmp_path):
    limits = {resource.RLIMIT_FSIZE: 1 << 20}
    done = run_limited(build, tmp_path, ["--type", "f64", "-o", "a.csv"], limits, bytes(50 << 20))
    assert done.returncode == 1
    assert b"cannot write a temporary file" in done.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_spool_leaves_nothing(build, tmp_path, stop):
    command = [build / "clhist", "--type", "f64", "-o", "a.csv", *SERIAL]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        bufsize=0,
        cwd=tmp_path,
        env={"TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(bytes(70 << 20))
        held = [link.readlink() for link in Path(f"/proc/{process.pid}/fd").iterdir()]
        assert any(target.parent == tmp_path for target in held)
        process.send_signal(stop)
        assert process.wait() == -stop
    assert list(tmp_path.iterdir()) == []
