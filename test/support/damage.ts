import fc from "fast-check";
import { expect } from "vitest";
import { lint } from "../../server/src/lint/lint.ts";
import { openFixture, ROOT } from "./fixture.ts";

const spot = fc
  .double({ min: 0, max: 1, maxExcluded: true, noNaN: true })
  .map((share) => (length) => Math.floor(share * length));
const anywhere = fc.nat().map((number) => (length) => number % Math.max(length, 1));
const place = fc.oneof(spot, anywhere, anywhere, anywhere);
const onLines = (edit) => (text) => edit(text.split("\n")).join("\n");

/** What befalls a file while it is typed, pasted or merged. */
const mishap = fc.oneof(
  place.map((at) => (text) => text.slice(0, at(text.length))),
  fc
    .tuple(place, fc.nat(8))
    .map(([at, indent]) =>
      onLines((lines) =>
        lines.map((line, index) => (index === at(lines.length) ? " ".repeat(indent) + line.trimStart() : line)),
      ),
    ),
  fc
    .tuple(place, place)
    .map(([first, second]) =>
      onLines((lines) =>
        lines
          .with(first(lines.length), lines[second(lines.length)])
          .with(second(lines.length), lines[first(lines.length)]),
      ),
    ),
  fc
    .tuple(
      place,
      fc.constantFrom("🎉", "👩‍💻", "é", "\t", "\r", ": ", '"', "'", "[", "{", "*", "&", "#", "\\", "\u2028"),
    )
    .map(
      ([at, insert]) =>
        (text) =>
          text.slice(0, at(text.length)) + insert + text.slice(at(text.length)),
    ),
);

export function damaged(texts) {
  const mishaps = fc.array(mishap, { minLength: 1, maxLength: 3 });
  return fc
    .tuple(fc.constantFrom(...texts), mishaps)
    .map(([clean, edits]) => edits.reduce((text, edit) => edit(text), clean));
}

/** Lints damaged copies of texts: nothing may throw, and every range has to lie in its file. */
export function checkDamaged(texts, numRuns) {
  let reported = 0;
  const property = fc.property(damaged(texts), (text) => {
    const { workspace } = openFixture({ "a.yaml": text }, { release: "0.10.2", types: ["claude-code", "codex"] });
    const { findings, failures } = lint(workspace, ["a.yaml"]);
    expect(failures).toEqual([]);
    const lines = text.split(/\r\n?|\n/);
    const places = findings
      .flatMap((finding) => [finding, ...finding.related])
      .filter(({ file }) => file === `${ROOT}/a.yaml`);
    for (const { start, end } of places) {
      expect(end.line - start.line || end.column - start.column).toBeGreaterThanOrEqual(0);
      for (const { line, column } of [start, end]) {
        expect(column).toBeGreaterThanOrEqual(1);
        expect(column).toBeLessThanOrEqual(lines[line - 1].length + 1);
      }
    }
    reported += places.length;
  });
  fc.assert(property, { seed: 20270102, numRuns });
  expect(reported).toBeGreaterThan(numRuns / 2);
}
