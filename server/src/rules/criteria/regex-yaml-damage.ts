import type { Span } from "../../base/text.ts";
import { textsWithRole } from "../../framework/schema/walk.ts";
import type { Setting } from "../../framework/setting.ts";
import { allNodes, Flag, RegexError } from "../../syntax/regex/tree.ts";
import type { ScalarNode } from "../../yaml/nodes.ts";
import { type Context, defineRule } from "../rule.ts";
import { IF_PART_MISSES, useOf } from "./patterns.ts";
import { rewrite } from "./rows.ts";

/** What YAML's one-letter escapes turn into. */
const LETTERS = new Map(
  [..."\0\x07\b\t\n\v\f\r\x1b\x85\xa0\u2028\u2029"].map((made, index) => [made, "0abtnvfreN_LP"[index]]),
);

export const regexYamlDamage = defineRule({
  id: "regex-yaml-damage",
  severity: "error",
  summary: "YAML changes a pattern or a path before coder-eval sees it.",
  docs: {
    why: "In double quotes `\\b` is a backspace and no word boundary (an error). A `|` or `>` block ends in a line break, which the text or the file's name then has to have too (a warning, or info for a command's output, which mostly ends in one). The rule is silent on a tab or a line break that a pattern spells out, on a character given by its number, and on the last line break in verbose mode.",
    bad: String.raw`
      success_criteria:
        - { type: command_executed, description: Lists., command_pattern: "\bls\b" }`,
    good: String.raw`
      success_criteria:
        - { type: command_executed, description: Lists., command_pattern: '\bls\b' }`,
    fix: "Unsafe: gives a pattern its backslashes back, as single quotes would; drops a block's last line break, as `|-` would.",
  },
  on: {
    regex(input, { report }) {
      const { pattern, regex, criterion } = input;
      const text = pattern.value ?? "";
      if (regex instanceof RegexError) return;
      const outcome = (): string => IF_PART_MISSES[useOf(input)];
      const escapes = escapesIn(pattern);
      const literals = new Set(
        escapes.length > 0
          ? allNodes(regex.branches).flatMap((node) => (node.kind === "literal" ? node.start : []))
          : [],
      );
      // The others are the same character in a regex, or are meant, unless they cut into a word.
      const damaged = escapes.filter(
        ({ start, letter }) =>
          literals.has(start) &&
          ("b_".includes(letter) || (!"tnr".includes(letter) && /[a-z]/i.test(text.charAt(start + 1)))),
      );
      const [first] = damaged;
      if (first) {
        const letters = new Map(damaged.map(({ start, letter }) => [start, `\\${letter}`]));
        const isMendable = damaged.every(({ letter }) => "b_".includes(letter));
        const mended = text.replace(/./gs, (unit, offset: number) => letters.get(offset) ?? unit);
        report({
          at: pattern,
          within: first,
          message: `${describeEscape(first)}, so ${outcome()}. ${isMendable ? "Double the backslash, or use single quotes." : "Use single quotes, and \\\\ for a backslash."}`,
          fixes: rewrite("Keep the backslashes", pattern, isMendable ? mended : undefined),
        });
      } else if (endsBlock(pattern) && !(regex.flags & Flag.verbose)) {
        const severity = criterion.as("run_command") ? "info" : "warning";
        reportLineBreak(pattern, `Unless a line ends there, ${outcome()}.`, severity, report);
      }
    },
    criterion({ criterion }, { report }) {
      for (const { text: path } of textsWithRole(criterion, "sandbox-path")) {
        const [first] = escapesIn(path);
        if (first)
          report({
            at: path,
            within: first,
            message: `${describeEscape(first)}, so no file is found. Separate folders with /.`,
          });
        // Inline JSON under json_schema is another rule's finding.
        else if (endsBlock(path) && !/[{\n]/.test(path.value?.trimEnd() ?? ""))
          reportLineBreak(path, "No file has such a name.", "warning", report);
      }
    },
  },
});

interface Escape extends Span {
  readonly letter: string;
}

function scalarOf({ origin: { node } }: Setting): ScalarNode | undefined {
  return node?.kind === "scalar" ? node : undefined;
}

/** The characters of a text that one-letter escapes made. */
function escapesIn(setting: Setting<string>): Escape[] {
  const node = scalarOf(setting);
  if (node?.style !== "double" || !/[^ -~]/.test(setting.value ?? "")) return [];
  const written = new Set(setting.origin.source.text.slice(node.start, node.end).match(/\\./g));
  return (setting.value ?? "").split("").flatMap((unit, start) => {
    const letter = LETTERS.get(unit);
    return letter && written.has(`\\${letter}`) ? [{ start, end: start + 1, letter }] : [];
  });
}

function describeEscape({ letter }: Escape): string {
  const made = letter === "b" ? "a backspace" : letter === "_" ? "a no-break space" : "a control character";
  return `In double quotes YAML turns \\${letter} into ${made}`;
}

function endsBlock(setting: Setting<string>): boolean {
  return scalarOf(setting)?.style === "block" && setting.value?.endsWith("\n") === true;
}

function reportLineBreak(
  at: Setting<string>,
  outcome: string,
  severity: "warning" | "info",
  report: Context<never>["report"],
): void {
  report({
    at,
    severity,
    message: `This block ends in a line break, which is part of ${at.name}. ${outcome} Open the block with |- or >-.`,
    fixes: rewrite("Drop the last line break", at, at.value?.replace(/(?<!\n)\n+$/, "")),
  });
}
