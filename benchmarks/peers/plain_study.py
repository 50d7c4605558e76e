"""The dissertation's protocol as a plain script on scikit-learn and DESlib: `plain_study.py BASE.npz ...`

It has the proposed, KNORA-U, Bagging and Random Forest columns, uses all cores, and stores nothing.
"""

import sys
import warnings
from typing import Any

import numpy as np
from deslib.des import KNORAU
from joblib import Parallel, delayed
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedKFold
from sklearn.neighbors import NearestNeighbors

from benchmarks.peers.scikit import bagging, forest

SHARES = (3, 5, 8)  # of each of two groups, for k = 5, 10 and 15


def votes_of(pool: Any, X: np.ndarray) -> np.ndarray:
    return np.column_stack([tree.predict(X) for tree in pool.estimators_]).astype(int)


def cut_tally(
    votes: np.ndarray, y: np.ndarray, answers: np.ndarray, distances: np.ndarray, near: np.ndarray
) -> np.ndarray:
    """The proposed method, which DESlib lacks, in NumPy: queries by two classes."""
    hits = (votes == y[:, None])[near]
    signs, w = 2 * hits - 1, np.exp(-(distances**2))[:, :, None]
    alike = votes[near] == answers[:, None]
    counted = w * np.where(alike.any(axis=1, keepdims=True), alike, True)
    competences = (counted * signs * hits.mean(axis=2, keepdims=True)).sum(axis=1) / counted.sum(axis=1)
    ranking = np.argsort(-competences, axis=1, kind="stable")
    leads = np.take_along_axis(signs, ranking[:, None], axis=2).cumsum(axis=2)
    w = w[:, :, 0] * (leads.max(axis=2) > 0) + 1e-12
    cuts = (w * (votes.shape[1] - leads[:, :, ::-1].argmax(axis=2))).sum(axis=1) / w.sum(axis=1)
    voting, ranked = (
        np.arange(votes.shape[1]) < cuts.round()[:, None],
        np.take_along_axis(answers, ranking, axis=1),
    )
    return np.column_stack([(voting & (ranked == label)).sum(axis=1) for label in (0, 1)])


def one_fold(X: np.ndarray, y: np.ndarray, test: np.ndarray, truth: np.ndarray, seed: int) -> list[float]:
    warnings.simplefilter("ignore", FutureWarning)
    groups, right = [], np.zeros((2, len(SHARES)))
    for training, validation in StratifiedKFold(2, shuffle=True, random_state=seed).split(X, y):
        pool, Xv, yv = bagging(18, seed).fit(X[training], y[training]), X[validation], y[validation]
        votes, search = votes_of(pool, Xv), NearestNeighbors(n_neighbors=max(SHARES)).fit(Xv)
        distances, near = search.kneighbors()
        for i, k in enumerate(SHARES):
            right[0, i] += np.sum(
                cut_tally(votes, yv, votes, distances[:, :k], near[:, :k]).argmax(axis=1) == yv
            )
            weights = (votes == yv[:, None])[near[:, :k]].sum(axis=1)
            right[1, i] += np.sum(((weights * (2 * votes - 1)).sum(axis=1) > 0) == yv)
        groups.append((pool, Xv, yv, votes, search))
    ours, theirs = (SHARES[i] for i in right.argmax(axis=1))
    proposed = sum(
        cut_tally(v, yv, votes_of(pool, test), *s.kneighbors(test, ours)) for pool, _, yv, v, s in groups
    )
    knora = sum(KNORAU(pool, theirs).fit(Xv, yv).predict_proba(test) for pool, Xv, yv, _, _ in groups)
    baselines = (model.fit(X, y).predict(test) for model in (bagging(36, seed), forest(seed)))
    return [
        np.mean(answers == truth)
        for answers in (np.argmax(proposed, axis=1), np.argmax(knora, axis=1), *baselines)
    ]


if __name__ == "__main__":
    for file in sys.argv[1:]:
        arrays = np.load(file)
        X, y = arrays["X"], arrays["y"]
        folds = enumerate(RepeatedStratifiedKFold(n_splits=10, n_repeats=10, random_state=0).split(X, y))
        scores = Parallel(-1)(delayed(one_fold)(X[a], y[a], X[b], y[b], seed) for seed, (a, b) in folds)
        print(file, (100 * np.mean(scores, axis=0)).round(2))
