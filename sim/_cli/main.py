"""The entry point."""

from __future__ import annotations

import atexit
import gc
import io
import logging
import os
import signal
import sys

from sim._cli.ending import ending_cleanly


def main() -> None:
    # Importing and compiling make millions of lasting objects, which the collector would go through again and again.
    gc.set_threshold(100_000, 20, 20)
    atexit.register(gc.freeze)
    # Games use their own threads. A BLAS pool would only be slow to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # With no home folder matplotlib makes do with a temporary one, and need not say so.
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # closed, as by >&-
            setattr(sys, name, open(os.devnull, "w"))  # noqa: PTH123, SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # A shell starts background jobs with Ctrl-C ignored; `kill -INT` and `kill` should still save and stop.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with ending_cleanly():
        from sim._cli.app import app

        # On Windows, Typer would expand $NAME and * in every argument, a title's too.
        app(prog_name="sim", windows_expand_args=False)
