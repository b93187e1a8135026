import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { REPOSITORY, temporaryFolder } from "../support/command.ts";
import { startServer } from "../support/lsp.ts";

const TASK = "tasks/rename-settings.yaml";
const EXPERIMENT = "experiments/nightly.yaml";
const at = (line, character) => ({ position: { line, character } });
const EVERYWHERE = { range: { start: { line: 0, character: 0 }, end: { line: 999, character: 0 } } };

async function editExamples(params) {
  const root = temporaryFolder();
  cpSync(`${REPOSITORY}/examples`, root, { recursive: true });
  const editor = await startServer(root, params);
  await editor.open(TASK);
  return editor;
}

test("hover and hints follow the unsaved text of the experiment", async () => {
  const editor = await editExamples();
  const hover = () => editor.ask("textDocument/hover", TASK, at(8, 4));
  const hints = async () =>
    (await editor.ask("textDocument/inlayHint", TASK, EVERYWHERE)).map(({ position, label }) => [
      position,
      label.map(({ value }) => value).join(""),
    ]);
  expect(await hover()).toMatchObject({
    contents: { kind: "markdown", value: expect.stringContaining("`4` from the task") },
    range: { start: { line: 8, character: 2 }, end: { line: 8, character: 11 } },
  });
  expect(await hints()).toEqual([
    [{ line: 7, character: 11 }, "inherits task_timeout 900, turn_timeout 600"],
    [{ line: 8, character: 14 }, "model calls on claude-code, opencode; tool calls on codex"],
  ]);

  const [{ label }] = await editor.ask("textDocument/inlayHint", TASK, EVERYWHERE);
  expect(label.find(({ value }) => value === "900")).toMatchObject({
    tooltip: `${EXPERIMENT}:6`,
    location: { uri: editor.uri(EXPERIMENT), range: { start: { line: 5 } } },
  });

  await editor.open(EXPERIMENT);
  const changed = `${editor.texts.get(EXPERIMENT).replace("900", "800")}    run_limits: { max_turns: 7 }\n`;
  await editor.change(EXPERIMENT, changed);
  expect((await hover()).contents.value).toContain(
    `\`7\` from the variant ([\`${EXPERIMENT}:13\`](${editor.uri(EXPERIMENT)}#L13))`,
  );
  expect((await hints())[0][1]).toContain("task_timeout 800");
});

test("completion in a new file, as it is typed", async () => {
  const editor = await editExamples();
  const file = "tasks/new é.yaml";
  const complete = (place, context) => editor.ask("textDocument/completion", file, { ...place, context });
  await editor.open(file, "");
  expect((await complete(at(0, 0)))[0]).toMatchObject({ label: "task_id", textEdit: { newText: "task_id: " } });

  await editor.change(file, "task_id: 😀\r\nsuccess_criteria:\r\n  - file\r\n");
  expect((await complete(at(2, 8)))[0]).toMatchObject({
    label: "file_exists",
    insertTextFormat: 2,
    textEdit: {
      range: { start: { line: 2, character: 4 }, end: { line: 2, character: 8 } },
      newText: "type: file_exists\n  description: $1\n  path: $2",
    },
  });

  await editor.change(file, "task_id: a\nskip: \nagent:\n  ");
  const space = { triggerKind: 2, triggerCharacter: " " };
  expect((await complete(at(1, 6), space)).map(({ label }) => label)).toEqual(["true", "false"]);
  expect(await complete(at(3, 2), space)).toEqual([]);
});

test("go to the value that is overridden", async () => {
  const editor = await editExamples();
  await editor.change(TASK, editor.texts.get(TASK).replace("max_turns: 4", "task_timeout: 60"));
  expect(await editor.ask("textDocument/definition", TASK, at(8, 17))).toEqual([
    { uri: editor.uri(EXPERIMENT), range: { start: { line: 5, character: 4 }, end: { line: 5, character: 21 } } },
  ]);
});

test("a broken config can be completed, and other YAML is left alone", async () => {
  const editor = await editExamples();
  await editor.open("ci.yaml", "description: x\n");
  expect(await editor.ask("textDocument/completion", "ci.yaml", at(1, 0))).not.toContainEqual(
    expect.objectContaining({ label: "task_id" }),
  );
  await editor.open("task-lint.yaml", "nonsense: 1\nruns:\n  - os: \n");
  const items = await editor.ask("textDocument/completion", "task-lint.yaml", at(2, 8));
  expect(items.map(({ label }) => label)).toEqual(["linux", "windows"]);
  await editor.diagnostics(TASK);
  expect(await editor.ask("textDocument/hover", TASK, at(8, 4))).toBeNull();
});

test("an editor that expands no snippets gets plain text", async () => {
  const editor = await startServer(temporaryFolder(), { capabilities: {} });
  await editor.open("a.yaml", "task_id: a\nsuccess_criteria:\n  - file\n");
  const [item] = await editor.ask("textDocument/completion", "a.yaml", at(2, 8));
  expect(item.label).toBe("file_exists");
  expect(item.insertTextFormat).not.toBe(2);
  expect(item.textEdit.newText).not.toContain("$");
});

test("an editor that shows no Markdown gets plain text", async () => {
  const editor = await editExamples({ capabilities: {} });
  await editor.change(TASK, editor.texts.get(TASK).replace("max_turns: 4", 'max_turns: 4\n  max_usd: "**a**"'));
  await editor.diagnostics(TASK);
  const { contents } = await editor.ask("textDocument/hover", TASK, at(7, 2));
  expect(contents.kind).toBe("plaintext");
  expect(contents.value).toContain(
    `- task_timeout: 900 from the experiment's defaults (${EXPERIMENT}:6), under nightly`,
  );
  expect((await editor.ask("textDocument/hover", TASK, at(8, 4))).contents.value).not.toMatch(/[`*#]| _|_$/m);
  const items = await editor.ask("textDocument/completion", TASK, at(8, 2));
  expect(new Set(items.map(({ documentation }) => documentation.kind))).toEqual(new Set(["plaintext"]));
});

test("the hover on a finding has its rule's page, except in the extension, which links to it", async () => {
  const hasPage = async (isExtension) => {
    const editor = await editExamples({ initializationOptions: { isExtension } });
    await editor.diagnostics(TASK);
    return (await editor.ask("textDocument/hover", TASK, at(8, 4))).contents.value.includes("# max-turns-unit");
  };
  expect([await hasPage(false), await hasPage(true)]).toEqual([true, false]);
});

test("in the extension, completion opens again where a key leads to more choices", async () => {
  const editor = await editExamples({ initializationOptions: { isExtension: true } });
  await editor.change(TASK, "task_id: a\n");
  const items = await editor.ask("textDocument/completion", TASK, at(1, 0));
  const leading = items.filter(({ command }) => command).map(({ label }) => label);
  expect(leading).toEqual(expect.arrayContaining(["run_limits", "agent", "success_criteria", "skip"]));
  expect(leading).not.toContain("description");
});
