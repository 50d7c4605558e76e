"""A study's result in plain words: which method is best, and whether the difference is real."""

from dataclasses import dataclass

from comite.experiment.statistics import wins_ties_losses
from comite.report.glossary import title
from comite.report.prose import counted, fixed, listed, p_value
from comite.report.results import Base, Study
from comite.report.standings import Lead, duel, lead, ranking

MIN_BASES_FOR_RANKS = 5  # with fewer, even the same order on every base can be luck
FEW = 4  # methods that a sentence names; it counts a longer list


@dataclass(frozen=True)
class Answer:
    headline: str
    details: list[str]


def answer(study: Study) -> Answer:
    if not study.ranked:
        return Answer("No method is ranked: this study runs only ceilings or ablations.", [])
    best = lead(study.bases, study.ranked, study.alpha)
    accuracy = f"{fixed(best.accuracy)}% of the test rows right {_where(study.bases)}"
    if not best.duels:
        alone = "It is the only method of this study, so there is nothing to compare it with."
        return Answer(f"{title(best.method)} gets {accuracy}.", [alone, *filter(None, [_floor(study)])])
    details = [
        f"{title(best.method)} gets {accuracy}. {_closeness(study, best)}",
        f"{_against_baselines(study, best)} {_floor(study)}".strip(),
        _selection(study),
        _by_rank(study) if len(study.bases) >= MIN_BASES_FOR_RANKS else _by_base(study),
    ]
    return Answer(_headline(best), [text for text in details if text])


def design(study: Study) -> str:
    """Such as `6 bases, 10 repeats of 10-fold cross-validation`."""
    repeats = sorted({base.repeats for base in study.bases})
    span = f"{repeats[0]} to " if len(repeats) > 1 else ""
    folds = f"{study.bases[0].n_folds}-fold cross-validation"
    return f"{counted(len(study.bases), 'base')}, {span}{counted(repeats[-1], 'repeat')} of {folds}"


def _where(bases: list[Base]) -> str:
    return f"on {bases[0].name}" if len(bases) == 1 else f"on average over the {len(bases)} bases"


def _headline(best: Lead) -> str:
    tied = [each.rival for each in best.duels if each.gap == 0]
    if tied:
        names = listed(map(title, [best.method, *tied])) if len(tied) < 3 else f"{len(tied) + 1} methods"
        return f"{names} tie for first place."
    if best.close:
        return f"{title(best.method)} is the most accurate, but its lead could be chance."
    return f"{title(best.method)} is the most accurate, and its lead is real."


def _closeness(study: Study, best: Lead) -> str:
    name, second, n_close = title(best.method), best.duels[0], len(best.close)
    n_beaten = len(best.duels) - n_close
    kind = ", a plain baseline," if second.rival in _baselines(study) else ""
    comes_next = f"{title(second.rival)}{kind} is {_points(second.gap)} behind. " if second.gap else ""
    if not n_close:
        verdict = f"finds {name} better than {'every other method' if n_beaten > 1 else title(second.rival)}"
    elif not n_beaten:
        verdict = f"cannot tell {name} from {'any other method' if n_close > 1 else title(second.rival)}"
    else:
        beaten = [each.rival for each in best.duels if each.sign > 0]
        close = _some(best.close, "or") if n_close <= FEW else f"the remaining {n_close}"
        verdict = f"finds {name} better than {_some(beaten)}, but cannot tell it from {close}"
    test = f"After allowing for {len(best.duels)} comparisons, the" if len(best.duels) > 1 else "The"
    return f"{comes_next}{test} corrected t-test {verdict}."


def _some(methods: list[str], last: str = "and") -> str:
    return listed(map(title, methods), last) if len(methods) <= FEW else f"{len(methods)} other methods"


def _points(gap: float) -> str:
    return "under 0.01 points" if 0 < abs(gap) < 0.005 else f"{fixed(abs(gap))} points"


def _baselines(study: Study) -> list[str]:
    """The plain methods, if the study sets others against them."""
    plain = [method for method in study.ranked if study.families[method] == "baselines"]
    return plain if len(plain) < len(study.ranked) else []


def _against_baselines(study: Study, best: Lead) -> str:
    """Whether choosing members was worth it."""
    plain = _baselines(study)
    if best.method in plain:
        return f"{title(best.method)} is a plain baseline: no method that chooses its members does better."
    result = next((each for each in best.duels if each.rival in plain), None)
    if result is None or (result is best.duels[0] and result.gap):  # the runner-up has had its sentence
        return ""
    rival = f"The best plain baseline, {title(result.rival)},"
    if result.gap == 0:
        return f"{rival} is just as accurate."
    reality = "a real difference" if result.sign else "which could be chance"
    return f"{rival} is {_points(result.gap)} behind, {reality}."


def _floor(study: Study) -> str:
    """What an accuracy is worth on a base with one large class."""
    if len(study.bases) > 1:
        return ""
    counts = study.bases[0].validation["classes"].values()
    return f"Always answering the commonest class would get {fixed(100 * max(counts) / sum(counts))}%."


def _selection(study: Study) -> str:
    if not {"auto", "auto-no-selection"} <= set(study.ranked):
        return ""
    result = duel(study.bases, "auto", "auto-no-selection", study.alpha)
    subject = "Choosing members for each query"
    if result.gap == 0:
        return f"{subject} adds nothing: Auto is just as accurate with its selection turned off."
    change = f"adds {_points(result.gap)} to" if result.gap > 0 else f"takes {_points(result.gap)} from"
    reality = "is a real difference" if result.sign else "could be chance"
    text = (
        f"{subject} {change} Auto's accuracy. Tested on its own, that {reality} ({p_value(result.test.p)})."
    )
    if len(study.bases) > 1:
        wins, _, losses = wins_ties_losses(base.gap("auto", "auto-no-selection") for base in study.bases)
        text += f" It helps on {counted(wins, 'base')} and hurts on {losses}."
    return text


def _by_rank(study: Study) -> str:
    ranks = ranking(study.bases, study.ranked, study.alpha)
    top = min(ranks.mean_ranks.values())
    first = [method for method, rank in ranks.mean_ranks.items() if rank == top]
    who = f"{title(first[0])} has" if len(first) == 1 else f"{len(first)} methods share"
    text = f"Ranked base by base, {who} the best mean rank, {fixed(top)}"
    if ranks.p >= study.alpha:
        return (
            f"{text}, but Friedman's test finds no order that would hold on other bases ({p_value(ranks.p)})."
        )
    limit = top + ranks.critical_difference
    behind = [method for method, rank in ranks.mean_ranks.items() if rank > limit]
    post_hoc = f"puts {_some(behind)} behind the first" if behind else "cannot say which"
    return (
        f"{text}. Friedman's test finds that the methods differ ({p_value(ranks.p)}); Nemenyi's {post_hoc}."
    )


def _by_base(study: Study) -> str:
    """A few bases are most likely separate problems, and each wants its own answer."""
    leads = {base.name: lead([base], study.ranked, study.alpha) for base in study.bases}
    return " ".join(f"On {name}, {_headline(best)}" for name, best in leads.items()) if len(leads) > 1 else ""
