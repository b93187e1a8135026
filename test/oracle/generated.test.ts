import fc from "fast-check";
import { expect, test } from "vitest";
import { compare } from "./compare.ts";
import { mutationsOf, SUPPORT_FILES, scenarios, toYaml } from "./generate.ts";
import { chosenVersions, EPOCHS, ourRelease, SAMPLES, seedOf } from "./oracle.ts";
import { scratchFolders } from "./scratch.ts";

const folderWith = scratchFolders();

test.concurrent.each(chosenVersions(EPOCHS))(
  "generated tasks and their mutations resolve as in coder-eval %s",
  async (version) => {
    const seed = seedOf(version);
    const generated = fc.sample(scenarios(ourRelease(version)), { seed, numRuns: 150 * SAMPLES, unbiased: true });
    const first = await compareScenarios(version, generated);
    expect(first.disagreements).toEqual([]);
    expect(first.valid.length).toBeGreaterThan(generated.length / 6);

    const mutated = fc.sample(mutationsOf(first.valid), { seed, numRuns: 200 * SAMPLES, unbiased: true });
    const second = await compareScenarios(version, mutated);
    expect(second.disagreements).toEqual([]);
    expect(second.valid.length).toBeLessThan(mutated.length * (2 / 3));
  },
);

async function compareScenarios(version, all) {
  const files = all.flatMap(({ task, experiment }, index) => [
    [`task-${index}.yaml`, toYaml(task)],
    ...(experiment ? [[`experiment-${index}.yaml`, toYaml(experiment)]] : []),
  ]);
  const cwd = folderWith([...Object.entries(SUPPORT_FILES), ...files]);
  const requests = all.map((scenario, index) => ({
    id: toYaml(scenario),
    cwd,
    task: `task-${index}.yaml`,
    experiment: scenario.experiment && `experiment-${index}.yaml`,
    type: scenario.type,
    defines: Object.entries(scenario.set ?? {}).map(([path, value]) => `${path}=${toYaml(value)}`),
    env: { SUITE: cwd },
  }));
  const { disagreements, accepted } = await compare(version, requests);
  const valid = new Set(accepted);
  return { disagreements, valid: all.filter((_, index) => valid.has(requests[index])) };
}
