"""Runs rows in a worker process, which is replaced if it crashes, hangs or loses its device."""

from __future__ import annotations

import faulthandler
import itertools
import multiprocessing
from multiprocessing.connection import Connection

from .catalog import select
from .options import Options
from .report import Note, Report
from .session import Row, Session

ROW_ENDED = "row ended"


def _work(names: list[str], options: Options, pipe: Connection) -> None:
    faulthandler.enable()
    session = Session(options, pipe.send)
    for row in select(names):
        with session.attempt(row.name):
            row.run(session)
        usable = session.devices_respond()
        pipe.send((ROW_ENDED, usable))
        if not usable:
            return


def _run_some(rows: list[Row], options: Options, report: Report) -> int:
    """Gives rows to one worker, and returns how many of them it finished or died on."""
    processes = multiprocessing.get_context("spawn")
    receiver, sender = processes.Pipe(duplex=False)
    worker = processes.Process(target=_work, args=([row.name for row in rows], options, sender))
    worker.start()
    sender.close()
    done, usable = 0, True
    try:
        while usable and done < len(rows):
            if not receiver.poll(options.timeout):
                raise TimeoutError
            if isinstance(message := receiver.recv(), tuple):
                done, usable = done + 1, message[1]
            else:
                report.add(message)
        worker.join(5)
    except TimeoutError:
        report.add(Note(f"{rows[done].name}: silent for {options.timeout:g} s", failure=True))
        done += 1
    except EOFError:
        worker.join(5)
        report.add(Note(f"{rows[done].name}: died with status {worker.exitcode}", failure=True))
        done += 1
    finally:
        worker.kill()
        worker.join()
    return done


def supervise(rows: list[Row], options: Options, report: Report) -> None:
    while rows:
        shared = list(itertools.takewhile(lambda row: not row.isolated, rows))
        rows = rows[_run_some(shared or rows[:1], options, report) :]
