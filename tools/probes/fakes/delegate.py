"""The Node host of the Delegate agent. It has two protocols: the older host is given the SDK's path as well."""

import json
import os
import sys
import time

from . import script
from .script import emit

TOOLS = {"Bash": "Bash", "Skill": "LoadSkill"}


def main(argv: list[str]) -> None:
    answer = answer_bare if len(argv) == 2 else answer_wrapped
    for line in sys.stdin:
        frame = json.loads(line)
        if frame["cmd"] == "init":
            options = frame["options"]
            emit("init_ok")
        elif frame["cmd"] == "send":
            answer(begin_exchange(options))
        else:
            return


def begin_exchange(options: dict) -> list[dict]:
    return script.begin_exchange(
        everything=options,
        model=options.get("model"),
        skills=script.skills_in([options.get("bundledSkillsPath", "")]),
        commands=script.first_on_path(os.environ["PATH"]),
    )


def events_of(reply: dict) -> list[dict]:
    if reply.get("hangs"):
        time.sleep(script.FOR_EVER)
    events = [{"type": "message", "content": reply["text"]}] if "text" in reply else []
    # The host runs a reply's tools one at a time.
    for call, tool in script.native_calls(reply, TOOLS):
        events.append({"type": "tool_call", "toolId": call, "toolName": tool})
        events.append({"type": "tool_result", "toolId": call})
    return events


def answer_bare(replies: list[dict]) -> None:
    for reply in replies:
        for event in events_of(reply):
            emit(event.pop("type"), **event)
    each = {
        "promptTokens": script.INPUT + script.CACHE_READ,
        "promptTokensCached": script.CACHE_READ,
        "completionTokens": script.OUTPUT,
        "cacheCreationTokens": script.CACHE_WRITE,
    }
    emit("send_ok", usage={bucket: tokens * len(replies) for bucket, tokens in each.items()})


def answer_wrapped(replies: list[dict]) -> None:
    each = {
        "input_tokens": script.INPUT,
        "output_tokens": script.OUTPUT,
        "cache_read_input_tokens": script.CACHE_READ,
        "cache_creation_input_tokens": script.CACHE_WRITE,
    }
    for reply in replies:
        events = events_of(reply)
        # A model call is metered once its text has streamed, before its tools run.
        spoken = 1 if "text" in reply else 0
        for event in events[:spoken]:
            emit("event", event=event)
        emit("usage", usage=each)
        for event in events[spoken:]:
            emit("event", event=event)
    total = {bucket: tokens * len(replies) for bucket, tokens in each.items()}
    emit("result", usage=total, turnUsages=[each] * len(replies))
