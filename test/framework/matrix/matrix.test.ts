import { describe, expect, test } from "vitest";
import { compareVersions, RELEASES } from "../../../server/src/base/release.ts";
import { agent } from "../../../server/src/framework/fields/agent.ts";
import { runLimits } from "../../../server/src/framework/fields/limits.ts";
import { agentRows } from "../../../server/src/framework/matrix/agent-rows.ts";
import { limitRows } from "../../../server/src/framework/matrix/limit-rows.ts";
import { Matrix, ROWS } from "../../../server/src/framework/matrix/matrix.ts";
import { toolRows } from "../../../server/src/framework/matrix/tool-rows.ts";
import { branchesAt, fieldsAt } from "../../../server/src/framework/schema/shapes.ts";
import { lintFixture } from "../../support/fixture.ts";
import { AGENT_SAMPLES } from "./samples.ts";

const keysOf = (model, release) => [...fieldsAt(model, release).keys()].filter((key) => key !== "type");

test("the rows are the agent and run_limits fields of all releases", () => {
  const agentKeys = RELEASES.flatMap((release) =>
    branchesAt(agent, release).flatMap(([, model]) => keysOf(model, release)),
  );
  expect(new Set(Object.keys(agentRows))).toEqual(new Set(agentKeys));
  expect(new Set(Object.keys(limitRows))).toEqual(new Set(RELEASES.flatMap((release) => keysOf(runLimits, release))));
});

test.for(Object.entries({ ...ROWS, ...toolRows }))("each history of %s is in order", ([, row]) => {
  for (const [first, ...later] of Object.values(row)) {
    expect(first.since).toBeUndefined();
    const starts = later.map(({ since }) => since);
    expect(RELEASES.slice(1)).toEqual(expect.arrayContaining(starts));
    expect(starts).toEqual([...new Set(starts)].sort(compareVersions));
  }
});

describe("a cell is rejected exactly where the key does not load", () => {
  const SAMPLES = [
    ...Object.entries(AGENT_SAMPLES).map(([key, value]) => ["agent", key, value]),
    ["run_limits", "stop_early_gate_threshold", 0.5],
    ["sandbox", "record_cli", [{ tool: "mocked" }]],
  ];

  function isRefused(release, harness, [section, key, value]) {
    const task = {
      task_id: "a",
      description: "A task.",
      ...(harness !== "none" && { initial_prompt: "Go." }),
      success_criteria: [{ type: "file_exists", description: "It is there.", path: "a.txt" }],
      agent: { type: harness, system_prompt: "Be brief." },
      sandbox: { driver: "tempdir" },
    };
    const text = JSON.stringify({ ...task, [section]: { ...task[section], [key]: value } });
    return lintFixture({ "task.yaml": text }, { release }).some(({ effect }) => effect && effect !== "ignored");
  }

  test.for(RELEASES)("%s", (release) => {
    const matrix = new Matrix(release);
    for (const [harness, model] of branchesAt(agent, release)) {
      const present = [...keysOf(model, release), ...keysOf(runLimits, release)];
      const sampled = SAMPLES.map(([, key]) => key);
      // The loader asks the matrix whether a harness can stop early, so only the key's absence is independent.
      const plain = Object.keys({ ...agentRows, ...limitRows }).filter(
        (key) => !sampled.includes(key) && !(key === "stop_early" && present.includes(key)),
      );
      const refused = [
        ...SAMPLES.filter((sample) => isRefused(release, harness, sample)).map(([, key]) => key),
        ...plain.filter((key) => !present.includes(key)),
      ];
      const rejected = [...sampled, ...plain].filter((key) => matrix.cell(key, harness).state === "rejected");
      expect(rejected, harness).toEqual(refused);
    }
  });
});

test("a harness that no row names is unknown throughout", () => {
  const matrix = new Matrix(RELEASES.at(-1));
  const cells = [
    ...Object.keys(ROWS).map((feature) => matrix.cell(feature, "seventh")),
    ...Object.keys(toolRows).map((name) => matrix.tool(name, "seventh")),
  ];
  expect(new Set(cells.map(({ state }) => state))).toEqual(new Set(["unknown"]));
});
