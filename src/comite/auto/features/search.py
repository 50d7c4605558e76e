"""Choose a fold's columns from its training rows alone.

A quick booster on the plain columns shows which features matter, and what is left to explain. Of the
formulas and combinations of those features, the ones that explain most of the rest are added.
"""

from itertools import combinations
from math import isqrt
from typing import NamedTuple

import numpy as np

from comite.auto.boosting.booster import Booster, Boosting
from comite.auto.features.bins import learn_edges, to_bins
from comite.auto.features.encodings import Encoder, Encoding
from comite.auto.features.formulas import all_formulas, calculate
from comite.auto.features.screening import promise
from comite.auto.features.view import View, by_feature, ranks
from comite.core.arrays import Array, Bools, Floats, Ints, blocks
from comite.core.training import TrainingSet

N_COMMON = 32  # categories of a feature that keep their identity
FEW_CATEGORIES = 4  # a feature with no more needs no encoding
ENCODED_CLASSES, SCREENED_CLASSES = 6, 3
SAMPLE_ROWS, SAMPLE_CELLS = 100_000, 2 * 10**7
DERIVING_ROWS = 300  # the fewest
SCREENED_ROWS, SCREENED_CELLS = 20_000, 3 * 10**7
N_FORMULAS, N_COMBINATIONS = 24, 24
COMBINED_FEATURES = 9
SCOUT = Boosting(6, 0.15, n_cuts=4, most_steps=4)


Residuals = tuple[Floats, Floats]  # gradients and Hessians, each classes by rows
Encoded = list[tuple[Encoding, Array]]  # each with the training rows' own columns


class Design(NamedTuple):
    """A view, and the training rows in it."""

    view: View
    bins: Array  # columns by rows
    nominal: Bools  # for each column
    importances: Floats  # of the plain columns, with a mean of about one
    sample: slice  # the rows for members that cannot afford them all
    values: Floats  # plain columns by those rows

    @property
    def n_plain(self) -> int:
        return len(self.importances)


def design(training: TrainingSet, weights: Floats, seed: int) -> Design:
    features, n_categories, y = by_feature(training.rows), training.rows.n_categories, training.y
    n_classes, n_edges = len(training.classes), int(np.clip(len(y) // 16, 64, 254))
    classes = np.argsort(-np.bincount(y, minlength=n_classes), kind="stable")
    classes = classes[1:] if n_classes == 2 else classes[:ENCODED_CLASSES]
    encoder = Encoder(training, features, weights, classes, seed)
    encoded = [encoder(np.array([f])) for f in np.flatnonzero(n_categories > FEW_CATEGORIES)]
    nominal = np.flatnonzero(n_categories)
    common = np.array([_commonest(features[f]) for f in nominal]).reshape(-1, N_COMMON)
    plain = np.concatenate([features, *(own for _, own in encoded)])
    plain[nominal] = ranks(features[nominal], common)
    sample = _evenly(len(y), min(SAMPLE_ROWS, max(SAMPLE_CELLS // len(plain), 1000)))
    binned, values = [_binned(plain, n_edges)], plain[:, sample].copy()
    del plain

    some, is_nominal = _evenly(len(y), SCREENED_ROWS), np.isin(np.arange(len(values)), nominal)
    scout = Booster(
        binned[0][1][:, some].copy(), is_nominal, y[some].copy(), weights[some].copy(), n_classes, SCOUT, seed
    )
    for _ in range(SCOUT.most_steps):
        scout.step()
    gains = scout.grower.importances
    formulas: Ints = np.empty((0, 3), np.int64)
    if len(y) >= DERIVING_ROWS:
        origins = [*range(len(features)), *(each.features[0] for each, own in encoded for _ in own)]
        order = np.argsort(-np.bincount(origins, gains), kind="stable")
        residuals = scout.residuals(classes[:SCREENED_CLASSES])
        combined = _combinations(order, n_categories, encoder, some, residuals)
        formulas = _formulas(order[n_categories[order] == 0], features[:, some].copy(), residuals)
        binned += [_binned(own.astype(np.float64), n_edges) for _, own in combined]
        binned += [_binned(calculate(formula[None], features), n_edges) for formula in formulas]
        encoded += combined
    edges, bins = (np.concatenate(parts) for parts in zip(*binned, strict=True))
    view = View(nominal, common, tuple(each for each, _ in encoded), formulas, edges)
    importances = gains / max(gains.mean(), 1e-300)
    return Design(view, bins, np.isin(np.arange(len(bins)), nominal), importances, sample, values)


def _evenly(n_rows: int, most: int) -> slice:
    return slice(None, None, -(-n_rows // most))


def _binned(columns: Floats, n_edges: int) -> tuple[Floats, Array]:
    edges = learn_edges(columns, n_edges)
    return edges, to_bins(columns, edges)


def _commonest(codes: Floats) -> Floats:
    seen, counts = np.unique(codes[~np.isnan(codes)], return_counts=True)
    order = np.argsort(-counts, kind="stable")[: min(N_COMMON, np.count_nonzero(counts > 1))]
    return np.pad(seen[order], (0, N_COMMON - len(order)), constant_values=np.nan)


def _formulas(numbers: Ints, features: Floats, residuals: Residuals) -> Ints:
    """The best formula of each of the best pairs of `numbers`, of which the most useful come first."""
    n_rows = features.shape[1]
    formulas = all_formulas(numbers[: min(64, isqrt(SCREENED_CELLS // (2 * n_rows * len(residuals[0]))))])
    if not len(formulas):
        return formulas
    parts = (calculate(formulas[part], features) for part in blocks(len(formulas), 2**17 // n_rows))
    gains = np.concatenate([promise(part, *residuals) for part in parts]).reshape(-1, 4)
    pairs = np.argsort(-gains.max(axis=1), kind="stable")[: min(N_FORMULAS, 2 * len(numbers))]
    return formulas[4 * pairs + gains[pairs].argmax(axis=1)]


def _combinations(
    order: Ints, n_categories: Ints, encoder: Encoder, some: slice, residuals: Residuals
) -> Encoded:
    """Encodings of numbers whose values repeat, and of pairs and triples of such features or nominal ones."""
    sample = encoder.columns[:, some]
    repeating = [
        f for f in order[:30] if n_categories[f] or 1 < len(np.unique(sample[f])) < sample.shape[1] / 4
    ]
    best = repeating[:COMBINED_FEATURES]
    sets = [
        *((f,) for f in repeating if not n_categories[f]),
        *combinations(best, 2),
        *combinations(best[:6], 3),
    ]
    kept: list[tuple[float, tuple[Encoding, Array]]] = []
    for each in sets:
        encoding, own = encoder(np.array(each))
        kept.append((promise(own[:-1, some].astype(np.float64), *residuals).max(), (encoding, own)))
        kept = sorted(kept, key=lambda pair: -pair[0])[: N_COMBINATIONS // len(encoder.excess)]
    return [pair for gain, pair in kept if gain > 0]
