import { codePointsOf, Matcher, TooManySteps } from "./matcher.ts";
import { Scanner } from "./scanner.ts";
import { type Regex, RegexError } from "./tree.ts";

/** The replacement of `re.sub`: literal texts and group numbers. */
export type Template = readonly (string | number)[];

export function parseTemplate(replacement: string, regex: Regex): Template | RegexError {
  const scanner = new Scanner(replacement);
  const parts: (string | number)[] = [];
  try {
    while (!scanner.atEnd) parts.push(scanner.match(/[^\\]+|\\[^\\A-Za-z\d]/y)?.[0] ?? escapedPart(scanner, regex));
    return parts;
  } catch (error) {
    if (error instanceof RegexError) return error;
    throw error;
  }
}

function escapedPart(scanner: Scanner, { groupCount, groupNames }: Regex): string | number {
  const start = scanner.offset++;
  const octal = scanner.match(/0[0-7]{0,2}|[0-7]{3}/y)?.[0];
  if (octal) return String.fromCharCode(scanner.octal(octal, start));
  const [number, name = number] = scanner.match(/\d\d?|g<(\d+|[\p{XID_Start}_]\p{XID_Continue}*)>/uy) ?? [];
  if (name === undefined) {
    if (scanner.match(/[gxuUN]/y)) throw scanner.error("a replacement has no such escape", start);
    return String.fromCharCode(scanner.eat("b") ? 8 : scanner.escapedCode(start));
  }
  const index = /^\d/.test(name) ? Number(name) : groupNames.get(name);
  if (index === undefined) throw scanner.error(`the pattern has no group named ${name}`, start, "unknown-group-name");
  if (index > groupCount) throw scanner.error(`the pattern has no group ${index}`, start);
  return index;
}

/** `re.sub`, or undefined where matching is too costly to finish. */
export function substitute(regex: Regex, template: Template, text: string): string | undefined {
  const characters = [...text];
  const matcher = new Matcher(codePointsOf(text));
  const slice = (span: readonly [number, number] | undefined): string =>
    span ? characters.slice(...span).join("") : "";
  let [result, position, wasEmpty] = ["", 0, false];
  try {
    for (;;) {
      const captures = matcher.search(regex.branches, position, wasEmpty);
      if (!captures?.[0]) return result + slice([position, characters.length]);
      const [start, end] = captures[0];
      result += slice([position, start]);
      for (const part of template) result += typeof part === "string" ? part : slice(captures[part]);
      [position, wasEmpty] = [end, start === end];
    }
  } catch (error) {
    if (error instanceof TooManySteps || error instanceof RangeError) return undefined;
    throw error;
  }
}
