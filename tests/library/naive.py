"""The papers' methods, written row by row with no thought for speed, to test the real ones against."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin


class Lookup(ClassifierMixin, BaseEstimator):
    """A fitted member with scripted probabilities. Rows are told apart by all their values."""

    def __init__(self, X, probabilities):
        self.X, self.probabilities = X, probabilities
        self.classes_ = np.arange(probabilities.shape[1])

    def fit(self, X, y):
        raise AssertionError("a fitted member must never be fitted again")

    def predict_proba(self, X):
        return self.probabilities[[(row == self.X).all(axis=1).argmax() for row in np.asarray(X)]]

    def predict(self, X):
        return self.predict_proba(X).argmax(axis=1)


def scripted(X, votes, n_classes):
    """A pool whose member `m` gives row `i` the class `votes[i][m]`."""
    return [Lookup(X, np.eye(n_classes)[own]) for own in np.transpose(votes)]


def neighbours(training, validation, query, k):
    """The nearest `validation` rows and their d², in exact arithmetic on whole numbers scaled to [0, 1]."""
    spans = np.ptp(training, axis=0)

    def square(row):
        return sum(
            Fraction(int(a - b), int(s)) ** 2
            for a, b, s in zip(training[row], query, spans, strict=True)
            if s
        )

    return [(row, float(square(row))) for row in sorted(validation, key=lambda row: (square(row), row))[:k]]


class Neighbourhood:
    """One group's view of one query."""

    def __init__(self, near, y, votes, supports, answers):
        self.squares = [square for _, square in near]
        self.truth = [y[row] for row, _ in near]
        self.votes = [votes[row] for row, _ in near]
        self.supports = [supports[row] for row, _ in near]
        self.answers = answers
        self.all, self.members = range(len(near)), range(len(answers))
        self.closeness = [math.exp(-square) for square in self.squares]

    def hit(self, i, m):
        return self.votes[i][m] == self.truth[i]

    def alike(self, m):
        return [i for i in self.all if self.votes[i][m] == self.answers[m]]

    def inverse(self, coincident):
        return [float(square == 0) if coincident else square**-0.5 for square in self.squares]


def mean(values, weights, over):
    total = sum(weights[i] for i in over)
    return sum(values[i] * weights[i] for i in over) / total if total else 0.0


def margin_competence(n, m):
    margins = [np.mean([n.hit(i, other) for other in n.members]) for i in n.all]
    signed = [margins[i] if n.hit(i, m) else -margins[i] for i in n.all]
    return round(mean(signed, n.closeness, n.alike(m) or n.all), 10)


def cut(n, ranking):
    best = {}
    for i in n.all:
        sums = np.cumsum([1 if n.hit(i, m) else -1 for m in ranking])
        if max(sums) > 0:
            best[i] = max(z for z, total in enumerate(sums, start=1) if total == max(sums))
    return math.floor(round(mean(best, n.closeness, best), 8) + 0.5) if best else len(ranking)


def competence_cut(groups):
    voters = []
    for n in groups:
        competences = [margin_competence(n, m) for m in n.members]
        ranking = sorted(n.members, key=lambda m: -competences[m])
        voters += [(competences[m], n.answers[m]) for m in sorted(ranking[: cut(n, ranking)])]
    counts = Counter(vote for _, vote in voters)
    return max((voter for voter in voters if counts[voter[1]] == max(counts.values())), key=lambda v: v[0])[1]


def weighted_vote(groups, weigh, weighted=False):
    """Neighbours at distance zero take all the weight, as long as some member is right on one."""
    tallies = {True: Counter(), False: Counter()}
    for n in groups:
        coincident = weighted and n.squares[0] == 0
        for m, weight in enumerate(weigh(n, n.inverse(coincident) if weighted else None)):
            tallies[coincident][n.answers[m]] += weight
    tally = +tallies[True] or +tallies[False] or Counter(vote for n in groups for vote in n.answers)
    return min(c for c in tally if math.isclose(tally[c], max(tally.values())))


def union(n, weights):
    return [sum(n.hit(i, m) * (weights[i] if weights else 1) for i in n.all) for m in n.members]


def eliminate(n, weights):
    for k in range(len(n.all), 0, -1):
        perfect = [all(n.hit(i, m) for i in range(k)) for m in n.members]
        if any(perfect):
            return [own * (sum(weights[:k]) if weights else 1) for own in perfect]
    return [0 for _ in n.members]


def better_than_chance(n_classes):
    return lambda n, _: [sum(n.hit(i, m) for i in n.all) * n_classes > len(n.all) for m in n.members]


def accurate_and_diverse(n, _):
    accurate = sorted(n.members, key=lambda m: -ola(n, m))[: max(len(n.members) // 2, 1)]

    def double_faults(m):
        return sum(not n.hit(i, m) and not n.hit(i, other) for other in accurate if other != m for i in n.all)

    chosen = sorted(accurate, key=double_faults)[: max(3 * len(n.members) // 10, 1)]
    return [m in chosen for m in n.members]


def best_member(groups, competence):
    return max(((n, m) for n in groups for m in n.members), key=lambda pair: round(competence(*pair), 10))


def ola(n, m, over=None):
    return mean([n.hit(i, m) for i in n.all], [1 for _ in n.all], n.all if over is None else over)


def lca(n, m):
    return ola(n, m, n.alike(m))


def a_priori(n, m, over=None):
    return mean(
        [n.supports[i][m] for i in n.all], n.inverse(n.squares[0] == 0), n.all if over is None else over
    )


def a_posteriori(n, m):
    return a_priori(n, m, n.alike(m))


def mcb(n, m):
    similar = [i for i in n.all if 10 * sum(n.votes[i] == n.answers) > 7 * len(n.members)]
    return ola(n, m, similar or None)


def con(measure, votes, y, h, members):
    """`Con(h, S)`. `votes` is rows by members."""
    total = 0
    for row, truth in zip(votes, y, strict=True):
        v = Counter(row[s] for s in members)
        true, false, p = v[truth], len(members) - v[truth], row[h]
        most, second = [*sorted(v.values(), reverse=True), 0, 0][:2]
        set_is_right = true > 0 and all(count < true for c, count in v.items() if c != truth)
        size = max(len(members), 1)
        cases = {
            "cg": (false, false, 0, 0),
            "ic": (2 * most - v[p], second, true - v[p] - most, true - v[p] - most),
            "uwa": [Fraction(score, size) for score in (true, false, -false, -true)],
            "com": (1, 0, 0, 0),
            "con": (2, 1, 0, -2),
        }
        total += cases[measure][int(set_is_right) if p == truth else 3 - set_is_right]
    return total


def replacement(score, n_members, size):
    chosen, seen = set(range(size)), []
    while chosen not in seen:
        seen.append(set(chosen))
        for outsider in range(n_members):
            if outsider not in chosen:
                gains = {h: score(outsider, chosen - {h}) - score(h, chosen - {h}) for h in sorted(chosen)}
                leaver = max(gains, key=gains.get)
                if gains[leaver] > 0:
                    chosen ^= {leaver, outsider}
    return chosen


def forward(score, n_members, size, first):
    chosen = {first}
    while len(chosen) < size:
        chosen.add(max((h for h in range(n_members) if h not in chosen), key=lambda h: score(h, chosen)))
    return chosen


def backward(score, n_members, size):
    chosen = set(range(n_members))
    while len(chosen) > size:
        chosen.remove(min(sorted(chosen), key=lambda h: score(h, chosen - {h})))
    return chosen
