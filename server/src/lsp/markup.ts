import { type MarkupContent, MarkupKind } from "vscode-languageserver";

/** The marks that our own Markdown uses. Code comes first, so that what is inside it stays as it is. */
const MARKS =
  /^```\w*\n(?<block>[\s\S]*?)\n```$|^(?<indented> {4}.*)|(?<fence>`+)(?<code>.+?)(?<!`)\k<fence>(?!`)|\\(?<escaped>[\\`*<[])|\[(?=`)|\]\(file:[^)]*\)|\*\*|^#+ |(?<= )_(?=[A-Z])|(?<=\.)_$/gm;

export function markup(markdown: string, isSupported: boolean | undefined): MarkupContent {
  return isSupported
    ? { kind: MarkupKind.Markdown, value: markdown }
    : { kind: MarkupKind.PlainText, value: plainText(markdown) };
}

function plainText(markdown: string): string {
  return markdown.replace(MARKS, (...match) => {
    const { block, indented, code, escaped } = match.at(-1) as Record<string, string | undefined>;
    return block ?? indented ?? code?.replace(/^ (.*) $/, "$1") ?? escaped ?? "";
  });
}
