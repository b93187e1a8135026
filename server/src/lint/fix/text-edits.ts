// A fix as edits of text, for programs that make it themselves.
import { memoized, unique } from "../../base/collections.ts";
import { query } from "../../base/query.ts";
import { LineIndex, type Position } from "../../base/text.ts";
import type { Workspace } from "../../project/workspace.ts";
import { type Fix, makesFile } from "../../rules/fix.ts";
import { checkFile } from "../check-file.ts";
import { filesReached } from "../dependents.ts";
import { Draft, type WhyLocked } from "./draft.ts";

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
  if (typeof plan === "string") return { edits: [], refused: plan };
  const edits = plan.files.flatMap(({ file, before, copyOf, edits }) => {
    const lines = new LineIndex(before ?? "");
    return edits.map(({ start, end, text }) => ({
      file,
      start: lines.position(start),
      end: lines.position(end),
      text,
      ...(before === undefined && { creates: true as const }),
      ...(copyOf && { copyOf: copyOf.file }),
    }));
  });
  return { edits };
}
