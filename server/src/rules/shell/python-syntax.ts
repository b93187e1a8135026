import { lineEnd, lineStart, type Span } from "../../base/text.ts";
import { awaitsRow } from "../../framework/rows.ts";
import { pythonFaultOf } from "../../syntax/python/faults.ts";
import { type Start, startsOf } from "../../syntax/shell-starts.ts";
import { defineRule } from "../rule.ts";
import { checkThat } from "./example.ts";

/** How much of the program is looked for in the command, to find the place of a fault. */
const LANDMARK = 12;

export const pythonSyntax = defineRule({
  id: "python-syntax",
  severity: "error",
  summary: "An inline Python program does not parse.",
  docs: {
    why: "Nothing compiles the text of `python3 -c` or of a here-document until it runs, which for a check is after the agent has been paid for. The rule reads the program as the shell hands it over, so it also sees a double quote that ends the text early. It is silent where the shell puts a value in outside a string, and on what only some versions of Python 3 refuse, such as a backslash in an f-string. An indented first line is reported, though 3.14 takes it after `-c`.",
    bad: checkThat("python3 -c \"import os; if os.listdir('.'): print('ok')\""),
    good: checkThat("python3 -c \"import os; assert os.listdir('.')\""),
  },
  on: {
    command({ command, text, script, criterion }, { report }) {
      if (!script || !text.includes("python") || awaitsRow(text)) return;
      for (const start of startsOf(script)) {
        const fault = start.kind === "code" && pythonFaultOf(start.text);
        if (!fault) continue;
        const line = start.text.trim().includes("\n")
          ? `line ${start.text.slice(0, fault.offset).split("\n").length} of `
          : "";
        report({
          at: command,
          within: placeOf(fault.offset, start, text),
          message: `Python cannot compile ${line}this program, so the ${criterion ? "check" : "hook"} fails: ${fault.what}.`,
        });
      }
    },
  },
});

/** The shell has taken out quotes and backslashes, so an offset in the program is none in the command. */
function placeOf(offset: number, { text, span }: Start, command: string): Span {
  const from = Math.max(lineStart(text, offset), offset - LANDMARK);
  const landmark = text.slice(from, Math.min(lineEnd(text, offset), offset + LANDMARK));
  const found = command.indexOf(landmark, span.start + from);
  const start = Math.min(found + offset - from, span.end - 1);
  return found < 0 || landmark === "" ? span : { start, end: start + 1 };
}
