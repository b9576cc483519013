"""Threads, forks and memory use."""

import os
import subprocess
import sys
import textwrap
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import clhist
from clhist import Histogram, Regular
from clhist._engine import library

X = np.random.default_rng(0).normal(size=20_000)
AXIS = Regular(50, -3.7, 4.1)
COUNTS = np.histogram(X, AXIS.edges)[0]


def run_script(folder, text, **environment):
    script = folder / "script.py"
    script.write_text(textwrap.dedent(text))
    done = subprocess.run(
        [sys.executable, script],
        capture_output=True,
        text=True,
        timeout=120,
        cwd=folder,
        env={**os.environ, **environment},
    )
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize("device", ["auto", "cpu"])
def test_threads_share_a_device_and_a_histogram(device):
    shared = Histogram(AXIS, device=device)

    def work(_):
        shared.fill(X)
        assert shared.values().sum() % COUNTS.sum() == 0
        return clhist.histogram(X, 50, (-3.7, 4.1), device=device)[0].tolist()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(64))) == [COUNTS.tolist()] * 64
    assert shared.values().tolist() == (64 * COUNTS).tolist()


def test_threads_add_histograms_to_each_other():
    a, b = Histogram(AXIS), Histogram(AXIS)
    threads = [
        threading.Thread(target=lambda x, y: [x.__iadd__(y) for _ in range(2000)], args=pair)
        for pair in [(a, b), (b, a)]
    ]
    for thread in threads:
        thread.daemon = True
        thread.start()
    for thread in threads:
        thread.join(60)
        assert not thread.is_alive()


def test_python_runs_during_a_fill():
    histogram, samples = Histogram(AXIS, device="serial"), np.zeros(3_000_000, np.float32)
    fills = list(range(50))

    def work():
        while fills:
            fills.pop()
            histogram.fill(samples)

    worker = threading.Thread(target=work)
    interval = sys.getswitchinterval()
    # Now this thread runs again only when the other gives up the GIL of its own accord.
    sys.setswitchinterval(1000)
    try:
        worker.start()
        assert fills
    finally:
        fills.clear()
        sys.setswitchinterval(interval)
        worker.join()


def test_strided_and_mapped_arrays_are_not_copied(tmp_path, monkeypatch):
    monkeypatch.setenv("CLHIST_DEVICE", "serial")
    np.save(tmp_path / "table.npy", np.arange(6_000_000.0).reshape(-1, 3) % 7)
    table = np.load(tmp_path / "table.npy", mmap_mode="r")
    x, y, weights = table[::-1].T
    tracemalloc.start()
    try:
        totals = [
            clhist.histogram(x, 2)[0].sum(),
            clhist.histogram2d(x, y, 2)[0].sum(),
            clhist.histogramdd(table, 2)[0].sum(),
            clhist.histogram_along(table, 2, axis=0)[0][0].sum(),
            Histogram(AXIS, weighted=True).fill(x, weights=weights).values().sum() > 0,
        ]
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert totals == [len(table)] * 4 + [True]
    assert peak < x.nbytes / 20


def test_without_opencl_auto_runs_on_the_host_in_silence(tmp_path):
    script = """
        import warnings
        import numpy as np
        import clhist

        x = np.zeros(2_000_000, np.float32)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            assert clhist.histogram(x, 256)[0][128] == len(x)
        print(clhist.devices(), *(warning.category.__name__ for warning in caught))
    """
    done = run_script(tmp_path, script, OCL_ICD_VENDORS=str(tmp_path), OCL_ICD_FILENAMES="")
    assert done.stdout == "[]\n"


def test_a_gpu_that_auto_could_not_use_is_mentioned_once(monkeypatch):
    monkeypatch.setattr(library, "context_notice", lambda _: b"its driver is absent")
    monkeypatch.setattr(clhist._devices, "_warned", set())
    with pytest.warns(RuntimeWarning, match="GPU: its driver is absent") as caught:
        for _ in range(2):
            clhist.histogram(np.zeros(clhist._devices.NOTICEABLE_ROWS))
    assert len(caught) == 1


FORK = """
    import os, signal, threading, time, warnings
    import numpy as np
    import clhist

    warnings.simplefilter("ignore")
    x = np.random.default_rng(0).normal(size=100_000)
    axis = clhist.Regular(50, -3.7, 4.1)
    expected = np.histogram(x, axis.edges)[0]
    inherited, busy = (clhist.Histogram(axis, device=DEVICE).fill(x) for _ in range(2))

    def keep_busy():
        while True:
            busy.reset().fill(x)

    def attempt(name, call):
        try:
            return name + (" right" if (call() == expected).all() else " wrong")
        except RuntimeError as error:
            return name + (" refused" if "fork" in str(error) else f" {error}")

    threading.Thread(target=keep_busy, daemon=True).start()
    for _ in range(3):
        time.sleep(0.01)
        if (child := os.fork()) == 0:
            signal.alarm(30)
            print(
                attempt("auto", lambda: clhist.histogram(x, axis.edges)[0]),
                attempt("named", lambda: clhist.histogram(x, axis.edges, device=DEVICE)[0]),
                attempt("inherited", lambda: inherited.fill(x).values() // 2),
                attempt("busy", lambda: busy.reset().fill(x).values()),
                sep="\\n",
                flush=True,
            )
            del inherited
            os._exit(0)
        assert os.waitpid(child, 0)[1] == 0
    os._exit(0)
"""


@pytest.mark.parametrize(
    ("device", "verdict"), [("serial", "right"), ("host", "right"), ("cpu", "refused")]
)
def test_a_forked_child_is_right_or_told_why_not(tmp_path, device, verdict):
    lines = set(run_script(tmp_path, FORK.replace("DEVICE", repr(device))).stdout.splitlines())
    assert lines - {"busy right", "busy refused"} == {
        "auto right",
        f"named {verdict}",
        f"inherited {verdict}",
    }
