"""The `opencode` command."""

import json
import os
import time

from . import script
from .script import emit

TOOLS = {
    "Bash": "bash",
    "Read": "read",
    "Write": "write",
    "Edit": "edit",
    "Glob": "glob",
    "Grep": "grep",
    "Skill": "skill",
    "WebFetch": "webfetch",
    "WebSearch": "websearch",
    "Agent": "task",
    "Task": "task",
    "TodoWrite": "todowrite",
}
TOKENS = {
    "input": script.INPUT,
    "output": script.OUTPUT,
    "cache": {"read": script.CACHE_READ, "write": script.CACHE_WRITE},
    "total": script.INPUT + script.OUTPUT + script.CACHE_READ + script.CACHE_WRITE,
}


def main(argv: list[str]) -> None:
    config = json.loads(os.environ.get("OPENCODE_CONFIG_CONTENT", "{}"))
    replies = script.begin_exchange(
        everything=[argv, config],
        model=script.value_of("-m", argv),
        # Without --auto the program still runs whatever stays inside the sandbox.
        permission=None,
        skills=script.skills_in(config.get("skills", {}).get("paths", []), (0, 1, 2)),
        commands=script.first_on_path(os.environ["PATH"]),
    )
    for reply in replies:
        emit("step_start", sessionID="session", part={"messageID": reply["id"]})
        if reply.get("hangs"):
            time.sleep(script.FOR_EVER)
        if "text" in reply:
            emit("text", part={"text": reply["text"]})
        for call, tool in script.native_calls(reply, TOOLS):
            state = {"status": "completed", "input": {"command": "true"}, "output": "ok"}
            emit("tool_use", part={"callID": call, "tool": tool, "state": state})
        emit("step_finish", part={} if reply.get("unmetered") else {"tokens": TOKENS, "cost": script.USD})
