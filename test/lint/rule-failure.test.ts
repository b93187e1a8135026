import { expect, onTestFinished, test, vi } from "vitest";
import { lint } from "../../server/src/lint/lint.ts";
import { ruleById } from "../../server/src/rules/registry.ts";
import { openFixture } from "../support/fixture.ts";

test("a rule that throws is a failure, and the other rules still run", () => {
  const broken = vi.spyOn(ruleById("foreign-model").on, "plan").mockImplementation(() => {
    throw new Error("boom");
  });
  onTestFinished(() => broken.mockRestore());
  const { failures, findings } = lint(openFixture("tags: [Smoke]").workspace, []);
  expect(failures).toEqual([expect.stringMatching(/foreign-model failed on .*task\.yaml.*boom/)]);
  expect(findings.map(({ rule }) => rule)).toEqual(["invalid-value"]);
});
