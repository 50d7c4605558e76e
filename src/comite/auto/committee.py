"""The committee to try first on any table."""

from typing import Any

import numpy as np

from comite.auto.calibration import fit_inverse_temperature, softmax
from comite.auto.candidates import FitContext, stratified_order
from comite.auto.mixed import Mixed
from comite.auto.weights import NEIGHBOURS, above_cut, local_competences, stacking_weights
from comite.core.arrays import Floats, Ints
from comite.core.base import Committee, Explanation
from comite.core.rows import Rows
from comite.core.seeds import RandomState, spawn
from comite.core.threads import in_threads, one_blas_thread
from comite.core.training import TrainingSet
from comite.core.vote import Ballot, answer, ballot, settle
from comite.selection.neighbours import Index

_DOUBT = 1e-4  # no class is ruled out


class AutoCommittee(Committee):
    """Forests, support vector machines, discriminants and boosting, chosen among for each query.

    Members are calibrated and weighed by their answers on rows that they did not train on. A query's
    neighbours are the rows that the members answered most alike, and the members' losses on those move
    their weights. Members too slow for the table are left out. A tie goes to the first class.

    Parameters
    ----------
    selection : if False, every query gets the overall weights.

    Attributes
    ----------
    member_names_ : in the order of `explain`'s columns.
    weights_ : each member's overall weight.
    """

    def __init__(
        self,
        selection: bool = True,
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
        y = training.y
        if not isinstance(self.selection, bool | np.bool_):
            raise ValueError(f"selection must be True or False, not {self.selection!r}.")
        shuffle, seed = spawn(self.random_state, 2).tolist()
        order = stratified_order(y, shuffle)
        context = FitContext.of(training.part(order))
        # These matrices are too small to gain from BLAS's threads, whose number would change the last bits.
        with one_blas_thread:
            trained = in_threads(
                lambda trainer: list(trainer(context, seed)),
                context.trainers(),
                self.n_jobs,
                self._progress("Training"),
            )
            pool, held_out = Mixed.calibrate([each for kind in trained for each in kind], context)
            self.members_, self.member_names_ = pool, [member.name for member in pool.members]
            self.judged_ = order[: context.n_judged]
            self._judge(held_out, y[self.judged_])

    def _judge(self, held_out: Floats, y: Ints) -> None:
        errors = held_out - (y[:, None, None] == np.arange(len(self.classes_)))
        self.weights_ = stacking_weights(errors)
        self.inverse_temperature_ = fit_inverse_temperature(np.log(self.weights_ @ held_out + _DOUBT), y)
        losses = np.square(errors).sum(axis=2)
        self.excess_ = losses - losses.mean(axis=0)
        self.index_ = Index(held_out.reshape(len(y), -1))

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
        mixture = answer(self._weigh(probabilities), len(self.classes_), "mean", lambda: probabilities)
        return settle(softmax(self.inverse_temperature_ * np.log(mixture + _DOUBT)))

    def _block_size(self) -> int:
        return min(2048, max(16, 2**22 // len(self.classes_) // 100))  # a forest answers for each tree
