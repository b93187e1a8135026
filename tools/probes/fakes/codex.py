"""The Codex SDK's client, which here is its own thread and turn as well."""

import os
import subprocess
import time
from collections.abc import Iterator
from types import SimpleNamespace as Fields

import openai_codex
from openai_codex.generated.v2_all import Config, Turn, TurnCompletedNotification

from . import script

TOOLS = {
    "Bash": "commandExecution",
    "Read": "commandExecution",
    "Glob": "commandExecution",
    "Grep": "commandExecution",
    "Write": "fileChange",
    "Edit": "fileChange",
    "WebSearch": "webSearch",
    "Agent": "collabAgentToolCall",
    "Task": "collabAgentToolCall",
}


def install() -> None:
    openai_codex.Codex = Codex


class Codex:
    def __init__(self, config: openai_codex.CodexConfig | None = None) -> None:
        self.env = {**os.environ, **(config.env if config else {})}
        self.calls = 0
        self.is_closed = False

    def thread_start(self, *, config: dict | None = None, **options: object) -> "Codex":
        # Codex passes over a key that its config does not have.
        known = {key: value for key, value in (config or {}).items() if key in Config.model_fields}
        self.options = {**options, "config": known}
        return self

    def turn(self, _prompt: str) -> "Codex":
        return self

    def stream(self) -> Iterator[Fields]:
        options = self.options
        replies = script.begin_exchange(
            everything=options,
            model=options.get("model"),
            addedPrompt=options.get("developer_instructions"),
            wholePrompt=options.get("base_instructions"),
            permission=options["sandbox"],
            skills=script.skills_in([f"{options['cwd']}/.agents/skills"]),
            commands=script.first_on_path(self.env["PATH"]),
            loginShellCommands=script.first_on_path(self.login_path()),
        )
        for reply in replies:
            while reply.get("hangs") and not self.is_closed:
                time.sleep(0.1)
            items = [Fields(type="agentMessage", id=reply["id"], text=reply["text"])] if "text" in reply else []
            for call, tool in script.native_calls(reply, TOOLS):
                items.append(Fields(type=tool, id=call, command="true", exit_code=0, status="completed"))
            for item in items:
                for method in ("item/started", "item/completed"):
                    yield Fields(method=method, payload=Fields(item=Fields(root=item)))
            self.calls += 1
            usage = Fields(last=tokens_of(1), total=tokens_of(self.calls))
            yield Fields(method="thread/tokenUsage/updated", payload=Fields(token_usage=usage))
        turn = Turn(id="turn", items=[], status="completed")
        yield Fields(method="turn/completed", payload=TurnCompletedNotification(thread_id="thread", turn=turn))

    def login_path(self) -> str:
        """Codex runs commands in a login shell, whose system profile resets PATH before the home folder's is read."""
        profile = os.path.join(self.env["HOME"], ".profile")
        if not os.path.exists(profile):
            return os.environ["PATH"]
        command = ["/bin/sh", "-c", '. "$0"; echo "$PATH"', profile]
        return subprocess.check_output(command, env={**self.env, "PATH": os.environ["PATH"]}, text=True).strip()

    def close(self) -> None:
        self.is_closed = True

    def interrupt(self) -> None:
        pass


def tokens_of(calls: int) -> Fields:
    return Fields(
        input_tokens=(script.INPUT + script.CACHE_READ) * calls,
        cached_input_tokens=script.CACHE_READ * calls,
        cache_write_input_tokens=script.CACHE_WRITE * calls,
        output_tokens=script.OUTPUT * calls,
    )
