"""How every command ends: its message and its exit code."""

from __future__ import annotations

import contextlib
import os
import sys
from typing import NoReturn

from sim._errors import InputError, is_closed_pipe, printable

CHECK_FAILED, BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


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
        except OSError as failure:
            if is_closed_pipe(failure):
                leave(PIPE_CLOSED, "")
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
