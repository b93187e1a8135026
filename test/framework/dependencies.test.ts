import { expect, test } from "vitest";
import { dependenciesOf, reasonsFor } from "../../server/src/framework/dependencies.ts";
import { openFile, subjectOf } from "../../server/src/project/subject.ts";
import { check, experiment, hook, SPELLINGS, suite, TASK, withScript } from "../rules/files/suite.ts";
import { openFixture, ROOT } from "../support/fixture.ts";

function dependencies(files, release = "0.12.16") {
  const { workspace } = openFixture(files, { release });
  return dependenciesOf(subjectOf(workspace, openFile(workspace, `${ROOT}/${TASK}`)));
}

const listed = (files, release) =>
  dependencies(files, release)
    .map(({ path, why }) => `${why}: ${path.slice(ROOT.length + 1)}`)
    .sort();

test("what the YAML of the task and of its experiment names", () => {
  const task = `task_id: a
description: A.
initial_prompt_file: prompt.md
dataset: { paths: [../rows.jsonl] }
reference: { directory: ref }
sandbox:
  template_sources: [{ type: template_dir, path: start }]
  docker: { dockerfile_path: image/Dockerfile }
success_criteria:
  - { type: skill_triggered, description: d, skill_name: greet, expected_skill: "\${row.skill}" }
  - { type: llm_judge, description: d, prompt: p, files: [$TASK_DIR/rubric.md, out.txt] }
`;
  const files = suite("", {
    [TASK]: task,
    "tests/nightly.yaml": experiment(
      "nightly",
      "[]",
      "  template_sources: [{ type: template_dir, path: base }]",
    ).replace("agent: {", "agent: { system_prompt_file: system.md,"),
    "tests/system.md": "Be brief.",
    "tests/area/rows.jsonl": '{"id": "1", "skill": "wave"}',
    "tests/area/a/prompt.md": "Go.",
    "tests/area/a/image/Dockerfile": "FROM x\nCOPY --chown=1 tool.sh \\\n  conf/*.ini /opt/\nCOPY --from=y /a /b",
    ...Object.fromEntries(
      ["greet", "wave", "other"].map((name) => [`skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: d\n---`]),
    ),
  });
  expect(listed(files)).toEqual([
    "Dockerfile: tests/area/a/image/Dockerfile",
    "Dockerfile: tests/area/a/image/conf",
    "Dockerfile: tests/area/a/image/tool.sh",
    "dataset: tests/area/rows.jsonl",
    "prompt: tests/area/a/prompt.md",
    "prompt: tests/system.md",
    "reference: tests/area/a/ref",
    "script: tests/area/a/rubric.md",
    "skill: skills/greet",
    "skill: skills/wave",
    "staged files: tests/area/a/start",
    "staged files: tests/base",
  ]);
  expect(reasonsFor(dependencies(files), `${ROOT}/tests/base/deep/a.txt`)).toEqual(["staged files"]);
  expect(reasonsFor(dependencies(files), `${ROOT}/tests/basement`)).toEqual([]);
});

test.each(SPELLINGS)("a module that is reached through %s, also where the container lacks it", (_, script) => {
  const files = withScript(script, { "tests/area/_shared/unused.py": "" });
  for (const release of ["0.10.2", "0.12.16"])
    expect(listed(files, release)).toEqual([
      "imported module: tests/area/_shared/lib.py",
      "script: tests/area/a/check.py",
    ]);
});

test("modules in turn, guarded or not, and what scripts open", () => {
  const files = suite(`${hook("sh $ROOT/tests/seed.sh")}\n${check("pytest $TASK_DIR/test_it.py")}`, {
    "tests/seed.sh": 'python3 "$(dirname "$0")/seed.py" "$ROOT/data/rows.csv"',
    "tests/seed.py": "try:\n    import seeding\nexcept ImportError:\n    pass",
    "tests/seeding.py": "",
    "data/rows.csv": "",
    "tests/area/a/test_it.py":
      "import os\nfrom one import x\nopen(os.path.join(os.path.dirname(__file__), 'want.json'))",
    "tests/area/a/one.py": "def f():\n    import two",
    "tests/area/a/two.py": "",
    "tests/area/a/want.json": "",
  });
  expect(listed(files)).toEqual([
    "file of a script: data/rows.csv",
    "file of a script: tests/area/a/want.json",
    "file of a script: tests/seed.py",
    "imported module: tests/area/a/one.py",
    "imported module: tests/area/a/two.py",
    "imported module: tests/seeding.py",
    "script: tests/area/a/test_it.py",
    "script: tests/seed.sh",
  ]);
});
