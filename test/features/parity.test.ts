import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { RELEASES } from "../../server/src/base/release.ts";
import { parity } from "../../server/src/features/parity/parity.ts";
import { renderParity } from "../../server/src/features/parity/render.ts";
import { widthOf } from "../../server/src/features/text-layout.ts";
import { REPOSITORY, taskLint, temporaryFolder } from "../support/command.ts";
import { exampleFiles } from "../support/example.ts";
import { openFixture } from "../support/fixture.ts";

const SIX = ["claude-code", "codex", "antigravity", "opencode", "pi", "delegate"];
const TWO = ["claude-code", "codex"];
const task = (text = "") => exampleFiles(text)["task.yaml"];

function report(fixture, flags = {}, path = "task.yaml") {
  return parity(openFixture(fixture, { release: "0.12.16", ...flags }).workspace, path);
}

function row(fixture, setting, flags) {
  const found = report(fixture, { types: TWO, ...flags }).tables[0].rows.find((each) => each.setting === setting);
  return found && [found.verdict, ...found.cells.map(({ gets }) => gets)];
}

const widest = (text) => Math.max(...text.split("\n").map(widthOf));

describe("a task's table", () => {
  test.each([
    ["0.9.6", ["differs", "4 model calls", "ignored"]],
    ["0.11.2", ["differs", "4 model calls", "cut off at 4 tool calls"]],
    ["0.12.6", ["same", "4 model calls", "4 model calls"]],
  ])("max_turns in %s", (release, expected) => {
    expect(row("run_limits: { max_turns: 4 }", "run_limits.max_turns", { release })).toEqual(expected);
  });

  test.each([
    [
      "agent: { system_prompt: Hi }",
      "agent.system_prompt",
      "0.9.6",
      ["differs", "replaces the built-in one", "dropped"],
    ],
    ["agent: { system_prompt: Hi }", "agent.system_prompt", "0.10.1", ["same", "added", "added"]],
    [
      "agent: { disallowed_tools: [Bash] }",
      "agent.disallowed_tools",
      "0.12.16",
      ["differs", "no Bash", "still has Bash"],
    ],
    [
      "agent: { disallowed_tools: [TodoWrite] }",
      "agent.disallowed_tools",
      "0.12.16",
      ["same", "no TodoWrite", "has no such tool"],
    ],
    ["agent: { permission_mode: plan }", "agent.permission_mode", "0.12.16", ["differs", "plan", "full access"]],
    [
      "agent: { permission_mode: bypassPermissions }",
      "agent.permission_mode",
      "0.12.16",
      ["same", "full access", "full access"],
    ],
    ["", "agent.permission_mode", "0.12.16", ["default", "acceptEdits", "full access"]],
    ["", "agent.model", "0.12.16", ["differs", "claude-sonnet-4-6", "foreign id claude-sonnet-4-6"]],
    ["agent: { model: null }", "agent.model", "0.12.16", ["same", "its own default", "its own default"]],
    ["run_limits: { max_turns: many }", "run_limits.max_turns", "0.12.16", undefined],
    ["agent: { type: claude-code, setting_sources: [user] }", "task", "0.12.16", ["differs", "runs", "skipped"]],
    [
      "agent: { type: claude-code, setting_sources: [user] }",
      "agent.setting_sources",
      "0.12.16",
      ["differs", "user", "refused"],
    ],
    ["", "task", "0.12.16", undefined],
  ])("%s gives %s in %s", (fixture, setting, release, expected) => {
    expect(row(fixture, setting, { release })).toEqual(expected);
  });

  test.each([
    ["0.12.9", "ignored"],
    ["0.12.10", "only Read, Grep"],
    ["0.12.11", "only Read"],
  ])("an allow list on antigravity in %s", (release, expected) => {
    const flags = { release, types: ["antigravity"] };
    expect(row("agent: { allowed_tools: [Read, Grep, Skill] }", "agent.allowed_tools", flags)[1]).toBe(expected);
  });

  test("a tool name that a harness never reports", () => {
    const fixture = "success_criteria: [{ type: command_executed, description: x, tool_name: Read }]";
    expect(row(fixture, "tool_name: Read", { types: [...TWO, "delegate"] })).toEqual([
      "differs",
      "seen",
      "seen as Bash",
      "unknown",
    ]);
  });

  test("a plugin that one harness does not load, even with the rule off", () => {
    const fixture = `
      agent: { plugins: [{ type: local, path: $ROOT/skills }] }
      # file: skills/report/SKILL.md
      ---
      name: a
      description: A skill.
      ---
      # file: task-lint.yaml
      variables: { ROOT: . }
      rules: { plugin-not-loaded: "off" }`;
    expect(row(fixture, "agent.plugins")).toEqual(["differs", "skills of 0 of 1 plugin", "skills of 1 plugin"]);
  });

  const KIT = `
      agent: { plugins: [{ type: local, path: $ROOT }] }
      # file: task-lint.yaml
      variables: { ROOT: . }`;
  const skill = (folder, head) => `\n      # file: ${folder}/SKILL.md\n      ---\n      ${head}\n      ---`;

  test("harnesses that each miss another skill differ", () => {
    const fixture = KIT + skill("skills/a", "name: a") + skill("skills/b", "description: It does: things.");
    expect(row(fixture, "agent.plugins", { types: ["claude-code", "antigravity"] })).toEqual([
      "differs",
      "1 of 2 skills",
      "1 of 2 skills",
    ]);
  });

  test("a plugin's hooks make a difference", () => {
    expect(row(KIT, "agent.plugins")[0]).toBe("same");
    const hooks = JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command: "make" }] }] } });
    expect(row(`${KIT}\n      # file: hooks/hooks.json\n      ${hooks}`, "agent.plugins")[0]).toBe("differs");
  });

  test("a harness's trait has a row only where the task feels it", () => {
    const fixture = `
      sandbox: { template_sources: [{ type: starter_files, files: [{ path: CLAUDE.md, content: x }] }] }
      success_criteria: [{ type: command_executed, description: d, command_pattern: bash, require_success: true }]`;
    const rows = (types) =>
      ["instruction files", "command_pattern", "require_success"].map((name) => row(fixture, name, { types }));
    expect(rows(TWO)).toEqual([
      ["differs", "read", "not read"],
      ["differs", "as written", "matches other calls"],
      undefined,
    ]);
    expect(rows(["claude-code", "opencode"])).toEqual([
      undefined,
      undefined,
      ["differs", "applied", "failures count too"],
    ]);
  });

  test("what is not known is never shown as honored", () => {
    const fixture = `
      agent: { system_prompt: Hi, permission_mode: bypassPermissions }
      # file: task-lint.yaml
      custom-harnesses: { mine: { fields: { task_timeout: honored } } }`;
    const { rows } = report(fixture, { types: ["claude-code", "mine"], model: "m" }).tables[0];
    const known = rows.filter(({ cells }) => cells[1].state !== "unknown" || cells[1].gets !== "unknown");
    expect(known.map(({ setting }) => setting)).toEqual(["run_limits.task_timeout"]);
    expect(rows.filter(({ verdict }) => verdict === "same")).toEqual(known);
  });

  test("nor is a harness that nobody declared said to run", () => {
    expect(row("", "task", { types: ["codex", "codx"] })).toEqual(["unknown", "runs", "unknown"]);
  });

  test("a harness that the release lacks keeps its column", () => {
    const flags = { release: "0.9.6", types: ["codex", "opencode"] };
    expect(row("", "task", flags)).toEqual(["differs", "runs", "skipped"]);
    expect(row("", "run_limits.turn_timeout", flags)).toEqual(["same", "300 s", "-"]);
  });

  test("variants that name harnesses are the columns of one table", () => {
    const fixture = `
      # file: experiment.yaml
      experiment_id: ab
      variants:
        - { variant_id: a, agent: { type: claude-code, model: sonnet } }
        - { variant_id: b, agent: { type: codex, model: gpt-5 }, run_limits: { task_timeout: 60 }, initial_prompt: Go. }`;
    const { tables, assumesHarnesses } = report(fixture);
    expect(assumesHarnesses).toBe(false);
    expect(tables.map(({ columns }) => columns.map(({ variant }) => variant))).toEqual([["a", "b"]]);
    expect(Object.fromEntries(tables[0].rows.map(({ setting, verdict }) => [setting, verdict]))).toMatchObject({
      initial_prompt: "differs",
      "agent.model": "chosen",
      "run_limits.task_timeout": "differs",
      "run_limits.turn_timeout": "same",
    });
  });

  test("with no harnesses named, all of the release are compared", () => {
    const harnesses = (flags) => report("", flags).tables[0].columns.map(({ harness }) => harness);
    expect(harnesses({})).toEqual(SIX);
    expect(harnesses({ release: "0.9.6" })).toEqual(SIX.slice(0, 3));
    expect(harnesses({ types: ["codex"] })).toEqual(["codex"]);
  });

  test("it fits 100 columns whatever the values", () => {
    const long = fc.oneof(
      fc.string({ maxLength: 300, size: "max" }),
      fc.constant("設定".repeat(90)),
      fc.constant("a\nb"),
    );
    const property = fc.property(long, fc.subarray([...SIX, "x".repeat(150), "y"], { minLength: 1 }), (text, types) => {
      const value = JSON.stringify(text);
      const files = {
        "task.yaml": task(`agent: { model: ${value}, disallowed_tools: [${value}, Bash] }\nrun_limits: { max_usd: 2 }`),
        "experiment.yaml": `experiment_id: e\nvariants: [{ variant_id: ${value} }]`,
      };
      expect(widest(renderParity(report(files, { types })))).toBeLessThanOrEqual(100);
    });
    fc.assert(property, { seed: 4, numRuns: 60 });
  });
});

describe("a folder", () => {
  const FILES = {
    "task-lint.yaml": "runs: [{ harnesses: [claude-code, codex], model-from-cli: true }]",
    "fair.yaml": task(),
    "unfair.yaml": task("agent:\n  disallowed_tools: [Bash]"),
    "broken.yaml": task("run_limits: { max_turns: many }"),
    "off.yaml": task("skip: true"),
  };

  test("says which tasks are not comparable, and why", () => {
    expect(report(FILES, {}, ".")).toMatchObject({
      tasks: 4,
      comparable: ["fair.yaml"],
      notComparable: [
        {
          file: "unfair.yaml",
          reasons: [{ setting: "agent.disallowed_tools", why: "not enforced on codex", harnesses: ["codex"], line: 2 }],
        },
      ],
      notCompared: [
        { file: "broken.yaml", why: "runs on no harness" },
        { file: "off.yaml", why: "skip: true" },
      ],
    });
  });

  test("names the release of its tasks, not that of the folder", () => {
    const files = { "tests/a.yaml": task(), "tests/.coder-eval-version": "0.10.2" };
    expect(report(files, { release: undefined }, ".").release).toBe("0.10.2");
  });

  test("stays short for many tasks", () => {
    const many = Array.from({ length: 300 }, (_, index) => [`t${index}.yaml`, FILES["unfair.yaml"]]);
    const text = renderParity(report({ ...FILES, ...Object.fromEntries(many) }, {}, "."));
    expect(text).toContain("disallowed_tools: not enforced on codex (301 tasks)");
    expect(text.split("\n").length).toBeLessThan(40);
  });
});

describe("the matrix", () => {
  const matrix = (flags) => parity(openFixture("", flags).workspace);

  test("has the harnesses and settings of the release", () => {
    const { harnesses, rows } = matrix({ release: "0.9.6" });
    expect(harnesses).toEqual(SIX.slice(0, 3));
    expect(rows.map(({ setting }) => setting)).not.toContain("agent.context_window");
    const turns = rows.find(({ setting }) => setting === "run_limits.max_turns");
    expect([turns.differs, ...turns.cells.map(({ state }) => state)]).toEqual([true, "honored", "silent", "silent"]);
  });

  test("fits 100 columns in every release", () => {
    for (const release of RELEASES) expect(widest(renderParity(matrix({ release })))).toBeLessThanOrEqual(100);
  });
});

describe("the command", () => {
  test("prints the example's table, and the same as JSON", () => {
    const [args, cwd] = [["parity", "tasks/rename-settings.yaml"], `${REPOSITORY}/examples`];
    const { status, stdout } = taskLint(args, { cwd });
    expect(status).toBe(0);
    expect(stdout).toMatch(/^! system_prompt +added +added +dropped$/m);
    const { tables } = JSON.parse(taskLint([...args, "--format", "json"], { cwd }).stdout);
    expect(tables[0].rows.find(({ setting }) => setting === "agent.system_prompt").cells[2]).toMatchObject({
      harness: "opencode",
      state: "warned",
      source: { layer: "experiment-defaults", file: "experiments/nightly.yaml", line: 9 },
    });
  });

  test.each([
    [["gone.yaml"], "gone.yaml does not exist."],
    [["other.yaml"], "other.yaml is not a task or an experiment."],
    [["."], "There are no task files in this folder."],
    [["--type", "codx"], "Did you mean codex?"],
  ])("refuses %s", (args, message) => {
    const result = taskLint(["parity", ...args], { cwd: temporaryFolder({ "other.yaml": "a: 1" }) });
    expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
  });

  test("a value cannot act on the terminal", () => {
    const cwd = temporaryFolder({ "a.yaml": task('agent: { model: "\\e[2Jx" }') });
    expect(taskLint(["parity", "a.yaml"], { cwd }).stdout).toContain("\uFFFD[2Jx");
  });
});

test("the matrix is that of a pin which lies below the config, beside the tasks", () => {
  const files = {
    "task-lint.yaml": "include: [evals]",
    "evals/.coder-eval-version": "0.11.2",
    "evals/a.yaml": "task_id: a",
  };
  expect(parity(openFixture(files).workspace)).toMatchObject({ release: "0.11.2", isPinned: true });
});
