"""Where an export's zeros can be believed.

TabNet leaves out the municipalities whose counts are all zero or, on request, lists them all with dashes.
It does the same for those that the query never asked about.
"""

import re
from dataclasses import dataclass

from comite.tables.exports.layouts import Cells, ExportTable, is_period
from comite.tables.exports.places import STATES, Place, fold, states_in, text
from comite.tables.reading import Layout

_OF = r"(,? (de |da |do )?(resid|ocorr|intern|notif|atend|estab|nasc|infec)\w*\.?)?"
_BY_STATES = re.compile(
    rf"(regiao|uf|unidade da federacao|unid\.? ?federacao|estado|regiao/u\w+( da federacao)?){_OF}"
)
_BY_AREAS = re.compile(
    r"(munic|capital|regia|reg\.|regional|macrorr|microrr|mesorr|ride\b|div(isao|\.) ?adm"
    r"|aglomerad|territorio|amazonia|semi-?arido|(faixa|zona) de fronteira|distrito|drs\b|rras\b|mun\b)"
)


@dataclass(frozen=True)
class Scope:
    """The places that an export's title says it is about."""

    titled: bool
    states: frozenset[int]
    whole_states: bool  # or only some areas within them, which the title gives by name


def scope_of(table: ExportTable, layout: Layout) -> Scope:
    """The others list only what was asked for, so their titles do not matter."""
    lines = [fold(line) for line in table.title if layout == "tabnet"]
    states, whole = set(STATES), True
    for line in lines:
        key, colon, value = (part.strip() for part in line.partition(":"))
        if colon and _BY_STATES.fullmatch(key) and states_in(value):
            states &= states_in(value)
        elif colon and (_BY_AREAS.match(key) or _BY_STATES.fullmatch(key)):
            whole = whole and value.startswith("tod")  # "Todas as categorias"
        elif not colon and " - " in line:  # "Óbitos infantis - Paraíba"
            named = line.rpartition(" - ")[2]
            states &= {state for state, (_, name) in STATES.items() if name == named} or states
    return Scope(any(map(is_period, lines)), frozenset(states), whole)


def uncovered_rows(table: ExportTable, layout: Layout, places: dict[int, Place]) -> list[int]:
    """The rows whose zeros only say that nobody asked about their places."""
    if layout != "tabnet":
        return []
    scope, rows = scope_of(table, layout), dict(table.rows)
    blank = {row for row in places if _is_blank(table, rows[row])}
    asked = set(scope.states) if scope.whole_states else set()
    if not scope.titled and not table.places.by_state:  # then only a count shows that a state was asked about
        asked &= {place.state for row, place in places.items() if row not in blank}
    return [row for row, place in places.items() if row in blank and place.state not in asked]


def _is_blank(table: ExportTable, row: Cells) -> bool:
    """Whether every value of a row is zero or missing."""
    return not any(re.search("[1-9]", text(cell)) for at, cell in enumerate(row) if at not in table.places)
