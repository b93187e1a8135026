"""How a model on each harness does a step of a script: the program's own tools for that work, best first.

A step is {"work", ...}, with the name of Claude Code's tool as its work. test/programs/script.ts makes them.
"""

import json

Call = tuple[str, dict | str]

QUESTION = {"question": "Which?", "header": "Choice", "options": [{"label": x, "description": x} for x in "ab"]}
TODO = {"content": "Finish.", "status": "pending"}
SUBTASK = {"description": "A subtask", "prompt": "Say that you are there."}


def call_for(harness: str, step: dict, offered: list[str], sandbox: str, url: str) -> Call | None:
    """None where the program offers no tool for the work, unless the step insists."""
    path = step.get("path", "")
    step = {"command": "", "text": "", "old": "", "skill": "", "plugin": "", **step, "sandbox": sandbox, "url": url}
    calls = HARNESSES[harness]({**step, "path": path if path.startswith("/") else f"{sandbox}/{path}"})
    candidates = calls.get(step["work"], [])
    if "exec" in offered and candidates:
        # Codex has most of its models call the same tools from JavaScript.
        name, arguments = candidates[0]
        return "exec", f"text(await tools.{name}({json.dumps(arguments)}));"
    fallback = candidates[0] if candidates and step.get("insists") else None
    # Codex names the tools of a namespace only when it is asked to search for them.
    return next((call for call in candidates if call[0] in offered or "." in call[0]), fallback)


def claude_code(step: dict) -> dict[str, list[Call]]:
    file, agent = {"file_path": step["path"]}, {**SUBTASK, "subagent_type": "general-purpose", "run_in_background": False}
    return {
        "Bash": [("Bash", {"command": step["command"]})],
        "Read": [("Read", file)],
        "Write": [("Write", {**file, "content": step["text"]})],
        "Edit": [("Edit", {**file, "old_string": step["old"], "new_string": step["text"]})],
        "Glob": [("Glob", {"pattern": "*.txt"})],
        "Grep": [("Grep", {"pattern": "seed"})],
        "Skill": [("Skill", {"skill": f"{step['plugin']}:{step['skill']}"})],
        "WebFetch": [("WebFetch", {"url": step["url"], "prompt": "Read it."})],
        "WebSearch": [("WebSearch", {"query": "seed"})],
        "Agent": [("Agent", agent), ("Task", agent)],
        "AskUserQuestion": [("AskUserQuestion", {"questions": [{**QUESTION, "multiSelect": False}]})],
        "TodoWrite": [
            ("TodoWrite", {"todos": [{**TODO, "activeForm": "Finishing."}]}),
            ("TaskCreate", {"subject": "Finish.", "description": "Finish."}),
        ],
    }


def codex(step: dict) -> dict[str, list[Call]]:
    def shell(command: str) -> list[Call]:
        return [("exec_command", {"cmd": command, "yield_time_ms": 30000})]

    return {
        **{work: shell(command) for work, command in in_a_shell(step).items()},
        "Bash": shell(step["command"]),
        "Write": [("apply_patch", patch(step))],
        "Edit": [("apply_patch", patch(step))],
        "WebSearch": [("web_search", {"query": "seed"})],
        "Agent": [("multi_agent_v1.spawn_agent", {"message": SUBTASK["prompt"]})],
    }


def opencode(step: dict) -> dict[str, list[Call]]:
    file, patching = {"filePath": step["path"]}, ("apply_patch", {"patchText": patch(step)})
    return {
        "Bash": [("bash", {"command": step["command"], "description": "A step"})],
        "Read": [("read", file)],
        "Write": [("write", {**file, "content": step["text"]}), patching],
        "Edit": [("edit", {**file, "oldString": step["old"], "newString": step["text"]}), patching],
        "Glob": [("glob", {"pattern": "*.txt"})],
        "Grep": [("grep", {"pattern": "seed"})],
        "Skill": [("skill", {"name": step["skill"]})],
        "WebFetch": [("webfetch", {"url": step["url"], "format": "text"})],
        "Agent": [("task", {**SUBTASK, "subagent_type": "general"})],
        "TodoWrite": [("todowrite", {"todos": [{**TODO, "priority": "low"}]})],
    }


def pi(step: dict) -> dict[str, list[Call]]:
    file = {"path": step["path"]}
    return {
        **{work: [("bash", {"command": command})] for work, command in in_a_shell(step).items()},
        "Bash": [("bash", {"command": step["command"]})],
        "Read": [("read", file)],
        "Write": [("write", {**file, "content": step["text"]})],
        "Edit": [("edit", {**file, "edits": [{"oldText": step["old"], "newText": step["text"]}]})],
        "Skill": [("read", file)],
    }


def antigravity(step: dict) -> dict[str, list[Call]]:
    def call(name: str, **arguments: object) -> Call:
        return name, {**arguments, "toolSummary": "A step", "toolAction": "Working"}

    def shell(command: str) -> Call:
        return call("run_command", CommandLine=command, Cwd=step["sandbox"], WaitMsBeforeAsync=10000)

    file, view = {"TargetFile": step["path"], "Description": "A step"}, call("view_file", AbsolutePath=step["path"])
    edit = {"TargetContent": step["old"], "ReplacementContent": step["text"], "StartLine": 1, "EndLine": 1}
    subagent = {"TypeName": "self", "Role": SUBTASK["description"], "Prompt": SUBTASK["prompt"]}
    searches = in_a_shell(step)
    return {
        "Bash": [shell(step["command"])],
        "Read": [view],
        "Write": [call("write_to_file", **file, CodeContent=step["text"], Overwrite=True)],
        "Edit": [call("replace_file_content", **file, **edit, AllowMultiple=False, Instruction="Edit it.")],
        "Glob": [call("find_by_name", SearchDirectory=step["sandbox"], Pattern="*.txt"), shell(searches["Glob"])],
        "Grep": [call("grep_search", SearchPath=step["sandbox"], Query="seed"), shell(searches["Grep"])],
        "Skill": [view],
        "WebFetch": [call("read_url_content", Url=step["url"])],
        "WebSearch": [call("search_web", query="seed")],
        "Agent": [call("invoke_subagent", Subagents=[subagent])],
    }


def in_a_shell(step: dict) -> dict[str, str]:
    read = f"cat {step['path']}"
    return {"Read": read, "Skill": read, "Glob": "ls *.txt", "Grep": "grep -r seed ."}


def patch(step: dict) -> str:
    added = "".join(f"+{line}\n" for line in step["text"].splitlines())
    update = f"*** Update File: {step['path']}\n@@\n-{step['old']}\n"
    head = update if step["old"] else f"*** Add File: {step['path']}\n"
    return f"*** Begin Patch\n{head}{added}*** End Patch\n"


HARNESSES = {"claude-code": claude_code, "codex": codex, "opencode": opencode, "pi": pi, "antigravity": antigravity}
