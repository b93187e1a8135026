import { expect, test } from "vitest";
import { evaluate } from "../../server/src/syntax/jmespath/evaluate.ts";
import { parseExpression } from "../../server/src/syntax/jmespath/parse.ts";
import { ExpressionError } from "../../server/src/syntax/jmespath/tree.ts";
import { EvaluationError } from "../../server/src/syntax/jmespath/values.ts";

const DATA = { numbers: [10, 9, 1], items: [{ n: 2, s: "b" }, { n: 1, s: "😀" }, {}], "a-b": "a-a" };
const search = (text) => evaluate(parseExpression(text, ["x"]), DATA, { x: [5] });

test.each([
  ["missing < `1`", null],
  ["starts_with(\"a-b\", 'a')", true],
  ["sort(numbers)", [1, 9, 10]],
  ["numbers[::-2]", [1, 10]],
  ["length(@.items[1].s)", 1],
  ["items[?n].{k: s} | [0]", { k: "b" }],
  ["items[*].n", [2, 1]],
  ["max_by(items[:2], &n).s", "b"],
  ["contains(items, `{}`)", true],
  ["[`[x`, 'it\\'s', `\"\\`\"`]", ["[x", "it's", "`"]],
  ["$x[0] ==\r\n`5`", true],
  ["__proto__", null],
])("%s", (text, result) => expect(search(text)).toEqual(result));

test.each(["length(missing)", "numbers[0] < 'a'", "sort_by(items, &n)", "numbers[::0]", "join(',', numbers)"])(
  "%s cannot be evaluated",
  (text) => {
    expect(() => search(text)).toThrow(EvaluationError);
  },
);

test.each([
  ["a.b || ]", 7],
  ["[a b]", 3],
  ["[*a]", 2],
  ["a[1:2:3:]", 7],
  ['a."\\q"', 2],
  ["a.$x", 2],
  ["{a: b, 1: c}", 7],
  ["()", 1],
])("%s is refused at %i", (text, start) => expect(parseExpression(text, ["x"])).toMatchObject({ span: { start } }));

test("deep nesting is refused, and does not overflow the stack", () => {
  expect(search(`${"!".repeat(99)}a`)).toBe(true);
  expect(parseExpression(`${"!".repeat(1999)}a`)).toMatchObject({ code: "too-large" });
  expect(parseExpression("(".repeat(2000))).toBeInstanceOf(ExpressionError);
});
