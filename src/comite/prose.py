"""Numbers and lists as a sentence wants them."""

from collections.abc import Iterable, Sequence
from math import isfinite

FEW = 4  # things that a sentence names; it counts the rest


def listed(words: Iterable[str], last: str = "and") -> str:
    *rest, final = words
    return f"{', '.join(rest)} {last} {final}" if rest else final


def some(words: Sequence[str], most: int = FEW) -> str:
    return listed(words if len(words) <= most else [*words[: most - 1], f"{len(words) - most + 1:,} more"])


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith(('s', 'ch')) else 's'}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def quoted(name: str) -> str:
    return f"“{name}”"


def fixed(value: float, digits: int = 2, sign: str = "") -> str:
    """With no negative zero, and a dash for what is undefined."""
    return f"{value:{sign}z.{digits}f}" if isfinite(value) else "–"


def probability(p: float) -> str:
    return "< 0.001" if p < 0.001 else fixed(p, 3)


def p_value(p: float) -> str:
    return f"p {'' if p < 0.001 else '= '}{probability(p)}"


def per_cent(share: float) -> str:
    """Of a setting, so exact."""
    return f"{100 * share:g}%"


def rounded_share(share: float) -> str:
    """Of a count. Never 0% of some, nor 100% of most."""
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1:
        return "over 99.9%"
    return f"{share:.1%}" if 0 < min(share, 1 - share) < 0.1 else f"{share:.0%}"
