import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lint } from "../../../server/src/node/index.ts";
import { taskLint, temporaryFolder } from "../../support/command.ts";
import { commitAll, git, temporaryRepository } from "../../support/git.ts";
import { task } from "../../support/tasks.ts";

/** Each has a finding, so that the report shows which were checked. */
const tasksAt = (...paths) => Object.fromEntries(paths.map((path, index) => [path, task(`t${index}`, "owner: x")]));
const checked = (cwd, paths = []) => [...new Set(lint(paths, { cwd }).findings.map(({ file }) => file))];

test("git's word on what is ignored holds, from a folder below too", () => {
  const cwd = temporaryRepository({
    ...tasksAt(
      "out/a.yaml",
      "tasks/b.yaml",
      "tasks/c.tmp.yaml",
      "tasks/keep.tmp.yaml",
      "tasks/x/y/deep/d.yaml",
      ":odd/[é].yaml",
    ),
    ".gitignore": "\uFEFF/out\r\n*.tmp.yaml\r\ndeep/\r\n",
    "tasks/.gitignore": "!keep.tmp.yaml",
  });
  writeFileSync(join(cwd, "tasks/new.yaml"), task("new", "owner: x"));
  writeFileSync(join(cwd, "tasks/mine.yaml"), task("mine", "owner: x"));
  writeFileSync(join(cwd, ".git/info/exclude"), "mine.yaml\n");
  const kept = ["tasks/b.yaml", "tasks/keep.tmp.yaml", "tasks/new.yaml"];
  expect(checked(cwd)).toEqual([":odd/[é].yaml", ...kept]);
  expect(checked(cwd, ["tasks"])).toEqual(kept);
  expect(checked(cwd, ["out", "tasks/mine.yaml"])).toEqual(["out/a.yaml", "tasks/mine.yaml"]);
});

test.each([2, 60])("a tracked task under an ignored name is checked, among %i tasks", (count) => {
  const paths = Array.from({ length: count }, (_, index) => `build/t${index}.yaml`).sort();
  const cwd = temporaryRepository(tasksAt(...paths));
  writeFileSync(join(cwd, ".gitignore"), "build/\n");
  writeFileSync(join(cwd, "build/untracked.yaml"), task("t0", "owner: x"));
  expect(checked(cwd)).toEqual(paths);
  expect(lint(["build/t0.yaml"], { cwd }).findings.map(({ rule }) => rule)).toEqual(["unknown-key"]);
});

test("outside a repository, .gitignore means nothing", () => {
  expect(checked(temporaryFolder({ ...tasksAt("out/a.yaml"), ".gitignore": "out/" }))).toEqual(["out/a.yaml"]);
});

test("an ignored file inside include is named, and an ignored folder that include asks for is checked", () => {
  const cwd = temporaryRepository({
    ...tasksAt("tasks/a.yaml", "tasks/tmp/b.yaml", "generated/c.yaml"),
    ".gitignore": "tmp/\ngenerated/\n",
    "task-lint.yaml": "include: [tasks, generated]",
  });
  expect(checked(cwd)).toEqual(["generated/c.yaml", "tasks/a.yaml"]);
  expect(lint([], { cwd }).leftOut).toEqual([{ file: "tasks/tmp/b.yaml", reason: "ignored by git" }]);
});

test("a link is ignored by its own name, and what lies behind it does not upset git", () => {
  const outside = temporaryFolder(tasksAt("one/a.yaml", "two/b.yaml"));
  const cwd = temporaryRepository({ ".gitignore": "result\nc.yaml\n", "c.yaml": task("c", "owner: x") });
  symlinkSync(join(outside, "one"), join(cwd, "linked"));
  symlinkSync(join(outside, "two"), join(cwd, "result"));
  expect(checked(cwd)).toEqual(["linked/a.yaml"]);
});

test("a worktree or a clone inside is no part of the suite, and a submodule is", () => {
  const cwd = temporaryRepository({ "tasks/a.yaml": task("a") });
  git(cwd, "submodule", "add", temporaryRepository(tasksAt("b.yaml")), "tasks/more");
  commitAll(cwd);
  git(cwd, "worktree", "add", "--quiet", ".trees/feature");
  git(cwd, "clone", "--quiet", ".", "copy");
  expect(checked(cwd)).toEqual(["tasks/more/b.yaml"]);
  expect(checked(cwd, ["tasks/a.yaml", ".trees/feature/tasks/a.yaml"])).toEqual([]);
});

test("git runs nothing that the repository's config names", () => {
  const cwd = temporaryRepository({
    ...tasksAt("a.yaml", "out/b.yaml"),
    ".gitignore": "out/\n",
    ".gitattributes": "* filter=x",
  });
  const [program, mark] = [join(cwd, ".git/program"), join(cwd, ".git/ran")];
  writeFileSync(program, `#!/bin/sh\ntouch ${mark}\n`, { mode: 0o755 });
  for (const key of ["core.fsmonitor", "core.pager", "filter.x.clean"]) git(cwd, "config", key, program);
  expect(checked(cwd)).toEqual(["a.yaml"]);
  expect(existsSync(mark)).toBe(false);
  git(cwd, "ls-files");
  expect(existsSync(mark)).toBe(true);
});

test("a hook's variables do not send git to another repository, and without git more is checked", () => {
  const cwd = temporaryRepository({ ...tasksAt("a.yaml", "out/b.yaml"), ".gitignore": "out/\n" });
  const filesWith = (env) => JSON.parse(taskLint(["--format", "json"], { cwd, env }).stdout).files;
  mkdirSync(join(cwd, "empty"));
  expect(filesWith({ GIT_DIR: join(cwd, "empty"), GIT_LITERAL_PATHSPECS: "1" })).toBe(1);
  expect(filesWith({ PATH: join(cwd, "empty") })).toBe(2);
});
