import { allNodes } from "../../syntax/regex/tree.ts";
import { defineRule } from "../rule.ts";
import { IF_PART_MISSES, onValidPattern, useOf } from "./patterns.ts";

/** What each class is inside a set of Python's. */
const CLASSES: Readonly<Record<string, string>> = {
  alnum: "A-Za-z0-9",
  alpha: "A-Za-z",
  ascii: "\\x00-\\x7f",
  blank: " \\t",
  cntrl: "\\x00-\\x1f\\x7f",
  digit: "\\d",
  graph: "!-~",
  lower: "a-z",
  print: " -~",
  punct: "!-/:-@\\[-`{-~",
  space: "\\s",
  upper: "A-Z",
  word: "\\w",
  xdigit: "0-9A-Fa-f",
};
const CLASS = `\\[:(${Object.keys(CLASSES).join("|")}):\\]`;

export const regexPosixClass = defineRule({
  id: "regex-posix-class",
  severity: "warning",
  summary: "A pattern has a POSIX class, which Python lacks.",
  docs: {
    why: "`[[:space:]]` compiles, but as one of the characters `[:space` followed by a literal `]`. The rule is silent on shell commands, where grep knows these classes, and on a class whose brackets are escaped.",
    bad: `
      success_criteria:
        - { type: command_executed, description: Commits., command_pattern: 'git[[:space:]]+commit' }`,
    good: String.raw`
      success_criteria:
        - { type: command_executed, description: Commits., command_pattern: 'git\s+commit' }`,
    fix: "Unsafe: writes `\\s`, `\\d`, `[A-Za-z]` and the like.",
  },
  on: {
    regex: onValidPattern((input) => {
      const { text, regex } = input;
      if (!text.includes(":]")) return undefined;
      // The class's own ] is what closes Python's set.
      const closing = new RegExp(`(?<!\\\\)${CLASS}$`);
      for (const set of allNodes(regex.branches).filter(({ kind }) => kind === "set")) {
        const [written, name = ""] = closing.exec(text.slice(set.start, set.end)) ?? [];
        if (!written) continue;
        return {
          within: { start: set.end - written.length, end: set.end },
          message: `Python has no ${written} and reads it as a set of those letters, so ${IF_PART_MISSES[useOf(input)]}. Write ${standalone(name)}.`,
          mended: { title: "Use Python's classes", text: translate(text) },
        };
      }
      return undefined;
    }),
  },
});

function standalone(name: string): string {
  const members = CLASSES[name] ?? "";
  return /^\\\w$/.test(members) ? members : `[${members}]`;
}

/** Reads the brackets as grep would: Python ends a set at the first class in it. */
function translate(text: string): string {
  const token = new RegExp(String.raw`\\.|${CLASS}|\[${CLASS}\]|(\[\^?\]?(?:${CLASS}|\\.|[^\]\\])*\]?)`, "gs");
  return text.replace(token, (whole, bare?: string, alone?: string, set?: string) => {
    const name = bare ?? alone;
    if (name) return standalone(name);
    return set?.replace(new RegExp(CLASS, "g"), (_, inner: string) => CLASSES[inner] ?? "") ?? whole;
  });
}
