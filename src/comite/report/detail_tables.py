"""What lies beyond the ranking: the other scores, the chosen k, and how the members differ."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import pandas as pd

from comite.experiment.metrics import METRICS, kolmogorov_smirnov
from comite.experiment.results import BaseResult
from comite.prose import capitalised
from comite.report import units
from comite.report.scope import Scope
from comite.report.study_tables import marked_cells, marks_note, method_cell
from comite.report.table import Table, header, notes, number, text

DIVERSITY = ["disagreement", "double_fault", "entropy"]
_USUAL = ("accuracy", "balanced-accuracy", "roc-auc", "brier")
_FOR_ONE_BASE = ("average-precision", "f1", "log-loss")
_LAST = ["KS", "Gini", "members"]
_DIGITS = {metric.title: units.digits(metric) for metric in METRICS.values()} | {"members": 1}


def other_scores(study: Scope, base: BaseResult, method: str) -> dict[str, float]:
    """Over all test rows at once. A call for each repeat would take ten times as long, to little effect."""
    answered, scores = base.tested.outcome(base.predictions[method]), {}
    for name in dict.fromkeys([study.metric.name, *_USUAL, *_FOR_ONE_BASE * bool(study.suffix)]):
        metric = METRICS[name]
        in_parts = metric is study.metric or (study.is_users and base.tested.is_by_fold(metric))
        value = base.scores(method, metric).value if in_parts else metric.function(answered)
        scores[metric.title] = metric.scale * value
    if len(base.protocol.goal.classes) == 2:
        scores |= {"KS": kolmogorov_smirnov(answered), "Gini": 2 * scores["ROC AUC"] - 1}
    return scores | {"members": float(base.predictions[method].sizes.mean(dtype=float))}


def scores_tables(study: Scope) -> Iterator[Table]:
    methods = [method for method in study.order if study.methods[method].role != "ceiling"]

    def scores(base: BaseResult) -> pd.DataFrame:
        frame = pd.DataFrame.from_dict({m: other_scores(study, base, m) for m in methods}, orient="index")
        return frame.reindex(columns=[*frame.columns.drop(_LAST, errors="ignore"), *_LAST])

    binary = {len(base.protocol.goal.classes) == 2 for base in study.bases}
    note = notes(
        {
            marks_note(study): bool(study.suffix),
            "Accuracies are in per cent. For a loss, a cost and the Brier score, lower is better.": True,
            "With many classes, ROC AUC is the mean of each class against the rest.": False in binary,
            "KS and Gini cover only the bases with two classes.": len(binary) == 2,
            "Members is the mean number with a say.": True,
        }
    )
    for table in _mean_and_detail(study, "scores", "Scores", scores, note.strip()):
        if study.suffix:  # this table is then the only one with the ranking's own scores
            cells = marked_cells(study, study.bases[0])
            rows = [[name, cells[str(name.value)], *rest] for name, _, *rest in table.rows]
            rows += [
                [method_cell(study, m), cells[m], *[number(None)] * (len(table.header) - 2)]
                for m in study.order
                if m not in methods
            ]
            table = replace(table, rows=rows, caption=f"Every method on {study.bases[0].name}", folded=False)
        yield table


def k_tables(study: Scope) -> Iterator[Table]:
    def shares(base: BaseResult) -> pd.DataFrame | None:
        if base.tuned is None:
            return None
        counts = pd.crosstab(base.tuned["method"].astype(str), base.tuned["k"], normalize="index")
        tried = sorted({*study.settings.get("tune.k", ()), *counts})
        methods = [method for method in study.methods if method in counts.index]
        return 100 * counts.reindex(index=methods, columns=tried, fill_value=0).add_prefix("k = ")

    note = "The number of neighbours is tuned in each fold, without its test rows."
    return _mean_and_detail(study, "chosen-k", "Per cent of folds that chose each k", shares, note, digits=0)


def diversity_tables(study: Scope) -> Iterator[Table]:
    def diversity(base: BaseResult) -> pd.DataFrame | None:
        parts = []
        if base.diversity is not None:
            parts.append(_means(base.diversity, "pool").rename(lambda pool: f"{pool.title()} pool"))
        if base.searches is not None:
            parts.append(_means(base.searches, "method"))
        return pd.concat(parts) if parts else None

    note = (
        "Disagreement and double fault are the shares of test rows on which one, or both, of two "
        "members are wrong. Entropy is 1 where the members split evenly between right and wrong."
    )
    return _mean_and_detail(study, "diversity", "Diversity", diversity, note, first="Members of")


def searches_tables(study: Scope) -> Iterator[Table]:
    searches = [base.searches for base in study.bases if base.searches is not None and len(base.searches)]
    if searches:
        groups = pd.concat(searches).astype({"method": str, "stopped": str}).groupby(["method", "stopped"])
        rows = [
            [method_cell(study, name), text(reason), number(len(passes), 0), number(passes.mean(), 1)]
            for (name, reason), passes in groups["passes"]
        ]
        head = header("Method", "Stopped by", "Folds", "Mean passes")
        yield Table(f"searches{study.suffix}", "Why each pruning search stopped", head, rows, folded=True)


def _means(frame: pd.DataFrame, by: str) -> pd.DataFrame:
    return frame.groupby(frame[by].astype(str), sort=False)[DIVERSITY].mean()


def _mean_and_detail(
    study: Scope,
    name: str,
    caption: str,
    of_base: Callable[[BaseResult], pd.DataFrame | None],
    note: str,
    digits: int = 3,
    first: str = "Method",
) -> Iterator[Table]:
    """The mean over the bases of a methods-by-figures frame and, with several bases, each one's figures."""
    frames = {base.name: frame for base in study.bases if (frame := of_base(base)) is not None and len(frame)}
    if not frames:
        return
    detail = pd.concat(frames)
    detail = detail.loc[:, [True, *detail.iloc[:, 1:].notna().any()]]
    head = header(first, *(c if c.startswith("k ") else capitalised(c).replace("_", " ") for c in detail))
    places = [_DIGITS.get(column, digits) for column in detail]
    names = {key: method_cell(study, key) if key in study.methods else text(key) for _, key in detail.index}
    mean = detail.groupby(level=1, sort=False).mean()
    rows = [[names[key], *map(number, values, places)] for key, *values in mean.itertuples()]
    whole = caption + ", as a mean over the bases" * (len(frames) > 1)
    yield Table(name + study.suffix, whole, head, rows, note, folded=bool(study.suffix))
    if len(frames) > 1:
        rows = [[text(b), names[key], *map(number, row, places)] for (b, key), *row in detail.itertuples()]
        head = [text("Base"), *head]
        yield Table(f"{name}-by-base", f"{caption}, base by base", head, rows, folded=True, keys=2)
