import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fixAll } from "../../../server/src/lint/fix/fix-all.ts";
import { taskLint, temporaryFolder } from "../../support/command.ts";
import { filesAfter } from "../../support/fix.ts";
import { openFixture } from "../../support/fixture.ts";
import { task } from "../../support/tasks.ts";

const FIX = ["--fix", "--unsafe-fixes", "--coder-eval", "0.12.16"];
const naming = (file, more = "", id = "a") => task(id, `reference: { file: ${file} }\n${more}`);
const template = (path) => `sandbox: { template_sources: [{ type: template_dir, path: ${path} }] }`;

function fixed(files) {
  const result = fixAll(openFixture(files, { release: "0.12.16" }).workspace, [], { unsafe: true });
  return { after: filesAfter(files, result), reasons: result.declined.map(({ reason }) => reason) };
}

/** A repository in the folder `suite`, with room for files outside it. */
function repository(files) {
  const top = temporaryFolder(files);
  const cwd = join(top, "suite");
  execFileSync("git", ["init", "-q"], { cwd });
  return { top, cwd, read: (name) => readFileSync(join(cwd, name), "utf8") };
}

test.each([
  ["a script", "#!/bin/sh\r\nexit 0"],
  ["a binary file", Buffer.from([0xff, 0xfe, 0, 0x80, 10, 13])],
])("the copy of %s has its bytes and mode, by --fix and by the patch of --diff", (_, content) => {
  const files = { "suite/t/a.yaml": naming("../lib/answer"), "suite/lib/answer": content };
  const [direct, patched] = [repository(files), repository(files)];
  for (const { cwd } of [direct, patched]) chmodSync(join(cwd, "lib/answer"), 0o755);
  expect(taskLint(FIX, direct).stderr).toContain("lib/answer, copied to t/reference/answer");
  const { stdout } = taskLint(["--diff", ...FIX.slice(1)], patched);
  execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: patched.cwd, input: stdout });
  for (const { cwd } of [direct, patched])
    for (const file of [join(cwd, "lib/answer"), join(cwd, "t/reference/answer")])
      expect([readFileSync(file), statSync(file).mode & 0o100]).toEqual([Buffer.from(content), 0o100]);
});

test.each([
  ["reference/", "a-reference"],
  ["*reference*", "a-expected"],
])("where git ignores %s, the folder is %s", (pattern, folder) => {
  const suite = repository({ "suite/.gitignore": pattern, "suite/a.yaml": naming("s.py"), "suite/s.py": "1" });
  expect(taskLint(FIX, suite).status).toBe(0);
  expect([suite.read(`${folder}/s.py`), suite.read("a.yaml")]).toEqual([
    "1",
    expect.stringContaining(`directory: ${folder}`),
  ]);
});

test("no copy is made that git would ignore in any folder", () => {
  const suite = repository({ "suite/.gitignore": "*.log", "suite/a.yaml": naming("s.log"), "suite/s.log": "1" });
  expect(taskLint(FIX, suite)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("git would ignore reference/s.log"),
  });
  expect(existsSync(join(suite.cwd, "reference"))).toBe(false);
});

test("nothing outside the repository is made or changed", () => {
  const linked = naming("s.py", "max_iterations: 2", "b");
  const suite = repository({ "suite/a.yaml": naming("../other/s.py"), "other/s.py": "1", "other/b.yaml": linked });
  symlinkSync("../other", join(suite.cwd, "linked"));
  expect(taskLint(FIX, suite).stderr).toContain("other/b.yaml lies outside the repository");
  expect(suite.read("reference/s.py")).toBe("1");
  expect([readdirSync(join(suite.top, "other")), suite.read("linked/b.yaml")]).toEqual([["b.yaml", "s.py"], linked]);
});

test("a file of a template is copied out of it, and never into one", () => {
  const { after } = fixed({ "a.yaml": naming("reference/s.py", template("reference")), "reference/s.py": "1" });
  expect(after).toMatchObject({ "a-reference/s.py": "1", "reference/s.py": "1" });
  const staged = { "a.yaml": naming("s.py", template(".")), "s.py": "1" };
  expect(fixed(staged)).toEqual({ after: staged, reasons: [expect.stringContaining("the agent could read")] });
});

test("any number of tasks in one folder get a folder each", () => {
  const ids = Array.from({ length: 120 }, (_, index) => `t${index}`);
  const files = ids.flatMap((id) => [
    [`${id}.yaml`, naming(`${id}.md`, "", id)],
    [`${id}.md`, id],
  ]);
  const { after } = fixed(Object.fromEntries(files));
  expect(ids.map((id) => after[`${/directory: ([\w-]+)/.exec(after[`${id}.yaml`])[1]}/${id}.md`])).toEqual(ids);
});
