"""The entry point, and how every command ends."""

from __future__ import annotations

import contextlib
import io
import logging
import os
import signal
import sys
from typing import NoReturn

from sim._errors import InputError, printable

BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def main() -> None:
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

        app(prog_name="sim")


class ending_cleanly(contextlib.ContextDecorator):
    """Turns what may end a command into its message and exit code."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, InputError):
            leave(BAD_INPUT, f"Error: {error}")
        if isinstance(error, KeyboardInterrupt) or isinstance(getattr(error, "__cause__", None), KeyboardInterrupt):
            leave(INTERRUPTED, " ".join(["Interrupted.", *getattr(error, "__notes__", [])]))
        if isinstance(error, SystemExit) and isinstance(error.__context__, BrokenPipeError):  # rich exits with 1
            leave(PIPE_CLOSED, "")
        try:
            if isinstance(error, OSError):
                raise error
            sys.stdout.flush()
        except BrokenPipeError:
            leave(PIPE_CLOSED, "")
        except OSError as failure:
            leave(BAD_INPUT, f"Error: {failure.filename or 'the output'}: {failure.strerror or failure}")


def print_file(text: str) -> None:
    """As UTF-8 whatever the terminal's encoding is, since it is meant for a file."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode())


def leave(code: int, message: str) -> NoReturn:
    """Exit at once: a thread may be deep in the compiler, or in a game that never returns."""
    with contextlib.suppress(OSError, KeyboardInterrupt):
        sys.stdout.flush()
    with contextlib.suppress(OSError, KeyboardInterrupt):
        if message:
            print(printable(message), file=sys.stderr, flush=True)
    os._exit(code)
