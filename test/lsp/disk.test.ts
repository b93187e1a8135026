import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { describe, expect, test } from "vitest";
import { createMessageConnection } from "vscode-languageserver/node";
import { serve } from "../../server/src/lsp/server.ts";
import { temporaryFolder } from "../support/command.ts";
import { Editor, startServer } from "../support/lsp.ts";
import { memoryDisk } from "../support/memory.ts";
import { config, DENY_BASH, experiment, SYSTEM_PROMPT, startSuite, task } from "./suite.ts";

const A = "tasks/a.yaml";
const PROMPT_FILE = task("a").replace("initial_prompt: Write out.txt.", "initial_prompt_file: prompts/a.md");

describe("nothing is stale", () => {
  test("after a file that a task names is made and removed", async () => {
    const editor = await startSuite({ [A]: PROMPT_FILE });
    await editor.open(A);
    expect(await editor.rules(A)).toEqual(["missing-path"]);
    expect(editor.received[0]).toMatchObject({
      params: { registrations: [{ method: "workspace/didChangeWatchedFiles" }] },
    });
    mkdirSync(join(editor.root, "tasks/prompts"));
    writeFileSync(join(editor.root, "tasks/prompts/a.md"), "Write out.txt.");
    await editor.changedOnDisk("tasks/prompts");
    expect(await editor.rules(A)).toEqual([]);
    rmSync(join(editor.root, "tasks/prompts"), { recursive: true });
    await editor.changedOnDisk("tasks/prompts");
    expect(await editor.rules(A)).toEqual(["missing-path"]);
  });

  test("after the config changes, goes and comes back", async () => {
    const editor = await startSuite({ [A]: task("a", DENY_BASH) });
    const path = join(editor.root, "task-lint.yaml");
    const severities = [];
    await editor.open(A);
    for (const step of [
      () => writeFileSync(path, config("claude-code")),
      () => rmSync(path),
      () => writeFileSync(path, config("codex")),
    ]) {
      await editor.diagnostics(A);
      step();
      await editor.changedOnDisk("task-lint.yaml");
      severities.push((await editor.diagnostics(A)).map(({ severity }) => severity));
    }
    expect(severities).toEqual([[], [3], [1]]);
  });

  test("after an open file is deleted, until it is edited", async () => {
    const editor = await startSuite({ [A]: task("a", DENY_BASH) });
    await editor.open(A);
    expect(await editor.rules(A)).toEqual(["tool-policy-ignored"]);
    rmSync(join(editor.root, A));
    await editor.changedOnDisk(A);
    expect(await editor.rules(A)).toEqual([]);
    await editor.change(A, task("a2", DENY_BASH));
    expect(await editor.rules(A)).toEqual(["tool-policy-ignored"]);
  });

  test("after a folder is renamed under an open file", async () => {
    const editor = await startSuite({ [A]: task("a", DENY_BASH) });
    await editor.open(A);
    await editor.diagnostics(A);
    renameSync(join(editor.root, "tasks"), join(editor.root, "moved"));
    await editor.changedOnDisk("tasks", "moved");
    await editor.open("moved/a.yaml");
    expect([await editor.rules(A), await editor.rules("moved/a.yaml")]).toEqual([[], ["tool-policy-ignored"]]);
  });

  test("after a new file is saved and closed", async () => {
    const editor = await startSuite();
    await editor.open(A);
    await editor.open("tasks/b.yaml", task("a"));
    await editor.save("tasks/b.yaml");
    await editor.close("tasks/b.yaml");
    expect([await editor.rules(A), await editor.rules("tasks/b.yaml")]).toEqual([
      ["duplicate-task-id"],
      ["duplicate-task-id"],
    ]);
  });

  test("after an open task is renamed and the server restarted", async () => {
    const editor = await startSuite({ [A]: task("other"), "tasks/new.yaml": task("b", "owner: qa") });
    await editor.open("tasks/old.yaml", task("b"));
    await editor.open("tasks/new.yaml");
    expect([await editor.rules("tasks/old.yaml"), await editor.rules("tasks/new.yaml")]).toEqual([[], ["unknown-key"]]);
  });

  test("after a restart on a branch without an open task, and a switch to one that has it under a new name", async () => {
    const editor = await startSuite();
    await editor.open("tasks/old.yaml", task("b"));
    await editor.diagnostics(A);
    writeFileSync(join(editor.root, "tasks/new.yaml"), task("b"));
    await editor.changedOnDisk("tasks/new.yaml");
    expect([await editor.rules("tasks/old.yaml"), await editor.rules("tasks/new.yaml")]).toEqual([[], []]);
    await editor.change("tasks/old.yaml", task("b"));
    expect(await editor.rules("tasks/old.yaml")).toEqual(["duplicate-task-id"]);
  });

  test("after one of two tabs on a file is closed", async () => {
    const editor = await startSuite({ [A]: task("a", DENY_BASH) });
    symlinkSync("tasks", join(editor.root, "linked"));
    await editor.open(A);
    await editor.open("linked/a.yaml");
    await editor.change(A, task("a"));
    await editor.close("linked/a.yaml");
    expect(await editor.rules(A)).toEqual([]);
  });

  test.each([
    ["without watchers", { capabilities: {} }],
    ["that promises to watch and does not", {}],
  ])("for a client %s", async (_, params) => {
    const editor = await startSuite({}, params);
    await editor.open(A);
    expect(await editor.rules(A)).toEqual([]);
    writeFileSync(join(editor.root, "tasks/b.yaml"), task("a"));
    await expect.poll(() => editor.rules(A), { timeout: 30_000 }).toEqual(["duplicate-task-id"]);
  });

  test("outside the folders that the client watches", async () => {
    const root = temporaryFolder({ ".coder-eval-version": "0.12.0", [A]: task("a") });
    const editor = await startServer(join(root, "tasks"));
    const release = async () => (await editor.ask("task-lint/status", "a.yaml")).release;
    await editor.open("a.yaml");
    expect(await release()).toBe("0.12.0");
    writeFileSync(join(root, ".coder-eval-version"), "0.9.6");
    await expect.poll(release, { timeout: 30_000 }).toBe("0.9.6");
  });

  test("behind a link", async () => {
    const editor = await startSuite({ [A]: PROMPT_FILE, "shared/a.md": "Write out.txt." });
    symlinkSync("../shared", join(editor.root, "tasks/prompts"));
    await editor.open(A);
    expect(await editor.rules(A)).toEqual([]);
    rmSync(join(editor.root, "shared/a.md"));
    await editor.changedOnDisk("shared/a.md");
    expect(await editor.rules(A)).toEqual(["missing-path"]);
  });

  test("and a task that is opened through a link is no duplicate of itself", async () => {
    const editor = await startSuite();
    symlinkSync("tasks", join(editor.root, "linked"));
    await editor.open("linked/a.yaml");
    expect(await editor.rules("linked/a.yaml")).toEqual([]);
  });
});

describe("files as people save them", () => {
  const text = `"é😀": 1\r\n${task("a").replaceAll("\n", "\r\n")}`;

  test.each([
    ["hides", text, 0],
    ["sends", `\uFEFF${text}`, 1],
  ])("in an editor that %s the BOM", async (_, sent, character) => {
    const file = "tâches à faire/a #1.yaml";
    const editor = await startSuite({ [A]: task("other"), [file]: `\uFEFF${text}` });
    await editor.open(file, sent);
    expect(await editor.diagnostics(file)).toMatchObject([
      { code: "unknown-key", range: { start: { line: 0, character }, end: { line: 0, character: character + 5 } } },
    ]);
  });

  test.each([
    ["hides", "", 0],
    ["sends", "\uFEFF", 1],
  ])("a definition on the first line, in an editor that %s the BOM", async (_, sent, shift) => {
    const defaults = `defaults: { run_limits: { max_turns: 9 } }\n${experiment()}`;
    const editor = await startSuite({ "nightly.yaml": `\uFEFF${defaults}` });
    await editor.open("nightly.yaml", sent + defaults);
    await editor.open(A, `run_limits: { max_turns: 4 }\n${task("a")}`);
    const [{ range }] = await editor.ask("textDocument/definition", A, { position: { line: 0, character: 15 } });
    expect(range.start).toEqual({ line: 0, character: defaults.indexOf("max_turns") + shift });
  });

  test("in a legacy encoding, which the editor decodes and coder-eval cannot", async () => {
    const editor = await startSuite({ [A]: Buffer.from(task("a", "# café"), "latin1") });
    await editor.open(A, task("a", "# café"));
    expect(await editor.diagnostics(A)).toMatchObject([{ message: expect.stringContaining("UTF-8") }]);
    await editor.save(A);
    expect(await editor.diagnostics(A)).toEqual([]);
  });

  test.each(["file:///c%3A/suite", "file:///C:/suite"])("on a Windows drive, as %s", async (root) => {
    const windows = memoryDisk()
      .set("C:/suite/task-lint.yaml", `coder-eval: 0.12.0\n${config("opencode")}`)
      .set("C:/suite/nightly.yaml", experiment(SYSTEM_PROMPT));
    const [up, down] = [new PassThrough(), new PassThrough()];
    serve(up, down, windows);
    const editor = new Editor(createMessageConnection(down, up), "/");
    await editor.initialize({ workspaceFolders: [{ uri: root, name: "suite" }] });
    await editor.open(`${root}/${A}`, task("a", DENY_BASH));
    expect(await editor.rules(`${root}/${A}`)).toEqual(["tool-policy-ignored"]);
    expect(await editor.rules("file:///c%3A/suite/nightly.yaml")).toEqual(["system-prompt-dropped"]);
    await editor.open(`${root}/nightly.yaml`, experiment());
    expect(await editor.rules("file:///c%3A/suite/nightly.yaml")).toEqual([]);
  });
});
