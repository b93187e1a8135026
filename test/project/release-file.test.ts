import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import { complete } from "../../server/src/features/editor/complete.ts";
import { resolveTask } from "../../server/src/features/resolve.ts";
import { jsonSchemaOf } from "../../server/src/features/schema.ts";
import { lint } from "../../server/src/lint/lint.ts";
import { formatReleaseFile, parseReleaseFile, RELEASE_FILE } from "../../server/src/project/release-file.ts";
import { frameworkAt } from "../../server/src/project/shared-layers.ts";
import { task } from "../lsp/suite.ts";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { exampleFiles } from "../support/example.ts";
import { lintFixture, openFixture, ROOT } from "../support/fixture.ts";
import { startServer } from "../support/lsp.ts";

/** Frozen: users have committed files like it, and every later task-lint has to read them. */
const VERSION_1 = readFileSync(join(import.meta.dirname, "release-file-v1.txt"), "utf8");

const suite = (fixture, more = {}) => ({ ...exampleFiles(fixture), [RELEASE_FILE]: VERSION_1, ...more });
const said = (files, flags, paths) =>
  lintFixture(files, flags, paths).flatMap(({ severity, rule }) => (severity === "info" ? [] : `${severity} ${rule}`));
const criterion = (fields) => `success_criteria: [{ description: d, ${fields} }]`;
const NEW_KEY = "run_limits: { max_tool_calls: 3 }";

describe("a file of version 1", () => {
  test("is written as it is read", () => {
    expect(formatReleaseFile(parseReleaseFile(VERSION_1, RELEASE_FILE))).toBe(VERSION_1);
  });

  test.each([
    [NEW_KEY, "run_limits: { max_tool_calls: 0 }", "invalid-value"],
    ["run_limits: { task_timeout: 5 }", "run_limits: { task_timeout: 4 }", "invalid-value"],
    [
      "sandbox: { docker: { network: llm_only }, driver: docker }",
      "sandbox: { docker: { network: x }, driver: docker }",
      "invalid-value",
    ],
    ["sandbox: { egress: { hosts: [a, b], more: 1 } }", "sandbox: { egress: { hosts: [a, b, c] } }", "invalid-value"],
    ["sandbox: { egress: { ports: { 80: web } } }", "sandbox: { egress: { hosts: [''] } }", "invalid-value"],
    ["sandbox: { egress: { share: 0.9 } }", "sandbox: { egress: { share: 1 } }", "invalid-value"],
    ["sandbox: { limits: { timeout: 300 } }", "sandbox: { limits: { max_disk_mb: 1 } }", "removed-key"],
    ["agent: { type: acme, zone: us, x.trace: true }", "agent: { type: acme, regoin: us }", "unknown-key"],
    ["agent: { type: acme }", "agent: { type: codex, region: us }", "harness-rejects-field"],
    [criterion("type: http_check, status: any"), criterion("type: http_check"), "missing-key"],
    [criterion("type: http_ok"), criterion("type: http_check, status: 99"), "invalid-value"],
  ])("takes %s and refuses %s", (good, bad, rule) => {
    expect(said(suite(good))).toEqual([]);
    expect(said(suite(bad))).toEqual([`error ${rule}`]);
  });

  test("leaves validators, converters and harnesses in doubt", () => {
    expect(said(suite("initial_prompt: a\ninitial_prompt_file: task.yaml"))).toEqual(["warning invalid-combination"]);
    expect(said(suite("sandbox: { egress: { wait: 1m } }"))).toEqual(["warning invalid-value"]);
    expect(said(suite("agent: { type: codex, disallowed_tools: [Bash] }"))).toEqual(["warning tool-policy-ignored"]);
  });

  test("gives fixes back, and lets a flag and a policy name a new key", () => {
    expect(lintFixture(suite("run_limits: { max_tool_call: 3 }"))[0].fixes).toMatchObject([
      { title: "Rename to max_tool_calls", safe: true },
    ]);
    const config = "policies: [{ id: capped, require: run_limits.max_tool_calls, message: Cap it. }]";
    expect(said(suite(NEW_KEY, { "task-lint.yaml": config }), { defines: ["run_limits.max_tool_calls=4"] })).toEqual(
      [],
    );
  });

  test("serves resolve, completion and the schema", () => {
    const { workspace } = openFixture(suite("run_limits:\n  max_\nsandbox: { docker: { network: llm_only } }"));
    const labels = complete(workspace, `${ROOT}/task.yaml`, "run_limits:\n  max_".length).map(({ label }) => label);
    expect(labels).toContain("max_tool_calls");

    const resolved = resolveTask(
      openFixture(suite("sandbox: { docker: { network: llm_only } }")).workspace,
      "task.yaml",
    );
    expect(resolved.doubts).toBeUndefined();
    expect(resolved.runs[0].config).toMatchObject({
      agent: { type: "codex" },
      run_limits: { max_turns: 7, max_tool_calls: null },
      sandbox: { docker: { network: "llm_only" }, egress: { hosts: [], share: 0.5 } },
    });
    expect(resolved.runs[0].config.sandbox.limits).not.toHaveProperty("max_disk_mb");

    const accepts = new Ajv({ allowUnionTypes: true }).compile(jsonSchemaOf("task", frameworkAt(workspace, ROOT)));
    const base = { task_id: "a", description: "d", success_criteria: [] };
    expect(["us", "mars"].map((region) => accepts({ ...base, agent: { type: "acme", region } }))).toEqual([
      true,
      false,
    ]);
  });
});

describe("beside a pin", () => {
  const pinned = (version, fixture = NEW_KEY) => suite(fixture, { ".coder-eval-version": version });

  test.each(["0.99.0", "v0.99.0", "0.99", ">=0.13", ">=0.9"])("it applies under %s", (version) => {
    expect(said(pinned(version))).toEqual([]);
  });

  test("under another release it is stale, and only its plugins' names count", () => {
    expect(said(pinned("0.99.1"))).toEqual(["warning stale-release-file", "warning unknown-key"]);
    expect(said(pinned("0.12.16"))).toEqual(["warning stale-release-file", "error unknown-key"]);
    expect(said(pinned("0.12.16", "agent: { type: acme, region: mars }"))).toEqual(["warning stale-release-file"]);
  });

  test("a flag picks it or sets it aside", () => {
    expect(said(pinned("0.12.16"), { release: "0.99.0" })).toEqual([]);
    expect(said(suite(NEW_KEY), { release: "0.12.16" })).toEqual(["error unknown-key"]);
  });

  test("one that was learned before we knew its release gives way to nothing but its own differences", () => {
    const fields = { "task.run_limits.stop_early_gate_threshold": { type: "number", min: 0, max: 1, default: 1 } };
    const file = JSON.stringify({ version: 1, "coder-eval": "0.9.3", base: "0.9.2", plugins: [], fields });
    expect(said(suite("run_limits: { stop_early_gate_threshold: 2 }", { [RELEASE_FILE]: file }))).toEqual([
      "error invalid-value",
    ]);
  });
});

describe("a file that cannot be used", () => {
  const changed = (changes) => JSON.stringify({ ...JSON.parse(VERSION_1), ...changes });

  test.each([
    ["", "damaged: it is not JSON"],
    [`<<<<<<< HEAD\n${VERSION_1}`, "damaged: it is not JSON"],
    ["null", "damaged"],
    [changed({ version: 2, fields: 1 }), "comes from a newer task-lint"],
    [changed({ base: "0.98.0" }), "comes from a newer task-lint"],
    [changed({ "coder-eval": "latest" }), "damaged: coder-eval is"],
    [changed({ fields: { "task.a": { type: "function" } } }), "damaged: fields"],
    [changed({ fields: { "task.%E0": { type: "any" } } }), "damaged: fields"],
    [changed({ fields: { [`task${".a".repeat(101)}`]: { type: "any" } } }), "damaged: fields"],
    [
      changed({ packagedDefault: "@" }).replace('"@"', `${'{"a":'.repeat(50_000)}1${"}".repeat(50_000)}`),
      "nests deeper",
    ],
    [" ".repeat(5 * 2 ** 20), "larger than the limit"],
  ])("stops the lint, and says why (%#)", (text, message) => {
    const { workspace } = openFixture(suite("", { [RELEASE_FILE]: text }));
    const outcome = () => {
      throw new Error(lint(workspace, []).failures.join());
    };
    expect(outcome).toThrow(message);
  });

  test("one that a formatter or Windows has saved again is whole", () => {
    const text = `\uFEFF${JSON.stringify(JSON.parse(VERSION_1), undefined, 4).replaceAll("\n", "\r\n")}`;
    expect(said(suite(NEW_KEY, { [RELEASE_FILE]: text }))).toEqual([]);
  });
});

describe("a change to it", () => {
  const tighter = VERSION_1.replaceAll('"min":1,', '"min":4,');

  test("is checked by naming it", () => {
    expect(said(suite(NEW_KEY, { [RELEASE_FILE]: tighter }), {}, [RELEASE_FILE])).toEqual(["error invalid-value"]);
  });

  test("reaches the cache", async () => {
    const tasks = Array.from({ length: 20 }, (_, id) => [`t${id}.yaml`, task(`t${id}`, NEW_KEY)]);
    const cwd = temporaryFolder({ ...Object.fromEntries(tasks), [RELEASE_FILE]: VERSION_1 });
    await setTimeout(50);
    expect(taskLint([], { cwd })).toMatchObject({ status: 0, stdout: expect.stringContaining("coder-eval 0.99.0") });
    writeFileSync(join(cwd, RELEASE_FILE), tighter);
    expect(taskLint([], { cwd }).status).toBe(1);
  });

  test("reaches the server", async () => {
    const editor = await startServer(temporaryFolder({ "a.yaml": task("a", NEW_KEY) }));
    await editor.open("a.yaml");
    const seen = [await editor.rules("a.yaml")];
    for (const text of [VERSION_1, tighter, undefined]) {
      if (text) writeFileSync(join(editor.root, RELEASE_FILE), text);
      else rmSync(join(editor.root, RELEASE_FILE));
      await editor.changedOnDisk(RELEASE_FILE);
      seen.push(await editor.rules("a.yaml"));
    }
    expect(seen).toEqual([["unknown-key"], [], ["invalid-value"], ["unknown-key"]]);
  });
});
