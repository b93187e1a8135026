import ignore, { type Ignore } from "ignore";
import { absolutePath } from "../base/absolute-path.ts";
import { cached } from "../base/collections.ts";
import type { FileReader } from "../base/file-reader.ts";
import { LIMITS } from "../base/limits.ts";
import { withoutBom } from "../base/text.ts";

export const IGNORE_FILE_NAME = ".gitignore";

/** A line, and a word that the name or the path of an entry must hold for the line to match it. */
interface Line {
  readonly text: string;
  readonly word: string;
  readonly place: "whole name" | "name" | "path";
}

/** One .gitignore. Trying every line on every entry of a suite is slow, so the library gets only those that may match. */
export class IgnoreFile {
  private readonly lines: readonly Line[];
  private readonly anyInName: RegExp;
  private readonly anyInPath: RegExp;
  private readonly rulesByText = new Map<string, Ignore>();

  constructor(
    reader: FileReader,
    private readonly folder: string,
  ) {
    const { text = "" } = reader.read(absolutePath(folder, IGNORE_FILE_NAME), LIMITS.yamlBytes);
    this.lines = withoutBom(text)
      .split(/\r?\n/)
      .filter((line) => line !== "" && !line.startsWith("#"))
      .map(lineOf);
    this.anyInName = anyWordOf(this.lines.filter(({ place }) => place !== "path"));
    this.anyInPath = anyWordOf(this.lines.filter(({ place }) => place === "path"));
  }

  /** What it says of an entry itself, whatever it says of the folders above. Undefined where it says nothing. */
  ignores(path: string, name: string): boolean | undefined {
    if (!this.anyInName.test(name) && !this.anyInPath.test(path)) return undefined;
    const texts = this.lines
      .filter(({ word, place }) => (place === "path" ? path : name).includes(word))
      .map(({ text }) => text);
    const relative = path.slice(this.folder.length).replace(/^\//, "");
    const parent = relative.slice(0, relative.lastIndexOf(name));
    // The library holds an ignored folder against all that is in it, but another line or file has taken this one back in.
    if (parent !== "" && this.rulesOf(texts).ignores(parent)) texts.push(...linesThatKeep(parent));
    const { ignored, unignored } = this.rulesOf(texts).test(relative);
    return ignored || unignored ? ignored : undefined;
  }

  private rulesOf(texts: readonly string[]): Ignore {
    // Case counts, as it does for git on Linux: a usual line such as MANIFEST must not hide the tasks in manifest/.
    return cached(this.rulesByText, texts.join("\n"), () =>
      ignore({ allowRelativePaths: true, ignorecase: false }).add(texts),
    );
  }
}

/** For an entry of a folder that is not ignored. The deepest file that has a say decides. A folder's path ends in a slash. */
export function isIgnored(files: readonly IgnoreFile[], path: string, name: string): boolean {
  return files.reduce((verdict, file) => file.ignores(path, name) ?? verdict, false);
}

/** They take back all folders down to the depth of this one, and so need not spell out a name. */
function linesThatKeep(folder: string): string[] {
  return folder
    .split("/")
    .slice(1)
    .map((_, depth) => `!/${"*/".repeat(depth + 1)}`);
}

function lineOf(text: string): Line {
  // Sets and escapes are not worked out: anything may stand for them, a slash too.
  const pattern = text.replace(/^!|\/? *$/g, "").replace(/\[.*\]|\\.?/g, "*/*");
  const name = pattern.slice(pattern.lastIndexOf("/") + 1);
  const word = longestWordIn(name);
  if (word === "") return { text, word: longestWordIn(pattern), place: "path" };
  return { text, word, place: word === name ? "whole name" : "name" };
}

function longestWordIn(pattern: string): string {
  return pattern.split(/[^\w.~-]/).reduce((longest, word) => (word.length > longest.length ? word : longest));
}

function anyWordOf(lines: readonly Line[]): RegExp {
  const sources = lines.map(({ word, place }) => (place === "whole name" ? `^${word}$` : word).replaceAll(".", "\\."));
  return new RegExp(sources.length > 0 ? sources.join("|") : "[]");
}
