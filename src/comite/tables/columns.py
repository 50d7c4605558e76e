"""Decides whether a column of text holds numbers or words, and reads it as such."""

import re

import numpy as np
import pandas as pd

from comite.errors import ComiteError
from comite.tables import missing
from comite.tables.numbers import CURRENCY, MARKS, STORED, as_word, is_number, plain_numbers, to_numbers
from comite.tables.reading import Mark
from comite.tables.spelling import name_rows
from comite.tables.words import Context, read_words

_SAMPLE = 1000
LONG = 1e15  # from here on, a float may lose a whole number's last digits
_CODE = r"0[0-9]+|[-+]?[1-9][0-9]{15,}(?:\.0+)?"
_PHONE = r"\+[0-9](?:[ .]?[0-9]){7,14}"
_POWER = r"[0-9]+(?:E[0-9]+|e[0-9]{3,})"  # programs give an exponent a sign, and people write 1e3
_DOUBTFUL, _FEW_CODES = "(?:[-+]?0[0-9]|[0-9]+[eE][0-9]+$)", 30
_LIST = r"[0-9]+(?:, ?[0-9]+)*"


def read_columns(text: pd.DataFrame, separator: str | None, context: Context) -> dict[str, pd.Series]:
    reading = context.reading
    marks = {
        name: _proven_mark(cells[~cells.isin(reading.missing)] if reading.missing else cells)
        for name, cells in text.items()
        if name not in reading.nominal and not reading.decimal
    }
    lists = [name for name in _comma_lists(text, marks, separator) if name not in reading.numeric]
    in_file = {mark for name, mark in marks.items() if mark and name not in lists}
    commas = [name for name, mark in marks.items() if mark == "," and name not in reading.numeric]
    columns = {}
    for name, cells in text.items():
        cells = cells.mask(cells.isin(["", *reading.missing]))
        mark = reading.decimal or marks.get(name) or (next(iter(in_file)) if len(in_file) == 1 else None)
        if reading.missing:
            coded = missing.codes_in(to_numbers(cells, mark or "."), reading.missing)
            cells = cells.mask(coded & ~cells.str.fullmatch(_CODE))  # 099 is no 99
        numbers = None
        if name in lists:
            _note_lists(cells, context)
        elif name not in reading.nominal:
            numbers = _read_numbers(cells, mark or ".", context)
        if numbers is not None and not (reading.decimal or marks[name]):
            _settle_doubt(cells[numbers.notna()], mark, separator, context)
        if numbers is not None and separator != ";" and commas == [name]:
            context.notes.append(
                f"Only column {name!r} has decimal commas. If they join a list, give the option nominal."
            )
        columns[name] = read_words(cells, context) if numbers is None else numbers
    return columns


def _proven_mark(cells: pd.Series) -> Mark | None:
    """The mark of the cells that are numbers under only one of the two."""
    for part in filter(len, (cells.head(_SAMPLE), cells.iloc[_SAMPLE:])):
        marked = part[part.str.contains(".", regex=False) | part.str.contains(",", regex=False)]
        point, comma = (is_number(marked, mark).sum() if len(marked) else 0 for mark in MARKS)
        if point != comma and 2 * max(point, comma) > len(marked):
            return "." if point > comma else ","
    return None


def _comma_lists(text: pd.DataFrame, marks: dict[str, Mark | None], separator: str | None) -> list[str]:
    """The columns in which 1,2 is two choices, since the rest of the file has no decimal commas."""
    commas = [name for name, mark in marks.items() if mark == ","]
    if not commas:
        return []
    points = sum(mark == "." or text[name].str.fullmatch(STORED).any() for name, mark in marks.items())
    known = {name: text[name][~missing.among_numbers(text[name])].drop_duplicates() for name in commas}
    plain = [name for name in commas if known[name].str.fullmatch(_LIST).all()]
    if points and (separator == "," or points >= len(commas)):
        return plain
    # Decimal commas are rare where commas also separate the cells, so there the pairs may decide.
    return (
        plain
        if separator == "," and plain == commas and all(_are_choices(known[name]) for name in plain)
        else []
    )


def _are_choices(distinct: pd.Series) -> bool:
    """Whether 1,1 and 1,10 would become one, or each pair ascends and reuses the same few items."""
    pairs = distinct[distinct.str.contains(",")]
    items = [[item.strip().zfill(2) for item in cell.split(",")] for cell in distinct.head(_SAMPLE)]
    firsts, later = {first for first, *_ in items}, {item for _, *rest in items for item in rest}
    ascending = all(cell == sorted(set(cell)) for cell in items) and len(firsts | later) <= 20
    collide = len(firsts | later) <= 20 and not to_numbers(pairs, ",").dropna().is_unique
    return collide or (ascending and bool(firsts & (later - {"05"})))


def _note_lists(cells: pd.Series, context: Context) -> None:
    example = "".join(f", as in {cell[:40]!r}" for cell in cells[cells.str.contains(",")].head(1))
    context.notes.append(
        f"Column {cells.name!r} is read as words, since its commas seem to join a list{example}. "
        "If they are decimal commas, give the option numeric."
    )


def _settle_doubt(cells: pd.Series, mark: Mark | None, separator: str | None, context: Context) -> None:
    """For a column whose own cells do not show what its mark is for. Other columns may have."""
    doubtful = ",." if mark is None and separator != "," else "." if mark == "," else ","
    if not len(marked := cells[cells.str.contains(f"[{doubtful}]")]):
        return
    found = f"Column {cells.name!r} has {marked.iloc[0]!r} in row {marked.index[0]}"
    if mark is None:
        raise ComiteError(
            f"{found}, and nothing in the file shows whether that mark is for decimals or thousands. "
            "Give the option decimal: '.' or ','."
        )
    context.notes.append(
        f"{found}: by the other columns, that mark is for thousands. If not, give the option decimal."
    )


def _read_numbers(cells: pd.Series, mark: Mark, context: Context) -> pd.Series | None:
    """None for a column of words. A few words among many numbers are a mistake, not categories."""
    plain = plain_numbers(cells, mark)
    if plain is not None:
        numbers = plain
    else:  # words repeat, so each distinct cell is tried once
        codes, distinct = pd.factorize(cells)
        values = to_numbers(pd.Series(distinct), mark).to_numpy()
        if np.isnan(values).all() and cells.name not in context.reading.numeric:
            return None
        numbers = pd.Series(np.append(values, np.nan)[codes], cells.index, name=cells.name)
    others = cells[numbers.isna()].dropna()
    words = others[~missing.among_numbers(others)] if len(others) else others
    if cells.name not in context.reading.numeric and _are_words(cells, numbers, words, context):
        return None
    if len(words):
        raise ComiteError(
            f"Column {cells.name!r} holds numbers, but has {as_word(words.iloc[0])[:60]!r} in "
            f"{name_rows(words.index[words == words.iloc[0]])}. Correct it, or give the option missing "
            f"(for that word) or nominal (for the column){' or header' * int(words.index[0] == 1)}."
        )
    if plain is None:
        _check_units(cells[numbers.notna()], numbers.dropna(), context)
    _note_possible_codes(cells.head(_SAMPLE), numbers.head(_SAMPLE), context)
    for word in others.unique():
        context.gaps[word, True].append(str(cells.name))
    return numbers


def _note_possible_codes(cells: pd.Series, numbers: pd.Series, context: Context) -> None:
    """008.45 and 2e5 may be codes, and so may 1.1 and 1.10 among few values. All are also numbers."""
    if (
        numbers.nunique() > _FEW_CODES and not cells.str.match(_DOUBTFUL).any()
    ):  # most columns, at little cost
        return
    distinct = cells[numbers.notna()].drop_duplicates()
    marked = (
        numbers[distinct.index[distinct.str.contains("[.,]")]] if len(distinct) <= _FEW_CODES else numbers[:0]
    )
    if (twins := marked[marked.duplicated()]).size:
        first, second, *_ = distinct[marked.index[marked == twins.iloc[0]]]
        change = f"{first!r} and {second!r} as one number"
    elif len(odd := distinct[distinct.str.match(_DOUBTFUL)]):
        change = f"{odd.iloc[0]!r} as {numbers[odd.index[0]]:.15g}"
    else:
        return
    context.notes.append(
        f"In column {cells.name!r}, read {change}. If they are codes, give the option nominal."
    )


def _are_words(cells: pd.Series, numbers: pd.Series, words: pd.Series, context: Context) -> bool:
    count = numbers.count()
    # One word, such as "not measured", may outnumber the measurements.
    if (len(words) > count and not numbers.nunique() > 10 >= words.nunique()) or (
        not count and cells.count()
    ):
        return True
    whole = cells[numbers == numbers.round()]
    if len(whole) == count and len(codes := _codes(whole)):
        context.notes.append(
            f"Column {cells.name!r} is read as words, since {codes.iloc[0][:40]} looks like a code. "
            "If it holds quantities, give the option numeric."
        )
        return True
    if (
        len(words) > max(1, count / 50)
        and pd.concat([words, cells[numbers.notna()]]).str.fullmatch(_LIST).all()
    ):
        _note_lists(words, context)
        return True
    return len(words) > max(1, count / 10) and _are_categories(words, numbers)


def _codes(whole: pd.Series) -> pd.Series:
    """What only looks like a number: 007 always, and +5511987654321 or 2E5 unless among quantities."""
    codes = whole[whole.str.fullmatch(f"{_CODE}|{_PHONE}|{_POWER}")]
    if len(codes) and not whole.str.fullmatch(f"[0-9 ]+|{_PHONE}|[0-9]+[eE][0-9]+").all():
        return codes[codes.str.fullmatch(_CODE)]
    return codes


def _are_categories(words: pd.Series, numbers: pd.Series) -> bool:
    """Few numbers, as in 2, 3, 4, "5 or more", or many words, as in ticket codes. Never mixed marks."""
    if any(is_number(words, mark).any() for mark in MARKS) or (numbers.dropna() % 1).any():
        return False
    return numbers.nunique() <= 10 or words.nunique() > 10


def _check_units(cells: pd.Series, numbers: pd.Series, context: Context) -> None:
    """A sign may be dropped, and per cent divided, only if the whole column is in that one unit."""
    dressed = cells[cells.str.contains(rf"[%(]|{CURRENCY}")]
    if dressed.empty:
        return
    signs = dressed.str.replace(r"[^%$€£¥₹R]", "", regex=True).replace("", None).dropna().drop_duplicates()
    clash = list(signs.index[:2])
    if signs.tolist() == ["%"]:
        clash += list(cells.index[~cells.str.contains("%", regex=False) & (numbers != 0)][:1])
    if len(clash) > 1:
        first, second = (f"{as_word(cells[row])!r} in row {row}" for row in sorted(clash))
        raise ComiteError(
            f"Column {cells.name!r} mixes units: it has {first} and {second}. "
            "Write every value in one unit, or give the option nominal to keep them as words."
        )
    rows = sorted({dressed.index[0], *dressed.index[dressed.str.contains(re.escape("("))][:1]})
    examples = ", ".join(f"{cells[row]!r} as {numbers[row]:.15g}" for row in rows)
    context.notes.append(
        f"In column {cells.name!r}, read {examples} and so on. The option nominal keeps them as written."
    )
