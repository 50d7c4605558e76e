"""`comite fetch`: get the exports that a recipe builds its base from."""

from pathlib import Path
from typing import Annotated

import typer

from comite.errors import ComiteError


def fetch(
    base: Annotated[str, typer.Argument(help="A base that a recipe builds, such as infant-mortality.")],
    folder: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="DIR", help="Take the files from here, by checksum, and download nothing."
        ),
    ] = None,
) -> None:
    """Download a base's pinned exports, and put them under DVC."""
    from comite.papers.brazil.fetch import fetch_exports, track_exports
    from comite.papers.brazil.recipe import EXPORTS, load_recipe
    from comite.study.params import load_params
    from comite.study.params.sections import RecipeSpec
    from comite.study.project import find_root

    root = find_root()
    specs = load_params(root).ingest
    recipes = {name: spec.recipe for name, spec in specs.items() if isinstance(spec, RecipeSpec)}
    if base not in recipes:
        raise ComiteError(f"{base!r} has no recipe in params.yaml. These do: {', '.join(recipes) or 'none'}.")
    recipe = load_recipe(root / recipes[base])
    fetch_exports(recipe, root, folder)
    track_exports(recipe, root)
    print(f"The next run includes {base}. To share it, commit {EXPORTS.as_posix()}.dvc and run `dvc push`.")
