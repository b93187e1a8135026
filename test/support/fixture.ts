import { expect } from "vitest";
import { lint, openWorkspace } from "../../server/src/lint/lint.ts";
import { EXAMPLE_EXPERIMENT, exampleFiles } from "./example.ts";
import { memoryDisk } from "./memory.ts";

export const ROOT = "/suite";

/** A workspace over files in memory: a fixture (see example.ts), or texts by relative path. */
export function openFixture(fixture, flags = {}) {
  const files = typeof fixture === "string" ? exampleFiles(fixture) : fixture;
  const reader = memoryDisk();
  for (const [path, text] of Object.entries(files)) reader.set(`${ROOT}/${path}`, text);
  const declaresRuns = /^runs:/m.test(files["task-lint.yaml"] ?? "");
  const experiment = EXAMPLE_EXPERIMENT in files && !declaresRuns ? EXAMPLE_EXPERIMENT : undefined;
  return { files, reader, workspace: openWorkspace(reader, { cwd: ROOT, experiment, ...flags }) };
}

export function lintFixture(fixture, flags = {}, paths = []) {
  const result = lint(openFixture(fixture, flags).workspace, paths);
  expect(result.failures).toEqual([]);
  return result.findings;
}

/**
 * Asserts that a rule reports on exactly the lines that end in `#! error`, `#! warning` or `#! info`, and returns its
 * findings. A fixture without markers asserts silence. `flags` are those of `Flags`; the release defaults to the newest.
 */
export function checkRule(rule, fixture, flags = {}) {
  const marked = exampleFiles(fixture);
  const expected = Object.entries(marked).flatMap(([path, text]) =>
    text
      .split("\n")
      .flatMap((line, index) =>
        [...line.matchAll(/#! (error|warning|info)/g)].map(([, level]) => `${path}:${index + 1} ${level}`),
      ),
  );
  const files = Object.fromEntries(
    Object.entries(marked).map(([path, text]) => [path, text.replace(/ *#! (?:error|warning|info)/g, "")]),
  );
  const all = lintFixture(files, { release: "0.12.16", ...flags });
  // Silence on a fixture that does not even parse would prove nothing.
  if (rule !== "yaml-syntax") expect(all.filter((finding) => finding.rule === "yaml-syntax")).toEqual([]);
  const findings = all.filter((finding) => finding.rule === rule);
  const found = findings.map(({ file, start, severity }) => `${file.slice(ROOT.length + 1)}:${start.line} ${severity}`);
  expect(found.sort()).toEqual(expected.sort());
  return findings;
}
