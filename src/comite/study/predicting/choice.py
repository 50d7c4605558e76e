"""Which bases get a model, and of which method in which study."""

from pathlib import Path

from comite.errors import ComiteError, hint
from comite.experiment.catalogue import CATALOGUE, Method
from comite.study.methods import methods_of
from comite.study.params import BUNDLED_STUDIES, Params
from comite.study.params.sections import Fit, RecipeSpec

OWN = "own"  # the study that `comite add` fills


def wish(params: Params, base: str) -> Fit:
    return params.fit.get(base) or Fit()


def modelled(params: Params) -> dict[str, str]:
    """The study behind each model: of users' bases, of recipes' bases, and of any that `fit` names."""
    found: dict[str, str] = {}
    for study in sorted(params.studies(), key=BUNDLED_STUDIES.__contains__):
        for base in params.folds[study].bases:
            fit = wish(params, base)
            wanted = (
                study not in BUNDLED_STUDIES
                or base in params.fit
                or isinstance(params.ingest[base], RecipeSpec)
            )
            offered = [
                name for name in params.listed(study) if name not in CATALOGUE or CATALOGUE[name].is_ranked
            ]
            has_pin = (
                fit.method not in CATALOGUE or fit.method in offered
            )  # the user's may be a sweep's point
            if wanted and offered and has_pin and fit.study in (None, study):
                found.setdefault(base, study)
    for base, fit in params.fit.items():
        if base not in found and (fit.method or fit.study):
            asked = " and ".join(
                filter(None, [fit.method and f"lists {fit.method}", fit.study and f"is {fit.study}"])
            )
            raise ComiteError(f"fit.{base}: no study that is on has this base, and {asked}.")
    return found


def predictors(root: Path, params: Params, study: str) -> dict[str, Method]:
    """An oracle needs the true class, and an ablation is no estimator."""
    return {name: method for name, method in methods_of(root, params, study).items() if method.is_ranked}


def choose_base(params: Params, base: str | None, study: str | None) -> str:
    if study is not None and study not in params.folds:
        raise ComiteError(f"There is no study {study!r}; {hint(study, params.folds)}")
    if base is not None:
        if base not in params.ingest:
            raise ComiteError(f"There is no base {base!r}; {hint(base, params.ingest)}")
        return base
    preferred = params.folds.get(study or OWN)
    bases = preferred.bases if preferred and preferred.bases else list(params.ingest)
    if len(bases) != 1 and study in (None, OWN) and not (preferred and preferred.bases):
        bundled = " Or name a base with --base." * bool(bases)
        raise ComiteError(
            f"No table of yours is here yet: `comite add FILE --target COLUMN` adds one.{bundled}"
        )
    if len(bases) != 1:
        raise ComiteError(f"Say which base to learn from with --base; {hint('', bases)}")
    return bases[0]


def choose_study(root: Path, params: Params, base: str, method: str | None, study: str | None) -> str:
    """A study that is off still lends its settings to a named method."""
    first = filter(None, [modelled(params).get(base)])
    studies = [study] if study else dict.fromkeys([*first, *params.studies(), *params.folds])
    known: list[str] = []
    for name in (name for name in studies if base in params.folds[name].bases):
        known += (offered := predictors(root, params, name))
        if method in offered if method else offered:
            return name
    if not known:
        raise ComiteError(f"{base} has no method that can predict in {study or 'any study'}.")
    raise ComiteError(
        f"{base} has no method {method!r} that can predict; {hint(str(method), dict.fromkeys(known))}"
    )
