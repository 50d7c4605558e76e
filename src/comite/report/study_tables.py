"""The tables that every study gets."""

from collections.abc import Callable, Iterator

import pandas as pd

from comite.experiment import statistics
from comite.report.glossary import CEILINGS, title
from comite.report.prose import fixed, per_cent, probability
from comite.report.results import Base, Study
from comite.report.standings import duel, lead, ranking
from comite.report.table import Cell, Table, header, method, number, text

DIVERSITY = ["disagreement", "double_fault", "entropy"]
_DIGITS = {"accuracy": 2, "balanced accuracy": 2, "members": 1, "passes": 1}


def accuracy_cell(base: Base, name: str, marks: str = "", best: bool = False) -> Cell:
    scored = base.scores[name]
    return Cell(
        scored.accuracy, fixed(scored.accuracy), scored.deviation, marks, best, f"#{base.study}.{base.name}"
    )


def accuracy_table(study: Study) -> Table:
    """Methods by bases, or the reverse where that is narrower."""
    means, names = study.accuracies.mean(), study.ordered
    grid = [[text("Method"), *map(method, names)]]
    for base in study.bases:
        duels = lead([base], study.ranked, study.alpha).duels if study.ranked else []
        beaten = [each.rival for each in duels if each.sign > 0]
        first = set(study.ranked) - {each.rival for each in duels if each.gap} if duels else set()
        grid.append(
            [text(base.name), *(accuracy_cell(base, m, "▾" * (m in beaten), m in first) for m in names)]
        )
    if len(study.bases) > 1:
        grid.append([text("Mean"), *(number(means[name]) for name in names)])
    if len(study.bases) > len(names):
        grid[0][0] = text("Base")
    else:
        grid = [list(row) for row in zip(*grid, strict=True)]
    notes = {
        "In brackets, the standard deviation of the repeats.": any(base.repeats > 1 for base in study.bases),
        "Bold is the best on a base, and ▾ is really below it by the corrected test.": len(study.ranked) > 1,
        "Oracles and ablations come last, and are not ranked.": len(study.ranked) < len(names),
    }
    return Table("accuracy", "Accuracy in per cent", grid[0], grid[1:], _notes(notes))


def _notes(sentences: dict[str, bool]) -> str:
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def duels_table(study: Study, name: str) -> Table:
    """The method `name` against each other one, over all bases and base by base."""
    several = len(study.bases) > 1
    repeated = all(base.repeats > 1 for base in study.bases)

    def tally(sign: Callable[[Base], float]) -> Cell:
        return text("{} / {} / {}".format(*statistics.wins_ties_losses(map(sign, study.bases))))

    def p(value: float) -> Cell:
        return Cell(value, probability(value))

    def row(rival: str) -> dict[str, Cell]:
        result = duel(study.bases, name, rival, study.alpha)
        cells = {
            "Against": method(rival),
            "Gap": number(result.gap, sign="+"),
            "Margin of error": number(result.margin),
            "Corrected p": p(result.test.p),
        }
        if several:
            cells["By accuracy"] = tally(lambda base: base.gap(name, rival))
            cells["By corrected test"] = tally(lambda base: base.corrected(name, rival).sign(study.alpha))
        if repeated and several:
            cells["By paired test"] = tally(lambda base: base.paired(name, rival).sign(study.alpha))
        elif repeated:
            cells["Paired p"] = p(study.bases[0].paired(name, rival).p)
        return cells

    rows = sorted((row(rival) for rival in study.ranked if rival != name), key=lambda r: r["Gap"].value)
    note = _notes(
        {
            f"Gaps are in points of accuracy. Each pair is tested alone at {per_cent(study.alpha)}.": True,
            f"The study's answer is stricter: it allows for {len(rows)} comparisons.": len(rows) > 1,
            "The last columns count bases: wins / ties / losses.": several,
            "The paired test is the dissertation's, and is overconfident.": repeated,
        }
    )
    caption, cells = (
        f"{title(name)} against each other method" + ", one pair at a time" * (len(rows) > 1),
        [list(row.values()) for row in rows],
    )
    return Table(f"{name}-against-others", caption, header(*rows[0]), cells, note, name != study.ordered[0])


def ranks_table(study: Study) -> Table:
    ranks = ranking(study.bases, study.ranked, study.alpha)
    names = list(ranks.mean_ranks)
    places = statistics.ranks(study.accuracies[names].to_numpy())
    rows = [
        [text(base.name), *(number(p, 1) for p in row)] for base, row in zip(study.bases, places, strict=True)
    ]
    rows.append([text("Mean rank"), *map(number, ranks.mean_ranks.values())])
    rows.append([text("Best on"), *(number(ranks.best_on[name], 0) for name in names)])
    note = "Methods that tie share their mean rank, and can all be best on a base."
    return Table("ranks", "Ranks, base by base", [text("Base"), *map(method, names)], rows, note, folded=True)


def scores_tables(study: Study) -> Iterator[Table]:
    def scores(base: Base) -> pd.DataFrame:
        rows = {
            m: {"accuracy": base.scores[m].accuracy, **base.scores[m].others}
            for m in study.ordered
            if m not in CEILINGS
        }
        return pd.DataFrame.from_dict(rows, orient="index")

    binary = {len(base.validation["classes"]) == 2 for base in study.bases}
    note = _notes(
        {
            "Balanced accuracy is the mean of the classes' accuracies. A lower Brier score is better.": True,
            "With many classes, ROC AUC is the mean of each class against the rest.": False in binary,
            "KS and Gini cover only the bases with two classes.": len(binary) == 2,
            "Members is the mean number with a say.": True,
        }
    )
    return _mean_and_detail(study, "scores", "Scores", scores, note)


def k_tables(study: Study) -> Iterator[Table]:
    def shares(base: Base) -> pd.DataFrame | None:
        if base.tuned is None:
            return None
        chosen = base.tuned.groupby(base.tuned["method"].astype(str), sort=False)["k"]
        tried = sorted({*study.settings.get("tune.k", ()), *base.tuned["k"]})
        return pd.DataFrame({f"k = {k}": 100 * chosen.agg(lambda ks, k=k: (ks == k).mean()) for k in tried})

    note = "The number of neighbours is tuned in each fold, without its test rows."
    return _mean_and_detail(study, "chosen-k", "Per cent of folds that chose each k", shares, note, digits=0)


def diversity_tables(study: Study) -> Iterator[Table]:
    def diversity(base: Base) -> pd.DataFrame | None:
        parts = []
        if base.diversity is not None:
            parts.append(
                _means(base.diversity, "pool", DIVERSITY).rename(lambda pool: f"{pool.title()} pool")
            )
        if base.searches is not None:
            parts.append(_means(base.searches, "method", DIVERSITY))
        return pd.concat(parts) if parts else None

    note = (
        "Disagreement and double fault are the shares of test rows on which one, or both, of two "
        "members are wrong. Entropy is 1 where the members split evenly between right and wrong."
    )
    return _mean_and_detail(study, "diversity", "Diversity", diversity, note, first="Members of")


def searches_tables(study: Study) -> Iterator[Table]:
    searches = [base.searches for base in study.bases if base.searches is not None]
    if searches:
        groups = pd.concat(searches).astype({"method": str, "stopped": str}).groupby(["method", "stopped"])
        rows = [
            [method(name), text(reason), number(len(passes), 0), number(passes.mean(), 1)]
            for (name, reason), passes in groups["passes"]
        ]
        head = header("Method", "Stopped by", "Folds", "Mean passes")
        yield Table("searches", "Why each pruning search stopped", head, rows, folded=True)


def _means(frame: pd.DataFrame, by: str, columns: list[str]) -> pd.DataFrame:
    return frame.groupby(frame[by].astype(str), sort=False)[columns].mean()


def _mean_and_detail(
    study: Study,
    name: str,
    caption: str,
    of_base: Callable[[Base], pd.DataFrame | None],
    note: str,
    digits: int = 3,
    first: str = "Method",
) -> Iterator[Table]:
    """The mean over the bases of a methods-by-figures frame and, with several bases, each one's figures."""
    frames = {base.name: frame for base in study.bases if (frame := of_base(base)) is not None and len(frame)}
    if not frames:
        return
    detail = pd.concat(frames).dropna(axis="columns", how="all")
    head = header(first, *(column if column.startswith("k ") else _heading(column) for column in detail))
    places = [_DIGITS.get(column, digits) for column in detail]
    mean = detail.groupby(level=1, sort=False).mean()
    rows = [[method(key), *map(number, values, places)] for key, *values in mean.itertuples()]
    yield Table(name, caption + ", as a mean over the bases" * (len(frames) > 1), head, rows, note)
    if len(frames) > 1:
        rows = [
            [text(b), method(key), *map(number, values, places)] for (b, key), *values in detail.itertuples()
        ]
        yield Table(f"{name}-by-base", f"{caption}, base by base", [text("Base"), *head], rows, folded=True)


def _heading(column: str) -> str:
    return column[0].upper() + column[1:].replace("_", " ")
