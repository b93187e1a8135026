import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { draftConfig } from "../../server/src/features/init/init.ts";
import { lint } from "../../server/src/lint/lint.ts";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { openFixture, ROOT } from "../support/fixture.ts";
import { experiment, task } from "../support/tasks.ts";

const SUITE = {
  ".git/HEAD": "",
  "evals/.coder-eval-version": "0.11.2\n",
  "evals/tasks/api/a.yaml": task("a"),
  "evals/tasks/ui/b.yaml": task("b"),
  "evals/experiments/night.yaml": experiment(),
  "evals/experiments/smoke.yaml": experiment(),
};
const NIGHT = { experiment: "evals/experiments/night.yaml", harnesses: ["as-written"], cwd: "evals" };

/** Every draft has to load, and to take just the files that init counted. */
function init(files, options = {}) {
  const draft = draftConfig(openFixture(files).reader, { cwd: ROOT, ...options });
  const { workspace } = openFixture({ ...files, [draft.file.slice(ROOT.length + 1)]: draft.text });
  expect(lint(workspace, [draft.file]).files).toHaveLength(draft.tasks + draft.experiments);
  return { ...draft, config: parse(draft.text) ?? {} };
}

const runsOf = (files) => init({ ...SUITE, ...files }).config.runs;
const script = (text) => runsOf({ "evals/run.sh": text });
const workflow = (job, top = "") =>
  runsOf({ ".github/workflows/e.yml": `${top}\njobs:\n  evals:\n${job.replace(/^/gm, "    ")}` });

describe("the files", () => {
  test("are included by their folders, and the pin stays where it is", () => {
    const { config, text, guesses } = init(SUITE);
    expect(config).toEqual({ include: ["evals/tasks", "evals/experiments"] });
    expect(text).toContain("read from evals/.coder-eval-version");
    expect(text).toContain("# - { experiment: evals/experiments/night.yaml,");
    expect(guesses).toBe(0);
  });

  test("at the root need no include, and a missing pin is a guess", () => {
    expect(init({ "a.yaml": task("a"), "more/b.yaml": task("b") })).toMatchObject({ config: {}, tasks: 2, guesses: 1 });
  });

  test("leave out templates and fixtures", () => {
    const samples = { "evals/tasks/template.yaml": task("<name>"), "evals/tasks/ui/fixtures/x/c.yaml": task("c") };
    expect(init({ ...SUITE, ...samples }).config.exclude).toEqual([
      "evals/tasks/template.yaml",
      "evals/tasks/ui/fixtures",
    ]);
  });

  test.each(["my évals", "v[1] (old)", "a{b,c}", "true", "1.5", "#x: y", "!x"])(
    "may lie in a folder named %j",
    (name) => {
      const files = {
        [`${name}/a.yaml`]: task("a"),
        [`${name}/b.yaml`]: task("b"),
        [`${name}/Makefile`]: "x:\n\tcoder-eval run a.yaml",
      };
      expect(init(files)).toMatchObject({
        tasks: 2,
        runs: 1,
        config: { runs: [{ cwd: name, tasks: [expect.anything()] }] },
      });
    },
  );

  test("are found from a folder inside a repository, whatever a config above says", () => {
    const files = { ...SUITE, "task-lint.yaml": "include: [other]", Makefile: "x:\n\tcoder-eval run evals/tasks/ui" };
    expect(init(files, { cwd: `${ROOT}/evals` }).config).toEqual({
      include: ["tasks", "experiments"],
      runs: [{ tasks: ["tasks/ui"], harnesses: ["as-written"], cwd: ".." }],
    });
  });
});

describe("a variable", () => {
  const using = (path) => ({
    ...SUITE,
    "evals/tasks/c.yaml": task("c", `pre_run: [{ command: "sh ${path}" }]`),
    "lib/x.sh": "",
  });

  test("is guessed from where its paths exist", () => {
    expect(init(using("${REPO}/lib/x.sh")).text).toContain("  REPO: . # GUESS");
  });

  test("is left open where they exist nowhere", () => {
    const { config, text } = init(using("$REPO/gone.sh $TASK_DIR/x $HOME/y"));
    expect(config.variables).toBeUndefined();
    expect(text.match(/# \w+: which/g)).toEqual(["# REPO: which"]);
  });

  test.each([
    ["evals/Makefile", "REPO ?= $(shell cd ../lib && pwd)\nx:\n\tREPO=$(REPO) coder-eval run tasks"],
    ["evals/Makefile", "export REPO := $(abspath ../lib)\nx:\n\tcoder-eval run tasks"],
    ["evals/Makefile", "x:\n\tREPO=$(CURDIR)/../lib coder-eval run tasks"],
    ["evals/run.sh", 'export REPO="$(git rev-parse --show-toplevel)/lib"\ncoder-eval run evals/tasks'],
    [
      ".github/workflows/e.yml",
      "jobs:\n  x:\n    env:\n      REPO: ${{ github.workspace }}/lib\n    steps: [{ run: coder-eval run evals/tasks }]",
    ],
  ])("is taken from %s: %j", (name, text) => {
    expect(init({ ...using("$REPO/x.sh"), [name]: text })).toMatchObject({
      config: { variables: { REPO: "lib" } },
      guesses: 0,
    });
  });
});

describe("a launch in a Makefile", () => {
  test("is read through make's variables, with CRLF too", () => {
    const makefile = [
      "EVAL := FOO=1 .venv/bin/coder-eval # the program",
      "TASKS := $(shell find tasks -name '*.yaml' -type f)",
      "JOBS ?= 4",
      "night:",
      "\t@$(EVAL) run $(TASKS) -j $(JOBS) -v \\",
      "\t  -e $(or $(EXPERIMENT),experiments/night.yaml) --exclude-tags slow,windows",
      "smoke:",
      "\t-${EVAL} run $(wildcard tasks/ui/*.yaml) --experiment=experiments/smoke.yaml -t smoke -T codex -m $(MODEL)",
      "\t$(EVAL) run tasks/ui/*.yaml -eexperiments/smoke.yaml -t smoke --type pi --model x | tee log",
    ];
    for (const end of ["\n", "\r\n"])
      expect(runsOf({ "evals/Makefile": makefile.join(end) })).toEqual([
        { ...NIGHT, "exclude-tags": ["slow", "windows"] },
        {
          experiment: "evals/experiments/smoke.yaml",
          tasks: ["evals/tasks/ui/*.yaml"],
          tags: ["smoke"],
          harnesses: ["codex", "pi"],
          "model-from-cli": true,
          cwd: "evals",
        },
      ]);
  });

  test("marks what variables hide", () => {
    const { config, guesses } = init({
      ...SUITE,
      Makefile: "t-%:\n\tcd evals && coder-eval run tasks/$* -e experiments/night.yaml --type $$AGENT",
    });
    expect(config.runs).toEqual([{ experiment: NIGHT.experiment, cwd: "evals" }]);
    expect(guesses).toBe(2);
  });

  test("is only mentioned if its experiment cannot be told", () => {
    const { config, text } = init({ ...SUITE, Makefile: "x:\n\tcoder-eval run evals/tasks -e $(WHICH)" });
    expect(config.runs).toBeUndefined();
    expect(text).toContain("# Left out: a `coder-eval run` in Makefile");
  });

  test("survives variables that loop or keep doubling", () => {
    const doubling = Array.from({ length: 60 }, (_, step) => `V${step + 1} = $(V${step}) $(V${step})`).join("\n");
    const makefile = `A = $(B)\nB = $(A)\nV0 = x\n${doubling}\nx:\n\tcoder-eval run -e experiments/night.yaml $(A) -j "$(V60)"`;
    expect(runsOf({ "evals/Makefile": makefile })).toEqual([NIGHT]);
  });
});

describe("a launch in a script", () => {
  test.each([
    'cd "$(dirname "$0")"\nuv run coder-eval run tasks -e experiments/night.yaml',
    'HERE="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"\ncd "$HERE"\nuvx coder-eval@0.11.2 run -e "$HERE/experiments/night.yaml"',
    '(cd /tmp)\nE=${E:-experiments/night.yaml}\nif coder-eval run "tasks/**/*.yaml" -e "$E" > log; then :; fi',
  ])("is read from %j", (text) => {
    expect(script(text)).toEqual([NIGHT]);
  });

  test("takes each value of a loop", () => {
    const text =
      "for e in night smoke; do for t in codex pi; do coder-eval run -e experiments/$e.yaml --type $t; done; done";
    expect(script(text)).toEqual([
      { ...NIGHT, harnesses: ["codex", "pi"] },
      { ...NIGHT, harnesses: ["codex", "pi"], experiment: "evals/experiments/smoke.yaml" },
    ]);
  });

  test("keeps the -D values that are literal and valid", () => {
    const text =
      "coder-eval run -e experiments/night.yaml --driver docker -D run_limits.max_turns=9 -D 'agent.allowed_tools=[Read]' -D nope=1 -D run_limits.max_usd=$X";
    expect(script(text)[0].set).toEqual({
      "sandbox.driver": "docker",
      "run_limits.max_turns": 9,
      "agent.allowed_tools": ["Read"],
    });
  });

  test.each([
    "# coder-eval run tasks",
    "echo coder-eval run tasks",
    "cat <<E\ncoder-eval run tasks\nE",
    "coder-eval plan tasks",
    "coder-eval run --help",
    "coder-eval run gone/*.yaml",
    "coder-eval 'run ((",
  ])("is not seen in %j", (text) => {
    expect(script(text)).toBeUndefined();
  });
});

describe("a launch in a workflow", () => {
  test("takes its folder, system and matrix", () => {
    const job = `runs-on: [self-hosted, windows]
defaults: { run: { working-directory: evals } }
strategy: { matrix: { agent: [codex, pi], include: [{ agent: opencode }] } }
steps:
  - env: { AGENT: "\${{ matrix.agent }}" }
    run: coder-eval.exe run -e experiments/night.yaml --type "$AGENT" --model \${{ secrets.MODEL }}`;
    expect(workflow(job)).toEqual([
      { ...NIGHT, harnesses: ["codex", "pi", "opencode"], "model-from-cli": true, os: "windows" },
    ]);
  });

  test("takes the choices of an input, and the arguments of coder-eval's action", () => {
    const job = `runs-on: ubuntu-latest
steps:
  - uses: UiPath/coder_eval@v0
    with:
      working-directory: evals
      args: |
        # nightly
        -e
        experiments/night.yaml
        --type=\${{ inputs.agent }}`;
    const top = "on: { workflow_dispatch: { inputs: { agent: { type: choice, options: [codex, pi] } } } }";
    expect(workflow(job, top)).toEqual([{ ...NIGHT, harnesses: ["codex", "pi"] }]);
  });

  test("the default folder of run steps does not reach the action", () => {
    const job = `defaults: { run: { working-directory: evals } }
steps:
  - uses: UiPath/coder_eval@v0
    with: { args: --experiment=evals/experiments/night.yaml }`;
    expect(workflow(job)).toMatchObject([{ experiment: NIGHT.experiment, cwd: "." }]);
  });
});

describe("the command", () => {
  test("writes the run and release that its flags give, and never overwrites", () => {
    const cwd = temporaryFolder(SUITE);
    const first = taskLint(["init", "-e", NIGHT.experiment, "--type", "codex", "--coder-eval", "0.12.0"], { cwd });
    expect(first).toMatchObject({ status: 0, stdout: expect.stringContaining("2 tasks, 2 experiments, 1 run.") });
    const text = readFileSync(join(cwd, "task-lint.yaml"), "utf8");
    expect(parse(text)).toMatchObject({
      "coder-eval": "0.12.0",
      runs: [{ experiment: NIGHT.experiment, harnesses: ["codex"] }],
    });
    expect(taskLint(["init"], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("never overwrites"),
    });
    expect(readFileSync(join(cwd, "task-lint.yaml"), "utf8")).toBe(text);
  });

  test("refuses a folder without tasks, and an experiment that is not there", () => {
    expect(() => init({ "a.yaml": "x: 1" })).toThrow("no task or experiment files");
    expect(() => init(SUITE, { experiment: "gone.yaml" })).toThrow("gone.yaml does not exist");
  });
});
