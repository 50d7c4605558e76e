"""Whether a study that bears a paper's name still runs that paper's experiment."""

from comite.experiment.results import BaseResult, StudyResult
from comite.papers.published import DISSERTATION, PROTOCOLS, PRUNING, PRUNING_BASES, SHAPES
from comite.prose import counted, listed


def papers_bases(study: StudyResult) -> list[BaseResult]:
    """The bases that the paper's figures speak of."""
    if study.name != DISSERTATION:
        return study.bases
    shapes = {base.name: (base.validation["rows"], base.validation["attributes"]) for base in study.bases}
    return [base for base in study.bases if shapes[base.name] == SHAPES.get(base.name)]


def departures(study: StudyResult) -> list[str]:
    """Each setting that is not the paper's."""
    fixed = dict(PROTOCOLS.get(study.name, {}))
    if study.name == DISSERTATION:
        fixed |= {f"folds.repeats_by_base.{base}": fixed["folds.repeats"] for base in SHAPES}
    found = [
        f"{key} is {study.settings[key]}, not {value}"
        for key, value in fixed.items()
        if study.settings.get(key, value) != value
    ]
    if study.name == PRUNING and len(study.bases) != PRUNING_BASES:
        found.append(f"it has {counted(len(study.bases), 'base')}, not {PRUNING_BASES}")
    if study.name == DISSERTATION:
        # One base may be left out, as infant mortality is wherever its exports are absent.
        kept = {base.name for base in papers_bases(study)}
        if len(lacking := [name for name in SHAPES if name not in kept]) > 1:
            found.append(f"it lacks the paper's {listed(lacking)}")
    return found


def notices(study: StudyResult) -> list[str]:
    """What a reader must know before setting this study beside its paper."""
    found = []
    if changed := departures(study):
        found.append(
            f"This study departs from its paper, so it settles none of its claims: {'; '.join(changed)}."
        )
    kept = {base.name for base in papers_bases(study)}
    if others := [base.name for base in study.bases if base.name not in kept]:
        found.append(
            f"Not compared with the dissertation, which has no base of that name and shape: {listed(others)}."
        )
    return found
