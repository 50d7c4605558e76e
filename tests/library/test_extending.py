"""Users' own selectors, and the names that they need."""

import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV

from comite import DESP, Rule, Selector, Space, above, best, competences
from tests.library.estimators import numbers

ROOT = Path(__file__).parents[2]


class Reliable(Selector):
    threshold: float = 0.8

    def rule(self):
        return Rule(competences.ola, above(self.threshold))


class ByHand(Selector):
    def __init__(self, pool=None, share=0.25):
        super().__init__(pool, k=4)
        self.share = share

    def rule(self):
        return Rule(competences.ola, best(self.share))


def test_a_declared_parameter_is_a_parameter():
    X, y = numbers()
    model = clone(Reliable(k=5, threshold=0.5, random_state=0))
    assert repr(model) == "Reliable(k=5, random_state=0, threshold=0.5)"
    restored = pickle.loads(pickle.dumps(model.fit(X, y)))
    assert_array_equal(restored.predict_proba(X), DESP(k=5, random_state=0).fit(X, y).predict_proba(X))
    assert GridSearchCV(model, {"threshold": [0.1, 0.9]}, cv=2).fit(X, y).best_score_ > 0.7


def test_a_constructor_written_by_hand_is_kept():
    X, y = numbers()
    assert_array_equal(clone(ByHand(share=0.5)).fit(X, y).explain(X).weights.sum(axis=1), 18)


def test_an_option_that_a_subclass_drops_is_refused():
    class Elsewhere(Reliable):
        def space(self):
            return Space("outputs")

    with pytest.raises(ValueError, match="ignores fusion"):
        Reliable(fusion="mean").fit(*numbers())
    with pytest.raises(ValueError, match="ignores frienemy"):
        Elsewhere(frienemy=True).fit(*numbers())


def test_negative_weights_are_refused():
    class Contrary(Selector):
        def rule(self):
            return Rule(competences.ola, lambda region, own: own - 0.5)

    with pytest.raises(ValueError, match="not negative"):
        Contrary(random_state=0).fit(*numbers())


def test_importing_comite_loads_no_library():
    script = "import comite, sys; print(sorted({'numpy', 'pandas', 'sklearn', 'numba'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


@pytest.mark.slow
def test_mypy_knows_the_manuals_subclasses(tmp_path):
    page = (ROOT / "docs/library.md").read_text(encoding="utf-8").partition("## Your own selector")[2]
    examples = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    data = "from typing import Any\nX: Any\ny: Any\nX_test: Any\ny_test: Any\n"
    (tmp_path / "mine.py").write_text(f"{data}{examples}\nReliable(threshold='high')\n")
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", tmp_path / "mine.py"]
    errors = re.findall(
        "error: (.*)", subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    )
    assert len(errors) == 1
    assert errors[0].startswith('Argument "threshold" to "Reliable"')
