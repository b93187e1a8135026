import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { expectAgreement } from "../support/lsp.ts";
import { task } from "../support/tasks.ts";
import { EXAMPLE_TASK, folderWithExamples } from "../support/working-command.ts";
import { startServerOnWindows, taskLintOnWindows, windowsPath } from "./wine.ts";

const suite = () =>
  temporaryFolder({
    "task-lint.yaml": "include: [tasks]\n",
    "tasks/a.yaml": task("a", "tags: [Bad]"),
    "tasks/sub folder/é.yaml": task("b", "tags: [Bad]"),
    "tasks/c.yml": task("c", "tags: [Bad]"),
  });

function findingsOf(paths, cwd) {
  const { status, stdout, stderr } = taskLintOnWindows(["--format", "json", ...paths], { cwd });
  expect({ status, stderr }).toEqual({ status: 1, stderr: "" });
  return JSON.parse(stdout).findings.map(({ file, rule }) => `${file} ${rule}`);
}

test("the examples give what they give elsewhere, also from the cache", () => {
  const expected = taskLint(["examples"], { cwd: folderWithExamples() });
  expect(expected.status).toBe(1);
  const cwd = folderWithExamples();
  for (const path of ["examples", "examples", ".\\examples\\", windowsPath(join(cwd, "examples"))])
    expect(taskLintOnWindows([path], { cwd }), path).toEqual(expected);
});

// No Windows shell expands a glob.
test.each(["tasks/**/*.yaml", "tasks\\**\\*.yaml", "Tasks\\**\\*.yaml"])("the glob %s finds its files", (glob) => {
  expect(findingsOf([glob], suite())).toEqual(["tasks/a.yaml invalid-value", "tasks/sub folder/é.yaml invalid-value"]);
});

test("a path in the wrong case is the file on the disk, and no duplicate of it", () => {
  const cwd = suite();
  for (const paths of [
    ["Tasks\\a.yaml"],
    ["TASKS\\A.YAML", "tasks/a.yaml"],
    [windowsPath(join(cwd, "tasks/a.yaml")).toLowerCase()],
  ])
    expect(findingsOf(paths, cwd), paths.join(" ")).toEqual(["tasks/a.yaml invalid-value"]);
});

test("a fix keeps the line ends of a CRLF file, and leaves no other file", () => {
  const args = [EXAMPLE_TASK, "--fix", "--unsafe-fixes"];
  const read = (folder) => readFileSync(join(folder, EXAMPLE_TASK), "utf8");
  const withCrlf = (text) => text.replaceAll("\n", "\r\n");
  const [here, windows] = [folderWithExamples(), folderWithExamples()];
  writeFileSync(join(windows, EXAMPLE_TASK), withCrlf(read(windows)));

  expect(taskLintOnWindows(args, { cwd: windows })).toEqual(taskLint(args, { cwd: here }));
  expect(read(windows)).toContain("type: command_not_executed\r\n");
  expect(read(windows)).toBe(withCrlf(read(here)));
  expect(readdirSync(windows, { recursive: true }).sort()).toEqual(readdirSync(here, { recursive: true }).sort());
});

test("the server shows findings, offers a fix, and follows an edit and the disk", async () => {
  const root = folderWithExamples();
  const editor = await startServerOnWindows(root);
  await editor.open(EXAMPLE_TASK);
  await expectAgreement(editor, EXAMPLE_TASK);
  const diagnostics = await editor.diagnostics(EXAMPLE_TASK);
  const { range } = diagnostics.find(({ code }) => code === "tool-policy-ignored");
  const actions = await editor.ask("textDocument/codeAction", EXAMPLE_TASK, { range, context: { diagnostics } });
  const guard = actions.find(({ title }) => title.includes("command_not_executed"));
  const { edit } = guard.edit ? guard : await editor.request("codeAction/resolve", guard);
  expect(edit.documentChanges.map(({ textDocument }) => textDocument.uri)).toEqual([editor.uri(EXAMPLE_TASK)]);

  await editor.change(EXAMPLE_TASK, task("a", "dataset: { paths: [rows.jsonl] }"));
  expect(await editor.rules(EXAMPLE_TASK)).toContain("missing-path");
  writeFileSync(join(root, "examples/tasks/rows.jsonl"), '{"id": "one"}\n');
  await editor.changedOnDisk("examples/tasks/rows.jsonl");
  expect(await editor.rules(EXAMPLE_TASK)).not.toContain("missing-path");
});
