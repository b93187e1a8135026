import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { countOf } from "../base/words.ts";
import type { Finding } from "../lint/finding.ts";
import type { FileChanges } from "../lint/fix/draft.ts";
import type { FixAllResult } from "../lint/fix/fix-all.ts";
import { colors, cwd, inert, placeOf, print, relativePath } from "./terminal.ts";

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
  const { applied, declined, files, moves } = result;
  for (const { finding, fix, reason } of declined) note(`${placeOf(finding)}: left alone (${fix.title}): ${reason}.`);
  if (!isDryRun) noteMoves(moves);
  const moved = moves.length > 0 ? `, and ${isDryRun ? "move" : "moved"} ${countOf(moves.length, "file")}` : "";
  const counts = `${countOf(applied.length, "finding")} in ${countOf(files.length, "file")}${moved}`;
  const unsafe = left.filter(
    ({ fixes }) => fixes[0] && !fixes[0].needsChoice && !fixes.some(({ safe }) => safe),
  ).length;
  const hint =
    unsafe > 0 && !unsafeFixes ? ` --unsafe-fixes would fix ${unsafe}${applied.length > 0 ? " more" : ""}.` : "";
  note((applied.length > 0 ? `${isDryRun ? "Would fix" : "Fixed"} ${counts}.` : "No fix was made.") + hint);
}

/** Something that task-lint does not read, such as a Makefile, may still name the old place. */
function noteMoves(moves: FileChanges["moves"]): void {
  for (const { from, to } of moves) note(`Moved ${from} to ${to}.`);
}

/** A patch that `git apply` takes. Only a terminal gets it coloured, and with control characters disarmed. */
export function printDiff({ files, moves }: FileChanges): void {
  const patches = files.map(({ file, before, after }) => {
    const path = relativePath(file);
    const [from, mode] = before === undefined ? ["/dev/null", "new file mode 100644\n"] : [`a/${path}`, ""];
    const patch = createTwoFilesPatch(from, `b/${path}`, before ?? "", after, undefined, undefined, {
      context: 3,
      headerOptions: FILE_HEADERS_ONLY,
    });
    return `diff --git a/${path} b/${path}\n${mode}${patch}`;
  });
  const renames = moves
    .map(({ from, to }) => [relativePath(from), relativePath(to)])
    .map(([from, to]) => `diff --git a/${from} b/${to}\nrename from ${from}\nrename to ${to}\n`);
  const text = [...patches, ...renames].join("");
  print(process.stdout.isTTY ? text.split(/\r?\n/).map(paint).join("\n") : text);
}

function paint(line: string): string {
  const color = line.startsWith("+") ? colors.green : line.startsWith("-") ? colors.red : String;
  return color(inert(line));
}
