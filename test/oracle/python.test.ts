// The programs here are only compiled, never run.

import fc from "fast-check";
import { expect, test } from "vitest";
import { unique } from "../../server/src/base/collections.ts";
import { writtenCommands } from "../../server/src/framework/commands.ts";
import { openWorkspace } from "../../server/src/lint/lint.ts";
import { disk } from "../../server/src/node/disk.ts";
import { yamlFilesIn } from "../../server/src/project/files/suite-files.ts";
import { openFile, subjectOf } from "../../server/src/project/subject.ts";
import { pythonFaultOf } from "../../server/src/syntax/python/faults.ts";
import { ShellScript } from "../../server/src/syntax/shell.ts";
import { startsOf } from "../../server/src/syntax/shell-starts.ts";
import { corpus } from "../support/suites.ts";
import { askPython, sample } from "./against-python.ts";

/** Valid Python that @lezer/python refuses, or that looks wrong at a glance. */
const UNUSUAL = [
  "x = 1. + 2.e3",
  "def f():\n    yield\n    x = (yield)",
  "f = lambda a, /, b,: 0",
  "for x in *a, *b: y[*x] += *a, 1",
  "with a as (b, c), d as e.f: pass",
  "with (\n    a if b else c\n):\n    if d: pass",
  "@a[0].b\ndef f[T = int](x: T): ...",
  "match a:\n    case {'k': [1, *_], **r}: pass",
  "print; print -1; s = {y := 1}",
  "d = {}; print(f'{d['a']!r:>{w}} {\"\\n\"}')",
  "x = 1 + \\\n    2\nif x:\n\ty = 00\n  # a comment\n",
];

function inlineProgramsOf(cwd) {
  const workspace = openWorkspace(disk, { cwd });
  return yamlFilesIn(workspace, cwd).flatMap((file) => {
    const source = workspace.reader.skim(file).includes("python") ? openFile(workspace, file) : undefined;
    const task = source?.kind === "task" ? subjectOf(workspace, source) : undefined;
    return (task ? writtenCommands(task.task.view, task.criteria) : []).flatMap(({ command }) =>
      startsOf(new ShellScript(command.value)).flatMap(({ kind, text }) => (kind === "code" ? text : [])),
    );
  });
}

function verdictsOn(programs) {
  const answers = askPython(
    'def answer(text): compile(text, "inline", "exec")',
    programs.map((text) => [text]),
  );
  return programs.map((text, index) => ({
    text,
    isRefused: Boolean(answers[index].error),
    fault: pythonFaultOf(text),
  }));
}

test("we agree with CPython on each inline program of the corpus, and on nearly each with one character changed", () => {
  const programs = unique(inlineProgramsOf(corpus()));
  expect(programs.length).toBeGreaterThan(140);
  expect(verdictsOn([...programs, ...UNUSUAL]).filter(({ isRefused, fault }) => isRefused || fault)).toEqual([]);

  const edits = fc.tuple(
    fc.constantFrom(...programs),
    fc.nat(),
    fc.constantFrom("", "", "", ..."()[]{}'\",:;=.*- \n1x"),
  );
  const changed = verdictsOn(
    sample(edits, 3000).map(([text, place, put]) => {
      const at = place % text.length;
      return text.slice(0, at) + put + text.slice(put === "" ? at + 1 : at);
    }),
  );
  expect(changed.filter(({ isRefused, fault }) => fault && !isRefused)).toEqual([]);
  const refused = changed.filter(({ isRefused }) => isRefused);
  expect(refused.length).toBeGreaterThan(500);
  // Most of those that we miss lie inside an f-string.
  expect(refused.filter(({ fault }) => fault).length / refused.length).toBeGreaterThan(0.95);
});
