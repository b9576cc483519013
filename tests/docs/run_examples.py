"""Runs the examples in Markdown pages against an installed clhist.

    run_examples.py PREFIX MAKE_EVENTS PAGE...

Each page gets a folder with events.csv, its halves run1.csv and run2.csv, muons.csv and examples/.
Its sh and python blocks run there in order, as do its c blocks that have a main(). A python block
that imports nothing continues the one before.

    <!-- not run: REASON -->   before a block skips it
    <!-- output -->            before a text block compares it with what the last block printed,
                               with or without standard error; a line "..." matches any lines
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(
    r"(?:<!-- (?P<note>[^\n]*?) -->\s*?)?"
    r"^(?P<fence> *```)(?P<language>\w*)\n(?P<text>.*?)^(?P=fence)$",
    re.MULTILINE | re.DOTALL,
)
CONTINUED = "-- the next block --\n"
COMPILE = (
    "cc -Wall -Werror example.c $(pkg-config --cflags --libs clhist) -lOpenCL -lm -o example"
    " && ./example"
)


class ExampleError(Exception):
    pass


@dataclass
class Page:
    folder: Path
    environment: dict
    script: str = ""
    printed: tuple | None = None

    def run(self, *command):
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        if done.returncode != 0:
            raise ExampleError(f"exit status {done.returncode}\n{done.stdout}{done.stderr}")
        out = done.stdout.rpartition(CONTINUED)[2]
        self.printed = (out, out + done.stderr)

    def run_block(self, language, text):
        """Returns whether it was one that runs."""
        self.printed = None
        if language == "sh":
            self.run("bash", "-euo", "pipefail", "-c", text)
        elif language == "python":
            alone = re.search(r"^(import|from) ", text, re.MULTILINE)
            self.script = text if alone else f"{self.script}print(end={CONTINUED!r})\n{text}"
            (self.folder / "example.py").write_text(self.script)
            self.run(sys.executable, "example.py")
        elif language == "c" and "main(" in text:
            (self.folder / "example.c").write_text(text)
            self.run("sh", "-c", COMPILE)
        return self.printed is not None

    def compare(self, text):
        if self.printed is None:
            raise ExampleError("the block before this output did not run")
        pattern = "".join(
            r"(?:.*\n)*" if line.strip() == "..." else re.escape(line.rstrip()) + r" *\n"
            for line in text.splitlines()
        )
        if not any(re.fullmatch(pattern, printed) for printed in self.printed):
            raise ExampleError(f"the page shows\n{text}but the example printed\n{self.printed[1]}")


def check_page(path, environment, tables):
    """Returns whether the page passed, and a report."""
    source = Path(path).read_text()
    with tempfile.TemporaryDirectory() as name:
        page = Page(Path(name), environment)
        for stem, text in tables.items():
            (page.folder / f"{stem}.csv").write_text(text)
        shutil.copytree(ROOT / "examples", page.folder / "examples")
        ran = compared = 0
        for block in BLOCK.finditer(source):
            note, text = block["note"] or "", textwrap.dedent(block["text"])
            try:
                if note == "output":
                    page.compare(text)
                    compared += 1
                else:
                    skipped = note.startswith("not run:")
                    ran += page.run_block("" if skipped else block["language"], text)
            except (ExampleError, subprocess.TimeoutExpired) as error:
                line = source.count("\n", 0, block.start("fence")) + 1
                return False, f"{path}:{line}: {error}"
    return True, f"{path}: {ran} examples ran, {compared} outputs agree"


def make_tables(make_events):
    events = subprocess.check_output([make_events, "10000"], text=True)
    header, *rows = events.splitlines(keepends=True)
    half = len(rows) // 2
    return {
        "events": events,
        "run1": "".join([header, *rows[:half]]),
        "run2": "".join([header, *rows[half:]]),
        "muons": subprocess.check_output([make_events, "100000", "muons"], text=True),
    }


def main(prefix, make_events, *pages):
    prefix = Path(prefix).resolve()
    environment = {
        **{name: value for name, value in os.environ.items() if name != "CLHIST_DEVICE"},
        "PATH": f"{prefix / 'bin'}:{Path(sys.executable).parent}:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig"),
        "LD_LIBRARY_PATH": str(prefix / "lib"),
        "CLHIST_LIBRARY": str(prefix / "lib/libclhist.so"),
        "PYTHONPATH": str(ROOT / "src/python"),
        "MPLBACKEND": "Agg",
        "LC_ALL": "C.UTF-8",
        "COLUMNS": "80",
        "LINES": "24",
    }
    tables = make_tables(make_events)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda page: check_page(page, environment, tables), pages))
    for _, report in results:
        print(report)
    return 0 if results and all(passed for passed, _ in results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
