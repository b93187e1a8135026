import { expect, test } from "vitest";
import { nodeAt } from "../../server/src/yaml/nodes.ts";
import { parseYaml } from "../../server/src/yaml/parse.ts";
import { spanInScalar } from "../../server/src/yaml/scalar-offsets.ts";

/** `«` and `»` mark where the last `part` of the value is written. */
test.each([
  ["a: one «two» three", "two"],
  ["a: two one\n  and\n\n  «two»", "two"],
  ["a: one «two\n  three» four", "two three"],
  ["a: 'it''s «two»'", "two"],
  ["a: 'one «it''s»'", "it's"],
  ['a: "\\t\\x41\\n«two»"', "two"],
  ['a: "\\U0001F600 😀 «\\\\d+»"', "\\d+"],
  ['a: "one \\\n  \\ «t\\u0077o»"', "two"],
  ['a: "one\\\n\n  «two»"', "two"],
  ["a: | # two\n  one\n\n    «two» three\n", "two"],
  ["a: |2\n    one\n  «two»\n", "two"],
  ["a: >-\n  one\n  and «two\n  three»\n", "two three"],
  ["a: &x !!str 'é «two»'", "two"],
  ["a: 'one\u2028  «two»'", "two"],
  ["a: 'one\x85  «two»'", "two"],
  ["a: [«two», b]", "two", 0],
])("in %j", (marked, part, ...path) => {
  for (const saved of [marked, `\ufeff${marked.replaceAll("\n", "\r\n")}`]) {
    const text = saved.replace(/[«»]/g, "");
    const node = nodeAt(parseYaml(text).root, ["a", ...path]);
    const start = node.datum.value.lastIndexOf(part);
    expect(spanInScalar(text, node, { start, end: start + part.length })).toEqual({
      start: saved.indexOf("«"),
      end: saved.indexOf("»") - 1,
    });
  }
});

test("an empty part gives the whole scalar", () => {
  expect(spanInScalar("'abc'", parseYaml("'abc'").root, { start: 3, end: 3 })).toEqual({ start: 0, end: 5 });
});
