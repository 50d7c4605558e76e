"""Names for the array types that signatures use."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Array: TypeAlias = NDArray[Any]
Bools: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]
Matrix: TypeAlias = Floats | csr_array


def blocks(n: int, size: int) -> Iterator[slice]:
    """Slices of at most `size` that cover `range(n)`, to keep working memory bounded."""
    size = max(size, 1)
    return (slice(start, min(start + size, n)) for start in range(0, n, size))
