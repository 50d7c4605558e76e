"""What each paper claims about accuracy, and what the results say of it."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from comite.experiment.metrics import ACCURACY
from comite.experiment.results import BaseResult, StudyResult
from comite.experiment.standings import ranking
from comite.experiment.statistics import wins_ties_losses
from comite.papers.departures import departures, papers_bases
from comite.papers.margins import SIDES, with_sides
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
from comite.papers.verdicts import (
    UNTESTABLE,
    Bases,
    Finding,
    Rule,
    best_rank,
    count,
    gap,
    level,
    likeness,
    title,
    wins,
)
from comite.prose import listed


class Claim(NamedTuple):
    text: str
    rule: Rule
    table: str  # of the report, that holds its figures
    bases: Sequence[str] = ()  # where it names some of the paper's bases


class Judged(NamedTuple):
    paper: str
    claim: str
    verdict: str
    evidence: str
    rule: str
    study: str
    table: str


def judge_claims(studies: Sequence[StudyResult]) -> Iterator[Judged]:
    """Every claim of each paper whose study has results."""
    papers = {DISSERTATION: ("Dissertation", _dissertation), PRUNING: ("Pruning paper", _pruning)}
    for study in (study for study in studies if study.name in papers):
        paper, claims = papers[study.name]
        bases = [with_sides(base) for base in papers_bases(study)]
        for claim in claims():
            finding = _finding(study, bases, claim)
            yield Judged(paper, claim.text, *finding, claim.rule.name, study.name, claim.table)


def _finding(study: StudyResult, bases: Bases, claim: Claim) -> Finding:
    bases = [base for base in bases if not claim.bases or base.name in claim.bases]
    if not bases:
        return Finding(UNTESTABLE, f"No results for {listed(claim.bases or ['any of its bases'], 'or')}.")
    ran = {*study.methods, *(SIDES if bases[0].curves is not None else ())}
    if missing := {title(method): None for method in claim.rule.methods if method not in ran}:
        return Finding(UNTESTABLE, f"No results for {listed(missing, 'or')}.")
    finding = claim.rule.judge(bases, study.alpha)
    if departures(study):
        return Finding(UNTESTABLE, f"Not the paper's protocol. {finding.evidence}")
    if any(method.endswith("-cg") for method in claim.rule.methods):
        return Finding(UNTESTABLE, f"Our CG is a reconstruction. {finding.evidence}")
    return finding


def _dissertation() -> Iterator[Claim]:
    def printed_gap(first: str, second: str) -> Rule:
        rows = TABLE_4_2
        return gap(first, second, lambda b: rows[b.name][first].accuracy - rows[b.name][second].accuracy)

    def ablated(first: str, second: str, printed: Callable[[str], float]) -> Rule:
        return gap(first, second, lambda base: printed(base.name))

    def proposed(base: BaseResult) -> float:
        return TABLE_4_2[base.name]["proposed"].accuracy

    main, wide, helped = "table-4.2", ("sonar", "ionosphere"), ("liver", "pima", "blood", "infant-mortality")
    *public, brazilian = TABLE_4_2  # apart, so that its absence leaves the others a verdict
    for name, bases in (("the six public bases", public), (brazilian, [brazilian])):
        text = f"Proposed has the accuracy of Table 4.2 on {name}."
        yield Claim(text, level("proposed", proposed), main, bases)
    for rival in ("bagging", "knora-u-w"):
        yield Claim(f"Proposed is more accurate than {title(rival)}.", printed_gap("proposed", rival), main)
    for rival in ("bagging", "knora-u-w", "random-forest"):
        marked = [base for base, row in TABLE_4_2.items() if row[rival].mark == "+"]
        text = f"Proposed beats {title(rival)} significantly on {len(marked)} bases: {listed(marked)}."
        yield Claim(text, wins("proposed", rival), main, marked)
    yield Claim(
        "Random Forest beats Proposed on sonar and ionosphere, which have many attributes.",
        printed_gap("random-forest", "proposed"),
        main,
        wide,
    )
    yield Claim(
        f"Weighing competence by the margin helps on {listed(helped)}.",
        ablated("with_margin", "without_margin", lambda base: MARGINS[base][2] - MARGINS[base][3]),
        "margin",
        helped,
    )
    yield Claim(
        f"Ranking without the margin does better on {listed(wide)}.",
        ablated("without_margin", "with_margin", lambda base: MARGINS[base][3] - MARGINS[base][2]),
        "margin",
        wide,
    )
    yield Claim(
        "The dynamic cut is more accurate than the static cut.",
        ablated("dynamic-cut", "static-cut", lambda base: CUTS[base][0] - CUTS[base][1]),
        "cuts",
    )
    yield Claim(
        "The best cut for each query, the prefix oracle, would be more accurate still.",
        ablated("prefix-oracle", "dynamic-cut", lambda base: CUTS[base][2] - CUTS[base][0]),
        "cuts",
    )


def _pruning() -> Iterator[Claim]:
    def improved(bases: Bases, _alpha: float) -> int:
        return wins_ties_losses(base.gap("epr-cg", "bagging", ACCURACY) for base in bases)[0]

    def best_of(method: str, methods: list[str]) -> Rule:
        return count(methods, lambda bases, alpha: ranking(bases, methods, ACCURACY, alpha).best_on[method])

    printed = MEASURES["epr-cg"].accuracy - MEASURES["bagging"].accuracy
    yield Claim(
        "EPR-CG is more accurate than the whole pool.",
        gap("epr-cg", "bagging", lambda _: printed),
        "measures",
    )
    yield Claim(
        f"EPR-CG improves on the whole pool on 20 of the paper's {PRUNING_BASES} bases.",
        count(["epr-cg", "bagging"], improved),
        "accuracy",
    )
    searches = [(f"epr-{measure}", each, f"searches-{measure}") for measure, each in SEARCHES.items()]
    for method, standings, table in [("epr-cg", MEASURES, "measures"), *searches]:
        rivals, best_on = listed(title(m) for m in standings if m != method), standings[method].best_on
        yield Claim(f"{title(method)} ranks ahead of {rivals}.", best_rank(method, list(standings)), table)
        yield Claim(
            f"{title(method)} is the best of these on {best_on} of the paper's {PRUNING_BASES} bases.",
            best_of(method, list(standings)),
            table,
        )
    for measure in SEARCHES:
        yield Claim(
            f"Forward and backward search do about equally well under {measure.upper()}.",
            likeness(f"forward-{measure}", f"backward-{measure}"),
            f"searches-{measure}",
        )
