"""A text file's encoding: chardet's guess from its words outside ASCII, or a question if that is close."""

import io
import re
from itertools import islice

import chardet

from comite.errors import ComiteError

WESTERN = "cp1252"
WINDOWS = "cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 cp932 cp949 big5hkscs gb18030"
_OTHERS = "latin1 latin2 koi8-r cp866 cp850 mac-roman euc-jp iso2022-jp"
_NAMES = f"ascii utf-8 utf-16 utf-16-le utf-16-be utf-32 {WINDOWS} {_OTHERS}".split()
_WORD = re.compile(rb"(?:(?:[\x81-\xfe][0-9]){2}|[@-\xff])+")  # GB 18030 has digits within characters
_GARBLED = re.compile("[A-Za-zà-ö][¡-©¯³¹¾¿þÞ][A-Za-zà-ö]|[Ÿ‚ƒ\ufffd]")  # Wroc³aw, Eskiþehir, £ódŸ
_CAPITALS = re.compile(rb"(?=.*[\xc0-\xdf](?![\x80-\xbf]))[A-Z\xa0-\xdf]+")  # and not UTF-8
# Another encoding must be so much likelier than the favoured one. A lone sign scores near zero in all.
_ODDS, _MARGIN = 2.25, 0.006
_LEAD = 0.12  # that the likeliest must have over another language on one word, and less on more


def detect_encoding(content: bytes, favoured: str) -> str:
    words = [] if b"\0" in content else _telling_words(content)  # UTF-16 needs every byte
    sample = b"\n%b\n" % b"\n".join(words) if words else content
    found = chardet.detect_all(sample, ignore_threshold=True, include_encodings=_NAMES, compat_names=False)
    guesses = {guess["encoding"] or "utf-8": guess for guess in found}
    best, top = next(iter(guesses)), found[0]["confidence"]
    if not words or best == "utf-8":
        return best

    text = {name: sample.decode(name, "replace") for name in [*guesses, favoured]}
    own = max((guesses[name]["confidence"] for name in guesses if text[name] == text[favoured]), default=0)
    if top <= _ODDS * own + _MARGIN and not _GARBLED.search(text[favoured]):
        return favoured
    close = [name for name in guesses if guesses[name]["confidence"] > top - _LEAD / len(words) ** 0.5]
    if all(text[name] == text[best] or guesses[name]["language"] == found[0]["language"] for name in close):
        return best
    raise _doubt(words, close)


def _telling_words(content: bytes) -> list[bytes]:
    """The first distinct ones outside ASCII, which numbers and other words would drown."""
    lines = b"".join(islice((line for line in io.BytesIO(content) if not line.isascii()), 10_000))
    words = [word for word in dict.fromkeys(_WORD.findall(lines)) if not word.isascii()][:100]
    unbroken = [word for word in words if word.decode(errors="ignore").encode() == word]
    if 3 * len(unbroken) >= 2 * len(words):  # a few stray bytes must not garble all the rest
        return unbroken
    capitals = filter(_CAPITALS.fullmatch, words)  # of which chardet knows few
    return words + [word.decode("latin1").lower().encode("latin1") for word in capitals]


def _doubt(words: list[bytes], close: list[str]) -> ComiteError:
    word = max(words, key=lambda word: len({word.decode(name, "replace")[:20] for name in close}))
    readings = ", ".join(f"{name} reads {word.decode(name, 'replace')[:20]!r}" for name in close[:6])
    return ComiteError(
        f"The encoding is in doubt: {readings}. Give the option encoding, or save it in UTF-8."
    )
