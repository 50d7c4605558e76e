import json

import pytest

from comite.operations.changes import since_last_commit
from tests.operations.processes import sh
from tests.operations.studies import commit

ANSWER = {
    "method": "auto",
    "metric": "accuracy",
    "score": 0.8,
    "floor": 0.5,
    "beats_floor": True,
    "interval": [0.75, 0.85],
}


def write(root, **studies):
    (root / "reports").mkdir(parents=True, exist_ok=True)
    (root / "reports/answers.json").write_text(json.dumps(studies))


@pytest.fixture
def root(tmp_path):
    """A study in a folder of a larger repository."""
    sh(tmp_path, "git", "init", "--quiet")
    write(root := tmp_path / "study", own={"visits": ANSWER}, pruning={"iris": ANSWER})
    assert since_last_commit(root) == []
    commit(root)
    return root


@pytest.mark.parametrize(
    ("change", "news"),
    [
        ({"score": 0.80001}, None),
        ({"score": 0.82}, "accuracy went from 80.0% to 82.0%, within the earlier interval"),
        ({"method": "logistic"}, "logistic replaces auto"),
        ({"metric": "mcc", "score": 0.6}, "ranked by mcc (0.600), not by accuracy (80.0%)"),
        (
            {"score": None, "beats_floor": False},
            "no longer beats the floor; accuracy went from 80.0% to undefined",
        ),
    ],
)
def test_a_line_for_each_of_the_users_bases_that_changed(root, change, news):
    write(root, own={"visits": ANSWER | change}, pruning={"iris": ANSWER | change})
    assert since_last_commit(root) == ([f"visits: {news}."] if news else [])


def test_bases_come_and_go(root):
    write(root, later={"loans": ANSWER})
    assert since_last_commit(root) == ["later/loans: new.", "own/visits: removed."]
