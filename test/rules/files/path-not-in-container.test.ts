import { describe, expect, test } from "vitest";
import { checkRule } from "../../support/fixture.ts";

const RULE = "path-not-in-container";

/** A task in tests/a/ under a docker experiment whose plugin is the whole repository. */
const suite = (task, { docker = "", plugin = "$ROOT", hooks = "[]", manifest = "{}" } = {}) =>
  [
    "# file: task.yaml",
    "# file: tests/a/task.yaml",
    "task_id: a\ndescription: A.\ninitial_prompt: Go.",
    task.includes("success_criteria") ? "" : "success_criteria: [{ type: file_exists, description: d, path: a }]",
    task,
    "# file: tests/nightly.yaml",
    "experiment_id: nightly\nvariants: [{ variant_id: a }]\ndefaults:",
    `  sandbox: { driver: docker, docker: { env_passthrough_extra: [ROOT], ${docker} } }`,
    `  agent: { plugins: [{ type: local, path: "${plugin}" }] }`,
    `  post_run: ${hooks}`,
    "# file: task-lint.yaml",
    "include: [tests]\nvariables: { ROOT: . }\nruns: [{ experiment: tests/nightly.yaml, cwd: tests }]",
    `# file: .claude-plugin/plugin.json\n${manifest}`,
    "# file: tests/shared/seed.py\n# file: skills/report/check.py\n# file: top.py",
  ].join("\n");

const hook = (command, mark = "") => `pre_run:\n  - command: ${JSON.stringify(command)} ${mark}`;
const check = (command, mark = "", more = "") =>
  `success_criteria:\n  - { type: run_command, description: d, ${more} command: ${JSON.stringify(command)} } ${mark}`;
const SEED = "python3 $ROOT/tests/shared/seed.py";

describe("a path under a variable", () => {
  test.each(["0.10.2", "0.11.2", "0.12.7"])("is there while the plugin is mounted whole (%s)", (release) => {
    checkRule(RULE, suite(hook(SEED)), { release });
  });

  test.each(["0.12.8", "0.12.9", "0.12.16"])("is lost in %s, and a mount mends it", (release) => {
    checkRule(RULE, suite(hook(SEED, "#! error")), { release });
    const mount = "$ROOT/tests/shared:$ROOT/tests/shared:ro";
    checkRule(RULE, suite(hook(SEED), { docker: `extra_mounts: ["${mount}"]` }), { release });
  });

  test("the mask spares skills, files at the top and what the manifest names", () => {
    const release = "0.12.8";
    checkRule(RULE, suite(hook("python3 $ROOT/skills/report/check.py $ROOT/top.py")), { release });
    checkRule(RULE, suite(hook(SEED), { manifest: '{"skills": "tests/shared"}' }), { release });
    checkRule(RULE, suite(hook(SEED), { manifest: '{"skills": "."}' }), { release });
    checkRule(RULE, suite(hook(SEED, "#! error"), { manifest: '{"skills": ["tests/a"]}' }), { release });
  });

  test.each([
    'python3 "${ROOT}/tests/shared/seed.py"',
    'python3 "$ROOT"/tests/shared/seed.py',
    "cp -r $ROOT/tests/shared/* .",
    "tool --schema=$ROOT/tests/shared/seed.py",
    "cd $ROOT && make",
    "PYTHONPATH=$ROOT/tests/shared:. python3 -m seed",
    "bash -c 'python3 $ROOT/tests/shared/seed.py'",
    "python3 -c \"exec(open('$ROOT/tests/shared/seed.py').read())\"",
    "python3 -c \"import os,runpy;runpy.run_path(os.path.join(os.environ['ROOT'], 'tests','shared','seed.py'))\"",
  ])("is seen in %s", (command) => {
    checkRule(RULE, suite(check(command, "#! error")));
  });

  test.each([
    "test ! -e $ROOT/tests",
    "echo $ROOT/tests",
    "python3 $OTHER/tests/seed.py",
    "ROOT=/opt; python3 $ROOT/tests/shared/seed.py",
    "python3 ${ROOT:-/opt}/seed.py",
    "grep -q '$ROOT/tests' notes.md",
    "python3 $TASK_DIR/check.py",
  ])("is not lost in %s", (command) => {
    checkRule(RULE, suite(check(command)));
  });

  test("a command that has to fail may prove that the path is hidden", () => {
    checkRule(RULE, suite(check("cat $ROOT/top.py", "", "expected_exit_code: 1,")));
  });

  test.each(["$ROOT:$ROOT", "$OTHER:$OTHER:ro", "/home/ci/suite:/home/ci/suite:ro", "~/src:~/src"])(
    "the mount %s may supply it",
    (mount) => {
      checkRule(RULE, suite(hook(SEED), { docker: `extra_mounts: ["${mount}"]` }));
    },
  );

  test.each(["~/.aws:~/.aws:ro", "$ROOT/tests:/tests:ro", "$ROOT/skills:$ROOT/skills"])(
    "the mount %s does not",
    (mount) => {
      checkRule(RULE, suite(hook(SEED, "#! error"), { docker: `extra_mounts: ["${mount}"]` }));
    },
  );

  test("a template folder is mounted at its host path", () => {
    checkRule(RULE, suite(`${hook(SEED)}\nsandbox: { template_sources: [{ type: template_dir, path: ../shared }] }`));
  });

  test("a task's own mounts replace the experiment's", () => {
    const task = `${hook(SEED, "#! error")}\nsandbox: { docker: { extra_mounts: [] } }`;
    checkRule(RULE, suite(task, { docker: 'extra_mounts: ["$ROOT:$ROOT"]' }));
  });

  test("under tempdir nothing is lost", () => {
    checkRule(RULE, suite(`${hook(SEED)}\nsandbox: { driver: tempdir }`));
  });

  test("no mount would help a variable that is not passed on", () => {
    checkRule(RULE, `sandbox: { driver: docker }\n${hook(SEED)}\n# file: task-lint.yaml\nvariables: { ROOT: . }`);
  });

  test("an experiment's hook is reported in the experiment", () => {
    checkRule(RULE, suite("", { hooks: `[{ command: ${SEED} }] #! error` }));
  });

  test("paths with one cause are one finding, at the characters of the first", () => {
    const [finding] = checkRule(RULE, suite(`${hook(SEED, "#! error")}\n${check("cat $ROOT/top.py")}`));
    expect(finding.message).toContain("and 1 more path");
    expect([finding.start.column, finding.end.column]).toEqual([23, 49]);
  });
});

describe("a path beside the task's folder", () => {
  const BESIDE = "python3 $TASK_DIR/../shared/seed.py";

  test("is gone once that folder is a lone copy", () => {
    checkRule(RULE, suite(check(BESIDE)), { release: "0.10.2" });
    checkRule(RULE, suite(check(BESIDE, "#! error")), { release: "0.11.0" });
  });

  test("needs another mount before that", () => {
    checkRule(RULE, suite(check(BESIDE, "#! error"), { plugin: "$ROOT/skills" }), { release: "0.10.2" });
    checkRule(RULE, suite(check(BESIDE), { plugin: "$OTHER" }), { release: "0.10.2" });
  });

  test("is gone for a judge too", () => {
    const judge = "{ type: llm_judge, description: d, prompt: p, files: [$TASK_DIR/../shared/seed.py] }";
    checkRule(RULE, suite(`success_criteria: [${judge}] #! error`));
  });

  test("may come back inside, or reach a mount", () => {
    checkRule(RULE, suite(check("python3 $TASK_DIR/sub/../check.py")));
    checkRule(RULE, suite(check("python3 $TASK_DIR/../../lib/a.py"), { docker: 'extra_mounts: ["$ROOT/tests:/lib"]' }));
  });
});
