import { expect, test } from "vitest";
import { lintFixture } from "../support/fixture.ts";

const TASK = `task_id: sum
description: Adds two numbers
tags: [smoke, math]
initial_prompt: |
  Write out.txt.
  It holds the sum.
agent:
  type: claude-code
  allowed_tools:
    - Bash
    - Write
run_limits:
  max_turns: 50
  task_timeout: 600
success_criteria:
  - type: file_exists
    description: "The file is there"
    path: out.txt
  - type: run_command
    description: 'It holds 3'
    command: grep -q 3 out.txt
    timeout: 10
`;

// biome-ignore format: a table
const MISTAKES = [
  ["a colon in a plain value", "Adds two numbers", "Adds: two numbers", 2, /cannot hold ": "/],
  ["a value that ends in a colon", "grep -q 3 out.txt", "grep -q total:", 21, /end in ":"/],
  ["no space after the colon", "max_turns: 50", "max_turns:50", 13, /space after the colon/],
  ["no space after the colon, further down", "task_timeout: 600", "task_timeout:600", 14, /space after the colon/],
  ["no space after the first colon", "task_id: sum", "task_id:sum", 1, /space after the colon/],
  ["no space after an item's first colon", "type: file_exists", "type:file_exists", 16, /space after the colon/],
  ["no colon", "path: out.txt", "path out.txt", 18, /key: value/],
  ["no colon after a block's key", "run_limits:", "run_limits", 12, /key: value/],
  ["= for a colon", "max_turns: 50", "max_turns = 50", 13, /key: value/],
  ["a tab as indentation", "  max_turns", "\tmax_turns", 13, /tab/],
  ["a tab as indentation, further down", "    path", "\tpath", 18, /tab/],
  ["a tab after the colon", "path: out", "path:\tout", 18, /tab/],
  ["a tab at the end of a line", "type: claude-code", "type: claude-code\t", 8, /tab/],
  ["a tab in a block of text", "  It holds the", "\tIt holds the", 6, /tab/],
  ["a line one space too deep", "  task_timeout", "   task_timeout", 14, /Indent it less/],
  ["a line too deep after a quoted value", "    path", "      path", 18, /[Ii]ndent/],
  ["a line one space too shallow", "    path", "   path", 18, /indented/],
  ["a top-level key with a space before it", "run_limits:", " run_limits:", 12, /indented/],
  ["an item one space too deep", "  - type: run_command", "   - type: run_command", 19, /[Ii]ndent/],
  ["an item one space too shallow", "  - type: run_command", " - type: run_command", 19, /[Ii]ndent/],
  ["no space after a dash", "- type: run_command", "-type: run_command", 19, /space after the dash/],
  ["no space after a text's dash", "- Write", "-Write", 11, /space after the dash/],
  ["a list on its key's line", "tags: [smoke, math]", "tags: - smoke", 3, /next line/],
  ["an open double quote", '"The file is there"', '"The file is there', 17, /never closed/],
  ["an open single quote before another", "Adds two numbers", "'Adds two numbers", 2, /never closed/],
  ["an apostrophe in single quotes", "'It holds 3'", "'It's 3'", 20, /''/],
  ["a double quote in double quotes", '"The file is there"', '"The "file" is there"', 17, /\\"/],
  ["text after a quoted word", "grep -q 3 out.txt", '"$PYTHON" check.py', 21, /quote the whole/i],
  ["a regex in double quotes", "grep -q 3 out.txt", '"grep -P \\d out.txt"', 21, /\\d is not an escape/],
  ["an open bracket", "[smoke, math]", "[smoke, math", 3, /never closed/],
  ["a shell test without quotes", "grep -q 3 out.txt", "[ -f out.txt ] && true", 21, /quote the whole/i],
  ["a placeholder without quotes", "path: out.txt", "path: {{ name }}", 18, /starts with \{/],
  ["a glob without quotes", "path: out.txt", "path: *.txt", 18, /alias/],
  ["a negation without quotes", "grep -q 3 out.txt", "!grep -q 3 out.txt", 21, /tag/],
  ["a backtick at the start", "Adds two numbers", "`sum` adds", 2, /cannot start with `/],
  ["text on the line of a |", "initial_prompt: |", "initial_prompt: | Hello", 4, /next line/],
  ["a block line at the margin", "  It holds the sum.", "It holds the sum.", 6, /block of text|key: value/],
  ["a block line that is too shallow", "  It holds the sum.", " It holds the sum.", 6, /[Ii]ndent/],
  ["a prompt with a colon and no |", "|\n  Write out.txt.\n  It holds the sum.", "\n  Write out.txt.\n  Note: it holds the sum.", 5, /\|/],
  ["a second document", "timeout: 10\n", "timeout: 10\n---\n", 23, /second YAML document/],
  ["a merge conflict", "  max_turns: 50\n", "<<<<<<< HEAD\n  max_turns: 50\n=======\n  max_turns: 60\n>>>>>>> b\n", 13, /conflict/],
  ["a date that is none", "Adds two numbers", "2024-13-01", 2, /date/],
  ["a control character", "Adds two", "Adds\x1b two", 2, /U\+001B/],
  ["a pasted line separator", "It holds the", "It holds\u2028the", 6, /U\+2028/],
  ["a no-break space after the colon", "path: out", "path:\xa0out", 18, /no-break space/],
];

const check = (text) =>
  lintFixture({ "task.yaml": text }, { release: "0.12.16" })
    .filter(({ severity }) => severity === "error")
    .map(({ rule, start, message }) => ({ rule, line: start.line, message }));

test("the task is right as it stands", () => {
  expect(check(TASK)).toEqual([]);
});

test.each(MISTAKES)("%s is one finding, on its line", (_, right, wrong, line, message) => {
  const text = TASK.replace(right, () => wrong);
  const expected = [{ rule: "yaml-syntax", line, message: expect.stringMatching(message) }];
  expect(check(text)).toEqual(expected);
  expect(check(`\ufeff${text.replaceAll("\n", "\r\n")}`)).toEqual(expected);
});

test("the lines after a syntax error are still checked", () => {
  const text = TASK.replace("Adds two", "Adds: two").replace("max_turns: 50", "max_turns: 0");
  expect(check(text)).toMatchObject([
    { rule: "yaml-syntax", line: 2 },
    { rule: "invalid-value", line: 13 },
  ]);
});

test("two mistakes in values are both found", () => {
  const text = TASK.replace("Adds two", "Adds: two").replace("grep -q 3", "grep a: 3");
  expect(check(text).map(({ line }) => line)).toEqual([2, 21]);
});
