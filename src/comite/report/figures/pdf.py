"""Figures as PDF, each with its font inside."""

import string
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from fontTools import subset
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.text import Text

from comite.report.figures.canvas import Drawing


@contextmanager
def small_font(drawings: Sequence[Drawing]) -> Iterator[None]:
    """matplotlib cuts the font down for each file, which takes longer than drawing. So cut it once first."""
    characters = string.printable + "".join(drawing.svg.decode() for drawing in drawings)
    with TemporaryDirectory() as scratch:
        _cut_font(characters, font := Path(scratch, "font.ttf"))
        for text in (text for drawing in drawings for text in drawing.canvas.figure.findobj(Text)):
            text.get_fontproperties().set_file(font)
        yield


def as_pdf(drawing: Drawing) -> bytes:
    return drawing.saved("pdf", {"CreationDate": None, "Creator": None, "Producer": None})


def _cut_font(characters: str, path: Path) -> None:
    options = subset.Options(glyph_names=True, legacy_kern=True, notdef_outline=True)
    options.drop_tables += ["FFTM", "MATH"]
    with subset.load_font(str(findfont(FontProperties())), options) as font:
        subsetter = subset.Subsetter(options)
        subsetter.populate(text="".join(set(characters)))
        subsetter.subset(font)
        font.save(path)
