"""Run in DESlib's environment: `python -m tests.library.deslib_answers IN.npz OUT.npz`."""

import sys

import numpy as np
from deslib.dcs import OLA
from deslib.des import KNORAE, KNORAU

from tests.library.naive import scripted

if __name__ == "__main__":
    given = np.load(sys.argv[1])
    X, y, n = given["X"], given["y"], given["n_validation"]
    pool = scripted(X, given["votes"], y.max() + 1)
    kinds = (KNORAU, KNORAE, OLA)
    np.savez(
        sys.argv[2],
        **{kind.__name__: kind(pool, int(given["k"])).fit(X[:n], y[:n]).predict(X[n:]) for kind in kinds},
    )
