import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { startServer } from "../support/lsp.ts";
import { config, DENY_BASH, experiment, startSuite, task } from "./suite.ts";

const A = "tasks/a.yaml";

test.each(["resolve", "parity"])("%s shows for unsaved text what the command prints once it is saved", async (view) => {
  const editor = await startSuite({ "task-lint.yaml": config("claude-code, codex") });
  await editor.open(A, task("a", DENY_BASH));
  const text = await editor.ask(`task-lint/${view}`, A);
  await editor.save(A);
  expect(text).toContain("disallowed_tools");
  expect(text).toBe(taskLint([view, A], { cwd: editor.root }).stdout);
});

test.each(["resolve", "parity"])("%s says why a file has no such view", async (view) => {
  const editor = await startSuite({ "other.yaml": "name: ci\n" });
  for (const file of ["other.yaml", "task-lint.yaml"])
    await expect(editor.ask(`task-lint/${view}`, file)).rejects.toThrow(`${file} is not a task or an experiment.`);
  await expect(editor.ask(`task-lint/${view}`, "untitled:Untitled-1")).rejects.toThrow("Save this as a file");
});

test("an experiment is resolved for a task that sets nothing, with links to its lines", async () => {
  const editor = await startSuite({ "nightly.yaml": experiment("defaults:\n  run_limits: { turn_timeout: 77 }") });
  const { text, links } = await editor.ask("task-lint/resolve", "nightly.yaml", { withLinks: true });
  expect(text).toMatch(/^# What nightly\.yaml gives a task that sets nothing.*turn_timeout: 77 /s);
  expect(text).not.toMatch(/task_id|initial_prompt|Refused/);
  const link = links.find(({ start, end }) => text.slice(start, end) === "experiment, line 4");
  expect(link).toMatchObject({ uri: editor.uri("nightly.yaml"), line: 4 });
});

test("the extension is told of a change that alters no diagnostic", async () => {
  const editor = await startSuite({}, { initializationOptions: { isExtension: true } });
  await editor.open(A);
  await editor.diagnostics(A);
  editor.received.length = 0;
  writeFileSync(join(editor.root, "nightly.yaml"), experiment("defaults: { run_limits: { turn_timeout: 77 } }"));
  await editor.changedOnDisk("nightly.yaml");
  expect(await editor.ask("task-lint/parity", A)).toContain("77 s");
  await editor.diagnostics(A);
  expect(editor.received.map(({ method }) => method)).toContain("task-lint/state");
});

test("the preview of an upgrade is the command's report, and follows the saved files", async () => {
  const editor = await startSuite({ ".coder-eval-version": "0.10.2", [A]: task("a", "reference: { code: x }") });
  const preview = (topic = "0.12.16") => editor.ask("task-lint/upgrade", A, { topic, withLinks: true });
  await editor.open(A);
  await editor.diagnostics(A);
  const { text, links } = await preview();
  expect(text).toContain(taskLint(["upgrade", "0.12.16"], { cwd: editor.root }).stdout);
  expect(links[0]).toMatchObject({ uri: editor.uri(A), line: 5 });
  expect(text.slice(links[0].start, links[0].end)).toMatch(/^tasks\/a\.yaml:5:\d+$/);
  await editor.change(A, task("a"));
  await editor.save(A);
  expect((await preview()).text).toContain("0 breaks");
  await expect(preview("--fix")).rejects.toThrow("is no version");
});

test("the preview of an upgrade takes in a new file that the editor does not report", async () => {
  const editor = await startSuite({ ".coder-eval-version": "0.10.2" });
  const preview = () => editor.ask("task-lint/upgrade", A, { topic: "0.12.16" });
  await editor.diagnostics(A);
  expect(await preview()).not.toContain("tasks/b.yaml");
  writeFileSync(join(editor.root, "tasks/b.yaml"), task("b", "reference: { code: x }\nowner: qa"));
  await expect.poll(() => editor.rules("tasks/b.yaml"), { timeout: 30_000 }).toContain("unknown-key");
  expect(await preview()).toContain("tasks/b.yaml");
});

test("the preview of an upgrade for a file of no suite is of that file", async () => {
  const old = (id) => task(id, "reference: { code: x }");
  const root = temporaryFolder({ ".coder-eval-version": "0.10.2", "a.yaml": old("a"), "b.yaml": old("b") });
  const editor = await startServer(root, { workspaceFolders: null });
  const text = await editor.ask("task-lint/upgrade", "a.yaml", { topic: "0.12.16" });
  expect([text.includes("a.yaml:5"), text.includes("b.yaml")]).toEqual([true, false]);
});

test("a rule's page is what explain prints", async () => {
  const editor = await startSuite();
  expect(await editor.ask("task-lint/explain", A, { topic: "unknown-key" })).toBe(
    taskLint(["explain", "unknown-key"]).stdout,
  );
});
