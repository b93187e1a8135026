import type { Span } from "../../base/text.ts";
import { matchesEveryText } from "../../syntax/regex/empty-match.ts";
import { parseRegex } from "../../syntax/regex/parse.ts";
import { type Regex, RegexError } from "../../syntax/regex/tree.ts";
import type { Fix } from "../fix.ts";
import type { RegexInput } from "../inputs/regexes.ts";
import type { Context } from "../rule.ts";
import { inRow, knownText, rewrite } from "./rows.ts";

export interface ValidPattern extends RegexInput {
  readonly regex: Regex;
}

export interface PatternFault {
  readonly message: string;
  readonly within?: Span;
  /** The pattern as it was meant. */
  readonly mended?: { readonly title: string; readonly text: string };
}

/** The visitor of a rule that finds one fault at most in a pattern that compiles. */
export function onValidPattern(
  find: (input: ValidPattern) => PatternFault | undefined,
): (input: RegexInput, context: Context<never>) => void {
  return (input, { report }) => {
    const { regex, pattern, row } = input;
    const fault = regex instanceof RegexError ? undefined : find(input as ValidPattern);
    if (!fault) return;
    const message = inRow(row, pattern) + fault.message;
    report({ at: pattern, within: fault.within, message, fixes: patternFix(input, fault.mended) });
  };
}

/** Offered only if the result compiles. */
export function patternFix({ pattern }: RegexInput, mended: PatternFault["mended"]): Fix[] {
  return !mended || parseRegex(mended.text) instanceof RegexError ? [] : rewrite(mended.title, pattern, mended.text);
}

export function isFoundEverywhere(pattern: string): boolean {
  const regex = parseRegex(pattern);
  return !(regex instanceof RegexError) && regex.branches.some(matchesEveryText);
}

/** What the criterion wants of the pattern. A `cap` allows a few matches. */
export type PatternUse = "required" | "forbidden" | "cap" | "exclusion";

export function useOf({ pattern, owner, criterion }: Pick<RegexInput, "pattern" | "owner" | "criterion">): PatternUse {
  if (pattern.origin.key === "exclude_pattern") return "exclusion";
  const counted = criterion.as("command_executed", "cli_called");
  if (counted?.get("min_count").value === 0) return counted.get("max_count").value === 0 ? "forbidden" : "cap";
  return owner.child("must_match").value === false ? "forbidden" : "required";
}

/** What follows when a pattern matches nothing. */
export const IF_NOTHING_MATCHES: Readonly<Record<PatternUse, string>> = {
  required: "the check can never pass",
  forbidden: "the guard can never fail",
  cap: "the guard can never fail",
  exclusion: "no call is ever excluded",
};

/** What follows when a part of a pattern does not match what it was written for. */
export const IF_PART_MISSES: Readonly<Record<PatternUse, string>> = {
  required: "the check cannot pass on the text that it is meant for",
  forbidden: "the guard cannot fail on the text that it is meant for",
  cap: "the guard cannot fail on the text that it is meant for",
  exclusion: "the calls that it is meant for are not excluded",
};

/** The tool whose arguments the pattern is searched in as JSON. */
export function jsonToolOf({ criterion }: RegexInput): string | undefined {
  const tool = criterion.as("command_executed")?.get("tool_name");
  const name = tool && knownText(tool);
  return name === "Bash" ? undefined : name;
}
