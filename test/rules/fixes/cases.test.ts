import { describe, expect, test } from "vitest";
import { fixAll } from "../../../server/src/lint/fix/fix-all.ts";
import { applyFix, checkFix, fixTitles } from "../../support/fix.ts";
import { checkRule, openFixture } from "../../support/fixture.ts";
import { FIX_CASES, WITHHELD } from "./cases.ts";

describe.each(Object.entries(FIX_CASES))("%s", (rule, cases) => {
  test.each(cases)("%j", (before, after, isSafe, flags) => {
    expect(checkFix(rule, before, after, flags).safe).toBe(isSafe);
  });
});

test.each(WITHHELD)("%s withholds a fix from %j", (rule, fixture, titles, flags) => {
  expect(fixTitles(rule, fixture, flags)).toEqual(titles);
});

test("a guard that cannot fail does not stand in for a deny list", () => {
  const fixture = (extra, marker) => `
    agent: { disallowed_tools: [Bash] } ${marker}
    success_criteria: [{ type: command_not_executed, description: d, tool_name: Bash, ${extra} }]`;
  checkRule("tool-policy-ignored", fixture("weight: 2", ""), { types: ["codex"] });
  checkRule("tool-policy-ignored", fixture("pass_threshold: 0", "#! error"), { types: ["codex"] });
  checkRule("tool-policy-ignored", fixture("command_pattern: rm", "#! error"), { types: ["codex"] });
});

test.each([
  ["Bash(git push:*)", String.raw`tool_name: Bash, command_pattern: 'git\s+push'`, ""],
  ["Bash(rm *)", String.raw`command_pattern: '\brm\s'`, ""],
  ["Bash", "tool_name: Bash, command_pattern: .*", ""],
  ["Bash(git:*)", "tool_name: Bash, command_pattern: git push", "#! error"],
  ["Bash(rm:*)", "tool_name: Write, command_pattern: rm", "#! error"],
])("a guard stands in for denying %s if it catches all of that: %s", (denied, guard, marker) => {
  const fixture = `
    agent: { disallowed_tools: ["${denied}"] } ${marker}
    success_criteria: [{ type: command_not_executed, description: d, ${guard} }]`;
  checkRule("tool-policy-ignored", fixture, { types: ["codex"] });
});

test.each([
  ["Bash(su:*)", "su root", "cat summary.txt"],
  ["Bash(npm run test*)", "npm run tests", "pnpm run tests"],
  ["Bash(cat /etc/:*)", "cat /etc/hosts", "cat etc/hosts"],
])("the guard for %s catches %s, and not %s", (denied, caught, allowed) => {
  const { fix } = applyFix("tool-policy-ignored", `agent: { disallowed_tools: ["${denied}"] }`, { types: ["codex"] });
  const pattern = new RegExp(fix.operations[0].value.command_pattern);
  expect([pattern.test(caught), pattern.test(allowed)]).toEqual([true, false]);
});

test.each([
  ["agent: { model: null, disallowed_tools: [Edit] }", "declined"],
  ["agent: { model: null, disallowed_tools: [Edit, Write] }", "applied"],
  ["agent: { model: claude-opus-4 }", "declined"],
  [
    "agent: { model: null }\nsuccess_criteria: [{ type: command_not_executed, description: d, tool_name: Edit, command_pattern: tests/ }]",
    "declined",
  ],
])("--unsafe-fixes leaves to the author what would break a harness that works: %j is %s", (fixture, outcome) => {
  const { workspace } = openFixture(fixture, { release: "0.12.16", types: ["claude-code", "codex"] });
  const { applied, declined } = fixAll(workspace, [], { unsafe: true });
  expect({ applied: applied.length, declined: declined.length }).toEqual({ applied: 0, declined: 0, [outcome]: 1 });
});

test("weight: 0 makes tool-never-reported milder only in releases where it stops gating", () => {
  const fixture = (level) =>
    `success_criteria: [{ type: command_executed, description: d, tool_name: Read, weight: 0 }] #! ${level}`;
  checkRule("tool-never-reported", fixture("error"), { release: "0.8.8", types: ["codex"] });
  checkRule("tool-never-reported", fixture("info"), { release: "0.8.9", types: ["codex"] });
});
