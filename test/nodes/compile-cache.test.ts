// Node keeps compiled code in the temporary folder. Whatever it finds there, the command gives the same result.
import { cpSync, readdirSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLI, temporaryFolder } from "../support/command.ts";
import { installedBy, succeed } from "../support/shell.ts";
import { expectToLintExamples } from "../support/working-command.ts";

const commandOn = (major) => [installedBy("nodes", `${major}/bin/node`), CLI];

/** A temporary folder in which that Node has left its cache. */
function warmedBy(major) {
  const folder = temporaryFolder();
  expectToLintExamples(commandOn(major), { TMPDIR: folder });
  const files = readdirSync(folder, { recursive: true })
    .map((path) => join(folder, path))
    .filter((path) => statSync(path).isFile());
  expect(files).not.toEqual([]);
  return { folder, files };
}

/** Words that run a command after a script, with mounts that only those two see. Permissions would not stop root. */
const afterMounting = (script) => ["unshare", "--mount", "--map-root-user", "sh", "-ec", `${script}; exec "$@"`, "sh"];

describe.each([
  [22, 24],
  [24, 22],
])("Node %i", (major, other) => {
  test("with a cache that is read-only, empty or not", () => {
    const readOnly = afterMounting('mount --bind -o ro "$TMPDIR" "$TMPDIR"');
    for (const TMPDIR of [temporaryFolder(), warmedBy(major).folder]) {
      // The working folder is elsewhere, so only the cache is affected.
      expectToLintExamples([...readOnly, ...commandOn(major)], { TMPDIR });
      succeed(TMPDIR, [...readOnly, "sh", "-c", '! touch "$TMPDIR/a"'], { TMPDIR });
    }
  });

  test("with a cache whose disk fills up", () => {
    const tiny = afterMounting('mount -t tmpfs -o size=16k tmpfs "$TMPDIR"');
    const TMPDIR = temporaryFolder();
    // The first run fills the disk, and the second meets what it left.
    const twice = ["sh", "-c", '"$@" >/dev/null; [ $(stat -fc %a "$TMPDIR") = 0 ] && exec "$@"', "sh"];
    expectToLintExamples([...tiny, ...twice, ...commandOn(major)], { TMPDIR });
  });

  test("with a cache that was cut short", () => {
    const { folder, files } = warmedBy(major);
    for (const file of files) truncateSync(file, statSync(file).size >> 1);
    expectToLintExamples(commandOn(major), { TMPDIR: folder });
  });

  test(`with the cache of Node ${other}, beside its own or in its place`, () => {
    const foreign = warmedBy(other);
    const own = warmedBy(major);
    const largest = (files) => files.toSorted((a, b) => statSync(b).size - statSync(a).size)[0];
    cpSync(largest(foreign.files), largest(own.files));
    for (const { folder } of [foreign, own]) expectToLintExamples(commandOn(major), { TMPDIR: folder });
  });
});
