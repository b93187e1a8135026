import type { CST } from "yaml";
import { quoted } from "../base/words.ts";
import { SyntaxFault } from "./fault.ts";

/** What stands before a node: its indicator (`-`, `?`, `:` or `---`), anchor and tag. */
export interface Props {
  indicator: CST.SourceToken | undefined;
  comma: CST.SourceToken | undefined;
  anchor: CST.SourceToken | undefined;
  tag: CST.SourceToken | undefined;
  /** The anchor or the tag, whichever comes first. */
  lead: CST.SourceToken | undefined;
  hasNewline: boolean;
  /** Where an empty node would be. */
  end: number;
}

export function readProps(
  tokens: readonly CST.SourceToken[],
  indicator: CST.SourceToken["type"],
  offset: number,
  allowsComma = false,
): Props {
  const props: Props = {
    indicator: undefined,
    comma: undefined,
    anchor: undefined,
    tag: undefined,
    lead: undefined,
    hasNewline: false,
    end: offset,
  };
  for (const token of tokens) {
    const { type } = token;
    if (type === "newline") props.hasNewline = true;
    if (isBlank(token)) continue;
    if (type === indicator && !props.indicator && !props.lead) props.indicator = token;
    else if ((type === "anchor" || type === "tag" || (type === "comma" && allowsComma)) && !props[type]) {
      props[type] = token;
      if (type !== "comma") props.lead ??= token;
    } else throw unexpected(token);
    props.end = token.offset + token.source.length;
  }
  return props;
}

export function expectBlank(tokens: readonly CST.SourceToken[] | undefined): void {
  const stray = tokens?.find((token) => !isBlank(token));
  if (stray) throw unexpected(stray);
}

export function unexpected(token: CST.Token): SyntaxFault {
  const source = ("source" in token && token.source.split("\n", 1)[0]?.trim()) || undefined;
  const advice = "Check the indentation, and quote the whole of a value that starts with a quote, a bracket or a dash.";
  const span = { start: token.offset, end: token.offset + (source?.length ?? 1) };
  return new SyntaxFault(span, `${source ? quoted(source) : "This"} cannot stand here. ${advice}`);
}

function isBlank({ type }: CST.SourceToken): boolean {
  return type === "space" || type === "newline" || type === "comment";
}
