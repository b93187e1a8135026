"""The `pi` command."""

import os
import time

from . import script
from .script import emit

TOOLS = {"Bash": "bash", "Read": "read", "Write": "write", "Edit": "edit", "Glob": "bash", "Grep": "bash"}
USAGE = {
    "input": script.INPUT,
    "output": script.OUTPUT,
    "cacheRead": script.CACHE_READ,
    "cacheWrite": script.CACHE_WRITE,
    "cost": {"total": script.USD},
}


def main(argv: list[str]) -> None:
    replies = script.begin_exchange(
        everything=argv,
        model=script.value_of("--model", argv),
        addedPrompt=script.value_of("--append-system-prompt", argv),
        wholePrompt=script.value_of("--system-prompt", argv),
        skills=script.skills_in(script.values_of("--skill", argv), (0, 1, 2)),
        commands=script.first_on_path(os.environ["PATH"]),
    )
    for reply in replies:
        emit("turn_start")
        if reply.get("hangs"):
            time.sleep(script.FOR_EVER)
        if "text" in reply:
            emit("message_update", assistantMessageEvent={"type": "text_delta", "delta": reply["text"]})
        for call, tool in script.native_calls(reply, TOOLS):
            emit("tool_execution_start", toolCallId=call, toolName=tool, args={"command": "true"})
            emit("tool_execution_end", toolCallId=call, result="ok")
        emit("turn_end", message={"usage": USAGE})
