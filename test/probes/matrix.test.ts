import { expect, test } from "vitest";
import { unique } from "../../server/src/base/collections.ts";
import { matchRelease, NEWEST_RELEASE, OLDEST_RELEASE, RELEASES } from "../../server/src/base/release.ts";
import { ROWS } from "../../server/src/framework/matrix/matrix.ts";
import { toolRows } from "../../server/src/framework/matrix/tool-rows.ts";
import { agentProbes } from "./agent-probes.ts";
import { withRelease } from "./bench.ts";
import { CHOSEN, cellsAt, differences } from "./cells.ts";
import { limitProbes } from "./limit-probes.ts";
import { finished, Refusal } from "./observe.ts";
import { sandboxProbes } from "./sandbox-probes.ts";
import { toolProbes } from "./tool-probes.ts";

const PROBES = { ...limitProbes, ...agentProbes, ...sandboxProbes, ...toolProbes };
const FEATURES = Object.keys(PROBES);
/** These are the doing of a vendor's program, which a fake could only repeat. test/programs shows them. */
// biome-ignore format: a list of names
const SHOWN_BY_PROGRAMS = [
  "runsUnlisted", "asksForSkillsWithTools", "recordsRefusedCalls", "yieldsToAllowList", "skips", "underCountsInput",
  "parameters", "namesPlugin", "onlyIfListed", "withPatchTool", "hidesManualSkills", "bypassAsRootNeeds",
];

const DEFAULT_RELEASES = releasesAround(FEATURES);

/** The oldest, the newest, and those on both sides of a change in these rows. A new harness is a change. */
function releasesAround(features) {
  const states = RELEASES.map((release) => JSON.stringify(cellsAt(release, features)));
  const sides = RELEASES.filter((_, at) => states[at] !== states[at - 1] || states[at] !== states[at + 1]);
  return unique([OLDEST_RELEASE, ...sides, NEWEST_RELEASE]);
}

/** By default a row is probed at both ends of each span of releases in which it stays the same. */
function cellsToProbe(release, everything) {
  const features = FEATURES.filter((feature) => everything || releasesAround([feature]).includes(release));
  // On the newest release the real programs have the word.
  const grades = release === NEWEST_RELEASE && !everything ? ["fake"] : ["fake", "real program"];
  return cellsAt(release, features).filter(({ cell }) => grades.includes(cell.evidence.grade));
}

/** Thrown out of a probe at its first run, if that reached no harness. */
class NoAgent extends Error {}

async function observe(feature, harness, release, runOn) {
  async function run(scenario) {
    const outcome = await runOn(harness, scenario);
    if (outcome.record && outcome.sent.length === 0) {
      finished(outcome);
      throw new NoAgent();
    }
    return outcome;
  }
  try {
    return await PROBES[feature]({ run, harness, release });
  } catch (error) {
    if (error instanceof NoAgent) return { state: "unused" };
    // A task that is refused for another reason would prove nothing.
    const isNamed = error.message.includes(feature) || error.message.includes("A 'type: none' task cannot");
    return error instanceof Refusal && isNamed ? { state: "rejected" } : { failure: error.message };
  }
}

test.concurrent.for(CHOSEN.length > 0 ? CHOSEN : DEFAULT_RELEASES)(
  "coder-eval %s does as the matrix says",
  async (version) => {
    const release = matchRelease(version)?.release;
    expect(release, `${version} in TASK_LINT_RELEASES is not a version`).toBeDefined();
    const cells = cellsToProbe(release, CHOSEN.length > 0);
    const seen = await withRelease(version, (run) =>
      Promise.all(cells.map(({ row, harness }) => observe(row, harness, release, run))),
    );
    expect(cells.flatMap((cell, index) => differences(cell, seen[index], SHOWN_BY_PROGRAMS))).toEqual([]);
  },
);

test("every cell that says a fake showed it is probed by default", () => {
  const namesOf = (cells) =>
    cells
      .filter(({ cell }) => cell.evidence.grade === "fake")
      .map(({ row, harness, cell }) => `${row} on ${harness} since ${cell.since ?? "the start"}`);
  const claimed = RELEASES.flatMap((release) => cellsAt(release, [...Object.keys(ROWS), ...Object.keys(toolRows)]));
  const probed = DEFAULT_RELEASES.flatMap((release) => cellsToProbe(release));
  expect(new Set(namesOf(probed))).toEqual(new Set(namesOf(claimed)));
});
