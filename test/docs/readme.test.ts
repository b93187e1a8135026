import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { RULE_IDS } from "../../server/src/rules/registry.ts";
import { REPOSITORY, taskLint } from "../support/command.ts";
import { lintFixture } from "../support/fixture.ts";

const read = (path) => readFileSync(join(REPOSITORY, path), "utf8");
const pages = readdirSync(join(REPOSITORY, "docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

test("the README shows a finding as the command prints it", () => {
  const [, shown] = /```text\n(.*?)```/s.exec(read("README.md"));
  expect(taskLint([], { cwd: join(REPOSITORY, "examples") }).stdout).toContain(shown);
});

test("the README counts the rules", () => {
  expect(read("README.md")).toContain(`[${RULE_IDS.length} rules]`);
});

test("the README links every page", () => {
  expect(pages.filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
});

test.each(["README.md", ...pages])("the links of %s lead somewhere", (page) => {
  const targets = [...read(page).matchAll(/\]\((?!https?:|#)([\w./-]+)[^)]*\)/g)].map(([, target]) => target);
  expect(targets.filter((target) => !existsSync(join(REPOSITORY, dirname(page), target)))).toEqual([]);
});

test.each(["README.md", "docs/configuration.md"])("the config in %s loads and applies", (page) => {
  const [, config] = /```yaml\n(.*?)```/s.exec(read(page));
  const findings = lintFixture({
    "task-lint.yaml": config,
    ".coder-eval-version": "0.12.0",
    "experiments/nightly.yaml": read("examples/experiments/nightly.yaml"),
    "tasks/a.yaml": read("examples/tasks/rename-settings.yaml"),
  });
  expect(findings).toContainEqual(expect.objectContaining({ rule: "max-turns-unit", severity: "error" }));
});
