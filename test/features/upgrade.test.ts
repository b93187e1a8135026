import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { compare } from "../../server/src/features/upgrade/compare.ts";
import { ON_FOUR_CORES, THREAD_ANSWERED, taskLint, temporaryFolder } from "../support/command.ts";
import { exampleFiles } from "../support/example.ts";
import { lintFixture, openFixture } from "../support/fixture.ts";
import { experiment, task } from "../support/tasks.ts";

function between(from, to, fixture, ...types) {
  const [pinned, target] = [from, to].map((release) => openFixture(fixture, { release, types }).workspace);
  return compare({ pinned, target }, []);
}

const brief = (findings) => findings.map(({ rule, key, harnesses }) => `${rule} ${key} ${harnesses}`.trim());
const NO_MODEL = "agent: { model: null }";

describe("what it reports", () => {
  test("the unit of max_turns, on the harnesses where it changes", () => {
    const { findings, gone } = between("0.12.5", "0.12.6", "run_limits: { max_turns: 4 }", "claude-code", "codex");
    expect(brief(findings)).toEqual([
      "changed-meaning run_limits.max_turns codex",
      "max-turns-false-cap run_limits.max_turns claude-code",
    ]);
    expect(findings[0].message).toMatch(/0\.12\.5, counts finished tool calls.*0\.12\.6, counts model calls/);
    expect(brief(gone)).toEqual(["max-turns-unit run_limits.max_turns codex"]);
  });

  test("a change that a rule reports is not reported twice", () => {
    const { findings, gone } = between("0.9.6", "0.10.1", "run_limits: { max_turns: 4 }", "codex");
    expect([brief(findings), brief(gone)]).toEqual([
      ["max-turns-unit run_limits.max_turns codex"],
      ["max-turns-ignored run_limits.max_turns codex"],
    ]);
  });

  test("the packaged cap, unless a layer sets its own", () => {
    const { findings } = between("0.11.0", "0.11.1", "");
    expect(findings.map(({ key, message }) => [key, message])).toEqual([
      ["run_limits.max_turns", expect.stringContaining("from 20 to 100")],
    ]);
    expect(between("0.11.0", "0.11.1", "run_limits: { max_turns: 30 }").findings).toEqual([]);
  });

  test("an allow list that starts to be enforced, the packaged one too", () => {
    const changes = (fixture) => brief(between("0.12.9", "0.12.10", fixture, "antigravity", "claude-code").findings);
    expect(changes("agent: { allowed_tools: [Read] }")).toEqual(["changed-meaning agent.allowed_tools antigravity"]);
    expect(changes(NO_MODEL)).toEqual(["changed-meaning agent.allowed_tools antigravity"]);
    expect(changes("agent: { allowed_tools: null }")).toEqual([]);
  });

  test("a weight of 0 that stops gating", () => {
    const fixture =
      "success_criteria: [{ type: file_exists, description: d, path: a, weight: 0 }, { type: file_exists, description: d, path: b }]";
    expect(brief(between("0.8.8", "0.8.9", fixture).findings)).toContain("changed-meaning success_criteria[0].weight");
  });

  test("an error on fewer harnesses is listed, but is no break", () => {
    const { findings, isBreak } = between(
      "0.12.9",
      "0.12.10",
      "agent: { disallowed_tools: [Bash], allowed_tools: null }",
      "codex",
      "antigravity",
    );
    expect(brief(findings)).toContain("tool-policy-ignored agent.disallowed_tools codex");
    expect(findings.filter(isBreak)).toEqual([]);
  });

  test("nothing that stays as it is", () => {
    const { findings, gone } = between("0.12.15", "0.12.16", "owner: qa\nagent: { disallowed_tools: [Bash] }", "codex");
    expect([findings, gone]).toEqual([[], []]);
  });
});

describe("the command", () => {
  const OLD = `
    owner: qa
    run_limits: { max_turns: 30, stop_early: true }
    reference: { file: answer.md }
    success_criteria: [{ type: command_executed, description: d, command_pattern: pytest, stop_when: pass }]
    # file: answer.md
    42`;

  function suite(files) {
    const cwd = temporaryFolder({ ...exampleFiles(OLD), ...files });
    return {
      run: (...args) => taskLint(["upgrade", ...args], { cwd }),
      read: (name) => readFileSync(join(cwd, name), "utf8"),
    };
  }

  test("prints what breaks, for people and as JSON", () => {
    const { run } = suite({ ".coder-eval-version": "0.9.4" });
    expect(run("0.12.16")).toMatchObject({ status: 1, stdout: expect.stringMatching(/^What breaks\n.*3 breaks/s) });
    const report = JSON.parse(run("0.12.16", "--format", "json").stdout);
    expect(report).toMatchObject({
      version: 1,
      release: "0.12.16",
      from: "0.9.4",
      files: 1,
      gone: [{ rule: "max-turns-ignored" }],
    });
    expect(report.findings.filter(({ severity }) => severity === "error").map(({ key }) => key)).toEqual([
      "run_limits.stop_early",
      "reference.file",
      "success_criteria[0].stop_when",
    ]);
  });

  test("--fix changes nothing while a task would not load, and then migrates it and the pin together", () => {
    const { run, read } = suite({ ".coder-eval-version": "0.9.4\r\n" });
    const before = read("task.yaml");
    for (const flag of ["--fix", "--diff"]) {
      expect(run("0.12.16", flag)).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(
          /--unsafe-fixes would fix 1\.\nThe pin stays at 0.9.4.* would refuse task.yaml\.\n$/,
        ),
      });
      expect([read(".coder-eval-version"), read("task.yaml")]).toEqual(["0.9.4\r\n", before]);
    }
    expect(run("0.12.16", "--fix", "--unsafe-fixes").status).toBe(0);
    expect(read(".coder-eval-version")).toBe("0.12.16\r\n");
    expect(read("reference/answer.md")).toBe("42\n");
    expect(read("task.yaml")).toMatch(
      /^owner: qa\nrun_limits: \{ max_turns: 30 \}\n.*stop_early: \{ on_pass: stop \}/s,
    );
  });

  test.each([
    ["task-lint.yaml", '\uFEFFcoder-eval: "0.9.4" # ours\n'],
    ["requirements.txt", "pytest==0.9.4\ncoder-eval[codex]==0.9.4\n"],
    ["Makefile", "CODER_EVAL_VERSION ?= 0.9.4\nall:\n\ttrue\n"],
    [".github/workflows/eval.yml", "env:\n  CODER_EVAL_VERSION: 0.9.4\n"],
  ])("--fix rewrites the pin in %s", (name, text) => {
    const { run, read } = suite({ [name]: text });
    run("0.10.2", "--fix");
    expect(read(name)).toBe(text.replace(/(.*)0\.9\.4/s, "$10.10.2"));
  });

  test.each([
    [{ "uv.lock": 'name = "coder-eval"\nversion = "0.9.4"\n' }, [], "uv.lock still pins 0.9.4: it is generated"],
    [{ "requirements.txt": "coder-eval==0.9.4 \\\r\n  --hash=sha256:ab\r\n" }, [], "still pins 0.9.4: it is generated"],
  ])("--fix leaves a pin that it should not rewrite (%#)", (files, paths, message) => {
    const { run, read } = suite(files);
    expect(run("0.10.2", "--fix", ...paths)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
    for (const [name, text] of Object.entries(files)) expect(read(name)).toBe(text);
  });

  const losing = (name, command) => `task_id: ${name}
description: d
initial_prompt: Go.
sandbox: { driver: docker, docker: { env_passthrough_extra: [ROOT] } }
success_criteria: [{ type: run_command, description: d, command: ${command} }]
`;
  const withLosses = (tasks, more = {}) => {
    const cwd = temporaryFolder({
      ".coder-eval-version": "0.10.2\n",
      "task-lint.yaml": "variables: { ROOT: . }\nruns: [{ experiment: e.yaml }]\n",
      "e.yaml":
        "experiment_id: e\ndefaults: { agent: { plugins: [{ type: local, path: $ROOT }] } }\nvariants: [{ variant_id: a }]\n",
      "shared/check.py": "",
      ...Object.fromEntries(
        Object.entries(tasks).map(([name, command]) => [
          `${name}/task.yaml`,
          losing(name, command) + (more[name] ?? ""),
        ]),
      ),
    });
    return {
      cwd,
      run: (...args) => taskLint(["upgrade", "0.12.16", ...args], { cwd }),
      pin: () => readFileSync(join(cwd, ".coder-eval-version"), "utf8"),
    };
  };

  test("a lost path holds the pin while a flag would mend it, and is named plainly where nothing does", () => {
    const { run, pin } = withLosses({ a: "python3 $ROOT/shared/check.py", b: "cd $ROOT && make" });
    expect(run("--fix").stderr).toMatch(/The pin stays at 0.10.2.*would be lost in a\/task.yaml and b\/task.yaml/);
    expect(pin()).toBe("0.10.2\n");
    expect(run("--fix", "--unsafe-fixes")).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/Mend by hand before you merge: .* lost in b\/task.yaml\.\n/),
    });
    expect(pin()).toBe("0.12.16\n");
  });

  test("a package that a link puts into the task's folder is mounted where the link leads", () => {
    const { cwd, run } = withLosses({ a: "python3 $TASK_DIR/run.py" });
    writeFileSync(join(cwd, "a/run.py"), "import shared.check");
    symlinkSync("../shared", join(cwd, "a/shared"));
    expect(run("--fix", "--unsafe-fixes").status).toBe(0);
    expect(readFileSync(join(cwd, "a/task.yaml"), "utf8")).toContain("$ROOT/shared/check.py:$ROOT/shared/check.py:ro");
  });

  test("each fact is said once, with a count", () => {
    const names = [..."abcdefg"];
    const { stdout } = withLosses(Object.fromEntries(names.map((name) => [name, `cat $ROOT/${name}.txt`]))).run();
    expect(stdout.match(/not in the container/g)).toHaveLength(1);
    expect(stdout).toContain("7 like this in 7 files; --format concise lists them.");
  });

  test("that holds also where a skipped task makes it info", () => {
    const { stdout } = withLosses({ a: "cat $ROOT/a.txt", b: "cat $ROOT/b.txt" }, { b: "skip: true" }).run();
    expect(stdout.match(/not in the container/g)).toHaveLength(1);
    expect(stdout).toMatch(/also at b\/task.yaml:\S+, as info/);
  });

  test("--fix rewrites each mention of the pinned version, and says how to see the rest again", () => {
    const text =
      "a: pip install coder-eval==0.9.4 || uvx coder-eval@0.9.4\nb: coder-eval==0.9.4\nold: coder-eval==0.8.2\n";
    const { run, read } = suite({ ".github/workflows/w.yml": text });
    expect(run("0.12.16", "--fix", "--unsafe-fixes", "--type", "codex").stderr).toContain(
      "task-lint upgrade 0.12.16 --coder-eval 0.9.4",
    );
    expect(read(".github/workflows/w.yml")).toBe(text.replaceAll("0.9.4", "0.12.16"));
  });

  test("--fix refuses to migrate some of the tasks under a pin", () => {
    const { run, read } = suite({ ".coder-eval-version": "0.9.4", "b.yaml": exampleFiles("task_id: b")["task.yaml"] });
    const before = read("task.yaml");
    expect(run("0.10.2", "--fix", "task.yaml")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("also pins 1 task"),
    });
    expect([read("task.yaml"), read(".coder-eval-version")]).toEqual([before, "0.9.4"]);
    expect(run("0.10.2", "--fix", ".coder-eval-version").stderr).toContain("now pins 0.10.2");
    expect(read("task.yaml")).not.toContain("stop_when");
  });

  test("--fix does not take a finding that the new pin has shifted for a new one", () => {
    const config = "{ coder-eval: 0.9.6, runs: [{ harnesses: [codex], set: { agent.permission_mode: plan } }] }\n";
    const { run } = suite({ "task-lint.yaml": config });
    const inConfig = (...args) => {
      const { findings, gone } = JSON.parse(run("0.10.2", "--format", "json", ...args).stdout);
      return [...findings, ...gone].filter(({ file }) => file === "task-lint.yaml");
    };
    expect([inConfig(), inConfig("--fix")]).toEqual([[], []]);
  });

  test("--fix lists the originals that it has copied", () => {
    const { stderr } = suite({ ".coder-eval-version": "0.9.4" }).run("0.12.16", "--fix", "--unsafe-fixes");
    expect(stderr).toContain("nothing else reads:\n  answer.md, copied to reference/answer.md\n");
  });

  test.each([
    ["a silenced finding", { "task-lint.yaml": "rules: { removed-key: off }" }, "task.yaml"],
    [
      "an experiment outside include",
      {
        "task-lint.yaml": "include: [task.yaml]",
        "e/e.yaml": experiment("defaults: { run_limits: { stop_early: true } }\n"),
      },
      "e/e.yaml",
    ],
  ])("--fix keeps the pin for %s", (_, files, stranded) => {
    const { run, read } = suite({ ".coder-eval-version": "0.9.4", ...files });
    expect(run("0.12.16", "--fix", "--unsafe-fixes")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`would refuse ${stranded}.`),
    });
    expect(read(".coder-eval-version")).toBe("0.9.4");
  });

  test("--fix moves the pin past a task that does not load today either", () => {
    const { run, read } = suite({
      ".coder-eval-version": "0.9.4",
      "b.yaml": task("b", "run_limits: { task_timeout: 1 }"),
    });
    run("0.10.2", "--fix");
    expect(read(".coder-eval-version")).toBe("0.10.2");
  });

  test("--fix makes what fixes it can where the pin has been moved by hand", () => {
    const { run, read } = suite({ ".coder-eval-version": "0.12.16" });
    expect(run("0.12.16", "--fix", "--coder-eval", "0.9.4").status).toBe(1);
    expect(read("task.yaml")).toMatch(/file: answer.md.*stop_early: \{ on_pass: stop \}/s);
  });

  test("explain knows the id of a change of meaning", () => {
    expect(taskLint(["explain", "changed-meaning"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("task-lint upgrade"),
    });
  });

  test("--diff shows the pin too, and writes nothing", () => {
    const { run, read } = suite({ ".coder-eval-version": "0.9.4\n" });
    expect(run("0.10.2", "--diff").stdout).toContain("-0.9.4\n+0.10.2\n");
    expect(read(".coder-eval-version")).toBe("0.9.4\n");
  });

  test("needs a pin and a known release", () => {
    expect(suite({}).run("0.12.16")).toMatchObject({ status: 2, stderr: expect.stringContaining("--coder-eval") });
    expect(suite({}).run("0.12.16", "--coder-eval", "0.9.4").status).toBe(1);
    expect(suite({}).run("0.11.99")).toMatchObject({ status: 2, stderr: expect.stringContaining("0.11.99") });
  });
});

test("a packaged value is one finding for all tasks", () => {
  const { findings } = between("0.11.0", "0.11.1", { "a.yaml": task("a"), "b.yaml": task("b"), "c.yaml": task("c") });
  expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining("2 other tasks")]);
});

test("a finding that the migration brings back is not called fixed", () => {
  const fixture = `
    run_limits: { stop_early: true }
    success_criteria:
      - { type: command_executed, description: d, command_pattern: make, stop_when: pass }
      - { type: file_exists, description: d, path: a }`;
  const at = { release: "0.9.4" };
  expect(lintFixture(fixture, at).map(({ rule }) => rule)).toContain("stop-skips-criteria");
  expect(between("0.9.4", "0.9.5", fixture).gone).toEqual([]);
});

test("--fix names the pins that it leaves", () => {
  const cwd = temporaryFolder({
    "a.yaml": task("a"),
    ".coder-eval-version": "0.9.6",
    "requirements.txt": "coder-eval==0.9.6",
    "pyproject.toml": 'project.dependencies = ["coder-eval~=0.9.6"]',
  });
  const { stderr } = taskLint(["upgrade", "0.10.1", "--fix"], { cwd });
  expect(stderr).toMatch(
    /version now pins 0.10.1.\nrequirements.txt still pins 0.9.6.*\npyproject.toml still pins ~=0.9.6/,
  );
});

test("a flag's finding is judged by the pin above the working folder", () => {
  const root = temporaryFolder({ ".coder-eval-version": "0.11.2", "tasks/a.yaml": task("a") });
  const flags = ["--type", "codex", "-D", "run_limits.max_turns=4", "--format", "json"];
  const findingsOf = (...args) =>
    brief(JSON.parse(taskLint([...args, ...flags], { cwd: join(root, "tasks") }).stdout).findings);
  expect(findingsOf()).toContain("max-turns-unit run_limits.max_turns codex");
  expect(findingsOf("upgrade", "0.11.3")).toEqual([]);
});

test("two threads find the change of meaning in each task of a large suite", () => {
  const capped = (index) => task(`t${index}`, "agent: { type: codex, model: null }\nrun_limits: { max_turns: 5 }");
  const tasks = Array.from({ length: 320 }, (_, index) => [`t${index}.yaml`, capped(index)]);
  const cwd = temporaryFolder({ ...Object.fromEntries(tasks), ".coder-eval-version": "0.12.0" });
  const { stdout, stderr } = taskLint(["upgrade", "0.12.16", "--format", "json"], { cwd, env: ON_FOUR_CORES });
  expect(stderr).toBe(THREAD_ANSWERED);
  const changed = JSON.parse(stdout).findings.filter(({ rule }) => rule === "changed-meaning");
  expect(changed.map(({ file }) => file).sort()).toEqual(tasks.map(([file]) => file).sort());
});
