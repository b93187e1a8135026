import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { unique, uniqueBy } from "../../server/src/base/collections.ts";
import { taskLint } from "../support/command.ts";
import { copyOfCorpus } from "../support/suites.ts";
import { contentsOf, launchesIn, resolveAll } from "./fixed-suite.ts";
import { ask } from "./oracle.ts";

const TARGET = "0.12.16";

/** For each task, what fails where the release's own docker code has laid out its container, and what its mounts show. */
async function containersOf(requests) {
  const answers = [];
  for await (const line of ask(TARGET, "container.py", requests))
    answers.push({ ...requests[answers.length], ...JSON.parse(line) });
  return answers;
}

test("upgrade foretells what fails in the real release's containers, and --fix --unsafe-fixes mends it", async () => {
  const cwd = copyOfCorpus();
  const before = contentsOf(cwd);
  const upgrade = (...flags) => JSON.parse(taskLint(["upgrade", TARGET, "--format", "json", ...flags], { cwd }).stdout);
  const foretold = upgrade().findings;
  // Those with a reference do not load before the fix. None of them has a command that leaves its sandbox.
  const withScripts = launchesIn(cwd, TARGET).filter(({ task, experiment }) => {
    const text = before.get(relative(cwd, task));
    return experiment.endsWith("nightly.yaml") && /TASK_DIR|SKILLS_REPO_PATH/.test(text) && !/^reference:/m.test(text);
  });
  const failing = (await containersOf(withScripts)).filter(({ failures }) => failures.length > 0);
  upgrade("--fix", "--unsafe-fixes");
  const after = contentsOf(cwd);

  const named = (rule) => unique(foretold.filter((finding) => finding.rule === rule).map(({ file }) => file)).sort();
  const losing = (kind) =>
    failing
      .flatMap(({ task, failures }) => (failures.some((each) => each.startsWith(kind)) ? relative(cwd, task) : []))
      .sort();
  expect(named("path-not-in-container")).toEqual(losing("path"));
  expect(named("import-not-in-container")).toEqual(losing("import"));
  expect([losing("path").length, losing("import").length]).toEqual([232, 120]);

  // Their scripts start now, and no new mount shows a task or a reference.
  const containers = await containersOf(failing.map(({ task, experiment, env }) => ({ task, experiment, env })));
  expect(containers.filter(({ failures }) => failures.length > 0)).toEqual([]);
  const shown = unique(containers.flatMap((container) => container.shown)).map((file) => relative(cwd, file));
  expect(shown.length).toBeGreaterThan(100);
  expect(shown.filter((file) => /^task_id:/m.test(after.get(file)) || file.endsWith("/RESOLUTION.md"))).toEqual([]);

  // The release loads every task, and nothing else has changed.
  const launches = uniqueBy(launchesIn(cwd, TARGET), ({ task }) => task);
  expect(launches).toHaveLength(873);
  expect((await resolveAll(TARGET, launches)).filter(({ configs }) => !configs)).toEqual([]);

  const pin = "tests/.coder-eval-version";
  const expected = new Map(before).set(pin, before.get(pin).replace("0.10.2", TARGET));
  for (const { task } of launches) {
    const path = relative(cwd, task);
    const [line, name] = /(?<=^reference:\n {2})file: (\S+)/m.exec(before.get(path)) ?? [];
    if (!line) continue;
    expected.set(path, before.get(path).replace(line, "directory: reference"));
    expected.set(join(dirname(path), "reference", name), before.get(join(dirname(path), name)));
  }
  const changed = unique([...expected.keys(), ...after.keys()]).filter(
    (path) => expected.get(path) !== after.get(path),
  );
  expect(changed.sort()).toEqual(failing.map(({ task }) => relative(cwd, task)).sort());
});
