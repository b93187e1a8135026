import { strip } from "../../base/python.ts";
import { defaulted, list } from "../schema/describe.ts";
import { float, integer, matching, oneOf, text, textWhere } from "../schema/scalars.ts";
import type { Field } from "../schema/shapes.ts";

export const texts = list(text);
export const count = integer({ min: 0 });
export const positive = integer({ above: 0 });
export const atLeastOne = integer({ min: 1 });
export const anyInteger = integer();
export const fraction = float({ min: 0, max: 1 });
export const driver = oneOf("tempdir", "docker");
export const nonBlank = textWhere((value) => strip(value) === "" && "cannot be blank.");

const KEBAB = "[a-z0-9]+(?:-[a-z0-9]+)*";
// Python's $ also matches before one final line break.
export const kebabCase = matching(new RegExp(`^${KEBAB}\\n?$`), "lower-case words joined by -");
export const tag = matching(
  new RegExp(`^${KEBAB}(?::${KEBAB})?\\n?$`),
  "lower-case words joined by -, with one : at most",
);

export function leavesFolder(path: string): string | false {
  if (path === "") return "cannot be empty.";
  return /^[/\\]|(?:^|[/\\])\.\.(?:[/\\]|$)/.test(path) && "must be a relative path without .. in it.";
}

export function ignorePatterns(doc: string): Field<string[]> {
  const pattern = textWhere((value) => (value === "" || value === "!") && "needs a name to match.", { stripped: true });
  return defaulted(list(pattern), [], doc, { aliases: ["additional_ignore_patterns"] });
}

export const regexFlags = defaulted(
  anyInteger,
  0,
  "Python's `re` flags, added up: 2 ignores case, 8 is multiline, 16 lets `.` match a line break, 64 is verbose.",
);
