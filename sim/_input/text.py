"""Text and TOML files, however an editor saved them."""

from __future__ import annotations

import codecs
import re
import stat
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from sim._errors import InputError, warn
from sim.kit._rule import THOUSANDS, number_hint

MAX_FILE_BYTES = 2**20
MAX_NESTING = 20

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
# A string or a comment as TOML reads it, and otherwise a string in curly quotes.
_STRINGS = re.compile(
    r'''(?P<kept>"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|\#[^\n]*)'''
    r"""|[“”„](?P<double>[^“”„"\n]*)[“”"]|[‘’‚](?P<single>[^‘‚'\n]*?)[‘’'](?!\w)|(?P<space>[^\S\n])"""
    r"|(?P<flag>(?i:\b(?:true|false)\b))",
    re.DOTALL,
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


def parse_toml(text: str) -> dict[str, Any]:
    """TOML, also with curly quotes, no-break spaces and `True`."""
    if any(len(line) > 100_000 for line in text.split("\n")):
        raise InputError("a line is longer than the limit of 100,000 characters")
    text = _STRINGS.sub(_straightened, text)
    _check_nesting(_STRINGS.sub("x", text))
    try:
        # 1.000 keeps its spelling, so that it can be refused where a whole number is wanted.
        return tomllib.loads(text, parse_float=lambda number: number if THOUSANDS.fullmatch(number) else float(number))
    except tomllib.TOMLDecodeError as error:
        raise InputError(_explained(str(error), text)) from None
    except ValueError:
        raise InputError("a number in the file is too long") from None


def _straightened(match: re.Match[str]) -> str:
    if match.lastgroup == "space":
        return " "
    if match.lastgroup == "flag":
        return match[0].lower()
    if match.lastgroup in ("double", "single"):
        return '"' + match[match.lastgroup].replace("\\", "\\\\").replace('"', '\\"') + '"'
    return match[0]


def _check_nesting(bare: str) -> None:
    depth = deepest = 0
    for bracket in re.findall(r"[][{}]", bare):
        depth = depth + 1 if bracket in "[{" else max(0, depth - 1)
        deepest = max(deepest, depth)
    if deepest > MAX_NESTING or re.search(rf"(\.[\w-]+){{{MAX_NESTING}}}", bare):
        raise InputError(f"lists and tables are nested deeper than the limit of {MAX_NESTING}")


def _explained(problem: str, text: str) -> str:
    found = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)", problem)
    lines = text.rstrip().split("\n")
    number = min(int(found[1]), len(lines)) if found and found[1] else len(lines)
    line = lines[number - 1].strip()
    if re.search("overwrite|twice|Duplicate", problem):
        cause = "this is given twice; give it once"
    elif percent := re.search(r"[=\[,]\s*(-?[\d.]+(?:,\d+)?\s*%)", _STRINGS.sub(" ", line)):
        cause = f"write a number{number_hint(percent[1])}"
    elif re.search(r"=\s*-?\d+(,\d|[ '’]\d{3}|\.\d{3}\.\d)|\[.*\d,0\d", line):
        cause = "write a number with a decimal point, no comma and no thousands mark, or a list in [ ]"
    elif re.search(r"Invalid value", problem) or re.search(r"=\s*\d+(\.\.|[a-zA-Z])", line):
        cause = 'this is no TOML value; put a text or a range in "quotes"'
    elif re.search("Unescaped|hex value", problem):
        cause = "write a path with / or in 'single quotes'"
    else:
        cause = f"this is not TOML ({problem[: found.start()] if found else problem})"
    return f"line {number}, {line[:60]!r}: {cause}"
