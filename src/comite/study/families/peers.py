"""scikit-learn's strongest general classifiers, as baselines."""

import numpy as np
from scipy.special import softmax
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from comite.core.arrays import Floats
from comite.core.base import Classifier
from comite.core.rows import Rows
from comite.core.scaling import Indicators
from comite.core.training import TrainingSet
from comite.core.vote import settle

PEERS = {
    "random-forest-500": lambda seed: RandomForestClassifier(500, random_state=seed),
    "extra-trees-500": lambda seed: ExtraTreesClassifier(500, random_state=seed),
    "histogram-boosting": lambda seed: HistGradientBoostingClassifier(random_state=seed),
    "svm": lambda seed: make_pipeline(StandardScaler(), SVC(C=10, break_ties=True)),
}


class Peer(Classifier):
    """One of `PEERS`, on rows with a 0 or 1 for each category and the training mean in each gap."""

    def __init__(self, name: str, random_state: int) -> None:
        self.name = name
        self.random_state = random_state

    def _fit(self, training: TrainingSet) -> None:
        rows, y = training.rows, training.y
        self.view_ = Indicators.learn(rows)
        self.model_ = PEERS[self.name](self.random_state).fit(self.view_(rows), y)
        self.n_trees_ = getattr(self.model_, "n_estimators", 1)

    def _probabilities(self, rows: Rows) -> Floats:
        if self.name != "svm":
            return settle(self.model_.predict_proba(self.view_(rows)))
        # Not calibrated, but in the order of the machine's own scores.
        scores = self.model_.decision_function(self.view_(rows))
        return settle(softmax(np.column_stack([-scores, scores]) if scores.ndim == 1 else scores, axis=1))
