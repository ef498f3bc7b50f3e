"""A chart's frame: its size and style, the lettering of users' names, and its bytes."""

from __future__ import annotations

import functools
import io
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import matplotlib.style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from PIL import Image, PngImagePlugin

from sim._errors import printable
from sim._files import MARK

INK, MUTED, FAINT = "#1c2430", "#5a6472", "#e6e9ed"
# Okabe and Ito's colours, which colour-blind readers tell apart. Markers differ as well.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333")
MARKERS = "osD^vPX"
# Narrow enough to be read on a phone; a wider page sets two side by side.
WIDTH_INCHES = 4.8
_DPI = 160
_STYLE: dict[Any, Any] = {
    "font.family": "DejaVu Sans",
    "font.size": 9.5,
    "text.parse_math": False,
    "text.color": INK,
    "axes.labelcolor": MUTED,
    "axes.edgecolor": "#b6bcc5",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "xtick.color": "#b6bcc5",
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "ytick.major.size": 0,
    "legend.frameon": False,
    "legend.fontsize": 9,
}


@functools.cache
def _drawable() -> frozenset[str]:
    fonts = Path(matplotlib.get_data_path(), "fonts", "ttf")
    plain, bold = (FT2Font(str(fonts / name)).get_charmap() for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"))
    return frozenset(map(chr, plain.keys() & bold.keys()))


class Canvas:
    def __init__(self) -> None:
        self.figure = Figure(dpi=_DPI, layout="constrained")
        self.axes = self.figure.add_subplot()
        self._keys: dict[str, str] = {}

    def set_height(self, inches: float) -> None:
        self.figure.set_size_inches(WIDTH_INCHES, inches)

    def letter(self, text: str, width: int, lines: int = 2) -> str:
        """`text` as it can be drawn. What is too long, or beyond the font, gets a key that the page explains."""
        text = " ".join(printable(text).split())
        wrapped = textwrap.wrap(text, width)
        if _drawable().issuperset(text) and len(wrapped) <= lines:
            return "\n".join(wrapped)
        key = self._keys.setdefault(text, f"[{len(self._keys) + 1}]")
        start = text[: max(0, width - len(key) - 2)]
        while not _drawable().issuperset(start):
            start = start[:-1]
        return f"{start}… {key}" if start else key

    @property
    def key(self) -> str:
        return "; ".join(f"{key} {text}" for text, key in self._keys.items())

    def png(self) -> bytes:
        agg = FigureCanvasAgg(self.figure)
        agg.draw()
        picture = Image.frombytes("RGBA", agg.get_width_height(), bytes(agg.buffer_rgba())).convert("RGB")
        # A palette makes the file a third of the size. This method keeps the white exactly white.
        picture = picture.quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
        info, file = PngImagePlugin.PngInfo(), io.BytesIO()
        info.add_text("Software", MARK)
        picture.save(file, "png", pnginfo=info)
        return file.getvalue()


@contextmanager
def new_canvas() -> Iterator[Canvas]:
    """The user's own matplotlib settings neither show in the chart nor change."""
    with matplotlib.style.context(["default", _STYLE]):
        yield Canvas()
