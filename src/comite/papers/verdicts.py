"""The rules that turn results into a verdict on a paper's claim. Gaps are in points of accuracy."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from comite.experiment import statistics
from comite.experiment.catalogue import CATALOGUE
from comite.experiment.metrics import ACCURACY
from comite.experiment.results import BaseResult
from comite.experiment.standings import contrast, ranking
from comite.experiment.statistics import Difference
from comite.papers import published
from comite.prose import counted, fixed, listed, p_value

REPRODUCED, SMALLER, CONTRADICTED = "reproduced", "holds, but smaller", "contradicted"
INCONCLUSIVE, UNTESTABLE = "inconclusive", "cannot be tested here"
VERDICTS = (REPRODUCED, SMALLER, CONTRADICTED, INCONCLUSIVE, UNTESTABLE)
NEAR, ALIKE = 2.0, 1.0

RULES = {
    "Level": f"Reproduced if each accuracy is within {NEAR:g} points of the published one. Contradicted if "
    "one is further off by more than another seed could move it.",
    "Gap": "By the corrected t-test over the bases that ran. A real gap on the paper's side is reproduced, "
    "or smaller if the published gap lies above our interval; one on the other side is contradicted. With "
    "no real gap, the claim cannot be tested if even the published gap is within our margin of error. "
    "Otherwise, where the published gap lies above our interval, the claim is contradicted if our gap is "
    "not on its side, and holds but is smaller if the paper's own test puts it there.",
    "Wins": "By the paper's own test, on the bases where it marks a win. Reproduced if each is a win again. "
    "Otherwise it holds but is smaller, or is contradicted, by where that test puts the mean gap.",
    "Rank": "By Friedman's test and Nemenyi's. Reproduced if the method is really ahead of each rival, and "
    "contradicted if a rival is really ahead of it.",
    "Likeness": f"Reproduced if the corrected interval of the gap lies within ±{ALIKE:g} point, and "
    "contradicted if it lies wholly outside.",
    "Count": "The claim counts the paper's own bases, which are unknown. Our count is given, but not judged.",
}

Bases = Sequence[BaseResult]


class Finding(NamedTuple):
    verdict: str
    evidence: str


@dataclass(frozen=True)
class Rule:
    """`judge` gets the bases that ran, and alpha. It is called only if all of `methods` ran too."""

    name: str
    methods: Sequence[str]
    judge: Callable[[Bases, float], Finding]


def title(method: str) -> str:
    return CATALOGUE[method].title if method in CATALOGUE else "the ablation"


def _verdict(holds: bool, fails: bool, holding: str = REPRODUCED) -> str:
    return holding if holds else CONTRADICTED if fails else INCONCLUSIVE


def _by_papers_test(bases: Bases, method: str, rival: str) -> Difference:
    """Its variance is that between repeats, so it tells what another seed would find on the same rows."""
    return statistics.pooled([base.paired(method, rival, ACCURACY) for base in bases])


def _gap_and_margin(bases: Bases, method: str, rival: str, alpha: float) -> tuple[float, float]:
    ours = contrast(bases, method, rival, ACCURACY, alpha)
    return 100 * ours.gap, 100 * ours.margin


def level(method: str, printed: Callable[[BaseResult], float]) -> Rule:
    def judge(bases: Bases, alpha: float) -> Finding:
        off = {base.name: abs(base.accuracy(method) - printed(base)) for base in bases}
        repeats = {base.name: 100 * base.scores(method, ACCURACY).by_repeat for base in bases}
        noise = {name: statistics.paired_test(own, 0 * own).margin(alpha) for name, own in repeats.items()}
        furthest = max(off, key=off.__getitem__)
        verdict = _verdict(off[furthest] <= NEAR, any(off[name] - noise[name] > NEAR for name in off))
        return Finding(verdict, f"At most {fixed(off[furthest])} points off, on {furthest}.")

    return Rule("Level", [method], judge)


def gap(method: str, rival: str, printed: Callable[[BaseResult], float]) -> Rule:
    """`printed` gives the paper's gap for a base."""

    def judge(bases: Bases, alpha: float) -> Finding:
        ours, margin = _gap_and_margin(bases, method, rival, alpha)
        theirs = sum(map(printed, bases)) / len(bases)
        is_smaller, remark = ours + margin < theirs, ""
        if abs(ours) > margin:
            verdict = _verdict(ours > 0, ours < 0, SMALLER if is_smaller else REPRODUCED)
        elif theirs < margin:
            verdict, remark = UNTESTABLE, ", which these bases are too small to show"
        else:
            is_steady = _by_papers_test(bases, method, rival).sign(2 * published.ALPHA) > 0  # one-sided
            verdict = _verdict(is_smaller and is_steady, is_smaller and ours <= 0, SMALLER)
        return Finding(
            verdict,
            f"Gap {fixed(ours, sign='+')} ± {fixed(margin)} points on {counted(len(bases), 'base')}; "
            f"published {fixed(theirs, sign='+')}{remark or ', above our interval' * is_smaller}.",
        )

    return Rule("Gap", [method, rival], judge)


def wins(method: str, rival: str) -> Rule:
    def judge(bases: Bases, alpha: float) -> Finding:
        signs = {base.name: base.paired(method, rival, ACCURACY).sign(published.ALPHA) for base in bases}
        won, lost = ([name for name in signs if signs[name] == side] for side in (1, -1))
        mean = _by_papers_test(bases, method, rival)
        side = mean.sign(published.ALPHA)
        real = sum(base.corrected(method, rival, ACCURACY).sign(alpha) > 0 for base in bases)
        return Finding(
            REPRODUCED if len(won) == len(bases) else _verdict(side > 0, side < 0, SMALLER),
            f"Of the {len(bases)} that ran, by the paper's test it wins on {listed(won or ['none'])}, and "
            f"loses on {listed(lost or ['none'])}; the mean gap is {fixed(100 * mean.mean, sign='+')} points "
            f"({p_value(mean.p)}). By the corrected test it wins on {real or 'none'}.",
        )

    return Rule("Wins", [method, rival], judge)


def best_rank(method: str, methods: Sequence[str]) -> Rule:
    def judge(bases: Bases, alpha: float) -> Finding:
        ranks = ranking(bases, methods, ACCURACY, alpha)
        own = ranks.mean_ranks[method]
        rival, other = next(item for item in ranks.mean_ranks.items() if item[0] != method)
        is_real = ranks.differ(method, rival)
        return Finding(
            _verdict(is_real and own < other, is_real),
            f"Mean rank {fixed(own)}, against {fixed(other)} for {title(rival)}, the best of the others. "
            f"The critical difference is {fixed(ranks.critical_difference)} (Friedman's {p_value(ranks.p)}).",
        )

    return Rule("Rank", methods, judge)


def likeness(method: str, rival: str) -> Rule:
    def judge(bases: Bases, alpha: float) -> Finding:
        ours, margin = _gap_and_margin(bases, method, rival, alpha)
        return Finding(
            _verdict(abs(ours) + margin < ALIKE, abs(ours) - margin > ALIKE),
            f"{title(method)} minus {title(rival)}: {fixed(ours, sign='+')} ± {fixed(margin)} points.",
        )

    return Rule("Likeness", [method, rival], judge)


def count(methods: Sequence[str], counter: Callable[[Bases, float], int]) -> Rule:
    def judge(bases: Bases, alpha: float) -> Finding:
        return Finding(UNTESTABLE, f"So it is on {counter(bases, alpha)} of our {len(bases)}, which differ.")

    return Rule("Count", methods, judge)
