"""TOML files, however an editor saved them."""

from __future__ import annotations

import re
import tomllib
from typing import Any

from sim._errors import InputError
from sim.kit._rule import THOUSANDS, number_hint

MAX_NESTING = 20

# A string or a comment as TOML reads it, and otherwise a string in curly quotes.
_STRINGS = re.compile(
    r'''(?P<kept>"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|\#[^\n]*)'''
    r"""|[“”„](?P<double>[^“”„"\n]*)[“”"]|[‘’‚](?P<single>[^‘‚'\n]*?)[‘’'](?!\w)|(?P<space>[^\S\n])"""
    r"|(?P<flag>(?i:\b(?:true|false)\b))",
    re.DOTALL,
)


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
