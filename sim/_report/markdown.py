"""Users' text in Markdown."""

import re

from sim._errors import printable

# An underscore inside a word means nothing to Markdown, and rules' names are full of them.
_MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]|$~#@]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=:)/(?=/)")
_MARKDOWN_LIST = re.compile(r"^(\d+)([.)])(?= |$)")


def markdown_text(value: object) -> str:
    """Text that Markdown shows as it is."""
    text = " ".join(printable(str(value)).split())
    if re.fullmatch(r"[-+][\d.,]+%?(?: to [-+]?[\d.,]+)?", text):
        return text
    text = _MARKDOWN_LIST.sub(r"\1\\\2", _MARKDOWN_SIGNS.sub(r"\\\g<0>", text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
