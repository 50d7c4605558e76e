"""Numbers and lists as a sentence wants them."""

from collections.abc import Iterable
from math import isnan


def listed(words: Iterable[str], last: str = "and") -> str:
    *rest, final = words
    return f"{', '.join(rest)} {last} {final}" if rest else final


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('s') else 's'}"


def fixed(value: float, digits: int = 2, sign: str = "") -> str:
    """With no negative zero, and a dash for what is undefined."""
    return "–" if isnan(value) else f"{value:{sign}z.{digits}f}"


def probability(p: float) -> str:
    return "< 0.001" if p < 0.001 else fixed(p, 3)


def p_value(p: float) -> str:
    return f"p {'' if p < 0.001 else '= '}{probability(p)}"


def per_cent(share: float) -> str:
    return f"{100 * share:g}%"
