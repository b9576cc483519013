"""Today's command prints what release 0.1.0 printed.

printed1/transcript.txt was recorded with that release, and must never be made again. Each `$` line
ran in a copy of printed1/input. `>` starts a line of standard output, `!` one of standard error,
and `=` the exit status.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

PRINTED_1 = Path(__file__).parent / "printed1"
TRANSCRIPT = (PRINTED_1 / "transcript.txt").read_text(encoding="utf-8")
RECORDED = dict(re.findall(r"^\$ (.*)\n((?:[>!].*\n)*= \d+\n)", TRANSCRIPT, re.MULTILINE))

# The release refused these, and they now have a meaning.
NOW_ACCEPTED = {
    "clhist show a.npz b.npz",
    "clhist t.csv -c x --stat mean --value-column y --variance",
}


def transcribe(command, build, folder):
    shutil.copytree(PRINTED_1 / "input", folder, dirs_exist_ok=True)
    environment = {
        name: value
        for name, value in os.environ.items()
        if name not in ("CLHIST_DEVICE", "COLUMNS", "LINES")
    }
    done = subprocess.run(
        ["sh", "-c", command],
        input="",
        capture_output=True,
        encoding="utf-8",
        cwd=folder,
        env=environment | {"PATH": f"{build}:{os.environ['PATH']}", "LC_ALL": "C.UTF-8"},
        timeout=120,
        check=False,
    )
    # A file names the version that wrote it.
    out = re.sub(r'"version": "[^"]*"', '"version": "0.1.0"', done.stdout)
    lines = [f"> {line}" for line in out.splitlines(keepends=True)]
    lines += [f"! {line}" for line in done.stderr.splitlines(keepends=True)]
    return "".join(lines) + f"= {done.returncode}\n"


def without_formats(printed):
    """The list of output formats may grow."""
    return re.sub(r"(?<=the name must end in )[^;]*", "", printed)


def test_every_command_of_the_transcript_is_run():
    assert len(RECORDED) == TRANSCRIPT.count("\n$ ")
    assert all(RECORDED[command].endswith("= 2\n") for command in NOW_ACCEPTED)


@pytest.mark.parametrize("command", [line for line in RECORDED if line not in NOW_ACCEPTED])
def test_a_command_prints_what_the_release_did(build, tmp_path, command):
    printed = transcribe(command, build, tmp_path)
    assert without_formats(printed) == without_formats(RECORDED[command])
