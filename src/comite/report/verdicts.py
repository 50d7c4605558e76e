"""The rules that turn results into a verdict on a paper's claim."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from comite.experiment.statistics import wins_ties_losses
from comite.papers import published
from comite.report.glossary import title
from comite.report.prose import counted, fixed, listed, p_value
from comite.report.results import Base
from comite.report.standings import duel, ranking

VERDICTS = REPRODUCED, NOT_REPRODUCED, INCONCLUSIVE = "reproduced", "not reproduced", "inconclusive"
NEAR, ALIKE = 2.0, 1.0  # in points of accuracy

RULES = {
    "Count": "The claim counts bases. Reproduced if we reach its count; not reproduced if we would fall "
    "short even with every base that did not run; else inconclusive.",
    "Gap": "By the corrected t-test over the bases that ran. Reproduced if the gap is real and on the "
    "paper's side; not reproduced if it is real and on the other side, or if the published gap lies above "
    "our confidence interval; else inconclusive.",
    "Rank": "Reproduced if the method alone has the best mean rank and Friedman's test is significant; not "
    "reproduced if another method has a better mean rank; else inconclusive.",
    "Likeness": f"Reproduced if the corrected confidence interval of the gap lies within ±{ALIKE:g} point; "
    "not reproduced if it lies wholly outside; else inconclusive.",
}


class Finding(NamedTuple):
    verdict: str
    evidence: str


@dataclass(frozen=True)
class Rule:
    """`judge` gets the bases that ran, and alpha. It is called only if all of `methods` ran too."""

    name: str
    methods: Sequence[str]
    judge: Callable[[list[Base], float], Finding]


def _verdict(holds: bool, fails: bool) -> str:
    return REPRODUCED if holds else NOT_REPRODUCED if fails else INCONCLUSIVE


def count(
    methods: Sequence[str], holds: Callable[[Base], bool], claimed: int, out_of: int, what: str
) -> Rule:
    def judge(bases: list[Base], alpha: float) -> Finding:
        names = [base.name for base in bases if holds(base)]
        found, missing = len(names), max(out_of - len(bases), 0)
        evidence = f"{what} on {found} of {counted(len(bases), 'base')}"
        evidence += f" ({listed(names)})" if 0 < found < len(bases) <= 7 else ""
        evidence += f"; {missing} more did not run." if missing else "."
        return Finding(_verdict(found >= claimed, found + missing < claimed), evidence)

    return Rule("Count", methods, judge)


def significant_wins(method: str, rival: str, claimed: int, out_of: int) -> Rule:
    """A count by the dissertation's own test, with the corrected test's count beside it."""
    rule = count(
        [method, rival],
        lambda base: base.paired(method, rival).sign(published.ALPHA) > 0,
        claimed,
        out_of,
        "Significant by the paper's test",
    )

    def judge(bases: list[Base], alpha: float) -> Finding:
        verdict, evidence = rule.judge(bases, alpha)
        wins, _, _ = wins_ties_losses(base.corrected(method, rival).sign(alpha) for base in bases)
        return Finding(verdict, f"{evidence} By the corrected test, on {wins or 'none'}.")

    return Rule(rule.name, rule.methods, judge)


def gap(method: str, rival: str, printed: Callable[[Base], float]) -> Rule:
    """`printed` gives the paper's gap for a base."""

    def judge(bases: list[Base], alpha: float) -> Finding:
        ours, theirs = duel(bases, method, rival, alpha), sum(map(printed, bases)) / len(bases)
        excluded = ours.gap + ours.margin < theirs
        evidence = (
            f"Gap {fixed(ours.gap, sign='+')} ± {fixed(ours.margin)} points "
            f"on {counted(len(bases), 'base')} ({p_value(ours.test.p)}); "
            f"published {fixed(theirs, sign='+')}{', above our interval' * excluded}."
        )
        return Finding(_verdict(ours.sign > 0, ours.sign < 0 or excluded), evidence)

    return Rule("Gap", [method, rival], judge)


def best_rank(method: str, methods: Sequence[str]) -> Rule:
    def judge(bases: list[Base], alpha: float) -> Finding:
        ranks = ranking(bases, methods, alpha)
        own = ranks.mean_ranks[method]
        rival, other = next(item for item in ranks.mean_ranks.items() if item[0] != method)
        evidence = (
            f"Mean rank {fixed(own)}, against {fixed(other)} for {title(rival)}, the best of the others "
            f"(Friedman's {p_value(ranks.p)})."
        )
        return Finding(_verdict(own < other and ranks.p < alpha, other < own), evidence)

    return Rule("Rank", methods, judge)


def likeness(method: str, rival: str) -> Rule:
    def judge(bases: list[Base], alpha: float) -> Finding:
        ours = duel(bases, method, rival, alpha)
        verdict = _verdict(abs(ours.gap) + ours.margin < ALIKE, abs(ours.gap) - ours.margin > ALIKE)
        difference = f"{fixed(ours.gap, sign='+')} ± {fixed(ours.margin)} points"
        return Finding(verdict, f"{title(method)} minus {title(rival)}: {difference}.")

    return Rule("Likeness", [method, rival], judge)
