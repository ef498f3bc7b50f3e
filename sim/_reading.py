"""Text files, however an editor saved them."""

from __future__ import annotations

import codecs
import re
import stat
import unicodedata
from pathlib import Path

from sim._errors import InputError, warn

MAX_FILE_BYTES = 2**20
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        if stat.S_ISDIR(path.stat().st_mode):
            raise InputError("this is a folder; give a file")
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except FileNotFoundError:
        raise InputError("no such file") from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    except ValueError as error:
        raise InputError(str(error)) from None
    if len(content) > limit:
        raise InputError(f"the file is larger than the limit of {limit // 2**20} MB")
    return content


def decode(content: bytes, source: Path | None = None) -> str:
    """UTF-8, or UTF-16 or 32 as Windows saves them. What is none of these is taken for Windows-1250.

    With a `source` to name, it says so if that is a guess.
    """
    encoding = next((name for mark, name in _MARKS if content.startswith(mark)), None)
    if encoding is None and b"\0" in content:
        encoding = "utf-16-le" if content[1::2].count(0) >= content[::2].count(0) else "utf-16-be"
    for attempt in [encoding] if encoding else ["utf-8", "cp1250"]:
        try:
            text = content.decode(attempt)
        except UnicodeError:
            continue
        if "\0" not in text:
            if source and attempt == "cp1250":
                _warn_of_guess(source, text, content.decode("cp1252", errors="replace"))
            text = re.sub("[\ufeff\u200b]", "", text).rstrip("\x1a")
            return unicodedata.normalize("NFC", re.sub("\r+\n|\r", "\n", text))
    raise InputError("this is not a text file; save it as UTF-8")


def _warn_of_guess(source: Path, central: str, western: str) -> None:
    """Nothing in a file tells the two apart, but often they read the same."""
    words = (found.span() for found in re.finditer(r"""[^\s"'=,]{1,40}""", central))
    differing = ((central[a:b], western[a:b]) for a, b in words if central[a:b] != western[a:b])
    if (first := next(differing, None)) and "\ufffd" not in western:
        warn(
            f"{source} is not UTF-8, so it is read as Windows-1250: {first[0]!r}, which in Windows-1252 would be"
            f" {first[1]!r}. Save it as UTF-8 to be sure."
        )


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    return decode(read_bytes(path, limit), path)
