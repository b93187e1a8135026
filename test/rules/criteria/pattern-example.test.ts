import { expect, test } from "vitest";
import { checkRule } from "../../support/fixture.ts";

const RULE = "pattern-example";
const criterion = (type, ...lines) =>
  `success_criteria:\n  - type: ${type}\n    description: d\n${lines.map((line) => `    ${line}\n`).join("")}`;
const command = (...lines) => criterion("command_executed", ...lines);

test("each example is tried, and is no malformed ignore comment", () => {
  const fixture = command(
    "# task-lint: matches tool get id-1",
    "# task-lint: matches tool put id-1 #! error",
    "# a remark",
    "# task-lint: rejects tool get id-1 --help #! error",
    "# task-lint: rejects tool list",
    "command_pattern: 'tool\\s+get\\s+id-1'",
  );
  expect(checkRule(RULE, fixture).map(({ message }) => message)).toEqual([
    "The pattern does not match this example, which it is to match.",
    "The pattern matches this example, which it is to reject.",
  ]);
  checkRule("invalid-ignore", fixture.replaceAll("#! error", ""));
});

test("a JSON string may hold line breaks, and a command is searched with dotall", () => {
  checkRule(RULE, command('# task-lint: matches "a \\\\\\n b"', "command_pattern: a.*b"));
  checkRule(RULE, criterion("file_matches_regex", "path: a", '# task-lint: rejects "a\\nb"', "pattern: a.*b"));
  checkRule(
    RULE,
    criterion("file_matches_regex", "path: a", "flags: 2", '# task-lint: matches "A" and "B"', "pattern: '\"a\" and'"),
  );
});

test("a command is tried as each harness records it", () => {
  const flags = { types: ["claude-code", "codex"], release: "0.9.4" };
  const [finding] = checkRule(
    RULE,
    command("# task-lint: matches git status #! error", "command_pattern: ^git"),
    flags,
  );
  expect(finding.message).toBe(
    "On codex this command is recorded as `/bin/bash -lc 'git status'`, and the pattern does not match that.",
  );
  checkRule(RULE, command("# task-lint: matches git status", "command_pattern: ^git"), {
    ...flags,
    release: "0.12.16",
  });
  checkRule(RULE, command('# task-lint: rejects get "id" #! error', "command_pattern: get id"));
  checkRule(RULE, command("tool_name: Read", "# task-lint: rejects a", "command_pattern: bash"), flags);
});

test("it finds the regex in a list, in a flow mapping, and on its own line", () => {
  checkRule(
    RULE,
    criterion("file_check", "path: a", "patterns:", "  # task-lint: matches b #! error", "  - pattern: a"),
  );
  checkRule(
    RULE,
    "success_criteria:\n  # task-lint: matches b #! error\n  - { type: command_executed, description: d, command_pattern: ls }",
  );
  checkRule(RULE, command("command_pattern: ls # task-lint: matches b #! error"));
});

test("an ignore comment above the examples covers them", () => {
  checkRule(RULE, command("# task-lint: ignore[pattern-example]", "# task-lint: matches b", "command_pattern: a"));
});

test("one row has to match, and all have to reject", () => {
  const rows = "dataset: { rows: [{ id: a }, { id: b }] }\n";
  checkRule(
    RULE,
    rows +
      command("# task-lint: matches get b", "# task-lint: rejects get a #! error", "command_pattern: get ${row.id}"),
  );
});

test("one that stands by no regex is a warning, and a pattern that does not compile is another rule's", () => {
  checkRule(RULE, command("# task-lint: matches a #! warning", "min_count: 1", "command_pattern: a"));
  checkRule(RULE, command("# task-lint: matches a", "command_pattern: (a"));
});
