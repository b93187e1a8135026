import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { openWorkspace } from "../../server/src/lint/lint.ts";
import { disk } from "../../server/src/node/disk.ts";
import { yamlFilesIn } from "../../server/src/project/files/suite-files.ts";
import { openFile } from "../../server/src/project/subject.ts";
import { toPlain } from "../../server/src/yaml/nodes.ts";
import { taskLint } from "../support/command.ts";
import { corpus } from "../support/suites.ts";

function validatorOf(kind) {
  return new Ajv({ allowUnionTypes: true }).compile(JSON.parse(taskLint(["schema", kind], { cwd: corpus() }).stdout));
}

function sourcesOf(kind) {
  const workspace = openWorkspace(disk, { cwd: corpus() });
  return yamlFilesIn(workspace, corpus())
    .map((file) => openFile(workspace, file))
    .filter((source) => source?.kind === kind);
}

test("the task schema of the corpus's pin accepts all its tasks", () => {
  const [accepts, tasks] = [validatorOf("task"), sourcesOf("task")];
  expect(accepts.schema.title).toContain("0.10.2");
  expect(tasks).toHaveLength(873);
  expect(tasks.filter(({ document }) => !accepts(toPlain(document.root))).map(({ path }) => path)).toEqual([]);
});

test("it refuses each of them once a criterion has a key that does not exist", () => {
  const accepts = validatorOf("task");
  const accepted = sourcesOf("task").filter(({ document }) => {
    const task = toPlain(document.root);
    task.success_criteria.at(-1).wieght = 1;
    return accepts(task);
  });
  expect(accepted.map(({ path }) => path)).toEqual([]);
});

test("the experiment schema accepts the corpus's experiments", () => {
  const [accepts, experiments] = [validatorOf("experiment"), sourcesOf("experiment")];
  expect(experiments.length).toBeGreaterThan(4);
  expect(experiments.filter(({ document }) => !accepts(toPlain(document.root))).map(({ path }) => path)).toEqual([]);
});

test("the config schema accepts the corpus's config", () => {
  expect(validatorOf("config")(parse(readFileSync(join(corpus(), "task-lint.yaml"), "utf8")))).toBe(true);
});
