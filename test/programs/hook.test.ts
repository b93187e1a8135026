// The hook of docs/agents.md. It needs Python, so even the tests that feed it by hand are here.
import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { temporaryFolder } from "../support/command.ts";
import { exampleFiles } from "../support/example.ts";
import { hookFiles } from "../support/hook.ts";
import { runTask } from "./driver.ts";
import { DONE, edit, oneByOne, starting, write } from "./script.ts";

const task = (text) => exampleFiles(text)["task.yaml"];
const MISSPELT = task("run_limits: { max_turn: 5 }");

test.each([
  ["tâche 1.yaml", MISSPELT, 2, /^tâche 1\.yaml:1:15: error\[unknown-key\]/],
  ["a.yaml", task("notes: Flaky."), 2, /warning\[unknown-key\]/],
  ["a.yaml", task(""), 0, /^(?!.*\[)/s],
  ["compose.yml", "services: {}", 0, /^(?!.*\[)/s],
  ["notes.md", "task_id: [", 0, /^$/],
])("after a write of %s the hook answers (%#)", (name, content, status, message) => {
  const files = hookFiles();
  const cwd = temporaryFolder({ ...files, [name]: content });
  chmodSync(`${cwd}/bin/task-lint`, 0o755);
  const input = {
    cwd,
    hook_event_name: "PostToolUse",
    tool_name: "Write",
    tool_input: { file_path: `${cwd}/${name}`, content },
  };
  const { command } = JSON.parse(files[".claude/settings.json"]).hooks.PostToolUse[0].hooks[0];
  const env = { ...process.env, CLAUDE_PROJECT_DIR: cwd, PATH: `${cwd}/bin:${process.env.PATH}` };
  expect(spawnSync(command, { shell: true, cwd, env, input: JSON.stringify(input), encoding: "utf8" })).toMatchObject({
    status,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});

test("the real Claude Code hands a finding to the model after a write, and nothing after the edit that mends it", async () => {
  const { requests } = await runTask("0.12.16", "claude-code", {
    task: { sandbox: { ...starting(hookFiles()), mock_path_dirs: ["bin"] } },
    replies: [...oneByOne(write("a.yaml", MISSPELT), edit("a.yaml", "max_turn:", "max_turns:")), DONE],
  });
  expect(requests.map(({ text }) => text.split("error[unknown-key]").length - 1)).toEqual([0, 1, 1]);
});
