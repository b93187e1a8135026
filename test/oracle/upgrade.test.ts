import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { unique, uniqueBy } from "../../server/src/base/collections.ts";
import { taskLint } from "../support/command.ts";
import { copyOfCorpus } from "../support/suites.ts";
import { contentsOf, launchesIn, resolveAll } from "./fixed-suite.ts";

test("upgrade --fix --unsafe-fixes leaves a corpus that coder-eval 0.12.16 loads, with nothing lost", async () => {
  const cwd = copyOfCorpus();
  const before = contentsOf(cwd);
  const { stdout, stderr } = taskLint(["upgrade", "0.12.16", "--fix", "--unsafe-fixes", "--format", "json"], { cwd });
  expect(stderr).toContain("Fixed 297 findings");
  const after = contentsOf(cwd);

  const launches = uniqueBy(launchesIn(cwd, "0.12.16"), ({ task }) => task);
  expect(launches).toHaveLength(873);
  expect((await resolveAll("0.12.16", launches)).filter(({ configs }) => !configs)).toEqual([]);

  const expected = new Map(before).set(
    "tests/.coder-eval-version",
    before.get("tests/.coder-eval-version").replace("0.10.2", "0.12.16"),
  );
  for (const { task } of launches) {
    const path = relative(cwd, task);
    const [line, name] = /(?<=^reference:\n {2})file: (\S+)/m.exec(before.get(path)) ?? [];
    if (!line) continue;
    expected.set(path, before.get(path).replace(line, "directory: reference"));
    expected.set(join(dirname(path), "reference", name), before.get(join(dirname(path), name)));
  }
  expect(
    unique([...expected.keys(), ...after.keys()]).filter((path) => expected.get(path) !== after.get(path)),
  ).toEqual([]);

  // What is left: commands that name a script of the repository, which the container no longer has.
  const mounts = JSON.parse(stdout).findings.filter(
    ({ rule, message }) => rule === "path-not-in-container" && message.includes("extra_mounts"),
  );
  const named = new Set(mounts.map(({ file }) => file));
  const runsScript = /^ *(?:- )?command: .*\$\{?SKILLS_REPO_PATH\}?\/tests\//m;
  const hit = launches
    .filter(({ experiment }) => experiment.endsWith("nightly.yaml"))
    .map(({ task }) => relative(cwd, task))
    .filter((path) => runsScript.test(before.get(path)));
  expect(hit.length).toBeGreaterThan(100);
  expect(hit.filter((path) => !named.has(path))).toEqual([]);
  expect(named.size).toBeGreaterThanOrEqual(170);
});
