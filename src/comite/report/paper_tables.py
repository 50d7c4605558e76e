"""Our figures beside the published ones. The papers speak of accuracy, whatever ranks the study."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from comite.experiment.metrics import ACCURACY
from comite.experiment.results import BaseResult
from comite.experiment.standings import ranking
from comite.experiment.statistics import DECIMALS
from comite.papers import published
from comite.papers.claims import Judged
from comite.papers.departures import papers_bases
from comite.papers.margins import mean_curves
from comite.papers.published import DISSERTATION, PRUNING, Standing
from comite.prose import fixed
from comite.report.scope import Scope
from comite.report.study_tables import method_cell, score_cell
from comite.report.table import Cell, Table, header, number, text

OURS, PUBLISHED = text("ours"), text("published")


def published_tables(study: Scope) -> Iterator[Table]:
    """The main tables of the study's paper, for the methods and bases that ran."""
    if study.name == DISSERTATION:
        columns = [name for name in published.COLUMNS if name in study.methods]
        if columns and papers_bases(study):
            yield _table_4_2(study, columns)
    if study.name == PRUNING:
        comparisons = {"measures": ("The measures compared", published.MEASURES)} | {
            f"searches-{measure}": (f"The searches compared, under {measure.upper()}", standings)
            for measure, standings in published.SEARCHES.items()
        }
        for name, (caption, standings) in comparisons.items():
            if set(standings) <= set(study.ranked):
                yield _comparison(study, name, caption, standings)


def _table_4_2(study: Scope, columns: list[str]) -> Table:
    def marks(base: BaseResult, name: str) -> str:
        if "proposed" not in columns:
            return ""
        paired = {1: "+", 0: "", -1: "-"}[base.paired("proposed", name, ACCURACY).sign(published.ALPHA)]
        return paired + "*" * abs(base.corrected("proposed", name, ACCURACY).sign(study.alpha))

    pairs = {
        base.name: (
            [score_cell(base, name, ACCURACY, marks(base, name)) for name in columns],
            [Cell(a, fixed(a), d, m) for a, d, m in map(published.TABLE_4_2[base.name].__getitem__, columns)],
        )
        for base in papers_bases(study)
    }
    if len(pairs) > 1:
        ours, theirs = (
            [_mean(cells) for cells in zip(*side, strict=True)] for side in zip(*pairs.values(), strict=True)
        )
        pairs["Mean"] = ours, theirs
    rows = _paired_rows({name: (_bold(ours), _bold(theirs)) for name, (ours, theirs) in pairs.items()})
    note = (
        "Accuracy in per cent, with the repeats' standard deviation in brackets and a row's best in "
        "bold. By the dissertation's paired t-test at 95%, + is below the proposed method and - is above it. "
        "That test is overconfident: * marks our differences that the corrected test finds real."
    )
    head = [*header("Base", "Source"), *(method_cell(study, name) for name in columns)]
    return Table("table-4.2", "Table 4.2 of the dissertation", head, rows, note, keys=2)


def _mean(cells: tuple[Cell, ...]) -> Cell:
    return number(sum(float(cell.value) for cell in cells) / len(cells))


def _bold(cells: list[Cell]) -> list[Cell]:
    values = [round(float(cell.value), DECIMALS) for cell in cells]
    return [replace(cell, best=value == max(values)) for cell, value in zip(cells, values, strict=True)]


def _paired_rows(pairs: Mapping[str, tuple[list[Cell], list[Cell] | None]]) -> list[list[Cell]]:
    """For each base our row, then the published one if there is one."""
    rows = []
    for name, (ours, theirs) in pairs.items():
        rows.append([text(name), OURS, *ours])
        if theirs:
            rows.append([Cell(name, ""), PUBLISHED, *theirs])
    return rows


def _comparison(study: Scope, name: str, caption: str, standings: dict[str, Standing]) -> Table:
    ranks = ranking(study.bases, list(standings), ACCURACY, study.alpha)
    rows = []
    for key, theirs in standings.items():
        mean = sum(base.accuracy(key) for base in study.bases) / len(study.bases)
        ours = Standing(ranks.mean_ranks[key], ranks.best_on[key], mean)
        for label, source, each in (
            (method_cell(study, key), OURS, ours),
            (Cell(key, ""), PUBLISHED, theirs),
        ):
            rows.append([label, source, number(each.accuracy), number(each.rank), number(each.best_on, 0)])
    note = "Ranks are among these methods alone."
    if name == "measures":
        note += (
            " Our copy of the paper has lost its list of bases and the formula of CG, so both are our own."
        )
    head = header("Method", "Source", "Mean accuracy", "Mean rank", "Bases where best")
    return Table(name, caption, head, rows, note, keys=2)


def ablation_tables(study: Scope) -> Iterator[Table]:
    """The margin and the cut, in any study that runs them; the dissertation's has published rows too."""
    known = {base.name for base in papers_bases(study)} if study.name == DISSERTATION else set()
    margins = {}
    for base in study.bases:
        if base.curves is not None:
            theirs = [*map(number, published.MARGINS[base.name])] if base.name in known else None
            curves = mean_curves(base.curves)
            margins[base.name] = [*map(number, [*curves.iloc[0], *curves.mean()])], theirs
    if margins:
        head = header(
            "Base", "Source", "First member, ±M", "First member, ±1", "All sizes, ±M", "All sizes, ±1"
        )
        note = "Accuracy in per cent of the most competent member alone, and the mean of each curve."
        yield Table("margin", "With and without the margin", head, _paired_rows(margins), note, keys=2)

    if columns := [name for name in published.CUT_COLUMNS if name in study.methods]:
        cuts = {}
        for base in study.bases:
            printed = (
                dict(zip(published.CUT_COLUMNS, published.CUTS[base.name], strict=True))
                if base.name in known
                else {}
            )
            cuts[base.name] = (
                [score_cell(base, name, ACCURACY) for name in columns],
                [number(printed[name]) for name in columns if printed],
            )
        note = "Accuracy in per cent. The prefix oracle is the most that any cut of the ranking could reach."
        yield Table(
            "cuts",
            "Where to cut the ranking",
            [*header("Base", "Source"), *(method_cell(study, name) for name in columns)],
            _paired_rows(cuts),
            note,
            keys=2,
        )


def claims_table(claims: list[Judged]) -> Table:
    head = header("Paper", "Claim", "Verdict", "Evidence", "Rule")
    return Table("claims", "The papers' claims", head, [header(*claim[: len(head)]) for claim in claims])
