"""Fixtures shared by the tests that run the command."""

import csv
import io
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@dataclass
class Run:
    """What a finished command printed."""

    status: int
    out: str
    err: str

    @property
    def rows(self):
        """Standard output as CSV, with the header first."""
        return list(csv.reader(io.StringIO(self.out, newline="")))

    def column(self, name, convert=float):
        header, *rows = self.rows
        position = header.index(name)
        return [convert(row[position]) for row in rows]

    @property
    def counts(self):
        return self.column("count", int)


@pytest.fixture(scope="session")
def build():
    """The build folder."""
    return ROOT / os.environ.get("CLHIST_BUILD", "build")


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data sets, which are not part of the project."""
    folder = os.environ.get("CLHIST_TEST_DATA")
    if not folder:
        pytest.skip("CLHIST_TEST_DATA does not name the folder of real data")
    return Path(folder).resolve()


@pytest.fixture
def clhist(build, tmp_path):
    """Runs the command in tmp_path, and fails the test unless it exits with `status`.

    `stdin` is text or bytes. `env` adds to the environment; a value of None removes a name.
    """

    def run(*arguments, stdin=b"", status=0, env=None):
        environment = {**os.environ, "CLHIST_DEVICE": None, **(env or {})}
        done = subprocess.run(
            [build / "clhist", *map(str, arguments)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            cwd=tmp_path,
            env={name: str(value) for name, value in environment.items() if value is not None},
            timeout=120,
            check=False,
        )
        out, err = (text.decode(errors="replace") for text in (done.stdout, done.stderr))
        assert status is None or done.returncode == status, f"status {done.returncode}: {err}"
        return Run(done.returncode, out, err)

    return run
