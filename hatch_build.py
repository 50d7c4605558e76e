"""Pack the files that `comite init` writes. src/comite/operations/template.py chooses them."""

import runpy
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PackTemplate(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        checkout = Path(self.root)
        template = runpy.run_path(str(checkout / "src/comite/operations/template.py"))
        if self.target_name == "sdist":
            files = template["checkout_files"](checkout)
            del files[".gitignore"]  # the builder adds it
        else:
            # The suffix keeps installers from compiling the flow, and Git from obeying the ignore files.
            files = {
                f"comite/template/{name}.in": text for name, text in template["study_files"](checkout).items()
            }
        self.folder = tempfile.TemporaryDirectory()
        for number, (name, content) in enumerate(files.items()):
            (source := Path(self.folder.name, str(number))).write_bytes(content)
            build_data["force_include"][str(source)] = name
