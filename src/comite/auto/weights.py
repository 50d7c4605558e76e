"""How much say each member has: over the whole table, and near one query.

Members are pooled by a weighted sum of their log-probabilities.
"""

import numpy as np
from scipy.optimize import nnls
from scipy.special import entr

from comite.auto.algebra import cholesky, whitener
from comite.auto.calibration import LEAST, softmax
from comite.core.arrays import Floats, Ints

DOUBT = 1e-4  # no member rules a class out
TOLERANCE = 0.05  # of the best member's loss: each time that a member is this much worse divides its due by e
LEAST_RIDGE, NOISE_RIDGE = 3.0, 100.0  # toward the due shares; more rows outweigh it
LEAST_SHARE = 0.04  # of the weight; a member with less is pruned
NEIGHBOURS = 30
LOCALITY = 1.0  # how much a member's loss near the query moves its weight
CUT = 0.1  # a member is chosen if it has this share of the best one's competence
_NEWTON_STEPS = 8


def logarithms(probabilities: Floats) -> Floats:
    return np.log(probabilities + DOUBT)


def prior(logs: Floats, targets: Floats) -> tuple[Floats, float]:
    """Each member's due share, by its own loss, and the ridge that draws the weights toward those shares.

    Where labels are mostly noise, free weights would fit it. So the ridge grows with what is unexplained.
    """
    losses = np.maximum(-np.tensordot(logs, targets, 2) / targets.sum(), 0)
    dues = softmax(-losses / (TOLERANCE * (losses.min() + 0.02)))
    unexplained = losses.min() / max(entr(targets.sum(axis=0) / targets.sum()).sum(), losses.min(), 1e-9)
    return dues, LEAST_RIDGE + NOISE_RIDGE * unexplained**2


def pooling_weights(logs: Floats, targets: Floats) -> Floats:
    """The weights, none negative, with the least penalised log loss. `logs` is members by rows by classes."""
    (weights, ridge), masses = prior(logs, targets), targets.sum(axis=1)
    apart = np.eye(len(logs)) - weights[:, None]
    penalty = ridge * apart.T @ apart + 1  # the one draws their sum toward one
    flat = logs.reshape(len(logs), -1)
    for _ in range(_NEWTON_STEPS):
        pooled = softmax(np.tensordot(weights, logs, 1))
        means = np.einsum("mrc,rc->mr", logs, pooled)
        gradient = means @ masses - flat @ targets.ravel() + penalty @ weights - 1
        hessian = flat * (pooled * masses[:, None]).ravel() @ flat.T - means * masses @ means.T + penalty
        goal, factor = hessian @ weights - gradient, cholesky(hessian, 1e-6)
        weights = nnls(factor.T, whitener(factor) @ goal)[0]
    return weights if weights.any() else np.full(len(logs), LEAST / len(logs))


def prune(logs: Floats, targets: Floats) -> tuple[Ints, Floats]:
    """The members that are worth their time, and their weights."""
    kept = np.arange(len(logs))
    while True:
        weights = pooling_weights(logs[kept], targets)
        enough = weights >= min(LEAST_SHARE * weights.sum(), weights.max())
        if enough.all():
            return kept, weights
        kept = kept[enough]


def local_competences(weights: Floats, excess: Floats) -> Floats:
    """Queries by members. `excess`, queries by neighbours by members, is each loss less the member's mean."""
    competences = weights * np.exp(-LOCALITY * excess.mean(axis=1))
    return competences / competences.sum(axis=1, keepdims=True)


def above_cut(competences: Floats) -> Floats:
    """Weights that sum to one over the chosen members."""
    weights = np.where(competences >= CUT * competences.max(axis=1, keepdims=True), competences, 0.0)
    return weights / weights.sum(axis=1, keepdims=True)
