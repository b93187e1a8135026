import { readFileSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ON_FOUR_CORES, THREAD_ANSWERED, taskLint, temporaryFolder } from "../support/command.ts";
import { commitAll, edit, git, temporaryRepository } from "../support/git.ts";
import { experiment, task } from "../support/tasks.ts";

const PIN = { ".coder-eval-version": "0.12.16\n" };
const broken = (id, more = "") => task(id, `tags: [Bad]\n${more}`);
const RUN = { "task-lint.yaml": "runs: [{ experiment: e.yaml }]\n", "e.yaml": experiment() };
const suite = (files) => temporaryRepository({ ...PIN, ...files });

function since(cwd, revision = "HEAD", ...args) {
  const { stdout, stderr } = taskLint(["--since", revision, "--format", "json", "--level", "warning", ...args], {
    cwd,
  });
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

const newIn = (...args) => since(...args).findings.map(({ file, rule }) => `${file} ${rule}`);

describe("--since", () => {
  test("reports what an edit brings, and fails only on that", () => {
    const cwd = suite({ "a.yaml": broken("a"), "b.yaml": broken("b") });
    edit(cwd, { "a.yaml": `# Moved down.\n${broken("a")}` });
    expect(taskLint(["--since", "HEAD"], { cwd })).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^No new findings since HEAD \(\w{7}\)\./),
    });
    edit(cwd, { "a.yaml": task("a", "tags: [Worse, Bad]") });
    expect(since(cwd).findings).toMatchObject([{ file: "a.yaml", key: "tags[0]" }]);
    expect(taskLint(["--since", "HEAD"], { cwd }).status).toBe(1);
  });

  test("compares with the merge base, also in a worktree and from a subfolder", () => {
    const main = suite({ "my évals/a.yaml": broken("a"), "my évals/b.yaml": task("b") });
    git(main, "branch", "--move", "trunk");
    const tree = join(temporaryFolder(), "tree");
    git(main, "worktree", "add", "--quiet", tree);
    edit(main, { "my évals/a.yaml": task("a"), "my évals/b.yaml": broken("b") });
    commitAll(main);
    edit(tree, { "my évals/b.yaml": broken("b") });
    commitAll(tree);
    expect(newIn(join(tree, "my évals"), "trunk")).toEqual(["b.yaml invalid-value"]);
  });

  test.each([
    ["a deleted dataset", { "rows.jsonl": null }, "a.yaml missing-path"],
    ["an experiment", { "e.yaml": experiment("defaults: { agent: { type: codex } }") }, "a.yaml tool-policy-ignored"],
    ["the pin", { ".coder-eval-version": "0.10.2\n" }, "a.yaml removed-key"],
    [
      "the config",
      { "task-lint.yaml": `${RUN["task-lint.yaml"]}policies: [{ id: p, forbid: dataset, message: m }]` },
      "a.yaml p",
    ],
  ])("sees what %s does to a file that is untouched", (_, change, finding) => {
    const keys = "dataset: { paths: [rows.jsonl] }\nagent: { disallowed_tools: [Bash] }\nchecker_context: {}";
    const cwd = suite({ ...RUN, "a.yaml": task("a", keys), "rows.jsonl": '{"id": "r"}\n', "old.yaml": broken("old") });
    edit(cwd, change);
    const found = newIn(cwd);
    expect(found).toContain(finding);
    expect(found.join()).not.toContain("old.yaml");
  });

  test("follows renames that are not staged, of like files, with edits and with new ids", () => {
    const alike = (name, id) => task(id, `tags: [Bad${name}]`);
    const cwd = suite({ "old/a.yaml": alike("a", "a"), "old/b.yaml": alike("b", "b"), "old/c.yaml": alike("c", "c") });
    edit(cwd, {
      old: null,
      "new/b.yaml": alike("a", "a"),
      "new/a.yaml": `${alike("b", "b")}\nskip: maybe\n`,
      "new/z.yaml": alike("c", "renamed"),
    });
    expect(since(cwd).findings).toMatchObject([{ file: "new/a.yaml", key: "skip" }]);
    expect(since(cwd, "HEAD", "new").findings).toHaveLength(1);
    expect(newIn(cwd, "HEAD", "new/z.yaml")).toEqual([]);
  });

  test("takes a copy for a new file", () => {
    const cwd = suite({ "a.yaml": broken("a") });
    edit(cwd, { "b.yaml": broken("b") });
    expect(newIn(cwd)).toEqual(["b.yaml invalid-value"]);
  });

  test("follows a whole suite and its config into another folder", () => {
    const files = { ...RUN, "a.yaml": broken("a") };
    const cwd = suite(Object.fromEntries(Object.entries(files).map(([name, text]) => [`evals/${name}`, text])));
    renameSync(join(cwd, "evals"), join(cwd, "tests"));
    expect(since(join(cwd, "tests"))).toMatchObject({ findings: [], since: { notes: [] } });
  });

  test("sees an edit behind a link", () => {
    const cwd = temporaryRepository({ ...PIN, "store/a.yaml": broken("a"), "tasks/b.yaml": task("b") });
    symlinkSync("../store/a.yaml", join(cwd, "tasks/a.yaml"));
    commitAll(cwd);
    edit(cwd, { "store/a.yaml": broken("a", "skip: maybe") });
    expect(since(cwd, "HEAD", "tasks").findings).toMatchObject([{ file: "tasks/a.yaml", key: "skip" }]);
  });

  test("takes a CRLF checkout for no change", () => {
    const cwd = temporaryFolder();
    git(cwd, "clone", "--quiet", "--config", "core.autocrlf=true", suite({ "a.yaml": broken("a") }), ".");
    const text = readFileSync(join(cwd, "a.yaml"), "utf8");
    expect(text).toContain("\r\n");
    edit(cwd, { "a.yaml": `# Why.\r\n${text}` });
    expect(newIn(cwd)).toEqual([]);
  });

  test.each([[{}], [{ "task-lint.yaml": "runs: [" }]])("applies today's config to a base with %j", (config) => {
    const cwd = suite({ ...config, "a.yaml": broken("a") });
    edit(cwd, { ...RUN, "e.yaml": experiment("defaults: { repeats: 0 }") });
    expect(since(cwd)).toMatchObject({
      findings: [{ file: "e.yaml" }],
      since: { notes: [expect.stringContaining("today's applies")] },
    });
  });

  test("takes an experiment for -e that is new, and a rule that is", () => {
    const cwd = suite({ "task-lint.yaml": "{}", "a.yaml": broken("a") });
    edit(cwd, { "e.yaml": experiment(), "task-lint.yaml": "policies: [{ id: p, forbid: tags, message: m }]" });
    expect(newIn(cwd, "HEAD", "-e", "e.yaml", "--rule", "p", "--rule", "invalid-value")).toEqual(["a.yaml p"]);
  });

  test("also leaves out what a baseline knows", () => {
    const cwd = suite({ "a.yaml": task("a") });
    edit(cwd, { "a.yaml": broken("a") });
    taskLint(["--update-baseline"], { cwd });
    expect(since(cwd)).toMatchObject({ findings: [], baselines: [{ hidden: 1 }] });
    expect(newIn(cwd, "HEAD", "--no-baseline")).toHaveLength(1);
  });
});

describe("where only tasks are edited", () => {
  const OWN_TOOLS = "agent: { disallowed_tools: [] }";
  const many = (more, count = 60) =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [`t${index}.yaml`, task(`t${index}`, more)]));
  const ON_CODEX = { ...RUN, "e.yaml": experiment("defaults: { agent: { type: codex, disallowed_tools: [Bash] } }") };

  test("few files are checked", () => {
    const cwd = suite({ ...RUN, ...many() });
    edit(cwd, { "t5.yaml": broken("t5") });
    expect(since(cwd)).toMatchObject({ files: 2, findings: [{ file: "t5.yaml" }] });
  });

  test("a shared id is found", () => {
    const cwd = suite(many());
    edit(cwd, { "t5.yaml": task("t7") });
    expect(newIn(cwd)).toEqual([expect.stringContaining("duplicate-task-id")]);
  });

  test("a new id brings in only the tasks that have it, or had the old one", () => {
    const cwd = suite({ ...RUN, ...many(), "t7.yaml": task("t5") });
    edit(cwd, { "t5.yaml": task("renamed") });
    expect(since(cwd)).toMatchObject({ files: 3, findings: [] });
  });

  test("a finding in the experiment is new only if no other task had it", () => {
    const cwd = suite({ ...ON_CODEX, ...many(OWN_TOOLS) });
    edit(cwd, { "t5.yaml": task("t5") });
    expect(newIn(cwd)).toEqual(["e.yaml tool-policy-ignored"]);
    commitAll(cwd);
    edit(cwd, { "t7.yaml": task("t7") });
    expect(newIn(cwd)).toEqual([]);
  });

  test("so is one in an experiment that the task has only now joined", () => {
    const config = { "task-lint.yaml": "runs: [{ experiment: e.yaml, tags: [x] }]" };
    const cwd = suite({ ...ON_CODEX, ...config, ...many(), "t7.yaml": task("t7", `tags: [x]\n${OWN_TOOLS}`) });
    edit(cwd, { "t5.yaml": task("t5", "tags: [x]") });
    expect(newIn(cwd)).toEqual(["e.yaml tool-policy-ignored"]);
  });

  test("a file that is no longer staged is checked", () => {
    const stager = task("a", "sandbox: { template_sources: [{ type: template_dir, path: z }] }");
    const cwd = suite({ "a.yaml": stager, "z/b.yaml": broken("b") });
    edit(cwd, { "a.yaml": task("a") });
    expect(newIn(cwd)).toEqual(["z/b.yaml invalid-value"]);
  });

  test("and where all are affected, other threads know the base too", () => {
    const cwd = suite({ ...RUN, ...many("tags: [Bad]", 320) });
    edit(cwd, { "e.yaml": experiment("defaults: { repeats: 2 }"), "t300.yaml": broken("t300", "skip: maybe") });
    const args = ["--since", "HEAD", "--format", "json", "--level", "warning"];
    const { stdout, stderr } = taskLint(args, { cwd, env: ON_FOUR_CORES });
    expect(stderr).toBe(THREAD_ANSWERED);
    expect(JSON.parse(stdout).findings).toMatchObject([{ file: "t300.yaml", key: "skip" }]);
  });
});

describe("--since refuses", () => {
  const expectRefusal = (cwd, args, words) =>
    expect(taskLint(args, { cwd })).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(words) });

  test("what is no revision, and what changes files", () => {
    const cwd = suite({ "a.yaml": task("a") });
    for (const revision of ["nope", "", "--all", "^HEAD", "HEAD..HEAD", "HEAD:a.yaml"])
      expectRefusal(cwd, [`--since=${revision}`], "git knows no revision");
    for (const flag of ["--fix", "--update-baseline"]) expectRefusal(cwd, ["--since", "HEAD", flag], "only reports");
  });

  test("a folder without commits", () => {
    const cwd = temporaryFolder({ "a.yaml": task("a") });
    expectRefusal(cwd, ["--since", "HEAD"], "in no git repository");
    git(cwd, "init", "--quiet");
    expectRefusal(cwd, ["--since", "HEAD"], "no commit yet");
  });

  test("a shallow clone that lacks the base", () => {
    const origin = suite({ "a.yaml": task("a") });
    git(origin, "branch", "base");
    commitAll(origin);
    const cwd = temporaryFolder();
    git(cwd, "clone", "--quiet", "--depth=1", "--no-single-branch", `file://${origin}`, ".");
    expectRefusal(cwd, ["--since", "HEAD~"], "fetch-depth: 0");
    expectRefusal(cwd, ["--since", "base"], "Did you mean origin/base?");
    expectRefusal(cwd, ["--since", "origin/base"], "git fetch --unshallow");
  });
});
