import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { NEWEST_RELEASE } from "../../server/src/base/release.ts";
import { REPOSITORY, taskLint, temporaryFolder } from "../support/command.ts";
import { expectAgreement, startServer } from "../support/lsp.ts";
import { config, DENY_BASH, experiment, SYSTEM_PROMPT, startSuite, task } from "./suite.ts";

const A = "tasks/a.yaml";

test("agrees with the command line on the examples", async () => {
  const editor = await startServer(join(REPOSITORY, "examples"));
  const files = ["tasks/rename-settings.yaml", "tasks/summarize-orders.yaml", "experiments/nightly.yaml"];
  const rules = [];
  for (const file of [...files, "task-lint.yaml"]) {
    await editor.open(file);
    rules.push(...(await expectAgreement(editor, file)).map(({ rule }) => rule));
  }
  expect(rules).toEqual(["tool-policy-ignored", "max-turns-unit", "system-prompt-dropped"]);
});

test("follows incremental edits, and says which version it checked", async () => {
  const editor = await startSuite();
  await editor.open(A);
  expect(await editor.rules(A)).toEqual([]);
  const end = { line: 4, character: 0 };
  await editor.notify("textDocument/didChange", {
    textDocument: { uri: editor.uri(A), version: 7 },
    contentChanges: [{ range: { start: end, end }, text: DENY_BASH }],
  });
  expect(await editor.diagnostics(A)).toMatchObject([
    { code: "tool-policy-ignored", source: "task-lint", severity: 1, range: { start: { line: 5, character: 2 } } },
  ]);
  expect(editor.publications(A).at(-1).version).toBe(7);
});

test("links related places, and tags text that does nothing", async () => {
  const editor = await startSuite({ "tasks/b.yaml": task("a") });
  await editor.open(A, task("a", "# task-lint: ignore-file[max-turns-unit] old\n"));
  expect(await editor.diagnostics(A)).toMatchObject([
    { code: "duplicate-task-id", relatedInformation: [{ location: { uri: editor.uri("tasks/b.yaml") } }] },
    { code: "unused-ignore", tags: [1] },
  ]);
});

test("reports the release and the harnesses", async () => {
  const editor = await startSuite();
  await editor.open(A);
  expect(await editor.ask("task-lint/status", A)).toEqual({
    kind: "task",
    release: "0.12.0",
    version: "0.12.0",
    fit: "exact",
    pinnedIn: join(editor.root, ".coder-eval-version"),
    harnesses: ["codex"],
  });
});

describe("unsaved text counts", () => {
  test("of another task, until it is closed", async () => {
    const editor = await startSuite();
    await editor.open(A);
    await editor.open("tasks/new/b.yaml", "");
    await editor.change("tasks/new/b.yaml", task("a"));
    expect(await editor.rules(A)).toEqual(["duplicate-task-id"]);
    await editor.close("tasks/new/b.yaml");
    expect([await editor.rules(A), await editor.rules("tasks/new/b.yaml")]).toEqual([[], []]);
  });

  test("of the experiment", async () => {
    const editor = await startSuite({ "task-lint.yaml": config("as-written"), [A]: task("a", DENY_BASH) });
    await editor.open(A);
    await editor.open("nightly.yaml", experiment("defaults: { agent: { type: claude-code, model: null } }"));
    expect(await editor.rules(A)).toEqual([]);
    await editor.change("nightly.yaml", experiment("defaults: { agent: { type: codex, model: null } }"));
    expect(await editor.rules(A)).toEqual(["tool-policy-ignored"]);
    expect(editor.received.map(({ method }) => method)).toContain("workspace/inlayHint/refresh");
  });

  test("of the config", async () => {
    const editor = await startSuite({ [A]: task("a", DENY_BASH) });
    await editor.open(A);
    await editor.open("task-lint.yaml", config("claude-code"));
    expect(await editor.rules(A)).toEqual([]);
    await editor.close("task-lint.yaml");
    expect(await editor.rules(A)).toEqual(["tool-policy-ignored"]);
  });

  test("of the pin", async () => {
    const editor = await startSuite({ [A]: task("a", "run_limits: { max_turns: 4 }") });
    await editor.open(A);
    await editor.open(".coder-eval-version", "0.9.6");
    expect(await editor.rules(A)).toEqual(["max-turns-ignored"]);
    expect(await editor.rules(".coder-eval-version")).toEqual([]);
  });
});

describe("a finding in an experiment", () => {
  const files = { "task-lint.yaml": config("opencode"), "nightly.yaml": experiment(SYSTEM_PROMPT) };

  test("shows once, whichever of its tasks are open", async () => {
    const editor = await startSuite({ ...files, "tasks/b.yaml": task("b") });
    await editor.open(A);
    await editor.open("tasks/b.yaml");
    expect(await editor.rules("nightly.yaml")).toEqual(["system-prompt-dropped"]);
    await editor.close(A);
    expect(await editor.rules("nightly.yaml")).toEqual(["system-prompt-dropped"]);
  });

  test("shows though the config includes only the tasks", async () => {
    const editor = await startSuite({ ...files, "task-lint.yaml": `include: [tasks]\n${config("opencode")}` });
    await editor.open("nightly.yaml");
    expect(await expectAgreement(editor, "nightly.yaml")).toMatchObject([{ rule: "system-prompt-dropped" }]);
  });

  test("shows before a large suite is checked, and what only its tasks reveal follows", async () => {
    const tasks = Array.from({ length: 40 }, (_, n) => [`tasks/${n}.yaml`, task(`t${n}`)]);
    const editor = await startSuite({
      "task-lint.yaml": config("codex, opencode"),
      ...Object.fromEntries(tasks),
      "nightly.yaml": experiment(`${SYSTEM_PROMPT}  run_limits: { max_turns: 50 }\n`),
      "tasks/z.yaml": task("z", "run_limits: { expected_turns: 45 }\nunknown_thing: 1"),
    });
    await editor.open("nightly.yaml");
    await expectAgreement(editor, "nightly.yaml");
    const [first, last] = editor.publications("nightly.yaml").map(({ diagnostics }) => diagnostics);
    expect(first).toMatchObject([{ code: "system-prompt-dropped" }, { code: "max-turns-unit", severity: 3 }]);
    expect(last).toMatchObject([{ code: "system-prompt-dropped" }, { code: "max-turns-unit", severity: 2 }]);
    expect(await editor.rules("tasks/z.yaml")).toEqual(["unknown-key"]);
  });
});

test("in a tree of many folders, a task's own findings do not wait for the search of the others", async () => {
  const folders = Object.fromEntries(Array.from({ length: 250 }, (_, n) => [`data/${n}/note.txt`, ""]));
  const editor = await startSuite({ ...folders, [A]: task("a", DENY_BASH), "tasks/b.yaml": task("a") });
  await editor.open(A);
  await editor.diagnostics(A);
  await editor.change(A, task("a"));
  await editor.diagnostics(A);
  expect(editor.publications(A).map(({ diagnostics }) => diagnostics.map(({ code }) => code))).toEqual([
    ["tool-policy-ignored"],
    ["duplicate-task-id", "tool-policy-ignored"],
    ["duplicate-task-id"],
  ]);
});

test("leaves out what the baseline knows, as soon as it is written", async () => {
  const editor = await startSuite({ [A]: task("a", DENY_BASH) });
  await editor.open(A);
  expect(await editor.rules(A)).toEqual(["tool-policy-ignored"]);
  taskLint(["--update-baseline"], { cwd: editor.root });
  await editor.changedOnDisk(".");
  expect(await editor.rules(A)).toEqual([]);
});

describe("a broken config", () => {
  test.each([
    ["an unknown rule", "rules:\n  max-turn-unit: off\n", 1, /max-turns-unit/],
    ["a missing experiment", "\nruns:\n  - experiment: gone.yaml\n", 2, /gone\.yaml/],
    ["bad YAML", "runs: [\n", 0, /./],
  ])("with %s shows on its line, and in each open task", async (_, text, line, message) => {
    const editor = await startSuite({ "task-lint.yaml": text, "other.yaml": "name: ci\n" });
    const cause = { severity: 1, message: expect.stringMatching(message), range: { start: { line } } };
    await editor.open(A);
    await editor.open("other.yaml");
    expect(await editor.diagnostics("task-lint.yaml")).toMatchObject([cause]);
    expect(await editor.diagnostics(A)).toMatchObject([
      {
        severity: 1,
        message: expect.stringContaining("not checked"),
        relatedInformation: [{ location: { uri: editor.uri("task-lint.yaml") } }],
      },
    ]);
    expect(await editor.diagnostics("other.yaml")).toEqual([]);

    await editor.open("task-lint.yaml");
    expect(await editor.diagnostics("task-lint.yaml")).toMatchObject([cause]);
    await editor.change("task-lint.yaml", config("codex"));
    expect([await editor.diagnostics("task-lint.yaml"), await editor.diagnostics(A)]).toEqual([[], []]);
  });

  test("shows before there is any task", async () => {
    const editor = await startServer(temporaryFolder());
    await editor.open("task-lint.yaml", config("codex"));
    expect(await editor.diagnostics("task-lint.yaml")).toMatchObject([{ range: { start: { line: 1 } } }]);
  });
});

describe("the pin", () => {
  const PIN = ".coder-eval-version";

  test("that is newer than any we know is not called the release that is checked against", async () => {
    const editor = await startSuite({ [PIN]: "0.99.0" });
    for (const file of [A, PIN, "task-lint.yaml"]) {
      await editor.open(file);
      expect(await editor.ask("task-lint/status", file)).toMatchObject({
        release: NEWEST_RELEASE,
        version: "0.99.0",
        fit: "newer",
      });
    }
  });

  test("that cannot be read is marked once, and each open task says so", async () => {
    const editor = await startSuite(
      { [PIN]: "banana", "tasks/b.yaml": task("b") },
      { initializationOptions: { isExtension: true } },
    );
    const fault = [{ severity: 1, message: expect.stringContaining('holds "banana"') }];
    expect(await editor.diagnostics(PIN)).toMatchObject(fault);
    await editor.open(A);
    await editor.open(PIN);
    expect([await editor.diagnostics(PIN), await editor.diagnostics(A)]).toMatchObject([fault, fault]);
    expect(await editor.diagnostics("tasks/b.yaml")).toEqual([]);
    const problem = { problem: expect.stringContaining("banana") };
    expect(editor.received.at(-1).params.files).toEqual({ [editor.uri(A)]: problem, [editor.uri(PIN)]: problem });
    await editor.change(PIN, "0.12.0");
    expect([await editor.diagnostics(PIN), await editor.diagnostics(A)]).toEqual([[], []]);
  });
});

describe("which files", () => {
  test.each([
    ["compose.yaml", "services: [unclosed\n"],
    ["dag.yaml", "task_id: extract\noperator: bash\n"],
    [".github/workflows/ci.yaml", "env: { CODER_EVAL_VERSION: 0.9.6 }\n"],
    ["empty.yaml", ""],
    ["drafts/a.yaml", "task_id: a\n"],
    ["notes.md", "task_id: a\n"],
    ["git:/tasks/a.yaml?HEAD", "task_id: a\n"],
    ["untitled:Untitled-1", "task_id: a\n"],
  ])("is silent on %s", async (file, text) => {
    const editor = await startSuite({ "task-lint.yaml": "exclude: [drafts]" });
    await editor.open(file, text);
    expect(await editor.diagnostics(file)).toEqual([]);
    expect(await editor.ask("task-lint/status", file)).toBeNull();
  });

  test("says what a new task still needs", async () => {
    const editor = await startSuite();
    await editor.open("tasks/new.yaml", "task_id: new\n");
    const messages = (await editor.diagnostics("tasks/new.yaml")).map(({ message }) => message).join();
    expect(messages).toMatch(/description.*success_criteria/);
  });

  test.each([
    ["", /description.*success_criteria.*task_id/],
    ["descripton: A task.\n", /Did you mean description/],
    ["owned-by: qa\n", /task_id/],
    ["services: {}\n", /^$/],
  ])("checks a new file inside include that holds %j", async (text, expected) => {
    const editor = await startSuite({ "task-lint.yaml": `include: [tasks]\nown-keys: [owned-by]\n${config("codex")}` });
    await editor.open("tasks/new.yaml", text);
    expect((await editor.diagnostics("tasks/new.yaml")).map(({ message }) => message).join()).toMatch(expected);
  });

  test("does not let a task that is too large look clean", async () => {
    const editor = await startSuite();
    await editor.open(A, task("a", "#".repeat(5 * 2 ** 20)));
    expect(await editor.diagnostics(A)).toMatchObject([{ severity: 1, message: expect.stringContaining("4 MiB") }]);
  });

  test("checks each workspace folder, and a file in none, by its own config", async () => {
    const suite = (harness) =>
      temporaryFolder({ "task-lint.yaml": config(harness), "nightly.yaml": experiment(), [A]: task("a", DENY_BASH) });
    const [first, second, lone] = [suite("codex"), suite("claude-code"), suite("codex")];
    const workspaceFolders = [first, second].map((folder) => ({ uri: `file://${folder}`, name: folder }));
    const editor = await startServer(first, { workspaceFolders });
    const rules = [];
    for (const folder of [first, second, lone]) {
      await editor.open(join(folder, A));
      rules.push(await editor.rules(join(folder, A)));
    }
    expect(rules).toEqual([["tool-policy-ignored"], [], ["tool-policy-ignored"]]);
  });

  test("serves a client with no folder and no capabilities", async () => {
    const editor = await startSuite({}, { workspaceFolders: null, capabilities: {} });
    await editor.open(A, task("a", DENY_BASH));
    await editor.open("nightly.yaml");
    expect(await editor.rules(A)).toEqual(["tool-policy-ignored"]);
    expect(editor.received.filter(({ method }) => method !== "textDocument/publishDiagnostics")).toEqual([]);
  });
});
