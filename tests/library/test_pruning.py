"""EPR against naive searches, and its theory."""

import pickle
from functools import partial
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import comite
from comite import EPR, Bagging
from comite.pruning.contributions import Pairs
from comite.pruning.measures import MEASURES, cg
from comite.pruning.pruners import Evidence
from tests.library import naive
from tests.library.estimators import numbers


@st.composite
def evidence(draw):
    generator = np.random.default_rng(draw(st.integers(0, 2**31 - 1)))
    n_rows, n_members, n_classes = draw(st.integers(1, 15)), draw(st.integers(2, 8)), draw(st.integers(2, 4))
    y = generator.integers(0, n_classes, n_rows)
    noise = generator.integers(0, n_classes, (n_rows, n_members))
    return Evidence(np.where(generator.random(noise.shape) < 0.4, y[:, None], noise), y, n_classes)


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("search", ["replacement", "forward", "backward"])
@given(evidence=evidence(), size=st.integers(1, 5))
def test_agrees_with_the_naive_search(search, measure, evidence, size):
    votes, y = evidence[:2]
    first = {"first": (votes == y[:, None]).sum(axis=0).argmax()} if search == "forward" else {}
    score, n_members = partial(naive.con, measure, votes, y), votes.shape[1]
    expected = getattr(naive, search)(score, n_members, min(size, n_members), **first)
    assert set(EPR(size=size, measure=measure, search=search).choose(evidence).chosen) == expected


@given(evidence=evidence())
def test_a_users_function_gives_what_the_fast_form_of_cg_does(evidence):
    own = EPR(size=3, measure=lambda v, y: cg(v, y)).choose(evidence)
    assert_array_equal(own.chosen, EPR(size=3).choose(evidence).chosen)


def con_div(hits, h, members):
    """The sum of `Div(h, s)`, from the library's disagreement of each pair."""
    return sum(comite.disagreement(hits[:, [h, s]]) for s in members)


@given(evidence=evidence())
def test_theorem_1(evidence):
    hits = evidence.votes == evidence.y[:, None]
    true, members = hits[:, 1:].sum(axis=1), range(1, hits.shape[1])
    assert con_div(hits, 0, members) == pytest.approx(np.where(hits[:, 0], len(members) - true, true).mean())


@given(evidence=evidence())
def test_theorem_2(evidence):
    hits = evidence.votes == evidence.y[:, None]
    leaver, outsider, *rest = range(hits.shape[1])

    def total(members):
        return sum(con_div(hits, h, set(members) - {h}) for h in members)

    change = total([outsider, *rest]) - total([leaver, *rest])
    assert change == pytest.approx(
        2 * (con_div(hits, outsider, rest) - con_div(hits, leaver, rest)), abs=1e-9
    )


@given(evidence=evidence(), seed=st.integers(0, 99))
def test_cg_converges_and_never_adds_double_faults(evidence, seed):
    wrong = evidence.votes != evidence.y[:, None]
    counted = np.random.default_rng(seed).random(wrong.shape) < 0.6
    for own in (None, counted):
        faults = -Pairs(wrong, own).accuracies[:, None] - Pairs(wrong, own).rescues
        chosen, stopped, _ = EPR(size=3).choose(evidence._replace(counted=own))
        assert stopped == "converged"
        assert sum(faults[pair] for pair in combinations(chosen, 2)) <= sum(
            faults[pair] for pair in combinations(range(len(chosen)), 2)
        )


def test_the_cycling_example_stops():
    members = [[2, 2, 1, 0], [1, 0, 2, 0], [1, 0, 2, 0], [1, 2, 2, 1], [2, 2, 1, 0], [0, 2, 0, 2]]
    X = np.arange(4.0)[:, None]
    model = EPR(naive.scripted(X, np.transpose(members), 3), size=3, measure="ic").fit(X, [0, 0, 1, 1])
    assert (model.stopped_, len(model.chosen_)) == ("cycle", 3)


@pytest.mark.parametrize("measure", ["cg", "uwa"])
@pytest.mark.parametrize("rows", ["training", "out-of-bag", "hold-out"])
def test_a_pruned_model_keeps_only_its_members(rows, measure):
    X, y = numbers(300)
    pool = Bagging(100, random_state=3).fit(X, y)
    model = EPR(Bagging(100), 10, measure, pruning_rows=rows, random_state=3).fit(X, y)
    assert len(pickle.dumps(model)) < len(pickle.dumps(pool)) / 4
    assert np.array_equal(model.votes(X), pool.votes(X)[:, model.chosen_]) == (rows != "hold-out")


def test_out_of_bag_ignores_the_votes_that_are_not_counted():
    votes = np.array([[0, 0], [0, 1], [0, 1], [1, 0]])
    counted = np.array([[1, 1], [0, 0], [0, 0], [1, 1]], bool)
    evidence = Evidence(votes, np.zeros(4, int), 2)
    assert comite.SingleBest().choose(evidence).chosen == [0]
    assert comite.SingleBest().choose(evidence._replace(counted=counted)).chosen == [1]


@given(evidence=evidence())
def test_greedy_selection_adds_the_member_that_lowers_the_brier_score_most(evidence):
    votes, y, n_classes = evidence[:3]
    ballots, truth, chosen = np.eye(n_classes)[votes], np.eye(n_classes)[y], []
    for size in range(1, 6):
        errors = [
            ((ballots[:, [*chosen, h]].sum(axis=1) - size * truth) ** 2).sum() for h in range(votes.shape[1])
        ]
        chosen.append(np.argmin(errors))
    assert_array_equal(comite.GreedySelection(size=5).choose(evidence).chosen, sorted(chosen))


@given(evidence=evidence())
def test_diversity_by_its_definitions(evidence):
    hits = evidence.votes == evidence.y[:, None]
    pairs, size = list(combinations(hits.T, 2)), hits.shape[1]
    assert comite.disagreement(hits) == pytest.approx(np.mean([a != b for a, b in pairs]))
    assert comite.double_fault(hits) == pytest.approx(np.mean([~a & ~b for a, b in pairs]))
    smaller_side = [min(sum(row), size - sum(row)) for row in hits]
    assert comite.entropy(hits) == pytest.approx(np.mean(smaller_side) / (size - np.ceil(size / 2)))
    assert comite.oracle(hits) == np.mean([any(row) for row in hits])
