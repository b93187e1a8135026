// Each fix of the Parity rules, end to end: after it, an agent that behaves passes on every harness, and one that does not fails.
import { describe, expect, test } from "vitest";
import { fixAll } from "../../server/src/lint/fix/fix-all.ts";
import { PARITY_RULES } from "../../server/src/rules/parity/index.ts";
import { pluginsAt, skillText } from "../probes/plugins.ts";
import { applyFix, filesAfter } from "../support/fix.ts";
import { openFixture } from "../support/fixture.ts";
import { MODELS, runSuite } from "./driver.ts";
import { DONE, edit, insisting, oneByOne, read, shell, skill, starting, together, write } from "./script.ts";

const ALL = Object.keys(MODELS);
const PROMPT = "Make out.txt.";
const RULE = "Work with care.";
const MAKES_IT = { type: "file_exists", description: "result", path: "out.txt" };
const calls = (description, more) => ({ type: "command_executed", description, ...more });

/** A task, and an experiment with a variant for each harness. */
function suite(harnesses, task, { defaults = {}, ...files } = {}) {
  const variants = harnesses.map((type) => ({ variant_id: type, agent: { type, model: MODELS[type] } }));
  const sandbox = { python: null, ...starting({ "spec.txt": "spec\n" }) };
  const whole = {
    task_id: "a",
    description: "A task.",
    initial_prompt: PROMPT,
    sandbox,
    success_criteria: [MAKES_IT],
    ...task,
  };
  return {
    "task.yaml": JSON.stringify(whole, null, 2),
    "experiment.yaml": JSON.stringify({ experiment_id: "e", defaults, variants }, null, 2),
    "task-lint.yaml": "variables: { PROBE_FOLDER: . }",
    ...files,
  };
}

const fixedRules = new Set();

/** Makes the editor's fixes that `chosen` names by rule and title, and then those of `--fix --unsafe-fixes`. */
function fixed(files, flags, chosen = []) {
  const edited = chosen.reduce((now, [rule, title]) => applyFix(rule, now, { ...flags, title }).files, files);
  const result = fixAll(openFixture(edited, flags).workspace, [], { unsafe: true });
  for (const rule of [...chosen.map(([rule]) => rule), ...result.applied.map(({ finding }) => finding.rule)])
    fixedRules.add(rule);
  return { files: filesAfter(edited, result), titles: new Set(result.applied.map(({ fix }) => fix.title)) };
}

/** By variant: the status, the descriptions of the criteria that failed, and which files there are. */
async function resultsOf(release, files, script, args = []) {
  const outcome = await runSuite(release, { files, script, args: ["task.yaml", "-e", "experiment.yaml", ...args] });
  const variants = JSON.parse(outcome.text("run/experiment.json") || "null")?.variant_ids;
  expect(variants, outcome.output).toBeDefined();
  const resultOf = (variant) => {
    const { final_status, success_criteria_results } = outcome.recordOf("a", variant);
    const failed = success_criteria_results.filter(({ score }) => score === 0).map(({ description }) => description);
    const has = (path) => outcome.text(`run/${variant}/a/00/artifacts/a/${path}`) !== "";
    const { requests } = outcome;
    return { variant, status: final_status, failed, has, requests };
  };
  return variants.map(resultOf);
}

const statusesOf = (results) => Object.fromEntries(results.map(({ variant, status }) => [variant, status]));
const each = (harnesses, status) => Object.fromEntries(harnesses.map((harness) => [harness, status]));
const agent = (...steps) => ({ [PROMPT]: [...oneByOne(...steps), DONE] });

describe.concurrent("after the fixes", () => {
  test("a prompt, a plugin, a denied command and checks on tools hold on every harness", async () => {
    // By skill: a path that does not load it everywhere, and the folder of its plugin.
    const PLUGINS = {
      greet: ["$PROBE_FOLDER/kit/skills", "kit"],
      tilde: ["~/own", "home/own"],
      misspelt: ["$PROBE_FOLDER/libary", "library"],
      single: ["$PROBE_FOLDER/solo/skills/zz-single", "solo"],
    };
    const skills = Object.entries(PLUGINS).map(([name, [, at]]) => [
      `${at}/skills/zz-${name}/SKILL.md`,
      skillText(name),
    ]);
    const plugins = pluginsAt(...Object.values(PLUGINS).map(([path]) => path));
    const { files, titles } = fixed(
      suite(
        ALL,
        {
          agent: { plugins, disallowed_tools: ["Bash(cp:*)"] },
          success_criteria: [
            MAKES_IT,
            calls("skill", { tool_name: "Skill", command_pattern: "zz-greet" }),
            { type: "command_not_executed", description: "other", tool_name: "Skill", command_pattern: "zz-single" },
            calls("read", { tool_name: "Read", command_pattern: String.raw`spec\.txt` }),
            calls("shell", { tool_name: "bash", command_pattern: "echo" }),
          ],
        },
        { defaults: { agent: { system_prompt: RULE } }, ...Object.fromEntries(skills) },
      ),
      { release: "0.12.16" },
      [
        ["plugin-not-loaded", "solo"],
        ["tool-never-reported", "Use skill_triggered"],
        ["tool-never-reported", "Use skill_triggered"],
        ["tool-never-reported", "Drop tool_name"],
      ],
    );
    expect(titles).toEqual(
      new Set([
        "Move the text to the front of the prompt",
        "Change to $PROBE_FOLDER/kit",
        "Change to $HOME/own",
        "Change to $PROBE_FOLDER/library",
        "Change to Bash",
        "Add command_not_executed guards",
      ]),
    );
    const loads = skill("kit", "zz-greet", "$PROBE_FOLDER/kit/skills/zz-greet/SKILL.md");
    const strays = skill("solo", "zz-single", "$PROBE_FOLDER/solo/skills/zz-single/SKILL.md");
    const [good, bad] = await Promise.all([
      // This agent acts only if the moved text reaches it.
      resultsOf("0.12.16", files, { [RULE]: [...oneByOne(loads, read("spec.txt"), shell("echo hi > out.txt")), DONE] }),
      resultsOf("0.12.16", files, agent(strays, shell("cp s*.txt out.txt"))),
    ]);
    expect(statusesOf(good)).toEqual(each(ALL, "SUCCESS"));
    for (const harness of ALL) {
      const { text } = good[0].requests.find((request) => request.harness === harness);
      expect(
        Object.keys(PLUGINS).filter((name) => !text.includes(`zz-${name}`)),
        harness,
      ).toEqual([]);
    }
    expect(statusesOf(bad)).toEqual(each(ALL, "FAILURE"));
    for (const { variant, failed } of bad)
      expect(failed, variant).toEqual(
        expect.arrayContaining(["skill", "other", "read", "shell", expect.stringContaining("denied command")]),
      );
  });

  test("a list without the shell keeps it from every harness, and codex may still read", async () => {
    const { files, titles } = fixed(suite(ALL, { agent: { allowed_tools: ["Read", "Write"], system_prompt: RULE } }), {
      release: "0.12.16",
    });
    expect(titles).toEqual(
      new Set([
        "Move the text to the front of the prompt",
        "Deny the tools that still run",
        "Add command_not_executed guards",
      ]),
    );
    const [good, bad] = await Promise.all([
      resultsOf("0.12.16", files, { [RULE]: [...oneByOne(read("spec.txt"), write("out.txt")), DONE] }),
      resultsOf("0.12.16", files, agent(insisting(shell("cat spec.txt > out.txt")), { work: "Agent" })),
    ]);
    expect(statusesOf(good)).toEqual(each(ALL, "SUCCESS"));
    expect(statusesOf(bad)).toEqual(each(ALL, "FAILURE"));
    // The others ran the command, and the guard caught it.
    expect(bad.filter(({ has }) => !has("out.txt")).map(({ variant }) => variant)).toEqual([
      "claude-code",
      "antigravity",
    ]);
    const delegating = bad.filter(({ failed }) => failed.includes("The agent does not use Agent."));
    expect(delegating.map(({ variant }) => variant)).toEqual(["codex", "opencode"]);
  });

  const OLDER = ["claude-code", "codex", "antigravity"];

  test.for([
    ["0.11.2", OLDER],
    ["0.12.16", ALL],
  ])("denied file tools are caught under each harness's own name at %s", async ([release, harnesses]) => {
    const changed = { type: "file_contains", description: "result", path: "spec.txt", includes: ["changed"] };
    const task = { agent: { disallowed_tools: ["Write", "Edit"] }, success_criteria: [changed] };
    const { files } = fixed(suite(harnesses, task), { release });
    // Each agent does the job, so it fails only if the harness refuses its call or a guard catches it.
    const agents = [
      agent(shell("echo changed > spec.txt")),
      agent(shell("rm spec.txt"), insisting(write("spec.txt", "changed\n"))),
      agent(read("spec.txt"), insisting(edit("spec.txt", "spec", "changed"))),
    ];
    const results = await Promise.all(agents.map((script) => resultsOf(release, files, script)));
    expect(results.map(statusesOf)).toEqual(["SUCCESS", "FAILURE", "FAILURE"].map((status) => each(harnesses, status)));
    const onCodex = results.flat().filter(({ variant }) => variant === "codex");
    expect(onCodex.flatMap(({ failed }) => failed)).not.toContain("result");
  });

  test.for(["Raise", "Lift"])("%s lets every harness finish twelve calls in one reply", async (title) => {
    const tight = suite(OLDER, {
      run_limits: { max_turns: 2 },
      success_criteria: [MAKES_IT, calls("all", { min_count: 13 })],
    });
    const { files } = fixed(tight, { release: "0.11.2" }, [["max-turns-unit", title]]);
    const script = { [PROMPT]: [together(...Array(12).fill(shell("true"))), together(write("out.txt")), DONE] };
    expect(statusesOf(await resultsOf("0.11.2", files, script))).toEqual(each(OLDER, "SUCCESS"));
  });

  test("a skill that asks for tools loads on claude-code", async () => {
    const plugins = [{ type: "local", path: "$PROBE_FOLDER/kit" }];
    const loaded = calls("loaded", { tool_name: "Skill", command_pattern: "zz-greet", require_success: true });
    const before = suite(
      ["claude-code"],
      { agent: { plugins, allowed_tools: ["Bash", "Read", "Write"] }, success_criteria: [loaded] },
      { "kit/skills/zz-greet/SKILL.md": skillText("greet", "allowed-tools: Bash\n") },
    );
    const { files, titles } = fixed(before, { release: "0.12.16" });
    expect(titles).toEqual(new Set(["Add Skill to allowed_tools"]));
    const runs = [before, files].map((version) => resultsOf("0.12.16", version, agent(skill("kit", "zz-greet"))));
    expect((await Promise.all(runs)).map(([{ status }]) => status)).toEqual(["FAILURE", "SUCCESS"]);
  });

  test("a task that was written for claude-code runs on codex, with a model of its own", async () => {
    const written = { type: "claude-code", setting_sources: [], permission_mode: "plan", allowed_tools: ["Read"] };
    const experiment = JSON.stringify({ experiment_id: "e", variants: [{ variant_id: "codex" }] });
    const { files, titles } = fixed(
      { ...suite([], { agent: written }), "experiment.yaml": experiment },
      { release: "0.12.16", types: ["codex"] },
      ["harness-rejects-field", "permission-mode-ignored", "tool-policy-ignored"].map((rule) => [rule, "Remove"]),
    );
    expect(titles).toEqual(new Set(["Remove type", "Set model: null"]));
    const scripts = [agent(write("out.txt")), agent()];
    const [[good], [idle]] = await Promise.all(
      scripts.map((script) => resultsOf("0.12.16", files, script, ["--type", "codex"])),
    );
    expect([good.status, idle.status]).toEqual(["SUCCESS", "FAILURE"]);
    expect(good.requests[0].body.model).toMatch(/^gpt-/);
  });
});

test("the tests above make a fix of each Parity rule that has one", () => {
  expect(PARITY_RULES.filter(({ id, docs }) => docs.fix && !fixedRules.has(id)).map(({ id }) => id)).toEqual([]);
});
