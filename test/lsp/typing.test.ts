import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "../support/command.ts";
import { expectAgreement, startServer } from "../support/lsp.ts";
import { startSuite, task } from "./suite.ts";

const TASK = "tasks/rename-settings.yaml";

test.each([TASK, "experiments/nightly.yaml", "task-lint.yaml"])(
  "while %s is typed, every range is in the text and nothing is left behind",
  async (file) => {
    const editor = await startServer(join(REPOSITORY, "examples"));
    for (const each of new Set([TASK, file])) await editor.open(each);
    const whole = editor.texts.get(file);
    for (let length = 0; length < whole.length; length += Math.ceil(whole.length / 40)) {
      await editor.change(file, whole.slice(0, length));
      const lines = whole.slice(0, length).split("\n");
      for (const { range, message } of await editor.diagnostics(file)) {
        expect(message).not.toContain("bug in task-lint");
        expect(range.end.character).toBeLessThanOrEqual(lines[range.end.line].length);
      }
      const range = { start: { line: 0, character: 0 }, end: { line: lines.length, character: 0 } };
      const actions = await editor.ask("textDocument/codeAction", file, { range, context: { diagnostics: [] } });
      expect(actions.filter(({ edit }) => !edit)).toEqual([]);
    }
    await editor.change(file, whole);
    await expectAgreement(editor, file);
    expect(await expectAgreement(editor, TASK)).toHaveLength(2);
  },
);

test("the check of a long file waits, and its old findings are never sent as those of the new text", async () => {
  const long = (more) => task("a", `${more}\n${"# padding\n".repeat(5000)}`);
  const editor = await startSuite({ "tasks/a.yaml": long("owner: qa"), "tasks/b.yaml": task("b") });
  for (const file of ["tasks/a.yaml", "tasks/b.yaml"]) await editor.open(file);
  expect(await editor.rules("tasks/a.yaml")).toEqual(["unknown-key"]);
  const seen = editor.publications("tasks/a.yaml").length;

  await editor.change("tasks/a.yaml", long("tags: [Bad]"));
  const { version } = editor;
  await editor.change("tasks/b.yaml", task("b", "owner: qa"));
  const { contents } = await editor.ask("textDocument/hover", "tasks/a.yaml", { position: { line: 4, character: 1 } });
  expect(contents.value).toContain("`tags`");
  expect(await editor.rules("tasks/b.yaml")).toEqual(["unknown-key"]);
  expect(editor.publications("tasks/a.yaml").slice(seen)).toMatchObject([
    { version, diagnostics: [{ code: "invalid-value" }] },
  ]);
});

test("an editor's own request for code actions waits with the check of a long file, and lets a hover pass", async () => {
  const long = (more) => task("a", `${more}\n${"# padding\n".repeat(5000)}`);
  const editor = await startSuite({ "tasks/a.yaml": long("") });
  await editor.open("tasks/a.yaml");
  await editor.rules("tasks/a.yaml");
  await editor.change("tasks/a.yaml", long("owner: qa"));
  const position = { line: 4, character: 1 };
  const context = { diagnostics: [], triggerKind: 2 };
  const actions = editor.ask("textDocument/codeAction", "tasks/a.yaml", {
    range: { start: position, end: position },
    context,
  });
  const hover = editor.ask("textDocument/hover", "tasks/a.yaml", { position });
  expect(await Promise.race([actions.then(() => "actions"), hover.then(() => "hover")])).toBe("hover");
  expect((await actions).map(({ title }) => title)).toContain("Remove owner");
});
