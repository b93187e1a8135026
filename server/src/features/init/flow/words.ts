// The expansion of a shell word: quotes, variables, arrays and substitutions.
import type { ParameterExpansionPart, Word, WordPart } from "unbash";
import type { Shell } from "./shell.ts";
import { bounded, isKnown, unknown } from "./text.ts";

/** Stands between the fields of a word until they are split. */
const BREAK = "\uE002";

/** The arguments that a word becomes. Globs stay as they are written. */
export function fieldsOf(word: Word, shell: Shell): string[] {
  const fields = expand(word, shell, false).split(BREAK).filter(Boolean);
  const isBlankArgument = fields.length === 0 && /^["'][^@]*$/.test(word.text);
  if (isBlankArgument) return [""];
  return word.parts?.some(({ type }) => type === "BraceExpansion") ? fields.flatMap(alternativesIn) : fields;
}

/** A word where the shell does not split it, as in an assignment. */
export function textOf(word: { value?: string; text: string; parts?: readonly WordPart[] }, shell: Shell): string {
  return expand(word, shell, true).replaceAll(BREAK, " ");
}

/** The source of a regex for a pattern of `case`. Any set in brackets is taken for any character. */
export function patternSource(pattern: string): string {
  return pattern.replace(/\[[^\]]+\]|[^\w/]/g, (part) =>
    part === "*" ? ".*" : part === "?" || part.length > 1 ? "." : `\\${part}`,
  );
}

function expand({ value, text, parts }: Parameters<typeof textOf>[0], shell: Shell, isQuoted: boolean): string {
  return parts ? bounded(parts.map((part) => expandPart(part, shell, isQuoted)).join("")) : (value ?? text);
}

function expandPart(part: WordPart, shell: Shell, isQuoted: boolean): string {
  const split = (text: string): string => (isQuoted ? text : text.replace(/\s+/g, BREAK));
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return part.value;
    case "DoubleQuoted":
      return expand(part, shell, true);
    case "Glob":
    case "BraceExpansion":
      return expand(part, shell, isQuoted);
    case "SimpleExpansion":
      return split(shell.values(part.text.slice(1)).join(part.text === "$@" ? BREAK : " "));
    case "ParameterExpansion":
      return split(expandParameter(part, shell));
    case "CommandExpansion":
      return split(part.script ? shell.outputOf(part.script) : "");
    default:
      return unknown(part.text);
  }
}

function expandParameter({ text, parameter, prefix, index, operation }: ParameterExpansionPart, shell: Shell): string {
  const { walk } = shell;
  const values = shell.values(parameter);
  const position = index ? textOf(index, shell) : parameter;
  const picked = "@*".includes(position) ? values.join(position === "@" ? BREAK : " ") : values[index ? +position : 0];
  // The elements of an associative array are kept as they are written.
  const pairs = values.map((each) => /^\[(.+?)\]=(.*)/s.exec(each)).filter((pair) => pair !== null);
  if (prefix === "!" && pairs.length > 0) return pairs.map(([, key]) => key).join(BREAK);
  const value = pairs.find(([, key]) => key === position)?.[2] ?? picked ?? (index ? unknown(text) : "");
  if (prefix) return unknown(text);
  if (!operation) return value;
  if (operation.type === "Default") {
    const operand = (): string => expand(operation.operand, shell, true);
    if (operation.operator.endsWith("?")) return walk.notBlank(value);
    if (operation.operator.endsWith("+")) return walk.equals(value, "") ? "" : operand();
    const result = walk.orElse(value, operand());
    if (operation.operator.endsWith("=")) shell.variables.set(parameter, [result]);
    return result;
  }
  const settled = walk.withFacts(value);
  if (operation.type !== "Remove" || !isKnown(settled)) return unknown(text);
  const pattern = textOf(operation.operand, shell);
  // With more than one `*`, the regex could take very long.
  if (/\*.*\*/.test(pattern)) return unknown(text);
  const source = patternSource(pattern);
  const kept = {
    "#": `^${source.replace(".*", ".*?")}(.*)`,
    "##": `^${source}(.*)`,
    "%": `^(.*)${source}$`,
    "%%": `^(.*?)${source}$`,
  }[operation.operator];
  return new RegExp(kept, "s").exec(settled)?.[1] ?? settled;
}

/** `a/{b,c}` gives `a/b` and `a/c`. */
function alternativesIn(field: string): string[] {
  const [, before, alternatives, after] = /^([^{}]*)\{([^{}]*)\}([^{}]*)$/.exec(field) ?? [];
  return alternatives === undefined ? [field] : alternatives.split(",").map((each) => `${before}${each}${after}`);
}
