"""Many files, cuts, compression and pipes."""

import gzip
import os
import pty
import resource
import subprocess
import time

import numpy as np
import pytest
from reading import SERIAL, npy, refusal, rows, totals, values, zstd


def test_files_of_any_format_are_matched_by_name(clhist, tmp_path):
    (tmp_path / "empty.csv").touch()
    (tmp_path / "a.csv").write_text("x,y\n1,2\n")
    (tmp_path / "b.gz").write_bytes(gzip.compress(b"note;Y;X\nhi;4,0;3,0\n"))
    np.savez(tmp_path / "c.npz", y=[6], x=[5.0])
    files = ("empty.csv", "a.csv", "-", "b.gz", "empty.csv", "c.npz")
    for columns in [(), ("-c", "x,y"), ("-c", "1,2")]:
        found = rows(clhist, *files, *columns, stdin="y x\n8 7\n")
        assert found == [(1, 2), (3, 4), (5, 6), (7, 8)]


@pytest.mark.parametrize("command", [(), ("-r", "0:9"), ("stats",)])
def test_empty_files_are_named(clhist, tmp_path, command):
    """A failed export leaves one, and the totals alone would not show it."""
    for name, text in {"a": "x\n1\n", "header": "x\n", "none": "", "blank\x1b": "\n"}.items():
        (tmp_path / name).write_text(text)
    assert "warning" not in clhist(*command, "a", "header").err
    assert "warning: none is empty" in clhist(*command, "a", "none").err
    warned = clhist(*command, "blank\x1b", "a", "none", "-q").err
    assert warned == "clhist: warning: 2 files are empty; the first is blank\\x1b\n"


def test_files_that_do_not_match_are_refused(clhist, tmp_path):
    for name, text in {"a": "x,y\n1,2\n", "b": "x,z\n1,2\n", "c": "3,4\n", "d": "5,6,7\n"}.items():
        (tmp_path / name).write_text(text)
    assert "b has no column 'y'" in refusal(clhist, "a", "b")
    assert "c has no column 'y'" in refusal(clhist, "a", "c", "-c", "y")
    assert "c has 2 columns and d has 3" in refusal(clhist, "c", "d")
    assert values(clhist, "a", "c", "-c", 2) == [2, 4]
    assert "cannot open e" in refusal(clhist, "a", "b", "e")
    assert "folder" in refusal(clhist, ".")
    assert "only once" in refusal(clhist, "-", "-", status=2)


def test_cuts_reject_rows_before_the_range_is_found(clhist):
    text = "x,a=b\n1,0\n2,1\n3,2\n4,2.5\n5,\n6,NaN\nNA,1\n100,2\n"
    run = clhist("-c", "x", "--where", "a=b=1:2", "--where", "X=:50", "-b", 1, *SERIAL, stdin=text)
    assert [float(cell) for cell in run.rows[1]] == [2, 3, 2]
    assert totals(run) == (2, 0, 0, 6)


@pytest.mark.parametrize(
    ("array", "limits", "kept"),
    [
        (np.arange(2**60, 2**60 + 4), f"{2**60 + 1}:{2**60 + 2}", [2**60 + 1, 2**60 + 2]),
        (np.array([0, 2**64 - 2, 2**64 - 1], "u8"), f"-1:{2**64 - 2}", [0, 2**64 - 2]),
        (np.array([-3, -2, 2, 3]), "-2.5:2.5", [-2, 2]),
        (np.array([-(2**63), 2**63 - 1]), "-1e30:", [-(2**63), 2**63 - 1]),
        (np.array([0, 255], "u1"), "0.5:1e9", [255]),
        (np.array([0.7, 1], "f4"), "0.7:", [1]),
    ],
)
def test_cuts_compare_exactly(clhist, array, limits, kept):
    assert values(clhist, "--where", f"1={limits}", stdin=npy(array), convert=int) == kept


@pytest.mark.parametrize("cut", ["", "x=", "x=a:2", "x=nan:", "x=2:1", "=1:2", "x=1:2:3"])
def test_malformed_cuts(clhist, cut):
    assert "--where" in refusal(clhist, "--where", cut, stdin="x\n1\n", status=2)


@pytest.mark.parametrize("compress", [gzip.compress, zstd])
def test_compressed_parts_may_be_joined(clhist, compress):
    assert values(clhist, "-", stdin=compress(b"x\n1\n2") + compress(b"0\n3\n")) == [1, 3, 20]


def test_a_long_pipe_is_spooled_for_its_range(clhist, tmp_path):
    samples = np.random.default_rng(2).normal(size=5_000_000)
    (folder := tmp_path / "spool").mkdir()
    options = ("--type", "f64", "-b", 3, *SERIAL)
    run = clhist(*options, stdin=samples.tobytes(), env={"TMPDIR": folder})
    assert run.counts == np.histogram(samples, 3)[0].tolist()
    assert list(folder.iterdir()) == []
    absent = {"TMPDIR": tmp_path / "absent"}
    assert "TMPDIR" in refusal(clhist, "--type", "f64", stdin=samples.tobytes(), env=absent)
    assert clhist(*options, stdin=samples[:3].tobytes(), env=absent).counts != [0, 0, 0]


def test_a_redirected_file_is_read_twice(build, tmp_path):
    np.save(tmp_path / "a.npy", [1.0, 2.0, 2.0])
    with (tmp_path / "a.npy").open("rb") as file:
        out = subprocess.check_output([build / "clhist", "-", "-qb2", *SERIAL], stdin=file)
    assert out.split()[1:] == [b"1,1.5,1", b"1.5,2,2"]


def test_a_slow_run_shows_progress_on_a_terminal_and_clears_it(build):
    reader, terminal = pty.openpty()
    command = [build / "clhist", "-", "-r", "0:2", *SERIAL]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=terminal) as process:
        process.stdin.write(b"1\n" * 600_000)  # more than a pipe holds, so it has started
        time.sleep(1.05)
        process.communicate(b"1\n" * 100_000)
    shown = os.read(reader, 4096)
    os.close(reader)
    os.close(terminal)
    assert b"reading: 0.7 million rows\r\x1b[K" in shown


@pytest.mark.parametrize("threads", [1, 3, 8])
def test_columns_kept_for_a_second_pass_outlast_a_full_disk(build, tmp_path, threads):
    """Each file is three blocks, of which the first fits in memory."""
    period = "".join(f"{i},{i % 3},{'' if i == 5 else 1}\n" for i in range(10))
    (tmp_path / "a.csv").write_text("x,y,w\n" + period * 250_000)
    options = f"-c x,y -b 2,1 --weight-column w --threads {threads} --device host -q".split()

    def run(source, most_bytes):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

        text = (tmp_path / "a.csv").read_bytes() if source == ["-"] else b""
        command = [build / "clhist", *source, *options]
        return subprocess.run(
            command, cwd=tmp_path, input=text, capture_output=True, preexec_fn=limit, check=False
        )

    # Room for none of the rest, for all but the first file's last block, and for all of one file.
    for most_bytes in 1, 30 << 20, 40 << 20, 1 << 30:
        rows = run(["a.csv", "a.csv"], most_bytes).stdout.split()
        assert [row.split(b",")[-1] for row in rows[1:]] == [b"2500000", b"2000000"]
    refused = run(["-"], 30 << 20)
    assert (refused.returncode, refused.stdout) == (1, b"")
    assert b"TMPDIR" in refused.stderr


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("longest", [10, 20_000])
def test_threads_that_read_one_file_side_by_side_lose_no_row(clhist, tmp_path, end, longest):
    sizes = np.random.default_rng(4).integers(longest, size=8_000_000 // (longest + 15))
    rows = (f'{i % 7},"{"a" * size}{end * (i % 9 == 0)}"{end}' for i, size in enumerate(sizes))
    (tmp_path / "a.csv").write_bytes(f"x,note{end}{''.join(rows)}".encode())
    run = clhist("a.csv", "-c", "x", "-b", "int", "-r", "0:6", "--threads", 4)
    assert run.counts == np.bincount(np.arange(len(sizes)) % 7).tolist()
