// Whether a shell's test holds. What the text does not settle is a question for the walk.
import picomatch from "picomatch/posix.js";
import type { TestExpression, Word } from "unbash";
import type { Shell } from "./shell.ts";
import { isKnown } from "./text.ts";
import { textOf } from "./words.ts";

/** The arguments of `[` or `test`. */
export function testHolds(args: readonly string[], shell: Shell): boolean {
  const { walk } = shell;
  const [first = "", second = "", third = ""] = args;
  if (first === "!") return !testHolds(args.slice(1), shell);
  if (args.length <= 1) return !walk.equals(first, "");
  if (args.length === 2 && /^-[nz]$/.test(first)) return walk.equals(second, "") === (first === "-z");
  if (args.length === 3 && /^(?:==?|-eq)$/.test(second)) return walk.equals(first, third);
  if (args.length === 3 && /^(?:!=|-ne)$/.test(second)) return !walk.equals(first, third);
  if (args.length === 3 && second === "-gt" && isKnown(first + third)) return Number(first) > Number(third);
  return walk.maybe(args.join(" "));
}

/** What stands in `[[ ]]`. */
export function expressionHolds(test: TestExpression, shell: Shell): boolean {
  const holds = (inner: TestExpression): boolean => expressionHolds(inner, shell);
  switch (test.type) {
    case "TestUnary":
      return testHolds([test.operator, textOf(test.operand, shell)], shell);
    case "TestBinary": {
      const left = textOf(test.left, shell);
      if (/^[=!]?=$/.test(test.operator)) return matches(left, test.right, shell) === (test.operator !== "!=");
      return testHolds([left, test.operator, textOf(test.right, shell)], shell);
    }
    case "TestLogical":
      return test.operator === "&&" ? test.operands.every(holds) : test.operands.some(holds);
    case "TestNot":
      return holds(test.operand) === (test.negations.length % 2 === 0);
    case "TestGroup":
      return holds(test.expression);
  }
}

/** As in `case`. */
export function matches(value: string, word: Word, shell: Shell): boolean {
  const [text, pattern] = [shell.walk.withFacts(value), textOf(word, shell)];
  if (!word.parts?.some(({ type }) => type === "Glob")) return shell.walk.equals(text, pattern);
  if (pattern === "*") return true;
  if (!isKnown(text + pattern)) return shell.walk.maybe(`${text} in ${pattern}`);
  return picomatch.isMatch(text, pattern, { bash: true, dot: true });
}
