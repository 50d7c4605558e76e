"""META-DES: learn competence from how members fared on the validation rows."""

import numpy as np

from comite.core.arrays import Floats, Ints, blocks
from comite.core.vote import disputed
from comite.selection.competences import ola
from comite.selection.groups import Group, Space
from comite.selection.region import Region

_PROFILES = 5  # neighbours by the members' outputs
_MOST_ROWS = 2000  # that the meta-classifier learns from; it has a few dozen weights


def meta_competence(region: Region) -> Floats:
    """The probability that a member is right on the query, by naive Bayes on its meta-features."""
    group, k = region.group, region.neighbours.shape[1]
    weights, bias = group.learned(("meta-des", k, region.space), lambda: _learn(group, k, region.space))
    if weights is None:
        return np.ones(region.answers.shape)
    odds = (_meta_features(region) * weights[:, None]).sum(axis=1) + bias
    return 0.5 + 0.5 * np.tanh(odds / 2)


def _meta_features(region: Region) -> Floats:
    """Queries by features by members: hits, supports, local accuracy, hits on like outputs, confidence."""
    group = region.group
    profiles = _profiles(region)
    confidence = group.members.probabilities(region.queries).max(axis=2)[:, None]
    accuracy = ola(region)[:, None]
    return np.concatenate([region.hits, region.supports, accuracy, group.hits[profiles], confidence], axis=1)


def _profiles(region: Region) -> Ints:
    """Queries by the rows with the most similar outputs. Tuning asks for the same ones at every `k`."""
    group, own = region.group, region.own
    if own is None:
        return group.nearest(region.queries, _PROFILES, Space("outputs"))[0]
    known = group.learned("profiles", lambda: np.full((len(group.y), _PROFILES), -1))
    if len(new := own[known[own, 0] < 0]):
        found, squares = group.nearest(group.rows[new], _PROFILES, Space("outputs"), new)
        known[new] = np.where(np.isfinite(squares), found, found[:, :1])  # where few rows may judge a query
    return known[own]


def _learn(group: Group, k: int, space: Space) -> tuple[Floats | None, float]:
    """Multinomial naive Bayes as log odds, from the rows on which the members disagree."""
    rows = np.flatnonzero(disputed(group.votes))
    rows = rows[:: 1 + len(rows) // _MOST_ROWS]
    if len(group.y) <= max(k, _PROFILES):
        return None, 0.0
    weights = np.ones(len(group.y)) if group.weights is None else group.weights / group.weights.mean()
    sums, totals = np.ones((2, 2 * k + _PROFILES + 2)), np.zeros(2)  # where a member is right, and wrong
    for part in blocks(len(rows), 256):
        region = Region.within(group, rows[part], k, space)
        if len(region.answers) == 0:
            continue
        features, hits = _meta_features(region), group.hits[region.own]
        for side, cases in enumerate([hits, ~hits]):
            counts = cases * weights[region.own][:, None]
            sums[side] += (features * counts[:, None]).sum(axis=(0, 2))
            totals[side] += counts.sum()
    if not totals.all():
        return None, 0.0  # too little to learn from: everybody is competent
    right, wrong = sums
    return np.log(right / right.sum()) - np.log(wrong / wrong.sum()), np.log(totals[0] / totals[1])
