"""The templates, and the filters that keep plain text plain in HTML and in Markdown."""

from __future__ import annotations

import base64
import functools
import re
import struct
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from sim._errors import printable
from sim._files import MARK
from sim._report.document import Cell
from sim._report.markdown import markdown_text

_SETTING_OR_INTERVAL = re.compile(
    r"((?<![\w:])[\w:]+=(?:\[[\d,-]*\]|[^\s,;()]*[^\s,;.:()])|`\w+`)"
    r"|(\((?:by )?[-\d][^()]* to [-\d.,]+\))"
)


class _Verbatim(str):
    """Markdown that is already safe."""


def render(template: str, **values: Any) -> str:
    return _environment(template.endswith(".html")).get_template(template).render(mark=MARK, **values)


@functools.cache
def _environment(is_html: bool) -> Environment:
    environment = Environment(
        loader=PackageLoader("sim._report"),
        autoescape=is_html,
        finalize=_in_html if is_html else _in_markdown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"prose": _prose, "heading": _heading, "command": _command}
    environment.filters |= {"fenced": _fenced, "base64": _base64, "pixels": _pixels}
    environment.tests["cell"] = lambda value: isinstance(value, Cell)
    return environment


def _in_html(value: object) -> object:
    return value if isinstance(value, Markup) else printable(str(value))


def _in_markdown(value: object) -> str:
    return value if isinstance(value, _Verbatim) else markdown_text(value)


def _prose(text: str) -> Markup:
    """Settings stand out and intervals step back, so that a sentence can be skimmed."""
    pieces = _SETTING_OR_INTERVAL.split(printable(text))
    forms = (Markup("{}"), Markup("<code>{}</code>"), Markup('<span class="interval">{}</span>'))
    pieces[1::3] = [code and code.strip("`") for code in pieces[1::3]]
    return Markup().join(forms[at % 3].format(escape(piece)) for at, piece in enumerate(pieces) if piece)


def _heading(text: str) -> Markup:
    """A long setting may break after its equals sign."""
    return Markup("=<wbr>").join(printable(text).split("="))


def _command(line: str) -> Markup:
    """An option must not break at its dashes."""
    words = printable(line).split(" ")
    return Markup(" ").join(Markup("<span>{}</span>").format(word) if word.startswith("--") else word for word in words)


def _fenced(command: str) -> _Verbatim:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", command))])
    return _Verbatim(f"{fence}sh\n{printable(command)}\n{fence}")


def _base64(content: bytes) -> Markup:
    return Markup(base64.b64encode(content).decode())


def _pixels(png: bytes) -> tuple[int, ...]:
    return struct.unpack(">II", png[16:24])
