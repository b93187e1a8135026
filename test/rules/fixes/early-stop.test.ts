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

function fixed(files, paths = [], { unsafe, ...flags } = {}) {
  return filesAfter(files, fixAll(openFixture(files, { release: "0.12.16", ...flags }).workspace, paths, { unsafe }));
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

const UNSAFE = { unsafe: true };

test.each([
  ["no run is declared", UNDECLARED, {}],
  ["the experiment lies outside include", { ...UNDECLARED, "task-lint.yaml": "include: [a.yaml, b.yaml]" }, {}],
  ["no run names the experiment", { ...UNDECLARED, "task-lint.yaml": "runs: [{ harnesses: [as-written] }]" }, {}],
  ["another experiment has it off", { ...DECLARED, "off.yaml": experiment() }, {}],
  ["another run has it off", { ...DECLARED, "task-lint.yaml": "runs: [{ experiment: e.yaml }, {}]" }, {}],
  ["-e hides a run", { ...DECLARED, "off.yaml": experiment() }, { experiment: "off.yaml" }],
])("no flag decides whether the stop is on where %s", (_, files, flags) => {
  expect(fixed(files, [], { ...flags, ...UNSAFE })).toEqual(files);
  expect(fixed(files, ["a.yaml"], { ...flags, ...UNSAFE })).toEqual(files);
});

test("a run that says false tells that the stop is off there", () => {
  const files = {
    ...DECLARED,
    "off.yaml": experiment("defaults: { run_limits: { stop_early: false } }\n"),
    "task-lint.yaml": "runs: [{ experiment: e.yaml }, { experiment: off.yaml }]",
  };
  expect(fixed(files)).toEqual({ ...files, ...MIGRATED });
});

test("a stop that was off is kept off, safely only where the runs are known", () => {
  const files = { "a.yaml": task("a"), "notes.yaml": "columns: [experiment_id, variant_id]" };
  expect(fixed(files)).toEqual(files);
  expect(fixed(files, [], UNSAFE)["a.yaml"]).toContain("stop_early: false");
  expect(fixed({ ...files, "task-lint.yaml": "runs: [{}]" })["a.yaml"]).toContain("stop_early: false");
});

test("a stop that one variant had stays on for that variant alone", () => {
  const variants = (full, quick) =>
    `experiment_id: e\nvariants:\n  - { variant_id: full${full} }\n  - { variant_id: quick${quick} }\n`;
  const files = { ...DECLARED, "e.yaml": variants("", ", run_limits: { stop_early: true }") };
  expect(fixed(files)).toEqual(files);
  expect(fixed(files, [], UNSAFE)).toMatchObject({
    ...MIGRATED,
    "e.yaml": variants(", run_limits: { stop_early: false }", ""),
  });
});

test("the switch of a run stays until all of its tasks are migrated", () => {
  const files = {
    "a.yaml": task("a"),
    "b.yaml": task("b"),
    "task-lint.yaml": "runs: [{ set: { run_limits.stop_early: true } }]",
  };
  expect(fixed(files, ["a.yaml"], UNSAFE)).toEqual({ ...files, "a.yaml": MIGRATED["a.yaml"] });
  expect(fixed(files, [], UNSAFE)).toMatchObject({
    "b.yaml": MIGRATED["b.yaml"],
    "task-lint.yaml": "runs: [{ set: {} }]",
  });
});

test("a task's own switch is not removed where an experiment's false would come through", () => {
  const own = { "a.yaml": `${task("a")}run_limits: { stop_early: true }\n` };
  expect(fixed(own)).toEqual({ "a.yaml": MIGRATED["a.yaml"] });
  const files = { ...own, "off.yaml": experiment("defaults: { run_limits: { stop_early: false } }\n") };
  expect(fixed(files, [], UNSAFE)).toEqual(files);
});
