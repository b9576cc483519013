"""The benchmark's entry point."""

from __future__ import annotations

import os
import sys
import time

from .options import parse


def main() -> int:
    options = parse()
    os.environ["CLHIST_BUILD"] = str(options.build.resolve())
    os.environ.pop("CLHIST_LIBRARY", None)
    # These load the library, so they come after the lines above.
    from .catalog import ROWS, select
    from .report import Report
    from .worker import supervise

    if options.show_list:
        for row in ROWS:
            print(f"{row.name:12}{row.summary}")
        return 0
    try:
        rows = select(options.rows)
    except ValueError as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2
    start = time.perf_counter()
    report = Report(options.markdown, options.compact)
    supervise(rows, options, report)
    print(f"# {time.perf_counter() - start:.0f} s")
    return report.finish()


if __name__ == "__main__":
    sys.exit(main())
