"""The answer's promises, on made-up predictions whose truth is known."""

import numpy as np
import pytest
from scipy.special import expit

from comite.experiment.answer import answer
from comite.experiment.metrics import METRICS
from comite.experiment.scores import Predictions
from comite.experiment.standings import lead
from tests.experiment.studies import as_predictions, plan, result_of, run

N = 240
DESIGNS = {
    "stratified": ({}, {"folds": 5, "repeats": 2}),
    "group": ({"group": np.arange(N) // 6}, {"folds": 5, "repeats": 2}),
    "time": ({"time": np.arange(N)}, {}),
    "hold-out": ({}, {"split": "hold-out", "repeats": 1}),
}


def answer_for(labels, scores, design="stratified", metric="accuracy"):
    """Each method scores a row the same in every fold, as a stable learner would."""
    roles, asked = DESIGNS[design]
    protocol, table = plan(labels, roles, {"metric": metric}, **asked)
    base = result_of(
        protocol, table, labels, lambda s: {m: as_predictions(p[s.test]) for m, p in scores.items()}
    )
    return base, answer(base, list(scores), 0.05)


@pytest.mark.parametrize("design", DESIGNS)
def test_the_best_of_many_guesses_seldom_beats_the_floor(design):
    answers, size = [], 6 if design == "group" else 1
    for seed in range(60):
        rng = np.random.default_rng(seed)
        labels, guesses = rng.integers(0, 2, N // size), rng.random((8, N // size))
        answers.append(answer_for(labels.repeat(size), dict(enumerate(guesses.repeat(size, 1))), design)[1])
    assert sum(own.beats_floor for own in answers) <= 3
    luck, left = (np.mean([getattr(own, name) - 0.5 for own in answers]) for name in ("observed", "score"))
    assert abs(left) < luck / 2


@pytest.mark.parametrize("design", DESIGNS)
def test_the_interval_holds_the_score_on_new_rows(design):
    held, beats = [], []
    for seed in range(60):
        rng = np.random.default_rng(seed)
        labels = rng.integers(0, 2, N)
        scores = expit(rng.normal(2 * labels - 1, 1, (4, N)))  # each is right on 84.13% of all rows
        found = answer_for(labels, dict(enumerate(scores)), design)[1]
        low, high = found.interval()
        held.append(low <= rng.binomial(found.n_rows, 0.8413) / found.n_rows <= high)
        beats.append(found.beats_floor)
    assert np.mean(held) >= 0.9
    assert np.mean(beats) >= 0.9


@pytest.mark.parametrize("metric", sorted(set(METRICS) - {"cost"}))
def test_any_metric_picks_the_better_method_and_has_its_floor(metric):
    rng = np.random.default_rng(0)
    labels = (np.arange(N) % 5 < 2).astype(int)
    scores = {"poor": rng.random(N), "good": expit(rng.normal(4 * labels - 2, 1))}
    base, found = answer_for(labels, scores, metric=metric)
    entropy = -0.4 * np.log(0.4) - 0.6 * np.log(0.6)
    floors = {"accuracy": 0.6, "average-precision": 0.4, "log-loss": entropy, "brier": 0.24, "f1": 0.8 / 1.4}
    assert (found.method, found.beats_floor, found.close) == ("good", True, [])
    assert found.floor == pytest.approx((floors | {"mcc": 0}).get(metric, 0.5), abs=0.002)
    assert base.gap("good", "poor", METRICS[metric]) > 0


def test_a_tie_goes_to_the_better_probabilities():
    labels = np.arange(N) % 2
    base, found = answer_for(labels, {"timid": 0.4 + 0.2 * labels, "sure": 0.1 + 0.8 * labels})
    assert found.method == lead([base], ["timid", "sure"], base.metric, 0.05).method == "sure"
    assert found.interval()[0] < found.observed == 1


def test_leave_one_out_can_be_ranked_by_a_metric_that_one_row_does_not_define():
    labels = np.arange(60) % 2
    protocol, table = plan(labels, goal={"metric": "roc-auc"}, folds=60, repeats=1)
    scores = expit(np.random.default_rng(0).normal(4 * labels - 2))
    assert answer(
        result_of(protocol, table, labels, lambda s: {"m": as_predictions(scores[s.test])}), ["m"], 0.05
    ).beats_floor


def rare_table(rows=1500):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 2))
    return X, (rng.random(rows) < expit(1.5 * X[:, 0] - 3.7)).astype(int)


@pytest.mark.parametrize("method", ["logistic", "random-forest"])
@pytest.mark.parametrize(
    ("goal", "least", "most"),
    [
        ({"metric": "accuracy"}, 0, 0.2),
        ({}, 0.4, 0.9),
        ({"recall": 0.9}, 0.85, 1),
        ({"costs": {"1": 15}}, 0.3, 0.9),
    ],
)
def test_labels_serve_the_goal(method, goal, least, most):
    base = run(*rare_table(), [method], goal=goal, folds=3, repeats=1)
    matrix = base.confusion(method)
    assert least <= matrix[1, 1] / matrix[1].sum() <= most
    assert matrix[0, 0] > 0.5 * matrix[0].sum() or "recall" in goal


def test_the_majority_stays_the_majority_when_a_class_is_rare():
    X, labels = rare_table()
    for own in (labels, labels + 2 * (X[:, 1] > 1)):
        assert set(run(X, own, ["majority"], folds=3, repeats=1).predictions["majority"].predicted) == {0}


@pytest.mark.parametrize("metric", ["g-mean", "f1", "average-precision"])
def test_guessing_does_not_beat_the_floor_of_a_metric_that_rewards_it(metric):
    protocol, table = plan(labels := np.arange(N) % 4, goal={"metric": metric}, folds=5, repeats=1)
    for seed in range(2):
        shares = np.random.default_rng(seed).dirichlet(np.ones(4), N)
        guess = Predictions(shares.argmax(axis=1), shares, np.ones(N))
        base = result_of(
            protocol, table, labels, lambda s, g=guess: {"m": Predictions(*(own[s.test] for own in g))}
        )
        found = answer(base, ["m"], 0.05)
        assert (found.beats_floor, found.floor) == (False, pytest.approx(0.25, abs=0.01))


@pytest.mark.parametrize(("role", "metric", "nothing"), [("group", "roc-auc", 0.5), ("time", "mcc", 0.0)])
def test_following_the_classes_shares_from_fold_to_fold_earns_and_costs_nothing(role, metric, nothing):
    rng, ties = np.random.default_rng(0), np.arange(1000) // 100
    labels = (rng.random(1000) < np.array([0.4, 0.4, 0.4, 0.4, 0.4, 0.9, 0.9, 0.9, 0.9, 0.9])[ties]).astype(
        int
    )
    base = run(rng.random((1000, 1)), labels, ["majority"], {role: ties}, {"metric": metric})
    assert base.scores("majority", base.metric).value == nothing
