import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { taskLint } from "../support/command.ts";
import { CAPABILITIES } from "../support/lsp.ts";
import { config, DENY_BASH, experiment, SYSTEM_PROMPT, startSuite, task } from "./suite.ts";

const A = "tasks/a.yaml";
const LITERALS = { textDocument: { codeAction: CAPABILITIES.textDocument.codeAction } };
const codeAction = { ...LITERALS.textDocument.codeAction, resolveSupport: { properties: ["edit"] } };
const RESOLVING = { capabilities: { ...CAPABILITIES, textDocument: { codeAction } } };

function actionsAt(editor, file, text, only) {
  const line = editor.texts
    .get(file)
    .split("\n")
    .findIndex((each) => each.includes(text));
  const position = { line, character: 0 };
  const params = { range: { start: position, end: position }, context: { diagnostics: [], only } };
  return editor.ask("textDocument/codeAction", file, params);
}

/** Takes the action whose title holds `title`, as an editor would, and gives back the file's new text. */
async function take(editor, file, text, title) {
  const offered = (await actionsAt(editor, file, text)).find((action) => action.title.includes(title));
  const { edit } = offered.edit ? offered : await editor.request("codeAction/resolve", offered);
  const uri = editor.uri(file);
  const edits = edit.changes?.[uri] ?? edit.documentChanges.find(({ textDocument }) => textDocument?.uri === uri).edits;
  await editor.change(
    file,
    TextDocument.applyEdits(TextDocument.create(uri, "yaml", 0, editor.texts.get(file)), edits),
  );
  return editor.texts.get(file);
}

describe("a fix", () => {
  test.each([
    ["LF", (text) => text],
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["a BOM", (text) => `\uFEFF${text}`],
  ])("changes only its key, with %s", async (_, saved) => {
    const editor = await startSuite();
    const text = saved(`{ description: "é😀", tgas: [x], task_id: a, initial_prompt: Go. } # kept\n`);
    await editor.open(A, text);
    expect(await take(editor, A, "tgas", "tags")).toBe(text.replace("tgas", "tags"));
  });

  test("is offered on its line only, with its diagnostic and the version that it is for", async () => {
    const editor = await startSuite();
    await editor.open(A, task("a", DENY_BASH));
    expect(await actionsAt(editor, A, "task_id")).toEqual([]);
    expect((await actionsAt(editor, A, "disallowed_tools"))[0]).toMatchObject({
      kind: "quickfix",
      isPreferred: false,
      diagnostics: await editor.diagnostics(A),
      edit: { documentChanges: [{ textDocument: { uri: editor.uri(A), version: editor.version } }] },
    });
  });

  test("reaches a client that knows no document changes", async () => {
    const editor = await startSuite({}, { capabilities: LITERALS });
    await editor.open(A, task("a", "tgas: [x]\n"));
    expect(await take(editor, A, "tgas", "tags")).toBe(task("a", "tags: [x]\n"));
  });

  test("comes as a command to a client that knows no other kind of action", async () => {
    const editor = await startSuite({}, { capabilities: { workspace: { applyEdit: true } } });
    await editor.open(A, task("a", "tgas: [x]\n"));
    const [{ title, ...command }] = await actionsAt(editor, A, "tgas");
    expect(Object.keys(command)).toEqual(["command", "arguments"]);
    expect(editor.capabilities.executeCommandProvider.commands).toEqual([command.command]);
    await editor.request("workspace/executeCommand", command);
    expect(editor.received.at(-1)).toMatchObject({
      method: "workspace/applyEdit",
      params: { label: title, edit: { changes: { [editor.uri(A)]: [{ newText: expect.any(String) }] } } },
    });
  });

  test("may make another file, if the editor can", async () => {
    const files = { ".coder-eval-version": "0.12.16", [A]: task("a", "reference:\n  code: print(1)\n") };
    const changesOf = async (params) => {
      const editor = await startSuite(files, params);
      await editor.open(A);
      const actions = await actionsAt(editor, A, "code:");
      return actions.flatMap(({ edit }) => edit.documentChanges ?? []);
    };
    const [create, ...edits] = await changesOf({});
    expect(create.kind).toBe("create");
    expect(edits.find(({ textDocument }) => textDocument.uri === create.uri).edits[0].newText).toContain("print(1)");
    expect(
      await changesOf({ capabilities: { ...LITERALS, workspace: { workspaceEdit: { documentChanges: true } } } }),
    ).toEqual([]);
  });

  test("in an experiment that a large suite uses is worked out only when it is chosen", async () => {
    const tasks = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`tasks/${n}.yaml`, task(`t${n}`)]));
    const files = { ...tasks, "task-lint.yaml": config("opencode"), "nightly.yaml": experiment(SYSTEM_PROMPT) };
    const editor = await startSuite(files, RESOLVING);
    await editor.open("nightly.yaml");
    const [offered] = await actionsAt(editor, "nightly.yaml", "system_prompt");
    expect(offered.edit).toBeUndefined();
    expect(await take(editor, "nightly.yaml", "system_prompt", "Move")).toContain("prompt_mutations");
    expect(await editor.rules("nightly.yaml")).toEqual([]);

    expect((await editor.request("codeAction/resolve", offered)).edit).toBeUndefined();
    expect(editor.received.at(-1).params.message).toContain("the file has changed since");
  });
});

describe("ignoring", () => {
  const CRITERIA = "success_criteria:\n  - { type: file_exists, description: It is there., path: out.txt }\n";
  const PATTERN =
    "  - type: file_matches_regex\n    description: It is there.\n    path: out.txt\n    pattern: |\n      first\n      (unclosed\n";

  test.each([
    [
      "a key",
      DENY_BASH,
      "disallowed_tools",
      "agent:\n  # task-lint: ignore[tool-policy-ignored] TODO: say why\n  disa",
    ],
    ["a line of a block text", PATTERN, "unclosed", "] TODO: say why\n    pattern: |\n      first\n      (unclosed"],
    ["a key after a text of two lines", 'agent: { model: "a\n  b", oops: 1 }\n', "oops", "] TODO: say why\nagent: {"],
  ])("%s puts the comment where it works", async (_, more, text, expected) => {
    const editor = await startSuite();
    await editor.open(A, `task_id: a\ndescription: A task.\ninitial_prompt: Go.\n${CRITERIA}${more}`);
    const before = await editor.rules(A);
    expect(await take(editor, A, text, "Ignore")).toContain(expected);
    expect(await editor.rules(A)).toHaveLength(before.length - 1);
  });

  test("keeps CRLF and the BOM", async () => {
    const editor = await startSuite();
    await editor.open(A, `\uFEFFowner: qa\n${task("a")}`.replaceAll("\n", "\r\n"));
    expect(await take(editor, A, "owner", "Ignore")).toMatch(/^\uFEFF# task-lint: ignore\[unknown-key\] .+\r\nowner/);
    expect(await editor.rules(A)).toEqual([]);
  });

  test("is not offered for a syntax error, which no comment mends", async () => {
    const editor = await startSuite();
    await editor.open(A, task("a", "tags: [unclosed"));
    expect(await editor.rules(A)).toContain("yaml-syntax");
    expect(await actionsAt(editor, A, "unclosed")).toEqual([]);
  });
});

describe("fix all", () => {
  const text = task("a", `max_iterations: 3\n${DENY_BASH}llm_reviewer: false\n`);

  test.each([[{}], [RESOLVING]])("does what --fix does (%#)", async (params) => {
    const editor = await startSuite({ [A]: text }, params);
    await editor.open(A);
    expect(await actionsAt(editor, A, "max_iterations", ["source.fixAll"])).toMatchObject([
      { kind: "source.fixAll.task-lint" },
    ]);
    const fixed = await take(editor, A, "task_id", "all safe");
    taskLint(["--fix", A], { cwd: editor.root });
    expect([fixed, readFileSync(join(editor.root, A), "utf8")]).toEqual([task("a", DENY_BASH), task("a", DENY_BASH)]);
    expect(await actionsAt(editor, A, "task_id", ["source.fixAll"])).toEqual([]);
  });
});
