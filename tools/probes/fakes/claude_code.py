"""The Claude Agent SDK's `query`, which also plays the simulated user."""

import asyncio
import dataclasses
import json
from collections.abc import AsyncIterator
from pathlib import Path

import claude_agent_sdk as sdk
from claude_agent_sdk._internal.transport.subprocess_cli import SubprocessCLITransport
from coder_eval.agents import claude_code_agent

from . import script

TOOLS = {
    **{name: name for name in "Bash Read Write Edit Glob Grep Skill WebFetch WebSearch Agent".split()},
    "Task": "Agent",
    "TodoWrite": "TaskCreate",
}
USAGE = {
    "input_tokens": script.INPUT,
    "output_tokens": script.OUTPUT,
    "cache_read_input_tokens": script.CACHE_READ,
    "cache_creation_input_tokens": script.CACHE_WRITE,
}
calls_by_session: dict[str, int] = {}


def install() -> None:
    claude_code_agent.query = query


async def query(*, prompt: str, options: sdk.ClaudeAgentOptions, transport: object = None) -> AsyncIterator[object]:
    cli = SubprocessCLITransport(prompt=prompt, options=dataclasses.replace(options, cli_path="claude"))
    argv = [part for word in cli._build_command() for part in (word.split("=", 1) if word.startswith("--") else [word])]
    if Path(options.cwd).name.startswith("sim-"):
        script.note("simulator", model=options.model or options.env.get("ANTHROPIC_MODEL"))
        replies = [{"id": "user", "text": "Go on.", "calls": []}]
    else:
        replies = begin_exchange(argv, options.env)
    # The CLI enforces --max-turns itself. A script can have it fail to, as it does at times.
    cap = script.value_of("--max-turns", argv)
    played = replies if cap is None or replies[0].get("overruns") else replies[: int(cap)]
    for reply in played:
        if reply.get("hangs"):
            await asyncio.sleep(script.FOR_EVER)
        blocks = [sdk.TextBlock(reply["text"])] if "text" in reply else []
        blocks += [sdk.ToolUseBlock(call, tool, {"command": "true"}) for call, tool in script.native_calls(reply, TOOLS)]
        for block in blocks:
            yield sdk.AssistantMessage([block], options.model or "default", usage=USAGE, message_id=reply["id"])
        for call, _ in reply["calls"]:
            yield sdk.UserMessage([sdk.ToolResultBlock(call, "ok", False)])
    yield result_of(played, is_cut=len(played) < len(replies), resumed=options.resume)


def begin_exchange(argv: list[str], env: dict[str, str]) -> list[dict]:
    def names(flag: str) -> list[str]:
        return [name for value in script.values_of(flag, argv) for name in value.split(",")]

    plugins = [Path(folder) for folder in script.values_of("--plugin-dir", argv)]
    return script.begin_exchange(
        everything=[argv, env],
        model=script.value_of("--model", argv),
        addedPrompt=script.value_of("--append-system-prompt", argv),
        wholePrompt=script.value_of("--system-prompt", argv),
        permission=script.value_of("--permission-mode", argv),
        preApproved=names("--allowedTools"),
        toolPolicy={"only": names("--tools"), "denied": names("--disallowedTools")},
        skills=[skill for plugin in plugins for skill in skills_of(plugin)],
        wholePlugins=bool(plugins),
        commands=script.first_on_path(env["PATH"]),
    )


def skills_of(plugin: Path) -> list[str]:
    manifest = plugin / ".claude-plugin/plugin.json"
    declared = (json.loads(manifest.read_text()) if manifest.exists() else {}).get("skills", "skills")
    return script.skills_in([str(plugin / name) for name in {"skills", declared}]) or script.skills_in([str(plugin)], (0,))


def result_of(played: list[dict], is_cut: bool, resumed: str | None) -> sdk.ResultMessage:
    # The CLI's totals run on through a resumed session.
    session = resumed or f"session-{len(calls_by_session)}"
    calls = calls_by_session[session] = calls_by_session.get(session, 0) + len(played)
    totals = {
        "inputTokens": script.INPUT * calls,
        "outputTokens": script.OUTPUT * calls,
        "cacheReadInputTokens": script.CACHE_READ * calls,
        "cacheCreationInputTokens": script.CACHE_WRITE * calls,
        "costUSD": script.USD * calls,
    }
    return sdk.ResultMessage(
        subtype="error_max_turns" if is_cut else "success",
        duration_ms=1,
        duration_api_ms=1,
        is_error=is_cut,
        # The CLI counts the prompt and each tool's result, and so not the model calls that its cap counts.
        num_turns=1 + sum(len(reply["calls"]) for reply in played),
        session_id=session,
        total_cost_usd=totals["costUSD"],
        usage={bucket: tokens * len(played) for bucket, tokens in USAGE.items()},
        model_usage={"model": totals},
        result=played[-1].get("text"),
    )
