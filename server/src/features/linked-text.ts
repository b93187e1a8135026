// A text for people, with the places in it that an editor makes into links.

import type { Span } from "../base/text.ts";

export interface FileLine {
  readonly file: string;
  readonly line: number;
}

/** A few words, which may lead to a line of a file. */
export type Phrase = string | (FileLine & { readonly text: string });

export interface LinkedText {
  readonly text: string;
  readonly links: readonly (Span & FileLine)[];
}

export function joinLines(lines: readonly (readonly Phrase[])[]): LinkedText {
  let text = "";
  const links: (Span & FileLine)[] = [];
  for (const phrase of lines.flatMap((line) => [...line, "\n"])) {
    const start = text.length;
    text += textOf(phrase);
    if (typeof phrase !== "string") links.push({ start, end: text.length, file: phrase.file, line: phrase.line });
  }
  return { text, links };
}

export function textOf(phrase: Phrase): string {
  return typeof phrase === "string" ? phrase : phrase.text;
}
