import { URI } from "vscode-uri";
import type { FileLine } from "../linked-text.ts";

/** A user's text, shown as it is: on one line, in a code span that nothing in it can close. */
export function code(text: string): string {
  const line = text.replace(/\s+/g, " ");
  const longest = (line.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [fence, gap] = ["`".repeat(longest + 1), longest > 0 || line === "" ? " " : ""];
  return fence + gap + line + gap + fence;
}

/** Editors take the fragment for the line to go to. */
export function link(text: string, { file, line }: FileLine): string {
  return `[${code(text)}](${URI.file(file).toString()}#L${line})`;
}

/** One of our own sentences that was not written as Markdown. */
export function prose(text: string): string {
  return text.replace(/[\\`*<[]/g, "\\$&");
}

export function paragraphs(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
