import picocolors from "picocolors";
import { prefixOf } from "../base/absolute-path.ts";
import { hanging } from "../features/text-layout.ts";
import { workingFolder } from "../node/disk.ts";
import { isRealFile, type Location, pathFrom } from "../project/location.ts";

export const colors = picocolors.createColors(
  process.stdout.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb",
);

export const cwd = workingFolder();
const cwdPrefix = prefixOf(cwd);

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what a terminal would act on
const CONTROL = /[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** A user's text, made unable to move the cursor, recolour the screen or start a line of its own. */
export function inert(text: string): string {
  return text.replace(CONTROL, (character) => (character === "\t" ? " " : "\uFFFD"));
}

export function relativePath(file: string): string {
  return pathFrom(cwd, file);
}

export function placeOf({ file, start }: Pick<Location, "file" | "start">): string {
  return isRealFile(file) ? `${inert(relativePath(file))}:${start.line}:${start.column}` : file;
}

export function print(text: string): void {
  process.stdout.write(text);
}

export function printJson(value: unknown): void {
  print(`${JSON.stringify(value, undefined, 2)}\n`);
}

/** For a message that names files by their absolute paths. */
export function withShortPaths(message: string): string {
  return message.replaceAll(cwdPrefix, "");
}

export function printError(message: string): void {
  process.stderr.write(`error: ${inert(withShortPaths(message))}\n`);
}

/** Breaks at spaces, and indents every line. */
export function wrap(text: string, indent: string): string {
  return hanging(indent, text).join("\n");
}
