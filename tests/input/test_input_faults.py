"""Damaged files, and trouble with temporary files."""

import gzip
import io
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from reading import SERIAL, hdf5, npy, refusal, run_limited, totals, zstd

SAMPLES = np.random.default_rng(3).normal(size=3000)
TEXT = "".join(f"{sample}\n" for sample in SAMPLES).encode()


def npz(save):
    save(stream := io.BytesIO(), x=SAMPLES)
    return stream.getvalue()


WITH_CHECKSUMS = {
    "gzip": gzip.compress(TEXT),
    "gzipped npy": gzip.compress(npy(SAMPLES), 0),
    "npz": npz(np.savez),
    "compressed npz": npz(np.savez_compressed),
    "hdf5": hdf5(lambda file: file.create_dataset("x", data=SAMPLES, fletcher32=True)),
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


def test_a_piped_table_is_not_copied_to_see_whether_it_is_a_result(build):
    done = subprocess.run(
        ["sh", "-c", 'ulimit -f 1000; yes Pt | "$0" show -', build / "clhist"],
        capture_output=True,
        check=False,
    )
    assert b"not an .npz file" in done.stderr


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
