"""Free text, and nominal columns of very many values, as a few numbers.

Both are bags of terms: a text has its words and their pieces, and a nominal cell its one value. Each output
is a weighted sum of a cell's terms, so that a fitted encoder is plain data, which skrub's are not. A term
that few rows or groups have is never kept: it says little, and may be someone's name.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from comite.core.arrays import Floats, Ints
from comite.core.splits import assign_folds, splits
from comite.tables.names import plain
from comite.tables.spec import FEW

if TYPE_CHECKING:  # most tables need neither SciPy nor scikit-learn here, so they load on first use
    from scipy.sparse import csr_array

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")  # in Chinese and Japanese, each character
_MOST_TERMS = 20_000
_MOST_CLASSES = 20
_TOPICS = 16
_FOLDS = 5
_TEXT_PENALTY, _NOMINAL_PENALTY = 1.0, 10.0


@dataclass(frozen=True)
class Terms:
    column: str
    is_text: bool
    terms: tuple[str, ...]
    idf: Floats  # each term's weight within a text
    weights: Floats  # terms by outputs
    parts: tuple[str, ...]  # the outputs' names

    def __call__(self, column: pd.Series) -> Floats:
        if not self.terms or column.empty:
            return np.zeros((len(column), len(self.parts)))
        codes, cells = _distinct(column)
        bags = _bags(cells, self.is_text, self.terms)[0]
        return (_tf_idf(bags, self.idf) @ self.weights)[codes]


def learn_terms(column: pd.Series, y: Ints, groups: Ints | None) -> tuple[Terms, Floats]:
    """The encoder, and the training rows' outputs.

    There is a score for each class, by ridge regression: for a nominal column, that is smoothed target
    encoding. A training row's scores come from other rows, or a method would trust them too much.
    """
    from sklearn.utils.extmath import randomized_svd

    is_text = column.dtype != "category"
    codes, cells = _distinct(column)
    if groups is None:
        groups = np.arange(len(y))
    terms, bags, holders = _common_terms(cells, codes, groups, is_text)
    if not terms:
        blank = Terms(str(column.name), is_text, (), np.zeros(0), np.zeros((0, 1)), ("score 1",))
        return blank, blank(column)
    idf = 1 + np.log(len(y) / holders)
    bags = _tf_idf(bags, idf)

    classes = np.argsort(-np.bincount(y), kind="stable")[:_MOST_CLASSES]
    targets = (y[:, None] == np.sort(classes)[int(len(classes) == 2) :]).astype(float)
    held_out = np.zeros_like(targets)
    for train, test in splits(assign_folds(y, _FOLDS, 0, groups if groups.max() + 1 < len(y) else None)):
        if len(train):
            held_out[test] = bags[test] @ _fit_scores(bags[train], targets[train], is_text)
    if is_text:  # latent semantic analysis
        plain_weights = randomized_svd(bags, min(_TOPICS, *bags.shape), n_iter=3, random_state=0)[2].T
        parts = [f"topic {number + 1}" for number in range(plain_weights.shape[1])]
    else:
        plain_weights, parts = np.log(holders)[:, None], ["frequency"]
    parts += [f"score {number + 1}" for number in range(targets.shape[1])]
    weights = np.hstack([plain_weights, _fit_scores(bags, targets, is_text)])
    encoder = Terms(str(column.name), is_text, terms, idf, weights, tuple(parts))
    return encoder, np.hstack([bags @ plain_weights, held_out])


def _distinct(column: pd.Series) -> tuple[Ints, list[str]]:
    codes, cells = pd.factorize(column.astype("str").fillna(""))
    return codes, cells.tolist()


def _bags(
    cells: list[str], is_text: bool, terms: tuple[str, ...] | None = None
) -> tuple[csr_array, np.ndarray]:
    """Which terms each cell has, and the terms. A word is cut into pieces once, however often it occurs."""
    if not is_text:
        return _count(cells, lambda cell: [cell], terms)
    # The empty word stands for a gap.
    bags, words = _count(cells, lambda cell: _WORD.findall(plain(cell)) or [""], None)
    pieces, found = _count(words.tolist(), _pieces, terms)
    return (bags @ pieces).sign(), found


def _pieces(word: str) -> list[str]:
    """The word and its runs of four letters, which it shares with its inflections and misspellings."""
    padded = f" {word} "
    return [padded, *(padded[start : start + 4] for start in range(len(padded) - 3))]


def _count(
    cells: list[str], split: Callable[[str], list[str]], terms: tuple[str, ...] | None
) -> tuple[csr_array, np.ndarray]:
    from scipy.sparse import csr_array
    from sklearn.feature_extraction.text import CountVectorizer

    counter = CountVectorizer(
        analyzer=split, vocabulary=terms, lowercase=False, binary=True, dtype=np.float64
    )
    return csr_array(counter.fit_transform(cells)), counter.get_feature_names_out()


def _common_terms(
    cells: list[str], codes: Ints, groups: Ints, is_text: bool
) -> tuple[tuple[str, ...], csr_array, Floats]:
    """The terms, which rows have each, and how many groups do."""
    from scipy.sparse import csr_array

    bags, terms = _bags(cells, is_text)
    bags = bags[codes]
    members = csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))
    holders = (members @ bags).count_nonzero(axis=0).astype(float)
    common = holders > min(FEW, (groups.max() + 1) // 2)
    kept = np.sort(np.argsort(-holders, kind="stable")[: min(common.sum(), _MOST_TERMS)])
    return tuple(terms[kept].tolist()), bags[:, kept], holders[kept]


def _tf_idf(bags: csr_array, idf: Floats) -> csr_array:
    from sklearn.preprocessing import normalize

    return normalize(bags.multiply(idf).tocsr().sorted_indices())  # so that sums are alike in any batch


def _fit_scores(bags: csr_array, targets: Floats, is_text: bool) -> Floats:
    from sklearn.linear_model import ridge_regression

    centred = targets - targets.mean(axis=0)
    if not is_text:  # the terms never meet, so each has its own equation
        return bags.T @ centred / (np.asarray(bags.sum(axis=0)).reshape(-1, 1) + _NOMINAL_PENALTY)
    weights = ridge_regression(bags, centred, _TEXT_PENALTY, solver="sparse_cg", tol=1e-3)
    return weights.reshape(targets.shape[1], -1).T
