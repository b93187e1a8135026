import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compare } from "./compare.ts";
import { chosenVersions, EPOCHS } from "./oracle.ts";
import { scratchFolders } from "./scratch.ts";

const cases = readFileSync(join(import.meta.dirname, "cases.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

const folder = scratchFolders()(
  cases.flatMap(({ id, files }) => Object.entries(files).map(([path, text]) => [`${id}/${path}`, text])),
);

const requests = cases.map(({ files, ...request }) => ({
  task: "task.yaml",
  experiment: "experiment.yaml" in files ? "experiment.yaml" : undefined,
  ...request,
  cwd: join(folder, request.id),
}));

test.concurrent.each(chosenVersions(EPOCHS))("the cases resolve as in coder-eval %s", async (version) => {
  const { disagreements, accepted } = await compare(version, requests);
  expect(disagreements).toEqual([]);
  expect(accepted.length).toBeGreaterThan(cases.length / 6);
});
