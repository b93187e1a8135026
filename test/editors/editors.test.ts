import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { NEWEST_RELEASE } from "../../server/src/base/release.ts";
import { CLI, REPOSITORY, temporaryFolder } from "../support/command.ts";
import { commitAll, git, temporaryRepository } from "../support/git.ts";
import {
  choose,
  expectCursor,
  follow,
  goToLine,
  installed,
  openFile,
  openVsCode,
  PATIENCE,
  pick,
  quickFix,
  replaceText,
  runCommand,
  shownRules,
  snap,
  statusItem,
} from "./vscode.ts";

const TASK = "tasks/rename-settings.yaml";

function copyOfExamples() {
  const folder = join(temporaryFolder(), "examples");
  cpSync(join(REPOSITORY, "examples"), folder, { recursive: true });
  const read = (file) => readFileSync(join(folder, file), "utf8");
  const lineOf = (file, text) =>
    read(file)
      .split("\n")
      .findIndex((line) => line.includes(text)) + 1;
  return { folder, read, lineOf };
}

test("VS Code, in an untrusted folder, shows the findings of the examples and mends them", async () => {
  const { folder, read, lineOf } = copyOfExamples();
  const page = await openVsCode(folder);
  const rules = () => shownRules(page);
  const status = statusItem(page);

  await page.getByRole("treeitem", { name: "tasks" }).click();
  await page.getByRole("treeitem", { name: "rename-settings.yaml" }).dblclick();
  await page.locator(".statusbar-item", { hasText: "Restricted Mode" }).waitFor();
  await status.filter({ hasText: "coder-eval 0.12.0: claude-code, codex, opencode" }).waitFor();
  await page.keyboard.press("Control+Shift+M");
  await expect.poll(rules, PATIENCE).toEqual(["max-turns-unit", "system-prompt-dropped", "tool-policy-ignored"]);

  await goToLine(page, lineOf(TASK, "max_turns:"));
  const fix = await quickFix(page, "Raise");
  await snap(page, "vscode");
  await choose(page, fix);
  await page.locator(".tab.dirty").waitFor();
  await page.keyboard.press("Control+S");
  await expect.poll(() => read(TASK), PATIENCE).not.toContain("max_turns: 4\n");

  await goToLine(page, lineOf(TASK, "disallowed_tools:"));
  await choose(page, await quickFix(page, "Ignore tool-policy-ignored"));
  await page.locator(".view-line", { hasText: "TODO" }).waitFor();
  await page.keyboard.insertText("a judge checks it");
  await page.keyboard.press("Control+S");
  await expect
    .poll(() => read(TASK), PATIENCE)
    .toContain("\n  # task-lint: ignore[tool-policy-ignored] a judge checks it\n  disallowed_tools:");

  await page.locator(".markers-panel a", { hasText: "system-prompt-dropped" }).last().click();
  await page
    .frameLocator("iframe.webview")
    .frameLocator("#active-frame")
    .getByRole("heading", { name: "system-prompt-dropped" })
    .waitFor();
  await snap(page, "rule-page");
});

test("Neovim shows a finding and mends it", () => {
  const { folder, read, lineOf } = copyOfExamples();
  const home = temporaryFolder();
  const script = [
    join(import.meta.dirname, "neovim.lua"),
    TASK,
    String(lineOf(TASK, "disallowed_tools:")),
    "command_not_executed",
  ];
  const output = execFileSync(installed("bin/nvim"), ["--clean", "--headless", "-n", "-l", ...script], {
    cwd: folder,
    env: { ...process.env, TASK_LINT: CLI, XDG_STATE_HOME: home, XDG_CACHE_HOME: home },
    encoding: "utf8",
  });
  expect(output).toBe("tool-policy-ignored max-turns-unit\nmax-turns-unit\n");
  expect(read(TASK)).toContain("type: command_not_executed");
});

const task = (id, more = "") => `task_id: ${id}
description: A task.
run_limits:
  task_timeout: 600
initial_prompt: Write out.txt.
success_criteria: [{ type: file_exists, description: It is there., path: out.txt }]
${more}`;

const experiment = (id, turns, seconds) => `experiment_id: ${id}
variants: [{ variant_id: base }]
defaults:
  run_limits:
    turn_timeout: ${seconds}
    max_turns: ${turns}
`;

const SUITE = {
  ".coder-eval-version": "0.10.2\n",
  "task-lint.yaml": `include: [tasks, experiments]
runs:
  - { name: nightly, experiment: experiments/long.yaml, harnesses: [claude-code] }
  - { name: smoke, experiment: experiments/short.yaml, harnesses: [claude-code] }
`,
  "experiments/long.yaml": experiment("long", 200, 111),
  "experiments/short.yaml": experiment("short", 40, 111),
  "tasks/first.yaml": task("first"),
  "tasks/compose.yaml": task("compose", "owner: qa\n"),
  "tasks/solved.yaml": task("solved", "reference: { code: print(1) }\n"),
};

test("VS Code shows the whole suite, and nothing stale", async () => {
  const folder = temporaryRepository(SUITE);
  const write = (file, text) => writeFileSync(join(folder, file), text);
  git(folder, "switch", "--create", "slower");
  write("experiments/long.yaml", experiment("long", 200, 222));
  commitAll(folder);
  git(folder, "switch", "-");
  const page = await openVsCode(folder);
  const expectRules = (...rules) => expect.poll(() => shownRules(page), PATIENCE).toEqual(rules);
  const status = (text) => statusItem(page).filter({ hasText: text }).waitFor();
  const shown = (text) => page.locator(".view-line", { hasText: text }).first();

  // The findings of closed files are shown, and follow an unsaved pin.
  await page.getByRole("treeitem", { name: "tasks" }).waitFor();
  await page.keyboard.press("Control+Shift+M");
  await expectRules("unknown-key");
  await openFile(page, ".coder-eval-version");
  await status("coder-eval 0.10.2");
  await replaceText(page, "0.12.16");
  await expectRules("removed-key", "unknown-key");
  await snap(page, "suite");
  await replaceText(page, "0.99.0");
  await status(`coder-eval ${NEWEST_RELEASE} (pinned: 0.99.0)`);
  await snap(page, "newer-pin");
  await replaceText(page, "banana");
  await status("not checked");
  await snap(page, "bad-pin");
  await runCommand(page, "File: Revert File");
  await expectRules("unknown-key");

  // A task is checked whatever language VS Code gives it, and has its views.
  await openFile(page, "compose.yaml");
  await status("coder-eval 0.10.2: claude-code");
  await runCommand(page, "task-lint: Preview Upgrade");
  await pick(page, "0.12.16");
  await shown(/error\[removed-key\]/).waitFor();
  await snap(page, "upgrade");
  await runCommand(page, "View: Close All Editors");

  // A block's key opens the list of the keys inside it.
  await openFile(page, "first.yaml");
  await goToLine(page, 7);
  await page.keyboard.insertText("sandb");
  await page.keyboard.press("Control+Space");
  const suggestion = (text) => page.locator(".suggest-widget.visible .monaco-list-row", { hasText: text }).first();
  await suggestion(/^sandbox/).click();
  await suggestion("template_sources").waitFor();
  await page.keyboard.press("Escape");
  await runCommand(page, "File: Revert File");

  // A hint and a hover name each run, and lead to its line.
  await openFile(page, "first.yaml");
  const hint = shown(/max_turns.200.\(nightly\).or.40.\(smoke\)/);
  await follow(page, hint.getByText("smoke", { exact: true }), "short.yaml", 6);
  await openFile(page, "first.yaml");
  await goToLine(page, 3);
  await runCommand(page, "Show or Focus Hover");
  const link = page.locator(".monaco-hover a", { hasText: "experiments/long.yaml:6" });
  await link.waitFor();
  await snap(page, "hover");
  await link.click();
  await expectCursor(page, "long.yaml", 6);
  await runCommand(page, "View: Close All Editors");

  // The views follow a switch of branch that alters no finding, whether they are in sight or not.
  await openFile(page, "first.yaml");
  await runCommand(page, "task-lint: Show Resolved Task");
  await shown(/turn_timeout:.111/).waitFor();
  await runCommand(page, "task-lint: Show Parity");
  await shown(/turn_timeout.+111.s/).waitFor();
  git(folder, "switch", "slower");
  await shown(/turn_timeout.+222.s/).waitFor();
  await snap(page, "parity");
  await runCommand(page, "task-lint: Show Resolved Task");
  await shown(/turn_timeout:.222/).waitFor();
  await snap(page, "resolved");
  await follow(page, shown(/turn_timeout:.222/).getByText(/experiment,.line.5/), "long.yaml", 5);
  await runCommand(page, "View: Close All Editors");

  // A task that is renamed while it is open is no duplicate of itself, also after a restart.
  await openFile(page, "first.yaml");
  renameSync(join(folder, "tasks/first.yaml"), join(folder, "tasks/second.yaml"));
  await page.locator(".tab .monaco-icon-label.strikethrough", { hasText: "first.yaml" }).first().waitFor();
  await runCommand(page, "task-lint: Restart Server");
  // This finding is the sign that the new server has checked the suite.
  write("tasks/third.yaml", task("third", "tags: 5\n"));
  await expectRules("invalid-value", "unknown-key");
  await page.getByRole("treeitem", { name: "second.yaml" }).first().dblclick();
  await shown(/inherits/).waitFor();
  await expectRules("invalid-value", "unknown-key");
  await snap(page, "renamed");
});
