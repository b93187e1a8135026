import { describe, expect, test } from "vitest";
import { LIMITS } from "../../server/src/base/limits.ts";
import { nodeAt, toPlain } from "../../server/src/yaml/nodes.ts";
import { parseYaml } from "../../server/src/yaml/parse.ts";

function read(text, dialect) {
  const { root, problems } = parseYaml(text, dialect);
  expect(problems).toEqual([]);
  return toPlain(root);
}

describe("a plain scalar", () => {
  // biome-ignore format: a table
  test.each([
    ["010", "int", 8], ["0x1F", "int", 31], ["0b11", "int", 3], ["1_000", "int", 1000], ["-1:30", "int", -90],
    ["1.", "float", 1], [".5", "float", 0.5], ["1.0e+3", "float", 1000], ["-.inf", "float", -Infinity],
    ["Yes", "bool", true], ["OFF", "bool", false], ["~", "null", null], ["", "null", null],
    ["2024-01-02", "date", "2024-01-02"], ["2024-1-2 3:04:05 -0", "date", "2024-01-02T03:04:05Z"],
    ...["y", "08", "0o17", "1e3", "1.0e3", "-.5", "tRUE", "2024-1-2", "a#b", "a:b"].map((text) => [text, "string", text]),
  ])("%j is the %s %j", (text, type, value) => {
    expect(nodeAt(parseYaml(`a: ${text}`).root, ["a"]).datum).toMatchObject({ type, value });
  });

  test("keeps the digits of a large integer", () => {
    expect(parseYaml("9007199254740993").root.datum.printed).toBe("9007199254740993");
  });

  test("follows YAML 1.2 in our own config", () => {
    expect(read("[off, 1e3, 2024-01-02, a?b]", "yaml-1.2")).toEqual(["off", 1000, "2024-01-02", "a?b"]);
  });
});

test.each([
  ["a: one\n  two\n\n  three", "one two\nthree"],
  ["a: 'it''s \n  folded'", "it's folded"],
  ['a: "\\t\\x41\\u00e9\\U0001F600\\\\"', "\tAé😀\\"],
  ['a: "joined\\\n  up"', "joinedup"],
  ['a: "kept\\\n\n  apart"', "kept\napart"],
  ['a: "at the\nmargin"', "at the margin"],
  ["a: |\n  one\n\n   two\n\n", "one\n\n two\n"],
  ["a: |\n  no final break", "no final break"],
  ["a: |+\n  one\n\n", "one\n\n"],
  ["a: |2-\n    one\n  two\n", "  one\ntwo"],
  ["a: >\n  one\n  two\n\n  three\n   deep\n  four\n", "one two\nthree\n deep\nfour\n"],
  ["a:\n|\n  header at the margin\n", "header at the margin\n"],
  ["a: 'one\x85  two'", "one two"],
  ["a: 'one\u2028  two'", "one\u2028two"],
  ["a: >-\n  one\u2029  two", "one\u2029two"],
  ["a: [cat, -]", ["cat", "-"]],
  ["a: {in: -}", { in: "-" }],
  ["a: [b,\nc]", ["b", "c"]],
  ["a: !!str 1", "1"],
  ["a: !!omap [b: 1]", [["b", 1]]],
  ["%TAG !y! tag:yaml.org,2002:\n---\na: !y!int '1'\n...\n...\n", 1],
  ["b: &k a\n*k: 1", 1],
  ["b: &b {x: 1, y: 1}\nc: &c {y: 2, z: 2}\na: {x: 0, <<: [*b, *c]}", { x: 0, y: 1, z: 2 }],
  ["b: &b {x: 1}\nc: &c {y: 2}\na: {<<: *b, <<: *c}", { y: 2 }],
  ["b: &b {x: 1}\na:\n  !!merge <<: *b", { x: 1 }],
])("%j gives %j, with any line ending and a BOM", (text, value) => {
  for (const saved of [text, `\ufeff${text.replaceAll("\n", "\r\n")}`, text.replaceAll("\n", "\r")])
    expect(read(saved).a).toEqual(value);
});

test.each([
  ["a: =", /lone =/],
  ["a: [b?]", /needs quotes/],
  ["a: [:b]", /needs quotes/],
  ["a: &x 1\nb: &x 2", /defined twice/],
  ["a: &x [*x]", /inside its own anchor/],
  ["a: {<<: 1}", /takes a mapping/],
  ["a: !include b", /tag/],
  ["a: !!float 0x1", /tag/],
  ["a: |#note\n  b", /next line/],
  ["a: |\n    \n  b", /blank line at the start/],
  ['a: "b\\"', /never closed/],
  ["%YAML 1.1\na: 1", /needs a --- line/],
  ["%YAML 2.0\n---\na: 1", /not valid/],
  ["# one\n\ufeffa: 1", /U\+FEFF/],
  ["a: 1\n&x\nb: 2", /key: value/],
])("%j is refused", (text, message) => {
  expect(parseYaml(text).problems).toMatchObject([{ message: expect.stringMatching(message) }]);
});

test("a span covers the content, without anchor, tag, comment or final line break", () => {
  const text = "\ufeffa: &x !!str é # note\r\nb:\r\n  - 'q'\r\n  - {c: 1}\r\nd: |\r\n  text\r\n\r\ne: *x\r\n";
  const { root, comments } = parseYaml(text);
  const slice = ({ start, end }) => text.slice(start, end);
  expect([["a"], ["b"], ["b", 1], ["d"]].map((path) => slice(nodeAt(root, path)))).toEqual([
    "é",
    "- 'q'\r\n  - {c: 1}",
    "{c: 1}",
    "|\r\n  text",
  ]);
  expect(slice(nodeAt(root, ["e"]).alias)).toBe("*x");
  expect(comments.map(slice)).toEqual(["# note"]);
});

test("the last of a repeated key wins, and both are noted", () => {
  const { root, repeatedKeys } = parseYaml("a: {b: 1}\na: {c: 2}");
  expect(toPlain(root)).toEqual({ a: { c: 2 } });
  expect(repeatedKeys).toMatchObject([{ lost: { key: { start: 0 } }, kept: { key: { start: 10 } } }]);
});

describe("a limit", () => {
  const nested = (depth) => `a: ${"[".repeat(depth)}${"]".repeat(depth)}`;

  test("stops deep nesting", () => {
    expect(parseYaml(nested(LIMITS.nesting - 1)).problems).toEqual([]);
    expect(parseYaml(nested(100_000)).problems[0].message).toContain(`limit of ${LIMITS.nesting}`);
  });

  test("stops aliases that multiply", () => {
    const levels = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`);
    const { root, problems } = parseYaml(["a0: &a0 x", ...levels].join("\n"));
    expect(root).toBeUndefined();
    expect(problems[0].message).toContain(`limit of ${LIMITS.aliasedValues}`);
  });
});
