"""What comes before the first stage."""

from pathlib import Path

from comite.operations.remotes import secure_remotes
from comite.study.params import load_params
from comite.study.versions import refresh


def prepare(root: Path) -> None:
    """Refuse bad parameters, make the remotes safe, and let DVC see any upgrade of the libraries."""
    load_params(root)
    for note in secure_remotes(root):
        print(note)
    refresh(root)
