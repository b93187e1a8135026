import { expect, test } from "vitest";
import { fixAll } from "../../../server/src/lint/fix/fix-all.ts";
import { filesAfter } from "../../support/fix.ts";
import { openFixture } from "../../support/fixture.ts";
import { experiment } from "../../support/tasks.ts";

const task = (id, arming = "stop_when: pass") =>
  `task_id: ${id}\ndescription: d\ninitial_prompt: p\nsuccess_criteria: [{ type: command_executed, description: d, command_pattern: ls, ${arming} }]\n`;
const ARMED = "stop_early: { on_pass: stop }";
const UNDECLARED = {
  "a.yaml": task("a"),
  "b.yaml": task("b"),
  "e.yaml": experiment("defaults:\n  run_limits: { stop_early: true }\n"),
};
const DECLARED = { ...UNDECLARED, "task-lint.yaml": "runs: [{ experiment: e.yaml }]" };
const MIGRATED = { "a.yaml": task("a", ARMED), "b.yaml": task("b", ARMED), "e.yaml": experiment() };

function fixed(files, paths = [], flags = {}) {
  return filesAfter(files, fixAll(openFixture(files, { release: "0.12.16", ...flags }).workspace, paths));
}

test("a whole suite with declared runs is migrated at once", () => {
  expect(fixed(DECLARED)).toMatchObject(MIGRATED);
  expect(fixed(DECLARED, ["e.yaml"])).toMatchObject(MIGRATED);
  expect(fixed(UNDECLARED, [], { experiment: "e.yaml" })).toMatchObject(MIGRATED);
});

test.each([
  [DECLARED, {}],
  [UNDECLARED, { experiment: "e.yaml" }],
])("fixing one task at a time keeps the stop on for the others (%#)", (files, flags) => {
  const first = fixed(files, ["a.yaml"], flags);
  expect(first).toEqual({ ...files, "a.yaml": MIGRATED["a.yaml"] });
  expect(fixed(fixed(first, ["b.yaml"], flags), [], flags)).toMatchObject(MIGRATED);
});

test("nothing is safe where experiments are there and the runs are not known", () => {
  expect(fixed(UNDECLARED)).toEqual(UNDECLARED);
  expect(fixed(UNDECLARED, ["a.yaml"])).toEqual(UNDECLARED);
});

test("a file that only speaks of experiments is none", () => {
  const files = { ".git": "", "a.yaml": task("a"), "notes.yaml": "columns: [experiment_id, variant_id]" };
  expect(fixed(files, ["a.yaml"])["a.yaml"]).toContain("stop_early: false");
});
