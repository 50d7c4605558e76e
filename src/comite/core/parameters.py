"""Declare an estimator's parameters as the fields of a dataclass, in place of a constructor."""

from dataclasses import dataclass
from inspect import get_annotations
from typing import Any, dataclass_transform


@dataclass_transform(eq_default=False)
class Parameters:
    """In a subclass, `name: type = default` adds a parameter to those that it inherits.

    scikit-learn reads parameters from the constructor's signature, so each subclass would otherwise repeat
    them all. A constructor written by hand is left alone.
    """

    def __init_subclass__(cls, **options: Any) -> None:
        if get_annotations(cls) and "__init__" not in vars(cls):
            dataclass(cls, eq=False, repr=False)
        super().__init_subclass__(**options)
