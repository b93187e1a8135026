import { expect, onTestFinished, test, vi } from "vitest";
import { lint } from "../../server/src/lint/lint.ts";
import { ruleById } from "../../server/src/rules/registry.ts";
import { openFixture } from "../support/fixture.ts";
import { task } from "../support/tasks.ts";

test("a rule that throws is a failure, and the other rules still run", () => {
  const broken = vi.spyOn(ruleById("foreign-model").on, "plan").mockImplementation(() => {
    throw new Error("boom");
  });
  onTestFinished(() => broken.mockRestore());
  const { failures, findings } = lint(openFixture("tags: [Smoke]").workspace, []);
  expect(failures).toEqual([expect.stringMatching(/foreign-model failed on .*task\.yaml.*boom/)]);
  expect(findings.map(({ rule }) => rule)).toEqual(["invalid-value"]);
});

test.each([
  ["a suite rule", () => [ruleById("duplicate-task-id").on, "suite"]],
  ["a rule's message", () => [ruleById("invalid-value"), "describe"]],
])("%s that throws is a failure, and no ignore comment is called unused for it", (_, method) => {
  const broken = vi.spyOn(...method()).mockImplementation(() => {
    throw new Error("boom");
  });
  onTestFinished(() => broken.mockRestore());
  const files = {
    "a.yaml": task("a", "tags: [Smoke]\nowner: x"),
    "b.yaml": `# task-lint: ignore-file[duplicate-task-id]\n${task("a")}`,
  };
  const { failures, findings } = lint(openFixture(files).workspace, []);
  expect(failures).toEqual([expect.stringContaining("boom")]);
  expect(findings.map(({ rule }) => rule).filter((rule) => rule !== "invalid-value")).toEqual(["unknown-key"]);
});
