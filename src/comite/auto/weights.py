"""How much say each member has: over the whole table, and near one query."""

import numpy as np
from scipy.optimize import nnls

from comite.auto.algebra import cholesky, whitener
from comite.core.arrays import Floats

EVENNESS = 10.0  # a ridge that draws the weights together, and that more rows outweigh
NEIGHBOURS = 30
LOCALITY = 3.0  # how much a member's loss near the query moves its weight
FLOOR = 0.1  # shared among all members, so that one without overall weight can earn some
CUT = 0.1  # a member is chosen if it has this share of the best one's competence


def stacking_weights(errors: Floats) -> Floats:
    """The shares whose mixture has the least Brier loss. `errors` is rows by members by classes."""
    factor = cholesky(np.tensordot(errors, errors, axes=([0, 2], [0, 2])), EVENNESS)
    # The least of w'Gw on the simplex lies along the least of w'Gw - 2 sum(w) over w >= 0.
    weights = nnls(factor.T, whitener(factor).sum(axis=1))[0]
    return weights / weights.sum()


def local_competences(weights: Floats, excess: Floats) -> Floats:
    """Queries by members. `excess`, queries by neighbours by members, is each loss less the member's mean."""
    competences = (weights + FLOOR / len(weights)) * np.exp(-LOCALITY * excess.mean(axis=1))
    return competences / competences.sum(axis=1, keepdims=True)


def above_cut(competences: Floats) -> Floats:
    """Weights that sum to one over the chosen members."""
    weights = np.where(competences >= CUT * competences.max(axis=1, keepdims=True), competences, 0.0)
    return weights / weights.sum(axis=1, keepdims=True)
