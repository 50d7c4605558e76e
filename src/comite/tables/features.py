"""Dates, free text and nominal columns of very many values, as attributes that any method can use."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from comite.core.arrays import Floats, Ints
from comite.errors import ComiteError
from comite.tables import names
from comite.tables.dates import proven_order, to_dates
from comite.tables.terms import Terms, learn_terms

WIDE = 40  # a nominal column of more values is encoded
_DAY, _EPOCH = pd.Timedelta(days=1), pd.Timestamp(0)
_CYCLES = {
    "month": lambda dates: dates.dt.month,
    "day": lambda dates: dates.dt.day,
    "weekday": lambda dates: dates.dt.day_of_week,
    "hour": lambda dates: dates.dt.hour + dates.dt.minute / 60,
}


@dataclass(frozen=True)
class Calendar:
    """A date as a count of days, its place in each cycle, and the days since the row's other dates."""

    column: str
    span: tuple[float, float]  # of the training rows, in days: no trend is followed beyond it
    cycles: tuple[str, ...]
    since: tuple[str, ...]

    @property
    def parts(self) -> tuple[str, ...]:
        return ("date", *self.cycles, *(f"days since {other}" for other in self.since))

    def __call__(self, dates: dict[str, pd.Series]) -> Floats:
        own = dates[self.column]
        parts = [
            ((own - _EPOCH) / _DAY).clip(*self.span),
            *(_CYCLES[cycle](own) for cycle in self.cycles),
            *((own - dates[other]) / _DAY for other in self.since),
        ]
        return np.column_stack([part.to_numpy(float, na_value=np.nan) for part in parts])


@dataclass(frozen=True)
class Features:
    """Learnt on training rows only. Each new row is encoded by itself."""

    columns: tuple[str, ...]
    encoders: tuple[Calendar | Terms, ...] = ()

    @classmethod
    def learn(
        cls, frame: pd.DataFrame, y: ArrayLike, wide: bool = False, groups: Ints | None = None
    ) -> tuple[Self, pd.DataFrame]:
        """The features, and the training rows as floats and categories. `wide` leaves nominal columns be."""
        dates = {name: to_dates(frame[name]) for name, kind in frame.dtypes.items() if kind.kind == "M"}
        encoders: list[Calendar | Terms] = [_learn_calendar(name, dates) for name in dates]
        values = {calendar.column: calendar(dates) for calendar in encoders if isinstance(calendar, Calendar)}
        for name, kind in frame.dtypes.items():
            many = kind == "category" and not wide and len(kind.categories) > WIDE
            if isinstance(kind, pd.StringDtype) or (many and frame[name].nunique() > WIDE):
                codes = None if groups is None else np.unique(groups, return_inverse=True)[1]
                encoder, values[name] = learn_terms(frame[name], pd.factorize(np.asarray(y))[0], codes)
                encoders.append(encoder)
        features = cls(tuple(frame), tuple(encoders))
        return features, features._assemble(frame, values)

    def __call__(self, frame: pd.DataFrame) -> pd.DataFrame:
        if not self.encoders:
            return frame
        if absent := [name for name in self.columns if name not in frame]:
            raise ComiteError(f"The rows lack these columns: {', '.join(map(repr, absent))}.")
        written = [frame[encoder.column] for encoder in self.encoders if isinstance(encoder, Calendar)]
        order = proven_order(column for column in written if column.dtype.kind != "M")
        dates = {str(column.name): to_dates(column, order) for column in written}
        values = {
            encoder.column: encoder(dates)
            if isinstance(encoder, Calendar)
            else encoder(frame[encoder.column])
            for encoder in self.encoders
        }
        return self._assemble(frame, values)

    @property
    def origins(self) -> dict[str, str]:
        """The input column behind each output column, in the outputs' order."""
        parts = {encoder.column: encoder.parts for encoder in self.encoders}
        origins, taken = {}, set(self.columns)
        for column in self.columns:
            if column not in parts:
                origins[column] = column
            for part in parts.get(column, ()):
                name = f"{column} ({part})"
                while name in taken:
                    name += "'"
                origins[name] = column
        return origins

    def _assemble(self, frame: pd.DataFrame, values: dict[str, Floats]) -> pd.DataFrame:
        if not values:
            return frame
        parts = {column: iter(block.T) for column, block in values.items()}
        outputs = {
            name: next(parts[column]) if column in parts else frame[column].array
            for name, column in self.origins.items()
        }
        return pd.DataFrame(outputs, index=frame.index)


def _learn_calendar(column: str, dates: dict[str, pd.Series]) -> Calendar:
    days = ((dates[column] - _EPOCH) / _DAY).dropna()
    if days.empty:
        return Calendar(column, (0.0, 0.0), (), ())
    cycles = tuple(cycle for cycle, place in _CYCLES.items() if place(dates[column]).nunique() > 1)
    if names.words(column) & names.BIRTH:  # only the age matters
        cycles = ()
    earlier = list(dates)[: list(dates).index(column)]
    # Rounded to 30 days, since the earliest date may be one person's birthday.
    span = float(days.min() // 30 * 30), float(days.max() // 30 * 30 + 30)
    return Calendar(column, span, cycles, tuple(earlier[:3]))
