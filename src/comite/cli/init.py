import shlex
from pathlib import Path
from typing import Annotated

import typer


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="Made if it is missing.")]) -> None:
    """Start a study folder, with Git, DVC, the pipeline and the bundled bases."""
    from comite.operations.create import create_study

    create_study(folder)
    print("The study is ready to commit. Next:\n")
    print(f'  cd {shlex.quote(str(folder))}\n  git commit -m "Start a study"\n  comite run')
