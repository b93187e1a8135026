import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { taskLint, temporaryFolder } from "../../support/command.ts";
import { config, experiment, task } from "./files.ts";

describe("the command", () => {
  const FLAGS = ["--coder-eval", "0.11.2", "-T", "claude-code", "-T", "codex"];
  const run = (cwd, file, ...more) => taskLint(["parity", ".", "--fair", file, ...FLAGS, ...more], { cwd });

  test.each([3, 60])("prints a line that a shell turns into its arguments, for %i tasks and odd names", (count) => {
    const names = ["it's $(x) *", "-dash", "tab\there", "line\nbreak", "é"];
    const files = Object.fromEntries([
      ...[...names, ...Array.from({ length: count }, (_, index) => `plain-${index}`)].map((name) => [
        `my suite/${name}.yaml`,
        task(),
      ]),
      ["my suite/left\nout: \x1b.yaml", task({ skip: true })],
      ["task-lint.yaml", config({ cwd: "my suite" })],
      ["bin/coder-eval", '#!/bin/sh\nprintf "%s\\0" coder-eval "$@"'],
    ]);
    const [cwd, twin] = [temporaryFolder(files), temporaryFolder(files)];
    chmodSync(join(cwd, "bin/coder-eval"), 0o755);
    const file = "new folder/it's.yaml";
    const line = /^ {2}(cd .*)$/m.exec(run(cwd, file).stdout)[1];
    const { stdout } = spawnSync("bash", ["-c", line], { cwd, env: { PATH: `${cwd}/bin:${process.env.PATH}` } });
    const report = JSON.parse(run(twin, file, "--format", "json").stdout);
    expect(String(stdout).split("\0").slice(0, -1).sort()).toEqual(report.fair.command.toSorted());
    expect(report.fair.command).toEqual(expect.arrayContaining(["./-dash.yaml", "line\nbreak.yaml"]));
    expect([report.kind, report.fair.tasks.length, line.length < 300]).toEqual(["folder", count + 5, true]);
    const after = taskLint(["parity", ".", "-e", file, "--format", "json", ...FLAGS.slice(0, 2)], { cwd });
    expect(JSON.parse(after.stdout).comparable).toEqual(report.fair.tasks);
  });

  test("finds the experiment's files from a linked folder", () => {
    const files = { "a.yaml": task(), "e.yaml": experiment({ agent: { system_prompt_file: "s.md" } }), "s.md": "Hi." };
    const cwd = temporaryFolder(files);
    mkdirSync(join(cwd, "far/away"), { recursive: true });
    symlinkSync("far/away", join(cwd, "link"));
    expect(run(cwd, "link/fair.yaml", "-e", "e.yaml").status).toBe(0);
    expect(readFileSync(join(cwd, "link/fair.yaml"), "utf8")).toContain("system_prompt_file: ../../s.md");
  });

  test("overwrites neither the experiment nor its list of tasks", () => {
    const tasks = Array.from({ length: 60 }, (_, index) => [`task-${index}.yaml`, task()]);
    const cwd = temporaryFolder({ ...Object.fromEntries(tasks), "old.yaml": "mine", "new.tasks.txt": "mine" });
    for (const file of ["old.yaml", "new.yaml"])
      expect(run(cwd, file)).toMatchObject({ status: 2, stderr: expect.stringContaining("exists already") });
    expect(["old.yaml", "new.tasks.txt"].map((file) => readFileSync(join(cwd, file), "utf8"))).toEqual([
      "mine",
      "mine",
    ]);
    expect(existsSync(join(cwd, "new.yaml"))).toBe(false);
  });

  test("writes nothing where no task can be kept, and says why", () => {
    const cwd = temporaryFolder({ "a.yaml": task({ run_limits: { max_turns: 2 } }) });
    const { status, stdout, stderr } = run(cwd, "out/fair.yaml");
    expect([status, readdirSync(cwd)]).toEqual([2, ["a.yaml"]]);
    expect(stdout + stderr).toMatch(/a tight cap.*out\/fair.yaml was not written/s);
  });
});
