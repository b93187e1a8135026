import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { git, temporaryRepository } from "../support/git.ts";
import { CAPABILITIES, startServer, suiteFindings } from "../support/lsp.ts";
import { DENY_BASH, startSuite, task } from "./suite.ts";

const [A, B] = ["tasks/a.yaml", "tasks/b.yaml"];
const FAULTY = task("b", "owner: qa\n");

test("a folder with a config is checked before any file is open, with progress", async () => {
  const capabilities = { ...CAPABILITIES, window: { workDoneProgress: true } };
  const editor = await startSuite({ [B]: task("b", DENY_BASH) }, { capabilities });
  const steps = [];
  editor.connection.onUnhandledProgress(({ value }) => steps.push(value.kind));
  const { shown, reported } = await suiteFindings(editor);
  expect([shown, reported.length]).toEqual([reported, 1]);
  await expect.poll(() => [steps[0], steps.at(-1)], { timeout: 30_000 }).toEqual(["begin", "end"]);
});

test("info shows only while its file is open", async () => {
  const editor = await startSuite({ [B]: task("b", "run_limits: { max_turns: 90 }") });
  expect(await editor.rules(B)).toEqual([]);
  await editor.open(B);
  expect(await editor.diagnostics(B)).toMatchObject([{ severity: 3 }]);
  await editor.close(B);
  expect(await editor.rules(B)).toEqual([]);
});

test("an unsaved pin changes the findings of closed files", async () => {
  const editor = await startSuite({ ".coder-eval-version": "0.10.2", [B]: task("b", "reference: { code: x }") });
  expect(await editor.rules(B)).not.toContain("removed-key");
  await editor.open(".coder-eval-version", "0.12.16");
  expect(await editor.rules(B)).toContain("removed-key");
});

test.each([
  ["repository", temporaryRepository],
  ["folder", temporaryFolder],
])("a %s without a config is checked once a file of ours is open, and stays so", async (_, make) => {
  const editor = await startServer(make({ [A]: task("a"), [B]: FAULTY, "ci.yaml": "name: ci" }));
  await editor.open("ci.yaml");
  expect(await editor.rules(B)).toEqual([]);
  await editor.open(A);
  expect(await editor.rules(B)).toEqual(["unknown-key"]);
  await editor.close(A);
  expect(await editor.rules(B)).toEqual(["unknown-key"]);
});

test("a suite outside the workspace goes with its last open file, and one inside with its folder", async () => {
  const other = temporaryRepository({ [A]: task("a"), [B]: FAULTY });
  const editor = await startSuite({ [B]: FAULTY });
  await editor.open(join(other, A));
  expect(await editor.rules(join(other, B))).toEqual(["unknown-key"]);
  await editor.close(join(other, A));
  expect([await editor.rules(join(other, B)), await editor.rules(B)]).toEqual([[], ["unknown-key"]]);
  const event = { added: [], removed: [{ uri: editor.uri("."), name: "suite" }] };
  await editor.notify("workspace/didChangeWorkspaceFolders", { event });
  expect(await editor.rules(B)).toEqual([]);
});

test("a suite inside another goes with its config", async () => {
  const [config, sample] = ["tasks/fixtures/task-lint.yaml", "tasks/fixtures/b.yaml"];
  const editor = await startSuite({ [config]: "", [sample]: FAULTY });
  await editor.open(sample);
  await editor.diagnostics(sample);
  await editor.close(sample);
  expect(await editor.rules(sample)).toEqual(["unknown-key"]);
  rmSync(join(editor.root, config));
  await editor.changedOnDisk(config);
  expect(await editor.rules(sample)).toEqual([]);
});

test("each workspace folder has its own baseline, where nothing else marks a suite", async () => {
  const other = temporaryFolder({ [B]: FAULTY });
  taskLint(["--update-baseline"], { cwd: other });
  const editor = await startSuite();
  await editor.open(join(other, B));
  expect(await editor.rules(join(other, B))).toEqual(["unknown-key"]);
  const event = { added: [{ uri: editor.uri(other), name: "other" }], removed: [] };
  await editor.notify("workspace/didChangeWorkspaceFolders", { event });
  expect(await editor.rules(join(other, B))).toEqual([]);
});

test.each(["task-lint-baseline.json", "task-lint-release.json"])("a damaged %s gets the mark", async (file) => {
  const editor = await startSuite({ [file]: "<<<<<<< HEAD\n" });
  expect(await editor.diagnostics(file)).toMatchObject([{ severity: 1, message: expect.stringContaining(file) }]);
  expect(await editor.diagnostics(".")).toEqual([]);
});

test("a closed file that cannot be checked does not look clean, and one that is deleted does", async () => {
  const editor = await startSuite({ [B]: task("b", "#".repeat(5 * 2 ** 20)) });
  expect(await editor.diagnostics(B)).toMatchObject([{ severity: 1, message: expect.stringContaining("4 MiB") }]);
  rmSync(join(editor.root, B));
  await editor.changedOnDisk(B);
  expect(await editor.diagnostics(B)).toEqual([]);
});

describe("git", () => {
  const FILES = { "task-lint.yaml": "", ".gitignore": "drafts/\n", [A]: task("a") };
  const DRAFT = "drafts/b.yaml";

  test.each(["repository", "worktree"])("is followed in a %s when what it ignores changes", async (kind) => {
    const repository = temporaryRepository({ ...FILES, ".gitignore": "b.yaml\ndrafts/\n", "drafts/keep": "" });
    const root = kind === "worktree" ? join(temporaryFolder(), "tree") : repository;
    if (root !== repository) git(repository, "worktree", "add", root);
    mkdirSync(join(root, "drafts"), { recursive: true });
    for (const file of [B, DRAFT]) writeFileSync(join(root, file), task(file.slice(0, 5), "owner: qa"));
    const editor = await startServer(root);
    const rules = async () => [await editor.rules(B), await editor.rules(DRAFT)];
    expect(await rules()).toEqual([[], []]);
    git(root, "add", "--force", B);
    await expect.poll(rules, { timeout: 30_000 }).toEqual([["unknown-key"], []]);
    writeFileSync(join(root, ".gitignore"), "");
    await editor.changedOnDisk(".gitignore");
    expect(await rules()).toEqual([["unknown-key"], ["unknown-key"]]);
    mkdirSync(join(repository, ".git/info"), { recursive: true });
    writeFileSync(join(repository, ".git/info/exclude"), "drafts/");
    await expect.poll(rules, { timeout: 30_000 }).toEqual([["unknown-key"], []]);
  });

  test("is not started by a keystroke", async () => {
    const root = temporaryRepository({ ...FILES, [B]: task("b") });
    const real = execFileSync("which", ["git"], { encoding: "utf8" }).trim();
    const bin = temporaryFolder({ git: `#!/bin/sh\necho >>"$0.log"\nexec "${real}" "$@"\n` });
    chmodSync(join(bin, "git"), 0o755);
    vi.stubEnv("PATH", bin + delimiter + process.env.PATH);
    onTestFinished(() => void vi.unstubAllEnvs());
    const editor = await startServer(root);
    await editor.open(A);
    await editor.diagnostics(A);
    const starts = readFileSync(join(bin, "git.log"), "utf8");
    for (const id of ["b", "bc", "b"]) {
      await editor.change(A, task(id));
      expect(await editor.rules(A)).toEqual(id === "b" ? ["duplicate-task-id"] : []);
    }
    expect(readFileSync(join(bin, "git.log"), "utf8")).toBe(starts);
  });
});
