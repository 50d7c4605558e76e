"""`comite audit`."""

from typing import Annotated

import typer

SHOWN = 20


def audit(
    refit: Annotated[bool, typer.Option("--refit", help="Also fit every method again, and compare.")] = False,
) -> None:
    """Rehash every artifact, check what each stage read against dvc.lock, and recompute the figures."""
    from comite.study.audit import audit as run_audit
    from comite.study.project import find_root

    result = run_audit(find_root(), refit)
    if not result.faults:
        print(f"The audit passed: {result.files} files rehashed, {result.figures} figures recomputed.")
        return
    print("The audit failed. Broken links, earliest first:")
    for fault in result.faults[:SHOWN]:
        print(f"  {fault}")
    if len(result.faults) > SHOWN:
        print(f"  and {len(result.faults) - SHOWN} more")
    print("`dvc pull` fetches missing results. `dvc repro --force` recomputes only what is broken.")
    raise typer.Exit(1)
