"""Lays out in a folder what coder-eval's own docker code would mount for a task of the corpus, and starts its scripts there.

No command or script of the corpus is run. Each Python file is replaced by a stand-in that looks in the same folders and
imports the same modules, and of a command only its paths and its PYTHONPATH are used.
"""

import json
import logging
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from coder_eval.isolation.docker_runner import DockerRunner
from coder_eval.models import ResolvedTask
from coder_eval.orchestration.config import BatchRunConfig
from coder_eval.orchestration.experiment import DEFAULT_EXPERIMENT_PATH, load_experiment, resolve_all_tasks

VARIABLE = "SKILLS_REPO_PATH"
IN_SHELL = re.compile(r"(?<!PYTHONPATH=)\$(SKILLS_REPO_PATH|TASK_DIR)(/[\w./-]+)")
IN_PYTHON = re.compile(r"os\.environ\['(\w+)'\]((?:, ?'[\w./-]+')+)")

# BOX is the root of the container, above which there is nothing.
PRELUDE = """import os, sys
def up(count, strict=False):
    folder = os.path.abspath(__file__)
    for _ in range(count):
        assert not (strict and folder == os.environ["BOX"]), "no such parent"
        folder = folder if folder == os.environ["BOX"] else os.path.dirname(folder)
    return folder
def search(count=1):
    found = up(count) == os.environ["BOX"] or os.path.isdir(up(count) + "/_shared")
    return up(count) if found else search(count + 1)
"""


def folder_of(line: str) -> str:
    """The folder that a line of a corpus script adds, as an expression of a stand-in."""
    suffix = ' + "/_shared"' if line.endswith(('"_shared"))', '"/_shared")', '../_shared"))')) else ""
    if match := re.search(rf'environ\["{VARIABLE}"\], "([\w/-]+)"', line):
        return f'os.environ["{VARIABLE}"] + "/{match[1]}"'
    if match := re.search(r"parents\[(\d)\]", line):
        return f"up({int(match[1]) + 1}, strict=True){suffix}"
    if "str(top)" in line:
        return "search()"
    count = line.count("..") + 1 if "HERE" in line else line.count("dirname")
    assert count > 0, line
    return f"up({count}){suffix}"


def write_stand_in(source: str, destination: str) -> None:
    text = Path(source).read_text() if source.endswith(".py") else ""
    folders = [f"sys.path.insert(0, {folder_of(line)})" for line in re.findall(r"(?m)^sys\.path.*", text)]
    imports = [f"import {name}" for name in re.findall(r"(?m)^(?:from|import) ([\w.]+)", text)]
    Path(destination).parent.mkdir(parents=True, exist_ok=True)
    Path(destination).write_text("\n".join([PRELUDE, *folders, *imports]) if text else "")


def mounts_of(run: ResolvedTask, staging: Path) -> Iterator[tuple[Path, str]]:
    runner = DockerRunner(run)
    runner._prepare_reference_mount(staging)
    runner._prepare_task_dir_mount(staging)
    words = runner._build_argv(staging / "input", staging / "output", container_name="unused")
    for flag, spec in zip(words, words[1:], strict=False):
        source, _, rest = spec.partition(":")
        # A plugin shows only its skills, under /work/plugins.
        if flag == "-v" and Path(source).exists() and not rest.startswith("/work/plugins/"):
            yield Path(source), rest.split(":")[0]


def failures_of(command: str, variables: dict[str, str], box: Path) -> Iterator[str]:
    paths = IN_SHELL.findall(command)
    paths += [(name, re.sub(r", ?'", "/", names).replace("'", "")) for name, names in IN_PYTHON.findall(command)]
    given = re.search(r"PYTHONPATH=(\S*?)\$\{", command)
    python_path = given[1].replace(f"${VARIABLE}", variables[VARIABLE]) if given else ""
    environment = {**variables, "BOX": str(box), "PYTHONPATH": python_path}
    for name, rest in dict.fromkeys(paths):
        path = variables[name] + rest
        if not os.path.exists(path):
            yield f"path {rest}"
        elif path.endswith(".py") and not command.startswith("cp "):
            start = ["-c", f"import runpy; runpy.run_path({path!r})"] if "runpy" in command else [path]
            done = subprocess.run([sys.executable, "-SB", *start], env=environment, cwd=box, capture_output=True)
            if done.returncode != 0:
                yield f"import in {rest}"


def answer(task: str, experiment: str, scratch: Path) -> dict[str, list[str]]:
    flags = BatchRunConfig(run_dir=scratch / "run", agent_type="claude-code", include_skipped=True)
    layers = load_experiment(Path(experiment)), load_experiment(DEFAULT_EXPERIMENT_PATH)
    [run, *_], _ = resolve_all_tasks([Path(task)], *layers, flags, Path(experiment))
    box, suite = scratch / "box", os.environ[VARIABLE]
    shown = []
    for source, destination in mounts_of(run, scratch):
        if source.is_dir():
            shutil.copytree(source, f"{box}{destination}", copy_function=write_stand_in, dirs_exist_ok=True)
        else:
            write_stand_in(str(source), f"{box}{destination}")
        if any(spec.endswith(f"{destination.removeprefix(suite)}:ro") for spec in run.task.sandbox.docker.extra_mounts):
            shown += [str(path) for path in [source, *source.rglob("*")] if path.is_file()]
    of_hooks = {VARIABLE: f"{box}{suite}"}
    of_checks = {**of_hooks, "TASK_DIR": f"{box}/work/task_dir"}
    commands = [(hook.command, of_hooks) for hook in [*run.task.pre_run, *run.task.post_run]]
    commands += [(check.command, of_checks) for check in run.task.success_criteria if check.type == "run_command"]
    return {"failures": [each for pair in commands for each in failures_of(*pair, box)], "shown": shown}


def main() -> None:
    logging.disable(logging.CRITICAL)
    for line in sys.stdin:
        request = json.loads(line)
        with tempfile.TemporaryDirectory() as scratch:
            # The corpus mounts ~/.uipath, which has to exist.
            Path(scratch, ".uipath").mkdir()
            os.environ.update(request["env"], HOME=scratch)
            print(json.dumps(answer(request["task"], request["experiment"], Path(scratch).resolve())), flush=True)


if __name__ == "__main__":
    main()
