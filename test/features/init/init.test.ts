import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { taskLint, temporaryFolder } from "../../support/command.ts";
import { ROOT } from "../../support/fixture.ts";
import { experiment, task } from "../../support/tasks.ts";
import { init, NIGHT, SUITE } from "./suite.ts";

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
      runs: [{ name: "x", tasks: ["tasks/ui"], harnesses: ["as-written"], cwd: ".." }],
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

  test("is not taken from a comment", () => {
    expect(init({ ...SUITE, "evals/tasks/c.yaml": task("c", "# was under $OLD/lib") }).text).not.toContain("OLD");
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

describe("the runs", () => {
  const runs = (makefile) =>
    init({ ...SUITE, "evals/Makefile": makefile.replace(/^ +/gm, "\tcoder-eval run ") }).config.runs;

  test("are named after their experiment, or after the target where that tells them apart", () => {
    const makefile = `a:
      -e experiments/night.yaml
fast:
      -e experiments/smoke.yaml --tags fast
ui:
      -e experiments/smoke.yaml --tags ui
plain:
      tasks/ui
      tasks/api --model m`;
    expect(runs(makefile).map(({ name }) => name)).toEqual(["night", "fast", "ui", "plain", "plain-2"]);
  });

  test("leave out a guess that a certain run covers, and no other", () => {
    const makefile = "all:\n  tasks -e experiments/night.yaml\none:\n  $(TASK) -e experiments/night.yaml";
    expect(runs(makefile)).toEqual([{ name: "night", ...NIGHT }]);
    expect(runs(`${makefile} --type codex`)).toMatchObject([NIGHT, { guessed: true, harnesses: ["codex"] }]);
  });

  test("that are only suggested keep the harness that their experiment names", () => {
    const { text } = init({
      ...SUITE,
      "evals/experiments/night.yaml": experiment("defaults: { agent: { type: pi } }"),
    });
    expect(text).toContain("night.yaml, harnesses: [as-written] }");
    expect(text).toContain("smoke.yaml, harnesses: [claude-code, codex] }");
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
