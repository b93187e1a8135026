import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { fixAll } from "../../../server/src/lint/fix/fix-all.ts";
import { filesAfter } from "../../support/fix.ts";
import { lintFixture, openFixture } from "../../support/fixture.ts";
import { check, experiment, hook, SPELLINGS, suite, TASK, withScript } from "./suite.ts";

const isLoss = ({ rule }) => rule.endsWith("-not-in-container");
const mount = (path) => `$ROOT/${path}:$ROOT/${path}:ro`;
const INHERITED = "~/.cloud:/.cloud:rw";
const LIB = "tests/area/_shared/lib.py";
const [[, UP]] = SPELLINGS;

/** Makes the fixes, and asserts that there was a loss and that none is left. */
function mended(files, release = "0.12.16") {
  const result = fixAll(openFixture(files, { release }).workspace, [], {
    unsafe: true,
    takes: (_, finding) => isLoss(finding),
  });
  expect(result.applied).not.toEqual([]);
  expect(result.remaining.findings.filter((each) => each.severity === "error")).toEqual([]);
  const after = filesAfter(files, result);
  const task = parse(after[TASK]);
  return { after, task, command: task.success_criteria[0].command, mounts: task.sandbox?.docker.extra_mounts };
}

function expectNoFix(files, release = "0.12.16") {
  const losses = lintFixture(files, { release }).filter(isLoss);
  expect(losses.map(({ fixes }) => fixes)).toEqual([[]]);
  return losses[0].message;
}

describe("a task's own file", () => {
  test.each([
    ['python3 "${ROOT}/tests/area/a/own.py" x', 'python3 "$TASK_DIR/own.py" x'],
    ['python3 "$ROOT"/tests/area/a/own.py', 'python3 "$TASK_DIR"/own.py'],
    [
      "python3 -c \"import os,runpy;runpy.run_path(os.path.join(os.environ['ROOT'], 'tests','area/a','own.py'))\"",
      "python3 -c \"import os,runpy;runpy.run_path(os.path.join(os.environ['TASK_DIR'],'own.py'))\"",
    ],
  ])("is named through $TASK_DIR in %s", (before, after) => {
    expect(mended(suite(check(before), { "tests/area/a/own.py": "" }))).toMatchObject({
      command: after,
      mounts: undefined,
    });
  });

  test("is mounted for a hook, which has no $TASK_DIR", () => {
    const { mounts } = mended(suite(hook("cp -r $ROOT/tests/area/a/seed/. ."), { "tests/area/a/seed/x.json": "" }));
    expect(mounts).toEqual([INHERITED, mount("tests/area/a/seed")]);
  });
});

test.each(SPELLINGS)("an import through %s gets a mount of just that module", (_, script) => {
  expect(mended(withScript(script, { "tests/area/_shared/unused.py": "" })).mounts).toContain(mount(LIB));
});

test("PYTHONPATH is set where the script looks above the copy, and only there", () => {
  expect(mended(withScript(UP))).toMatchObject({
    command: "PYTHONPATH=$ROOT/tests/area${PYTHONPATH:+:$PYTHONPATH} python3 $TASK_DIR/check.py",
    mounts: [INHERITED, mount(LIB)],
  });
  const [, underVariable] = SPELLINGS.find(([name]) => name === "a declared variable");
  expect(mended(withScript(underVariable)).command).toBe("python3 $TASK_DIR/check.py");
});

test.each([
  ["before its import", SPELLINGS.find(([name]) => name === "a test that exits")[1]],
  ["after it", `${UP}REPOSITORY = Path(__file__).parents[3]`],
])("a script that would stop in the copy, %s, is run from its host path", (_, script) => {
  expect(mended(withScript(script))).toMatchObject({
    command: "python3 $ROOT/tests/area/a/check.py",
    mounts: [INHERITED, mount("tests/area/a/check.py"), mount(LIB)],
  });
});

test("a shared script comes with its package, its guarded imports and the files that it opens", () => {
  const files = {
    "tests/area/_shared/__init__.py": "",
    "tests/area/_shared/run.py": `${UP}HERE = Path(__file__).parent\ndef later():\n    import _shared.late\n    return (HERE / "data" / "seed.json").read_text()`,
    "tests/area/_shared/late.py": "",
    "tests/area/_shared/data/seed.json": "",
    "tests/area/_shared/data/other.json": "",
  };
  const { command, mounts } = mended(suite(check("python3 $TASK_DIR/../_shared/run.py"), files));
  expect(command).toBe("python3 $ROOT/tests/area/_shared/run.py");
  const names = ["run.py", "__init__.py", "lib.py", "late.py", "data/seed.json"];
  expect(mounts).toEqual([INHERITED, ...names.map((name) => mount(`tests/area/_shared/${name}`))]);
});

test("a file is found also where its path is built in steps", () => {
  const script = `${UP}top = os.environ.get("ROOT")\nSHARED = Path(top) / "tests/area" / "_shared"\n(SHARED / "seed.json").open()`;
  const { mounts } = mended(withScript(script, { "tests/area/_shared/seed.json": "" }));
  expect(mounts).toEqual([INHERITED, mount(LIB), mount("tests/area/_shared/seed.json")]);
});

test("a task's own mounts and PYTHONPATH stay", () => {
  const task = `sandbox: { docker: { extra_mounts: [~/.a:/.a] } }\n${check("PYTHONPATH=src python3 $TASK_DIR/check.py")}`;
  expect(mended(suite(task, { "tests/area/a/check.py": UP }))).toMatchObject({
    command: "PYTHONPATH=$ROOT/tests/area:src python3 $TASK_DIR/check.py",
    mounts: ["~/.a:/.a", mount(LIB)],
  });
});

test("in 0.12.8 no mount lies on the very folder that is hidden", () => {
  const { mounts } = mended(suite(hook("cp -r $ROOT/seed ."), { "seed/a.json": "", "seed/b/c.json": "" }), "0.12.8");
  expect(mounts).toEqual([INHERITED, mount("seed/a.json"), mount("seed/b")]);
});

test.each([
  ["before destinations expand", {}, "0.11.0", `$ROOT/${LIB}:/opt/suite/root/${LIB}:ro`],
  [
    "without a variable",
    { "task-lint.yaml": "include: [tests]\nruns: [{ experiment: tests/nightly.yaml, cwd: tests }]" },
    "0.12.16",
    "./area/_shared/lib.py:/opt/suite/area/_shared/lib.py:ro",
  ],
])("%s, modules get a folder of their own", (_, files, release, spec) => {
  expect(mended(withScript(UP, files), release).mounts).toEqual([INHERITED, spec]);
});

describe("the mounts go into the experiments", () => {
  const mountsOf = (text) => parse(text).defaults.sandbox.docker.extra_mounts;

  test("where a task's runs have different ones, so that no run gains another's", () => {
    const other = suite(hook("python3 $ROOT/tests/seed.py"))[TASK].replace("task_id: a", "task_id: b");
    const { after, mounts } = mended(
      withScript(UP, {
        "tests/b/task.yaml": other,
        "tests/seed.py": "",
        "tests/smoke.yaml": experiment("smoke", "[]"),
        "task-lint.yaml":
          "variables: { ROOT: . }\nruns: [{ experiment: tests/nightly.yaml }, { experiment: tests/smoke.yaml }]",
      }),
    );
    expect(mounts).toBeUndefined();
    expect(mountsOf(after["tests/smoke.yaml"])).toEqual([mount(LIB), mount("tests/seed.py")]);
    expect(mountsOf(after["tests/nightly.yaml"])).toEqual([INHERITED, mount(LIB), mount("tests/seed.py")]);
  });

  test("for an experiment's own hook, and into each task that replaces them", () => {
    const nightly = experiment("nightly", "[]", "  post_run: [{ command: python3 $ROOT/tests/clean.py }]");
    const other = suite("")[TASK].replace("task_id: a", "task_id: b");
    const { after, mounts } = mended(
      withScript(UP, { "tests/nightly.yaml": nightly, "tests/clean.py": "", "tests/b/task.yaml": other }),
    );
    expect(mounts).toEqual([mount(LIB), mount("tests/clean.py")]);
    expect(mountsOf(after["tests/nightly.yaml"])).toEqual([mount("tests/clean.py")]);
  });
});

describe("no mount is offered that shows the agent", () => {
  const other = (more) => `task_id: b\ndescription: B.\ninitial_prompt: Go.\n${more}\n${check("true && test -f a")}\n`;
  const COPY = hook("cp -r $ROOT/tests/data .");

  test.each([
    ["the task's own file", hook("cp -r $ROOT/tests/area/a ."), {}],
    ["another task", COPY, { "tests/data/deep/b.yml": other("") }],
    ["a task outside the suite", hook("cp -r $ROOT/old ."), { "old/b.yaml": other("") }],
    ["its reference", `${COPY}\nreference: { directory: ../../data/answer }`, { "tests/data/answer/x.md": "" }],
    [
      "another task's reference",
      COPY,
      { "tests/data/x.md": "", "tests/data/y.md": "", "tests/b.yaml": other("reference:\n  directory: data") },
    ],
    [
      "a file in a reference",
      hook("cat $ROOT/tests/data/x.md"),
      { "tests/data/x.md": "", "tests/b.yaml": other("reference: { directory: data }") },
    ],
    [
      "the original of a reference",
      `${COPY}\nreference: { directory: ref }`,
      { "tests/data/x.md": "42", "tests/area/a/ref/x.md": "42" },
    ],
  ])("%s", (_, task, files) => {
    expect(expectNoFix(suite(task, files))).toMatch(/host path\. A mount of \S+ would show the agent a task file or a/);
  });
});

test.each([
  ["a file that does not exist", hook("python3 $ROOT/tests/none.py"), {}],
  ["a name that a mount cannot hold", hook('python3 "$ROOT/tests/a b.py"'), { "tests/a b.py": "" }],
  [
    "a judge's file",
    "success_criteria: [{ type: llm_judge, description: d, prompt: p, files: [$TASK_DIR/../_shared/lib.py] }]",
    {},
  ],
])("there is no fix for %s", (name, task, files) => {
  const advice = name === "a judge's file" ? /Move it into that folder\.$/ : /but never a task file or a reference\.$/;
  expect(expectNoFix(suite(task, files))).toMatch(advice);
});

test("an experiment with mounts that no run names leaves the fix to the editor", () => {
  const files = withScript(UP, { "tests/weekly.yaml": experiment("weekly", "[~/.b:/.b]") });
  const [{ fixes }] = lintFixture(files, { release: "0.12.16" }).filter(isLoss);
  expect(fixes[0].needsChoice).toContain("tests/weekly.yaml");
});
