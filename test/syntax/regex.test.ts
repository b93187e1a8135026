import { describe, expect, test } from "vitest";
import { findBlowup } from "../../server/src/syntax/regex/ambiguity.ts";
import { parseRegex } from "../../server/src/syntax/regex/parse.ts";
import { parseTemplate, substitute } from "../../server/src/syntax/regex/substitute.ts";
import { allNodes, Flag, RegexError } from "../../server/src/syntax/regex/tree.ts";

const raw = String.raw;

function replace(pattern, replacement, text, flags = 0) {
  const regex = parseRegex(pattern, flags);
  return substitute(regex, parseTemplate(replacement, regex), text);
}

describe("parseRegex", () => {
  test("gives each node its place and the flags in force there", () => {
    const pattern = raw`(?i)😀(?-i:\d)+`;
    const nodes = allNodes(parseRegex(pattern).branches);
    expect(nodes.map(({ kind, start, end }) => [kind, pattern.slice(start, end)])).toEqual([
      ["literal", "😀"],
      ["repeat", raw`(?-i:\d)+`],
      ["group", raw`(?-i:\d)`],
      ["category", raw`\d`],
    ]);
    expect([nodes[0].flags, nodes[3].flags]).toEqual([Flag.ignoreCase, 0]);
  });

  test.each([
    "a**",
    "a{2,1}",
    "[b-a]",
    "[]",
    raw`\1(a)`,
    raw`(a\1)`,
    "a)",
    "(?P<a>x)(?P<a>y)",
    "(?(2)a)(b)",
    "(?au)",
    raw`\400`,
    "\\",
    "(?<=a|bc)",
    "(?<=(?:a{65536}){65537})",
  ])("refuses %s", (pattern) => {
    expect(parseRegex(pattern)).toBeInstanceOf(RegexError);
  });

  test.each(["[]]", "[a-]", "a{,}", "(?#()a", raw`(ab)(?<=\1)`, "(?(1)a|b)(c)", "(?x) a # )", raw`[\N{DIGIT ONE}-z]`])(
    "accepts %s",
    (pattern) => {
      expect(parseRegex(pattern)).not.toBeInstanceOf(RegexError);
    },
  );

  test("measures a chain of back references once", () => {
    const chain = Array.from({ length: 90 }, (_, index) => `(\\${index + 1}\\${index + 1})`).join("");
    expect(parseRegex(`()${chain}(?<=\\91)`).groupCount).toBe(91);
  });
});

describe("substitute", () => {
  test.each([
    ["a*", "-", "baac", "-b--c-"],
    ["$", "!", "a\n", "a!\n!"],
    [raw`(?P<x>\w)(y)?`, raw`\g<x>\2\n`, "é", "é\n"],
    ["(?i)[a-z]", "-", "ſİé", "--é"],
    [raw`(ab)(?<=\1)c`, "-", "abc", "-"],
    ["a++a|(?>b|bc)d", "-", "aa bcd", "aa bcd"],
  ])("%s to %s in %j", (pattern, replacement, text, result) =>
    expect(replace(pattern, replacement, text)).toBe(result),
  );

  test("gives up on a pattern that would hang", () => expect(replace("(a+)+b", "", "a".repeat(60))).toBeUndefined());
});

describe("findBlowup", () => {
  const blowup = (pattern) => findBlowup(parseRegex(pattern).branches);

  test("finds the text that matches in two ways", () => {
    expect(blowup("(?:ab|a[^x]|c)*d").text).toBe("ab");
    expect(blowup("(?:x+)*y").text).toBe("xx");
  });

  test.each([
    ["nested counts", `(?:${"(?:".repeat(90)}a${"){8}".repeat(90)})*b`],
    ["many branches", `(?:${Array.from({ length: 20_000 }, (_, index) => `x${index}y`).join("|")})*b`],
    ["many optional parts", `(?:${"a?".repeat(20_000)}c)*b`],
    ["many repeats", "(?:ab|cd)*".repeat(20_000)],
    ["a huge set", `(?:[${"ab".repeat(50_000)}]c|d)*e`],
  ])("gives up on %s", (_, pattern) => expect(blowup(pattern)).toBeUndefined());
});
