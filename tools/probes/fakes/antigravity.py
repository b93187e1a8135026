"""The Antigravity SDK's agent, which here is its own conversation as well."""

import asyncio
import itertools
import os
from collections.abc import AsyncIterator
from importlib.metadata import requires

import google.antigravity
from google.antigravity import types

from . import script

TOOLS = {
    "Bash": "run_command",
    "Read": "view_file",
    # A new file is reported as an edit, though only `create_file` allows it.
    "Write": "edit_file",
    "Edit": "edit_file",
    "Glob": "find_file",
    "Grep": "search_directory",
    "WebFetch": "read_url_content",
    "WebSearch": "search_web",
    "Agent": "start_subagent",
    "Task": "start_subagent",
    "AskUserQuestion": "ask_question",
}
WITHOUT_SEARCH = {"Glob": "run_command", "Grep": "run_command"}
# Every release runs with the newest SDK here, so this asks which SDK the release would have had.
OFF_BY_DEFAULT = () if "google-antigravity==0.1.18" not in " ".join(requires("coder-eval")) else ("find_file", "search_directory")
USAGE = types.UsageMetadata(
    prompt_token_count=script.INPUT + script.CACHE_READ,
    cached_content_token_count=script.CACHE_READ,
    candidates_token_count=script.OUTPUT,
)


def install() -> None:
    google.antigravity.Agent = Agent


class Agent:
    is_started = True
    last_response = ""

    def __init__(self, config: google.antigravity.LocalAgentConfig) -> None:
        self.config = config
        self.conversation = self
        self.total_usage = types.UsageMetadata()
        self.indexes = itertools.count()
        self.background: list[types.Step] = []
        # The harness is started now, and inherits this moment's PATH unless the config gives one.
        self.path = (config.env or {}).get("PATH", os.environ["PATH"])

    async def __aenter__(self) -> "Agent":
        return self

    async def __aexit__(self, *_error: object) -> None:
        pass

    async def cancel(self) -> None:
        pass

    async def send(self, _prompt: str) -> None:
        config = self.config
        limits = config.capabilities
        enabled = limits.enabled_tools
        offered = enabled or [tool for tool in TOOLS.values() if tool not in OFF_BY_DEFAULT]
        self.tools = WITHOUT_SEARCH | {work: tool for work, tool in TOOLS.items() if tool in offered}
        self.replies = script.begin_exchange(
            everything=repr(config),
            model=config.model,
            # The SDK adds plain text to its own instructions.
            addedPrompt=config.system_instructions,
            permission=[policy.decision for policy in config.policies if policy.tool == "*"],
            toolPolicy={
                "only": enabled,
                "denied": limits.disabled_tools,
                "subagents": limits.enable_subagents,
                "rules": [(policy.tool, policy.decision) for policy in config.policies],
            },
            skills=script.skills_in(config.skills_paths),
            commands=script.first_on_path(self.path),
        )

    async def receive_steps(self) -> AsyncIterator[types.Step]:
        replies, finished, self.replies, self.background = self.replies, self.background, [], []
        for step in finished:
            yield step
        for reply in replies:
            if reply.get("hangs"):
                await asyncio.sleep(script.FOR_EVER)
            *steps, last = self.steps_of(reply)
            for step in steps:
                yield step
            self.total_usage += USAGE
            yield last.model_copy(update={"usage_metadata": USAGE})

    def steps_of(self, reply: dict) -> list[types.Step]:
        steps = [self.step(type="TEXT_RESPONSE", content=reply["text"])] if "text" in reply else []
        for call, tool in script.native_calls(reply, self.tools):
            done = self.step(type="TOOL_CALL", tool_calls=[types.ToolCall(id=call, name=tool)])
            steps.append(done.model_copy(update={"status": types.StepStatus.ACTIVE}))
            (self.background if reply.get("background") else steps).append(done)
        return steps

    def step(self, **fields: object) -> types.Step:
        return types.Step(step_index=next(self.indexes), source="MODEL", target="TARGET_USER", status="DONE", **fields)
