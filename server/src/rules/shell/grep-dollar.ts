import type { Word } from "unbash";
import type { Span } from "../../base/text.ts";
import type { Setting } from "../../framework/setting.ts";
import { grepOf } from "../../syntax/shell-grep.ts";
import { rewrite } from "../criteria/rows.ts";
import type { Fix } from "../fix.ts";
import { defineRule } from "../rule.ts";
import { checkThat } from "./example.ts";

/** A bracket expression, an escaped backslash with the dollar that it protects, any other escape, or the culprit. */
const TOKEN = /\[[^\]]{1,80}\]|\\\\\\\$|\\[^$]|(\\\$)(?=[^"|)]|\|\|)/gs;

/** The fix of each holds a copy of the command. */
const MAX_REPORTS = 20;

export const grepDollar = defineRule({
  id: "grep-dollar",
  severity: "warning",
  summary: "In double quotes, \\$ reaches grep -E as an anchor.",
  docs: {
    why: "The shell takes the backslash, and an extended regex reads a bare `$` as the end of the line, so the pattern never matches. The rule is silent for `grep -F` and plain `grep`, and at the end of a pattern or of a branch, where the anchor is meant.",
    bad: checkThat('grep -qE "total: \\$[0-9]+" out.txt'),
    good: checkThat("grep -qE 'total: \\$[0-9]+' out.txt"),
    fix: "Puts the pattern in single quotes. Unsafe, since the check then starts to match.",
  },
  on: {
    command({ command, text, script }, { report }) {
      if (!script || !text.includes("\\$")) return;
      const faults = script.all.flatMap((part) =>
        part.calls
          .map(grepOf)
          .flatMap((grep) => (grep?.isExtended ? grep.patterns : []))
          .filter((word) => anchorsIn(word).length > 0)
          .map((word) => ({ part, word })),
      );
      for (const { part, word } of faults.slice(0, MAX_REPORTS)) {
        const [first = 0] = anchorsIn(word);
        report({
          at: command,
          within: part.span({ pos: first, end: first + 2 }),
          message:
            "The shell turns \\$ into $, which grep reads as the end of the line, so this branch never matches. Put the pattern in single quotes, or write [\\$].",
          fixes: part === script ? singleQuoted(word, part.span(word), command) : [],
        });
      }
    },
  },
});

function anchorsIn(word: Word): number[] {
  return (word.parts ?? [])
    .filter((part) => part.type === "DoubleQuoted")
    .flatMap(({ text, pos }) => [...text.matchAll(TOKEN)].filter((match) => match[1]).map(({ index }) => pos + index));
}

function singleQuoted(word: Word, { start, end }: Span, command: Setting<string>): Fix[] {
  const { value = "" } = command;
  // Single quotes would stop an expansion, and cannot hold their own kind.
  if (!/^"(?:[^"'$`\\]|\\[^'\n])*"$/.test(word.text)) return [];
  const anchors = new Set(anchorsIn(word));
  const pattern = word.text
    .slice(1, -1)
    .replace(/\\([$"`\\])/g, (whole, bare: string, index: number) =>
      anchors.has(word.pos + 1 + index) ? whole : bare,
    );
  return rewrite(
    "Put the pattern in single quotes",
    command,
    `${value.slice(0, start)}'${pattern}'${value.slice(end)}`,
  );
}
