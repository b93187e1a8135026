"""Builds the command, and puts it in the wheel."""

import subprocess
from tempfile import TemporaryDirectory

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BuildCommand(BuildHookInterface):
    def initialize(self, version: str, build_data: dict) -> None:
        # Kept on the hook, so that the folder lasts until the wheel is written.
        self.dist = TemporaryDirectory(prefix="task-lint-dist-")
        subprocess.run(["node", "tools/build-lean.mjs", self.dist.name], cwd=self.root, check=True)
        build_data["force_include"][self.dist.name] = "task_lint/dist"
