import { describe, expect, test } from "vitest";
import { parseKeyPath } from "../../server/src/base/key-path.ts";
import { editYaml } from "../../server/src/yaml/edit.ts";

const set = (path, value) => ({ op: "set", path: parseKeyPath(path), value });
const remove = (path) => ({ op: "remove", path: parseKeyPath(path) });
const rename = (path, key) => ({ op: "rename", path: parseKeyPath(path), key });
const move = (path, to) => ({ op: "move", path: parseKeyPath(path), to: parseKeyPath(to) });
const insert = (path, at, value) => ({ op: "insert", path: parseKeyPath(path), at, value });

// biome-ignore format: one case a line
const CASES = [
  ["a: 1  # why\nb: 2\n", [set("a", 30)], "a: 30  # why\nb: 2\n"],
  ["a: 'x'\n", [set("a", "it's")], "a: 'it''s'\n"],
  ['a: "caf\\u00e9 x y"\n', [set("a", "café x \\d")], 'a: "caf\\u00e9 x \\\\d"\n'],
  ["a: x\n", [set("a", "yes")], 'a: "yes"\n'],
  ["a: x\n", [set("a", "\\d: x")], "a: '\\d: x'\n"],
  ["a: x\n", [set("a", "one\u2028two")], 'a: "one\\u2028two"\n'],
  ["a: x\n", [set("a", 1e-7)], "a: 1.0e-7\n"],
  ["a: x # c\nb: 1\n", [set("a", "one\n\nx")], "a: |- # c\n  one\n\n  x\nb: 1\n"],
  ["a: | # c\n    x\n    y\n", [set("a", "one\n\nx\ny\n")], "a: | # c\n    one\n\n    x\n    y\n"],
  ["a: >\n  x\n  y\n", [set("a", "one\n\nx y\n")], "a: >\n  one\n\n\n  x\n  y\n"],
  ["a: { b: x }\n", [set("a.b", "p, q")], 'a: { b: "p, q" }\n'],
  ["a:\nb: 1\n", [set("a.c", null)], "a:\n  c: null\nb: 1\n"],
  ["a:\n    b: 1\n\n# next\nc: 2\n", [set("a.d.e", 1)], "a:\n    b: 1\n    d:\n        e: 1\n\n# next\nc: 2\n"],
  ["a: {}\n", [set("a.b", 1)], "a: { b: 1 }\n"],
  ["a: {b: 1}\n", [set("a.c", [1])], "a: {b: 1, c: [1]}\n"],
  ["a: &x { b: 1 }\nc: *x\n", [set("c.d", 2)], "a: &x { b: 1 }\nc: { <<: *x, d: 2 }\n"],
  ["a: &x 1\nc: *x\n", [set("c", 2)], "a: &x 1\nc: 2\n"],
  ["a: 1\nb: 2 # why\nc: 3\n", [remove("b")], "a: 1\n# why\nc: 3\n"],
  ["a: 1\n\nb:\n  - x\n\nc: 3\n", [remove("b")], "a: 1\n\nc: 3\n"],
  ["a:\n  b: 1\nc: 3\n", [remove("a.b")], "a: {}\nc: 3\n"],
  ["l:\n  - a: 1\n    b: 2\n", [remove("l[0].a")], "l:\n  - b: 2\n"],
  ["l:\n- a\n- b\n- c\n", [remove("l[0]"), remove("l[2]")], "l:\n- b\n"],
  ["l:\n- a: 1\n- a: 2\n- a: 3\n", [remove("l[0]"), move("l[1].a", "l[1].r.a")], "l:\n- r:\n    a: 2\n- a: 3\n"],
  ["l: [a, b, c]\n", [remove("l[1]")], "l: [a, c]\n"],
  ["l: { a: 1, b: 2 }\n", [remove("l.b")], "l: { a: 1 }\n"],
  ["l: [a]\n", [remove("l[0]")], "l: []\n"],
  ["l: [\n  a, # one\n  b,\n]\n", [remove("l[0]")], "l: [\n  # one\n  b,\n]\n"],
  ['"a": 1\n', [rename("a", "b")], '"b": 1\n'],
  ["a: &x { b: 1 }\nc: *x\n", [rename("c.b", "d")], "a: &x { d: 1 }\nc: *x\n"],
  ["a: 0x10 # why\nb: 1\n", [move("a", "r.a")], "r:\n  a: 0x10 # why\nb: 1\n"],
  ["a: |\n  x\nr:\n  b: 1\n", [move("a", "r.a")], "r:\n  b: 1\n  a: |\n    x\n"],
  ["x: 1\n# why\n# so\na: 5\nr:\n  b: 1\n", [move("a", "r.a")], "x: 1\nr:\n  b: 1\n  # why\n  # so\n  a: 5\n"],
  ["x: 1\n# why\na: 5\ny: 2\nr: { b: 1 }\n", [move("a", "r.a")], "x: 1\ny: 2\n# why\nr: { b: 1, a: 5 }\n"],
  ["# title\na: 5\nr:\n  b: 1\n", [move("a", "r.a")], "# title\nr:\n  b: 1\n  a: 5\n"],
  ["a: 5 # why\nr: { b: 1 }\n", [move("a", "r.a")], "# why\nr: { b: 1, a: 5 }\n"],
  ["g:\n  a: 5 # why\nr:\n  b: 1\n", [move("g.a", "r.a")], "g: {}\nr:\n  b: 1\n  a: 5 # why\n"],
  ['l: ["a"]\n', [insert("l", "end", "b")], 'l: ["a", "b"]\n'],
  ["l: [a]\n", [insert("l", "start", "b"), set("l[0]", "c")], "l: [b, c]\n"],
  ["l: [\n  a # one\n]\n", [insert("l", "end", "b")], "l: [\n  a, # one\n  b\n]\n"],
  ["l:\n- a: 1\nm: 1\n", [insert("l", "end", { a: 2, b: 3 })], "l:\n- a: 1\n- a: 2\n  b: 3\nm: 1\n"],
  ["l:\n  - { a: 1 }\n", [insert("l", "start", { a: 2 })], "l:\n  - { a: 2 }\n  - { a: 1 }\n"],
  ["m: 1\n", [insert("l", "end", { a: 2 })], "m: 1\nl:\n  - a: 2\n"],
];

describe.each([
  ["LF", (text) => text],
  ["CRLF and a BOM", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["non-ASCII text above", (text) => `# é 😀\n${text}`],
])("with %s", (_, dress) => {
  test.each(CASES)("%j %j", (before, changes, after) => {
    expect(editYaml(dress(before), changes)).toBe(dress(after));
  });
});

test.each([
  ["a: 1", [set("b", 2)], "a: 1\nb: 2"],
  ["a: 1\nb: 2", [remove("b")], "a: 1"],
  ["a: |\n  x\nb: 2", [remove("b")], "a: |\n  x\n"],
  ["a: |\n  x", [set("b", 2)], "a: |-\n  x\nb: 2"],
])("with no final line break: %j %j", (before, changes, after) => {
  expect(editYaml(before, changes)).toBe(after);
});

test.each([
  ["a: &x { b: 1 }\nc: *x\n", [set("a.b", 2)], "it would also change c.b"],
  ["a: &x 1\nc: *x\n", [remove("a")], "an alias needs the anchor"],
  ["a: 1\nb: 2\n", [rename("a", "b")], "b is there already"],
  ["a: 1\na: 2\nb: 1\n", [remove("a")], "cannot be edited safely"],
  ["a: 1\n", [set("a.b", 2)], "there is no place for a.b"],
  ["a: b: c\nd: 1\n", [set("d", 2)], "syntax error"],
])("refuses %j %j", (before, changes, reason) => {
  expect(() => editYaml(before, changes)).toThrow(reason);
});
