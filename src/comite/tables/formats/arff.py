"""WEKA's ARFF files, and KEEL's dialect of them.

liac-arff and SciPy refuse KEEL's files and many that WEKA reads, so the few rules of the format are here.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from comite.errors import ComiteError
from comite.tables import limits
from comite.tables.columns import LONG
from comite.tables.numbers import to_numbers
from comite.tables.spelling import fold, name_columns
from comite.tables.typed import Declared

Value = str | None
_START = re.compile(r"\s*+(?:%.*+\s*+)*+@relation\b", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
# WEKA separates values by commas or spaces. KEEL takes only commas, so its values may hold spaces.
_BY_COMMAS = re.compile(rf",\s*+(?:({_QUOTED})\s*+(?=,|$)|([^,]*+))")
_BY_SPACES = re.compile(rf"({_QUOTED})|([^,\s]++)")
_UNCOMMENTED = re.compile(rf"(?:(?<![^,\s{{])(?:{_QUOTED})|[^%])*+")
_ATTRIBUTE = re.compile(rf"({_QUOTED}|[^\s{{]+)[\s,]*(.*)")
_SPACED = re.compile(r"(?i)([^{]+?) +(\{.*|(?:real|integer) *\[.*)")  # KEEL's name with bare spaces
_KIND = re.compile(r"(?i)(real|numeric|integer|string|date)\b\s*(.*)")
_WEIGHT = re.compile(r"\{\s*+[0-9.eE+-]++\s*+\}$")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_DATE_FIELDS = {
    "yyyy": "%Y",
    "yy": "%y",
    "MMM": "%b",
    "MM": "%m",
    "dd": "%d",
    "HH": "%H",
    "mm": "%M",
    "ss": "%S",
}


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: str  # numeric, nominal, string or date
    detail: str  # the categories as declared, or a date's format


def is_arff(text: str) -> bool:
    return bool(_START.match(text))


def read_arff(text: str, allowance: limits.Allowance, notes: list[str]) -> Declared:
    """Nominal columns keep their declared order. KEEL's outputs come last."""
    lines = _lines(text)
    attributes, roles = _header(lines)
    allowance.spend_on_cells(text.count("\n") - len(attributes) - 2, len(attributes))
    zeros = [_zero(attribute) for attribute in attributes]
    rows, weighted = {}, False
    for number, line in lines:
        if line.endswith("}") and (weight := _WEIGHT.search(line, 1)):
            line, weighted = line[: weight.start()].rstrip(", \t"), True
        rows[number] = (
            _sparse_row(line, zeros, number) if line.startswith("{") else _row(line, len(zeros), number)
        )
    if weighted:
        notes.append("The rows' weights are not used.")
    cells = pd.DataFrame(list(rows.values()), list(rows), range(len(zeros)), dtype=object)
    columns = [
        _column(attribute, cells[position].astype("str")) for position, attribute in enumerate(attributes)
    ]
    order = _outputs_last([attribute.name for attribute in attributes], roles, notes)
    return Declared.of([attributes[at].name for at in order], [columns[at] for at in order])


def _malformed(line: int, fault: str) -> ComiteError:
    return ComiteError(f"The ARFF or KEEL file is malformed at line {line}: {fault}.")


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        if "%" in line:
            line = _UNCOMMENTED.match(line)[0]  # type: ignore[index]
        if line := line.strip():
            yield number, line


def _header(lines: Iterator[tuple[int, str]]) -> tuple[list[Attribute], dict[str, str]]:
    attributes: list[Attribute] = []
    roles = {}
    number = 1
    for number, line in lines:
        keyword, *rest = line.split(maxsplit=1)
        keyword, text = keyword.lower(), "".join(rest)
        if keyword == "@attribute":
            attributes.append(_attribute(text, number))
            limits.check(len(attributes), limits.COLUMNS, "columns")
        elif keyword in ("@input", "@inputs", "@output", "@outputs"):
            roles[keyword.removesuffix("s")] = text
        elif keyword == "@data" and attributes:
            return attributes, roles
        elif not keyword.startswith("@relation"):
            raise _malformed(number, f"@attribute should come before {line[:40]!r}")
    raise _malformed(number, "@data is missing")


def _attribute(text: str, number: int) -> Attribute:
    written, declared = found.groups() if (found := _ATTRIBUTE.fullmatch(text)) else ("", "")
    if not (declared.startswith("{") or _KIND.match(declared)) and (spaced := _SPACED.fullmatch(text[:500])):
        written, declared = spaced[1], text[spaced.start(2) :]
    name = _unquote(written)
    if declared.startswith("{") and declared.rstrip(", ").endswith("}"):
        categories = declared.rstrip(", ")[1:-1]
        if not categories.strip(", \t"):
            raise _malformed(number, f"{name!r} declares no categories")
        return Attribute(name, "nominal", categories)
    if not (kind := _KIND.match(declared)):
        raise _malformed(number, f"{name!r} must be numeric, string, date or {{...}}, not {declared[:40]!r}")
    return Attribute(name, kind[1].lower() if kind[1].lower() in ("string", "date") else "numeric", kind[2])


def _unquote(text: str) -> str:
    if not re.fullmatch(_QUOTED, text):
        return text
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text[1:-1])


def _values(text: str, by_spaces: bool) -> list[Value]:
    if "'" in text or '"' in text:
        found = _BY_SPACES.findall(text) if by_spaces else _BY_COMMAS.findall("," + text)
        return [_unquote(quoted) if quoted else _bare(bare.strip()) for quoted, bare in found]
    return [
        _bare(value.strip()) for value in (text.replace(",", " ").split() if by_spaces else text.split(","))
    ]


def _bare(value: str) -> Value:
    return None if value in ("", "?", "<null>") else value


def _row(line: str, width: int, number: int) -> list[Value]:
    for text, by_spaces in ((line, False), (line, True), (line.rstrip(", \t"), False)):
        if len(values := _values(text, by_spaces)) == width:
            return values
    raise _malformed(number, f"it has {len(values)} values for {width} attributes")


def _sparse_row(line: str, zeros: list[Value], number: int) -> list[Value]:
    row, values = list(zeros), _values(line[1:-1], True)
    if not line.endswith("}") or len(values) % 2:
        raise _malformed(number, "a sparse row needs pairs of a position and a value, in braces")
    for position, value in zip(values[::2], values[1::2], strict=True):
        if not re.fullmatch("[0-9]{1,9}", position or "") or int(position or 0) >= len(row):
            raise _malformed(number, f"there is no attribute at position {position}")
        row[int(position or 0)] = value
    return row


def _categories(attribute: Attribute, by_spaces: bool) -> list[str]:
    return list(dict.fromkeys(filter(None, _values(attribute.detail, by_spaces))))


def _zero(attribute: Attribute) -> Value:
    """What a sparse row means by leaving a value out."""
    if attribute.kind == "nominal":
        return next(iter(_categories(attribute, True)), None)
    return "0" if attribute.kind == "numeric" else None


def _column(attribute: Attribute, cells: pd.Series) -> pd.Series:
    """`cells` is indexed by line."""

    def refuse(wrong: pd.Series, expected: str) -> None:
        if (wrong := wrong & cells.notna()).any():
            line = wrong.idxmax()
            raise _malformed(line, f"{attribute.name!r} has {cells[line][:40]!r}, which is {expected}")

    if attribute.kind == "nominal":
        cells = cells.replace("", None)
        readings = [_categories(attribute, by_spaces) for by_spaces in (False, True)]
        categories = max(readings, key=lambda words: cells.isin(words).sum())
        refuse(~cells.isin(categories), "none of its categories")
        return cells.astype(pd.CategoricalDtype(categories))
    if attribute.kind == "numeric":
        numbers = to_numbers(cells)
        refuse(numbers.isna() & (cells.str.lower() != "nan") | cells.str.contains(r"[^-+.\w]"), "no number")
        if (numbers.abs() >= LONG).any() and cells.dropna().str.fullmatch("-?[0-9]{1,40}").all():
            return cells.astype(object)
        return numbers
    return _iso_dates(cells, _unquote(attribute.detail)) if attribute.kind == "date" else cells


def _iso_dates(cells: pd.Series, pattern: str) -> pd.Series:
    """Dates stay as written if their format, which is Java's, has a rarer field."""
    fields = re.findall(r"([a-zA-Z])\1*", pattern)
    form = re.sub(r"([a-zA-Z])\1*", lambda field: _DATE_FIELDS.get(field[0], "%!"), pattern)
    if not {"y", "M", "d"} <= set(fields) or "%!" in form or pattern.startswith("yyyy-MM-dd"):
        return cells
    try:
        return pd.to_datetime(cells, format=form).astype("str")
    except (ValueError, re.error):
        return cells


def _outputs_last(names: list[str], roles: dict[str, str], notes: list[str]) -> list[int]:
    def listed(role: str) -> set[int]:
        given = {
            fold(name or "")
            for by_spaces in (False, True)
            for name in _values(roles.get(role, ""), by_spaces)
        }
        exact = set(_values(roles.get(role, ""), False))
        return {at for at, name in enumerate(names) if name in exact} or {
            at for at, name in enumerate(names) if fold(name) in given
        }

    inputs, outputs, everything = listed("@input"), listed("@output"), set(range(len(names)))
    if "@output" in roles and not outputs:
        raise ComiteError(
            f"The KEEL file's @outputs is {roles['@output'][:40]!r}, which is none of its attributes."
        )
    outputs = outputs or (everything - inputs if inputs else set())
    if inputs and (unlisted := everything - inputs - outputs):
        notes.append(
            f"@inputs leaves out {name_columns([names[at] for at in sorted(unlisted)])}. "
            "To do the same, give the option drop."
        )
    return sorted(everything, key=lambda at: (at in outputs, at))
