import { spawnSync } from "node:child_process";
import { chmodSync, linkSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { writeWhole } from "../../server/src/node/write-whole.ts";
import { CLI, taskLint, temporaryFolder } from "../support/command.ts";
import { experiment, task } from "../support/tasks.ts";

function contentsOf(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}

describe("a fix of many files that stops midway", () => {
  const UPGRADE = ["upgrade", "0.12.16", "--fix", "--unsafe-fixes"];
  const armed = (id, more) =>
    `task_id: ${id}\ndescription: d\ninitial_prompt: p\n${more}\nsuccess_criteria: [{ type: command_executed, description: d, command_pattern: ls, stop_when: pass }]\n`;

  /** By name, the pin and the experiment would be written first. Only they tell that the tasks' early stop was on. */
  function suite() {
    const cwd = temporaryFolder({
      ".coder-eval-version": "0.9.4\n",
      "task-lint.yaml": "runs: [{ experiment: e.yaml }]\n",
      "e.yaml": experiment("defaults:\n  run_limits: { stop_early: true }\n"),
      "t/a.yaml": armed("a", "reference: { file: answer.md }"),
      "t/answer.md": "42\n",
      "t/b.yaml": armed("b", "run_limits: { stop_early: true }"),
    });
    linkSync(join(cwd, "t/b.yaml"), join(cwd, "twin"));
    return cwd;
  }

  function runWith(fault, cwd) {
    const log = join(temporaryFolder(), "log");
    const preload = JSON.stringify(join(import.meta.dirname, "fail-write.cjs"));
    const env = { NODE_OPTIONS: `--require ${preload}`, FAIL_WRITE: fault, FAIL_WRITE_LOG: log };
    return { ...taskLint(UPGRADE, { cwd, env }), calls: readFileSync(log, "utf8").trim().split("\n") };
  }

  test.each(["error", "short", "SIGKILL"])(
    "by %s in any write loses nothing, and ends the same when run again",
    (fault) => {
      const whole = suite();
      const before = contentsOf(whole);
      const { calls } = runWith("0 none", whole);
      const after = contentsOf(whole);
      expect(Object.keys(after).filter((name) => after[name] !== before[name])).toHaveLength(6);
      expect(after["t/a.yaml"]).not.toContain("stop_early: false");

      const turns = calls.flatMap((call, index) => (fault !== "short" || call === "writeSync" ? index + 1 : []));
      expect(turns.length).toBeGreaterThan(5);
      for (const turn of turns) {
        const cwd = suite();
        const { status, stderr } = runWith(`${turn} ${fault}`, cwd);
        if (fault === "SIGKILL") expect(status).toBeNull();
        else
          expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: \S+ cannot be written: no space.*\n$/)]);
        // A file with hard links is padded with line breaks until it is cut to its new length.
        const isPadded = fault === "SIGKILL" && calls[turn - 1] === "ftruncateSync";
        const unpadded = ([name, text]) => [name, isPadded ? text.replace(/\n+$/, "\n") : text];
        const now = () => Object.fromEntries(Object.entries(contentsOf(cwd)).map(unpadded));
        const stopped = now();
        for (const name of Object.keys(after))
          expect([before[name], after[name]], `${name}, ${turn}`).toContain(stopped[name]);
        expect(stopped[".coder-eval-version"]).toBe("0.9.4\n");
        if (stderr.includes("Nothing was changed")) expect(stopped).toEqual(before);
        expect(taskLint(UPGRADE, { cwd }).status).toBe(0);
        expect(now(), `after ${calls[turn - 1]} ${turn}`).toEqual(after);
      }
    },
  );

  test("by Ctrl-C is finished, and leaves no temporary file", () => {
    const [interrupted, whole] = [suite(), suite()];
    runWith("2 SIGINT", interrupted);
    runWith("0 none", whole);
    expect(contentsOf(interrupted)).toEqual(contentsOf(whole));
  });
});

describe("under a limit on the size of files", () => {
  const limited = (args, cwd, env) =>
    spawnSync("sh", ["-c", 'ulimit -f 1 && exec "$@"', "sh", process.execPath, CLI, ...args], {
      cwd,
      env: { ...process.env, ...env },
      encoding: "utf8",
    });
  const many = (more) =>
    Object.fromEntries(
      Array.from({ length: 30 }, (_, n) => [`a-long-name-for-a-folder-${n}/t.yaml`, task(`t${n}`, more)]),
    );

  test.each([
    [
      "a fix",
      ["--fix"],
      { "a.yaml": task("a", "max_iterations: 2"), "b.yaml": task("b", `max_iterations: 2 # ${"x".repeat(2000)}`) },
    ],
    [
      "a baseline",
      ["--update-baseline"],
      { ...many("owner: qa"), "task-lint-baseline.json": '{"version":1,"findings":[]}' },
    ],
    ["a new config", ["init"], many("")],
    ["the job summary", ["--format", "github", "--no-cache"], { ...many("owner: qa"), summary: "An earlier step.\n" }],
  ])("%s is one line and exit 2, and no file changes", (_, args, files) => {
    const cwd = temporaryFolder(files);
    const { status, stderr } = limited(args, cwd, { GITHUB_STEP_SUMMARY: "summary" });
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(/^error: \S+ cannot be written: file too large\. Nothing.*\n$/),
    ]);
    expect(contentsOf(cwd)).toEqual(files);
  });

  test("the cache is done without", () => {
    const cwd = temporaryFolder({ ...many(""), "task-lint.yaml": "" });
    expect(limited([], cwd)).toMatchObject({ status: 0, stderr: "" });
    expect(readdirSync(join(cwd, ".task-lint-cache"))).toEqual([".gitignore"]);
  });
});

describe("writeWhole", () => {
  const writeIn = (folder, ...writes) =>
    writeWhole(writes.map(([name, before, after, mode]) => ({ file: join(folder, name), before, after, mode })));

  test("stops at a file that no longer holds what it was read with", () => {
    const folder = temporaryFolder({ a: "1", b: "saved just now", c: "1" });
    expect(() => writeIn(folder, ["a", "1", "2"], ["b", "1", "2"], ["c", "1", "2"])).toThrow(
      "b cannot be written: it has changed meanwhile. 1 of 3 files are done.",
    );
    expect(contentsOf(folder)).toEqual({ a: "2", b: "saved just now", c: "1" });
  });

  test("makes a new file neither over another nor through a link", () => {
    const folder = temporaryFolder({ a: "mine" });
    symlinkSync("elsewhere", join(folder, "b"));
    for (const name of ["a", "b"]) expect(() => writeIn(folder, [name, undefined, "new"])).toThrow("exists already");
    expect([readdirSync(folder), readFileSync(join(folder, "a"), "utf8")]).toEqual([["a", "b"], "mine"]);
  });

  test("writes a file once that is given under two names", () => {
    const folder = temporaryFolder({ a: "a long text" });
    linkSync(join(folder, "a"), join(folder, "b"));
    writeIn(folder, ["a", "a long text", "short"], ["b", "a long text", "short"]);
    expect([contentsOf(folder), statSync(join(folder, "a")).nlink]).toEqual([{ a: "short", b: "short" }, 2]);
  });

  test("keeps a file's mode, and gives a new one the mode asked for", () => {
    const folder = temporaryFolder({ a: "1" });
    chmodSync(join(folder, "a"), 0o600);
    writeIn(folder, ["a", "1", "2"], ["new/b", undefined, "", 0o755]);
    expect(["a", "new/b"].map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([0o600, 0o755]);
  });

  test("leaves the temporary file of a process that is still at work", () => {
    const folder = temporaryFolder();
    const other = `.task-lint-${process.ppid}-0.tmp`;
    writeFileSync(join(folder, other), "");
    writeIn(folder, ["a", undefined, "1"]);
    expect(readdirSync(folder)).toEqual([other, "a"]);
  });
});
