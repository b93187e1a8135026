import { writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { editYaml } from "../../server/src/yaml/edit.ts";
import { changed } from "../../server/src/yaml/edit-data.ts";
import { toPlain } from "../../server/src/yaml/nodes.ts";
import { parseYaml } from "../../server/src/yaml/parse.ts";
import { FIX_CASES } from "../rules/fixes/cases.ts";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { exampleFiles } from "../support/example.ts";
import { applyFix } from "../support/fix.ts";
import { copyOfCorpus } from "../support/suites.ts";
import { joined, sample } from "./against-python.ts";
import { contentsOf, launchesIn, resolveAll } from "./fixed-suite.ts";
import { ask } from "./oracle.ts";

describe.each(["0.9.6", "0.10.2"])("on the corpus at %s", (release) => {
  /** Fixes a copy. Gives the launches of which a file has changed, with what coder-eval makes of them now and before. */
  async function fixCorpus(flags, isWorthComparing) {
    const cwd = copyOfCorpus();
    const [launches, before] = [launchesIn(cwd, release), contentsOf(cwd)];
    const { stderr } = taskLint(["--fix", ...flags, "--coder-eval", release, "--format", "concise"], { cwd });
    expect(stderr).toMatch(/^Fixed \d+ findings/m);
    const after = contentsOf(cwd);
    const hasChanged = (file) => before.get(relative(cwd, file)) !== after.get(relative(cwd, file));
    const touched = launches.filter(({ task, experiment }) => hasChanged(task) || hasChanged(experiment));
    expect(touched.length).toBeGreaterThanOrEqual(30);
    const now = await resolveAll(release, touched);
    for (const [path, text] of before) if (text !== after.get(path)) writeFileSync(join(cwd, path), text);
    const compared = touched.filter((_, index) => isWorthComparing(now[index]));
    return { now: now.filter(isWorthComparing), earlier: await resolveAll(release, compared) };
  }

  test("--fix leaves every config as it was", async () => {
    const { now, earlier } = await fixCorpus([], () => true);
    expect(now).toEqual(earlier);
    expect(now.filter(({ configs }) => configs).length).toBeGreaterThanOrEqual(30);
  });

  test("after --unsafe-fixes every task that resolved still does", async () => {
    const { earlier } = await fixCorpus(["--unsafe-fixes"], ({ configs }) => !configs);
    expect(earlier.filter(({ configs }) => configs)).toEqual([]);
  });
});

test("coder-eval resolves the outcome of each kind of fix, to the same config where a safe one had one", async () => {
  const cases = Object.entries(FIX_CASES).flatMap(([rule, own]) =>
    own.filter(([, , , flags]) => (flags?.release ?? "0.12.16") === "0.12.16").map((each) => [rule, ...each]),
  );
  const request = (files, type) => {
    const cwd = temporaryFolder(files);
    return { cwd, task: "task.yaml", experiment: "experiment.yaml" in files ? "experiment.yaml" : undefined, type };
  };
  const resolve = (filesOf) =>
    resolveAll(
      "0.12.16",
      cases.map(([rule, fixture, , , flags]) => request(filesOf(rule, fixture, flags), flags?.types?.at(-1))),
    );
  const before = await resolve((_, fixture) => exampleFiles(fixture));
  const after = await resolve((rule, fixture, flags) => applyFix(rule, fixture, flags).files);
  expect(cases.filter((_, index) => !after[index].configs)).toEqual([]);
  const hasChanged = (index) => before[index].configs && before[index].configs !== after[index].configs;
  expect(cases.filter(([, , , isSafe], index) => isSafe && hasChanged(index))).toEqual([]);
});

test("PyYAML reads back any text that an edit writes, in any style", async () => {
  const pieces = [
    ..."ab1 :#-'\"\\,[]{}&*!|>%@`?=~.\n\n\t\r",
    "é",
    "😀",
    "\u2028",
    "\x85",
    "\x7f",
    "\uFEFF",
    "\xa0",
    "yes",
    "null",
    "1e3",
    "<<",
    "---",
    "2026-01-02",
    ": ",
    " #",
  ];
  const text = joined(fc.constantFrom(...pieces), 6);
  const holders = [
    "a: old text",
    "a: 'old text'",
    'a: "old\n  text"',
    "a: | # c\n  old\n  text",
    "a: >-\n  old\n  text",
    "a:",
    "a: [x]",
  ];
  const documents = holders.flatMap((holder) => [
    `${holder}\nl:\n- x\nf: { a: old, l: [x] }\n`,
    `l: ['x']\nf: {}\n${holder}`,
  ]);
  const value = fc.oneof(
    text,
    text.map((piece) => `${piece}old text`),
    text.map((piece) => `${piece}\n\nold\ntext\n`),
    fc.dictionary(text, text, { maxKeys: 2, noNullPrototype: true }),
    fc.array(text, { maxLength: 2 }),
    fc.double({ noNaN: true, min: 1e-9, max: 1e15 }),
  );
  const place = fc.constantFrom(
    ...[["a"], ["a"], ["new"], ["f", "a"], ["f", "new", "deep"]].map((path) => ({ op: "set", path })),
    ...[["l"], ["f", "l"], ["new"]].flatMap((path) => ["start", "end"].map((at) => ({ op: "insert", path, at }))),
  );
  const edits = sample(fc.tuple(fc.constantFrom(...documents), fc.constantFrom("\n", "\r\n"), place, value), 6000).map(
    ([document, lineBreak, where, written]) => {
      const change = { ...where, value: written };
      return {
        text: editYaml(document.replaceAll("\n", lineBreak), [change]),
        data: changed(toPlain(parseYaml(document).root), change),
      };
    },
  );
  const misread = [];
  let index = 0;
  for await (const line of ask(
    "0.12.16",
    "load_yaml.py",
    edits.map((edit) => edit.text),
  )) {
    const edit = edits[index++];
    const { value, error } = JSON.parse(line);
    if (error || !isDeepStrictEqual(untyped(value), edit.data)) misread.push(edit);
  }
  expect([index, misread.slice(0, 10)]).toEqual([edits.length, []]);
});

/** Undoes the notation of load_yaml.py, for texts and numbers. */
function untyped(value) {
  if (Array.isArray(value)) return value.map(untyped);
  if (value.mapping) return Object.fromEntries(value.mapping.map(untyped));
  const [, kind, text] = /^(\w+) (.*)$/s.exec(value);
  return kind === "string" ? text : kind === "null" ? null : Number(text);
}
