import type { Workspace } from "../../project/workspace.ts";
import type { Fix } from "../../rules/fix.ts";
import { Draft, type FileChanges } from "./draft.ts";

/** `reason` is a clause without a full stop: "the file has a syntax error". */
export type FixPlan = (FileChanges & { readonly reason?: undefined }) | { readonly reason: string };

/** What one fix does to the files, once it is known to read back as intended and to break no task. Nothing is written. */
export function planFix(workspace: Workspace, fix: Fix): FixPlan {
  const draft = new Draft(workspace);
  const reason = draft.apply(fix);
  return reason === undefined ? draft.changes() : { reason };
}
