"""The tables that compare a scope's methods by its metric."""

from collections.abc import Callable

from comite.experiment import statistics
from comite.experiment.metrics import Metric
from comite.experiment.results import BaseResult
from comite.experiment.standings import contrast, lead
from comite.prose import per_cent
from comite.report import units
from comite.report.scope import Scope
from comite.report.table import Cell, Table, header, notes, number, p_cell, text


def method_cell(study: Scope, method: str) -> Cell:
    return Cell(method, study.title(method))


def metric_cell(value: float | None, metric: Metric, sign: str = "") -> Cell:
    return number(None if value is None else metric.scale * value, units.digits(metric), sign)


def score_cell(base: BaseResult, method: str, metric: Metric, marks: str = "", best: bool = False) -> Cell:
    scores, link = base.scores(method, metric), f"#{base.study}.{base.name}"
    shown = units.figure(scores.value, metric)
    return Cell(metric.scale * scores.value, shown, metric.scale * scores.deviation, marks, best, link)


def marked_cells(study: Scope, base: BaseResult) -> dict[str, Cell]:
    """Each method's score on a base, marked where it is the best or really below the best."""
    contrasts = lead([base], study.ranked, study.metric, study.alpha).contrasts if study.ranked else []
    beaten = [each.rival for each in contrasts if each.sign > 0]
    first = set(study.ranked) - {each.rival for each in contrasts if each.gap} if contrasts else set()
    return {m: score_cell(base, m, study.metric, "▾" * (m in beaten), m in first) for m in study.methods}


def marks_note(study: Scope) -> str:
    return notes(
        {
            "In brackets, the standard deviation of the repeats.": any(
                base.protocol.repeats > 1 for base in study.bases
            ),
            "Bold is the best, and ▾ is really worse than it by the corrected test.": len(study.ranked) > 1,
            "Oracles and ablations come last, and are not ranked.": len(study.ranked) < len(study.methods),
        }
    )


def metric_table(study: Scope) -> Table:
    """Methods by bases, or the reverse where that is narrower. A user's tables get no mean."""
    names = list(study.methods) if study.is_users else study.order
    names.sort(key=lambda name: name not in study.ranked)
    grid = [[text("Method"), *(method_cell(study, name) for name in names)]]
    grid += [[text(base.name), *map(marked_cells(study, base).__getitem__, names)] for base in study.bases]
    if len(study.bases) > 1 and not study.is_users:
        grid.append([text("Mean"), *(metric_cell(study.means[name], study.metric) for name in names)])
    if len(study.bases) > len(names):
        grid[0][0] = text("Base")
    else:
        grid = [list(row) for row in zip(*grid, strict=True)]
    return Table(study.metric.name, units.heading(study.metric), grid[0], grid[1:], marks_note(study))


def contrasts_table(study: Scope, name: str) -> Table:
    """The method `name` against each other one, over all bases and base by base."""
    metric, alpha, several = study.metric, study.alpha, len(study.bases) > 1
    repeated = not study.is_users and all(base.protocol.repeats > 1 for base in study.bases)

    def tally(sign: Callable[[BaseResult], float]) -> Cell:
        return text("{} / {} / {}".format(*statistics.wins_ties_losses(map(sign, study.bases))))

    def row(rival: str) -> dict[str, Cell]:
        result = contrast(study.bases, name, rival, metric, alpha)
        cells = {
            "Against": method_cell(study, rival),
            "Gap": metric_cell(result.gap, metric, sign="+"),
            "Margin of error": metric_cell(result.margin, metric),
            "Corrected p": p_cell(result.test.p),
        }
        if several:
            cells[f"By {metric.title}"] = tally(lambda base: base.gap(name, rival, metric))
            cells["By corrected test"] = tally(lambda base: base.corrected(name, rival, metric).sign(alpha))
        if repeated and several:
            cells["By paired test"] = tally(lambda base: base.paired(name, rival, metric).sign(alpha))
        elif repeated:
            cells["Paired p"] = p_cell(study.bases[0].paired(name, rival, metric).p)
        return cells

    rows = [row(rival) for rival in study.order if rival != name and rival in study.ranked]
    unit = "points of " * bool(metric.unit) + metric.title
    note = notes(
        {
            f"Gaps are in {unit}, and above zero where {study.title(name)} is better.": True,
            f"Each pair is tested alone at {per_cent(alpha)}.": True,
            f"The answer is stricter: it allows for {len(rows)} comparisons.": len(rows) > 1,
            "The last columns count bases: wins / ties / losses.": several,
            "The paired test is the dissertation's, and is overconfident.": repeated,
        }
    )
    return Table(
        f"contrasts{study.suffix}" if study.suffix else f"{name[:100]}-against-others",
        f"{study.title(name)} against each other method" + ", one pair at a time" * (len(rows) > 1),
        header(*rows[0]),
        [list(row.values()) for row in rows],
        note,
        folded=bool(study.suffix) or name != study.best.method,
    )


def ranks_table(study: Scope) -> Table:
    ranks = study.ranking
    names = list(ranks.mean_ranks)
    places = statistics.ranks(study.merits)[:, [study.ranked.index(name) for name in names]]
    rows = [
        [text(base.name), *(number(p, 1) for p in row)] for base, row in zip(study.bases, places, strict=True)
    ]
    rows.append([text("Mean rank"), *map(number, ranks.mean_ranks.values())])
    rows.append([text("Best on"), *(number(ranks.best_on[name], 0) for name in names)])
    by = study.metric.title if study.has_one_metric else "each base's own metric"
    note = f"By {by}. Methods that tie share their mean rank, and can all be best on a base."
    head = [text("Base"), *(method_cell(study, name) for name in names)]
    return Table("ranks", "Ranks, base by base", head, rows, note, folded=True)
