"""A text file's encoding: chardet's guess from its words outside ASCII, or a question if that is close."""

import io
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

import chardet

from comite.errors import ComiteError

_WESTERN = "cp1252"
_COMMON = (
    *(_WESTERN, "iso8859-1", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"),
    *("cp932", "cp949", "gb18030", "big5hkscs"),
)
# These cast no doubt on a common one that beats them.
_RARE = ("iso8859-2", "koi8-r", "koi8-u", "cp866", "cp850", "mac-roman", "euc_jis_2004", "cp1258")
# By how much the best guess must beat Windows-1252 to count at all, and every rival to be taken. The margins
# are for a lone sign or a few letters, which give confidences that are mostly noise.
_WESTERN_ODDS, _WESTERN_MARGIN = 2.25, 0.006
_CLEAR_ODDS, _CLEAR_MARGIN = 1.9, 0.07
_SAMPLE_LINES, _SHOWN = 10_000, 5
_WORD = re.compile(rb"(?:[@-~]|[\x80-\xff][0-9]?)+")  # a digit can be part of a character in GB 18030
_LONG_RUN = re.compile(rb"[\x80-\xff]{5}")  # accents and signs hardly come in such a run
_CAPITALS = re.compile(rb"[A-Z\xa0-\xdf]+")


def sample_lines(lines: Iterable[bytes]) -> bytes:
    """Those that show the encoding, wherever they are."""
    return b"".join(islice((line for line in lines if not line.isascii()), _SAMPLE_LINES))


def detect_encoding(content: bytes, known: Iterable[str] = ()) -> str:
    """`known` is text that the file is likely to repeat, such as the categories of a base."""
    if b"\0" in content or b"\x1b$" in content:  # UTF-16 and ISO 2022 have no ASCII words to set aside
        return chardet.detect(content, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"] or "utf-8"
    found = _WORD.findall(sample_lines(io.BytesIO(content)))
    words = [word for word in dict.fromkeys(found) if not word.isascii()]
    if 3 * sum(word.decode(errors="ignore").encode() != word for word in words) <= len(words):
        return "utf-8"  # even with a few broken words, since any other encoding would garble the rest
    best, *rivals = _likeliest(words, known)
    if rivals:
        shown = [best, *rivals][:_SHOWN]
        word = max(words, key=lambda word: len({word.decode(name)[:20] for name in shown}))
        raise ComiteError(
            "The file is not in UTF-8, and its words leave the encoding in doubt: "
            f"{', '.join(f'{name} reads {word.decode(name)[:20]!r}' for name in shown)}. "
            "Give the option encoding, with one of these or another, or save the file in UTF-8."
        )
    return best


def _likeliest(words: list[bytes], known: Iterable[str]) -> list[str]:
    """The likeliest encoding, and then any that come close and give another text."""
    # Between spaces, a lone è or º would pass for a common word of another language.
    sample = b"|%b|" % b"|".join(map(_also_in_lower_case, words))
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=_COMMON + _RARE, compat_names=False
    )
    confidence = {guess["encoding"]: guess["confidence"] for guess in guesses}
    scores = {own[0]: max(confidence.get(name, 0) for name in own) for own in _readings(words, known)}
    best, *others = sorted(scores, key=scores.__getitem__, reverse=True)
    n_letters = len({byte for byte in b"".join(words) if byte > 127})
    is_favoured = _WESTERN in scores and 2 * len(list(filter(_LONG_RUN.search, words))) < len(words)
    if is_favoured and scores[best] <= _WESTERN_ODDS * scores[_WESTERN] + _WESTERN_MARGIN / n_letters:
        return [_WESTERN]
    least = (scores[best] - _CLEAR_MARGIN / n_letters) / _CLEAR_ODDS
    return [best, *(name for name in others if scores[name] >= least and (name in _COMMON or best in _RARE))]


def _also_in_lower_case(word: bytes) -> bytes:
    """chardet knows few capitals. Most code pages place them as Latin-1 does."""
    lower = word.decode("latin-1").lower().encode("latin-1")
    return b"%b|%b" % (word, lower) if _CAPITALS.fullmatch(word) else word


def _readings(words: list[bytes], known: Iterable[str]) -> list[list[str]]:
    """The encodings that spell the most known words, grouped by the text that they give."""
    texts: dict[str, list[str]] = {}
    for name in _COMMON + _RARE:
        with suppress(UnicodeError):
            texts.setdefault(b" ".join(words).decode(name), []).append(name)
    expected = _letter_runs(" ".join(known))
    counts = {text: len(expected and expected & _letter_runs(text)) for text in texts}
    return [names for text, names in texts.items() if counts[text] == max(counts.values())]


def _letter_runs(text: str) -> set[str]:
    return {run for run in re.findall(r"[^\W\d_]+", text.casefold()) if not run.isascii()}
