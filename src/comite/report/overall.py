"""A comparison over several bases in plain words: which method is best, and whether the gap is real."""

from comite.experiment.results import FLOOR
from comite.experiment.standings import contrast
from comite.experiment.statistics import wins_ties_losses
from comite.prose import FEW, counted, fixed, listed, p_value
from comite.report.scope import Scope
from comite.report.units import distance, figure, remark, score

MANY_BASES = 5  # with fewer, even the same order on every base can be luck
UNRANKED = "No method is ranked: this study runs only ceilings or ablations."


def headline(study: Scope) -> str:
    if not study.ranked:
        return UNRANKED
    best = study.best
    if not best.contrasts:
        return f"{study.title(best.method)} is the only method, so there is nothing to compare."
    if tied := [each.rival for each in best.contrasts if each.gap == 0]:
        names = _some(study, [best.method, *tied]) if len(tied) < 3 else f"{len(tied) + 1} methods"
        return f"{names} tie for first place."
    top = "is the most accurate" if study.metric.name == "accuracy" else f"has the best {study.metric.title}"
    return f"{study.title(best.method)} {top}, " + (
        "but its lead could be chance." if best.close else "and its lead is real."
    )


def details(study: Scope) -> list[str]:
    if not study.ranked:
        return []
    best, metric, n_bases = study.best, study.metric, len(study.bases)
    where = f"on {study.bases[0].name}" if n_bases == 1 else f"on average over the {n_bases} bases"
    value = f"{figure(best.score, metric)}{metric.unit}{remark(metric)}"
    floor = study.bases[0].scores(FLOOR, metric).value if n_bases == 1 else None
    found = [
        f"The {metric.title} of {study.title(best.method)} is {value} {where}. {closeness(study)}",
        against_baselines(study),
        "" if floor is None else f"Ignoring the attributes would get {score(floor, metric)}.",
        selection(study),
        by_rank(study) if n_bases >= MANY_BASES and best.contrasts else "",
    ]
    return [text.strip() for text in found if text]


def closeness(study: Scope) -> str:
    best = study.best
    if not best.contrasts:
        return ""
    name, second, n_close = study.title(best.method), best.contrasts[0], len(best.close)
    beaten, rival = [each.rival for each in best.contrasts if each.sign > 0], study.title(second.rival)
    kind = ", a plain baseline," * (
        second.rival in _baselines(study) and best.method not in _baselines(study)
    )
    comes_next = f"{rival}{kind} is {distance(second.gap, study.metric)} behind. " if second.gap > 0 else ""
    if not n_close:
        verdict = f"finds {name} better than {'every other method' if len(beaten) > 1 else rival}"
    elif not beaten:
        verdict = f"cannot tell {name} from {'any other method' if n_close > 1 else rival}"
    else:
        close = _some(study, best.close, "or") if n_close <= FEW else f"the remaining {n_close}"
        verdict = f"finds {name} better than {_some(study, beaten)}, but cannot tell it from {close}"
    n_rivals = len(best.contrasts)
    test = f"After allowing for {n_rivals} comparisons, the" if n_rivals > 1 else "The"
    return f"{comes_next}{test} corrected t-test {verdict}."


def _some(study: Scope, methods: list[str], last: str = "and") -> str:
    return listed(map(study.title, methods), last) if len(methods) <= FEW else f"{len(methods)} other methods"


def _baselines(study: Scope) -> list[str]:
    """The plain methods, if the study sets others against them."""
    plain = [method for method in study.ranked if study.methods[method].role == "baseline"]
    return plain if len(plain) < len(study.ranked) else []


def against_baselines(study: Scope) -> str:
    """Whether anything more than a standard method was worth it."""
    best, plain = study.best, _baselines(study)
    if best.method in plain:
        return f"{study.title(best.method)} is a plain baseline: nothing more elaborate does better."
    result = next((each for each in best.contrasts if each.rival in plain), None)
    if result is None or (result is best.contrasts[0] and result.gap):  # the runner-up has had its sentence
        return ""
    rival = f"The best plain baseline, {study.title(result.rival)},"
    if result.gap == 0:
        return f"{rival} does just as well."
    reality = "a real difference" if result.sign else "which could be chance"
    return f"{rival} is {distance(result.gap, study.metric)} behind, {reality}."


def selection(study: Scope) -> str:
    pair, metric = ("auto-selection", "auto"), study.metric
    if not set(pair) <= set(study.ranked):
        return ""
    result, subject = contrast(study.bases, *pair, metric, study.alpha), "Choosing members for each query"
    if result.gap == 0:
        return f"{subject} adds nothing: Auto does just as well without it."
    change = "improves" if result.gap > 0 else "worsens"
    reality = "is a real difference" if result.sign else "could be chance"
    text = (
        f"{subject} {change} Auto's {metric.title} by {distance(result.gap, metric)}. "
        f"Tested on its own, that {reality} ({p_value(result.test.p)})."
    )
    if len(study.bases) > 1:
        wins, _, losses = wins_ties_losses(base.gap(*pair, metric) for base in study.bases)
        text += f" It helps on {counted(wins, 'base')} and hurts on {losses}."
    return text


def by_rank(study: Scope) -> str:
    ranks = study.ranking
    top = min(ranks.mean_ranks.values())
    first = [method for method, rank in ranks.mean_ranks.items() if rank == top]
    who = f"{study.title(first[0])} has" if len(first) == 1 else f"{len(first)} methods share"
    text = f"Ranked base by base, {who} the best mean rank, {fixed(top)}"
    if ranks.p >= study.alpha:
        return (
            f"{text}, but Friedman's test finds no order that would hold on other bases ({p_value(ranks.p)})."
        )
    behind = [method for method in ranks.mean_ranks if ranks.differ(first[0], method)]
    post_hoc = f"puts {_some(study, behind)} behind the first" if behind else "cannot say which"
    return (
        f"{text}. Friedman's test finds that the methods differ ({p_value(ranks.p)}); Nemenyi's {post_hoc}."
    )
