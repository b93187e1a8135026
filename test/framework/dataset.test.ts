import { expect, test } from "vitest";
import { resolved } from "./resolved.ts";

const fromFile = (lines, changes = {}, options = "") =>
  resolved({ dataset: `{paths: [rows.jsonl], ${options}}`, ...changes }, { files: { "rows.jsonl": lines } });

test("cells go into the prompt and the criteria as Python prints them", () => {
  const { config } = fromFile(
    '{"id": 7, "a": 1.0, "b": true, "c": null, "d": 1e16, "e": 12345678901234567890}\r\n\r\n',
    {
      initial_prompt: "'${row.a} ${row.b} [${row.c}] ${row.d} ${row.e}'",
      description: "${row.a}",
      success_criteria: "[{type: file_exists, description: d, path: '${row.id}.txt'}]",
    },
  );
  expect(config).toMatchObject({
    task_id: "a/7",
    initial_prompt: "1.0 True [] 1e+16 12345678901234567890",
    description: "${row.a}",
    success_criteria: [{ path: "7.txt" }],
    dataset: null,
  });
});

test.each([
  ["", /no rows/],
  ['\ufeff{"id": "a"}', /BOM/],
  ['{"id": "a"}\n[1]', /Line 2 .* not a JSON object/],
  ['{"id": "a", 1          : 2}', /not a JSON object/],
  ['{"name": "a"}', /has no "id"/],
  ['{"id": 1}\n{"id": "1"}', /Line 2 .* repeats the id/],
  ['{"id": "a b"}', /an id takes/],
])("the file %j skips the task", (lines, message) => {
  expect(fromFile(lines).refusals).toMatchObject([{ effect: "skipped", message: expect.stringMatching(message) }]);
});

test("a missing cell stops the run, and names the row", () => {
  const { refusals } = fromFile('{"id": "a", "text": "x"}\n{"id": "b", "txet": "x"}', {
    initial_prompt: "${row.text}",
  });
  expect(refusals).toMatchObject([{ effect: "aborts", message: expect.stringMatching(/^Row b has no "text"/) }]);
});

test("a criterion is validated again in each row", () => {
  const success_criteria = "[{type: cli_called, description: d, verb: '${row.verb}'}]";
  const { refusals } = fromFile('{"id": "a", "verb": "get"}\n{"id": "b", "verb": null}', { success_criteria });
  expect(refusals).toMatchObject([
    { effect: "skipped", message: expect.stringMatching(/^In row b: verb cannot be blank/) },
  ]);
});

// The expected rows are what Python's random.Random(seed).sample draws.
test.each([
  [10, 2, 2, "7", "4 2 7 1"],
  [40, 1, 3, "0", "24 26 2"],
  [90, 1, 6, "-5", "79 32 45 88 83 67"],
  [30, 1, 7, "1180591620717411303427", "5 10 23 7 20 9 29"],
])("%i rows in %i strata, sampled by %i with the seed %s", (count, strata, size, seed, ids) => {
  const lines = Array.from({ length: count }, (_, id) => JSON.stringify({ id, group: id % strata })).join("\n");
  const { runs } = fromFile(lines, {}, `stratify_field: group, sample_per_stratum: ${size}, sample_seed: ${seed}`);
  expect(runs.map(({ row }) => row).join(" ")).toBe(ids);
});

test("without a seed any row may run, so all are resolved", () => {
  expect(resolved({ dataset: "{rows: [{id: a}, {id: b}], sample_per_stratum: 1}" }).runs).toHaveLength(2);
});
