import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { taskLint, temporaryFolder } from "../support/command.ts";

const TASK = `task_id: résumé
description: Écrit un résumé.
run_limits:
  max_turns: 5
initial_prompt: |
  Write it.
  Then stop.
success_criteria:
  - type: file_exists
    description: It is there.
    path: out.txt
`;

function findingsOf(files, prepare = () => {}, path = ".") {
  const cwd = temporaryFolder(files);
  prepare(cwd);
  const { stdout } = taskLint(
    ["--coder-eval", "0.11.2", "--type", "codex", "--model", "gpt-5", "--format", "json", path],
    { cwd },
  );
  return JSON.parse(stdout, (key, value) => (key === "file" ? undefined : value)).findings;
}

test.each([
  ["a BOM", { "a.yaml": `\uFEFF${TASK}` }],
  ["CRLF", { "a.yaml": TASK.replaceAll("\n", "\r\n") }],
  ["CR", { "a.yaml": TASK.replaceAll("\n", "\r") }],
  ["no final line break", { "a.yaml": TASK.trimEnd() }],
  ["spaces and accents in its path", { "mes tâches (1)/é [a].yml": TASK }],
  ["a link to it", { "store/a.txt": TASK }, (cwd) => symlinkSync("store/a.txt", join(cwd, "a.yaml"))],
  ["a link to its folder", { "store/a.yaml": TASK }, (cwd) => symlinkSync("store", join(cwd, "tasks")), "tasks"],
])("a task with %s gives the clean file's result", (_, ...saved) => {
  const clean = findingsOf({ "a.yaml": TASK });
  expect(clean.map(({ rule }) => rule)).toEqual(["max-turns-unit"]);
  expect(findingsOf(...saved)).toEqual(clean);
});

test.each([
  ["UTF-16", Buffer.from(`\uFEFF${TASK}`, "utf16le"), 1, /UTF-16/],
  ["big-endian UTF-16", Buffer.from(`\uFEFF${TASK}`, "utf16le").swap16(), 1, /UTF-16/],
  ["a legacy code page", Buffer.from(TASK, "latin1"), 1, /not UTF-8/],
  ["tabs", TASK.replace(/^ {2}/gm, "\t"), 4, /tab/],
  [
    "conflict markers",
    TASK.replace("  max_turns: 5\n", "<<<<<<< ours\n$&=======\n  max_turns: 6\n>>>>>>> theirs\n"),
    4,
    /merge conflict/,
  ],
])("a task with %s gets one finding that names the cause", (_, content, line, cause) => {
  expect(findingsOf({ "a.yaml": content })).toMatchObject([
    { rule: "yaml-syntax", start: { line }, message: expect.stringMatching(cause) },
  ]);
});
