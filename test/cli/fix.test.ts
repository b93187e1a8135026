import { execFileSync } from "node:child_process";
import {
  chmodSync,
  cpSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fixAll } from "../../server/src/lint/fix/fix-all.ts";
import { openWorkspace } from "../../server/src/lint/lint.ts";
import { changeFiles } from "../../server/src/node/write-changes.ts";
import { REPOSITORY, taskLint, temporaryFolder } from "../support/command.ts";
import { exampleFiles } from "../support/example.ts";

const TYPO = exampleFiles("run_limits: { max_turn: 40 }")["task.yaml"];
const MENDED = TYPO.replace("max_turn:", "max_turns:");
const REFERENCE = "reference: { file: answer.md }\n# file: answer.md\n42";

function suite(files) {
  const cwd = temporaryFolder({ ".coder-eval-version": "0.12.16\n", ...files });
  const path = (name) => join(cwd, name);
  return {
    cwd,
    path,
    read: (name) => readFileSync(path(name), "utf8"),
    run: (args, input) => taskLint(args, { cwd, input }),
  };
}

test("--fix makes the safe fixes, and keeps standard output for the report", () => {
  const { run, read } = suite({ "task.yaml": `${TYPO}turn_timeout: 500\n` });
  const { status, stdout, stderr } = run(["--fix", "--format", "json"]);
  expect(read("task.yaml")).toBe(`${MENDED}turn_timeout: 500\n`);
  expect(JSON.parse(stdout).findings.map(({ rule }) => rule)).toEqual(["misplaced-key"]);
  expect([status, stderr]).toEqual([1, "Fixed 1 finding in 1 file. --unsafe-fixes would fix 1 more.\n"]);
});

test("--fix --unsafe-fixes leaves in the examples only what the author has to choose", () => {
  const { cwd, run } = suite({});
  cpSync(join(REPOSITORY, "examples"), cwd, { recursive: true });
  expect(run(["--strict"]).status).toBe(1);
  const { stdout } = run(["--fix", "--unsafe-fixes", "--format", "json"]);
  expect(JSON.parse(stdout).findings.map(({ rule }) => rule)).toEqual(["max-turns-unit"]);
});

test("--diff changes nothing, and its patch does what --fix does", () => {
  const files = exampleFiles(
    `${REFERENCE}\n# file: a b/é.yaml\n${TYPO.replace("example", "other")}reference: { code: x = 1 }`,
  );
  files["a b/é.yaml"] = `\uFEFF${files["a b/é.yaml"].trimEnd().replaceAll("\n", "\r\n")}`;
  const [patched, fixed] = [suite(files), suite(files)];
  const { status, stdout } = patched.run(["--diff", "--unsafe-fixes"]);
  expect([status, patched.read("task.yaml")]).toEqual([1, files["task.yaml"]]);
  execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: patched.cwd, input: stdout });
  expect(fixed.run(["--fix", "--unsafe-fixes"]).status).toBe(0);
  for (const name of ["task.yaml", "a b/é.yaml", "reference/answer.md", "a b/reference/solution.txt"])
    expect(patched.read(name)).toBe(fixed.read(name));
  expect(fixed.run(["--diff"])).toMatchObject({ status: 0, stdout: "" });
});

test("with --stdin-filename it is a filter", () => {
  const { run, cwd } = suite({ "answer.md": "42" });
  expect(run(["--fix", "--stdin-filename", "a.yaml"], TYPO)).toMatchObject({ status: 0, stdout: MENDED });
  expect(run(["--fix", "--stdin-filename", "a.yaml"], "other: file\n")).toMatchObject({
    status: 0,
    stdout: "other: file\n",
  });
  const input = exampleFiles(REFERENCE)["task.yaml"];
  const { status, stdout, stderr } = run(["--fix", "--unsafe-fixes", "--stdin-filename", "a.yaml"], input);
  expect([status, stdout]).toEqual([1, input]);
  expect(stderr).toContain("it changes reference/answer.md, which is not the input");
  expect(readdirSync(cwd)).toEqual([".coder-eval-version", "answer.md"]);
});

test("a file keeps its mode and its links", () => {
  const { run, read, path } = suite({ "one.txt": TYPO, "two.txt": TYPO.replace("example", "other") });
  symlinkSync("one.txt", path("soft.yaml"));
  linkSync(path("two.txt"), path("hard.yaml"));
  chmodSync(path("one.txt"), 0o640);
  expect(run(["--fix"]).status).toBe(0);
  expect([read("one.txt"), read("two.txt")]).toEqual([MENDED, MENDED.replace("example", "other")]);
  expect([lstatSync(path("soft.yaml")).isSymbolicLink(), statSync(path("one.txt")).mode & 0o777]).toEqual([
    true,
    0o640,
  ]);
});

test("a fix of a read-only file is not made in part", () => {
  const { run, read, path, cwd } = suite(exampleFiles(REFERENCE));
  chmodSync(path("task.yaml"), 0o444);
  const { status, stderr } = run(["--fix", "--unsafe-fixes"]);
  expect(stderr).toContain(
    "task.yaml:1:14: left alone (Copy answer.md into a folder of its own): task.yaml is read-only.",
  );
  expect([status, read("answer.md"), readdirSync(cwd).includes("reference")]).toEqual([1, "42\n", false]);
});

test("a file that is not UTF-8 keeps its bytes", () => {
  const bytes = Buffer.from(`${TYPO}# caf\xe9\n`, "latin1");
  const { run, path } = suite({ "task.yaml": bytes });
  expect(run(["--fix", "--unsafe-fixes"]).stdout).toContain("not UTF-8");
  expect(readFileSync(path("task.yaml"))).toEqual(bytes);
});

test("a file that changes meanwhile is left alone, and the others are fixed", async () => {
  const { cwd, read, path } = suite({ "a.yaml": TYPO, "b.yaml": TYPO });
  const { declined } = await changeFiles((files, whyLocked) => {
    const result = fixAll(openWorkspace(files, { cwd }), [], { whyLocked });
    writeFileSync(path("a.yaml"), `${TYPO}# saved just now\n`);
    return result;
  });
  expect([read("a.yaml"), read("b.yaml")]).toEqual([`${TYPO}# saved just now\n`, MENDED]);
  expect(declined.map(({ reason }) => reason)).toEqual([`${path("a.yaml")} changed meanwhile`]);
});

test("tasks that share a folder or a reference each end up with their own reference alone", () => {
  const task = (id, file) => exampleFiles(`task_id: ${id}\nreference: { file: ${file} }`)["task.yaml"];
  const { run, read, path } = suite({
    "a.yaml": task("a", "one.md"),
    "b.yaml": task("b", "two.md"),
    "c.yaml": task("c", "one.md"),
    "d.yaml": task("d", "link.md"),
    "one.md": "1",
    "two.md": "2",
    "far/three.md": "3",
  });
  symlinkSync("far/three.md", path("link.md"));
  expect(run(["--fix", "--unsafe-fixes"]).status).toBe(0);
  const folders = ["a", "b", "c", "d"].map((id) => /directory: ([\w-]+)/.exec(read(`${id}.yaml`))[1]);
  expect(folders.map((folder) => readdirSync(path(folder)).map((name) => read(`${folder}/${name}`)))).toEqual([
    ["1"],
    ["2"],
    ["1"],
    ["3"],
  ]);
  expect(folders[2]).toBe(folders[0]);
});

test.each([[["--unsafe-fixes"]], [["--diff", "--format", "json"]]])("%j is refused", (args) => {
  expect(suite({ "task.yaml": TYPO }).run(args)).toMatchObject({ status: 2, stdout: "" });
});

test("--unsafe-fixes does not delete a system prompt that it cannot move", () => {
  const files = exampleFiles("agent: { system_prompt: Be brief. }\ninitial_prompt_file: p.md\n# file: p.md\nGo.");
  const { run, read } = suite(files);
  expect(run(["--fix", "--unsafe-fixes", "--type", "pi", "--type", "delegate"]).stderr).toContain(
    "the text would be lost",
  );
  expect(read("task.yaml")).toBe(files["task.yaml"]);
});
