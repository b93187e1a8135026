import { expect, test } from "vitest";
import { editsOf } from "../../server/src/lint/fix/text-edits.ts";
import { unsafe } from "../../server/src/rules/fix.ts";
import { filesAfter, planFix } from "../support/fix.ts";
import { openFixture, ROOT } from "../support/fixture.ts";

const TASK = `${ROOT}/task.yaml`;
const EXPERIMENT = `${ROOT}/experiment.yaml`;

function plan(fixture, ...operations) {
  const { files, workspace } = openFixture(fixture, { release: "0.12.16" });
  const result = planFix(workspace, unsafe("A fix", ...operations));
  return { ...result, after: result.reason === undefined && filesAfter(files, result) };
}

test("gives the smallest edits", () => {
  const { files } = plan("tags: [😀a]\nrun_limits: { max_turns: 4 }", {
    op: "set",
    file: TASK,
    path: ["run_limits", "max_turns"],
    value: 40,
  });
  const at = { line: 2, column: 27 };
  expect(editsOf(files[0])).toEqual([{ file: TASK, start: at, end: at, text: "0" }]);
});

test("refuses a fix after which the task does not load", () => {
  const { reason } = plan("", { op: "set", file: TASK, path: ["run_limits", "task_timeout"], value: 1 });
  expect(reason).toMatch(/task.yaml would no longer run: task_timeout/);
});

test("refuses a fix of an experiment that breaks one of its tasks", () => {
  const fixture = `
    simulation: { enabled: true, persona: A clerk., goal: Get a report. }
    # file: experiment.yaml
    experiment_id: e
    variants: [{ variant_id: a }]`;
  const value = { type: "prefix", content: "Be brief." };
  const { reason } = plan(fixture, {
    op: "insert",
    file: EXPERIMENT,
    path: ["variants", 0, "prompt_mutations"],
    at: "end",
    value,
  });
  expect(reason).toMatch(/task.yaml would no longer run/);
});

test("follows an alias into a key that only holds anchors", () => {
  const { after } = plan("x-limits: &limits { max_turns: 4 }\nrun_limits: *limits", {
    op: "set",
    file: TASK,
    path: ["run_limits", "max_turns"],
    value: 40,
  });
  expect(after["task.yaml"]).toContain("x-limits: &limits { max_turns: 40 }\nrun_limits: *limits\n");
});

test("does not change a key that the team reads through an alias", () => {
  const fixture = "run_limits: &limits { max_turns: 4 }\nbudget: *limits\n# file: task-lint.yaml\nown-keys: [budget]";
  const { reason } = plan(fixture, { op: "set", file: TASK, path: ["run_limits", "max_turns"], value: 40 });
  expect(reason).toBe("it would also change budget.max_turns");
});

test("copies a file, but never onto another", () => {
  const fixture = "# file: a.txt\nA\n# file: b.txt\nB";
  const copyTo = (to) => plan(fixture, { op: "copy-file", file: `${ROOT}/${to}`, from: `${ROOT}/a.txt` });
  expect(copyTo("new/a.txt").after).toMatchObject({ "a.txt": "A\n", "new/a.txt": "A\n" });
  expect(copyTo("b.txt").reason).toBe(`${ROOT}/b.txt exists already`);
});

test("leaves a flag alone", () => {
  expect(plan("", { op: "remove", file: "<--type>", path: [] }).reason).toBe("the value is not set in a file");
});
