import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY, taskLint } from "../support/command.ts";
import { lintFixture } from "../support/fixture.ts";

const read = (path) => readFileSync(join(REPOSITORY, path), "utf8");
const pages = readdirSync(join(REPOSITORY, "docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

test("the README shows what its first command prints", () => {
  const { status, stdout } = taskLint(["examples", "--exit-zero"]);
  expect(status).toBe(0);
  expect(read("README.md")).toContain(`\n\`\`\`text\n${stdout}\`\`\`\n`);
});

test("the README links every page", () => {
  expect(pages.filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
});

test.each(["README.md", ...pages])("the links of %s lead somewhere", (page) => {
  const targets = [...read(page).matchAll(/\]\((?!https?:|#)([\w./-]+)[^)]*\)/g)].map(([, target]) => target);
  expect(targets.filter((target) => !existsSync(join(REPOSITORY, dirname(page), target)))).toEqual([]);
});

test("the config in the docs loads and applies", () => {
  const [, config] = /```yaml\n(.*?)```/s.exec(read("docs/configuration.md"));
  const findings = lintFixture({
    "task-lint.yaml": config,
    "experiments/nightly.yaml": read("examples/experiments/nightly.yaml"),
    "tasks/a.yaml": read("examples/tasks/rename-settings.yaml"),
  });
  expect(findings).toContainEqual(expect.objectContaining({ rule: "max-turns-unit", severity: "error" }));
});
