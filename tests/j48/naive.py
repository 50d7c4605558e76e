"""C4.5 on numeric columns, unpruned, with every cut scored from scratch."""

import numpy as np
from scipy.special import xlogy


def impurity(counts):
    return (xlogy(counts.sum(-1), counts.sum(-1)) - xlogy(counts, counts).sum(-1)) / np.log(2)


def best_cut(values, counts):
    """The gain, gain ratio and midpoint of a column's best cut. `counts` is rows by classes."""
    known, weight = ~np.isnan(values), counts.sum()
    levels = np.unique(values[known])
    left, right = (values <= levels[:-1, None]) @ counts, (values > levels[:-1, None]) @ counts
    least = max(2, min(0.1 * counts[known].sum() / counts.shape[1], 25))
    legal = np.flatnonzero(np.minimum(left.sum(1), right.sum(1)) >= least - 1e-6)
    if not len(legal):
        return None
    gains = impurity(counts[known].sum(0)) - impurity(left[legal]) - impurity(right[legal])
    gain, cut = gains.max() - np.log2(len(legal)), legal[np.argmax(gains >= gains.max() - 1e-6 * weight)]
    information = impurity(np.array([left[cut].sum(), right[cut].sum(), counts[~known].sum()]))
    return (gain / weight, gain / information, levels[cut : cut + 2].mean()) if gain > 1e-6 * weight else None


def grow(X, y, weights):
    """A leaf's class, or a split's feature, threshold and two sides."""

    def subtree(rows, counts):
        totals = counts.sum(0)
        leaf = np.argmax(totals >= totals.max() - 1e-9), totals.sum() - totals.max()
        cuts = {f: cut for f, values in enumerate(rows.T) if (cut := best_cut(values, counts))}
        if not cuts:
            return leaf
        enough = np.mean([gain for gain, _, _ in cuts.values()]) - 1e-3
        ratios = {f: ratio for f, (gain, ratio, _) in cuts.items() if gain >= enough}
        f = next(f for f, ratio in ratios.items() if ratio >= max(ratios.values()) - 1e-6)
        threshold = X[X[:, f] <= cuts[f][2], f].max()
        missing, sides = np.isnan(rows[:, f]), []
        for side in (rows[:, f] <= threshold, rows[:, f] > threshold):
            shares = side + missing * counts[side].sum() / counts[~missing].sum()
            sides.append(subtree(rows[shares > 0], (counts * shares[:, None])[shares > 0]))
        (left, right), errors = zip(*sides, strict=True)
        return ((f, threshold, left, right), sum(errors)) if sum(errors) < leaf[1] - 1e-3 else leaf

    return subtree(X, np.eye(y.max() + 1)[y] * weights[:, None])[0]
