"""What each paper claims about accuracy, and what the results say of it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from comite.experiment.statistics import DECIMALS
from comite.papers.published import (
    CUTS,
    DISSERTATION,
    MARGINS,
    MEASURES,
    PRUNING,
    PRUNING_BASES,
    SEARCHES,
    TABLE_4_2,
)
from comite.report.glossary import title
from comite.report.prose import listed
from comite.report.protocol import departures, papers_bases
from comite.report.results import Base, Study
from comite.report.verdicts import (
    INCONCLUSIVE,
    NEAR,
    Finding,
    Rule,
    best_rank,
    count,
    gap,
    likeness,
    significant_wins,
)


class Claim(NamedTuple):
    text: str
    rule: Rule
    bases: Sequence[str] = ()  # where it names some of the paper's bases


class Judged(NamedTuple):
    paper: str
    claim: str
    verdict: str
    evidence: str
    rule: str


def judge_claims(studies: list[Study]) -> list[Judged]:
    """Every claim of each paper whose study has results."""
    papers = {DISSERTATION: ("Dissertation", _dissertation), PRUNING: ("Pruning paper", _pruning)}
    return [
        Judged(papers[study.name][0], claim.text, *_finding(study, claim), claim.rule.name)
        for study in studies
        if study.name in papers
        for claim in papers[study.name][1]()
    ]


def _finding(study: Study, claim: Claim) -> Finding:
    bases = [base for base in papers_bases(study) if not claim.bases or base.name in claim.bases]
    if not bases:
        return Finding(INCONCLUSIVE, f"No results for {listed(claim.bases or ['any of its bases'], 'or')}.")
    if missing := [title(method) for method in claim.rule.methods if method not in bases[0].scores]:
        return Finding(INCONCLUSIVE, f"No results for {listed(missing, 'or')}.")
    finding = claim.rule.judge(bases, study.alpha)
    if departures(study):
        return Finding(INCONCLUSIVE, f"Not the paper's protocol. {finding.evidence}")
    return finding


def _dissertation() -> Iterator[Claim]:
    def near(base: Base) -> bool:
        return abs(base.scores["proposed"].accuracy - TABLE_4_2[base.name]["proposed"].accuracy) <= NEAR

    def printed_gap(rival: str) -> Callable[[Base], float]:
        return lambda base: TABLE_4_2[base.name]["proposed"].accuracy - TABLE_4_2[base.name][rival].accuracy

    n, wide, helped = len(TABLE_4_2), ("sonar", "ionosphere"), ("liver", "pima", "blood", "infant-mortality")
    *public, brazilian = TABLE_4_2  # apart, so that its absence leaves the others a verdict
    for name, bases in (("the six public bases", public), (brazilian, [brazilian])):
        rule = count(["proposed"], near, len(bases), len(bases), f"Within {NEAR:g} points")
        yield Claim(f"Proposed has the accuracy of Table 4.2 on {name}.", rule, bases)
    for rival in ("bagging", "knora-u-w"):
        yield Claim(
            f"Proposed is more accurate than {title(rival)}.", gap("proposed", rival, printed_gap(rival))
        )
        yield Claim(
            f"Proposed beats {title(rival)} significantly on 5 of {n} bases.",
            significant_wins("proposed", rival, 5, n),
        )
    yield Claim(
        f"Proposed beats Random Forest significantly on 3 of {n} bases.",
        significant_wins("proposed", "random-forest", 3, n),
    )
    yield Claim(
        "Random Forest beats Proposed on sonar and ionosphere, which have many attributes.",
        significant_wins("random-forest", "proposed", 2, 2),
        wide,
    )
    yield Claim(
        f"Weighing competence by the margin helps on {listed(helped)}.",
        gap("with_margin", "without_margin", lambda base: MARGINS[base.name][2] - MARGINS[base.name][3]),
        helped,
    )
    yield Claim(
        f"Ranking without the margin does better on {listed(wide)}.",
        gap("without_margin", "with_margin", lambda base: MARGINS[base.name][3] - MARGINS[base.name][2]),
        wide,
    )
    yield Claim(
        "The dynamic cut is more accurate than the static cut.",
        gap("dynamic-cut", "static-cut", lambda base: CUTS[base.name][0] - CUTS[base.name][1]),
    )
    yield Claim(
        "The best cut for each query, the prefix oracle, would be more accurate still.",
        gap("prefix-oracle", "dynamic-cut", lambda base: CUTS[base.name][2] - CUTS[base.name][0]),
    )


def _pruning() -> Iterator[Claim]:
    def best_of(method: str, methods: Sequence[str], claimed: int) -> Rule:
        def holds(base: Base) -> bool:
            return all(round(base.gap(method, rival), DECIMALS) >= 0 for rival in methods)

        return count(methods, holds, claimed, PRUNING_BASES, "Best or equal best")

    printed = MEASURES["epr-cg"].accuracy - MEASURES["bagging"].accuracy
    yield Claim("EPR-CG is more accurate than the whole pool.", gap("epr-cg", "bagging", lambda _: printed))
    yield Claim(
        f"EPR-CG improves on the whole pool on 20 of {PRUNING_BASES} bases.",
        count(
            ["epr-cg", "bagging"],
            lambda base: round(base.gap("epr-cg", "bagging"), DECIMALS) > 0,
            20,
            PRUNING_BASES,
            "More accurate",
        ),
    )
    comparisons = [("epr-cg", MEASURES), *((f"epr-{measure}", each) for measure, each in SEARCHES.items())]
    for method, standings in comparisons:
        rivals, best_on = listed(title(m) for m in standings if m != method), standings[method].best_on
        yield Claim(f"{title(method)} ranks ahead of {rivals}.", best_rank(method, list(standings)))
        yield Claim(
            f"{title(method)} is the best of these on {best_on} of {PRUNING_BASES} bases.",
            best_of(method, list(standings), best_on),
        )
    for measure in SEARCHES:
        yield Claim(
            f"Forward and backward search do about equally well under {measure.upper()}.",
            likeness(f"forward-{measure}", f"backward-{measure}"),
        )
