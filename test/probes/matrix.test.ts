import { expect, test } from "vitest";
import { unique } from "../../server/src/base/collections.ts";
import { matchRelease, NEWEST_RELEASE, OLDEST_RELEASE, RELEASES } from "../../server/src/base/release.ts";
import { Matrix, ROWS } from "../../server/src/framework/matrix/matrix.ts";
import { toolRows } from "../../server/src/framework/matrix/tool-rows.ts";
import { agentProbes } from "./agent-probes.ts";
import { withRelease } from "./bench.ts";
import { limitProbes } from "./limit-probes.ts";
import { finished, Refusal } from "./observe.ts";
import { sandboxProbes } from "./sandbox-probes.ts";
import { toolProbes } from "./tool-probes.ts";

const PROBES = { ...limitProbes, ...agentProbes, ...sandboxProbes, ...toolProbes };
const FEATURES = Object.keys({ ...ROWS, ...toolRows });
/** These wait for real seconds, so by default they run only around their own row's changes. */
const SLOW = ["task_timeout", "turn_timeout", "require_token_telemetry"];
/** Not what an adapter does. The last two are facts about the vendors. */
const NOT_OBSERVED = ["note", "evidence", "since", "vendor", "needsProvider"];

const CHOSEN = process.env.TASK_LINT_RELEASES?.split(/[,\s]+/).filter(Boolean);
const DEFAULT_RELEASES = releasesAround(FEATURES);

function cellsAt(release, features) {
  const matrix = new Matrix(release);
  return features.flatMap((feature) =>
    [...matrix.agents, "none"].map((harness) => {
      const cell = feature in ROWS ? matrix.cell(feature, harness) : matrix.tool(feature, harness);
      return { feature, harness, cell };
    }),
  );
}

/** The oldest, the newest, and those on both sides of a change in these rows. A new harness is a change. */
function releasesAround(features) {
  const states = RELEASES.map((release) => JSON.stringify(cellsAt(release, features)));
  const sides = RELEASES.filter((_, at) => states[at] !== states[at - 1] || states[at] !== states[at + 1]);
  return unique([OLDEST_RELEASE, ...sides, NEWEST_RELEASE]);
}

function cellsToProbe(release, everything) {
  const features = FEATURES.filter(
    (feature) => everything || !SLOW.includes(feature) || releasesAround([feature]).includes(release),
  );
  return cellsAt(release, features).filter(({ cell }) => cell.evidence.how === "ran");
}

/** False, empty and missing mean the same in a cell, and lists have no order. */
function factsOf(cell) {
  return Object.fromEntries(
    Object.entries(cell)
      .filter(([key, value]) => !NOT_OBSERVED.includes(key) && value && value.length !== 0)
      .map(([key, value]) => [key, Array.isArray(value) ? value.toSorted() : value]),
  );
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

test.concurrent.for(CHOSEN?.length ? CHOSEN : DEFAULT_RELEASES)(
  "coder-eval %s does as the matrix says",
  async (version) => {
    const release = matchRelease(version)?.release;
    expect(release, `${version} in TASK_LINT_RELEASES is not a version`).toBeDefined();
    const cells = cellsToProbe(release, CHOSEN?.length);
    const seen = await withRelease(version, (run) =>
      Promise.all(cells.map(({ feature, harness }) => observe(feature, harness, release, run))),
    );
    const table = (values) =>
      Object.fromEntries(cells.map(({ feature, harness }, at) => [`${feature} on ${harness}`, factsOf(values[at])]));
    expect(table(seen)).toEqual(table(cells.map(({ cell }) => cell)));
  },
);

test("every cell that says it ran is probed by default", () => {
  const nameOf = ({ feature, harness, cell }) => `${feature} on ${harness} since ${cell.since ?? "the start"}`;
  const claimed = RELEASES.flatMap((release) => cellsAt(release, FEATURES)).filter(
    ({ cell }) => cell.evidence.how === "ran",
  );
  const probed = DEFAULT_RELEASES.flatMap((release) => cellsToProbe(release)).filter(({ feature }) => PROBES[feature]);
  expect(new Set(probed.map(nameOf))).toEqual(new Set(claimed.map(nameOf)));
});
