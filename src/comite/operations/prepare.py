"""What comes before the first stage."""

from pathlib import Path

from comite.operations.adding import tidy
from comite.operations.disk import check_room
from comite.operations.remotes import secure_remotes
from comite.operations.upgrade import upgrade
from comite.study.params import load_params
from comite.study.recovery import repair
from comite.study.versions import refresh


def prepare(root: Path) -> None:
    """Refuse bad parameters, mend what a crash cut short, follow an upgrade, and secure the remotes."""
    check_room(root)
    load_params(root)
    repair(root)
    upgrade(root)
    for note in (*tidy(root), *secure_remotes(root)):
        print(note, flush=True)
    refresh(root)
