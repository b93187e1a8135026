import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { RELEASES } from "../../../server/src/base/release.ts";
import { draftFair, renderFair, shellLineOf } from "../../../server/src/features/parity/fair/index.ts";
import { parity } from "../../../server/src/features/parity/parity.ts";
import { openFixture } from "../../support/fixture.ts";
import { config, experiment, task } from "./files.ts";

const THREE = ["claude-code", "codex", "antigravity"];

/** The draft for the folder `tasks`, with its experiment as data, the report, and `parity` under the new experiment. */
function fair(files, flags = {}, file = "fair.yaml") {
  const all = { release: "0.11.2", types: THREE, experiment: "e.yaml" in files ? "e.yaml" : undefined, ...flags };
  const suite = { "tasks/a.yaml": task(), ...files };
  const draft = draftFair(openFixture(suite, all).workspace, "tasks", file);
  const { tasks, leftOut } = draft.fair;
  const under = openFixture({ ...suite, [file]: draft.text }, { release: all.release, experiment: file });
  return {
    ...draft.fair,
    written: parse(draft.text),
    why: Object.fromEntries(leftOut.map(({ file, reasons }) => [file, reasons.map((r) => `${r.setting}: ${r.why}`)])),
    report: renderFair(draft, tasks.length > 0 ? shellLineOf(draft.fair, tasks.length, file) : undefined).replace(
      /\s+/g,
      " ",
    ),
    comparable: parity(under.workspace, "tasks").comparable,
  };
}
const ofConfig = { types: undefined, experiment: undefined };

describe("the experiment", () => {
  test.each(RELEASES)("makes an ordinary task comparable on %s", (release) => {
    const defaults = {
      agent: { permission_mode: "acceptEdits", allowed_tools: ["Bash", "Read"], system_prompt: "Be brief." },
      run_limits: { max_turns: 80 },
    };
    const { tasks, comparable } = fair(
      { "e.yaml": experiment(defaults) },
      { release, types: ["claude-code", "codex"] },
    );
    expect([tasks, comparable]).toEqual([["tasks/a.yaml"], ["tasks/a.yaml"]]);
  });

  test("has a variant for each harness, over the run's own defaults", () => {
    const defaults = { run_limits: { max_turns: 80 }, repeats: 2 };
    const { written, report } = fair({ "e.yaml": experiment(defaults, [{ variant_id: "v", driver: "tempdir" }]) });
    expect(written.defaults).toEqual(defaults);
    expect(written.variants).toEqual(
      THREE.map((type) => ({
        variant_id: type,
        driver: "tempdir",
        agent: { type, model: null, permission_mode: "bypassPermissions", allowed_tools: null },
        run_limits: { max_turns: null },
      })),
    );
    expect(report).toContain("The models are yours to fill in");
    expect(report).toContain("full access is to the host (1 task)");
  });

  test("keeps even a tight cap where the harnesses count it alike", () => {
    const files = { "tasks/a.yaml": task({ run_limits: { max_turns: 3 } }) };
    const { written, tasks } = fair(files, { release: "0.12.16" });
    expect([written.variants[0].run_limits, tasks]).toEqual([undefined, ["tasks/a.yaml"]]);
  });

  test("without a run, lifts the low packaged cap, keeps the packaged hook and points to other experiments", () => {
    const { written, tasks, report } = fair({ "other.yaml": experiment() }, { release: "0.10.2" });
    expect(tasks).toHaveLength(1);
    expect(written.variants[0].run_limits).toEqual({ max_turns: null });
    expect(Object.keys(written.defaults)).toEqual(["post_run"]);
    expect(report).toContain("such as other.yaml, name it with -e");
  });

  test("moves a system prompt that a harness drops, unless the task has its own", () => {
    const files = {
      "e.yaml": experiment({ agent: { system_prompt_file: "rules.md" } }, [
        { variant_id: "usual" },
        { variant_id: "short", initial_prompt: "Go." },
      ]),
      "rules.md": "Be brief.\n",
      "tasks/own.yaml": task({ agent: { system_prompt: "Be long." } }),
    };
    const { written, why, tasks } = fair(files, { release: "0.12.16", types: ["codex", "opencode"] });
    expect(written.variants[0].prompt_mutations).toEqual([{ type: "prefix", content: "Be brief." }]);
    expect(written.variants[1].initial_prompt).toBe("Be brief.\n\nGo.");
    expect([tasks, Object.keys(why)]).toEqual([["tasks/a.yaml"], ["tasks/own.yaml"]]);
  });

  test("tries each treatment on each harness", () => {
    const suffix = { variant_id: "hint", prompt_mutations: [{ type: "suffix", content: "Think." }] };
    const files = { "e.yaml": experiment({}, [{ variant_id: "plain" }, suffix]) };
    const { variants, comparable } = fair(files, { types: ["codex", "claude-code"] });
    expect(variants.map(({ id }) => id)).toEqual([
      "plain-codex",
      "hint-codex",
      "plain-claude-code",
      "hint-claude-code",
    ]);
    expect(comparable).toEqual(["tasks/a.yaml"]);
  });

  test("does not lift caps that the variants are there to compare", () => {
    const capped = (max_turns) => ({ variant_id: `cap-${max_turns}`, run_limits: { max_turns } });
    expect(fair({ "e.yaml": experiment({}, [capped(50), capped(100)]) }).tasks).toEqual([]);
  });

  test("keeps the names and models of variants that name their harness, and gives no harness another's model", () => {
    const variants = [
      { variant_id: "opus", agent: { type: "claude-code" } },
      { variant_id: "gpt", agent: { type: "codex", model: "gpt-5" } },
      { variant_id: "third", agent: { type: "antigravity" } },
    ];
    const files = { "e.yaml": experiment({ agent: { model: "claude-opus-4" } }, variants) };
    const result = fair(files, { types: undefined });
    expect(result.variants.map(({ id, model }) => [id, model])).toEqual([
      ["opus", "claude-opus-4"],
      ["gpt", "gpt-5"],
      ["third", null],
    ]);
    expect(result.report).toContain("set one for third in fair.yaml");
  });

  test("spells relative paths from its own folder", () => {
    const sources = ["seed", "$ROOT/seed", "seed/$KIND", "/abs"].map((path) => ({ type: "template_dir", path }));
    const files = {
      "e.yaml": experiment({ agent: { system_prompt_file: "text/s.md" }, template_sources: sources }, [
        { variant_id: "v", initial_prompt_file: "text/p.md" },
      ]),
      "text/s.md": "Be brief.",
      "text/p.md": "Go.",
      "seed/x": "",
    };
    const { written, comparable } = fair(files, {}, "new/deep/fair.yaml");
    expect(written.defaults.agent.system_prompt_file).toBe("../../text/s.md");
    expect(written.variants[0].initial_prompt_file).toBe("../../text/p.md");
    expect(written.defaults.template_sources.map(({ path }) => path)).toEqual([
      "../../seed",
      "$ROOT/seed",
      "../../seed/$KIND",
      "/abs",
    ]);
    expect(comparable).toEqual(["tasks/a.yaml"]);
  });

  test("lets claude-code have full access as a container's root, and asks for nothing elsewhere", () => {
    const files = { "e.yaml": experiment({ driver: "docker" }) };
    const { env, written, report } = fair(files);
    expect([env, written.defaults.sandbox.docker.env_passthrough_extra]).toEqual([{ IS_SANDBOX: "1" }, ["IS_SANDBOX"]]);
    expect(report).toContain("IS_SANDBOX=1 coder-eval run");
    expect([fair({}).env, fair(files, { types: ["codex", "antigravity"] }).env]).toEqual([{}, {}]);
  });
});

describe("a task is left out", () => {
  const calls = { type: "command_executed", description: "Searches.", tool_name: "Grep" };
  test.each([
    [{ run_limits: { max_turns: 5 } }, "run_limits.max_turns: a tight cap"],
    [{ run_limits: { max_turns: 40, expected_turns: 35 } }, "run_limits.max_turns: a tight cap"],
    [{ run_limits: { max_turns: 80, task_timeout: null, turn_timeout: null } }, "run_limits.max_turns: no timeout"],
    [{ agent: { disallowed_tools: ["Bash"] } }, "agent.disallowed_tools: not enforced"],
    [{ agent: { allowed_tools: ["Read", "Bash(git:*)"] } }, "agent.allowed_tools: it withholds the shell"],
    [{ agent: { permission_mode: "plan" } }, "agent.permission_mode: plan holds the agent back"],
    [{ agent: { type: "claude-code", setting_sources: [] } }, "task: does not run on codex and antigravity"],
    [{ success_criteria: [calls] }, "tool_name: Grep: never seen on"],
    [{ agent: { type: "none" }, initial_prompt: undefined }, "task: runs no agent"],
    [{ skip: true }, "task: skip: true"],
    [{ tags: 3 }, "task: runs on no harness"],
  ])("for %j", (more, reason) => {
    const { tasks, why } = fair({ "tasks/b.yaml": task(more) });
    expect(tasks).toEqual(["tasks/a.yaml"]);
    expect(why["tasks/b.yaml"]).toContainEqual(expect.stringContaining(reason));
  });

  test("for a tool that no harness offers once the allow list is gone", () => {
    const files = { "tasks/b.yaml": task({ success_criteria: [calls] }) };
    const { why } = fair(files, { release: "0.12.16", types: ["claude-code", "antigravity"] });
    expect(why).toEqual({ "tasks/b.yaml": ["tool_name: Grep: never seen on claude-code and antigravity"] });
  });

  test("for an id that another has", () => {
    const twin = task();
    expect(Object.keys(fair({ "tasks/a.yaml": twin, "tasks/b.yaml": twin }).why)).toEqual(["tasks/b.yaml"]);
  });

  test("for a value of the experiment, which is then named", () => {
    const { command, report } = fair({ "e.yaml": experiment({ agent: { disallowed_tools: ["Bash"] } }) });
    expect(command).toEqual([]);
    expect(report).toContain("disallowed_tools: not enforced on codex and antigravity, set in e.yaml (1 task)");
  });

  test("but not for a harness and a model of its own", () => {
    const { comparable, report } = fair({ "tasks/a.yaml": task({ agent: { type: "codex", model: "gpt-5" } }) });
    expect(comparable).toEqual(["tasks/a.yaml"]);
    expect(report).toContain("They replace the type or model of 1 task");
  });
});

describe("the run", () => {
  const nightly = { name: "nightly", experiment: "e.yaml", harnesses: ["as-written", "codex"] };
  const suite = (...runs) => ({ "e.yaml": experiment(), "task-lint.yaml": config(...runs) });

  test("keeps its folder, its filters and the flags that the variants leave alone", () => {
    const set = { "run_limits.max_turns": 90, "run_limits.task_timeout": 60, "sandbox.python.env_packages": ["a b"] };
    const files = {
      ...suite({
        ...nightly,
        cwd: "tasks",
        tags: ["x", "y"],
        "exclude-tags": ["slow"],
        "exclude-tasks": ["**/c.yaml"],
        set,
      }),
      "tasks/a.yaml": task({ tags: ["x"] }),
      "tasks/b.yaml": task({ tags: ["x", "slow"] }),
      "tasks/c.yaml": task({ tags: ["x"] }),
    };
    const flags = { ...ofConfig, defines: ["run_limits.task_timeout=70"], driver: "tempdir", model: "gpt-5" };
    const { cwd, command, leftOut, seconds, variants } = fair(files, flags);
    expect([cwd, leftOut, seconds]).toEqual(["tasks", [], 140]);
    expect(command.join(" ")).toBe(
      "coder-eval run -e ../fair.yaml --tags x,y --exclude-tags slow -D sandbox.python.env_packages=[a b] --driver tempdir -D run_limits.task_timeout=70 a.yaml",
    );
    expect(variants.map(({ model }) => model)).toEqual([null, "gpt-5"]);
  });

  test("is the only one that compares harnesses, or the one that is named", () => {
    expect(fair(suite({ harnesses: ["codex"] }, nightly), ofConfig).builtOn).toBe("e.yaml");
    const two = suite(nightly, { name: "weekly", harnesses: THREE });
    expect(() => fair(two, ofConfig)).toThrow("Choose one with --run: nightly or weekly.");
    expect(fair(two, { ...ofConfig, runs: ["weekly"] }).variants).toHaveLength(3);
  });

  test("has all harnesses where nothing names any", () => {
    const { variants, report } = fair({}, ofConfig);
    expect(variants.map(({ harness }) => harness)).toEqual(THREE);
    expect(report).toContain("Choose some with --type");
  });

  test.each([
    [{}, { types: ["codex"] }, "needs two harnesses, and the run has only codex"],
    [{}, { types: ["codx", "claude-code"] }, "Did you mean codex?"],
    [{}, { tags: ["none"] }, "has no task that the run and its filters take"],
    [{ "e.yaml": experiment({}, []) }, {}, "e.yaml does not load"],
    [suite({ harnesses: THREE }, { harnesses: THREE }), ofConfig, "a name of its own"],
    [
      { "tasks/old/b.yaml": task(), "tasks/old/.coder-eval-version": "0.9.6" },
      { release: undefined },
      "several configs or pins",
    ],
  ])("is refused where it cannot be told or cannot compare: %#", (files, flags, message) => {
    expect(() => fair(files, flags)).toThrow(message);
  });
});

describe("the ceiling", () => {
  const dataset = { rows: ["a", "b", "c", "d"].map((id) => ({ id })) };
  const dialog = { enabled: true, persona: "P.", goal: "G.", n_trials: 5, max_turns: 4 };
  const TWO = { types: ["claude-code", "codex"] };

  test("counts dataset rows, repeats, trials and variants", () => {
    const { rows, seconds, dollars, heaviest, report } = fair(
      {
        "e.yaml": experiment({ repeats: 3, run_limits: { task_timeout: 100, max_usd: 0.1 } }),
        "tasks/data.yaml": task({ dataset }),
        "tasks/talk.yaml": task({ simulation: dialog, run_limits: { task_timeout: null, turn_timeout: 10 } }),
      },
      { ...TWO, release: "0.12.16" },
    );
    expect([rows, seconds, dollars]).toEqual([2 * (3 + 12 + 5), 2 * (300 + 1200 + 5 * 40), 4]);
    expect(heaviest[0].file).toBe("tasks/data.yaml");
    expect(report).toContain("57 minutes, one row at a time. - Cost: $4.00");
    expect(report).toContain("weigh most: tasks/data.yaml (24 rows, 40 minutes) The models");
  });

  test("gives no total where a row has no limit", () => {
    const open = task({ run_limits: { task_timeout: null, turn_timeout: null, max_turns: null, max_usd: 2 } });
    const { seconds, dollars, report } = fair({ "tasks/b.yaml": open }, TWO);
    expect([seconds, dollars]).toEqual([null, null]);
    expect(report).toContain("for 2 rows. The others have no timeout.");
    expect(report).toContain("$4.00 by max_usd for 2 rows.");
  });
});

describe("with no runs declared, parity", () => {
  const verdicts = (files) => {
    const { workspace } = openFixture({ "a.yaml": task(), ...files }, { release: "0.11.2", types: THREE });
    const { rows } = parity(workspace, "a.yaml").tables[0];
    return ["agent.model", "run_limits.max_turns"].map((key) => rows.find(({ setting }) => setting === key).verdict);
  };
  const both = { agent: { model: null }, run_limits: { max_turns: null } };

  test("does not blame a packaged value that every experiment replaces", () => {
    expect(verdicts({ "e.yaml": experiment(both), "f.yaml": experiment({}, [{ variant_id: "v", ...both }]) })).toEqual([
      "same",
      "same",
    ]);
  });

  test("blames one that some launch would get", () => {
    const partly = experiment({ agent: both.agent }, [{ variant_id: "v", ...both }, { variant_id: "w" }]);
    expect(verdicts({})).toEqual(["differs", "default"]);
    expect(verdicts({ "e.yaml": experiment(both), "f.yaml": partly })).toEqual(["same", "default"]);
    expect(verdicts({ "e.yaml": experiment(both), "task-lint.yaml": config({}) })).toEqual(["differs", "default"]);
  });
});
