import { expect } from "vitest";
import { parse } from "yaml";
import { draftConfig } from "../../../server/src/features/init/init.ts";
import { lint } from "../../../server/src/lint/lint.ts";
import { openFixture, ROOT } from "../../support/fixture.ts";
import { experiment, task } from "../../support/tasks.ts";

export const SUITE = {
  ".git/HEAD": "",
  "evals/.coder-eval-version": "0.11.2\n",
  "evals/tasks/api/a.yaml": task("a"),
  "evals/tasks/ui/b.yaml": task("b"),
  "evals/experiments/night.yaml": experiment(),
  "evals/experiments/smoke.yaml": experiment(),
};
export const NIGHT = { experiment: "evals/experiments/night.yaml", harnesses: ["as-written"], cwd: "evals" };

/** Every draft has to load, and to take just the files that init counted. */
export function init(files, options = {}) {
  const draft = draftConfig(openFixture(files).reader, { cwd: ROOT, ...options });
  const { workspace } = openFixture({ ...files, [draft.file.slice(ROOT.length + 1)]: draft.text });
  expect(lint(workspace, [draft.file]).files).toHaveLength(draft.tasks + draft.experiments);
  return { ...draft, config: parse(draft.text) ?? {} };
}

/** Without their names. */
export const runsOf = (files) => init({ ...SUITE, ...files }).config.runs?.map(({ name, ...run }) => run);
export const script = (text) => runsOf({ "evals/run.sh": text });
export const workflow = (job, top = "") =>
  runsOf({ ".github/workflows/e.yml": `${top}\njobs:\n  evals:\n${job.replace(/^/gm, "    ")}` });

/** Each launch as `experiment harness`, with `?` after a guessed one. */
export const launches = (runs = []) =>
  runs
    .flatMap(({ experiment = "none", harnesses = ["unknown"], guessed }) =>
      harnesses.map((harness) => `${/\w+(?=\.yaml|$)/.exec(experiment)} ${harness}${guessed ? "?" : ""}`),
    )
    .sort()
    .join(", ");
