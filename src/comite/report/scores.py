"""One method's scores on one base, from its prediction for each test row."""

from dataclasses import dataclass
from math import nan

from comite.experiment.statistics import Floats


@dataclass(frozen=True)
class Scored:
    """Accuracy in per cent, as a whole and in the parts that the tests compare, and the other scores."""

    accuracy: float
    by_repeat: Floats
    by_fold: Floats
    others: dict[str, float]
    confusion: Floats | None = None  # rows of each true class by answer, as a mean of the repeats

    @property
    def deviation(self) -> float:
        """The sample standard deviation of the repeats."""
        return float(self.by_repeat.std(ddof=1)) if len(self.by_repeat) > 1 else nan
