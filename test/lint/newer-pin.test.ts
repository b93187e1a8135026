// A pin that is newer than any release that we know, with nothing learned of it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import { hover } from "../../server/src/features/editor/hover.ts";
import { parity } from "../../server/src/features/parity/parity.ts";
import { resolveTask } from "../../server/src/features/resolve.ts";
import { jsonSchemaOf } from "../../server/src/features/schema.ts";
import { frameworkAt } from "../../server/src/project/shared-layers.ts";
import { HOLD_IN_ANY_RELEASE, restsOnRelease } from "../../server/src/rules/any-release.ts";
import { RULE_IDS, RULES } from "../../server/src/rules/registry.ts";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { exampleFiles } from "../support/example.ts";
import { lintFixture, openFixture, ROOT } from "../support/fixture.ts";

const NEWER = { release: "0.99.0" };
const CAVEAT = /That holds for coder-eval 0\.12\.16; 0\.99\.0 may differ\./;

test.each(RULES.filter(({ docs }) => !docs.flags || !("release" in docs.flags)))(
  "$id is a warning without a fix, unless no release can change it",
  ({ id, docs }) => {
    const [known, newer] = ["0.12.16", NEWER.release].map((release) =>
      lintFixture(docs.bad, { ...docs.flags, release }).filter(({ rule }) => rule === id),
    );
    // Its example names a rule that rests on the release, and so may be needed there.
    if (id === "unused-ignore") return expect(newer).toEqual([]);
    if (!restsOnRelease(id)) return expect(newer).toEqual(known);
    expect(newer.length).toBeGreaterThan(0);
    for (const finding of newer) {
      expect(finding).toMatchObject({ message: expect.stringMatching(CAVEAT), fixes: [] });
      expect(finding.severity).not.toBe("error");
    }
  },
);

test("each rule that is said to hold in any release exists", () => {
  expect(RULE_IDS).toEqual(expect.arrayContaining(HOLD_IN_ANY_RELEASE));
});

test("a policy stays an error, and a raised rule does not", () => {
  const config = "rules: { unknown-key: error }\npolicies: [{ id: tagged, require: tags, message: Tag it. }]";
  const findings = lintFixture(`run_limits: { new_cap: 1 }\n# file: task-lint.yaml\n${config}`, NEWER);
  expect(findings.map(({ rule, severity }) => `${rule} ${severity}`).sort()).toEqual([
    "tagged error",
    "unknown-key warning",
  ]);
});

test.each([
  [".coder-eval-version", "0.99.0"],
  [".coder-eval-version", ">=0.99"],
  ["requirements.txt", "coder-eval~=0.99.0"],
  ["pyproject.toml", '[project]\ndependencies = ["coder-eval>0.12.16"]'],
  ["task-lint.yaml", "coder-eval: 0.99.0"],
])("%s with %s is such a pin, and the finding points to learn", (file, text) => {
  expect(lintFixture({ ...exampleFiles("run_limits: { new_cap: 1 }"), [file]: text })).toMatchObject([
    { severity: "warning", message: expect.stringMatching(/may differ\. Run task-lint learn/) },
  ]);
});

test("with no pin, an unknown key is an error that points to learn", () => {
  expect(lintFixture("run_limits: { new_cap: 1 }")).toMatchObject([
    { severity: "error", message: expect.stringContaining("newer than 0.12.16, run task-lint learn") },
  ]);
});

test("a flag or a run may set what we do not know", () => {
  const flags = { ...NEWER, driver: "pod", defines: ["run_limits.new_cap=1", "simulation.enabled=false"] };
  const findings = lintFixture("# file: task-lint.yaml\nruns: [{ set: { sandbox.new_key: 1 } }]", flags);
  expect(findings.map(({ severity }) => severity)).toEqual(Array(4).fill("warning"));
});

describe("resolve", () => {
  const resolved = (fixture) => resolveTask(openFixture(fixture, NEWER).workspace, "task.yaml");

  test("gives what it cannot read as it is written", () => {
    const { runs, doubts, refusals, caveat } = resolved(`
      sandbox: { docker: { network: llm_only, egress: { hosts: [a] } } }
      success_criteria: [{ type: http_check, url: x }]
      # file: experiment.yaml
      experiment_id: e
      defaults: { run_limits: { new_cap: 3 }, prompt_mutations: [{ type: shuffle }] }
      variants: [{ variant_id: a }]`);
    expect({ refusals, caveat }).toEqual({ refusals: [], caveat: expect.stringContaining("0.99.0") });
    expect(doubts).toHaveLength(5);
    expect(runs[0].config).toMatchObject({
      initial_prompt: "Write out.txt.",
      run_limits: { max_turns: 100, new_cap: 3 },
      sandbox: { docker: { network: "llm_only", egress: { hosts: ["a"] }, extra_mounts: [] } },
      success_criteria: [{ type: "http_check", url: "x" }],
    });
  });

  test("still refuses what no release could load", () => {
    expect(resolved("initial_prompt_file: gone.md")).toMatchObject({ runs: [], refusals: [{ rule: "missing-path" }] });
  });
});

test("parity and hover do not call a task refused", () => {
  const { workspace } = openFixture("sandbox: { docker: { network: llm_only } }", NEWER);
  expect(parity(workspace, ".")).toMatchObject({ notCompared: [] });
  expect(hover(workspace, `${ROOT}/task.yaml`, 22).markdown).toContain("`llm_only` from the task");
});

test("parity says so, and the schema suggests without refusing", () => {
  const { workspace } = openFixture("", NEWER);
  for (const path of [undefined, "task.yaml", "."]) expect(parity(workspace, path).caveat).toContain("may differ");
  const schema = jsonSchemaOf("task", frameworkAt(workspace, ROOT));
  expect(new Ajv({ allowUnionTypes: true }).validate(schema, { run_limits: { new_cap: 1, max_turns: 0 } })).toBe(true);
  expect(JSON.stringify(schema)).toContain("max_turns");
});

describe("upgrade", () => {
  const suite = (pin, fixture) => {
    const cwd = temporaryFolder({ ...exampleFiles(fixture), ".coder-eval-version": pin });
    const read = (file) => readFileSync(join(cwd, file), "utf8");
    return { read, run: (...args) => taskLint(["upgrade", ...args], { cwd }) };
  };

  test("to it from our newest finds no change, says why, and moves the pin", () => {
    const { read, run } = suite("0.12.16", "agent: { type: codex, disallowed_tools: [Bash] }");
    const report = JSON.parse(run("0.99.0", "--fix", "--format", "json").stdout);
    expect(report).toMatchObject({ findings: [], gone: [], caveat: expect.stringContaining("may differ") });
    expect(read(".coder-eval-version")).toBe("0.99.0");
  });

  test("to it migrates nothing, and names the way", () => {
    const { read, run } = suite("0.8.9", "simulation: { enabled: true, persona: p, goal: g, parallel_trials: true }");
    expect(run("0.99.0").status).toBe(0);
    expect(run("0.99.0", "--fix").stderr).toContain("Upgrade to 0.12.16 first");
    expect([read(".coder-eval-version"), read("task.yaml")]).toEqual(["0.8.9", expect.stringContaining("parallel")]);
  });

  test("from it to a release that we know is exact", () => {
    const { run } = suite("0.99.0", "run_limits: { new_cap: 1 }");
    expect(run("0.12.16")).toMatchObject({ status: 1, stdout: expect.stringContaining("1 break,") });
  });
});

test("init takes a launch that sets what we do not know", () => {
  const cwd = temporaryFolder({
    ...exampleFiles(""),
    ".coder-eval-version": "0.99.0",
    Makefile: "eval:\n\tcoder-eval run task.yaml --type novel -D run_limits.new_cap=1\n",
  });
  expect([taskLint(["init"], { cwd }).status, taskLint([], { cwd }).status]).toEqual([0, 0]);
});
