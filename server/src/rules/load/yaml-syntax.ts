import { lineEnd, lineStart } from "../../base/text.ts";
import { inline } from "../../yaml/edit-write.ts";
import { unsafe } from "../fix.ts";
import { defineLoadRule } from "./load-rule.ts";

const KEY = /^( *(?:- +)*)[\w-]+: +(?=[^\s"'[{|>&*!#])/;

export const yamlSyntax = defineLoadRule({
  id: "yaml-syntax",
  summary: "The file is not YAML that coder-eval can read.",
  docs: {
    why: "coder-eval reads UTF-8 with PyYAML, and skips a task that fails to parse while still exiting 0. The rest of the file is checked as far as it can be read.",
    fix: 'Unsafe: quotes a one-line value that holds ": ".',
    bad: "description: Verify: the report is written",
    good: 'description: "Verify: the report is written"',
  },
  fixes({ refusal: { at, span } }) {
    const { text, lines, path } = at.source;
    if (!span || text[span.start] !== ":") return [];
    const line = text.slice(lineStart(text, span.start), lineEnd(text, span.start));
    const [key, indent = ""] = KEY.exec(line) ?? [];
    const nextIndent = lines.lineText(lines.position(span.start).line + 1).search(/[^\s#]/);
    if (!key || nextIndent > indent.length) return [];
    const start = lineStart(text, span.start) + key.length;
    const value = (line.slice(key.length).split(" #")[0] ?? "").trimEnd();
    if (span.start < start) return [];
    const place = { file: path, start: lines.position(start), end: lines.position(start + value.length) };
    return [unsafe("Quote the value", { op: "replace-text", ...place, text: inline(value, false) })];
  },
});
