from contextlib import nullcontext
from typing import Annotated

import typer

from comite.cli.settings import Scheduler, Workers, place_work


def run(
    force: Annotated[bool, typer.Option("--force", help="Compute everything again.")] = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Compute what is out of date, and show the results."""
    from comite.operations.head_start import has_spare_core, head_start
    from comite.study.project import find_root

    root = find_root()
    place_work(workers, scheduler)
    with head_start(root) if has_spare_core() else nullcontext():
        from comite.cli.markdown import show
        from comite.operations.changes import since_last_commit
        from comite.operations.launch import run_once
        from comite.report.summary import brief

        if not run_once(root, force):
            print("Everything is up to date.")
    print()
    show(brief(root))
    if changes := since_last_commit(root):
        print("\nSince the last commit:", *changes, sep="\n  ")
    print(f"\nThe report is {root / 'reports' / 'index.html'}")
