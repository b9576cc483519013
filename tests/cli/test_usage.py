"""Modes, exit statuses and messages."""

import os
import pty
import re
import shlex
import subprocess
from pathlib import Path

import pytest

TABLE = "x,y,label\n1,10,a\n2,20,b\n3,40,c\n"
NO_PLATFORM = {"OCL_ICD_VENDORS": "/nonexistent", "OCL_ICD_FILENAMES": None}


@pytest.fixture(autouse=True)
def table(tmp_path):
    (tmp_path / "in.csv").write_text(TABLE)


@pytest.fixture
def on_terminal(build, tmp_path):
    """Runs the command with all three streams on a terminal."""

    def run(*arguments):
        ours, theirs = pty.openpty()
        with subprocess.Popen(
            [build / "clhist", *arguments], stdin=theirs, stdout=theirs, stderr=theirs, cwd=tmp_path
        ) as process:
            os.close(theirs)
            shown = b""
            try:
                while piece := os.read(ours, 4096):
                    shown += piece
            except OSError:  # how Linux says that the other side has closed
                pass
        os.close(ours)
        return process.returncode, shown.decode()

    return run


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in.csv --bims 3", "did you mean --bins?"),
        ("in.csv --dens", "did you mean --density?"),
        ("in.csv -Z", "there is no option -Z"),
        ("in.csv -b", "-b needs a value"),
        ("in.csv --flow=1", "--flow takes no value"),
        ("in.csv -c x -w", "--weight-column"),
        ("-c x --weights", "--weight-column"),
        ("in.csv -s", "--type f32"),
        ("in.csv --seed 1", "for generated data"),
        ("in.csv --dims 2", "--columns"),
        ("in.csv --axis 0", "clhist stats"),
        ("in.csv --trials 3", "clhist bench"),
        ("devices in.csv", "reads no files"),
        ("stats in.csv -b 3", "does not apply to clhist stats"),
        ("in.csv -c x -b 0", "'0' is not a whole number from 1"),
        ("in.csv -c x -b 2.5", "'2.5' is not a whole number"),
        ("in.csv -c x -b 2^64", "is not a whole number"),
        ("in.csv -c x -b 1,2", "2 values for 1 axis"),
        ("in.csv -c x -b y=3", "'y' is not an axis; the axes are 'x' (1)"),
        ("in.csv -c x -r 5", "is not LO:HI"),
        ("in.csv -c x -r 5:1", "LO is above HI"),
        ("in.csv -c x -r 0:inf", "must be finite"),
        ("in.csv -c x -r nan:1", "'nan' is not a number"),
        ("in.csv -c x --edges 0,NaN,4", "'NaN' is not a number"),
        ("in.csv -c x --edges 0,2,1", "must not decrease"),
        ("in.csv -c x --edges 5", "at least two edges"),
        ("in.csv -c x --edges 0,9007199254740993", "cannot hold 9007199254740993"),
        ("in.csv -c x -r 0:5 --log-bins x", "above zero"),
        ("in.csv -c x -b int --log-bins x", "cannot have both"),
        ("in.csv -c x -b int -r 0:1e12", "--unique"),
        ("in.csv -c x -b 1e9", "from 1 to 268435456"),
        ("in.csv -c x,y -b 1e8", "too large: the cells and their edges need"),
        ("in.csv -c x -r 60,120", "A range is LO:HI"),
        ("in.csv -c x,y --unique", "takes one column"),
        ("in.csv -c x --unique -b 3", "--bins does not apply"),
        ("in.csv -c x --like a.npz -r 0:1", "--like sets every axis"),
        ("in.csv -c x --stat mean", "needs --value-column"),
        ("in.csv -c x --value-column y", "needs --stat"),
        ("in.csv -c x --stat mode --value-column y", "sum, mean, std, min, max"),
        ("in.csv -c x --method quick", "auto, global"),
        ("in.csv -c x -b 10 --rebin 3", "divide"),
        ("in.csv -c x -o out.xyz", "out.xyz"),
        ("in.csv --header --no-header", "not both"),
        ("in.csv --delimiter ab", "one ASCII character"),
        ("--dims 33", "from 1 to 32"),
        ("--cpu -d 2^40", "too large"),
        ("--cpu -d 10 --dims 12", "--sparse"),
        ("--device-data --list-data", "not both"),
        ("--device serial -d 10 --device-data", "one OpenCL device"),
        ("bench --trials 2 --budget 1", "not both"),
        ("bench --layout diagonal", "rows, columns, records"),
        ("bench --device serial --no-serial", "nothing to run"),
        ("bench --axis 3", "raise --dims"),
    ],
)
def test_wrong_usage(clhist, arguments, message):
    run = clhist(*shlex.split(arguments), status=2)
    assert message in run.err
    assert run.err.startswith("clhist: ")
    assert len(run.err.splitlines()) <= 2
    assert run.out == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.csv", "absent.csv"),
        ("stat in.csv", "Did you mean clhist stats?"),
        ("help", "Did you mean clhist --help?"),
        ("in.csv -c 1 --weight-column label", "line 2"),
        ("in.csv -c x --edges @absent.txt", "absent.txt"),
        ("in.csv -c x --edges @in.csv", "in.csv, line 1: 'x' is not a number"),
        ("in.csv -c x --like in.csv", "in.csv"),
        ("in.csv -c x -o absent/out.csv", "absent/out.csv"),
        ("--cpu -d 10 --outdir in.csv/plots", "cannot create the folder"),
        ("bench --outdir in.csv", "cannot create the folder"),
    ],
)
def test_bad_input(clhist, arguments, message):
    run = clhist(*arguments.split(), status=1)
    assert message in run.err
    assert run.out == ""


@pytest.mark.parametrize("mode", ["in.csv -c x", "stats in.csv", "-d 10", "-d 10 --cpu"])
@pytest.mark.parametrize("device", ["99", "no such name"])
def test_an_absent_device_is_an_error(clhist, mode, device):
    run = clhist(*mode.split(), "--device", device, status=3)
    assert device in run.err
    assert run.out == ""


@pytest.mark.parametrize("name", ["saved.npz", "saved.json"])
def test_a_saved_result_is_not_data(clhist, name):
    clhist("in.csv", "-c", "x,y", "-o", name)
    assert "did you mean clhist show?" in clhist(name, status=2).err
    assert "did you mean clhist merge?" in clhist(name, name, status=2).err


def test_like_needs_the_same_axes_in_the_same_order(clhist):
    clhist("in.csv", "-c", "x,y", "-o", "a.npz")
    assert "has 2 axes, not 1" in clhist("in.csv", "-c", "x", "--like", "a.npz", status=2).err
    assert "'y' is axis 2" in clhist("in.csv", "-c", "y,x", "--like", "a.npz", status=2).err
    assert sum(clhist("--like", "a.npz", stdin="p,q\n2,20\n").counts) == 1


def test_the_environment_gives_the_default_device(clhist):
    clhist("in.csv", "-c", "x", env={"CLHIST_DEVICE": "99"}, status=3)
    clhist("in.csv", "-c", "x", "--device", "serial", env={"CLHIST_DEVICE": "99"})


def test_without_a_platform_only_serial_c_runs(clhist):
    assert clhist("in.csv", "-c", "x", "-b", 1, env=NO_PLATFORM).counts == [3]
    assert "OpenCL" in clhist("in.csv", "-c", "x", "--device", "cpu", env=NO_PLATFORM, status=3).err
    assert "No cpu: " in clhist("devices", env=NO_PLATFORM).out


def test_devices_are_numbered_from_zero(clhist):
    listed = re.findall(r"^(\d+): (.*) \((\w+)\)$", clhist("devices").out, re.MULTILINE)
    assert [int(number) for number, _, _ in listed] == list(range(len(listed)))
    number, name, _ = next(device for device in listed if device[2] == "cpu")
    for device in (number, name):
        run = clhist("in.csv", "-c", "x", "--check", "--device", device)
        assert f"check passed: {name}" in run.err


def test_check_makes_auto_an_opencl_device(clhist):
    assert "device    host" in clhist("in.csv", "-c", "x", "--profile").err
    assert "device    host" not in clhist("in.csv", "-c", "x", "--profile", "--check").err


def test_profile_goes_to_standard_error(clhist):
    run = clhist("in.csv", "-c", "x", "-q", "--profile", "--device", "cpu")
    stages = [line.split()[0] for line in run.err.splitlines()]
    assert {"device", "plan", "build", "upload", "kernel", "download", "total"} <= set(stages)
    assert run.out == clhist("in.csv", "-c", "x").out


def test_quiet_keeps_only_warnings(clhist):
    assert clhist("in.csv", "-c", "x", "-q", "--check", "--device", "serial").err == ""
    run = clhist("-c", "x", "-q", "--skip-bad-rows", stdin="x\n1\n2\nthree\n4\n")
    assert "skipped 1 bad row" in run.err


def test_without_a_file_the_options_choose_the_mode(clhist):
    assert clhist("-b", 1, stdin="1\n2\n").counts == [2]
    assert clhist("-b", 1, "--device", "serial", "-c", 1, stdin="1\n2\n").counts == [2]
    assert clhist("-b", 1, "--type", "u8", "--dims", 2, stdin=b"abcd").counts == [2]
    assert clhist("--device", "serial", "-d", 9, stdin="1\n2\n").out.startswith("Generated data")


def test_a_file_may_be_named_like_a_command_or_an_option(clhist, tmp_path):
    for name in ("stats", "-q"):
        (tmp_path / name).write_text("1\n2\n")
    assert clhist("-b1", "--", "stats", "-q").counts == [4]


def test_a_terminal_gets_usage_a_chart_and_a_table(on_terminal):
    status, shown = on_terminal()
    assert (status, shown[:6]) == (2, "Usage:")
    status, shown = on_terminal("in.csv", "-c", "x", "-b", "3")
    assert status == 0
    assert "x_lo" not in shown
    assert "3 in range" in shown
    assert re.search(r"^y +3 +0 +10 +40 +70 +23.33333 ", on_terminal("stats", "in.csv")[1], re.M)


def test_a_device_alone_takes_a_pipe_and_else_generates_data(clhist, on_terminal):
    assert clhist("--device", "serial", "-b", 2, stdin="1\n2\n2\n").counts == [1, 2]
    assert "Generated data" in on_terminal("--device", "serial")[1]


@pytest.mark.parametrize("arguments", ["in.csv -c x", "stats in.csv", "--help", "--cpu -d 10"])
def test_a_full_disk_is_an_error(build, tmp_path, arguments):
    with open("/dev/full", "w") as full:
        command = [build / "clhist", *arguments.split()]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, cwd=tmp_path, text=True)
    assert done.returncode == 1
    assert "standard output" in done.stderr


def test_text_from_the_command_line_cannot_drive_the_terminal(clhist):
    assert "\x1b" not in clhist("in.csv", "-c", "x", "-b", "\x1b[2J", status=2).err


@pytest.mark.parametrize("command", ["", "describe", "devices", "stats", "show", "merge", "bench"])
def test_help_fits_and_the_manual_has_each_option(clhist, pytestconfig, command):
    text = clhist(*command.split(), "--help").out
    assert max(map(len, text.splitlines())) <= 80
    page = "benchmarking.md" if command == "bench" else "command-line.md"
    manual = (pytestconfig.rootpath / "docs" / page).read_text()
    options = re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.MULTILINE)
    assert "--help" in options
    assert [option for option in options if not re.search(rf"{option}(?![\w-])", manual)] == []


def test_version(clhist):
    assert re.fullmatch(r"clhist \d+\.\d+\.\d+\n", clhist("--version").out)


def test_released_options_stay(clhist):
    """Those of 0.1.0, and then what 0.2.0 added. One that takes a value ends with =."""
    for line in Path(__file__).with_name("released_options.txt").read_text().splitlines():
        command, released = line.split(": ")
        text = clhist(*command.removeprefix("clhist").split(), "--help").out
        listed = re.findall(r"^  (?:(-\w), )?(--[\w-]+)( [A-Z])?", text, re.MULTILINE)
        names = {name + "=" * bool(value) for *names, value in listed for name in names}
        assert set(released.split()) - names == set(), command
