import re
from contextlib import chdir
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/library.md", "docs/auto.md"])
def test_the_examples_run(page, capsys):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    with chdir(ROOT):
        exec("\n".join(examples), {})
    assert capsys.readouterr().out
