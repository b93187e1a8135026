"""Runs `coder-eval run` with the harnesses' real programs against a scripted model. `isolated` starts it.

Each line of input is {"folder", "args", "env"}. The folder is the working folder, and holds script.json.
The run leaves output.txt and requests.jsonl in it, and then the folder's name is printed.
"""

import gc
import importlib
import json
import multiprocessing
import os
import socket
import sys
import tempfile
import traceback
from pathlib import Path

import model
from setups import environment_of


def main(programs: Path, work: Path) -> None:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("The programs run only in a network namespace that has nothing but loopback.")
    # Importing takes longer than most runs, so it is done once, and each run is a fork.
    os.chdir(work)
    os.environ.update(HOME=str(work), TELEMETRY_ENABLED="false", LITELLM_LOCAL_MODEL_COST_MAP="True", COLUMNS="1000")
    # The garbage collector would walk the imported modules again and again, so it waits until they are frozen.
    gc.disable()
    # coder-eval imports anthropic in the middle of a run, to record its version.
    for module in ("coder_eval.cli", "anthropic", "openai_codex", "google.antigravity"):
        importlib.import_module(module)
    gc.freeze()
    gc.enable()
    while line := sys.stdin.readline():
        multiprocessing.get_context("fork").Process(target=run, args=(json.loads(line), programs)).start()


def run(request: dict, programs: Path) -> None:
    folder = Path(request["folder"])
    answer = os.dup(sys.stdout.fileno())
    # OpenCode and Pi would wait for the end of the input that they inherit.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    output = os.open(folder / "output.txt", os.O_WRONLY | os.O_CREAT)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(output, stream.fileno())
    try:
        enter(folder, {**environment_of(folder, programs, model.serve(folder)), **request["env"]})
        from coder_eval.cli import app

        app(["run", *request["args"]])
    except SystemExit:
        pass
    except BaseException:
        traceback.print_exc()
    sys.stdout.flush()
    os.write(answer, os.fsencode(f"{folder}\n"))
    # A program's reader thread may outlive the run.
    os._exit(0)


def enter(folder: Path, environment: dict[str, str]) -> None:
    from coder_eval.config import settings

    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    settings.__init__()


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
