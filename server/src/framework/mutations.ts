// The edits that a variant's `prompt_mutations` make to a prompt.

import { memoized } from "../base/collections.ts";
import { parseRegex } from "../syntax/regex/parse.ts";
import { parseTemplate, substitute } from "../syntax/regex/substitute.ts";
import { RegexError } from "../syntax/regex/tree.ts";
import type { Mutation } from "./fields/experiment.ts";
import type { Problem } from "./problem.ts";
import type { Setting } from "./setting.ts";

/** Gives undefined where a regex is too costly to run. */
type Edit = (prompt: string) => string | undefined;

/** The edit that a mutation makes, the problem that stops it, or undefined if it is invalid already. */
export const compileMutation = memoized((setting: Setting<Mutation>): Edit | Problem | undefined => {
  const mutation = setting.value;
  switch (mutation?.type) {
    case "prefix":
      return (prompt) => mutation.content + mutation.separator + prompt;
    case "suffix":
      return (prompt) => prompt + mutation.separator + mutation.content;
    case "template":
      // The mapping's own order: an object would move names that are numbers to the front.
      return (prompt) =>
        [...(setting.child("variables").children ?? [])].reduce(
          (text, [name, { value }]) => replaceAll(text, `{${name}}`, String(value)),
          prompt,
        );
    case "replace":
      return mutation.regex
        ? regexEdit(setting, mutation.pattern, mutation.replacement)
        : (prompt) => replaceAll(prompt, mutation.pattern, mutation.replacement);
    default:
      return undefined;
  }
});

function replaceAll(text: string, pattern: string, replacement: string): string {
  return (pattern === "" ? ["", ...text, ""] : text.split(pattern)).join(replacement);
}

function regexEdit(setting: Setting<Mutation>, pattern: string, replacement: string): Edit | Problem {
  const regex = parseRegex(pattern);
  if (regex instanceof RegexError) {
    return {
      kind: "invalid-value",
      at: setting.get("pattern").origin,
      message: `This is not a Python regex: ${regex.message}.`,
    };
  }
  const template = parseTemplate(replacement, regex);
  if (!(template instanceof RegexError)) return (prompt) => substitute(regex, template, prompt);
  // Python raises another kind of error for an unknown name, and coder-eval does not catch that one.
  const effect = template.code === "unknown-group-name" ? "aborts" : undefined;
  return {
    kind: "invalid-value",
    at: setting.get("replacement").origin,
    message: `Python refuses this replacement: ${template.message}.`,
    effect,
  };
}
