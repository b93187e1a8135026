import { lookUp } from "../../base/collections.ts";
import { parseFloatText } from "../../base/python.ts";
import { closest, listOf } from "../../base/words.ts";
import { awaitsRow } from "../../framework/rows.ts";
import type { Setting } from "../../framework/setting.ts";
import type { Fix } from "../fix.ts";
import { defineRule } from "../rule.ts";
import { type Assertion, assertionsOf, resultType } from "./assertions.ts";
import { comesFromRow, inRow, rewrite } from "./rows.ts";

const TYPES = ["string", "number", "boolean", "array", "object", "null"];
const OTHER_NAMES = {
  integer: "number",
  int: "number",
  float: "number",
  str: "string",
  text: "string",
  bool: "boolean",
  list: "array",
  dict: "object",
  map: "object",
  none: "null",
};

interface Mismatch {
  readonly at: Setting;
  readonly cause: string;
  readonly advice: string;
  readonly fixes?: Fix[];
}

export const expectedType = defineRule({
  id: "expected-type",
  severity: "error",
  summary: "`expected` has a type that the result can never have.",
  docs: {
    why: `Results are compared as Python values, with no conversion. \`type\` knows only ${listOf(TYPES.map((name) => `\`"${name}"\``))}; \`regex\` needs a text; JSON has no dates; and \`length()\` gives a number, which no text equals. \`\${row.n}\` is always a text. A text that is compared with a key's value is left alone.`,
    bad: `
      success_criteria:
        - type: json_check
          description: Has a count.
          path: out.json
          assertions: [{ expression: count, operator: type, expected: integer }]`,
    good: `
      success_criteria:
        - type: json_check
          description: Has a count.
          path: out.json
          assertions: [{ expression: count, operator: type, expected: number }]`,
    fix: "Unsafe: quotes or unquotes the value, or writes the JSON name of the type.",
  },
  on: {
    criterion({ criterion, row }, { report }) {
      for (const assertion of assertionsOf(criterion)) {
        const mismatch = mismatchOf(assertion);
        if (!mismatch) continue;
        const { at, cause, advice, fixes } = mismatch;
        const outcome = assertion.operator.value === "not_equals" ? "fail" : "pass";
        report({ at, fixes, message: `${inRow(row, at)}${cause}, so this assertion can never ${outcome}. ${advice}` });
      }
    },
  },
});

function mismatchOf({ operator: { value: operator }, expected, tree }: Assertion): Mismatch | undefined {
  const { value, datum } = expected;
  if (!operator || operator === "exists" || !expected.isWritten || value === undefined) return undefined;
  if (typeof value === "string" && awaitsRow(value)) return undefined;
  if (operator === "type") return unknownType(expected);
  if (operator === "regex") return datum?.type === "string" ? undefined : needsQuotes(expected, "regex needs a text");
  const date = dateIn(expected);
  if (date) return needsQuotes(date, "YAML reads this as a date, which JSON does not have");
  const type = tree && resultType(tree);
  if (!type || typeof value !== "string") return undefined;
  const cause = `The expression gives a ${type}, and expected is a text`;
  if (comesFromRow(expected))
    return { at: expected, cause, advice: "A row's value always is. Put the expression in to_string()." };
  const bare = type === "number" ? parseFloatText(value) : lookUp({ true: true, false: false }, value.toLowerCase());
  return {
    at: expected,
    cause,
    advice: `Write a ${type}, without quotes.`,
    fixes: rewrite(`Write it as a ${type}`, expected, bare),
  };
}

function unknownType(at: Setting): Mismatch | undefined {
  const { value } = at;
  if (TYPES.includes(value as string)) return undefined;
  const word = typeof value === "string" ? value.toLowerCase() : undefined;
  const meant = value === null ? "null" : word && (lookUp(OTHER_NAMES, word) ?? closest(word, TYPES));
  return {
    at,
    cause: value === null ? "A bare null is no name of a type" : `type knows only ${listOf(TYPES)}`,
    advice: meant ? `Write "${meant}".` : "Write one of these.",
    fixes: rewrite(`Write "${meant}"`, at, meant || undefined),
  };
}

function needsQuotes(at: Setting, cause: string): Mismatch {
  const { node, source } = at.origin;
  const spelling = node && source.text.slice(node.start, node.end);
  // In quotes, a list of several patterns would be one set of their letters.
  const isOneText = spelling && !/[\r\n]/.test(spelling) && (at as Setting<unknown[]>).items().length < 2;
  return { at, cause, advice: "Quote it.", fixes: rewrite("Quote it", at, isOneText ? spelling : undefined) };
}

function dateIn(setting: Setting): Setting | undefined {
  if (setting.datum) return setting.datum.type === "date" ? setting : undefined;
  return [...(setting.children?.values() ?? (setting as Setting<unknown[]>).items())].map(dateIn).find(Boolean);
}
