import type { Origin } from "../../framework/origin.ts";
import { syntaxFaultOf } from "../../syntax/shell-faults.ts";
import { inline } from "../../yaml/edit-write.ts";
import { unsafe } from "../fix.ts";
import { type Context, defineRule } from "../rule.ts";
import { checkThat } from "./example.ts";

export const shellSyntax = defineRule({
  id: "shell-syntax",
  severity: "error",
  summary: "The shell cannot read a command.",
  docs: {
    why: "Nothing parses a command until it runs, which for a criterion is after the agent has been paid for. An unquoted command that starts with `! ` is reported too: YAML takes the `!` for a tag and drops it. The rule is silent on the text of `bash -c`, and on a task that only runs under cmd.exe. Where no run gives an `os`, that is a task with `windows` in a tag or in the id of its experiment, and a command with a step that only cmd.exe has.",
    bad: checkThat('grep -q "done out.txt'),
    good: checkThat('grep -q "done" out.txt'),
    fix: "Quotes a command whose `!` YAML drops. Unsafe, since its result is then reversed.",
  },
  on: {
    command({ command, parsed, criterion, looksLikeCmd }, { report }) {
      reportLostNegation(command.origin, report);
      const fault = parsed && !looksLikeCmd && syntaxFaultOf(parsed);
      if (!fault) return;
      const message = `/bin/sh cannot run this ${criterion ? "check" : "hook"} as it is written: ${fault.what}.`;
      report({ at: command, within: fault.span, message });
    },
  },
});

function reportLostNegation(at: Origin, report: Context<never>["report"]): void {
  const { node, keyNode, source } = at;
  if (node?.kind !== "scalar" || node.style === "block" || !keyNode) return;
  const [, before] = /^(\s*:\s+(?:&\S+\s+)?)!\s+$/.exec(source.text.slice(keyNode.end, node.start)) ?? [];
  if (before === undefined) return;
  const start = keyNode.end + before.length;
  const place = { file: source.path, start: source.lines.position(start), end: source.lines.position(node.end) };
  report({
    at,
    span: { start, end: start + 1 },
    topic: "negation",
    message:
      "YAML takes this ! for a tag and drops it, so the command runs without it and its result is reversed. Quote the whole command.",
    fixes: [
      unsafe("Quote the command", { op: "replace-text", ...place, text: inline(`! ${node.datum.value}`, false) }),
    ],
  });
}
