// A fix as edits of text, for programs that make it themselves.
import { diffLines } from "diff";
import { memoized, unique } from "../../base/collections.ts";
import { query } from "../../base/query.ts";
import { LineIndex, type Position } from "../../base/text.ts";
import type { Workspace } from "../../project/workspace.ts";
import { type Fix, makesFile } from "../../rules/fix.ts";
import { type Splice, sharedEnds } from "../../yaml/edit-layout.ts";
import { checkFile } from "../check-file.ts";
import { filesReached } from "../dependents.ts";
import { Draft, type FileEdit, type WhyLocked } from "./draft.ts";

export interface TextEdit {
  readonly file: string;
  readonly start: Position;
  readonly end: Position;
  readonly text: string;
  /** The file is not there yet. */
  readonly creates?: true;
  /** The new file gets this one's bytes and mode. */
  readonly copyOf?: string;
}

export interface TextEdits {
  readonly edits: readonly TextEdit[];
  /** Why the fix cannot be made, as a clause. It then has no edits. */
  readonly refused?: string;
}

/** What `--fix` would write for this fix alone. */
export function textEditsOf(workspace: Workspace, fix: Fix, whyLocked: WhyLocked): TextEdits {
  // Where a new file may go depends on more than a check reads.
  const isStorable = !fix.operations.some(makesFile);
  const planned = isStorable ? storedEdits(workspace, JSON.stringify(fix)) : triedEdits(workspace, fix);
  const refused = planned.edits.map(({ file }) => whyLocked(file)).find(Boolean);
  return refused ? { edits: [], refused } : planned;
}

/** One for all fixes, so that the config and the experiments are loaded once. */
const draftOver = memoized((workspace: Workspace) => new Draft(workspace));

/** To try a fix is to check again each task that it reaches, so the outcome is kept for as long as their checks are. */
const storedEdits = query(
  "text edits",
  (workspace: Workspace, fixText: string): TextEdits => {
    const fix: Fix = JSON.parse(fixText);
    const files = unique(fix.operations.map(({ file }) => file));
    for (const file of files) workspace.reader.version(file);
    for (const file of filesReached(workspace, files)) checkFile(workspace, file);
    // The draft lists every folder above a file, and would tie the result to all that is in them.
    return workspace.reader.unrecorded(() => triedEdits(workspace, fix));
  },
  { isStored: true },
);

function triedEdits(workspace: Workspace, fix: Fix): TextEdits {
  const plan = draftOver(workspace).preview(fix);
  return typeof plan === "string" ? { edits: [], refused: plan } : { edits: plan.files.flatMap(editsOf) };
}

/** The smallest edits that lead from a file's old text to its new one. They are in order and do not overlap. */
export function editsOf({ file, before, after, copyOf }: FileEdit): TextEdit[] {
  if (before === undefined) {
    const start = { line: 1, column: 1 };
    return [{ file, start, end: start, text: after, creates: true, ...(copyOf && { copyOf: copyOf.file }) }];
  }
  const lines = new LineIndex(before);
  return hunksBetween(before, after).map((hunk) => {
    const { prefix, suffix } = sharedEnds(before.slice(hunk.start, hunk.end), hunk.text);
    const text = hunk.text.slice(prefix, hunk.text.length - suffix);
    return { file, start: lines.position(hunk.start + prefix), end: lines.position(hunk.end - suffix), text };
  });
}

/** Each run of changed lines. */
function hunksBetween(before: string, after: string): Splice[] {
  const hunks: Splice[] = [];
  let offset = 0;
  for (const { value, added, removed } of diffLines(before, after)) {
    const start = offset;
    if (!added) offset += value.length;
    if (!added && !removed) continue;
    const open = hunks.at(-1)?.end === start ? hunks.pop() : undefined;
    hunks.push({ start: open?.start ?? start, end: offset, text: (open?.text ?? "") + (added ? value : "") });
  }
  return hunks;
}
