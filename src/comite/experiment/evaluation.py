"""Evaluate methods on one fold. Any method can go through `fit` and `predict_proba`."""

import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.metadata import PackageNotFoundError, version

from sklearn.base import is_regressor

from comite.errors import ComiteError
from comite.experiment import plugins
from comite.experiment.catalogue import Method, Settings
from comite.experiment.decisions import decision_rule
from comite.experiment.definitions import estimator_of
from comite.experiment.fitting import fit, held_out_probabilities
from comite.experiment.fold import Answers, Fold, Tables
from comite.experiment.goals import Goal

Answerer = Callable[[Fold, Sequence[Method], Settings], tuple[dict[str, Answers], Tables]]
"""Gives each method's answers to the test rows, and any further tables about the fold."""


def evaluate(
    answerer: Answerer,
    methods: Sequence[Method],
    settings: Settings,
    goal: Goal,
    sources: plugins.Sources,
    fold: Fold,
) -> Tables:
    plugins.install(sources)
    with naming_failures(methods, f"in {fold}"):
        answers, tables = answerer(fold, methods, settings)
        labels = {}
        for method in methods:
            probabilities = answers[method.name].probabilities
            held_out = partial(held_out_probabilities, method, fold.training, fold.seed)
            labels[method.name] = (
                decision_rule(goal, fold.training.labels, method.calibrated, held_out)(probabilities)
                if method.is_ranked
                else probabilities.argmax(axis=1)
            )
    return {"predictions": fold.predictions({name: answers[name] for name in labels}, labels), **tables}


def by_fitting(
    fold: Fold, methods: Sequence[Method], _settings: Settings
) -> tuple[dict[str, Answers], Tables]:
    answers, queries = {}, fold.test.attributes
    for method in methods:
        check_libraries(method)
        fitted = fit(method, fold.training, fold.seed)
        answers[method.name] = Answers(fitted.probabilities(queries), fitted.sizes(queries))
    return answers, {}


def check_definitions(methods: Sequence[Method], sources: plugins.Sources) -> None:
    plugins.install(sources)
    for method in methods:
        with naming_failures([method], "to be built"):
            estimator = estimator_of(method, 0)
            can_answer = any(
                hasattr(estimator, name) for name in ("predict_proba", "decision_function", "predict")
            )
            if not (hasattr(estimator, "fit") and can_answer) or (
                hasattr(estimator, "__sklearn_tags__") and is_regressor(estimator)
            ):
                raise ComiteError(
                    f"{method.estimator} is no classifier, with `fit` and `predict_proba` or `predict`."
                )


def check_libraries(method: Method) -> None:
    """A worker, or an upgrade since the method was noted, must not bring another version unseen."""
    for library, noted in method.libraries.items():
        try:
            found = plugins.source_version(library) if noted.startswith(plugins.SOURCE) else version(library)
        except PackageNotFoundError:
            found = "absent"
        if found != noted:
            raise ComiteError(f"{library} is {found} here, not {noted}. Install that, or `comite run`.")


@contextmanager
def naming_failures(methods: Sequence[Method], where: str) -> Iterator[None]:
    """A user's method may fail in any way, and that is theirs to fix. Ours may only refuse their data."""
    what = f"{', '.join(method.name for method in methods)} failed {where}"
    try:
        yield
    except (Exception, SystemExit) as error:
        if not (isinstance(error, ValueError | MemoryError) or any(method.is_users for method in methods)):
            error.add_note(what)
            raise
        frames = [
            f
            for f in traceback.extract_tb(error.__traceback__)
            if f.filename.startswith(f"{plugins.PACKAGE}/")
        ]
        line = f", at line {frames[-1].lineno} of {frames[-1].filename}" if frames else ""
        kind = "" if isinstance(error, ComiteError) else f"{type(error).__name__}: "
        raise ComiteError(f"{what}{line}. {kind}{error}") from None
