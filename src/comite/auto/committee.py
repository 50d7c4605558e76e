"""The committee to try first on any table."""

from typing import Any

import numpy as np

from comite.auto.calibration import doubted, fit_inverse_temperature, softmax
from comite.auto.candidates import Candidate, trainers
from comite.auto.context import FitContext
from comite.auto.folds import relative_weights
from comite.auto.mixed import Member, Mixed, calibrated
from comite.auto.weights import NEIGHBOURS, above_cut, local_competences, logarithms, prune
from comite.core.arrays import Floats, Ints
from comite.core.base import Committee, Explanation, check_flag
from comite.core.rows import Rows
from comite.core.seeds import RandomState, spawn
from comite.core.threads import in_threads, one_blas_thread
from comite.core.training import TrainingSet
from comite.core.vote import Ballot, ballot, settle
from comite.selection.neighbours import Index

_JUDGED_SCORES = 2**21  # of one member
_REGION_ROWS, _REGION_SCORES = 5_000, 2**16  # the most among which a query finds its neighbours


class AutoCommittee(Committee):
    """Boosted trees, networks, extra trees and, on small tables, discriminants and support vector machines.

    Members are calibrated and weighed by their answers on rows that they did not train on, and those with
    little weight are pruned. A tie goes to the first class.

    Parameters
    ----------
    selection : if True, the members' losses on a query's neighbours move their weights. Its neighbours are
        the rows that the members answered most alike. If False, every query gets the overall weights.

    Attributes
    ----------
    member_names_ : in the order of `explain`'s columns.
    weights_ : each member's overall weight.
    """

    def __init__(
        self,
        selection: bool = False,
        *,
        random_state: RandomState = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.selection = selection
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def explain(self, X: Any) -> Explanation:
        """With selection, distances are between the members' probabilities for the two rows."""
        if not self.selection:
            return super().explain(X)
        rows = self._encode(X)
        probabilities = self.members_.probabilities(rows)
        votes, weights, competences = self._weigh(probabilities)
        neighbours, squares = self._nearest(probabilities)
        return Explanation(
            self.classes_[votes], weights, competences, self.judged_[neighbours], np.sqrt(squares)
        )

    def _fit(self, training: TrainingSet) -> None:
        check_flag("selection", self.selection)
        folds_seed, members_seed = spawn(self.random_state, 2).tolist()
        # These matrices are too small to gain from BLAS's threads, whose number would change the last bits.
        with one_blas_thread:
            context = FitContext.of(training, folds_seed, self.n_jobs)
            allowed = trainers(context)
            jobs = zip(allowed, spawn(members_seed, len(allowed)).tolist(), strict=True)
            candidates = in_threads(lambda job: job[0](job[1]), jobs, self.n_jobs, self._progress("Judging"))
            self._choose(candidates, context, np.random.default_rng(folds_seed))

    def _choose(
        self, candidates: list[Candidate], context: FitContext, generator: np.random.Generator
    ) -> None:
        training, n_classes = context.training, len(self.classes_)
        order = generator.permutation(len(context.judged))[: _JUDGED_SCORES // n_classes]
        judged = context.judged[order]
        targets = doubted(training.y[judged], relative_weights(training)[judged], n_classes)
        factors = [fit_inverse_temperature(each.held_out[order], targets) for each in candidates]
        held_out = np.array(
            [calibrated(each.held_out[order], own) for each, own in zip(candidates, factors, strict=True)]
        )
        kept, weights = prune(logarithms(held_out), targets)

        def member(i: int) -> Member:
            return Member(candidates[i].name, candidates[i].models(), candidates[i].takes_points, factors[i])

        members = in_threads(member, kept, self.n_jobs, self._progress("Training"))
        self.members_ = Mixed.of(members, context.views, context.axes)
        self.member_names_ = [each.name for each in members]
        self.weights_, self.inverse_temperature_ = weights / weights.sum(), float(weights.sum())
        region = slice(min(_REGION_ROWS, max(_REGION_SCORES // n_classes, NEIGHBOURS)))
        self._keep_region(held_out[kept, region].transpose(1, 0, 2), judged[region], training)

    def _keep_region(self, held_out: Floats, rows: Ints, training: TrainingSet) -> None:
        losses = np.square(held_out - (training.y[rows, None, None] == np.arange(len(self.classes_)))).sum(2)
        weights = relative_weights(training)[rows, None]
        self.excess_ = weights / weights.mean() * (losses - np.average(losses, 0, weights[:, 0]))
        self.index_ = Index(held_out.reshape(len(rows), -1))
        self.judged_ = self.counted_rows_[rows] if hasattr(self, "counted_rows_") else rows

    def _nearest(self, probabilities: Floats) -> tuple[Ints, Floats]:
        return self.index_.nearest(probabilities.reshape(len(probabilities), -1), NEIGHBOURS)

    def _weigh(self, probabilities: Floats) -> Ballot:
        votes = probabilities.argmax(axis=2).astype(np.int32)
        if not self.selection:
            return ballot(votes, self.weights_)
        competences = local_competences(self.weights_, self.excess_[self._nearest(probabilities)[0]])
        return Ballot(votes, above_cut(competences), competences)

    def _probabilities(self, rows: Rows) -> Floats:
        probabilities = self.members_.probabilities(rows)
        pooled = (self._weigh(probabilities).weights[:, :, None] * logarithms(probabilities)).sum(axis=1)
        return settle(softmax(self.inverse_temperature_ * pooled))

    def _block_size(self) -> int:
        return min(2048, max(16, 2**20 // max(len(self.classes_), self.n_features_in_)))
