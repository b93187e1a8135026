import { describe, expect, test } from "vitest";
import { assertion, casesOf, json, rows } from "./cases.ts";

const EXPRESSION = "assertions[0].expression";
const EXPECTED = "assertions[0].expected";
const one = (expression, keys = "expected: 1") => json(assertion(expression, keys));

describe("jmespath-invalid", () => {
  const { reports, silent, fixed } = casesOf("jmespath-invalid", "error");

  test.each([
    [".a", ".", "a"],
    ["$.a[0]", "$", "a[0]"],
    ["$[0].a", "$", "[0].a"],
    ["$defs.a", "$defs", '"$defs".a'],
    ["x.a-b", "-", 'x."a-b"'],
    ["a.@type", "@", 'a."@type"'],
    ["a[?x==1]", "1", "a[?x==`1`]"],
    ["a[?x > -1.5 && y == 'p-q'][0:2]", "-1.5", "a[?x > `-1.5` && y == 'p-q'][0:2]"],
  ])("%s", (expression, text, mended) => {
    expect(reports(one(expression)).text).toBe(text);
    expect(fixed(one(expression), EXPRESSION)).toBe(mended);
  });

  test.each([
    ["len(a)", "len"],
    ["a | length(@, b)", "length"],
    ["not_null()", "not_null"],
    ["a[?x = b]", "="],
    ["a.", "."],
    ["a[0", "0"],
    ["a.0", "0"],
    ["a and b", "and"],
    ["a[?b == `x]", "`"],
  ])("%s has no fix", (expression, text) => expect(reports(one(expression))).toMatchObject({ text, fixes: [] }));

  test.each([
    "a[?b == `text`]",
    "length(@.a)",
    "a[?(@ == 'x')]",
    '"a-b".c[-1]',
    "sort_by(a, &b)[0].{x: x}",
    "merge(a, b, c)",
    "${row.key}.a",
  ])("is silent on %s", (expression) => silent(one(expression)));

  test("checks each row", () => {
    expect(reports(one("a.${row.k}"), rows("k: b", "k: b-c"))).toMatchObject({
      fixes: [],
      message: expect.stringMatching(/^In row r1/),
    });
  });

  test("says so where it cannot tell", () => void reports(one("a.".repeat(2000)), { level: "info" }));
});

describe("jmespath-field-as-literal", () => {
  const { reports, silent, fixed } = casesOf("jmespath-field-as-literal", "warning");

  test.each([
    ['a[?s == "done"]', '"done"', "a[?s == 'done']"],
    ['a[?ok != true && "s-t" == "x"]', "true", "a[?ok != `true` && \"s-t\" == 'x']"],
    ['day < "2025-01-01"', '"2025-01-01"', "day < '2025-01-01'"],
    ['state == "in-progress"', '"in-progress"', "state == 'in-progress'"],
    ["False == a", "False", "`false` == a"],
    ['contains(tags, "x")', '"x"', "contains(tags, 'x')"],
  ])("%s", (expression, text, mended) => {
    expect(reports(one(expression)).text).toBe(text);
    expect(fixed(one(expression), EXPRESSION)).toBe(mended);
  });

  test.each([
    "a == b",
    '"start-date" < "end-date"',
    'length(a) == "item-count"',
    "a == null",
    "\"a-b\" == 'x'",
    "'x' == \"a-b\"",
    'a == "b".c',
    "a == `true`",
    "a.true",
    '"true" == `1`',
    "contains(\"a-b\", 'x')",
  ])("is silent on %s", (expression) => silent(one(expression)));
});

describe("exists-misused", () => {
  const { reports, silent } = casesOf("exists-misused", "warning");
  const exists = (expression) => one(expression, "operator: exists");

  test.each([
    "a[?b]",
    "x.a[?b].c",
    "a[?b][0]",
    "a[].b[?c][]",
    "a | [?b]",
    "a == 'x'",
    "contains(a, 'x')",
    "!a",
    "a > `1` && b < `2`",
    "length(a[?b])",
    "a[?b] | length(@)",
  ])("%s", (expression) => void reports(exists(expression)));

  test.each(["a.b", "a[?b] | [0]", "a[?b] | [0].c", "(a[?b])[0]", "a[*].b", "length(a)", "a == 'x' || null", "a || b"])(
    "is silent on %s",
    (expression) => silent(exists(expression)),
  );

  test("expected: false", () => {
    expect(reports(one("a[?b]", "operator: exists, expected: false")).text).toBe("expected: false");
    silent(one("a", "operator: exists, expected: true"));
    silent(one("a == 'x'", "expected: false"));
  });
});

describe("not-equals-missing-key", () => {
  const { reports, silent } = casesOf("not-equals-missing-key", "warning");
  const filled = assertion("a[0].b", "operator: not_equals, expected: ''");

  test("is a warning for the empty text, and else info", () => {
    reports(json(filled));
    reports(one("a", "operator: not_equals, expected: failed"), { level: "info" });
    silent(one("a", "operator: not_equals, expected: null"));
    silent(one("length(a)", "operator: not_equals, expected: 0"));
  });

  test.each([
    ["a[0].b", "operator: exists"],
    ['"a" | [0].b', "operator: type, expected: string"],
    ["a[0].b", "operator: not_equals, expected: null"],
    ["a[0].b.c", "expected: 1"],
    ["length(a[0].b)", "operator: gt, expected: 0"],
    ["contains(keys(a[0]), 'b')", "expected: true"],
  ])("is silent beside %s %s", (expression, keys) => {
    silent(json(filled, assertion(expression, keys)));
    silent([one(expression, keys), json(filled)]);
  });

  test("a sibling that passes without the key does not help", () => {
    reports(json(filled, assertion("a", "operator: exists")));
    reports(json(filled, assertion("a[0].b.c", "expected: null")));
    reports([`${one("a[0].b", "operator: exists")}, pass_threshold: 0`, json(filled)]);
    reports([one("a[0].b", "operator: exists").replace("a.json", "b.json"), json(filled)]);
  });

  test("a schema may need the key", () => silent(`${json(filled)}, json_schema: schema.json`));
});

describe("expected-type", () => {
  const { reports, silent, fixed } = casesOf("expected-type", "error");

  test.each([
    ["a", "type", "integer", "number"],
    ["a", "type", "String", "string"],
    ["a", "type", "null", "null"],
    ["a", "regex", "1.10", "1.10"],
    ["a", "regex", "[0-9]", "[0-9]"],
    ["a", "equals", "2024-01-31", "2024-01-31"],
    ["length(a)", "gte", "'3'", 3],
    ["a | length(@)", "equals", "'3'", 3],
    ["contains(a, 'x')", "equals", "'true'", true],
  ])("%s %s %s", (expression, operator, expected, mended) => {
    const criterion = one(expression, `operator: ${operator}, expected: ${expected}`);
    expect(reports(criterion).message).toContain("can never pass");
    expect(fixed(criterion, EXPECTED)).toBe(mended);
  });

  test("other spellings", () => {
    expect(reports(one("a", "operator: regex, expected: [done, ready]")).fixes).toEqual([]);
    expect(reports(one("a", "operator: type, expected: uuid")).fixes).toEqual([]);
    expect(reports(one("a", "expected: [{ at: 2024-01-31 }]")).text).toBe("at: 2024-01-31");
    expect(reports(one("length(a)", "operator: not_equals, expected: '0'")).message).toContain("can never fail");
    expect(reports(one("length(a)", "expected: '${row.n}'"), rows("n: 3", "n: 4")).fixes).toEqual([]);
  });

  test.each([
    ["a", "expected: '3'"],
    ["a", "operator: gt, expected: '2024-01-31'"],
    ["a", "operator: type, expected: 'null'"],
    ["a", "operator: type, expected: '${row.type}'"],
    ["to_string(length(a))", "expected: '3'"],
    ["length(a)", "expected: 3"],
    ["length(a)", "operator: exists, expected: x"],
  ])("is silent on %s %s", (expression, keys) => silent(one(expression, keys)));
});
