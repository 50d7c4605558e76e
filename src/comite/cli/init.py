import shlex
from pathlib import Path
from typing import Annotated

import typer


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Made if it is missing.")],
    papers: Annotated[bool, typer.Option(help="Include the papers' studies and their bases.")] = True,
) -> None:
    """Start a study folder, with Git, DVC, the pipeline and the bundled bases."""
    from comite.operations.create import create_study

    if (repository := create_study(folder, papers)) is not None:
        print(f"It is part of the Git repository in {repository}.")
    add = "comite add FILE --target COLUMN" + "  # if you have a table of your own" * papers
    print("The study is ready to commit. Next:\n")
    print(f'  cd {shlex.quote(str(folder))}\n  git commit -m "Start a study"\n  {add}\n  comite run')
