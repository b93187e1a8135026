import type { Word } from "unbash";
import type { Call } from "./shell.ts";

/** The arguments of a call of grep, by what they are. */
export interface Grep {
  readonly patterns: readonly Word[];
  readonly files: readonly Word[];
  /** `$` is an anchor anywhere in a pattern, and not only at its end. */
  readonly isExtended: boolean;
  readonly isRecursive: boolean;
}

const LONG_OPTIONS: Readonly<Record<string, string>> = {
  "--extended-regexp": "E",
  "--perl-regexp": "P",
  "--recursive": "r",
  "--dereference-recursive": "r",
  "--regexp": "e",
  "--file": "f",
};
const LONG_WITH_VALUE = /^--(?:regexp|file|include|exclude(?:-\w+)?|max-count|(?:\w+-)?context|label|directories)$/;
const SHORT_OPTIONS = /^-([^efmABCdD]*)(?:([efmABCdD])(.*))?$/s;

export function grepOf({ program, args }: Call): Grep | undefined {
  if (!/^[ef]?grep$/.test(program)) return undefined;
  const patterns: Word[] = [];
  const operands: Word[] = [];
  let letters = program === "egrep" ? "E" : "";
  let awaited: string | undefined;
  let isPastOptions = false;
  for (const word of args) {
    const { value } = word;
    if (awaited !== undefined) {
      if (awaited === "e") patterns.push(word);
      awaited = undefined;
    } else if (isPastOptions || !/^-./.test(value)) operands.push(word);
    else if (value === "--") isPastOptions = true;
    else if (value.startsWith("--")) {
      const letter = LONG_OPTIONS[value.replace(/=.*/s, "")] ?? "";
      letters += letter;
      if (LONG_WITH_VALUE.test(value)) awaited = letter;
    } else {
      const [, switches = "", last = "", attached] = SHORT_OPTIONS.exec(value) ?? [];
      letters += switches + last;
      if (attached === "") awaited = last;
    }
  }
  if (!/[ef]/.test(letters)) patterns.push(...operands.splice(0, 1));
  return { patterns, files: operands, isExtended: /[EP]/.test(letters), isRecursive: /[rR]/.test(letters) };
}
