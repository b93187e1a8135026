import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { REPOSITORY, taskLint, temporaryFolder } from "../support/command.ts";
import { exampleFiles } from "../support/example.ts";
import { lintFixture } from "../support/fixture.ts";

const page = (name) => readFileSync(`${REPOSITORY}/docs/${name}.md`, "utf8");

test("each command that agents are told to look things up with answers", () => {
  const commands = [...page("agents").matchAll(/^\| `task-lint (.*?)`/gm)].map(([, args]) => args.split(" "));
  expect(commands.map((args) => taskLint(args).status)).toEqual(Array(6).fill(0));
});

test("the fair task passes its page's own checks, and the page is short", () => {
  const text = page("fair-tasks");
  const cwd = temporaryFolder({
    "sum-orders.yaml": /```yaml\n(.*?)```/s.exec(text)[1],
    ".coder-eval-version": "0.12.16",
  });
  const [lint, parity] = [...text.matchAll(/^task-lint (.*)/gm)].map(([, args]) => args.split(" "));
  const report = (args) => JSON.parse(taskLint([...args, "--format", "json"], { cwd }).stdout);
  expect(report(lint)).toMatchObject({ files: 1, findings: [] });
  const rows = report([...parity, ...lint.slice(2)]).tables.flatMap((table) => table.rows);
  expect(rows.filter(({ verdict }) => verdict === "differs")).toEqual([]);
  expect(text.split("\n").length).toBeLessThan(100);
});

test("the example of a learned file is one", () => {
  const [, file] = /```json\n(.*?)```/s.exec(page("newer-releases"));
  const files = { ...exampleFiles("run_limits: { max_tool_calls: 0 }"), "task-lint-release.json": file };
  expect(lintFixture(files)).toMatchObject([{ rule: "invalid-value", severity: "error" }]);
});
