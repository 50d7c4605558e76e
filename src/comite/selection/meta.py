"""META-DES: learn competence from how members fared on the validation rows."""

import numpy as np

from comite.core.arrays import Floats, blocks
from comite.core.vote import disputed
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
    profiles, _ = group.nearest(region.queries, _PROFILES, Space("outputs"), region.own)
    confidence = group.members.probabilities(region.queries).max(axis=2)[:, None]
    accuracy = region.hits.mean(axis=1, keepdims=True)
    return np.concatenate([region.hits, region.supports, accuracy, group.hits[profiles], confidence], axis=1)


def _learn(group: Group, k: int, space: Space) -> tuple[Floats | None, float]:
    """Multinomial naive Bayes as log odds, from the rows on which the members disagree."""
    rows = np.flatnonzero(disputed(group.votes))
    rows = rows[:: 1 + len(rows) // _MOST_ROWS]
    hits = group.hits[rows]
    if len(group.y) <= max(k, _PROFILES) or hits.all() or not hits.any():
        return None, 0.0  # too little to learn from: everybody is competent
    right, wrong = np.ones((2, 2 * k + _PROFILES + 2))
    for part in blocks(len(rows), 256):
        features = _meta_features(Region.within(group, rows[part], k, space))
        right += (features * hits[part, None]).sum(axis=(0, 2))
        wrong += (features * ~hits[part, None]).sum(axis=(0, 2))
    return np.log(right / right.sum()) - np.log(wrong / wrong.sum()), np.log(hits.sum() / (~hits).sum())
