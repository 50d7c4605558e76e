"""Which attributes a method relies on, and whether one of them does almost as well alone."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from comite.core.arrays import Array, Floats, Ints, blocks
from comite.core.rows import Rows
from comite.core.training import TrainingSet
from comite.experiment.catalogue import Method
from comite.experiment.dataset import Dataset
from comite.experiment.decisions import DecisionRule, HeldOut, decision_rule
from comite.experiment.fitting import fit
from comite.experiment.goals import Goal
from comite.experiment.metrics import METRICS, Answered
from comite.experiment.results import FLOOR, BaseResult
from comite.experiment.scores import Predictions

ALMOST = 0.9  # of the method's gain over the floor
_ENOUGH_ROWS = 300  # a small table is fitted on up to three folds, until this many rows are held out
_PREDICTED_ROWS, _FEWEST_ROWS, _MOST_ROWS = 40_000, 100, 3000
_MOST_SHUFFLES = _PARTS = 5
_WITH_ERRORS = 50  # the most important attributes
_MOST_BINS, _SCREENED_ROWS = 256, 20_000


class Shuffled(NamedTuple):
    """One fit's answers to held-out rows."""

    truth: Ints
    copies: Ints  # of each row, that give the classes their true shares again
    intact: Array  # rows by classes
    shuffled: Array  # attributes by shuffles by rows by classes


class OneColumn(NamedTuple):
    column: str
    score: float
    best: float
    floor: float


def held_out_splits(data: Dataset, seed: int) -> list[tuple[Ints, Ints]]:
    """They respect groups and time, as the study's do."""
    labels_only = Rows.of_numbers(np.empty((len(data), 0)))
    training = TrainingSet(labels_only, data.labels, np.array(data.classes), None, data.groups, data.times)
    if len(data) >= 3 * _ENOUGH_ROWS:
        return [training.hold_out(1 / 3, seed)]
    return last_splits(training.folds(3, seed), _ENOUGH_ROWS)


def last_splits(splits: list[tuple[Ints, Ints]], n_rows: int) -> list[tuple[Ints, Ints]]:
    """As few as test that many rows. In time order, the last have learnt the most."""
    return splits[::-1][: 1 + np.cumsum([len(test) for _, test in splits[::-1]]).searchsorted(n_rows)]


def shuffle_columns(
    method: Method, data: Dataset, split: tuple[Ints, Ints], n_splits: int, seed: int, shuffled: bool = True
) -> Shuffled:
    """A column is shuffled as it was ingested, so a date or a text counts as one attribute."""
    rng, table, test = np.random.default_rng(seed), data.attributes, split[1]
    fitted, n_columns = fit(method, data.part(split[0]), seed), table.shape[1]
    budget = max(_PREDICTED_ROWS // n_columns, _FEWEST_ROWS)
    n_rows = min(budget, _MOST_ROWS) // n_splits if shuffled else 10 * _MOST_ROWS
    asked, copies = _sample(rng.permutation(test), data.labels, n_rows)
    n_shuffles = int(np.clip(budget // max(len(data) // 3, _ENOUGH_ROWS), 1, _MOST_SHUFFLES))
    own = np.tile(asked, n_shuffles)
    others = np.concatenate([rng.permutation(test)[: len(asked)] for _ in range(n_shuffles)])
    answers = [np.zeros((0, len(data.classes)), np.float32)]
    for block in blocks(n_columns * shuffled, 2**21 // (len(own) * n_columns)):
        moved = np.repeat(np.arange(n_columns)[block], len(own))
        kept, swapped = np.resize(own, len(moved)), np.resize(others, len(moved))
        cells = {
            name: table[name].array.take(np.where(moved == i, swapped, kept)) for i, name in enumerate(table)
        }
        answers.append(fitted.probabilities(pd.DataFrame(cells)).astype(np.float32))
    intact = fitted.probabilities(table.take(asked)).astype(np.float32)
    return Shuffled(
        data.labels[asked], copies, intact, np.concatenate(answers).reshape(-1, n_shuffles, *intact.shape)
    )


def _sample(rows: Ints, labels: Ints, n_rows: int) -> tuple[Ints, Ints]:
    """The first rows of each class, and more than its share of a rare one; and how many times each counts."""
    classes, sizes = np.unique(labels[rows], return_counts=True)
    taken = np.maximum(sizes * n_rows // len(rows), 1 + n_rows // (2 * len(classes))).clip(max=sizes)
    asked = np.concatenate([rows[labels[rows] == own][:n] for own, n in zip(classes, taken, strict=True)])
    return asked, np.repeat(np.rint(sizes / taken / (sizes / taken).min()).astype(int), taken)


def score_of(fits: list[Shuffled], goal: Goal, rule: DecisionRule) -> float:
    truth, copies, intact = _pooled(fits)
    return _score(truth.repeat(copies), intact.repeat(copies, axis=0), goal, rule)


def importances(fits: list[Shuffled], goal: Goal, rule: DecisionRule) -> tuple[Floats, Floats]:
    """How much worse the score gets with each attribute shuffled, and twice the standard error of that.

    The error comes from a few parts of the rows, since other rows move a score more than other shuffles do.
    """
    truth, copies, intact = _pooled(fits)
    shuffled, sign = np.concatenate([own.shuffled for own in fits], axis=2), METRICS[goal.metric].direction

    def drops(rows: Ints, columns: Ints) -> Floats:
        rows = rows.repeat(copies[rows])
        again = np.tile(truth[rows], shuffled.shape[1])
        scores = [_score(again, np.concatenate(own[:, rows]), goal, rule) for own in shuffled[columns]]
        return sign * (_score(truth[rows], intact[rows], goal, rule) - np.array(scores))

    order = np.argsort(truth, kind="stable")
    whole = drops(order, np.arange(len(shuffled)))
    top = np.argsort(-whole, kind="stable")[:_WITH_ERRORS]
    parts = [drops(order[start::_PARTS], top) for start in range(min(_PARTS, len(order)))]
    return whole, 2 * pd.DataFrame(parts, columns=top).sem().reindex(range(len(whole))).to_numpy()


def _pooled(fits: list[Shuffled]) -> list[Array]:
    return [np.concatenate(part) for part in zip(*(own[:3] for own in fits), strict=True)]


def _score(truth: Ints, probabilities: Floats, goal: Goal, rule: DecisionRule) -> float:
    exact = probabilities / probabilities.sum(axis=1, keepdims=True, dtype=np.float64)
    answered = Answered(truth, rule(exact), exact, goal.position, np.array(goal.class_costs))
    return float(METRICS[goal.metric].function(answered))


def already(probabilities: Floats, truth: Ints) -> HeldOut:
    """Held-out probabilities that cost no fit, in a form that can go to a worker."""
    return partial(_pair, probabilities, truth)


def _pair(probabilities: Floats, truth: Ints) -> tuple[Floats, Ints]:
    return probabilities, truth


def out_of_fold(base: BaseResult, method: str) -> HeldOut:
    """The study's own held-out probabilities, from which a model's decision rule is fitted."""
    return already(base.tested.outcome(base.predictions[method]).probabilities, base.tested.truth)


def one_column(
    data: Dataset, splits: list[tuple[Ints, Ints]], base: BaseResult, method: str
) -> OneColumn | None:
    """The best column, if the classes' shares by its value do almost as well as `method` on those splits."""
    bins = {str(name): _bins(column) for name, column in data.attributes.items()}
    taught, asked = (rows[:: 1 + len(rows) // _SCREENED_ROWS] for rows in _screening(splits))

    def likelihood(name: str) -> float:
        return np.log(
            _shares(bins[name], data, taught, asked)[np.arange(len(asked)), data.labels[asked]]
        ).mean()

    metric, goal, scores = base.metric, base.protocol.goal, {}
    for name in sorted(bins, key=likelihood, reverse=True)[:3]:
        probabilities = np.concatenate([_shares(bins[name], data, *split) for split in splits])
        held_out = already(probabilities, base.tested.truth)
        labels = decision_rule(goal, data.labels, True, held_out)(probabilities)
        scores[name] = base.tested.score(Predictions(labels, probabilities, labels), metric).value
    name = max(scores, key=lambda name: metric.direction * scores[name])
    best, floor = (base.scores(own, metric).value for own in (method, FLOOR))
    is_close = metric.direction * (scores[name] - floor) >= ALMOST * metric.direction * (best - floor) > 0
    return OneColumn(name, scores[name], best, floor) if is_close else None


def _screening(splits: list[tuple[Ints, Ints]]) -> tuple[Ints, Ints]:
    """All the rows on both sides would favour columns of many values, so each side gets every other one."""
    rows = np.random.default_rng(0).permutation(np.union1d(*splits[-1]))
    return rows[::2], rows[1::2]


def _bins(column: pd.Series) -> Ints:
    """A bin for each value or, among many numbers or dates, for each range of as many rows. Gaps are 0."""
    n_bins = int(np.clip(np.sqrt(len(column)), 4, _MOST_BINS))
    if column.dtype.kind not in "fM" or column.nunique() <= n_bins:
        return (pd.factorize(column)[0] + 1).astype(np.int32)
    return np.ceil(column.rank(method="max", pct=True).fillna(0).to_numpy() * n_bins).astype(np.int32)


def _shares(bins: Ints, data: Dataset, taught: Ints, asked: Ints) -> Floats:
    """Of the classes in each asked row's bin, drawn towards those of all the rows."""
    seen, places = np.unique(bins[asked], return_inverse=True)
    place = seen.searchsorted(bins[taught]).clip(max=len(seen) - 1)
    shared, counts = seen[place] == bins[taught], np.zeros((len(seen), len(data.classes)))
    np.add.at(counts, (place[shared], data.labels[taught][shared]), 1)
    counts += (np.bincount(data.labels[taught], minlength=len(data.classes)) + 1) / (
        len(taught) + len(data.classes)
    )
    return (counts / counts.sum(axis=1, keepdims=True))[places]
