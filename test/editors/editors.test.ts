import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, REPOSITORY, temporaryFolder } from "../support/command.ts";
import { choose, goToLine, installed, openVsCode, quickFix, runCommand } from "./vscode.ts";

const TASK = "tasks/rename-settings.yaml";
const EXPERIMENT = "experiments/nightly.yaml";
const PATIENCE = { timeout: 60_000 };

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
  const vsix = join(temporaryFolder(), "task-lint.vsix");
  execFileSync(process.execPath, ["client/package.mjs", vsix], { cwd: REPOSITORY });
  const { folder, read, lineOf } = copyOfExamples();
  const page = await openVsCode(vsix, folder);
  const snap = (name) =>
    process.env.TASK_LINT_SCREENSHOTS &&
    page.screenshot({ path: join(process.env.TASK_LINT_SCREENSHOTS, `${name}.png`) });
  const rules = async () =>
    (await page.locator(".markers-panel .marker-code").allTextContents())
      .map((code) => code.replace(/[()]/g, ""))
      .filter(Boolean)
      .sort();
  const status = page.locator(".statusbar-item", { hasText: "coder-eval" });

  await page.getByRole("treeitem", { name: "tasks" }).click();
  await page.getByRole("treeitem", { name: "rename-settings.yaml" }).dblclick();
  await page.locator(".statusbar-item", { hasText: "Restricted Mode" }).waitFor();
  await status.filter({ hasText: "coder-eval 0.12.0: claude-code, codex, opencode" }).waitFor();
  await page.keyboard.press("Control+Shift+M");
  await expect.poll(rules, PATIENCE).toEqual(["max-turns-unit", "system-prompt-dropped", "tool-policy-ignored"]);

  await goToLine(page, lineOf(TASK, "max_turns:"));
  const fix = await quickFix(page, "Raise");
  await snap("vscode");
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

  await runCommand(page, "task-lint: Show Resolved Task");
  await page.locator(".view-line", { hasText: /Resolved.as.by.coder-eval.0\.12\.0/ }).waitFor();
  await snap("resolved");
  await runCommand(page, "task-lint: Show Parity");
  await page
    .locator(".view-line", { hasText: /claude-code.+codex.+opencode/ })
    .first()
    .waitFor();
  await snap("parity");

  await runCommand(page, "task-lint: Restart Server");
  writeFileSync(join(folder, EXPERIMENT), read(EXPERIMENT).replace("system_prompt:", "system_promt:"));
  await expect.poll(rules, PATIENCE).toContain("unknown-key");
  writeFileSync(join(folder, ".coder-eval-version"), "0.12.16\n");
  await status.filter({ hasText: "coder-eval 0.12.16" }).waitFor();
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
