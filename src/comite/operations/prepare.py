"""What comes before the first stage."""

from pathlib import Path

from comite.operations.remotes import secure_remotes
from comite.study.params import load_params
from comite.study.recovery import repair
from comite.study.versions import refresh


def prepare(root: Path) -> None:
    """Refuse bad parameters, mend what a crash cut short, secure the remotes, and note any upgrade."""
    load_params(root)
    repair(root)
    for note in secure_remotes(root):
        print(note)
    refresh(root)
