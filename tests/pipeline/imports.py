"""Run every stage of the project in the current folder, and write down the modules that each imports."""

import json
import os
import sys
from importlib import import_module
from pathlib import Path


def main(folder: str, *preloaded: str) -> None:
    from comite.study.__main__ import main as run
    from comite.study.graph import read_stages

    for library in preloaded:  # once, rather than for each stage
        import_module(library)
    for stage in read_stages(Path()):
        if not (child := os.fork()):
            status = run(stage)
            modules = {name: getattr(module, "__file__", None) for name, module in list(sys.modules.items())}
            Path(folder, f"{stage}.json").write_text(json.dumps(modules))
            os._exit(status)
        assert os.waitpid(child, 0)[1] == 0, stage


if __name__ == "__main__":
    main(*sys.argv[1:])
