"""A column of words. Two spellings are two categories, unless the column shows that one is a slip."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from comite.tables import missing
from comite.tables.numbers import as_word
from comite.tables.reading import Reading
from comite.tables.spelling import fold, name_columns, tidy, visible

Changes = dict[str, str]
_RARE = 4  # a slip is at least this many times rarer than the usual spelling
_ANSWERS = {"yes", "no", "true", "false", "sim", "não", "male", "female", "positive", "negative"}
_WHOLE = re.compile(r"(-?[0-9]+)([.,]00?)?")


@dataclass(frozen=True)
class Context:
    """What holds for all the columns of one table."""

    reading: Reading  # `nominal` and `numeric` hold exact names here
    exact: frozenset[str]  # the columns that the user called nominal, which keep every spelling
    new_rows: bool  # the categories are known, so a cell must not depend on its neighbours
    notes: list[str]
    # For each word that was taken as missing, among numbers or not, its columns.
    gaps: dict[tuple[str, bool], list[str]] = field(default_factory=lambda: defaultdict(list))

    def note_gaps(self) -> None:
        for (word, among_numbers), columns in self.gaps.items():
            undo = f"nominal (for the column) and literal: {word}" if among_numbers else f"literal: {word}"
            self.notes.append(
                f"Read {word!r} as missing in {name_columns(columns)}. "
                f"If it is a value, give the option{'s' * among_numbers} {undo}"
            )


def read_words(cells: pd.Series, context: Context) -> pd.Series:
    name, literal = str(cells.name), set(context.reading.literal)
    codes, distinct = pd.factorize(cells)
    words = [visible(as_word(word)) for word in distinct.tolist()]
    counts: Counter[str] = Counter()
    for word, count in zip(words, np.bincount(codes[codes >= 0]).tolist(), strict=True):
        counts[word] += count
    for word in sorted(missing.among_words(counts, not context.new_rows) - (literal - {""})):
        del counts[word]
        if word:
            context.gaps[word, False].append(name)

    exact = name in context.exact
    steps = [partial(_whole_numbers, may_merge=not exact)]
    steps += [] if exact else [partial(_spacing)]
    steps += [] if exact or context.new_rows else [partial(_slips, column=name, notes=context.notes)]
    spelling = {word: word for word in counts}
    for step in steps:
        changes = {old: new for old, new in step(counts).items() if old != new and old not in literal}
        for old, new in changes.items():
            counts[new] += counts.pop(old)
        if changes:
            spelling = {word: changes.get(now, now) for word, now in spelling.items()}
            examples = ", ".join(f"{old[:40]!r} as {new[:40]!r}" for old, new in list(changes.items())[:3])
            context.notes.append(
                f"In column {name!r}, read {examples}{' and so on' * (len(changes) > 3)}. "
                f"The option {'literal' if step.func is _whole_numbers else 'nominal'} keeps them as written."
            )
    spelled = pd.array([spelling.get(word) for word in words], dtype="str")
    return pd.Series(spelled.take(codes, allow_fill=True), index=cells.index, name=cells.name)


def _whole_numbers(counts: Counter[str], may_merge: bool) -> Changes:
    """Programs write 1 as 1.0 in a column with gaps. Beside V45.1 or 250.1, a code's zeros mean something."""
    changes = {}
    for word in counts:
        if not (whole := _WHOLE.fullmatch(word)) or (not may_merge and whole[2] not in (None, ".0")):
            return {}
        changes[word] = whole[1]
    return changes if may_merge or len(set(changes.values())) == len(changes) else {}


def _spacing(counts: Counter[str]) -> Changes:
    return {word: tidied for word in counts if (tidied := tidy(word)) != word}


def _slips(counts: Counter[str], column: str, notes: list[str]) -> Changes:
    """Differences of letter case, or of a final full stop, that plainly mean nothing."""
    groups = defaultdict(list)
    for word, _ in counts.most_common():
        groups[fold(word)].append(word)
    yes_or_no = set(groups) == {"y", "n"}
    twins = {key: words for key, words in groups.items() if len(words) > 1 and (yes_or_no or _is_word(key))}
    # Where most words come in several cases, case was nobody's concern.
    careless = len(twins) > max(1, len(groups) / 2) and not any(map(_has_digits, twins))
    changes, kept = {}, []
    for key, (usual, *others) in twins.items():
        for word in others:
            plain = careless or key in _ANSWERS or _RARE * counts[word] <= counts[usual]
            if plain and all(map(_is_usual_case, others)):
                changes[word] = usual
            else:
                kept.append((usual, word))
    if kept:
        notes.append(
            f"Column {column!r} has both {kept[0][0][:40]!r} and {kept[0][1][:40]!r}, which stay two values. "
            "If they are one, correct the file."
        )
    return changes


def _is_word(key: str) -> bool:
    """Case is the whole meaning of a symbol such as mW, and of a genotype such as AaBb."""
    return key in _ANSWERS or bool(re.search(r"[^\W\d]{3}", key) and not re.fullmatch(r"((\w)\2\W?)+", key))


def _has_digits(word: str) -> bool:
    return any(map(str.isdigit, word))


def _is_usual_case(word: str) -> bool:
    return word in (word.lower(), word.upper(), word.capitalize(), word.title()) or all(
        part in (part.lower(), part.upper(), part.capitalize()) for part in word.split()
    )
