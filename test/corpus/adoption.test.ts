import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { lint, openWorkspace } from "../../server/src/lint/lint.ts";
import { disk } from "../../server/src/node/disk.ts";
import { taskLint } from "../support/command.ts";
import { copyOfCorpus } from "../support/suites.ts";

const report = (cwd, ...args) => {
  const { status, stdout } = taskLint([...args, "--format", "json", "--level", "warning"], { cwd });
  return { status, ...JSON.parse(stdout) };
};

/** The corpus as its owners have it, and the config that we wrote for it. */
function withoutConfig() {
  const cwd = copyOfCorpus();
  const config = join(cwd, "task-lint.yaml");
  const reference = parse(readFileSync(config, "utf8"));
  rmSync(config);
  return { cwd, reference, written: () => parse(readFileSync(config, "utf8")) };
}

test("after init and a baseline, only a new mistake fails", () => {
  const { cwd, reference, written } = withoutConfig();
  expect(taskLint(["init"], { cwd })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("873 tasks, 5 experiments"),
  });
  expect(written()).toMatchObject({ include: reference.include, variables: reference.variables });
  const before = report(cwd);
  expect(before.findings.length).toBeGreaterThan(30);

  expect(taskLint(["--update-baseline"], { cwd }).status).toBe(0);
  const hidden = before.findings.length;
  expect(report(cwd)).toMatchObject({
    status: 0,
    files: 878,
    release: "0.10.2",
    findings: [],
    baselines: [{ hidden, stale: [] }],
  });

  const { file } = before.findings.findLast(({ rule }) => rule === "removed-key");
  writeFileSync(join(cwd, file), `# Every line moves.\n${readFileSync(join(cwd, file), "utf8")}`);
  appendFileSync(join(cwd, file), "\nskip: maybe\n");
  for (const paths of [[], [file]])
    expect(report(cwd, ...paths)).toMatchObject({
      status: 1,
      findings: [{ file, rule: "invalid-value", key: "skip" }],
    });
});

test("the baseline of the whole suite holds for each file checked alone, as in a commit", () => {
  const cwd = copyOfCorpus();
  expect(taskLint(["--update-baseline"], { cwd }).status).toBe(0);
  const workspace = openWorkspace(disk, { cwd });
  const { files } = lint(workspace, []);
  expect(files).toHaveLength(878);
  const alone = files.map((file) => lint(workspace, [file]));
  expect(alone.flatMap(({ findings }) => findings).filter(({ severity }) => severity !== "info")).toEqual([]);
  expect(alone.flatMap(({ baselines }) => baselines.flatMap(({ stale }) => stale))).toEqual([]);
});

// The corpus's Makefile is an empty placeholder, so this one launches the runs that the config describes.
test("init reads the corpus's runs from a Makefile that launches them", () => {
  const { cwd, reference, written } = withoutConfig();
  const lines = [
    "RUN = SKILLS_REPO_PATH=$(abspath ..) .venv/bin/coder-eval run $(shell find tasks -name '*.yaml')",
    "NIGHTLY = $(RUN) -e experiments/nightly.yaml --exclude-tags windows --model $(MODEL)",
    "nightly:",
    "\t$(NIGHTLY)",
    "\tfor agent in codex antigravity; do $(NIGHTLY) --type $$agent; done",
    "local:",
    "\t$(RUN) -e experiments/default.yaml --exclude-tags windows",
  ];
  writeFileSync(join(cwd, "tests/Makefile"), lines.join("\n"));
  expect(taskLint(["init"], { cwd }).stdout).not.toContain("GUESS");
  expect(written().runs).toEqual([
    { name: "nightly", ...reference.runs[0] },
    { name: "default", ...reference.runs[3] },
  ]);
});
