import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { complete } from "../../../server/src/features/editor/complete.ts";
import { definitions } from "../../../server/src/features/editor/definition.ts";
import { hover } from "../../../server/src/features/editor/hover.ts";
import { inlayHints } from "../../../server/src/features/editor/inlay-hints.ts";
import { REPOSITORY } from "../../support/command.ts";
import { atCursor } from "../../support/cursor.ts";
import { openFixture, ROOT } from "../../support/fixture.ts";

const TASK = `task_id: é😀
agent: &a {type: 'pi'}
# task-lint: ignore[x]
dataset: {rows: [{w: "\\""}]}
success_criteria:
- type: run_command
  command: |
    \${row.w}
`;
const example = (path) => readFileSync(`${REPOSITORY}/examples/${path}`, "utf8");

/** Asks for everything at each offset, and gives the number of answers. An answer that an editor would reject throws. */
function askAll(name, text, offsets) {
  const { workspace } = openFixture({ "other.yaml": TASK, [name]: text }, { release: "0.12.0" });
  const path = `${ROOT}/${name}`;
  let answers = inlayHints(workspace, path).length;
  for (const offset of offsets) {
    const found = [...complete(workspace, path, offset), hover(workspace, path, offset) ?? []].flat();
    const wrong = found.find(
      ({ span: { start, end } }) =>
        !(0 <= start && start <= offset && offset <= end && end <= text.length) ||
        /[\r\n]/.test(text.slice(start, end)),
    );
    if (wrong) throw new Error(`At ${offset} of ${JSON.stringify(text)}: ${JSON.stringify(wrong)}`);
    answers += found.length + definitions(workspace, path, offset).length;
  }
  return answers;
}

test("every offset of every prefix of a task", () => {
  let answers = 0;
  for (let length = 0; length <= TASK.length; length++)
    answers += askAll("a.yaml", TASK.slice(0, length), Array(length + 1).keys());
  expect(answers).toBeGreaterThan(TASK.length ** 2 / 2);
});

test("anywhere in files that are damaged at random", () => {
  const files = fc.constantFrom(
    ["a.yaml", TASK],
    ["a.yaml", `\uFEFF${TASK.replaceAll("\n", "\r\n")}`],
    ["a.yaml", example("tasks/rename-settings.yaml")],
    ["a.yaml", example("tasks/summarize-orders.yaml")],
    ["e.yaml", example("experiments/nightly.yaml")],
    [
      "task-lint.yaml",
      `${example("task-lint.yaml")}    set: { agent.type: pi }\nrules: { a: off }\npolicies: [{ id: a }]`,
    ],
  );
  const junk = fc.constantFrom(
    ..."\n\r\t\0 :-[]{},'\"#|>&*!?$/\uE000",
    "- ",
    ": ",
    "---\n",
    "*a",
    "<<: *a\n",
    "? ",
    "constructor: ",
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(12), junk), { minLength: 1, maxLength: 3 });
  const property = fc.property(files, edits, ([name, whole], damage) => {
    let [text, place] = [whole, 0];
    for (const [at, cut, piece] of damage) {
      place = at % text.length;
      text = text.slice(0, place) + piece + text.slice(place + cut);
    }
    const near = Array.from({ length: 12 }, (_, step) => Math.min(text.length, Math.max(0, place + step - 4)));
    askAll(name, text, near);
  });
  fc.assert(property, { seed: 5, numRuns: 200 });
});

test("only completing a row reference reads the dataset, and only once", () => {
  const rows = Array.from({ length: 50_000 }, (_, id) => JSON.stringify({ id, word: "w" })).join("\n");
  const task = "task_id: a\nrun_limits: { max_turns: 4 }\ndataset: { paths: [rows.jsonl] }\ninitial_prompt: ${row.‸";
  const { args, reader, text } = atCursor({ "a.yaml": task, "rows.jsonl": rows });
  const [workspace, path] = args;
  const reads = [];
  const read = reader.read.bind(reader);
  reader.read = (file, limit) => reads.push(file) && read(file, limit);
  const datasetReads = () => reads.filter((file) => file.endsWith(".jsonl")).length;
  expect(hover(workspace, path, text.indexOf("max_turns")).markdown).toContain("`4` from the task");
  expect(inlayHints(workspace, path)).toHaveLength(1);
  expect(datasetReads()).toBe(0);
  expect([complete(...args).length, complete(...args).length, datasetReads()]).toEqual([2, 2, 1]);
});

test.each([0, 49, 50, 120, 249, 299])("in item %i of a long list, only that item counts", (index) => {
  const item = (each) =>
    each === index ? "- type: run_command\n  ‸\n  timeout: 3\n" : "- type: file_exists\n  path: a\n";
  const items = Array.from({ length: 300 }, (_, each) => item(each)).join("");
  const labels = complete(...atCursor(`success_criteria:\n${items}tags: []`).args).map(({ label }) => label);
  expect(labels.slice(0, 2)).toEqual(["description", "command"]);
  expect(labels).not.toContain("timeout");
});
