/** An underscore inside a word is plain text already. */
const MARKUP = /[\\`*[\]<>|&~$#@]|(?<![a-z\d])_|_(?![a-z\d])|:(?=[^\s\d])|(?<=www)\./gi;

/** One line of a user's text, as GitHub shows it unchanged: no link, mention, HTML, emphasis, formula or end of a cell. */
export function literalText(line: string): string {
  return line.replace(MARKUP, "\\$&");
}

/** The same for a line that starts a block, where it could also open a list or code. */
export function literalBlock(line: string): string {
  return literalText(line.trim()).replace(/^(\d*)([-+.)])/, "$1\\$2");
}
