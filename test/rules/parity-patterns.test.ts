import { expect, test } from "vitest";
import { checkRule } from "../support/fixture.ts";

function check(release, harness, tool, pattern, level) {
  const criterion = { type: "command_executed", description: "d", tool_name: tool, command_pattern: pattern };
  const fixture = `success_criteria: [${JSON.stringify(criterion)}] ${level && `#! ${level}`}`;
  return checkRule("pattern-depends-on-harness", fixture, { release, types: [harness] });
}

test.each([
  ["0.9.4", "^make test", "warning"],
  ["0.9.4", "make test$", "warning"],
  ["0.9.4", String.raw`(?:^|&&)\s*make`, "info"],
  ["0.9.4", "make test", ""],
  ["0.9.5", "^make test$", ""],
  ["0.12.16", String.raw`\bbash\b`, "warning"],
  ["0.12.16", String.raw`bash\s+run\.sh`, ""],
  ["0.12.16", `echo "a b" 'c d'`, "warning"],
  ["0.12.16", '^git commit -m "', "warning"],
  ["0.12.16", 'echo "a b"', "info"],
  ["0.12.16", "echo 'a b'", ""],
  ["0.12.16", `^git commit -m ["']?fix`, ""],
  ["0.12.16", String.raw`"name"\s*:\s*"a"`, ""],
  ["0.12.16", String.raw`printf a\\n`, "info"],
  ["0.12.16", String.raw`^make\s+.*\s+[^"]*test\s`, ""],
  ["0.12.16", String.raw`^(?=.*"a)(?!.*b)(?<=x)\1`, ""],
  ["0.12.16", ".*", ""],
  ["0.12.16", "^/bin/bash -lc 'make", ""],
  ["0.9.4", String.raw`^(?:\S+ -lc ')?make`, ""],
])("a command on codex at %s: %s is %j", (release, pattern, level) => {
  check(release, "codex", "Bash", pattern, level);
  check(release, "codex", null, pattern, level);
  check(release, "pi", "Bash", pattern, "");
});

test.each([
  ["codex", "Write", '"content": ".*hello', "warning"],
  ["codex", "Write", String.raw`"file_path":\s*"[^"]*src`, "warning"],
  ["codex", "Write", '"(?:file_path|paths)"', ""],
  ["codex", "Write", String.raw`def\s+main\(`, "warning"],
  ["codex", "Write", String.raw`My Notes\.md`, ""],
  ["codex", "Write", "My Documents", "info"],
  ["codex", "Write", String.raw`report \(1\)`, "info"],
  ["codex", "Write", "content", ""],
  ["codex", "Write", String.raw`src/.*\.py"`, ""],
  ["claude-code", "Write", '"paths"', "warning"],
  ["claude-code", "Write", '"content": ".*hello', ""],
  ["antigravity", "Edit", "new_string.*hello", "warning"],
  ["antigravity", "Edit", '"file_path": ".*a', ""],
  ["pi", "Edit", "old_string", "warning"],
  ["pi", "Edit", String.raw`def\s+main\(`, ""],
  ["opencode", "Skill", "kit:greet", "warning"],
  ["opencode", "Skill", "(?:kit:)?greet", ""],
  ["claude-code", "Skill", "kit:greet", ""],
  ["delegate", "Write", '"content"', ""],
])("the parameters on %s of %s: %s is %j", (harness, tool, pattern, level) => {
  check("0.12.16", harness, tool, pattern, level);
});

test("the message shows a command that is missed, as it is recorded", () => {
  const [{ message }] = check("0.9.4", "codex", "Bash", "^make test", "warning");
  expect(message).toContain("`make test` is recorded as `/bin/bash -lc 'make test'`");
});

test("without a tool, a pattern that names a parameter is not taken for a command", () => {
  check("0.12.16", "codex", null, String.raw`^\{"file_path": ".*a`, "");
});

test("a backslash gets advice of its own, and none on Windows", () => {
  expect(check("0.12.16", "codex", "Bash", String.raw`dir\\a`, "info")[0].message).toContain("doubled backslashes");
  const fixture = `success_criteria: [{ type: command_executed, description: d, command_pattern: bash }]
# file: task-lint.yaml
runs: [{ harnesses: [codex], os: windows }]`;
  checkRule("pattern-depends-on-harness", fixture, { release: "0.12.16" });
});

test("a pattern that takes long to search hangs nothing, and proves nothing", () => {
  check("0.9.4", "codex", "Bash", "(?:(?:a|a)*)*(?:a{400}){400}\"'", "");
});
