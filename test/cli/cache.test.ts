import { execFile, execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { cachedWorkspace } from "../../server/src/cli/cached-workspace.ts";
import { lint, openWorkspace } from "../../server/src/lint/lint.ts";
import { disk } from "../../server/src/node/disk.ts";
import { lintReport } from "../../server/src/node/public-report.ts";
import { CACHE_FOLDER, versionedDisk } from "../../server/src/node/versioned-disk.ts";
import { CLI, ON_FOUR_CORES, taskLint, temporaryFolder } from "../support/command.ts";
import { git } from "../support/git.ts";

const task = (id, extra = "initial_prompt: p") =>
  `task_id: ${id}\ndescription: d\nrun_limits: {max_turns: 5}\nsuccess_criteria: [{type: file_exists, description: d, path: a}]\n${extra}\n`;
const experiment = (agent) => `experiment_id: e\ndefaults: {agent: ${agent}}\nvariants: [{variant_id: a}]\n`;
const CONFIG =
  "variables: {KIT: kit}\nruns: [{experiment: e.yaml, harnesses: [claude-code, codex], model-from-cli: true}]\n";

const SUITE = {
  ...Object.fromEntries(Array.from({ length: 25 }, (_, index) => [`tasks/t${index}.yaml`, task(`t${index}`)])),
  "task-lint.yaml": CONFIG,
  ".coder-eval-version": "0.11.2\n",
  "e.yaml": experiment("{plugins: [{type: local, path: $KIT}]}"),
  "kit/skills/a/SKILL.md": "",
  "tasks/prompted.yaml": task("prompted", "initial_prompt_file: prompt.md"),
  "tasks/prompt.md": "p",
  "tasks/waiting.yaml": task("waiting", "initial_prompt_file: later.md"),
  "tasks/rows.yaml": task("rows", "initial_prompt: ${row.q}\ndataset: {paths: [rows.jsonl]}"),
  "tasks/rows.jsonl": '{"id": "a", "q": "x"}\n',
  "tasks/scripted.yaml": task("scripted", "initial_prompt: p\npre_run: [{command: sh $KIT/setup.sh}]"),
  "kit/setup.sh": "",
  "tasks/dags/other.yaml": "task_id: x\nowner: airflow\n",
};

function write(root, path, text) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}

/** A file is trusted only once its change time is in the past. */
async function settledSuite() {
  const root = temporaryFolder(SUITE);
  await setTimeout(50);
  return root;
}

async function lintWithCache(root) {
  const reads = [];
  const read = (path, maxBytes) => {
    reads.push(path.slice(root.length + 1));
    return disk.read(path, maxBytes);
  };
  const { workspace, save } = await cachedWorkspace([root], { cache: true }, { ...versionedDisk, read });
  const result = lint(workspace, [root]);
  save();
  return { result, tasksRead: reads.filter((path) => /^tasks\/t\d/.test(path)) };
}

const lintAfresh = (root, flags = {}) => lint(openWorkspace(disk, { ...flags, cwd: root }), []);

test("a second run reads only the task that changed, whatever else was added to its folder", async () => {
  const root = await settledSuite();
  await lintWithCache(root);
  write(root, "tasks/t3.yaml", task("t3", "initial_prompt: q"));
  write(root, "tasks/notes.md", "");
  write(root, "report.json", "");
  expect((await lintWithCache(root)).tasksRead).toEqual(["tasks/t3.yaml"]);
});

describe("the cache never changes a result", () => {
  const remove = (path) => (root) => rmSync(join(root, path), { recursive: true });
  const put = (path, text) => (root) => write(root, path, text);

  test.each([
    ["a task is edited", put("tasks/t1.yaml", task("t1", "tags: [Bad]"))],
    ["a task takes another's id", put("tasks/t1.yaml", task("t2"))],
    ["a task is added", put("tasks/new.yaml", task("new"))],
    ["a task is deleted", remove("tasks/t1.yaml")],
    ["the experiment is edited", put("e.yaml", experiment("{disallowed_tools: [Bash]}"))],
    ["the config is edited", put("task-lint.yaml", CONFIG.replace("codex", "opencode"))],
    ["the config starts to include a file that was not ours", put("task-lint.yaml", `${CONFIG}include: [tasks]`)],
    ["the config is deleted", remove("task-lint.yaml")],
    ["a nearer config appears", put("tasks/task-lint.yaml", "runs: [{harnesses: [antigravity]}]")],
    ["the pin is edited", put(".coder-eval-version", "0.9.6\n")],
    ["a nearer pin appears", put("tasks/requirements.txt", "coder-eval==0.12.16\n")],
    ["a prompt file is deleted", remove("tasks/prompt.md")],
    ["a missing file appears", put("tasks/later.md", "p")],
    ["a file like the missing one appears", put("tasks/latter.md", "p")],
    ["a dataset is edited", put("tasks/rows.jsonl", '{"id": "a", "z": "x"}\n')],
    ["a script is deleted", remove("kit/setup.sh")],
    ["a plugin is deleted", remove("kit")],
    ["git starts to ignore a task", (root) => git(root, "init") && write(root, ".gitignore", "t1.yaml\n")],
    [
      "a task is edited with its size and modification time kept",
      (root) => {
        const file = join(root, "tasks/t1.yaml");
        const { atime, mtime } = statSync(file);
        writeFileSync(file, readFileSync(file, "utf8").replace("max_turns: 5", "max_turns: 0"));
        utimesSync(file, atime, mtime);
      },
    ],
  ])("after %s", async (_, change) => {
    const root = await settledSuite();
    const before = (await lintWithCache(root)).result;
    change(root);
    const after = lintAfresh(root);
    expect(after).not.toEqual(before);
    expect((await lintWithCache(root)).result).toEqual(after);
  });

  test.each([
    ["cut short", (bytes) => bytes.subarray(0, bytes.length >> 1)],
    ["emptied", () => ""],
    [
      "changed inside",
      (bytes) => Buffer.from(bytes.toString("latin1").replaceAll("tool calls", "fool calls"), "latin1"),
    ],
  ])("after it is %s", async (_, damage) => {
    const root = await settledSuite();
    const { result } = await lintWithCache(root);
    const file = join(root, CACHE_FOLDER, "results");
    writeFileSync(file, damage(readFileSync(file)));
    expect((await lintWithCache(root)).result).toEqual(result);
  });
});

describe("the command", () => {
  const ARGS = ["--format", "json", "--exit-zero"];

  test("gives several processes at once, and other flags, the result of --no-cache", async () => {
    const cwd = await settledSuite();
    const expected = taskLint([...ARGS, "--no-cache"], { cwd }).stdout;
    expect(existsSync(join(cwd, CACHE_FOLDER))).toBe(false);
    const runs = await Promise.all([1, 2, 3].map(() => promisify(execFile)(process.execPath, [CLI, ...ARGS], { cwd })));
    expect([...runs.map(({ stdout }) => stdout), taskLint(ARGS, { cwd }).stdout]).toEqual(Array(4).fill(expected));
    const other = [...ARGS, "--type", "pi"];
    expect(taskLint(other, { cwd }).stdout).toBe(taskLint([...other, "--no-cache"], { cwd }).stdout);
  });

  test("gives a suite that takes two threads the result of one, and keeps the work of both", async () => {
    const many = Array.from({ length: 900 }, (_, index) => [`tasks/many/m${index}.yaml`, task(`m${index % 899}`)]);
    const cwd = temporaryFolder({ ...SUITE, ...Object.fromEntries(many) });
    await setTimeout(50);
    const expected = () => JSON.parse(JSON.stringify(lintReport(lintAfresh(cwd), openWorkspace(disk, { cwd }))));
    const found = (...args) => JSON.parse(taskLint([...ARGS, ...args], { cwd, env: ON_FOUR_CORES }).stdout);
    expect([found("--no-cache"), found(), found()]).toEqual(Array(3).fill(expected()));
    write(cwd, "tasks/waiting.yaml", task("waiting"));
    rmSync(join(cwd, "kit/setup.sh"));
    expect(found()).toEqual(expected());
  });

  test("is written by --fix and not by --diff, and does not outlast a fix", async () => {
    const cwd = await settledSuite();
    write(cwd, "tasks/t3.yaml", task("t3").replace("description:", "descripton:"));
    await setTimeout(50);
    const hasCacheAfter = (flag) => taskLint([flag], { cwd }) && existsSync(join(cwd, CACHE_FOLDER));
    expect([hasCacheAfter("--diff"), hasCacheAfter("--fix")]).toEqual([false, true]);
    const { stdout } = taskLint(ARGS, { cwd });
    expect(stdout).not.toContain("descripton");
    expect(stdout).toBe(taskLint([...ARGS, "--no-cache"], { cwd }).stdout);
  });

  test("leaves nothing for git to show", async () => {
    const cwd = await settledSuite();
    const git = (...args) => execFileSync("git", args, { cwd, encoding: "utf8" });
    git("init", "--quiet");
    const before = git("status", "--porcelain", "--untracked-files");
    taskLint(ARGS, { cwd });
    expect(existsSync(join(cwd, CACHE_FOLDER, "results"))).toBe(true);
    expect(git("status", "--porcelain", "--untracked-files")).toBe(before);
  });

  test("writes nothing through a link", async () => {
    const [cwd, elsewhere] = [await settledSuite(), temporaryFolder()];
    symlinkSync(elsewhere, join(cwd, CACHE_FOLDER));
    expect(taskLint(ARGS, { cwd }).status).toBe(0);
    expect(readdirSync(elsewhere)).toEqual([]);
  });
});
