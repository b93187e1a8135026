"""Runs `coder-eval run` against fake harnesses. Usage: with-release VERSION run.py WORK_FOLDER

Each line of input is {"folder", "args", "env", "waits"}. The folder is the working folder, and holds script.json.
The run leaves output.txt and sent.jsonl in it, and then the folder's name is printed.
"""

import contextlib
import functools
import gc
import importlib
import json
import multiprocessing
import os
import sys
import traceback
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
COMMANDS = {"opencode": "opencode", "pi": "pi", "node": "delegate"}


def main(work: Path) -> None:
    sys.addaudithook(refuse_network)
    base = isolated_environment(work)
    enter(work, base)
    # The garbage collector would walk the imported modules again and again, so it waits until they are frozen.
    gc.disable()
    # Importing coder-eval reads the environment, so it has to wait until there are no credentials in it.
    from fakes import antigravity, claude_code, codex

    for fake in (antigravity, claude_code, codex):
        fake.install()
    # coder-eval imports this in the middle of a run, to record its version, and so would each fork.
    importlib.import_module("anthropic")
    gc.freeze()
    gc.enable()
    while line := sys.stdin.readline():
        request = json.loads(line)
        if request["waits"]:
            multiprocessing.get_context("fork").Process(target=run, args=(request, base)).start()
        else:
            run(request, base)


def refuse_network(event: str, _arguments: tuple) -> None:
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise RuntimeError("The probes run offline.")


def isolated_environment(work: Path) -> dict[str, str]:
    for name in ("bin", "home", "tmp"):
        (work / name).mkdir()
    for command, fake in COMMANDS.items():
        launcher = work / "bin" / command
        launcher.write_text(
            f"#!{sys.executable} -IS\nimport sys\nsys.path.insert(0, {str(HERE)!r})\n"
            f"from fakes.{fake} import main\nmain(sys.argv[1:])\n"
        )
        launcher.chmod(0o755)
    host = work / "delegate_stdio.mjs"
    host.touch()
    return {
        "PATH": str(work / "bin"),
        "HOME": str(work / "home"),
        "TMPDIR": str(work / "tmp"),
        "TELEMETRY_ENABLED": "false",
        "COLUMNS": "1000",
        "DELEGATE_SDK_PATH": str(host),
        "DELEGATE_STDIO_PATH": str(host),
    }


def enter(folder: Path, environment: dict[str, str]) -> None:
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)


@functools.cache
def command_line() -> Callable[[list[str]], object]:
    from coder_eval.cli import app
    from typer.main import get_command

    return get_command(app)


def run(request: dict, base: dict[str, str]) -> None:
    from coder_eval.config import settings

    folder = Path(request["folder"])
    enter(folder, {**base, **request["env"], "PROBE_FOLDER": str(folder)})
    settings.__init__()
    with (
        open(folder / "output.txt", "w", encoding="utf-8") as output,
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(output),
    ):
        try:
            command_line()(["run", *request["args"]])
        except SystemExit:
            pass
        except BaseException:
            traceback.print_exc()
    # One write, because the runs that wait answer at the same time.
    os.write(sys.stdout.fileno(), os.fsencode(f"{folder}\n"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
