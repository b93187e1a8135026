import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { REPOSITORY } from "../support/command.ts";
import { exampleFiles } from "../support/example.ts";
import { lintFixture, ROOT } from "../support/fixture.ts";

const page = readFileSync(`${REPOSITORY}/docs/policies.md`, "utf8");
const examples = [...page.matchAll(/^### (.+)$[^#]*?^```yaml\n([\s\S]*?)^```$/gm)].map(([, title, yaml]) => [
  title,
  yaml,
]);

test("every example of the page is run", () => {
  expect(examples).toHaveLength(9);
  expect(page.match(/^```yaml/gm)).toHaveLength(9);
});

test.each(examples)("%s", (_, yaml) => {
  const { "task.yaml": _implied, "task-lint.yaml": config, ...shown } = exampleFiles(yaml);
  const tasks = Object.entries(shown).map(([path, text], index) => [
    path,
    path.startsWith("tasks/") ? exampleFiles(text)["task.yaml"].replace("id: example", `id: task-${index}`) : text,
  ]);
  const [, id] = /- id: (.+)/.exec(config);
  const [, message] = / message: (.+)/.exec(config);
  const expected = tasks.flatMap(([path, text]) =>
    text
      .split("\n")
      .flatMap((line, index) => (line.endsWith("# reported") ? `${ROOT}/${path}:${index + 1} ${id} ${message}` : [])),
  );
  const findings = lintFixture({ "task-lint.yaml": config, ...Object.fromEntries(tasks) }, { release: "0.12.16" });
  expect(expected).not.toEqual([]);
  expect(findings.map((each) => `${each.file}:${each.start.line} ${each.rule} ${each.message}`)).toEqual(expected);
});
