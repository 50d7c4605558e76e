"""Save a fitted model as data, and load it again."""

from collections.abc import Collection
from os import PathLike
from pathlib import Path
from typing import Any

from numba.core.errors import NumbaError
from sklearn.utils.validation import check_is_fitted

from comite.errors import ComiteError
from comite.models.storage import container, foreign, reading, soundness

_FOREIGN = ("skops", "pipeline", "users-subclass", "users-function")


def save_model(estimator: Any, path: str | PathLike[str]) -> None:
    """Write a fitted estimator to a file that holds no code, and that later releases open.

    Selectors, `Stacking` and `AutoCommittee` keep training rows in it, but never a frame's index.
    """
    check_is_fitted(estimator)
    container.write(Path(path), *as_data(estimator))


def as_data(estimator: Any) -> tuple[dict[str, Any], bytearray]:
    from comite.models.storage.writing import Writer

    writer = Writer()
    try:
        writer.add(estimator)
    except RecursionError:
        raise ComiteError(f"A {type(estimator).__name__} that holds itself cannot be stored.") from None
    return {"needs": sorted(writer.needs), "objects": writer.objects}, writer.arrays


def load_model(path: str | PathLike[str], trusted: Collection[str] = ()) -> Any:
    """The classifier in a file that `save_model` or the `fit` stage wrote.

    No code in the file is run. Classes and functions that are neither comite's nor among those that skops
    trusts are refused, unless `trusted` has their dotted paths.
    """
    document, arrays = container.read(Path(path))
    trusted = [trusted] if isinstance(trusted, str) else trusted
    try:
        foreign.check_trust(
            document["needs"], trusted
        )  # only to name them all at once; each is checked again
        model = reading.rebuild(document["objects"], arrays, trusted)
        soundness.require(hasattr(model, "predict"), "it holds no classifier")
        soundness.check(model)
        if not any(own["kind"] in _FOREIGN for own in document["objects"]):  # which may refuse a made-up row
            soundness.try_out(model)
    except ComiteError:
        raise
    except (*container.DAMAGE, NumbaError) as error:
        raise container.damaged(Path(path), error) from None
    return model
