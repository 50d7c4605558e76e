import numpy as np
import pandas as pd
import pytest
from scipy.stats import friedmanchisquare
from sklearn import metrics

from comite import compare_methods
from comite.errors import ComiteError
from comite.experiment.goals import default_goal
from comite.experiment.metrics import METRICS, Answered


def outcome(n_classes, positive):
    rng = np.random.default_rng(0)
    truth = rng.integers(0, n_classes, 200)
    votes = rng.multinomial(8, rng.dirichlet(np.ones(n_classes), 200)) + 2 * np.eye(n_classes)[truth]
    probabilities = votes / 10  # with many ties
    return Answered(
        truth, probabilities.argmax(axis=1), probabilities, positive, np.arange(1.0, n_classes + 1)
    )


@pytest.mark.parametrize(("n_classes", "positive"), [(2, 0), (2, 1), (4, None)])
def test_each_metric_is_in_scikit_learns_units(n_classes, positive):
    y, labels, p, _, costs = o = outcome(n_classes, positive)
    truth, scores = (np.eye(4)[y], p) if positive is None else (y == positive, p[:, positive])
    recalls = metrics.recall_score(y, labels, average=None)
    expected = {
        "accuracy": metrics.accuracy_score(y, labels),
        "balanced-accuracy": metrics.balanced_accuracy_score(y, labels),
        "roc-auc": metrics.roc_auc_score(truth, scores),
        "average-precision": metrics.average_precision_score(truth, scores),
        "log-loss": metrics.log_loss(y, p),
        "brier": metrics.brier_score_loss(y, p[:, 1] if n_classes == 2 else p),
        "f1": metrics.f1_score(
            y, labels, **{"average": "macro"} if positive is None else {"pos_label": positive}
        ),
        "mcc": metrics.matthews_corrcoef(y, labels),
        "g-mean": recalls.prod() ** (1 / n_classes),
        "cost": sum(costs[true] for true, given in zip(y, labels, strict=True) if true != given) / 200,
    }
    assert {name: metric.function(o) for name, metric in METRICS.items()} == pytest.approx(expected)


@pytest.mark.parametrize("metric", METRICS.values(), ids=list(METRICS))
def test_a_metric_points_the_way_it_says_and_admits_when_rows_do_not_define_it(metric):
    o = outcome(3, None)
    perfect = o._replace(predicted=o.truth, probabilities=np.eye(3)[o.truth])
    assert metric.direction * (metric.function(perfect) - metric.function(o)) > 0
    assert metric.bounds[0] <= metric.function(o) <= metric.bounds[1]
    assert np.isnan(metric.function(o._replace(truth=np.zeros(200, int)))) != metric.is_mean


@pytest.mark.parametrize(
    ("counts", "wish", "goal"),
    [
        ({"no": 40, "yes": 60}, {}, ("accuracy", "yes", "likeliest")),
        ({"bad": 5, "good": 95}, {}, ("roc-auc", "bad", "balanced")),
        ({"no": 5, "yes": 95}, {}, ("roc-auc", "no", "balanced")),
        ({"bad": 5, "good": 95}, {"metric": "accuracy"}, ("accuracy", "bad", "likeliest")),
        ({"bad": 5, "good": 95}, {"metric": "f1", "positive": "BAD"}, ("f1", "bad", "f1")),
        ({"bad": 50, "good": 50}, {"costs": {"bad": 5}}, ("cost", "good", "costs")),
        ({"bad": 45, "good": 55}, {"recall": 0.9}, ("roc-auc", "bad", "recall")),
        ({"a": 300, "b": 300, "c": 20}, {}, ("balanced-accuracy", None, "balanced")),
        ({"a": 300, "b": 300, "typo": 1}, {}, ("accuracy", None, "likeliest")),
    ],
)
def test_the_goal_follows_the_classes_unless_it_is_stated(counts, wish, goal):
    found = default_goal(counts, **wish)
    assert (found.metric, found.positive, found.decision) == goal


@pytest.mark.parametrize(
    ("wish", "message"),
    [
        ({"positive": "bda"}, "no class 'bda'"),
        ({"costs": {"ugly": 2}}, "no class 'ugly'"),
        ({"metric": "cost"}, "needs `costs`"),
        ({"recall": 0.5}, "needs `positive`"),
        ({"recall": 0.5, "costs": {"bad": 2}}, "either"),
    ],
)
def test_a_goal_that_cannot_be_met_is_refused(wish, message):
    with pytest.raises(ComiteError, match=message):
        default_goal({"bad": 30, "fair": 30, "good": 30}, **wish)


def test_any_table_of_scores_can_be_compared():
    errors = pd.DataFrame(np.random.default_rng(0).normal([0, 0.3, 3], 1, (20, 3)), columns=["a", "b", "c"])
    ranking = compare_methods(errors, higher_is_better=False)
    assert ranking.p == pytest.approx(friedmanchisquare(*errors.to_numpy().T).pvalue)
    assert ranking.mean_ranks == pytest.approx(errors.rank(axis=1).mean().to_dict())
    assert [set(clique) for clique in ranking.cliques] == [{"a", "b"}]
    assert ranking.differ("a", "c") and not ranking.differ("a", "b")
    errors.loc[4, "b"] = np.nan
    with pytest.raises(ValueError, match="'b' has no score on 4"):
        compare_methods(errors)
