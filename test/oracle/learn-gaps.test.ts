// A build that knows only earlier releases learns a real later one.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { lint } from "../../server/src/node/index.ts";
import { sourcePackage } from "../support/suites.ts";
import { mutationsOf, SUPPORT_FILES, scenarios, toYaml } from "./generate.ts";
import { olderBuild } from "./older-build.ts";
import { ask, firstDifference, installed, SAMPLES, seedOf } from "./oracle.ts";
import { scratchFolders } from "./scratch.ts";

const folderWith = scratchFolders();

/** Pairs of the newest release that we know and the one that is installed. TASK_LINT_GAPS is `0.8.2-0.9.0,...`. */
const GAPS = (process.env.TASK_LINT_GAPS ?? "0.12.4-0.12.16,0.9.4-0.11.3").split(",").map((gap) => gap.split("-"));

/** pydantic's names for what keys, types and bounds show. */
const SHOWN_BY_FIELDS = /^(?:extra_forbidden|missing|literal_error|\w+_(?:type|parsing)|(?:greater|less)_than\w*)$/;

function learn({ cli }, version, cwd) {
  const { python, folder } = installed(version);
  const env = { ...process.env, PYTHONPATH: folder };
  return execFileSync(process.execPath, [cli, "learn", "--python", python], { cwd, env, encoding: "utf8" });
}

const errorsOf = ({ findings, failures = [] }) => [
  ...failures,
  ...findings.filter(({ severity }) => severity === "error").map(({ file, key, rule }) => `${file} ${key} ${rule}`),
];

test("a build that knows 0.12.4 learns the real 0.12.16", async () => {
  const cwd = folderWith([]);
  for (const part of ["tasks", "experiments", "templates"])
    cpSync(join(sourcePackage(), part), join(cwd, part), { recursive: true });
  const older = await olderBuild("0.12.4", folderWith([]));
  const trueErrors = errorsOf(lint([], { cwd, release: "0.12.16" }));
  const falseErrors = () => errorsOf(older.lint([], { cwd })).filter((error) => !trueErrors.includes(error));
  expect(falseErrors().length).toBeGreaterThan(0);

  expect(learn(older, "0.12.16", cwd)).toMatch(/^coder-eval 0\.12\.16 .* from 0\.12\.4\./);
  expect(readFileSync(join(cwd, "task-lint-release.json")).length).toBeLessThan(16_000);
  expect(falseErrors()).toEqual([]);
  // A list of options is a short form, which a validator makes and which so cannot be learned.
  expect(older.lint([], { cwd }).findings.filter(({ effect }) => effect)).toMatchObject([
    { severity: "warning", key: expect.stringMatching(/\.criteria$/), message: expect.stringContaining("a validator") },
  ]);

  writeFileSync(
    join(cwd, "tasks/wrong.yaml"),
    `task_id: wrong
description: d
initial_prompt: p
agent: { type: delegate, context_window: 0, enable_computer_use: often }
success_criteria:
  - { type: run_command, description: d, command: make, read_only: [] }
  - type: system_one_judge
    description: d
    scoring: mean
    questions: { a: { type: choice, instructions: i, criteria: [x, y], expected: x, weight: 0 } }
`,
  );
  expect(errorsOf(older.lint(["tasks/wrong.yaml"], { cwd }))).toEqual(
    [
      "agent.context_window",
      "agent.enable_computer_use",
      "success_criteria[0].read_only",
      "success_criteria[1].scoring",
      "success_criteria[1].questions.a.weight",
    ].map((key) => `tasks/wrong.yaml ${key} invalid-value`),
  );
});

test.each(GAPS)("a build that knows %s agrees with the real %s on generated tasks", async (known, version) => {
  const older = await olderBuild(known, folderWith([]));
  const options = { seed: seedOf(version), numRuns: 40 * SAMPLES, unbiased: true };
  const generated = fc.sample(scenarios(version), options);
  const all = [...generated, ...fc.sample(mutationsOf(generated), options)];
  const files = all.flatMap(({ task, experiment }, index) => [
    [`task-${index}.yaml`, toYaml(task)],
    ...(experiment ? [[`experiment-${index}.yaml`, toYaml(experiment)]] : []),
  ]);
  const cwd = folderWith([...Object.entries(SUPPORT_FILES), ...files, [".coder-eval-version", version]]);
  const requests = all.map(({ experiment, type, set = {} }, index) => ({
    cwd,
    task: `task-${index}.yaml`,
    experiment: experiment && `experiment-${index}.yaml`,
    type,
    defines: Object.entries(set).map(([path, value]) => `${path}=${toYaml(value)}`),
    env: { SUITE: cwd },
  }));
  const answers = [];
  for await (const line of ask(version, "resolve.py", requests)) answers.push(JSON.parse(line));
  expect(answers.filter(({ ok }) => ok).length).toBeGreaterThan(all.length / 10);

  const faultsOf = (judge) =>
    requests.flatMap(({ task, type, env, ...flags }, index) => {
      const given = { ...flags, types: type && [type] };
      const ours = older.resolve(task, { ...given, environment: env });
      const failures = answers[index].ok ? older.lint([task], given).failures : undefined;
      const fault = failures?.[0] ?? judge(answers[index], ours);
      return fault ? `${fault}, in ${toYaml(all[index])}` : [];
    });
  const falseRefusal = ({ ok }, { refusals: [first], runs }) =>
    ok && (first ? `we say: ${first.message}` : runs.length === 0 && "we resolve nothing");
  expect(faultsOf(falseRefusal)).toEqual([]);

  learn(older, version, cwd);
  const miss = ({ errors = [] }, { refusals, doubts }) => {
    const error = errors.find(({ kind }) => SHOWN_BY_FIELDS.test(kind));
    const mayBeConverted = doubts?.some(({ key }) => /\.(?:questions|flags)\./.test(key));
    return error && refusals.length === 0 && !mayBeConverted && `we accept what it refuses: ${JSON.stringify(error)}`;
  };
  // How a new block is merged cannot be learned, and neither can a validator that tidies a value.
  const unlearnable = /^\/(?:checker_context|reference|agent\/system_prompt|.*\/(?:flags|criteria|reference_file))\b/;
  const otherValue = ({ ok, runs }, ours) => {
    const difference = ok && !ours.doubts && runs.length === 1 && firstDifference(runs[0].config, ours.runs[0].config);
    return difference && !unlearnable.test(difference) && difference;
  };
  expect(faultsOf((...both) => falseRefusal(...both) || miss(...both) || otherValue(...both))).toEqual([]);
});
