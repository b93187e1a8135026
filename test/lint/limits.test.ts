import { execFileSync, spawnSync } from "node:child_process";
import { symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LIMITS } from "../../server/src/base/limits.ts";
import { CLI, temporaryFolder } from "../support/command.ts";
import { HOSTILE } from "../support/hostile.ts";
import { startServer } from "../support/lsp.ts";

/** The caps catch a hang or a runaway, not slowness. */
function lintUnderCaps(cwd, args = []) {
  const command = ["--max-old-space-size=400", CLI, ...args];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { cwd, encoding: "utf8", timeout: 45_000 });
  return { status, output: (stdout + stderr).replace(/\s+/g, " ") };
}

const bomb = Array.from({ length: 12 }, (_, i) => `x${i + 1}: &x${i + 1} [${`*x${i}, `.repeat(9)}]\n`).join("");
const WITH_DATASET = `${HOSTILE["a.yaml"]}dataset: {paths: [rows.jsonl]}\n`;
const grow = (path, bytes) => (cwd) => truncateSync(join(cwd, path), bytes);

test.each([
  ["a file's size", { "a.yaml": HOSTILE["a.yaml"] }, 2, "limit of 4 MiB", grow("a.yaml", LIMITS.yamlBytes + 1)],
  ["flow nesting", { "a.yaml": `${HOSTILE["a.yaml"]}x: ${"[".repeat(1e6)}` }, 1, "limit of 100"],
  ["block nesting", { "a.yaml": `${HOSTILE["a.yaml"]}x:\n${"- ".repeat(1e6)}a` }, 1, "limit of 100"],
  ["alias expansion", { "a.yaml": `${HOSTILE["a.yaml"]}x0: &x0 a\n${bomb}` }, 1, `limit of ${LIMITS.aliasedValues}`],
  [
    "a dataset's size",
    { "a.yaml": WITH_DATASET, "rows.jsonl": "" },
    1,
    "limit of 128 MiB",
    grow("rows.jsonl", LIMITS.fileBytes + 1),
  ],
  [
    "a dataset's rows",
    { "a.yaml": WITH_DATASET, "rows.jsonl": "{}\n".repeat(LIMITS.datasetRows + 1) },
    1,
    `limit of ${LIMITS.datasetRows} rows`,
  ],
])("input past the limit on %s is refused", (_, files, status, cause, prepare = () => {}) => {
  const cwd = temporaryFolder(files);
  prepare(cwd);
  const result = lintUnderCaps(cwd);
  expect(result).toEqual({ status, output: expect.stringContaining(cause) });
  // The limit is ours, and coder-eval may well take the file.
  expect(result.output).not.toContain("coder-eval skips");
});

test("a loop of links, a FIFO as a dataset and a backtracking mutation hang no command, nor the server", async () => {
  const cwd = temporaryFolder(HOSTILE);
  execFileSync("mkfifo", [join(cwd, "rows.jsonl")]);
  symlinkSync(".", join(cwd, "loop"));
  symlinkSync("self.yaml", join(cwd, "self.yaml"));
  expect(lintUnderCaps(cwd)).toEqual({ status: 1, output: expect.stringContaining('"rows.jsonl" is not a file') });
  expect(lintUnderCaps(cwd, ["resolve", "a.yaml"]).output).toMatch(/regex|backtrack/);
  const editor = await startServer(cwd);
  for (const file of ["piped.yaml", "e.yaml"]) await editor.open(file);
  expect(await editor.rules("piped.yaml")).toEqual(["missing-path"]);
});
