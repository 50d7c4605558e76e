"""DES-Clustering (Soares and others, 2006): a committee for each cluster of the validation rows."""

import warnings
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from math import ceil

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from comite.core.arrays import Floats, Ints, Matrix
from comite.core.base import check_choice, check_count
from comite.core.rows import Rows
from comite.core.scaling import Indicators
from comite.selection.cuts import rank
from comite.selection.groups import Group, Space
from comite.selection.neighbours import Index
from comite.selection.region import Region
from comite.selection.rules import Rule, most_diverse, portion
from comite.selection.selector import Selector


class DESClustering(Selector):
    """Of the half of the members that do best in the query's cluster, the most diverse vote.

    Parameters
    ----------
    n_clusters : that k-means finds among each group's validation rows.

    The others are those of every `Selector`, but only `frienemy` and `explain` use the `k` neighbours.
    """

    k: int | Sequence[int] | str = 7
    _: KW_ONLY
    n_clusters: int = 5

    def rule(self) -> Rule:
        check_count("n_clusters", self.n_clusters)
        check_choice("metric", self.metric, ("euclidean", "outputs"))
        return Rule(self._accuracies, self._committee, fusion=self.fusion)

    def _accuracies(self, region: Region) -> Floats:
        clusters = self._clusters(region)
        return clusters.accuracies[clusters.of(region)]

    def _committee(self, region: Region, accuracies: Floats) -> Floats:
        clusters, n_members = self._clusters(region), accuracies.shape[1]
        ranking = rank(accuracies)[:, : portion(0.5, n_members)]
        faults = np.take_along_axis(clusters.faults[clusters.of(region)], ranking, axis=1)
        return most_diverse(ranking, faults, ceil(0.33 * n_members), n_members)

    def _clusters(self, region: Region) -> "Clusters":
        # The same rows must always give the same clusters, so that a stored model need not keep them.
        seed = int(self.random_state) % 2**32 if isinstance(self.random_state, int | np.integer) else 0
        settings = Space(region.space.metric), self.n_clusters, seed
        return region.group.learned(("clusters", *settings), lambda: Clusters.find(region.group, *settings))


@dataclass(frozen=True)
class Clusters:
    indicators: Indicators | None  # if some features are nominal
    centres: Index
    accuracies: Floats  # clusters by members
    faults: Floats  # clusters by members: double faults with all the other members

    @classmethod
    def find(cls, group: Group, space: Space, n_clusters: int, seed: int) -> "Clusters":
        nominal = space.metric != "outputs" and group.rows.n_categories.any()
        indicators = Indicators.learn(group.rows) if nominal else None
        with warnings.catch_warnings(), threadpool_limits(1):  # threads would change the sums' last bits
            warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct rows than clusters
            means = KMeans(min(n_clusters, len(group.y)), random_state=seed)
            labels = means.fit_predict(_points(group, group.rows, space, indicators))
        used = np.unique(labels)
        weights = (labels == used[:, None]) * (1.0 if group.weights is None else group.weights)
        wrong = ~group.hits
        accuracies = np.einsum("cr,rm->cm", weights, group.hits) / weights.sum(axis=1, keepdims=True)
        faults = np.einsum("cr,rm->cm", weights * (wrong.sum(axis=1) - 1), wrong)
        return cls(indicators, Index(means.cluster_centers_[used]), accuracies, faults)

    def of(self, region: Region) -> Ints:
        """Each query's cluster."""
        points = _points(region.group, region.queries, region.space, self.indicators)
        dense = points if isinstance(points, np.ndarray) else points.toarray()
        return self.centres.nearest(dense, 1)[0][:, 0]


def _points(group: Group, rows: Rows, space: Space, indicators: Indicators | None) -> Matrix:
    return group.points(rows, space) if indicators is None else indicators(rows)
