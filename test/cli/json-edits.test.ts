import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { lint } from "../../server/src/node/index.ts";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { exampleFiles } from "../support/example.ts";
import { withEdits } from "../support/fix.ts";

const task = (text) => exampleFiles(text)["task.yaml"];
const fixesIn = (cwd, ...args) =>
  JSON.parse(taskLint(["--format", "json", ...args], { cwd }).stdout).findings.flatMap(({ fixes }) => fixes);
const libraryFixes = (cwd) => lint([], { cwd, release: "0.12.16" }).findings.flatMap(({ fixes }) => fixes);

test("a fix's edits give what --fix writes, with a BOM, CRLF and wide characters", () => {
  const text = `\uFEFF${task('agent: { model: "😀", max_turns: 5 }').replaceAll("\n", "\r\n")}`;
  const cwd = temporaryFolder({ "a.yaml": text, ".coder-eval-version": "0.12.16" });
  const [fix] = fixesIn(cwd, "--rule", "misplaced-key");
  taskLint(["--fix", "--rule", "misplaced-key"], { cwd });
  const written = readFileSync(join(cwd, "a.yaml"), "utf8");
  expect(written).not.toBe(text);
  expect(withEdits({ "a.yaml": text }, fix.edits)).toEqual({ "a.yaml": written });
});

test("a choice has its edits and its reason", () => {
  expect(libraryFixes(temporaryFolder({ "a.yaml": task("notes: Flaky.") }))).toEqual([
    {
      title: "Remove notes",
      safe: false,
      choice: "what it holds would be lost",
      edits: [{ file: "a.yaml", start: { line: 1, column: 1 }, end: { line: 2, column: 1 }, text: "" }],
    },
  ]);
});

test("a new file and a copy are marked", () => {
  const cwd = temporaryFolder({ "a.yaml": task("reference: { file: good.py }"), "good.py": "pass\n" });
  expect(libraryFixes(cwd)[0].edits[0]).toMatchObject({ creates: true, copyOf: "good.py", text: "pass\n" });
});

test("a fix that --fix would refuse says why, and has no edits", () => {
  const broken = temporaryFolder({ "a.yaml": `${task("run_limits: { max_turn: 5 }")}tags: [a\n` });
  expect(libraryFixes(broken)).toContainEqual({
    title: "Rename to max_turns",
    safe: true,
    edits: [],
    refused: expect.stringContaining("syntax error"),
  });
  const outside = temporaryFolder({ "a.yaml": task("run_limits: { max_turn: 5 }") });
  const repository = temporaryFolder({ ".git/HEAD": "" });
  symlinkSync(join(outside, "a.yaml"), join(repository, "a.yaml"));
  expect(libraryFixes(repository)).toMatchObject([{ edits: [], refused: expect.stringContaining("outside") }]);
});

test("cached edits follow the file", async () => {
  const text = (id) => task(`task_id: t${id}\nrun_limits: { max_turn: 5 }`);
  const cwd = temporaryFolder(Object.fromEntries(Array.from({ length: 20 }, (_, id) => [`t${id}.yaml`, text(id)])));
  await setTimeout(50);
  expect(fixesIn(cwd)[0].edits[0].start.line).toBe(2);
  writeFileSync(join(cwd, "t0.yaml"), `# moved\n${text(0)}`);
  expect(fixesIn(cwd).map(({ edits }) => edits[0].start.line)).toEqual([3, ...Array(19).fill(2)]);
});
