"""How exports name a place: by IBGE code, by name and state, or by state alone."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

STATES = {
    11: ("ro", "rondonia"), 12: ("ac", "acre"), 13: ("am", "amazonas"), 14: ("rr", "roraima"),
    15: ("pa", "para"), 16: ("ap", "amapa"), 17: ("to", "tocantins"), 21: ("ma", "maranhao"),
    22: ("pi", "piaui"), 23: ("ce", "ceara"), 24: ("rn", "rio grande do norte"), 25: ("pb", "paraiba"),
    26: ("pe", "pernambuco"), 27: ("al", "alagoas"), 28: ("se", "sergipe"), 29: ("ba", "bahia"),
    31: ("mg", "minas gerais"), 32: ("es", "espirito santo"), 33: ("rj", "rio de janeiro"),
    35: ("sp", "sao paulo"), 41: ("pr", "parana"), 42: ("sc", "santa catarina"),
    43: ("rs", "rio grande do sul"), 50: ("ms", "mato grosso do sul"), 51: ("mt", "mato grosso"),
    52: ("go", "goias"), 53: ("df", "distrito federal"),
}  # fmt: skip

_STATE_CODES = {
    spelling: code
    for code, (letters, name) in STATES.items()
    for spelling in (str(code), letters, name, f"{code} {name}")
}

# Seven digits end in a check digit, which DATASUS leaves off. A spreadsheet may group the digits.
_CODED = re.compile(r"(\d?[., ]?\d{3}[., ]?\d{3})(?:[.,]00?)?(?: (?:- )?(.*))?")
_DRESSED = re.compile(r"([1-9]\d*(?:[., ]\d{3})*)(?:[.,]00?)?")
_WITH_STATE = re.compile(r"(.+?) ?(?:\(|- |/)([a-z]{2})\)?")

# Rows that count towards a total but belong to no municipality.
NOWHERE = re.compile(r"\bignorad[oa]|\bexterior\b")

_REGIONS = ["norte", "nordeste", "sudeste", "sul", "centro-oeste"]  # by the first digit of their states
_REGION_IN_LIST = r"\b(norte|nordeste|sudeste|sul|centro[- ]oeste)\b"
_REGION = re.compile(rf"(\d )?(regiao )?{_REGION_IN_LIST}")
_STATE_IN_LIST = rf"\b({'|'.join(sorted((name for _, name in STATES.values()), key=len, reverse=True))})\b"


class Place(NamedTuple):
    """A municipality has a 6-digit code, a name, or both. A whole state has neither."""

    state: int
    code: int | None = None
    name: str = ""


def text(cell: object) -> str:
    """A cell as a person reads it: a workbook's 2000.0 is 2000."""
    if cell is None or cell != cell:
        return ""
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell).strip()


@lru_cache(maxsize=2**15, typed=True)
def fold(cell: object) -> str:
    """A cell's text without the differences that exports and typists make: case, accents and spacing."""
    letters = unicodedata.normalize("NFKD", text(cell).casefold().replace("_", " ").replace("–", "-"))
    kept = (letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf"))
    return " ".join("".join(kept).split())


def ungroup(number: str) -> str:
    """A year or a code that a spreadsheet has dressed as a quantity, such as 2.000 or 2000.0, undressed."""
    dressed = _DRESSED.fullmatch(number)
    return re.sub(r"\D", "", dressed[1]) if dressed else number


def parse_state(state: str) -> Place | None:
    code = _STATE_CODES.get(ungroup(state))
    return Place(code) if code else None


def states_in(names: str) -> set[int]:
    """The states that a folded list of states or regions stands for."""
    regions = {_REGIONS.index(region.replace(" ", "-")) + 1 for region in re.findall(_REGION_IN_LIST, names)}
    states = {_STATE_CODES[name] for name in re.findall(_STATE_IN_LIST, names)}
    return states or {state for state in STATES if state // 10 in regions}


def is_region(name: str) -> bool:
    """Whether a row's name is that of a state or a group of states, whose values are subtotals."""
    return bool(parse_state(name) or _REGION.fullmatch(name))


def parse_municipality(code: str, name: str, state: str) -> Place | None:
    """The municipality in a row's folded cells, any of which may be empty; None if there is none."""
    coded = _CODED.fullmatch(name)
    if coded:
        name = coded[2] or ""
    coded = _CODED.fullmatch(code) or coded
    if (suffixed := _WITH_STATE.fullmatch(name)) and suffixed[2] in _STATE_CODES:
        name, state = suffixed.groups()
    if NOWHERE.search(name):
        return None
    name = re.sub(r"\W", "", name)  # D'Oeste, d Oeste and D’Oeste are one name
    if coded:
        number = int(re.sub(r"\D", "", coded[1])[:6])
        known = number // 10_000 in STATES and number % 10_000 != 0  # TabNet's 250000 is "somewhere in 25"
        return Place(number // 10_000, number, name) if known else None
    within = parse_state(state)
    return within._replace(name=name) if within and name else None
