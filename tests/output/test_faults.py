"""Files appear whole or not at all, whatever goes wrong."""

import os
import resource
import signal
import subprocess

import pytest

EXTENSIONS = ["csv", "tsv", "json", "npz", "png", "svg", "pdf"]


@pytest.fixture
def folder(tmp_path, events):
    """Holds only an earlier file of each kind."""
    (tmp_path / "out").mkdir()
    for extension in EXTENSIONS:
        (tmp_path / "out" / f"r.{extension}").write_text("earlier")
    return tmp_path / "out"


@pytest.fixture
def start(build, folder):
    def popen(*arguments, **options):
        command = [build / "clhist", "../events.csv", "-c", "x", "--device", "serial", *arguments]
        return subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True, **options)

    return popen


def assert_untouched(folder):
    contents = {path.name: path.read_bytes() for path in folder.iterdir()}
    assert contents == {f"r.{extension}": b"earlier" for extension in EXTENSIONS}


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_no_room_for_a_file(start, folder, extension):
    def limit_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    process = start("-o", f"r.{extension}", preexec_fn=limit_size)
    assert process.communicate()[1] == f"clhist: cannot write r.{extension}: File too large\n"
    assert process.returncode == 1
    assert_untouched(folder)


@pytest.mark.parametrize("form", ["csv", "json", "chart"])
def test_a_full_disk_behind_standard_output(start, folder, form):
    with open("/dev/full", "w") as full:
        process = start("-o", "r.npz", "--format", form, stdout=full)
    assert "standard output: No space left on device" in process.communicate()[1]
    assert process.returncode == 1
    assert_untouched(folder)


def test_one_failure_keeps_every_file(start, folder):
    process = start("--stat", "mean", "--value-column", "y", "-or.npz", "-or.png", "-or.json")
    assert "NaN" in process.communicate()[1]
    assert process.returncode == 1
    assert_untouched(folder)


def test_a_reader_that_leaves_early_costs_no_file(start, folder, clhist):
    with start(
        "-b", "50000", "-o", "r.npz", "--format=csv", "-q", stdout=subprocess.PIPE
    ) as process:
        assert process.stdout.readline() == "x_lo,x_hi,count\n"
        process.stdout.close()
        assert process.stderr.read() == ""
    assert process.returncode == 0
    assert sum(clhist("show", folder / "r.npz", "--rebin", "1000").counts) == 600


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_while_writing_leaves_nothing(start, folder, number):
    # Nobody reads the pipe, so the command waits with its files written but not yet named.
    arguments = ["-b", "50000", "-o", "r.npz", "-o", "new.png", "--format", "csv"]
    with start(
        *arguments, stdout=subprocess.PIPE, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as process:
        process.stdout.readline()
        assert len(list(folder.glob(".*"))) == 2
        process.send_signal(number)
        assert process.wait(30) == -number
    assert_untouched(folder)


def test_a_path_that_cannot_be_written_is_found_before_reading(clhist, tmp_path):
    (tmp_path / "folder.csv").mkdir()
    assert "absent/r.csv: No such" in clhist("-", "-o", "absent/r.csv", stdin="bad", status=1).err
    assert "Is a directory" in clhist("-", "-o", "folder.csv", stdin="bad", status=1).err


def test_links_and_permissions_are_kept(clhist, folder):
    (folder / "r.csv").chmod(0o640)
    (folder / "link.csv").symlink_to("r.csv")
    run = clhist("events.csv", "-c", "x", "-o", "out/link.csv", "--format", "csv")
    assert (folder / "link.csv").is_symlink()
    assert (folder / "r.csv").read_text() == run.out
    assert (folder / "r.csv").stat().st_mode & 0o777 == 0o640


def test_a_named_pipe_is_written_in_place(start, folder):
    os.mkfifo(folder / "pipe.csv")
    process = start("-b", "3", "-o", "pipe.csv")
    assert len((folder / "pipe.csv").read_text().splitlines()) == 4
    process.communicate()
    assert process.returncode == 0
