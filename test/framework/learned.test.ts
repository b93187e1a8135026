import fc from "fast-check";
import { expect, test } from "vitest";
import { RELEASES } from "../../server/src/base/release.ts";
import { explainTopic } from "../../server/src/features/explain/topics.ts";
import { parity } from "../../server/src/features/parity/parity.ts";
import { resolveTask } from "../../server/src/features/resolve.ts";
import { jsonSchemaOf } from "../../server/src/features/schema.ts";
import { factsAt } from "../../server/src/framework/learned/facts.ts";
import { rebuiltModels } from "../../server/src/framework/learned/rebuild.ts";
import { BUILT_IN_MODELS } from "../../server/src/framework/models.ts";
import { lint } from "../../server/src/lint/lint.ts";
import { RELEASE_FILE } from "../../server/src/project/release-file.ts";
import { frameworkAt } from "../../server/src/project/shared-layers.ts";
import { RULES } from "../../server/src/rules/registry.ts";
import { exampleFiles } from "../support/example.ts";
import { openFixture, ROOT } from "../support/fixture.ts";

test.each(RELEASES)("the facts of %s give back our own descriptions", (release) => {
  const { task, experiment } = rebuiltModels(factsAt(release), release);
  expect(task === BUILT_IN_MODELS.task && experiment === BUILT_IN_MODELS.experiment).toBe(true);
});

const PATHS = [...factsAt("0.12.16").keys()];
const VALUES = [null, 0, 2.5, true, "a", [], [1], ["a"], [{}], {}, { a: 1 }];
const facts = fc.option(
  fc.record(
    {
      type: fc.constantFrom(
        "any",
        "any",
        "any",
        "string",
        "integer",
        "boolean",
        "list",
        "mapping",
        "model",
        "tagged",
        "union",
        "alias",
      ),
      default: fc.constantFrom(...VALUES),
      nullable: fc.constant(true),
      converted: fc.constant(true),
      otherKeys: fc.constant("kept"),
    },
    { requiredKeys: ["type"] },
  ),
);

/** A rule's example, with one value in it replaced, and changes to the fields that it writes or that lie beside those. */
const cases = fc.constantFrom(...RULES).chain(({ docs }) => {
  const files = exampleFiles(docs.bad);
  const words = new Set([
    "task",
    "experiment",
    ...Object.values(files)
      .join()
      .match(/[\w-]+/g),
  ]);
  const near = PATHS.filter((path) =>
    path
      .match(/[\w-]+/g)
      .slice(0, -1)
      .every((word) => words.has(word)),
  );
  const written = near.filter((path) => words.has(path.match(/[\w-]+/g).at(-1)));
  return fc.record({
    files: fc.constant(files),
    types: fc.constant(docs.flags?.types),
    fields: fc.dictionary(fc.oneof(fc.constantFrom(...near), fc.constantFrom(...written)), facts, { maxKeys: 6 }),
    swap: fc.option(fc.tuple(fc.nat(20), fc.constantFrom(...VALUES))),
  });
});

test("no change to the fields makes a rule or a command fail", () => {
  const property = fc.property(cases, ({ files, types, fields, swap }) => {
    let count = 0;
    const task = files["task.yaml"].replace(/(?<=\w: )[\w./-]+(?= *(?:[,}]|$))/gm, (value) =>
      count++ === swap?.[0] ? JSON.stringify(swap[1]) : value,
    );
    const learned = JSON.stringify({ version: 1, "coder-eval": "0.99.0", base: "0.12.16", plugins: [], fields });
    const { workspace } = openFixture(
      { ...files, "task.yaml": task, [RELEASE_FILE]: learned },
      { types, release: "0.99.0" },
    );
    const { failures, files: checked } = lint(workspace, []);
    expect(failures.filter((failure) => !failure.includes("has no setting"))).toEqual([]);
    if (!checked.includes(`${ROOT}/task.yaml`)) return;
    resolveTask(workspace, "task.yaml");
    parity(workspace, "task.yaml");
  });
  fc.assert(property, {
    seed: Number(process.env.FUZZ_SEED ?? 1),
    numRuns: 150 * Number(process.env.TASK_LINT_SAMPLES ?? 1),
    endOnFailure: true,
  });
});

test("no change to the fields makes the schema or explain fail", () => {
  const property = fc.property(
    fc.dictionary(fc.constantFrom(...PATHS), facts, { minKeys: 40, maxKeys: 80 }),
    (fields) => {
      const learned = JSON.stringify({ version: 1, "coder-eval": "0.99.0", base: "0.12.16", plugins: [], fields });
      const framework = frameworkAt(openFixture({ [RELEASE_FILE]: learned }).workspace, ROOT);
      for (const kind of ["task", "experiment"]) expect(jsonSchemaOf(kind, framework).title).toContain("0.99.0");
      for (const topic of ["codex", "llm_judge", "sandbox", "max_turns"])
        expect(explainTopic(topic, framework) ?? "").not.toContain("undefined");
    },
  );
  fc.assert(property, { seed: 1, numRuns: 10 * Number(process.env.TASK_LINT_SAMPLES ?? 1), endOnFailure: true });
});
