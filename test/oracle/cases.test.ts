import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "../support/command.ts";
import { compare } from "./compare.ts";
import { chosenVersions, EPOCHS } from "./oracle.ts";

const cases = readFileSync(join(import.meta.dirname, "cases.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

test.each(chosenVersions(EPOCHS))("the cases resolve as in coder-eval %s", async (version) => {
  const files = cases.flatMap(({ id, files }) => Object.entries(files).map(([path, text]) => [`${id}/${path}`, text]));
  const folder = temporaryFolder(Object.fromEntries(files));
  const requests = cases.map(({ files, ...request }) => ({
    ...request,
    cwd: join(folder, request.id),
    task: request.task ?? "task.yaml",
    experiment: request.experiment ?? ("experiment.yaml" in files ? "experiment.yaml" : undefined),
  }));
  const { disagreements, accepted } = await compare(version, requests);
  expect(disagreements).toEqual([]);
  expect(accepted.length).toBeGreaterThan(cases.length / 5);
});
