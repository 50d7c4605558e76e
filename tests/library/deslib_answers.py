"""Run in DESlib's environment: `python -m tests.library.deslib_answers IN.npz OUT.npz`."""

import sys

import numpy as np
from deslib import dcs, des

from tests.library.naive import Lookup


def answers(name, pool, X, y, n, k):
    kind = getattr(dcs, name, None) or getattr(des, name)
    if name == "DESClustering":
        model = kind(pool, random_state=0).fit(X[:n], y[:n])
        clusters = model.get_competence_region(X[n:])[1]
        competences = model.estimate_competence(clusters)
        return {
            name: model.predict(X[n:]),
            f"{name} competences": competences,
            "faults": -model.diversity_cluster_[clusters],
        }
    model, pruned = (kind(pool, k, DFP=own).fit(X[:n], y[:n]) for own in (False, True))
    distances, neighbours = model.get_competence_region(X[n:])
    votes = np.column_stack([member.predict(X[n:]) for member in pool])
    return {
        name: model.predict(X[n:]),
        f"{name} competences": model.estimate_competence(neighbours, distances, votes),
        f"{name} frienemy": pruned.predict(X[n:]),
        "survivors": pruned._get_DFP_mask(neighbours) > 0,
    }


if __name__ == "__main__":
    given = dict(np.load(sys.argv[1]))
    pool, found = [Lookup(given["X"], own) for own in given["probabilities"]], {}
    for name in given["names"]:
        found |= answers(str(name), pool, given["X"], given["y"], int(given["n"]), int(given["k"]))
    np.savez(sys.argv[2], **found)
