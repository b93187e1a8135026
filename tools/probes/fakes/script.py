"""What the fake model does, and the log of what it was sent. The fake commands start often, so this imports little."""

import glob
import json
import os

# What each model call uses. test/probes/scenario.ts counts on these.
INPUT, OUTPUT, CACHE_READ, CACHE_WRITE = 100, 10, 1000, 1000
# For a harness that prices its own calls.
USD = 0.01
FOR_EVER = 3600


def in_folder(name: str) -> str:
    return os.path.join(os.environ["PROBE_FOLDER"], name)


def note(log: str, **fields: object) -> int:
    """Appends to a log, and returns how many entries came before."""
    with open(in_folder(f"{log}.jsonl"), "a+", encoding="utf-8") as file:
        file.seek(0)
        earlier = len(file.readlines())
        file.write(json.dumps(fields, default=str) + "\n")
    return earlier


def begin_exchange(**sent: object) -> list[dict]:
    """Notes what was sent, in the terms of docs/probes.md, and returns the model's replies.

    A reply has an `id`, `calls` as pairs of id and kind of work, and perhaps `text`, `hangs` or `unmetered`.
    """
    exchange = note("sent", **sent)
    with open(in_folder("script.json"), encoding="utf-8") as file:
        exchanges = json.load(file)
    replies = exchanges[min(exchange, len(exchanges) - 1)]
    for index, reply in enumerate(replies):
        reply["id"] = f"reply-{exchange}-{index}"
        reply["calls"] = [(f"{reply['id']}-{n}", work) for n, work in enumerate(reply.get("tools", []))]
    return replies


def native_calls(reply: dict, tools: dict[str, str]) -> list[tuple[str, str]]:
    """The reply's calls under the harness's own names. Work that it has no tool for is reported as `absent`."""
    return [(call, tools.get(work, "absent")) for call, work in reply["calls"]]


def skills_in(folders: list[str], depths: tuple[int, ...] = (1,)) -> list[str]:
    """The names of the skill folders that lie this many levels down."""
    patterns = [os.path.join(folder, *["*"] * depth, "SKILL.md") for folder in folders for depth in depths]
    return sorted(os.path.basename(os.path.dirname(file)) for pattern in patterns for file in glob.glob(pattern))


def first_on_path(path: str) -> list[str]:
    """The commands in the first folder of a PATH."""
    return sorted(os.listdir(path.split(os.pathsep)[0]))


def values_of(flag: str, argv: list[str]) -> list[str]:
    return [value for name, value in zip(argv, argv[1:]) if name == flag]


def value_of(flag: str, argv: list[str]) -> str | None:
    return next(iter(values_of(flag, argv)), None)


def emit(kind: str, **fields: object) -> None:
    print(json.dumps({"type": kind, **fields}), flush=True)
