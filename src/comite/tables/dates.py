"""Dates as people write them. Times are those of the local clock: a zone or an offset is ignored.

pandas guesses a format from one value, and knows months only in English. Here the whole column must show
whether the day or the month comes first.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

import pandas as pd

from comite.errors import ComiteError
from comite.tables import names
from comite.tables.spec import DateOrder
from comite.tables.spelling import name_rows

DATES = "datetime64[us]"
_MONTHS = (
    "january janeiro enero janvier januar januari gennaio",
    "february fevereiro febrero fevrier februar februari febbraio",
    "march marco marzo mars marz maart mrz mrt",
    "april abril avril aprile",
    "may maio mayo mai maggio mei",
    "june junho junio juin juni giugno",
    "july julho julio juillet juli luglio",
    "august agosto aout augustus",
    "september setembro septiembre septembre settembre",
    "october outubro octubre octobre oktober ottobre",
    "november novembro noviembre novembre",
    "december dezembro diciembre decembre dezember dicembre",
)
MONTH_NUMBERS = {
    word[:length]: number
    for number, spellings in enumerate(_MONTHS, 1)
    for word in spellings.split()
    for length in (3, 4, None)
}
_CLOCK = re.compile(
    r"(?:(?<=\d)t|(?<=\d{4}):|\b)(\d\d?)[:h](\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.? ?m\b\.?)?"
    r" ?(?:z\b|utc|gmt|[a-z]{1,3}t\b)? ?(?:[+-]\d\d:?(?:\d\d)?)?"
)
_IDLE = re.compile(
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun|seg|ter|qua|qui|sex|sab|dom)[a-z-]*\.?,?|[a-z-]+,) "
    r"|\b(?:del?|of|at|as)\b|(?<=\d)(?:st|nd|rd|th|er|o)\b"
)
_ISO = r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?"
_NUMBERS = re.compile(r"(\d{1,4})([-/.]) ?(\d\d?)(?:\2 ?(\d{4}|\d\d?))?\.?|(\d\d?)[-/](\d{4})")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:[t ]?(\d\d):?(\d\d):?(\d\d)?z?)?")
_QUARTER = re.compile(r"(\d{4})[- ]?q([1-4])")
_CENTURY_PIVOT = 40  # the year 39 is 2039, and 40 is 1940
_SAMPLE = 30
_MOST = 0.9  # of the cells must be dates, for a column to be one of dates

Readings = dict[str | None, datetime]  # by the order of day and month, or under None if that is plain


def are_dates(column: pd.Series) -> bool:
    """Whether a column of words holds dates, judged by its first values and then by a spread of them."""
    if column.dtype == float or not len(cells := column.dropna()):
        return False
    for size, share in ((_SAMPLE, 0.3), (10 * _SAMPLE, _MOST)):
        sample = cells.iloc[:: -(-len(cells) // size)].tolist()
        if sum(bool(_readings(str(cell))) for cell in sample) < share * len(sample):
            return False
    return True


def are_numbered_dates(column: pd.Series) -> bool:
    """Whether numbers are dates: 20240131 by itself; 202401, Unix time and serial days if so named."""
    if column.dtype != float or not column.count():
        return False
    least, most = column.min(), column.max()
    said = names.words(column.name)
    sizes = (1e6, 1e12, 1e10, *[1e4] * bool(said & (names.DATE | names.BIRTH)))
    if any(19 < least / size < most / size < 21 for size in sizes):
        return bool(_from_numbers(column).count() == column.count())
    if said & {"date", "data", "fecha", "datum", "timestamp", "datetime"} and 3e4 < least < most < 5.5e4:
        return True
    return bool(said & names.DATE) and any(6e8 < least / unit < most / unit < 3e9 for unit in (1, 1e3))


def proven_order(columns: Iterable[pd.Series]) -> DateOrder | None:
    """The one order of day and month that a table's dates show, if there is one."""
    proven = set()
    for column in columns:
        spelt = column[column.astype("str").str.contains(r"(?:^|\s)\d\d?[-/.] ?\d\d?[-/.]")]
        if len(orders := _possible_orders(_read_distinct(spelt).values())) == 1:
            proven |= orders
    return proven.pop() if len(proven) == 1 else None  # type: ignore[return-value]


def to_dates(column: pd.Series, order: DateOrder | None = None) -> pd.Series:
    """`order` settles what the column itself leaves open. A cell that is no date is refused."""
    if column.dtype.kind == "M":
        return column.dt.tz_localize(None).astype(DATES)
    if column.dtype.kind in "fiu":
        dates = _from_numbers(column.astype(float))
    elif (text := column.astype("str")).dropna().str.fullmatch(_ISO).all():
        dates = pd.to_datetime(text, format="ISO8601", errors="coerce")
    elif text.dropna().str.fullmatch(r"\d{5,}(\.\d+)?").all():
        dates = _from_numbers(text.astype(float))
    else:
        dates = _from_words(text, order)
    if len(strays := column[dates.isna() & column.notna()]):
        raise ComiteError(
            f"Column {column.name!r} holds dates, but has {str(strays.iloc[0])[:60]!r} in "
            f"{name_rows(strays.index[strays == strays.iloc[0]])}. Correct it, or give the option missing "
            "(for that word) or nominal (for the column)."
        )
    return dates.astype(DATES)


def _from_numbers(numbers: pd.Series) -> pd.Series:
    """Each spelling has its own range, so a number is read alike in any batch."""
    spelt = numbers.mask(numbers.between(1e5, 1e6), numbers * 100 + 1)
    for digits in (8, 12):  # 20240131 and 202401311030, to 20240131103000
        spelt = spelt.mask((spelt / 10 ** (digits - 2)).between(19, 21), spelt * 10 ** (14 - digits))
    spelt = spelt.where(spelt.between(19e12, 21e12) & (numbers % 1 == 0)).astype("Int64").astype("str")
    seconds = numbers.where(numbers.between(1e8, 4e9), (numbers / 1e3).where(numbers.between(6e11, 4e12)))
    seconds = seconds.mask(numbers.between(1, 1e5), (numbers - 25569) * 86400)  # as a spreadsheet counts
    counted = pd.to_datetime(seconds.round().astype("Int64"), unit="s").astype(DATES)
    return pd.to_datetime(spelt, format="%Y%m%d%H%M%S", errors="coerce").astype(DATES).fillna(counted)


def _from_words(text: pd.Series, order: str | None) -> pd.Series:
    readings = _read_distinct(text)
    if not all(order in ways or None in ways for ways in readings.values() if ways):
        orders = _possible_orders(readings.values())
        order = min(orders, default="dmy")
        for cell, ways in readings.items() if len(orders) > 1 else ():
            if ways.get("dmy") != ways.get("mdy"):
                raise ComiteError(
                    f"Column {text.name!r} has {cell!r}, and nothing shows whether the day or the month "
                    "comes first. Give the option date_order (--date-order): dmy or mdy."
                )
    dates = {cell: ways.get(None) or ways.get(order) for cell, ways in readings.items()}
    return text.map(pd.Series(dates, dtype=DATES))


def _read_distinct(column: pd.Series) -> dict[str, Readings]:
    text = column.dropna().astype("str")
    return {cell: _readings(cell) for cell in text.unique().tolist()}


def _possible_orders(readings: Iterable[Readings]) -> set[str]:
    """Those that fit every cell. A short year comes first only if that brings the dates much closer."""
    open_cells = [ways for ways in readings if ways and None not in ways]
    orders = {order for order in ("dmy", "mdy", "ymd") if all(order in ways for ways in open_cells)}
    if "ymd" in orders and len(open_cells) >= 10:
        years = {order: len({ways[order].year for ways in open_cells}) for order in orders}
        if all(2 * years["ymd"] < years[order] for order in orders - {"ymd"}):
            return {"ymd"}
    return orders - {"ymd"} or orders


def _readings(cell: str) -> Readings:
    if not 5 < len(cell) < 60:
        return {}
    text, clock = names.plain(cell), (0, 0, 0)
    if compact := _COMPACT.fullmatch(text):
        text = "{}-{}-{} {}:{}:{}".format(*compact.groups("00"))
    elif quarter := _QUARTER.fullmatch(text):
        text = f"{quarter[1]}-{3 * int(quarter[2]) - 2}-1"
    if time := _CLOCK.search(text):
        hour = int(time[1]) % 12 + 12 * (time[4] == "p") if time[4] else int(time[1])
        text, clock = f"{text[: time.start()]} {text[time.end() :]}", (hour, int(time[2]), int(time[3] or 0))
    readings: Readings = {}
    for order, (year, month, day) in _fields(_IDLE.sub(" ", text).strip(" ,-")).items():
        century = 0 if len(year) == 4 else 2000 if int(year) < _CENTURY_PIVOT else 1900
        if len(year) in (2, 4) and century + int(year) >= 1000:
            with suppress(ValueError):
                readings[order] = datetime(century + int(year), int(month), int(day), *clock)
    return readings


def _fields(text: str) -> dict[str | None, tuple[str, str, str]]:
    """The year, month and day, in each order that the spelling allows."""
    if found := _NUMBERS.fullmatch(re.sub("[年月] ?", "-", text).removesuffix("日").rstrip("-")):
        first, mark, second, third = found.groups()[:4]
        if not first:
            return {None: (found[6], found[5], "1")}
        if len(first) == 4 and (third or (mark != "." and len(second) == 2)):
            return {None: (first, second, third or "1")}
        if not third or (mark == "." and len(third) < 4 and len(first + second) < 4):  # a version, as 1.2.10
            return {}
        day_first: dict[str | None, tuple[str, str, str]] = {
            "dmy": (third, second, first),
            "ymd": (first, second, third),
        }
        return day_first if mark == "." else {**day_first, "mdy": (third, first, second)}
    parts = re.findall(r"[a-z]+|[0-9]+|[^-/., ]", text)
    numbers = [part for part in parts if part.isascii() and part.isdigit()]
    months = [str(MONTH_NUMBERS[part]) for part in parts if part in MONTH_NUMBERS]
    if len(months) != 1 or len(numbers) != len(parts) - 1 or len(numbers) not in (1, 2):
        return {}
    if len(numbers) == 1:  # "5 Jan" has no year, and "Jan-24" no day
        return {None: (numbers[0], months[0], "1")} if len(numbers[0]) == 4 or parts[0].isalpha() else {}
    year, day = numbers if len(numbers[0]) == 4 else numbers[::-1]
    return {None: (year, months[0], day)}
