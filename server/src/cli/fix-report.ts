import { statSync } from "node:fs";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { countOf } from "../base/words.ts";
import type { Finding } from "../lint/finding.ts";
import type { FileChanges, FileEdit } from "../lint/fix/draft.ts";
import type { FixAllResult } from "../lint/fix/fix-all.ts";
import { colors, cwd, inert, placeOf, print, relativePath } from "./terminal.ts";

const MAX_COPIES = 5;

/** On standard error, so that standard output stays the report. */
export function note(message: string): void {
  process.stderr.write(`${inert(message.replaceAll(`${cwd}/`, ""))}\n`);
}

/** `left` are the findings that were to be fixed and are still there. */
export function noteOutcome(
  result: FixAllResult,
  left: readonly Finding[],
  { diff: isDryRun, unsafeFixes }: { readonly diff?: boolean; readonly unsafeFixes?: boolean },
): void {
  const { applied, declined, files } = result;
  for (const { finding, fix, reason } of declined) note(`${placeOf(finding)}: left alone (${fix.title}): ${reason}.`);
  if (!isDryRun) noteCopies(files);
  const isChanged = applied.length > 0 && files.length > 0;
  const counts = `${countOf(applied.length, "finding")} in ${countOf(files.length, "file")}`;
  const unsafe = left.filter(
    ({ fixes }) => fixes[0] && !fixes[0].needsChoice && !fixes.some(({ safe }) => safe),
  ).length;
  const hint = unsafe > 0 && !unsafeFixes ? ` --unsafe-fixes would fix ${unsafe}${isChanged ? " more" : ""}.` : "";
  note((isChanged ? `${isDryRun ? "Would fix" : "Fixed"} ${counts}.` : "No fix was made.") + hint);
}

/** Only the author can tell whether a script still reads an original, so it is listed and never deleted. */
function noteCopies(files: readonly FileEdit[]): void {
  const copies = files.flatMap(({ file, copyOf }) => (copyOf ? [`  ${copyOf.file}, copied to ${file}`] : []));
  if (copies.length > 0) note("No reference names these originals now. Delete those that nothing else reads:");
  for (const line of copies.slice(0, MAX_COPIES)) note(line);
  if (copies.length > MAX_COPIES) note(`  and ${copies.length - MAX_COPIES} more. git status shows each copy.`);
}

/** A patch that `git apply` takes. Only a terminal gets it coloured, and with control characters disarmed. */
export function printDiff({ files }: FileChanges): void {
  const text = files.map(patchOf).join("");
  print(process.stdout.isTTY ? text.split(/\r?\n/).map(paint).join("\n") : text);
}

function patchOf({ file, before, after, copyOf }: FileEdit): string {
  const path = relativePath(file);
  if (copyOf && !copyOf.isUtf8) {
    const original = relativePath(copyOf.file);
    return `diff --git a/${original} b/${path}\ncopy from ${original}\ncopy to ${path}\n`;
  }
  const mode = copyOf && statSync(copyOf.file).mode & 0o100 ? "100755" : "100644";
  const [from, header] = before === undefined ? ["/dev/null", `new file mode ${mode}\n`] : [`a/${path}`, ""];
  const patch = createTwoFilesPatch(from, `b/${path}`, before ?? "", after, undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  });
  return `diff --git a/${path} b/${path}\n${header}${patch}`;
}

function paint(line: string): string {
  const color = line.startsWith("+") ? colors.green : line.startsWith("-") ? colors.red : String;
  return color(inert(line));
}
